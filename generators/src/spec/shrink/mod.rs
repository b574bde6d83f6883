//! Shrinks the values of an input, not its bytes: passes propose edits of a [`Case`].

mod few_numbers;
mod long_lists;
mod search;
mod structure;
mod values;

use std::marker::PhantomData;
use std::rc::Rc;

use super::analysis::Analysis;
use super::case::{Candidate, Case};
use crate::{Gate, Oracle, Ranking, Stopped};

/// Values that pull each other down a step at a time could go on for ever.
const MAX_ROUNDS_AT_ONE_SIZE: usize = 60;

type Pass<T = ()> = Result<T, Stopped>;

type Passes<S> = [fn(&mut S) -> Pass];

pub fn shrink(analysis: &Analysis, input: &str, oracle: &mut dyn Oracle) -> String {
    let Some(start) = Case::read(analysis, input.to_owned()) else {
        return input.to_owned();
    };
    let ranking = Simplicity(PhantomData);
    let mut shrinker = Shrinker {
        gate: Gate::new(&ranking, oracle, start, input),
        bisected_at: None,
    };
    // When the oracle stops, the best so far is the result.
    let (Ok(()) | Err(Stopped)) = shrinker.run();
    shrinker.gate.into_input()
}

struct Shrinker<'a, 'g> {
    gate: Gate<'g, Simplicity<'a>>,
    /// The gate's count of steps when a long bisection last ended. All that it tried above its
    /// result failed, so that is a threshold.
    bisected_at: Option<usize>,
}

impl<'a> Shrinker<'a, '_> {
    fn run(&mut self) -> Pass {
        self.halve_long_lists()?;
        if self.gate.is_coarse() {
            self.delete_chunks()?;
            self.simplify_groups()?;
            return self.lower_each();
        }
        self.thin_long_lists()?;
        loop {
            self.edit_locally()?;
            if !self.leap()? {
                return Ok(());
            }
        }
    }

    /// Whether any of the costly searches helps. Local edits follow the first that does.
    fn leap(&mut self) -> Pass<bool> {
        for search in [
            Self::search_near,
            Self::search_fresh,
            Self::sweep_small_values,
            Self::try_thresholds,
            Self::scan_single_number,
        ] {
            if self.helps(&[search])? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Each stage runs only once the cheaper ones before it have nothing left to do.
    fn edit_locally(&mut self) -> Pass {
        let stages: [&Passes<Self>; 2] = [
            &[
                Self::delete_chunks,
                Self::concentrate_lists,
                Self::merge_rounds,
                Self::reset_blocks,
                Self::replace_by_ranks,
                Self::scale_groups,
            ],
            &[
                Self::delete_pairs,
                Self::sort_groups,
                Self::lower_together,
                Self::lower_each,
                Self::swap_items,
                Self::move_pairs,
            ],
        ];
        let (mut stage, mut rounds) = (0, 0);
        while stage < stages.len() && rounds < MAX_ROUNDS_AT_ONE_SIZE {
            let size = self.best().size();
            stage = if self.helps(stages[stage])? {
                0
            } else {
                stage + 1
            };
            rounds = if self.best().size() < size {
                0
            } else {
                rounds + 1
            };
        }
        Ok(())
    }

    fn helps(&mut self, passes: &Passes<Self>) -> Pass<bool> {
        let steps = self.gate.steps();
        passes.iter().try_for_each(|pass| pass(self))?;
        Ok(self.gate.steps() > steps)
    }

    fn best(&self) -> Rc<Case<'a>> {
        Rc::clone(self.gate.best())
    }

    fn offer(&mut self, candidate: Candidate<'a>) -> Pass<bool> {
        Ok(self.gate.offer_first(candidate)?.is_some())
    }

    /// The first of `edits` whose case is kept.
    fn first<'e, E>(
        &mut self,
        edits: &'e [E],
        mut apply: impl FnMut(&E) -> Candidate<'a>,
    ) -> Pass<Option<&'e E>> {
        let mut offered = Vec::new();
        let cases = edits
            .iter()
            .filter_map(|edit| apply(edit).inspect(|_| offered.push(edit)));
        let kept = self.gate.offer_first(cases)?;
        Ok(kept.map(|position| offered[position]))
    }
}

/// Smaller first; then, from left to right, values in the order 0, 1, -1, 2, ...
struct Simplicity<'a>(PhantomData<&'a Analysis>);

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
