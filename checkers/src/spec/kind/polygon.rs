//! `polygon n { x y: ... }`: the corners of a simple polygon, in order.

use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::ops::Bound::{Excluded, Unbounded};

use crate::spec::parse::{Parsed, Parser, unknown_word};
use crate::spec::standalone::Code;
use crate::spec::*;

/// Keeps the product of two differences within 128 bits.
const MAX_COORDINATE: u128 = 1 << 62;
const WORDS: [&str; 5] = [
    "simple",
    "convex",
    "strict",
    "clockwise",
    "counterclockwise",
];

pub type Point = [i128; 2];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Turn {
    Right = -1,
    Straight = 0,
    Left = 1,
}

#[derive(Debug, Clone, Default)]
pub struct Polygon {
    pub point: [VariableId; 2],
    pub is_convex: bool,
    /// No corner is straight. A convex polygon is strict.
    pub is_strict: bool,
    /// `Left` for counterclockwise.
    pub way: Option<Turn>,
}

/// Of the way from `a` through `b` to `c`.
pub fn turn(a: Point, b: Point, c: Point) -> Turn {
    match ((b[0] - a[0]) * (c[1] - a[1])).cmp(&((b[1] - a[1]) * (c[0] - a[0]))) {
        Ordering::Less => Turn::Right,
        Ordering::Equal => Turn::Straight,
        Ordering::Greater => Turn::Left,
    }
}

impl Parser {
    pub fn polygon(&mut self, place: Place) -> Parsed<()> {
        let extent = Extent::exactly(self.integer()?);
        let mut polygon = Polygon::default();
        while self.cursor.peek().is_name() {
            let word = self.cursor.take();
            match word.text.as_str() {
                "simple" => {}
                "convex" => (polygon.is_convex, polygon.is_strict) = (true, true),
                "strict" => polygon.is_strict = true,
                "clockwise" => polygon.way = Some(Turn::Right),
                "counterclockwise" => polygon.way = Some(Turn::Left),
                _ => return Err(unknown_word(&word, "a kind of polygon", &WORDS)),
            }
        }
        let body = self.nested(Some(&extent), |parser| parser.braces(Self::statements))?;
        let is_number = |&id: &VariableId| self.spec.variables[id].number().is_some();
        let [x, y, ..] = self
            .spec
            .columns(body)
            .filter(is_number)
            .collect::<Vec<_>>()[..]
        else {
            let error = place.error("this block has no two coordinates");
            return Err(error.with_help("write `polygon n { x y: -1e9..1e9 }`"));
        };
        polygon.point = [x, y];
        self.push(Statement::Repeat(Box::new(Repeat {
            place,
            extent,
            body,
            distinct: false,
            structure: Structure::Polygon(polygon),
        })));
        Ok(())
    }
}

impl Polygon {
    /// A corner at which a rule is broken, and what the polygon does there.
    /// It sweeps a line across, as Shamos and Hoey do: sides that meet are neighbours on it first.
    pub fn flaw(&self, corners: &[Point]) -> Option<(usize, &'static str)> {
        let count = corners.len();
        let is_far = |corner: &Point| corner.iter().any(|it| it.unsigned_abs() > MAX_COORDINATE);
        if count < 3 {
            return Some((0, "has fewer than 3 corners"));
        } else if let Some(far) = corners.iter().position(is_far) {
            return Some((far, "is too large to check: coordinates may reach 2^62"));
        }
        let mut order: Vec<_> = (0..count).collect();
        order.sort_by_key(|&at| corners[at]);
        if let Some(pair) = order
            .windows(2)
            .find(|pair| corners[pair[0]] == corners[pair[1]])
        {
            return Some((pair[1], "has this corner twice"));
        }
        let around = |at: usize| [at + count - 1, at, at + 1].map(|it| corners[it % count]);
        let [before, leftmost, after] = around(order[0]);
        let way = turn(before, leftmost, after);
        let mut crossed = BTreeSet::new();
        order.into_iter().find_map(|at| {
            let [before, here, after] = around(at);
            let flaw = match turn(before, here, after) {
                Turn::Straight if (before < here) == (after < here) => "turns back on itself",
                Turn::Straight if self.is_strict => "has three corners in a line",
                other if self.is_convex && other != way => "is not convex",
                _ if self.way.is_some_and(|wanted| wanted != way) => "goes round the other way",
                _ if pass(&mut crossed, here, [before, after]) => return None,
                _ => "crosses or touches itself",
            };
            Some((at, flaw))
        })
    }
}

/// Moves the sweep line past a corner. Whether no sides that become neighbours meet.
fn pass(crossed: &mut BTreeSet<Side>, here: Point, mut ends: [Point; 2]) -> bool {
    // Sides that end here go before those that start.
    ends.sort_unstable();
    ends.into_iter().all(|end| {
        let side = Side([here.min(end), here.max(end)]);
        let below = crossed.range(..side).next_back().copied();
        let above = crossed.range((Excluded(side), Unbounded)).next().copied();
        match end < here {
            true => {
                crossed.remove(&side)
                    && !below.zip(above).is_some_and(|(low, high)| low.meets(high))
            }
            false => {
                crossed.insert(side)
                    && !below
                        .into_iter()
                        .chain(above)
                        .any(|other| side.meets(other))
            }
        }
    })
}

/// From its lesser end to its greater. Sides that the sweep line crosses order from the bottom up.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Side([Point; 2]);

impl Side {
    fn turns_to(self, other: Side) -> [i32; 2] {
        other.0.map(|end| turn(self.0[0], self.0[1], end) as i32)
    }

    /// Corners differ, so sides with a common end are neighbours in the polygon, which may touch.
    fn meets(self, other: Side) -> bool {
        let straddles = |[first, second]: [i32; 2]| first * second <= 0;
        !self.0.iter().any(|end| other.0.contains(end))
            && self.0[0] <= other.0[1]
            && other.0[0] <= self.0[1]
            && straddles(self.turns_to(other))
            && straddles(other.turns_to(self))
    }
}

impl Ord for Side {
    fn cmp(&self, other: &Self) -> Ordering {
        match self.0[0] <= other.0[0] {
            true => [0, 0].cmp(&self.turns_to(*other)),
            false => other.turns_to(*self).cmp(&[0, 0]),
        }
    }
}

impl PartialOrd for Side {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Code<'_> {
    pub fn check_polygon(&mut self, polygon: &Polygon) {
        let (is_convex, is_strict) = (polygon.is_convex, polygon.is_strict);
        let way = polygon.way.unwrap_or(Turn::Straight) as i32;
        self.line(format!(
            "check_polygon(edges, {is_convex}, {is_strict}, {way});"
        ));
    }
}
