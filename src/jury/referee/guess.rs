//! Which protocol an interactor speaks, when nobody has said.
//!
//! Kattis's exit codes are like no other's, and only a CMS manager prints a score. Junk usually
//! brings those out. An interactor that crashes on junk is taken for testlib's, and tried in the
//! others before a solution is blamed.

use std::sync::MutexGuard;

use anyhow::Result;

use super::Referee;
use super::call::Call;
use super::trust::{JUNK, PATIENCE};
use crate::jury::Attempt;
use crate::jury::checker::Score;
use crate::program::{Built, Close, Ending, Intake, Job, Recording, Run, Talk};
use crate::testset::Interaction;
use crate::testset::InteractorProtocol::{self, Cms, Kattis, Testlib};

/// How many failures may each be tried in the other protocols.
const MOST_DOUBTS: u32 = 3;

#[derive(Clone, Copy)]
pub(super) enum Guess {
    Untried,
    /// testlib's, with this many doubts left.
    Assumed(u32),
    Known(InteractorProtocol),
}

impl Guess {
    pub fn new(terms: &Interaction) -> Self {
        let needed = (terms.copies > 1).then_some(Cms);
        terms.protocol.or(needed).map_or(Self::Untried, Self::Known)
    }
}

impl Referee {
    /// As far as the cases so far have shown it.
    pub fn protocol(&self) -> Option<InteractorProtocol> {
        match *self.guess() {
            Guess::Untried => None,
            Guess::Assumed(_) => Some(Testlib),
            Guess::Known(protocol) => Some(protocol),
        }
    }

    pub(super) fn talk_in_its_protocol<'a>(
        &self,
        call: Call<'a>,
        solution: &Built,
        job: Job,
        recording: Recording,
    ) -> Result<(Call<'a>, Talk)> {
        let talk_in = |protocol| {
            let call = call.in_protocol(protocol);
            anyhow::Ok((
                call,
                call.talk(solution, job, recording, Attempt::default())?,
            ))
        };
        let doubts = match self.first_guess(call)? {
            Guess::Known(protocol) => return talk_in(protocol),
            Guess::Assumed(doubts) => doubts,
            Guess::Untried => unreachable!("it has just been tried"),
        };
        let (call, talk) = talk_in(Testlib)?;
        if speaks_kattis(&talk.interactor) {
            *self.guess() = Guess::Known(Kattis);
            return talk_in(Kattis);
        }
        if call.score_of(&talk).is_some_and(|score| score.earns()) {
            self.keep_doubts(0);
            return Ok((call, talk));
        }
        let is_slow = |run: &Run| matches!(run.ending, Ending::CpuLimit | Ending::WallLimit);
        let would_take_long = talk.solution.ending == Ending::CpuLimit
            || (talk.close == Close::InteractorFirst && is_slow(&talk.interactor));
        if doubts == 0 || would_take_long {
            return Ok((call, talk));
        }
        for protocol in [Kattis, Cms] {
            let (other, talk) = talk_in(protocol)?;
            let is_its_own = match protocol {
                Kattis => speaks_kattis(&talk.interactor),
                Cms | Testlib => other.score_of(&talk).is_some() && is_one_line(&talk.interactor),
            };
            if is_its_own {
                *self.guess() = Guess::Known(protocol);
                return Ok((other, talk));
            }
        }
        // A solution that fails by itself keeps an interactor from showing anything.
        if call.score_of(&talk).is_some() {
            self.keep_doubts(doubts - 1);
        }
        Ok((call, talk))
    }

    fn first_guess(&self, call: Call) -> Result<Guess> {
        let mut guess = self.guess();
        if let Guess::Untried = *guess {
            let on_junk = |protocol| {
                let call = call.in_protocol(protocol);
                let run = call.read(JUNK, Some(PATIENCE))?;
                anyhow::Ok((call.score(&run) == Some(Score::Fraction(0.0)), run))
            };
            let says_no_as = |protocol, is_sound: fn(&Run) -> bool| {
                on_junk(protocol).map(|(says_no, run)| says_no && is_sound(&run))
            };
            *guess = if speaks_kattis(&on_junk(Kattis)?.1) {
                Guess::Known(Kattis)
            } else if says_no_as(Cms, is_one_line)?
                && !says_no_as(Testlib, |run| run.intake == Intake::Taken)?
            {
                Guess::Known(Cms)
            } else {
                Guess::Assumed(MOST_DOUBTS)
            };
        }
        Ok(*guess)
    }

    fn keep_doubts(&self, most: u32) {
        if let Guess::Assumed(doubts) = &mut *self.guess() {
            *doubts = most.min(*doubts);
        }
    }

    fn guess(&self) -> MutexGuard<'_, Guess> {
        self.guess.lock().expect("no worker panics")
    }
}

fn speaks_kattis(run: &Run) -> bool {
    matches!(run.ending, Ending::Exited(42 | 43))
}

fn is_one_line(run: &Run) -> bool {
    !run.output.trim_ascii().contains(&b'\n')
}
