//! Writes one variable's field, and joins neighbours as a person would.

use super::names::POSITION;
use super::spell;
use crate::draft::samples::formula::{Atom, Formula, Id};
use crate::draft::samples::layout::Count;
use crate::draft::samples::layout::readings::Kind;
use crate::draft::samples::layout::shape::Role;
use crate::draft::samples::rules::{Relation, Rule};
use crate::draft::samples::terms::{End, Terms};

/// `target: value modifiers where conditions`.
#[derive(Debug, Clone, Default)]
pub struct Written {
    pub target: String,
    pub value: String,
    /// The ends of `value`, when it is a range of numbers.
    range: Option<(String, String)>,
    /// Whether `value` is a whole token of named parts.
    pub is_in_parts: bool,
    pub modifiers: Vec<String>,
    pub conditions: Vec<String>,
    /// Whether it refers to the round of its `repeat`.
    pub uses_round: bool,
}

impl Written {
    pub fn text(&self) -> String {
        if self.is_in_parts {
            return self.value.clone();
        }
        let mut text = format!("{}: {}", self.target, self.value);
        for modifier in &self.modifiers {
            text += &format!(" {modifier}");
        }
        if !self.conditions.is_empty() {
            text += &format!(" where {}", self.conditions.join(" and "));
        }
        text
    }

    /// One field for this single value and the next, if there is such a form.
    pub fn joined(&self, next: &Self) -> Option<Self> {
        // An order on several names would mean an order across them.
        let is_of_each = |word: &String| ["even", "odd", "prime", "nonzero"].contains(&&**word);
        let is_alike = self.modifiers == next.modifiers && self.modifiers.iter().all(is_of_each);
        if !is_alike || !self.conditions.is_empty() || self.is_in_parts {
            return None;
        }
        let name = &self.target;
        let both = |value: String, modifier: &str| Self {
            target: format!("{name} {}", next.target),
            value,
            modifiers: (self.modifiers.iter().cloned())
                .chain(modifier.split_whitespace().map(String::from))
                .collect(),
            uses_round: self.uses_round || next.uses_round,
            ..Self::default()
        };
        if self.value == next.value {
            return match next.conditions.as_slice() {
                [] => Some(both(self.value.clone(), "")),
                [only] if *only == format!("{} != {name}", next.target) => {
                    Some(both(self.value.clone(), "distinct"))
                }
                _ => None,
            };
        }
        let ((low, high), (next_low, next_high)) = self.range.as_ref().zip(next.range.as_ref())?;
        let is_one_less = *high == format!("{next_high}-1");
        let is_strict = *next_low == format!("{name}+1") && (high == next_high || is_one_less);
        if !next.conditions.is_empty() || !(is_strict || (next_low == name && high == next_high)) {
            return None;
        }
        Some(match low != "1" || !is_name(next_high) {
            true => both(
                format!("{low}..{next_high}"),
                if is_strict { "increasing" } else { "sorted" },
            ),
            false => both(
                format!("range {next_high}"),
                if is_strict { "increasing" } else { "" },
            ),
        })
    }
}

fn is_name(text: &str) -> bool {
    text.starts_with(char::is_alphabetic) && text.chars().all(char::is_alphanumeric)
}

impl Terms<'_> {
    pub fn formula(&self, formula: Formula) -> String {
        let (names, kinds) = (&self.model.names, &self.model.kinds);
        formula.spell(|atom| match atom {
            Atom::Value(id) if kinds[id] == Kind::Text => format!("len({})", names[id]),
            Atom::Value(id) => names[id].clone(),
            Atom::Position => POSITION.into(),
            Atom::Element(id) => format!("{}[{POSITION}]", names[id]),
            Atom::Lines(branch) => {
                let keyword = self.model.shape.variables[branch].keyword.as_deref();
                format!("lines({})", spell::quoted(keyword.unwrap_or_default()))
            }
            Atom::Total(id) => format!("sum({})", names[id]),
        })
    }

    pub fn count(&self, id: Id, count: Count) -> String {
        let (least, most) = self.open_spans[id].unwrap_or((1, 1));
        match count {
            Count::Stated(formula) => self.formula(formula),
            Count::Open => spell::range(least, most),
        }
    }

    pub fn end_text(&self, id: Id, end: &End, tightest: &str) -> String {
        let places = match self.model.kinds[id] {
            Kind::Number(places) => places,
            Kind::Text => 0,
        };
        let formulas = end.formulas.iter().map(|&formula| self.formula(formula));
        let parts = formulas.chain(end.constant.map(|value| spell::number(value, places)));
        let text = parts.reduce(|all, part| format!("{tightest}({all}, {part})"));
        text.expect("an end has a constant or a formula")
    }

    /// A list with no stated length that is a sentence, or that a fixed value ends.
    fn open_list(&self, id: Id) -> Option<Written> {
        let (name, (fewest, longest)) = (&self.model.names[id], self.open_spans[id]?);
        let (target, value) = self.of(id).find_map(|finding| match finding.rule {
            Rule::Sentence(least, most) => {
                let (letters, length) = (
                    spell::alphabet(&self.letters(id)),
                    spell::range(least, most),
                );
                Some((
                    name.clone(),
                    format!("string {letters} \" \" {length} words"),
                ))
            }
            Rule::EndsWith(last, least) => {
                let (length, high) = (
                    spell::range(fewest - 1, longest - 1),
                    spell::number(self.spans[id].1, 0),
                );
                Some((
                    format!("{name}[{length}]"),
                    format!("{least}..{high}, \"{last}\""),
                ))
            }
            _ => None,
        })?;
        Some(Written {
            target,
            value,
            ..Written::default()
        })
    }

    /// The field of `id`, as one line holds it.
    pub fn field(&self, id: Id) -> Written {
        if let Some(written) = self.open_list(id) {
            return written;
        }
        let mut written = Written::default();
        let mut used = Vec::new();
        match self.model.kinds[id] {
            Kind::Text => self.string(id, &mut written, &mut used),
            Kind::Number(_) => self.number(id, &mut written, &mut used),
        }
        let name = &self.model.names[id];
        used.extend(self.model.shape.stated_count(id));
        written.uses_round = (used.iter().flat_map(|formula| formula.ids()))
            .any(|other| matches!(self.model.shape.role(other), Role::Repeat(_)));
        let mut atoms = used.iter().flat_map(|formula| formula.atoms());
        let uses_position = atoms.any(|atom| matches!(atom, Atom::Position | Atom::Element(_)));
        let count = self
            .model
            .shape
            .stated_count(id)
            .map(|count| self.formula(count));
        if let Some((index, size)) = written.value.split_once(' ')
            && let Some(first) = index.strip_prefix("index")
            && count.as_deref() == Some(size)
            && written.modifiers == ["distinct"]
            && written.conditions.is_empty()
        {
            written.value = format!("permutation{first} {size}");
            written.modifiers.clear();
        }
        let has_own_length = ["parents", "permutation"]
            .iter()
            .any(|kind| written.value.starts_with(kind));
        written.target = match self.model.shape.role(id) {
            Role::Array(_) if has_own_length => name.clone(),
            Role::Array(count) if uses_position => {
                format!("{name}[{POSITION} in 1..{}]", self.count(id, count))
            }
            Role::Array(count) => format!("{name}[{}]", self.count(id, count)),
            _ => name.clone(),
        };
        written
    }

    pub fn order(&self, id: Id) -> Option<&'static str> {
        let rules = [Rule::Rising, Rule::Falling, Rule::Distinct];
        match rules.map(|rule| self.keeps(id, &rule)) {
            [true, _, true] => Some("increasing"),
            [true, _, false] => Some("sorted"),
            [false, true, true] => Some("decreasing"),
            [false, true, false] => Some("nonincreasing"),
            [false, false, true] => Some("distinct"),
            [false, false, false] => None,
        }
    }

    pub fn has_order(&self, id: Id) -> bool {
        self.order(id).is_some()
    }

    /// Whether a bound changes along the variable's list.
    pub fn varies(&self, id: Id, formula: Formula) -> bool {
        let shape = &self.model.shape;
        formula.atoms().any(|atom| match atom {
            Atom::Position | Atom::Element(_) | Atom::Lines(_) => true,
            Atom::Value(other) | Atom::Total(other) => {
                let block = shape.block_of(id);
                shape.role(id) == Role::Single && (other == block || shape.block_of(other) == block)
            }
        })
    }

    fn number(&self, id: Id, written: &mut Written, used: &mut Vec<Formula>) {
        let name = &self.model.names[id];
        if let Some(&(formula, _)) = self.compared(id, Relation::Equal).first() {
            used.push(formula);
            written.value = self.formula(formula);
            return;
        }
        if let Some(parents) = self.parents(id) {
            written.value = parents;
            return;
        }
        written.modifiers.extend(self.order(id).map(String::from));
        let mut ends = [Relation::AtLeast, Relation::AtMost].map(|kind| self.end(id, kind));
        let constants = [self.spans[id].0, self.spans[id].1];
        for ((end, sign), constant) in ends.iter_mut().zip([">=", "<="]).zip(constants) {
            used.extend(&end.formulas);
            // The elements of an ordered list share their bounds.
            let is_own = |formula: &mut Formula| self.has_order(id) && self.varies(id, *formula);
            for formula in end.formulas.extract_if(.., is_own) {
                let bound = self.formula(formula);
                written.conditions.push(format!("{name} {sign} {bound}"));
                end.constant = Some(constant);
            }
        }
        self.range(id, &ends, written);
        for finding in self.of(id) {
            self.value_rule(id, &finding.rule, written, used);
        }
        if self.keeps(id - 1, &Rule::AfterPrevious(id)) {
            let before = &self.model.names[id - 1];
            written
                .conditions
                .push(format!("{before} > previous({name})"));
        }
    }

    fn range(&self, id: Id, [low, high]: &[End; 2], written: &mut Written) {
        let range = (
            self.end_text(id, low, "max"),
            self.end_text(id, high, "min"),
        );
        let size = match high.formulas[..] {
            [only] if high.constant.is_none() => only.base().map(|size| (size, only.plus)),
            _ => None,
        };
        let model = self.model;
        let is_position = !model.sizes[id] && model.is_column(id);
        let size = size.filter(|&(size, _)| is_position && model.sizes[size]);
        written.value = match (range.0.as_str(), size) {
            ("1", Some((size, 0))) => format!("index {}", model.names[size]),
            ("0", Some((size, -1))) => format!("index0 {}", model.names[size]),
            _ => spell::range(&range.0, &range.1),
        };
        written.range = Some(range);
    }

    fn parents(&self, id: Id) -> Option<String> {
        let count = self.model.shape.stated_count(id)?;
        let vertices = &self.model.names[count.base().filter(|_| count.plus == -1)?];
        let is_earlier = self.keeps(id, &Rule::Compare(Relation::AtMost, Atom::Position.plus(0)));
        match (self.model.extents[id].low, self.keeps(id, &Rule::FormsTree)) {
            (1, _) if is_earlier => Some(format!("parents {vertices}")),
            (0, _) if is_earlier && self.model.extents[id].at_low > 0 => {
                let earlier = Rule::Compare(Relation::AtMost, Atom::Position.plus(-1));
                self.keeps(id, &earlier)
                    .then(|| format!("parents0 {vertices}"))
            }
            (_, true) => Some(format!("parents {vertices} shuffled")),
            _ => None,
        }
    }

    fn value_rule(&self, id: Id, rule: &Rule, written: &mut Written, used: &mut Vec<Formula>) {
        let name = &self.model.names[id];
        let (low, high) = self.spans[id];
        match *rule {
            Rule::Compare(Relation::Unequal, other) if other == Formula::constant(0) => {
                written.modifiers.push("nonzero".into())
            }
            Rule::Compare(Relation::Unequal, other) => {
                used.push(other);
                let other = self.formula(other);
                written.conditions.push(format!("{name} != {other}"));
            }
            Rule::Residue { .. } | Rule::Prime if low == high => {}
            Rule::Residue {
                modulus: 2,
                remainder,
            } => written
                .modifiers
                .push(["even", "odd"][remainder as usize].into()),
            Rule::Residue { modulus, remainder } => written
                .conditions
                .push(format!("{name} % {modulus} == {remainder}")),
            Rule::Prime => written.modifiers.push("prime".into()),
            Rule::OneOf(ref values)
                if written.value == spell::range(spell::number(low, 0), spell::number(high, 0)) =>
            {
                written.value = format!("{{{}}}", values.join(", "));
                written.range = None;
                written
                    .modifiers
                    .retain(|modifier| ["sorted", "nonincreasing"].contains(&&**modifier));
            }
            Rule::OneOf(ref values) => written
                .conditions
                .push(format!("{name} in {{{}}}", values.join(", "))),
            Rule::DistinctExcept(free)
                if written.modifiers.is_empty()
                    && used.iter().all(|&bound| !self.varies(id, bound)) =>
            {
                written.modifiers.push(format!("distinct except {free}"))
            }
            Rule::NamesEdge(edges) => {
                let [a, u, v] =
                    [id - 1, edges.from, edges.from + 1].map(|id| &self.model.names[id]);
                let either =
                    format!("(({a}, {name}) in ({u}, {v}) or ({name}, {a}) in ({u}, {v}))");
                written.conditions.push(either);
            }
            Rule::NeighboursDiffer => {
                used.push(Atom::Position.plus(0));
                let condition = format!("{name}[{POSITION}] != {name}[{POSITION}-1]");
                written.conditions.push(condition);
            }
            Rule::StartsWith(first) => {
                used.push(Atom::Position.plus(0));
                written
                    .conditions
                    .push(format!("({POSITION} > 1 or {name} == {first})"));
            }
            _ => {}
        }
    }
}
