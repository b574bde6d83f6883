//! What the harness and a launcher say to each other: one line of JSON a message.

use std::io::{self, BufRead, BufReader, Write};
use std::os::unix::net::UnixStream;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::platform::{Exit, Opening};

#[derive(Serialize, Deserialize)]
pub(super) enum Order<L> {
    /// With whether its standard input and output are wires.
    Start(L, bool),
    /// Ignored if the process has already ended.
    Kill,
}

/// The one answer to each [`Order::Start`].
#[derive(Serialize, Deserialize)]
pub(super) enum Report {
    Ended(Exit, Vec<Opening>),
    NotStarted(String),
}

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
