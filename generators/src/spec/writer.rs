//! Prints an input from values that a [`Source`] gives, keeping them within their
//! bounds as it goes. Shrinking and enumerating both use it, and validate what it prints.

use std::collections::HashSet;

use whittle_checkers::spec::*;

use super::interval::Interval;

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
            Listed::Rounds(repeat) => repeat.graph(),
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
        histories: spec.variables.iter().map(|_| History::default()).collect(),

        text: String::new(),
        limit,
    };
    writer.block(ROOT)?;
    Some(writer.text)
}

pub struct Writer<'a, 'b, S> {
    pub spec: &'a Spec,
    pub source: &'b mut S,
    pub memory: Memory,
    pub histories: Vec<History>,

    pub text: String,
    pub limit: usize,
}

/// An ordered variable's values so far.
#[derive(Default)]
pub struct History {
    pub last: Option<i128>,
    pub used: HashSet<i128>,
    /// The last value that had to move; the next one is likely to go beside it.
    pub moved: Option<i128>,
}

impl<'a, S: Source<'a>> Writer<'a, '_, S> {
    fn block(&mut self, id: BlockId) -> Option<()> {
        let block = &self.spec.blocks[id];
        self.memory.enter(block);
        let mut statements = block.statements.iter();
        statements.try_for_each(|statement| match statement {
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
            Statement::If(choice) => {
                self.source.open(None);
                self.block(self.memory.branch(choice))?;
                self.source.close();
                Some(())
            }
            Statement::Where(condition) => self.memory.holds(condition).then_some(()),
        })?;
        self.memory.leave(block);
        Some(())
    }

    fn line(&mut self, fields: &[Field]) -> Option<()> {
        let mut gluing = Gluing::default();
        for field in fields {
            let start = self.text.len();
            match *field {
                Field::Glue => {}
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
            gluing.after(self.spec, field, &mut self.text, start);
        }
        self.text.push('\n');
        Some(())
    }

    pub fn list(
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

    pub fn elements(
        &mut self,
        id: VariableId,
        axis: &'a Extent,
        item: impl FnMut(&mut Self, usize) -> Option<()>,
    ) -> Option<()> {
        self.histories[id] = History::default();
        self.memory.open(id, &self.spec.variables[id].axes).ok()?;
        self.list(axis, Listed::Items(id), item)?;
        self.memory.close(id);
        Some(())
    }

    fn repeat(&mut self, repeat: &'a Repeat) -> Option<()> {
        for id in self.spec.columns(repeat.body) {
            self.histories[id] = History::default();
        }
        self.memory.open_columns(self.spec, repeat).ok()?;
        self.list(&repeat.extent, Listed::Rounds(repeat), |writer, _| {
            writer.source.open(None);
            writer.block(repeat.body)?;
            writer.source.close();
            writer.memory.keep_round(&writer.spec.blocks[repeat.body]);
            Some(())
        })?;
        let broken = self.memory.close_columns(self.spec, repeat);
        broken.is_none().then_some(())
    }

    /// Ends a walk as soon as it passes a sum, which spares enumerating all that would follow.
    pub fn tally(&mut self, variable: &Variable) -> Option<()> {
        variable.tallies.iter().try_for_each(|(sum, amount)| {
            let to_limit = self.memory.add(self.spec, *sum, amount).ok()?;
            (to_limit.is_le() || self.spec.sums[*sum].is_signed).then_some(())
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
