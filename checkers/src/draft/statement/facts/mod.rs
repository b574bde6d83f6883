//! What the sentences promise about the fields.

mod bind;
mod comparisons;
mod hints;
mod meanings;
mod phrases;
mod relations;
mod review;
mod sentence;

use self::bind::Names;
use self::hints::Voice;
use super::language::{FieldId, Operator, Sentence, Term};
use super::layout::{Layout, Seen};

/// Keeps mending quick.
const MAX_FACTS: usize = 300;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Rule {
    /// A condition, and the last field that it names.
    Holds(FieldId, Term),
    /// The numbers, characters or words that the field may have.
    Among(FieldId, Vec<Term>),
    /// Characters of its alphabet.
    Letters(FieldId, String),
    /// Only so many letters, from the start of its alphabet.
    FirstLetters(FieldId, Term),
    /// A character that it never has.
    Without(FieldId, char),
    /// How the character at a position compares with a given one.
    Character(FieldId, Term, Operator, char),
    Is(FieldId, Property),
    /// Of a square table.
    Diagonal(FieldId, Term),
    /// How often a character or a value occurs in it.
    Occurs(FieldId, Term, Operator, Term),
    /// How many decimal places it has, and whether always so many.
    Places(FieldId, usize, bool),
    /// No two rounds agree in all of these.
    DistinctRounds(Vec<FieldId>),
    Graph(Shape),
    Sum(Sum),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Sum {
    /// The last field that the amount names.
    pub field: FieldId,
    pub amount: Term,
    pub relation: Operator,
    pub limit: Term,
    pub is_over_cases: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Property {
    Text,
    Real,
    Distinct,
    /// No character twice in a string.
    Unique,
    /// Holds the relation of each value to the next.
    Ordered(Operator),
    Permutation,
    Even,
    Odd,
    Prime,
    Balanced,
    Symmetric,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    Tree,
    /// A tree, if there are edges enough for just that: a guess that the samples may refute.
    LikelyTree,
    Simple,
    Loopless,
    NoParallelEdges,
    Connected,
    Acyclic,
    Directed,
    Undirected,
}

#[derive(Debug, Clone)]
pub struct Fact {
    pub rule: Rule,
    pub sentence: usize,
    /// A fact from the story or a subtask may be about something else, so it only fills gaps.
    pub is_hint: bool,
}

#[derive(Debug, Default)]
pub struct Reading {
    pub facts: Vec<Fact>,
    /// The sentences that say more than the facts do.
    pub unread: Vec<usize>,
}

impl Rule {
    pub fn field(&self) -> Option<FieldId> {
        match self {
            Self::Holds(id, _)
            | Self::Among(id, _)
            | Self::Letters(id, _)
            | Self::FirstLetters(id, _)
            | Self::Without(id, _)
            | Self::Character(id, ..)
            | Self::Is(id, _)
            | Self::Diagonal(id, _)
            | Self::Occurs(id, ..)
            | Self::Places(id, ..) => Some(*id),
            Self::Sum(sum) => Some(sum.field),
            Self::DistinctRounds(ids) => ids.first().copied(),
            Self::Graph(_) => None,
        }
    }
}

pub fn read(sentences: &[Sentence], layout: &Layout, seen: &[Seen]) -> Reading {
    let names = Names::new(layout, seen, sentences);
    let mut reading = Reading::default();
    let (mut subtasks, mut story) = (Vec::new(), Vec::new());
    let mut narrated = Vec::new();
    let mut voice = Voice::Rule;
    for (number, sentence) in sentences.iter().enumerate() {
        voice = Voice::of(sentence, voice);
        let read = || sentence::read(&names, number, sentence);
        let fact = |rule| Fact {
            rule,
            sentence: number,
            is_hint: voice != Voice::Rule,
        };
        match voice {
            Voice::Rule => {
                let (rules, is_understood) = read();
                let fits = rules.into_iter().all(|rule| reading.add(fact(rule)));
                reading
                    .unread
                    .extend((!is_understood || !fits).then_some(number));
            }
            Voice::Subtask => subtasks.extend(read().0.into_iter().map(fact)),
            Voice::Story => {
                let rules = read()
                    .0
                    .into_iter()
                    .filter(|rule| hints::is_told(rule, sentence));
                story.extend(rules.map(fact));
                narrated.push(number);
            }
            Voice::Aside => {}
        }
    }
    let guess = Fact {
        rule: Rule::Graph(Shape::LikelyTree),
        sentence: 0,
        is_hint: true,
    };
    for hints in [hints::widest(subtasks), story, vec![guess]] {
        let fills = |hint: &Fact| hints::fills_a_gap(&hint.rule, &reading.facts);
        for hint in hints.into_iter().filter(fills).collect::<Vec<_>>() {
            reading.add(hint);
        }
    }
    narrated.retain(|&number| hints::is_unheeded(&sentences[number], &reading.facts));
    reading.unread.extend(narrated);
    reading
}

impl Reading {
    /// Whether there was room for it.
    fn add(&mut self, fact: Fact) -> bool {
        let has_room = self.facts.len() < MAX_FACTS;
        if has_room && self.facts.iter().all(|known| known.rule != fact.rule) {
            self.facts.push(fact);
        }
        has_room
    }
}
