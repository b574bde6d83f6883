//! The standard streams of a launcher's programs, and the pipes of a warm host.
//!
//! Input and output are files in memory, so nothing can deadlock and unread input is no error.
//! Standard error is a pipe, so a flood of it meets no limit on the size of files.

use std::fs::File;
use std::io::{self, IoSlice, IoSliceMut, PipeReader, PipeWriter, Read, Seek};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::fs::FileExt;
use std::os::unix::net::UnixStream;

use rustix::io::{FdFlags, fcntl_setfd, ioctl_fionbio};
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags, recvmsg, sendmsg,
};

use super::{mark_unread, was_read};
use crate::platform::StreamEnds;

/// Room for the most files that are passed at once.
const SPACE: usize = rustix::cmsg_space!(ScmRights(5));

/// The harness's ends.
pub(super) struct Streams {
    input: File,
    output: File,
    pub errors: PipeReader,
    pub requests: PipeWriter,
    pub replies: PipeReader,
}

/// The launcher's ends.
pub(super) struct ProgramStreams {
    pub input: OwnedFd,
    pub output: OwnedFd,
    pub errors: OwnedFd,
    pub requests: OwnedFd,
    pub replies: OwnedFd,
}

impl Streams {
    /// Makes the streams and sends their other ends to the launcher behind `socket`.
    pub fn share(socket: &UnixStream) -> io::Result<Streams> {
        let (input, output) = (nameless_file()?, nameless_file()?);
        let (errors, their_errors) = io::pipe()?;
        let (their_requests, requests) = io::pipe()?;
        let (replies, their_replies) = io::pipe()?;
        ioctl_fionbio(&errors, true)?;

        let theirs = [
            input.as_fd(),
            output.as_fd(),
            their_errors.as_fd(),
            their_requests.as_fd(),
            their_replies.as_fd(),
        ];
        send_files(socket, &theirs)?;
        Ok(Streams {
            input,
            output,
            errors,
            requests,
            replies,
        })
    }

    /// Sets the next run's input and forgets the last run's output.
    pub fn reset(&mut self, input: &[u8]) -> io::Result<()> {
        self.input.write_all_at(input, 0)?;
        // Truncating costs ten times as much as asking.
        if self.input.metadata()?.len() > input.len() as u64 {
            self.input.set_len(input.len() as u64)?;
        }
        self.input.rewind()?;
        mark_unread(&self.input)?;
        self.output.set_len(0)?;
        self.output.rewind()
    }

    /// The offset tells of most programs; some map the input, or open it again by a name.
    pub fn input_was_read(&self) -> io::Result<bool> {
        Ok((&self.input).stream_position()? > 0 || was_read(&self.input)?)
    }

    pub fn output_size(&self) -> io::Result<u64> {
        Ok(self.output.metadata()?.len())
    }

    pub fn read_output(&self, at_most: u64) -> io::Result<Vec<u8>> {
        let mut output = vec![0; self.output_size()?.min(at_most) as usize];
        self.output.read_exact_at(&mut output, 0)?;
        Ok(output)
    }

    /// Takes what is waiting on standard error, but never chases a flood.
    pub fn drain_errors(&mut self, ends: &mut StreamEnds) {
        const LARGEST_PIPE: usize = 1 << 20;
        let mut chunk = [0; 1 << 14];
        for _ in 0..LARGEST_PIPE / chunk.len() {
            let count = self.errors.read(&mut chunk).unwrap_or(0);
            ends.push(&chunk[..count]);
            if count < chunk.len() {
                break;
            }
        }
    }
}

impl ProgramStreams {
    pub fn receive(socket: &UnixStream) -> io::Result<ProgramStreams> {
        let [input, output, errors, requests, replies] = receive_files(socket)?;
        Ok(ProgramStreams {
            input,
            output,
            errors,
            requests,
            replies,
        })
    }
}

pub(super) fn send_files(socket: &UnixStream, files: &[BorrowedFd]) -> io::Result<()> {
    let mut space = [MaybeUninit::uninit(); SPACE];
    let mut rights = SendAncillaryBuffer::new(&mut space);
    rights.push(SendAncillaryMessage::ScmRights(files));
    let byte = [IoSlice::new(&[0])];
    Ok(sendmsg(socket, &byte, &mut rights, SendFlags::empty()).map(drop)?)
}

pub(super) fn receive_files<const N: usize>(socket: &UnixStream) -> io::Result<[OwnedFd; N]> {
    let mut space = [MaybeUninit::uninit(); SPACE];
    let mut rights = RecvAncillaryBuffer::new(&mut space);
    let mut byte = [0];
    let mut parts = [IoSliceMut::new(&mut byte)];
    recvmsg(socket, &mut parts, &mut rights, RecvFlags::empty())?;
    let Some(RecvAncillaryMessage::ScmRights(received)) = rights.drain().next() else {
        return Err(io::ErrorKind::InvalidData.into());
    };
    let received: Vec<OwnedFd> = received.collect();
    for file in &received {
        fcntl_setfd(file, FdFlags::CLOEXEC)?;
    }
    Ok(received
        .try_into()
        .map_err(|_| io::ErrorKind::InvalidData)?)
}

fn nameless_file() -> io::Result<File> {
    #[cfg(target_os = "linux")]
    if super::is_full_linux() {
        return Ok(rustix::fs::memfd_create("whittle", rustix::fs::MemfdFlags::CLOEXEC)?.into());
    }
    tempfile::tempfile()
}
