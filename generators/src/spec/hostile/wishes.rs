//! What the builder wishes for when it has a plan. Each method gives `None` where the plan has
//! nothing to say, and the builder then draws as ever.

use std::collections::HashMap;

use whittle_checkers::spec::*;

use super::graphs::{Frame, Layout};
use super::grids::Floor;
use super::numbers::Lone;
use super::plan::{Plan, Tests};
use super::roles::{
    edge_rows, holds_tests, is_among_items, is_in_rows, is_kind, is_position, is_unlisted_count,
};
use super::rows::{Positions, Schedule};
use super::strings::Letters;
use super::values::{Blank, Values, spread};
use crate::spec::analysis::Counted;
use crate::spec::build::{Builder, Edge, Request};
use crate::spec::interval::Interval;

/// How far the current test has got with its plan.
#[derive(Default)]
pub struct Progress {
    /// The current row, and how many its `repeat` has.
    row: [usize; 2],
    /// A wish for each row, by variable.
    columns: HashMap<VariableId, Option<Vec<i128>>>,
    /// The second position of a pair whose first is written.
    pending: Option<i128>,
    /// The first list of keys. A later list that cannot be the same looks them up.
    keys: Option<Blank>,
    /// How many lone numbers there have been: values, and positions among items.
    lones: [usize; 2],
    strings: usize,
}

impl Builder<'_> {
    /// A row that has failed once is left to chance.
    fn plan(&self) -> Option<Plan> {
        self.aim.plan.filter(|_| self.boldness == 0)
    }

    /// The range of a dimension, without the part that the plan has no use for.
    pub fn planned_range(&self, id: VariableId, range: Interval) -> Interval {
        let Some(plan) = self.plan() else {
            return range;
        };
        let traits = &self.analysis.traits;
        let mut most = range.high.min(self.share.size);
        if let Some((_, cap)) = plan.cap.filter(|cap| cap.0 == id) {
            most = cap.of(most);
        }
        if let (Some(network), Some((repeat, [end, _]))) = (plan.network, edge_rows(self.analysis))
            && let Expr::Variable(edges) = repeat.extent.least
            && traits[end].among == Some(id)
            && edges != id
        {
            let edges = traits[edges].range.high.min(self.share.size).max(0) as usize;
            let is_directed = repeat.graph().is_some_and(|graph| graph.rules.directed);
            most = most.min(network.vertices_for(edges, is_directed) as i128);
        }
        most = most.min(self.modelled_size(id).unwrap_or(most));
        if self.spec.variables[id].text().is_some() && self.letters(id) == Some(Letters::Ladder) {
            most = self.progress.strings as i128 % most.max(1) + 1;
        }
        let most = match (&traits[id].counts, plan.tests) {
            (&Counted::Tests(body), Some(Tests::Even(Some(cap)))) => {
                cap.of(self.analysis.inner_sizes[body])
            }
            (Counted::Tests(_), _) => range.high,
            _ => most,
        };
        Interval::new(range.low, range.clamp(most))
    }

    /// The size that the count of tests leaves room for. A plan has as many tests at any size as at
    /// the full one, so that a reduced input is the same in small.
    pub fn planned_test_size(&self, id: VariableId) -> i128 {
        match self.analysis.traits[id].counts {
            Counted::Tests(body) if self.plan().is_some() => {
                self.share.size.max(self.analysis.inner_sizes[body])
            }
            _ => self.share.size,
        }
    }

    /// Whether a grid's counted cells, such as a start and a goal, are to lie far apart.
    pub fn plans_floor(&self) -> bool {
        self.plan().is_some_and(|plan| plan.floor.is_some())
    }

    /// Whether the first test is to take all that the others can spare.
    pub fn plans_huge_test(&self) -> bool {
        self.plan()
            .is_some_and(|plan| plan.tests == Some(Tests::AfterHuge))
    }

    /// Comes before a `repeat`'s columns are drawn. Rows that only look like edges get theirs here.
    pub fn plan_rows(&mut self, repeat: &Repeat, count: usize) {
        if self.aim.plan.is_none() {
            return;
        }
        let variables = &self.spec.variables;
        (self.progress.columns)
            .retain(|&id, _| !self.spec.is_within(variables[id].block, repeat.body));
        let edges = edge_rows(self.analysis).filter(|(rows, _)| rows.body == repeat.body);
        let Some((_, ends)) = edges.filter(|_| repeat.graph().is_none()) else {
            return;
        };
        let Some(labels) = self.labels(ends[0]).filter(|it| it.count() > 1) else {
            return;
        };
        let rules = GraphRules {
            loopless: true,
            ..GraphRules::default()
        };
        let vertices = labels.count().min(i64::MAX.into()) as usize;
        if let Some(edges) = self.weighted_edges(repeat, vertices, count, rules) {
            for (side, id) in ends.into_iter().enumerate() {
                let column = edges.iter().map(|edge| labels.low + edge[side] as i128);
                self.progress.columns.insert(id, Some(column.collect()));
            }
        }
    }

    pub fn begin_row(&mut self, repeat: &Repeat, row: [usize; 2]) {
        if self.aim.plan.is_some() && !holds_tests(self.analysis, repeat.body) {
            (self.progress.row, self.progress.pending) = (row, None);
        }
    }

    /// `None` also if a rule on the ends of edges forbids one of them.
    pub fn planned_edges(&mut self, repeat: &Repeat, request: Request) -> Option<Vec<Edge>> {
        let graph = repeat.graph()?;
        let mut edges =
            self.weighted_edges(repeat, request.vertices, request.edges, request.rules)?;
        if let Some(source) = request.source {
            let ends = edges.as_flattened_mut().iter_mut();
            (ends.filter(|end| [0, source].contains(end))).for_each(|end| *end = source - *end);
        }
        let mut is_allowed = |edge: &Edge| {
            graph.ends.into_iter().zip(edge).all(|(id, &end)| {
                let value = end as i128 + graph.first;
                let is_within = self.bounds(id).is_ok_and(|range| range.contains(value));
                self.memory.set(id, value);
                is_within
                    && self
                        .memory
                        .broken(&self.spec.variables[id].conditions)
                        .is_none()
            })
        };
        let may_turn = !graph.rules.directed && graph.source.is_none();
        let are_allowed = edges.iter_mut().all(|edge| {
            if may_turn && !is_allowed(edge) {
                edge.reverse();
            }
            is_allowed(edge)
        });
        are_allowed.then_some(edges)
    }

    /// Keeps the weights for their column, if they are part of the construction.
    fn weighted_edges(
        &mut self,
        repeat: &Repeat,
        vertices: usize,
        edges: usize,
        rules: GraphRules,
    ) -> Option<Vec<Edge>> {
        let plan = self.plan()?;
        let network = plan.network?;
        let is_weight =
            |&id: &VariableId| self.analysis.is_value(id) && !is_position(self.analysis, id);
        let weight = self
            .spec
            .columns(repeat.body)
            .filter(|&id| self.spec.variables[id].role().is_none())
            .find(is_weight);
        let weight = weight.filter(|_| network.is_weighted());
        let weights = weight.map(|id| match self.analysis.traits[id].varies {
            true => self.analysis.traits[id].range,
            false => self.bounds(id).unwrap_or(Interval::point(0)),
        });
        let frame = Frame {
            vertices,
            edges,
            rules,
            weights: weights.map_or(Interval::new(1, 1 << 40), |it| it.nearest_part(WEIGHTS)),
        };
        let layout = plan.layout.unwrap_or(Layout::InOrder);
        let (edges, weights) = network
            .build(frame, layout, &mut self.stream)
            .into_iter()
            .unzip();
        if let Some(id) = weight {
            self.progress.columns.insert(id, Some(weights));
        }
        Some(edges)
    }

    /// The parent of each vertex but the first, if the rules on them allow it.
    pub fn planned_parents(
        &mut self,
        id: VariableId,
        vertices: usize,
        first: i128,
    ) -> Option<Vec<i128>> {
        let (network, variable) = (self.plan()?.network?, &self.spec.variables[id]);
        let parent = |vertex| network.parent(vertex, vertices) as i128 + first;
        let is_free =
            variable.conditions.is_empty() && !variable.is_inspected && variable.order.is_free();
        is_free.then(|| (1..vertices).map(parent).collect())
    }

    /// An array, a matrix or a column.
    pub fn planned_list(
        &mut self,
        id: VariableId,
        length: usize,
        range: Interval,
    ) -> Option<Vec<i128>> {
        let (plan, variable) = (self.plan()?, &self.spec.variables[id]);
        let blank = Blank {
            length,
            range,
            order: variable.order,
            turn: self.turn(id),
        };
        if self.analysis.traits[id].is_dimension {
            return None;
        }
        if let Some(Some(column)) = self.progress.columns.get(&id) {
            return blank.filled(column);
        }
        if let Some(list) = self.modelled_list(id, length, range, self.progress.row[0]) {
            return blank.filled(&list);
        }
        if let (Some(floor), [_, columns]) = (plan.floor, &variable.axes[..]) {
            let columns = self.memory.extent(columns).ok()?.0.max(1);
            return blank.filled(&spread(
                &floor.ranks(length / columns, columns),
                range,
                matches!(floor, Floor::Walled(..)),
            ));
        }
        if is_kind(self.analysis, id) {
            let (schedule, kinds) = (plan.schedule?, range.count() as usize);
            let kind = |round| range.low + schedule.kind(round, length, kinds) as i128;
            return blank.filled(&(0..length).map(kind).collect::<Vec<_>>());
        }
        let values = plan.values.filter(|_| !is_position(self.analysis, id))?;
        let is_unlike = |first: &Blank| {
            first.range.high <= range.high
                && (first.length, first.order) != (length, variable.order)
        };
        if let (Values::Keys(table), Some(first)) = (values, self.progress.keys.filter(is_unlike)) {
            return blank.filled(&table.lookups(first.room()?)?);
        }
        let list = values.list(blank, &mut self.stream)?;
        if variable.axes.is_empty() || !self.is_in_rows {
            self.progress.keys.get_or_insert(blank);
        }
        Some(list)
    }

    /// How many lists with its range come straight before this one.
    fn turn(&self, id: VariableId) -> usize {
        let (variables, traits) = (&self.spec.variables, &self.analysis.traits);
        let declared = (0..id)
            .rev()
            .filter(|&it| !matches!(variables[it].kind, Kind::Counter));
        let is_alike = |&other: &VariableId| {
            variables[other].block == variables[id].block
                && variables[other].axes.len() == variables[id].axes.len()
                && self.analysis.is_value(other)
                && traits[other].range.high == traits[id].range.high
        };
        declared.take_while(is_alike).count()
    }

    /// A single number or word. `drawn` is its wish from a column that was drawn ahead.
    pub fn planned_value(
        &mut self,
        id: VariableId,
        range: Interval,
        drawn: Option<i128>,
    ) -> Option<i128> {
        let (plan, variable) = (self.plan()?, &self.spec.variables[id]);
        let traits = &self.analysis.traits[id];
        if traits.is_dimension || variable.role() == Some(Role::Edge) {
            return None;
        }
        if !is_in_rows(self.analysis, id) {
            variable.number()?;
            if is_unlisted_count(self.analysis, id) {
                return Some(self.planned_range(id, range).high);
            }
            if let Some(value) = self.modelled_lone(id) {
                return Some(value);
            }
            let is_among_items = is_among_items(self.analysis, id);
            let has_graph = self.analysis.has_graph() || plan.network.is_some();
            let usual = Lone::usual(is_among_items, has_graph);
            let turn = &mut self.progress.lones[usize::from(is_among_items)];
            *turn += 1;
            return Some(
                plan.lone
                    .unwrap_or(usual)
                    .value(range, *turn - 1, &mut self.stream),
            );
        }
        let [round, rounds] = self.progress.row;
        let is_planned = self.progress.columns.contains_key(&id);
        if is_position(self.analysis, id) && !is_planned && self.model.is_none() {
            return self
                .planned_position(id, plan)
                .filter(|_| variable.order.is_free());
        }
        if drawn.is_some() {
            return None;
        }
        if !is_planned {
            let whole = if traits.varies { traits.range } else { range };
            let column = self.planned_list(id, rounds, whole);
            self.progress.columns.insert(id, column);
        }
        self.progress.columns[&id].as_ref()?.get(round).copied()
    }

    /// All the positions that a variable points among.
    fn labels(&self, id: VariableId) -> Option<Interval> {
        let (variable, traits) = (&self.spec.variables[id], &self.analysis.traits[id]);
        let (first, count) = match variable.reference() {
            Some(reference) => (
                reference.first,
                self.memory.evaluate(&reference.count).ok()?,
            ),
            None => (traits.range.low.clamp(0, 1), self.memory.get(traits.among?)),
        };
        Some(Interval::new(first, first.checked_add(count - 1)?))
    }

    fn planned_position(&mut self, id: VariableId, plan: Plan) -> Option<i128> {
        if let Some(second) = self.progress.pending.take() {
            return Some(second);
        }
        let (labels, [round, rounds]) = (self.labels(id)?, self.progress.row);
        let body = self.spec.body_around(self.spec.variables[id].block)?;
        let is_first = (0..id).all(|earlier| {
            let variable = &self.spec.variables[earlier];
            let points = is_position(self.analysis, earlier)
                || matches!(variable.role(), Some(Role::Edge | Role::Parent { .. }));
            !points || self.spec.is_within(variable.block, body)
        });
        let is_done = match (plan.schedule, plan.early) {
            (Some(Schedule::Phases(..)), _) if 2 * round >= rounds => true,
            (_, early) => {
                early.is_some_and(Positions::is_union) && round as i128 >= labels.count() - 1
            }
        };
        let positions = match plan.early {
            Some(early) if is_first && !is_done => early,
            _ => plan.late?,
        };
        let pair = positions.pair(round as i128, labels.count(), &mut self.stream);
        let [first, second] = pair.map(|at| labels.low + at);
        let is_pair = (self.spec.variables.get(id + 1)).is_some_and(|next| {
            next.block == self.spec.variables[id].block && is_position(self.analysis, id + 1)
        });
        self.progress.pending = is_pair.then_some(second);
        Some(if is_pair || positions == Positions::First {
            first
        } else {
            second
        })
    }

    pub fn planned_kind(&self, kinds: usize) -> Option<usize> {
        let [round, rounds] = self.progress.row;
        match (self.plan()?.schedule, self.model) {
            (_, Some(model)) => Some(model.kind([round, rounds])? % kinds),
            (schedule, None) => Some(schedule?.kind(round, rounds, kinds)),
        }
    }

    fn letters(&self, id: VariableId) -> Option<Letters> {
        let plan = self.plan()?;
        let own = plan.pattern.filter(|pattern| pattern.0 == id);
        own.map(|pattern| pattern.1).or(plan.letters)
    }

    pub fn planned_string(
        &mut self,
        id: VariableId,
        text: &Text,
        length: usize,
    ) -> Option<Vec<u8>> {
        let (plan, turn) = (self.plan()?, self.progress.strings);
        self.progress.strings += 1;
        if self.model.is_some() {
            return self.modelled_string(id, text, length, turn);
        }
        // Rows of one length are a grid.
        if let Some(floor) = plan.floor
            && let ([_, _, ..], Form::Plain) = (&text.alphabet[..], text.form)
            && let [row, rows] = self.progress.row
            && is_in_rows(self.analysis, id)
            && row < rows
        {
            let cell = |column| {
                text.alphabet[floor.rank([row, column], [rows, length]) % text.alphabet.len()]
            };
            return Some((0..length).map(cell).collect());
        }
        self.letters(id)?
            .string(text, length, turn, &mut self.stream)
    }

    /// For each cell of a grid, one of the symbols.
    pub fn planned_cells(
        &self,
        id: VariableId,
        [rows, columns]: [usize; 2],
        symbols: &[u16],
    ) -> Option<Vec<u16>> {
        symbols.first()?;
        let Some(floor) = self.plan()?.floor else {
            return self.modelled_cells(id, [rows, columns], symbols);
        };
        let ranks = floor.ranks(rows, columns).into_iter();
        Some(ranks.map(|rank| symbols[rank % symbols.len()]).collect())
    }
}

/// Within these, no sum of weights overflows.
const WEIGHTS: Interval = Interval::new(-(1 << 62), 1 << 62);
