//! One program in a conversation, started warm or plainly.

use std::io;

use super::table::Setback;
use crate::platform::{Budget, Event, Launcher};
use crate::program::build::FileUse;
use crate::program::run::host::Host;
use crate::program::run::{Case, Job, Run, RunError, Runner};

pub(super) struct Party<'a> {
    runner: &'a Runner,
    pub case: Case<'a>,
    stand: Stand,
    /// Once it has ended.
    pub run: Option<Run>,
}

enum Stand {
    Warm(Host),
    Cold(Launcher),
}

impl<'a> Party<'a> {
    /// With its files laid out, and not yet started.
    pub fn seat(runner: &'a Runner, job: &'a Job, uses: &'a FileUse) -> Result<Self, RunError> {
        let case = runner.case(job, uses);
        let mut stand = match runner.take_host(&case)? {
            Some(host) => Stand::Warm(host),
            None => Stand::Cold(runner.take_launcher()?),
        };
        match &mut stand {
            Stand::Warm(host) => case.files.lay_out_again(&mut host.launcher)?,
            Stand::Cold(launcher) => case.files.lay_out(launcher)?,
        }
        Ok(Party {
            runner,
            case,
            stand,
            run: None,
        })
    }

    pub fn is_warm(&self) -> bool {
        matches!(self.stand, Stand::Warm(_))
    }

    pub fn is_running(&self) -> bool {
        self.run.is_none()
    }

    pub fn launcher(&mut self) -> &mut Launcher {
        self.stand.launcher()
    }

    pub fn budget(&self) -> Budget<'a> {
        self.case.allowance.budget()
    }

    /// `seat_words` come after the program's own arguments and before the job's.
    pub fn start(&mut self, seat_words: Vec<String>) -> Result<(), Setback> {
        let at = self.case.arguments.len() - self.case.job.args.len();
        self.case.arguments.splice(at..at, seat_words);
        match &mut self.stand {
            Stand::Cold(launcher) => launcher.start(&self.runner.plain_launch(&self.case))?,
            Stand::Warm(host) => {
                if !host.launcher.request(&self.case.arguments)? {
                    return Err(Setback::NeedsPlainStart);
                }
            }
        }
        Ok(())
    }

    pub fn end(&mut self, event: Event) -> Result<&Run, Setback> {
        let (runner, case) = (self.runner, &self.case);
        let run = match &mut self.stand {
            Stand::Cold(launcher) => runner.conclude_plain(case, launcher, event)?,
            Stand::Warm(host) => {
                let end = host.end_of(event);
                let run = runner.conclude_warm(case, host, end)?;
                run.ok_or(Setback::NeedsPlainStart)?
            }
        };
        Ok(self.run.insert(run))
    }

    /// Leaves its launcher or host to the next case, unless its program is still running.
    pub fn leave(self) -> Option<Run> {
        match self.stand {
            Stand::Warm(host) if self.run.is_some() || host.is_spoilt() => {
                self.runner.hosts.give_back(host);
            }
            Stand::Cold(launcher) if self.run.is_some() => self.runner.give_back(launcher),
            Stand::Warm(_) | Stand::Cold(_) => {}
        }
        self.run
    }
}

impl Stand {
    fn launcher(&mut self) -> &mut Launcher {
        match self {
            Self::Warm(host) => &mut host.launcher,
            Self::Cold(launcher) => launcher,
        }
    }
}

impl From<RunError> for Setback {
    fn from(error: RunError) -> Self {
        Self::Trouble(error)
    }
}

impl From<io::Error> for Setback {
    fn from(error: io::Error) -> Self {
        Self::Trouble(error.into())
    }
}
