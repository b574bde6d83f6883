//! The kinds of value and of structure. Each file has all that is special in generating,
//! enumerating and shrinking one kind. The matches here list what a new kind needs.

mod fitted_graph;
mod graph;
mod member;
mod number;
mod polygon;
mod table;
mod text;

use whittle_checkers::spec::*;

pub use self::graph::most_edges;
pub use self::member::{Cell, Members, rows_of};
use super::analysis::Traits;
use super::build::Builder;
use super::interval::Interval;
use super::lookahead::Lookahead;
use super::obstacle::Met;
use super::writer::{Source, Writer, next_token};

/// About how many bytes a value of this range takes.
pub fn width(variable: &Variable, range: Interval) -> i128 {
    (match &variable.kind {
        Kind::Word(words) => words.iter().map(String::len).max().unwrap_or(0),
        Kind::Number(_) | Kind::Text(_) | Kind::Counter => {
            variable.spelled(range.magnitude()).len()
        }
    }) as i128
}

/// Whether some values that its bounds allow are not valid, so that enumerating must try each.
pub fn is_ruled(variable: &Variable, traits: &Traits) -> bool {
    variable.is_inspected
        || match &variable.kind {
            Kind::Text(text) => match text.form {
                Form::Unique | Form::Brackets | Form::Words => true,
                Form::Plain | Form::Digits => text.has_spaces(),
            },
            Kind::Word(_) | Kind::Counter => traits.steers || !variable.table.counts.is_empty(),
            Kind::Number(_) => match variable.role() {
                Some(Role::Edge | Role::Parent { shuffled: true }) => true,
                Some(Role::Index | Role::Parent { shuffled: false }) | None => traits.steers,
            },
        }
}

impl Lookahead<'_> {
    /// At most how many different values the variable has.
    pub fn choices(&self, id: VariableId) -> i128 {
        let range = self.ranges.values[id];
        match &self.spec.variables[id].kind {
            Kind::Text(text) => (range.low.min(128)..=range.high.min(128))
                .map(|length| (text.alphabet.len() as i128).saturating_pow(length as u32))
                .fold(range.high.max(128) - 128, i128::saturating_add),
            Kind::Number(_) | Kind::Word(_) | Kind::Counter => {
                Members::of(self.spec, id, range, |end| Some(self.range(end)))
                    .map_or(range.count(), |it| it.count())
            }
        }
    }
}

impl<'a> Builder<'a> {
    /// Generates a single value or an array.
    pub fn field(&mut self, id: VariableId) -> Met<'a, ()> {
        let variable = &self.spec.variables[id];
        let Some(axis) = variable.axes.first() else {
            return match &variable.kind {
                Kind::Text(text) => self.string(id, text, 1),
                Kind::Number(_) | Kind::Word(_) | Kind::Counter => self.scalar(id),
            };
        };
        let length = self.length(axis, variable.place)?;
        self.open_list(id, length)?;
        match &variable.kind {
            Kind::Text(text) => self.strings(id, text, length),
            Kind::Number(_) | Kind::Word(_) | Kind::Counter => self.array(id, length),
        }
    }
}

impl<'a, S: Source<'a>> Writer<'a, '_, S> {
    /// Prints one value from the source, for enumerating or shrinking.
    pub fn element(&mut self, id: VariableId) -> Option<()> {
        let variable = &self.spec.variables[id];
        match &variable.kind {
            Kind::Text(text) => self.string(id, text)?,
            Kind::Number(_) | Kind::Word(_) | Kind::Counter => {
                variable.spell(self.value(id)?, next_token(&mut self.text))
            }
        }
        self.tally(variable)
    }
}
