//! One version of a draft: which rules it keeps, and how far its ranges reach.

use super::formula::{Atom, Formula, Id, Term};
use super::layout::Count;
use super::layout::readings::INTEGER;
use super::layout::shape::Role;
use super::model::Model;
use super::rules::{Finding, Relation, Rule, Weight};

/// A rule with longer odds than this is left out even of the narrow draft.
pub const FAINT: Weight = -2.6;

#[derive(Clone)]
pub struct Terms<'a> {
    pub model: &'a Model,
    pub kept: Vec<&'a Finding>,
    pub spans: Vec<(i128, i128)>,
    pub open_spans: Vec<Option<(i128, i128)>>,
}

/// One end of a range: the tightest of a constant and some formulas.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct End {
    pub constant: Option<i128>,
    pub formulas: Vec<Formula>,
}

impl<'a> Terms<'a> {
    pub fn narrow(model: &'a Model) -> Self {
        let mut spans: Vec<_> = model
            .extents
            .iter()
            .map(|seen| (seen.low, seen.high))
            .collect();
        for id in model.shape.fields() {
            let seen = model.extents[id];
            if model.counts_tests(id) {
                spans[id].0 = seen.low.min(1);
            } else if model.kinds[id] == INTEGER && seen.count >= 30 && seen.high - seen.low >= 1000
            {
                // Among many random values, the extremes fall just short of the true bounds.
                let slack = (seen.high - seen.low) / seen.count as i128 * 6;
                let snap = |end, times, sign| match times {
                    1 => round_bound_near(end, sign * slack).unwrap_or(end),
                    _ => end,
                };
                spans[id] = (
                    snap(seen.low, seen.at_low, -1),
                    snap(seen.high, seen.at_high, 1),
                );
            }
        }
        // Two values in order most likely share one range.
        for finding in model.findings.iter().filter(|finding| finding.weight > 1.0) {
            let (id, before) = (finding.subject, finding.subject.saturating_sub(1));
            let is_pair = model.shape.variables[id].line.contains(&before) && !model.sizes[before];
            if is_pair && finding.rule == Rule::Compare(Relation::AtLeast, Formula::of(before)) {
                spans[before].1 = spans[id].1;
            }
        }
        let findings = model.findings.iter();
        Self {
            model,
            kept: findings.filter(|finding| finding.weight > FAINT).collect(),
            spans,
            open_spans: model.open_spans.clone(),
        }
    }

    pub fn of(&self, id: Id) -> impl Iterator<Item = &'a Finding> + Clone {
        let kept = self.kept.iter().copied();
        kept.filter(move |finding| finding.subject == id)
    }

    pub fn weight(&self, id: Id, rule: &Rule) -> Option<Weight> {
        let found = self.of(id).find(|finding| finding.rule == *rule);
        found.map(|finding| finding.weight)
    }

    pub fn keeps(&self, id: Id, rule: &Rule) -> bool {
        self.weight(id, rule).is_some()
    }

    /// The formulas that `id` stands in this relation to, likeliest first.
    pub fn compared(&self, id: Id, relation: Relation) -> Vec<(Formula, Weight)> {
        let compared = self.of(id).filter_map(|finding| match finding.rule {
            Rule::Compare(kind, formula) if kind == relation => Some((formula, finding.weight)),
            _ => None,
        });
        let mut compared: Vec<_> = compared.collect();
        compared.sort_by(|a, b| b.1.total_cmp(&a.1));
        compared
    }

    fn span_of(&self, formula: Formula, id: Id) -> (i128, i128) {
        let longest = |list: Id| match self.model.shape.count(list) {
            Some(Count::Stated(count)) => self.span_of(count, list).1,
            _ => self.open_spans[list].map_or(1, |(_, most)| most),
        };
        formula.span(|atom| match atom {
            Atom::Position => (1, longest(id)),
            Atom::Value(block) if matches!(self.model.shape.role(block), Role::Repeat(_)) => {
                (1, longest(block))
            }
            Atom::Value(other) | Atom::Element(other) => self.spans[other],
            Atom::Lines(branch) => (0, longest(self.model.shape.block_of(branch)) - 1),
            Atom::Total(array) => {
                let ((low, high), length) = (self.spans[array], longest(array));
                (
                    low.min(low.saturating_mul(length)),
                    high.saturating_mul(length),
                )
            }
        })
    }

    /// Whether meeting `first` always meets `second` too.
    fn implies(&self, relation: Relation, first: Formula, second: Formula) -> bool {
        let is_tighter = |near: Formula| {
            near.term == second.term && relation.holds(near.plus.into(), second.plus.into())
        };
        let by_way_of = |middle: Id| {
            let bounds = [relation, Relation::Equal].map(|kind| self.compared(middle, kind));
            let mut bounds = bounds.iter().flatten();
            bounds.any(|(bound, _)| is_tighter(bound.shifted(first.plus)))
        };
        let is_less_a_position = match first.term {
            Term::Times(1, Atom::Lines(branch)) => {
                let round = Formula::of(self.model.shape.block_of(branch));
                is_tighter(round.shifted(first.plus - 1))
            }
            Term::Difference(1, size, _) if relation == Relation::AtMost => {
                is_tighter(size.plus(first.plus - 1))
            }
            _ => false,
        };
        is_tighter(first) || is_less_a_position || first.base().is_some_and(by_way_of)
    }

    /// The upper end of a variable's range for `AtMost`, the lower for `AtLeast`.
    pub fn end(&self, id: Id, relation: Relation) -> End {
        let is_upper = relation == Relation::AtMost;
        let ends = |(low, high)| if is_upper { (high, low) } else { (low, high) };
        let (constant, opposite) = ends(self.spans[id]);
        let mut compared = self.compared(id, relation);
        // A bound that the constants already keep says nothing, unless it makes an index.
        compared.retain(|&(formula, weight)| {
            let is_index = is_upper && weight > 0.0 && self.span_of(formula, id).1 == constant;
            is_index || !relation.holds(constant, ends(self.span_of(formula, id)).1)
        });
        let all = compared.clone();
        compared.retain(|&(formula, _)| {
            let mut others = all.iter().filter(|(other, _)| *other != formula);
            !others.any(|&(other, _)| self.implies(relation, other, formula))
        });
        // Beside a likely bound, a doubtful one is clutter.
        let best = compared.first().map_or(0.0, |&(_, weight)| weight);
        compared.retain(|&(_, weight)| weight >= best || weight > -0.5);
        compared.truncate(2);
        let stands_alone = |&(formula, _): &(Formula, Weight)| {
            let (far, _) = ends(self.span_of(formula, id));
            let mut alike = all.iter().filter(|(other, _)| other.term == formula.term);
            let is_likely = alike.any(|&(_, weight)| weight > 0.5);
            let is_close = match is_upper {
                true => far <= 2 * constant + 2 && constant > 3,
                false => self.model.is_column(id) && !self.model.sizes[id],
            };
            relation.holds(far, constant) || (is_likely && is_close && opposite != constant)
        };
        End {
            constant: (!compared.iter().any(stands_alone)).then_some(constant),
            formulas: compared.into_iter().map(|(formula, _)| formula).collect(),
        }
    }
}

/// The likeliest bound from `end` to `end + slack`: 1, or a digit followed by zeros.
fn round_bound_near(end: i128, slack: i128) -> Option<i128> {
    let reach = end.min(end + slack)..=end.max(end + slack);
    let sizes = [1, 2, 5, 3]
        .into_iter()
        .flat_map(|digit| (3..=18).map(move |zeros| digit * 10i128.pow(zeros)));
    let mut bounds = [1].into_iter().chain(sizes.flat_map(|size| [size, -size]));
    bounds.find(|bound| reach.contains(bound))
}
