//! What each variable of a spec is for, worked out once.

use std::collections::HashSet;

use whittle_checkers::InputError;
use whittle_checkers::spec::*;

use super::interval::{Interval, nearest};
use super::kind;
use super::lookahead::Lookahead;
use super::obstacle::{Cause, Obstacle};

/// No input is ever larger than this.
pub const MAX_BYTES: i128 = 256_000_000;
/// A count of positions or vertices beyond this is a value: no program keeps an array of them.
pub const MAX_UNLISTED_DIMENSION: i128 = 10_000_000;

pub struct Analysis {
    pub spec: Spec,
    pub traits: Vec<Traits>,
    /// For each block, the greatest size that anything inside it can choose; 0 if nothing does.
    pub inner_sizes: Vec<i128>,
    /// The bytes of the largest input of one test.
    pub heaviest: i128,
    /// Whether what is written might be read in another way, as one alternative for another.
    pub is_ambiguous: bool,
    /// Asked now and then while an input is made.
    pub must_stop: fn() -> bool,
}

#[derive(Debug, Clone, Default)]
pub struct Traits {
    /// The position of its statement in its block.
    pub statement: usize,
    /// Holds every value that it can have.
    pub range: Interval,
    /// About how many bytes one value takes.
    pub width: i128,
    /// What `--size` bounds: a count of items, or the free length of a string.
    pub is_dimension: bool,
    pub counts: Counted,
    /// Whether some rule mentions it, so that its value must leave room for what follows.
    pub steers: bool,
    /// Whether its bounds change from one element, or one round, to the next.
    pub varies: bool,
    /// The single value that its upper bound follows, as `n` in `1..n`.
    pub among: Option<VariableId>,
    /// The `r` of `l r: range n`, on `l`.
    pub partner: Option<VariableId>,
    /// Whether it and the next variable could be a point's `x y`.
    pub is_abscissa: bool,
    /// For the `a` of `(a, b) in (u, v)`: each way in which it and later values may copy a row.
    pub rows: Vec<Vec<kind::Cell>>,
}

/// What a dimension counts.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub enum Counted {
    #[default]
    Items,
    /// Rounds of this block, with sizes of their own.
    Tests(BlockId),
    /// Rounds that point into earlier data.
    Queries,
    Vertices,
    /// With the count of vertices.
    Edges(Expr),
}

impl Analysis {
    /// Refuses a spec that plainly has no input, or has too large a one.
    pub fn new(spec: Spec) -> Result<Self, InputError> {
        let mut analysis = Self {
            traits: vec![Traits::default(); spec.variables.len()],
            inner_sizes: vec![0; spec.blocks.len()],
            heaviest: 0,
            must_stop: || false,
            is_ambiguous: is_ambiguous(&spec),
            spec,
        };
        analysis.find_ranges()?;
        analysis.find_links();
        analysis.find_dimensions();
        analysis.weigh()?;
        analysis.find_counted();
        analysis.weigh_together()?;
        analysis.find_points();
        Ok(analysis)
    }

    pub fn lookahead(&self) -> Lookahead<'_> {
        Lookahead::new(&self.spec, &self.traits)
    }

    /// The greatest size that an input can have; 0 if the spec has no dimension.
    pub fn largest(&self) -> i128 {
        self.inner_sizes[ROOT]
    }

    pub fn has_tests(&self) -> bool {
        self.traits
            .iter()
            .any(|traits| matches!(traits.counts, Counted::Tests(_)))
    }

    pub fn has_graph(&self) -> bool {
        let mut variables = self.spec.variables.iter();
        variables.any(|variable| matches!(variable.role(), Some(Role::Edge | Role::Parent { .. })))
    }

    /// Whether an input can hold several points.
    pub fn has_points(&self) -> bool {
        let abscissas = (0..self.traits.len()).filter(|&id| self.traits[id].is_abscissa);
        let weight = |id: VariableId| 1 + usize::from(self.spec.variables[id].block != ROOT);
        abscissas.map(weight).sum::<usize>() > 1
    }

    pub fn is_coordinate(&self, id: VariableId) -> bool {
        self.traits[id].is_abscissa || (id > 0 && self.traits[id - 1].is_abscissa)
    }

    /// Whether the whole input is a value or two, so that a few tiny ones would soon run out.
    pub fn is_lone(&self) -> bool {
        self.largest() == 0 && self.traits.len() <= 2 && !self.has_lists()
    }

    pub fn has_lists(&self) -> bool {
        let mut variables = self.spec.variables.iter();
        variables.any(|variable| !variable.axes.is_empty() || variable.number().is_none())
            || self.spec.repeats().next().is_some()
    }

    /// Whether its size, unlike that of a dimension or a position, says nothing of the input's.
    pub fn is_value(&self, id: VariableId) -> bool {
        let is_dimension = |id: VariableId| self.traits[id].is_dimension;
        let variable = &self.spec.variables[id];
        variable.number().is_some()
            && !is_dimension(id)
            && !self.traits[id].among.is_some_and(is_dimension)
    }

    fn find_ranges(&mut self) -> Result<(), InputError> {
        let mut lookahead = self.lookahead();
        lookahead.block(ROOT).map_err(Obstacle::error)?;
        let ranges = lookahead.ranges.values;
        for ((traits, variable), range) in
            self.traits.iter_mut().zip(&self.spec.variables).zip(ranges)
        {
            traits.range = range;
            traits.width = i128::from(!variable.table.joined) + kind::width(variable, range);
        }
        Ok(())
    }

    fn find_links(&mut self) {
        let spec = &self.spec;
        for block in &spec.blocks {
            for (position, statement) in block.statements.iter().enumerate() {
                for id in statement.variables() {
                    self.traits[id].statement = position;
                }
            }
        }
        for id in spec.expressions().into_iter().flat_map(Expr::variables) {
            self.traits[id].steers = true;
        }
        for (id, variable) in spec.variables.iter().enumerate() {
            self.traits[id].varies = variable
                .letters
                .as_ref()
                .is_some_and(|it| spec.varies(it, id));
            for condition in &variable.conditions {
                for row in kind::rows_of(&condition.test) {
                    let first = row.iter().map(|cell| cell.copy).min().unwrap_or(id);
                    self.traits[first].rows.push(row);
                }
            }
            let Some(number) = variable.number() else {
                continue;
            };
            self.traits[id].varies = spec.varies(&number.low, id) || spec.varies(&number.high, id);
            let count = number.reference.as_ref().map(|reference| &reference.count);
            self.traits[id].among = followed(count.unwrap_or(&number.high), Binary::Min)
                .filter(|&other| spec.variables[other].number().is_some());
            if let Some(start) = followed(&number.low, Binary::Max)
                && start + 1 == id
                && variable.axes.is_empty()
                && spec.variables[start].block == variable.block
                && spec.variables[start].number().is_some()
            {
                self.traits[start].partner = Some(id);
            }
        }
    }

    fn find_dimensions(&mut self) {
        let spec = &self.spec;
        let lengths = spec
            .extents()
            .flat_map(|extent| [&extent.least, extent.upper()]);
        let listed: Vec<_> = lengths.flat_map(Expr::variables).collect();
        let references = spec.variables.iter().filter_map(Variable::reference);
        let mut unlisted: Vec<_> = references.flat_map(|to| to.count.variables()).collect();
        for (id, variable) in spec.variables.iter().enumerate().rev() {
            let traits = &mut self.traits[id];
            let is_modest = traits.range.high <= MAX_UNLISTED_DIMENSION && variable.axes.is_empty();
            traits.is_dimension = match &variable.kind {
                Kind::Number(_) => listed.contains(&id) || (unlisted.contains(&id) && is_modest),
                Kind::Text(text) => text.length.most.is_some(),
                Kind::Counter | Kind::Word(_) => false,
            };
            if traits.is_dimension
                && let Some(number) = variable.number()
            {
                unlisted.extend(number.low.variables());
                unlisted.extend(number.high.variables());
            }
        }
    }

    /// Finds how high each dimension really goes, and how many bytes that takes.
    fn weigh(&mut self) -> Result<(), InputError> {
        let mut reached = Vec::new();
        let mut lookahead = Lookahead::new(&self.spec, &self.traits);
        for (id, variable) in self.spec.variables.iter().enumerate() {
            let (range, is_dimension) = (self.traits[id].range, self.traits[id].is_dimension);
            let mut bytes_at = |least| {
                lookahead.pinned = Some((id, least));
                lookahead.block(ROOT).ok().map(|needs| needs.bytes)
            };
            let wish = if is_dimension { range.high } else { range.low };
            let Some(highest) = nearest(range, wish, |least| bytes_at(least).is_some()) else {
                continue;
            };
            self.heaviest = self.heaviest.max(bytes_at(highest).unwrap_or(0));
            if self.heaviest > MAX_BYTES {
                return Err(too_large(variable, is_dimension.then_some(highest)));
            }
            reached.extend(is_dimension.then_some((id, highest)));
        }
        let mut sizes = self.uncounted_sizes();
        for (id, highest) in reached {
            self.traits[id].range.high = highest;
            sizes.push((self.spec.variables[id].block, highest));
        }
        for (block, size) in sizes {
            for outer in self.spec.outwards(block) {
                self.inner_sizes[outer] = self.inner_sizes[outer].max(size);
            }
        }
        Ok(())
    }

    /// The bytes with all dimensions as high as they can be at once, but for counts of tests.
    fn weigh_together(&mut self) -> Result<(), InputError> {
        let counts_tests = |id: VariableId| {
            let mut repeats = self
                .spec
                .repeats()
                .filter(|repeat| self.inner_sizes[repeat.body] > 0);
            repeats.any(|repeat| repeat.extent.least == Expr::Variable(id))
        };
        let is_raised: Vec<_> = (0..self.traits.len()).map(|id| !counts_tests(id)).collect();
        let mut lookahead = self.lookahead();
        let mut bytes_at = |floor| {
            lookahead.raise(floor, |id| is_raised[id]);
            lookahead.block(ROOT).ok().map(|needs| needs.bytes)
        };
        let floor = nearest(Interval::new(0, self.largest()), self.largest(), |floor| {
            bytes_at(floor).is_some()
        });
        self.heaviest = self.heaviest.max(floor.and_then(bytes_at).unwrap_or(0));
        if self.heaviest <= MAX_BYTES {
            return Ok(());
        }
        let tables = self
            .spec
            .variables
            .iter()
            .filter(|variable| variable.axes.len() == 2);
        let mut places = tables
            .map(|table| table.place)
            .chain(self.spec.repeats().map(|repeat| repeat.place));
        Err(Cause::Size
            .at(places.next().unwrap_or(Place::START))
            .error())
    }

    /// The block and the greatest length of each list whose length the input does not state.
    fn uncounted_sizes(&self) -> Vec<(BlockId, i128)> {
        let mut lookahead = self.lookahead();
        lookahead.ranges.values = self.traits.iter().map(|traits| traits.range).collect();
        let arrays = (self.spec.variables.iter())
            .flat_map(|variable| variable.axes.iter().map(|axis| (variable.block, axis)));
        let repeats = self.spec.repeats().map(|repeat| (ROOT, &repeat.extent));
        let size = |(block, extent): (_, &Extent)| {
            Some((block, lookahead.range(extent.most.as_ref()?).high))
        };
        arrays.chain(repeats).filter_map(size).collect()
    }

    /// Neighbours on a line that have the same range and are otherwise free.
    fn find_points(&mut self) {
        for id in 1..self.traits.len() {
            let is_free = |id: VariableId| {
                let (variable, traits) = (&self.spec.variables[id], &self.traits[id]);
                let is_single = variable.axes.is_empty() && variable.order.is_free();
                is_single && self.is_value(id) && traits.partner.is_none()
            };
            let [x, y] = [id - 1, id].map(|id| {
                let traits = &self.traits[id];
                (
                    self.spec.variables[id].block,
                    traits.statement,
                    traits.range,
                )
            });
            self.traits[id - 1].is_abscissa =
                x == y && is_free(id - 1) && is_free(id) && !self.is_coordinate(id - 1);
        }
    }

    fn find_counted(&mut self) {
        let spec = &self.spec;
        for repeat in spec.repeats() {
            let Expr::Variable(id) = repeat.extent.least else {
                continue;
            };
            let uses = spec
                .extents()
                .filter(|extent| extent.least.variables().contains(&id));
            let points_back =
                (spec.variables.iter().zip(&self.traits)).any(|(variable, traits)| {
                    spec.is_within(variable.block, repeat.body)
                        && traits.among.is_some_and(|among| among != id)
                });
            let body = &spec.blocks[repeat.body].statements;
            let has_kinds = body
                .iter()
                .any(|statement| matches!(statement, Statement::OneOf(_)));
            let has_lines = body.len() > 1 || self.inner_sizes[repeat.body] > 30;
            self.traits[id].counts = match repeat.graph() {
                Some(graph) => Counted::Edges(graph.vertices.clone()),
                None if uses.count() > 1 => continue,
                None if points_back || has_kinds => Counted::Queries,
                None => Counted::Items,
            };
            if repeat.graph().is_none()
                && self.inner_sizes[repeat.body] > 0
                && has_lines
                && !has_kinds
            {
                self.traits[id].counts = Counted::Tests(repeat.body);
            }
            if let Some(&Expr::Variable(vertices)) = repeat.graph().map(|it| &it.vertices) {
                self.traits[vertices].counts = Counted::Vertices;
            }
        }
    }
}

fn too_large(variable: &Variable, size: Option<i128>) -> InputError {
    let mut error = Cause::Size.at(variable.place).error();
    error.message = match size {
        Some(size) => format!("`{}` can be {size}, and {}", variable.name, error.message),
        None => "even the smallest sizes make an input of more than 256 MB".into(),
    };
    error
}

/// The variable that a bound keeps close to: `n` in `n`, `n - 1` or `min(n, 100)`.
fn followed(bound: &Expr, limiter: Binary) -> Option<VariableId> {
    match bound {
        Expr::Variable(id) => Some(*id),
        Expr::Binary(Binary::Add | Binary::Subtract, left, right) if right.constant().is_some() => {
            followed(left, limiter)
        }
        Expr::Binary(operator, left, right) if *operator == limiter => {
            followed(left, limiter).or(followed(right, limiter))
        }
        _ => None,
    }
}

fn is_ambiguous(spec: &Spec) -> bool {
    spec.statements().any(|statement| match statement {
        Statement::OneOf(alternatives) => {
            let keywords = alternatives.iter().filter_map(|&block| spec.keyword(block));
            keywords.collect::<HashSet<_>>().len() < alternatives.len()
        }
        Statement::Line(fields) => {
            let has_glue = fields.iter().any(|field| matches!(field, Field::Glue));
            statement
                .variables()
                .map(|id| &spec.variables[id])
                .any(|variable| {
                    let mut lengths = variable
                        .axes
                        .iter()
                        .chain(variable.text().map(|it| &it.length));
                    let may_vanish = lengths.any(|it| it.least.constant() < Some(1));
                    let has_end = variable.axes.iter().any(|axis| axis.until.is_some());
                    (has_glue && may_vanish)
                        || (has_end && variable.number().is_none_or(|it| it.places > 0))
                })
        }
        // A round with no line is not there to be read.
        Statement::Repeat(repeat) => {
            repeat.extent.most.is_some()
                && spec.blocks[repeat.body]
                    .statements
                    .iter()
                    .any(|it| matches!(it, Statement::If(_)))
        }
        Statement::Table(_) | Statement::If(_) | Statement::Where(_) => false,
    })
}
