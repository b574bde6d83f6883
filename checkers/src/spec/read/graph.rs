//! The rules of trees and graphs.

use std::collections::HashSet;

use super::scanner::{Read, fault};
use crate::spec::*;

pub struct GraphCheck<'a> {
    graph: &'a Graph,
    vertices: i128,
    /// Ends are counted from 0.
    edges: Vec<[usize; 2]>,
    /// Where each edge is written.
    offsets: Vec<usize>,
}

impl<'a> GraphCheck<'a> {
    pub fn new(graph: &'a Graph, vertices: i128) -> Self {
        Self {
            graph,
            vertices,
            edges: Vec::new(),
            offsets: Vec::new(),
        }
    }

    pub fn add(&mut self, memory: &Memory, offset: usize) {
        let ends = self
            .graph
            .ends
            .map(|end| memory.get(end) - self.graph.first);
        self.edges.push(ends.map(|end| end as usize));
        self.offsets.push(offset);
    }

    fn broken(&self, edge: usize, rule: &str) -> Read<()> {
        let [from, to] = self.edges[edge].map(|end| end as i128 + self.graph.first);
        fault(self.offsets[edge], format!("the edge {from} {to} {rule}"))
    }

    pub fn finish(self, end: usize) -> Read<()> {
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
            let mut keys = self.edges.iter().map(|&[from, to]| match rules.directed {
                true => [from, to],
                false => [from.min(to), from.max(to)],
            });
            if let Some(edge) = keys.position(|key| !seen.insert(key)) {
                return self.broken(edge, "comes twice, but the graph is simple");
            }
        }
        let (vertices, edges) = self.compact();
        let mut components = Components::new(vertices);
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

/// Peels off vertices with no edge in; then walks backwards among the rest until it loops.
fn edge_on_cycle(vertices: usize, edges: &[[usize; 2]]) -> Option<usize> {
    let mut incoming = vec![0usize; vertices];
    let mut outgoing = vec![Vec::new(); vertices];
    for &[from, to] in edges {
        incoming[to] += 1;
        outgoing[from].push(to);
    }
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

/// `parents` holds the parent of each vertex but the first, and where it is written.
pub fn check_parents(variable: &Variable, parents: &[(i128, usize)]) -> Read<()> {
    let Some(reference) = variable
        .number()
        .and_then(|number| number.reference.as_ref())
    else {
        return Ok(());
    };
    let mut components = Components::new(parents.len() + 1);
    for (position, &(parent, offset)) in parents.iter().enumerate() {
        if !components.join(position + 1, (parent - reference.first) as usize) {
            let (name, vertex) = (&variable.name, position as i128 + 1 + reference.first);
            return fault(
                offset,
                format!("{name}[{vertex}] = {parent} closes a cycle in a tree"),
            );
        }
    }
    Ok(())
}
