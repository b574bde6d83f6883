//! What one passing input showed, as marks that inputs compete for.

use std::sync::Arc;

use crate::program::Trace;

/// So many of an output's tokens are looked at.
const TOKENS: usize = 32;
/// Answers that are words fall into this many classes.
const WORDS: u32 = 61;

pub struct Lesson {
    pub input: Arc<str>,
    /// Each with how well the input did on it. For most marks, reaching it is all there is.
    pub marks: Vec<(Mark, i64)>,
    pub compared: Vec<[i64; 2]>,
    /// How many lines its answer has.
    pub lines: usize,
}

/// Programs are told apart by a number.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Mark {
    /// With the bit length of its hits.
    Edge {
        program: u8,
        id: u32,
        bits: u8,
    },
    /// Scored by how near its two sides came.
    Comparison {
        program: u8,
        site: u32,
    },
    /// A number in the answer: exactly if it is small, else by its sign and bit length.
    Number(i16),
    Word(u32),
    /// The bit length of the count of its tokens.
    Length(u8),
    Greatest,
    Least,
}

impl Lesson {
    pub fn new(input: &str, answer: &[u8]) -> Self {
        let tokens = answer.split(u8::is_ascii_whitespace);
        let tokens = tokens.filter(|token| !token.is_empty());
        let mut marks = vec![(Mark::Length(bits(tokens.clone().count() as u64)), 0)];
        for token in tokens.take(TOKENS) {
            let number = str::from_utf8(token).ok().and_then(|it| it.parse().ok());
            match number.filter(|it: &f64| it.is_finite()) {
                Some(number) => {
                    let (class, rank) = (class_of(number), rank_of(number));
                    marks.extend([(class, 0), (Mark::Greatest, rank), (Mark::Least, -rank)]);
                }
                None => {
                    let mix = |sum: u32, byte: &u8| (sum * 31 + u32::from(*byte)) % WORDS;
                    marks.push((Mark::Word(token.iter().fold(0, mix)), 0));
                }
            }
        }
        // Of equal marks the best comes first, and stays.
        marks.sort_unstable_by(|a, b| b.cmp(a));
        marks.dedup_by_key(|(mark, _)| *mark);
        Self {
            input: input.into(),
            marks,
            compared: Vec::new(),
            lines: answer.trim_ascii().split(|&byte| byte == b'\n').count(),
        }
    }

    pub fn with_trace(mut self, program: u8, trace: &Trace) -> Self {
        for &(id, hits) in &trace.edges {
            let bits = bits(hits.into());
            self.marks.push((Mark::Edge { program, id, bits }, 0));
        }
        for comparison in &trace.compared {
            let (site, pair) = (comparison.site, [comparison.left, comparison.right]);
            let distance = pair[0].abs_diff(pair[1]).min(i64::MAX as u64) as i64;
            self.marks
                .push((Mark::Comparison { program, site }, -distance));
            if distance > 0 {
                self.compared.push(pair);
            }
        }
        self
    }
}

fn bits(number: u64) -> u8 {
    (u64::BITS - number.leading_zeros()) as u8
}

fn class_of(number: f64) -> Mark {
    let size = number.abs();
    let class = match size <= 8.0 {
        true => (2.0 * size).ceil() as i16,
        false => 16 + i16::from(bits(size as u64)),
    };
    Mark::Number(if number < 0.0 { -class } else { class })
}

/// In the order of the numbers.
fn rank_of(number: f64) -> i64 {
    let size = number.abs().to_bits() as i64;
    if number < 0.0 { -size } else { size }
}
