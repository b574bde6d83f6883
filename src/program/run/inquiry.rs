//! Finding out why a program read no input or gave no output, from the files that it asks for.
//!
//! A file is held to matter only once a trial shows it: given the input, the program reads it. So
//! one that merely looks for a debug file, or has no use for its input, is left in peace.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::turns::Turn;
use super::{Ending, Intake, Job, Run, RunError, Runner};
use crate::event::Note;
use crate::platform::{Access, Opening, Trace};
use crate::program::build::{FileUse, Naming, Purpose, within_folder};

/// How many files are tried in one inquiry, and how many inquiries may come to nothing.
const MOST_TRIALS: usize = 4;
const MOST_INQUIRIES: u8 = 3;

/// For the traced runs of a program that did not end by itself.
const PATIENCE: Duration = Duration::from_millis(500);

const OUTSIDE: &str =
    "which is outside its working folder; use the standard streams or a plain file name";

/// What is known of a program's files.
#[derive(Clone, Default)]
pub(super) struct Findings {
    pub files: FileUse,
    stray_input: Option<String>,
    stray_output: Option<String>,
}

pub(super) struct Inquiries {
    findings: Mutex<Arc<Findings>>,
    /// How many more may be held, about the input and about the output. Locked during one.
    left: Mutex<[u8; 2]>,
}

struct Inquiry<'a> {
    runner: &'a Runner,
    job: Job<'a>,
    findings: Findings,
}

impl Inquiries {
    pub fn new(files: FileUse) -> Inquiries {
        let allowed = if files.naming == Naming::Fixed {
            0
        } else {
            MOST_INQUIRIES
        };
        Inquiries {
            findings: Mutex::new(Arc::new(Findings {
                files,
                ..Findings::default()
            })),
            left: Mutex::new([allowed; 2]),
        }
    }

    pub fn findings(&self) -> Arc<Findings> {
        Arc::clone(&self.findings.lock().unwrap())
    }

    /// The findings, once anything suspicious in the run has been looked into.
    pub fn after(&self, runner: &Runner, job: &Job, run: &Run) -> Result<Arc<Findings>, RunError> {
        let has_ended = matches!(run.ending, Ending::Exited(_) | Ending::Crashed(_));
        let access = match run.intake {
            // A run that was cut short may not have come to its input yet.
            _ if !has_ended && job.patience.is_some() => return Ok(self.findings()),
            Intake::Untouched => Access::Reads,
            Intake::Taken if has_ended && run.output.is_empty() => Access::Writes,
            Intake::Taken => return Ok(self.findings()),
        };
        let left = &mut self.left.lock().unwrap()[access as usize];
        if *left > 0 {
            let patience = if has_ended {
                job.patience
            } else {
                Some(PATIENCE)
            };
            let mut inquiry = Inquiry {
                runner,
                job: Job { patience, ..*job },
                findings: Findings::clone(&self.findings()),
            };
            let is_settled = inquiry.hold(access)?;
            *left = if is_settled { 0 } else { *left - 1 };
            *self.findings.lock().unwrap() = Arc::new(inquiry.findings);
        }
        Ok(self.findings())
    }
}

impl Findings {
    /// Says in the run what went astray, if its input or its output did.
    pub fn mark(&self, run: &mut Run) {
        let input = self
            .stray_input
            .as_ref()
            .filter(|_| run.intake == Intake::Untouched);
        let output = self.stray_output.as_ref().filter(|_| run.output.is_empty());
        run.stray = input.or(output).cloned();
        run.hint = run.stray.clone().or(run.hint.take());
    }
}

impl Inquiry<'_> {
    /// Whether the matter is settled: a file was found, or there was none to try.
    fn hold(&mut self, access: Access) -> Result<bool, RunError> {
        let Some((_, openings)) = self.trace(&self.findings.files, None)? else {
            return Ok(true);
        };
        let suspects = self.suspects(&openings, access);
        for suspect in suspects.iter().take(MOST_TRIALS) {
            if self.try_serving(suspect)? || self.try_diverting(suspect)? {
                return Ok(true);
            }
        }
        Ok(suspects.is_empty())
    }

    fn suspects(&self, openings: &[Opening], access: Access) -> Vec<Opening> {
        let (program, files) = (&self.runner.program, &self.findings.files);
        let is_written = |path: &String| {
            openings
                .iter()
                .any(|it| it.access == Access::Writes && it.path == *path)
        };
        let is_suspect = |Opening { path, .. }: &&Opening| match access {
            Access::Reads => {
                let mut given = program
                    .plain
                    .command
                    .iter()
                    .chain(&program.arguments)
                    .chain(&files.inputs);
                !is_written(path) && given.all(|word| word != path)
            }
            Access::Writes => {
                !files.outputs.contains(path)
                    && Purpose::of(path, !files.inputs.is_empty()) == Purpose::Answer
            }
        };
        let asked = openings.iter().filter(|it| it.access == access);
        let mut suspects: Vec<Opening> = asked.filter(is_suspect).cloned().collect();
        suspects.sort_by_key(|it| !it.path.to_lowercase().contains("in"));
        suspects
    }

    /// Serves the file from now on, if that is allowed and the program then uses it.
    fn try_serving(&mut self, suspect: &Opening) -> Result<bool, RunError> {
        let mut files = self.findings.files.clone();
        let Some(name) = within_folder(&suspect.path) else {
            return Ok(false);
        };
        let is_allowed = match &files.naming {
            Naming::Found => true,
            Naming::Stated(io) => {
                let is_stated = |stated: &str| stated.eq_ignore_ascii_case(&name);
                suspect.access == Access::Reads && io.input.file().is_some_and(is_stated)
            }
            Naming::Fixed => false,
        };
        if !is_allowed {
            return Ok(false);
        }
        match suspect.access {
            Access::Reads => files.inputs.push(name),
            Access::Writes => files.outputs.push(name),
        }
        let Some(openings) = self.trial(&files, suspect.access, None)? else {
            return Ok(false);
        };
        if files.naming == Naming::Found {
            if files.outputs.is_empty() {
                let written = self.suspects(&openings, Access::Writes);
                files
                    .outputs
                    .extend(written.iter().find_map(|it| within_folder(&it.path)));
            }
            let note = files
                .summary()
                .map(|uses| format!("{uses}, going by what it does (--io overrides this)"));
            self.runner
                .notes
                .lock()
                .unwrap()
                .extend(note.map(Note::remark));
        }
        self.findings.files = files;
        Ok(true)
    }

    /// Records the file as a stray, if the program would use it were it there.
    fn try_diverting(&mut self, suspect: &Opening) -> Result<bool, RunError> {
        let files = &self.findings.files;
        if self.trial(files, suspect.access, Some(suspect))?.is_none() {
            return Ok(false);
        }
        let path = &suspect.path;
        let why = match (&files.naming, suspect.access) {
            (Naming::Stated(io), Access::Reads) => {
                format!(
                    "it opens {path}, but the input is in {}",
                    io.input.file().unwrap_or("standard input")
                )
            }
            (Naming::Stated(io), Access::Writes) => {
                format!(
                    "it wrote {path}, not {}",
                    io.output.file().unwrap_or("standard output")
                )
            }
            (_, Access::Reads) => format!("it reads its input from {path}, {OUTSIDE}"),
            (_, Access::Writes) => format!("it writes its output to {path}, {OUTSIDE}"),
        };
        match suspect.access {
            Access::Reads => self.findings.stray_input = Some(why),
            Access::Writes => self.findings.stray_output = Some(why),
        }
        Ok(true)
    }

    /// What the program opens, if this way it does read its input, or give an output.
    fn trial(
        &self,
        files: &FileUse,
        access: Access,
        diverted: Option<&Opening>,
    ) -> Result<Option<Vec<Opening>>, RunError> {
        let is_cured = |(run, _): &(Run, _)| match access {
            Access::Reads => run.intake == Intake::Taken,
            Access::Writes => !run.output.is_empty(),
        };
        Ok(self
            .trace(files, diverted)?
            .filter(is_cured)
            .map(|(_, openings)| openings))
    }

    /// `None` if the system cannot trace, or the files cannot be laid out.
    fn trace(
        &self,
        files: &FileUse,
        diverted: Option<&Opening>,
    ) -> Result<Option<(Run, Vec<Opening>)>, RunError> {
        let case = self.runner.case(&self.job, files);
        let _turn = Turn::shared(&case.allowance.budget())?;
        let diverted = diverted.cloned();
        match self.runner.run_plainly(&case, Some(Trace { diverted })) {
            Err(error @ (RunError::Interrupted | RunError::Cancelled)) => Err(error),
            outcome => Ok(outcome.ok()),
        }
    }
}
