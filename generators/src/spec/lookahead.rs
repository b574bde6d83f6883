//! Looks ahead over the part of a spec that has no values yet: can it still be
//! met, and what does it need at the least? It errs only towards "yes".
//!
//! This is how `n` comes out at most 10 when `a[n]: 1..10 distinct` follows,
//! and how a test leaves enough of `sum n <= 2e5` for the tests after it.

use whittle_checkers::spec::*;

use super::analysis::Traits;
use super::interval::Interval;
use super::obstacle::{Cause, Met, Obstacle};

/// The least that a part of the input takes.
#[derive(Debug, Clone, Copy, Default)]
pub struct Needs {
    pub bytes: i128,
    pub sums: [i128; MAX_SUMS],
}

#[derive(Clone)]
pub struct Lookahead<'a> {
    pub spec: &'a Spec,
    traits: &'a [Traits],
    pub ranges: Ranges,
    /// For each variable, the least that it is supposed to be, as far as its range allows.
    floors: Vec<i128>,
    /// Suppose that this variable occurs, and is at least this.
    pub pinned: Option<(VariableId, i128)>,
}

impl<'a> Lookahead<'a> {
    pub fn new(spec: &'a Spec, traits: &'a [Traits]) -> Self {
        Self {
            spec,
            traits,
            ranges: Ranges::new(spec, Interval::default()),
            floors: vec![i128::MIN; spec.variables.len()],
            pinned: None,
        }
    }

    /// Supposes that the chosen dimensions are at least `floor`, and nothing of the others.
    pub fn raise(&mut self, floor: i128, is_chosen: impl Fn(VariableId) -> bool) {
        for (id, (least, traits)) in self.floors.iter_mut().zip(self.traits).enumerate() {
            *least = if traits.is_dimension && is_chosen(id) {
                floor
            } else {
                i128::MIN
            };
        }
    }

    pub fn range(&self, expr: &Expr) -> Interval {
        self.ranges.of(self.spec, expr)
    }

    /// Whether the needs fit in the sums' limits, of which `taken` is gone.
    pub fn afford(&self, needs: &Needs, taken: &[i128; MAX_SUMS]) -> Met<'a, ()> {
        (0..self.spec.sums.len()).try_for_each(|sum| self.afford_one(sum, needs, taken[sum]))
    }

    fn afford_one(&self, id: SumId, needs: &Needs, taken: i128) -> Met<'a, ()> {
        let sum = &self.spec.sums[id];
        let need = needs.sums[id];
        match need != 0 && need.saturating_add(taken) > self.range(&sum.limit).high {
            true => Err(Obstacle::sum(sum)),
            false => Ok(()),
        }
    }

    /// What a single value, and the rest of its block, need if it is `value`.
    pub fn after(&mut self, id: VariableId, value: i128) -> Met<'a, Needs> {
        self.ranges.values[id] = Interval::point(value);
        let mut needs = Needs::default();
        self.add_elements(id, 1, &mut needs);
        let statements = &self.spec.blocks[self.spec.variables[id].block].statements;
        for statement in &statements[self.traits[id].statement..] {
            self.statement(statement, id + 1, &mut needs)?;
        }
        Ok(needs)
    }

    pub fn block(&mut self, id: BlockId) -> Met<'a, Needs> {
        let block = &self.spec.blocks[id];
        let mut needs = Needs::default();
        for statement in &block.statements {
            self.statement(statement, 0, &mut needs)?;
        }
        for &sum in &block.sums {
            self.afford_one(sum, &needs, 0)?;
            needs.sums[sum] = 0;
        }
        needs.bytes = needs.bytes.max(1);
        Ok(needs)
    }

    /// Fields before `first` have their values already.
    fn statement(
        &mut self,
        statement: &'a Statement,
        first: VariableId,
        needs: &mut Needs,
    ) -> Met<'a, ()> {
        match statement {
            Statement::Line(fields) => fields.iter().try_for_each(|field| match *field {
                Field::Glue => Ok(()),
                Field::Variable(id) if id < first => Ok(()),
                Field::Variable(id) => self.variable(id, needs),
                Field::Literal(ref token) => {
                    needs.bytes = needs.bytes.saturating_add(token.len() as i128 + 1);
                    Ok(())
                }
            }),
            Statement::Table(id) => self.variable(*id, needs).and_then(|()| self.cells(*id)),
            Statement::Repeat(repeat) => self.repeat(repeat, needs),
            Statement::OneOf(alternatives) => self.one_of(alternatives, needs),
            Statement::If(choice) => self.choice(choice, needs),
            Statement::Where(condition) => self.condition(condition),
        }
    }

    /// What the condition can come to. With a missing element it holds, whatever else it says.
    fn truth(&self, condition: &Condition) -> Interval {
        let may_miss = |part: &Expr| {
            matches!(
                part,
                Expr::Element(..)
                    | Expr::Previous(_)
                    | Expr::Summary(Summary::Min | Summary::Max, _)
            )
        };
        let range = self.range(&condition.test);
        Interval::truth(
            !range.contains(0),
            !range.is_false() || condition.test.any(may_miss),
        )
    }

    fn condition(&self, condition: &'a Condition) -> Met<'a, ()> {
        match self.truth(condition).is_false() {
            true => Err(Obstacle::condition(condition)),
            false => Ok(()),
        }
    }

    /// The cheaper of the branches that may apply.
    fn choice(&mut self, choice: &'a Choice, needs: &mut Needs) -> Met<'a, ()> {
        let truth = self.truth(&choice.condition);
        let blocks = &choice.blocks[1 - truth.high as usize..2 - truth.low as usize];
        match choice
            .blocks
            .iter()
            .any(|block| self.holds_pin(*block) && !blocks.contains(block))
        {
            true => Err(Obstacle::condition(&choice.condition)),
            false => self.one_of(blocks, needs),
        }
    }

    fn extent(&mut self, extent: &Extent, place: Place) -> Met<'a, Interval> {
        let (least, most) = (self.range(&extent.least), self.range(extent.upper()));
        // To weigh the largest input, a count that the input does not state is at its highest.
        let low = if self.pinned.is_some() {
            most.low
        } else {
            least.low
        };
        let count = Interval::new(low.max(0), most.high);
        if count.is_empty() {
            return Err(Cause::Undefined(Undefined::NegativeCount).at(place));
        }
        self.ranges.count(self.spec, extent, count.high);
        Ok(count)
    }

    fn variable(&mut self, id: VariableId, needs: &mut Needs) -> Met<'a, ()> {
        let variable = &self.spec.variables[id];
        let mut length = Interval::point(1);
        for axis in &variable.axes {
            let count = self.extent(axis, variable.place)?;
            needs.bytes = needs.bytes.saturating_add(length.low);
            length = length.binary(Binary::Multiply, count);
        }
        self.ranges.lengths[id] = length;
        let is_pinned = self.pinned.is_some_and(|(pinned, _)| pinned == id);
        let fits = self
            .element(id)
            .and_then(|()| self.enough_values(id, length.low));
        if length.low > 0 || is_pinned {
            fits?;
            self.add_elements(id, length.low.max(1), needs);
        }
        Ok(())
    }

    fn element(&mut self, id: VariableId) -> Met<'a, ()> {
        let variable = &self.spec.variables[id];
        let mut range = self.ranges.of_bounds(self.spec, id);
        match self.pinned {
            Some((pinned, least)) if pinned == id => range.low = range.low.max(least),
            _ => range.low = range.clamp(self.floors[id]),
        }
        // An even length starts from 2, not 1; a sum must leave room for that.
        self.ranges.values[id] = Interval::point(range.low);
        if range.low < range.high && self.conditions(variable).is_err() {
            range.low += 1;
        }
        self.ranges.values[id] =
            Interval::new(range.low.min(range.high), range.high.max(range.low));
        self.conditions(variable)?;
        match (range.is_empty(), variable.conditions.last()) {
            (false, _) => Ok(()),
            (true, Some(condition)) => Err(Obstacle::condition(condition)),
            (true, None) => Err(Cause::EmptyRange(&variable.name).at(variable.place)),
        }
    }

    fn conditions(&self, variable: &'a Variable) -> Met<'a, ()> {
        let mut conditions = variable.conditions.iter();
        conditions.try_for_each(|condition| self.condition(condition))
    }

    fn add_elements(&self, id: VariableId, count: i128, needs: &mut Needs) {
        let variable = &self.spec.variables[id];
        let width = match variable.kind {
            Kind::Text(_) => self.ranges.values[id].low.saturating_add(1),
            _ => self.traits[id].width,
        };
        needs.bytes = needs.bytes.saturating_add(width.saturating_mul(count));
        for (sum, amount) in &variable.tallies {
            let amount = self.range(amount).low.saturating_mul(count);
            needs.sums[*sum] = needs.sums[*sum].saturating_add(amount);
        }
    }

    fn enough_values(&self, id: VariableId, count: i128) -> Met<'a, ()> {
        let variable = &self.spec.variables[id];
        match variable.order.distinct && count > self.choices(id) {
            true => Err(Cause::FewValues(&variable.name).at(variable.place)),
            false => Ok(()),
        }
    }

    fn holds_pin(&self, block: BlockId) -> bool {
        self.pinned
            .is_some_and(|(id, _)| self.spec.is_within(self.spec.variables[id].block, block))
    }

    fn repeat(&mut self, repeat: &'a Repeat, needs: &mut Needs) -> Met<'a, ()> {
        let mut count = self.extent(&repeat.extent, repeat.place)?;
        count.low = count.low.max(self.holds_pin(repeat.body).into());
        match &repeat.structure {
            Structure::Plain => {}
            Structure::Graph(graph) => count.low = self.fewest_edges(graph, count, repeat.place)?,
            Structure::Polygon(_) if count.high < 3 => return Err(Cause::Polygon.at(repeat.place)),
            Structure::Polygon(_) => count.low = count.low.max(3),
        }
        for &id in &self.spec.blocks[repeat.body].listed {
            self.ranges.lengths[id] = count;
        }
        let round = match self.block(repeat.body) {
            Err(_) if count.low == 0 => return Ok(()),
            round => round?,
        };
        for id in self.spec.columns(repeat.body) {
            self.enough_values(id, count.low)?;
        }
        if repeat.distinct && count.low > self.different_rounds(repeat.body) {
            return Err(Cause::Rounds.at(repeat.place));
        }
        needs.add(&round, count.low);
        Ok(())
    }

    /// At most how many; it must follow a walk over the body.
    pub fn different_rounds(&self, body: BlockId) -> i128 {
        let is_simple = |statement: &Statement| {
            let mut variables = statement.variables();
            matches!(statement, Statement::Line(_))
                && variables.all(|id| self.spec.variables[id].axes.is_empty())
        };
        if !self.spec.blocks[body].statements.iter().all(is_simple) {
            return i128::MAX;
        }
        let choices = self.spec.columns(body).map(|id| self.choices(id));
        choices.fold(1, i128::saturating_mul)
    }

    /// The cheapest alternative that can be met.
    fn one_of(&mut self, alternatives: &[BlockId], needs: &mut Needs) -> Met<'a, ()> {
        let pinned = alternatives.iter().position(|&block| self.holds_pin(block));
        let alternatives = pinned.map_or(alternatives, |pinned| &alternatives[pinned..=pinned]);
        let outcomes = alternatives.iter().map(|&block| self.block(block));
        let cheapest = outcomes.reduce(|best, next| match (best, next) {
            (Ok(best), Ok(next)) => Ok(Needs {
                bytes: best.bytes.min(next.bytes),
                sums: std::array::from_fn(|sum| best.sums[sum].min(next.sums[sum])),
            }),
            (best, next) => next.or(best),
        });
        needs.add(&cheapest.expect("`one of` has an alternative")?, 1);
        Ok(())
    }
}

impl Needs {
    fn add(&mut self, other: &Needs, times: i128) {
        self.bytes = self.bytes.saturating_add(other.bytes.saturating_mul(times));
        for (sum, other) in self.sums.iter_mut().zip(other.sums) {
            if other != 0 {
                *sum = sum.saturating_add(other.saturating_mul(times));
            }
        }
    }
}
