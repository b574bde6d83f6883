//! The values met so far in a walk over an input, and expressions over them.

use std::cmp::Ordering;

use super::*;

/// Why an expression has no value.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum Undefined {
    #[error("overflows 128 bits")]
    Overflow,
    #[error("divides by zero")]
    DivisionByZero,
    #[error("has a negative power")]
    NegativePower,
    #[error("gives a negative count")]
    NegativeCount,
    #[error("names an element that is not there")]
    NoElement,
}

#[derive(Debug, Clone)]
pub struct Memory {
    values: Vec<i128>,
    lists: Vec<List>,
    /// What each sum has come to.
    pub totals: [i128; MAX_SUMS],
}

/// The elements of an inspected variable.
#[derive(Debug, Clone, Default)]
struct List {
    items: Vec<i128>,
    /// The index of the first item.
    first: i128,
    /// Whether the variable's value is an element that is being tried, after `items`.
    is_open: bool,
    /// `None` after an overflow.
    sum: Option<i128>,
    extremes: Option<(i128, i128)>,
}

impl Memory {
    pub fn new(spec: &Spec) -> Self {
        Self {
            values: vec![0; spec.variables.len()],
            lists: vec![List::default(); spec.variables.len()],
            totals: [0; MAX_SUMS],
        }
    }

    pub fn get(&self, id: VariableId) -> i128 {
        self.values[id]
    }

    pub fn set(&mut self, id: VariableId, value: i128) {
        self.values[id] = value;
    }

    /// Sets a string's length and, if anything looks at them, its characters.
    pub fn set_text(&mut self, id: VariableId, variable: &Variable, characters: &[u8]) {
        self.values[id] = characters.len() as i128;
        if variable.is_inspected && variable.axes.is_empty() {
            self.reset_list(id, 1);
            self.lists[id].is_open = false;
            for &character in characters {
                self.push(id, character.into());
            }
        }
    }

    /// Starts an array or a table afresh.
    pub fn open(&mut self, id: VariableId, variable: &Variable) -> Result<(), Undefined> {
        let first = match variable.axes.as_slice() {
            [axis] if let Some(counter) = &axis.counter => self.evaluate(&counter.first)?,
            _ => 1,
        };
        self.reset_list(id, first);
        Ok(())
    }

    /// Makes the variable's value the next of its elements.
    pub fn keep(&mut self, id: VariableId, variable: &Variable) {
        if variable.is_inspected {
            self.push(id, self.values[id]);
        }
    }

    pub fn close(&mut self, id: VariableId) {
        self.lists[id].is_open = false;
    }

    fn reset_list(&mut self, id: VariableId, first: i128) {
        let list = &mut self.lists[id];
        list.items.clear();
        (list.first, list.is_open, list.sum, list.extremes) = (first, true, Some(0), None);
    }

    fn push(&mut self, id: VariableId, value: i128) {
        let list = &mut self.lists[id];
        list.items.push(value);
        list.sum = list.sum.and_then(|sum| sum.checked_add(value));
        let (min, max) = list.extremes.unwrap_or((value, value));
        list.extremes = Some((min.min(value), max.max(value)));
    }

    /// Sets the extent's counter, if it has one, for the item at `position`.
    pub fn count(&mut self, extent: &Extent, position: usize) -> Result<(), Undefined> {
        if let Some(counter) = &extent.counter {
            let first = self.evaluate(&counter.first)?;
            self.values[counter.variable] = Binary::Add.apply(first, position as i128)?;
        }
        Ok(())
    }

    /// The fewest and the most items.
    pub fn extent(&self, extent: &Extent) -> Result<(usize, usize), Undefined> {
        let least = self.evaluate(&extent.least)?;
        let most = match &extent.most {
            Some(most) => self.evaluate(most)?,
            None => least,
        };
        if most < 0 {
            return Err(Undefined::NegativeCount);
        }
        let narrow = |count: i128| count.clamp(0, isize::MAX as i128) as usize;
        Ok((narrow(least), narrow(most)))
    }

    /// A condition that names a missing element holds, so `a[i] != a[i-1]` spares the first.
    pub fn holds(&self, condition: &Condition) -> bool {
        match self.evaluate(&condition.test) {
            Ok(value) => value != 0,
            Err(cause) => cause == Undefined::NoElement,
        }
    }

    pub fn broken<'a>(&self, conditions: &'a [Condition]) -> Option<&'a Condition> {
        conditions.iter().find(|condition| !self.holds(condition))
    }

    pub fn enter(&mut self, block: &Block) {
        block.sums.iter().for_each(|&sum| self.totals[sum] = 0);
    }

    /// Adds an amount to a sum, and tells how its total now compares with its limit.
    pub fn add(&mut self, spec: &Spec, sum: SumId, amount: &Expr) -> Result<Ordering, Undefined> {
        self.totals[sum] = Binary::Add.apply(self.totals[sum], self.evaluate(amount)?)?;
        Ok(self.totals[sum].cmp(&self.evaluate(&spec.sums[sum].limit)?))
    }

    #[inline]
    pub fn evaluate(&self, expr: &Expr) -> Result<i128, Undefined> {
        match *expr {
            Expr::Constant(value) => Ok(value),
            Expr::Variable(id) => Ok(self.values[id]),
            _ => self.evaluate_compound(expr),
        }
    }

    fn evaluate_compound(&self, expr: &Expr) -> Result<i128, Undefined> {
        match expr {
            Expr::Constant(_) | Expr::Variable(_) => self.evaluate(expr),
            Expr::Element(id, index) => self.element(*id, self.evaluate(index)?),
            Expr::Summary(summary, id) => {
                let list = &self.lists[*id];
                let extremes = list.extremes.ok_or(Undefined::NoElement);
                match summary {
                    Summary::Length => Ok(list.items.len() as i128),
                    Summary::Sum => list.sum.ok_or(Undefined::Overflow),
                    Summary::Min => Ok(extremes?.0),
                    Summary::Max => Ok(extremes?.1),
                }
            }
            Expr::Count(id, value) => {
                let value = self.evaluate(value)?;
                let items = self.lists[*id].items.iter();
                Ok(items.filter(|&&item| item == value).count() as i128)
            }
            Expr::Same(left, right) => {
                Ok((self.lists[*left].items == self.lists[*right].items).into())
            }
            Expr::Unary(operator, inner) => operator.apply(self.evaluate(inner)?),
            Expr::Binary(operator, left, right) => match (operator, self.evaluate(left)?) {
                (Binary::And, 0) => Ok(0),
                (Binary::Or, left) if left != 0 => Ok(1),
                (_, left) => operator.apply(left, self.evaluate(right)?),
            },
        }
    }

    fn element(&self, id: VariableId, index: i128) -> Result<i128, Undefined> {
        let list = &self.lists[id];
        let position = usize::try_from(index.saturating_sub(list.first));
        match position {
            Ok(position) if position < list.items.len() => Ok(list.items[position]),
            Ok(position) if position == list.items.len() && list.is_open => Ok(self.values[id]),
            _ => Err(Undefined::NoElement),
        }
    }
}
