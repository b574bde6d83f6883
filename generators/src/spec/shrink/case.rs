//! A valid input taken apart, and the one definition of "simpler".

use std::cell::OnceCell;
use std::marker::PhantomData;
use std::rc::Rc;

use whittle_checkers::spec::{Piece, Variable};

use super::tape::{Layout, Slot, Tape};
use crate::Ranking;
use crate::spec::analysis::Analysis;
use crate::spec::writer::write;

pub struct Case<'a> {
    pub analysis: &'a Analysis,
    pub text: String,
    pub pieces: Vec<Piece>,
    layout: OnceCell<Layout<'a>>,
}

/// `None` when an edit gives no valid input.
pub type Candidate<'a> = Option<Rc<Case<'a>>>;

impl<'a> Case<'a> {
    pub fn read(analysis: &'a Analysis, text: String) -> Candidate<'a> {
        Some(Rc::new(Self {
            analysis,
            pieces: analysis.spec.pieces(&text).ok()?,
            text,
            layout: OnceCell::new(),
        }))
    }

    /// The valid input nearest to an edit of this one: lists are cut or padded to their
    /// lengths, and values move into their bounds, in the order of declaration.
    pub fn repaired(&self, pieces: &[Piece]) -> Candidate<'a> {
        let mut tape = Tape::new(self.analysis, pieces, None);
        let text = write(
            &self.analysis.spec,
            &mut tape,
            40 * self.pieces.len() + 2 * self.text.len(),
        )?;
        Self::read(self.analysis, text)
    }

    /// With new values at these positions.
    pub fn with(&self, changes: impl IntoIterator<Item = (usize, i128)>) -> Candidate<'a> {
        let mut pieces = self.pieces.clone();
        for (at, value) in changes {
            pieces[at] = Piece::Value(value);
        }
        self.repaired_if_changed(&pieces)
    }

    /// An edit may come to nothing, as when a connected graph needs every edge that it would cut.
    pub fn repaired_if_changed(&self, pieces: &[Piece]) -> Candidate<'a> {
        (pieces != self.pieces).then(|| self.repaired(pieces))?
    }

    pub fn layout(&self) -> &Layout<'a> {
        self.layout.get_or_init(|| {
            let mut tape = Tape::new(self.analysis, &self.pieces, Some(Layout::default()));
            let text = write(&self.analysis.spec, &mut tape, usize::MAX);
            text.and(tape.layout).unwrap_or_default()
        })
    }

    pub fn value(&self, at: usize) -> i128 {
        match self.pieces[at] {
            Piece::Value(value) => value,
            Piece::Open | Piece::Close => 0,
        }
    }

    pub fn variable(&self, slot: &Slot) -> Option<&'a Variable> {
        Some(&self.analysis.spec.variables[slot.variable?])
    }

    fn is_number(&self, slot: &Slot) -> bool {
        self.variable(slot)
            .is_some_and(|variable| variable.number().is_some())
    }

    pub fn is_size(&self, slot: &Slot) -> bool {
        self.is_number(slot)
            && slot
                .variable
                .is_some_and(|id| self.analysis.traits[id].is_dimension)
    }

    pub fn is_plain_number(&self, slot: &Slot) -> bool {
        self.is_number(slot) && !self.is_size(slot)
    }

    /// The values, a character or a cell counting as one; then the tokens.
    pub fn size(&self) -> (usize, usize) {
        (
            self.values().count(),
            self.text.split_ascii_whitespace().count(),
        )
    }

    fn values(&self) -> impl Iterator<Item = i128> {
        self.pieces.iter().filter_map(|piece| match *piece {
            Piece::Value(value) => Some(value),
            Piece::Open | Piece::Close => None,
        })
    }
}

/// Smaller first; then, from left to right, values in the order 0, 1, -1, 2, ...
pub struct Simplicity<'a>(pub PhantomData<&'a Analysis>);

impl<'a> Ranking for Simplicity<'a> {
    type Value = Rc<Case<'a>>;
    type Rank = ((usize, usize), Vec<u128>, usize);

    fn rank(&self, case: &Self::Value) -> Self::Rank {
        let key = |value: i128| value.unsigned_abs().saturating_mul(2) - u128::from(value > 0);
        (
            case.size(),
            case.values().map(key).collect(),
            case.text.len(),
        )
    }

    fn print_valid(&self, case: &Self::Value) -> Option<String> {
        Some(case.text.clone())
    }
}
