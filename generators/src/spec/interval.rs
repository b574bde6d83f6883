//! Searches within a range of values.

pub use whittle_checkers::spec::Interval;

use crate::SizeRange;

/// What `--size` allows.
pub fn of_size(size: Option<SizeRange>) -> Interval {
    size.map_or(Interval::new(0, i128::MAX), |size| {
        Interval::new(size.min.into(), size.max.into())
    })
}

/// A value of `range` near `wish` that `fits`, for tests that hold over a stretch of values.
pub fn nearest(range: Interval, wish: i128, mut fits: impl FnMut(i128) -> bool) -> Option<i128> {
    if fits(wish) {
        return Some(wish);
    }
    let mut found = None;
    let mut step = 1i128;
    // Probing up from the low end as well finds a narrow stretch of small values.
    while found.is_none() && step / 2 < range.count() && step < i128::MAX {
        let probes = [
            wish.saturating_sub(step),
            wish.saturating_add(step),
            range.low.saturating_add(step - 1),
        ];
        found = probes
            .map(|probe| range.clamp(probe))
            .into_iter()
            .find(|&probe| fits(probe));
        step = step.saturating_mul(2);
    }
    let (mut good, mut bad) = (found?, wish);
    while good.abs_diff(bad) > 1 {
        let middle = good.midpoint(bad);
        match fits(middle) {
            true => good = middle,
            false => bad = middle,
        }
    }
    Some(good)
}

/// `wish`, then its neighbours in `range`, outwards.
pub fn outwards(range: Interval, wish: i128) -> impl Iterator<Item = i128> {
    let farthest = wish.abs_diff(range.low).max(wish.abs_diff(range.high));
    let neighbours = (1..=farthest).flat_map(move |step| {
        [
            wish.checked_add_unsigned(step),
            wish.checked_sub_unsigned(step),
        ]
    });
    std::iter::once(wish)
        .chain(neighbours.flatten())
        .filter(move |&value| range.contains(value))
}
