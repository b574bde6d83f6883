//! Keys that collide in a hash table. The first half of a list fills the table, and the rest
//! looks up what is slowest to find.

use crate::Stream;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Table {
    /// libstdc++'s `unordered_map` and `unordered_set`.
    Unordered(Buckets),
    Python(Python),
    /// One that takes the key modulo its size, with chains or with linear probing.
    Modulo(i128),
    /// Java's `HashMap`, which folds the high half of an `int`, and of a `long`, onto the low.
    Java,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Buckets {
    /// From this many at first, which depends on the version of g++.
    Growing(usize),
    /// At least so many for each item of the list.
    PerItem(usize),
    /// At least so many at first; and so many for each key, as with `max_load_factor(0.25)`.
    Reserved(usize, usize),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Python {
    Dict,
    Set,
    /// Its sets are dicts.
    PyPy,
}

/// The counts of buckets that libstdc++ chooses among.
#[rustfmt::skip]
const PRIMES: [usize; 177] = [
    2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53, 59, 61, 67, 71, 73, 79, 83, 89, 97, 103, 109,
    113, 127, 137, 139, 149, 157, 167, 179, 193, 199, 211, 227, 241, 257, 277, 293, 313, 337, 359, 383, 409,
    439, 467, 503, 541, 577, 619, 661, 709, 761, 823, 887, 953, 1031, 1109, 1193, 1289, 1381, 1493, 1613,
    1741, 1879, 2029, 2179, 2357, 2549, 2753, 2971, 3209, 3469, 3739, 4027, 4349, 4703, 5087, 5503, 5953,
    6427, 6949, 7517, 8123, 8783, 9497, 10273, 11113, 12011, 12983, 14033, 15173, 16411, 17749, 19183, 20753,
    22447, 24281, 26267, 28411, 30727, 33223, 35933, 38873, 42043, 45481, 49201, 53201, 57557, 62233, 67307,
    72817, 78779, 85229, 92203, 99733, 107897, 116731, 126271, 136607, 147793, 159871, 172933, 187091, 202409,
    218971, 236897, 256279, 277261, 299951, 324503, 351061, 379787, 410857, 444487, 480881, 520241, 562841,
    608903, 658753, 712697, 771049, 834181, 902483, 976369, 1056323, 1142821, 1236397, 1337629, 1447153,
    1565659, 1693859, 1832561, 1982627, 2144977, 2320627, 2510653, 2716249, 2938679, 3179303, 3439651,
    3721303, 4026031, 4355707, 4712381, 5098259, 5515729, 5967347, 6456007, 6984629, 7556579, 8175383,
    8844859,
];

/// What is asked for: `length` keys from `low` to `high`, which are not negative.
#[derive(Clone, Copy)]
pub struct Room {
    pub length: usize,
    pub low: i128,
    pub high: i128,
    pub is_distinct: bool,
}

/// One size of a table, which it has with more than `fewest` keys, up to `most`.
#[derive(Clone, Copy)]
struct Stage {
    slots: usize,
    fewest: usize,
    most: usize,
}

impl Room {
    /// The least key with that remainder.
    fn congruent(self, remainder: i128, modulus: i128) -> i128 {
        self.low + (remainder - self.low).rem_euclid(modulus)
    }

    fn multiples(self, modulus: i128) -> usize {
        let span = self.high - self.congruent(0, modulus);
        (span.div_euclid(modulus) + 1).clamp(0, self.length as i128) as usize
    }
}

impl Table {
    /// `None` if the room is too small for any to collide. Distinct keys may be too few.
    pub fn keys(self, room: Room) -> Option<Vec<i128>> {
        match self {
            Self::Unordered(buckets) => chained(&buckets.stages(room.length), room),
            Self::Python(python) => python.keys(room),
            Self::Modulo(modulus) => congruent_classes(modulus, room),
            Self::Java if room.high >> 50 > 0 => congruent_classes((1 << 32) + 1, room),
            Self::Java => congruent_classes((1 << 16) + 1, room),
        }
    }

    /// The keys that are slowest to find in a table filled with [`Table::keys`].
    pub fn lookups(self, room: Room) -> Option<Vec<i128>> {
        let mut keys = self.keys(room)?;
        Some(match self {
            Self::Python(_) => vec![keys.pop()?],
            Self::Unordered(_) | Self::Modulo(_) | Self::Java => keys.split_off(keys.len() / 2),
        })
    }

    /// A list whose prefix sums collide.
    pub fn summands(self, room: Room, has_zero: bool, stream: &mut Stream) -> Option<Vec<i128>> {
        let modulus = match self {
            Self::Unordered(buckets) => {
                let stages = buckets.stages(room.length).into_iter();
                let fitting = stages.filter(|stage| stage.slots as i128 <= room.high);
                let work = |stage: &Stage| stage.most.min(room.length).pow(2) - stage.fewest.pow(2);
                fitting.max_by_key(work)?.slots as i128
            }
            Self::Modulo(modulus) => modulus,
            Self::Java => return None,
            Self::Python(_) => {
                let sums = self.keys(Room {
                    low: 1,
                    high: room.high.max(16 * room.length as i128),
                    is_distinct: !has_zero,
                    ..room
                })?;
                return Some(steps(&sums, |before, sum| sum - before));
            }
        };
        let (first, count) = (room.congruent(0, modulus), room.multiples(modulus));
        let mut multiple = || first + modulus * stream.index(count) as i128;
        (count > 0).then(|| (0..room.length).map(|_| multiple()).collect())
    }

    /// A list whose values collide once their positions are taken away, or with `is_minus` added.
    pub fn displaced(self, room: Room, first: usize, is_minus: bool) -> Option<Vec<i128>> {
        let (reach, sign) = ((room.length + first) as i128, if is_minus { -1 } else { 1 });
        let (low, high) = match is_minus {
            true => (room.low.checked_add(reach)?, room.high),
            false => (room.low, room.high - reach),
        };
        let keys = (low < high).then(|| self.keys(Room { low, high, ..room }))??;
        Some(
            keys.into_iter()
                .zip(first as i128..)
                .map(|(key, at)| key + sign * at)
                .collect(),
        )
    }

    /// A list whose prefix xors collide.
    pub fn xor_steps(self, room: Room) -> Option<Vec<i128>> {
        let high = (1 << room.high.saturating_add(1).ilog2()) - 1;
        let xors = self.keys(Room { high, ..room })?;
        Some(steps(&xors, |before, xor| before ^ xor))
    }
}

fn steps(totals: &[i128], step: fn(i128, i128) -> i128) -> Vec<i128> {
    let before = [0].iter().chain(totals);
    before.zip(totals).map(|(&a, &b)| step(a, b)).collect()
}

impl Buckets {
    /// Those that a table passes through with so many keys.
    fn stages(self, keys: usize) -> Vec<Stage> {
        let (mut least, per_key) = match self {
            Self::Growing(first) => (first, 1),
            Self::PerItem(times) => (times * keys, 1),
            Self::Reserved(buckets, per_key) => (buckets, per_key),
        };
        let (mut stages, mut fewest) = (Vec::new(), 0);
        while let Some(&slots) = PRIMES.iter().find(|&&prime| prime >= least)
            && fewest < keys
        {
            let most = slots / per_key;
            stages.push(Stage {
                slots,
                fewest,
                most,
            });
            (least, fewest) = (2 * slots, most);
        }
        stages
    }
}

/// A large table has few multiples within the bounds, and a small one holds few keys. This takes
/// the stage with the most work, and brings the table to it with keys that do not collide.
fn chained(stages: &[Stage], room: Room) -> Option<Vec<i128>> {
    let counts = |stage: &Stage| {
        // A program may add a key or two of its own.
        let most = stage.most.saturating_sub(2).min(room.length);
        let multiples = room.multiples(stage.slots as i128).min(most);
        let total = match room.is_distinct {
            true => most,
            false => multiples.min(room.length / 2).max(stage.fewest + 1),
        };
        let searches = match room.is_distinct {
            true => total.saturating_sub(stage.fewest),
            false => room.length - total,
        };
        (multiples.min(total), total, searches)
    };
    let stage = stages.iter().max_by_key(|stage| {
        let (colliding, _, searches) = counts(stage);
        colliding * searches
    })?;
    let ((colliding, total, _), prime) = (counts(stage), stage.slots as i128);
    let first = room.congruent(0, prime);
    let multiples = (0..colliding as i128).map(|at| first + at * prime);
    let fillers = (room.low..=room.high).filter(|key| key % prime != 0);
    let mut keys: Vec<_> = fillers.take(total - colliding).collect();
    keys.extend(multiples.clone());
    let searches = if room.is_distinct { 0 } else { room.length };
    keys.extend(multiples.cycle().take(searches.saturating_sub(keys.len())));
    (colliding > 1).then_some(keys)
}

/// All the keys with remainder 0, then those with 1, and so on: long chains, and one long cluster.
fn congruent_classes(modulus: i128, room: Room) -> Option<Vec<i128>> {
    let (first, count) = (room.congruent(0, modulus), room.multiples(modulus) as i128);
    // The last multiple may be too near the bound to have neighbours.
    let count = count - i128::from(count < room.length as i128);
    let key = |at: i128| first + at % count * modulus + at / count % modulus;
    (count > 1).then(|| (0..room.length as i128).map(key).collect())
}

impl Python {
    fn stages(self) -> impl Iterator<Item = Stage> {
        let stage = move |slots: usize, fewest| Stage {
            slots,
            fewest,
            most: match self {
                Self::Dict | Self::PyPy => slots * 2 / 3,
                Self::Set => slots * 3 / 5 - 1,
            },
        };
        let next = move |last: &Stage| {
            let least = match self {
                Self::Dict => 3 * last.most,
                Self::Set if last.most > 50_000 => 2 * last.most,
                Self::Set => 4 * (last.most + 2),
                Self::PyPy => 2 * (last.most + last.most.min(30_000)),
            };
            Some(stage(least.next_power_of_two(), last.most + 1))
        };
        let first = stage(if self == Self::PyPy { 16 } else { 8 }, 0);
        std::iter::successors(Some(first), next).take_while(|stage| stage.slots < 1 << 26)
    }

    /// The slots at which a key is sought, each with whether the key still steers the search.
    /// Once it does not, all searches follow one path.
    fn probes(self, key: i128, slots: usize) -> impl Iterator<Item = (usize, bool)> {
        let start = (key as usize % slots, key as usize);
        let jumps = std::iter::successors(Some(start), move |&(slot, perturb)| {
            let added = if self == Self::PyPy {
                perturb
            } else {
                perturb >> 5
            };
            Some(((5 * slot + 1 + added % slots) % slots, perturb >> 5))
        });
        jumps.flat_map(move |(slot, perturb)| {
            let neighbours = if self == Self::Set && slot + 9 < slots {
                9
            } else {
                0
            };
            (slot..=slot + neighbours).map(move |slot| (slot, perturb > 0))
        })
    }

    /// Each key sits in the slot that it hashes to, and together they block one key's whole path.
    fn keys(self, room: Room) -> Option<Vec<i128>> {
        let blockers = |stage: &Stage| match room.is_distinct {
            true => (stage.most.min(room.length) * 2 / 3).max(stage.fewest + 1),
            false => (stage.most.saturating_sub(3)).min((room.length / 2).max(stage.fewest + 1)),
        };
        // A set probes so many slots that no second key joins the path. Among distinct keys, the
        // one that does is then only worth looking up, in the table as it ends.
        let is_lone = room.is_distinct && self == Self::Set;
        let fits = |stage: &Stage| {
            (stage.slots as i128) < room.high - room.low
                && blockers(stage) < room.length
                && (!is_lone || stage.most >= room.length)
        };
        let stage = self.stages().filter(fits).max_by_key(|stage| {
            let end = if room.is_distinct {
                stage.most
            } else {
                usize::MAX
            };
            blockers(stage) * end.min(room.length).saturating_sub(blockers(stage))
        })?;
        let (slots, modulus) = (stage.slots, stage.slots as i128);
        let sought = room.low + modulus;
        let (mut is_blocked, mut keys) = (vec![false; slots], Vec::new());
        for (slot, _) in self.probes(sought, slots) {
            if keys.len() >= blockers(&stage) {
                break;
            }
            if !std::mem::replace(&mut is_blocked[slot], true) {
                keys.push(room.congruent(slot as i128, modulus));
            }
        }
        keys.sort_unstable();
        if !room.is_distinct {
            keys.resize(room.length, sought);
            return Some(keys);
        }
        let joins_the_path = |&key: &i128| {
            let mut steered = self.probes(key, slots).take_while(|probe| probe.1);
            steered.all(|(slot, _)| is_blocked[slot])
        };
        let candidates = (sought..=room.high).take(if is_lone { 1 } else { 20 * room.length });
        let wanted = stage.most.min(room.length).saturating_sub(keys.len());
        keys.extend(candidates.filter(joins_the_path).take(wanted));
        Some(keys)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tables_grow_through_the_primes_that_hacks_are_known_by() {
        for (first, prime) in [(13, 85_229), (3, 107_897), (2, 126_271)] {
            let stages = Buckets::Growing(first).stages(200_000);
            assert!(stages.iter().any(|stage| stage.slots == prime), "{prime}");
        }
    }
}
