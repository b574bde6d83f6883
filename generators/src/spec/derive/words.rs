//! Edits that write a whole word into the input.

use whittle_checkers::spec::*;

use super::Editor;
use super::values::letter_at;
use crate::spec::build::disturb;
use crate::spec::case::{Candidate, List};
use crate::spec::writer::Listed;

impl<'a> Editor<'a> {
    /// A literal, or one of the input's own words: as it is, mirrored or as an anagram.
    /// `None` in a format of numbers alone.
    pub(super) fn word(&mut self) -> Option<String> {
        let case = self.case.clone();
        let mut variables = case.analysis.spec.variables.iter();
        variables.find(|variable| variable.number().is_none())?;
        if self.stream.chance(1, 2) {
            return self.pick(&self.hints.words).cloned();
        }
        let tokens: Vec<_> = case.text.split_whitespace().collect();
        let mut letters: Vec<_> = self.pick(&tokens)?.chars().collect();
        match self.stream.below(4) {
            0 => letters.reverse(),
            1 => self.stream.shuffle(&mut letters),
            2 => disturb(&mut letters, &mut self.stream),
            _ => {}
        }
        Some(letters.into_iter().collect())
    }

    /// As a whole string, or over a part of one or of a grid's row.
    pub(super) fn spell(&mut self, word: &str) -> Candidate<'a> {
        let case = self.case.clone();
        let slots = &case.parts().slots;
        let letters_of = |list: &List| {
            let first = slots.binary_search_by_key(&list.bounds[0], |slot| slot.at);
            first.ok().map(|first| &slots[first])
        };
        let is_of_letters = |list: &&List| {
            !matches!(list.listed, Listed::Rounds(_))
                && letters_of(list).is_some_and(|slot| !case.is_plain_number(slot))
        };
        let lists: Vec<_> = case.parts().lists.iter().filter(is_of_letters).collect();
        let list = *self.pick(&lists)?;
        let model = letters_of(list)?;
        let letters = word.bytes().map(|it| letter_at(&case, model, it.into()));
        let mut word: Vec<_> = letters
            .map(|it| it.map(Piece::Value))
            .collect::<Option<_>>()?;
        if word.len() > list.len() && self.stream.chance(1, 3) {
            word = word[self.stretch(word.len())].to_vec();
        }
        let at = self.position(list.len());
        let replaced = match self.stream.below(4) {
            _ if word.len() == list.len() => 0..list.len(),
            0 | 1 => 0..list.len(),
            2 => at..at,
            _ => at..list.len().min(at + word.len()),
        };
        let mut pieces = case.pieces.clone();
        if let [size] = list.sizes[..] {
            let growth = word.len() as i128 - replaced.len() as i128;
            pieces[size] = Piece::Value(case.value(size) + growth);
        }
        pieces.splice(list.span(replaced), word);
        case.repaired_if_changed(&pieces)
    }
}
