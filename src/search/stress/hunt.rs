//! What the workers of one search share: which inputs have been seen, and what was learnt.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Mutex, MutexGuard, OnceLock};

use anyhow::Result;
use whittle_generators::Problem;

use super::answerer::Answerer;
use super::round::Outcome;
use super::tally::{Peak, Tried};
use super::{Schedule, Scope};
use crate::judge::Solution;
use crate::jury::{Checker, Jury};
use crate::problem::Task;
use crate::program::Built;
use crate::search::learn::{Learner, Watchers, Workshop};
use crate::search::specimens::Specimens;
use crate::testset::Checking;

/// Beyond so many, inputs are no longer remembered. Few spaces that large have repeats.
const MOST_REMEMBERED: usize = 1 << 23;

/// What outlasts one schedule, as a draft has one for each stage.
#[derive(Default)]
pub(in crate::search) struct Memory {
    seen: Mutex<HashSet<u64>>,
    pub(super) watchers: Watchers,
    /// One for each solution.
    pub peaks: Vec<Mutex<Peak>>,
    /// Kept only where answers go unchecked.
    pub specimens: Mutex<Specimens>,
}

pub(super) struct Hunt<'a> {
    pub jury: &'a Jury,
    pub schedule: &'a Schedule,
    pub solutions: &'a [&'a Solution],
    pub answerer: Answerer<'a>,
    pub memory: &'a Memory,
    /// Accepts any output when there is no answer, as the user's own checker may not.
    pub lenient: Checker,
    /// The reference first: it has the branches that a wrong solution lacks.
    programs: Vec<&'a Built>,
    learner: Option<Mutex<Learner<'a>>>,
    workshop: OnceLock<Workshop<'a>>,
    is_chancy: OnceLock<bool>,
}

/// No worker panics while it holds one.
pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().expect("no worker panics")
}

pub fn fingerprint(input: &str) -> u64 {
    let mut hasher = DefaultHasher::new();
    input.hash(&mut hasher);
    hasher.finish()
}

impl<'a> Hunt<'a> {
    pub fn new(
        jury: &'a Jury,
        solutions: &'a [&'a Solution],
        schedule: &'a Schedule,
        memory: &'a Memory,
    ) -> Result<Self> {
        let learner = |problem| {
            let saved = schedule.saved.iter().map(|(_, input)| input);
            let given: Vec<_> = saved.chain(&schedule.samples).map(String::as_str).collect();
            let seed = schedule.recipe.seed ^ (schedule.shard.number << 53);
            Mutex::new(Learner::new(problem, seed, &given))
        };
        let own = solutions.iter().map(|solution| solution.built());
        Ok(Self {
            jury,
            schedule,
            solutions,
            answerer: Answerer::new(jury, schedule)?,
            memory,
            lenient: jury.other_checker(&Checking::default()),
            programs: jury.reference.built()?.into_iter().chain(own).collect(),
            learner: derivable(jury, schedule).map(learner),
            workshop: OnceLock::new(),
            is_chancy: OnceLock::new(),
        })
    }

    /// `None` when the search keeps to its seeds.
    pub fn learner(&self) -> Option<MutexGuard<'_, Learner<'a>>> {
        self.learner.as_ref().map(locked)
    }

    /// Set up when it is first needed, which is after the first cases.
    pub fn workshop(&self) -> Option<&Workshop<'a>> {
        let problem = derivable(self.jury, self.schedule)?;
        let set_up = || Workshop::new(problem, &self.schedule.recipe, &self.programs);
        Some(self.workshop.get_or_init(set_up))
    }

    /// A twin cannot take part in a conversation.
    pub fn watchable(&self) -> &[&'a Built] {
        match self.jury.setup.task {
            Task::Batch if self.learner.is_some() => &self.programs,
            _ => &[],
        }
    }

    /// Whether an input that the reference is too slow for is still worth a run. One that
    /// rests on samples alone is not: only the reference could show it to be invalid.
    pub fn runs_unchecked(&self) -> bool {
        let setup = &self.jury.setup;
        self.schedule.scope != Scope::AnsweredSeeds
            && self.schedule.exhaustive.is_none()
            && matches!(setup.task, Task::Batch)
            && self.jury.reference.time_limit().is_some()
            && !(setup.drafted.as_ref())
                .is_some_and(|it| it.is_from_samples() && setup.guesses_inputs())
    }

    /// A program that draws random numbers may fail an input that it has passed.
    pub fn is_chancy(&self) -> bool {
        let mentions = |solution: &&Solution| solution.built().literals().mentions_chance;
        *(self.is_chancy).get_or_init(|| self.solutions.iter().any(mentions))
    }

    pub fn has_seen(&self, fingerprint: u64) -> bool {
        locked(&self.memory.seen).contains(&fingerprint)
    }

    /// Whether it is the first to claim this input.
    pub fn claim(&self, fingerprint: u64) -> bool {
        let mut seen = locked(&self.memory.seen);
        match seen.len() < MOST_REMEMBERED {
            true => seen.insert(fingerprint),
            false => !seen.contains(&fingerprint),
        }
    }

    /// A seed's input is claimed only here, once it has passed, so that of two seeds with one
    /// input the lower is the one to fail.
    pub fn absorb(&self, outcome: Outcome) -> Tried {
        let is_repeat = || outcome.unclaimed.is_some_and(|it| !self.claim(it));
        match outcome.tried {
            Tried::Ran { size, .. } if is_repeat() && !self.is_chancy() => {
                return Tried::Repeated { size };
            }
            Tried::RanUnchecked { .. } if is_repeat() => return Tried::Nothing,
            _ => {}
        }
        if let (Some(lesson), Some(mut learner)) = (outcome.lesson, self.learner()) {
            learner.learn(lesson);
        }
        outcome.tried
    }

    /// How many valid inputs there are, if they are few and have been counted.
    pub fn whole_space(&self) -> Option<u64> {
        let sweep = self.workshop.get()?.sweep.as_ref()?;
        sweep.is_whole.then(|| sweep.inputs.count())
    }

    pub fn learns(&self) -> bool {
        self.learner.is_some()
    }
}

/// The problem, if its rules are enough to make an input valid. People write a generator for
/// rules that a spec does not state, so then it takes a validator, or a folder, whose spec is one.
fn derivable<'a>(jury: &'a Jury, schedule: &Schedule) -> Option<&'a dyn Problem> {
    let setup = &jury.setup;
    let is_whole =
        setup.generators.is_empty() || setup.validator.is_some() || setup.folder.is_some();
    let is_wanted = schedule.scope == Scope::Derived
        && schedule.exhaustive.is_none()
        && schedule.recipe.strategy.is_none();
    jury.problem().filter(|_| is_whole && is_wanted)
}
