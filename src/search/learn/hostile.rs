//! The order in which the hostile families get their turns.

use whittle_generators::{Hostile, Target};

use super::{Idea, Workshop};

/// Each family's likeliest construction comes before any family's second.
#[derive(Default)]
pub struct Turns {
    pub small: u64,
    full: u64,
}

impl Turns {
    /// A family against time, at full size. `None` once all their constructions have had a turn.
    pub fn full_idea(&mut self, workshop: &Workshop) -> Option<Idea> {
        let families = families(workshop, Target::Time);
        let rounds = families.iter().map(|it| it.variants).max()?;
        loop {
            let (family, seed) =
                in_turn(&families, self.full).filter(|&(_, seed)| seed < rounds)?;
            self.full += 1;
            if seed < family.variants {
                return Some(Idea::Hostile(workshop.hostile_recipe(family, seed, None)));
            }
        }
    }

    /// These never run out. What is slow at full size is unusual at any, and so also finds
    /// wrong answers.
    pub fn small_idea(&mut self, workshop: &Workshop, largest: u64) -> Option<Idea> {
        self.small += 1;
        let turn = self.small - 1;
        let own = in_turn(&families(workshop, Target::Answers), turn / 3)
            .filter(|_| turn.is_multiple_of(3));
        let (family, seed) =
            own.or_else(|| in_turn(&families(workshop, Target::Time), turn - turn / 3))?;
        Some(Idea::Hostile(workshop.hostile_recipe(
            family,
            seed,
            Some(largest),
        )))
    }
}

fn families<'a>(workshop: &'a Workshop, target: Target) -> Vec<&'a Hostile> {
    let all = workshop.hostile.iter();
    all.filter(|family| family.target == target).collect()
}

/// The family, and its seed.
fn in_turn<'a>(families: &[&'a Hostile], turn: u64) -> Option<(&'a Hostile, u64)> {
    let seed = turn.checked_div(families.len() as u64)?;
    Some((families[turn as usize % families.len()], seed))
}
