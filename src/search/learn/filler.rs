//! Whether a format is one of many tests, and how many tiny ones to put in a run.

use whittle_generators::{Problem, Stream};

use super::{Idea, Lesson};

/// The sizes of tiny tests. A brute force may bear many of one and only a few of the next.
const SIZES: [u64; 6] = [3, 4, 5, 6, 8, 12];
const WEIGHTS: [u64; 6] = [1, 3, 4, 4, 3, 1];
const FIRST_COUNT: u64 = 128;
const MOST_TESTS: u64 = 16_384;
/// So many lessons are examined, and so many must hold an answer for each of several tests.
const EXAMINED: u32 = 64;
const PROOFS: u32 = 3;

pub struct Filler {
    unexamined: u32,
    proofs: u32,
    counts: [u64; 6],
}

impl Default for Filler {
    fn default() -> Self {
        Self {
            unexamined: EXAMINED,
            proofs: 0,
            counts: [FIRST_COUNT; 6],
        }
    }
}

impl Filler {
    /// A list of rows looks like one-line tests, but has no answer for each.
    pub fn examine(&mut self, problem: &dyn Problem, lesson: &Lesson) {
        if self.unexamined == 0 {
            return;
        }
        self.unexamined -= 1;
        match problem.split_tests(&lesson.input).map(|tests| tests.len()) {
            Some(tests) if tests > lesson.lines => (self.unexamined, self.proofs) = (0, 0),
            Some(2..) => self.proofs += 1,
            _ => {}
        }
    }

    pub fn applies(&self) -> bool {
        self.proofs >= PROOFS
    }

    pub fn idea(&self, stream: &mut Stream) -> Idea {
        let choice = stream.weighted(WEIGHTS.into_iter());
        Idea::Fill {
            seed: stream.word(),
            largest: SIZES[choice],
            tests: self.counts[choice],
        }
    }

    /// Doubles, or else halves, the count that an idea had.
    pub fn adjust(&mut self, idea: &Idea, has_room: bool) {
        if let &Idea::Fill { largest, tests, .. } = idea
            && let Some(choice) = SIZES.iter().position(|&size| size == largest)
        {
            let count = if has_room { tests * 2 } else { tests / 2 };
            self.counts[choice] = count.clamp(2, MOST_TESTS);
        }
    }
}
