//! The candidates for one subtask's tests, and the choice among them.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap, HashMap};

use super::goals::{Goal, Worth};
use crate::files::Blob;
use crate::package::model::PackedTest;
use crate::testset::manifest::Provenance;

/// Of every 12 tests, so many are hostile at most, and so many are hostile or large at least.
const HOSTILE_TWELFTHS: usize = 4;
const LARGE_TWELFTHS: usize = 7;

const HEAVIEST: usize = 3;

#[derive(Clone)]
pub struct Candidate {
    pub input: Blob,
    pub origin: Provenance,
    pub kind: Kind,
    /// Its largest dimension, or else its bytes.
    pub size: u64,
    /// Set once the reference has answered it.
    pub test: Option<PackedTest>,
    /// Set once the reference has proved unable to.
    pub is_barred: bool,
    /// The steps of the twin's run, once there has been one.
    pub cost: Option<u64>,
    /// Set if that run came to its end.
    pub edges: Option<Vec<u32>>,
    /// The mutants that it is known to fail.
    pub kills: Vec<usize>,
    /// Places in [`Pool::goals`].
    pub goals: BTreeSet<u32>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Small,
    /// Near the bounds, in size.
    Large,
    /// Made to slow some kind of program down, which the reference need not be.
    Hostile,
}

#[derive(Default)]
pub struct Pool {
    pub candidates: Vec<Candidate>,
    /// Each with how many candidates meet it.
    goals: Vec<(Goal, u32)>,
    places: HashMap<Goal, u32>,
}

/// A choice under way.
struct Choice<'a> {
    pool: &'a Pool,
    worths: Vec<Worth>,
    chosen: Vec<usize>,
}

impl Pool {
    /// Records that the candidate at this place meets the goals.
    pub fn credit(&mut self, at: usize, goals: impl IntoIterator<Item = Goal>) {
        for goal in goals {
            let place = *self.places.entry(goal).or_insert_with_key(|goal| {
                self.goals.push((goal.clone(), 0));
                self.goals.len() as u32 - 1
            });
            self.goals[place as usize].1 += u32::from(self.candidates[at].goals.insert(place));
        }
    }

    /// The places of the candidates that cost the reference most, the costliest first.
    pub fn by_cost(&self) -> Vec<usize> {
        let mut places: Vec<usize> = (0..self.candidates.len()).collect();
        places.retain(|&at| self.candidates[at].cost.is_some());
        places.sort_by_key(|&at| Reverse(self.candidates[at].cost));
        places
    }

    pub fn credit_the_heaviest(&mut self) {
        for at in self.by_cost().into_iter().take(HEAVIEST) {
            self.credit(at, [Goal::Heaviest]);
        }
    }

    /// The places of the tests: hostile ones, large ones, and then whatever adds most.
    pub fn choose(&self, count: usize) -> Vec<usize> {
        let mut choice = Choice::new(self);
        let part = |twelfths: usize| (count * twelfths).div_ceil(12);
        // The very first is a plain one at full size, which every subtask needs.
        choice.fill(count.min(1), |it| it.kind == Kind::Large);
        choice.fill(count.min(1 + count * HOSTILE_TWELFTHS / 12), |it| {
            it.kind == Kind::Hostile
        });
        choice.fill(part(LARGE_TWELFTHS), |it| it.kind == Kind::Large);
        choice.fill(count, |_| true);
        choice.chosen
    }

    /// The places of up to `count` of those that are `eligible`, each adding the most to the earlier.
    pub fn ranked(&self, count: usize, eligible: impl Fn(&Candidate) -> bool) -> Vec<usize> {
        let mut choice = Choice::new(self);
        choice.fill(count, eligible);
        choice.chosen
    }
}

impl<'a> Choice<'a> {
    fn new(pool: &'a Pool) -> Self {
        let all = pool.candidates.len() as u32;
        let worth = |(goal, count): &(Goal, u32)| goal.worth(1 + (all / count).ilog2());
        Self {
            pool,
            worths: pool.goals.iter().map(worth).collect(),
            chosen: Vec::new(),
        }
    }

    /// As bits, which for a number that is not negative have its order.
    fn gain(&self, at: usize) -> u64 {
        let goals = self.pool.candidates[at].goals.iter();
        let worths = goals.map(|&goal| self.worths[goal as usize].first);
        worths.fold(0.0, |sum, worth| sum + worth).to_bits()
    }

    /// Gains only fall, so the best is found without working them all out again.
    fn fill(&mut self, count: usize, eligible: impl Fn(&Candidate) -> bool) {
        let candidates = &self.pool.candidates;
        let is_open = |at: &usize| {
            !candidates[*at].is_barred && eligible(&candidates[*at]) && !self.chosen.contains(at)
        };
        let open = (0..candidates.len()).filter(is_open);
        let mut queue = BinaryHeap::from_iter(open.map(|at| (self.gain(at), Reverse(at))));
        while self.chosen.len() < count
            && let Some((known, Reverse(at))) = queue.pop()
        {
            let gain = self.gain(at);
            if gain < known {
                queue.push((gain, Reverse(at)));
                continue;
            }
            self.chosen.push(at);
            for &goal in &candidates[at].goals {
                let worth = &mut self.worths[goal as usize];
                worth.first *= worth.decay;
            }
        }
    }
}
