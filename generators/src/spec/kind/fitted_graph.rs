//! Trees and graphs whose ends must meet conditions, such as `v == u+1` for a path or `u == 1`
//! for a star. When the drawn one does not, other shapes are tried, and one is grown edge by edge.

use std::collections::HashSet;

use disjoint::DisjointSet;
use whittle_checkers::spec::*;

use crate::spec::aim::TINY;
use crate::spec::build::{Builder, Edge, Request, Shape, defined};
use crate::spec::interval::{nearest, outwards};
use crate::spec::obstacle::Met;

/// Between them, these meet the usual rules on degrees.
const SHAPES: [Shape; 5] = [
    Shape::Binary,
    Shape::Caterpillar,
    Shape::Path,
    Shape::Path,
    Shape::Star,
];
/// How many draws in a row may give no new edge.
const MAX_MISSES: usize = 200;

/// The spec's own rules on a tiny graph are met by trying again: seeds' bytes rest on that.
fn is_worth_fitting(rules: &[&Condition], vertices: usize) -> bool {
    rules
        .iter()
        .any(|rule| rule.is_of_subtask || vertices as i128 > TINY)
}

/// A graph under construction.
struct Growth<'a, 'b> {
    builder: &'b mut Builder<'a>,
    repeat: &'b Repeat,
    graph: &'b Graph,
    request: Request,
    edges: Vec<Edge>,
    taken: HashSet<Edge>,
    parts: DisjointSet,
}

impl<'a> Builder<'a> {
    /// What `draw` gives for the request's shape, if that fits the rules or nothing does.
    pub fn fitting_edges(
        &mut self,
        repeat: &Repeat,
        graph: &Graph,
        request: Request,
        draw: impl Fn(&mut Self, Shape) -> Vec<Edge>,
    ) -> Vec<Edge> {
        let mut drawn = draw(self, request.shape);
        let body = &self.spec.blocks[repeat.body];
        let is_on_ends = |rule: &&Condition| {
            rule.test
                .variables()
                .iter()
                .all(|id| graph.ends.contains(id) || self.spec.variables[*id].block != repeat.body)
        };
        let on_each = graph
            .ends
            .iter()
            .flat_map(|&end| &self.spec.variables[end].conditions);
        let on_all: Vec<_> = body
            .finals
            .iter()
            .chain(&body.rechecks)
            .filter(is_on_ends)
            .collect();
        let rules: Vec<_> = on_each.chain(on_all.iter().copied()).collect();
        if !is_worth_fitting(&rules, request.vertices) {
            return drawn;
        }
        if self.chain(graph.ends[0]).is_some() {
            drawn.sort_unstable();
        }
        if self.edges_fit(repeat, graph, &drawn, &on_all) {
            return drawn;
        }
        let grown = Growth::new(self, repeat, graph, request).and_then(Growth::finish);
        if let Some(edges) = grown.filter(|edges| self.edges_fit(repeat, graph, edges, &on_all)) {
            return edges;
        }
        let fitting = SHAPES.into_iter().find_map(|shape| {
            Some(draw(self, shape)).filter(|edges| self.edges_fit(repeat, graph, edges, &on_all))
        });
        fitting.unwrap_or(drawn)
    }

    /// Whether the edge meets the conditions of its ends, as the one at `position`.
    fn edge_fits(&mut self, repeat: &Repeat, graph: &Graph, position: usize, edge: Edge) -> bool {
        let is_counted = self.memory.count(&repeat.extent, position).is_ok();
        self.set_ends(graph, edge);
        is_counted
            && graph.ends.iter().all(|&end| {
                self.memory
                    .broken(&self.spec.variables[end].conditions)
                    .is_none()
            })
    }

    fn set_ends(&mut self, graph: &Graph, edge: Edge) {
        for (end, vertex) in graph.ends.into_iter().zip(edge) {
            self.memory.set(end, vertex as i128 + graph.first);
        }
    }

    fn edges_fit(
        &mut self,
        repeat: &Repeat,
        graph: &Graph,
        edges: &[Edge],
        on_all: &[&Condition],
    ) -> bool {
        self.memory.open_columns(self.spec, repeat).is_ok()
            && edges.iter().enumerate().all(|(position, &edge)| {
                let fits = self.edge_fits(repeat, graph, position, edge);
                self.memory.keep_round(&self.spec.blocks[repeat.body]);
                fits
            })
            && (on_all.is_empty()
                || edges.iter().enumerate().all(|(position, &edge)| {
                    self.edge_fits(repeat, graph, position, edge);
                    on_all.iter().all(|rule| self.memory.holds(rule))
                }))
    }

    /// The parent of each vertex but the first.
    pub fn fitting_parents(
        &mut self,
        id: VariableId,
        vertices: usize,
        is_shuffled: bool,
        first: i128,
    ) -> Met<'a, Vec<i128>> {
        let variable = &self.spec.variables[id];
        let shape = self.shape();
        let drawn = self.parents(shape, vertices, is_shuffled, first);
        let rules: Vec<_> = variable
            .conditions
            .iter()
            .chain(&variable.rechecks)
            .collect();
        if !is_worth_fitting(&rules, vertices) {
            return Ok(drawn);
        }
        let mut fitting = self
            .moved_parents(id, drawn.clone(), first)
            .filter(|moved| !is_shuffled || *moved == drawn);
        for shape in [shape].into_iter().chain(SHAPES) {
            fitting = fitting.or_else(|| {
                let parents = self.parents(shape, vertices, false, first);
                self.moved_parents(id, parents, first)
            });
        }
        defined(self.memory.open(id, &variable.axes), variable.place)?;
        Ok(fitting.unwrap_or(drawn))
    }

    /// Moves each parent that breaks a condition to the nearest earlier vertex that does not.
    fn moved_parents(
        &mut self,
        id: VariableId,
        mut parents: Vec<i128>,
        first: i128,
    ) -> Option<Vec<i128>> {
        let variable = &self.spec.variables[id];
        self.memory.open(id, &variable.axes).ok()?;
        for (position, parent) in parents.iter_mut().enumerate() {
            self.memory.count(&variable.axes[0], position).ok()?;
            if self.check(id, *parent).is_err() {
                let earlier = Interval::new(first, first + position as i128);
                *parent = self.settle(id, earlier, *parent).ok()?;
            }
            self.memory.set(id, *parent);
            self.memory.keep(id, variable);
        }
        self.memory.close(id);
        self.memory
            .recheck(id, variable)
            .is_none()
            .then_some(parents)
    }
}

impl<'a, 'b> Growth<'a, 'b> {
    fn new(
        builder: &'b mut Builder<'a>,
        repeat: &'b Repeat,
        graph: &'b Graph,
        request: Request,
    ) -> Option<Self> {
        request
            .source
            .is_none_or(|source| source == 0)
            .then_some(())?;
        builder.memory.open_columns(builder.spec, repeat).ok()?;
        let is_sparse = request.vertices > 4 * request.edges + 4;
        Some(Self {
            builder,
            repeat,
            graph,
            request,
            edges: Vec::new(),
            taken: HashSet::new(),
            parts: DisjointSet::with_len(if is_sparse { 0 } else { request.vertices }),
        })
    }

    /// Whether an edge must go from an earlier vertex to a later one.
    fn is_forward(&self, must_join: bool) -> bool {
        (self.graph.rules.directed && self.graph.rules.acyclic)
            || (must_join && self.graph.source.is_some())
    }

    fn finish(mut self) -> Option<Vec<Edge>> {
        let Request {
            vertices,
            edges,
            shape,
            ..
        } = self.request;
        let rules = self.graph.rules;
        let is_spanning = !self.parts.is_empty();
        for [parent, vertex] in shape.tree(self.parts.len(), &mut self.builder.stream) {
            self.attach(vertex, Interval::new(0, vertex as i128 - 1), parent, true);
        }
        let anywhere = Interval::new(0, vertices as i128 - 1);
        let mut misses = 0;
        // A vertex with no fit among the earlier ones may have one among the later.
        let may_join =
            rules.connected && !(rules.tree && rules.directed) && self.graph.source.is_none();
        for vertex in (0..self.parts.len()).cycle().take(8 * vertices) {
            if !may_join || self.edges.len() + 1 >= vertices || misses > vertices + MAX_MISSES {
                break;
            }
            let wish = self.builder.stream.index(vertices);
            misses = if self.attach(vertex, anywhere, wish, true) {
                0
            } else {
                misses + 1
            };
        }
        (!rules.connected || self.edges.len() + 1 >= vertices).then_some(())?;
        let is_forest = rules.acyclic && !rules.directed;
        (is_spanning || !is_forest).then_some(())?;
        misses = 0;
        while self.edges.len() < edges && misses < MAX_MISSES {
            let (vertex, wish) = (self.likely_end(), self.builder.stream.index(vertices));
            misses = if self.attach(vertex, anywhere, wish, is_forest) {
                0
            } else {
                misses + 1
            };
        }
        if self.edges.len() < edges {
            self.builder.spare_edges = Some(self.edges.len() as i128 + 1 - vertices as i128);
            return None;
        }
        if self.repeat.extent.counter.is_none() && self.builder.stream.chance(1, 2) {
            self.builder.stream.shuffle(&mut self.edges);
        }
        Some(self.edges)
    }

    /// A vertex within the bounds of the next edge's first end, which `u == i` makes narrow.
    fn likely_end(&mut self) -> usize {
        let (builder, first) = (&mut *self.builder, self.graph.first);
        let all = Interval::new(first, first + self.request.vertices as i128 - 1);
        let counted = builder
            .memory
            .count(&self.repeat.extent, self.edges.len())
            .ok();
        let bounds = counted.and_then(|()| builder.bounds(self.graph.ends[0]).ok());
        let bounds = all.nearest_part(bounds.unwrap_or(all));
        (builder.stream.integer(bounds.low, bounds.high) - first) as usize
    }

    /// Adds an edge between `vertex` and one of `others`, near `wish`, if one fits.
    fn attach(&mut self, vertex: usize, others: Interval, wish: usize, must_join: bool) -> bool {
        if self.edges.len() == self.request.edges || self.builder.go_on().is_err() {
            return false;
        }
        let is_head = self.graph.rules.directed || self.builder.stream.chance(1, 2);
        [is_head, !is_head].into_iter().any(|is_head| {
            let edge = move |other: i128| {
                if is_head {
                    [other as usize, vertex]
                } else {
                    [vertex, other as usize]
                }
            };
            if self.add(edge(wish as i128), must_join) {
                return true;
            }
            let solved = self.solved(others, wish as i128, edge);
            let beside = others.clamp(vertex as i128 - 1);
            let between = self
                .builder
                .stream
                .integer(solved.min(beside), solved.max(beside));
            let candidates = [between]
                .into_iter()
                .chain(outwards(others, solved).take(3));
            let mut candidates = candidates
                .chain([others.low, others.high])
                .chain(outwards(others, beside).take(5));
            candidates.any(|other| self.add(edge(other), must_join))
        })
    }

    /// The other end nearest to `wish` that meets the conditions which hold over stretches.
    fn solved(&mut self, others: Interval, wish: i128, edge: impl Fn(i128) -> Edge) -> i128 {
        let (builder, graph) = (&mut *self.builder, self.graph);
        let variables = &builder.spec.variables;
        let conditions = graph
            .ends
            .iter()
            .flat_map(|&end| &variables[end].conditions);
        conditions.fold(wish, |other, condition| {
            let holds = |other| {
                builder.set_ends(graph, edge(other));
                builder.memory.holds(condition)
            };
            nearest(others, other, holds).unwrap_or(other)
        })
    }

    fn add(&mut self, edge @ [from, to]: Edge, must_join: bool) -> bool {
        let rules = self.graph.rules;
        let is_added = self
            .builder
            .edge_fits(self.repeat, self.graph, self.edges.len(), edge)
            && (from < to || !self.is_forward(must_join))
            && (from != to || !rules.loopless)
            && (!must_join || self.parts.join(from, to))
            && (!rules.simple || self.taken.insert(rules.key(edge)));
        if is_added {
            self.edges.push(edge);
            self.builder
                .memory
                .keep_round(&self.builder.spec.blocks[self.repeat.body]);
        }
        is_added
    }
}
