//! Collects the rules that all samples obey, each weighed by how likely it is to be the problem's.

use std::collections::BTreeSet;

use super::compare::{Comparer, stated_length};
use super::formula::{Atom, Formula, Id, Term};
use super::graph;
use super::layout::ROOT;
use super::readings::{INTEGER, Kind, Readings, span};
use super::rule::{Finding, Relation, Rule, Weight, largest_total, letters};
use super::shape::Role;
use super::table::{self, Cells, TableRule};

/// Sizes that add up to less than this need no bound on their total.
const HARMLESS_TOTAL: i128 = 20_000;

pub struct Discovery<'a> {
    seen: &'a Readings<'a>,
    tests: Option<Id>,
    /// Whether a variable counts items, letters or vertices.
    pub sizes: Vec<bool>,
    pub grids: Vec<Option<usize>>,
    pub findings: Vec<Finding>,
}

impl<'a> Discovery<'a> {
    /// `tests` is the block whose rounds are separate tests.
    pub fn new(seen: &'a Readings<'a>, tests: Option<Id>) -> Self {
        let shape = seen.shape;
        let is_size = |id| shape.role(id) == Role::Single && shape.is_count(id);
        let sizes: Vec<_> = (0..shape.variables.len()).map(is_size).collect();
        let mut first = Self::given(seen, tests, sizes.clone());
        first.mark_shared_bounds();
        // That a number counts vertices shows only late, and changes how its rules are weighed.
        let is_new = |id: &Id| first.sizes[*id] && !sizes[*id];
        let mut new = shape.fields().filter(is_new);
        match new.any(|size| {
            shape
                .fields()
                .all(|id| first.length(id).is_none_or(|n| !n.mentions(size)))
        }) {
            true => Self::given(seen, tests, first.sizes),
            false => first,
        }
    }

    /// A number that bounds two neighbouring columns counts what they point at.
    fn mark_shared_bounds(&mut self) {
        let shape = self.seen.shape;
        for id in shape.fields().filter(|&id| {
            shape.is_column(id, self.tests) && shape.variables[id].line.contains(&(id + 1))
        }) {
            let shared = self
                .likeliest_bound(id)
                .filter(|&size| self.likeliest_bound(id + 1) == Some(size));
            if let Some(size) = shared.filter(|&size| {
                self.seen
                    .span(size)
                    .is_some_and(|(_, high)| high <= 1_000_000)
            }) {
                self.sizes[size] = true;
            }
        }
    }

    fn given(seen: &'a Readings<'a>, tests: Option<Id>, sizes: Vec<bool>) -> Self {
        let shape = seen.shape;
        let mut discovery = Self {
            seen,
            tests,
            sizes,
            grids: vec![None; shape.variables.len()],
            findings: Vec::new(),
        };
        let fields = shape.fields().filter(|&id| !seen.values(id).is_empty());
        for id in fields.clone().filter(|&id| seen.kinds[id] == Kind::Text) {
            discovery.text(id);
        }
        for id in fields.clone() {
            if discovery.length(id).is_none() {
                let found = Comparer::find(id, seen, tests, &discovery.sizes);
                discovery.findings.extend(found);
            }
            if seen.kinds[id] != Kind::Text {
                discovery.number(id);
            }
        }
        discovery.forget_lengths_of_words();
        discovery.free_lower_ends();
        for block in shape.repeats() {
            if shape.is_rows(block) && Some(block) != tests {
                discovery.rows(block);
            }
        }
        fields.for_each(|id| discovery.budget(id));
        discovery
    }

    fn offer(&mut self, subject: Id, rule: Rule, weight: Weight) -> bool {
        let holds = rule.holds(subject, self.seen);
        self.findings.extend(holds.then_some(Finding {
            subject,
            rule,
            weight,
        }));
        holds
    }

    /// The `l` of `l <= r <= n` seldom reaches `n`, so it is no rule that it never does.
    fn free_lower_ends(&mut self) {
        let lower_end = |finding: &Finding| match finding.rule {
            Rule::Compare(Relation::AtLeast, bound) if finding.weight > 0.0 => bound.base(),
            _ => None,
        };
        let mut ends: Vec<_> = self.findings.iter().filter_map(lower_end).collect();
        ends.retain(|&id| self.seen.shape.is_column(id, self.tests));
        self.findings.retain(|finding| {
            let is_strict =
                matches!(finding.rule, Rule::Compare(Relation::AtMost, bound) if bound.plus == -1);
            let is_from_one = self
                .seen
                .span(finding.subject)
                .is_some_and(|(low, _)| low > 0);
            !(is_strict && is_from_one && ends.contains(&finding.subject))
        });
    }

    /// A word from a list has no length that a spec could refer to.
    fn forget_lengths_of_words(&mut self) {
        let is_word = |finding: &&Finding| {
            matches!(finding.rule, Rule::OneOf(_)) && self.seen.kinds[finding.subject] == Kind::Text
        };
        let words: Vec<_> = self
            .findings
            .iter()
            .filter(is_word)
            .map(|word| word.subject)
            .collect();
        self.findings.retain(|finding| match finding.rule {
            Rule::Compare(_, bound) => !bound.ids().any(|id| words.contains(&id)),
            Rule::DiffersFrom(other) => !words.contains(&other),
            _ => true,
        });
    }

    /// The stated length of a string.
    fn length(&self, id: Id) -> Option<Formula> {
        let is_text = self.seen.kinds[id] == Kind::Text;
        self.findings.iter().find_map(|finding| match finding.rule {
            Rule::Compare(Relation::Equal, length) if finding.subject == id && is_text => {
                Some(length)
            }
            _ => None,
        })
    }

    /// Whether rules about order make sense: they do not from one test to the next.
    fn is_list(&self, id: Id) -> bool {
        let shape = self.seen.shape;
        let block = shape.block_of(id);
        let is_column = shape.is_rows(block) && Some(block) != self.tests && !self.sizes[id];
        (shape.role(id) != Role::Single || is_column)
            && self.seen.lists(id).iter().any(|(_, list)| list.len() > 1)
    }

    fn number(&mut self, id: Id) {
        if self.is_list(id) {
            self.order(id);
        }
        if self.seen.shape.matrix(id).is_some() {
            self.findings
                .extend(table::find(id, Cells::Matrix, self.seen));
        }
        if self.seen.kinds[id] != INTEGER {
            return;
        }
        let values = self.seen.values(id);
        let kinds: BTreeSet<_> = values.iter().take(5000).copied().collect();
        let (low, high) = self.seen.span(id).unwrap_or_default();
        let variety = kinds.len() as f32;
        if kinds.len() > 1 {
            self.residues(id, &kinds);
            if low >= 2 && high < 1 << 63 {
                let surprise = kinds
                    .iter()
                    .map(|&n| (n as f32).ln().log2().clamp(0.3, 2.0));
                self.offer(id, Rule::Prime, surprise.sum::<f32>() - 6.0);
            }
        }
        if low < 0 && high > 0 {
            let near = values.iter().filter(|value| value.abs() <= 3).count() as f32;
            let nonzero = Rule::Compare(Relation::Unequal, Formula::constant(0));
            self.offer(id, nonzero, near * 0.2 - 3.0);
            if self.is_list(id) {
                self.offer(id, Rule::NotAllNegative, -6.0);
            }
        }
        let gaps = (high - low + 1) as f32 - variety;
        let repeats = values.len() as f32 / variety;
        if (2.0..=6.0).contains(&variety) && gaps >= variety && repeats >= 3.0 && !self.sizes[id] {
            let words = kinds.iter().map(i128::to_string).collect();
            self.offer(id, Rule::OneOf(words), repeats - 6.0);
        }
    }

    fn residues(&mut self, id: Id, kinds: &BTreeSet<i128>) {
        let variety = kinds.iter().filter(|&&value| value != 0).count() as f32;
        // Round numbers are what people write in samples.
        let plain = kinds.iter().filter(|&&value| value % 10 != 0).count() as f32;
        let offers = [
            (100, 0, variety * 1.5 - 7.0),
            (10, 0, variety - 7.0),
            (5, 0, plain * 1.5 - 6.0),
            (3, 0, variety * 1.2 - 6.5),
            (2, 0, plain * 0.8 + (variety - plain) * 0.3 - 5.5),
            (2, 1, variety * 0.8 - 5.5),
        ];
        let bonus = if self.sizes[id] { 0.7 } else { 0.0 };
        for (modulus, remainder, weight) in offers {
            let rule = Rule::Residue { modulus, remainder };
            if self.offer(id, rule, weight + bonus) {
                return;
            }
        }
    }

    fn order(&mut self, id: Id) {
        let (seen, shape) = (self.seen, self.seen.shape);
        let (mut clashes, mut orders, mut neighbours, mut lists) = (0.0, 0.0, 0.0, 0.0);
        for (_, list) in seen.lists(id) {
            let list = &seen.values(id)[list];
            let (low, high) = span(list.iter().copied()).unwrap_or_default();
            let (length, room) = (list.len() as f32, (high - low + 2) as f32);
            let steps = list.windows(2).filter(|pair| pair[0] != pair[1]).count() as f32;
            // 1 2 3 4 is what people write for any list.
            let is_counting = list.windows(2).all(|pair| pair[1] == pair[0] + 1);
            let trust = if is_counting { 0.3 } else { 1.0 };
            clashes += length * (length - 1.0) / 2.0 / room * trust;
            orders += steps * (steps + 1.0).log2() * 0.5 * trust;
            neighbours += (length - 1.0) / room;
            lists += 1.0;
        }
        let is_array = shape.role(id) != Role::Single;
        let is_alone = is_array || shape.variables[id].line.len() == 1;
        let is_first = shape.variables[id].line.start == id;
        let prior = match shape.matrix(id) {
            Some(_) => -3.5,
            None if is_alone => 0.0,
            None if is_first => -1.0,
            None => -2.0,
        };
        let is_rising = self.offer(id, Rule::Rising, prior + orders - 4.5);
        self.offer(id, Rule::Falling, prior + orders - 7.0);
        let lift = if is_rising {
            (orders * 0.3).min(2.5)
        } else {
            0.0
        };
        let is_distinct = self.offer(id, Rule::Distinct, prior + lift + clashes * 0.8 - 2.0);
        if !is_distinct {
            self.offer(id, Rule::NotAllEqual, -6.5);
        }
        if seen.kinds[id] != INTEGER {
            return;
        }
        if is_array && shape.matrix(id).is_none() && shape.stated_count(id).is_some() {
            if !is_distinct && !is_rising {
                self.offer(id, Rule::NeighboursDiffer, neighbours * 0.7 - 6.0);
            }
            let first = seen.values(id)[0];
            if lists > 1.0 && first.abs() <= 1 {
                let share = seen.values(id).iter().filter(|&&n| n == first).count() as f32
                    / seen.values(id).len() as f32;
                let surprise = (-share.log2()).min(1.0) * lists;
                self.offer(id, Rule::StartsWith(first), surprise * 0.5 - 6.5);
            }
            if shape
                .stated_count(id)
                .is_some_and(|n| n.plus == -1 && n.base().is_some())
            {
                self.offer(
                    id,
                    Rule::FormsTree,
                    seen.values(id).len() as f32 * 0.3 - 1.0,
                );
            }
        }
        self.totals(id, lists);
    }

    fn totals(&mut self, id: Id, lists: f32) {
        let (seen, shape) = (self.seen, self.seen.shape);
        let is_array = shape.role(id) != Role::Single;
        let earlier = shape.variables[id].earlier.iter().copied();
        let is_outside = |other: Id| is_array || shape.block_of(other) != shape.block_of(id);
        for other in earlier.filter(|&other| seen.is_single_integer(other) && is_outside(other)) {
            let total = Formula::of(other);
            let is_fixed =
                is_array && self.offer(id, Rule::Total(Relation::Equal, total), lists * 2.5 - 3.5);
            let is_positive = seen.span(id).is_some_and(|(low, _)| low >= 0);
            if !is_fixed && is_positive && !self.sizes[other] {
                let weight = (lists * 0.5).min(8.0) - 5.0;
                self.offer(id, Rule::Total(Relation::AtMost, total), weight);
            }
        }
        let first: i128 = seen.values(id)[seen.lists(id)[0].1.clone()].iter().sum();
        if is_array && lists > 1.0 && [0, 100].contains(&first) {
            let total = Formula::constant(first as usize);
            self.offer(id, Rule::Total(Relation::Equal, total), lists * 2.0 - 4.0);
        }
    }

    fn text(&mut self, id: Id) {
        let (seen, shape) = (self.seen, self.seen.shape);
        let tokens = seen.tokens(id);
        if let Some(length) = stated_length(id, seen) {
            if let Rule::Compare(_, formula) = length.rule {
                let numbers = formula.ids().filter(|&size| seen.is_single_integer(size));
                numbers.for_each(|size| self.sizes[size] = true);
            }
            self.findings.push(length);
        }
        let letters = letters(tokens);
        let alphabet: Vec<_> = letters.iter().map(|&(letter, _)| letter).collect();
        let total: usize = letters.iter().map(|&(_, count)| count).sum();
        self.offer(
            id,
            Rule::Alphabet(alphabet.clone()),
            alphabet_weight(&letters),
        );
        let (shortest, longest) = seen.span(id).unwrap_or_default();
        let words: BTreeSet<_> = tokens.iter().take(5000).copied().collect();
        let repeats = tokens.len() as f32 / words.len() as f32;
        let is_worded = self.length(id).is_none()
            && longest > 1
            && alphabet.len() > 2
            && !alphabet.iter().any(u8::is_ascii_digit);
        if is_worded
            && words.len() <= 8
            && repeats >= 1.5
            && tokens.len() > 3
            && !alphabet.contains(&b'"')
        {
            let words = words.iter().map(|&word| word.into()).collect();
            self.offer(id, Rule::OneOf(words), repeats * 1.5 - 4.0);
        }
        let cells = self.cells(id, shortest == longest && longest > 1);
        if let Cells::Grid(size) = cells {
            self.grids[id] = Some(size);
        }
        if self.is_list(id) {
            let room = (alphabet.len() as f32).powf(total as f32 / tokens.len() as f32);
            let lists = seen
                .lists(id)
                .into_iter()
                .map(|(_, list)| list.len() as f32);
            let clashes: f32 = lists.map(|n| n * (n - 1.0) / 2.0 / room.max(n)).sum();
            let is_picture = alphabet.iter().any(u8::is_ascii_punctuation);
            let prior = if is_picture { -6.0 } else { -1.0 };
            self.offer(id, Rule::Distinct, prior + clashes);
        }
        if longest == 1 {
            return;
        }
        if shape.role(id) == Role::Single {
            self.findings.extend(table::find(id, cells, seen));
        }
        if cells == Cells::Letters {
            self.string_forms(id, &alphabet, total);
        }
        let clashes = seen.values(id).iter().map(|&n| (n * (n - 1)) as f32 / 2.0);
        let clashes = clashes.sum::<f32>() / (alphabet.len() as f32).max(10.0);
        self.offer(id, Rule::NoLetterTwice, clashes - 4.5);
    }

    fn cells(&self, id: Id, is_fixed_length: bool) -> Cells {
        let shape = self.seen.shape;
        let is_row = shape.role(id) == Role::Single && shape.is_whole_row(id);
        let block = shape.block_of(id);
        match self.length(id) {
            _ if !is_row || Some(block) == self.tests => Cells::Letters,
            Some(length) if length.mentions(block) => Cells::Letters,
            Some(Formula {
                term: Term::Times(size @ 2.., _),
                plus: 0,
            }) => Cells::Grid(size as usize),
            Some(_) => Cells::Grid(1),
            None if is_fixed_length => Cells::Grid(1),
            None => Cells::Letters,
        }
    }

    fn string_forms(&mut self, id: Id, alphabet: &[u8], total: usize) {
        let (seen, shape) = (self.seen, self.seen.shape);
        let strings = seen.tokens(id).len() as f32;
        let mut pairs: Vec<&[u8]> = vec![b"()", b"[]", b"{}", b"<>"];
        pairs.retain(|pair| alphabet.contains(&pair[0]));
        self.offer(id, Rule::Brackets(pairs.concat()), strings * 1.5 - 2.0);
        if alphabet.iter().all(u8::is_ascii_digit) && alphabet.len() > 2 && total > 2 {
            self.offer(id, Rule::NoLeadingZero, strings * 0.2 + 1.0);
        }
        let is_twin = |&&other: &&Id| {
            let is_single = shape.role(other) == Role::Single && shape.role(id) == Role::Single;
            is_single
                && seen.kinds[other] == Kind::Text
                && shape.block_of(other) == shape.block_of(id)
        };
        if let Some(&other) = shape.variables[id].earlier.iter().rfind(is_twin) {
            let lengths = seen.values(id).iter().zip(seen.values(other));
            let chances = lengths
                .filter(|(a, b)| a == b)
                .map(|(&length, _)| (alphabet.len() as f32).powf(-(length as f32)).max(0.1));
            self.offer(
                id,
                Rule::DiffersFrom(other),
                chances.sum::<f32>() * 2.0 - 4.2,
            );
        }
    }

    fn rows(&mut self, block: Id) {
        let (seen, shape) = (self.seen, self.seen.shape);
        let found = graph::find(block, seen, |id| self.likeliest_bound(id));
        if let Some(Rule::Graph(edges, _)) = found.first().map(|finding| &finding.rule) {
            // The graph's own rules say all that there is to say of its ends, and it has no `i`.
            self.findings.retain(|finding| {
                let is_in_block = |id| id == block || edges.has_end(id);
                let refers =
                    matches!(finding.rule, Rule::Compare(_, bound) if bound.ids().any(is_in_block));
                !edges.has_end(finding.subject) && !refers
            });
            self.sizes[edges.vertices] = true;
            self.findings.extend(found);
            return;
        }
        let fields = shape.fields_of(block);
        if fields.len() < 2 && shape.role(fields[0]) == Role::Single {
            return;
        }
        let width = |&id: &Id| {
            seen.span(id)
                .map_or(1.0, |(low, high)| (high - low + 2) as f32)
        };
        let room: f32 = fields.iter().map(width).product();
        let runs = seen.runs(block).map(|run| run.len() as f32);
        let pairs: f32 = runs.map(|n| n * (n - 1.0) / 2.0).sum();
        let is_pair = fields.len() == 2 && fields.iter().all(|&id| seen.is_single_integer(id));
        let (prior, clashes) = match is_pair {
            true => (-1.0, pairs / room),
            false => (-3.8, 0.0),
        };
        if pairs > 0.0 && shape.role(fields[0]) == Role::Single {
            let runs = seen.runs(block).count() as f32;
            self.offer(block, Rule::DistinctRounds, prior + clashes + runs * 0.05);
        }
    }

    /// The value outside its block that most likely bounds a column from above.
    fn likeliest_bound(&self, id: Id) -> Option<Id> {
        let shape = self.seen.shape;
        let bounds = self
            .findings
            .iter()
            .filter_map(|finding| match finding.rule {
                Rule::Compare(Relation::AtMost, bound)
                    if finding.subject == id && bound.plus <= 0 =>
                {
                    Some((bound.base()?, finding.weight))
                }
                _ => None,
            });
        let is_outside = |&(other, _): &(Id, Weight)| {
            self.seen.is_single_integer(other) && shape.block_of(other) != shape.block_of(id)
        };
        let best = bounds
            .filter(is_outside)
            .reduce(|a, b| if b.1 > a.1 { b } else { a });
        best.map(|(other, _)| other)
    }

    /// Bounds totals whose parts, each at its largest, would make a far larger input than any sample.
    fn budget(&mut self, id: Id) {
        let (seen, shape) = (self.seen, self.seen.shape);
        let block = shape.block_of(id);
        let is_grid = self.grids[id].is_some();
        let sides = match shape.matrix(id) {
            None if is_grid => shape.stated_count(block).zip(self.length(id)),
            sides => sides,
        };
        let (owner, amount) = match sides.map(|(rows, columns)| (rows.base(), columns.base())) {
            Some((Some(h), Some(w))) if h != w => (
                h.max(w),
                Term::Product(Atom::Value(h), Atom::Value(w)).plus(0),
            ),
            _ if block == ROOT || shape.role(id) != Role::Single => return,
            _ if self.sizes[id] => (id, Formula::of(id)),
            _ if seen.kinds[id] == Kind::Text && self.length(id).is_none() => (id, Formula::of(id)),
            _ => return,
        };
        let largest = |id: Id| seen.span(id).map_or(1, |(_, high)| high);
        let rounds = seen.runs(shape.block_of(owner)).map(|run| run.len()).max();
        let rounds = if shape.block_of(owner) == ROOT {
            None
        } else {
            rounds
        };
        let unbounded = amount
            .ids()
            .map(largest)
            .fold(rounds.unwrap_or(1) as i128, i128::saturating_mul);
        let limit = largest_total(owner, amount, seen);
        if unbounded > limit && unbounded > HARMLESS_TOTAL && limit > HARMLESS_TOTAL / 20 {
            self.offer(owner, Rule::Budget(amount, limit), Weight::INFINITY);
        }
    }
}

/// The odds that no other letter of the same classes may occur.
fn alphabet_weight(letters: &[(u8, usize)]) -> Weight {
    let total: usize = letters.iter().map(|&(_, count)| count).sum();
    let rare = letters.iter().filter(|&&(_, count)| count <= 2).count() as f32;
    let is_run = letters.windows(2).all(|pair| pair[1].0 == pair[0].0 + 1);
    let is_lowercase = letters
        .iter()
        .all(|(letter, _)| letter.is_ascii_lowercase());
    let repeats = (total as f32 / letters.len() as f32).log2();
    let prior = if is_lowercase { -2.0 } else { 0.0 };
    match letters.len() {
        // The digits 1 to 9, or the first letters, may be all that there is.
        7.. if is_run => (repeats * 1.5 - 3.0).max(-2.0),
        7.. => repeats * 1.5 - 6.0 - rare,
        _ => (prior + repeats * 2.0 - 1.5 - rare * 0.7).max(-3.0),
    }
}

impl Finding {
    pub fn table_rule(&self) -> Option<&TableRule> {
        match &self.rule {
            Rule::Table(_, rule) => Some(rule),
            _ => None,
        }
    }
}
