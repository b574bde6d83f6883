//! Building with wishes for single variables, which no seed has.

use whittle_checkers::spec::*;

use super::{Builder, Mode};
use crate::Stream;
use crate::spec::aim::{Aim, TINY};
use crate::spec::analysis::Analysis;
use crate::spec::interval::Interval;

/// An input that its leanings do not suit is cheaper to give up than to force.
const TRIES: usize = 3;
const PATIENCE: i64 = 20_000;

#[derive(Default)]
pub struct Leanings<'a> {
    /// By variable; empty for a seed's input.
    pub each: Vec<Leaning>,
    pub filling: Option<Filling<'a>>,
}

/// How one variable departs from the aim.
#[derive(Clone, Copy, Default)]
pub enum Leaning {
    #[default]
    None,
    Size(i128),
    Values {
        mode: Mode,
        reach: i128,
    },
}

/// As many different rounds of this `repeat` as fit, up to `tests`.
#[derive(Clone, Copy)]
pub struct Filling<'a> {
    pub repeat: &'a Repeat,
    pub tests: i128,
}

/// An input of at most `limit` bytes.
pub fn build_leaning<'a>(
    analysis: &'a Analysis,
    aim: Aim,
    leanings: Leanings<'a>,
    stream: Stream,
    limit: usize,
) -> Option<String> {
    let mut builder = Builder::new(analysis, aim, stream, limit);
    builder.leanings = leanings;
    (0..TRIES).find(|_| {
        builder.patience = PATIENCE + builder.limit as i64 / 8;
        builder.whole_input().is_ok()
    })?;
    Some(builder.text)
}

impl Builder<'_> {
    pub fn leaning(&self, id: VariableId) -> Leaning {
        self.leanings.each.get(id).copied().unwrap_or_default()
    }

    /// How many rounds are wanted, if these are the ones to be filled.
    pub(super) fn filled(&self, extent: &Extent) -> Option<i128> {
        let filling = self.leanings.filling?;
        std::ptr::eq(extent, &filling.repeat.extent).then_some(filling.tests)
    }

    /// The value of a dimension that has a leaning.
    pub(super) fn leaned_size(&mut self, id: VariableId, range: Interval) -> Option<i128> {
        if let Some(Filling { repeat, tests }) = self.leanings.filling
            && repeat.extent.least == Expr::Variable(id)
        {
            let usual = (2 * self.aim.size + 2) / 3;
            let counts = Interval::new(range.low, range.clamp(tests));
            return Some(self.ration(id, counts, |_| usual));
        }
        let (Leaning::Size(size), 0) = (self.leaning(id), self.boldness) else {
            return None;
        };
        let mut size = range.clamp(size);
        if self.share.has_siblings && self.stream.chance(1, 2) {
            size = self.stream.integer(range.low, size);
        }
        Some(match size <= TINY {
            true => size,
            false => self.ration(id, Interval::new(range.low, size), |_| 0),
        })
    }
}
