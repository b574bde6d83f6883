//! Time against size, for the shape of the slowest input.

use std::time::Duration;

use anyhow::Result;

use super::stopwatch::{Specimen, Stopwatch};
use crate::judge::Trial;
use crate::jury::Attempt;
use crate::program::Ending;
use crate::verdict::Verdict;

/// The smaller sizes are the input's own, halved up to this often.
const HALVINGS: u32 = 4;
/// A shorter time, beyond that of starting, is mostly noise.
const MEASURABLE: Duration = Duration::from_millis(8);

/// From the least size to that of the slowest input.
pub struct Curve(pub Vec<Point>);

pub struct Point {
    pub size: u64,
    /// Such as `n = 200000`.
    pub label: String,
    pub cpu: Duration,
    /// Whether the run was ended, so that it would have taken longer.
    pub is_stopped: bool,
}

impl Curve {
    pub(super) fn of(stopwatch: &Stopwatch, slowest: &Specimen) -> Result<Self> {
        let (maker, setup) = (stopwatch.maker, &stopwatch.maker.jury.setup);
        let point = |trial: &Trial| {
            let (measure, run) = (setup.measure(&trial.input), &trial.judgement.run);
            Point {
                size: measure.scale.size,
                label: measure.label,
                cpu: run.cpu,
                is_stopped: matches!(run.ending, Ending::CpuLimit | Ending::WallLimit),
            }
        };
        let (last, mut points) = (point(&slowest.trial), Vec::<Point>::new());
        // A program that sleeps has no time to tell.
        let sizes = slowest
            .size
            .or(maker.full)
            .filter(|_| slowest.trial.judgement.run.ending != Ending::WallLimit)
            .into_iter();
        for size in sizes.flat_map(|top| (1..=HALVINGS).rev().map(move |times| top >> times)) {
            let input = (size > 0).then(|| maker.make(&slowest.shape, Some(size)));
            let Some(input) = input.transpose()?.flatten() else {
                continue;
            };
            let trial = stopwatch.run(input, Attempt::COLD.within(Some(setup.limits.time)))?;
            let next = point(&trial);
            let is_between =
                points.last().is_none_or(|it| it.size < next.size) && next.size < last.size;
            let is_timed = matches!(trial.verdict(), Verdict::Accepted | Verdict::TimeLimit);
            points.extend((is_between && is_timed).then_some(next));
            if trial.verdict() == Verdict::TimeLimit {
                break;
            }
        }
        points.push(last);
        Ok(Self(points))
    }

    /// The power of the size that the time grows with, by the last two runs that finished. The
    /// least size stands for the cost of starting.
    pub fn growth(&self) -> Option<f64> {
        let finished: Vec<_> = self.0.iter().filter(|it| !it.is_stopped).collect();
        let [first, .., before, last] = finished[..] else {
            return None;
        };
        let [low, high] = [before, last].map(|it| it.cpu.saturating_sub(first.cpu));
        let sizes = [first, before, last].map(|it| it.size as f64);
        // Of `start + c * size^power`, the ratio of the two rises tells the power.
        let ratio = |power: f64| {
            let [first, before, last] = sizes.map(|size| size.powf(power));
            (last - first) / (before - first)
        };
        let powers = (5..=60).map(|tenths| f64::from(tenths) / 10.0);
        let miss = |power: f64| (ratio(power) - high.div_duration_f64(low)).abs();
        powers
            .min_by(|&a, &b| miss(a).total_cmp(&miss(b)))
            .filter(|_| low >= MEASURABLE && high > low)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn curve(millis: impl Fn(u64) -> u64) -> Curve {
        let point = |size| Point {
            size,
            label: String::new(),
            cpu: Duration::from_millis(millis(size)),
            is_stopped: false,
        };
        Curve([2, 4, 8].map(point).into())
    }

    #[test]
    fn growth_leaves_out_the_cost_of_starting_and_says_nothing_of_noise() {
        assert_eq!(curve(|size| 300 + 10 * size * size).growth(), Some(2.0));
        assert_eq!(curve(|size| 300 + 10 * size).growth(), Some(1.0));
        assert_eq!(curve(|size| size / 2).growth(), None);
    }
}
