//! The answer to an input.

use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use anyhow::Result;
use whittle_generators::Problem;

use super::attempt::is_exhausted;
use super::{Attempt, Finding, Handover, JuryError, Question, Referee, Reply};
use crate::event::{Concern, Events};

use super::official::{Appointer, Official, Role, succeeded};
use crate::files::excerpt;
use crate::problem;
use crate::program::{Built, Intake, Job, Run};

/// `None` when the problem has no reference.
pub type Answer = Option<Vec<u8>>;

/// The user's program if there is one, else a built-in's solver.
pub struct Reference {
    pub(super) problem: Option<Arc<dyn Problem>>,
    pub(super) program: Option<Official>,
    variety: Mutex<Variety>,
    interactor: Option<Arc<Referee>>,
    /// Whether the program talks with the interactor as a solution does, or reads the hidden input.
    talks: OnceLock<bool>,
    quick_warm_answers: AtomicU64,
}

/// Whether the program has ever given two answers.
#[derive(Default)]
struct Variety {
    first: Option<Vec<u8>>,
    is_varied: bool,
    /// Hashes of the inputs that got the first answer, up to [`MONOTONOUS`].
    inputs: HashSet<u64>,
    hasher: RandomState,
    has_read: bool,
}

/// One answer to this many inputs is no longer chance.
const MONOTONOUS: usize = 10;
/// Of the warm answers that take at most `QUICK`, these are asked for again cold.
const SAMPLED: [u64; 5] = [2, 8, 64, 1024, 16_384];
const QUICK: Duration = Duration::from_millis(100);

impl Reference {
    pub(super) fn new(appointer: &Appointer, referee: Option<Arc<Referee>>) -> Self {
        let named = appointer.setup.reference.as_ref();
        Self {
            problem: appointer.setup.problem.clone(),
            program: named.map(|named| appointer.appoint(Role::Reference, named)),
            variety: Mutex::default(),
            interactor: referee.filter(|it| it.is_interactor()),
            talks: OnceLock::new(),
            quick_warm_answers: AtomicU64::new(0),
        }
    }

    pub fn exists(&self) -> bool {
        self.program.is_some() || self.problem.as_ref().is_some_and(|it| it.has_reference())
    }

    /// `None` unless it is a program.
    pub fn built(&self) -> Result<Option<&Built>> {
        self.program.as_ref().map(Official::built).transpose()
    }

    /// The limit of a reference that is a program, and so may be too slow.
    pub fn time_limit(&self) -> Option<Duration> {
        self.program.as_ref().map(|program| program.limits.time)
    }

    /// From a cold start, since it is kept or shown with no second look.
    pub fn answer(&self, input: &(impl AsRef<[u8]> + ?Sized)) -> Result<Answer> {
        self.ask(input, Attempt::COLD)?.required()
    }

    /// A program gets the very bytes, which in another judge's test need not be UTF-8.
    pub fn ask(
        &self,
        input: &(impl AsRef<[u8]> + ?Sized),
        attempt: Attempt,
    ) -> Result<Reply<Answer>> {
        let (bytes, input) = (input.as_ref(), &*String::from_utf8_lossy(input.as_ref()));
        let Some(program) = &self.program else {
            let answer = self.problem.as_ref().and_then(|it| it.solve(input));
            return Ok(Reply::Given(answer.map(String::into_bytes)));
        };
        let attempt = attempt.under(program.limits.time);
        if let Some(reply) = self.ask_as_a_solution(program, bytes, attempt)? {
            return Ok(reply);
        }
        let job = attempt.job(bytes);
        let run = program.run_expecting(&job, |run| succeeded(run) || is_exhausted(run))?;
        let run = self.cold_if_sampled(program, &job, run)?;
        if succeeded(&run) {
            if run.intake != Intake::Taken && run.output.trim_ascii().is_empty() {
                return Err(program.fault(
                    "neither reads its input nor prints anything. If it only defines a function, \
                     add the lines that read the input, call it and print the answer",
                ));
            }
            if self.interactor.is_some() && self.talks.set(false).is_ok() {
                program.events.note(format!(
                    "the reference {} does not pass as a solution, so it is given the hidden input, \
                     and what it prints goes to the interactor as the answer",
                    program.named.name
                ));
            }
            self.variety
                .lock()
                .expect("no worker panics")
                .record(input, &run);
            Ok(Reply::Given(Some(run.output)))
        } else if is_exhausted(&run) {
            Ok(Reply::Beyond(self.failure(program, &run, input)))
        } else {
            Err(self.failure(program, &run, input).into())
        }
    }

    /// A failure is always checked cold, but a warm answer that is wrong may agree with a wrong solution.
    fn cold_if_sampled(&self, program: &Official, job: &Job, run: Run) -> Result<Run> {
        let is_sampled = || SAMPLED.contains(&(self.quick_warm_answers.fetch_add(1, Relaxed) + 1));
        if !(run.warm && succeeded(&run) && run.cpu <= QUICK && is_sampled()) {
            return Ok(run);
        }
        let run_cold = || program.run(&Job { cold: true, ..*job });
        let cold = run_cold()?;
        // One that draws among several right answers differs from itself, however it starts.
        if is_exhausted(&cold)
            || (succeeded(&cold)
                && (cold.output == run.output || cold.output != run_cold()?.output))
        {
            return Ok(run);
        }
        self.distrust_warm_starts()?;
        Ok(cold)
    }

    /// The answer is then the interactor's log. `None` if the program is not one that talks.
    fn ask_as_a_solution(
        &self,
        program: &Official,
        input: &[u8],
        attempt: Attempt,
    ) -> Result<Option<Reply<Answer>>> {
        let talks = self.talks.get().copied();
        let Some(interactor) = self.interactor.as_ref().filter(|_| talks != Some(false)) else {
            return Ok(None);
        };
        let (built, question) = (program.built()?, Question::new(input, None));
        let hear = |attempt: Attempt| {
            interactor.converse(built, None, attempt, question, &Handover::default())
        };
        let mut hearing = match hear(attempt) {
            Err(error) if error.is::<JuryError>() && talks.is_none() => return Ok(None),
            hearing => hearing?,
        };
        if hearing.run.warm && !hearing.is_well() && talks.is_some() {
            hearing = hear(attempt.cold())?;
        }
        let (input, run) = (&*String::from_utf8_lossy(input), &hearing.run);
        let why = match hearing.finding {
            Finding::Ending if is_exhausted(run) => {
                return Ok(Some(Reply::Beyond(self.failure(program, run, input))));
            }
            Finding::Ruled(ruling) if ruling.fraction == 0.0 => {
                ruling.complaint.map(|it| it.message).unwrap_or_default()
            }
            Finding::Ending => run.ending.to_string(),
            Finding::Deadlock { .. } => "it and the interactor wait for each other".into(),
            finding => {
                self.talks.get_or_init(|| true);
                let log = match finding {
                    Finding::Logged(_, log) => log,
                    _ => Vec::new(),
                };
                return Ok(Some(Reply::Given(Some(log))));
            }
        };
        match talks {
            None => Ok(None),
            Some(_) => Err(program.fault(&format!(
                "fails with the interactor: {why}\n{}",
                excerpt::quoted("on the input", input.as_bytes())
            ))),
        }
    }

    /// Then printing that answer passes, and so may any number of faults.
    pub fn warn_if_monotonous(&self, events: &Events) {
        let variety = self.variety.lock().expect("no worker panics");
        let (Some(program), Some(answer), false) =
            (&self.program, &variety.first, variety.is_varied)
        else {
            return;
        };
        if variety.inputs.len() < MONOTONOUS && variety.has_read {
            return;
        }
        let what = match answer.as_slice() {
            [] => "printed nothing".into(),
            _ => format!("answered \"{}\"", excerpt::around(answer, 0, 40).text),
        };
        let why = match variety.has_read {
            true => {
                "unless that is always right, the inputs are too loose to reach other answers; narrow them"
            }
            false => "it never read its input",
        };
        let name = &program.named.name;
        events.warn(
            Concern::Reference,
            format!("the reference {name} {what} on every case: {why}"),
        );
    }

    pub fn distrust_warm_starts(&self) -> Result<()> {
        if let Some(program) = &self.program {
            program.built()?.distrust_warm_starts();
        }
        Ok(())
    }

    fn failure(&self, program: &Official, run: &Run, input: &str) -> JuryError {
        const SHOWN_BYTES: usize = 200;
        let case = if input.len() <= SHOWN_BYTES {
            excerpt::quoted("on the input", input.as_bytes())
        } else {
            let size = problem::measure(self.problem.as_deref(), input).label;
            format!("  on a large input ({size}); if it is meant for small ones, lower --size")
        };
        let failure = program.failure(run);
        JuryError(format!("{failure}\n{case}"))
    }
}

impl Variety {
    fn record(&mut self, input: &str, run: &Run) {
        if self.is_varied {
            return;
        }
        let answer = run.output.trim_ascii();
        self.is_varied = self.first.get_or_insert_with(|| answer.to_vec()) != answer;
        self.has_read |= run.intake == Intake::Taken;
        if self.is_varied {
            self.first = None;
        } else if self.inputs.len() < MONOTONOUS {
            self.inputs.insert(self.hasher.hash_one(input));
        }
    }
}
