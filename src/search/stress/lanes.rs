//! Shares a search's time between its kinds of work.

use std::time::Duration;

/// The first half second or so of costly cases counts a sixth: most faults that need a large
/// input show on one of the first few.
const HEAD_START: f64 = 0.6;
/// A lane that has found nothing to run for so many turns pays more for its time, which leaves
/// most of its share to the others.
const BARREN: u32 = 16;
const IDLE_PRICE: f64 = 30.0;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Lane {
    /// Cheap seeds.
    Seeds,
    /// Small derived inputs.
    Derived,
    /// Small derived inputs that the twins run too, which doubles their cost or more.
    Watched,
    /// Derived inputs of up to a few thousand items. One takes as long to make as several small
    /// ones take to run, so in one lane they would have most of its time.
    Middling,
    /// Inputs filled with tiny tests.
    Filled,
    /// Seeds and derived inputs that were put off for their cost.
    Costly,
    /// Inputs beyond the reference, and those that are hostile to time.
    Extreme,
}

impl Lane {
    const ALL: [Self; 7] = [
        Self::Seeds,
        Self::Derived,
        Self::Watched,
        Self::Middling,
        Self::Filled,
        Self::Costly,
        Self::Extreme,
    ];

    fn share(self) -> f64 {
        match self {
            Self::Seeds => 36.0,
            Self::Derived => 26.0,
            Self::Watched => 12.0,
            Self::Middling => 8.0,
            Self::Filled => 150.0,
            Self::Costly => 12.0,
            Self::Extreme => 8.0,
        }
    }
}

#[derive(Default)]
pub struct Lanes([Account; Lane::ALL.len()]);

#[derive(Default)]
struct Account {
    seconds: f64,
    turns: u32,
    running: u32,
    barren_turns: u32,
}

impl Lanes {
    /// Of the lanes that have work, the one that is furthest behind its share.
    pub fn enter(&mut self, has_work: impl Fn(Lane) -> bool) -> Option<Lane> {
        let open = Lane::ALL.into_iter().filter(|&lane| has_work(lane));
        let lane = open.min_by(|&a, &b| self.progress(a).total_cmp(&self.progress(b)))?;
        self.0[lane as usize].running += 1;
        Some(lane)
    }

    pub fn leave(&mut self, lane: Lane, took: Duration, has_run_a_case: bool) {
        let account = &mut self.0[lane as usize];
        account.barren_turns = if has_run_a_case {
            0
        } else {
            account.barren_turns + 1
        };
        let price = if account.barren_turns > BARREN {
            IDLE_PRICE
        } else {
            1.0
        };
        account.seconds += price * took.as_secs_f64();
        account.turns += 1;
        account.running -= 1;
    }

    pub fn are_idle(&self) -> bool {
        self.0.iter().all(|account| account.running == 0)
    }

    /// Work that is still running counts, or every worker would enter the same costly lane.
    fn progress(&self, lane: Lane) -> f64 {
        let account = &self.0[lane as usize];
        let (least, discounted) = match lane {
            Lane::Costly => (0.5, HEAD_START),
            Lane::Extreme => (0.1, 0.0),
            _ => (0.0, 0.0),
        };
        let turn = (account.seconds / f64::from(account.turns.max(1))).max(least);
        // Half of the coming turn counts too, so that cheap work has had its share before a long one.
        let seconds = account.seconds + turn * f64::from(account.running) + least / 2.0;
        (seconds - seconds.min(discounted) * 5.0 / 6.0) / lane.share()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn costly_work_gets_its_share_and_no_more() {
        let (mut lanes, mut spent) = (Lanes::default(), [0.0; Lane::ALL.len()]);
        while spent.iter().sum::<f64>() < 100.0 {
            let lane = lanes.enter(|lane| lane != Lane::Filled).unwrap();
            let took = if lane == Lane::Costly { 0.4 } else { 0.001 };
            lanes.leave(lane, Duration::from_secs_f64(took), true);
            spent[lane as usize] += took;
        }
        assert!((11.0..13.0).contains(&spent[Lane::Costly as usize]));
        assert!(spent[Lane::Seeds as usize] > 34.0 && spent[Lane::Filled as usize] == 0.0);
    }
}
