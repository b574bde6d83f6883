//! Lines and their fields.

use super::tokens::Token;
use super::{KEYWORDS, Parsed, Parser};
use crate::InputError;
use crate::spec::*;
use crate::text::nearest;

/// A name with its axes, such as `a[n]`.
pub struct Target {
    pub name: String,
    pub place: Place,
    pub axes: Vec<Extent>,
}

impl Parser {
    pub(super) fn line(&mut self) -> Parsed<()> {
        let mut fields = Vec::new();
        loop {
            let place = self.cursor.place();
            if let Some(text) = self.cursor.eat_quoted() {
                fields.extend(literals(&text));
            } else {
                let targets = self.targets()?;
                fields.extend(self.field(targets, place)?);
            }
            if self.cursor.eat("~") {
                fields.push(Field::Glue);
            } else if !self.cursor.eat(",") {
                return self.push_line(fields);
            }
        }
    }

    /// `parents n` or `permutation n` on a line of its own. It gets this name.
    pub(super) fn nameless_list(&mut self, name: &str, place: Place) -> Parsed<()> {
        self.cursor.position -= 1;
        let target = Target {
            name: name.into(),
            place,
            axes: Vec::new(),
        };
        let fields = self.field(vec![target], place)?;
        self.push_line(fields)
    }

    fn push_line(&mut self, fields: Vec<Field>) -> Parsed<()> {
        self.mark_ends(&fields)?;
        for (position, field) in fields.iter().enumerate() {
            let Field::Variable(id) = *field else {
                continue;
            };
            let variable = &self.spec.variables[id];
            let refusal = |rule, help| {
                let message = format!("`{}` {rule}", variable.name);
                Err(variable.place.error(message).with_help(help))
            };
            match variable.axes.as_slice() {
                [_, _] if fields.len() > 1 => {
                    return refusal("needs lines of its own", "put `;` around it");
                }
                [_, _] => {
                    self.push(Statement::Table(id));
                    return Ok(());
                }
                [axis]
                    if axis.most.is_some()
                        && position + 1 < fields.len()
                        && !variable.shows_its_end() =>
                {
                    let help =
                        "give its length, as in `n: 1..9, a[n]: ...`, or end it with a fixed token";
                    return refusal("has no stated length, so it must end its line", help);
                }
                _ => {}
            }
            let is_followed = !matches!(fields.get(position + 1), None | Some(Field::Glue));
            if variable.text().is_some_and(Text::has_spaces)
                && (is_followed || !variable.axes.is_empty())
            {
                return refusal(
                    "may hold spaces, so it must be one string that ends its line",
                    "put `;` after it, or `~` and a mark that it cannot hold",
                );
            }
            let may_vanish = variable.text().is_some_and(|Text { length, .. }| {
                length.most.is_some() && length.least.constant().is_some_and(|least| least < 1)
            });
            if may_vanish && (position + 1 < fields.len() || !variable.axes.is_empty()) {
                let help = "start its length from 1";
                return refusal(
                    "may be empty, so it must be one string that ends its line",
                    help,
                );
            }
        }
        self.push(Statement::Line(fields));
        Ok(())
    }

    /// The names before a colon, and the colon.
    fn targets(&mut self) -> Parsed<Vec<Target>> {
        let first = self.cursor.peek().clone();
        let mut targets = Vec::new();
        while self.cursor.peek().is_name() {
            let Token { text, place, .. } = self.cursor.take();
            let mut axes = Vec::new();
            while axes.len() < 2 && self.cursor.eat("[") {
                axes.push(self.extent()?);
                self.cursor
                    .expect("]", "write an array as `a[n]`, a matrix as `a[n][m]`")?;
            }
            targets.push(Target {
                name: text,
                place,
                axes,
            });
        }
        if targets.is_empty() {
            let help = "write a field like `n: 1..100`, or a fixed token in quotes: `\"1\"`";
            return Err(self.cursor.expected("a name", help));
        }
        match self.cursor.eat(":") {
            true => Ok(targets),
            false => Err(self.missing_colon(&first)),
        }
    }

    fn missing_colon(&self, first: &Token) -> InputError {
        let name = &first.text;
        let help = match nearest(name, KEYWORDS) {
            Some(keyword) if keyword == name => format!("start a new line before `{name}`"),
            Some(keyword) => {
                let error = first.place.error(format!("`{name}` is not a keyword"));
                return error.with_help(format!("did you mean `{keyword}`?"));
            }
            None if self.cursor.peek().is(",") => {
                "names that share bounds have no comma between them: `n m: 1..100`".into()
            }
            None if self.cursor.peek().is("[") => "put `repeat` around a matrix".into(),
            None => format!("give the bounds after a colon, as in `{name}: 1..100`"),
        };
        self.cursor.expected("`:`", &help)
    }

    /// Declares the targets.
    fn field(&mut self, mut targets: Vec<Target>, place: Place) -> Parsed<Vec<Field>> {
        let description = self.description()?;
        for target in targets.iter_mut().filter(|_| description.is_permutation) {
            shape_permutation(target, &description.kind)?;
        }
        let is_tuple = targets.len() > 1 && targets.iter().all(|target| target.axes.is_empty());
        if description.is_pair && !(is_tuple && targets.len() == 2) {
            return Err(place
                .error("this needs two names")
                .with_help("write `l r: range n` or `u v: edge`"));
        }
        let mut ids = Vec::new();
        for target in targets {
            ids.push(self.target(target, &description)?);
        }
        match is_tuple {
            true => self.order_tuple(&ids, description.order)?,
            false => ids
                .iter()
                .try_for_each(|&id| self.order(id, description.order))?,
        }
        if let Some(exception) = &description.exception {
            if is_tuple {
                return Err(place.error("`except` is for one array or column"));
            }
            ids.iter()
                .try_for_each(|&id| self.distinct_except(id, exception.clone()))?;
        }
        if self.cursor.eat("where") {
            self.condition(ids.last().copied())?;
        }
        self.hide_counters(&ids);
        self.joined(&ids, description.separator)
    }

    fn target(&mut self, mut target: Target, description: &Description) -> Parsed<VariableId> {
        let Target { name, place, .. } = &target;
        let is_taken = |id: VariableId| {
            let variable = &self.spec.variables[id];
            variable.name == *name && variable.block == self.block
        };
        if self.visible().any(is_taken) {
            let error = place.error(format!("`{name}` is declared twice"));
            return Err(error.with_help("give this one another name"));
        }
        let table = &description.table;
        let is_square =
            matches!(target.axes.as_slice(), [rows, columns] if rows.least == columns.least);
        if (table.symmetric || table.diagonal.is_some()) && !is_square {
            let error = place.error(format!("`{name}` is not a square matrix"));
            return Err(error.with_help(format!("write `{name}[n][n]`")));
        }
        if target.axes.len() == 2 {
            check_matrix(&target, description)?;
        }
        let mut kind = description.kind.clone();
        if let Kind::Number(number) = &mut kind {
            self.shape_parents(&mut target, number)?;
        }
        let id = self.declare(&target.name, target.place, kind)?;
        let variable = &mut self.spec.variables[id];
        (variable.axes, variable.table) = (target.axes, table.clone());
        variable.letters = description.letters.clone();
        if let Some(number) = variable.number().filter(|_| description.members.len() > 1) {
            let test = Expr::Among(Box::new(Expr::Variable(id)), description.members.clone());
            let condition = Condition::new(test, variable.place, &number.wording);
            variable.conditions.push(condition);
        }
        for (word, place) in &description.properties {
            variable.conditions.push(property(id, word, *place));
        }
        variable.conditions.extend(length_rule(id, variable));
        Ok(id)
    }

    /// An array's counter is known only in its own field.
    fn hide_counters(&mut self, ids: &[VariableId]) {
        let axes = ids.iter().flat_map(|&id| &self.spec.variables[id].axes);
        let counters = axes.filter_map(|axis| Some(axis.counter.as_ref()?.variable));
        for counter in counters.collect::<Vec<_>>() {
            self.spec.variables[counter].name.insert(0, '#');
        }
    }
}

fn check_matrix(target: &Target, description: &Description) -> Parsed<()> {
    let name = &target.name;
    let counter = target.axes[0].counter.as_ref();
    let is_ragged = target.axes.iter().any(|axis| axis.most.is_some())
        || counter.is_some_and(|row| target.axes[1].least.variables().contains(&row.variable));
    if is_ragged || matches!(description.kind, Kind::Text(_)) {
        return Err(target
            .place
            .error(format!(
                "`{name}` must be a full rectangle of numbers or words"
            ))
            .with_help(format!("write `repeat i in 1..n {{ {name}[i]: ... }}`")));
    }
    Ok(())
}
