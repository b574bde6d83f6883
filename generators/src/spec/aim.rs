//! The decisions that hold for a whole input: its style, its size and the scale of its values.

use super::analysis::Analysis;
use super::build::Shape;
use super::hostile::{self, Plan, Tests};
use super::interval::{Interval, of_size};
use super::strategy::*;
use crate::{Recipe, Refusal, Stream};

/// Up to this size, a case is made for a brute force and nothing needs rationing.
pub const TINY: i128 = 12;

#[derive(Clone, Copy)]
pub struct Aim {
    pub style: &'static Style,
    pub tier: Tier,
    /// What dimensions aim for.
    pub size: i128,
    /// What `--size` allows.
    pub allowed: Interval,
    /// How far from 0 values go.
    pub reach: i128,
    pub shape: Shape,
    pub density: Density,
    pub split: Split,
    /// Of a hostile strategy.
    pub plan: Option<Plan>,
}

pub fn tier_of(seed: u64) -> Tier {
    TIERS[(seed % TIERS.len() as u64) as usize]
}

pub fn styles(analysis: &Analysis) -> impl Iterator<Item = &'static Style> {
    STYLES.into_iter().filter(|style| (style.applies)(analysis))
}

impl Aim {
    /// The aim, and the stream to carry it out with.
    pub fn new(analysis: &Analysis, recipe: &Recipe) -> Result<(Self, Stream), Refusal> {
        let style = match style_of(analysis, recipe) {
            Ok(style) => style,
            Err(refusal) => return Self::hostile(analysis, recipe).ok_or(refusal),
        };
        let tier = match style.name {
            _ if recipe.strategy.is_none() => tier_of(recipe.seed),
            "min" => Tier::Smallest,
            "max" | "max-total" => Tier::Full,
            _ => tier_of(recipe.seed),
        };
        let allowed = of_size(recipe.size);
        let mut stream = Stream::new("spec", recipe.seed);
        Ok((
            Self::draw(analysis, style, tier, allowed, &mut stream),
            stream,
        ))
    }

    fn hostile(analysis: &Analysis, recipe: &Recipe) -> Option<(Self, Stream)> {
        let plan = hostile::plan(analysis, recipe.strategy.as_ref()?, recipe.seed)?;
        Some(Self::planned(analysis, plan, recipe))
    }

    /// As large as `--size` allows, whatever the seed.
    pub fn planned(analysis: &Analysis, plan: Plan, recipe: &Recipe) -> (Self, Stream) {
        let allowed = Interval::new(0, of_size(recipe.size).high);
        let mut stream = Stream::new("spec", recipe.seed);
        let mut aim = Self::draw(analysis, &HOSTILE, Tier::Full, allowed, &mut stream);
        aim.plan = Some(plan);
        aim.split = match plan.tests {
            None => Split::Packed,
            Some(Tests::Most) => Split::Many,
            Some(Tests::AfterHuge) => Split::OneHuge,
            Some(Tests::Even(_)) => Split::Even,
        };
        (aim, stream)
    }

    pub fn draw(
        analysis: &Analysis,
        style: &'static Style,
        tier: Tier,
        allowed: Interval,
        stream: &mut Stream,
    ) -> Self {
        let largest = allowed.clamp(analysis.largest().min(allowed.high));
        let size = match tier {
            Tier::Smallest => allowed.low,
            Tier::Between(low, high) => stream.integer(low, high),
            Tier::Large => by_digits(stream, largest.min(300), largest),
            Tier::Full => largest,
        };
        let size = match tier {
            Tier::Between(13.., _) | Tier::Large if stream.chance(1, 3) => {
                landmark_size(size, stream)
            }
            _ => size,
        };
        let size = match allowed.contains(size) {
            true => size,
            false if size > largest => stream.integer(allowed.low.midpoint(largest), largest),
            false => by_digits(stream, allowed.low, largest),
        };
        let is_heavy = matches!(tier, Tier::Full | Tier::Large) && style.magnitudes.len() > 1;
        let magnitude = match is_heavy && stream.chance(2, 3) {
            true => Magnitude::Full,
            false => *stream.pick(style.magnitudes),
        };
        Self {
            style,
            tier,
            size,
            allowed,
            reach: reach(magnitude, size, analysis.is_lone(), stream),
            shape: *stream.pick(style.shapes),
            density: *stream.pick(style.densities),
            split: *stream.pick(style.splits),
            plan: None,
        }
    }

    pub fn is_rigid(&self) -> bool {
        self.style.is_rigid()
    }
}

pub fn in_rotation(analysis: &Analysis, rotation: &[&'static Style], turn: u64) -> &'static Style {
    let style = rotation[(turn % rotation.len() as u64) as usize];
    if (style.applies)(analysis) {
        style
    } else if turn % 2 == 1 && (POINTS.applies)(analysis) {
        &POINTS
    } else {
        &MIXED
    }
}

fn style_of(analysis: &Analysis, recipe: &Recipe) -> Result<&'static Style, Refusal> {
    let Some(name) = &recipe.strategy else {
        return Ok(match tier_of(recipe.seed) {
            Tier::Full => in_rotation(analysis, &FULL_ROTATION, recipe.seed / TIERS.len() as u64),
            _ => in_rotation(analysis, &ROTATION, recipe.seed),
        });
    };
    styles(analysis)
        .find(|style| style.name == name)
        .ok_or_else(|| {
            let hostile = hostile::strategies(analysis, &[]);
            let mut names: Vec<_> = styles(analysis).map(|style| style.name).collect();
            names.extend(hostile.iter().map(|it| &*it.name));
            Refusal(format!(
                "this spec has no strategy `{name}`; it has {}",
                names.join(", ")
            ))
        })
}

/// A size at the edge of a table, a block or a bit set: a power of 2 or 10, give or take 1.
fn landmark_size(near: i128, stream: &mut Stream) -> i128 {
    let base: i128 = if near >= 100 && stream.chance(1, 3) {
        10
    } else {
        2
    };
    base.pow(near.saturating_add(near / 2).max(16).ilog(base)) + *stream.pick(&[-1, 0, 1, 1])
}

/// Lone values go further.
pub fn reach(magnitude: Magnitude, size: i128, is_lone: bool, stream: &mut Stream) -> i128 {
    match magnitude {
        Magnitude::Tiny if is_lone && stream.chance(2, 3) => by_digits(stream, 4, 200),
        Magnitude::Tiny if stream.chance(1, 5) => size.clamp(2, 1 << 20),
        Magnitude::Tiny => *stream.pick(&[1, 2, 2, 3, 3, 4, 4, 5, 6, 7, 9, 10, 12]),
        Magnitude::Modest if is_lone => by_digits(stream, 100, 20_000),
        Magnitude::Modest => *stream.pick(&[15, 20, 20, 30, 50, 100, 100, 300, 1000]),
        Magnitude::Wide => 1 << stream.between(10, 40),
        Magnitude::Full => i128::MAX,
    }
}

/// A value in `low..=high`, which are not negative, with each bit length as likely as another.
pub fn by_digits(stream: &mut Stream, low: i128, high: i128) -> i128 {
    let bits = |value: i128| (i128::BITS - value.leading_zeros()) as usize;
    let length = stream.between(bits(low), bits(high));
    let top = i128::MAX >> (127 - length);
    stream.integer(low.max(top - top / 2), high.min(top))
}
