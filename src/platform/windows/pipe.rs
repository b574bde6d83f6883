//! The harness's end of a one-way pipe, which never blocks. The program's end is an ordinary file.
//!
//! Only a named pipe can be read and written like that. An operation is left pending on it, and its
//! signal says when there is news.

use std::fs::File;
use std::io;
use std::os::windows::io::{AsRawHandle, OwnedHandle, RawHandle};
use std::ptr::{null, null_mut};

use windows_sys::Win32::Foundation::{
    ERROR_IO_INCOMPLETE, ERROR_IO_PENDING, ERROR_NO_DATA, ERROR_PIPE_CONNECTED, GetLastError,
};
use windows_sys::Win32::Storage::FileSystem::{
    FILE_FLAG_FIRST_PIPE_INSTANCE, FILE_FLAG_OVERLAPPED, PIPE_ACCESS_DUPLEX, ReadFile, WriteFile,
};
use windows_sys::Win32::System::IO::{CancelIoEx, GetOverlappedResult, OVERLAPPED};
use windows_sys::Win32::System::Pipes::{
    ConnectNamedPipe, CreateNamedPipeW, PIPE_REJECT_REMOTE_CLIENTS, PIPE_TYPE_BYTE,
};
use windows_sys::Win32::System::Threading::CreateEventW;
use windows_sys::core::BOOL;

use super::{own, wide};

const CHUNK: usize = 64 << 10;

pub(super) struct Pipe {
    /// What the program opens.
    pub name: String,
    handle: OwnedHandle,
    event: OwnedHandle,
    /// The system writes to these two while an operation is pending, so they never move.
    operation: Box<OVERLAPPED>,
    buffer: Vec<u8>,
    state: State,
}

// SAFETY: the only pointer in `operation` is the handle of `event`, which any thread may use.
unsafe impl Send for Pipe {}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Connecting,
    Free,
    Transferring,
    /// The program has closed its end.
    Broken,
}

impl Pipe {
    pub fn new() -> io::Result<Pipe> {
        let name = format!(r"\\.\pipe\whittle-{:032x}", rand::random::<u128>());
        // Both ways, since a runtime may open its end for more than it does with it.
        let access = PIPE_ACCESS_DUPLEX | FILE_FLAG_OVERLAPPED | FILE_FLAG_FIRST_PIPE_INSTANCE;
        let (kind, size) = (PIPE_TYPE_BYTE | PIPE_REJECT_REMOTE_CLIENTS, CHUNK as u32);
        let wide_name = wide(&name);
        // SAFETY: the name ends in a zero, the rest may be null, and both handles are new.
        let (handle, event) = unsafe {
            (
                own(CreateNamedPipeW(
                    wide_name.as_ptr(),
                    access,
                    kind,
                    1,
                    size,
                    size,
                    0,
                    null(),
                ))?,
                own(CreateEventW(null(), true.into(), false.into(), null()))?,
            )
        };
        let mut pipe = Pipe {
            name,
            handle,
            event,
            operation: Box::default(),
            buffer: Vec::new(),
            state: State::Free,
        };
        let (handle, operation) = pipe.prepare();
        // SAFETY: `operation` stays in place until it has ended, which `drop` makes sure of.
        let outcome = unsafe { ConnectNamedPipe(handle, operation) };
        pipe.state = match last_error(outcome) {
            ERROR_IO_PENDING => State::Connecting,
            0 | ERROR_PIPE_CONNECTED | ERROR_NO_DATA => State::Free,
            code => return Err(io::Error::from_raw_os_error(code.cast_signed())),
        };
        Ok(pipe)
    }

    /// The program's end, to become one of its standard streams.
    pub fn far_end(&self) -> io::Result<File> {
        File::options().read(true).write(true).open(&self.name)
    }

    /// To wait on, while an operation is pending.
    pub fn signal(&self) -> Option<RawHandle> {
        matches!(self.state, State::Connecting | State::Transferring)
            .then(|| self.event.as_raw_handle())
    }

    pub fn is_broken(&self) -> bool {
        self.state == State::Broken
    }

    /// What the program has written since the last call, up to a chunk.
    pub fn take(&mut self) -> Vec<u8> {
        let mut taken = Vec::new();
        // The last turn leaves a read pending, so that there is a signal to wait on.
        loop {
            if let Some(count) = self.finish() {
                taken.extend(&self.buffer[..count]);
            }
            if self.state != State::Free {
                return taken;
            }
            self.buffer.resize(CHUNK, 0);
            let (handle, operation) = self.prepare();
            let buffer = self.buffer.as_mut_ptr();
            // SAFETY: nothing touches the buffer or `operation` until the read has ended.
            self.begin(unsafe { ReadFile(handle, buffer, CHUNK as u32, null_mut(), operation) });
            if !taken.is_empty() {
                return taken;
            }
        }
    }

    /// Whether all that was given has gone into the pipe, or never can.
    pub fn is_ready(&mut self) -> bool {
        self.finish();
        matches!(self.state, State::Free | State::Broken)
    }

    /// Starts writing all the bytes, if the pipe [is ready](Pipe::is_ready) and unbroken.
    pub fn give(&mut self, bytes: Vec<u8>) {
        if self.state != State::Free || bytes.is_empty() {
            return;
        }
        self.buffer = bytes;
        let (handle, operation) = self.prepare();
        let (buffer, length) = (self.buffer.as_ptr(), self.buffer.len() as u32);
        // SAFETY: nothing touches the buffer or `operation` until the write has ended.
        self.begin(unsafe { WriteFile(handle, buffer, length, null_mut(), operation) });
    }

    fn prepare(&mut self) -> (RawHandle, *mut OVERLAPPED) {
        *self.operation = OVERLAPPED {
            hEvent: self.event.as_raw_handle(),
            ..OVERLAPPED::default()
        };
        (self.handle.as_raw_handle(), &raw mut *self.operation)
    }

    /// One that is done at once still sets the signal, and is finished like any other.
    fn begin(&mut self, outcome: BOOL) {
        self.state = match last_error(outcome) {
            0 | ERROR_IO_PENDING => State::Transferring,
            _ => State::Broken,
        };
    }

    /// Takes the result of the pending operation, if it has one: how many bytes were moved.
    fn finish(&mut self) -> Option<usize> {
        self.signal()?;
        let (handle, mut count) = (self.handle.as_raw_handle(), 0);
        // SAFETY: `operation` was started on this handle.
        let outcome =
            unsafe { GetOverlappedResult(handle, &*self.operation, &mut count, false.into()) };
        let next = match last_error(outcome) {
            ERROR_IO_INCOMPLETE => return None,
            0 => State::Free,
            _ => State::Broken,
        };
        let was = std::mem::replace(&mut self.state, next);
        (was == State::Transferring && next == State::Free).then_some(count as usize)
    }
}

/// 0 if the call that has just returned succeeded.
fn last_error(outcome: BOOL) -> u32 {
    match outcome {
        // SAFETY: the call only reads this thread's own state.
        0 => unsafe { GetLastError() },
        _ => 0,
    }
}

impl Drop for Pipe {
    /// The program can still read what is in the pipe, and then meets the end of its input.
    fn drop(&mut self) {
        if self.signal().is_some() {
            let handle = self.handle.as_raw_handle();
            // SAFETY: `operation` was started on this handle, and is freed only after this wait.
            unsafe {
                CancelIoEx(handle, &*self.operation);
                GetOverlappedResult(handle, &*self.operation, &mut 0, true.into());
            }
        }
    }
}
