//! A valid input taken apart, and the edits that can be made to it. Each edit is repaired and
//! then validated, so an imperfect one gives no case, never an invalid one.

mod cut;
mod dimension;
mod playback;
mod rearrange;
mod remap;
mod split;

use std::cell::OnceCell;

use std::rc::Rc;

use whittle_checkers::spec::{Piece, Variable};

pub use self::cut::{Cut, Mend};
pub use self::dimension::{Dimension, Gap};
pub use self::playback::{List, Slot};
use self::playback::{Parts, Playback};
pub use self::split::Tests;

use crate::spec::analysis::Analysis;
use crate::spec::writer::write;

pub struct Case<'a> {
    pub analysis: &'a Analysis,
    pub text: String,
    pub pieces: Vec<Piece>,
    parts: OnceCell<Parts<'a>>,
}

/// `None` when an edit gives no valid input.
pub type Candidate<'a> = Option<Rc<Case<'a>>>;

impl<'a> Case<'a> {
    pub fn read(analysis: &'a Analysis, text: String) -> Candidate<'a> {
        Some(Rc::new(Self {
            analysis,
            pieces: analysis.spec.pieces(&text).ok()?,
            text,
            parts: OnceCell::new(),
        }))
    }

    /// The valid input nearest to an edit of this one: lists are cut or padded to their
    /// lengths, and values move into their bounds, in the order of declaration.
    pub fn repaired(&self, pieces: &[Piece]) -> Candidate<'a> {
        let mut playback = Playback::new(self.analysis, pieces, None);
        let text = write(
            &self.analysis.spec,
            &mut playback,
            40 * self.pieces.len().max(pieces.len()) + 2 * self.text.len(),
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

    pub fn parts(&self) -> &Parts<'a> {
        self.parts.get_or_init(|| {
            let mut playback = Playback::new(self.analysis, &self.pieces, Some(Parts::default()));
            let text = write(&self.analysis.spec, &mut playback, usize::MAX);
            text.and(playback.parts).unwrap_or_default()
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

    /// Whether the length of a list rests on it.
    pub fn counts_items(&self, slot: &Slot) -> bool {
        let mut extents = self.analysis.spec.extents();
        slot.variable
            .is_some_and(|id| extents.any(|extent| extent.upper().variables().contains(&id)))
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

    pub fn values(&self) -> impl Iterator<Item = i128> {
        self.pieces.iter().filter_map(|piece| match *piece {
            Piece::Value(value) => Some(value),
            Piece::Open | Piece::Close => None,
        })
    }
}
