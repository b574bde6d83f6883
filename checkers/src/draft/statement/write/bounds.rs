//! Gives every field both of its bounds.
//!
//! In `1 <= k <= n <= 100`, whichever name the input has first is bounded only through the other.
//! What no relation implies is taken from the samples, with a doubt.

use super::sheet::{Form, Guess, Sheets};
use crate::draft::statement::facts::Property;
use crate::draft::statement::language::{FieldId, Function, Operator, Term, inequalities};
use crate::draft::statement::layout::Span;

/// The least and the most of a term. Anything past [`ENDLESS`] means that there is no bound.
type Interval = (i128, i128);
const ENDLESS: i128 = 10i128.pow(37);
const ANY: Interval = (i128::MIN, i128::MAX);
const ROUNDS: usize = 4;

impl Sheets<'_> {
    pub fn complete_bounds(&mut self) {
        for id in 0..self.all.len() {
            self.own_bounds(id);
        }
        for id in (0..self.all.len()).rev() {
            self.lend_bounds(id);
        }
        for span in self.layout.spans() {
            // A count with no lower bound starts where people's lists do.
            if let Term::Field(id) = span.count
                && self.all[id].lows.is_empty()
            {
                let least = self.seen[id].values.map_or(1, |(least, _)| least.min(1));
                self.all[id].lows.push(Term::Integer(least));
            }
        }
        let implied = self.implied_intervals();
        let mut written = vec![ANY; self.all.len()];
        for id in 0..self.all.len() {
            self.fill_gaps(id, implied[id]);
            written[id] = self.simplify(id, &written);
            self.all[id].interval = written[id];
            let mut conditions = std::mem::take(&mut self.all[id].conditions);
            conditions.retain(|condition| !self.is_certain(condition, &written));
            self.all[id].conditions = conditions;
        }
        let mut sums = std::mem::take(&mut self.sums);
        sums.retain(|sum| {
            let least = self.interval(&sum.amount, &written).0;
            sum.relation != Operator::AtLeast
                || sum
                    .limit
                    .integer()
                    .is_none_or(|limit| limit > least || least < 0)
        });
        self.sums = sums;
    }

    /// Those that a set of values, a permutation or a string's count of characters gives.
    fn own_bounds(&mut self, id: FieldId) {
        let (field, sheet) = (&self.layout.fields[id], &mut self.all[id]);
        if let Some(row) = field.row.as_ref().filter(|_| field.is_joined) {
            (sheet.lows, sheet.highs) = (vec![row.count.clone()], vec![row.count.clone()]);
        }
        if let (Some(&least), Some(&most)) = (sheet.numbers.first(), sheet.numbers.last()) {
            (sheet.lows, sheet.highs) = (vec![Term::Integer(least)], vec![Term::Integer(most)]);
            if most.abs_diff(least) < sheet.numbers.len() as u128 {
                sheet.numbers.clear();
            }
        }
        if let Some(span) = field.row.as_ref().or(self.sites[id].rounds.as_ref())
            && sheet.is(Property::Permutation)
            && sheet.highs.is_empty()
        {
            let first = i128::from(self.seen[id].values.is_none_or(|(least, _)| least > 0));
            sheet.lows.push(Term::Integer(first));
            sheet.highs.push(span.count.clone().plus(first - 1));
        }
    }

    /// With `l <= r` and `r <= n`, an `l` that has no upper bound gets `n`.
    fn lend_bounds(&mut self, id: FieldId) {
        let sheet = self.all[id].clone();
        for (is_low, near, far) in [
            (true, &sheet.lows, &sheet.highs),
            (false, &sheet.highs, &sheet.lows),
        ] {
            for (rest, offset) in near.iter().map(Term::split_offset) {
                let earlier = match rest {
                    Some(Term::Element(earlier, _)) => *earlier,
                    Some(rest)
                        if let Some(earlier) = rest
                            .fields()
                            .next()
                            .filter(|&earlier| *rest == self.measure(earlier)) =>
                    {
                        earlier
                    }
                    _ => continue,
                };
                let is_known = |bound: &&Term| {
                    bound.fields().all(|used| {
                        used < earlier
                            && self.sites[earlier].path.starts_with(&self.sites[used].path)
                    }) && !bound
                        .parts()
                        .iter()
                        .any(|part| matches!(part, Term::Round(_)))
                };
                let lent: Vec<_> = far
                    .iter()
                    .filter(is_known)
                    .map(|bound| bound.clone().plus(offset.saturating_neg()))
                    .collect();
                let sheet = &mut self.all[earlier];
                let own = if is_low {
                    &mut sheet.highs
                } else {
                    &mut sheet.lows
                };
                if own.is_empty() {
                    *own = lent;
                }
            }
        }
    }

    /// What all the relations together say of each field.
    fn implied_intervals(&self) -> Vec<Interval> {
        let mut relations = Vec::new();
        for (id, sheet) in self.all.iter().enumerate() {
            let own = self.measure(id);
            relations.extend(sheet.lows.iter().map(|low| (low.clone(), own.clone())));
            relations.extend(sheet.highs.iter().map(|high| (own.clone(), high.clone())));
            let conditions = sheet.conditions.iter().flat_map(inequalities);
            relations.extend(
                conditions.map(|(left, right, gap)| (left.clone().plus(gap), right.clone())),
            );
        }
        let sums = self.sums.iter().filter(|sum| {
            matches!(
                sum.relation,
                Operator::AtMost | Operator::Less | Operator::Equal
            )
        });
        for sum in sums {
            relations.push((sum.amount.clone(), sum.limit.clone()));
            // Each round adds something, if no amount is 0.
            let is_positive = sum.amount == self.measure(sum.field)
                && self.all[sum.field]
                    .lows
                    .iter()
                    .any(|low| low.integer() > Some(0));
            let span = self.layout.fields[sum.field]
                .row
                .as_ref()
                .filter(|_| self.is_array(sum.field))
                .or(self.sites[sum.field].rounds.as_ref());
            relations.extend(
                span.filter(|_| is_positive)
                    .map(|span| (span.count.clone(), sum.limit.clone())),
            );
        }
        let mut intervals = vec![ANY; self.all.len()];
        for (left, right) in relations.iter().cycle().take(ROUNDS * relations.len()) {
            let (least, most) = (
                self.interval(left, &intervals).0,
                self.interval(right, &intervals).1,
            );
            self.narrow(left, (i128::MIN, most), &mut intervals);
            self.narrow(right, (least, i128::MAX), &mut intervals);
        }
        intervals
    }

    /// Narrows the fields of a term that is known to lie in an interval.
    fn narrow(&self, term: &Term, (least, most): Interval, intervals: &mut [Interval]) {
        let Term::Binary(operator, left, right) = term else {
            if let Some(id) = self.measured(term) {
                intervals[id] = (intervals[id].0.max(least), intervals[id].1.min(most));
            }
            return;
        };
        for (own, other, is_left) in [(left, right, true), (right, left, false)] {
            let other = self.interval(other, intervals);
            let within = match operator {
                Operator::Add => subtract((least, most), other),
                Operator::Subtract if is_left => subtract((least, most), negate(other)),
                Operator::Subtract => subtract(other, (least, most)),
                Operator::Multiply if other.0 > 0 && most >= 0 => {
                    let is_fixed = other.0 == other.1 && least > 0;
                    let least = if is_fixed {
                        (least - 1) / other.0 + 1
                    } else {
                        i128::MIN
                    };
                    (
                        least,
                        if most < ENDLESS {
                            most / other.0
                        } else {
                            i128::MAX
                        },
                    )
                }
                _ => continue,
            };
            self.narrow(own, within, intervals);
        }
    }

    /// The field whose bounds are this term's.
    fn measured(&self, term: &Term) -> Option<FieldId> {
        match term {
            Term::Element(id, _) => Some(*id),
            _ => term.fields().next().filter(|&id| *term == self.measure(id)),
        }
    }

    fn interval(&self, term: &Term, intervals: &[Interval]) -> Interval {
        let of = |term: &Term| self.interval(term, intervals);
        let positions = |span: Option<&Span>| {
            let span = span.filter(|span| {
                !span
                    .count
                    .parts()
                    .iter()
                    .any(|part| matches!(part, Term::Round(_)))
            });
            span.map_or(ANY, |span| (of(&span.first).0, of(&span.last()).1))
        };
        match term {
            _ if let Some(id) = self.measured(term) => intervals[id],
            Term::Integer(value) => (*value, *value),
            Term::Call(Function::Size, _) => (0, i128::MAX),
            Term::Position(id) => positions(self.layout.fields[*id].row.as_ref()),
            Term::Round(id) => positions(self.sites[*id].rounds.as_ref()),
            Term::Binary(operator, left, right) => {
                let (left, right) = (of(left), of(right));
                let corners = |apply: fn(i128, i128) -> i128| {
                    let all = [left.0, left.1]
                        .map(|left| [right.0, right.1].map(|right| apply(left, right)));
                    all.as_flattened()
                        .iter()
                        .fold((i128::MAX, i128::MIN), |(least, most), &value| {
                            (least.min(value), most.max(value))
                        })
                };
                match operator {
                    Operator::Add => subtract(left, negate(right)),
                    Operator::Subtract => subtract(left, right),
                    Operator::Multiply => corners(i128::saturating_mul),
                    Operator::Divide if right.0 > 0 && left.1 < ENDLESS && left.0 > -ENDLESS => {
                        corners(i128::div_euclid)
                    }
                    Operator::Power if left.0 > 0 && right.0 >= 0 => {
                        corners(|base, power| base.saturating_pow(power.min(200) as u32))
                    }
                    _ => ANY,
                }
            }
            Term::Call(function @ (Function::Min | Function::Max), items) => {
                let pick = if *function == Function::Min {
                    i128::min
                } else {
                    i128::max
                };
                items
                    .iter()
                    .map(of)
                    .reduce(|one, other| (pick(one.0, other.0), pick(one.1, other.1)))
                    .unwrap_or(ANY)
            }
            _ => ANY,
        }
    }

    fn fill_gaps(&mut self, id: FieldId, (least, most): Interval) {
        let (sheet, seen) = (&mut self.all[id], &self.seen[id]);
        let is_number = sheet.form == Form::Number;
        let lengths = seen
            .lengths
            .map(|(shortest, longest)| (shortest as i128, longest as i128));
        let (fewest, largest) = if is_number { seen.values } else { lengths }.unwrap_or((1, 10));
        let is_listed = !is_number && (largest == 1 || sheet.lists_words(seen));
        let has_none = sheet.lows.is_empty() && sheet.highs.is_empty();
        if is_listed && has_none && most >= ENDLESS {
            return;
        }
        let is_single = |count: &&FieldId| {
            self.layout.fields[**count].row.is_none()
                && self.sites[id].path.starts_with(&self.sites[**count].path)
        };
        if let Some(&count) = seen
            .length_fields
            .iter()
            .flatten()
            .rfind(is_single)
            .filter(|_| !is_number && sheet.highs.is_empty())
        {
            (sheet.lows, sheet.highs) = (vec![Term::Field(count)], vec![Term::Field(count)]);
            // One length could be a coincidence.
            return self
                .guesses
                .extend((fewest == largest && largest < 4).then_some((id, Guess::Length)));
        }
        let mut doubt = None;
        if sheet.highs.is_empty() {
            sheet.highs.push(Term::Integer(if most < ENDLESS {
                most
            } else {
                largest.max(least)
            }));
            doubt = (most >= ENDLESS).then_some(Guess::High);
        }
        if sheet.lows.is_empty() {
            let is_implied = least > -ENDLESS && (is_number || least > 0);
            let low = if is_number || doubt.is_none() {
                fewest.min(1)
            } else {
                fewest
            };
            sheet
                .lows
                .push(Term::Integer(if is_implied { least } else { low }));
            if !is_implied && (is_number || doubt.is_some()) {
                doubt = Some(if doubt.is_some() {
                    Guess::Bounds
                } else {
                    Guess::Low
                });
            }
        }
        self.guesses
            .extend(doubt.map(|gap| (id, if is_number { gap } else { Guess::Length })));
    }

    /// Leaves one bound on each side, and gives the field's interval as it is written.
    fn simplify(&mut self, id: FieldId, written: &[Interval]) -> Interval {
        let tightest = |bounds: &[Term], function| {
            let oriented = |bound: &Term| match function {
                Function::Min => self.interval(bound, written),
                _ => negate(self.interval(bound, written)),
            };
            let mut kept: Vec<Term> = Vec::new();
            for bound in bounds {
                let implies = |one: &Term, other: &Term| {
                    one == other
                        || (oriented(one).1 <= oriented(other).0 && oriented(one).1 < ENDLESS)
                };
                if !kept.iter().any(|earlier| implies(earlier, bound)) {
                    kept.retain(|earlier| !implies(bound, earlier));
                    kept.push(bound.clone());
                }
            }
            if kept.len() > 1 {
                vec![Term::Call(function, kept)]
            } else {
                kept
            }
        };
        let (lows, highs) = (
            tightest(&self.all[id].lows, Function::Max),
            tightest(&self.all[id].highs, Function::Min),
        );
        let least = lows
            .first()
            .map_or(i128::MIN, |low| self.interval(low, written).0);
        let most = highs
            .first()
            .map_or(i128::MAX, |high| self.interval(high, written).1);
        (self.all[id].lows, self.all[id].highs) = (lows, highs);
        (least, most)
    }

    fn is_certain(&self, condition: &Term, written: &[Interval]) -> bool {
        let pairs = inequalities(condition);
        let holds = |&(left, right, gap): &(&Term, &Term, i128)| {
            let most = self.interval(left, written).1;
            most < ENDLESS && most + gap <= self.interval(right, written).0
        };
        !pairs.is_empty() && pairs.iter().all(holds)
    }
}

fn negate((least, most): Interval) -> Interval {
    (most.saturating_neg(), least.saturating_neg())
}

fn subtract(left: Interval, right: Interval) -> Interval {
    let is_open = |one: i128, other: i128| one <= -ENDLESS || other >= ENDLESS;
    let least = if is_open(left.0, right.1) {
        i128::MIN
    } else {
        left.0.saturating_sub(right.1)
    };
    let most = if is_open(right.0, left.1) {
        i128::MAX
    } else {
        left.1.saturating_sub(right.0)
    };
    (least, most)
}
