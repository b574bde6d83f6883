//! The one path from a solution and a case to a verdict, shared by every command.

use std::fmt;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use anyhow::Result;
use serde::{Deserialize, Serialize};
use whittle_checkers::compare::Mismatch;

use crate::built::{Built, CompileError};
use crate::event::Progress;
use crate::jury::{Attempt, Jury};
use crate::problem::Named;
use crate::program::BuildOptions;
use crate::runner::{Ending, Job, Run};
use crate::{parallel, units};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Verdict {
    #[serde(rename = "AC")]
    Accepted,
    #[serde(rename = "WA")]
    WrongAnswer,
    #[serde(rename = "TLE")]
    TimeLimit,
    #[serde(rename = "MLE")]
    MemoryLimit,
    #[serde(rename = "RE")]
    RuntimeError,
    #[serde(rename = "OLE")]
    OutputLimit,
    #[serde(rename = "CE")]
    CompileError,
}

impl Verdict {
    /// Whether it is a failure whatever the right answer is.
    pub fn needs_no_answer(self) -> bool {
        !matches!(self, Self::Accepted | Self::WrongAnswer)
    }

    pub fn in_words(self) -> &'static str {
        match self {
            Self::Accepted => "Accepted",
            Self::WrongAnswer => "Wrong answer",
            Self::TimeLimit => "Time limit exceeded",
            Self::MemoryLimit => "Memory limit exceeded",
            Self::RuntimeError => "Runtime error",
            Self::OutputLimit => "Output limit exceeded",
            Self::CompileError => "Compile error",
        }
    }
}

/// The judges' abbreviation, such as `WA`.
impl fmt::Display for Verdict {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(formatter)
    }
}

pub struct Judgement {
    pub verdict: Verdict,
    /// What went wrong; empty for a pass.
    pub message: String,
    pub hint: Option<String>,
    pub mismatch: Option<Mismatch>,
    pub run: Run,
}

impl Judgement {
    pub fn passed(&self) -> bool {
        self.verdict == Verdict::Accepted
    }
}

/// A program handed in, and what came of building it.
pub struct Entry {
    pub name: String,
    /// The outer error is the harness's trouble, such as a missing compiler.
    pub solution: Result<Result<Solution, CompileError>>,
}

pub struct Solution {
    built: Built,
    warm_passes: AtomicU64,
    longest_sampled: AtomicUsize,
    quickest_pass_micros: AtomicU64,
}

/// Builds the solutions and the jury's programs side by side.
pub fn enter(
    jury: &Jury,
    programs: &[Named],
    options: &BuildOptions,
    jobs: usize,
) -> Result<Vec<Entry>> {
    jury.events.progress(Progress::Building);
    let tasks: Vec<_> = programs
        .iter()
        .map(Ok)
        .chain(jury.officials().map(Err))
        .collect();
    let entries = parallel::map(jobs, &tasks, |task| match task {
        Ok(named) => Ok(Some(Entry::build(jury, named, options))),
        Err(official) => official.built().map(|_| None),
    })?;
    Ok(entries.into_iter().flatten().collect())
}

impl Entry {
    pub fn ready(&self) -> Option<&Solution> {
        self.solution.as_ref().ok()?.as_ref().ok()
    }

    fn build(jury: &Jury, named: &Named, options: &BuildOptions) -> Self {
        let options = BuildOptions {
            io: jury.setup.io.clone(),
            detect_io: true,
            ..options.clone()
        };
        let built = Built::new(named, &options, jury.setup.limits, &jury.events);
        Self {
            name: named.name.clone(),
            solution: built.map(|built| built.map(Solution::new)),
        }
    }
}

impl Solution {
    fn new(built: Built) -> Self {
        Self {
            built,
            warm_passes: AtomicU64::new(0),
            longest_sampled: AtomicUsize::new(0),
            quickest_pass_micros: AtomicU64::new(u64::MAX),
        }
    }

    /// One run, taken at its word.
    pub fn judge(
        &self,
        jury: &Jury,
        input: &[u8],
        answer: Option<&[u8]>,
        attempt: Attempt,
    ) -> Result<Judgement> {
        let Attempt {
            patience,
            cold,
            cancel,
        } = attempt;
        let run = self.built.run(&Job {
            input,
            patience,
            cold,
            cancel,
            ..Job::default()
        })?;
        let (verdict, message) = verdict_of_ending(jury, &run);
        let mut judgement = Judgement {
            verdict,
            message,
            hint: run.hint.clone(),
            mismatch: None,
            run,
        };
        if judgement.passed()
            && let Some(complaint) = jury.check(input, &judgement.run.output, answer)?
        {
            judgement.verdict = Verdict::WrongAnswer;
            judgement.message = complaint.message;
            judgement.mismatch = complaint.mismatch;
            judgement.hint = complaint
                .hint
                .map(|hint| hint.to_string())
                .or(judgement.hint);
        }
        if judgement.passed() {
            self.quickest_pass_micros
                .fetch_min(judgement.run.cpu.as_micros() as u64, Relaxed);
        }
        Ok(judgement)
    }

    /// Like [`Solution::judge`], but every warm failure and a sample of warm passes run again cold.
    pub fn judge_surely(
        &self,
        jury: &Jury,
        input: &[u8],
        answer: Option<&[u8]>,
        attempt: Attempt,
    ) -> Result<Judgement> {
        let first = self.judge(jury, input, answer, attempt)?;
        if !first.run.warm || (first.passed() && !self.is_sampled(input)) {
            return Ok(first);
        }
        let cold = self.judge(
            jury,
            input,
            answer,
            Attempt {
                cold: true,
                ..attempt
            },
        )?;
        if cold.passed() != first.passed() {
            self.distrust_warm_starts();
        }
        Ok(cold)
    }

    pub fn distrust_warm_starts(&self) {
        self.built.distrust_warm_starts();
    }

    /// What the program costs whatever the input, as far as has been seen.
    pub fn quickest_pass(&self) -> Option<Duration> {
        let micros = self.quickest_pass_micros.load(Relaxed);
        (micros != u64::MAX).then(|| Duration::from_micros(micros))
    }

    /// Samples thin out as trust grows. Each far longer input is one too, since a
    /// resident JVM shows its use of memory only when started cold.
    fn is_sampled(&self, input: &[u8]) -> bool {
        let passes = self.warm_passes.fetch_add(1, Relaxed) + 1;
        let is_longest = input.len() > 4 * self.longest_sampled.load(Relaxed);
        let is_sampled =
            is_longest || passes == 64 || passes == 1024 || passes.is_multiple_of(8192);
        if is_sampled {
            self.longest_sampled.fetch_max(input.len(), Relaxed);
        }
        is_sampled
    }
}

fn verdict_of_ending(jury: &Jury, run: &Run) -> (Verdict, String) {
    let limits = jury.setup.limits;
    let time = units::seconds(limits.time);
    let mib = |bytes| bytes / units::MIB;
    match run.ending {
        Ending::Exited(0) => (Verdict::Accepted, String::new()),
        Ending::Exited(_) | Ending::Signalled(_) => (Verdict::RuntimeError, run.ending.to_string()),
        Ending::CpuLimit => (
            Verdict::TimeLimit,
            format!("it needs more than {time} of CPU time"),
        ),
        Ending::WallLimit => (
            Verdict::TimeLimit,
            format!("it slept or waited far beyond the limit of {time}"),
        ),
        Ending::MemoryLimit => (
            Verdict::MemoryLimit,
            format!("it needs more than {} MiB", mib(limits.memory)),
        ),
        Ending::OutputLimit => (
            Verdict::OutputLimit,
            format!("it wrote more than {} MiB", mib(limits.output)),
        ),
    }
}
