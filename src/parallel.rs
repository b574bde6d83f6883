//! Work on several threads whose result is what one thread would have got.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::ops::{ControlFlow, Range};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::thread;

use anyhow::{Result, anyhow};

use crate::platform;

/// Runs `work` on each index, and hands its results to `take` in order, up to the lowest
/// index that breaks or fails. Work that is still running then sees its flag set.
pub fn in_order<B: Send, C: Send>(
    jobs: usize,
    indices: Range<u64>,
    work: impl Fn(u64, &AtomicBool) -> Result<ControlFlow<B, C>> + Sync,
    take: impl FnMut(C) + Send,
) -> Result<Option<(u64, B)>> {
    let next = AtomicU64::new(indices.start);
    let end = AtomicU64::new(indices.end);
    let cancel = AtomicBool::new(false);
    let queue = Mutex::new(Queue {
        due: indices.start,
        early: BTreeMap::new(),
        take,
        stop: None,
    });
    let worker = || {
        while let index = next.fetch_add(1, Relaxed)
            && index < end.load(Relaxed)
        {
            let result = if platform::interrupted() {
                Err(anyhow!("interrupted"))
            } else {
                work(index, &cancel)
            };
            if !matches!(result, Ok(ControlFlow::Continue(_))) {
                end.fetch_min(index, Relaxed);
            }
            let mut queue = queue.lock().expect("no worker panics");
            queue.push(index, result);
            cancel.store(queue.stop.is_some(), Relaxed);
        }
    };
    thread::scope(|scope| {
        for _ in 1..indices.end.saturating_sub(indices.start).min(jobs as u64) {
            scope.spawn(worker);
        }
        worker();
    });
    queue
        .into_inner()
        .expect("no worker panics")
        .stop
        .transpose()
}

/// The results of `work` on each item, or the first item's error.
pub fn map<T: Sync, U: Send>(
    jobs: usize,
    items: &[T],
    work: impl Fn(&T) -> Result<U> + Sync,
) -> Result<Vec<U>> {
    let mut results = Vec::with_capacity(items.len());
    let each = |index: u64, _: &AtomicBool| work(&items[index as usize]).map(ControlFlow::Continue);
    in_order::<Infallible, U>(jobs, 0..items.len() as u64, each, |result| {
        results.push(result)
    })?;
    Ok(results)
}

struct Queue<B, C, F> {
    due: u64,
    early: BTreeMap<u64, Result<ControlFlow<B, C>>>,
    take: F,
    stop: Option<Result<(u64, B)>>,
}

impl<B, C, F: FnMut(C)> Queue<B, C, F> {
    fn push(&mut self, index: u64, result: Result<ControlFlow<B, C>>) {
        self.early.insert(index, result);
        while self.stop.is_none()
            && let Some(result) = self.early.remove(&self.due)
        {
            match result {
                Ok(ControlFlow::Continue(value)) => (self.take)(value),
                Ok(ControlFlow::Break(value)) => self.stop = Some(Ok((self.due, value))),
                Err(error) => self.stop = Some(Err(error)),
            }
            self.due += 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn the_lowest_break_wins_even_when_it_finishes_last() {
        let mut taken = Vec::new();
        let work = |index, _: &AtomicBool| match index {
            3 => {
                thread::sleep(Duration::from_millis(50));
                Ok(ControlFlow::Break("slow"))
            }
            5 => Ok(ControlFlow::Break("quick")),
            6 => Err(anyhow!("a later error")),
            _ => Ok(ControlFlow::Continue(index)),
        };
        let stop = in_order(4, 0..100, work, |index| taken.push(index)).unwrap();
        assert_eq!((stop, taken), (Some((3, "slow")), vec![0, 1, 2]));
    }
}
