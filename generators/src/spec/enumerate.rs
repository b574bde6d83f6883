//! Every valid input of a spec within a size.
//!
//! Values that no rule depends on are free: any choice of them is valid. So only the other
//! choices are walked, each giving a skeleton that stands for all choices of its free values.

use whittle_checkers::spec::*;

use super::analysis::Analysis;
use super::interval::{Interval, of_size};
use super::kind;
use super::writer::{Source, write};
use crate::problem::with_commas;
use crate::{Enumeration, Refusal, SizeRange, Sweep};

const MAX_INPUTS: u128 = 100_000_000;
/// In bytes written while counting; each walk is charged a few more.
const MAX_WORK: usize = 50_000_000;
/// Once the count is out of reach, only this much more goes into making it exact.
const WORK_FOR_REFUSAL: usize = 2_000_000;
/// For a sweep, which a search makes unasked.
const WORK_FOR_SWEEP: usize = 1_500_000;
const MAX_INPUT_BYTES: usize = 1 << 20;

pub struct Inputs {
    space: Space,
    skeletons: Vec<Skeleton>,
    size: Option<SizeRange>,
}

struct Space {
    spec: Spec,
    is_free: Vec<bool>,
    is_sized: Vec<bool>,
    allowed: Interval,
    has_dimensions: bool,
}

struct Skeleton {
    /// Its choices as digits, the first choice lowest, each in the base of its range.
    code: u64,
    /// How many inputs it and the skeletons before it stand for.
    end: u32,
    tokens: u32,
}

pub fn enumerate(analysis: &Analysis, size: Option<SizeRange>) -> Result<Inputs, Refusal> {
    let budget = |total| match total > MAX_INPUTS {
        true => WORK_FOR_REFUSAL,
        false => MAX_WORK,
    };
    count(analysis, size, budget)
}

/// Where sizes bound the numbers, ever larger ones are tried while they give few enough inputs.
pub fn sweep(analysis: &Analysis, size: Option<SizeRange>, most: u64) -> Option<Sweep> {
    // The sizes alone are too many, which counting would take a tenth of a second to find.
    if analysis.largest().min(of_size(size).high) > most.into() {
        return None;
    }
    let within = |size| {
        let budget = |total| WORK_FOR_SWEEP * usize::from(total <= u128::from(most));
        let inputs = count(analysis, size, budget).ok()?;
        (inputs.count() <= most).then_some(inputs)
    };
    let sweep = |inputs, is_whole| Sweep {
        inputs: Box::new(inputs),
        is_whole,
    };
    if let Some(inputs) = within(size) {
        return Some(sweep(inputs, true));
    }
    if analysis.largest() > 0 || size.is_some() {
        return None;
    }
    let sizes = [2, 4, 9, 20, 50, 130, 400, 1100, 4200, 17_000].into_iter();
    let parts = sizes.map_while(|max| within(Some(SizeRange { min: 0, max })));
    Some(sweep(parts.last()?, false))
}

/// `budget` gives the work that is allowed, once so many inputs have been counted.
fn count(
    analysis: &Analysis,
    size: Option<SizeRange>,
    budget: impl Fn(u128) -> usize,
) -> Result<Inputs, Refusal> {
    let space = Space::new(analysis, size);
    let mut skeletons = Vec::new();
    let mut digits = Vec::new();
    let (mut total, mut work, mut is_exact) = (0u128, 0, true);
    loop {
        // Follows `digits`, then takes the first option of each further choice.
        let (mut used, mut weight) = (0, 1u128);
        let text = space.write(MAX_INPUT_BYTES, |is_free, options| {
            if is_free {
                weight = weight.saturating_mul(options);
                return 0;
            }
            if used == digits.len() {
                digits.push((0, options));
            }
            used += 1;
            digits[used - 1].0
        });
        work += 50 + used + text.as_ref().map_or(0, String::len);
        if let Some(text) = text.filter(|text| space.spec.validate(text).is_ok()) {
            total = total.saturating_add(weight);
            let (end, tokens) = (weight as u32, text.split_whitespace().count() as u32);
            let code = encode(&digits);
            is_exact &= code.is_some() || total > MAX_INPUTS;
            skeletons.extend(code.map(|code| Skeleton { code, end, tokens }));
        }
        if !advance(&mut digits) {
            break;
        }
        if !is_exact || work > budget(total) {
            is_exact = false;
            break;
        }
    }
    if !is_exact || total > MAX_INPUTS || total == 0 {
        return Err(refusal(total, is_exact, size));
    }
    skeletons.sort_by_key(|skeleton| skeleton.tokens);
    let mut end = 0;
    for skeleton in &mut skeletons {
        end += skeleton.end;
        skeleton.end = end;
    }
    Ok(Inputs {
        space,
        skeletons,
        size,
    })
}

fn refusal(total: u128, is_exact: bool, size: Option<SizeRange>) -> Refusal {
    let within = size.map_or(String::new(), |size| format!(" of size {size}"));
    let count = match total {
        10_000_000_000_000_000.. => format!("at least 10^{}", total.ilog10()),
        _ if is_exact => with_commas(total as u64),
        _ => format!("at least {}", with_commas(total as u64)),
    };
    let help = "lower --size, or narrow the spec's ranges of values";
    Refusal(match total {
        0 if is_exact => format!("there is no valid input{within}; widen --size"),
        ..=MAX_INPUTS => {
            format!("the inputs{within} take too long to count (there are {count}); {help}")
        }
        _ => format!("there are {count} inputs{within}, which is out of reach; {help}"),
    })
}

/// Each choice so far, with how many options it had.
type Digits = Vec<(u128, u128)>;

/// Moves to the next sequence of choices; false after the last.
fn advance(digits: &mut Digits) -> bool {
    while let Some((digit, base)) = digits.pop() {
        if digit + 1 < base {
            digits.push((digit + 1, base));
            return true;
        }
    }
    false
}

fn encode(digits: &Digits) -> Option<u64> {
    let mut from_last = digits.iter().rev();
    let code = from_last.try_fold(0u128, |code, &(digit, base)| {
        code.checked_mul(base)?.checked_add(digit)
    });
    code?.try_into().ok()
}

impl Space {
    fn new(analysis: &Analysis, size: Option<SizeRange>) -> Self {
        let spec = &analysis.spec;
        let has_dimensions = analysis.largest() > 0;
        let variables = || spec.variables.iter().zip(&analysis.traits);
        let is_free = variables().map(|(variable, traits)| {
            let is_compared = spec.repeats().any(|repeat| {
                // Only the first line of a round can be taken for the line that ends the rounds.
                let may_end = repeat.extent.until.is_some()
                    && (variable.block != repeat.body || traits.statement == 0);
                (repeat.distinct || may_end || matches!(repeat.structure, Structure::Polygon(_)))
                    && spec.is_within(variable.block, repeat.body)
            });
            let is_ruled = kind::is_ruled(variable, traits);
            !(is_compared || is_ruled || analysis.is_ambiguous) && variable.order.is_free()
        });
        let is_sized = variables().map(|(variable, traits)| {
            traits.is_dimension || (!has_dimensions && variable.number().is_some())
        });
        Self {
            spec: spec.clone(),
            is_free: is_free.collect(),
            is_sized: is_sized.collect(),
            allowed: of_size(size),
            has_dimensions,
        }
    }

    fn write(&self, limit: usize, digit: impl FnMut(bool, u128) -> u128) -> Option<String> {
        write(&self.spec, &mut Choices { space: self, digit }, limit)
    }
}

/// Gives the writer the choices that `digit` makes. That is told whether a choice is free,
/// and how many options it has.
struct Choices<'a, F> {
    space: &'a Space,
    digit: F,
}

impl<'a, F: FnMut(bool, u128) -> u128> Source<'a> for Choices<'_, F> {
    const REPAIRS: bool = false;

    fn value(&mut self, variable: Option<VariableId>, range: Interval) -> i128 {
        let is_free = variable.is_some_and(|id| self.space.is_free[id]);
        range.low + (self.digit)(is_free, range.count() as u128) as i128
    }

    fn length(&mut self, range: Interval) -> i128 {
        self.value(None, range.nearest_part(self.space.allowed))
    }

    fn limit(&self, variable: VariableId, range: Interval) -> Interval {
        match (self.space.is_sized[variable], self.space.has_dimensions) {
            (false, _) => range,
            (true, true) => range.nearest_part(self.space.allowed),
            (true, false) => range.nearest_part(self.space.allowed.mirrored()),
        }
    }
}

impl Enumeration for Inputs {
    fn count(&self) -> u64 {
        self.skeletons
            .last()
            .map_or(0, |skeleton| skeleton.end.into())
    }

    fn input(&self, index: u64) -> String {
        let position = self
            .skeletons
            .partition_point(|skeleton| u64::from(skeleton.end) <= index);
        let skeleton = &self.skeletons[position];
        let start = position
            .checked_sub(1)
            .map_or(0, |before| self.skeletons[before].end);
        // The skeleton's code gives its choices; the index among its inputs gives the free ones.
        let mut codes = [skeleton.code, index - u64::from(start)].map(u128::from);
        let text = self.space.write(usize::MAX, |is_free, options| {
            let code = &mut codes[usize::from(is_free)];
            std::mem::replace(code, *code / options) % options
        });
        text.expect("the skeleton was valid when counted")
    }

    fn describe(&self) -> String {
        let count = with_commas(self.count());
        match (self.size, self.space.has_dimensions) {
            (None, _) => format!("all {count} valid inputs"),
            (Some(size), true) => format!(
                "all {count} valid inputs with each size in {size}, as far as the spec allows"
            ),
            (Some(size), false) => format!("all {count} valid inputs with numbers of size {size}"),
        }
    }
}
