//! Trees and graphs of a given size, by construction. Vertices count from 0.

use std::collections::HashSet;

use whittle_checkers::spec::GraphRules;

use crate::Stream;
use crate::spec::kind::most_edges;

pub type Edge = [usize; 2];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    Random,
    /// Each vertex hangs from one of the few before it.
    Deep,
    Path,
    Star,
    Caterpillar,
    Binary,
    /// A path that ends in a star.
    Broom,
    /// Paths from one centre.
    Spider,
    /// A few stars, joined.
    Hubs,
}

impl Shape {
    /// Each edge goes from a vertex to a later one, and edge `i` ends at vertex `i + 1`.
    pub fn tree(self, vertices: usize, stream: &mut Stream) -> Vec<Edge> {
        let spine = stream.between(vertices / 3, vertices * 2 / 3).max(1);
        let few = match stream.chance(1, 4) {
            true => vertices.isqrt().max(2),
            false => stream.between(2, 3),
        };
        let mut parent = |vertex: usize| match self {
            Self::Random => stream.index(vertex),
            Self::Deep => stream.between(vertex.saturating_sub(few), vertex - 1),
            Self::Path => vertex - 1,
            Self::Star => 0,
            Self::Caterpillar | Self::Broom if vertex < spine => vertex - 1,
            Self::Caterpillar => stream.index(spine),
            Self::Broom => spine - 1,
            Self::Binary => (vertex - 1) / 2,
            Self::Spider => vertex.saturating_sub(few),
            Self::Hubs => stream.index(vertex.min(few)),
        };
        (1..vertices)
            .map(|vertex| [parent(vertex), vertex])
            .collect()
    }
}

/// Where the edges beyond a spanning forest go.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Extra {
    Anywhere,
    /// Between near vertices, so that paths stay long.
    Local,
    /// Between odd and even vertices; a path stays bipartite.
    Across,
    /// From one of the first vertices.
    Hub,
    /// First from the last vertex to the first, closing a ring.
    Ring,
}

#[derive(Clone, Copy)]
pub struct Request {
    pub vertices: usize,
    pub edges: usize,
    pub rules: GraphRules,
    pub shape: Shape,
    /// Keep labels in the order of construction.
    pub keeps_labels: bool,
    /// The vertex that must have a path to every other.
    pub source: Option<usize>,
}

impl Request {
    /// The counts must be ones that the rules allow.
    pub fn build(mut self, stream: &mut Stream) -> Vec<Edge> {
        // With far more vertices than edges, only some are used.
        let total = self.vertices;
        self.vertices = total.min(4 * self.edges + 4);
        let mut edges = self.forest(stream);
        self.add_extra(&mut edges, stream);
        if !self.keeps_labels {
            let labels = labels(
                self.vertices,
                (self.rules.tree && self.rules.directed) || self.source.is_some(),
                stream,
            );
            let stride = (total - 1).checked_div(self.vertices - 1).unwrap_or(1);
            for end in edges.as_flattened_mut() {
                let is_last = labels[*end] + 1 == self.vertices;
                *end = if is_last {
                    total - 1
                } else {
                    labels[*end] * stride
                };
            }
        }
        if let Some(source) = self.source {
            let exchanged = edges
                .as_flattened_mut()
                .iter_mut()
                .filter(|end| [0, source].contains(end));
            exchanged.for_each(|end| *end = source - *end);
        }
        if stream.chance(3, 4) {
            stream.shuffle(&mut edges);
        }
        if !self.rules.directed {
            let flips = *stream.pick(&[0, 1, 1, 1, 2]);
            edges
                .iter_mut()
                .filter(|_| stream.chance(flips, 2))
                .for_each(|edge| edge.reverse());
        }
        edges
    }

    /// A spanning tree, a forest, or nothing.
    fn forest(&self, stream: &mut Stream) -> Vec<Edge> {
        let GraphRules {
            connected,
            acyclic,
            directed,
            tree,
            ..
        } = self.rules;
        let mut edges = self.shape.tree(self.vertices, stream);
        let keep = match stream.below(4) {
            _ if connected || (acyclic && !directed) => edges.len(),
            _ if matches!(self.shape, Shape::Path | Shape::Star) && self.vertices > 12 => {
                edges.len()
            }
            0 => 0,
            1 => edges.len().saturating_sub(stream.between(1, 3)),
            _ => edges.len(),
        };
        if keep.min(self.edges) < edges.len() {
            stream.shuffle(&mut edges);
            edges.truncate(keep.min(self.edges));
        }
        if directed && !acyclic && !tree && self.source.is_none() && stream.chance(1, 2) {
            edges
                .iter_mut()
                .filter(|_| stream.chance(1, 2))
                .for_each(|edge| edge.reverse());
        }
        edges
    }

    fn add_extra(&self, edges: &mut Vec<Edge>, stream: &mut Stream) {
        if edges.len() == self.edges {
            return;
        }
        let simple = GraphRules {
            simple: true,
            loopless: true,
            ..self.rules
        };
        let capacity = most_edges(simple, self.vertices as i128) as usize;
        let is_simple = self.rules.simple || (self.edges <= capacity && stream.chance(1, 2));
        let mut parallels = simple;
        parallels.directed &= !self.rules.acyclic;
        let key = move |edge| parallels.key(edge);
        let mut taken: HashSet<Edge> = edges.iter().map(|&edge| key(edge)).collect();
        if is_simple && self.edges > capacity / 2 {
            let pairs =
                (0..self.vertices).flat_map(|from| (0..self.vertices).map(move |to| [from, to]));
            let is_free =
                |edge: &Edge| edge[0] != edge[1] && key(*edge) == *edge && !taken.contains(edge);
            let mut free: Vec<_> = pairs.filter(is_free).collect();
            stream.shuffle(&mut free);
            return edges.extend(&free[..self.edges - edges.len()]);
        }
        use Extra::*;
        let mut extra = match self.shape {
            Shape::Path => *stream.pick(&[Local, Local, Ring]),
            _ => *stream.pick(&[Anywhere, Anywhere, Anywhere, Local, Across, Hub, Ring]),
        };
        // Edges within two halves leave a graph with no spanning tree in pieces.
        let cut = match edges.is_empty() && stream.chance(1, 2) {
            true => stream.index(self.vertices),
            false => 0,
        };
        let mut misses = 0;
        while edges.len() < self.edges {
            let is_repeat = !is_simple && !edges.is_empty() && stream.chance(1, 8);
            let edge = key(match misses {
                0 if is_repeat => *stream.pick(edges),
                0..8 => self.extra_edge(extra, stream),
                _ => self.extra_edge(Anywhere, stream),
            });
            let is_refused = (edge[0] == edge[1] && (is_simple || self.rules.loopless))
                || (misses < 8 && (edge[0] < cut) != (edge[1] < cut))
                || (is_simple && !taken.insert(edge));
            misses = if is_refused { misses + 1 } else { 0 };
            edges.extend((!is_refused).then_some(edge));
            if extra == Ring {
                extra = Local;
            }
        }
    }

    fn extra_edge(&self, extra: Extra, stream: &mut Stream) -> Edge {
        let last = self.vertices - 1;
        let (from, to) = (stream.between(0, last), stream.between(0, last));
        match extra {
            Extra::Anywhere => [from, to],
            Extra::Local => [
                from,
                stream.between(from.saturating_sub(3), last.min(from + 3)),
            ],
            Extra::Across => [from, (to - to % 2 + (from + 1) % 2).min(last)],
            Extra::Hub => [from % 2, to],
            Extra::Ring => [last, 0],
        }
    }
}

/// A label for each vertex. Programs root a tree at the first, so it often stays put.
pub fn labels(vertices: usize, keeps_root: bool, stream: &mut Stream) -> Vec<usize> {
    let mut labels: Vec<_> = (0..vertices).collect();
    let fixed = usize::from(keeps_root || stream.chance(1, 2)).min(vertices);
    match stream.below(8) {
        0 => {}
        1 => labels[fixed..].reverse(),
        _ => stream.shuffle(&mut labels[fixed..]),
    }
    labels
}
