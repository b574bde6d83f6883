//! Running a built program on one case, under limits as a judge applies them.

mod diagnosis;
mod files;
mod host;
mod job;
mod limits;
mod turns;

use std::io;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::platform::{self, Breach, Confinement, Event, Exit, Launch, Launcher, Role};
use crate::program::build::Program;
use files::Files;
use host::Hosts;
pub use job::{Ending, Job, Run, RunError};
use limits::Allowance;
pub use limits::Limits;
use turns::Turn;

/// Runs one program, for any number of threads at once.
pub struct Runner {
    program: Program,
    limits: Limits,
    /// Launchers for plain starts that no caller is using.
    idle: Mutex<Vec<Launcher>>,
    hosts: Hosts,
    /// Set once the program has run out of wall time with the machine to itself.
    known_to_sleep: AtomicBool,
    notes: Mutex<Vec<String>>,
}

/// A job with all that follows from it.
struct Case<'a> {
    job: &'a Job<'a>,
    files: Files<'a>,
    arguments: Vec<String>,
    allowance: Allowance<'a>,
}

impl Runner {
    pub fn new(program: Program, limits: Limits) -> Runner {
        // A strict sandbox that cannot be enforced was refused when the program was built.
        let gap =
            platform::missing_protection().filter(|_| program.confinement != Confinement::None);
        let gap = gap.map(|reason| format!("programs are not fully confined: {reason}"));
        let notes = gap.into_iter().chain(limits.stack_note()).collect();
        Runner {
            hosts: Hosts::new(program.host.is_some()),
            program,
            limits,
            idle: Mutex::default(),
            known_to_sleep: AtomicBool::new(false),
            notes: Mutex::new(notes),
        }
    }

    pub fn run(&self, job: &Job) -> Result<Run, RunError> {
        let files = Files::new(&self.program, job);
        let case = Case {
            job,
            arguments: files.arguments(),
            files,
            allowance: Allowance::new(job.limits.unwrap_or(self.limits), &self.program, job),
        };
        let run = {
            let _turn = Turn::shared(&case.allowance.budget())?;
            match self.run_warm(&case)? {
                Some(run) => run,
                None => self.run_cold(&case)?,
            }
        };
        if job.patience.is_some() || !self.may_be_due_to_load(&run, &case) {
            return Ok(run);
        }
        let _turn = Turn::alone(&case.allowance.budget())?;
        if !self.may_be_due_to_load(&run, &case) {
            return Ok(run);
        }
        let rerun = self.run_cold(&case)?;
        self.known_to_sleep
            .fetch_or(rerun.ending == Ending::WallLimit, Relaxed);
        Ok(rerun)
    }

    pub fn stop_warm_starts(&self) {
        self.hosts.stop();
    }

    /// What the user should know about how programs run here.
    pub fn take_notes(&self) -> Vec<String> {
        std::mem::take(&mut self.notes.lock().unwrap())
    }

    fn may_be_due_to_load(&self, run: &Run, case: &Case) -> bool {
        match run.ending {
            Ending::CpuLimit => run.cpu < case.allowance.budget().cpu,
            Ending::WallLimit => !self.known_to_sleep.load(Relaxed),
            _ => false,
        }
    }

    fn run_cold(&self, case: &Case) -> Result<Run, RunError> {
        let idle = self.idle.lock().unwrap().pop();
        let mut launcher = idle.map_or_else(new_launcher, Ok)?;
        let mut launch = case.allowance.launch(&self.program.plain);
        launch.command.extend_from_slice(&case.arguments);

        case.files.lay_out(&mut launcher)?;
        launcher.start(&launch)?;
        let run = match launcher.wait(&case.allowance.budget())? {
            Event::Ended(exit, breach) => self.conclude(case, &launcher, exit, breach),
            Event::NotStarted(reason) => {
                Err(RunError::NotStarted(launch.command.remove(0), reason))
            }
            Event::Served(_) | Event::Unfit => {
                return Err(io::Error::other("the launcher process was killed").into());
            }
        };
        self.idle.lock().unwrap().push(launcher);
        run
    }

    /// `None` when only a plain start can tell.
    fn run_warm(&self, case: &Case) -> Result<Option<Run>, RunError> {
        // A host keeps the limits that it was started with.
        let may_be_warm = !case.job.cold && case.job.limits.is_none_or(|own| own == self.limits);
        let Some(start) = self.program.host.as_ref().filter(|_| may_be_warm) else {
            return Ok(None);
        };
        let budget = case.allowance.budget();
        let launch = || Launch {
            role: Role::WarmHost,
            cpu_backstop: None,
            ..case.allowance.launch(start)
        };
        let Some(mut host) = self.hosts.take(launch, &budget)? else {
            return Ok(None);
        };
        case.files.lay_out(&mut host.launcher)?;
        let run = match host.ask(&case.arguments, &budget)? {
            Some((exit, breach)) if !case.allowance.is_close_call(&exit, breach) => {
                let run = self.conclude(case, &host.launcher, exit, breach)?;
                Some(Run { warm: true, ..run })
            }
            _ => None,
        };
        self.hosts.give_back(host);
        Ok(run)
    }

    fn conclude(
        &self,
        case: &Case,
        launcher: &Launcher,
        exit: Exit,
        breach: Option<Breach>,
    ) -> Result<Run, RunError> {
        if let Some(error) = breach.and_then(RunError::called_off) {
            return Err(error);
        }
        let most = case.job.limits.unwrap_or(self.limits).output;
        let mut output = case.files.output(launcher, most.saturating_add(1))?;
        let ending = case.allowance.ending(&exit, breach, output.len() as u64);
        output.truncate(most as usize);
        let mut run = Run {
            ending,
            output,
            stderr_tail: launcher.errors().tail().to_vec(),
            collected: case.files.collected(launcher, most),
            cpu: exit.cpu,
            memory_kib: exit.memory_kib,
            warm: false,
            hint: None,
        };
        if run.ending != Ending::Exited(0) || run.output.is_empty() {
            let evidence = diagnosis::Evidence {
                program: &self.program,
                launcher,
                exit,
                breach,
            };
            evidence.explain(&mut run);
        }
        Ok(run)
    }
}

fn new_launcher() -> Result<Launcher, RunError> {
    Ok(Launcher::new(&std::env::temp_dir())?)
}
