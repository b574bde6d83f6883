//! A referee earns trust by listening, and by saying no to junk.

use std::sync::MutexGuard;
use std::time::Duration;

use anyhow::Result;

use super::Referee;
use super::call::Call;
use crate::event::Concern;
use crate::jury::checker::{MOST_LENIENT_CASES, junk_like};
use crate::jury::official::Role;
use crate::program::{Intake, Run};
use crate::testset::InteractorProtocol;

pub(super) const JUNK: &[u8] = b"junk\n";

/// For a run on junk. Many an interactor spins at the end of its input.
pub(super) const PATIENCE: Duration = Duration::from_millis(500);

#[derive(Default)]
pub(super) struct Trust {
    is_settled: bool,
    /// The cases on which it accepted junk.
    lenient_cases: usize,
    has_listened: bool,
    has_accepted: bool,
    has_handed_over: bool,
}

impl Referee {
    pub fn is_interactor(&self) -> bool {
        self.program.role == Role::Interactor
    }

    /// Fails if its rulings so far are no ground for verdicts.
    pub(in crate::jury) fn vouch(&self) -> Result<()> {
        let trust = self.trust();
        if self.runs > 1 && trust.has_accepted && !trust.has_handed_over {
            self.warn("never asked for a second run; to do so, it writes nextpass.in");
        }
        self.vouch_for(&trust)
    }

    /// Before a solution is blamed for what followed an acceptance.
    pub(super) fn vouch_for_its_ears(&self) -> Result<()> {
        let trust = self.trust();
        match trust.has_listened {
            true => Ok(()),
            false => self.vouch_for(&trust),
        }
    }

    pub(super) fn is_trusted(&self) -> bool {
        self.trust().is_settled
    }

    pub(super) fn saw_handover(&self) {
        self.trust().has_handed_over = true;
    }

    /// Until it is trusted, each last ruling is used to try it. `heard` is what it ruled on.
    pub(super) fn examine(
        &self,
        call: Call,
        is_accepted: bool,
        is_checked_later: bool,
        heard: &[u8],
    ) -> Result<()> {
        let mut trust = self.trust();
        trust.has_accepted |= is_accepted;
        if trust.is_settled {
            return Ok(());
        }
        // A manager's standard input is the test.
        let has_listened =
            |run: &Run| run.intake == Intake::Taken || call.protocol == InteractorProtocol::Cms;
        let mut is_lenient = false;
        for junk in with_another_end(heard).into_iter().chain(junk_like(heard)) {
            let run = call.read(&junk, Some(PATIENCE))?;
            trust.has_listened |= has_listened(&run);
            match call.score(&run).map(|score| score.earns()) {
                Some(false) if !has_listened(&run) => {
                    return Err(self.program.fault(&format!(
                        "says no without reading what the solution says: {}",
                        crate::jury::official::reason(&run)
                    )));
                }
                Some(false) => {
                    is_lenient = false;
                    break;
                }
                Some(true) => is_lenient = true,
                // One written in a hurry crashes on junk, which is no pass either.
                None => {}
            }
        }
        let leaves_it_to_the_checker = is_checked_later && trust.has_listened;
        trust.is_settled = !is_accepted || !is_lenient || leaves_it_to_the_checker;
        trust.lenient_cases += 1;
        if trust.lenient_cases >= MOST_LENIENT_CASES {
            self.vouch_for(&trust)?;
            trust.is_settled = true;
        }
        Ok(())
    }

    fn vouch_for(&self, trust: &Trust) -> Result<()> {
        if trust.is_settled || trust.lenient_cases == 0 {
            return Ok(());
        }
        if !trust.has_listened {
            return Err(self
                .program
                .fault("never reads what the solution says, so a pass would mean nothing"));
        }
        if self.terms.protocol.is_none() {
            return Err(self.program.fault(
                "accepts junk, so a pass would mean nothing. To say no, it must exit 1 (testlib) or \
                 43 (Kattis); or give a --checker for its log. If it is right as it is, state its \
                 protocol, as in testlib:judge.py",
            ));
        }
        self.warn("accepted junk on every case that it was tried on");
        Ok(())
    }

    fn warn(&self, what: &str) {
        let text = self.program.fault(what).to_string();
        self.program.events.warn(Concern::Checker, text);
    }

    fn trust(&self) -> MutexGuard<'_, Trust> {
        self.trust.lock().expect("no worker panics")
    }
}

/// A solution's own words with another last digit, which keeps to the protocol until the answer.
fn with_another_end(words: &[u8]) -> Option<Vec<u8>> {
    let at = words.iter().rposition(u8::is_ascii_digit)?;
    let mut words = words.to_vec();
    words[at] = if words[at] == b'1' { b'2' } else { b'1' };
    Some(words)
}
