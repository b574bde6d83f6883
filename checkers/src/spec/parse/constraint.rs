//! `where` and `sum`. Each is attached to the last variable that it mentions,
//! so that it is checked, and met, as soon as that variable has a value.

use super::along::Sight;
use super::expression::relation;
use super::{Parsed, Parser};
use crate::spec::*;

impl Parser {
    /// After `where`. `field` is the variable on whose field it is written.
    pub(super) fn condition(&mut self, field: Option<VariableId>) -> Parsed<()> {
        // The wording takes in the `where`, which a subtask's bound does not have.
        let (start, place) = (self.cursor.position.saturating_sub(1), self.cursor.place());
        let test = self.test()?;
        let wording = self.cursor.wording_since(start);
        for test in conjuncts(self.with_first_occurrences(&test, field)) {
            let mut condition = Condition::new(test, place, &wording);
            condition.is_of_subtask = self.subject.is_some();
            self.require(condition, field)?;
        }
        Ok(())
    }

    /// Attaches the condition to a variable of this block, or to its rounds, or leaves it pending.
    fn require(&mut self, mut condition: Condition, field: Option<VariableId>) -> Parsed<()> {
        let test = self.of_each_value(condition.test);
        let array = field.filter(|&id| self.counts_through(id, &test));
        let test = self.looking_back(test, array);
        let is_elementwise = |&id: &VariableId| {
            let variable = &self.spec.variables[id];
            let is_bare = variable.axes.is_empty() || test.any(|part| *part == Expr::Variable(id));
            is_bare && variable.block == self.block && !matches!(variable.kind, Kind::Counter)
        };
        let mut mentioned = test.variables();
        // A subtask's position is declared after all else.
        mentioned.retain(|&id| !self.spec.variables[id].name.is_empty());
        let owner = array.or(mentioned.last().copied().filter(is_elementwise));
        self.refuse_idle(&test, condition.place)?;
        condition.test = self.without_arrays(test, owner, condition.place)?;
        match (self.sight(&condition.test, owner), owner) {
            (Sight::Behind, None) => self.pending.push(condition),
            (Sight::Behind, Some(id)) => {
                self.tighten(id, &condition.test);
                self.spec.variables[id].conditions.push(condition);
            }
            (sight, _) => self.defer(condition, owner, sight)?,
        }
        Ok(())
    }

    /// Whether the test uses the position in this array.
    fn counts_through(&self, id: VariableId, test: &Expr) -> bool {
        let mut counters = self.spec.variables[id]
            .axes
            .iter()
            .flat_map(|axis| &axis.counter);
        counters.any(|counter| test.variables().contains(&counter.variable))
    }

    /// Turns `x <= limit` and the like into bounds, which generating meets without search.
    fn tighten(&mut self, id: VariableId, test: &Expr) {
        let Some((left, right, gap)) = test.sides() else {
            return;
        };
        let own = Expr::Variable(id);
        let is_own = |side: &Expr| *side == own;
        let is_size =
            |side: &Expr| matches!(side, Expr::Unary(Unary::Abs, inner) if **inner == own);
        let (low, high) = match (left, right) {
            (side, limit) if is_own(side) => (None, Some(limit.clone().plus(-gap))),
            (limit, side) if is_own(side) => (Some(limit.clone().plus(gap)), None),
            (side, limit) if is_size(side) => {
                let low = Expr::Constant(gap).with(Binary::Subtract, limit.clone());
                (Some(low), Some(limit.clone().plus(-gap)))
            }
            _ => return,
        };
        let variable = &self.spec.variables[id];
        let is_unfit = |limit: &Expr| {
            limit.variables().contains(&id)
                || !limit.inspected().is_empty()
                || limit.looks_back().is_some()
                || (!variable.order.is_free() && self.spec.varies(limit, id))
        };
        // Bounds that grew with every condition could nest too deep to evaluate.
        if variable.conditions.len() > 16 || low.iter().chain(&high).any(is_unfit) {
            return;
        }
        let (least, most) = match &mut self.spec.variables[id].kind {
            Kind::Number(number) => (&mut number.low, &mut number.high),
            Kind::Text(Text { length, .. }) => match &mut length.most {
                Some(most) => (&mut length.least, most),
                None => return,
            },
            _ => return,
        };
        if let Some(low) = low {
            *least = least.clone().with(Binary::Max, low);
        }
        if let Some(high) = high {
            *most = most.clone().with(Binary::Min, high);
        }
    }

    /// After `sum`: adds up an amount over every value that this block reads.
    pub(super) fn sum(&mut self, place: Place) -> Parsed<()> {
        let help = "write `sum n <= 2e5`";
        let start = self.cursor.position - 1;
        self.cursor.eat("of");
        let amounts = self.amounts()?;
        let (operator, is_mirrored) = relation(self.cursor.peek())
            .filter(|(operator, _)| *operator != Binary::Unequal)
            .ok_or_else(|| self.cursor.expected("`<=`", help))?;
        self.cursor.take();
        let limit = self.integer()?;
        let wording = self.cursor.wording_since(start);
        if let Some(total) = self.array_total(&amounts) {
            let test = match is_mirrored {
                true => limit.with(operator, total),
                false => total.with(operator, limit),
            };
            let test = self.without_arrays(test, None, place)?;
            let parts = conjuncts(test).into_iter();
            self.pending
                .extend(parts.map(|test| Condition::new(test, place, &wording)));
            return Ok(());
        }
        if operator == Binary::Equal || is_mirrored {
            return Err(place
                .error("only the sum of one array of this block can be fixed or bounded below")
                .with_help(help));
        }
        if limit.variables().last() >= Some(&amounts[0].0) {
            return Err(place
                .error("a sum's limit must be known before what it adds up")
                .with_help("bound the later value instead, as in `k: sum(a)..1e9`"));
        }
        let sum = self.spec.sums.len();
        if sum == MAX_SUMS {
            return Err(place.error(format!("a spec may have at most {MAX_SUMS} sums")));
        }
        let owner = self.sum_owner(amounts[0].0, &limit);
        self.spec.blocks[owner].sums.push(sum);
        self.spec.sums.push(Sum {
            limit: limit.plus(-i128::from(operator == Binary::Less)),
            is_signed: false,
            place,
            wording,
        });
        for (id, amount) in amounts {
            let variable = &mut self.spec.variables[id];
            match !variable.axes.is_empty() && amount.inspected().contains(&id) {
                true => variable.final_tallies.push((sum, amount)),
                false => variable.tallies.push((sum, amount)),
            }
        }
        Ok(())
    }

    /// `sum n` beside a lone `n` can only mean the sum over the rounds of the block.
    fn sum_owner(&self, id: VariableId, limit: &Expr) -> BlockId {
        let is_local = |id: VariableId| self.spec.variables[id].block == self.block;
        let is_lone = is_local(id) && self.spec.variables[id].axes.is_empty();
        match self.spec.blocks[self.block].parent {
            Some(parent) if is_lone && !limit.variables().into_iter().any(is_local) => parent,
            _ => self.block,
        }
    }

    /// The total, when what is added up is one array of numbers in this block.
    fn array_total(&self, amounts: &[(VariableId, Expr)]) -> Option<Expr> {
        let [(_, Expr::Variable(id))] = *amounts else {
            return None;
        };
        let variable = &self.spec.variables[id];
        let is_array = !variable.axes.is_empty() && variable.number().is_some();
        (is_array && variable.block == self.block).then_some(Expr::Summary(Summary::Sum, id))
    }

    fn amounts(&mut self) -> Parsed<Vec<(VariableId, Expr)>> {
        let place = self.cursor.place();
        let mut amounts = Vec::new();
        let is_end = |token: &super::Token| relation(token).is_some() || token.ends_statement();
        self.for_each_meaning(is_end, |parser, id| {
            let amount = parser.term()?;
            if amount.places > 0 {
                return Err(place.error("only whole numbers can be added up"));
            }
            if amount.expr.variables().last() == Some(&id) {
                parser.refuse_partial_amount(&amount.expr, id, place)?;
                amounts.push((id, parser.without_arrays(amount.expr, Some(id), place)?));
            }
            Ok(())
        })?;
        if amounts.is_empty() {
            return Err(place
                .error("this adds up nothing that its block reads")
                .with_help("put `sum n <= 2e5` after the `repeat` that declares `n`"));
        }
        Ok(amounts)
    }

    /// Parses the next tokens once in the scope of each variable that they may end with:
    /// those declared anywhere in this block. It is enough for one reading to work.
    pub(super) fn for_each_meaning(
        &mut self,
        is_end: impl Fn(&super::Token) -> bool,
        mut parse: impl FnMut(&mut Self, VariableId) -> Parsed<()>,
    ) -> Parsed<()> {
        let rest = self.cursor.rest().iter();
        let tokens: Vec<_> = rest.take_while(|token| !is_end(token)).collect();
        let mut candidates: Vec<_> = (self.spec.variables.iter().enumerate())
            .filter(|(_, variable)| {
                self.spec.is_within(variable.block, self.block)
                    && !matches!(variable.kind, Kind::Counter)
                    && tokens.iter().any(|token| token.is(&variable.name))
            })
            .map(|(id, _)| Some(id))
            .collect();
        if candidates.is_empty() {
            candidates.push(self.spec.variables.len().checked_sub(1));
        }
        let (start, scope) = (self.cursor.position, self.scope);
        let mut outcome = Err(self.cursor.expected("a name", "declare it earlier"));
        for id in candidates.into_iter().flatten() {
            (self.cursor.position, self.scope) = (start, Some(id));
            match parse(self, id) {
                Ok(()) => outcome = Ok(self.cursor.position),
                Err(error) => outcome = outcome.or(Err(error)),
            }
        }
        self.scope = scope;
        self.cursor.position = outcome?;
        Ok(())
    }
}

/// The parts that must all hold. A plain `==` becomes `<=` and `>=`, which can be searched for.
fn conjuncts(test: Expr) -> Vec<Expr> {
    let is_smooth = test.is_smooth();
    match test {
        Expr::Binary(Binary::And, left, right) => [conjuncts(*left), conjuncts(*right)].concat(),
        Expr::Binary(Binary::Equal, left, right) if is_smooth => vec![
            left.clone().with(Binary::AtMost, *right.clone()),
            right.with(Binary::AtMost, *left),
        ],
        test => vec![test],
    }
}
