//! Running an interactor and a solution together, each on the other's output.
//!
//! Recording a conversation makes each exchange about twice as slow. So a warm one is not
//! recorded, and a cold one only while it is short; the caller asks again if it needs the rest.

mod party;
mod table;

use std::sync::atomic::Ordering::Relaxed;

use super::turns::Turn;
use super::{Ending, Job, Run, RunError, Runner, Transcript};
use crate::program::build::FileUse;
use party::Party;
use table::{Setback, Table};

#[derive(Clone, Copy)]
pub struct Meeting<'a> {
    pub interactor: Job<'a>,
    /// For each copy. It has no input.
    pub solution: Job<'a>,
    pub seating: Seating,
    pub recording: Recording,
    /// Whether the solution's end still matters, after the interactor has ended like this.
    pub is_accepting: &'a dyn Fn(&Run) -> bool,
}

#[derive(Clone, Copy)]
pub enum Seating {
    /// Each side's standard output is the other's standard input.
    Standard,
    /// The interactor's first arguments are a pair of pipes for each copy: from it, and to it.
    /// One of several copies gets its index as the last argument.
    Fifos {
        copies: usize,
        /// Whether a copy's first arguments are its pipes too: from the interactor, and to it.
        on_both_sides: bool,
    },
}

#[derive(Clone, Copy, PartialEq)]
pub enum Recording {
    /// Like `WhileShort`, unless the solution starts warm.
    WhenCold,
    WhileShort,
    Whole,
}

pub struct Talk {
    pub interactor: Run,
    /// The first copy that failed, or else any, with the CPU time of them all.
    pub solution: Run,
    pub close: Close,
    pub transcript: Option<Transcript>,
    /// Whether the solution said something that came too late for the interactor.
    pub has_leftovers: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Close {
    /// The interactor ended of its own accord, with some of the solution still running or failed.
    InteractorFirst,
    /// The interactor ended after every copy had ended well.
    SolutionFirst,
    /// The solution failed while the interactor still wanted more, so that its end says nothing.
    SolutionFailed,
    /// Each waited for the other, and both were stopped.
    Deadlock { is_writing: bool },
}

impl Runner {
    /// This program is the solution.
    pub fn converse(&self, interactor: &Runner, meeting: &Meeting) -> Result<Talk, RunError> {
        let no_files = FileUse::default();
        let case = self.case(&meeting.solution, &no_files);
        let mut meeting = *meeting;
        let talk = {
            let _turn = Turn::shared(&case.allowance.budget())?;
            self.talk_until_told(interactor, meeting)?
        };
        let is_doubtful = meeting.solution.patience.is_none()
            && match talk.close {
                Close::Deadlock { .. } => false,
                Close::InteractorFirst if !(meeting.is_accepting)(&talk.interactor) => false,
                _ => self.may_be_due_to_load(&talk.solution, &case),
            };
        if !is_doubtful {
            return Ok(talk);
        }
        let _turn = Turn::alone(&case.allowance.budget())?;
        meeting.solution.cold = true;
        let rerun = self.talk_until_told(interactor, meeting)?;
        self.known_to_sleep
            .fetch_or(rerun.solution.ending == Ending::WallLimit, Relaxed);
        Ok(rerun)
    }

    /// Each setback rules itself out, so this ends.
    fn talk_until_told(&self, interactor: &Runner, mut meeting: Meeting) -> Result<Talk, RunError> {
        loop {
            match self.talk(interactor, &meeting) {
                Ok(talk) => return Ok(talk),
                Err(Setback::Trouble(error)) => return Err(error),
                Err(Setback::TooLongToRecord) => self.is_talkative.store(true, Relaxed),
                Err(Setback::NeedsPlainStart) => {
                    (meeting.interactor.cold, meeting.solution.cold) = (true, true);
                }
            }
        }
    }

    fn talk(&self, interactor: &Runner, meeting: &Meeting) -> Result<Talk, Setback> {
        let no_files = FileUse::default();
        let count = match meeting.seating {
            Seating::Standard => 1,
            Seating::Fifos { copies, .. } => copies,
        };
        let mut parties = vec![Party::seat(interactor, &meeting.interactor, &no_files)?];
        for _ in 0..count {
            parties.push(Party::seat(self, &meeting.solution, &no_files)?);
        }
        let is_recorded = match meeting.recording {
            Recording::WhenCold if parties[1].is_warm() => false,
            Recording::WhenCold | Recording::WhileShort => !self.is_talkative.load(Relaxed),
            Recording::Whole => true,
        };
        Table::open(parties, meeting, is_recorded)?.hold()
    }
}
