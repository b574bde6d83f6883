//! Comparison in any order, in a few passes and with little memory.
//!
//! Pieces fall into buckets by their hash. Each bucket adds up the hashes of the answer's pieces
//! and takes off those of the output's, so it ends at zero where both hold the same. Only a few
//! of the other buckets are then counted piece by piece, to name the fault.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hasher};

use super::Difference;
use super::token::{Token, tokens};

const MOST_BUCKETS: usize = 1 << 16;
const BYTES_PER_BUCKET: usize = 256;
const BUCKETS_COUNTED: usize = 256;

/// `pieces` cuts a text into what may stand in any order.
pub(super) fn unmatched<'a, I: Iterator<Item = Token<'a>>>(
    answer: &'a [u8],
    output: &'a [u8],
    pieces: impl Fn(&'a [u8]) -> I,
) -> Option<Difference<'a>> {
    let count = (answer.len().max(output.len()) / BYTES_PER_BUCKET).clamp(1, MOST_BUCKETS);
    let bucket = |hash: u64| (((hash >> 32) * count as u64) >> 32) as usize;
    let hashed = |text| pieces(text).map(|piece| (hash_of_words(piece.text), piece));
    let mut sums = vec![0u64; count];
    for (hash, _) in hashed(answer) {
        sums[bucket(hash)] = sums[bucket(hash)].wrapping_add(hash);
    }
    for (hash, _) in hashed(output) {
        sums[bucket(hash)] = sums[bucket(hash)].wrapping_sub(hash);
    }
    let uneven = (0..count).filter(|&index| sums[index] != 0);
    let last_counted = uneven.take(BUCKETS_COUNTED).last()?;
    let is_counted = |hash| bucket(hash) <= last_counted && sums[bucket(hash)] != 0;
    let counted = |text| hashed(text).filter(|&(hash, _)| is_counted(hash));

    let mut wanted: HashMap<u64, usize> = HashMap::new();
    for (hash, _) in counted(answer) {
        *wanted.entry(hash).or_default() += 1;
    }
    for (hash, got) in counted(output) {
        match wanted.get_mut(&hash) {
            Some(count @ 1..) => *count -= 1,
            _ => return Some((None, Some(got))),
        }
    }
    let (_, missing) = counted(answer).find(|(hash, _)| wanted[hash] > 0)?;
    Some((Some(missing), None))
}

fn hash_of_words(text: &[u8]) -> u64 {
    let mut hasher = DefaultHasher::new();
    for word in tokens(text) {
        hasher.write(word.text);
        hasher.write_u8(b' ');
    }
    hasher.finish()
}
