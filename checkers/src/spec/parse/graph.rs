//! `tree n { ... }` and `graph n, m { ... }`.

use super::{Parsed, Parser, unknown_word};
use crate::spec::*;

impl Parser {
    pub(super) fn graph(&mut self, place: Place, tree: bool) -> Parsed<()> {
        let vertices = self.integer()?;
        let edges = if tree {
            vertices.clone().plus(-1)
        } else {
            let help = "give the vertices and the edges, as in `graph n, m { u v: edge }`";
            self.cursor.expect(",", help)?;
            self.integer()?
        };
        let rules = self.graph_rules(tree)?;
        let outer = self.vertices.replace(vertices.clone());
        let body = self.nested(true, |parser| parser.braces(Self::statements))?;
        self.vertices = outer;
        let Some((ends, first)) = self.edge_of(body) else {
            return Err(place
                .error("this block names no edge")
                .with_help("write `u v: edge` in it, or `u v: edge0` to count from 0"));
        };
        self.push(Statement::Repeat(Box::new(Repeat {
            place,
            extent: Extent::exactly(edges),
            body,
            distinct: false,
            graph: Some(Graph {
                vertices,
                ends,
                first,
                rules,
            }),
        })));
        Ok(())
    }

    /// The two ends of the block's edge, and the label of the first vertex.
    fn edge_of(&self, body: BlockId) -> Option<([VariableId; 2], i128)> {
        self.spec.columns(body).find_map(|id| {
            let reference = self.spec.variables[id].number()?.reference.as_ref()?;
            (reference.role == Role::Edge).then_some(([id, id + 1], reference.first))
        })
    }

    fn graph_rules(&mut self, tree: bool) -> Parsed<GraphRules> {
        const WORDS: [&str; 5] = ["simple", "loopless", "connected", "directed", "acyclic"];
        let mut given = [tree, tree, tree, false, tree];
        while self.cursor.peek().is_name() {
            let word = self.cursor.take();
            match WORDS.iter().position(|known| word.is(known)) {
                Some(position) => given[position] = true,
                None if word.is("undirected") => {}
                None if word.is("index0") => {
                    let error = word.place.error("`index0` is not a kind of graph");
                    return Err(error.with_help("write `u v: edge0` to count vertices from 0"));
                }
                None => return Err(unknown_word(&word, "a kind of graph", &WORDS)),
            }
        }
        let [simple, loopless, connected, directed, acyclic] = given;
        Ok(GraphRules {
            tree,
            simple,
            loopless: loopless || simple || acyclic,
            connected,
            directed,
            acyclic,
        })
    }
}
