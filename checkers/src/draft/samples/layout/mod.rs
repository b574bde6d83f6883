//! A layout is a small program that reads lines and tokens, whatever their values.

pub mod judge;
mod moves;
pub mod readings;
pub mod search;
pub mod shape;
pub mod sheet;

use std::ops::Range;
use std::sync::Arc;

use self::sheet::Sheet;
use super::formula::{Atom, Formula, Id};

/// The block that is a whole sample. Each block is known by the variable that counts its rounds.
pub const ROOT: Id = 0;
const MAX_KEYWORDS: usize = 9;
/// How far along a query's line the length of its list may stand.
const MAX_LENGTH_POSITION: usize = 3;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Count {
    Stated(Formula),
    /// To the end of the line, or of the input.
    Open,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Field {
    pub id: Id,
    /// `None` for a single value.
    pub length: Option<Count>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Item {
    Line(Arc<[Field]>),
    Repeat {
        block: Id,
        count: Count,
        body: Arc<[Item]>,
    },
    /// A line whose first token says what follows. With no branches, it learns them as it reads.
    Choice(Id, Vec<Branch>),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Branch {
    pub keyword: String,
    pub block: Id,
    pub fields: Vec<Field>,
}

impl Field {
    pub fn single(id: Id) -> Self {
        Self { id, length: None }
    }

    pub fn array(id: Id, count: Count) -> Self {
        Self {
            id,
            length: Some(count),
        }
    }
}

impl Count {
    pub fn formula(self) -> Option<Formula> {
        match self {
            Self::Stated(formula) => Some(formula),
            Self::Open => None,
        }
    }
}

/// Is told what a [`Walk`] reads.
pub trait Visitor {
    fn round(&mut self, _block: Id, _number: usize) {}
    fn field(&mut self, _id: Id, _tokens: Range<usize>) {}
    /// The walk stands at `line`, before this item of a block or after its last.
    fn gap(&mut self, _block: Id, _item: usize, _line: usize) {}
    /// An empty array stands before `line`.
    fn empty_line(&mut self, _line: usize) {}
}

impl Visitor for () {}

/// A place in a sample, with the values read on the way there.
#[derive(Debug, Clone, Default)]
pub struct Cursor {
    pub line: usize,
    values: Vec<Option<u32>>,
}

impl Cursor {
    pub fn at(line: usize) -> Self {
        let values = Vec::new();
        Self { line, values }
    }

    pub fn get(&self, id: Id) -> Option<u32> {
        *self.values.get(id)?
    }

    pub fn set(&mut self, id: Id, value: Option<u32>) {
        if self.values.len() <= id {
            self.values.resize(id + 8, None);
        }
        self.values[id] = value;
    }

    pub fn count(&self, formula: Formula) -> Option<usize> {
        let value = |atom: Atom| self.get(atom.id()?).map(i128::from);
        formula.evaluate(value)?.try_into().ok()
    }
}

/// The lines seen so far that start with one keyword.
struct Query<'a> {
    choice: Id,
    keyword: &'a str,
    /// Their width, if they all have the same.
    width: Option<usize>,
    /// Bit `i` is set if token `i` always counts the tokens after it.
    lengths: u8,
}

/// Runs layouts over a sheet.
pub struct Walk<'a, V> {
    sheet: &'a Sheet<'a>,
    queries: Vec<Query<'a>>,
    pub visitor: V,
    /// A measure of the work done.
    pub steps: usize,
    /// How many arrays were read whose length nothing states.
    pub open_arrays: usize,
}

impl<'a, V: Visitor> Walk<'a, V> {
    pub fn new(sheet: &'a Sheet<'a>, visitor: V) -> Self {
        Self {
            sheet,
            queries: Vec::new(),
            visitor,
            steps: 0,
            open_arrays: 0,
        }
    }

    /// `None` unless the layout reads every sample to its end.
    pub fn all(&mut self, layout: &[Item]) -> Option<()> {
        self.sheet.pages.iter().try_for_each(|&(start, end)| {
            let mut cursor = Cursor::at(start);
            self.round(ROOT, 1, layout, &mut cursor)?;
            (cursor.line == end).then_some(())
        })
    }

    fn round(&mut self, block: Id, number: usize, body: &[Item], at: &mut Cursor) -> Option<()> {
        at.set(block, u32::try_from(number).ok());
        self.visitor.round(block, number);
        for (position, item) in body.iter().enumerate() {
            self.visitor.gap(block, position, at.line);
            self.item(item, at)?;
        }
        self.visitor.gap(block, body.len(), at.line);
        Some(())
    }

    pub fn item(&mut self, item: &Item, at: &mut Cursor) -> Option<()> {
        self.steps += 1;
        match item {
            Item::Line(fields) => self.line(fields, 0, at),
            Item::Repeat { block, count, body } => self.repeat(*block, *count, body, at),
            Item::Choice(..) if self.sheet.is_end(at.line) => None,
            Item::Choice(id, branches) if branches.is_empty() => self.learn(*id, at),
            Item::Choice(_, branches) => {
                let keyword = self.sheet.tokens[self.sheet.lines[at.line].first];
                let branch = branches.iter().find(|branch| branch.keyword == keyword)?;
                self.visitor.round(branch.block, 1);
                self.line(&branch.fields, 1, at)
            }
        }
    }

    fn repeat(&mut self, block: Id, count: Count, body: &[Item], at: &mut Cursor) -> Option<()> {
        let rounds = match count {
            Count::Stated(formula) => at.count(formula)?,
            Count::Open => usize::MAX,
        };
        let mut idle_rounds = 0;
        for done in 0..rounds {
            if count == Count::Open && self.sheet.is_end(at.line) {
                break;
            }
            let before = at.line;
            self.round(block, done + 1, body, at)?;
            // The tip of a triangle may be empty, but nothing may claim endless empty rounds.
            idle_rounds += usize::from(at.line == before);
            if idle_rounds > 1 {
                return None;
            }
        }
        Some(())
    }

    fn line(&mut self, fields: &[Field], skipped: usize, at: &mut Cursor) -> Option<()> {
        let line = self.sheet.lines[at.line];
        let (mut next, end) = (line.first + skipped, line.first + line.width);
        for field in fields {
            let length = match field.length {
                None => 1,
                Some(Count::Stated(formula)) => at.count(formula)?,
                Some(Count::Open) => {
                    self.open_arrays += 1;
                    (end - next).max(1)
                }
            };
            if length > end - next {
                return None;
            }
            if field.length.is_none() {
                at.set(field.id, self.sheet.counts[next]);
            }
            self.visitor.field(field.id, next..next + length);
            next += length;
        }
        if next == line.first {
            self.visitor.empty_line(at.line);
            return Some(());
        }
        at.line += 1;
        (next == end).then_some(())
    }

    fn learn(&mut self, choice: Id, at: &mut Cursor) -> Option<()> {
        let line = self.sheet.lines[at.line];
        let keyword = self.sheet.tokens[line.first];
        let is_number = keyword.ends_with(|last: char| last.is_ascii_digit());
        if (is_number && keyword.len() > 1) || keyword.len() > 16 || keyword.contains('"') {
            return None;
        }
        let counts_the_rest = |&position: &usize| {
            self.sheet.counts[line.first + position] == Some((line.width - position - 1) as u32)
        };
        let positions = 1..line.width.min(MAX_LENGTH_POSITION + 1);
        let lengths = positions.filter(counts_the_rest).map(|bit| 1 << bit).sum();
        at.line += 1;
        let mut known = self.queries.iter_mut();
        if let Some(query) = known.find(|query| query.choice == choice && query.keyword == keyword)
        {
            query.width = query.width.filter(|&width| width == line.width);
            query.lengths &= lengths;
            return (query.width.is_some() || query.lengths != 0).then_some(());
        }
        self.queries.push(Query {
            choice,
            keyword,
            width: Some(line.width).filter(|&width| width <= 8),
            lengths,
        });
        ((line.width <= 8 || lengths != 0) && self.queries.len() <= MAX_KEYWORDS).then_some(())
    }

    /// The layout with the branches that this walk has learnt. Their variables start at `next`.
    pub fn with_branches(&self, layout: &[Item], next: &mut Id) -> Vec<Item> {
        let complete = |item: &Item| match item {
            Item::Line(_) => item.clone(),
            &Item::Repeat {
                block,
                count,
                ref body,
            } => {
                let body = self.with_branches(body, next).into();
                Item::Repeat { block, count, body }
            }
            Item::Choice(id, _) => {
                let queries = self.queries.iter().filter(|query| query.choice == *id);
                let mut queries: Vec<_> = queries.collect();
                queries.sort_by_key(|query| query.keyword);
                let branches = queries.into_iter().map(|query| query.branch(next));
                Item::Choice(*id, branches.collect())
            }
        };
        layout.iter().map(complete).collect()
    }
}

impl Query<'_> {
    fn branch(&self, next: &mut Id) -> Branch {
        let block = *next;
        let singles = match self.width {
            Some(width) => width - 1,
            None => self.lengths.trailing_zeros() as usize,
        };
        let last = block + singles;
        let mut fields: Vec<_> = (block + 1..=last).map(Field::single).collect();
        if self.width.is_none() {
            fields.push(Field::array(last + 1, Count::Stated(Formula::of(last))));
        }
        *next += 1 + fields.len();
        Branch {
            keyword: self.keyword.into(),
            block,
            fields,
        }
    }
}
