//! Inputs that no seed gives. Unlike a seed's, their bytes may change with any release.

use std::sync::Arc;

use crate::{Enumeration, Recipe, Stream};

/// What a derived input is made from. The same derivation gives the same input.
#[derive(Clone, Copy)]
pub struct Derivation<'a> {
    /// Its seed makes the choices; its size and subtask are kept to.
    pub recipe: &'a Recipe,
    pub method: Method<'a>,
    pub hints: &'a Hints,
    /// No size is raised past this.
    pub largest: u64,
}

#[derive(Clone, Copy)]
pub enum Method<'a> {
    /// A few changes to a valid input. `compared` holds pairs of numbers that a program compared
    /// while it ran on that input; some changes try to make the two meet.
    Edit {
        parent: &'a str,
        compared: &'a [[i64; 2]],
    },
    /// One change to a valid input, which tries for this.
    Pursue { parent: &'a str, goal: &'a Goal },
    /// Afresh, with each dimension and each column on a scale of its own.
    Improvise,
    /// With every value at one of its bounds. Corner 0 is the least input, and the first few
    /// dozen differ in which values are high.
    Corner(u64),
    /// One dimension at its largest, the other sizes small, and plain values: many queries on a few
    /// items. The dimensions take turns. A format with only one size has no such input.
    Lopsided(u64),
    /// In a format of many tests: up to so many, all different.
    Fill { tests: u64 },
}

#[derive(Debug, Clone)]
pub enum Goal {
    /// That two numbers which a program compared become equal.
    Meet([i64; 2]),
    /// The same, by going on as from an earlier input to the parent: the two numbers were so far
    /// apart on each of those.
    Approach { from: Arc<str>, distances: [u64; 2] },
    /// That a value or a size is this.
    Number(i128),
    /// That a string is this, or holds it.
    Word(String),
}

/// What the programs' sources mention.
#[derive(Debug, Default, Clone)]
pub struct Hints {
    pub numbers: Vec<i128>,
    pub words: Vec<String>,
}

/// The smallest inputs of a problem, one by one.
pub struct Sweep {
    pub inputs: Box<dyn Enumeration>,
    /// Whether there are no others.
    pub is_whole: bool,
}

/// For a format that is known only by its validator: a few characters replaced by others from
/// the same text, or exchanged.
pub(crate) fn retouched(parent: &str, stream: &mut Stream) -> Option<String> {
    let mut bytes = parent.as_bytes().to_vec();
    let places: Vec<_> = (0..bytes.len())
        .filter(|&at| bytes[at].is_ascii_graphic())
        .collect();
    if places.is_empty() {
        return None;
    }
    for _ in 0..*stream.pick(&[1, 1, 2, 3]) {
        let [to, from] = [*stream.pick(&places), *stream.pick(&places)];
        match stream.chance(1, 2) {
            true => bytes.swap(to, from),
            false => bytes[to] = bytes[from],
        }
    }
    String::from_utf8(bytes).ok().filter(|text| text != parent)
}
