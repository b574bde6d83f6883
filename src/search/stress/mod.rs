//! The search for a failing input. All the solutions meet the same cases.
//!
//! [`counted`] and [`timed`] decide what is tried next, and a [`round`] tries it.

mod answerer;
mod bulk;
mod ceiling;
mod costs;
mod counted;
mod hunt;
mod lanes;
mod pace;
mod round;
mod schedule;
mod tally;
mod timed;

use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use anyhow::Result;

use crate::event::Progress;
use crate::judge::Solution;
use crate::jury::Jury;
use crate::parallel;
use crate::search::Finding;
use crate::verdict::Verdict;
pub(super) use hunt::locked;
use hunt::{Hunt, Memory};
use round::{Hit, Round, Standing, Step};
pub use schedule::{Schedule, Scope, Shard};
use tally::Tried;
pub use tally::{Peak, Tally};

/// Once every solution is known to be over a limit, a wrong answer is sought for this much longer.
const FOR_A_WRONG_ANSWER: Duration = Duration::from_secs(10);

#[derive(Default)]
pub struct Search {
    pub tally: Tally,
    /// One for each solution.
    pub findings: Vec<Option<Finding>>,
    /// What cut the search short. Findings made before it still stand.
    pub error: Option<anyhow::Error>,
    pub(super) memory: Memory,
}

pub fn search(jury: &Jury, solutions: &[&Solution], schedule: &Schedule) -> Search {
    let mut search = Search::of(solutions.len());
    let searched = search.extend(jury, solutions, schedule);
    search.error = searched
        .and_then(|()| search.tally.require_a_case(jury, schedule))
        .err();
    search
}

impl Search {
    pub fn of(solutions: usize) -> Self {
        let mut search = Self::default();
        search.findings.resize_with(solutions, || None);
        search.memory.peaks.resize_with(solutions, Default::default);
        search
    }

    /// Whether every solution has failed.
    pub fn is_over(&self) -> bool {
        self.findings.iter().all(Option::is_some)
    }

    /// Of the runs that this solution passed; `None` if it had none.
    pub fn peak(&self, solution: usize) -> Option<Peak> {
        let peak = *locked(self.memory.peaks.get(solution)?);
        (peak.memory_kib > 0 || !peak.cpu.is_zero()).then_some(peak)
    }

    /// Goes on with the solutions that have not failed yet.
    pub fn extend(
        &mut self,
        jury: &Jury,
        solutions: &[&Solution],
        schedule: &Schedule,
    ) -> Result<()> {
        let started = Instant::now() - self.tally.elapsed;
        let hunt = Hunt::new(jury, solutions, schedule, &self.memory)?;
        let different = |tally: &Tally| tally.inputs() - tally.repeated;
        let before = different(&self.tally);
        let mut chase = Chase {
            hunt: &hunt,
            tally: &mut self.tally,
            findings: &mut self.findings,
            overruns: solutions.iter().map(|_| None).collect(),
            started,
            deadline: schedule.time.map(|time| Instant::now() + time),
        };
        let outcome = match schedule.length() {
            Some(count) => chase.by_count(count),
            None => chase.by_clock(),
        };
        for (finding, overrun) in chase.findings.iter_mut().zip(chase.overruns) {
            *finding = finding.take().or(overrun);
        }
        let ran = different(chase.tally) - before;
        chase.tally.whole = hunt.whole_space().filter(|&all| all == ran);
        chase.tally.elapsed = started.elapsed();
        outcome?;
        (hunt.answerer.first_failure.clone()).map_or(Ok(()), |failure| Err(failure.into()))
    }
}

/// One schedule, under way.
struct Chase<'a> {
    hunt: &'a Hunt<'a>,
    tally: &'a mut Tally,
    findings: &'a mut [Option<Finding>],
    /// Limits that were passed on inputs beyond the reference. A wrong answer tells more, so
    /// these count only if none is found.
    overruns: Vec<Option<Finding>>,
    started: Instant,
    deadline: Option<Instant>,
}

impl Chase<'_> {
    fn is_over(&self) -> bool {
        self.findings.iter().all(Option::is_some)
            || (self.tally.inputs() > 0 && self.deadline.is_some_and(|end| Instant::now() >= end))
    }

    /// Tries `count` cases, and hands those that pass to `take` in order. Each round ends at the
    /// next case that any solution fails; the rest go on from there.
    fn follow<T: Send>(
        &mut self,
        count: u64,
        try_one: impl Fn(&Round, u64, &AtomicBool) -> Result<Step<T>> + Sync,
        mut take: impl FnMut(u64, T) -> Tried + Send,
    ) -> Result<()> {
        let hunt = self.hunt;
        let mut positions = 0..count;
        while !self.is_over() {
            let standing = (hunt.solutions.iter().enumerate())
                .filter(|&(index, _)| self.findings[index].is_none())
                .map(|(index, &solution)| Standing {
                    index,
                    solution,
                    is_over_a_limit: self.overruns[index].is_some(),
                });
            let round = Round {
                hunt,
                standing: standing.collect(),
                deadline: self.deadline,
                is_over: AtomicBool::new(false),
            };
            let work = |position, cancel: &AtomicBool| try_one(&round, position, cancel);
            let (tally, mut position) = (&mut *self.tally, positions.start);
            let count = |outcome| {
                tally.count(take(position, outcome));
                position += 1;
                hunt.jury.events.progress(Progress::Searching {
                    cases: tally.inputs(),
                    total: (hunt.schedule.length()).map(|seeds| seeds << u32::from(hunt.learns())),
                });
            };
            let stop = parallel::in_order(hunt.schedule.jobs, positions.clone(), work, count)?;
            let Some((position, Some(hit))) = stop else {
                break;
            };
            self.record(hit);
            positions.start = position + 1;
        }
        Ok(())
    }

    fn follow_all<T: Sync>(
        &mut self,
        items: &[T],
        try_one: impl Fn(&Round, &T, &AtomicBool) -> Result<Step> + Sync,
    ) -> Result<()> {
        let hunt = self.hunt;
        let try_one = |round: &Round, position, cancel: &_| match round.is_late() {
            true => Ok(Step::Break(None)),
            false => try_one(round, &items[position as usize], cancel),
        };
        self.follow(items.len() as u64, try_one, |_, outcome| {
            hunt.absorb(outcome)
        })
    }

    fn record(&mut self, hit: Hit) {
        self.tally.count(hit.tried);
        let is_unchecked = matches!(hit.tried, Tried::RanUnchecked { .. });
        for (index, trial) in hit.failures {
            let is_overrun = is_unchecked && trial.verdict() != Verdict::RuntimeError;
            let after = Some((self.tally.inputs(), self.started.elapsed()));
            let finding = Some(Finding::new(hit.origin.clone(), after, trial));
            match is_overrun {
                true => self.overruns[index] = finding,
                false => self.findings[index] = finding,
            }
        }
        // One solution's timeout must not use up the others' budget.
        self.deadline = self.deadline.map(|deadline| deadline + hit.took);
        let mut both = self.findings.iter().zip(&self.overruns);
        if both.all(|(finding, overrun)| finding.is_some() || overrun.is_some()) {
            self.deadline = (self.deadline).map(|end| end.min(Instant::now() + FOR_A_WRONG_ANSWER));
        }
    }
}
