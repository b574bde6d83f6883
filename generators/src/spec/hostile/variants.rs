//! Ways to list plans, and to combine the lists.

use super::graphs::{Layout, Network};
use super::plan::Plan;
use super::roles::Roles;
use super::rows::{Positions, Schedule};
use super::strings::Letters;
use super::values::Values;

/// A plan for each item, if the spec has a place for them.
pub fn plans<T: Copy>(
    applies: bool,
    items: impl IntoIterator<Item = T>,
    set: impl Fn(&mut Plan, T),
) -> Vec<Plan> {
    varying(vec![Plan::default(); applies.into()], items, set)
}

/// Each plan with each item, those early in both lists first. With no item, the plans as they are.
pub fn varying<T: Copy>(
    base: Vec<Plan>,
    items: impl IntoIterator<Item = T>,
    set: impl Fn(&mut Plan, T),
) -> Vec<Plan> {
    let mut varied = Vec::new();
    for (item, item_rank) in items.into_iter().zip(1..) {
        for (mut plan, plan_rank) in base.iter().copied().zip(1usize..) {
            set(&mut plan, item);
            varied.push((plan_rank * item_rank, plan));
        }
    }
    varied.sort_by_key(|&(rank, _)| rank);
    match varied.is_empty() {
        true => base,
        false => varied.into_iter().map(|(_, plan)| plan).collect(),
    }
}

pub fn of_values(applies: bool, values: impl IntoIterator<Item = Values>) -> Vec<Plan> {
    plans(applies, values, |plan, it| plan.values = Some(it))
}

/// Rows of several kinds first build something, and then use it.
pub fn phased(roles: &Roles, base: Vec<Plan>) -> Vec<Plan> {
    varying(base, Schedule::building(roles.kinds), |plan, it| {
        plan.schedule = Some(it)
    })
}

pub fn asking(roles: &Roles, base: Vec<Plan>, positions: &[Positions]) -> Vec<Plan> {
    let positions = positions.iter().filter(|_| !roles.positions.is_empty());
    varying(base, positions, |plan, &it| plan.late = Some(it))
}

pub fn laid_out(base: Vec<Plan>, layouts: &[Layout]) -> Vec<Plan> {
    varying(base, layouts, |plan, &it| plan.layout = Some(it))
}

pub fn of_letters(applies: bool, letters: impl IntoIterator<Item = Letters>) -> Vec<Plan> {
    plans(applies, letters, |plan, it| plan.letters = Some(it))
}

pub fn of_networks(applies: bool, networks: impl IntoIterator<Item = Network>) -> Vec<Plan> {
    plans(applies, networks, |plan, it| plan.network = Some(it))
}
