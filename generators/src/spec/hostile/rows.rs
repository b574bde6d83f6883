//! Queries: where they point, and in what order their kinds come.

use crate::Stream;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Positions {
    /// The first and the last; for a single position, the last.
    Whole,
    /// As `Whole`, but a little different each time, which defeats a cache of answers.
    Wide,
    /// The first two.
    First,
    /// The last two.
    Last,
    /// Ranges of one item, in turn.
    Points,
    /// One item at either end, by turns.
    Ends,
    /// Short and long ranges by turns, with rising starts.
    Seesaw,
    Random,
    /// A half or a quarter, rounded down to a power of 2, at a multiple of its length.
    Blocks,
    /// Each item with the next. Joined in this order, sets form one long chain.
    Chain {
        is_flipped: bool,
        is_backward: bool,
    },
    /// Each item with the one before, and then with itself; or, with `true`, with itself first.
    /// Between two sides, every search for a partner then walks back to the start.
    Laces(bool),
    /// The first item with each other. The large set is always on the same side.
    Fan {
        is_flipped: bool,
    },
}

impl Positions {
    #[rustfmt::skip]
    pub const QUERIES: [Self; 8] = [
        Self::Whole, Self::Wide, Self::First, Self::Last, Self::Points, Self::Ends, Self::Seesaw, Self::Random,
    ];

    #[rustfmt::skip]
    pub const UNIONS: [Self; 6] = [
        Self::Chain { is_flipped: false, is_backward: false },
        Self::Chain { is_flipped: true, is_backward: false },
        Self::Fan { is_flipped: false },
        Self::Fan { is_flipped: true },
        Self::Chain { is_flipped: false, is_backward: true },
        Self::Chain { is_flipped: true, is_backward: true },
    ];

    pub fn is_union(self) -> bool {
        matches!(self, Self::Chain { .. } | Self::Fan { .. })
    }

    /// Two positions among `items`, counted from 0. A row with one takes the second, or for
    /// `First` the first.
    pub fn pair(self, round: i128, items: i128, stream: &mut Stream) -> [i128; 2] {
        let last = (items - 1).max(0);
        let step = round % last.max(1);
        let ordered = |[first, second]: [i128; 2], is_flipped| match is_flipped {
            true => [second, first],
            false => [first, second],
        };
        match self {
            Self::Whole => [0, last],
            Self::Wide => {
                let [left, right] = [(); 2].map(|()| stream.integer(0, last / 64));
                [left, last - right]
            }
            Self::First => [0, 1],
            Self::Last => [last - 1, last],
            Self::Points => [round % (last + 1); 2],
            Self::Ends => [last * (round % 2); 2],
            Self::Seesaw if round % 2 == 0 => [step / 2; 2],
            Self::Seesaw => [step / 2, last],
            Self::Random => {
                let [one, other] = [(); 2].map(|()| stream.integer(0, last));
                [one.min(other), one.max(other)]
            }
            Self::Blocks => {
                let length = 1 << (items / 2).max(1).ilog2().saturating_sub(round as u32 % 2);
                let start = length * stream.integer(0, (items / length - 1).max(0));
                [start, start + length - 1]
            }
            Self::Chain {
                is_flipped,
                is_backward,
            } => {
                let step = if is_backward { last - 1 - step } else { step };
                ordered([step, step + 1], is_flipped)
            }
            Self::Laces(is_own_first) => {
                let item = round / 2 % (last + 1);
                [item, item - i128::from((round % 2 == 1) == is_own_first)]
            }
            Self::Fan { is_flipped } => ordered([0, step + 1], is_flipped),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Schedule {
    /// One kind in the first half, to build, and one in the second.
    Phases(usize, usize),
    InTurn,
}

impl Schedule {
    /// Likeliest to hurt first. Empty when there is one kind.
    pub fn all(kinds: usize) -> Vec<Self> {
        let mut all = Self::building(kinds);
        all.extend(
            (0..kinds)
                .filter(|_| kinds > 1)
                .map(|it| Self::Phases(it, it)),
        );
        all.extend((kinds > 1).then_some(Self::InTurn));
        all
    }

    /// Those with two different phases.
    pub fn building(kinds: usize) -> Vec<Self> {
        let pairs = (0..kinds).flat_map(|first| (0..kinds).map(move |second| (first, second)));
        let different = pairs.filter(|(first, second)| first != second);
        different.map(|(a, b)| Self::Phases(a, b)).collect()
    }

    pub fn kind(self, round: usize, rounds: usize, kinds: usize) -> usize {
        (match self {
            Self::Phases(first, _) if 2 * round < rounds => first,
            Self::Phases(_, second) => second,
            Self::InTurn => round,
        }) % kinds
    }
}
