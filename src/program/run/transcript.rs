//! Who said what, in order, within a bounded memory.

use std::collections::VecDeque;
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::files::excerpt;
use crate::units::counted;

/// What is kept of a line, and of each side's words as a whole.
const LINE_BYTES: usize = 1000;
const WORDS_BYTES: usize = 1 << 20;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Speaker {
    Jury,
    Solution,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Voice {
    pub speaker: Speaker,
    /// Which copy of the solution speaks or is spoken to, if there are several.
    pub copy: Option<usize>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Entry {
    /// A line, without its end.
    Said(Voice, Vec<u8>),
    /// Something that happened, such as "the interactor ends".
    Note(String),
    /// This many lines are left out.
    Gap(u64),
}

/// How many entries are kept: of the start, of the end, and of one side's unbroken turn. A
/// conversation goes wrong at its end, or at the start of the flood that ends it.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Room {
    pub head: usize,
    pub tail: usize,
    pub turn: usize,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Transcript {
    room: Room,
    head: Vec<Entry>,
    dropped: u64,
    tail: VecDeque<Entry>,
    /// Who has the turn, and how many lines it has had.
    turn: Option<(Voice, usize)>,
    is_in_a_line: bool,
    lines: [u64; 2],
    #[serde(skip)]
    words: [Vec<u8>; 2],
}

impl Default for Transcript {
    fn default() -> Self {
        Self::within(Room {
            head: 1000,
            tail: 4000,
            turn: 500,
        })
    }
}

impl Transcript {
    fn within(room: Room) -> Self {
        Self {
            room,
            head: Vec::new(),
            dropped: 0,
            tail: VecDeque::new(),
            turn: None,
            is_in_a_line: false,
            lines: [0; 2],
            words: Default::default(),
        }
    }

    /// The bytes may start and end anywhere in a line.
    pub fn say(&mut self, voice: Voice, bytes: &[u8]) {
        if voice.copy.is_none_or(|copy| copy == 0) {
            let words = &mut self.words[voice.speaker as usize];
            words.extend(&bytes[..bytes.len().min(WORDS_BYTES - words.len())]);
        }
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            if !self.is_in_a_line || self.turn.is_none_or(|(last, _)| last != voice) {
                self.lines[voice.speaker as usize] += 1;
                self.push(Entry::Said(voice, Vec::new()));
            }
            let text = piece.strip_suffix(b"\n");
            self.is_in_a_line = text.is_none();
            if let (Some(Entry::Said(_, line)), text) = (self.last(), text.unwrap_or(piece)) {
                // One byte too many shows that the line is cut.
                line.extend(&text[..text.len().min(LINE_BYTES + 1 - line.len())]);
            }
        }
    }

    pub fn note(&mut self, text: impl Into<String>) {
        self.push(Entry::Note(text.into()));
    }

    /// Goes on with the transcript of the solution's next run.
    pub fn append(&mut self, next: Self) {
        next.entries().for_each(|entry| self.push(entry));
        self.lines = [0, 1].map(|side| self.lines[side] + next.lines[side]);
        self.words = next.words;
    }

    pub fn entries(&self) -> impl Iterator<Item = Entry> {
        let gap = (self.dropped > 0).then_some(Entry::Gap(self.dropped));
        let head = self.head.iter().cloned();
        head.chain(gap).chain(self.tail.iter().cloned())
    }

    pub fn abridged(&self, room: Room) -> Self {
        let mut short = Self::within(room);
        self.entries().for_each(|entry| short.push(entry));
        Self {
            lines: self.lines,
            ..short
        }
    }

    pub fn last_speaker(&self) -> Option<Speaker> {
        self.turn.map(|(voice, _)| voice.speaker)
    }

    pub fn is_cut(&self) -> bool {
        self.entries().any(|entry| match entry {
            Entry::Said(_, line) => line.len() > LINE_BYTES,
            Entry::Note(_) => false,
            Entry::Gap(_) => true,
        })
    }

    /// The first MiB of what one side said in the last run, to or as the first copy.
    pub fn words(&self, speaker: Speaker) -> &[u8] {
        &self.words[speaker as usize]
    }

    /// Like "3 lines from the jury, 4 from the solution".
    pub fn tally(&self) -> String {
        let [jury, solution] = self.lines;
        let jury = counted(jury, "line");
        let solution = indicatif::HumanCount(solution);
        format!("{jury} from the jury, {solution} from the solution")
    }

    fn last(&mut self) -> Option<&mut Entry> {
        self.tail.back_mut().or(self.head.last_mut())
    }

    fn push(&mut self, mut entry: Entry) {
        match entry {
            Entry::Said(voice, _) => {
                let before = self.turn.filter(|&(last, _)| last == voice);
                let length = before.map_or(1, |(_, length)| length + 1);
                self.turn = Some((voice, length));
                if length > self.room.turn {
                    entry = Entry::Gap(1);
                }
            }
            Entry::Note(_) => self.turn = None,
            Entry::Gap(_) => {}
        }
        if let (Entry::Gap(more), Some(Entry::Gap(count))) = (&entry, self.last()) {
            *count += more;
        } else if self.head.len() < self.room.head {
            self.head.push(entry);
        } else {
            self.tail.push_back(entry);
        }
        while self.tail.len() > self.room.tail
            || (self.dropped > 0 && self.tail.len() > 1 && matches!(self.tail[0], Entry::Gap(_)))
        {
            self.dropped += match self.tail.pop_front() {
                Some(Entry::Said(..)) => 1,
                Some(Entry::Gap(count)) => count,
                Some(Entry::Note(_)) | None => 0,
            };
        }
    }
}

impl Entry {
    /// Who speaks, if anyone does, and printable text of about `width` bytes at most.
    pub fn shown(&self, width: usize) -> (Option<Voice>, String) {
        match self {
            Self::Said(voice, line) => {
                let line = line.strip_suffix(b"\r").unwrap_or(line);
                (Some(*voice), excerpt::around(line, 0, width).text)
            }
            Self::Note(text) => (None, format!("({text})")),
            Self::Gap(count) => (None, format!("({})", counted(*count, "more line"))),
        }
    }
}

impl From<Speaker> for Voice {
    fn from(speaker: Speaker) -> Self {
        let copy = None;
        Self { speaker, copy }
    }
}

impl fmt::Display for Voice {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.speaker, self.copy) {
            (Speaker::Jury, None) => formatter.write_str("jury"),
            (Speaker::Jury, Some(copy)) => write!(formatter, "jury to {copy}"),
            (Speaker::Solution, None) => formatter.write_str("solution"),
            (Speaker::Solution, Some(copy)) => write!(formatter, "solution {copy}"),
        }
    }
}

/// As it is saved, and as JSON has it.
impl fmt::Display for Transcript {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        for entry in self.entries() {
            match entry.shown(LINE_BYTES) {
                (Some(voice), text) => writeln!(formatter, "{voice}: {text}")?,
                (None, text) => writeln!(formatter, "{text}")?,
            }
        }
        writeln!(formatter, "({})", self.tally())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const SMALL: Room = Room {
        head: 2,
        tail: 5,
        turn: 2,
    };

    #[test]
    fn a_flood_does_not_hide_where_it_began() {
        let mut transcript = Transcript::default();
        for round in 0..10_000 {
            transcript.say(Speaker::Solution.into(), b"? ");
            transcript.say(Speaker::Solution.into(), format!("{round}\r\n").as_bytes());
            transcript.say(Speaker::Jury.into(), b"<\n");
        }
        transcript.say(Speaker::Solution.into(), &b"junk\n".repeat(9000));
        assert_eq!(
            transcript.abridged(SMALL).to_string(),
            "solution: ? 0\njury: <\n(19,996 more lines)\nsolution: ? 9999\njury: <\n\
             solution: junk\nsolution: junk\n(8,998 more lines)\n\
             (10,000 lines from the jury, 19,000 from the solution)\n"
        );
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn every_line_is_shown_or_counted(
            turns in prop::collection::vec((any::<bool>(), "[a\n]{0,9}"), 0..30),
        ) {
            let mut transcript = Transcript::default();
            for (is_jury, text) in &turns {
                let speaker = if *is_jury { Speaker::Jury } else { Speaker::Solution };
                transcript.say(speaker.into(), text.as_bytes());
            }
            let short = transcript.abridged(SMALL);
            let lines = |entry| if let Entry::Gap(count) = entry { count } else { 1 };
            prop_assert_eq!(short.entries().map(lines).sum::<u64>(), short.lines.iter().sum::<u64>());
            prop_assert!(short.entries().count() <= SMALL.head + SMALL.tail + 1);
        }
    }
}
