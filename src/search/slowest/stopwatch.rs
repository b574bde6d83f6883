//! Times a program on inputs. Only CPU time counts, so a busy machine makes no program slow.

use std::ops::ControlFlow;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::shape::{Maker, Shape};
use crate::event::Progress;
use crate::judge::{Rules, Solution, Trial};
use crate::jury::{Attempt, Checker, Question};
use crate::parallel;
use crate::problem::Task;
use crate::program::Ending;
use crate::verdict::Verdict;

/// So many of the slowest inputs are run again at the end: one reading may be a fluke.
const FINALISTS: usize = 3;
/// A run that meets the clock's backstop with less than this part of its CPU time was asleep.
const ASLEEP: u32 = 20;
const FIRST_RUN_GRACE: Duration = Duration::from_secs(10);

pub struct Specimen {
    pub shape: Shape,
    /// `None` for the full size.
    pub size: Option<u64>,
    pub trial: Trial,
}

pub struct Stopwatch<'a> {
    pub maker: &'a Maker<'a>,
    pub solution: &'a Solution,
    deadline: Instant,
    pub runs: u64,
    /// The slowest first.
    finalists: Vec<Specimen>,
    /// Confirmed cold.
    timeout: Option<Specimen>,
    /// The first run that failed in another way, confirmed cold.
    pub failure: Option<Specimen>,
    /// Whether a run got too little of the machine to end either way.
    pub was_starved: bool,
}

impl<'a> Stopwatch<'a> {
    pub fn new(maker: &'a Maker<'a>, solution: &'a Solution, deadline: Instant) -> Self {
        Self {
            maker,
            solution,
            deadline,
            runs: 0,
            finalists: Vec::new(),
            timeout: None,
            failure: None,
            was_starved: false,
        }
    }

    /// What the program's language gets.
    pub fn limit(&self) -> Duration {
        self.solution
            .built()
            .scaled(self.maker.jury.setup.limits)
            .time
    }

    pub fn goes_on(&self) -> bool {
        // However short the time, there must be one run to report.
        let grace = if self.runs == 0 {
            FIRST_RUN_GRACE
        } else {
            Duration::ZERO
        };
        self.timeout.is_none() && Instant::now() < self.deadline + grace
    }

    /// One run, with its output unchecked if the task allows that.
    pub fn run(&self, input: String, attempt: Attempt) -> Result<Trial> {
        let (jury, unchecked) = (self.maker.jury, Checker::BuiltIn(Default::default()));
        let checker = match jury.setup.task {
            Task::Batch => &unchecked,
            Task::Interactive(_) | Task::MultiRun { .. } => &jury.checker,
        };
        let rules = Rules {
            checker,
            ..Rules::of(jury)
        };
        let question = Question::new(input.as_bytes(), None);
        let judgement = (self.solution).judge_under(jury, rules, question, attempt.unhurried())?;
        Ok(Trial {
            input,
            answer: None,
            judgement,
        })
    }

    /// The CPU time of each shape that was run: not all are, once the search is over.
    /// Below the full size, a run is stopped as soon as it is plainly a slow one.
    pub fn time(&mut self, shapes: &[Shape], size: Option<u64>) -> Result<Vec<(usize, Duration)>> {
        let limit = self.maker.jury.setup.limits.time;
        let patience = Some(if size.is_some() { limit / 4 } else { limit });
        let work = |index: u64, cancel: &AtomicBool| {
            let shape = &shapes[index as usize];
            let input = self.goes_on().then(|| self.maker.make(shape, size));
            let Some(input) = input.transpose()?.flatten() else {
                return Ok(ControlFlow::Continue(None));
            };
            let trial = self.run(input, Attempt::until(cancel).within(patience))?;
            Ok(
                match size.is_none() && trial.verdict() == Verdict::TimeLimit {
                    true => ControlFlow::Break(trial),
                    false => ControlFlow::Continue(Some((index as usize, trial))),
                },
            )
        };
        let (mut trials, indices) = (Vec::new(), 0..shapes.len() as u64);
        let stop = parallel::in_order(self.maker.request.jobs, indices, work, |it| {
            trials.extend(it)
        })?;
        let rest = stop.as_ref().map(|(index, _)| *index as usize + 1);
        trials.extend(stop.map(|(index, trial)| (index as usize, trial)));
        let mut times = Vec::new();
        for (index, trial) in trials {
            times.push((index, trial.judgement.run.cpu));
            let shape = shapes[index].clone();
            self.record(Specimen { shape, size, trial })?;
        }
        if let Some(rest) = rest.filter(|_| self.goes_on()) {
            let later = self.time(&shapes[rest..], size)?.into_iter();
            times.extend(later.map(|(index, cpu)| (rest + index, cpu)));
        }
        Ok(times)
    }

    fn record(&mut self, specimen: Specimen) -> Result<()> {
        self.runs += 1;
        self.maker.jury.events.progress(Progress::Searching {
            cases: self.runs,
            total: None,
        });
        match specimen.trial.verdict() {
            Verdict::TimeLimit if specimen.size.is_none() => self.confirm(specimen),
            Verdict::Accepted | Verdict::TimeLimit => {
                self.nominate(specimen);
                Ok(())
            }
            _ if self.failure.is_none() => self.confirm(specimen),
            _ => Ok(()),
        }
    }

    fn nominate(&mut self, specimen: Specimen) {
        if self
            .finalists
            .iter()
            .all(|it| it.trial.input != specimen.trial.input)
        {
            self.finalists.push(specimen);
            (self.finalists).sort_by_key(|it| std::cmp::Reverse(it.trial.judgement.run.cpu));
            self.finalists.truncate(FINALISTS);
        }
    }

    /// Runs it again: cold, at the real limit, and with nothing else of ours running.
    fn confirm(&mut self, mut specimen: Specimen) -> Result<()> {
        specimen.trial = self.run(specimen.trial.input, Attempt::COLD)?;
        let run = &specimen.trial.judgement.run;
        match specimen.trial.verdict() {
            _ if run.ending == Ending::WallLimit && run.cpu > self.limit() / ASLEEP => {
                self.was_starved = true
            }
            Verdict::TimeLimit => self.timeout = Some(specimen),
            Verdict::Accepted => self.nominate(specimen),
            _ => self.failure = self.failure.take().or(Some(specimen)),
        }
        Ok(())
    }

    /// The slowest input, run cold, and the program's verdict. `None` if nothing was run.
    pub fn conclude(&mut self) -> Result<Option<(Specimen, Verdict)>> {
        for mut finalist in std::mem::take(&mut self.finalists) {
            // The time may have run out before its turn at full size.
            if self.timeout.is_none()
                && finalist.size.is_some()
                && let Some(input) = self.maker.make(&finalist.shape, None)?
            {
                (finalist.size, finalist.trial.input) = (None, input);
            }
            if self.timeout.is_none() {
                self.confirm(finalist)?;
            }
        }
        let slowest = self
            .timeout
            .take()
            .or_else(|| self.finalists.drain(..).next());
        Ok(slowest.or_else(|| self.failure.take()).map(|specimen| {
            let verdict = specimen.trial.verdict();
            (specimen, verdict)
        }))
    }
}
