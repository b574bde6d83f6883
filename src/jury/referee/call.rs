//! How each judge calls an interactor.

use std::time::Duration;

use anyhow::Result;

use super::{Handover, Referee};
use crate::jury::Attempt;
use crate::jury::checker::{KATTIS_FILES, NEXT_INPUT, Question};
use crate::program::{Built, Job, Meeting, Recording, Run, Seating, Talk};
use crate::testset::{InteractorProtocol, Wiring};

const LOG: &str = "output";

/// With several runs the referee keeps notes, whose names must not meet those of its files.
const FEEDBACK: &str = "feedback/";

/// The referee, about to be asked of one run.
#[derive(Clone, Copy)]
pub(super) struct Call<'a> {
    referee: &'a Referee,
    pub protocol: InteractorProtocol,
    pub question: Question<'a>,
    handover: &'a Handover,
}

impl<'a> Call<'a> {
    pub fn new(referee: &'a Referee, question: Question<'a>, handover: &'a Handover) -> Self {
        Self {
            referee,
            protocol: InteractorProtocol::Testlib,
            question,
            handover,
        }
    }

    pub fn in_protocol(self, protocol: InteractorProtocol) -> Self {
        Self { protocol, ..self }
    }

    pub fn input(&self) -> &'a [u8] {
        self.handover
            .input
            .as_deref()
            .unwrap_or(self.question.input)
    }

    /// `attempt` is the interactor's.
    pub fn talk(
        &self,
        solution: &Built,
        job: Job,
        recording: Recording,
        attempt: Attempt,
    ) -> Result<Talk> {
        let (terms, program) = (&self.referee.terms, &self.referee.program);
        let seating = match self.protocol {
            InteractorProtocol::Testlib | InteractorProtocol::Kattis => Seating::Standard,
            InteractorProtocol::Cms => Seating::Fifos {
                copies: terms.copies as usize,
                on_both_sides: match terms.wiring {
                    Some(wiring) => wiring == Wiring::Fifos,
                    None => solution.program.takes_two_arguments,
                },
            },
        };
        // No rerun can cure a hang, so it gets no more than its limit.
        let attempt = attempt.within(Some(program.limits.time));
        self.with_job(attempt.job(&[]), &[], |interactor| {
            let meeting = Meeting {
                interactor: Job {
                    cancel: job.cancel,
                    ..interactor
                },
                solution: job,
                seating,
                recording,
                is_accepting: &|run| self.score(run).is_some_and(|score| score.earns()),
            };
            solution.converse(program.built()?, &meeting)
        })
    }

    /// Runs the referee alone, as if every copy of a solution had said these words and ended.
    pub fn read(&self, words: &[u8], patience: Option<Duration>) -> Result<Run> {
        let copies = match self.protocol {
            InteractorProtocol::Testlib | InteractorProtocol::Kattis => 0,
            InteractorProtocol::Cms => self.referee.terms.copies,
        };
        let pair = |copy| [(format!("from{copy}"), words), (format!("to{copy}"), &[])];
        let pipes: Vec<_> = (0..copies).flat_map(pair).collect();
        let job = Attempt::default().within(patience).job(words);
        let program = &self.referee.program;
        self.with_job(job, &pipes, |job| match patience {
            Some(_) => program.run(&job),
            None => program.run_expecting(&job, |run| self.score(run).is_some()),
        })
    }

    /// What a testlib interactor wrote for a checker, if it made that file.
    pub fn take_log(&self, run: &mut Run) -> Option<Vec<u8>> {
        (self.protocol == InteractorProtocol::Testlib).then(|| run.collected[0].take())?
    }

    pub fn take_handover(&self, run: &mut Run) -> Option<Handover> {
        let input = run.collected.pop().flatten()?;
        let own = ["input", "input.txt", "answer", LOG, NEXT_INPUT];
        let mut notes = std::mem::take(&mut run.left);
        notes.retain(|(name, _)| match name.strip_prefix(FEEDBACK) {
            Some(name) => name != NEXT_INPUT,
            None => !own.contains(&name.as_str()),
        });
        Some(Handover {
            runs: self.handover.runs + 1,
            input: Some(input),
            notes,
        })
    }

    /// `pipes` are files that stand in for a CMS manager's. The last file collected is the next input.
    fn with_job<T>(&self, job: Job, pipes: &[(String, &[u8])], run: impl FnOnce(Job) -> T) -> T {
        let has_runs = self.referee.runs > 1;
        let feedback = if has_runs { FEEDBACK } else { "./" };
        let kattis_files = KATTIS_FILES.map(|name| format!("{feedback}{name}"));
        let answer = self.question.key.bytes().unwrap_or_default();
        let mut files = vec![("input", self.input()), ("answer", answer)];
        let (words, collect, input) = match self.protocol {
            InteractorProtocol::Testlib => (
                match self.referee.terms.keeps_log {
                    true => vec!["input", LOG, "answer"],
                    false => vec!["input", "answer"],
                },
                vec![LOG, NEXT_INPUT],
                job.input,
            ),
            InteractorProtocol::Kattis => {
                files.extend(has_runs.then_some((FEEDBACK, &[][..])));
                let collect = kattis_files.iter().map(String::as_str).collect();
                (vec!["input", "answer", feedback], collect, job.input)
            }
            InteractorProtocol::Cms => {
                files = vec![("input.txt", self.input())];
                files.extend(pipes.iter().map(|(name, words)| (name.as_str(), *words)));
                let names = pipes.iter().map(|(name, _)| name.as_str()).collect();
                (names, vec![NEXT_INPUT], self.input())
            }
        };
        let notes = self.handover.notes.iter();
        files.extend(notes.map(|(name, bytes)| (name.as_str(), bytes.as_slice())));
        let words = words.into_iter().map(str::to_owned);
        let args: Vec<_> = words.chain(self.arguments().iter().cloned()).collect();
        run(Job {
            input,
            args: &args,
            files: &files,
            collect: &collect,
            collects_all: has_runs,
            ..job
        })
    }

    fn arguments(&self) -> &[String] {
        let of_the_test = match self.referee.is_interactor() {
            true => self.question.interactor_arguments,
            false => self.question.arguments,
        };
        of_the_test.unwrap_or(&self.referee.terms.arguments)
    }
}
