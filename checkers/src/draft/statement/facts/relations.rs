//! The rules in a chain such as `1 <= l_i <= r_i <= n`.

use super::bind::Names;
use super::{Property, Rule, Shape, Sum};
use crate::draft::statement::language::{Chain, FieldId, Function, Name, Operator, Term};

/// Reads the relations of one sentence.
pub struct Relations<'a> {
    pub names: &'a Names<'a>,
    /// The sentence, where its place tells what a name means.
    pub at: Option<usize>,
    pub is_over_cases: bool,
    pub rules: Vec<Rule>,
}

/// `a_1, ..., a_n` as `a`, and `a_1 + ... + a_n` as a sum.
pub fn generalise(terms: &[Term]) -> Vec<Term> {
    match terms.last() {
        Some(last)
            if terms.contains(&Term::Dots)
                && !last.is_constant()
                && terms[0].names().any(|name| !name.subscripts.is_empty()) =>
        {
            vec![any_item(last)]
        }
        _ => terms.iter().map(as_sum).collect(),
    }
}

fn any_item(term: &Term) -> Term {
    match term {
        Term::Name(name) => Term::Name(Name {
            base: name.base.clone(),
            subscripts: vec![Term::name("i"); name.subscripts.len()],
        }),
        _ => term
            .try_map(|part| Some(any_item(part)))
            .unwrap_or(Term::Dots),
    }
}

fn as_sum(term: &Term) -> Term {
    match term {
        Term::Binary(Operator::Add, earlier, last) if earlier.parts().contains(&&Term::Dots) => {
            any_item(last).of(Function::Sum)
        }
        _ => term.clone(),
    }
}

impl Relations<'_> {
    /// Whether all of the chain was understood.
    pub fn chain(&mut self, chain: &Chain) -> bool {
        let mut groups: Vec<_> = chain.groups.iter().map(|group| generalise(group)).collect();
        let mut relations = chain.relations.clone();
        let mut is_understood = true;
        // `1 <= a_1 < a_2 < ... < a_n <= 9` is an order, and `1 <= a_i <= 9`.
        while let Some(dots) = groups.iter().position(|group| group[..] == [Term::Dots]) {
            let base = |group: &Vec<Term>| Some(group[0].names().next()?.base.clone());
            let Some(list) = groups.get(dots + 1).filter(|_| dots > 0).and_then(base) else {
                return false;
            };
            let is_item = |group: &&Vec<Term>| base(group).is_some_and(|own| own == list);
            let start = dots - groups[..dots].iter().rev().take_while(is_item).count();
            let end = dots + groups[dots + 1..].iter().take_while(is_item).count();
            let item = any_item(&groups[end][0]);
            is_understood &=
                start < dots && self.property(&item, Property::Ordered(relations[dots]));
            if start > 0 && relations[start - 1] == Operator::Equal {
                is_understood &= self.link(&groups[start - 1], Operator::Equal, &groups[start]);
                relations[start - 1] = Operator::AtMost;
            }
            if relations.get(end) == Some(&Operator::Equal) {
                is_understood &= self.link(&groups[end], Operator::Equal, &groups[end + 1]);
                relations[end] = Operator::AtMost;
            }
            groups.splice(start..=end, [vec![item]]);
            relations.drain(start..end);
        }
        // `1 <= u != v <= n` bounds both.
        if let [_, Operator::Unequal, _] = relations[..] {
            is_understood &= self.link(&groups[1], Operator::Unequal, &groups[2]);
            let second = groups.remove(2);
            groups[1].extend(second);
            relations.remove(1);
        }
        for (at, &relation) in relations.iter().enumerate() {
            let is_linked = self.link(&groups[at], relation, &groups[at + 1]);
            is_understood &= is_linked;
            // What cannot be compared with its neighbour is still within the ends.
            if !is_linked && matches!(relation, Operator::Less | Operator::AtMost) {
                self.link(&groups[at], Operator::AtMost, &groups[groups.len() - 1]);
                self.link(&groups[0], Operator::AtMost, &groups[at + 1]);
            }
        }
        // In `|s| = |t| = n`, the first needs the last.
        if relations.len() > 1
            && relations
                .iter()
                .all(|relation| *relation == Operator::Equal)
        {
            self.link(&groups[0], Operator::Equal, &groups[groups.len() - 1]);
        }
        is_understood
    }

    fn link(&mut self, left: &[Term], relation: Operator, right: &[Term]) -> bool {
        if relation == Operator::Equal && right.len() > 1 {
            return left.iter().all(|left| self.among(left, right));
        }
        let pairs = left
            .iter()
            .flat_map(|left| right.iter().map(move |right| (left, right)));
        pairs
            .take(100)
            .filter(|(left, right)| !self.pair(left, relation, right))
            .count()
            == 0
    }

    pub fn pair(&mut self, left: &Term, relation: Operator, right: &Term) -> bool {
        match (left, relation, right) {
            (_, Operator::In, Term::List(items)) => self.among(left, items),
            (_, Operator::Equal, Term::Literal(_)) => self.among(left, std::slice::from_ref(right)),
            (Term::Call(Function::Sum, amount), ..) => self.sum(&amount[0], relation, right),
            (.., Term::Call(Function::Sum, amount)) => {
                self.sum(&amount[0], relation.mirrored(), left)
            }
            (Term::List(left), Operator::Unequal, Term::List(right)) => {
                self.unequal_tuples(left, right)
            }
            (Term::Name(one), _, Term::Name(other))
                if one.base == other.base && self.is_one_list(one, other) =>
            {
                self.within_list(one, relation, other)
            }
            (Term::Name(name), Operator::Equal, Term::Integer(_)) if matches!(&name.subscripts[..], [row, column] if row == column && !row.is_constant()) => {
                self.each(left, |id| Rule::Diagonal(id, right.clone()))
            }
            _ if left.is_constant() && right.is_constant() => true,

            _ => self.holds(&left.clone().with(relation, right.clone())),
        }
    }

    pub fn holds(&mut self, condition: &Term) -> bool {
        let readings = self.names.readings(condition, self.at);
        let is_read = !readings.is_empty();
        // A definition, read through itself.
        let is_idle = |term: &Term| matches!(term, Term::Binary(Operator::Equal, left, right) if left == right);
        self.rules.extend(
            readings
                .into_iter()
                .filter(|(_, term)| !is_idle(term))
                .map(|(id, term)| Rule::Holds(id, term)),
        );
        is_read
    }

    fn each(&mut self, term: &Term, rule: impl Fn(FieldId) -> Rule) -> bool {
        let ids = self.names.mentioned(std::slice::from_ref(term), self.at);
        let is_plain = matches!(term, Term::Name(_) | Term::Field(_)) && !ids.is_empty();
        self.rules
            .extend(ids.into_iter().filter(|_| is_plain).map(rule));
        is_plain
    }

    fn property(&mut self, term: &Term, property: Property) -> bool {
        self.each(term, |id| Rule::Is(id, property))
    }

    pub fn among(&mut self, term: &Term, items: &[Term]) -> bool {
        if let [low, .., high] = items
            && items.contains(&Term::Dots)
            && !matches!(low, Term::Literal(_))
        {
            return self.pair(low, Operator::AtMost, term)
                & self.pair(term, Operator::AtMost, high);
        }
        let symbol = |item: &Term| match item {
            Term::Name(name) if self.names.layout.namesakes(name).is_empty() => {
                Some(Term::Literal(name.base.clone()))
            }
            Term::Dots => Some(Term::Dots),
            _ => item.is_constant().then(|| item.clone()),
        };
        match items.iter().map(symbol).collect::<Option<Vec<_>>>() {
            Some(items) => self.each(term, |id| Rule::Among(id, items.clone())),
            None => false,
        }
    }

    fn sum(&mut self, amount: &Term, relation: Operator, limit: &Term) -> bool {
        let readings = self.names.readings(amount, self.at).into_iter();
        let sums: Vec<_> = readings
            .filter_map(|(field, amount)| {
                let limit = self.names.seen_from(field, limit)?;
                let is_over_cases = self.is_over_cases;
                Some(Rule::Sum(Sum {
                    field,
                    amount,
                    relation,
                    limit,
                    is_over_cases,
                }))
            })
            .collect();
        let is_read = !sums.is_empty();
        self.rules.extend(sums);
        is_read
    }

    fn is_one_list(&self, one: &Name, other: &Name) -> bool {
        let varies = |name: &Name| {
            name.subscripts
                .last()
                .is_some_and(|last| !last.is_constant())
        };
        varies(one)
            && varies(other)
            && self.names.meant(one, self.at) == self.names.meant(other, self.at)
    }

    /// `a_i != a_j`, `a_i < a_{i+1}` or `a_{i,j} = a_{j,i}`.
    fn within_list(&mut self, one: &Name, relation: Operator, other: &Name) -> bool {
        let whole = any_item(&Term::Name(one.clone()));
        let ([same @ .., index], [other_same @ .., other_index]) =
            (&one.subscripts[..], &other.subscripts[..])
        else {
            return false;
        };
        if same != other_same {
            let letters = |name: &Name| {
                name.subscripts
                    .iter()
                    .all(|letter| letter.as_name().is_some())
            };
            if relation == Operator::Unequal
                && letters(one)
                && letters(other)
                && !other.subscripts.contains(index)
            {
                return self.property(&whole, Property::Distinct);
            }
            let is_mirrored = one.subscripts.iter().eq(other.subscripts.iter().rev());
            return is_mirrored
                && relation == Operator::Equal
                && self.property(&whole, Property::Symmetric);
        }
        let ((letter, offset), (other_letter, other_offset)) =
            (index.split_offset(), other_index.split_offset());
        let onward = match other_offset.saturating_sub(offset) {
            _ if letter != other_letter => {
                return relation == Operator::Unequal && self.property(&whole, Property::Distinct);
            }
            1 => relation,
            -1 => relation.mirrored(),
            _ => return false,
        };
        if onward != Operator::Unequal {
            return self.property(&whole, Property::Ordered(onward));
        }
        let at = |index| {
            Term::Name(Name {
                base: one.base.clone(),
                subscripts: vec![index],
            })
        };
        self.holds(&at(Term::name("i")).with(onward, at(Term::name("i").plus(-1))))
    }

    fn unequal_tuples(&mut self, left: &[Term], right: &[Term]) -> bool {
        let fields = |terms| self.names.mentioned(terms, self.at);
        let (ids, mut others) = (fields(left), fields(right));
        if ids == others && !ids.is_empty() {
            self.rules.push(Rule::DistinctRounds(ids));
            return true;
        }
        others.reverse();
        if ids == others && ids.len() == 2 {
            self.rules
                .extend([Shape::NoParallelEdges, Shape::Undirected].map(Rule::Graph));
            return true;
        }
        let differences = left
            .iter()
            .zip(right)
            .map(|(left, right)| left.clone().with(Operator::Unequal, right.clone()));
        let any = differences.reduce(|one, other| one.with(Operator::Or, other));
        any.is_some_and(|any| self.holds(&any))
    }

    /// One chain or the other; with `is_implied`, the second wherever the first holds.
    pub fn either(&mut self, one: &Chain, other: &Chain, is_implied: bool) -> bool {
        if let ([left, value], [same, other_value]) = (&one.groups[..], &other.groups[..])
            && left == same
            && !is_implied
            && [&one.relations, &other.relations]
                .iter()
                .all(|relations| relations[..] == [Operator::Equal])
        {
            return self.link(left, Operator::Equal, &[&value[..], other_value].concat());
        }
        // `u_i != u_j or v_i != v_j`
        let differing = |chain: &Chain| match (&chain.groups.concat()[..], &chain.relations[..]) {
            ([Term::Name(one), Term::Name(other)], [Operator::Unequal])
                if one.base == other.base && self.is_one_list(one, other) =>
            {
                self.names.meant(one, self.at).pop()
            }
            _ => None,
        };
        if let (Some(one), Some(other), false) = (differing(one), differing(other), is_implied) {
            self.rules.push(Rule::DistinctRounds(vec![one, other]));
            return true;
        }
        // `1 <= a <= n or a = -1`
        for (range, exception) in [(one, other), (other, one)] {
            if let ([low, own, high], [same, value], false) = (
                &range.groups.concat()[..],
                &exception.groups.concat()[..],
                is_implied,
            ) && own == same
                && exception.relations == [Operator::Equal]
                && value
                    .integer()
                    .zip(low.integer())
                    .is_some_and(|(value, low)| value < low)
            {
                let gap = low.clone().with(range.relations[0], own.clone());
                let is_read = self.holds(&gap.with(
                    Operator::Or,
                    own.clone().with(Operator::Equal, value.clone()),
                ));
                return is_read
                    & self.pair(value, Operator::AtMost, own)
                    & self.pair(own, range.relations[1], high);
            }
        }
        let both = condition(one, is_implied).zip(condition(other, false));
        both.is_some_and(|(one, other)| self.holds(&one.with(Operator::Or, other)))
    }
}

/// A chain as one condition, or its negation.
fn condition(chain: &Chain, is_negated: bool) -> Option<Term> {
    use Operator::*;
    let mut links = Vec::new();
    for (groups, &relation) in chain.groups.windows(2).zip(&chain.relations) {
        let opposites = [(Less, AtLeast), (AtMost, Greater), (Equal, Unequal)];
        let opposite = opposites
            .into_iter()
            .flat_map(|(one, other)| [(one, other), (other, one)])
            .find(|(own, _)| *own == relation)?
            .1;
        for (left, right) in groups[0]
            .iter()
            .flat_map(|left| groups[1].iter().map(move |right| (left, right)))
        {
            links.push(
                left.clone()
                    .with(if is_negated { opposite } else { relation }, right.clone()),
            );
        }
    }
    let joint = if is_negated { Or } else { And };
    (links.len() <= 12).then(|| {
        links
            .into_iter()
            .reduce(|one, other| one.with(joint, other))
    })?
}
