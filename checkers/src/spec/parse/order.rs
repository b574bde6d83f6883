//! `distinct`, `sorted` and the like: along an array, down a column, or across several names.

use super::{Parsed, Parser};
use crate::spec::*;

impl Parser {
    /// Orders an array, or a column of a `repeat`.
    pub(super) fn order(&mut self, id: VariableId, order: Order) -> Parsed<()> {
        if order.is_free() {
            return Ok(());
        }
        let variable = &self.spec.variables[id];
        let (name, word) = (&variable.name, order.name());
        let refusal = |message: String, help| Err(variable.place.error(message).with_help(help));
        if variable.axes.is_empty() && !self.spec.blocks[self.block].is_repeated {
            let help = "use it on an array, on several names, or on a field directly in a `repeat`";
            return refusal(
                format!("`{name}` is one value, so it cannot be {word}"),
                help,
            );
        }
        let is_special = matches!(variable.role(), Some(Role::Parent { .. } | Role::Edge))
            || variable.table.symmetric
            || variable.table.diagonal.is_some();
        if is_special || (order.direction.is_some() && variable.axes.len() == 2) {
            return refusal(format!("`{name}` cannot be {word}"), "remove the modifier");
        }
        // Strings that only differ are drawn one by one, so their bounds may change.
        let lengths = variable
            .text()
            .filter(|_| order.direction.is_some())
            .map(|text| [&text.length.least, text.length.upper()]);
        let bounds = variable
            .number()
            .map(|number| [&number.low, &number.high])
            .or(lengths);
        let letters = variable
            .letters
            .iter()
            .filter(|_| order.direction.is_some() || variable.text().is_none());
        if bounds
            .into_iter()
            .flatten()
            .chain(letters)
            .any(|bound| self.spec.varies(bound, id))
        {
            let message = format!("`{name}` is {word}, so its elements need the same bounds");
            return refusal(
                message,
                "give the widest bounds, and the rest after `where`",
            );
        }
        self.spec.variables[id].order = order;
        Ok(())
    }

    /// After `except`.
    pub fn exception(&mut self, kind: &Kind) -> Parsed<Expr> {
        let place = self.cursor.place();
        let value = match kind {
            Kind::Number(number) => Some(self.term()?)
                .filter(|term| term.places <= number.places)
                .map(|term| term.scaled_to(number.places)),
            Kind::Word(words) => self
                .cursor
                .eat_quoted()
                .and_then(|word| words.iter().position(|it| *it == word))
                .map(|at| Expr::Constant(at as i128)),
            Kind::Text(_) | Kind::Counter => None,
        };
        let error = || {
            place
                .error("this is not a number or a word that the list can hold")
                .with_help("write `distinct except 0`")
        };
        self.known(value.ok_or_else(error)?, place)
    }

    pub fn distinct_except(&mut self, id: VariableId, exception: Expr) -> Parsed<()> {
        let is_column = self.spec.is_column(id);
        let variable = &mut self.spec.variables[id];
        if (variable.axes.is_empty() && !is_column) || variable.table.symmetric {
            let message = format!("`{}` cannot be distinct", variable.name);
            return Err(variable
                .place
                .error(message)
                .with_help("use it on an array, or on a field directly in a `repeat`"));
        }
        let wording = match exception.constant() {
            Some(value) => format!("distinct except {}", variable.spelled(value)),
            None => "distinct except".into(),
        };
        let test = Expr::Variable(id)
            .with(Binary::Equal, exception)
            .with(Binary::Or, Expr::IsNew(id));
        variable
            .conditions
            .push(Condition::new(test, variable.place, wording));
        variable.is_inspected = true;
        Ok(())
    }

    /// Spells out `l r: 1..n increasing` as `l: 1..n-1, r: l+1..n`.
    pub fn order_tuple(&mut self, ids: &[VariableId], order: Order) -> Parsed<()> {
        let gap = i128::from(order.distinct);
        for (position, &id) in ids.iter().enumerate() {
            let before = position.checked_sub(1).map(|before| ids[before]);
            let room = gap * (ids.len() - 1 - position) as i128;
            let variable = &mut self.spec.variables[id];
            if let (Kind::Number(number), Some(direction)) = (&mut variable.kind, order.direction) {
                let (near, far, sign) = match direction {
                    Direction::Rising => (&mut number.low, &mut number.high, 1),
                    Direction::Falling => (&mut number.high, &mut number.low, -1),
                };
                *far = far.clone().plus(-sign * room);
                if let Some(before) = before {
                    *near = Expr::Variable(before).plus(sign * gap);
                }
            }
            for &earlier in &ids[..position] {
                if order
                    .direction
                    .map_or(order.distinct, |_| Some(earlier) == before)
                {
                    self.order_pair(earlier, id, order)?;
                }
            }
        }
        Ok(())
    }

    fn order_pair(&mut self, earlier: VariableId, later: VariableId, order: Order) -> Parsed<()> {
        let (left, right) = (Expr::Variable(earlier), Expr::Variable(later));
        let is_text = self.spec.variables[later].text().is_some();
        let (test, sign) = match (order.direction, order.distinct) {
            (None, _) if is_text => (Expr::Same(earlier, later).negated(), "!="),
            (Some(Direction::Rising), true) if is_text => (Expr::Precedes(earlier, later), "<"),
            (Some(Direction::Rising), false) if is_text => {
                (Expr::Precedes(later, earlier).negated(), "<=")
            }
            (Some(Direction::Falling), true) if is_text => (Expr::Precedes(later, earlier), ">"),
            (Some(Direction::Falling), false) if is_text => {
                (Expr::Precedes(earlier, later).negated(), ">=")
            }
            (None, _) => (left.with(Binary::Unequal, right), "!="),
            (Some(Direction::Rising), true) => (left.with(Binary::Less, right), "<"),
            (Some(Direction::Rising), false) => (left.with(Binary::AtMost, right), "<="),
            (Some(Direction::Falling), true) => (right.with(Binary::Less, left), ">"),
            (Some(Direction::Falling), false) => (right.with(Binary::AtMost, left), ">="),
        };
        let Variable { name, place, .. } = self.spec.variables[later].clone();
        let wording = format!("{} {sign} {name}", self.spec.variables[earlier].name);
        let condition = Condition::new(self.without_arrays(test, None, place)?, place, wording);
        self.spec.variables[later].conditions.push(condition);
        Ok(())
    }
}
