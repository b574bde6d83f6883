//! A parsed spec. Shorthands such as `range n` or `even` are already spelled
//! out as bounds and conditions, so every tool meets the same few forms.

use std::fmt::Write;

use super::Expr;
use crate::InputError;

/// Variables are numbered in the order of declaration.
pub type VariableId = usize;
pub type BlockId = usize;
pub type SumId = usize;

/// The block that is the whole spec.
pub const ROOT: BlockId = 0;
pub const MAX_SUMS: usize = 8;

#[derive(Debug, Clone, Default)]
pub struct Spec {
    pub variables: Vec<Variable>,
    pub blocks: Vec<Block>,
    pub sums: Vec<Sum>,
}

/// Where something is written in a spec.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Place {
    pub line: usize,
    pub column: usize,
}

impl Place {
    pub const START: Self = Self { line: 1, column: 1 };

    pub fn error(self, message: impl Into<String>) -> InputError {
        InputError::new(self.line, self.column, message)
    }
}

#[derive(Debug, Clone, Default)]
pub struct Block {
    pub statements: Vec<Statement>,
    pub parent: Option<BlockId>,
    /// The sums that start from 0 each time this block does.
    pub sums: Vec<SumId>,
}

#[derive(Debug, Clone)]
pub enum Statement {
    Line(Vec<Field>),
    /// A matrix or a grid: a variable with two axes, a line for each row.
    Table(VariableId),
    Repeat(Box<Repeat>),
    OneOf(Vec<BlockId>),
    Where(Condition),
}

#[derive(Debug, Clone)]
pub enum Field {
    Literal(String),
    Variable(VariableId),
}

#[derive(Debug, Clone)]
pub struct Repeat {
    pub place: Place,
    pub extent: Extent,
    pub body: BlockId,
    /// No two rounds may read the same.
    pub distinct: bool,
    /// Set when each round is an edge.
    pub graph: Option<Graph>,
}

/// How many items a list has.
#[derive(Debug, Clone)]
pub struct Extent {
    pub least: Expr,
    /// `None` when the count is exactly `least`; otherwise the input does not state it.
    pub most: Option<Expr>,
    pub counter: Option<Counter>,
}

/// The `i` of `i in 1..n`.
#[derive(Debug, Clone)]
pub struct Counter {
    pub variable: VariableId,
    pub first: Expr,
}

#[derive(Debug, Clone)]
pub struct Graph {
    pub vertices: Expr,
    pub ends: [VariableId; 2],
    /// The label of the first vertex.
    pub first: i128,
    pub rules: GraphRules,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct GraphRules {
    /// When also `directed`, edges point away from the first vertex.
    pub tree: bool,
    pub simple: bool,
    pub loopless: bool,
    /// Directions aside.
    pub connected: bool,
    pub directed: bool,
    pub acyclic: bool,
}

#[derive(Debug, Clone)]
pub struct Variable {
    pub name: String,
    pub place: Place,
    pub block: BlockId,
    /// The variable visible before this one. A chain of these is a scope.
    pub previous: Option<VariableId>,
    /// None for a single value, one for an array, two for a table.
    pub axes: Vec<Extent>,
    pub kind: Kind,
    /// Along the array; for a single value, from one round of its `repeat` to the next.
    pub order: Order,
    /// Each element meets these.
    pub conditions: Vec<Condition>,
    /// Each element adds these amounts to sums.
    pub tallies: Vec<(SumId, Expr)>,
    pub table: TableRules,
    /// Whether an expression looks at its elements or characters.
    pub is_inspected: bool,
}

#[derive(Debug, Clone)]
pub enum Kind {
    /// Counts items; it is not in the input.
    Counter,
    Number(Number),
    /// One of these tokens. Its value is its position among them.
    Word(Vec<String>),
    /// In an expression, its value is its length.
    Text(Text),
}

#[derive(Debug, Clone)]
pub struct Number {
    pub low: Expr,
    pub high: Expr,
    /// Digits after the point. Values and bounds are held times 10^places.
    pub places: u32,
    /// The bounds as the spec words them.
    pub wording: String,
    pub reference: Option<Reference>,
}

/// Marks a number as a position among `count` items.
#[derive(Debug, Clone)]
pub struct Reference {
    pub count: Expr,
    pub first: i128,
    pub role: Role,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Index,
    Edge,
    /// The parent of each vertex but the first; it comes earlier unless `shuffled`.
    Parent {
        shuffled: bool,
    },
}

#[derive(Debug, Clone)]
pub struct Text {
    pub alphabet: Vec<u8>,
    pub length: Extent,
    pub form: Form,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Plain,
    /// No character twice.
    Unique,
    /// Balanced. The alphabet lists pairs, each opening bracket first.
    Brackets,
    /// A positive integer: no leading zero.
    Digits,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Order {
    pub distinct: bool,
    pub direction: Option<Direction>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Rising,
    Falling,
}

#[derive(Debug, Clone, Default)]
pub struct TableRules {
    /// No space between cells, as in a grid.
    pub joined: bool,
    pub symmetric: bool,
    pub diagonal: Option<i128>,
    pub border: Option<i128>,
    pub pins: Vec<Pin>,
    pub counts: Vec<CellCount>,
}

/// A cell whose value is given. Rows and columns count from 1.
#[derive(Debug, Clone)]
pub struct Pin {
    pub row: Expr,
    pub column: Expr,
    pub value: i128,
}

#[derive(Debug, Clone)]
pub struct CellCount {
    pub value: i128,
    pub low: Expr,
    pub high: Expr,
}

#[derive(Debug, Clone)]
pub struct Condition {
    pub test: Expr,
    pub place: Place,
    pub wording: String,
}

#[derive(Debug, Clone)]
pub struct Sum {
    pub limit: Expr,
    pub place: Place,
    pub wording: String,
}

impl Spec {
    /// The token that every reading of `block` starts with, if there is one.
    pub fn keyword(&self, block: BlockId) -> Option<&str> {
        match self.blocks[block].statements.first()? {
            Statement::Line(fields) => match fields.first()? {
                Field::Literal(token) => Some(token),
                Field::Variable(_) => None,
            },
            _ => None,
        }
    }

    pub fn statements(&self) -> impl Iterator<Item = &Statement> {
        self.blocks.iter().flat_map(|block| &block.statements)
    }

    pub fn repeats(&self) -> impl Iterator<Item = &Repeat> {
        self.statements().filter_map(|statement| match statement {
            Statement::Repeat(repeat) => Some(&**repeat),
            _ => None,
        })
    }

    /// Whether `block` is `outer` or lies inside it.
    pub fn is_within(&self, block: BlockId, outer: BlockId) -> bool {
        std::iter::successors(Some(block), |&block| self.blocks[block].parent)
            .any(|block| block == outer)
    }

    /// Whether `expr` can change along the variable's array, or down its column.
    pub fn varies(&self, expr: &Expr, id: VariableId) -> bool {
        let variable = &self.variables[id];
        let mentioned = expr.variables();
        let counts = |axis: &Extent| {
            let mut counter = axis.counter.iter();
            counter.any(|counter| mentioned.contains(&counter.variable))
        };
        if !variable.axes.is_empty() {
            return variable.axes.iter().any(counts);
        }
        let is_local =
            |&other: &VariableId| other != id && self.variables[other].block == variable.block;
        mentioned.iter().any(is_local)
            || self
                .repeats()
                .any(|repeat| self.is_within(variable.block, repeat.body) && counts(&repeat.extent))
    }

    /// The single values on the lines of a `repeat`'s body, which form its columns.
    pub fn columns(&self, body: BlockId) -> impl Iterator<Item = VariableId> {
        let lines = self.blocks[body].statements.iter();
        lines
            .flat_map(|statement| match statement {
                Statement::Line(fields) => fields.as_slice(),
                _ => &[],
            })
            .filter_map(|field| match *field {
                Field::Variable(id) if self.variables[id].axes.is_empty() => Some(id),
                _ => None,
            })
    }
}

impl Extent {
    pub fn exactly(count: Expr) -> Self {
        Self {
            least: count,
            most: None,
            counter: None,
        }
    }

    pub fn upper(&self) -> &Expr {
        self.most.as_ref().unwrap_or(&self.least)
    }
}

impl Variable {
    pub fn number(&self) -> Option<&Number> {
        match &self.kind {
            Kind::Number(number) => Some(number),
            _ => None,
        }
    }

    pub fn role(&self) -> Option<Role> {
        Some(self.number()?.reference.as_ref()?.role)
    }

    /// Appends a number or a word as the input spells it.
    pub fn spell(&self, value: i128, text: &mut String) {
        match &self.kind {
            Kind::Word(words) => text.push_str(&words[value as usize]),
            Kind::Number(number) => spell_number(value, number.places, text),
            Kind::Counter | Kind::Text(_) => spell_number(value, 0, text),
        }
    }

    pub fn spelled(&self, value: i128) -> String {
        let mut text = String::new();
        self.spell(value, &mut text);
        text
    }
}

fn spell_number(value: i128, places: u32, text: &mut String) {
    if places == 0 {
        return match i64::try_from(value) {
            Ok(narrow) => text.push_str(itoa::Buffer::new().format(narrow)),
            Err(_) => text.push_str(itoa::Buffer::new().format(value)),
        };
    }
    let sign = if value < 0 { "-" } else { "" };
    let (size, unit, width) = (value.unsigned_abs(), 10u128.pow(places), places as usize);
    write!(text, "{sign}{}.{:0width$}", size / unit, size % unit).expect("a String has room");
}

impl Order {
    pub fn is_free(self) -> bool {
        self == Self::default()
    }

    /// Whether `next` may come right after `previous`.
    pub fn allows(self, previous: i128, next: i128) -> bool {
        match self.direction {
            _ if previous == next => !self.distinct,
            Some(Direction::Rising) => previous < next,
            Some(Direction::Falling) => previous > next,
            None => true,
        }
    }

    pub fn name(self) -> &'static str {
        match (self.direction, self.distinct) {
            (Some(Direction::Rising), true) => "increasing",
            (Some(Direction::Rising), false) => "sorted",
            (Some(Direction::Falling), true) => "decreasing",
            (Some(Direction::Falling), false) => "nonincreasing",
            (None, _) => "distinct",
        }
    }
}
