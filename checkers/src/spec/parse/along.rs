//! Conditions that look along a list while it is still being read: at a neighbour, or at all of it.
//! A list is an array, or a column of a `repeat`. None of them may see only a part of its list.

use super::tokens::Token;
use super::{Parsed, Parser};
use crate::spec::*;

/// How far a condition sees into the lists that are not whole yet.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sight {
    /// No further than the current element.
    Behind,
    /// At single elements, which may still be to come.
    Anywhere,
    Whole,
}

impl Parser {
    /// A visible name, or a column of a `repeat` that has ended.
    pub fn find_list(&self, token: &Token) -> Option<VariableId> {
        let declared = self.subject.unwrap_or(self.spec.variables.len());
        self.find(token).or_else(|| {
            (0..declared).rfind(|&id| {
                let variable = &self.spec.variables[id];
                let around = self.spec.blocks[variable.block].parent;
                token.is(&variable.name)
                    && self.spec.is_column(id)
                    && around.is_some_and(|around| self.spec.is_within(self.block, around))
            })
        })
    }

    pub fn has_many_values(&self, expr: &Expr) -> bool {
        expr.variables().into_iter().any(|id| {
            let variable = &self.spec.variables[id];
            let is_bare = expr.any(|part| *part == Expr::Variable(id));
            (is_bare && !variable.axes.is_empty())
                || self.spec.body_around(variable.block).is_some()
        })
    }

    /// Whether it has a value in each round, or in some, of a `repeat` that has not ended.
    fn is_open_column(&self, id: VariableId) -> bool {
        self.spec.is_in_rounds(id)
            && self
                .spec
                .is_within(self.block, self.spec.variables[id].block)
    }

    /// `array` is the one whose elements are being read, if any.
    fn is_open(&self, id: VariableId, array: Option<VariableId>) -> bool {
        self.is_open_column(id) || (Some(id) == array && !self.spec.variables[id].axes.is_empty())
    }

    fn counter_of(&self, id: VariableId) -> Option<VariableId> {
        let variable = &self.spec.variables[id];
        match variable.axes.first() {
            Some(axis) => Some(axis.counter.as_ref()?.variable),
            None => self.spec.blocks[variable.block].counter,
        }
    }

    /// For `a[i+1]` and the like in an open list: the list, and the steps from its current element.
    fn neighbour(&self, part: &Expr, array: Option<VariableId>) -> Option<(VariableId, i128)> {
        let Expr::Element(id, ref index) = *part else {
            return None;
        };
        let (base, steps) = index.with_offset();
        (self.is_open(id, array) && *base == Expr::Variable(self.counter_of(id)?))
            .then_some((id, steps))
    }

    /// A bound or a length: it must have a value before what it bounds is read.
    pub fn known(&mut self, expr: Expr, place: Place) -> Parsed<Expr> {
        let open = expr
            .inspected()
            .into_iter()
            .find(|&id| self.is_open_column(id));
        if let Some(id) = open.or(expr.looks_back()) {
            let name = &self.spec.variables[id].name;
            return Err(place
                .error(format!("a bound cannot use the other rounds of `{name}`"))
                .with_help(format!(
                    "give the widest bounds, then a rule such as `where {name} > previous({name})`"
                )));
        }
        self.without_arrays(expr, None, place)
    }

    /// No element is counted 0 times, so `count(a, a) == 0` can only be about the earlier ones.
    pub fn with_first_occurrences(&self, test: &Expr, field: Option<VariableId>) -> Expr {
        test.replaced(&|part| match part {
            Expr::Binary(Binary::Equal, left, right)
                if let (&Expr::Count(id, ref value), Expr::Constant(0)) = (&**left, &**right)
                    && (**value == Expr::Variable(id)
                        || self.neighbour(value, field) == Some((id, 0))) =>
            {
                Some(Expr::IsNew(id))
            }
            _ => None,
        })
    }

    /// Says `max(w) <= 9` of a column as `w <= 9`, which needs no list.
    pub fn of_each_value(&self, test: Expr) -> Expr {
        let Some((lesser, greater, _)) = test.sides() else {
            return test;
        };
        let (id, extreme, limit) = match (lesser, greater) {
            (&Expr::Summary(Summary::Max, id), limit) => (id, lesser, limit),
            (limit, &Expr::Summary(Summary::Min, id)) => (id, greater, limit),
            _ => return test,
        };
        let is_fixed = !self.spec.varies(limit, id)
            && !limit.variables().contains(&id)
            && !self.uses_round(limit);
        match self.is_open_column(id) && is_fixed {
            true => test.replaced(&|part| (part == extreme).then_some(Expr::Variable(id))),
            false => test,
        }
    }

    /// Says `a[i] < a[i+1]` as `previous(a) < a`, which can be met as each element is made.
    /// An array's `a[i-1]` in the spec itself is left alone, since seeds' bytes rest on it.
    pub fn looking_back(&self, test: Expr, array: Option<VariableId>) -> Expr {
        let shifted = self.shifted(&test, array);
        let array = array.filter(|_| shifted.is_some() || self.subject.is_some());
        let near = shifted
            .as_ref()
            .unwrap_or(&test)
            .replaced(&|part| match self.neighbour(part, array)? {
                (id, 0) => Some(Expr::Variable(id)),
                (id, -1) => Some(Expr::Previous(id)),
                _ => None,
            });
        match self.sight(&near, array) {
            Sight::Behind => near,
            Sight::Anywhere | Sight::Whole => test,
        }
    }

    /// The same comparison, made at the last element that it names.
    fn shifted(&self, test: &Expr, array: Option<VariableId>) -> Option<Expr> {
        let (id, _) = test.find(|part| self.neighbour(part, array))?;
        let counter = self.counter_of(id)?;
        let is_along =
            |other| self.is_open(other, array) && self.counter_of(other) == Some(counter);
        let indexed = test.replaced(&|part| match *part {
            Expr::Variable(other) if is_along(other) => {
                Some(Expr::Element(other, Box::new(Expr::Variable(counter))))
            }
            _ => None,
        });
        let mut steps = Vec::new();
        indexed.walk(&mut |part| {
            steps.extend(
                self.neighbour(part, array)
                    .filter(|it| is_along(it.0))
                    .map(|it| it.1),
            )
        });
        let (least, most) = (*steps.iter().min()?, *steps.iter().max()?);
        let is_local = |other: VariableId| {
            array.is_none()
                && self.spec.is_within(
                    self.spec.variables[other].block,
                    self.spec.variables[id].block,
                )
        };
        let is_fit = indexed
            .variables()
            .into_iter()
            .all(|other| is_along(other) || !is_local(other))
            && !indexed.any(|part| {
                matches!(
                    part,
                    Expr::Binary(Binary::And | Binary::Or, ..)
                        | Expr::Previous(_)
                        | Expr::IsNew(_)
                        | Expr::Lines(_)
                        | Expr::Among(..)
                )
            });
        let earlier = Expr::Variable(counter).plus(most.checked_neg()?);
        (is_fit && least <= 0 && most > 0).then(|| {
            indexed.replaced(&|part| (*part == Expr::Variable(counter)).then(|| earlier.clone()))
        })
    }

    pub fn sight(&self, test: &Expr, array: Option<VariableId>) -> Sight {
        let mut sight = Sight::Behind;
        test.walk(&mut |part| {
            sight = sight.max(match *part {
                Expr::Element(id, ref index) if self.is_open(id, array) => {
                    match self.neighbour(part, array) {
                        Some((_, ..=0)) => Sight::Behind,
                        None if index
                            .constant()
                            .is_some_and(|index| Some(index) <= self.first_index(id)) =>
                        {
                            Sight::Behind
                        }
                        _ => Sight::Anywhere,
                    }
                }
                Expr::Summary(_, id) | Expr::Count(id, _) if self.is_open(id, array) => {
                    Sight::Whole
                }
                Expr::Row(ref cells) if cells.iter().any(|cell| self.is_open(cell.0, array)) => {
                    Sight::Whole
                }
                _ => Sight::Behind,
            });
        });
        sight
    }

    fn first_index(&self, id: VariableId) -> Option<i128> {
        let Some(counter) = self
            .counter_of(id)
            .filter(|_| self.spec.variables[id].text().is_none())
        else {
            return Some(1);
        };
        let mut counters = self.spec.extents().flat_map(|extent| &extent.counter);
        counters.find(|it| it.variable == counter)?.first.constant()
    }

    /// A missing element spares a condition, so `a[0] == 5` would bound nothing in a subtask.
    pub fn refuse_idle(&self, test: &Expr, place: Place) -> Parsed<()> {
        let idle = self.subject.and_then(|_| {
            test.find(|part| match *part {
                Expr::Element(id, ref index) => Some((id, self.first_index(id)?))
                    .filter(|&(_, first)| self.is_outside(id, index, first)),
                _ => None,
            })
        });
        let Some((id, first)) = idle else {
            return Ok(());
        };
        let name = &self.spec.variables[id].name;
        let error = place.error(format!("`{name}` has no such element"));
        Err(error.with_help(format!("its first is `{name}[{first}]`")))
    }

    /// Whether the index is outside the list in every input.
    fn is_outside(&self, id: VariableId, index: &Expr, first: i128) -> bool {
        let (spec, variable) = (&self.spec, &self.spec.variables[id]);
        let rounds = spec
            .repeats()
            .find(|repeat| repeat.body == variable.block)
            .map(|repeat| &repeat.extent);
        let Some(extent) = variable
            .axes
            .first()
            .or(variable.text().map(|text| &text.length))
            .or(rounds)
        else {
            return false;
        };
        let (ranges, end) = (Ranges::declared(spec), extent.upper().clone().plus(first));
        let (indices, (base, offset), (end_base, end_offset)) = (
            ranges.of(spec, index),
            index.with_offset(),
            end.with_offset(),
        );
        indices.high < first
            || indices.low >= ranges.of(spec, &end).high
            || (base == end_base && offset >= end_offset)
    }

    /// Whether its value can differ from one round of this block to the next.
    fn uses_round(&self, expr: &Expr) -> bool {
        let counter = self.spec.blocks[self.block].counter;
        expr.any(|part| matches!(*part, Expr::Variable(id) if Some(id) == counter || self.spec.variables[id].block == self.block))
    }

    /// Keeps a condition until the lists that it looks at are whole.
    pub fn defer(
        &mut self,
        condition: Condition,
        owner: Option<VariableId>,
        sight: Sight,
    ) -> Parsed<()> {
        let Condition { test, place, .. } = &condition;
        if test.any(|part| matches!(part, Expr::Previous(_) | Expr::IsNew(_) | Expr::Lines(_))) {
            return Err(place
                .error("this mixes the earlier elements of a list with the later ones")
                .with_help("write two conditions, or name the elements as in `a[i-1]`"));
        }
        let column = test
            .inspected()
            .into_iter()
            .find(|&id| self.is_open_column(id));
        let Some(column) = column else {
            let variable = &mut self.spec.variables[owner.expect("only its own array is open")];
            // What can be seen already steers the choice of each element.
            variable
                .conditions
                .extend((sight == Sight::Anywhere).then(|| condition.clone()));
            variable.rechecks.push(condition);
            return Ok(());
        };
        let Variable { name, block, .. } = &self.spec.variables[column];
        let mut local = test.variables();
        local.retain(|&id| self.spec.is_within(self.spec.variables[id].block, *block));
        let is_beside = |&id: &VariableId| {
            self.spec.is_column(id) && self.spec.variables[id].block == self.block
        };
        if !local.iter().all(is_beside) {
            return Err(place.error(format!("this rule on all the values of `{name}` cannot be checked"))
                .with_help("such a rule takes earlier names, and numbers that every round of one `repeat` has"));
        }
        local
            .iter()
            .for_each(|&id| self.spec.variables[id].is_inspected = true);
        match self.uses_round(test) {
            true => self.spec.blocks[self.block].rechecks.push(condition),
            false => self.spec.blocks[self.block].finals.push(condition),
        }
        Ok(())
    }

    /// An amount is added for each element, or once for a whole array; it cannot need both.
    pub fn refuse_partial_amount(&self, amount: &Expr, id: VariableId, place: Place) -> Parsed<()> {
        let inspected = amount.inspected();
        let is_mixed = inspected.contains(&id)
            && !self.spec.variables[id].axes.is_empty()
            && amount.any(|part| *part == Expr::Variable(id));
        let is_unfinished = |&other: &VariableId| {
            self.spec.is_in_rounds(other)
                && self.spec.is_within(
                    self.spec.variables[id].block,
                    self.spec.variables[other].block,
                )
        };
        match is_mixed || amount.looks_back().is_some() || inspected.iter().any(is_unfinished) {
            true => Err(place
                .error("this amount needs a list that is not whole when it is added")
                .with_help("add up values, as in `sum n`, or whole arrays, as in `sum max(a)`")),
            false => Ok(()),
        }
    }
}
