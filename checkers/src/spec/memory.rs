//! The values met so far in a walk over an input, and expressions over them.

use std::cmp::Ordering;

use super::list::List;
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
    /// What each sum has come to; then how many lines of each kind there have been.
    pub totals: [i128; MAX_SUMS + MAX_LINE_KINDS],
}

impl Memory {
    pub fn new(spec: &Spec) -> Self {
        Self {
            values: vec![0; spec.variables.len()],
            lists: vec![List::default(); spec.variables.len()],
            totals: Default::default(),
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
            self.lists[id].open(1);
            self.lists[id].is_open = false;
            for &character in characters {
                self.lists[id].push(character.into());
            }
        }
    }

    pub fn items(&self, id: VariableId) -> &[i128] {
        &self.lists[id].items
    }

    /// Starts an array, a table or a column afresh.
    pub fn open(&mut self, id: VariableId, axes: &[Extent]) -> Result<(), Undefined> {
        let first = match axes {
            [axis] if let Some(counter) = &axis.counter => self.evaluate(&counter.first)?,
            _ => 1,
        };
        self.lists[id].open(first);
        Ok(())
    }

    /// Makes the variable's value the next of its elements.
    pub fn keep(&mut self, id: VariableId, variable: &Variable) {
        if variable.is_inspected {
            self.lists[id].push(self.values[id]);
        }
    }

    pub fn close(&mut self, id: VariableId) {
        self.lists[id].is_open = false;
    }

    /// Starts the columns of a `repeat` that something looks at.
    pub fn open_columns(&mut self, spec: &Spec, repeat: &Repeat) -> Result<(), Undefined> {
        let mut listed = spec.blocks[repeat.body].listed.iter();
        listed.try_for_each(|&id| self.open(id, std::slice::from_ref(&repeat.extent)))
    }

    /// Adds a round to its columns. Only a whole round is added, so one can be tried again.
    pub fn keep_round(&mut self, body: &Block) {
        for &id in &body.listed {
            self.lists[id].push(self.values[id]);
        }
    }

    /// Ends a `repeat`. Gives a rule on its whole columns that is broken, with the round to blame.
    pub fn close_columns<'a>(
        &mut self,
        spec: &'a Spec,
        repeat: &Repeat,
    ) -> Option<(&'a Condition, Option<usize>)> {
        let body = &spec.blocks[repeat.body];
        body.listed.iter().for_each(|&id| self.close(id));
        if let Some(condition) = self.broken(&body.finals) {
            return Some((condition, None));
        }
        let rounds = body.listed.first().filter(|_| !body.rechecks.is_empty());
        (0..self.items(*rounds?).len()).find_map(|round| {
            self.count(&repeat.extent, round).ok()?;
            for &id in &body.listed {
                self.values[id] = self.lists[id].items[round];
            }
            Some((self.broken(&body.rechecks)?, Some(round)))
        })
    }

    /// Goes over a whole array or table again. Gives a rule that is broken, with the row and
    /// column of the element to blame, which is then the variable's value.
    pub fn recheck<'a>(
        &mut self,
        id: VariableId,
        variable: &'a Variable,
    ) -> Option<(&'a Condition, [usize; 2])> {
        variable.rechecks.first()?;
        let width = match variable.axes.get(1) {
            Some(columns) => self.extent(columns).ok()?.0,
            None => 1,
        };
        (0..self.items(id).len()).find_map(|at| {
            let position = [at / width, at % width];
            for (axis, position) in variable.axes.iter().zip(position) {
                self.count(axis, position).ok()?;
            }
            self.values[id] = self.lists[id].items[at];
            let is_exempt = variable.table.diagonal.is_some() && position[0] == position[1];
            Some((
                self.broken(&variable.rechecks).filter(|_| !is_exempt)?,
                position,
            ))
        })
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
        for &kind in &block.inner_line_kinds {
            self.totals[MAX_SUMS + kind] = 0;
        }
    }

    pub fn leave(&mut self, block: &Block) {
        for &kind in &block.line_kinds {
            self.totals[MAX_SUMS + kind] += 1;
        }
    }

    /// The block of an `if` that applies.
    pub fn branch(&self, choice: &Choice) -> BlockId {
        choice.blocks[usize::from(!self.holds(&choice.condition))]
    }

    /// How many of `all` letters or words `first k` leaves the variable.
    pub fn letters(&self, variable: &Variable, all: usize) -> Result<usize, Undefined> {
        match &variable.letters {
            Some(count) => Ok(self.evaluate(count)?.clamp(0, all as i128) as usize),
            None => Ok(all),
        }
    }

    /// Adds an amount to a sum, and tells how its total now compares with its limit.
    pub fn add(&mut self, spec: &Spec, sum: SumId, amount: &Expr) -> Result<Ordering, Undefined> {
        self.totals[sum] = Binary::Add.apply(self.totals[sum], self.evaluate(amount)?)?;
        Ok(self.totals[sum].cmp(&self.evaluate(&spec.sums[sum].limit)?))
    }

    /// The block's sums that can fall as well as rise, each with how it compares with its limit.
    pub fn signed_sums(
        &self,
        spec: &Spec,
        block: &Block,
    ) -> impl Iterator<Item = (SumId, Ordering)> {
        let signed = block.sums.iter().filter(|&&sum| spec.sums[sum].is_signed);
        signed.filter_map(|&sum| {
            let limit = self.evaluate(&spec.sums[sum].limit).ok()?;
            Some((sum, self.totals[sum].cmp(&limit)))
        })
    }

    /// Exact, however large its steps. A result beyond 128 bits gives the nearest value within them.
    #[inline]
    pub fn evaluate(&self, expr: &Expr) -> Result<i128, Undefined> {
        match self.quick(expr) {
            Err(Undefined::Overflow) => self.evaluate_exactly(expr),
            value => value,
        }
    }

    #[inline]
    fn quick(&self, expr: &Expr) -> Result<i128, Undefined> {
        match *expr {
            Expr::Constant(value) => Ok(value),
            Expr::Variable(id) => Ok(self.values[id]),
            _ => self.checked(expr, Self::quick),
        }
    }

    /// One step, in 128 bits, on the values that `part` gives for the parts of `expr`.
    pub(super) fn checked(
        &self,
        expr: &Expr,
        part: impl Fn(&Self, &Expr) -> Result<i128, Undefined>,
    ) -> Result<i128, Undefined> {
        let part = |inner: &Expr| part(self, inner);
        match *expr {
            Expr::Constant(value) => Ok(value),
            Expr::Variable(id) => Ok(self.values[id]),
            Expr::Element(id, ref index) => self.lists[id].element(part(index)?, self.values[id]),
            Expr::Previous(id) => self.items(id).last().copied().ok_or(Undefined::NoElement),
            Expr::Summary(summary, id) => self.lists[id].summary(summary),
            Expr::Count(id, ref value) => Ok(self.lists[id].count(part(value)?) as i128),
            Expr::IsNew(id) => Ok((self.lists[id].count(self.values[id]) == 0).into()),
            Expr::Same(left, right) => Ok((self.items(left) == self.items(right)).into()),
            Expr::Precedes(left, right) => Ok((self.items(left) < self.items(right)).into()),
            Expr::Lines(kind) => Ok(self.totals[MAX_SUMS + kind]),
            Expr::Among(ref value, ref parts) => {
                let value = part(value)?;
                for [low, high] in parts {
                    if part(low)? <= value && value <= part(high)? {
                        return Ok(1);
                    }
                }
                Ok(0)
            }
            Expr::Row(ref cells) => {
                let cells = cells
                    .iter()
                    .map(|(id, value)| Ok((&self.lists[*id], part(value)?)));
                Ok(List::share_a_row(&cells.collect::<Result<Vec<_>, _>>()?).into())
            }
            Expr::Unary(operator, ref inner) => operator.apply(part(inner)?),
            Expr::Binary(operator, ref left, ref right) => match (operator, part(left)?) {
                (Binary::And, 0) => Ok(0),
                (Binary::Or, left) if left != 0 => Ok(1),
                (_, left) => operator.apply(left, part(right)?),
            },
        }
    }
}
