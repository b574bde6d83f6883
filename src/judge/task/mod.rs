//! How each kind of task puts an input to a solution. Each has a file here, and ends in the same
//! two steps: [`Judgement::of_ending`], then [`Judgement::checked`].

mod batch;
mod interactive;
mod multi_run;

use anyhow::Result;

use super::{Judgement, Rules};
use crate::jury::{Attempt, Handover, Jury, Key, Question, Ruling};
use crate::problem::Task;
use crate::program::{Built, Ending, Limits, Run};
use crate::units;
use crate::verdict::Verdict;

/// One run, and what is handed over if the jury asks for another.
type Step = (Judgement, Option<Handover>);

pub(super) fn judge(
    jury: &Jury,
    solution: &Built,
    rules: Rules,
    question: Question,
    attempt: Attempt,
) -> Result<Judgement> {
    let Some(referee) = &jury.referee else {
        return batch::judge(solution, rules, question, attempt);
    };
    // A caller that looks only for crashes and timeouts has no answer, but a referee may need one.
    let mut answer = None;
    if let Key::None = question.key {
        answer = jury
            .reference
            .ask(question.input, attempt)?
            .given()
            .flatten();
    }
    let key = answer.as_deref().map_or(question.key, Key::Answer);
    let question = Question { key, ..question };
    match jury.setup.task {
        Task::Batch => unreachable!("it has no referee"),
        Task::Interactive(_) => {
            let first = Handover::default();
            Ok(interactive::run(referee, solution, rules, question, attempt, &first)?.0)
        }
        Task::MultiRun { .. } => multi_run::judge(referee, solution, rules, question, attempt),
    }
}

impl Judgement {
    /// What the way that the run ended comes to, whatever it printed.
    fn of_ending(run: Run, limits: Limits) -> Self {
        let (verdict, message) = verdict_of(run.ending, limits);
        Self {
            verdict,
            fraction: f64::from(verdict == Verdict::Accepted),
            points: None,
            message,
            hint: run.hint.clone(),
            mismatch: None,
            culprit: None,
            transcript: None,
            run,
        }
    }

    /// With the jury's word on the output of a run that ended well.
    fn checked(self, ruling: Ruling) -> Self {
        let Ruling {
            fraction,
            points,
            complaint,
        } = ruling;
        let Some(complaint) = complaint else {
            return Self { points, ..self };
        };
        Self {
            verdict: Verdict::WrongAnswer,
            fraction,
            points,
            message: complaint.message,
            hint: complaint.hint.map(|hint| hint.to_string()).or(self.hint),
            mismatch: complaint.mismatch,
            ..self
        }
    }
}

fn verdict_of(ending: Ending, limits: Limits) -> (Verdict, String) {
    let time = units::seconds(limits.time);
    let mib = |bytes| bytes / units::MIB;
    match ending {
        Ending::Exited(0) => (Verdict::Accepted, String::new()),
        Ending::Exited(_) | Ending::Crashed(_) => (Verdict::RuntimeError, ending.to_string()),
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
