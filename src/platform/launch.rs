//! What the harness and a launcher say to each other: one line of JSON a message.

use std::io::{self, BufRead, BufReader, Write};
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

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
    /// Whether the process is a warm host, and so is given the request and reply pipes.
    pub is_host: bool,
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
    Signalled(i32),
    /// The kernel enforced [`Launch::file_bytes`].
    FileTooLarge,
}

impl Status {
    /// Reads the status word of `wait`.
    pub fn from_raw(raw: i32) -> Status {
        if libc::WIFEXITED(raw) {
            Status::Exited(libc::WEXITSTATUS(raw))
        } else if libc::WTERMSIG(raw) == libc::SIGXFSZ {
            Status::FileTooLarge
        } else {
            Status::Signalled(libc::WTERMSIG(raw))
        }
    }

    pub fn is_segfault(self) -> bool {
        self == Status::Signalled(libc::SIGSEGV)
    }
}

#[derive(Serialize, Deserialize)]
pub(super) enum Order<L> {
    Start(L),
    /// Ignored if the process has already ended.
    Kill,
}

/// The one answer to each [`Order::Start`]: the exit, or why the process did not start.
pub(super) type Report = Result<Exit, String>;

pub(super) struct Channel(BufReader<UnixStream>);

impl Channel {
    pub fn new(socket: UnixStream) -> Channel {
        Channel(BufReader::new(socket))
    }

    pub fn socket(&self) -> &UnixStream {
        self.0.get_ref()
    }

    /// Whether a message has been read ahead, which `poll` would not see.
    pub fn has_pending(&self) -> bool {
        !self.0.buffer().is_empty()
    }

    pub fn send(&self, message: &impl Serialize) -> io::Result<()> {
        let mut line = serde_json::to_vec(message)?;
        line.push(b'\n');
        self.socket().write_all(&line)
    }

    pub fn receive<T: DeserializeOwned>(&mut self) -> io::Result<T> {
        let mut line = String::new();
        if self.0.read_line(&mut line)? == 0 {
            return Err(io::Error::other("the launcher process was killed"));
        }
        Ok(serde_json::from_str(&line)?)
    }
}
