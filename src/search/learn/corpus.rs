//! The inputs worth editing: for each mark, the shortest of those that did best on it.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use whittle_generators::{Goal, Stream};

use super::lesson::{Lesson, Mark};

/// An input of this many bytes is half as likely to be picked as a tiny one.
const HANDY_BYTES: f64 = 200.0;
/// Weights are worked out again after this many picks.
const PICKS_PER_WEIGHING: u32 = 12;

#[derive(Default)]
pub struct Corpus {
    records: HashMap<Mark, Record>,
    /// By the number of the lesson that brought them.
    holders: BTreeMap<u64, Holder>,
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

    /// Whether it did anything new that only a twin could have shown.
    pub fn has_a_new_trace(&self, lesson: &Lesson) -> bool {
        lesson.marks.iter().any(|(mark, score)| {
            matches!(mark, Mark::Edge { .. } | Mark::Comparison { .. })
                && self.records.get(mark).is_none_or(|it| *score > it.score)
        })
    }

    /// What to try next, for each of the lesson's comparisons that came nearer to equal than
    /// any before without getting there.
    pub fn goals_after(&self, lesson: &Lesson) -> Vec<Goal> {
        let misses = (lesson.marks.iter())
            .filter(|(mark, score)| matches!(mark, Mark::Comparison { .. }) && *score < 0);
        let mut goals = Vec::new();
        for (&(mark, score), &pair) in misses.zip(&lesson.compared) {
            let record = self.records.get(&mark);
            if record.is_some_and(|record| score <= record.score) {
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
    use crate::program::Trace;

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

    #[test]
    fn a_new_answer_is_no_new_trace() {
        let lesson = |answer: &str, edge| {
            let trace = Trace {
                edges: vec![(edge, 1)],
                ..Trace::default()
            };
            Lesson::new("1", answer.as_bytes()).with_trace(0, &trace)
        };
        let mut corpus = Corpus::default();
        corpus.learn(lesson("1", 0));
        assert!(!corpus.has_a_new_trace(&lesson("1000", 0)));
        assert!(corpus.has_a_new_trace(&lesson("1", 1)));
    }
}
