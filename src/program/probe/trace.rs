//! What a run did, and the record through which a twin is given its orders and tells it.
//!
//! The record is a file of 64-bit words. Whittle writes the orders: the budget, the mutant, and
//! the numbers of blocks and of sites. The twin appends its cost; pairs of an edge and its hits;
//! -1; triples of a site and its operands; -1.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::Mutant;

/// Named as a log, so that it is never taken for the program's answer.
pub(super) const RECORD: &str = "whittle-probe.log";

const END: i64 = -1;

/// What one run did. The same input gives the same trace.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Trace {
    /// Ids in rising order, each with its hits. An edge is a block of the user's own code, or one
    /// outcome (less, equal, greater) of a comparison in it.
    pub edges: Vec<(u32, u32)>,
    /// Steps taken, in libraries too. One is a few nanoseconds of C++, or about 100 of Python.
    pub cost: u64,
    /// For each site of the user's own that compared integers, the closest pair.
    pub compared: Vec<Comparison>,
    /// Whether it passed its budget, and so may have been cut short.
    pub is_over_budget: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Comparison {
    pub site: u32,
    pub left: i64,
    pub right: i64,
}

/// Where a twin's counters lie in the source.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub(in crate::program) struct Map {
    /// The lines of the main file that each block runs.
    pub blocks: Vec<Vec<u32>>,
    /// The line of each comparison; 0 if it is in another file.
    pub sites: Vec<u32>,
    pub mutants: Vec<Mutant>,
}

impl Map {
    pub const FILE: &str = "map.json";

    pub(super) fn orders(&self, budget: u64, mutant: u32) -> Vec<u8> {
        let words = [
            budget.min(i64::MAX as u64),
            mutant.into(),
            self.blocks.len() as u64,
            self.sites.len() as u64,
        ];
        words.into_iter().flat_map(u64::to_ne_bytes).collect()
    }

    /// `None` if the record is cut short, or the program has trampled on its counters.
    pub(super) fn read(&self, record: &[u8], budget: u64) -> Option<Trace> {
        let words = record.as_chunks().0.iter().skip(4);
        let mut words = words.map(|word| i64::from_ne_bytes(*word));
        let cost = u64::try_from(words.next()?).ok()?;
        let mut trace = Trace {
            cost,
            is_over_budget: cost > budget,
            ..Trace::default()
        };
        let below = |id: i64, count: usize| u32::try_from(id).ok().filter(|_| id < count as i64);
        while let id = words.next()?
            && id != END
        {
            let hits = u32::try_from(words.next()?).unwrap_or(u32::MAX);
            trace.edges.push((below(id, self.edge_count())?, hits));
        }
        while let site = words.next()?
            && site != END
        {
            trace.compared.push(Comparison {
                site: below(site, self.sites.len())?,
                left: words.next()?,
                right: words.next()?,
            });
        }
        Some(trace)
    }

    pub(super) fn edge_count(&self) -> usize {
        self.blocks.len() + 3 * self.sites.len()
    }

    pub(super) fn lines_of(&self, edges: impl IntoIterator<Item = u32>) -> BTreeSet<u32> {
        let blocks = edges
            .into_iter()
            .filter_map(|edge| self.blocks.get(edge as usize));
        blocks.flatten().copied().collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_whole_record_is_a_trace() {
        let map = Map {
            blocks: vec![vec![1], vec![2]],
            sites: vec![2],
            ..Map::default()
        };
        let record = |words: &[i64]| {
            let told = words.iter().flat_map(|word| word.to_ne_bytes());
            [map.orders(5, 0), told.collect()].concat()
        };
        let whole = record(&[7, 1, 1 << 40, 4, 2, END, 0, -1, 9, END]);
        let trace = map.read(&whole, 5).unwrap();
        assert_eq!(trace.edges, [(1, u32::MAX), (4, 2)]);
        assert_eq!((trace.compared[0].left, trace.compared[0].right), (-1, 9));
        assert!(trace.is_over_budget);
        assert!((0..whole.len()).all(|end| map.read(&whole[..end], 5).is_none()));
        assert_eq!(map.read(&record(&[7, 5, 1, END, END]), 5), None);
    }
}
