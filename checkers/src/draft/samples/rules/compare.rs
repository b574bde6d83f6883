//! Finds how a variable's values compare with earlier ones.

use super::{Finding, Relation, Rule, Weight};
use crate::draft::samples::formula::{Atom, Formula, Id, Term};
use crate::draft::samples::layout::ROOT;
use crate::draft::samples::layout::readings::{INTEGER, Kind, Readings};
use crate::draft::samples::layout::shape::Role;

/// Weights rest on this many values.
const GLANCE: usize = 3000;
/// A variable is compared with this many of the nearest before it, and with every size.
const NEIGHBOURS: usize = 6;

pub struct Comparer<'a> {
    seen: &'a Readings<'a>,
    tests: Option<Id>,
    sizes: &'a [bool],
    id: Id,
    /// Some of its values, sorted: what it might have been at any place.
    pool: Vec<i128>,
    found: Vec<Finding>,
}

/// What the samples say for a bound that they all keep.
struct Evidence {
    /// The surprise, in bits, if values had nothing to do with the bound.
    bits: Weight,
    /// The different values of the bound that are reached.
    reached: Vec<i128>,
    /// The surprise if the bound could be reached, yet never is.
    misses: Weight,
}

/// The length of a string, when an earlier value or a constant states it.
pub fn stated_length(id: Id, seen: &Readings) -> Option<Finding> {
    let lengths = seen.values(id);
    let variety = seen.span(id).is_some_and(|(low, high)| low < high);
    let mut earlier = seen.shape.variables[id].earlier.clone();
    earlier.retain(|&other| seen.is_single_integer(other) || is_single_text(other, seen));
    // The width of a grid comes after its height.
    earlier.sort_by_key(|&other| (!seen.is_single_integer(other), seen.shape.is_count(other)));
    let block = seen.shape.block_of(id);
    let own_count = seen
        .shape
        .stated_count(block)
        .filter(|_| !seen.shape.is_rows(block));
    earlier.retain(|&other| own_count.is_none_or(|count| !count.mentions(other)) || variety);
    let forms = [(1, 0), (1, -1), (2, 0), (1, 1), (3, 0), (2, -1), (2, 1)];
    let mut offers = Vec::new();
    for (times, plus) in forms {
        let usable = |&&other: &&Id| (times, plus) == (1, 0) || seen.is_single_integer(other);
        let formula = |&other: &Id| Term::Times(times, Atom::Value(other)).plus(plus);
        offers.extend(earlier.iter().filter(usable).map(formula));
    }
    offers.extend(
        earlier
            .iter()
            .map(|&other| Term::PowerOfTwo(Atom::Value(other)).plus(0)),
    );
    for pair in seen.shape.variables[id].earlier.windows(2) {
        if variety && pair.iter().all(|&other| seen.is_single_integer(other)) {
            let (n, m) = (Atom::Value(pair[0]), Atom::Value(pair[1]));
            offers.extend([0, -1, -2].map(|plus| Term::Sum(n, m).plus(plus)));
            offers.push(Term::Product(n, m).plus(0));
        }
    }
    if seen.shape.is_rows(block) {
        offers.push(Formula::of(block));
        let rest = |&other: &Id| Term::Difference(1, Atom::Value(other), Atom::Value(block));
        offers.extend(earlier.iter().map(|other| rest(other).plus(0)));
    }
    let is_telling = |formula: &Formula| {
        variety
            || (lengths[0] > 1
                && formula.plus == 0
                && formula
                    .base()
                    .is_some_and(|size| seen.is_single_integer(size)))
            || lengths[0] > 4
    };
    let rule = |formula| Rule::Compare(Relation::Equal, formula);
    let mut rules = offers.into_iter().filter(is_telling).map(rule);
    Some(Finding {
        subject: id,
        rule: rules.find(|rule| rule.holds(id, seen))?,
        weight: if variety { 20.0 } else { 6.0 },
    })
}

fn is_single_text(id: Id, seen: &Readings) -> bool {
    seen.shape.role(id) == Role::Single && seen.kinds[id] == Kind::Text
}

impl<'a> Comparer<'a> {
    pub fn find(id: Id, seen: &'a Readings, tests: Option<Id>, sizes: &'a [bool]) -> Vec<Finding> {
        let values = seen.values(id);
        let step = values.len().div_ceil(GLANCE).max(1);
        let mut pool: Vec<_> = values.iter().step_by(step).copied().collect();
        pool.sort_unstable();
        let mut comparer = Self {
            seen,
            tests,
            sizes,
            id,
            pool,
            found: Vec::new(),
        };
        let others = comparer.others();
        for &other in &others {
            comparer.against_single(other);
        }
        if seen.kinds[id] == INTEGER {
            comparer.against_formulas(&others);
            comparer.against_positions(&others);
            comparer.against_arrays();
            comparer.against_earlier_lines();
        }
        comparer.doubt_own_count();
        comparer.found
    }

    /// The single values that it makes sense to compare with.
    fn others(&self) -> Vec<Id> {
        let (seen, shape) = (self.seen, self.seen.shape);
        let kind = seen.kinds[self.id];
        let is_like = |other: Id| match (kind, seen.kinds[other]) {
            (INTEGER | Kind::Text, Kind::Text) => {
                seen.span(other).is_some_and(|(_, n)| n > 1) && stated_length(other, seen).is_none()
            }
            (Kind::Text, INTEGER) => !shape.is_count(other),
            (kind, other) => kind == other,
        };
        // How many tests there are bounds nothing in them.
        let test_count = self.tests.and_then(|tests| shape.stated_count(tests));
        let counts_tests = |other: Id| test_count == Some(Formula::of(other));
        let earlier = &shape.variables[self.id].earlier;
        let is_near = |position: usize| position + NEIGHBOURS >= earlier.len();
        let candidates = earlier.iter().copied().enumerate();
        candidates
            .filter(|&(position, other)| is_near(position) || self.sizes[other])
            .map(|(_, other)| other)
            .filter(|&other| shape.role(other) == Role::Single && is_like(other))
            .filter(|&other| !counts_tests(other))
            .collect()
    }

    /// The odds, before any sample, that the variable is at most and at least `other`.
    fn priors(&self, other: Id) -> (Weight, Weight) {
        let shape = self.seen.shape;
        let block = shape.block_of(self.id);
        let is_beside = shape.block_of(other) == block && shape.role(self.id) == Role::Single;
        let is_next = is_beside && other + 1 == self.id;
        let is_row = is_beside && self.is_column();
        let counts_it = |id| shape.stated_count(id).is_some_and(|n| n.mentions(other));
        let counts_its_rows = counts_it(block);
        let is_first = shape.variables[other].line.start == other;
        match (self.sizes[other], self.sizes[self.id]) {
            _ if self.seen.kinds[self.id] == Kind::Text => (-2.5, -4.5),
            (true, true) if is_beside => (-2.0, -3.5),
            (true, true) => (-1.5, -6.0),
            (true, false) if is_beside => (0.0, -3.5),
            (true, false) if counts_its_rows && !is_first => (-3.0, -8.0),
            (true, false) => (-0.5, -8.0),
            (false, true) => (-2.0, -5.0),
            (false, false) if is_row && is_next => (-5.5, -2.5),
            (false, false) if is_row => (-6.0, -4.5),
            (false, false) if is_next => (-1.5, -1.5),
            (false, false) if is_beside => (-2.0, -3.0),
            (false, false) => (-1.0, -6.0),
        }
    }

    fn is_column(&self) -> bool {
        self.seen.shape.is_column(self.id, self.tests)
    }

    fn is_alone(&self) -> bool {
        self.seen.shape.variables[self.id].line.len() == 1
    }

    fn against_single(&mut self, other: Id) {
        let bound = Formula::of(other);
        let (at_most, at_least) = self.priors(other);
        if self.holds(Relation::Equal, bound) {
            let values = self.evidence(Relation::AtMost, bound).reached.len() as f32;
            // Two equal sizes may have been taken for each other, so they stay equal for long.
            let is_rival = self.sizes[other] && !self.is_column();
            let prior = if is_rival { -0.5 } else { -6.0 };
            self.keep(Relation::Equal, bound, prior + values * 1.5);
        }
        let is_below = self.bound(Relation::AtMost, bound, at_most);
        let is_above = self.bound(Relation::AtLeast, bound, at_least);
        let shape = self.seen.shape;
        let is_beside = shape.variables[self.id].line.contains(&other);
        let is_number = self.seen.kinds[self.id] == INTEGER && self.seen.kinds[other] == INTEGER;
        if !is_number || shape.role(self.id) != Role::Single {
            return;
        }
        if !is_above && self.sizes[self.id] && self.sizes[other] {
            self.reached_bound(Relation::AtLeast, bound.shifted(-1), -2.5);
        }
        let [own, others] = [self.id, other].map(|id| self.seen.span(id).unwrap_or_default().1);
        let is_like_in_size = own <= 2 * others + 1 && others <= 2 * own + 1;
        let is_alike = is_beside && is_like_in_size && !self.sizes[other] && !self.sizes[self.id];
        if is_alike && !is_below && !is_above && self.holds(Relation::Unequal, bound) {
            let misses = self.evidence(Relation::Unequal, bound).misses;
            let prior = if other + 1 == self.id { -3.0 } else { -4.5 };
            self.keep(Relation::Unequal, bound, prior + misses);
        }
    }

    /// Bounds such as `2*n` and `n*(n-1)/2`.
    fn against_formulas(&mut self, others: &[Id]) {
        let shape = self.seen.shape;
        let numbers = others.iter().filter(|&&id| self.seen.kinds[id] == INTEGER);
        let is_outside = |id: Id| !shape.is_column(id, self.tests);
        let numbers: Vec<_> = numbers.copied().filter(|&id| is_outside(id)).collect();
        for (position, &other) in numbers.iter().enumerate() {
            let n = Atom::Value(other);
            let is_plain = self.holds(Relation::AtMost, n.plus(0));
            let mut offer = |term: Term, plus, prior| {
                self.reached_bound(Relation::AtMost, term.plus(plus), prior)
            };
            if is_plain {
                offer(Term::Half(n), 0, -4.5);
            } else {
                let _ = offer(Term::Times(1, n), 1, -3.5)
                    || offer(Term::Times(2, n), 0, -3.0)
                    || offer(Term::Times(3, n), 0, -4.5)
                    || offer(Term::Product(n, n), 0, -3.0);
                offer(Term::Pairs(n), 0, -3.5);
                let _ = offer(Term::PowerOfTwo(n), -1, -3.5) || offer(Term::PowerOfTwo(n), 0, -3.5);
            }
            for &first in &numbers[position.saturating_sub(2)..position] {
                let m = Atom::Value(first);
                let area_prior = if self.is_column() || numbers.len() > 2 {
                    -4.5
                } else {
                    -2.8
                };
                let is_under_first = self.holds(Relation::AtMost, m.plus(0));
                if is_under_first {
                    self.reached_bound(Relation::AtMost, Term::Difference(1, m, n).plus(0), -4.0);
                } else if !is_plain {
                    let _ = self.reached_bound(Relation::AtMost, Term::Sum(m, n).plus(0), -4.0)
                        || self.bound(Relation::AtMost, Term::Product(m, n).plus(0), area_prior);
                }
            }
        }
    }

    /// Bounds such as `i` and `n-i`, by the position in an array or the round of a `repeat`.
    fn against_positions(&mut self, others: &[Id]) {
        let shape = self.seen.shape;
        let block = shape.block_of(self.id);
        let (position, count) = match shape.role(self.id) {
            Role::Array(count) => (Atom::Position, count.formula()),
            _ if !self.is_column() => return,
            _ if shape.is_rows(block) => (Atom::Value(block), shape.stated_count(block)),
            // A query may name an earlier one.
            _ if block != ROOT && shape.role(block) == Role::Once => {
                let queries = shape.block_of(block);
                (Atom::Value(queries), shape.stated_count(queries))
            }
            _ => return,
        };
        let is_table = shape.is_whole_row(self.id) && position == Atom::Position;
        let Some(count) = count.filter(|count| !count.mentions(block) && !is_table) else {
            return;
        };
        let own = position.plus(0);
        if self.holds(Relation::Equal, own) {
            self.keep(Relation::Equal, own, self.pool.len() as f32 * 0.5 - 6.0);
        }
        let parent_prior = match shape.role(block) {
            _ if count.plus == -1 => 2.0,
            Role::Once if block != ROOT && self.pool[0] == 0 => -3.5,
            _ => -6.5,
        };
        if self.pool.last() > Some(&2) || count.plus == -1 {
            self.bound(Relation::AtMost, own, parent_prior);
        }
        let Some(size) = count.base().filter(|size| others.contains(size)) else {
            return;
        };
        let is_query = shape.variables[block].keyword.is_some();
        if is_query || !self.holds(Relation::AtMost, Formula::of(size)) {
            return;
        }
        let rest = Term::Difference(1, Atom::Value(size), position);
        let _ = self.reached_bound(Relation::AtMost, rest.plus(0), -4.5)
            || self.reached_bound(Relation::AtMost, rest.plus(1), -5.0);
        self.bound(Relation::AtLeast, own, -7.5);
        let is_from_zero = self.pool[0] == 0;
        let itself = own.shifted(-i64::from(is_from_zero));
        if self.pool[0] >= 0 && self.holds(Relation::Unequal, itself) {
            let lists = self.seen.lists(self.id).len() as f32;
            self.keep(
                Relation::Unequal,
                itself,
                lists * 0.9 - if self.is_alone() { 4.0 } else { 6.0 },
            );
        }
    }

    /// A query may name a version, or an item, that an earlier query made.
    fn against_earlier_lines(&mut self) {
        let shape = self.seen.shape;
        let branch = shape.block_of(self.id);
        if shape.variables[branch].keyword.is_some() && self.pool.last() > Some(&1) {
            for maker in shape.branches_of(shape.block_of(branch)) {
                self.bound(Relation::AtMost, Atom::Lines(maker).plus(0), -4.5);
            }
        }
    }

    fn against_arrays(&mut self) {
        let (seen, shape) = (self.seen, self.seen.shape);
        let role = shape.role(self.id);
        let earlier = shape.variables[self.id].earlier.iter().rev().take(3);
        for &other in earlier.filter(|&&other| seen.kinds[other] == INTEGER) {
            let is_beside = shape.block_of(other) == shape.block_of(self.id);
            if !is_beside || shape.stated_count(other).is_none() {
                continue;
            }
            if shape.role(other) == role {
                let element = Atom::Element(other).plus(0);
                self.bound(Relation::AtLeast, element, -5.0);
                self.bound(Relation::AtMost, element, -5.5);
            } else if role == Role::Single && !self.sizes[self.id] {
                self.reached_bound(Relation::AtMost, Atom::Total(other).plus(0), -4.0);
            }
        }
    }

    /// Keeps the bound if it holds, and its strict form too.
    fn bound(&mut self, relation: Relation, bound: Formula, prior: Weight) -> bool {
        if !self.holds(relation, bound) {
            return false;
        }
        let evidence = self.evidence(relation, bound);
        let strict = bound.shifted(if relation == Relation::AtMost { -1 } else { 1 });
        let is_plain = matches!(bound.term, Term::Times(1, _));
        let is_strict =
            is_plain && self.seen.kinds[self.id] == INTEGER && self.holds(relation, strict);
        let reached = match is_strict {
            true => self.evidence(relation, strict).reached.len(),
            false => evidence.reached.len(),
        };
        // A few values of 1 or 2 are below any size.
        let is_flag = self.is_column() && self.pool.last() <= Some(&2) && self.pool.len() < 30;
        let reached = if is_flag { 0 } else { reached };
        let weight = prior
            + evidence.bits.max(self.order_bits(bound)) * 0.4
            + (reached as f32).min(8.0) * 0.6;
        self.keep(relation, bound, weight);
        if is_strict {
            let is_from_zero = relation == Relation::AtMost && self.pool[0] == 0;
            let prior = if is_from_zero { 0.5 } else { -2.0 };
            let strictness = prior + evidence.misses + (reached as f32).min(3.0) * 0.3;
            self.keep(relation, strict, weight.min(strictness));
        }
        true
    }

    /// Of two columns whose ranges overlap, either could be the larger in each row.
    fn order_bits(&self, bound: Formula) -> Weight {
        let line = &self.seen.shape.variables[self.id].line;
        let other = bound
            .base()
            .filter(|other| line.contains(other) && self.is_column());
        match other.and_then(|other| self.seen.span(other).zip(self.seen.span(self.id))) {
            Some((other, own))
                if other.1 > own.0
                    && own.1 > other.0
                    && own.1 <= 3 * other.1
                    && other.1 <= 3 * own.1 =>
            {
                self.pool.len() as Weight * 1.2
            }
            _ => 0.0,
        }
    }

    /// In `n q`, a column of the `q` rows that stays below both is bounded by `n`.
    fn doubt_own_count(&mut self) {
        let shape = self.seen.shape;
        let rows = shape
            .stated_count(shape.block_of(self.id))
            .and_then(Formula::base);
        let Some(rows) = rows.filter(|_| self.is_column()) else {
            return;
        };
        let bounded_by = |finding: &Finding| match finding.rule {
            Rule::Compare(Relation::AtMost, bound) => bound.base(),
            _ => None,
        };
        let mut bounds = self.found.iter().filter_map(bounded_by);
        if bounds.any(|other| other < rows && self.sizes[other]) {
            for finding in self
                .found
                .iter_mut()
                .filter(|found| bounded_by(found) == Some(rows))
            {
                finding.weight = finding.weight.min(finding.weight * 0.3 - 3.5);
            }
        }
    }

    /// Keeps an unusual bound only if some sample reaches it.
    fn reached_bound(&mut self, relation: Relation, bound: Formula, prior: Weight) -> bool {
        if !self.holds(relation, bound) {
            return false;
        }
        let Evidence { bits, reached, .. } = self.evidence(relation, bound);
        // Small numbers meet any formula by chance.
        let telling = reached
            .iter()
            .map(|&value| ((value.abs() + 1) as f32).log2() * 0.5);
        let telling: Weight = telling.map(|bits| (bits - 0.5).clamp(0.0, 2.5)).sum();
        if telling > 0.0 {
            let is_likely_subject = self.sizes[self.id] || !self.is_column();
            let prior = prior - if is_likely_subject { 0.5 } else { 2.0 };
            let weight = prior + bits * 0.1 + telling;
            self.keep(relation, bound, weight);
            if reached.len() > 1 && self.holds(Relation::Equal, bound) {
                self.keep(Relation::Equal, bound, weight);
            }
        }
        telling > 0.0
    }

    fn holds(&self, relation: Relation, bound: Formula) -> bool {
        Rule::Compare(relation, bound).holds(self.id, self.seen)
    }

    fn keep(&mut self, relation: Relation, bound: Formula, weight: Weight) {
        self.found.push(Finding {
            subject: self.id,
            rule: Rule::Compare(relation, bound),
            weight,
        });
    }

    fn evidence(&self, relation: Relation, bound: Formula) -> Evidence {
        let values = self.seen.values(self.id);
        let step = values.len().div_ceil(GLANCE).max(1);
        let (mut bits, mut misses, mut reached) = (0.0, 0.0, Vec::new());
        // A few samples' worth of evidence is not lost among the values of one large test.
        let places = self.seen.places(self.id).zip(values);
        let rounds = self.seen.rounds(ROOT);
        let mut taken = vec![0; rounds];
        for (number, (at, &value)) in places.enumerate() {
            let taken = &mut taken[self.seen.round_of(ROOT, at)];
            *taken += 1;
            if *taken > 8 && number % step != 0 {
                continue;
            }
            let Some(bound) = self.seen.evaluate(bound, at) else {
                continue;
            };
            let below = self.pool.partition_point(|&other| other < bound);
            let up_to = self.pool.partition_point(|&other| other <= bound);
            let within = match relation {
                Relation::AtLeast => self.pool.len() - below,
                _ => up_to,
            };
            bits -= (within.max(1) as f32 / self.pool.len() as f32).log2();
            misses += 0.7 / ((value - bound).abs() as f32 + 0.5).powf(1.3);
            if value == bound && reached.len() < 50 && !reached.contains(&bound) {
                reached.push(bound);
            }
        }
        Evidence {
            bits,
            reached,
            misses,
        }
    }
}
