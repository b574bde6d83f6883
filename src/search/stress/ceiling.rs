//! Learns which inputs a brute force is too slow for, so that they are skipped unrun.
//!
//! Until the reference first runs out of time, it gets every input. From then on it gets
//! a short wait for each, and a fixed share of the run goes to longer ones: they lift
//! the ceiling again where the reference is only a little slow.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use super::bulk::Bulk;

const SHORTEST_WAIT: Duration = Duration::from_millis(100);
const SHARE_FOR_LONG_WAITS: f64 = 0.3;
/// A longer wait is hopeless for an input this many times the largest that was answered.
const FARTHEST_REACH: u64 = 64;

pub struct Ceiling {
    started: Instant,
    jobs: usize,
    first_wait: Duration,
    bands: BTreeMap<Bulk, Band>,
    pub has_timed_out: bool,
    spent_on_long_waits: Duration,
}

/// What the reference did with inputs of one bulk.
#[derive(Default)]
struct Band {
    answers: u64,
    quickest_answer: Option<Duration>,
    timeouts: u64,
    longest_vain_wait: Duration,
}

impl Ceiling {
    pub fn new(first_wait: Duration, jobs: usize) -> Self {
        Self {
            started: Instant::now(),
            jobs,
            first_wait,
            bands: BTreeMap::new(),
            has_timed_out: false,
            spent_on_long_waits: Duration::ZERO,
        }
    }

    /// How long to wait for the answer to an input of this bulk; `None` to skip it.
    pub fn patience(&self, bulk: &Bulk) -> Option<Duration> {
        let short_wait = self.short_wait();
        if !self.has_timed_out {
            return Some(self.first_wait.max(short_wait));
        }
        let bands = |wanted: fn(&Bulk, &Bulk) -> bool| {
            self.bands
                .iter()
                .filter(move |(other, _)| wanted(bulk, other))
                .map(|(_, band)| band)
        };
        let below = || bands(Bulk::covers);
        let above = || bands(|bulk, other| other.covers(bulk));
        // A vote, so that one hiccup of a busy machine does not rule out everything.
        let timeouts: u64 = below().map(|band| band.timeouts).sum();
        let needed = if timeouts > above().map(|band| band.answers).sum() {
            below().map(|band| band.longest_vain_wait * 3).max()
        } else {
            above()
                .filter_map(|band| band.quickest_answer)
                .map(|time| time * 3)
                .min()
        };
        match needed {
            Some(needed) if needed > short_wait => {
                self.can_afford_long_wait(bulk).then_some(needed)
            }
            _ => Some(short_wait),
        }
    }

    pub fn usual_patience(&self, bulk: &Bulk) -> Option<Duration> {
        let patience = self.patience(bulk);
        patience.filter(|&it| !self.has_timed_out || it <= self.short_wait())
    }

    pub fn record(&mut self, bulk: Bulk, took: Duration, answered: bool) {
        if !answered || (self.has_timed_out && took > self.short_wait()) {
            self.spent_on_long_waits += took;
        }
        let band = self.bands.entry(bulk).or_default();
        if answered {
            band.answers += 1;
            band.quickest_answer = Some(band.quickest_answer.map_or(took, |time| time.min(took)));
        } else {
            band.timeouts += 1;
            band.longest_vain_wait = band.longest_vain_wait.max(took).max(SHORTEST_WAIT);
            self.has_timed_out = true;
        }
    }

    /// Enough for a reference that is slow to start.
    fn short_wait(&self) -> Duration {
        let quickest = self
            .bands
            .values()
            .filter_map(|band| band.quickest_answer)
            .min();
        SHORTEST_WAIT.max(quickest.unwrap_or_default() * 4)
    }

    fn can_afford_long_wait(&self, bulk: &Bulk) -> bool {
        let answered = self.bands.iter().filter(|(_, band)| band.answers > 0);
        let largest = answered
            .map(|(bulk, _)| bulk.size())
            .max()
            .unwrap_or(0)
            .max(1);
        let share = self
            .started
            .elapsed()
            .mul_f64(SHARE_FOR_LONG_WAITS * self.jobs as f64);
        self.spent_on_long_waits <= share && bulk.size() / FARTHEST_REACH <= largest
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const QUICK: Duration = Duration::from_millis(1);
    const VAIN: Duration = Duration::from_secs(1000);

    fn scale(size: u64, value_bits: u32) -> Bulk {
        Bulk::new(&[size], value_bits)
    }

    #[test]
    fn a_timeout_rules_out_only_what_is_larger_in_both_ways() {
        let mut ceiling = Ceiling::new(Duration::from_secs(1), 1);
        ceiling.record(scale(3, 4), QUICK, true);
        assert!(ceiling.patience(&scale(200_000, 60)).is_some());
        ceiling.record(scale(25, 30), VAIN, false);
        assert_eq!(ceiling.patience(&scale(26, 30)), None);
        assert!(ceiling.patience(&scale(24, 60)).is_some());
        assert!(ceiling.patience(&scale(1000, 4)).is_some());
    }

    #[test]
    fn a_timeout_in_one_dimension_leaves_the_other_open() {
        let mut ceiling = Ceiling::new(Duration::from_secs(1), 1);
        ceiling.record(Bulk::new(&[3, 3], 4), QUICK, true);
        ceiling.record(Bulk::new(&[25, 20], 4), VAIN, false);
        assert_eq!(ceiling.patience(&Bulk::new(&[30, 30], 4)), None);
        assert!(ceiling.patience(&Bulk::new(&[6, 5000], 4)).is_some());
    }

    #[test]
    fn one_sluggish_answer_does_not_make_larger_inputs_seem_costly() {
        let mut ceiling = Ceiling::new(Duration::from_secs(1), 1);
        ceiling.record(scale(1, 4), QUICK, true);
        ceiling.record(scale(2, 4), VAIN, true);
        ceiling.record(scale(25, 4), VAIN, false);
        assert_eq!(ceiling.patience(&scale(5, 4)), Some(SHORTEST_WAIT));
    }

    #[test]
    fn answers_outvote_a_stray_timeout() {
        let mut ceiling = Ceiling::new(Duration::from_secs(1), 1);
        ceiling.record(scale(9, 4), QUICK, true);
        ceiling.record(scale(2, 4), VAIN, false);
        assert_eq!(ceiling.patience(&scale(5, 4)), Some(SHORTEST_WAIT));
    }
}
