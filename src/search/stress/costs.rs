//! Learns which inputs take much longer than the cheapest, so that those can wait their turn.

use std::collections::BTreeMap;
use std::time::Duration;

use super::bulk::Bulk;

/// An input is costly if it takes this many times as long as the cheapest.
const RATIO: f64 = 6.0;

#[derive(Default)]
pub struct Costs {
    /// The logarithm of the seconds that recent inputs took, so that a hiccup soon fades.
    usual: BTreeMap<Bulk, f64>,
}

impl Costs {
    pub fn record(&mut self, bulk: Bulk, took: Duration) {
        let cost = took.as_secs_f64().max(1e-6).ln();
        let usual = self.usual.entry(bulk).or_insert(cost);
        *usual += (cost - *usual) / 3.0;
    }

    /// A bulk that has not been met is cheap only up to the size `trusted`, and if none
    /// below it has proved costly. Nothing is costly that takes no more than a `trifle`.
    pub fn is_cheap(&self, bulk: &Bulk, trusted: u64, trifle: Duration) -> bool {
        let cheapest = self.usual.values().copied().fold(f64::INFINITY, f64::min);
        let most = (cheapest + RATIO.ln()).max(trifle.as_secs_f64().ln());
        if let Some(&usual) = self.usual.get(bulk) {
            return usual <= most;
        }
        let cheap_above = |(other, &usual): (&Bulk, &f64)| usual <= most && other.covers(bulk);
        let costly_below = |(other, &usual): (&Bulk, &f64)| usual > most && bulk.covers(other);
        self.usual.iter().any(cheap_above)
            || (bulk.size() <= trusted && !self.usual.iter().any(costly_below))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cost_is_learnt_for_each_dimension_and_for_the_values() {
        let mut costs = Costs::default();
        let (quick, slow) = (Duration::from_millis(1), Duration::from_millis(400));
        costs.record(Bulk::new(&[3, 500], 8), quick);
        costs.record(Bulk::new(&[10, 3], 8), slow);
        costs.record(Bulk::new(&[1, 1], 60), slow);
        let is_cheap = |sizes: [u64; 2], bits| costs.is_cheap(&Bulk::new(&sizes, bits), 12, quick);
        assert!(is_cheap([2, 300], 4) && is_cheap([9, 9], 8));
        assert!(!is_cheap([11, 3], 8) && !is_cheap([2, 2], 64) && !is_cheap([4, 900], 8));
    }
}
