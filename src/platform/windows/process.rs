//! Starting a process inside a job, and asking after it.
//!
//! The standard library can only add a process to a job once it runs, which is too late.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::os::windows::io::{AsRawHandle, BorrowedHandle, OwnedHandle, RawHandle};
use std::path::{Path, PathBuf};
use std::ptr::{null, null_mut};
use std::sync::RwLock;
use std::time::Duration;
use std::{env, io};

use windows_sys::Win32::Foundation::{
    HANDLE, HANDLE_FLAG_INHERIT, SetHandleInformation, WAIT_OBJECT_0,
};
use windows_sys::Win32::System::ProcessStatus::{K32GetProcessMemoryInfo, PROCESS_MEMORY_COUNTERS};
use windows_sys::Win32::System::Threading::{
    CREATE_NEW_PROCESS_GROUP, CREATE_UNICODE_ENVIRONMENT, CreateProcessW,
    DeleteProcThreadAttributeList, EXTENDED_STARTUPINFO_PRESENT, GetExitCodeProcess,
    InitializeProcThreadAttributeList, LPPROC_THREAD_ATTRIBUTE_LIST, OpenProcess,
    PROC_THREAD_ATTRIBUTE_HANDLE_LIST, PROC_THREAD_ATTRIBUTE_JOB_LIST, PROCESS_INFORMATION,
    PROCESS_QUERY_LIMITED_INFORMATION, PROCESS_SYNCHRONIZE, PROCESS_VM_READ, STARTF_USESTDHANDLES,
    STARTUPINFOEXW, UpdateProcThreadAttribute, WaitForSingleObject,
};

use super::job::Job;
use super::{check, own, tool_folders, wide};
use crate::platform::Launch;

pub(super) struct Process(OwnedHandle);

/// A program inherits only the handles that are listed for it. A helper inherits all that may be
/// inherited, and would keep a program's pipe open, so it starts alone.
pub(super) static STARTING: RwLock<()> = RwLock::new(());

impl Process {
    /// `streams` are its standard input, output and error.
    pub fn start(
        launch: &Launch,
        folder: &Path,
        streams: [BorrowedHandle; 3],
        job: &Job,
    ) -> io::Result<Process> {
        let mut line = wide(command_line(&launch.command));
        let (environment, folder) = (environment(launch, folder), wide(folder));
        let _no_helper = STARTING.read();
        let [input, output, errors] = streams.map(inheritable);
        let copies = [input?, output?, errors?];
        let handles = copies.each_ref().map(AsRawHandle::as_raw_handle);
        let jobs = [job.handle().as_raw_handle()];
        let mut attributes = Attributes::new([
            (PROC_THREAD_ATTRIBUTE_HANDLE_LIST, &handles[..]),
            (PROC_THREAD_ATTRIBUTE_JOB_LIST, &jobs[..]),
        ])?;
        let mut start = STARTUPINFOEXW {
            lpAttributeList: attributes.list(),
            ..Default::default()
        };
        let basic = &mut start.StartupInfo;
        basic.cb = size_of::<STARTUPINFOEXW>() as u32;
        basic.dwFlags = STARTF_USESTDHANDLES;
        [basic.hStdInput, basic.hStdOutput, basic.hStdError] = handles;
        // In a group of its own it ignores Ctrl-C, which would look like a crash.
        let flags =
            CREATE_NEW_PROCESS_GROUP | CREATE_UNICODE_ENVIRONMENT | EXTENDED_STARTUPINFO_PRESENT;
        let mut started = PROCESS_INFORMATION::default();
        // SAFETY: every text ends in a zero and outlives the call, and both handles are new.
        unsafe {
            check(CreateProcessW(
                null(),
                line.as_mut_ptr(),
                null(),
                null(),
                true.into(),
                flags,
                environment.as_ptr().cast(),
                folder.as_ptr(),
                (&raw const start).cast(),
                &mut started,
            ))?;
            drop(own(started.hThread));
            own(started.hProcess).map(Process)
        }
    }

    /// Only to ask for its memory, and to wait for it. `None` if it is gone.
    pub fn with_id(id: u32) -> Option<Process> {
        let access = PROCESS_QUERY_LIMITED_INFORMATION | PROCESS_VM_READ | PROCESS_SYNCHRONIZE;
        // SAFETY: the handle is new.
        unsafe { own(OpenProcess(access, false.into(), id)) }
            .ok()
            .map(Process)
    }

    /// It is signalled once the process has ended.
    pub fn signal(&self) -> RawHandle {
        self.0.as_raw_handle()
    }

    pub fn ends_within(&self, time: Duration) -> bool {
        // SAFETY: the handle is open.
        unsafe { WaitForSingleObject(self.signal(), time.as_millis() as u32) == WAIT_OBJECT_0 }
    }

    /// `None` while it runs.
    pub fn exit_code(&self) -> Option<u32> {
        let mut code = 0;
        // SAFETY: the handle is open, and `code` outlives the call.
        let mut ask = || unsafe { GetExitCodeProcess(self.0.as_raw_handle(), &mut code) };
        (self.ends_within(Duration::ZERO) && ask() != 0).then_some(code)
    }

    /// Its largest working set so far, in bytes.
    pub fn peak_memory(&self) -> u64 {
        let mut counters = PROCESS_MEMORY_COUNTERS::default();
        let size = size_of_val(&counters) as u32;
        // SAFETY: the handle is open, and the structure has the size given.
        unsafe { K32GetProcessMemoryInfo(self.0.as_raw_handle(), &mut counters, size) };
        counters.PeakWorkingSetSize as u64
    }
}

fn inheritable(handle: BorrowedHandle) -> io::Result<OwnedHandle> {
    let copy = handle.try_clone_to_owned()?;
    let flag = HANDLE_FLAG_INHERIT;
    // SAFETY: the handle is open.
    check(unsafe { SetHandleInformation(copy.as_raw_handle(), flag, flag) })?;
    Ok(copy)
}

/// A list of a new process's attributes, which points into the handles that it was made from.
struct Attributes<'a>(Vec<usize>, std::marker::PhantomData<&'a [HANDLE]>);

impl<'a> Attributes<'a> {
    fn new<const N: usize>(values: [(u32, &'a [HANDLE]); N]) -> io::Result<Self> {
        let mut size = 0;
        // SAFETY: with no list, the call fails and gives the size of one.
        unsafe { InitializeProcThreadAttributeList(null_mut(), N as u32, 0, &mut size) };
        let mut room = vec![0; size.div_ceil(size_of::<usize>())];
        let list = room.as_mut_ptr().cast();
        // SAFETY: the room has that size, and a pointer's alignment.
        check(unsafe { InitializeProcThreadAttributeList(list, N as u32, 0, &mut size) })?;
        let attributes = Attributes(room, std::marker::PhantomData);
        for (attribute, handles) in values {
            let (value, size) = (handles.as_ptr().cast(), size_of_val(handles));
            // SAFETY: the list has room for it, and the handles outlive the list.
            check(unsafe {
                UpdateProcThreadAttribute(
                    list,
                    0,
                    attribute as usize,
                    value,
                    size,
                    null_mut(),
                    null(),
                )
            })?;
        }
        Ok(attributes)
    }

    fn list(&mut self) -> LPPROC_THREAD_ATTRIBUTE_LIST {
        self.0.as_mut_ptr().cast()
    }
}

impl Drop for Attributes<'_> {
    fn drop(&mut self) {
        // SAFETY: the list was initialised.
        unsafe { DeleteProcThreadAttributeList(self.list()) };
    }
}

/// The line that a C runtime splits into these words again.
fn command_line(words: &[String]) -> String {
    let quoted = |word: &String| {
        // MinGW's runtime would expand a bare wildcard, and a batch file obey a bare operator.
        if !word.is_empty()
            && !word.contains(|c: char| c.is_whitespace() || "\"'*?&|<>^()".contains(c))
        {
            return word.clone();
        }
        // Backslashes are doubled only where a quote follows them.
        let doubled = |part: &str| {
            let backslashes = part.len() - part.trim_end_matches('\\').len();
            part.to_owned() + &"\\".repeat(backslashes)
        };
        let parts: Vec<_> = word.split('"').map(doubled).collect();
        format!("\"{}\"", parts.join("\\\""))
    };
    let program = format!("\"{}\"", words[0].replace('/', "\\"));
    let words = [program].into_iter().chain(words[1..].iter().map(quoted));
    words.collect::<Vec<_>>().join(" ")
}

/// The block of variables, sorted without regard to letter case as Windows wants it.
fn environment(launch: &Launch, folder: &Path) -> Vec<u16> {
    let temporary = ["TMP", "TEMP", "TMPDIR"].map(|name| (name.into(), folder.into()));
    let given = launch.environment.iter();
    let all = env::vars_os()
        .chain(temporary)
        .chain(search_path(launch.command[0].as_ref()).map(|path| ("PATH".into(), path)))
        .chain(given.map(|(name, value)| (name.into(), value.into())));
    let by_name: BTreeMap<OsString, OsString> = all
        .map(|(name, value): (OsString, _)| {
            let line = [&*name, &value].join(OsStr::new("="));
            (name.to_ascii_uppercase(), line)
        })
        .collect();
    by_name.values().flat_map(wide).chain([0]).collect()
}

/// A compiler's parts need the DLLs beside it, and so does an executable that an IDE built with it.
fn search_path(program: &Path) -> Option<OsString> {
    let usual = env::var_os("PATH").unwrap_or_default();
    let own = program.parent().map(PathBuf::from).into_iter();
    let folders = own.chain(env::split_paths(&usual));
    env::join_paths(folders.chain(tool_folders().iter().cloned())).ok()
}
