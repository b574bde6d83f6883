//! Points in special position, which independent coordinates all but never are.
//!
//! A figure is a small outline on the integer lattice, laid into the plane by two basis
//! vectors. Any basis keeps points on a line or in convex position; some keep more.

use crate::Stream;
use crate::spec::interval::Interval;

type Point = [i128; 2];

/// Half of the lattice points at distance 5 from the origin.
const HALF_CIRCLE: [Point; 6] = [[5, 0], [4, 3], [3, 4], [0, 5], [-3, 4], [-4, 3]];
/// Keeps every product of a step and a basis vector within 128 bits.
const MAX_ROOM: i128 = 1 << 100;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Outline {
    Line,
    /// Now and then a point is one step off.
    NearLine,
    Square,
    /// Every point is on the convex hull.
    Parabola,
    /// With its centre: equal distances and right angles.
    Circle,
}

pub struct Figure {
    outline: Outline,
    /// The most steps that the outline takes along each basis vector.
    steps: Point,
    origin: Point,
    basis: [Point; 2],
}

impl Figure {
    /// For about `count` points, which stay within `reach` of 0 if the outline is small enough.
    pub fn new(count: i128, range: Interval, reach: i128, stream: &mut Stream) -> Self {
        use Outline::*;
        let outline = *stream.pick(&[Line, Line, NearLine, Square, Square, Parabola, Circle]);
        let widest = range.count().min(MAX_ROOM) - 1;
        let length = count.max(2).saturating_mul(stream.integer(1, 3));
        let steps = match outline {
            Line => [length.min(widest), 0],
            NearLine => [length.min(widest), 1],
            Square => [length.isqrt().min(widest); 2],
            Parabola => [1, 2].map(|power| length.min(widest.isqrt()).pow(power)),
            Circle => [10, 10],
        };
        let extent = (steps[0] + steps[1]).max(1);
        let window = range.around_zero(reach.max(extent).min(MAX_ROOM));
        let basis = basis(((window.count() - 1) / extent).max(1), stream);
        let origin = [0, 1].map(|axis| {
            let offsets = [0, 1].map(|vector| steps[vector] * basis[vector][axis]);
            let behind: i128 = offsets.iter().map(|&offset| offset.min(0)).sum();
            let ahead: i128 = offsets.iter().map(|&offset| offset.max(0)).sum();
            let first = window.low.saturating_sub(behind);
            stream.integer(first, window.high.saturating_sub(ahead).max(first))
        });
        Self {
            outline,
            steps,
            origin,
            basis,
        }
    }

    /// May stray outside very narrow bounds.
    pub fn point(&self, stream: &mut Stream) -> Point {
        let along = stream.integer(0, self.steps[0]);
        let taken = match self.outline {
            Outline::Line => [along, 0],
            Outline::NearLine => [along, stream.chance(1, 4).into()],
            Outline::Square => [along, stream.integer(0, self.steps[1])],
            Outline::Parabola => [along, along * along],
            Outline::Circle => {
                let side = *stream.pick(&[1, 1, 1, -1, -1, -1, 0]);
                stream.pick(&HALF_CIRCLE).map(|step| 5 + side * step)
            }
        };
        [0, 1].map(|axis| {
            let offset = taken[0] * self.basis[0][axis] + taken[1] * self.basis[1][axis];
            self.origin[axis].saturating_add(offset)
        })
    }
}

/// Two independent vectors with no coordinate beyond `most`.
fn basis(most: i128, stream: &mut Stream) -> [Point; 2] {
    let [long, short] = [most / 2 + 1, 1].map(|least| stream.integer(least.min(most), most));
    let mut basis = match stream.below(6) {
        0 | 1 => [[long, 0], [0, long]],
        2 => [[long, long], [-long, long]],
        3 => [[long, short], [-short, long]],
        _ => sliver(most, stream),
    };
    if stream.chance(1, 2) {
        basis.iter_mut().for_each(|vector| vector.reverse());
    }
    let signs = [(); 2].map(|()| *stream.pick(&[1, -1]));
    basis.map(|[x, y]| [x * signs[0], y * signs[1]])
}

/// Long vectors whose cross product is 1: to floating point they are parallel.
fn sliver(most: i128, stream: &mut Stream) -> [Point; 2] {
    let mut basis = [[1, 0], [0, 1]];
    loop {
        let times = stream.integer(1, 2);
        let next = [0, 1].map(|axis| basis[0][axis] + times * basis[1][axis]);
        if next[0].max(next[1]) > most {
            return basis;
        }
        basis = [basis[1], next];
    }
}
