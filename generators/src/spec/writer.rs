//! Prints an input from values that a [`Source`] gives, keeping them within their
//! bounds as it goes. Shrinking and enumerating both use it, and validate what it prints.

use std::collections::HashSet;

use whittle_checkers::spec::*;

use super::interval::{Interval, outwards};

/// How many neighbours of a value that breaks a condition are tried.
const MAX_REPAIRS: usize = 200;

/// What a list is a list of.
#[derive(Clone, Copy)]
pub enum Listed<'a> {
    /// An array's elements, a string's characters or a table's rows.
    Items(VariableId),
    /// The cells of a table's row.
    Cells,
    Rounds(&'a Repeat),
}

impl<'a> Listed<'a> {
    pub fn graph(self) -> Option<&'a Graph> {
        match self {
            Listed::Rounds(repeat) => repeat.graph.as_ref(),
            _ => None,
        }
    }
}

/// Calls follow the nesting of [`Piece`].
pub trait Source<'a> {
    /// Whether a value that breaks a rule is moved to one that does not, or ends the walk.
    const REPAIRS: bool;

    /// A value of the variable; or, with none, the position of an alternative.
    fn value(&mut self, variable: Option<VariableId>, range: Interval) -> i128;

    /// The length of the list just opened, when the input does not state it.
    fn length(&mut self, range: Interval) -> i128;

    /// With no list, this opens a round or an alternative.
    fn open(&mut self, _list: Option<(&'a Extent, Listed<'a>)>) {}

    /// Comes before each item of a list.
    fn item(&mut self) {}

    fn close(&mut self) {}

    /// The part of a dimension's range to choose from.
    fn limit(&self, _variable: VariableId, range: Interval) -> Interval {
        range
    }
}

/// `None` if the values cannot be made to fit, or the text passes `limit` bytes.
pub fn write<'a>(spec: &'a Spec, source: &mut impl Source<'a>, limit: usize) -> Option<String> {
    let mut writer = Writer {
        spec,
        source,
        memory: Memory::new(spec),
        trails: spec.variables.iter().map(|_| Trail::default()).collect(),
        totals: [0; MAX_SUMS],
        text: String::new(),
        limit,
    };
    writer.block(ROOT)?;
    Some(writer.text)
}

struct Writer<'a, 'b, S> {
    spec: &'a Spec,
    source: &'b mut S,
    memory: Memory,
    trails: Vec<Trail>,
    totals: [i128; MAX_SUMS],
    text: String,
    limit: usize,
}

/// An ordered variable's values so far.
#[derive(Default)]
struct Trail {
    last: Option<i128>,
    used: HashSet<i128>,
    /// The last value that had to move; the next one is likely to go beside it.
    moved: Option<i128>,
}

impl<'a, S: Source<'a>> Writer<'a, '_, S> {
    fn block(&mut self, id: BlockId) -> Option<()> {
        let Block {
            statements, sums, ..
        } = &self.spec.blocks[id];
        sums.iter().for_each(|&sum| self.totals[sum] = 0);
        statements.iter().try_for_each(|statement| match statement {
            Statement::Line(fields) => self.line(fields),
            Statement::Table(id) => self.table(*id),
            Statement::Repeat(repeat) => self.repeat(repeat),
            Statement::OneOf(alternatives) => {
                self.source.open(None);
                let range = Interval::new(0, alternatives.len() as i128 - 1);
                let choice = range.clamp(self.source.value(None, range));
                self.block(alternatives[choice as usize])?;
                self.source.close();
                Some(())
            }
            Statement::Where(condition) => self.memory.holds(condition).then_some(()),
        })
    }

    fn line(&mut self, fields: &[Field]) -> Option<()> {
        for field in fields {
            match *field {
                Field::Literal(ref literal) => next_token(&mut self.text).push_str(literal),
                Field::Variable(id) => match self.spec.variables[id].axes.first() {
                    None => self.element(id)?,
                    Some(axis) => self.elements(id, axis, |writer, _| {
                        writer.element(id)?;
                        writer.memory.keep(id, &writer.spec.variables[id]);
                        Some(())
                    })?,
                },
            }
        }
        self.text.push('\n');
        Some(())
    }

    fn list(
        &mut self,
        extent: &'a Extent,
        listed: Listed<'a>,
        mut item: impl FnMut(&mut Self, usize) -> Option<()>,
    ) -> Option<()> {
        let (least, most) = self.memory.extent(extent).ok()?;
        self.source.open(Some((extent, listed)));
        let range = Interval::new(least as i128, most as i128);
        let length = match extent.most {
            Some(_) if least < most => range.clamp(self.source.length(range)) as usize,
            _ => least,
        };
        (length <= self.limit).then_some(())?;
        for position in 0..length {
            self.memory.count(extent, position).ok()?;
            self.source.item();
            item(self, position)?;
            (self.text.len() <= self.limit).then_some(())?;
        }
        self.source.close();
        Some(())
    }

    fn elements(
        &mut self,
        id: VariableId,
        axis: &'a Extent,
        item: impl FnMut(&mut Self, usize) -> Option<()>,
    ) -> Option<()> {
        self.trails[id] = Trail::default();
        self.memory.open(id, &self.spec.variables[id]).ok()?;
        self.list(axis, Listed::Items(id), item)?;
        self.memory.close(id);
        Some(())
    }

    fn repeat(&mut self, repeat: &'a Repeat) -> Option<()> {
        for id in self.spec.columns(repeat.body) {
            self.trails[id] = Trail::default();
        }
        self.list(&repeat.extent, Listed::Rounds(repeat), |writer, _| {
            writer.source.open(None);
            writer.block(repeat.body)?;
            writer.source.close();
            Some(())
        })
    }

    fn element(&mut self, id: VariableId) -> Option<()> {
        let variable = &self.spec.variables[id];
        let Kind::Text(text) = &variable.kind else {
            let value = self.value(id)?;
            variable.spell(value, next_token(&mut self.text));
            return self.tally(variable);
        };
        let mut characters = Vec::new();
        self.list(&text.length, Listed::Items(id), |writer, position| {
            let first = i128::from(position == 0 && text.form == Form::Digits);
            let range = Interval::new(first, text.alphabet.len() as i128 - 1);
            characters
                .push(text.alphabet[range.clamp(writer.source.value(Some(id), range)) as usize]);
            Some(())
        })?;
        self.memory.set_text(id, variable, &characters);
        if !characters.is_empty() {
            next_token(&mut self.text).push_str(str::from_utf8(&characters).ok()?);
        }
        self.tally(variable)
    }

    /// Ends a walk as soon as it passes a sum, which spares enumerating all that would follow.
    fn tally(&mut self, variable: &Variable) -> Option<()> {
        variable.tallies.iter().try_for_each(|(sum, amount)| {
            self.totals[*sum] =
                self.totals[*sum].checked_add(self.memory.evaluate(amount).ok()?)?;
            (self.totals[*sum] <= self.memory.evaluate(&self.spec.sums[*sum].limit).ok()?)
                .then_some(())
        })
    }

    fn value(&mut self, id: VariableId) -> Option<i128> {
        let variable = &self.spec.variables[id];
        let (low, high) = self.memory.bounds(variable).ok()?;
        (low <= high).then_some(())?;
        let range = self.source.limit(id, Interval::new(low, high));
        let range = range.after(self.trails[id].last, variable.order);
        (!range.is_empty()).then_some(())?;
        let wish = range.clamp(self.source.value(Some(id), range));
        let Self { memory, trails, .. } = self;
        let trail = &mut trails[id];
        let is_scattered = variable.order.distinct && variable.order.direction.is_none();
        let mut fits = |&value: &i128| {
            memory.set(id, value);
            !(is_scattered && trail.used.contains(&value))
                && variable
                    .conditions
                    .iter()
                    .all(|condition| memory.holds(condition))
        };
        let mut value = wish;
        if !fits(&wish) {
            S::REPAIRS.then_some(())?;
            // Towards 0 first.
            let sign = if wish > 0 { -1 } else { 1 };
            let inwards = wish.checked_add(sign).filter(|&next| range.contains(next));
            let starts = [Some(wish), trail.moved].into_iter().flatten();
            let neighbours = starts.flat_map(|start| outwards(range, start).take(MAX_REPAIRS));
            value = inwards.into_iter().chain(neighbours).find(&mut fits)?;
            trail.moved = Some(value);
        }
        trail.last = Some(value);
        if is_scattered {
            trail.used.insert(value);
        }
        Some(value)
    }

    fn table(&mut self, id: VariableId) -> Option<()> {
        let variable = &self.spec.variables[id];
        let rules = &variable.table;
        let fixed = FixedCells::new(variable, &self.memory).ok()?;
        let mut counts = rules.count_bounds(&self.memory).ok()?;
        let mut cells = Vec::new();
        self.elements(id, &variable.axes[0], |writer, row| {
            writer.list(&variable.axes[1], Listed::Cells, |writer, column| {
                let mirrored =
                    (rules.symmetric && column < row).then(|| cells[column * fixed.columns + row]);
                let value = match fixed
                    .at(row, column)
                    .map(|(value, _)| value)
                    .next()
                    .or(mirrored)
                {
                    Some(value) => {
                        writer.source.value(Some(id), Interval::point(value));
                        writer.memory.set(id, value);
                        value
                    }
                    None => writer.value(id)?,
                };
                for (rule, (_, allowed)) in rules.counts.iter().zip(&mut counts) {
                    *allowed -= i128::from(rule.value == value);
                    (*allowed >= 0).then_some(())?;
                }
                cells.extend(rules.symmetric.then_some(value));
                writer.memory.keep(id, variable);
                let text = &mut writer.text;
                variable.spell(value, if rules.joined { text } else { next_token(text) });
                Some(())
            })?;
            writer.text.push('\n');
            Some(())
        })
    }
}

/// The text, ready for one more token.
pub fn next_token(text: &mut String) -> &mut String {
    if text.as_bytes().last().is_some_and(|&last| last != b'\n') {
        text.push(' ');
    }
    text
}
