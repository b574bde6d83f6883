//! A parsed spec. Shorthands such as `range n` or `even` are already spelled
//! out as bounds and conditions, so every tool meets the same few forms.

use super::*;
use crate::InputError;

/// Variables are numbered in the order of declaration.
pub type VariableId = usize;
pub type BlockId = usize;
pub type SumId = usize;

/// The block that is the whole spec.
pub const ROOT: BlockId = 0;
pub const MAX_SUMS: usize = 8;
pub const MAX_LINE_KINDS: usize = 4;

#[derive(Debug, Clone, Default)]
pub struct Spec {
    pub variables: Vec<Variable>,
    pub blocks: Vec<Block>,
    pub sums: Vec<Sum>,
    pub line_kinds: Vec<LineKind>,
}

/// The lines that `lines("2")` counts: those of a `repeat`'s body that begin with the keyword.
#[derive(Debug, Clone)]
pub struct LineKind {
    pub keyword: String,
    pub body: BlockId,
    pub place: Place,
}

/// Where something is written in a spec.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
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
    /// The kinds of line whose counts do too.
    pub inner_line_kinds: Vec<usize>,
    /// The kinds of line that it counts as.
    pub line_kinds: Vec<usize>,
    /// Whether it is the body of a `repeat`, a `tree` or a `graph`. The rest is for such a body.
    pub is_repeated: bool,
    /// The `i` of `repeat i in 1..n`.
    pub counter: Option<VariableId>,
    /// The columns whose elements an expression looks at.
    pub listed: Vec<VariableId>,
    /// Rules on whole columns, checked after the last round.
    pub finals: Vec<Condition>,
    /// Rules that each round must meet once the columns are whole.
    pub rechecks: Vec<Condition>,
}

#[derive(Debug, Clone)]
pub enum Statement {
    Line(Vec<Field>),
    /// A matrix or a grid: a variable with two axes, a line for each row.
    Table(VariableId),
    Repeat(Box<Repeat>),
    OneOf(Vec<BlockId>),
    If(Choice),
    Where(Condition),
}

#[derive(Debug, Clone)]
pub struct Choice {
    pub condition: Condition,
    /// For when it holds, and for when it does not. Either may have no line.
    pub blocks: [BlockId; 2],
}

#[derive(Debug, Clone)]
pub enum Field {
    Literal(String),
    Variable(VariableId),
    /// No space comes before the next token.
    Glue,
}

#[derive(Debug, Clone)]
pub struct Repeat {
    pub place: Place,
    pub extent: Extent,
    pub body: BlockId,
    /// No two rounds may read the same.
    pub distinct: bool,
    pub structure: Structure,
}

/// What the rounds of a `repeat` form together.
#[derive(Debug, Clone)]
pub enum Structure {
    Plain,
    /// Each round is an edge.
    Graph(Graph),
    /// Each round is a corner.
    Polygon(Polygon),
}

impl Repeat {
    pub fn graph(&self) -> Option<&Graph> {
        match &self.structure {
            Structure::Graph(graph) => Some(graph),
            Structure::Plain | Structure::Polygon(_) => None,
        }
    }

    /// The two columns that its structure rests on: an edge's ends, or a corner's coordinates.
    pub fn pair(&self) -> Option<[VariableId; 2]> {
        match &self.structure {
            Structure::Plain => None,
            Structure::Graph(graph) => Some(graph.ends),
            Structure::Polygon(polygon) => Some(polygon.point),
        }
    }
}

/// How many items a list has.
#[derive(Debug, Clone)]
pub struct Extent {
    pub least: Expr,
    /// `None` when the count is exactly `least`; otherwise the input does not state it.
    pub most: Option<Expr>,
    pub counter: Option<Counter>,
    /// The token, or the line, that follows the last item and that no item may be.
    pub until: Option<String>,
}

/// The `i` of `i in 1..n`.
#[derive(Debug, Clone)]
pub struct Counter {
    pub variable: VariableId,
    pub first: Expr,
}

#[derive(Debug, Clone, Default)]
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
    /// Each element meets these once the array is whole, as `count(a, a) <= 2` needs.
    pub rechecks: Vec<Condition>,
    /// The whole array adds these, as for `sum max(a) <= 1e6`.
    pub final_tallies: Vec<(SumId, Expr)>,
    pub table: TableRules,
    /// The `k` of `first k`: only so many of its letters or words are in use.
    pub letters: Option<Expr>,
    /// What stands between its elements, if not a space.
    pub separator: Option<String>,
    /// Whether something may follow it with no space between.
    pub is_glued: bool,
    /// Whether an expression looks at its elements or characters.
    pub is_inspected: bool,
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

const ORDERS: [(&str, Option<Direction>, bool); 6] = [
    ("distinct", None, true),
    ("sorted", Some(Direction::Rising), false),
    ("nondecreasing", Some(Direction::Rising), false),
    ("increasing", Some(Direction::Rising), true),
    ("nonincreasing", Some(Direction::Falling), false),
    ("decreasing", Some(Direction::Falling), true),
];

#[derive(Debug, Clone)]
pub struct Condition {
    pub test: Expr,
    pub place: Place,
    pub wording: String,
    pub is_of_subtask: bool,
}

impl Condition {
    pub fn new(test: Expr, place: Place, wording: impl Into<String>) -> Self {
        Self {
            test,
            place,
            wording: wording.into(),
            is_of_subtask: false,
        }
    }
}

#[derive(Debug, Clone)]
pub struct Sum {
    pub limit: Expr,
    /// Whether an amount may be negative, so that only the last total counts.
    pub is_signed: bool,
    pub place: Place,
    pub wording: String,
}

impl Spec {
    /// The token that every reading of `block` starts with, if there is one.
    pub fn keyword(&self, block: BlockId) -> Option<&str> {
        match self.blocks[block].statements.first()? {
            Statement::Line(fields) => match fields.as_slice() {
                [_, Field::Glue, ..] => None,
                [Field::Literal(token), ..] => Some(token),
                _ => None,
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

    pub fn extents(&self) -> impl Iterator<Item = &Extent> {
        let of_variables = self.variables.iter().flat_map(|variable| {
            let length = variable.text().map(|text| &text.length);
            variable.axes.iter().chain(length)
        });
        of_variables.chain(self.repeats().map(|repeat| &repeat.extent))
    }

    /// Every expression of the spec.
    pub fn expressions(&self) -> Vec<&Expr> {
        let mut rules: Vec<_> = self.sums.iter().map(|sum| &sum.limit).collect();
        for statement in self.statements() {
            match statement {
                Statement::If(choice) => rules.push(&choice.condition.test),
                Statement::Repeat(repeat) => {
                    rules.extend(repeat.graph().and_then(|it| it.source.as_ref()))
                }
                Statement::Line(_)
                | Statement::Table(_)
                | Statement::OneOf(_)
                | Statement::Where(_) => {}
            }
        }
        for extent in self.extents() {
            rules.extend([&extent.least, extent.upper()]);
            rules.extend(extent.counter.as_ref().map(|counter| &counter.first));
        }
        for variable in &self.variables {
            let (numbers, table) = (variable.number().into_iter(), &variable.table);
            rules.extend(numbers.flat_map(|number| [&number.low, &number.high]));
            rules.extend(&variable.letters);
            let conditions = variable.conditions.iter().chain(&variable.rechecks);
            rules.extend(conditions.map(|condition| &condition.test));
            let tallies = variable.tallies.iter().chain(&variable.final_tallies);
            rules.extend(tallies.map(|(_, amount)| amount));
            rules.extend(table.counts.iter().flat_map(|it| [&it.low, &it.high]));
            rules.extend(table.pins.iter().flat_map(|pin| [&pin.row, &pin.column]));
        }
        for block in &self.blocks {
            let conditions = block.conditions().chain(&block.finals);
            rules.extend(conditions.chain(&block.rechecks).map(|it| &it.test));
        }
        rules
    }

    /// Whether it is a number or a word that has a value in each round of a `repeat`.
    pub fn is_column(&self, id: VariableId) -> bool {
        self.is_in_rounds(id) && self.blocks[self.variables[id].block].is_repeated
    }

    /// Like [`Spec::is_column`], but some rounds may lack it.
    pub fn is_in_rounds(&self, id: VariableId) -> bool {
        let variable = &self.variables[id];
        variable.axes.is_empty()
            && matches!(variable.kind, Kind::Number(_) | Kind::Word(_))
            && self.body_around(variable.block).is_some()
    }

    /// The block and those around it, outwards.
    pub fn outwards(&self, block: BlockId) -> impl Iterator<Item = BlockId> {
        std::iter::successors(Some(block), |&block| self.blocks[block].parent)
    }

    pub fn is_within(&self, block: BlockId, outer: BlockId) -> bool {
        self.outwards(block).any(|block| block == outer)
    }

    /// The body of the innermost `repeat` that the block is, or lies in.
    pub fn body_around(&self, block: BlockId) -> Option<BlockId> {
        self.outwards(block).find(|&it| self.blocks[it].is_repeated)
    }

    /// The bodies with an alternative that begins with this token, from the last to the first.
    pub fn bodies_with(&self, keyword: &str) -> impl Iterator<Item = BlockId> {
        let blocks = (0..self.blocks.len())
            .rev()
            .filter(move |&block| self.keyword(block) == Some(keyword));
        blocks.filter_map(|block| self.body_around(block))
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
            || expr.any(|part| matches!(part, Expr::Lines(_)))
            || self
                .repeats()
                .any(|repeat| self.is_within(variable.block, repeat.body) && counts(&repeat.extent))
    }

    /// The single values on the lines of a `repeat`'s body, which form its columns.
    pub fn columns(&self, body: BlockId) -> impl Iterator<Item = VariableId> {
        let statements = self.blocks[body].statements.iter();
        let declared = statements.flat_map(Statement::variables);
        declared.filter(|&id| self.variables[id].axes.is_empty())
    }
}

impl Block {
    /// Those that stand on their own, between its lines.
    pub fn conditions(&self) -> impl Iterator<Item = &Condition> {
        self.statements
            .iter()
            .filter_map(|statement| match statement {
                Statement::Where(condition) => Some(condition),
                _ => None,
            })
    }
}

impl Statement {
    /// Those that it declares, but not in a block of its own.
    pub fn variables(&self) -> impl Iterator<Item = VariableId> {
        let (fields, table) = match self {
            Statement::Line(fields) => (fields.as_slice(), None),
            Statement::Table(id) => (&[][..], Some(*id)),
            Statement::Repeat(_) | Statement::OneOf(_) | Statement::If(_) | Statement::Where(_) => {
                (&[][..], None)
            }
        };
        let on_line = fields.iter().filter_map(|field| match *field {
            Field::Variable(id) => Some(id),
            Field::Literal(_) | Field::Glue => None,
        });
        on_line.chain(table)
    }
}

impl Extent {
    pub fn exactly(count: Expr) -> Self {
        Self {
            least: count,
            most: None,
            counter: None,
            until: None,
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

    pub fn reference(&self) -> Option<&Reference> {
        self.number()?.reference.as_ref()
    }

    pub fn role(&self) -> Option<Role> {
        Some(self.reference()?.role)
    }

    pub fn text(&self) -> Option<&Text> {
        match &self.kind {
            Kind::Text(text) => Some(text),
            _ => None,
        }
    }

    pub fn spelled(&self, value: i128) -> String {
        let mut text = String::new();
        self.spell(value, &mut text);
        text
    }
}

impl Order {
    pub fn is_free(self) -> bool {
        self == Self::default()
    }

    /// Whether values must differ but may come in any order.
    pub fn is_scattered(self) -> bool {
        self.distinct && self.direction.is_none()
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

    /// The order that a modifier asks for.
    pub fn named(word: &str) -> Option<Self> {
        let &(_, direction, distinct) = ORDERS.iter().find(|order| order.0 == word)?;
        Some(Self {
            distinct,
            direction,
        })
    }

    pub fn name(self) -> &'static str {
        let is_this = |order: &&(_, _, _)| (order.1, order.2) == (self.direction, self.distinct);
        ORDERS.iter().find(is_this).map_or("", |order| order.0)
    }
}
