//! Trees and graphs. Vertex 0 is the root or the source, and every edge leads to a later vertex,
//! so each construction also serves as a directed graph with no cycle.

use std::collections::HashSet;

use whittle_checkers::spec::GraphRules;

use crate::Stream;
use crate::spec::build::Edge;
use crate::spec::interval::Interval;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Network {
    Path,
    Star,
    /// A path that ends in a star.
    Broom,
    /// A path with a leaf at each vertex, which comes before the path goes on, or after.
    Caterpillar {
        is_leaf_first: bool,
    },
    /// Two paths from the root.
    Fork,
    Binary,
    /// A path whose every vertex has a branch that is longer than the rest of the path.
    Feather,
    /// Two stars, with joined centres.
    Dumbbell,
    /// A star whose centre has as many edges in as out.
    Bowtie,
    /// Layers of so many vertices, each joined to all of the next: paths beyond counting.
    Layers(usize),
    /// Two vertices that are both next to all the others.
    Spindle,
    /// A light path, and a heavy edge from the source to each of its vertices. A queue corrects
    /// every distance once for each vertex before it.
    Shortcuts,
    /// So many rows, with light edges between them and random ones along them.
    Lattice(usize),
    /// Each vertex of a path shortens the way to a hub with many edges, which is queued anew.
    Hub,
    /// All pairs, where each vertex in turn shortens the way to all later ones.
    Clique,
    /// Detours that save half as much each time. Taking the direct edge first doubles the work at
    /// each. With negative edges, Dijkstra's order does so.
    Detours {
        is_negative: bool,
    },
}

/// How the edges are written.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    InOrder,
    /// The last edge first: one pass of Bellman-Ford gains one edge.
    Reversed,
    /// The later vertex first.
    Flipped,
    Shuffled,
    /// Shuffled, with new labels for all but the first vertex and the last.
    Relabelled,
}

impl Layout {
    #[rustfmt::skip]
    pub const ALL: [Self; 5] = [Self::InOrder, Self::Reversed, Self::Flipped, Self::Shuffled, Self::Relabelled];
}

/// The graph that is asked for. The counts are ones that the rules allow.
#[derive(Clone, Copy)]
pub struct Frame {
    pub vertices: usize,
    pub edges: usize,
    pub rules: GraphRules,
    pub weights: Interval,
}

pub type Weighted = (Edge, i128);

impl Network {
    #[rustfmt::skip]
    pub const TREES: [Self; 9] = [
        Self::Path, Self::Star, Self::Broom, Self::Caterpillar { is_leaf_first: true },
        Self::Caterpillar { is_leaf_first: false }, Self::Fork, Self::Dumbbell, Self::Feather, Self::Binary,
    ];

    /// Whether its weights are part of it.
    pub fn is_weighted(self) -> bool {
        use Network::*;
        matches!(self, Shortcuts | Lattice(_) | Hub | Clique | Detours { .. })
    }

    /// The most vertices that it can fill with so many edges.
    pub fn vertices_for(self, edges: usize, is_directed: bool) -> usize {
        1 + match self {
            Self::Clique => (2 * edges).isqrt().saturating_sub(1),
            Self::Layers(width) => edges / width,
            Self::Lattice(_) if is_directed => edges / 3,
            Self::Spindle | Self::Shortcuts | Self::Lattice(_) => edges / 2,
            Self::Hub => edges * 2 / 3,
            Self::Detours { .. } => edges.saturating_sub(MAX_DETOURS),
            _ => edges,
        }
    }

    /// The parent of a vertex other than 0, in a tree of this shape.
    pub fn parent(self, vertex: usize, vertices: usize) -> usize {
        let half = vertices / 2;
        match self {
            Self::Star | Self::Spindle => 0,
            Self::Broom | Self::Hub => (vertex - 1).min(half),
            Self::Caterpillar { is_leaf_first } => match is_leaf_first {
                true => (vertex - 1) / 2 * 2,
                false => ((vertex - 1) / 2 * 2).saturating_sub(1),
            },
            Self::Fork => vertex.saturating_sub(2),
            Self::Binary => (vertex - 1) / 2,
            Self::Feather => {
                // Branches lie end to end, each shorter than the last; the path joins their starts.
                let from_end = vertices - vertex;
                let length = (2 * from_end).isqrt();
                match length * (length + 1) / 2 == from_end {
                    true => vertex.saturating_sub(length + 1),
                    false => vertex - 1,
                }
            }
            Self::Dumbbell => usize::from(vertex > half.max(1)),
            Self::Bowtie if vertex <= half => 0,
            Self::Bowtie => half,
            _ => vertex - 1,
        }
    }

    /// Every vertex but 0 has an edge in. There may be too many edges, or too few.
    fn edges(self, frame: Frame, stream: &mut Stream) -> Vec<Weighted> {
        let Frame { vertices, .. } = frame;
        let light = frame.weights.clamp((frame.weights.high > 1).into());
        let heavy = frame.weights.high.min(i64::MAX.into()).max(light);
        let later = 1..vertices;
        let tree = (later.clone()).map(|to| ([self.parent(to, vertices), to], light));
        // What a way of so many light edges costs, and a little more for each.
        let dearer = |edges: usize| (light + 1).saturating_mul(edges as i128);
        match self {
            Self::Bowtie => {
                let inwards = (1..vertices / 2).map(|from| ([from, vertices / 2], light));
                tree.chain(inwards).collect()
            }
            Self::Layers(width) => {
                let sources = |to: usize| match (to - 1) / width {
                    0 => 0..1,
                    layer => (layer - 1) * width + 1..layer * width + 1,
                };
                let edges = later.flat_map(|to| sources(to).map(move |from| ([from, to], light)));
                edges.collect()
            }
            Self::Spindle => {
                let inwards = (1..vertices - 1).map(|from| ([from, vertices - 1], light));
                tree.take(vertices.saturating_sub(2).max(1))
                    .chain(inwards)
                    .collect()
            }
            Self::Shortcuts if frame.rules.directed && frame.weights.low < 0 => {
                let shortcuts = (2..vertices).rev().map(|to| ([0, to], 0));
                shortcuts.chain(tree.map(|(edge, _)| (edge, -1))).collect()
            }
            Self::Shortcuts => {
                let shortcuts = (2..vertices).rev().map(|to| ([0, to], dearer(to)));
                shortcuts.chain(tree).collect()
            }
            Self::Lattice(rows) => {
                let mut edges = Vec::new();
                for to in later {
                    if to % rows > 0 {
                        edges.push(([to - 1, to], light));
                        let goes_back = frame.rules.directed && !frame.rules.acyclic;
                        edges.extend(goes_back.then_some(([to, to - 1], light)));
                    }
                    if to >= rows {
                        edges.push(([to - rows, to], stream.integer(light, heavy)));
                    }
                }
                edges
            }
            Self::Hub => {
                let hub = (vertices / 2).min((heavy / (light + 1).max(1)).min(1 << 40) as usize);
                let path = (1..hub).map(|to| ([to - 1, to], light));
                let inwards = (0..hub).map(|from| ([from, hub], dearer(hub - from)));
                // Heavy, so that a search for one of them ends only after the hub's every turn.
                let outwards = (hub + 1..vertices).map(|to| ([hub, to], heavy));
                path.chain(inwards).chain(outwards).collect()
            }
            Self::Clique => {
                let edge = |from: usize, to: usize| ([from, to], dearer(to - from) - 1);
                let onwards = |from| (from + 1..vertices).rev().map(move |to| edge(from, to));
                (0..vertices).flat_map(onwards).collect()
            }
            Self::Detours { is_negative } => detours(frame, is_negative),
            _ => tree.collect(),
        }
    }

    /// Just `frame.edges` edges that keep the rules.
    pub fn build(self, frame: Frame, layout: Layout, stream: &mut Stream) -> Vec<Weighted> {
        let Frame { rules, .. } = frame;
        let is_forest = rules.tree || (rules.acyclic && !rules.directed);
        let fits = |vertices: &usize| {
            let leaves = if rules.connected {
                frame.vertices - vertices
            } else {
                0
            };
            *vertices <= self.vertices_for(frame.edges.saturating_sub(leaves), rules.directed)
        };
        let most = frame.vertices.min(frame.edges + 1);
        let vertices = (1..=most).rev().find(fits).unwrap_or(1);
        let mut edges = self.edges(Frame { vertices, ..frame }, stream);
        let leaves = (vertices..frame.vertices).take_while(|_| rules.connected || is_forest);
        let leaves = leaves.take(frame.edges).map(|to| [vertices - 1, to]);
        edges.extend(leaves.map(|edge| (edge, frame.weights.high)));
        trim(&mut edges, frame.edges, is_forest);
        pad(&mut edges, frame);
        for (_, weight) in &mut edges {
            *weight = frame.weights.clamp(*weight);
        }
        layout.apply(&mut edges, frame, stream);
        edges
    }
}

/// Each doubles the work, so more would change nothing.
const MAX_DETOURS: usize = 40;

fn detours(frame: Frame, is_negative: bool) -> Vec<Weighted> {
    let (weights, light) = (frame.weights, frame.weights.clamp(1));
    let reach = match is_negative {
        true => weights.high.min(weights.low.saturating_neg()),
        false => weights.high - light,
    };
    let count = (reach.max(1).ilog2() as usize).min(MAX_DETOURS);
    let count = count.min((frame.vertices - 1) / 2);
    let mut edges = Vec::new();
    for detour in 0..count {
        let (from, saving) = (2 * detour, 1 << (count - 1 - detour));
        let [direct, first, second] = match is_negative {
            true => [0, saving, -2 * saving],
            false => [light.saturating_mul(2).saturating_add(saving), light, light],
        };
        edges.extend([
            ([from, from + 2], direct),
            ([from, from + 1], first),
            ([from + 1, from + 2], second),
        ]);
    }
    // Whatever follows is searched again each time, if it is no further than the last detour.
    let step = if is_negative { 0 } else { light };
    edges.extend((2 * count + 1..frame.vertices).map(|to| ([to - 1, to], step)));
    edges
}

/// Drops the last edges, but a vertex's first edge in only when there is no other to drop.
fn trim(edges: &mut Vec<Weighted>, count: usize, is_forest: bool) {
    let entries = edges.iter().filter(|([from, to], _)| from < to);
    let mut unreached: HashSet<_> = entries.map(|([_, to], _)| *to).collect();
    let mut spare = count.saturating_sub(if is_forest { count } else { unreached.len() });
    edges.retain(|([from, to], _)| {
        let is_needed = from < to && unreached.remove(to);
        let is_kept = is_needed || spare > 0;
        spare -= usize::from(is_kept && !is_needed);
        is_kept
    });
    edges.truncate(count);
}

/// Adds edges that spoil little: heavy ones between near vertices, backwards where that may be.
fn pad(edges: &mut Vec<Weighted>, frame: Frame) {
    let Frame {
        rules, vertices, ..
    } = frame;
    if edges.len() == frame.edges {
        return;
    }
    let may_turn = rules.directed && !rules.acyclic;
    // A way back might close a negative cycle, which statements often rule out.
    let is_back_first = may_turn && edges.iter().all(|(_, weight)| *weight >= 0);
    let taken: HashSet<_> = edges.iter().map(|(edge, _)| rules.key(*edge)).collect();
    let pairs = |is_back: bool| {
        let with_gap = move |gap| (gap..vertices).map(move |to| [to - gap, to]);
        let pairs = (1..vertices).flat_map(with_gap);
        pairs.map(move |[from, to]| if is_back { [to, from] } else { [from, to] })
    };
    let all = pairs(is_back_first).chain(pairs(!is_back_first).take_while(|_| may_turn));
    let fresh = all
        .clone()
        .filter(|edge| !taken.contains(&rules.key(*edge)));
    let padding = fresh.chain(all.cycle()).chain(std::iter::repeat([0, 0]));
    let missing = frame.edges - edges.len();
    edges.extend(padding.take(missing).map(|edge| (edge, frame.weights.high)));
}

impl Layout {
    fn apply(self, edges: &mut [Weighted], frame: Frame, stream: &mut Stream) {
        match self {
            Self::InOrder => {}
            Self::Reversed => edges.reverse(),
            Self::Flipped if frame.rules.directed => {}
            Self::Flipped => edges.iter_mut().for_each(|(edge, _)| edge.reverse()),
            Self::Shuffled => stream.shuffle(edges),
            Self::Relabelled => {
                let last = edges.iter().flat_map(|(edge, _)| *edge).max().unwrap_or(0);
                let mut labels: Vec<_> = (0..=last).collect();
                stream.shuffle(&mut labels[last.min(1)..last]);
                for (edge, _) in edges.iter_mut() {
                    *edge = edge.map(|end| labels[end]);
                }
                stream.shuffle(edges);
            }
        }
    }
}
