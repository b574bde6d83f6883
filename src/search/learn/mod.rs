//! Chooses derived inputs by what earlier inputs did. It runs nothing, and never looks at the
//! clock: the same lessons in the same order give the same ideas.

mod corpus;
mod filler;
mod hostile;
mod idea;
mod lesson;
mod watchers;

use std::sync::Arc;

use whittle_generators::{Goal, Problem, Stream};

pub use corpus::{Corpus, Parent};
use filler::Filler;
use hostile::Turns;
pub use idea::{Idea, Workshop, hints_of};
pub use lesson::{Lesson, Mark};
pub use watchers::Watchers;

/// A longer input is too slow to edit and to watch.
pub const LONGEST_PARENT: usize = 32 << 10;
/// Past 2^16. An edit holds its whole input, parsed, several times over.
const LARGE_EDIT: u64 = 70_000;
const LARGE_IMPROVISATION: u64 = 200_000;
/// So many come early. Of a few values, they are all the corners there are.
const FIRST_CORNERS: u64 = 33;
/// So many come early too, since no seed has such proportions.
const FIRST_LOPSIDED: u64 = 24;
/// So many are mostly improvised: there is little to edit yet, and seeds have left the most undone.
const FIRST_VARIATIONS: u64 = 80;
const FIRST_HOSTILE: u64 = 60;
const MOST_MISSES: usize = 300;

/// What a small idea may raise a size to.
#[derive(Clone, Copy)]
pub enum Sizes {
    Small,
    Middling,
    Both,
}

impl Sizes {
    fn choices(self) -> &'static [u64] {
        const ALL: &[u64] = &[8, 12, 12, 20, 40, 64, 64, 130, 130, 300, 1100, 4200];
        let (small, middling) = ALL.split_at(9);
        match self {
            Self::Small => small,
            Self::Middling => middling,
            Self::Both => ALL,
        }
    }
}

pub struct Learner<'a> {
    problem: &'a dyn Problem,
    stream: Stream,
    corpus: Corpus,
    pub filler: Filler,
    /// Samples and saved failures, which people chose.
    given: Vec<Parent>,
    /// Inputs on which a comparison came nearer to equal than before, the newest last.
    misses: Vec<(Arc<str>, Goal)>,
    /// How many of the workshop's goals have had a turn.
    pursued: usize,
    corners: u64,
    lopsided: u64,
    swept: u64,
    variations: u64,
    pub hostile: Turns,
}

impl<'a> Learner<'a> {
    pub fn new(problem: &'a dyn Problem, seed: u64, given: &[&str]) -> Self {
        let parent = |input: &&str| Parent {
            input: Arc::from(*input),
            compared: Arc::new([]),
        };
        let given = given.iter().filter(|input| input.len() <= LONGEST_PARENT);
        Self {
            problem,
            stream: Stream::new("learn", seed),
            corpus: Corpus::default(),
            filler: Filler::default(),
            given: given.map(parent).collect(),
            misses: Vec::new(),
            pursued: 0,
            corners: 0,
            lopsided: 0,
            swept: 0,
            variations: 0,
            hostile: Turns::default(),
        }
    }

    pub fn learn(&mut self, lesson: Lesson) {
        self.filler.examine(self.problem, &lesson);
        let goals = self.corpus.goals_after(&lesson).into_iter();
        self.misses
            .extend(goals.map(|goal| (lesson.input.clone(), goal)));
        self.misses
            .drain(..self.misses.len().saturating_sub(MOST_MISSES));
        self.corpus.learn(lesson);
    }

    /// For an input that the twins will watch. Only they can tell whether a near miss came nearer.
    pub fn watched_idea(&mut self, workshop: &Workshop, sizes: Sizes) -> Option<Idea> {
        if !self.misses.is_empty() && self.stream.chance(1, 3) {
            let (seed, (parent, goal)) = (self.stream.word(), self.misses.pop()?);
            return Some(Idea::Pursue { seed, parent, goal });
        }
        self.small_idea(workshop, sizes)
    }

    /// `None` once every valid input has had its turn.
    pub fn small_idea(&mut self, workshop: &Workshop, sizes: Sizes) -> Option<Idea> {
        let largest = *self.stream.pick(sizes.choices());
        let odds = if self.corners < FIRST_CORNERS { 4 } else { 40 };
        if self.corners == 0 || (!workshop.is_small_space() && self.stream.chance(1, odds)) {
            self.corners += 1;
            let number = self.corners - 1;
            return Some(Idea::Corner { number, largest });
        }
        if let Some(sweep) = &workshop.sweep {
            let is_left = self.swept < sweep.inputs.count();
            if sweep.is_whole && !is_left {
                return None;
            }
            if is_left && (workshop.is_small_space() || self.stream.chance(1, 3)) {
                self.swept += 1;
                return Some(Idea::Swept(self.swept - 1));
            }
        }
        let odds = if self.lopsided < FIRST_LOPSIDED {
            2
        } else {
            40
        };
        if self.stream.chance(1, odds) {
            self.lopsided += 1;
            let (number, seed) = (self.lopsided - 1, self.stream.word());
            return Some(Idea::Lopsided { number, seed });
        }
        if self.stream.chance(1, 3)
            && let Some(idea) = self.pursuit(workshop)
        {
            return Some(idea);
        }
        let odds = if self.hostile.small < FIRST_HOSTILE {
            6
        } else {
            20
        };
        let hostile = self.stream.chance(1, odds);
        let hostile = hostile.then(|| self.hostile.small_idea(workshop, largest));
        (hostile.flatten()).or_else(|| Some(self.variation(largest, largest)))
    }

    pub fn large_idea(&mut self) -> Idea {
        self.variation(LARGE_EDIT, LARGE_IMPROVISATION)
    }

    pub fn filled_idea(&mut self) -> Idea {
        self.filler.idea(&mut self.stream)
    }

    /// The next literal that has not had its turn.
    fn pursuit(&mut self, workshop: &Workshop) -> Option<Idea> {
        let goal = workshop.goals.get(self.pursued)?.clone();
        self.pursued += 1;
        let parent = self.corpus.pick(&mut self.stream)?.input;
        let seed = self.stream.word();
        Some(Idea::Pursue { seed, parent, goal })
    }

    fn variation(&mut self, edited: u64, improvised: u64) -> Idea {
        let seed = self.stream.word();
        self.variations += 1;
        let parent = match self.stream.below(10) {
            0..3 => None,
            4..8 if self.variations <= FIRST_VARIATIONS => None,
            3 if !self.given.is_empty() => Some(self.stream.pick(&self.given).clone()),
            _ => self.corpus.pick(&mut self.stream),
        };
        match parent {
            Some(parent) => Idea::Edit {
                seed,
                parent,
                largest: edited,
            },
            None => Idea::Improvise {
                seed,
                largest: improvised,
            },
        }
    }
}
