//! Derived inputs that have no parent. A seed gives all its dimensions one size and most of its
//! values one scale, and puts few tests in a file; these do not.

use crate::spec::aim::{Aim, TINY, by_digits, in_rotation, reach};
use crate::spec::analysis::{Analysis, Counted};
use crate::spec::build::{Filling, Leaning, Leanings, Mode, build_leaning};
use crate::spec::case::Tests;
use crate::spec::interval::{Interval, of_size};
use crate::spec::strategy::{MAX, MIN, MIXED, RANDOM, ROTATION, Tier};
use crate::{Derivation, Hints, Stream};

/// For each item of the largest size.
const BYTES_PER_ITEM: u64 = 64;

pub fn improvised(
    analysis: &Analysis,
    derivation: &Derivation,
    stream: &mut Stream,
) -> Option<String> {
    let aim = aim(analysis, derivation, Tier::Between(2, 8), stream);
    let largest = aim.allowed.high.min(derivation.largest.into());
    let lean = |id: usize| {
        let traits = &analysis.traits[id];
        let range = Interval::new(traits.range.low.max(0), traits.range.clamp(largest).max(0));
        match traits.counts {
            Counted::Edges(_) if stream.chance(1, 2) => Leaning::None,
            Counted::Tests(_) if stream.chance(7, 8) => Leaning::Size(stream.integer(1, 3)),
            _ if traits.is_dimension => Leaning::Size(size(range, derivation.hints, stream)),
            // With no list over it, the `n` of `x: 1..n` is no dimension, and yet counts something.
            _ if is_followed(analysis, id) && stream.chance(3, 4) => Leaning::Values {
                mode: Mode::Top,
                reach: size(range, derivation.hints, stream),
            },
            _ if traits.among.is_some() && stream.chance(2, 3) => Leaning::Values {
                mode: Mode::Uniform,
                reach: i128::MAX,
            },
            _ if analysis.is_value(id) || stream.chance(1, 4) => values(analysis, stream),
            _ => Leaning::None,
        }
    };
    let each = (0..analysis.traits.len()).map(lean).collect();
    leaning_so(analysis, derivation, aim, each, stream)
}

pub fn cornered(
    analysis: &Analysis,
    derivation: &Derivation,
    number: u64,
    stream: &mut Stream,
) -> Option<String> {
    let (style, highs) = match number {
        0 => (&MIN, 0),
        1 => (&MAX, u64::MAX),
        _ if analysis.traits.len() <= 5 => (*stream.pick(&[&MIN, &MAX]), number - 1),
        _ => (*stream.pick(&[&MIN, &MAX]), stream.word()),
    };
    let allowed = of_size(derivation.recipe.size);
    let aim = Aim::draw(analysis, style, Tier::Between(1, 1), allowed, stream);
    let lean = |id: usize| {
        let (traits, is_high) = (&analysis.traits[id], highs >> (id % 64) & 1 == 1);
        let sizes = [1, 2].map(|more| traits.range.low.saturating_add(more));
        match (traits.is_dimension, is_high) {
            (true, false) => Leaning::Size(0),
            (true, true) if stream.chance(1, 2) => Leaning::Size(*stream.pick(&sizes)),
            (true, true) => Leaning::Size(derivation.largest.into()),
            (false, _) => Leaning::Values {
                mode: if is_high { Mode::Top } else { Mode::Bottom },
                reach: i128::MAX,
            },
        }
    };
    let each = (0..analysis.traits.len()).map(lean).collect();
    leaning_so(analysis, derivation, aim, each, stream)
}

pub fn lopsided(
    analysis: &Analysis,
    derivation: &Derivation,
    number: u64,
    stream: &mut Stream,
) -> Option<String> {
    let is_size = |&id: &usize| {
        let traits = &analysis.traits[id];
        (traits.is_dimension || is_followed(analysis, id))
            && !matches!(traits.counts, Counted::Tests(_))
    };
    let sizes = Vec::from_iter((0..analysis.traits.len()).filter(is_size));
    // The count of queries is most often the last.
    let dimensions = (sizes.iter().rev()).filter(|&&id| analysis.traits[id].is_dimension);
    let turn = (number as usize).checked_rem(dimensions.clone().count())?;
    let long = *{ dimensions }.nth(turn).filter(|_| sizes.len() > 1)?;

    let allowed = of_size(derivation.recipe.size);
    let aim = Aim::draw(analysis, &RANDOM, Tier::Between(2, 8), allowed, stream);
    let lean = |id: usize| {
        let traits = &analysis.traits[id];
        let few = by_digits(stream, 4, 30);
        match traits.counts {
            Counted::Tests(_) => Leaning::Size(1),
            _ if id == long => Leaning::Size(aim.allowed.high.min(derivation.largest.into())),
            _ if traits.is_dimension => Leaning::Size(few),
            _ if sizes.contains(&id) => Leaning::Values {
                mode: Mode::Top,
                reach: few,
            },
            _ => Leaning::Values {
                mode: Mode::Uniform,
                reach: match traits.among {
                    Some(_) => i128::MAX,
                    None => *stream.pick(&[few, 100, i128::MAX]),
                },
            },
        }
    };
    let each = (0..analysis.traits.len()).map(lean).collect();
    leaning_so(analysis, derivation, aim, each, stream)
}

fn leaning_so(
    analysis: &Analysis,
    derivation: &Derivation,
    aim: Aim,
    each: Vec<Leaning>,
    stream: &Stream,
) -> Option<String> {
    let leanings = Leanings {
        each,
        filling: None,
    };
    let limit = derivation.largest.saturating_mul(BYTES_PER_ITEM) as usize;
    build_leaning(analysis, aim, leanings, stream.clone(), limit.max(1 << 14))
}

/// Each test has a size of at most the derivation's largest.
pub fn filled(
    analysis: &Analysis,
    derivation: &Derivation,
    tests: u64,
    stream: &mut Stream,
) -> Option<String> {
    let repeat = Tests::of(analysis)?.repeat;
    let size = i128::from(derivation.largest).min(TINY);
    let mut aim = aim(analysis, derivation, Tier::Between(size, size), stream);
    // Styles that repeat their values run out of different tests.
    let reach = *stream.pick(&[3, 4, 6, 9, 12, 20, 30, 100, 1000, i128::MAX]);
    aim.reach = aim.reach.max(reach);
    let lean = |id| {
        let (mode, reach) = match stream.below(12) {
            _ if !analysis.is_value(id) => return Leaning::None,
            0..3 => return Leaning::None,
            3 => (Mode::Spread, i128::MAX),
            4 => (Mode::Blend, i128::MAX),
            5 | 6 if analysis.inner_sizes[repeat.body] == 0 => {
                let reach = by_digits(stream, 100, analysis.traits[id].range.magnitude().max(100));
                (*stream.pick(&[Mode::Digits, Mode::Consecutive]), reach)
            }
            _ => (Mode::Uniform, reach),
        };
        Leaning::Values { mode, reach }
    };
    let leanings = Leanings {
        each: (0..analysis.traits.len()).map(lean).collect(),
        filling: Some(Filling {
            repeat,
            tests: tests.into(),
        }),
    };
    build_leaning(analysis, aim, leanings, stream.clone(), 1 << 22)
}

fn aim(analysis: &Analysis, derivation: &Derivation, tier: Tier, stream: &mut Stream) -> Aim {
    let style = in_rotation(analysis, &ROTATION, stream.word());
    Aim::draw(
        analysis,
        style,
        tier,
        of_size(derivation.recipe.size),
        stream,
    )
}

fn is_followed(analysis: &Analysis, id: usize) -> bool {
    analysis.traits.iter().any(|it| it.among == Some(id))
}

fn size(range: Interval, hints: &Hints, stream: &mut Stream) -> i128 {
    let near = |wish: i128| range.clamp(wish);
    match stream.below(16) {
        0 => range.low,
        1..6 => stream.integer(2, 8),
        6..10 => stream.integer(near(9), near(60)),
        10 | 11 if !hints.numbers.is_empty() => {
            let hint = *stream.pick(&hints.numbers);
            let hint = hint.saturating_mul(*stream.pick(&[1, 1, 1, 2, 3]));
            match hint <= range.high {
                true => near(hint.saturating_add(stream.integer(-1, 2))),
                false => stream.integer(near(1), near(20)),
            }
        }
        10..14 => by_digits(stream, near(4), range.high),
        _ => range.high,
    }
}

fn values(analysis: &Analysis, stream: &mut Stream) -> Leaning {
    let (mode, magnitude) = (*stream.pick(MIXED.modes), *stream.pick(MIXED.magnitudes));
    let (mode, reach) = match stream.below(12) {
        0..3 => return Leaning::None,
        3 | 4 => (Mode::Top, i128::MAX),
        5 => (Mode::Bottom, i128::MAX),
        _ => (mode, reach(magnitude, 8, analysis.is_lone(), stream)),
    };
    Leaning::Values { mode, reach }
}
