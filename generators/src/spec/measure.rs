//! How large an input is, and which bounds a set of inputs reaches.

use whittle_checkers::spec::*;

use super::aim::Aim;
use super::analysis::Analysis;
use super::interval::Interval;
use crate::{Coverage, Measure, Scale};

fn bits(magnitude: i128) -> u32 {
    i128::BITS - magnitude.leading_zeros()
}

fn narrow(size: i128) -> u64 {
    size.clamp(1, u64::MAX.into()) as u64
}

pub fn measure(analysis: &Analysis, observed: &Observed) -> Measure {
    let mut size = observed.longest_uncounted as i128;
    let mut magnitude = 0;
    let (mut dimensions, mut values) = (Vec::new(), Vec::new());
    for (id, variable) in analysis.spec.variables.iter().enumerate() {
        let Some(Extremes { min, max, .. }) = observed.variables[id] else {
            continue;
        };
        if analysis.traits[id].is_dimension {
            size = size.max(max);
            dimensions.push((variable, max));
        } else if analysis.is_value(id) {
            magnitude = magnitude.max(Interval::new(min, max).magnitude());
            values.push((variable, if min.saturating_neg() > max { min } else { max }));
        }
    }
    let describe = |named: Vec<(&Variable, i128)>| {
        let parts = named.into_iter().take(3);
        let parts = parts.map(|(variable, value)| {
            format!("{} = {}", subject(variable), variable.spelled(value))
        });
        parts.collect::<Vec<_>>().join(", ")
    };
    let sized = (0..analysis.traits.len()).filter(|&id| analysis.traits[id].is_dimension);
    let sizes = sized.map(|id| observed.variables[id].map_or(0, |it| it.max.max(0) as u64));
    Measure {
        dimensions: sizes.chain([observed.longest_uncounted as u64]).collect(),
        scale: Scale {
            size: narrow(size),
            value_bits: bits(magnitude),
        },
        label: match (dimensions.is_empty(), observed.longest_uncounted) {
            (false, _) => describe(dimensions),
            (true, 0) if !values.is_empty() => describe(values),
            (true, 0) => "the fixed size".into(),
            (true, length) => format!("length {length}"),
        },
    }
}

/// The scale that an aim aims for.
pub fn estimate(analysis: &Analysis, aim: &Aim) -> Scale {
    let traits = || analysis.traits.iter().enumerate();
    let dimensions = traits().filter(|(_, traits)| traits.is_dimension);
    let least = dimensions.map(|(_, traits)| traits.range.low).max();
    let values = traits().filter(|&(id, _)| analysis.is_value(id));
    let magnitudes = values.map(|(_, traits)| traits.range.around_zero(aim.reach).magnitude());
    Scale {
        size: narrow(aim.size.min(analysis.largest()).max(least.unwrap_or(0))),
        value_bits: bits(magnitudes.max().unwrap_or(0)),
    }
}

fn subject(variable: &Variable) -> String {
    match variable.kind {
        Kind::Text(_) => format!("len({})", variable.name),
        _ => variable.name.clone(),
    }
}

/// Each thing that a strong test set reaches, with 1 hit if this input does.
pub fn goals(analysis: &Analysis, observed: Option<&Observed>) -> Vec<Coverage> {
    let spec = &analysis.spec;
    let mut goals = Vec::new();
    let mut add = |topic, label: String, is_reached: bool| {
        let hits = is_reached.into();
        goals.push(Coverage { topic, label, hits });
    };
    for (id, variable) in spec.variables.iter().enumerate() {
        let (low, high) = match &variable.kind {
            Kind::Number(number) => (&number.low, &number.high),
            Kind::Text(text) if analysis.traits[id].is_dimension => {
                (&text.length.least, text.length.upper())
            }
            _ => continue,
        };
        let reach = observed.and_then(|observed| observed.variables[id]);
        let mut range = analysis.traits[id].range;
        // Under `even` or `prime`, a bound itself may be no value at all.
        let is_sieved = variable
            .conditions
            .iter()
            .any(|condition| !condition.test.is_smooth());
        if is_sieved {
            range = sieved(analysis, id, range);
        }
        let name = subject(variable);
        for (bound, end, word) in [(low, range.low, "lower"), (high, range.high, "upper")] {
            if bound.constant().is_some() || (analysis.traits[id].is_dimension && word == "upper") {
                let is_reached = reach.is_some_and(|reach| reach.min == end || reach.max == end);
                let end = variable.spelled(end);
                add("Bounds", format!("{name} = {end}"), is_reached);
            } else {
                let meets =
                    |it: Extremes| [it.meets_low, it.meets_high][usize::from(word == "upper")];
                let label = format!("{name} at its {word} bound");
                add("Bounds", label, reach.is_some_and(meets));
            }
            if range.low == range.high {
                break;
            }
        }
    }
    for (id, sum) in spec.sums.iter().enumerate() {
        let is_reached = observed.is_some_and(|observed| observed.sums[id]);
        let label = format!("{}, at the limit", sum.wording);
        add("Bounds", label, is_reached);
    }
    for statement in spec.statements() {
        let alternatives = match statement {
            Statement::If(Choice { blocks, .. }) => &blocks[..],
            Statement::OneOf(blocks) => blocks,
            _ => continue,
        };
        for (position, &block) in alternatives.iter().enumerate() {
            let label = match (statement, spec.keyword(block)) {
                (Statement::If(it), _) => {
                    format!("{} {}", ["if", "unless"][position], it.condition.wording)
                }
                (_, Some(keyword)) => format!("lines of kind {keyword}"),
                (_, None) => format!("alternative {}", position + 1),
            };
            let is_reached = observed.is_some_and(|observed| observed.blocks[block]);
            add("Alternatives", label, is_reached);
        }
    }
    goals
}

/// The range between the first and last values that meet the conditions on the variable alone.
fn sieved(analysis: &Analysis, id: VariableId, range: Interval) -> Interval {
    let mut memory = Memory::new(&analysis.spec);
    let conditions = analysis.spec.variables[id].conditions.iter();
    let own: Vec<_> = conditions
        .filter(|condition| condition.test.variables() == [id])
        .collect();
    let mut fits = |value: &i128| {
        memory.set(id, *value);
        own.iter().all(|condition| memory.holds(condition))
    };
    let values = range.low..=range.high;
    let low = values.clone().take(2000).find(&mut fits);
    let high = values.rev().take(2000).find(&mut fits);
    Interval::new(low.unwrap_or(range.low), high.unwrap_or(range.high))
}
