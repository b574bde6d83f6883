//! The order of a list's items.

use crate::Stream;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Arrangement {
    AsDrawn,
    Rising,
    Falling,
    /// Sorted, then rotated, or with one swap or one reversed stretch.
    NearlySorted,
    Zigzag,
    /// Up and then down, or the other way round.
    Mountain,
    Palindrome,
    Periodic,
    Runs,
    /// The Thue-Morse word, which breaks hashes modulo 2^64, or the Fibonacci word.
    SelfSimilar,
}

impl Arrangement {
    /// All that change anything.
    #[rustfmt::skip]
    pub const ORDERLY: [Self; 9] = [
        Self::Rising, Self::Falling, Self::NearlySorted, Self::Zigzag, Self::Mountain,
        Self::Palindrome, Self::Periodic, Self::Runs, Self::SelfSimilar,
    ];

    /// Whether it copies items over others, and so cannot keep them distinct.
    pub fn repeats_items(self) -> bool {
        use Arrangement::*;
        matches!(self, Palindrome | Periodic | Runs | SelfSimilar)
    }

    pub fn apply<T: Ord + Copy>(self, items: &mut [T], stream: &mut Stream) {
        let length = items.len();
        if length < 2 || self == Self::AsDrawn {
            return;
        }
        if self.repeats_items() {
            let stray = *stream.pick(items);
            self.copy_pattern(items, stream);
            // A near miss: the pattern but for one item.
            if stream.chance(1, 3) {
                let anywhere = stream.index(length);
                items[*stream.pick(&[0, length - 1, length / 2, anywhere])] = stray;
            }
            return;
        }
        items.sort_unstable();
        let is_reversed = match self {
            Self::Rising => false,
            Self::Falling => true,
            _ => stream.chance(1, 3),
        };
        if is_reversed {
            items.reverse();
        }
        let sources: Vec<usize> = match self {
            Self::NearlySorted => return disturb(items, stream),
            Self::Zigzag => (0..length)
                .map(|at| [at / 2, length - 1 - at / 2][at % 2])
                .collect(),
            Self::Mountain => (0..length)
                .step_by(2)
                .chain((1..length).step_by(2).rev())
                .collect(),
            _ => return,
        };
        let arranged: Vec<T> = sources.into_iter().map(|source| items[source]).collect();
        items.copy_from_slice(&arranged);
    }

    fn copy_pattern<T: Ord + Copy>(self, items: &mut [T], stream: &mut Stream) {
        let length = items.len();
        let longest = *stream.pick(&[2, 3, length.isqrt() + 1, length / 2 + 1]);
        let period = stream.between(longest / 2, longest);
        let other = items.iter().find(|&&item| item != items[0]);
        let pair = [items[0], *other.unwrap_or(&items[0])];
        let is_thue_morse = stream.chance(1, 2);
        let (mut word, mut next_word) = (1, 2);
        for at in 1..length {
            if at == next_word {
                (word, next_word) = (next_word, word + next_word);
            }
            items[at] = match self {
                Self::Palindrome => items[at.min(length - 1 - at)],
                Self::Periodic => items[at % period],
                Self::Runs if stream.index(period + 1) == 0 => items[at],
                Self::Runs => items[at - 1],
                _ if is_thue_morse || at == 1 => pair[at.count_ones() as usize % 2],
                _ => items[at - word],
            };
        }
    }
}

/// One small change of order.
pub fn disturb<T>(items: &mut [T], stream: &mut Stream) {
    if items.len() < 2 {
        return;
    }
    let from = stream.index(items.len() - 1);
    let to = stream.between(from + 1, items.len() - 1);
    match stream.below(4) {
        0 => items.swap(from, from + 1),
        1 => items.swap(from, to),
        2 => items[from..=to].reverse(),
        _ => items.rotate_left(to),
    }
}
