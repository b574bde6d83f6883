//! The interface that built-in problems and specs share.

use whittle_checkers::InputError;

use crate::{Derivation, Oracle, Recipe, Refusal, SizeRange, Sweep};

/// How many ways [`Problem::rescale`] has.
pub const RESCALINGS: u64 = 5;

/// Everything that the commands need to know of a problem's inputs.
///
/// An `input` argument is a text that [`Problem::validate`] accepts.
pub trait Problem: Send + Sync {
    /// The input format and its bounds, in a few lines of plain text.
    fn input_format(&self) -> String;

    fn strategies(&self) -> Vec<Strategy>;

    /// The strategies outside the rotation that have a place in this problem's inputs. Each of
    /// `constants`, the numbers in a program's source, adds one if it could be a hash table's size.
    fn hostile_strategies(&self, _subtask: Option<&str>, _constants: &[u64]) -> Vec<Hostile> {
        Vec::new()
    }

    /// A valid input with the shape of `input`, as large as the recipe's size allows. Each seed
    /// below [`RESCALINGS`] has its own idea of what the shape is. The bytes are not frozen.
    fn rescale(&self, _input: &str, _recipe: &Recipe) -> Option<String> {
        None
    }

    /// From the tightest bounds to the loosest. Empty for a pass-or-fail problem.
    fn subtasks(&self) -> Vec<Subtask>;

    /// A valid input: a pure function of the recipe, frozen at release.
    fn generate(&self, recipe: &Recipe) -> Result<String, Refusal>;

    /// About how large `generate` will make the input, at a fraction of its cost.
    fn forecast(&self, recipe: &Recipe) -> Result<Scale, Refusal>;

    /// Strict, as a judge is. `subtask` is a name from [`Problem::subtasks`].
    fn validate(&self, text: &str, subtask: Option<&str>) -> Result<(), InputError>;

    /// The valid input that `text` means, forgiving its layout.
    fn tidy(&self, text: &str) -> Result<String, InputError>;

    fn measure(&self, input: &str) -> Measure;

    /// The simplest input that the passes find to fail, starting from a failing `input`.
    /// It stays within `subtask`. When the oracle stops, the best so far is returned.
    fn shrink(&self, input: &str, subtask: Option<&str>, oracle: &mut dyn Oracle) -> String;

    /// Each test of `input` alone, as a valid input. `None` if the format is not a count and
    /// then tests, or if a test cannot stand alone. A plain list of rows looks the same as
    /// one-line tests: only the answers can tell them apart.
    fn split_tests(&self, input: &str) -> Option<Vec<String>>;

    /// The one valid input that holds all the tests of these, in order, if there is one.
    fn join_tests(&self, inputs: &[&str]) -> Option<String>;

    /// Every valid input within the recipe's size and subtask, or why that is out of reach.
    fn enumerate(&self, recipe: &Recipe) -> Result<Box<dyn Enumeration>, Refusal>;

    /// A valid input that no seed gives. `None` when this derivation comes to nothing.
    fn derive(&self, derivation: &Derivation) -> Option<String>;

    /// All the inputs within the recipe's size and subtask if there are at most `most`, and
    /// else perhaps the smallest ones. Unlike [`Problem::enumerate`], it never takes long.
    fn sweep(&self, _recipe: &Recipe, _most: u64) -> Option<Sweep> {
        None
    }

    /// With more bounds, written as a subtask's are, and with only the subtasks that can meet
    /// them. Errors are placed in `bounds`. `None` if the problem is no spec.
    fn narrowed(&self, _bounds: &str) -> Option<Result<Box<dyn Problem>, InputError>> {
        None
    }

    /// At most `count` recipes for a contest's tests, most valuable first, reaching every subtask.
    fn design_tests(&self, seed: u64, count: usize) -> Vec<Recipe>;

    /// Each bound and class of answers, in a fixed order, with 1 hit if this input reaches it.
    fn goals(&self, input: Option<&str>) -> Vec<Coverage>;

    /// Which bounds and answer classes these inputs reach.
    fn coverage(&self, inputs: &[&str]) -> Vec<Coverage> {
        let mut coverage = self.goals(None);
        for input in inputs {
            for (total, goal) in coverage.iter_mut().zip(self.goals(Some(input))) {
                total.hits += goal.hits;
            }
        }
        coverage
    }

    /// One C++17 file, needing only the standard library, that reads an input on stdin and
    /// exits 42 if it is valid, else 43. `--group NAME` adds a subtask's bounds.
    fn standalone_validator(&self) -> String;

    /// Whether [`Problem::solve`] gives answers.
    fn has_reference(&self) -> bool {
        false
    }

    fn solve(&self, _input: &str) -> Option<String> {
        None
    }

    /// Why the answer is what it is, in full.
    fn explain(&self, _input: &str) -> Option<String> {
        None
    }

    /// The few lines of the explanation that matter to a program which printed `output`.
    fn explain_failure(&self, _input: &str, _output: &str) -> Option<String> {
        None
    }

    /// An inline `<svg>` element that draws the input and its answer.
    fn picture(&self, _input: &str) -> Option<String> {
        None
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Strategy {
    pub name: &'static str,
    pub summary: &'static str,
}

/// A strategy that is known to hurt some kind of program. No seed comes to it by itself.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Hostile {
    pub name: String,
    pub summary: &'static str,
    pub target: Target,
    /// The seeds below this give its constructions, likeliest to hurt first. Later seeds go
    /// through them again, and vary the rest of the input.
    pub variants: u64,
    /// The size that it is made for, if not the largest.
    pub size: Option<u64>,
}

/// What a hostile strategy attacks.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Target {
    Time,
    Answers,
}

impl Hostile {
    pub fn recipe(&self, seed: u64, subtask: Option<&str>) -> Recipe {
        Recipe {
            seed,
            strategy: Some(self.name.clone()),
            size: self.size.map(|max| SizeRange { min: 1, max }),
            subtask: subtask.map(Into::into),
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Subtask {
    pub name: String,
    pub points: u32,
    /// As a statement would say it, such as `N <= 5`.
    pub bounds: String,
}

/// The two things that can make a brute force slow.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Scale {
    /// What `--size` bounds: the largest dimension.
    pub size: u64,
    /// The bit length of the largest value that is not a dimension; 0 if there is none.
    pub value_bits: u32,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Measure {
    pub scale: Scale,
    /// The largest value of each dimension, in an order that is the same for all valid inputs.
    pub dimensions: Vec<u64>,
    /// Completes "Shrunk from ...", such as `21x21`, `3 boards` or `n = 7`.
    pub label: String,
}

/// A bound or a class of answers that a strong test set reaches.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Coverage {
    /// The heading that it stands under, such as `Bounds`.
    pub topic: &'static str,
    pub label: String,
    /// How many inputs reach it.
    pub hits: usize,
}

/// A finite set of inputs in a fixed order, smallest first, that workers and shards can split.
pub trait Enumeration: Send + Sync {
    fn count(&self) -> u64;

    /// The input at an index below [`Enumeration::count`].
    fn input(&self, index: u64) -> String;

    /// Just what the set holds, such as `all 32,020 mazes with N <= 4`.
    fn describe(&self) -> String;
}

pub(crate) fn with_commas(number: u64) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", with_commas(number / 1000), number % 1000),
    }
}
