//! What a layout says of each of its variables.

use std::ops::Range;

use super::{Count, Field, Item, ROOT};
use crate::draft::samples::formula::{Formula, Id};

#[derive(Debug, Clone)]
pub struct Shape {
    pub layout: Vec<Item>,
    pub variables: Vec<Variable>,
}

#[derive(Debug, Clone)]
pub struct Variable {
    /// The block that it stands in. For a block, the one around it.
    pub block: Id,
    pub role: Role,
    /// The values and arrays that it may refer to, in the order of the input.
    pub earlier: Vec<Id>,
    /// The variables of its line.
    pub line: Range<Id>,
    /// For a branch of a choice, its first token.
    pub keyword: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// The whole input, or a branch of a choice: a block of one round.
    Once,
    Repeat(Count),
    Single,
    Array(Count),
}

impl Shape {
    pub fn new(layout: &[Item]) -> Self {
        let mut shape = Self {
            layout: layout.to_vec(),
            variables: Vec::new(),
        };
        shape.declare(ROOT, ROOT, Role::Once, &[]);
        shape.block(ROOT, layout, Vec::new());
        shape
    }

    fn block(&mut self, id: Id, items: &[Item], mut earlier: Vec<Id>) {
        for item in items {
            match item {
                Item::Line(fields) => self.line(id, fields, &mut earlier),
                Item::Repeat { block, count, body } => {
                    self.declare(*block, id, Role::Repeat(*count), &earlier);
                    self.block(*block, body, earlier.clone());
                }
                Item::Choice(_, branches) => {
                    for branch in branches {
                        self.declare(branch.block, id, Role::Once, &earlier);
                        self.variables[branch.block].keyword = Some(branch.keyword.clone());
                        self.line(branch.block, &branch.fields, &mut earlier.clone());
                    }
                }
            }
        }
    }

    fn line(&mut self, block: Id, fields: &[Field], earlier: &mut Vec<Id>) {
        for field in fields {
            let role = field.length.map_or(Role::Single, Role::Array);
            self.declare(field.id, block, role, earlier);
            self.variables[field.id].line = fields[0].id..fields[0].id + fields.len();
            earlier.push(field.id);
        }
    }

    fn declare(&mut self, id: Id, block: Id, role: Role, earlier: &[Id]) {
        let unused = Variable {
            block: ROOT,
            role: Role::Once,
            earlier: Vec::new(),
            line: 0..0,
            keyword: None,
        };
        if self.variables.len() <= id {
            self.variables.resize(id + 1, unused);
        }
        self.variables[id] = Variable {
            block,
            role,
            earlier: earlier.to_vec(),
            line: 0..0,
            keyword: None,
        };
    }

    pub fn role(&self, id: Id) -> Role {
        self.variables[id].role
    }

    pub fn block_of(&self, id: Id) -> Id {
        self.variables[id].block
    }

    /// The variables that stand for tokens.
    pub fn fields(&self) -> impl Iterator<Item = Id> + Clone {
        let is_field = |&id: &Id| matches!(self.role(id), Role::Single | Role::Array(_));
        (0..self.variables.len()).filter(is_field)
    }

    pub fn repeats(&self) -> impl Iterator<Item = Id> {
        (0..self.variables.len()).filter(|&id| matches!(self.role(id), Role::Repeat(_)))
    }

    /// The branches of the choice that `block` repeats.
    pub fn branches_of(&self, block: Id) -> Vec<Id> {
        let is_branch =
            |&id: &Id| self.variables[id].keyword.is_some() && self.block_of(id) == block;
        (0..self.variables.len()).filter(is_branch).collect()
    }

    pub fn fields_of(&self, block: Id) -> Vec<Id> {
        self.fields()
            .filter(|&id| self.block_of(id) == block)
            .collect()
    }

    pub fn count(&self, id: Id) -> Option<Count> {
        match self.role(id) {
            Role::Repeat(count) | Role::Array(count) => Some(count),
            Role::Once | Role::Single => None,
        }
    }

    pub fn stated_count(&self, id: Id) -> Option<Formula> {
        self.count(id)?.formula()
    }

    /// Whether some array or `repeat` takes its count from `id`.
    pub fn is_count(&self, id: Id) -> bool {
        let mut counts = (0..self.variables.len()).filter_map(|other| self.stated_count(other));
        counts.any(|count| count.mentions(id))
    }

    /// Whether it is in an array or in the rows of a test, and so is no parameter of the test.
    pub fn is_column(&self, id: Id, tests: Option<Id>) -> bool {
        let block = self.block_of(id);
        self.role(id) != Role::Single || (block != ROOT && Some(block) != tests)
    }

    /// Whether the block is a `repeat` of one line and nothing else.
    pub fn is_rows(&self, block: Id) -> bool {
        let inside = |id: &Id| *id != ROOT && self.block_of(*id) == block;
        let mut inside = (0..self.variables.len()).filter(inside);
        matches!(self.role(block), Role::Repeat(_))
            && inside.all(|id| self.variables[id].line.start == block + 1)
    }

    /// Whether each line of a `repeat` with a stated count holds this variable alone.
    pub fn is_whole_row(&self, id: Id) -> bool {
        let block = self.block_of(id);
        self.is_rows(block)
            && self.stated_count(block).is_some()
            && self.variables[id].line.len() == 1
    }

    /// The rows and columns of a variable that is a matrix.
    pub fn matrix(&self, id: Id) -> Option<(Formula, Formula)> {
        let block = self.block_of(id);
        let columns = self.stated_count(id)?;
        let is_rectangle = self.is_whole_row(id) && !columns.mentions(block);
        is_rectangle.then_some((self.stated_count(block)?, columns))
    }
}
