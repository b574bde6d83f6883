//! What a strong test set does, and how much each such thing is worth.

use whittle_generators::{Measure, Problem};

use crate::search::learn::{Lesson, Mark};

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Goal {
    /// By its place in the problem's coverage.
    Bound(usize),
    /// Two of those in one input.
    Bounds(usize, usize),
    /// The rough sizes of all the dimensions, and of the values.
    Proportions(Vec<u32>),
    /// A strategy at full size, or a hostile one at its own.
    Strategy(String),
    Edge(u32),
    /// An edge, with the rough number of its hits.
    Hits(u32, u8),
    /// A class of answers, with the rough size of the input.
    Answer(Mark, u32),
    /// It is among the inputs that cost the reference most.
    Heaviest,
    /// It fails this mutant, as one in so many inputs does.
    Kill {
        mutant: usize,
        one_in: u32,
    },
}

/// How a goal counts.
pub struct Worth {
    pub first: f64,
    /// What is left of that each time that a chosen test meets the goal.
    pub decay: f64,
}

impl Goal {
    /// `rarity` is the bit length of how many candidates there are for each that meets it.
    pub fn worth(&self, rarity: u32) -> Worth {
        let rare = f64::from(rarity);
        let (first, decay) = match *self {
            Goal::Bound(_) => (200.0, 0.01),
            Goal::Bounds(..) => (1.5, 0.3),
            Goal::Proportions(_) => (4.0, 0.3),
            Goal::Strategy(_) => (40.0, 0.05),
            Goal::Edge(_) => (2.0 * rare, 0.4),
            Goal::Hits(..) => (0.05 * rare, 0.2),
            Goal::Answer(..) => (0.6 * rare, 0.5),
            Goal::Heaviest => (100.0, 0.4),
            // A wrong solution is no mutant, but is likely to fail where several hard ones do.
            Goal::Kill { one_in, .. } => (4.0 + 2.0 * f64::from(one_in.ilog2().pow(2)), 0.45),
        };
        Worth { first, decay }
    }
}

/// What can be told without running anything.
pub fn of_input(problem: &dyn Problem, input: &str, measure: &Measure) -> Vec<Goal> {
    /// Pairs are made only of the first bounds, of which a spec may have hundreds.
    const PAIRED: usize = 24;
    let coverage = problem.coverage(&[input]);
    let reached = Vec::from_iter((0..coverage.len()).filter(|&at| coverage[at].hits > 0));
    let mut goals = Vec::from_iter(reached.iter().copied().map(Goal::Bound));
    for (at, &second) in reached.iter().enumerate().take(PAIRED) {
        goals.extend(
            reached[..at]
                .iter()
                .map(|&first| Goal::Bounds(first, second)),
        );
    }
    let sizes = measure.dimensions.iter().map(|&size| roughly(size));
    let values = measure.scale.value_bits.div_ceil(12);
    goals.push(Goal::Proportions(sizes.chain([values]).collect()));
    goals
}

/// `size` is the input's.
pub fn of_lesson(lesson: &Lesson, size: u64) -> Vec<Goal> {
    let mut goals = Vec::new();
    for &(mark, _) in &lesson.marks {
        match mark {
            Mark::Edge { id, bits, .. } => goals.extend([Goal::Edge(id), Goal::Hits(id, bits / 2)]),
            // Large numbers are told apart only by each eighth bit.
            Mark::Number(class) if class.abs() > 24 => {
                goals.push(Goal::Answer(Mark::Number(class / 8 * 8), roughly(size)));
            }
            Mark::Number(_) | Mark::Word(_) | Mark::Length(_) => {
                goals.push(Goal::Answer(mark, roughly(size)));
            }
            Mark::Comparison { .. } | Mark::Greatest | Mark::Least => {}
        }
    }
    goals
}

/// 0 up to 1, then a class for each factor of 16.
fn roughly(size: u64) -> u32 {
    size.max(1).ilog2().div_ceil(4)
}
