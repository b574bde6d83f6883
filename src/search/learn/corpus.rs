//! The inputs worth editing: for each mark, the shortest of those that did best on it.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::iter::repeat_n;
use std::sync::Arc;

use whittle_generators::{Goal, Stream};

use super::lesson::{Lesson, Mark};

/// An input of this many bytes is half as likely to be picked as a tiny one.
const HANDY_BYTES: f64 = 200.0;
/// Weights are worked out again after this many picks.
const PICKS_PER_WEIGHING: u32 = 12;
/// Numbers up to this need no aiming at.
const MET_BY_CHANCE: u64 = 100;

#[derive(Default)]
pub struct Corpus {
    records: HashMap<Mark, Record>,
    /// By the number of the lesson that brought them.
    holders: BTreeMap<u64, Holder>,
    /// The comparisons that have been aimed at, each with the logarithm of its numbers.
    scales: HashSet<(Mark, u32)>,
    lessons: u64,
    picks_until_weighing: u32,
}

struct Record {
    score: i64,
    holder: u64,
    length: usize,
    /// How many inputs have done as well.
    ties: u32,
}

struct Holder {
    parent: Parent,
    picks: u32,
    weight: u64,
}

/// An input to edit, and the unequal numbers that were compared in its runs.
#[derive(Clone)]
pub struct Parent {
    pub input: Arc<str>,
    pub compared: Arc<[[i64; 2]]>,
}

impl Corpus {
    /// Whether the input did anything that none had done before.
    pub fn learn(&mut self, lesson: Lesson) -> bool {
        self.lessons += 1;
        let (holder, length) = (self.lessons, lesson.input.len());
        let (mut is_new, mut is_kept) = (false, false);
        for (mark, score) in lesson.marks {
            match self.records.get_mut(&mark) {
                Some(record) if score < record.score => {}
                Some(record) if score == record.score => {
                    record.ties += 1;
                    if length < record.length {
                        (record.holder, record.length, is_kept) = (holder, length, true);
                    }
                }
                _ => {
                    let record = Record {
                        score,
                        holder,
                        length,
                        ties: 1,
                    };
                    self.records.insert(mark, record);
                    is_new = true;
                }
            }
        }
        if is_new || is_kept {
            let parent = Parent {
                input: lesson.input,
                compared: lesson.compared.into(),
            };
            let (picks, weight) = (0, 0);
            let kept = Holder {
                parent,
                picks,
                weight,
            };
            self.holders.insert(holder, kept);
        }
        is_new
    }

    /// What to try next, for each of the lesson's comparisons that came nearer to equal than
    /// any before without getting there, or that met a number of the input at a new scale.
    pub fn goals_after(&mut self, lesson: &Lesson) -> Vec<Goal> {
        let misses = (lesson.marks.iter())
            .filter(|(mark, score)| matches!(mark, Mark::Comparison { .. }) && *score < 0);
        let mut goals = Vec::new();
        for (&(mark, score), &pair) in misses.zip(&lesson.compared) {
            let is_new_scale = self.is_new_scale(mark, pair, &lesson.input);
            let record = self.records.get(&mark);
            if record.is_some_and(|record| score <= record.score) {
                goals.extend(repeat_n(Goal::Meet(pair), 2 * usize::from(is_new_scale)));
                continue;
            }
            goals.extend([Goal::Meet(pair), Goal::Meet(pair)]);
            goals.extend(record.map(|record| Goal::Approach {
                from: self.holders[&record.holder].parent.input.clone(),
                distances: [record.score, score].map(i64::unsigned_abs),
            }));
        }
        goals
    }

    /// A loop may compare the input with each entry of a table, and one match says nothing of the rest.
    fn is_new_scale(&mut self, mark: Mark, pair: [i64; 2], input: &str) -> bool {
        let least = pair[0].unsigned_abs().min(pair[1].unsigned_abs());
        if least <= MET_BY_CHANCE || self.scales.contains(&(mark, least.ilog2())) {
            return false;
        }
        let spelled = pair.map(|number| number.to_string());
        (input.split_ascii_whitespace()).any(|token| spelled.iter().any(|it| it == token))
            && self.scales.insert((mark, least.ilog2()))
    }

    /// Most likely a short one with a rare mark, which has not been picked much.
    pub fn pick(&mut self, stream: &mut Stream) -> Option<Parent> {
        if self.holders.is_empty() {
            return None;
        }
        if self.picks_until_weighing == 0 {
            self.weigh();
        }
        self.picks_until_weighing -= 1;
        let position = stream.weighted(self.holders.values().map(|holder| holder.weight));
        let holder = self.holders.values_mut().nth(position)?;
        holder.picks += 1;
        Some(holder.parent.clone())
    }

    /// Also lets go of the inputs that hold no record any more.
    fn weigh(&mut self) {
        let mut fewest_ties = HashMap::new();
        for record in self.records.values() {
            let ties = fewest_ties.entry(record.holder).or_insert(u32::MAX);
            *ties = record.ties.min(*ties);
        }
        self.holders.retain(|number, holder| {
            let Some(&ties) = fewest_ties.get(number) else {
                return false;
            };
            let wear = f64::from(ties) * (1.0 + f64::from(holder.picks) / 4.0);
            let bulk = 1.0 + holder.parent.input.len() as f64 / HANDY_BYTES;
            // One that was watched brings its comparisons to the edits.
            let worth = if holder.parent.compared.is_empty() {
                1e9
            } else {
                3e9
            };
            holder.weight = 1 + (worth / wear.sqrt() / bulk) as u64;
            true
        });
        self.picks_until_weighing = PICKS_PER_WEIGHING;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_shortest_input_with_a_rare_answer_is_picked_most() {
        let mut corpus = Corpus::default();
        for number in 0..400 {
            let is_new = corpus.learn(Lesson::new(&number.to_string(), b"NO\n"));
            assert_eq!(is_new, number == 0);
        }
        assert!(corpus.learn(Lesson::new("long and rare", b"YES\n")));
        assert!(!corpus.learn(Lesson::new("rare", b"YES\n")));
        let mut stream = Stream::new("test", 1);
        let picks: Vec<_> = (0..100).flat_map(|_| corpus.pick(&mut stream)).collect();
        let count = |input| picks.iter().filter(|it| &*it.input == input).count();
        assert_eq!(count("rare") + count("0"), 100);
        assert!(count("rare") > 70);
    }
}
