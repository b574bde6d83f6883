//! A search for so long. Cheap cases go first, and each kind of work gets a share of the time.

use std::collections::VecDeque;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use anyhow::Result;
use whittle_generators::Recipe;

use super::Chase;
use super::bulk::Bulk;
use super::costs::Costs;
use super::hunt::{Hunt, fingerprint, locked};
use super::lanes::{Lane, Lanes};
use super::round::{Care, Case, Outcome, Round, Step};
use super::tally::Tried;
use crate::search::Origin;
use crate::search::learn::{Idea, Sizes};

/// So many seeds go first, in order: they find most faults, and a seed is the best replay.
const OPENING: u64 = 32;
/// Slow programs get few cases, and the corners must be among them.
const LONGEST_OPENING: Duration = Duration::from_secs(2);
/// Sizes up to this are taken to be cheap until they prove otherwise.
pub const TINY: u64 = 12;
const TRIFLE: Duration = Duration::from_millis(3);
const OPENING_TRIFLE: Duration = Duration::from_millis(100);
/// Costly inputs that find so many waiting are never run.
const WAITING: usize = 48;
/// So many turns in a row with no new input show that there is none.
const BARREN: u32 = 5000;
/// Most searches end sooner, and should not share the machine with a compiler.
const BEFORE_TWINS: Duration = Duration::from_millis(400);
/// What an input that was skipped is taken to cost, lest it pass for cheap.
const GIVEN_UP: Duration = Duration::from_secs(1);
/// A filled run is made about this long: its start-up is then a trifle.
const FILLED_RUN: Duration = Duration::from_millis(30);

struct Clock<'a> {
    hunt: &'a Hunt<'a>,
    started: Instant,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    lanes: Lanes,
    next_position: u64,
    /// Seeds are known by their forecast, and derived inputs by their measure.
    seed_costs: Costs,
    derived_costs: Costs,
    /// Positions in the schedule.
    costly_seeds: VecDeque<u64>,
    costly_derived: VecDeque<Case>,
    costly_turns: u64,
    skipped: VecDeque<Recipe>,
    extreme_turns: u64,
    has_no_hostile: bool,
    has_no_ideas: bool,
    barren_turns: u32,
}

impl Chase<'_> {
    pub(super) fn by_clock(&mut self) -> Result<()> {
        let hunt = self.hunt;
        let clock = Clock {
            hunt,
            started: Instant::now(),
            state: Mutex::default(),
        };
        let is_open = |round: &Round| !round.is_late() && clock.started.elapsed() < LONGEST_OPENING;
        let first_seed = hunt.schedule.saved.len() as u64;
        let open =
            |round: &Round, position, cancel: &_| match position <= first_seed || is_open(round) {
                true => clock.seed(round, position, true, cancel),
                false => Ok(Step::Break(None)),
            };
        self.follow(first_seed + OPENING, open, |position, outcome| {
            clock.state().next_position = position + 1;
            hunt.absorb(outcome)
        })?;
        // However short the time, a search runs one case.
        let is_idle = self.tally.inputs() == 0;
        let turn = |round: &Round, number, _: &_| match round.is_late() && !(is_idle && number == 0)
        {
            true => Ok(Step::Break(None)),
            false => clock.turn(round),
        };
        self.follow(u64::MAX, turn, |_, tried| tried)
    }
}

impl Clock<'_> {
    fn state(&self) -> std::sync::MutexGuard<'_, State> {
        locked(&self.state)
    }

    /// The first failure ends the round at once, whatever began before it.
    fn turn(&self, round: &Round) -> Result<Step<Tried>> {
        let Some(lane) = self.enter() else {
            if self.state().lanes.are_idle() && !round.is_over.load(Relaxed) {
                return Ok(Step::Break(None));
            }
            // Another worker's run may yet fail, or give more work.
            std::thread::sleep(Duration::from_millis(1));
            return Ok(Step::Continue(Tried::Nothing));
        };
        let started = Instant::now();
        let step = self.work(round, lane);
        let step = step.map(|step| step.map_continue(|outcome| self.hunt.absorb(outcome)));
        let goes_on = matches!(step, Ok(Step::Continue(_)));
        let is_called_off = !goes_on && round.is_over.swap(true, Relaxed) && step.is_err();
        let mut state = self.state();
        let is_barren = matches!(
            step,
            Ok(Step::Continue(Tried::Nothing | Tried::Repeated { .. }))
        );
        state.lanes.leave(lane, started.elapsed(), !is_barren);
        state.barren_turns = if is_barren { state.barren_turns + 1 } else { 0 };
        if is_called_off {
            Ok(Step::Continue(Tried::Nothing))
        } else {
            step
        }
    }

    /// `None` when the inputs have run out.
    fn enter(&self) -> Option<Lane> {
        let hunt = self.hunt;
        let is_small_space = hunt.workshop().is_some_and(|it| it.is_small_space());
        if self.started.elapsed() > BEFORE_TWINS && !is_small_space {
            hunt.memory.watchers.prepare(hunt.watchable());
        }
        let fills = hunt.learner().is_some_and(|it| it.filler.applies()) && !is_small_space;
        let state = &mut *self.state();
        let is_dry = (state.has_no_ideas || state.barren_turns > BARREN) && !hunt.is_chancy();
        let has_costly = !state.costly_seeds.is_empty() || !state.costly_derived.is_empty();
        state.lanes.enter(|lane| match lane {
            Lane::Seeds => !is_dry,
            // A sweep has an end of its own.
            Lane::Derived => hunt.learns() && (!is_dry || is_small_space) && !state.has_no_ideas,
            Lane::Watched | Lane::Middling => {
                hunt.learns() && !is_dry && !state.has_no_ideas && !is_small_space
            }
            Lane::Filled => fills && !is_dry,
            Lane::Costly => has_costly,
            Lane::Extreme => !state.skipped.is_empty() || (hunt.learns() && !state.has_no_hostile),
        })
    }

    fn work(&self, round: &Round, lane: Lane) -> Result<Step> {
        let cancel = &round.is_over;
        match lane {
            Lane::Seeds => {
                let mut state = self.state();
                state.next_position += 1;
                let position = state.next_position - 1;
                drop(state);
                self.seed(round, position, false, cancel)
            }
            Lane::Derived => self.small_idea(round, Sizes::Small, Care::Checked),
            Lane::Watched => self.small_idea(round, Sizes::Small, Care::Watched),
            Lane::Middling => self.small_idea(round, Sizes::Middling, Care::Checked),
            Lane::Filled => self.filled(round),
            Lane::Costly => self.costly(round),
            Lane::Extreme => self.extreme(round),
        }
    }

    /// Runs it if it is cheap, and else puts it off. The opening heeds only gross costs, so
    /// that it is the same each time.
    fn seed(
        &self,
        round: &Round,
        position: u64,
        is_opening: bool,
        cancel: &AtomicBool,
    ) -> Result<Step> {
        let bulk = self.forecast(position)?;
        let mut state = self.state();
        // Only a brute force can make a first try very costly.
        let trusted = self
            .hunt
            .jury
            .reference
            .time_limit()
            .map_or(u64::MAX, |_| TINY);
        let is_cheap = |bulk: &Bulk| match is_opening {
            true => {
                bulk.size() <= trusted && state.seed_costs.is_cheap(bulk, trusted, OPENING_TRIFLE)
            }
            false => state.seed_costs.is_cheap(bulk, TINY, TRIFLE),
        };
        if bulk.as_ref().is_some_and(|bulk| !is_cheap(bulk)) {
            put_off(&mut state.costly_seeds, position);
            return nothing();
        }
        drop(state);
        self.run_seed(round, position, bulk, cancel)
    }

    fn forecast(&self, position: u64) -> Result<Option<Bulk>> {
        Ok(match self.hunt.schedule.case(position) {
            (Origin::Seed(recipe), _) => self.hunt.jury.generator.forecast(&recipe)?,
            _ => None,
        }
        .map(Bulk::forecast))
    }

    fn run_seed(
        &self,
        round: &Round,
        position: u64,
        bulk: Option<Bulk>,
        cancel: &AtomicBool,
    ) -> Result<Step> {
        let started = Instant::now();
        let step = round.try_position(position, cancel)?;
        let mut state = self.state();
        let took = match step {
            Step::Continue(Outcome {
                tried: Tried::Ran { .. },
                ..
            }) => started.elapsed(),
            Step::Continue(Outcome {
                tried: Tried::Skipped,
                ..
            }) => {
                if let (Origin::Seed(recipe), _) = self.hunt.schedule.case(position)
                    && self.hunt.runs_unchecked()
                {
                    put_off(&mut state.skipped, recipe);
                }
                GIVEN_UP
            }
            _ => return Ok(step),
        };
        if let Some(bulk) = bulk {
            state.seed_costs.record(bulk, took);
        }
        Ok(step)
    }

    fn small_idea(&self, round: &Round, sizes: Sizes, care: Care) -> Result<Step> {
        let (Some(workshop), Some(mut learner)) = (self.hunt.workshop(), self.hunt.learner())
        else {
            return nothing();
        };
        let idea = match care {
            Care::Watched => learner.watched_idea(workshop, sizes),
            _ => learner.small_idea(workshop, sizes),
        };
        drop(learner);
        let Some(idea) = idea else {
            self.state().has_no_ideas = true;
            return nothing();
        };
        let Some(case) = self.make(round, &idea, care) else {
            return nothing();
        };
        let mut state = self.state();
        // A sweep leaves nothing out.
        let is_swept = matches!(idea, Idea::Swept(_)) || workshop.is_small_space();
        if !is_swept
            && !state
                .derived_costs
                .is_cheap(&Bulk::of(&case.measure), u64::MAX, TRIFLE)
        {
            put_off(&mut state.costly_derived, case);
            return nothing();
        }
        drop(state);
        self.run_derived(round, case)
    }

    fn filled(&self, round: &Round) -> Result<Step> {
        let Some(idea) = self.hunt.learner().map(|mut it| it.filled_idea()) else {
            return nothing();
        };
        let step = match self.make(round, &idea, Care::Checked) {
            Some(case) => self.try_claimed(round, case)?,
            None => nothing()?,
        };
        let Step::Continue(outcome) = step else {
            return Ok(step);
        };
        if let Some(mut learner) = self.hunt.learner() {
            let has_room = outcome.tried != Tried::Nothing && outcome.took < FILLED_RUN;
            learner.filler.adjust(&idea, has_room);
        }
        // So many tests at once make a poor parent.
        Ok(Step::Continue(outcome.tried.into()))
    }

    /// Of six turns, four go to seeds, one to an input that was put off, and one to a new one.
    fn costly(&self, round: &Round) -> Result<Step> {
        let mut state = self.state();
        state.costly_turns += 1;
        let turn = state.costly_turns % 6;
        if (turn == 3 || state.costly_seeds.is_empty())
            && let Some(case) = state.costly_derived.pop_front()
        {
            drop(state);
            return self.run_derived(round, case);
        }
        if turn == 0 && self.hunt.learns() {
            drop(state);
            let idea = self.hunt.learner().map(|mut learner| learner.large_idea());
            let case = idea.and_then(|idea| self.make(round, &idea, Care::Checked));
            return case.map_or_else(nothing, |case| self.run_derived(round, case));
        }
        let position = state.costly_seeds.pop_front();
        drop(state);
        position.map_or_else(nothing, |position| {
            self.run_seed(round, position, self.forecast(position)?, &round.is_over)
        })
    }

    /// Skipped seeds and hostile inputs take turns.
    fn extreme(&self, round: &Round) -> Result<Step> {
        let mut state = self.state();
        state.extreme_turns += 1;
        if (state.extreme_turns % 2 == 1 || state.has_no_hostile)
            && let Some(recipe) = state.skipped.pop_front()
        {
            drop(state);
            return round.try_unchecked(&recipe, &round.is_over);
        }
        drop(state);
        let idea = (self.hunt.workshop().zip(self.hunt.learner()))
            .and_then(|(workshop, mut learner)| learner.hostile.full_idea(workshop));
        self.state().has_no_hostile = idea.is_none();
        let case = idea.and_then(|idea| self.make(round, &idea, Care::CheckedIfQuick));
        case.map_or_else(nothing, |case| self.try_claimed(round, case))
    }

    /// `None` unless the idea gives a new input.
    fn make(&self, round: &Round, idea: &Idea, care: Care) -> Option<Case> {
        let input = self.hunt.workshop()?.make(idea)?;
        (self.hunt.claim(fingerprint(&input))).then(|| round.case(idea.origin(), input, care))
    }

    fn run_derived(&self, round: &Round, case: Case) -> Result<Step> {
        let bulk = Bulk::of(&case.measure);
        let step = self.try_claimed(round, case)?;
        if let Step::Continue(Outcome { took, .. }) = step {
            self.state().derived_costs.record(bulk, took);
        }
        Ok(step)
    }

    /// It counts as seen already, so it must not be lost if another worker's failure calls it off,
    /// or comes first.
    fn try_claimed(&self, round: &Round, case: Case) -> Result<Step> {
        let step = round.try_derived(&case, &round.is_over);
        if !matches!(step, Ok(Step::Continue(_))) {
            self.state().costly_derived.push_front(case);
        }
        step
    }
}

fn put_off<T>(queue: &mut VecDeque<T>, item: T) {
    if queue.len() < WAITING {
        queue.push_back(item);
    }
}

fn nothing() -> Result<Step> {
    Ok(Step::Continue(Tried::Nothing.into()))
}
