//! The shrink loop, and the passes that the built-in problems share.

use std::marker::PhantomData;

use whittle_checkers::builtin::Input;

use super::{Builtin, rotation};
use crate::{Gate, Oracle, Ranking, Stopped, Stream};

/// How the inputs of one built-in problem shrink.
pub(crate) trait Shrink: Input {
    /// Orders the inputs of one size. Lower is simpler.
    type Clutter: Ord;

    fn clutter(&self) -> Self::Clutter;

    /// Whether an edited value is still an input. Its size is checked elsewhere.
    fn is_legal(&self) -> bool {
        true
    }

    /// One round of passes. Rounds repeat until one changes nothing.
    fn round(gate: &mut Shrinker<Self>) -> Result<(), Stopped>;
}

/// Simpler means smaller, or of one size and less cluttered.
pub(crate) struct SizeFirst<P>(PhantomData<P>);

pub(crate) type Shrinker<'a, P> = Gate<'a, SizeFirst<P>>;

impl<P: Shrink> Ranking for SizeFirst<P> {
    type Value = P;
    type Rank = (u64, P::Clutter);

    fn rank(&self, input: &P) -> Self::Rank {
        (input.size(), input.clutter())
    }

    fn print_valid(&self, input: &P) -> Option<String> {
        (input.size() >= P::MIN_SIZE && input.is_legal()).then(|| input.to_string())
    }
}

pub(super) fn shrink<P: Shrink>(start: P, input: &str, oracle: &mut dyn Oracle) -> String {
    let ranking = SizeFirst(PhantomData);
    let mut gate = Gate::new(&ranking, oracle, start, input);
    loop {
        let steps = gate.steps();
        if P::round(&mut gate).is_err() || gate.steps() == steps {
            return gate.into_input();
        }
    }
}

/// Keeps taking the first of the best input's `edits` that fails, until none does.
pub(crate) fn descend<P: Shrink>(
    gate: &mut Shrinker<P>,
    edits: impl Fn(&P) -> Vec<P>,
) -> Result<(), Stopped> {
    while gate.offer_first(edits(gate.best()))?.is_some() {}
    Ok(())
}

/// Takes away an input's `parts`: all at once, then by halves, and so on down to one at a time.
pub(crate) fn thin_out<P: Shrink, Part>(
    gate: &mut Shrinker<P>,
    parts: impl Fn(&P) -> Vec<Part>,
    without: impl Fn(&P, &[Part]) -> P,
) -> Result<(), Stopped> {
    let mut length = parts(gate.best()).len();
    let shortest = if gate.is_coarse() {
        length.div_ceil(4)
    } else {
        1
    };
    while length > 0 {
        let mut start = 0;
        loop {
            let best = gate.best().clone();
            let parts = parts(&best);
            let runs = parts.get(start..).unwrap_or_default().chunks(length);
            match gate.offer_first(runs.map(|run| without(&best, run)))? {
                Some(passed_over) => start += passed_over * length,
                None => break,
            }
        }
        if length <= shortest {
            break;
        }
        length = length.div_ceil(2);
    }
    Ok(())
}

/// Looks for the least number below `failing` whose candidate fails, as if all above it did too.
pub(crate) fn bisect<P: Shrink>(
    gate: &mut Shrinker<P>,
    mut failing: usize,
    candidate: impl Fn(usize) -> P,
) -> Result<(), Stopped> {
    let mut low = 0;
    while low < failing && !(gate.is_coarse() && failing - low <= failing / 8) {
        let middle = low.midpoint(failing);
        if gate.offer(candidate(middle))? {
            failing = middle;
        } else {
            low = middle + 1;
        }
    }
    Ok(())
}

/// Endless new inputs of one size, from those of the `strategies` that are possible there.
/// They depend on nothing else, so the gate knows them when a later round asks again.
pub(crate) fn fresh<P: Builtin>(
    strategies: &[&str],
    size: usize,
) -> impl Iterator<Item = P> + use<P> {
    let generators: Vec<_> = strategies
        .iter()
        .map(|name| rotation::generator::<P>(name).expect("passes name known strategies"))
        .filter(|generator| generator.sizes.contains(size as u64))
        .collect();
    let mut stream = Stream::new("shrink", size as u64);
    let turns = generators.into_iter().cycle();
    turns.map(move |generator| (generator.build)(&mut stream, size))
}
