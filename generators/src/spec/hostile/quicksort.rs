//! Orders on which a quicksort, or a quickselect, always picks the worst pivot.
//!
//! The sort is played with values that are not yet decided: whatever it takes for a pivot turns
//! out to be the least. Such a partition moves only a few items, so the whole play is linear.

use std::collections::VecDeque;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Quicksort {
    Single(Pivot, Partition),
    /// `Arrays.sort` of primitives, in Java 7 to 13. Later ones fall back on heapsort.
    JavaDualPivot,
    /// Two pivots, at a third and at two thirds.
    Tertiles,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Pivot {
    Last,
    /// Of an even number of items, the lower middle; with `true`, the upper.
    Middle(bool),
    /// Of the first, that middle and the last.
    MedianOfThree(bool),
    /// By glibc's `rand`, with no seed.
    Unseeded,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Partition {
    /// Hoare's; and Lomuto's with the pivot moved to the front.
    Hoare,
    /// With the pivot moved to the end.
    Lomuto,
    /// With the pivot moved next to the end, as after sorting the three in place.
    Sedgewick,
    /// Into new lists. Mirrored, it is also the three-way partition in place.
    Stable,
}

/// Below this many items, Java sorts by insertion.
const JAVA_INSERTION: usize = 47;

impl Quicksort {
    /// Likeliest first. A sorted list is enough against the first item as a pivot.
    pub fn all() -> Vec<Self> {
        use {Partition::*, Pivot::*};
        let mut all = Vec::new();
        for is_upper in [false, true] {
            all.extend([Hoare, Lomuto, Stable].map(|it| Self::Single(Middle(is_upper), it)));
            let partitions = [Hoare, Lomuto, Sedgewick, Stable];
            all.extend(partitions.map(|it| Self::Single(MedianOfThree(is_upper), it)));
        }
        all.extend([
            Self::JavaDualPivot,
            Self::Tertiles,
            Self::Single(Last, Hoare),
        ]);
        all.extend([Hoare, Lomuto].map(|it| Self::Single(Unseeded, it)));
        all
    }

    /// A permutation of `0..length`.
    pub fn killer(self, length: usize) -> Vec<usize> {
        // The first places of the items, in the order that the sort leaves them in.
        let mut items: Vec<_> = (0..length).collect();
        match self {
            Self::Single(pivot, Partition::Stable) => items = stable(pivot, length),
            Self::Single(pivot, partition) => in_place(pivot, partition, &mut items),
            Self::JavaDualPivot => java(&mut items),
            Self::Tertiles => tertiles(&mut items),
        }
        let mut ranks = vec![0; length];
        for (rank, item) in items.into_iter().enumerate() {
            ranks[item] = rank;
        }
        ranks
    }
}

fn middle(length: usize, is_upper: bool) -> usize {
    (length - 1 + usize::from(is_upper)) / 2
}

fn in_place(pivot: Pivot, partition: Partition, mut items: &mut [usize]) {
    let mut rand = glibc_rand();
    while items.len() > 3 {
        let last = items.len() - 1;
        // A median of three is the second least, after the first item.
        let (place, rank) = match pivot {
            Pivot::Last => (last, 0),
            Pivot::Middle(is_upper) => (middle(items.len(), is_upper), 0),
            Pivot::MedianOfThree(is_upper) => (middle(items.len(), is_upper), 1),
            Pivot::Unseeded => (rand() % items.len(), 0),
        };
        let aside = match partition {
            Partition::Hoare | Partition::Stable => place,
            Partition::Lomuto => last,
            Partition::Sedgewick => last - 1,
        };
        items.swap(place, aside);
        items.swap(rank, aside);
        items = &mut items[rank + 1..];
    }
}

fn stable(pivot: Pivot, length: usize) -> Vec<usize> {
    let (is_upper, takes_first) = match pivot {
        Pivot::Middle(is_upper) => (is_upper, false),
        Pivot::MedianOfThree(is_upper) => (is_upper, true),
        Pivot::Last | Pivot::Unseeded => (false, false),
    };
    // The middle item is kept at the start of the right half.
    let (mut left, mut right) = (VecDeque::new(), (0..length).collect::<VecDeque<_>>());
    let mut sorted = Vec::with_capacity(length);
    while sorted.len() < length {
        let wanted = middle(length - sorted.len(), is_upper);
        while left.len() < wanted {
            left.extend(right.pop_front());
        }
        while left.len() > wanted {
            right.push_front(left.pop_back().expect("it is not empty"));
        }
        sorted.extend(takes_first.then(|| left.pop_front()).flatten());
        sorted.extend(right.pop_front());
    }
    sorted
}

/// Of its five samples, the second and the fourth are the pivots; the first four are the least.
fn java(mut items: &mut [usize]) {
    while items.len() >= JAVA_INSERTION {
        let (length, last) = (items.len(), items.len() - 1);
        let (third, seventh) = (last / 2, length / 8 + length / 64 + 1);
        items.swap(0, third - seventh);
        items.swap(last, third + seventh);
        items.swap(1, third);
        items.swap(2, third - 2 * seventh);
        items.swap(3, last);
        // From: the low pivot, the item between the pivots, the least item.
        items[..3].rotate_right(1);
        items = &mut items[4..];
    }
}

fn tertiles(mut items: &mut [usize]) {
    while items.len() > 8 {
        let (third, last) = (items.len() / 3, items.len() - 1);
        items.swap(0, third);
        items.swap(last, last - third);
        items.swap(1, last);
        items = &mut items[2..];
    }
}

/// An additive generator with lags 3 and 31, started from a multiplicative one.
fn glibc_rand() -> impl FnMut() -> usize {
    let starts = std::iter::successors(Some(1u64), |it| Some(it * 16_807 % 2_147_483_647));
    let mut state: VecDeque<_> = starts.take(31).map(|it| it as u32).collect();
    state.rotate_left(3);
    let mut next = move || {
        let word = state[0].wrapping_add(state[28]);
        state.pop_front();
        state.push_back(word);
        (word >> 1) as usize
    };
    for _ in 0..310 {
        next();
    }
    next
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A real partition. It gives the items above the pivot, or so.
    fn upper_part(mut a: Vec<usize>, place: usize, partition: Partition) -> Vec<usize> {
        let (pivot, last) = (a[place], a.len() - 1);
        match partition {
            Partition::Stable => a.retain(|&it| it > pivot),
            Partition::Hoare => {
                let (mut i, mut j) = (0, last + 1);
                while i < j {
                    i += a[i..].iter().take_while(|&&it| it < pivot).count();
                    j -= a[..j].iter().rev().take_while(|&&it| it > pivot).count();
                    if i < j {
                        a.swap(i, j - 1);
                        (i, j) = (i + 1, j - 1);
                    }
                }
                a.drain(..i);
            }
            Partition::Lomuto | Partition::Sedgewick => {
                let aside = last - usize::from(partition == Partition::Sedgewick);
                a.swap(place, aside);
                let mut less = 0;
                for at in 0..aside {
                    if a[at] < pivot {
                        a.swap(less, at);
                        less += 1;
                    }
                }
                a.swap(less, aside);
                a.drain(..=less);
            }
        }
        a
    }

    #[test]
    fn each_killer_takes_its_sort_a_step_for_every_item_or_two() {
        for sort in Quicksort::all() {
            let mut items = sort.killer(601);
            let mut sorted = items.clone();
            sorted.sort_unstable();
            assert!(sorted.into_iter().eq(0..601), "{sort:?}");
            let Quicksort::Single(pivot, partition) = sort else {
                continue;
            };
            let (mut steps, mut rand) = (0, glibc_rand());
            while items.len() > 3 {
                let last = items.len() - 1;
                let place = match pivot {
                    Pivot::Last => last,
                    Pivot::Middle(is_upper) => middle(last + 1, is_upper),
                    Pivot::Unseeded => rand() % (last + 1),
                    Pivot::MedianOfThree(is_upper) => {
                        let mut three = [0, middle(last + 1, is_upper), last];
                        three.sort_by_key(|&at| items[at]);
                        three[1]
                    }
                };
                (items, steps) = (upper_part(items, place, partition), steps + 1);
            }
            assert!(steps >= 299, "{sort:?} ends in {steps} steps");
        }
    }

    #[test]
    fn rand_starts_as_glibc_does() {
        let mut rand = glibc_rand();
        assert_eq!([rand(), rand()], [1_804_289_383, 846_930_886]);
    }
}
