//! A one-way pipe from one launcher's program to another's.
//!
//! It is a FIFO with a name in both scratch folders, so that a warm host's fork and a CMS manager
//! can open it. The harness holds both of its ends too. So no writer meets a broken pipe, and no
//! reader meets the end of its input before [`Wire::hang_up`], which makes it certain who ended first.

use std::ffi::CString;
use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::fs::FileTypeExt;
use std::path::{Path, PathBuf};

use rustix::buffer::spare_capacity;
use rustix::event::{PollFd, PollFlags};
use rustix::fs::{Mode, OFlags, fcntl_setfl};
use rustix::io::Errno;

use super::{Launcher, remove_tree};
use crate::platform::Plug;

/// The FIFOs that become a program's standard streams. The warm hosts hold the same names.
pub(super) const INPUT_NAME: &str = ".whittle-in";
pub(super) const OUTPUT_NAME: &str = ".whittle-out";

const CHUNK: usize = 64 << 10;

pub struct Wire {
    /// What the writer and the reader open, if their plugs are [`Plug::Named`].
    pub addresses: [String; 2],
    source: Fifo,
    /// With a tap, the reader has a FIFO of its own, and the harness passes everything on.
    sink: Option<Fifo>,
    /// What was last taken from the source, and how much of that has been passed on.
    chunk: Vec<u8>,
    passed: usize,
    has_reader: bool,
    /// Nothing more can come from the source.
    is_dry: bool,
}

struct Fifo {
    path: PathBuf,
    reader: OwnedFd,
    writer: Option<OwnedFd>,
}

impl Wire {
    /// For the next runs of two launchers that have been reset. A tap shows all that is said, at
    /// the price of two more switches between processes.
    pub fn lay(
        (writer, out_plug): (&mut Launcher, Plug),
        (reader, in_plug): (&mut Launcher, Plug),
        is_tapped: bool,
    ) -> io::Result<Wire> {
        let addresses = [
            writer.plug_in(out_plug, OUTPUT_NAME),
            reader.plug_in(in_plug, INPUT_NAME),
        ];
        let source = Fifo::new(writer.scratch.path().join(&addresses[0]))?;
        let far_end = reader.scratch.path().join(&addresses[1]);
        let sink = if is_tapped {
            Some(Fifo::new(far_end)?)
        } else {
            std::fs::hard_link(&source.path, far_end)?;
            None
        };
        Ok(Wire {
            addresses,
            source,
            sink,
            chunk: Vec::new(),
            passed: 0,
            has_reader: true,
            is_dry: false,
        })
    }

    /// Moves what it can without waiting. Gives what the writer has newly said, if the wire is
    /// tapped or its reader is gone.
    pub fn carry(&mut self) -> io::Result<&[u8]> {
        self.pass_on()?;
        if !self.wants_more() {
            return Ok(&[]);
        }
        self.chunk.clear();
        self.chunk.reserve(CHUNK);
        self.passed = 0;
        match rustix::io::read(&self.source.reader, spare_capacity(&mut self.chunk)) {
            Ok(count) => self.is_dry = count == 0,
            Err(Errno::AGAIN | Errno::INTR) => {}
            Err(error) => return Err(error.into()),
        }
        self.pass_on()?;
        Ok(&self.chunk)
    }

    /// From now on the reader's input ends as soon as the writer has closed its end.
    pub fn hang_up(&mut self) {
        self.source.writer = None;
    }

    /// The reader has ended, so whatever is said from now on is taken and dropped. Gives what a
    /// tap had passed on in vain.
    pub fn lose_reader(&mut self) -> Vec<u8> {
        self.has_reader = false;
        let Some(sink) = &self.sink else {
            return Vec::new();
        };
        let mut unread = Vec::with_capacity(CHUNK);
        // It fails only if there is nothing.
        let _ = rustix::io::read(&sink.reader, spare_capacity(&mut unread));
        unread
    }

    /// The writer has ended.
    pub fn lose_writer(&mut self) {
        self.hang_up();
    }

    /// Frees a reader that opened its FIFO only after the last writer had left, and so waits for another.
    pub fn nudge(&self) {
        let fifo = self.sink.as_ref().unwrap_or(&self.source);
        if self.has_reader && fifo.writer.is_none() {
            // It fails only if a program has removed the name.
            let _ = open(&fifo.path, OFlags::WRONLY);
        }
    }

    /// What [`Wire::carry`] is waiting for.
    pub(super) fn interest(&self) -> Option<PollFd<'_>> {
        if self.wants_more() {
            return Some(PollFd::new(&self.source.reader, PollFlags::IN));
        }
        let writer = self.sink.as_ref()?.writer.as_ref()?;
        (self.passed < self.chunk.len()).then(|| PollFd::new(writer, PollFlags::OUT))
    }

    fn wants_more(&self) -> bool {
        let is_relaying = self.sink.is_some() && self.passed == self.chunk.len();
        !self.is_dry && (is_relaying || !self.has_reader)
    }

    fn pass_on(&mut self) -> io::Result<()> {
        let Some(sink) = self.sink.as_mut().filter(|_| self.has_reader) else {
            self.passed = self.chunk.len();
            return Ok(());
        };
        if let (Some(writer), rest @ [_, ..]) = (&sink.writer, &self.chunk[self.passed..]) {
            match rustix::io::write(writer, rest) {
                Ok(count) => self.passed += count,
                Err(Errno::AGAIN | Errno::INTR) => {}
                Err(error) => return Err(error.into()),
            }
        }
        if self.is_dry {
            sink.writer = None;
        }
        Ok(())
    }
}

impl Fifo {
    fn new(path: PathBuf) -> io::Result<Fifo> {
        let is_spared = path
            .symlink_metadata()
            .map(|file| file.file_type().is_fifo());
        if !matches!(is_spared, Ok(true)) {
            remove_tree(&path)?;
            let name = CString::new(path.as_os_str().as_encoded_bytes())?;
            // SAFETY: `name` is a C string that outlives the call.
            if unsafe { libc::mkfifo(name.as_ptr(), 0o600) } < 0 {
                return Err(io::Error::last_os_error());
            }
        }
        let reader = open(&path, OFlags::RDONLY)?;
        // A launcher that is just being started may have kept the last case's bytes alive.
        while rustix::io::read(&reader, &mut [0; 512]).is_ok_and(|count| count > 0) {}
        Ok(Fifo {
            reader,
            writer: Some(open(&path, OFlags::WRONLY)?),
            path,
        })
    }
}

/// Never waits for the other end.
fn open(path: &Path, access: OFlags) -> io::Result<OwnedFd> {
    let flags = access | OFlags::NONBLOCK | OFlags::NOFOLLOW | OFlags::CLOEXEC;
    Ok(rustix::fs::open(path, flags, Mode::empty())?)
}

/// The standard input and output of a program that is plugged in.
pub(super) fn standard_ends(scratch: &Path) -> io::Result<[OwnedFd; 2]> {
    let ends = [
        open(&scratch.join(INPUT_NAME), OFlags::RDONLY)?,
        open(&scratch.join(OUTPUT_NAME), OFlags::WRONLY)?,
    ];
    for end in &ends {
        fcntl_setfl(end, OFlags::empty())?;
    }
    Ok(ends)
}
