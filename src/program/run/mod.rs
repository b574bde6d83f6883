//! Running a built program on one case, under limits as a judge applies them.

mod conversation;
mod diagnosis;
mod files;
mod host;
mod inquiry;
mod job;
mod limits;
mod place;
mod transcript;
mod turns;

use std::io;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::event::{Concern, Note};
use crate::platform::{
    self, Breach, Confinement, Event, Exit, Launch, Launcher, Opening, Role, Trace,
};
use crate::program::build::{FileUse, Naming, Program, Purpose, Stream};
use crate::units::MIB;
pub use conversation::{Close, Meeting, Recording, Seating, Talk};
use files::Files;
use host::{End, Host, Hosts};
use inquiry::Inquiries;
pub use job::{Ending, Intake, Job, Run, RunError};
use limits::Allowance;
pub use limits::Limits;
use transcript::Voice;
pub use transcript::{Entry as TranscriptEntry, Room, Speaker, Transcript};
use turns::Turn;

/// Runs one program, for any number of threads at once.
pub struct Runner {
    program: Program,
    limits: Limits,
    /// Launchers for plain starts that no caller is using.
    idle: Mutex<Vec<Launcher>>,
    hosts: Hosts,
    inquiries: Inquiries,
    /// Set once the program has run out of wall time with the machine to itself.
    known_to_sleep: AtomicBool,
    /// Set once a run that printed has had its folder searched for an answer too.
    has_been_searched: AtomicBool,
    /// Set once a conversation has been too long to record at little cost.
    is_talkative: AtomicBool,
    notes: Mutex<Vec<Note>>,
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
        Runner {
            hosts: Hosts::new(program.host.is_some()),
            inquiries: Inquiries::new(program.files.clone()),
            has_been_searched: AtomicBool::new(program.files.naming != Naming::Found),
            program,
            limits,
            idle: Mutex::default(),
            known_to_sleep: AtomicBool::new(false),
            is_talkative: AtomicBool::new(false),
            notes: Mutex::default(),
        }
    }

    pub fn run(&self, job: &Job) -> Result<Run, RunError> {
        let mut findings = self.inquiries.findings();
        loop {
            let mut run = self.run_case(self.case(job, &findings.files))?;
            let before = std::mem::replace(&mut findings, self.inquiries.after(self, job, &run)?);
            if findings.files == before.files {
                findings.mark(&mut run);
                return Ok(run);
            }
        }
    }

    fn case<'a>(&'a self, job: &'a Job, uses: &'a FileUse) -> Case<'a> {
        let files = Files::new(&self.program, uses, job);
        Case {
            job,
            arguments: files.arguments(),
            files,
            allowance: Allowance::new(job.limits.unwrap_or(self.limits), &self.program, job),
        }
    }

    fn run_case(&self, case: Case) -> Result<Run, RunError> {
        let run = {
            let _turn = Turn::shared(&case.allowance.budget())?;
            match self.run_warm(&case)? {
                Some(run) => run,
                None => self.run_cold(&case)?,
            }
        };
        if case.job.patience.is_some() || !self.may_be_due_to_load(&run, &case) {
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

    /// What the user should know about how programs run on this system.
    pub fn caveats(&self) -> impl Iterator<Item = String> {
        // A strict sandbox that cannot be enforced was refused when the program was built.
        let gap = platform::missing_protection()
            .filter(|_| self.program.confinement != Confinement::None);
        let gap = gap.map(|reason| format!("programs are not fully confined: {reason}"));
        gap.into_iter().chain(self.limits.stack_note())
    }

    pub fn stop_warm_starts(&self) {
        self.hosts.stop();
    }

    /// What has been learnt of the program since the last call.
    pub fn take_notes(&self) -> Vec<Note> {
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
        Ok(self.run_plainly(case, None)?.0)
    }

    fn run_plainly(
        &self,
        case: &Case,
        trace: Option<Trace>,
    ) -> Result<(Run, Vec<Opening>), RunError> {
        let mut launcher = self.take_launcher()?;
        case.files.lay_out(&mut launcher)?;
        launcher.start(&Launch {
            trace,
            ..self.plain_launch(case)
        })?;
        let event = launcher.wait(&case.allowance.budget())?;
        let is_sound = matches!(event, Event::Ended(..) | Event::NotStarted(_));
        let run = self.conclude_plain(case, &launcher, event);
        let openings = std::mem::take(&mut launcher.openings);
        if is_sound {
            self.give_back(launcher);
        }
        Ok((run?, openings))
    }

    fn take_launcher(&self) -> Result<Launcher, RunError> {
        let idle = self.idle.lock().unwrap().pop();
        idle.map_or_else(new_launcher, Ok)
    }

    fn give_back(&self, launcher: Launcher) {
        self.idle.lock().unwrap().push(launcher);
    }

    fn plain_launch(&self, case: &Case) -> Launch {
        let mut launch = case.allowance.launch(&self.program.plain);
        launch.command.extend_from_slice(&case.arguments);
        launch
    }

    fn conclude_plain(
        &self,
        case: &Case,
        launcher: &Launcher,
        event: Event,
    ) -> Result<Run, RunError> {
        match event {
            Event::Ended(exit, breach) => self.conclude(case, launcher, exit, breach),
            Event::NotStarted(reason) => {
                let name = self.program.plain.command[0].clone();
                Err(RunError::NotStarted(name, reason))
            }
            Event::Served(_) | Event::Unfit => {
                Err(io::Error::other("the launcher process was killed").into())
            }
        }
    }

    /// `None` when only a plain start can tell.
    fn run_warm(&self, case: &Case) -> Result<Option<Run>, RunError> {
        let Some(mut host) = self.take_host(case)? else {
            return Ok(None);
        };
        case.files.lay_out(&mut host.launcher)?;
        let end = host.ask(&case.arguments, &case.allowance.budget())?;
        let run = self.conclude_warm(case, &host, end)?;
        self.hosts.give_back(host);
        Ok(run)
    }

    fn take_host(&self, case: &Case) -> Result<Option<Host>, RunError> {
        // A host keeps the limits that it was started with.
        let may_be_warm = !case.job.cold && case.job.limits.is_none_or(|own| own == self.limits);
        let Some(start) = self.program.host.as_ref().filter(|_| may_be_warm) else {
            return Ok(None);
        };
        let launch = || Launch {
            role: Role::WarmHost,
            cpu_backstop: None,
            ..case.allowance.launch(start)
        };
        self.hosts.take(launch, &case.allowance.budget())
    }

    fn conclude_warm(
        &self,
        case: &Case,
        host: &Host,
        end: Option<End>,
    ) -> Result<Option<Run>, RunError> {
        Ok(match end {
            Some((exit, breach)) if !case.allowance.is_close_call(&exit, breach) => {
                let run = self.conclude(case, &host.launcher, exit, breach)?;
                Some(Run { warm: true, ..run })
            }
            _ => None,
        })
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
        let (stream, size) = case.files.output(launcher, most)?;
        let ending = case.allowance.ending(&exit, breach, size);
        let kept = if ending == Ending::Exited(0) {
            most
        } else {
            most.min(MIB)
        };
        if stream == Stream::Standard
            && size > 0
            && !self.has_been_searched.swap(true, Relaxed)
            && let Some((Purpose::Answer, name)) = case.files.likely_output(launcher)
        {
            let text = format!(
                "it both prints and writes {name}, and what it prints is judged; if the answer is in the file, add --io -,{name}"
            );
            self.notes
                .lock()
                .unwrap()
                .push(Note::warning(Concern::Output, text));
        }
        let output = match stream {
            Stream::Standard => launcher.output(kept)?,
            // A program can make its own file unreadable.
            Stream::File(name) => launcher.scratch.read(&name, kept).unwrap_or_default(),
        };
        let mut run = Run {
            ending,
            intake: case.files.intake(launcher)?,
            output: with_plain_line_ends(output),
            stderr_tail: with_plain_line_ends(launcher.errors().tail().to_vec()),
            collected: case.files.collected(launcher, most),
            left: case.files.left(launcher, most),
            cpu: exit.cpu,
            memory_kib: exit.memory_kib,
            warm: false,
            stray: None,
            place: None,
            hint: None,
        };
        if run.ending != Ending::Exited(0) || (run.output.is_empty() && !launcher.has_wires()) {
            let evidence = diagnosis::Evidence {
                program: &self.program,
                launcher,
                exit,
                breach,
            };
            evidence.explain(&mut run);
        }
        run.hint = case.files.reminder(&run).or(run.hint.take());
        Ok(run)
    }
}

/// On Windows a program's runtime turns each LF that it prints into CRLF. This turns them back, so
/// that tests, answers and verdicts are those of Linux.
fn with_plain_line_ends(mut text: Vec<u8>) -> Vec<u8> {
    if cfg!(windows) {
        text.dedup_by(|next, kept| {
            let is_line_end = (*kept, *next) == (b'\r', b'\n');
            if is_line_end {
                *kept = b'\n';
            }
            is_line_end
        });
    }
    text
}

fn new_launcher() -> Result<Launcher, RunError> {
    Ok(Launcher::new(&std::env::temp_dir())?)
}
