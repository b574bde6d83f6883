//! One conversation, from its start until every party has ended.
//!
//! The outcome must not depend on which process the system runs first. So when the solution fails,
//! the interactor is not told. Either it ends all the same, and its word stands, or it comes to
//! wait for more, and the solution's failure stands.

use std::time::{Duration, Instant};

use super::party::Party;
use super::{Close, Meeting, Recording, Seating, Talk};
use crate::platform::{self, Activity, Breach, Event, Plug, Wire};
use crate::program::run::{Ending, Run, RunError, Speaker, Transcript, Voice};

const INTERACTOR: usize = 0;

/// How many pieces a tap passes on before the conversation counts as long.
const LONG: u64 = 2000;

/// How long those whose end no longer matters get to end by themselves, which spares a warm host.
const GRACE: Duration = Duration::from_millis(30);

/// How long everyone must stand still, if a timer might yet wake one: to move on, and to blame.
const PAUSE: Duration = Duration::from_millis(100);
const STANDSTILL: Duration = Duration::from_millis(400);

/// Why a conversation was broken off.
pub(super) enum Setback {
    NeedsPlainStart,
    TooLongToRecord,
    Trouble(RunError),
}

pub(super) struct Table<'a> {
    meeting: &'a Meeting<'a>,
    /// The interactor, then the copies of the solution.
    parties: Vec<Party<'a>>,
    links: Vec<Link>,
    transcript: Option<Transcript>,
    pieces: u64,
    has_leftovers: bool,
    first_failed: Option<usize>,
    close: Option<Close>,
    /// When the outcome was settled, and the rest were asked to leave.
    dismissed: Option<Instant>,
    /// What all were doing when they last stood still, and for how long they have.
    stillness: Option<(Vec<Activity>, Duration)>,
    pieces_at_last_look: u64,
}

/// The wires of one copy.
struct Link {
    /// By [`Speaker`].
    wires: [Wire; 2],
    /// By the solution, since the jury last spoke. A long conversation is no flood.
    bytes_said: u64,
    /// Over so many of the wires, the speaker can now end the other's input by closing its output.
    released: usize,
}

impl<'a> Table<'a> {
    pub fn open(
        mut parties: Vec<Party<'a>>,
        meeting: &'a Meeting<'a>,
        is_recorded: bool,
    ) -> Result<Self, Setback> {
        let named_if = |is_named| {
            if is_named {
                Plug::Named
            } else {
                Plug::Standard
            }
        };
        let (jury_plug, plug) = match meeting.seating {
            Seating::Standard => (Plug::Standard, Plug::Standard),
            Seating::Fifos { on_both_sides, .. } => (Plug::Named, named_if(on_both_sides)),
        };
        let (interactor, copies) = parties.split_first_mut().expect("there is an interactor");
        let are_several = copies.len() > 1;
        let (mut links, mut jury_words) = (Vec::new(), Vec::new());
        for (index, copy) in copies.iter_mut().enumerate() {
            let (jury, own) = (interactor.launcher(), copy.launcher());
            let down = Wire::lay((jury, jury_plug), (own, plug), is_recorded)?;
            let up = Wire::lay((own, plug), (jury, jury_plug), is_recorded)?;
            let mut words = Vec::new();
            if jury_plug == Plug::Named {
                jury_words.extend([up.addresses[1].clone(), down.addresses[0].clone()]);
            }
            if plug == Plug::Named {
                words.extend([down.addresses[1].clone(), up.addresses[0].clone()]);
            }
            words.extend(are_several.then(|| index.to_string()));
            copy.start(words)?;
            links.push(Link {
                wires: [down, up],
                bytes_said: 0,
                released: 0,
            });
        }
        interactor.start(jury_words)?;
        Ok(Self {
            meeting,
            parties,
            links,
            transcript: is_recorded.then(Transcript::default),
            pieces: 0,
            has_leftovers: false,
            first_failed: None,
            close: None,
            dismissed: None,
            stillness: None,
            pieces_at_last_look: 0,
        })
    }

    pub fn hold(mut self) -> Result<Talk, Setback> {
        let outcome = self.see_it_out();
        let allowance = self.parties[1].case.allowance;
        let runs: Vec<_> = self.parties.into_iter().map(Party::leave).collect();
        outcome?;
        let mut runs: Vec<Run> = runs.into_iter().flatten().collect();
        let copies = &runs[1..];
        let (count, cpu) = (copies.len(), copies.iter().map(|run| run.cpu).sum());
        let memory_kib = copies.iter().map(|run| run.memory_kib).max();
        let warm = copies.iter().any(|run| run.warm);
        let mut solution = runs.swap_remove(self.first_failed.unwrap_or(1));
        if solution.ending == Ending::Exited(0) && allowance.is_exceeded_by_copies(count, cpu) {
            solution.ending = Ending::CpuLimit;
        }
        if let Some(transcript) = &self.transcript {
            solution.output = transcript.words(Speaker::Solution).to_vec();
        }
        Ok(Talk {
            interactor: runs.swap_remove(INTERACTOR),
            solution: Run {
                cpu,
                memory_kib: memory_kib.unwrap_or(0),
                warm,
                ..solution
            },
            close: self.close.expect("the interactor has ended"),
            transcript: self.transcript,
            has_leftovers: self.has_leftovers,
        })
    }

    fn running(&self) -> Vec<usize> {
        let places = 0..self.parties.len();
        places.filter(|&it| self.parties[it].is_running()).collect()
    }

    fn see_it_out(&mut self) -> Result<(), Setback> {
        loop {
            let running = self.running();
            let Some(&first) = running.first() else {
                return self.carry();
            };
            let launchers = self.parties.iter_mut().filter(|it| it.is_running());
            let wires = self.links.iter().flat_map(|link| &link.wires);
            let events = platform::wait_for_any(launchers.map(Party::launcher).collect(), wires)?;
            self.carry()?;
            for (index, event) in events {
                self.end(running[index], event)?;
            }
            if let Some(error) = self.parties[1].budget().called_off() {
                return Err(RunError::called_off(error).expect("it is one").into());
            }
            self.stem_floods()?;
            if self.parties[first].is_running() && self.parties[first].launcher().is_due() {
                self.look()?;
            }
        }
    }

    fn carry(&mut self) -> Result<(), Setback> {
        let are_several = self.links.len() > 1;
        let is_unheard = !self.parties[INTERACTOR].is_running();
        for (index, link) in self.links.iter_mut().enumerate() {
            for speaker in [Speaker::Jury, Speaker::Solution] {
                let said = link.wires[speaker as usize].carry()?;
                if said.is_empty() {
                    continue;
                }
                self.pieces += 1;
                if speaker == Speaker::Solution {
                    link.bytes_said += said.len() as u64;
                    self.has_leftovers |= is_unheard && !said.trim_ascii().is_empty();
                } else {
                    link.bytes_said = 0;
                }
                // What follows the outcome would only push it out of view.
                if let (Some(transcript), None) = (&mut self.transcript, self.dismissed) {
                    let copy = are_several.then_some(index);
                    transcript.say(Voice { speaker, copy }, said);
                }
            }
        }
        let is_long = self.pieces > LONG && self.close.is_none() && self.first_failed.is_none();
        match is_long && self.transcript.is_some() && self.meeting.recording != Recording::Whole {
            true => Err(Setback::TooLongToRecord),
            false => Ok(()),
        }
    }

    fn stem_floods(&mut self) -> Result<(), Setback> {
        for place in 1..self.parties.len() {
            let party = &self.parties[place];
            if party.is_running() && self.links[place - 1].bytes_said > party.budget().output_bytes
            {
                self.stop(place, Breach::Output)?;
            }
        }
        Ok(())
    }

    fn stop(&mut self, place: usize, breach: Breach) -> Result<(), Setback> {
        let event = self.parties[place].launcher().stop(breach)?;
        self.end(place, event)
    }

    fn end(&mut self, place: usize, event: Event) -> Result<(), Setback> {
        let was_stopped = matches!(event, Event::Ended(_, Some(_)));
        let run = self.parties[place].end(event)?;
        self.stillness = None;
        if place == INTERACTOR {
            let is_accepting = (self.meeting.is_accepting)(run);
            self.lose_interactor(is_accepting);
        } else {
            let ending = run.ending;
            self.lose_copy(place, ending, was_stopped);
        }
        Ok(())
    }

    fn lose_interactor(&mut self, is_accepting: bool) {
        let is_last = self.running().is_empty() && self.first_failed.is_none();
        self.close.get_or_insert(match is_last {
            true => Close::SolutionFirst,
            false => Close::InteractorFirst,
        });
        for Link { wires, .. } in &mut self.links {
            wires[Speaker::Jury as usize].lose_writer();
            let unread = wires[Speaker::Solution as usize].lose_reader();
            self.has_leftovers |= !unread.trim_ascii().is_empty();
        }
        if is_accepting {
            self.note("the interactor ends".into());
        } else {
            self.dismiss(Close::InteractorFirst);
        }
    }

    fn lose_copy(&mut self, place: usize, ending: Ending, was_stopped: bool) {
        let link = &mut self.links[place - 1];
        link.wires[Speaker::Jury as usize].lose_reader();
        if ending == Ending::Exited(0) {
            return link.wires[Speaker::Solution as usize].lose_writer();
        }
        self.first_failed.get_or_insert(place);
        // No rejection leads to a limit so fast, and over a released wire the interactor knows.
        if was_stopped || link.released == link.wires.len() {
            self.dismiss(Close::SolutionFailed);
        }
    }

    fn note(&mut self, text: String) {
        if let (Some(transcript), None) = (&mut self.transcript, self.dismissed) {
            transcript.note(text);
        }
    }

    fn dismiss(&mut self, close: Close) {
        self.close.get_or_insert(close);
        self.dismissed.get_or_insert_with(Instant::now);
        let wires = self.links.iter_mut().flat_map(|link| &mut link.wires);
        wires.for_each(Wire::hang_up);
    }

    /// Holds each party to its budget, and finds out whether all stand still.
    fn look(&mut self) -> Result<(), Setback> {
        let running = self.running();
        let sights = running.iter().map(|&it| self.parties[it].launcher().look());
        let (activities, gaps): (Vec<_>, Vec<_>) = sights.unzip();
        let has_moved = std::mem::replace(&mut self.pieces_at_last_look, self.pieces) < self.pieces;
        let is_quiet = !activities.contains(&Activity::Busy);
        let is_late = self.dismissed.is_some_and(|at| at.elapsed() > GRACE);
        for (&place, activity) in running.iter().zip(&activities) {
            // Waiting for the other side costs nothing.
            let is_idle = match activity {
                Activity::Sleeping => is_quiet,
                Activity::Unknown => is_quiet && !has_moved,
                Activity::Busy | Activity::Waiting(_) => false,
            };
            let budget = self.parties[place].budget();
            let breach = self.parties[place].launcher().breach(&budget, is_idle)?;
            if let Some(breach) = breach.or(is_late.then_some(Breach::Wall)) {
                self.stop(place, breach)?;
            }
        }
        for link in &self.links {
            link.wires.iter().for_each(Wire::nudge);
        }
        if has_moved || self.running() != running || self.dismissed.is_some() {
            self.stillness = None;
            return Ok(());
        }
        self.mind_stillness(activities, gaps[0])
    }

    fn mind_stillness(&mut self, activities: Vec<Activity>, gap: Duration) -> Result<(), Setback> {
        let waits: Vec<_> = activities.iter().filter_map(Activity::wait).collect();
        let is_seen = waits.len() == activities.len();
        if activities.contains(&Activity::Busy) || activities.contains(&Activity::Sleeping) {
            // A runtime's own threads do wake. The marks will tell whether the one that waits did.
            self.stillness
                .take_if(|(last, _)| last.contains(&Activity::Unknown));
            return Ok(());
        }
        let Some((_, time)) = self.stillness.as_mut().filter(|it| it.0 == activities) else {
            self.stillness = Some((activities, Duration::ZERO));
            return Ok(());
        };
        *time += gap;
        let (time, is_certain) = (*time, is_seen && waits.iter().all(|it| it.is_certain));
        if !is_certain && time < PAUSE {
            return Ok(());
        }
        if self.first_failed.is_some() {
            self.dismiss(Close::SolutionFailed);
        } else if let Some(link) = self
            .links
            .iter_mut()
            .find(|it| it.released < it.wires.len())
        {
            // One side may have closed its output, to tell the other that there is no more. The
            // jury goes first: once the solution's is released, its crash races with the rejection.
            link.wires[link.released].hang_up();
            link.released += 1;
            self.stillness = None;
        } else if is_certain || (is_seen && time >= STANDSTILL) {
            let is_writing = waits.iter().any(|it| it.is_writing);
            self.close.get_or_insert(Close::Deadlock { is_writing });
            self.dismissed = Some(Instant::now());
            // The solution goes first, or its last words would be about the end of its input.
            for place in self.running().into_iter().rev() {
                self.stop(place, Breach::Wall)?;
            }
        }
        Ok(())
    }
}
