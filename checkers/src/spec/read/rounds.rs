//! The rounds of a `repeat`, and what they form together.

use std::collections::HashSet;

use super::{MAX_EMPTY_ROUNDS, Read, Reader, fault, quote};
use crate::spec::*;

impl<'a> Reader<'a> {
    pub fn repeat(&mut self, repeat: &'a Repeat) -> Read<()> {
        let (least, most) = self.defined(self.memory.extent(&repeat.extent), "`repeat`")?;
        for id in self.spec.columns(repeat.body) {
            self.seen[id] = Default::default();
        }
        let opened = self.memory.open_columns(self.spec, repeat);
        self.defined(opened, "`repeat`")?;
        let body = &self.spec.blocks[repeat.body];
        let needs_starts = !body.rechecks.is_empty() || repeat.pair().is_some();
        let (mut rounds, mut starts, mut pairs) = (HashSet::new(), Vec::new(), Vec::new());
        self.record(Piece::Open);
        let mut length = 0;
        while self.has_round(repeat, length < least, length < most)? {
            let start = self.scanner.offset;
            let round = self.round(repeat, length)?;
            if repeat.distinct && !rounds.insert(round) && !round.trim().is_empty() {
                let round = quote(round.trim());
                return fault(
                    start,
                    format!("{round} comes twice, but these are distinct"),
                );
            }
            starts.extend(needs_starts.then_some(start));
            pairs.extend(repeat.pair().map(|pair| pair.map(|id| self.memory.get(id))));
            length += 1;
            // Rounds that read nothing would go on for as long as the input claims.
            if round.is_empty() && length > self.scanner.text.len() + MAX_EMPTY_ROUNDS {
                return fault(start, "too many rounds of `repeat` are empty");
            }
        }
        self.record(Piece::Close);
        self.check_length(&repeat.extent, length, most)?;
        let end = self.scanner.start;
        match &repeat.structure {
            Structure::Plain => {}
            Structure::Graph(graph) => self.check_graph(graph, pairs, &starts)?,
            Structure::Polygon(polygon) => {
                if let Some((corner, flaw)) = polygon.flaw(&pairs) {
                    return fault(
                        starts.get(corner).copied().unwrap_or(end),
                        format!("the polygon {flaw}"),
                    );
                }
            }
        }
        match self.memory.close_columns(self.spec, repeat) {
            None => Ok(()),
            Some((rule, None)) => fault(end, format!("the input {}", self.breach(rule))),
            Some((rule, Some(round))) => {
                fault(starts[round], format!("this line {}", self.breach(rule)))
            }
        }
    }

    fn has_round(&self, repeat: &Repeat, is_needed: bool, is_allowed: bool) -> Read<bool> {
        match &repeat.extent.until {
            Some(line) if self.scanner.is_before_line(line) => match is_needed {
                true => fault(
                    self.scanner.offset,
                    format!("{} comes too soon", quote(line)),
                ),
                false => Ok(false),
            },
            _ => Ok(is_needed || (is_allowed && !self.scanner.is_at_end())),
        }
    }

    /// Gives its text.
    fn round(&mut self, repeat: &Repeat, position: usize) -> Read<&'a str> {
        self.count(&repeat.extent, position)?;
        let start = self.scanner.offset;
        self.record(Piece::Open);
        self.block(repeat.body)?;
        self.record(Piece::Close);
        self.memory.keep_round(&self.spec.blocks[repeat.body]);
        Ok(&self.scanner.text[start..self.scanner.offset])
    }
}
