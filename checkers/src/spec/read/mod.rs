//! Reads an input against its spec: to validate it, tidy it, or take it apart.

mod scanner;
mod seen;

mod rounds;
mod rules;

use self::scanner::{Fault, Scanner};
pub use self::scanner::{Layout, Read, fault, quote};
use self::seen::Seen;
use super::*;
use crate::InputError;

/// When layout is forgiven, empty lines may be left out, but no input may claim endless ones.
pub const MAX_EMPTY_ROUNDS: usize = 1_000_000;

/// An input as a flat tree. Each array, string, row, round, branch and alternative
/// stands between an `Open` and a `Close`; fixed tokens are left out.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Piece {
    Open,
    Close,
    /// A number; or the position of a word, a character or an alternative among its choices.
    Value(i128),
}

/// What an input reaches of its spec.
#[derive(Debug, Clone, Default)]
pub struct Observed {
    /// For each variable that occurs. A string's values are its lengths.
    pub variables: Vec<Option<Extremes>>,
    /// For each block, whether the input enters it.
    pub blocks: Vec<bool>,
    /// For each sum, whether it meets its limit.
    pub sums: [bool; MAX_SUMS],
    /// The most items in any array, string or `repeat` whose length the input does not state.
    pub longest_uncounted: usize,
}

#[derive(Debug, Clone, Copy)]
pub struct Extremes {
    pub min: i128,
    pub max: i128,
    pub meets_low: bool,
    pub meets_high: bool,
}

impl Spec {
    /// Strict, as a judge is.
    pub fn validate(&self, text: &str) -> Result<Observed, InputError> {
        let reader = Reader::new(self, text, Layout::Strict).run();
        Ok(reader.map_err(|fault| placed(text, &fault))?.observed)
    }

    pub fn pieces(&self, text: &str) -> Result<Vec<Piece>, InputError> {
        let mut reader = Reader::new(self, text, Layout::Strict);
        reader.pieces = Some(Vec::new());
        let reader = reader.run().map_err(|fault| placed(text, &fault))?;
        Ok(reader.pieces.unwrap_or_default())
    }

    /// The valid input that `text` means, forgiving its layout.
    pub fn tidy(&self, text: &str) -> Result<String, InputError> {
        if self.validate(text).is_ok() {
            return Ok(text.to_owned());
        }
        let read = |layout| {
            let mut reader = Reader::new(self, text, layout);
            reader.clean = Some(String::new());
            Ok(reader.run()?.clean.unwrap_or_default())
        };
        let clean = read(Layout::Lines).or_else(|by_lines: Box<Fault>| {
            read(Layout::Tokens).map_err(|by_tokens| match by_tokens.offset > by_lines.offset {
                true => placed(text, &by_tokens),
                false => placed(text, &by_lines),
            })
        })?;
        self.validate(&clean).map(|_| clean)
    }
}

fn placed(text: &str, fault: &Fault) -> InputError {
    InputError::at(text, fault.offset, &fault.message)
}

pub struct Reader<'a> {
    pub spec: &'a Spec,
    pub scanner: Scanner<'a>,
    pub memory: Memory,

    /// For each variable, its earlier elements as far as its order needs them.
    pub seen: Vec<Seen<'a>>,
    /// The row and column, or the position, of the element being read.
    pub position: [usize; 2],
    /// Where each element began, in an array that is checked again.
    starts: Vec<usize>,
    pub observed: Observed,
    pub pieces: Option<Vec<Piece>>,
    pub clean: Option<String>,
    /// Whether the next token of the tidied text has no space before it.
    pub is_clean_glued: bool,
}

impl<'a> Reader<'a> {
    fn new(spec: &'a Spec, text: &'a str, layout: Layout) -> Self {
        Self {
            spec,
            scanner: Scanner::new(text, layout),
            memory: Memory::new(spec),

            seen: vec![Seen::default(); spec.variables.len()],
            position: [0; 2],
            starts: Vec::new(),
            observed: Observed {
                variables: vec![None; spec.variables.len()],
                blocks: vec![false; spec.blocks.len()],
                ..Observed::default()
            },
            pieces: None,
            clean: None,
            is_clean_glued: false,
        }
    }

    fn run(mut self) -> Read<Self> {
        self.block(ROOT)?;
        self.scanner.end_input()?;
        Ok(self)
    }

    pub fn record(&mut self, piece: Piece) {
        if let Some(pieces) = &mut self.pieces {
            pieces.push(piece);
        }
    }

    /// Adds a token to the tidied text.
    pub fn write(&mut self, spell: impl FnOnce(&mut String)) {
        if let Some(clean) = &mut self.clean {
            if !std::mem::take(&mut self.is_clean_glued)
                && !clean.is_empty()
                && !clean.ends_with('\n')
            {
                clean.push(' ');
            }
            spell(clean);
        }
    }

    pub fn end_line(&mut self) -> Read<()> {
        if let Some(clean) = &mut self.clean {
            clean.push('\n');
        }
        self.scanner.end_line()
    }

    /// A fault in the last token.
    pub fn fault<T>(&self, message: impl Into<String>) -> Read<T> {
        fault(self.scanner.start, message)
    }

    /// `what` is the subject of the message when a bound has no value.
    pub fn defined<T>(&self, value: Result<T, Undefined>, what: &str) -> Read<T> {
        value.or_else(|cause| self.fault(format!("the rule for {what} {cause}")))
    }

    fn block(&mut self, id: BlockId) -> Read<()> {
        let block = &self.spec.blocks[id];
        self.memory.enter(block);
        for statement in &block.statements {
            match statement {
                Statement::Line(fields) => self.line(fields)?,
                Statement::Table(id) => self.table(*id)?,
                Statement::Repeat(repeat) => self.repeat(repeat)?,
                Statement::OneOf(alternatives) => self.one_of(alternatives)?,
                Statement::If(choice) => {
                    self.record(Piece::Open);
                    self.block(self.memory.branch(choice))?;
                    self.record(Piece::Close);
                }
                Statement::Where(condition) if self.memory.holds(condition) => {}
                Statement::Where(broken) => {
                    self.fault(format!("the input {}", self.breach(broken)))?
                }
            }
        }
        for (sum, to_limit) in self.memory.signed_sums(self.spec, block) {
            if to_limit.is_gt() {
                let (total, wording) = (self.memory.totals[sum], &self.spec.sums[sum].wording);
                return self.fault(format!("the total is {total}, which breaks `{wording}`"));
            }
            self.observed.sums[sum] |= to_limit.is_eq();
        }
        self.memory.leave(block);
        self.observed.blocks[id] = true;
        Ok(())
    }

    fn line(&mut self, fields: &'a [Field]) -> Read<()> {
        for (position, field) in fields.iter().enumerate() {
            match *field {
                Field::Literal(ref literal) => self.literal(
                    literal,
                    matches!(fields.get(position + 1), Some(Field::Glue)),
                )?,
                Field::Glue => self.glue(),
                Field::Variable(id) if self.spec.variables[id].axes.is_empty() => {
                    self.element(id)?
                }
                Field::Variable(id) => self.array(id)?,
            }
        }
        self.end_line()
    }

    fn array(&mut self, id: VariableId) -> Read<()> {
        let variable = &self.spec.variables[id];
        let axis = &variable.axes[0];
        let (least, most) = self.defined(self.memory.extent(axis), &variable.name)?;
        self.open_list(id)?;
        let mut parents = Vec::new();
        let is_shuffled = variable.role() == Some(Role::Parent { shuffled: true });
        let mut length = 0;
        while length < least || (length < most && self.goes_on(variable, length)) {
            self.separator(id, length)?;
            self.position[0] = length;
            self.count(axis, length)?;
            let before = self.scanner.offset;
            self.element(id)?;
            if self.scanner.offset == before {
                return fault(before, format!("`{}` holds an empty string", variable.name));
            }
            self.keep(id);
            if is_shuffled {
                parents.push((self.memory.get(id), self.scanner.start));
            }
            length += 1;
        }
        self.check_length(axis, length, most)?;
        self.close_list(id)?;
        check_parents(variable, &parents)
    }

    pub fn open_list(&mut self, id: VariableId) -> Read<()> {
        let variable = &self.spec.variables[id];
        self.record(Piece::Open);
        self.seen[id] = Seen::default();
        self.starts.clear();
        let opened = self.memory.open(id, &variable.axes);
        self.defined(opened, &variable.name)
    }

    pub fn keep(&mut self, id: VariableId) {
        let variable = &self.spec.variables[id];
        self.memory.keep(id, variable);
        if !variable.rechecks.is_empty() {
            self.starts.push(self.scanner.start);
        }
    }

    pub fn close_list(&mut self, id: VariableId) -> Read<()> {
        let variable = &self.spec.variables[id];
        self.record(Piece::Close);
        self.memory.close(id);
        if let Some((condition, [row, column])) = self.memory.recheck(id, variable) {
            let width = self.position[1] * (variable.axes.len() - 1) + 1;
            (self.position, self.scanner.start) =
                ([row, column], self.starts[row * width + column]);
            return self.breaks(id, condition);
        }
        let mut tallies = variable.final_tallies.iter();
        tallies.try_for_each(|(sum, amount)| self.tally(id, *sum, amount))
    }

    pub fn count(&mut self, extent: &Extent, position: usize) -> Read<()> {
        let counted = self.memory.count(extent, position);
        self.defined(counted, "a position")
    }

    pub fn check_length(&mut self, extent: &Extent, length: usize, most: usize) -> Read<()> {
        if extent.most.is_some() {
            self.observed.longest_uncounted = self.observed.longest_uncounted.max(length);
        }
        match length > most {
            true => self.fault(format!("at most {most} items may stand here")),
            false => Ok(()),
        }
    }

    /// Takes the first alternative that fits; else reports the one that came furthest.
    fn one_of(&mut self, alternatives: &[BlockId]) -> Read<()> {
        let (scanner, totals) = (self.scanner, self.memory.totals);
        let mut ahead = scanner;
        let next = ahead.token(String::new).ok();
        self.record(Piece::Open);
        let pieces = self.pieces.as_ref().map_or(0, Vec::len);
        let clean = self.clean.as_ref().map_or(0, String::len);
        let mut furthest: Option<Box<Fault>> = None;
        for (position, &block) in alternatives.iter().enumerate() {
            if self
                .spec
                .keyword(block)
                .is_some_and(|keyword| Some(keyword) != next)
            {
                continue;
            }
            self.record(Piece::Value(position as i128));
            let Err(fault) = self.block(block) else {
                self.record(Piece::Close);
                return Ok(());
            };
            if furthest
                .as_ref()
                .is_none_or(|other| fault.offset > other.offset)
            {
                furthest = Some(fault);
            }
            (self.scanner, self.memory.totals) = (scanner, totals);
            self.pieces
                .iter_mut()
                .for_each(|list| list.truncate(pieces));
            self.clean.iter_mut().for_each(|text| text.truncate(clean));
        }
        if let Some(fault) = furthest {
            return Err(fault);
        }
        let keywords = alternatives
            .iter()
            .filter_map(|&block| self.spec.keyword(block));
        let expected = keywords.map(quote).collect::<Vec<_>>().join(" or ");
        let found = quote(self.scanner.token(|| expected.clone())?);
        self.fault(format!("expected {expected}, found {found}"))
    }
}
