//! The elements of a variable that an expression looks at.

use std::cell::RefCell;
use std::collections::HashMap;

use super::{Binary, Summary, Undefined};

/// A search along the list is cheaper than a table, until there have been this many.
const PLAIN_SEARCHES: usize = 8;

#[derive(Debug, Clone, Default)]
pub struct List {
    pub items: Vec<i128>,
    /// The index of the first item.
    first: i128,
    /// Whether the variable's value is an element that is being tried, after `items`.
    pub is_open: bool,
    /// `None` after an overflow.
    sum: Option<i128>,
    extremes: Option<(i128, i128)>,
    derived: RefCell<Derived>,
}

/// What is worked out only when asked for, since a rule may ask once for each element.
#[derive(Debug, Clone, Default)]
struct Derived {
    searches: usize,
    /// Where each value stands among the first `placed` items.
    positions: HashMap<i128, Vec<u32>>,
    placed: usize,
    /// Each summary so far, with how many items it takes in.
    folds: Vec<(Binary, usize, i128)>,
}

impl List {
    pub fn open(&mut self, first: i128) {
        self.items.clear();
        (self.first, self.is_open, self.sum, self.extremes) = (first, true, Some(0), None);
        self.derived.take();
    }

    pub fn push(&mut self, value: i128) {
        self.items.push(value);
        self.sum = self.sum.and_then(|sum| sum.checked_add(value));
        let (min, max) = self.extremes.unwrap_or((value, value));
        self.extremes = Some((min.min(value), max.max(value)));
    }

    /// `current` is the variable's value.
    pub fn element(&self, index: i128, current: i128) -> Result<i128, Undefined> {
        match usize::try_from(index.saturating_sub(self.first)) {
            Ok(position) if position < self.items.len() => Ok(self.items[position]),
            Ok(position) if position == self.items.len() && self.is_open => Ok(current),
            _ => Err(Undefined::NoElement),
        }
    }

    pub fn summary(&self, summary: Summary) -> Result<i128, Undefined> {
        let extremes = self.extremes.ok_or(Undefined::NoElement);
        match summary {
            Summary::Length => Ok(self.items.len() as i128),
            Summary::Sum => self.sum.ok_or(Undefined::Overflow),
            Summary::Min => Ok(extremes?.0),
            Summary::Max => Ok(extremes?.1),
            Summary::Gcd => self.fold(Binary::Gcd),
            Summary::Xor => self.fold(Binary::Xor),
        }
    }

    fn fold(&self, operator: Binary) -> Result<i128, Undefined> {
        let folds = &mut self.derived.borrow_mut().folds;
        let is_known = |fold: &&(_, _, _)| (fold.0, fold.1) == (operator, self.items.len());
        if let Some(&(_, _, value)) = folds.iter().find(is_known) {
            return Ok(value);
        }
        let value = self
            .items
            .iter()
            .try_fold(0, |value, &item| operator.apply(value, item))?;
        folds.push((operator, self.items.len(), value));
        Ok(value)
    }

    pub fn count(&self, value: i128) -> usize {
        let searches = self.derived.borrow().searches;
        self.derived.borrow_mut().searches += 1;
        match searches < PLAIN_SEARCHES || self.items.len() < 32 {
            true => self.items.iter().filter(|&&item| item == value).count(),
            false => self.with_positions(value, <[_]>::len),
        }
    }

    /// Whether at some one position each list has its value. The rarest value leads the search.
    pub fn share_a_row(cells: &[(&List, i128)]) -> bool {
        let rarest = cells
            .iter()
            .min_by_key(|(list, value)| list.with_positions(*value, <[_]>::len));
        let is_row = |&at: &u32| {
            cells
                .iter()
                .all(|(list, value)| list.items.get(at as usize) == Some(value))
        };
        rarest
            .is_some_and(|(list, value)| list.with_positions(*value, |all| all.iter().any(is_row)))
    }

    fn with_positions<T>(&self, value: i128, take: impl FnOnce(&[u32]) -> T) -> T {
        let Derived {
            positions, placed, ..
        } = &mut *self.derived.borrow_mut();
        for (position, &item) in self.items.iter().enumerate().skip(*placed) {
            positions.entry(item).or_default().push(position as u32);
        }
        *placed = self.items.len();
        take(positions.get(&value).map_or(&[], Vec::as_slice))
    }
}
