//! A job object: a program and all that it starts, counted and ended together.
//!
//! Only Whittle holds its handle, so the system ends them when Whittle ends, however that happens.

use std::io;
use std::os::windows::io::{AsHandle, AsRawHandle, BorrowedHandle, OwnedHandle};
use std::ptr::{null, null_mut};
use std::time::{Duration, Instant};

use windows_sys::Win32::System::JobObjects::{
    CreateJobObjectW, JOB_OBJECT_LIMIT_ACTIVE_PROCESS, JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION,
    JOB_OBJECT_LIMIT_JOB_MEMORY, JOB_OBJECT_LIMIT_JOB_TIME, JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE,
    JOBOBJECT_BASIC_ACCOUNTING_INFORMATION, JOBOBJECT_EXTENDED_LIMIT_INFORMATION,
    JOBOBJECTINFOCLASS, JobObjectBasicAccountingInformation, JobObjectBasicProcessIdList,
    JobObjectExtendedLimitInformation, QueryInformationJobObject, SetInformationJobObject,
    TerminateJobObject,
};

use super::process::Process;
use super::{NANOSECONDS_A_UNIT, check, duration_of, own};
use crate::platform::Launch;
use crate::platform::meter::MOST_PROCESSES;

/// A job's limit counts memory that was asked for and never touched, which judges give for free.
const LEAST_MEMORY_BACKSTOP: u64 = 4 << 30;

/// The system refuses a process past this many, by when a sample finds too many.
const PROCESS_BACKSTOP: usize = 2 * MOST_PROCESSES;

/// How long killed processes are waited for.
const DYING_TIME: Duration = Duration::from_secs(5);

pub(super) struct Job(OwnedHandle);

/// `JOBOBJECT_BASIC_PROCESS_ID_LIST`, with room for its list.
#[repr(C)]
struct Members {
    assigned: u32,
    listed: u32,
    ids: [usize; PROCESS_BACKSTOP],
}

impl Job {
    pub fn new(launch: &Launch) -> io::Result<Job> {
        // SAFETY: both arguments may be null, and the handle is new.
        let job = Job(unsafe { own(CreateJobObjectW(null(), null())) }?);
        let memory = launch.memory_backstop.max(LEAST_MEMORY_BACKSTOP);
        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION {
            JobMemoryLimit: memory.try_into().unwrap_or(usize::MAX),
            ..Default::default()
        };
        let basic = &mut limits.BasicLimitInformation;
        basic.ActiveProcessLimit = PROCESS_BACKSTOP as u32;
        basic.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
            | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION
            | JOB_OBJECT_LIMIT_ACTIVE_PROCESS
            | JOB_OBJECT_LIMIT_JOB_MEMORY;
        let units = |cpu: Duration| i64::try_from(cpu.as_nanos() / u128::from(NANOSECONDS_A_UNIT));
        if let Some(Ok(units)) = launch.cpu_backstop.map(units) {
            basic.LimitFlags |= JOB_OBJECT_LIMIT_JOB_TIME;
            basic.PerJobUserTimeLimit = units;
        }
        // SAFETY: the structure is the one for that class, and has the size given.
        check(unsafe {
            SetInformationJobObject(
                job.0.as_raw_handle(),
                JobObjectExtendedLimitInformation,
                (&raw const limits).cast(),
                size_of_val(&limits) as u32,
            )
        })?;
        Ok(job)
    }

    pub fn handle(&self) -> BorrowedHandle<'_> {
        self.0.as_handle()
    }

    /// Of all its processes, living and ended.
    pub fn cpu(&self) -> Duration {
        let mut totals = JOBOBJECT_BASIC_ACCOUNTING_INFORMATION::default();
        // SAFETY: the structure is the one for that class.
        unsafe { self.query(JobObjectBasicAccountingInformation, &mut totals) };
        duration_of((totals.TotalUserTime + totals.TotalKernelTime).cast_unsigned())
    }

    /// Its living processes.
    pub fn members(&self) -> Vec<Process> {
        let mut members = Members {
            assigned: 0,
            listed: 0,
            ids: [0; PROCESS_BACKSTOP],
        };
        // SAFETY: the structure has the layout for that class.
        unsafe { self.query(JobObjectBasicProcessIdList, &mut members) };
        let ids = members.ids.iter().take(members.listed as usize);
        ids.filter_map(|&id| Process::with_id(id as u32)).collect()
    }

    /// Kills them all. A kill takes effect later, so it waits until none holds a file.
    pub fn end(&self) {
        let members = self.members();
        // SAFETY: the handle is open.
        unsafe { TerminateJobObject(self.0.as_raw_handle(), 1) };
        let deadline = Instant::now() + DYING_TIME;
        for member in members.into_iter().chain(self.members()) {
            member.ends_within(deadline.saturating_duration_since(Instant::now()));
        }
    }

    /// It fails only for a bad handle or class, and `answer` then stays as it was.
    ///
    /// # Safety
    ///
    /// `T` must have the layout that the class fills in.
    unsafe fn query<T>(&self, class: JOBOBJECTINFOCLASS, answer: &mut T) {
        let (job, size) = (self.0.as_raw_handle(), size_of::<T>() as u32);
        // SAFETY: no more than `size` bytes are written, and the caller vouches for their layout.
        unsafe {
            QueryInformationJobObject(job, class, (&raw mut *answer).cast(), size, null_mut())
        };
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        self.end();
    }
}
