//! A search of so many cases. The clock plays no part but in timeouts, so the result is the
//! same on any number of threads: derived inputs come in generations, and each generation
//! learns only from those before it.

use anyhow::Result;

use super::Chase;
use super::hunt::fingerprint;
use super::round::{Care, Round, Step};
use super::tally::Tried;
use crate::parallel;
use crate::search::Origin;
use crate::search::learn::{Idea, Sizes};

const GENERATION: u64 = 24;
/// Fewer derived inputs are not worth building the twins for.
const FEWEST_WATCHED: u64 = 100;
/// So many generations in a row with no new input end the search.
const BARREN: u32 = 20;
/// A run of seeds with no end in sight keeps no more skipped ones than this.
const MOST_UNCHECKED: usize = 10_000;

impl Chase<'_> {
    /// The schedule's cases in order; then the skipped ones, unchecked; then derived inputs.
    pub(super) fn by_count(&mut self, count: u64) -> Result<()> {
        let hunt = self.hunt;
        let mut skipped = Vec::new();
        let try_one = |round: &Round, position, cancel: &_| match position > 0 && round.is_late() {
            true => Ok(Step::Break(None)),
            false => round.try_position(position, cancel),
        };
        self.follow(count, try_one, |position, outcome| {
            if outcome.tried == Tried::Skipped
                && skipped.len() < MOST_UNCHECKED
                && hunt.runs_unchecked()
                && let (Origin::Seed(recipe), _) = hunt.schedule.case(position)
            {
                skipped.push(recipe);
            }
            hunt.absorb(outcome)
        })?;
        self.follow_all(&skipped, |round, recipe, cancel| {
            round.try_unchecked(recipe, cancel)
        })?;
        self.derive(count - hunt.schedule.saved.len() as u64)
    }

    fn derive(&mut self, count: u64) -> Result<()> {
        let hunt = self.hunt;
        if count == 0 || self.is_over() || !hunt.learns() {
            return Ok(());
        }
        let (mut left, mut barren) = (count, 0);
        while left > 0 && barren < BARREN && !self.is_over() {
            let Some(ideas) = self.generation(left.min(GENERATION)) else {
                break;
            };
            if count >= FEWEST_WATCHED && ideas.iter().any(|(_, care)| *care == Care::Watched) {
                hunt.memory.watchers.wait_for_all(hunt.watchable());
            }
            let make = |(idea, _): &(Idea, Care)| Ok(hunt.workshop().and_then(|it| it.make(idea)));
            let inputs = parallel::map(hunt.schedule.jobs, &ideas, make)?;
            let is_new = |input: &String| hunt.claim(fingerprint(input));
            let fresh = (ideas.iter().zip(inputs))
                .filter_map(|(idea, input)| Some((idea, input.filter(is_new)?)));
            let fresh: Vec<_> = fresh.collect();
            self.follow_all(&fresh, |round, ((idea, care), input), cancel| {
                round.try_derived(&round.case(idea.origin(), input.clone(), *care), cancel)
            })?;
            left -= fresh.len() as u64;
            let is_sweeping = ideas.iter().any(|(idea, _)| matches!(idea, Idea::Swept(_)));
            barren = if fresh.is_empty() && !is_sweeping {
                barren + 1
            } else {
                0
            };
        }
        Ok(())
    }

    /// Mostly small ideas, with a large one at the end. `None` when there are no more.
    fn generation(&self, size: u64) -> Option<Vec<(Idea, Care)>> {
        let workshop = self.hunt.workshop()?;
        let mut learner = self.hunt.learner()?;
        let mut idea = |place: u64| {
            if place == GENERATION - 1 && !workshop.is_small_space() {
                let hostile = learner.hostile.full_idea(workshop);
                let hostile = hostile.map(|idea| (idea, Care::CheckedIfQuick));
                return Some(hostile.unwrap_or_else(|| (learner.large_idea(), Care::Checked)));
            }
            if place % 8 == 3 && learner.filler.applies() && !workshop.is_small_space() {
                return Some((learner.filled_idea(), Care::Checked));
            }
            // Here inputs are the budget and time is not, so each one is learnt from in full.
            Some(match workshop.is_small_space() {
                true => (learner.small_idea(workshop, Sizes::Both)?, Care::Checked),
                false => (learner.watched_idea(workshop, Sizes::Both)?, Care::Watched),
            })
        };
        Some(Vec::from_iter((0..size).map_while(&mut idea))).filter(|ideas| !ideas.is_empty())
    }
}
