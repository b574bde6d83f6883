//! What goes into a run, and what comes out.

use std::sync::atomic::AtomicBool;
use std::time::Duration;
use std::{fmt, io};

use super::Limits;
use crate::platform::{self, Breach, Crash};

#[derive(Default, Clone, Copy)]
pub struct Job<'a> {
    pub input: &'a [u8],
    /// Appended to the program's own arguments.
    pub args: &'a [String],
    /// Replaced in the program's own arguments, such as `("{seed}", "7")`.
    pub placeholders: &'a [(&'a str, String)],
    /// Names and contents to put in the working folder first. A name that ends in `/` is a folder.
    pub files: &'a [(&'a str, &'a [u8])],
    /// Files to read back into [`Run::collected`].
    pub collect: &'a [&'a str],
    /// Whether to read every file of the working folder back into [`Run::left`].
    pub collects_all: bool,
    /// In place of those that the program was built with.
    pub limits: Option<Limits>,
    /// Forces a plain start.
    pub cold: bool,
    /// A shorter time limit for this run, with a tight wall backstop and no rerun.
    pub patience: Option<Duration>,
    /// Widens the wall backstop, so that even a busy machine lets it use up its CPU time.
    pub is_unhurried: bool,
    /// Once set, the run is killed and gives [`RunError::Cancelled`].
    pub cancel: Option<&'a AtomicBool>,
}

#[derive(Debug, Clone, serde::Serialize, serde::Deserialize)]
pub struct Run {
    pub ending: Ending,
    pub intake: Intake,
    /// The output file if the program wrote one, else its standard output. Of a run that ended
    /// badly, only the first MiB.
    pub output: Vec<u8>,
    pub stderr_tail: Vec<u8>,
    pub collected: Vec<Option<Vec<u8>>>,
    pub left: Vec<(String, Vec<u8>)>,
    pub cpu: Duration,
    /// 0 after a warm start on the JVM, whose memory is judged cold.
    pub memory_kib: u64,
    pub warm: bool,
    /// Why the input never reached it, or its output was lost: it uses a file that cannot be served.
    pub stray: Option<String>,
    /// The line that it crashed on, like `sol.py:3: print(a // b)`.
    pub place: Option<String>,
    /// The likely cause, should the run prove to be a failure.
    pub hint: Option<String>,
}

/// What a run did with its input.
#[derive(Debug, Clone, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Intake {
    /// It read some, or there was nothing to read, or the system cannot tell.
    Taken,
    /// It read none, as a right program may whose answer never varies.
    Untouched,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Ending {
    Exited(i32),
    Crashed(Crash),
    CpuLimit,
    WallLimit,
    MemoryLimit,
    OutputLimit,
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Ending::Exited(code) => write!(f, "exit code {code}"),
            Ending::Crashed(crash) => crash.fmt(f),
            Ending::CpuLimit => f.write_str("over the time limit"),
            Ending::WallLimit => f.write_str("over the wall-clock limit (asleep or waiting)"),
            Ending::MemoryLimit => f.write_str("over the memory limit"),
            Ending::OutputLimit => f.write_str("over the output limit"),
        }
    }
}

/// The harness could not do its job. None of these is a verdict.
#[derive(Debug, thiserror::Error)]
pub enum RunError {
    #[error("interrupted")]
    Interrupted,
    #[error("cancelled")]
    Cancelled,
    #[error("cannot start {0}: {1}")]
    NotStarted(String, String),
    #[error(
        "cannot run programs in {folder}: {0}. Free some space there, or set {variable} to another folder",
        variable = if cfg!(windows) { "TMP" } else { "TMPDIR" },
        folder = std::env::temp_dir().display()
    )]
    Scratch(io::Error),
    #[error("cannot run programs: {0}")]
    System(io::Error),
}

impl RunError {
    pub(super) fn called_off(breach: Breach) -> Option<RunError> {
        match breach {
            Breach::Interrupted => Some(RunError::Interrupted),
            Breach::Cancelled => Some(RunError::Cancelled),
            _ => None,
        }
    }
}

impl From<io::Error> for RunError {
    fn from(error: io::Error) -> RunError {
        use io::ErrorKind::{
            NotFound, PermissionDenied, QuotaExceeded, ReadOnlyFilesystem, StorageFull,
        };
        match error.kind() {
            // A signal sent to every process of a job ends the launchers too.
            _ if platform::interrupted() => RunError::Interrupted,
            StorageFull | QuotaExceeded | ReadOnlyFilesystem | NotFound | PermissionDenied => {
                RunError::Scratch(error)
            }
            _ => RunError::System(error),
        }
    }
}
