//! What a launcher is asked for, and the facts that it gives back. Verdicts are decided above.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Crash, interrupted};

/// How to start one process. It runs in the launcher's scratch folder.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Launch {
    pub command: Vec<String>,
    pub environment: Vec<(String, String)>,
    pub confinement: Confinement,
    pub stack_bytes: u64,
    /// The size that no file may pass, standard output included.
    pub file_bytes: u64,
    /// Backstops that hold even while the harness is suspended and cannot watch.
    pub cpu_backstop: Option<Duration>,
    pub memory_backstop: u64,
    pub role: Role,
    pub trace: Option<Trace>,
}

/// Asks which files the program opens, where the system can tell. That slows the program.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Trace {
    /// This opening gets the standard input or output, in place of the file.
    pub diverted: Option<Opening>,
}

/// A file that a program asked for, whether or not it was there. Its runtime's are left out.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Opening {
    /// From the scratch folder, unless the program gave an absolute one elsewhere.
    pub path: String,
    pub access: Access,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Access {
    /// Or only asks whether it exists.
    Reads,
    Writes,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Role {
    Program,
    /// It loads a program once, and runs a copy for each request.
    WarmHost,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Confinement {
    None,
    /// Writes only in the scratch folder, opens no socket and signals nothing else.
    Writes,
    /// Also reads only the system's files and these paths, and inherits no environment.
    Strict {
        readable: Vec<PathBuf>,
    },
}

/// How a process ended, and what it had used.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Exit {
    pub status: Status,
    pub cpu: Duration,
    pub memory_kib: u64,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Status {
    Exited(i32),
    Crashed(Crash),
    /// The system enforced [`Launch::file_bytes`].
    FileTooLarge,
}

pub enum Event {
    /// The process and all that it started are gone: killed, if there was a breach.
    Ended(Exit, Option<Breach>),
    /// With the system's reason.
    NotStarted(String),
    /// A warm host is ready for a request, and this is how the last one ended.
    Served(Exit),
    /// A warm host's case left something running, which may yet change its output.
    Unfit,
}

/// What a program may use before it is killed.
#[derive(Clone, Copy)]
pub struct Budget<'a> {
    pub cpu: Duration,
    /// CPU time plus time asleep. Waiting for a processor is left out, so load cannot spend it.
    pub wall: Duration,
    pub memory_bytes: u64,
    pub output_bytes: u64,
    pub cancel: Option<&'a AtomicBool>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Breach {
    Cpu,
    Wall,
    Memory,
    Processes,
    Output,
    Cancelled,
    Interrupted,
}

/// How a program reaches its end of a wire.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Plug {
    /// As a standard stream. Then both its input and its output must be.
    Standard,
    /// By opening the wire's address.
    Named,
}

/// What all the processes of a program are doing at one moment.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Activity {
    /// Running, or waiting for a processor or the disk.
    Busy,
    /// For another program, at a pipe.
    Waiting(Wait),
    Sleeping,
    /// Not busy, and the system does not say why.
    Unknown,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Wait {
    /// The same at two moments only if it was waiting all the time between.
    pub mark: u64,
    /// Whether no timer can wake any of its threads.
    pub is_certain: bool,
    pub is_writing: bool,
}

impl Activity {
    pub fn wait(&self) -> Option<Wait> {
        match *self {
            Self::Waiting(wait) => Some(wait),
            Self::Busy | Self::Sleeping | Self::Unknown => None,
        }
    }
}

impl Budget<'_> {
    pub fn called_off(&self) -> Option<Breach> {
        if interrupted() {
            return Some(Breach::Interrupted);
        }
        let cancelled = self.cancel.is_some_and(|flag| flag.load(Ordering::Relaxed));
        cancelled.then_some(Breach::Cancelled)
    }
}
