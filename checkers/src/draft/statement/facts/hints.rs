//! The story and the subtasks do not describe every input, but they can fill what the rest omits.

use std::sync::LazyLock;

use super::{Fact, Property, Rule, Shape};
use crate::draft::statement::language::{
    Atom, Function, Operator, Pattern, Sentence, Term, inequalities,
};
use crate::draft::statement::sections::Part;

/// How far a sentence can be trusted.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Voice {
    Rule,
    Subtask,
    Story,
    /// About hacks, or about the task and not its input.
    Aside,
}

static SCORE: LazyLock<Pattern> = LazyLock::new(|| {
    Pattern::new(
        "subtask/subscore/subproblem/awarded | get/getting/worth $value point | $value % $word",
    )
});
static TASK: LazyLock<Pattern> = LazyLock::new(|| {
    Pattern::new(
        "find/determine/whether/check/want/make/become/recall/called/define/print/output/objective/goal/example",
    )
});
static DISTINCT_VALUES: LazyLock<Pattern> =
    LazyLock::new(|| Pattern::new("distinct [ positive ] integer/number/value $terms"));

impl Voice {
    pub fn of(sentence: &Sentence, before: Self) -> Self {
        let atoms = &sentence.atoms;
        let is_formula =
            !atoms.is_empty() && !atoms.iter().any(|atom| matches!(atom, Atom::Word(_)));
        match sentence.part {
            _ if sentence.has("hack") && !sentence.used.contains(&true) => Self::Aside,
            Part::Story if sentence.has("guaranteed") => Self::Rule,
            Part::Story if TASK.is_in(atoms) => Self::Aside,
            Part::Story => Self::Story,
            Part::Subtasks => Self::Subtask,
            _ if SCORE.is_in(atoms)
                || (before == Self::Subtask && is_formula && sentence.part == Part::Input) =>
            {
                Self::Subtask
            }
            Part::Input | Part::Constraints => Self::Rule,
        }
    }
}

/// Whether a sentence of the story seems to promise an order, or distinct values, that no fact has.
pub fn is_unheeded(sentence: &Sentence, facts: &[Fact]) -> bool {
    let is_known = |wanted: fn(&Rule) -> bool| facts.iter().any(|fact| wanted(&fact.rule));
    let is_distinct = |rule: &Rule| {
        use Property::{Distinct, Ordered, Permutation, Unique};
        matches!(
            rule,
            Rule::Is(_, Distinct | Unique | Permutation | Ordered(_)) | Rule::DistinctRounds(_)
        ) || matches!(rule, Rule::Graph(shape) if *shape != Shape::LikelyTree)
    };
    let is_ordered = |rule: &Rule| matches!(rule, Rule::Is(_, Property::Ordered(_)));
    sentence.has("given has there contain element")
        && !sentence.has("can may choose if operation query")
        && ((sentence.has("distinct") && !is_known(is_distinct))
            || (sentence.has("sorted increasing decreasing nondecreasing nonincreasing")
                && !is_known(is_ordered)))
}

/// Whether a sentence of the story gives the rule as one of the input.
pub fn is_told(rule: &Rule, sentence: &Sentence) -> bool {
    match rule {
        Rule::Graph(Shape::Connected | Shape::Acyclic | Shape::Simple) if sentence.has("tree") => {
            false
        }
        Rule::Graph(Shape::Connected) => sentence.has("graph any each"),
        Rule::Graph(_) => true,
        Rule::Is(_, Property::Permutation) => {
            sentence.has("permutation") && !sentence.has("all if")
        }
        Rule::Is(_, Property::Distinct) => {
            sentence.has("given") && DISTINCT_VALUES.is_in(&sentence.atoms)
        }
        Rule::Holds(id, condition) => {
            let is_length = condition
                .parts()
                .contains(&&Term::Field(*id).of(Function::Size));
            sentence.has("given has there contain")
                && (is_length || condition.fields().all(|own| own == *id))
        }
        Rule::Letters(..) | Rule::Among(..) | Rule::Is(_, Property::Text) => {
            sentence.has("given has there contain")
        }
        _ => false,
    }
}

/// Which side of its field a rule bounds, if that is all that it does: whether the upper.
fn side(rule: &Rule) -> Option<(bool, &Term)> {
    let Rule::Holds(id, condition) = rule else {
        return None;
    };
    let own = [Term::Field(*id), Term::Field(*id).of(Function::Size)];
    match inequalities(condition)[..] {
        [(left, right, _), ..] if left == right => None,
        [(left, right, _), ..] if own.contains(left) => Some((true, right)),
        [(left, right, _)] if own.contains(right) => Some((false, left)),
        _ => None,
    }
}

/// Of the subtasks' bounds, the widest on each side of each field.
pub fn widest(facts: Vec<Fact>) -> Vec<Fact> {
    let reach = |fact: &Fact| {
        let (is_upper, bound) = side(&fact.rule)?;
        let bound = bound.integer()?;
        Some((
            (fact.rule.field(), is_upper),
            if is_upper {
                bound
            } else {
                bound.saturating_neg()
            },
        ))
    };
    let is_equation = |fact: &Fact| {
        matches!(
            &fact.rule,
            Rule::Holds(_, Term::Binary(Operator::Equal, ..))
        )
    };
    let bounds = facts.into_iter().filter(|fact| !is_equation(fact));
    let mut bounds: Vec<_> = bounds
        .filter_map(|fact| Some((reach(&fact)?, fact)))
        .collect();
    bounds.sort_by_key(|(reach, _)| std::cmp::Reverse(*reach));
    bounds.dedup_by_key(|((side, _), _)| *side);
    bounds.into_iter().map(|(_, fact)| fact).collect()
}

/// Whether a hint says what the facts do not.
pub fn fills_a_gap(rule: &Rule, facts: &[Fact]) -> bool {
    let rules = facts.iter().map(|fact| &fact.rule);
    let mut told = rules.filter(|told| told.field() == rule.field());
    let is_upper = |rule| side(rule).map(|(is_upper, _)| is_upper);
    match rule {
        Rule::Letters(..) | Rule::Among(..) => {
            !told.any(|told| matches!(told, Rule::Letters(..) | Rule::Among(..)))
        }
        Rule::Holds(..) => {
            side(rule).is_some()
                && !told
                    .any(|told| is_upper(told) == is_upper(rule) || matches!(told, Rule::Among(..)))
        }
        _ => true,
    }
}
