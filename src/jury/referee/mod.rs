//! The jury's program that stays with a solution through a test: an interactor, or the checker
//! of a task with several runs.

mod call;
mod guess;
mod trust;

use std::sync::Mutex;

use anyhow::{Error, Result};

use super::checker::{Complaint, Question, Ruling, Score, says_wrong, score, weigh};
use super::official::{Appointer, Official, Role, reason, succeeded};
use super::{Attempt, JuryError};
use crate::event::Concern;
use crate::files::excerpt::{self, mentions};
use crate::program::{Built, Close, Ending, Job, Limits, Recording, Room, Run, Talk, Transcript};
use crate::testset::{Checking, Interaction, InteractorProtocol};
use call::Call;
use guess::Guess;
use trust::Trust;

pub struct Referee {
    pub(super) program: Official,
    /// A checker is a Kattis interactor that is given the whole output at once.
    terms: Interaction,
    runs: u32,
    follower: Option<Follower>,
    guess: Mutex<Guess>,
    trust: Mutex<Trust>,
}

/// What reads a testlib interactor's log.
#[derive(Clone, Copy, PartialEq)]
enum Follower {
    Checker,
    Comparer,
}

/// What the jury hands over from one run to the next. The solution gets only the input.
#[derive(Default)]
pub struct Handover {
    /// How many runs came before.
    pub runs: u32,
    /// `None` for the first run, which has the test's own.
    pub input: Option<Vec<u8>>,
    notes: Vec<(String, Vec<u8>)>,
}

/// One run of a solution, with what the jury made of it.
pub struct Hearing {
    pub run: Run,
    pub transcript: Option<Transcript>,
    pub finding: Finding,
}

pub enum Finding {
    /// The way that the run ended is its verdict.
    Ending,
    Deadlock {
        is_writing: bool,
    },
    Ruled(Ruling),
    /// The interactor is content, and leaves this log for the checker.
    Logged(Ruling, Vec<u8>),
    Again(Handover),
}

impl Referee {
    pub(super) fn new(appointer: &Appointer) -> Option<Self> {
        let (task, checker) = (&appointer.setup.task, &appointer.setup.checker);
        let (role, terms) = match (task.interaction(), checker) {
            (Some(interaction), _) => (Role::Interactor, interaction.clone()),
            (None, Checking::Program(checker)) if task.runs() > 1 => (
                Role::Checker,
                Interaction {
                    arguments: checker.arguments.clone(),
                    ..Interaction::new(checker.named.clone(), Some(InteractorProtocol::Kattis))
                },
            ),
            (None, _) => return None,
        };
        Some(Self {
            program: appointer.appoint(role, &terms.named),
            runs: task.runs(),
            follower: match checker {
                Checking::Program(_) => (role == Role::Interactor).then_some(Follower::Checker),
                Checking::BuiltIn(_) => terms.compares_log.then_some(Follower::Comparer),
            },
            guess: Mutex::new(Guess::new(&terms)),
            trust: Mutex::default(),
            terms,
        })
    }

    /// Lets a solution talk with the interactor, under these limits or else its own.
    pub fn converse(
        &self,
        solution: &Built,
        limits: Option<Limits>,
        attempt: Attempt,
        question: Question,
        handover: &Handover,
    ) -> Result<Hearing> {
        let job = Job {
            limits,
            ..attempt.job(&[])
        };
        let call = Call::new(self, question, handover);
        // Junk is modelled on what a solution really says.
        let recording = match self.is_trusted() {
            true => Recording::WhenCold,
            false => Recording::WhileShort,
        };
        let (call, mut talk) = self.talk_in_its_protocol(call, solution, job, recording)?;
        let mut score = call.score_of(&talk);
        if score.is_none() && is_in_doubt(&talk) {
            let was_warm = talk.interactor.warm;
            talk = call.talk(solution, job, Recording::Whole, Attempt::COLD)?;
            score = call.score_of(&talk);
            if was_warm && score.is_some() && talk.close != Close::SolutionFailed {
                self.program.built()?.distrust_warm_starts();
            }
        }
        let hearing = self.conclude(call, talk, score)?;
        // A warm failure will be run again anyway, and a shrinker's candidate is never shown.
        let is_final = !hearing.run.warm && job.patience.is_none();
        // A recording adds nothing to the interactor's word, but only it can tell of a flood.
        let is_ruled = matches!(hearing.finding, Finding::Ruled(_) | Finding::Logged(..));
        let is_settled = hearing.is_well() || (is_ruled && attempt.is_unshown);
        if hearing.transcript.is_some() || !is_final || is_settled {
            return Ok(hearing);
        }
        let talk = call.talk(solution, job, Recording::Whole, Attempt::default())?;
        let score = call.score_of(&talk);
        let recorded = self.conclude(call, talk, score)?;
        Ok(if recorded.is_well() {
            hearing
        } else {
            recorded
        })
    }

    /// Rules on the output of one batch run of several.
    pub fn review(
        &self,
        output: &[u8],
        question: Question,
        handover: &Handover,
    ) -> Result<Finding> {
        let call = Call::new(self, question, handover).in_protocol(InteractorProtocol::Kattis);
        let run = call.read(output, None)?;
        let Some(score) = call.score(&run) else {
            let failure = match run.ending {
                Ending::Exited(0) => self.program.fault(
                    "exits 0; with several runs it must speak Kattis's protocol, and exit 42 or 43",
                ),
                _ => self.program.failure(&run),
            };
            let output = excerpt::quoted("and the output", output);
            return Err(call.with_its_case(failure, &output));
        };
        self.find(call, run, score, output)
    }

    fn conclude(&self, call: Call, talk: Talk, score: Option<Score>) -> Result<Hearing> {
        let Talk {
            interactor,
            solution: mut run,
            close,
            transcript,
            has_leftovers,
        } = talk;
        let finding = match (close, score) {
            (Close::Deadlock { is_writing }, _) => Finding::Deadlock { is_writing },
            (Close::SolutionFailed, _) => Finding::Ending,
            (Close::SolutionFirst, None) if ran_out_of_input(&interactor) => Finding::Ruled(
                rejection("it ended while the interactor was waiting for more".into()),
            ),
            (_, None) => {
                let failure = self.program.failure(&interactor);
                return Err(call.with_its_case(failure, &quoted(transcript.as_ref())));
            }
            (_, Some(score)) => match self.find(call, interactor, score, &run.output)? {
                Finding::Ruled(ruling) if ruling.fraction == 0.0 => {
                    if !succeeded(&run) {
                        // It came of the rejection.
                        (run.hint, run.place) = (None, None);
                    }
                    Finding::Ruled(ruling)
                }
                _ if !succeeded(&run) => {
                    self.vouch_for_its_ears()?;
                    Finding::Ending
                }
                finding => {
                    if has_leftovers {
                        let text = "a solution goes on talking after the interactor has ended; this \
                                    interactor does not mind, but another may";
                        self.program.events.warn(Concern::Output, text);
                    }
                    finding
                }
            },
        };
        Ok(Hearing {
            run,
            transcript,
            finding,
        })
    }

    /// `heard` is what the solution said, as far as that is known.
    fn find(&self, call: Call, mut run: Run, score: Score, heard: &[u8]) -> Result<Finding> {
        let (fraction, points) = weigh(&self.program, self.terms.unit, score, None, call.question);
        let is_accepted = score.earns();
        let (log, next) = (call.take_log(&mut run), call.take_handover(&mut run));
        if let Some(next) = next {
            return self.hand_over(next, is_accepted);
        }
        if call.protocol == InteractorProtocol::Testlib && fraction == 1.0 && says_wrong(&run) {
            return Err(self.program.fault(&format!(
                "prints {:?} but exits 0, which means yes; to say no, it must exit 1",
                reason(&run)
            )));
        }
        let is_testlib = call.protocol == InteractorProtocol::Testlib;
        let (log, is_checked_later) = match (self.follower, log) {
            (Some(Follower::Checker), log) if is_testlib => (Some(log.unwrap_or_default()), true),
            (Some(Follower::Comparer), Some(log)) => {
                let can_differ = !log.is_empty() && call.question.key.bytes().is_some();
                (Some(log), can_differ)
            }
            _ => (None, false),
        };
        self.examine(call, is_accepted, is_checked_later, heard)?;
        let role = self.program.role.name();
        let ruling = Ruling {
            fraction,
            points,
            complaint: (fraction < 1.0).then(|| Complaint::of_program(role, fraction, &run)),
        };
        if self.follower == Some(Follower::Checker) && !is_testlib {
            let text =
                "only a testlib interactor leaves a log for a checker, so the checker is not used";
            self.program.events.warn(Concern::Checker, text);
        }
        Ok(match log.filter(|_| fraction > 0.0) {
            Some(log) => Finding::Logged(ruling, log),
            None => Finding::Ruled(ruling),
        })
    }

    fn hand_over(&self, next: Handover, is_accepted: bool) -> Result<Finding> {
        if !is_accepted {
            return Err(self.program.fault("says no, and yet leaves nextpass.in"));
        }
        if next.runs >= self.runs {
            return Err(self.program.asks_for_more_runs(self.runs));
        }
        self.saw_handover();
        Ok(Finding::Again(next))
    }
}

impl Hearing {
    /// Whether nothing has been held against the solution so far.
    pub fn is_well(&self) -> bool {
        match &self.finding {
            Finding::Ending | Finding::Deadlock { .. } => false,
            Finding::Ruled(ruling) | Finding::Logged(ruling, _) => ruling.complaint.is_none(),
            Finding::Again(_) => true,
        }
    }
}

impl Call<'_> {
    /// `None` also when the interactor's end says nothing.
    fn score_of(&self, talk: &Talk) -> Option<Score> {
        let has_ruled = matches!(talk.close, Close::InteractorFirst | Close::SolutionFirst);
        self.score(&talk.interactor).filter(|_| has_ruled)
    }

    fn score(&self, run: &Run) -> Option<Score> {
        score(self.protocol.into(), run)
    }

    fn with_its_case(&self, failure: Error, more: &str) -> Error {
        let input = excerpt::quoted("on the input", self.input());
        JuryError(format!("{failure}\n{input}\n{more}").trim_end().into()).into()
    }
}

/// Whether an interactor that gave no ruling might give one, or show why not, on a plain start
/// with a recording. One that hangs is not waited for twice.
fn is_in_doubt(talk: &Talk) -> bool {
    let has_failed = match talk.close {
        Close::InteractorFirst => true,
        Close::SolutionFirst => !ran_out_of_input(&talk.interactor),
        Close::SolutionFailed | Close::Deadlock { .. } => false,
    };
    let has_hung = matches!(talk.interactor.ending, Ending::CpuLimit | Ending::WallLimit);
    has_failed && !has_hung && (talk.interactor.warm || talk.transcript.is_none())
}

/// An interactor of five lines does not provide for a solution that leaves early.
fn ran_out_of_input(interactor: &Run) -> bool {
    let said = String::from_utf8_lossy(&interactor.stderr_tail);
    let found_nothing = mentions(
        &said,
        &["got 0)", "base 10: ''", "base 10: b''", "IndexError"],
    );
    mentions(&said, &["EOFError", "NoSuchElementException"])
        || (found_nothing && mentions(&said, &["stdin.read", "readline("]))
}

fn rejection(message: String) -> Ruling {
    Ruling {
        fraction: 0.0,
        points: None,
        complaint: Some(Complaint::new(message)),
    }
}

fn quoted(transcript: Option<&Transcript>) -> String {
    const ROOM: Room = Room {
        head: 3,
        tail: 12,
        turn: 5,
    };
    let text = transcript.map(|it| it.abridged(ROOM).to_string());
    text.map_or_else(String::new, |text| {
        excerpt::quoted("in the conversation", text.as_bytes())
    })
}
