//! Finds the lists of edges that a statement's words about trees and graphs are meant for.

use super::sheet::{Form, Guess, Sheets};
use crate::draft::statement::facts::{Fact, Property, Rule, Shape};
use crate::draft::statement::language::{FieldId, Operator, Term};
use crate::draft::statement::layout::{Item, Node};

/// A `repeat` whose lines start an edge with the fields `from` and `from + 1`.
#[derive(Debug, Clone)]
pub struct Edges {
    pub from: FieldId,
    pub vertices: Term,
    /// The label of the first vertex.
    pub first: i128,
    pub is_increasing: bool,
    has_no_loop: bool,
    has_tree_size: bool,
    shapes: Vec<Shape>,
}

impl Edges {
    fn is(&self, shape: Shape) -> bool {
        self.shapes.contains(&shape)
    }

    pub fn is_tree(&self) -> bool {
        self.has_tree_size
            && (self.is(Shape::Tree)
                || self.is(Shape::Connected)
                || self.is(Shape::Acyclic) && !self.is(Shape::Directed))
    }

    fn is_loopless(&self) -> bool {
        self.has_no_loop || self.is(Shape::Loopless)
    }

    fn is_simple(&self) -> bool {
        self.is(Shape::Simple) || (self.is(Shape::NoParallelEdges) && self.is_loopless())
    }

    /// The words before the brace of a `graph`.
    pub fn adjectives(&self) -> Vec<&'static str> {
        let all = [
            (self.is_simple(), "simple"),
            (
                self.is_loopless() && !self.is_simple() && !self.is_increasing,
                "loopless",
            ),
            (self.is(Shape::Connected), "connected"),
            (
                self.is(Shape::Directed) && !self.is(Shape::Undirected),
                "directed",
            ),
            (self.is(Shape::Acyclic), "acyclic"),
        ];
        all.into_iter()
            .filter_map(|(holds, word)| holds.then_some(word))
            .collect()
    }

    /// Whether the block says this of the graph.
    fn says(&self, shape: Shape) -> bool {
        match shape {
            Shape::Tree => self.is_tree(),
            Shape::NoParallelEdges => self.is_simple() || self.is_tree(),
            _ => true,
        }
    }
}

impl Sheets<'_> {
    /// Takes the edges' own rules off their sheets. Call it before the bounds are completed.
    pub fn take_edges(&mut self, facts: &[&Fact]) -> Vec<Edges> {
        let mut lists = Vec::new();
        self.find_edges(&self.layout.nodes, &mut lists);
        let mut placed = Vec::new();
        for fact in facts {
            let Rule::Graph(shape) = fact.rule else {
                continue;
            };
            let origin = |edges: &Edges| self.layout.fields[edges.from].origin.0;
            let fitting: Vec<_> = (0..lists.len())
                .filter(|&at| shape != Shape::Tree || lists[at].has_tree_size)
                .collect();
            // Queries look like edges too, but come after them.
            let chosen = fitting
                .iter()
                .find(|&&at| origin(&lists[at]) == fact.sentence)
                .or(fitting.first())
                .copied();
            for at in fitting
                .into_iter()
                .filter(|&at| Some(at) == chosen || shape == Shape::Tree)
            {
                lists[at].shapes.push(shape);
            }
            placed.push((fact, shape, chosen));
        }
        for edges in &mut lists {
            let key = &self.all[edges.from].key;
            if key[..] == [edges.from, edges.from + 1] && edges.is_loopless() {
                edges.shapes.push(Shape::NoParallelEdges);
                if !edges.is_increasing
                    && !edges.is(Shape::Simple)
                    && !facts
                        .iter()
                        .any(|fact| fact.rule == Rule::Graph(Shape::NoParallelEdges))
                {
                    edges.shapes.retain(|shape| *shape != Shape::Undirected);
                    edges.shapes.push(Shape::Directed);
                }
            }
        }
        let has_parents = (0..self.all.len()).any(|id| {
            self.all[id].highs.iter().any(|high| {
                matches!(
                    high.split_offset().0,
                    Some(Term::Position(_) | Term::Round(_))
                )
            })
        });
        for (fact, shape, chosen) in placed {
            let is_idle = matches!(shape, Shape::Directed | Shape::Undirected)
                || (shape == Shape::Tree && (has_parents || !self.is_about_shape(fact)));
            if !(chosen.is_some_and(|at| lists[at].says(shape)) || is_idle || fact.is_hint) {
                self.unsaid.push(fact.sentence);
            }
        }
        if let Some(edges) = lists
            .iter_mut()
            .find(|edges| edges.has_tree_size && !edges.is_tree())
            && facts
                .iter()
                .any(|fact| fact.rule == Rule::Graph(Shape::LikelyTree))
        {
            edges.shapes.push(Shape::Tree);
            self.guesses.push((edges.from, Guess::Tree));
        }
        lists.retain(|edges| {
            edges.is_tree()
                || edges.is_simple()
                || edges.is(Shape::Connected)
                || edges.is(Shape::Acyclic)
                || edges.is(Shape::Loopless)
        });
        for edges in &lists {
            for id in [edges.from, edges.from + 1] {
                let sheet = &mut self.all[id];
                (sheet.lows, sheet.highs) = (
                    vec![Term::Integer(edges.first)],
                    vec![edges.vertices.clone().plus(edges.first - 1)],
                );
                sheet
                    .conditions
                    .retain(|condition| !is_no_loop(condition, edges.from));
                sheet.key.retain(|_| !edges.is_simple() && !edges.is_tree());
            }
        }
        lists
    }

    /// "The number of vertices in the tree" only explains a value.
    fn is_about_shape(&self, fact: &Fact) -> bool {
        !self
            .layout
            .fields
            .iter()
            .any(|field| field.origin.0 == fact.sentence)
    }

    fn find_edges(&self, nodes: &[Node], lists: &mut Vec<Edges>) {
        for node in nodes {
            let Node::Repeat(span, body) = node else {
                continue;
            };
            match &body[..] {
                [Node::Line(items)] => {
                    lists.extend(items.windows(2).find_map(|pair| match *pair {
                        [Item::Field(from), Item::Field(_)] => self.edges(from, &span.count),
                        _ => None,
                    }))
                }
                _ => self.find_edges(body, lists),
            }
        }
    }

    fn edges(&self, from: FieldId, count: &Term) -> Option<Edges> {
        let (one, other) = (&self.all[from], &self.all[from + 1]);
        let is_plain = |id: FieldId| {
            self.all[id].form == Form::Number
                && !self.is_array(id)
                && !self.all[id].is(Property::Distinct)
        };
        let is_increasing = other.lows.contains(&Term::Field(from).plus(1));
        let is_outside = |high: &&Term| {
            !high.is_constant()
                && high
                    .fields()
                    .all(|id| self.sites[id].path.len() < self.sites[from].path.len())
        };
        let seen_first = self.seen[from]
            .values
            .into_iter()
            .chain(self.seen[from + 1].values)
            .map(|(least, _)| least)
            .min();
        let first = one
            .lows
            .iter()
            .find_map(Term::integer)
            .or(seen_first.map(|least| least.min(1)))
            .unwrap_or(1);
        let vertices = match other.highs.iter().find(is_outside) {
            Some(high) if is_increasing || one.highs.contains(high) => {
                high.clone().plus(1i128.saturating_sub(first))
            }
            None if one.highs.is_empty() && other.highs.is_empty() => match count.split_offset() {
                (Some(vertices), -1) => vertices.clone(),
                _ => Term::Field(
                    (0..from).find(|&id| self.layout.fields[id].base.eq_ignore_ascii_case("n"))?,
                ),
            },
            _ => return None,
        };
        let has_own_low = other.lows.iter().any(|low| low.integer().is_none()) && !is_increasing;
        (is_plain(from) && is_plain(from + 1) && (0..=1).contains(&first) && !has_own_low).then(
            || Edges {
                from,
                has_tree_size: count.clone().plus(1) == vertices,
                vertices,
                first,
                is_increasing,
                has_no_loop: is_increasing
                    || other
                        .conditions
                        .iter()
                        .any(|condition| is_no_loop(condition, from)),
                shapes: Vec::new(),
            },
        )
    }
}

/// Whether it says that the field `from` differs from the next.
pub fn is_no_loop(condition: &Term, from: FieldId) -> bool {
    let differs =
        |one, other| *condition == Term::Field(one).with(Operator::Unequal, Term::Field(other));
    differs(from, from + 1) || differs(from + 1, from)
}
