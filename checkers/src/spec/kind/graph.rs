//! `tree n { ... }` and `graph n, m { ... }`.

use std::collections::HashSet;

use disjoint::DisjointSet;

use crate::spec::parse::{Parsed, Parser, unknown_word};
use crate::spec::read::{Read, Reader, fault};
use crate::spec::standalone::Code;
use crate::spec::*;

#[derive(Debug, Clone)]
pub struct Graph {
    pub vertices: Expr,
    pub ends: [VariableId; 2],
    /// The label of the first vertex.
    pub first: i128,
    pub rules: GraphRules,
    /// The vertex that has a path to every other, along the edges as they are written.
    pub source: Option<Expr>,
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

impl GraphRules {
    /// The same for two edges just when they are parallel.
    pub fn key(self, [from, to]: [usize; 2]) -> [usize; 2] {
        match self.directed {
            true => [from, to],
            false => [from.min(to), from.max(to)],
        }
    }
}

/// What `reachable` says: a path to every vertex from this one, or else from the first.
struct Reach(Option<Expr>);

impl Parser {
    pub fn graph(&mut self, place: Place, tree: bool) -> Parsed<()> {
        let vertices = self.integer()?;
        let edges = if tree {
            vertices.clone().plus(-1)
        } else {
            let help = "give the vertices and the edges, as in `graph n, m { u v: edge }`";
            self.cursor.expect(",", help)?;
            self.integer()?
        };
        let (rules, reach) = self.graph_rules(tree)?;
        let extent = Extent::exactly(edges);
        let body = self.nested(Some(&extent), |parser| {
            parser.vertices = Some(vertices.clone());
            parser.braces(Self::statements)
        })?;
        let Some((ends, first)) = self.edge_of(body) else {
            return Err(place
                .error("this block names no edge")
                .with_help("write `u v: edge` in it, or `u v: edge0` to count from 0"));
        };
        self.push(Statement::Repeat(Box::new(Repeat {
            place,
            extent,
            body,
            distinct: false,
            structure: Structure::Graph(Graph {
                vertices,
                ends,
                first,
                rules,
                source: reach.map(|Reach(from)| from.unwrap_or(Expr::Constant(first))),
            }),
        })));
        Ok(())
    }

    /// The two ends of the block's edge, and the label of the first vertex.
    fn edge_of(&self, body: BlockId) -> Option<([VariableId; 2], i128)> {
        self.spec.columns(body).find_map(|id| {
            let reference = self.spec.variables[id].reference()?;
            (reference.role == Role::Edge).then_some(([id, id + 1], reference.first))
        })
    }

    fn graph_rules(&mut self, tree: bool) -> Parsed<(GraphRules, Option<Reach>)> {
        const WORDS: [&str; 6] = [
            "simple",
            "loopless",
            "connected",
            "directed",
            "acyclic",
            "reachable",
        ];
        let (mut rules, mut reach) = (GraphRules::default(), None);
        [rules.tree, rules.simple, rules.connected, rules.acyclic] = [tree; 4];
        while self.cursor.peek().is_name() {
            let word = self.cursor.take();
            match word.text.as_str() {
                "simple" => rules.simple = true,
                "loopless" => rules.loopless = true,
                "connected" => rules.connected = true,
                "directed" => rules.directed = true,
                "acyclic" => rules.acyclic = true,
                "reachable" if self.cursor.eat("from") => {
                    reach = Some(Reach(Some(self.integer()?)))
                }
                "reachable" => reach = Some(Reach(None)),
                "undirected" => {}
                "index0" => {
                    let error = word.place.error("`index0` is not a kind of graph");
                    return Err(error.with_help("write `u v: edge0` to count vertices from 0"));
                }
                _ => return Err(unknown_word(&word, "a kind of graph", &WORDS)),
            }
        }
        if reach.is_some() {
            // A directed tree would have the first vertex for its root.
            (rules.connected, rules.directed) = (true, !tree);
        }
        rules.loopless |= rules.simple || rules.acyclic;
        Ok((rules, reach))
    }
}

impl Reader<'_> {
    /// `starts` has where each edge is written.
    pub fn check_graph(&self, graph: &Graph, edges: Vec<[i128; 2]>, starts: &[usize]) -> Read<()> {
        let value = |expr| self.defined(self.memory.evaluate(expr), "the graph");
        let edges = edges
            .into_iter()
            .map(|edge| edge.map(|end| (end - graph.first) as usize));
        let check = GraphCheck {
            graph,
            vertices: value(&graph.vertices)?,
            edges: edges.collect(),
            offsets: starts,
        };
        check.shape(self.scanner.start)?;
        match &graph.source {
            Some(source) => check.reach(value(source)?, self.scanner.start),
            None => Ok(()),
        }
    }
}

struct GraphCheck<'a> {
    graph: &'a Graph,
    vertices: i128,
    /// Ends are counted from 0.
    edges: Vec<[usize; 2]>,
    /// Where each edge is written.
    offsets: &'a [usize],
}

impl GraphCheck<'_> {
    fn broken(&self, edge: usize, rule: &str) -> Read<()> {
        let [from, to] = self.edges[edge].map(|end| end as i128 + self.graph.first);
        fault(self.offsets[edge], format!("the edge {from} {to} {rule}"))
    }

    fn shape(&self, end: usize) -> Read<()> {
        let rules = self.graph.rules;
        let kind = if rules.tree {
            "a tree"
        } else {
            "an acyclic graph"
        };
        if rules.loopless
            && let Some(edge) = self.edges.iter().position(|[from, to]| from == to)
        {
            return self.broken(edge, "is a loop");
        }
        if rules.simple && !rules.tree {
            let mut seen = HashSet::with_capacity(self.edges.len());
            let mut keys = self.edges.iter().map(|&edge| rules.key(edge));
            if let Some(edge) = keys.position(|key| !seen.insert(key)) {
                return self.broken(edge, "comes twice, but the graph is simple");
            }
        }
        let (vertices, edges) = self.compact();
        let mut components = DisjointSet::with_len(vertices);
        let mut joins = 0;
        for (edge, &[from, to]) in edges.iter().enumerate() {
            if components.join(from, to) {
                joins += 1;
            } else if rules.tree || (rules.acyclic && !rules.directed) {
                return self.broken(edge, &format!("closes a cycle in {kind}"));
            }
        }
        if rules.connected && joins + 1 < self.vertices {
            let parts = self.vertices - joins;
            return fault(
                end,
                format!("the graph is not connected: it has {parts} parts"),
            );
        }
        if rules.tree && rules.directed {
            let mut has_parent = vec![false; vertices];
            has_parent[0] = true;
            let mut heads = edges.iter().map(|&[_, to]| to);
            if let Some(edge) = heads.position(|to| std::mem::replace(&mut has_parent[to], true)) {
                return self.broken(edge, "does not point away from the root");
            }
        } else if rules.acyclic
            && rules.directed
            && let Some(edge) = edge_on_cycle(vertices, &edges)
        {
            return self.broken(edge, &format!("lies on a cycle in {kind}"));
        }
        Ok(())
    }

    /// The graph is connected, so it has few enough vertices to list.
    fn reach(&self, source: i128, end: usize) -> Read<()> {
        let (first, vertices) = (self.graph.first, self.vertices.max(0) as usize);
        let start = usize::try_from(source.saturating_sub(first))
            .ok()
            .filter(|&it| it < vertices);
        let Some(start) = start else {
            return fault(end, format!("the graph has no vertex {source}"));
        };
        let mut outgoing = outgoing(vertices, &self.edges);
        let (mut is_reached, mut waiting) = (vec![false; vertices], vec![start]);
        while let Some(vertex) = waiting.pop() {
            is_reached[vertex] = true;
            waiting.append(&mut outgoing[vertex]);
        }
        match (first..).zip(is_reached).find(|&(_, it)| !it) {
            Some((lost, _)) => fault(
                end,
                format!("vertex {lost} cannot be reached from {source}"),
            ),
            None => Ok(()),
        }
    }

    /// Renumbers the vertices in use if there are far more vertices than edges.
    fn compact(&self) -> (usize, std::borrow::Cow<'_, [[usize; 2]]>) {
        if self.vertices <= 2 * self.edges.len() as i128 + 1 {
            return (self.vertices.max(0) as usize, self.edges.as_slice().into());
        }
        let mut labels = self.edges.concat();
        labels.sort_unstable();
        let rank = |end| labels.partition_point(|&label| label < end);
        (
            labels.len(),
            self.edges.iter().map(|edge| edge.map(rank)).collect(),
        )
    }
}

fn outgoing(vertices: usize, edges: &[[usize; 2]]) -> Vec<Vec<usize>> {
    let mut heads = vec![Vec::new(); vertices];
    edges.iter().for_each(|&[from, to]| heads[from].push(to));
    heads
}

/// Peels off vertices with no edge in; then walks backwards among the rest until it loops.
fn edge_on_cycle(vertices: usize, edges: &[[usize; 2]]) -> Option<usize> {
    let mut incoming = vec![0usize; vertices];
    edges.iter().for_each(|&[_, to]| incoming[to] += 1);
    let outgoing = outgoing(vertices, edges);
    let mut free: Vec<_> = (0..vertices)
        .filter(|&vertex| incoming[vertex] == 0)
        .collect();
    while let Some(vertex) = free.pop() {
        for &next in &outgoing[vertex] {
            incoming[next] -= 1;
            if incoming[next] == 0 {
                free.push(next);
            }
        }
    }
    let mut entry = vec![None; vertices];
    for (edge, &[from, to]) in edges.iter().enumerate() {
        if incoming[from] > 0 {
            entry[to] = Some(edge);
        }
    }
    let start = entry.iter().find_map(|&edge| edge);
    (0..vertices).try_fold(start?, |edge, _| entry[edges[edge][0]])
}

impl Code<'_> {
    pub fn check_graph(&mut self, graph: &Graph) {
        let (it, vertices) = (graph.rules, self.expr(&graph.vertices));
        let rules = [
            it.tree,
            it.simple,
            it.loopless,
            it.connected,
            it.directed,
            it.acyclic,
        ];
        let rules = rules.map(|rule| rule.to_string()).join(", ");
        self.line(format!("check_graph({vertices}, edges, {{{rules}}});"));
        if let Some(source) = &graph.source {
            let source = self.expr(&source.clone().plus(-graph.first));
            self.line(format!("check_reach({vertices}, edges, {source});"));
        }
    }
}
