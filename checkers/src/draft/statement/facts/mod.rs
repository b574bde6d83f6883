//! What the sentences promise about the fields.

mod bind;
mod meanings;
mod phrases;
mod relations;
mod review;
mod sentence;

use self::bind::Names;
use super::language::{FieldId, Operator, Sentence, Term};
use super::layout::{Layout, Seen};
use super::sections::Part;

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
    /// A fact from the story may be about something else, so it only fills gaps.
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
    let numbered = sentences.iter().enumerate();
    let (story, told): (Vec<_>, Vec<_>) =
        numbered.partition(|(_, sentence)| sentence.part == Part::Story);
    for (number, sentence) in told.into_iter().chain(story) {
        let is_promise = sentence.atoms.iter().any(|atom| atom.is("guaranteed"));
        let is_hint = sentence.part == Part::Story && !is_promise;
        let (mut rules, mut is_understood) = sentence::read(&names, number, sentence);
        if is_hint {
            let is_given = sentence
                .atoms
                .iter()
                .any(|atom| atom.is("given has there contain"));
            let is_graph = |rule: &Rule| matches!(rule, Rule::Graph(_));
            rules.retain(|rule| (is_given || is_graph(rule)) && fills_a_gap(rule, &reading.facts));
        }
        for rule in rules {
            is_understood &= reading.facts.len() < MAX_FACTS;
            if reading.facts.len() < MAX_FACTS && reading.facts.iter().all(|fact| fact.rule != rule)
            {
                reading.facts.push(Fact {
                    rule,
                    sentence: number,
                    is_hint,
                });
            }
        }
        if !is_understood && !is_hint {
            reading.unread.push(number);
        }
    }
    let rule = Rule::Graph(Shape::LikelyTree);
    reading.facts.push(Fact {
        rule,
        sentence: 0,
        is_hint: true,
    });
    reading
}

/// Whether a rule from the story says what the sections on the input did not.
fn fills_a_gap(rule: &Rule, facts: &[Fact]) -> bool {
    let told = facts
        .iter()
        .filter(|fact| !fact.is_hint && fact.rule.field() == rule.field());
    let mut told = told.map(|fact| &fact.rule);
    let is_alphabet = |rule: &Rule| matches!(rule, Rule::Letters(..) | Rule::Among(..));
    match rule {
        Rule::Graph(_) | Rule::Is(_, Property::Permutation | Property::Text) => true,
        Rule::Letters(..) | Rule::Among(..) => !told.any(is_alphabet),
        Rule::Holds(..) => !told.any(|rule| matches!(rule, Rule::Holds(..))),
        _ => false,
    }
}
