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

use std::marker::PhantomData;
use std::ops::RangeInclusive;

use whittle_checkers::builtin::colour::Position;
use whittle_checkers::builtin::lights::Lights;
use whittle_checkers::builtin::maze::Maze;
use whittle_checkers::builtin::tomek::Boards;

use crate::{Problem, Refusal, Stream};
use adapter::Adapter;
use design::Design;
use enumerate::Listing;
use passes::Shrink;
use rotation::{Rotation, Sizes};

fn registry() -> [(&'static str, Box<dyn Problem>); 4] {
    [
        entry::<Maze>(),
        entry::<Boards>(),
        entry::<Lights>(),
        entry::<Position>(),
    ]
}

fn entry<P: Builtin>() -> (&'static str, Box<dyn Problem>) {
    (P::NAME, Box::new(Adapter::<P>(PhantomData)))
}

pub fn builtin(name: &str) -> Option<Box<dyn Problem>> {
    Some(registry().into_iter().find(|entry| entry.0 == name)?.1)
}

pub fn builtin_names() -> impl Iterator<Item = &'static str> {
    registry().into_iter().map(|entry| entry.0)
}

/// A strategy with the means to follow it.
pub(crate) struct Generator<P> {
    pub name: &'static str,
    pub summary: &'static str,
    pub sizes: Sizes,
    pub build: fn(&mut Stream, usize) -> P,
}

/// A strategy that is possible at every size.
const fn strategy<P>(
    name: &'static str,
    summary: &'static str,
    build: fn(&mut Stream, usize) -> P,
) -> Generator<P> {
    Generator {
        name,
        summary,
        sizes: Sizes::From(1),
        build,
    }
}

impl<P> Generator<P> {
    const fn at(self, sizes: Sizes) -> Self {
        Self { sizes, ..self }
    }
}

/// What to try for a built-in problem, implemented on its typed input.
pub(crate) trait Builtin: Design + Shrink {
    const NAME: &str;
    const GENERATORS: &[Generator<Self>];
    const ROTATION: Rotation;
    /// The sizes that an exhaustive run covers when it is given none.
    const EXHAUSTIVE_SIZES: RangeInclusive<u64>;

    /// Each test alone, for a problem whose input holds many.
    fn split(&self) -> Option<Vec<Self>> {
        None
    }

    fn join(_inputs: Vec<Self>) -> Option<Self> {
        None
    }

    fn enumerate(sizes: RangeInclusive<u64>) -> Result<Listing<Self>, Refusal>;
}
