//! Rows of two numbers that may be the corners of a polygon.

use std::fmt::Write;

use super::{Finding, Rule, Weight};
use crate::draft::samples::formula::Id;
use crate::draft::samples::layout::readings::Readings;
use crate::spec::Spec;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PolygonRule {
    Simple,
    Convex,
    Clockwise,
    Counterclockwise,
}

impl PolygonRule {
    /// What stands before the brace, with its space.
    pub fn word(self) -> &'static str {
        match self {
            Self::Simple => "",
            Self::Convex => " convex",
            Self::Clockwise => " clockwise",
            Self::Counterclockwise => " counterclockwise",
        }
    }

    /// The spec's own validator does the geometry.
    pub fn holds(self, block: Id, seen: &Readings) -> bool {
        let source = format!("n: 3..1e7; polygon n{} {{ x y: -1e18..1e18 }}", self.word());
        let spec = Spec::parse(&source).expect("a fixed spec");
        let (xs, ys) = (seen.tokens(block + 1), seen.tokens(block + 2));
        seen.runs(block).all(|run| {
            let mut text = format!("{}\n", run.len());
            for corner in run {
                writeln!(text, "{} {}", xs[corner], ys[corner]).expect("a String has room");
            }
            spec.validate(&text).is_ok()
        })
    }
}

/// The rules of the polygon in a block of rows; none if it holds no polygon.
pub fn find(block: Id, seen: &Readings) -> Vec<Finding> {
    let fields = seen.shape.fields_of(block);
    let is_pair = fields.len() == 2 && fields.iter().all(|&id| seen.is_single_integer(id));
    // Points that go one way make a simple polygon often, and mean none.
    let is_sorted = || fields.iter().any(|&id| Rule::Rising.holds(id, seen));
    let is_counted = seen
        .shape
        .stated_count(block)
        .is_some_and(|count| count.plus == 0);
    if !is_pair || !is_counted || is_sorted() || !PolygonRule::Simple.holds(block, seen) {
        return Vec::new();
    }
    let corners: Weight = seen.runs(block).map(|run| run.len() as Weight - 3.0).sum();
    let (simple, polygons) = (corners * 0.6 - 5.0, seen.runs(block).count() as Weight);
    let is_convex = PolygonRule::Convex.holds(block, seen);
    let convex = corners * 0.9 - 4.5;
    let simple = if is_convex { convex } else { simple };
    let turning = simple.min(polygons - 1.0);
    let offers = [
        (PolygonRule::Simple, simple),
        (PolygonRule::Convex, convex),
        (PolygonRule::Clockwise, turning),
        (PolygonRule::Counterclockwise, turning),
    ];
    let held = offers
        .into_iter()
        .filter(|(rule, _)| rule.holds(block, seen));
    let finding = |(rule, weight)| Finding {
        subject: block,
        rule: Rule::Polygon(rule),
        weight,
    };
    held.map(finding).collect()
}
