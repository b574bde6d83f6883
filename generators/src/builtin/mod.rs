//! The registry of built-in problems, and what each of them must supply.

mod adapter;
mod colour;
mod design;
mod enumerate;
mod lights;
mod maze;
mod passes;
mod rotation;
mod tomek;

use std::ops::RangeInclusive;

use whittle_checkers::builtin::Input;
use whittle_checkers::builtin::colour::Position;
use whittle_checkers::builtin::lights::Lights;
use whittle_checkers::builtin::maze::Maze;
use whittle_checkers::builtin::tomek::Boards;

use crate::{Enumeration, Problem, Refusal, Stopped, Stream};
use adapter::Adapter;
use design::{Goal, Wish};
use passes::Shrinker;
use rotation::{Rotation, Sizes};

type Entry = (&'static str, fn() -> Box<dyn Problem>);

const REGISTRY: &[Entry] = &[
    entry::<Maze>(),
    entry::<Boards>(),
    entry::<Lights>(),
    entry::<Position>(),
];

const fn entry<P: Builtin>() -> Entry {
    (P::NAME, || Box::new(Adapter::<P>::new()))
}

pub fn builtin(name: &str) -> Option<Box<dyn Problem>> {
    let (_, make) = REGISTRY.iter().find(|entry| entry.0 == name)?;
    Some(make())
}

pub fn builtin_names() -> impl Iterator<Item = &'static str> {
    REGISTRY.iter().map(|entry| entry.0)
}

/// A strategy with the means to follow it.
pub(crate) struct Generator<P> {
    pub name: &'static str,
    pub summary: &'static str,
    pub sizes: Sizes,
    pub build: fn(&mut Stream, usize) -> P,
}

/// What to try for a built-in problem, implemented on its typed input.
pub(crate) trait Builtin: Input {
    const NAME: &str;
    const GENERATORS: &[Generator<Self>];
    const ROTATION: Rotation;
    /// The sizes that an exhaustive run covers when it is given none.
    const EXHAUSTIVE_SIZES: RangeInclusive<u64>;

    /// Orders the inputs of one size. Lower is simpler.
    type Clutter: Ord;

    fn clutter(&self) -> Self::Clutter;

    /// Whether an edited value is still an input. Its size is checked elsewhere.
    fn is_legal(&self) -> bool {
        true
    }

    /// Each test alone, for a problem whose input holds many.
    fn split(&self) -> Option<Vec<Self>> {
        None
    }

    fn join(_inputs: Vec<Self>) -> Option<Self> {
        None
    }

    /// One round of passes. Rounds repeat until one changes nothing.
    fn shrink(gate: &mut Shrinker<Self>) -> Result<(), Stopped>;

    fn enumerate(sizes: RangeInclusive<u64>) -> Result<Box<dyn Enumeration>, Refusal>;

    /// A contest's tests, most valuable first. The first few reach every subtask.
    fn wishes(stream: &mut Stream) -> Vec<Wish<Self>>;

    /// The classes of input that a strong test set reaches, besides the bounds of the size.
    fn goals() -> Vec<Goal>;

    /// The labels of the goals that this input reaches.
    fn reached(&self) -> Vec<String>;
}
