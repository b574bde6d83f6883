//! Strings with periods, near misses and equal hashes.

use whittle_checkers::spec::{Form, Text};

use crate::Stream;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Letters {
    /// So many letters over and over, with perhaps one out of place.
    Periodic(usize, Flaw),
    /// A run of one letter, then a run of another. Of brackets, the deepest nest.
    Halves,
    /// `abab...baba`: a palindrome whose only equal neighbours are at its heart.
    Mirror,
    /// Runs of rising length.
    Stairs,
    Fibonacci,
    /// `abacabad...`
    Ruler,
    /// Against polynomial hashes modulo 2^64, from 1,024 letters on. Every other string is the opposite.
    ThueMorse,
    /// Of a list: `a`, `aa`, `aaa`, ...
    Ladder,
    /// Of a list: all differ, but only at the end; with `true`, only at the start.
    Numbered(bool),
    /// Of a list: orders of the same letters.
    Anagrams,
    /// Of a list: equal under Java's `String.hashCode`.
    JavaHash,
    /// `*a*a*a...b`, with the first sign of the alphabet; or, with `true`, `a*a*a*...b`.
    Wildcards(bool),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Flaw {
    None,
    First,
    Middle,
    Last,
}

/// Pairs with one hash in Java, with capitals and without.
const JAVA_TWINS: [[&[u8]; 2]; 2] = [[b"Aa", b"BB"], [b"zmhifis", b"gbevkfc"]];

impl Letters {
    pub const RUN: Self = Self::Periodic(1, Flaw::None);

    #[rustfmt::skip]
    pub const PERIODIC: [Self; 12] = [
        Self::RUN, Self::Periodic(1, Flaw::Last), Self::Periodic(2, Flaw::None), Self::Halves,
        Self::Periodic(1, Flaw::Middle), Self::Periodic(1, Flaw::First), Self::Periodic(2, Flaw::Last),
        Self::Periodic(usize::MAX, Flaw::None), Self::Fibonacci, Self::Stairs, Self::Ruler, Self::Mirror,
    ];

    /// `turn` counts the strings before this one. `None` if the alphabet has no room for it.
    pub fn string(
        self,
        text: &Text,
        length: usize,
        turn: usize,
        stream: &mut Stream,
    ) -> Option<Vec<u8>> {
        match text.form {
            Form::Unique => return None,
            Form::Brackets => return Some(self.brackets(&text.alphabet, length)),
            Form::Plain | Form::Words | Form::Digits => {}
        }
        let letters = favourites(text);
        let count = Some(letters.len()).filter(|&count| count > 0)?;
        let each = |rank: &dyn Fn(usize) -> usize| -> Vec<_> {
            (0..length).map(|at| letters[rank(at) % count]).collect()
        };
        let mut string = match self {
            Self::Periodic(period, flaw) => {
                each(&|at| at % period + usize::from(flaw.place(length) == Some(at)))
            }
            Self::Halves => each(&|at| 2 * at / length),
            Self::Mirror => each(&|at| at.min(length - 1 - at) % 2),
            Self::Stairs => each(&|at| usize::from((at + 1).isqrt().pow(2) == at + 1)),
            Self::Fibonacci => each(&fibonacci_letter),
            Self::Ruler => each(&|at| ((at + 1).trailing_zeros() as usize).min(count - 1)),
            Self::ThueMorse => each(&|at| (at.count_ones() as usize + turn) % 2),
            Self::Ladder => each(&|_| 0),
            Self::Numbered(is_at_start) => each(&|at| {
                let place = if is_at_start { at } else { length - 1 - at };
                (count.checked_pow(place.min(64) as u32)).map_or(0, |unit| turn / unit)
            }),
            Self::Anagrams => {
                let mut string = each(&|at| at);
                stream.shuffle(&mut string);
                string
            }
            Self::JavaHash => {
                let fits =
                    |twins: &&[&[u8]; 2]| twins.concat().iter().all(|it| letters.contains(it));
                let twins = JAVA_TWINS.iter().find(fits)?;
                let blocks = (0..).flat_map(|block: usize| twins[turn >> block.min(63) & 1]);
                let mut string = each(&|_| 0);
                let whole = length - length % twins[0].len();
                string.splice(..whole, blocks.copied().take(whole));
                string
            }
            Self::Wildcards(is_letter_first) => {
                let sign = wildcard(text)?;
                let mut string = each(&|at| usize::from(at + 1 == length));
                let signs = string[..length.saturating_sub(1)].iter_mut();
                (signs.skip(is_letter_first.into()).step_by(2)).for_each(|it| *it = sign);
                string
            }
        };
        if let (Form::Digits, Some(first @ b'0')) = (text.form, string.first_mut()) {
            *first = b'1';
        }
        Some(string)
    }

    /// Side by side; or a nest, which may have the others side by side at its heart.
    fn brackets(self, alphabet: &[u8], length: usize) -> Vec<u8> {
        let depth = match self {
            Self::Periodic(2.., _) => 0,
            Self::Periodic(_, Flaw::None) | Self::Halves => length / 2,
            _ => length / 4,
        };
        let is_closing = |at: usize| match at.checked_sub(depth) {
            None => false,
            Some(inside) => at >= length - depth || inside % 2 == 1,
        };
        (0..length)
            .map(|at| alphabet[usize::from(is_closing(at))])
            .collect()
    }
}

impl Flaw {
    fn place(self, length: usize) -> Option<usize> {
        match self {
            Self::None => None,
            Self::First => Some(0),
            Self::Middle => Some(length / 2),
            Self::Last => length.checked_sub(1),
        }
    }
}

/// The alphabet with its letters first, so that strings of different alphabets agree.
fn favourites(text: &Text) -> Vec<u8> {
    let mut letters = text.alphabet.clone();
    letters.retain(|&letter| letter != b' ');
    letters.sort_by_key(|letter| {
        (
            !letter.is_ascii_lowercase(),
            !letter.is_ascii_alphanumeric(),
        )
    });
    if text.form == Form::Digits {
        letters.reverse();
    }
    letters
}

pub fn wildcard(text: &Text) -> Option<u8> {
    let signs = b"*%?."
        .iter()
        .filter(|_| text.alphabet.iter().any(u8::is_ascii_alphabetic));
    signs.copied().find(|sign| text.alphabet.contains(sign))
}

/// The last digit of the position, written as a sum of Fibonacci numbers.
fn fibonacci_letter(mut at: usize) -> usize {
    let mut pair = [1, 2];
    while pair[1] <= at {
        pair = [pair[1], pair[0] + pair[1]];
    }
    while at > 1 {
        at -= if pair[0] <= at { pair[0] } else { 0 };
        pair = [pair[1] - pair[0], pair[0]];
    }
    at
}
