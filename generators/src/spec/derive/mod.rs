//! Derived inputs: random edits of a [`Case`], and fresh ones of a kind that seeds seldom give.

mod columns;
mod comparisons;
mod fresh;
mod rows;
mod values;
mod words;

use std::rc::Rc;

use super::analysis::Analysis;
use super::case::{Candidate, Case, Slot};
use super::interval::of_size;
use super::measure::measure;
use crate::{Derivation, Goal, Hints, Method, Stream};

/// How many edits may come to nothing before the parent is given up.
const MISSES: usize = 8;

pub fn derive(analysis: &Analysis, derivation: &Derivation) -> Option<String> {
    let mut stream = Stream::new("derive", derivation.recipe.seed);
    let input = match derivation.method {
        Method::Edit { parent, compared } => {
            let edits = *stream.pick(&[1, 1, 1, 1, 2, 2, 2, 3, 4, 6]);
            Editor::new(analysis, parent.to_owned(), derivation, compared, stream)?
                .edited(edits, Editor::any_edit)
                .filter(|input| input != parent)?
        }
        Method::Pursue { parent, goal } => {
            Editor::new(analysis, parent.to_owned(), derivation, &[], stream)?
                .edited(1, |editor| match goal {
                    Goal::Meet(pair) => editor.meet(*pair, 0),
                    Goal::Approach { from, distances } => editor.approach(from, *distances),
                    Goal::Number(number) => editor.plant(*number),
                    Goal::Word(word) => editor.spell(word),
                })
                .filter(|input| input != parent)?
        }
        Method::Improvise => {
            let input = fresh::improvised(analysis, derivation, &mut stream)?;
            match *stream.pick(&[0, 0, 1, 2]) {
                0 => input,
                edits => Editor::new(analysis, input, derivation, &[], stream)?
                    .edited(edits, Editor::edit_a_column)?,
            }
        }
        Method::Corner(number) => fresh::cornered(analysis, derivation, number, &mut stream)?,
        Method::Lopsided(number) => fresh::lopsided(analysis, derivation, number, &mut stream)?,
        Method::Fill { tests } => fresh::filled(analysis, derivation, tests, &mut stream)?,
    };
    is_within_size(analysis, derivation, &input).then_some(input)
}

/// With no dimension to bound, `--size` bounds the numbers.
fn is_within_size(analysis: &Analysis, derivation: &Derivation, input: &str) -> bool {
    let Some(size) = derivation.recipe.size else {
        return true;
    };
    let Ok(observed) = analysis.spec.validate(input) else {
        return false;
    };
    if analysis.largest() > 0 {
        return (size.min..=size.max).contains(&measure(analysis, &observed).scale.size);
    }
    let numbers = (0..analysis.traits.len()).filter(|&id| analysis.is_value(id));
    numbers.into_iter().all(|id| {
        let range = analysis.traits[id].range;
        let allowed = range.nearest_part(of_size(Some(size)).mirrored());
        observed.variables[id].is_none_or(|it| allowed.contains(it.min) && allowed.contains(it.max))
    })
}

struct Editor<'a> {
    case: Rc<Case<'a>>,
    stream: Stream,
    hints: &'a Hints,
    compared: &'a [[i64; 2]],
    largest: usize,
}

impl<'a> Editor<'a> {
    fn new(
        analysis: &'a Analysis,
        input: String,
        derivation: &Derivation<'a>,
        compared: &'a [[i64; 2]],
        stream: Stream,
    ) -> Option<Self> {
        let allowed = of_size(derivation.recipe.size);
        Some(Self {
            case: Case::read(analysis, input)?,
            stream,
            hints: derivation.hints,
            compared,
            largest: allowed.high.min(derivation.largest.into()) as usize,
        })
    }

    fn edited(
        mut self,
        mut edits: usize,
        edit: impl Fn(&mut Self) -> Candidate<'a>,
    ) -> Option<String> {
        let mut misses = 0;
        while edits > 0 && misses < MISSES && !(self.case.analysis.must_stop)() {
            match edit(&mut self).filter(|case| case.text != self.case.text) {
                Some(case) => (self.case, edits) = (case, edits - 1),
                None => misses += 1,
            }
        }
        Some(self.case.text.clone())
    }

    fn any_edit(&mut self) -> Candidate<'a> {
        match self.stream.below(20) {
            0..4 if let Some(&pair) = self.pick(self.compared) => {
                let offset = self.off_by_one(0);
                self.meet(pair, offset)
            }
            4..7 if let Some(word) = self.word() => self.spell(&word),
            _ if self.case.parts().lists.is_empty() => self.edit_values(),
            0..10 => self.edit_values(),
            10..15 => self.edit_a_column(),
            _ => self.edit_rows(),
        }
    }

    /// Every variable is as likely as another, however many values it has.
    fn column<'c>(&mut self, case: &'c Case) -> Option<Vec<&'c Slot>> {
        let slots = case.parts().slots.iter();
        let mut firsts: Vec<&Slot> = Vec::new();
        for slot in slots.clone() {
            if firsts.iter().all(|first| first.variable != slot.variable) {
                firsts.push(slot);
            }
        }
        firsts.retain(|slot| !case.is_size(slot) || !case.counts_items(slot));
        let variable = self.pick(&firsts)?.variable;
        Some(slots.filter(|slot| slot.variable == variable).collect())
    }

    /// The ends of a list are where faults gather.
    fn position(&mut self, length: usize) -> usize {
        match self.stream.below(8) {
            0 => 0,
            1 => length - 1,
            _ => self.stream.index(length),
        }
    }

    fn pick<'i, T>(&mut self, items: &'i [T]) -> Option<&'i T> {
        (!items.is_empty()).then(|| self.stream.pick(items))
    }

    fn off_by_one(&mut self, value: i128) -> i128 {
        value.saturating_add(*self.stream.pick(&[0, 0, 0, 1, 1, -1, -1]))
    }

    fn hint(&mut self) -> Option<i128> {
        self.pick(&self.hints.numbers).copied()
    }
}
