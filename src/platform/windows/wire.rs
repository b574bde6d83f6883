//! A one-way connection from one launcher's program to another's.
//!
//! Each has a pipe of its own, and the harness passes everything on. So no writer meets a broken
//! pipe, and no reader meets the end of its input before [`Wire::hang_up`], which makes it certain
//! who ended first.

use std::io;
use std::os::windows::io::RawHandle;

use super::Launcher;
use super::pipe::Pipe;
use crate::platform::Plug;

pub struct Wire {
    /// What the writer and the reader open, if their plugs are [`Plug::Named`].
    pub addresses: [String; 2],
    source: Pipe,
    /// `None` once the reader is gone, or has had all that there is.
    sink: Option<Pipe>,
    said: Vec<u8>,
    /// Taken from the source, and waiting for the sink to be ready.
    held: Vec<u8>,
    is_hung_up: bool,
}

impl Wire {
    /// For the next runs of two launchers that have been reset. It is always tapped.
    pub fn lay(
        (writer, out_plug): (&mut Launcher, Plug),
        (reader, in_plug): (&mut Launcher, Plug),
        _is_tapped: bool,
    ) -> io::Result<Wire> {
        let (source, sink) = (Pipe::new()?, Pipe::new()?);
        writer.plug_output(out_plug, &source)?;
        reader.plug_input(in_plug, &sink)?;
        Ok(Wire {
            addresses: [source.name.clone(), sink.name.clone()],
            source,
            sink: Some(sink),
            said: Vec::new(),
            held: Vec::new(),
            is_hung_up: false,
        })
    }

    /// Moves what it can without waiting. Gives what the writer has newly said.
    pub fn carry(&mut self) -> io::Result<&[u8]> {
        self.pass_on();
        self.said.clear();
        if self.held.is_empty() {
            self.said = self.source.take();
            self.held.clone_from(&self.said);
            self.pass_on();
        }
        Ok(&self.said)
    }

    /// From now on the reader's input ends as soon as the writer has closed its end.
    pub fn hang_up(&mut self) {
        self.is_hung_up = true;
        self.pass_on();
    }

    /// The reader has ended, so whatever is said from now on is taken and dropped. Gives what
    /// never reached its pipe; what lay unread in that is gone.
    pub fn lose_reader(&mut self) -> Vec<u8> {
        self.sink = None;
        std::mem::take(&mut self.held)
    }

    /// The writer has ended, so if it never opened its pipe, it never will.
    pub fn lose_writer(&mut self) {
        // It fails if the writer did open it.
        drop(self.source.far_end());
        self.hang_up();
    }

    /// No reader waits for a writer here.
    pub fn nudge(&self) {}

    /// What [`Wire::carry`] is waiting for.
    pub(super) fn signals(&self) -> impl Iterator<Item = RawHandle> {
        let source = self.source.signal().filter(|_| self.held.is_empty());
        source
            .into_iter()
            .chain(self.sink.as_ref().and_then(Pipe::signal))
    }

    fn pass_on(&mut self) {
        let Some(sink) = &mut self.sink else {
            return self.held.clear();
        };
        if sink.is_ready() {
            sink.give(std::mem::take(&mut self.held));
        }
        if self.is_hung_up && self.source.is_broken() && self.held.is_empty() && sink.is_ready() {
            self.sink = None;
        }
    }
}
