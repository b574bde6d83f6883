//! Writes the field of a string.

use super::field::Written;
use super::spell::{self, quoted};
use crate::draft::samples::formula::{Formula, Id};
use crate::draft::samples::rules::pattern::Part;
use crate::draft::samples::rules::table::{Cells, TableRule};
use crate::draft::samples::rules::{Relation, Rule};
use crate::draft::samples::terms::Terms;

impl Terms<'_> {
    /// Adds the formulas that it refers to to `used`.
    pub fn string(&self, id: Id, written: &mut Written, used: &mut Vec<Formula>) {
        let mut rules = self.of(id).map(|finding| &finding.rule);
        written.modifiers.extend(self.order(id).map(String::from));
        let is_form =
            |rule: &&Rule| matches!(rule, Rule::Pattern(_) | Rule::OneOf(_) | Rule::Brackets(_));
        written.value = match rules.find(is_form) {
            Some(Rule::Pattern(parts)) => {
                written.is_in_parts = true;
                self.parts(id, parts)
            }
            Some(Rule::OneOf(words)) => spell::choices(words),
            Some(Rule::Brackets(pairs)) if pairs == b"()" => {
                format!("brackets {}", self.length(id, used))
            }
            Some(Rule::Brackets(pairs)) => {
                let pairs = quoted(&String::from_utf8_lossy(pairs));
                format!("brackets {pairs} {}", self.length(id, used))
            }
            _ => self.plain_string(id, written, used),
        };
    }

    fn parts(&self, id: Id, parts: &[Part]) -> String {
        let mut number = 0;
        let spell = |part: &Part| {
            number += usize::from(!matches!(part, Part::Fixed(_)));
            part.spell(&format!("{}_{number}", self.model.names[id]))
        };
        parts.iter().map(spell).collect::<Vec<_>>().join(" ~ ")
    }

    fn plain_string(&self, id: Id, written: &mut Written, used: &mut Vec<Formula>) -> String {
        let (letters, length) = (self.letters(id), self.length(id, used));
        let alphabet = spell::alphabet(&letters);
        written.modifiers.extend(self.first_letters(id));
        if length == "1" && !self.is_measured(id) {
            return format!("char {alphabet}");
        }
        if letters.len() == 10 && self.keeps(id, &Rule::NoLeadingZero) {
            return format!("digits {length}");
        }
        let is_unique = self.keeps(id, &Rule::NoLetterTwice);
        written.modifiers.extend(is_unique.then(|| "unique".into()));
        let conditions = self
            .of(id)
            .filter_map(|finding| self.condition(id, &finding.rule));
        written.conditions.extend(conditions);
        format!("string {alphabet} {length}")
    }

    fn condition(&self, id: Id, rule: &Rule) -> Option<String> {
        let name = &self.model.names[id];
        let keeps = |rule| self.keeps(id, &Rule::Table(Cells::Letters, rule));
        let count = |cell: &str, test| format!("count({name}, {}) {test} 1", quoted(cell));
        match rule {
            Rule::DiffersFrom(other) => Some(format!("{} != {name}", self.model.names[*other])),
            Rule::NoLeadingZero if self.letters(id).contains(&b'0') => {
                Some(format!("{name}[1] != \"0\""))
            }
            Rule::Table(Cells::Letters, rule) => match rule {
                TableRule::AtLeastOne(cell) => {
                    let is_single = keeps(TableRule::AtMostOne(cell.clone()));
                    Some(count(cell, if is_single { "==" } else { ">=" }))
                }
                TableRule::AtMostOne(cell) if !keeps(TableRule::AtLeastOne(cell.clone())) => {
                    Some(count(cell, "<="))
                }
                TableRule::First(cell) => Some(format!("{name}[1] == {}", quoted(cell))),
                TableRule::Last(cell) => Some(format!("{name}[len({name})] == {}", quoted(cell))),
                _ => None,
            },
            _ => None,
        }
    }

    /// The letters that a string may hold.
    pub fn letters(&self, id: Id) -> Vec<u8> {
        let is_counted = self.first_letters(id).is_some();
        let mut findings = self.model.findings_of(id);
        let letters = findings.find_map(|finding| match &finding.rule {
            rule @ Rule::Alphabet(seen) if self.keeps(id, rule) && !is_counted => {
                Some(seen.clone())
            }
            Rule::Alphabet(seen) => Some(spell::whole_classes(seen)),
            _ => None,
        });
        letters.expect("every string has an alphabet")
    }

    fn length(&self, id: Id, used: &mut Vec<Formula>) -> String {
        if let Some(length) = self.model.length(id) {
            used.push(length);
            return self.formula(length);
        }
        let [low, high] = [Relation::AtLeast, Relation::AtMost].map(|kind| self.end(id, kind));
        used.extend(low.formulas.iter().chain(&high.formulas));
        spell::range(
            self.end_text(id, &low, "max"),
            self.end_text(id, &high, "min"),
        )
    }

    pub fn first_letters(&self, id: Id) -> Option<String> {
        self.of(id).find_map(|finding| match finding.rule {
            Rule::FirstLetters(_, count) => Some(format!("first {}", self.model.names[count])),
            _ => None,
        })
    }

    /// Whether another variable's rule looks at this string.
    fn is_measured(&self, id: Id) -> bool {
        self.kept.iter().any(|finding| match finding.rule {
            Rule::Compare(_, formula) => formula.mentions(id),
            Rule::DiffersFrom(other) => other == id,
            _ => false,
        })
    }
}
