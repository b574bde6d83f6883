//! Inputs that chance never gives, and that experts know by name: colliding keys, quicksort
//! killers, graphs against SPFA and the like.
//!
//! A strategy of [`families`] is a list of [`Plan`]s. The ordinary builder carries one out: it
//! asks [`wishes`] what to write, and still moves each value to where the rules allow. The other
//! files are the constructions, which know nothing of specs. What a released strategy gives for a
//! seed is frozen, so a new construction needs a new strategy.

mod families;
mod graphs;
mod grids;
mod keys;
mod model;
mod numbers;
mod plan;
mod quicksort;
mod roles;
mod rows;
mod strings;
mod values;
mod variants;
mod wishes;

use self::families::{FAMILIES, against_table};
pub use self::model::Model;
pub use self::plan::{Plan, Tests};
use self::roles::Roles;
pub use self::wishes::Progress;
use super::aim::Aim;
use super::analysis::Analysis;
use super::build::build_like;
use super::case::Case;
use crate::{Hostile, Recipe, Stream, Target};

/// With a number, it names the strategy against a hash table of that size.
const TABLE: &str = "table-";
const TABLE_SUMMARY: &str = "keys that collide in a hash table of that size";

/// Those that the spec has a place for.
pub fn strategies(analysis: &Analysis, constants: &[u64]) -> Vec<Hostile> {
    let roles = Roles::of(analysis);
    let named = FAMILIES.iter().map(|family| Hostile {
        name: family.name.into(),
        summary: family.summary,
        target: family.target,
        variants: (family.plans)(&roles).len() as u64,
        size: family.size.filter(|_| analysis.largest() > 0),
    });
    let tables = constants.iter().map(|&size| Hostile {
        name: format!("{TABLE}{size}"),
        summary: TABLE_SUMMARY,
        target: Target::Time,
        variants: against_table(&roles, size).len() as u64,
        size: None,
    });
    named.chain(tables).filter(|it| it.variants > 0).collect()
}

/// The first seeds give the strategy's plans as they are. Later ones also vary what those leave open.
pub fn plan(analysis: &Analysis, name: &str, seed: u64) -> Option<Plan> {
    let family = FAMILIES.iter().find(|family| family.name == name);
    let roles = Roles::of(analysis);
    let plans = match family {
        Some(family) => (family.plans)(&roles),
        None => against_table(&roles, name.strip_prefix(TABLE)?.parse().ok()?),
    };
    let plan = plans[seed.checked_rem(plans.len() as u64)? as usize];
    Some(match seed < plans.len() as u64 {
        true => plan,
        false => plan.varied(&roles, &mut Stream::new("hostile", seed)),
    })
}

/// `size` is the input's own. The recipe's seed picks the way.
pub fn rescale(analysis: &Analysis, input: &str, size: u64, recipe: &Recipe) -> Option<String> {
    let way = model::WAYS[recipe.seed as usize % model::WAYS.len()];
    let model = Model::new(&*Case::read(analysis, input.to_owned())?, size, way);
    let (aim, stream) = Aim::planned(analysis, Plan::default(), recipe);
    build_like(analysis, aim, stream, &model)
}
