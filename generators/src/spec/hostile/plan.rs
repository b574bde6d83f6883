//! What one hostile input is made of. Its parts are independent, and an open one is left to chance.

use whittle_checkers::spec::VariableId;

use super::graphs::{Layout, Network};
use super::grids::Floor;
use super::numbers::Lone;
use super::roles::Roles;
use super::rows::{Positions, Schedule};
use super::strings::Letters;
use super::values::Values;
use crate::Stream;

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Plan {
    /// Of arrays and columns.
    pub values: Option<Values>,
    /// Of numbers that stand alone. Left open, see [`Lone::usual`].
    pub lone: Option<Lone>,
    pub network: Option<Network>,
    pub layout: Option<Layout>,
    /// Of the strings that are no pattern.
    pub letters: Option<Letters>,
    /// The string that is sought in the others.
    pub pattern: Option<(VariableId, Letters)>,
    pub floor: Option<Floor>,
    /// Where the first rows point, which build something.
    pub early: Option<Positions>,
    /// Where the later rows point, which ask about it.
    pub late: Option<Positions>,
    pub schedule: Option<Schedule>,
    /// A dimension that is not to be as large as it can.
    pub cap: Option<(VariableId, Cap)>,
    pub tests: Option<Tests>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Cap {
    Half,
    Root,
    Least,
    /// The largest power of 2, at which halving never meets an odd number.
    PowerOfTwo,
}

/// Left open, there are as few tests as can fill the input.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tests {
    /// For a program that clears its whole tables in each.
    Most,
    /// For one whose tables never shrink: a huge test, then as many tiny ones as there can be.
    AfterHuge,
    /// Of one size: as many as there can be, or that part of the largest size.
    Even(Option<Cap>),
}

impl Cap {
    pub fn of(self, most: i128) -> i128 {
        match self {
            Self::Half => most / 2,
            Self::Root => most.max(0).isqrt(),
            Self::Least => 2,
            Self::PowerOfTwo => 1 << most.max(1).ilog2(),
        }
    }
}

impl Plan {
    /// With some of its open parts filled in.
    pub fn varied(self, roles: &Roles, stream: &mut Stream) -> Self {
        let dimensions = roles.dimensions.iter();
        let caps: Vec<_> = dimensions
            .flat_map(|&id| [(id, Cap::Half), (id, Cap::Root)])
            .filter(|_| roles.dimensions.len() > 1 && stream.chance(1, 6))
            .collect();
        fn fill<T: Copy>(part: Option<T>, choices: &[T], stream: &mut Stream) -> Option<T> {
            let is_filled = !choices.is_empty() && stream.chance(2, 3);
            part.or(is_filled.then(|| *stream.pick(choices)))
        }
        Self {
            values: fill(self.values, &Values::PLAIN, stream),
            lone: fill(None, &Lone::PLAIN, stream).or(self.lone),
            network: fill(self.network, &Network::TREES, stream),
            layout: fill(None, &Layout::ALL, stream).or(self.layout),
            letters: fill(self.letters, &Letters::PERIODIC, stream),
            floor: fill(self.floor, &Floor::WALLS, stream),
            early: fill(self.early, &Positions::QUERIES, stream),
            late: fill(None, &Positions::QUERIES, stream).or(self.late),
            schedule: fill(None, &Schedule::all(roles.kinds), stream).or(self.schedule),
            cap: fill(self.cap, &caps, stream),
            ..self
        }
    }
}
