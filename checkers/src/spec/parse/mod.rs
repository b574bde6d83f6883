//! From a spec's text to a [`Spec`]: statements, blocks and names.

mod along;
mod constraint;
mod expression;
mod field;
mod function;
mod member;
mod order;
mod subscript;

mod subtask;
mod symbol;
mod tokens;

pub use self::field::Target;
pub use self::tokens::{Class, MAX_PLACES, wording};
use self::tokens::{Cursor, Token};
use super::*;
use crate::InputError;
use crate::text::nearest;

const MAX_DEPTH: usize = 12;
const MAX_VARIABLES: usize = 500;
#[rustfmt::skip]
const KEYWORDS: [&str; 14] = [
    "repeat", "tree", "graph", "grid", "one", "sum", "where", "blank", "parents", "parents0",
    "permutation", "permutation0", "polygon", "if",
];

pub type Parsed<T> = Result<T, InputError>;

impl Spec {
    pub fn parse(source: &str) -> Result<Spec, InputError> {
        let mut parser = Parser::new(Spec::default(), tokens::split(source)?);
        parser.spec.blocks.push(Block::default());
        parser.statements()?;
        if parser.cursor.peek().is("}") {
            let error = parser.cursor.place().error("this `}` closes nothing");
            return Err(error.with_help("remove it"));
        }
        if parser.has_no_line(ROOT) {
            return Err(InputError::new(1, 1, "the spec describes no input")
                .with_help("write a line for each line of the input, like `n: 1..100`"));
        }
        parser.spec.finished()
    }

    /// Notes what only the whole spec shows.
    fn finished(mut self) -> Parsed<Spec> {
        for (kind, lines) in self.line_kinds.clone().into_iter().enumerate() {
            let (keyword, body) = (lines.keyword, lines.body);
            let is_of_kind = |&block: &BlockId| {
                self.is_within(block, body) && self.keyword(block) == Some(&keyword)
            };
            let blocks: Vec<_> = (0..self.blocks.len()).filter(is_of_kind).collect();
            let around = self.blocks[body].parent.unwrap_or(ROOT);
            if blocks.is_empty() {
                return Err(lines.place.error(format!(
                    "no alternative of this `repeat` begins with \"{keyword}\""
                )));
            }
            // A subtask's spec has the marks of the whole one already.
            if !self.blocks[around].inner_line_kinds.contains(&kind) {
                self.blocks[around].inner_line_kinds.push(kind);
                blocks
                    .into_iter()
                    .for_each(|block| self.blocks[block].line_kinds.push(kind));
            }
        }
        for block in 0..self.blocks.len() {
            let is_listed =
                |&id: &VariableId| self.is_column(id) && self.variables[id].is_inspected;
            self.blocks[block].listed = self.columns(block).filter(is_listed).collect();
        }
        let ranges = Ranges::declared(&self);
        let tallies = self
            .variables
            .iter()
            .flat_map(|it| it.tallies.iter().chain(&it.final_tallies));
        let falling = tallies.filter(|(_, amount)| ranges.of(&self, amount).low < 0);
        for sum in falling.map(|(sum, _)| *sum).collect::<Vec<_>>() {
            self.sums[sum].is_signed = true;
        }
        Ok(self)
    }
}

#[derive(Default)]
pub struct Parser {
    pub cursor: Cursor,
    pub spec: Spec,
    pub block: BlockId,
    /// The last visible variable.
    pub scope: Option<VariableId>,
    pub depth: usize,
    /// In a subtask's bounds, the variable that the current one is being read for.
    pub subject: Option<VariableId>,
    /// The vertex count, in the body of a `tree` or a `graph` that awaits its `edge`.
    pub vertices: Option<Expr>,
    /// Conditions that wait for the end of their line.
    pub pending: Vec<Condition>,
    /// How many the current expression has had.
    pub operands: usize,
    pub last_symbolic: Option<VariableId>,
}

impl Parser {
    fn new(spec: Spec, tokens: Vec<Token>) -> Self {
        Self {
            cursor: Cursor::new(tokens),
            spec,
            block: ROOT,
            ..Self::default()
        }
    }

    /// Reads up to a `}` or the end.
    pub fn statements(&mut self) -> Parsed<()> {
        while self.has_statement() {
            self.statement()?;
        }
        Ok(())
    }

    pub fn has_statement(&mut self) -> bool {
        while self.cursor.eat(";") {}
        !self.cursor.peek().ends_statement()
    }

    fn statement(&mut self) -> Parsed<()> {
        let place = self.cursor.place();
        let next = self.cursor.ahead(1);
        let is_field = next.is(":") || next.is("[");
        let keyword = KEYWORDS
            .into_iter()
            .find(|keyword| !is_field && self.cursor.eat(keyword));
        if !matches!(keyword, Some("sum" | "where")) {
            self.check_room(place)?;
        }
        match keyword {
            Some("repeat") => return self.repeat(place),
            Some(word @ ("tree" | "graph")) => return self.graph(place, word == "tree"),
            Some("polygon") => return self.polygon(place),
            Some("if") => return self.choice(),
            Some("grid") => return self.grid(place),
            Some("one") => return self.one_of(place),
            Some("sum") => self.sum(place)?,
            Some("where") => self.condition(None)?,
            Some("blank") => self.push(Statement::Line(Vec::new())),
            Some("parents" | "parents0") => self.nameless_list("parent", place)?,
            Some(_) => self.nameless_list("perm", place)?,
            None => self.line()?,
        }
        self.push_pending();
        self.end_of_statement()
    }

    pub fn end_of_statement(&self) -> Parsed<()> {
        if self.cursor.peek().ends_statement() {
            return Ok(());
        }
        let help = "put `,` between the fields of a line, and `;` or a line break between lines";
        Err(self.cursor.expected("the end of the line", help))
    }

    /// Nothing can follow a `repeat` that runs to the end of the input.
    fn check_room(&self, place: Place) -> Parsed<()> {
        let is_open_ended =
            |repeat: &Repeat| repeat.extent.most.is_some() && repeat.extent.until.is_none();
        match self.spec.repeats().any(is_open_ended) {
            true => Err(uncounted_repeat(place)),
            false => Ok(()),
        }
    }

    pub fn push(&mut self, statement: Statement) {
        self.spec.blocks[self.block].statements.push(statement);
    }

    fn push_pending(&mut self) {
        for condition in std::mem::take(&mut self.pending) {
            self.push(Statement::Where(condition));
        }
    }

    /// Parses a new block with `contents`. Its names end with it. `rounds` repeats it.
    pub fn nested(
        &mut self,
        rounds: Option<&Extent>,
        contents: impl FnOnce(&mut Self) -> Parsed<()>,
    ) -> Parsed<BlockId> {
        let place = self.cursor.place();
        let block = self.maybe_empty(rounds, contents)?;
        if self.has_no_line(block) {
            return Err(place
                .error("this block has no line")
                .with_help("describe its lines, or write `blank` for an empty one"));
        }
        Ok(block)
    }

    fn maybe_empty(
        &mut self,
        rounds: Option<&Extent>,
        contents: impl FnOnce(&mut Self) -> Parsed<()>,
    ) -> Parsed<BlockId> {
        if self.depth == MAX_DEPTH {
            return Err(self
                .cursor
                .place()
                .error(format!("blocks are nested more than {MAX_DEPTH} deep"))
                .with_help("flatten the spec"));
        }
        let outer = (self.block, self.scope, self.vertices.clone());
        let block = self.spec.blocks.len();
        self.spec.blocks.push(Block {
            parent: Some(self.block),
            is_repeated: rounds.is_some(),
            counter: rounds.and_then(|it| Some(it.counter.as_ref()?.variable)),
            ..Block::default()
        });
        (self.block, self.vertices) = (block, None);
        self.depth += 1;
        contents(self)?;
        self.depth -= 1;
        (self.block, self.scope, self.vertices) = outer;
        Ok(block)
    }

    fn has_no_line(&self, block: BlockId) -> bool {
        let mut statements = self.spec.blocks[block].statements.iter();
        statements.all(|statement| matches!(statement, Statement::Where(_)))
    }

    pub fn braces(&mut self, contents: impl FnOnce(&mut Self) -> Parsed<()>) -> Parsed<()> {
        while self.cursor.peek().text == "\n" {
            self.cursor.take();
        }
        let place = self.cursor.place();
        self.cursor
            .expect("{", "put the lines in braces, as in `repeat n { x: 1..9 }`")?;
        contents(self)?;
        if self.cursor.eat("}") {
            return Ok(());
        }
        Err(place
            .error("this `{` is never closed")
            .with_help("add `}` after the block's last line"))
    }

    fn repeat(&mut self, place: Place) -> Parsed<()> {
        let scope = self.scope;
        let mut extent = self.extent()?;
        let mut distinct = self.cursor.eat("distinct");
        if self.cursor.eat("until") {
            let line = self
                .cursor
                .eat_quoted()
                .map(|line| line.split_whitespace().collect::<Vec<_>>().join(" "));
            let error = || {
                self.cursor.expected(
                    "the last line, in quotes",
                    "write `repeat 1..100 until \"0 0\" { ... }`",
                )
            };
            extent.until = Some(line.filter(|line| !line.is_empty()).ok_or_else(error)?);
            distinct |= self.cursor.eat("distinct");
        } else if extent.most.is_some() && self.block != ROOT {
            return Err(uncounted_repeat(place));
        }
        let last_line = extent.until.as_deref().map(literals);
        if self.cursor.peek().is_name() {
            let help =
                "only `distinct` and `until` may stand here; order a column as in `x: 1..9 sorted`";
            return Err(self.cursor.expected("`{`", help));
        }

        let body = self.nested(Some(&extent), |parser| parser.braces(Self::statements))?;
        self.scope = scope;
        self.push(Statement::Repeat(Box::new(Repeat {
            place,
            extent,
            body,
            distinct,
            structure: Structure::Plain,
        })));
        if let Some(fields) = last_line {
            self.push(Statement::Line(fields));
        }
        Ok(())
    }

    /// After `if`.
    fn choice(&mut self) -> Parsed<()> {
        let (start, place) = (self.cursor.position, self.cursor.place());
        let test = self.test()?;
        let wording = self.cursor.wording_since(start);
        let test = self.looking_back(test, None);
        if self.sight(&test, None) != along::Sight::Behind {
            return Err(place.error("an `if` can use only what comes before it"));
        }
        let condition = Condition::new(self.without_arrays(test, None, place)?, place, wording);
        let then = self.maybe_empty(None, |parser| parser.braces(Self::statements))?;
        let breaks = self
            .cursor
            .rest()
            .iter()
            .take_while(|token| token.is(";"))
            .count();
        let after = self.cursor.ahead(breaks + 1);
        let has_else = self.cursor.ahead(breaks).is("else") && !after.is(":") && !after.is("[");
        self.cursor.position += if has_else { breaks + 1 } else { 0 };
        let otherwise = self.maybe_empty(None, |parser| match has_else {
            true if parser.cursor.eat("if") => parser.choice(),
            true => parser.braces(Self::statements),
            false => Ok(()),
        })?;
        let blocks = [then, otherwise];
        self.push(Statement::If(Choice { condition, blocks }));
        Ok(())
    }

    fn one_of(&mut self, place: Place) -> Parsed<()> {
        self.cursor
            .expect("of", "write `one of { ... }`, an alternative on each line")?;

        let mut alternatives = Vec::new();
        self.braces(|parser| {
            while parser.has_statement() {
                alternatives.push(parser.nested(None, Self::alternative)?);
            }
            Ok(())
        })?;

        if alternatives.is_empty() {
            return Err(place
                .error("`one of` has no alternative")
                .with_help("write each alternative on a line of its own"));
        }
        self.push(Statement::OneOf(alternatives));
        Ok(())
    }

    fn alternative(&mut self) -> Parsed<()> {
        match self.cursor.peek().is("{") {
            true => self.braces(Self::statements),
            false => self.statement(),
        }
    }

    /// `n`, `1..9` for a count that the input does not state, or `i in 1..n`.
    fn extent(&mut self) -> Parsed<Extent> {
        if !(self.cursor.peek().is_name() && self.cursor.ahead(1).is("in")) {
            return self.plain_extent();
        }
        let name = self.cursor.take();
        self.cursor.take();
        let first = self.integer()?;
        self.cursor.expect("..", "count as in `i in 1..n`")?;
        let last = self.integer()?;
        let before_first = first.clone().plus(-1);
        let mut extent = Extent::exactly(last.with(Binary::Subtract, before_first));
        let variable = self.declare(&name.text, name.place, Kind::Counter)?;
        extent.counter = Some(Counter { variable, first });
        Ok(extent)
    }

    pub fn plain_extent(&mut self) -> Parsed<Extent> {
        let mut extent = Extent::exactly(self.integer()?);
        if self.cursor.eat("..") {
            extent.most = Some(self.integer()?).filter(|most| *most != extent.least);
        }
        Ok(extent)
    }

    pub fn declare(&mut self, name: &str, place: Place, kind: Kind) -> Parsed<VariableId> {
        let id = self.spec.variables.len();
        if id == MAX_VARIABLES {
            return Err(place
                .error(format!("a spec may have at most {MAX_VARIABLES} names"))
                .with_help("use arrays"));
        }
        self.spec.variables.push(Variable {
            name: name.into(),
            place,
            block: self.block,
            previous: self.scope,
            kind,
            ..Variable::default()
        });
        self.scope = Some(id);
        Ok(id)
    }

    fn visible(&self) -> impl Iterator<Item = VariableId> {
        std::iter::successors(self.scope, |&id| self.spec.variables[id].previous)
    }

    pub fn find(&self, token: &Token) -> Option<VariableId> {
        self.visible()
            .find(|&id| token.is_name() && self.spec.variables[id].name == token.text)
    }

    fn unknown(&self, token: &Token) -> InputError {
        if token.class != Class::Name {
            let message = format!("expected a name, found {}", token.described());
            return token.place.error(message);
        }
        let name = token.text.as_str();
        let visible = self.visible().map(|id| &*self.spec.variables[id].name);
        let mut declared = self.spec.variables.iter();
        let help = if declared.any(|variable| variable.name == name) {
            format!("`{name}` is known only inside its block, after its declaration")
        } else if matches!(name, "decimal" | "real" | "float" | "double") {
            "for a decimal, write its places in the bounds: `0.00..1.00`".into()
        } else if let Some(similar) = nearest(name, visible.chain(kind::KINDS)) {
            format!("did you mean `{similar}`?")
        } else if matches!(name, "i" | "j") {
            format!("name the position, as in `a[{name} in 1..n]` or `repeat {name} in 1..n`")
        } else if name.len() == 1 && self.cursor.peek().is("-") {
            "declare it earlier; for letters, write `string a-z 1..10` or `char a-z`".into()
        } else {
            format!("declare it earlier, as in `{name}: 1..100`")
        };
        let message = format!("`{name}` is not declared before this point");
        token.place.error(message).with_help(help)
    }
}

fn uncounted_repeat(place: Place) -> InputError {
    place
        .error("a `repeat` over a range runs to the end of the input, so it must come last")
        .with_help(
            "give its count, as in `n: 1..9; repeat n { ... }`, or its last line: `until \"0\"`",
        )
}

pub fn unknown_word(word: &Token, what: &str, known: &[&str]) -> InputError {
    let help = match nearest(&word.text, known.iter().copied()) {
        Some(similar) => format!("did you mean `{similar}`?"),
        None => format!("choose from {}", known.join(", ")),
    };
    let message = format!("{} is not {what}", word.described());
    word.place.error(message).with_help(help)
}
