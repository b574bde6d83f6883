//! Simple and convex polygons with their corners on the lattice.

use std::cmp::Ordering;
use std::collections::HashSet;

use whittle_checkers::spec::*;

use crate::Stream;
use crate::spec::aim::by_digits;
use crate::spec::build::{Builder, Column};
use crate::spec::interval::nearest;
use crate::spec::obstacle::{Cause, Met};

/// Keeps every cross product within 128 bits.
const MAX_REACH: i128 = 1 << 61;
const TRIES: u32 = 12;
/// Up to this many corners, a shuffle is often simple, and gives any shape at all.
const FEW_CORNERS: usize = 7;

impl<'a> Builder<'a> {
    pub fn corners(
        &mut self,
        polygon: &Polygon,
        count: usize,
        place: Place,
    ) -> Met<'a, [Column; 2]> {
        let stuck = Cause::Polygon.at(place);
        let [x, y] = polygon.point;
        let limit = Interval::new(-MAX_REACH, MAX_REACH);
        let ranges = [self.bounds(x)?, self.bounds(y)?].map(|range| limit.nearest_part(range));
        let any_way = Polygon {
            way: None,
            ..polygon.clone()
        };
        let found = (0..if count < 3 { 0 } else { TRIES }).find_map(|turn| {
            // Each failure widens the window, and the last try has all of it.
            let least = if turn + 1 == TRIES {
                MAX_REACH
            } else {
                (count.isqrt() as i128) << (2 * turn)
            };
            let windows = ranges.map(|range| range.around_zero(self.aim.reach.max(least)));
            let corners = match polygon.is_convex || self.stream.chance(1, 6) {
                true => convex(count, windows, &mut self.stream)?,
                false if polygon.is_strict && count > 2 * FEW_CORNERS => {
                    // The denser the points, the more of them lie in a line with their neighbours.
                    let surplus = count * (1 + turn as usize % 4) / 4;
                    let mut points = self.simple(&any_way, count + surplus, windows, turn == 0)?;
                    points.sort_unstable();
                    without_straight_corners(two_chains(points), count)?
                }
                false => self.simple(&any_way, count, windows, turn == 0)?,
            };
            self.patience -= count as i64 / 8;
            any_way.flaw(&corners).is_none().then_some(corners)
        });
        let mut corners = found.ok_or(stuck)?;
        if self.stream.chance(1, 2) {
            corners.reverse();
        }
        if polygon.way.is_some() && polygon.flaw(&corners).is_some() {
            corners.reverse();
        }
        corners.rotate_left(self.stream.index(count));
        Ok([0, 1].map(|axis| {
            (
                polygon.point[axis],
                corners.iter().map(|it| it[axis]).collect(),
            )
        }))
    }

    /// For a count of corners, about the most that the bounds on the coordinates have room for.
    pub fn most_corners(&self, count: VariableId) -> i128 {
        let most = |repeat: &Repeat| match &repeat.structure {
            Structure::Polygon(polygon) if repeat.extent.least == Expr::Variable(count) => {
                let [width, height] = polygon
                    .point
                    .map(|id| self.analysis.traits[id].range.count().min(MAX_REACH));
                // A square of side w holds a convex polygon of about 3.5 w^(2/3) corners.
                let has_room = |corners: i128| {
                    corners.saturating_pow(3) / 33 <= (width.min(height) - 1).pow(2)
                };
                Some(match (polygon.is_convex, polygon.is_strict) {
                    (true, _) => nearest(Interval::new(3, 1 << 32), 1 << 32, has_room)?,
                    (false, true) => (width * height / 8).max(6),
                    (false, false) => width * height,
                })
            }
            _ => None,
        };
        self.spec
            .repeats()
            .filter_map(most)
            .min()
            .unwrap_or(i128::MAX)
    }

    /// Different points in an order that seldom crosses itself.
    fn simple(
        &mut self,
        polygon: &Polygon,
        count: usize,
        windows: [Interval; 2],
        is_styled: bool,
    ) -> Option<Vec<Point>> {
        (windows[0].count() * windows[1].count() >= count as i128).then_some(())?;
        let mut taken = HashSet::new();
        let mut points = Vec::new();
        for draw in 0..30 * count {
            let point = [0, 1].map(|axis| match is_styled && draw < count {
                true => self.sample(polygon.point[axis], windows[axis]),
                false => self.stream.integer(windows[axis].low, windows[axis].high),
            });
            points.extend(taken.insert(point).then_some(point));
            if points.len() == count {
                break;
            }
        }
        (points.len() == count).then_some(())?;
        for _ in 0..if count <= FEW_CORNERS { 10 } else { 0 } {
            self.stream.shuffle(&mut points);
            if polygon.flaw(&points).is_none() {
                return Some(points);
            }
        }
        points.sort_unstable();
        Some(if self.stream.chance(1, 2) {
            fan(points)
        } else {
            two_chains(points)
        })
    }
}

/// Counterclockwise about `centre`, for points within half a turn of one another.
fn by_angle(centre: Point, first: Point, second: Point) -> Ordering {
    0.cmp(&(turn(centre, first, second) as i32))
}

/// Sorted points, in order of their angle about the first.
fn fan(mut points: Vec<Point>) -> Vec<Point> {
    let centre = points[0];
    points[1..].sort_by(|&first, &second| by_angle(centre, first, second));
    // Those on the last ray lead back to the centre.
    let last = points[points.len() - 1];
    let before = 1 + points[1..].partition_point(|&point| by_angle(centre, point, last).is_lt());
    points[before..].reverse();
    points
}

/// Sorted points: those below the line from the first to the last, then back along the rest.
fn two_chains(points: Vec<Point>) -> Vec<Point> {
    let (first, last) = (points[0], points[points.len() - 1]);
    let (mut out, back): (Vec<_>, Vec<_>) = points
        .into_iter()
        .partition(|&it| turn(first, last, it) == Turn::Right);
    out.extend(back.into_iter().rev());
    out
}

/// Any corners but the two outermost can go from [`two_chains`], and leave it simple.
fn without_straight_corners(corners: Vec<Point>, count: usize) -> Option<Vec<Point>> {
    let mut kept: Vec<Point> = Vec::new();
    for corner in corners {
        while let [.., before, last] = kept[..]
            && turn(before, last, corner) == Turn::Straight
        {
            kept.pop();
        }
        kept.push(corner);
    }
    Some(kept.split_off(kept.len().checked_sub(count)?))
}

/// Steps in different directions and then their opposites close a convex polygon.
/// Leaving out some of its corners keeps it convex, and takes away its symmetry.
fn convex(count: usize, windows: [Interval; 2], stream: &mut Stream) -> Option<Vec<Point>> {
    let room = windows[0].count().min(windows[1].count()) - 1;
    let needed = count.div_ceil(2);
    let wished = needed + stream.index(needed + 2);
    let longest = room / wished as i128;
    let mut steps = match longest.saturating_mul(longest) > 2 * wished as i128 {
        true => long_steps(wished, longest, stream),
        false => Vec::new(),
    };
    if steps.len() < needed {
        steps = shortest_steps(needed);
    }
    steps.sort_by(|&first, &second| by_angle([0, 0], first, second));
    let round = steps
        .iter()
        .copied()
        .chain(steps.iter().map(|step| step.map(|it| -it)));
    let mut corners: Vec<_> = round
        .scan([0, 0], |at: &mut Point, step| {
            *at = [at[0] + step[0], at[1] + step[1]];
            Some(*at)
        })
        .collect();
    let mut kept: Vec<_> = (0..corners.len()).map(|at| at < count).collect();
    stream.shuffle(&mut kept);
    corners.retain(|_| kept.pop() == Some(true));
    let fills = stream.chance(1, 2);
    for (axis, window) in windows.into_iter().enumerate() {
        let low = corners.iter().map(|it| it[axis]).min()?;
        let span = corners.iter().map(|it| it[axis] - low).max()?.max(1);
        let most = Some((window.count() - 1) / span).filter(|&most| most > 0)?;
        let scale = if fills { most } else { 1 };
        let last = window.high - span * scale;
        let anywhere = stream.integer(window.low, last);
        let start = *stream.pick(&[window.low, last, anywhere]);
        corners
            .iter_mut()
            .for_each(|it| it[axis] = start + (it[axis] - low) * scale);
    }
    Some(corners)
}

/// Whether a step points into the half of the plane that has one of each two opposite directions.
fn is_onward(step: &Point) -> bool {
    *step > [0, 0]
}

/// At most `count`, in different directions, with no coordinate beyond `longest`.
fn long_steps(count: usize, longest: i128, stream: &mut Stream) -> Vec<Point> {
    let shortest = (2 * count as i128).isqrt().min(longest);
    let reach = if stream.chance(1, 2) {
        longest
    } else {
        by_digits(stream, shortest, longest)
    };
    let drawn = (0..3 * count).map(|_| [stream.integer(0, reach), stream.integer(-reach, reach)]);
    let mut steps: Vec<_> = drawn.filter(is_onward).collect();
    steps.sort_by(|&first, &second| by_angle([0, 0], first, second));
    steps.dedup_by(|first, second| by_angle([0, 0], *first, *second).is_eq());
    stream.shuffle(&mut steps);
    steps.truncate(count);
    steps
}

/// They give the most corners that a square has room for.
fn shortest_steps(count: usize) -> Vec<Point> {
    let of_length = |length: i128| (-length..=length).map(move |y| [length - y.abs(), y]);
    let is_lowest = |&[x, y]: &Point| Binary::Gcd.apply(x, y) == Ok(1);
    (1..)
        .flat_map(of_length)
        .filter(is_onward)
        .filter(is_lowest)
        .take(count)
        .collect()
}
