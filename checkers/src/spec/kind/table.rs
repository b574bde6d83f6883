//! Matrices, and `grid h, w of ...` with the rules in its braces.

use crate::spec::parse::{Class, Parsed, Parser, unknown_word};
use crate::spec::read::{MAX_EMPTY_ROUNDS, Read, Reader, fault};
use crate::spec::standalone::{Code, constant};
use crate::spec::*;

#[derive(Debug, Clone, Default)]
pub struct TableRules {
    /// No space between cells, as in a grid.
    pub joined: bool,
    pub symmetric: bool,
    pub diagonal: Option<i128>,
    pub border: Option<i128>,
    pub pins: Vec<Pin>,
    pub counts: Vec<CellCount>,
}

/// A cell whose value is given. Rows and columns count from 1.
#[derive(Debug, Clone)]
pub struct Pin {
    pub row: Expr,
    pub column: Expr,
    pub value: i128,
}

#[derive(Debug, Clone)]
pub struct CellCount {
    pub value: i128,
    pub low: Expr,
    pub high: Expr,
}

/// The cells of a table that its rules leave no choice in.
pub struct FixedCells {
    pub rows: usize,
    pub columns: usize,
    border: Option<i128>,
    diagonal: Option<i128>,
    /// Row and column, counted from 1, and value.
    pins: Vec<[i128; 3]>,
}

impl FixedCells {
    pub fn new(table: &Variable, memory: &Memory) -> Result<Self, Undefined> {
        let pins = table.table.pins.iter().map(|pin| {
            Ok([
                memory.evaluate(&pin.row)?,
                memory.evaluate(&pin.column)?,
                pin.value,
            ])
        });
        Ok(Self {
            rows: memory.extent(&table.axes[0])?.0,
            columns: memory.extent(&table.axes[1])?.0,
            border: table.table.border,
            diagonal: table.table.diagonal,
            pins: pins.collect::<Result<_, _>>()?,
        })
    }

    /// Each value required of a cell, counted from 0, with the rule that requires it.
    pub fn at(&self, row: usize, column: usize) -> impl Iterator<Item = (i128, &'static str)> {
        let is_outer =
            row == 0 || column == 0 || row + 1 == self.rows || column + 1 == self.columns;
        let border = self.border.filter(|_| is_outer);
        let diagonal = self.diagonal.filter(|_| row == column);
        let here = [row as i128 + 1, column as i128 + 1];
        let pins = self.pins.iter().filter(move |pin| pin[..2] == here);
        (border.map(|value| (value, "border")).into_iter())
            .chain(diagonal.map(|value| (value, "diagonal")))
            .chain(pins.map(|pin| (pin[2], "at")))
    }
}

impl TableRules {
    /// The fewest and the most cells of each `count` rule.
    pub fn count_bounds(&self, memory: &Memory) -> Result<Vec<(i128, i128)>, Undefined> {
        let counts = self.counts.iter();
        counts
            .map(|count| Ok((memory.evaluate(&count.low)?, memory.evaluate(&count.high)?)))
            .collect()
    }
}

const RULES: [&str; 6] = ["count", "border", "at", "symmetric", "diagonal", "first"];

impl Parser {
    pub fn grid(&mut self, place: Place) -> Parsed<()> {
        let help = "write `grid h, w of \".\" \"#\"`";
        let rows = self.integer()?;
        self.cursor.expect(",", help)?;
        let columns = self.integer()?;
        self.cursor.expect("of", help)?;
        let cells = self.cells()?;
        let mut rules = TableRules {
            joined: true,
            ..TableRules::default()
        };
        let mut letters = None;
        if self.cursor.peek().is("{") {
            self.braces(|parser| {
                while parser.has_statement() {
                    match parser.cursor.eat("first") {
                        true => letters = Some(parser.integer()?),
                        false => parser.grid_rule(&cells, &mut rules)?,
                    }
                    parser.cursor.eat(",");
                }
                Ok(())
            })?;
        } else if RULES.iter().any(|rule| self.cursor.peek().is(rule)) {
            let error = self.cursor.place().error("a grid's rules go in braces");
            return Err(error.with_help("write `grid h, w of \".\" \"#\" { border \"#\" }`"));
        } else {
            self.end_of_statement()?;
        }
        let is_mirrored = rules.symmetric || rules.diagonal.is_some();
        let is_placed = !rules.counts.is_empty() || !rules.pins.is_empty();
        if is_mirrored && (rows != columns || is_placed) {
            return Err(place
                .error("`symmetric` and `diagonal` need a square grid with no `count` or `at`")
                .with_help("write `grid n, n of ...`"));
        }
        let id = self.declare("grid", place, Kind::Word(cells))?;
        let variable = &mut self.spec.variables[id];
        variable.axes = vec![Extent::exactly(rows), Extent::exactly(columns)];
        (variable.table, variable.letters) = (rules, letters);
        self.push(Statement::Table(id));
        Ok(())
    }

    /// Several quoted texts are a cell each; anything else is an alphabet.
    fn cells(&mut self) -> Parsed<Vec<String>> {
        let place = self.cursor.place();
        let rest = self.cursor.rest().iter();
        let quoted = rest.take_while(|token| matches!(token.class, Class::Quoted(_)));
        let count = quoted.count();
        let after = self.cursor.ahead(count);
        if count < 2 || !(after.ends_statement() || after.is("{")) {
            return self.characters();
        }
        let cells = self.words()?;
        let is_like_the_first = |cell: &String| cell.is_ascii() && cell.len() == cells[0].len();
        if !cells.iter().all(is_like_the_first) {
            return Err(place
                .error("a grid's cells are ASCII and all of one length")
                .with_help("for tokens with spaces between, write `a[h][w]: \"x\" \"yy\"`"));
        }
        Ok(cells)
    }

    fn grid_rule(&mut self, cells: &[String], rules: &mut TableRules) -> Parsed<()> {
        let word = self.cursor.take();
        match word.text.as_str() {
            "symmetric" => rules.symmetric = true,
            "diagonal" => rules.diagonal = Some(self.cell(cells)?),
            "border" => rules.border = Some(self.cell(cells)?),
            "count" => {
                let value = self.cell(cells)?;
                if rules.counts.iter().any(|count| count.value == value) {
                    let error = word.place.error("this cell is counted twice");
                    return Err(error.with_help("keep one `count` for it"));
                }
                self.cursor.expect(":", "write `count \"S\": 1..1`")?;
                let extent = self.plain_extent()?;
                let (high, low) = (extent.upper().clone(), extent.least);
                rules.counts.push(CellCount { value, low, high });
            }
            "at" => {
                let help = "give a row and a column, as in `at 1, 1: \".\"`";
                let row = self.integer()?;
                self.cursor.expect(",", help)?;
                let column = self.integer()?;
                if [&row, &column]
                    .iter()
                    .any(|at| at.constant().is_some_and(|at| at < 1))
                {
                    return Err(word
                        .place
                        .error("rows and columns count from 1")
                        .with_help(help));
                }
                self.cursor.expect(":", help)?;
                let value = self.cell(cells)?;
                rules.pins.push(Pin { row, column, value });
            }
            _ => return Err(unknown_word(&word, "a rule of a grid", &RULES)),
        }
        Ok(())
    }

    fn cell(&mut self, cells: &[String]) -> Parsed<i128> {
        let known = cells
            .iter()
            .position(|cell| self.cursor.peek().class == Class::Quoted(cell.clone()));
        let Some(position) = known else {
            let help = format!(
                "list it after `of`, or write one of \"{}\"",
                cells.join("\" \"")
            );
            return Err(self.cursor.expected("one of the grid's cells", &help));
        };
        self.cursor.take();
        Ok(position as i128)
    }
}

/// What a table's rules need to know while it is read.
struct Progress {
    fixed: FixedCells,
    /// Kept for a symmetric table only.
    cells: Vec<i128>,
    /// How many more cells each of the `count` rules allows, and needs.
    counts: Vec<(i128, i128)>,
}

impl Reader<'_> {
    pub fn table(&mut self, id: VariableId) -> Read<()> {
        let variable = &self.spec.variables[id];
        let fixed = self.defined(FixedCells::new(variable, &self.memory), &variable.name)?;
        let (rows, columns) = (fixed.rows, fixed.columns);
        let counts = self.defined(variable.table.count_bounds(&self.memory), "`count`")?;
        if columns == 0 && rows > self.scanner.text.len() + MAX_EMPTY_ROUNDS {
            return fault(self.scanner.offset, format!("expected {rows} empty lines"));
        }
        let mut progress = Progress {
            fixed,
            cells: Vec::new(),
            counts: counts.iter().map(|&(low, high)| (high, low)).collect(),
        };
        self.open_list(id)?;
        for row in 0..rows {
            self.position = [row, 0];
            self.count(&variable.axes[0], row)?;
            self.record(Piece::Open);
            match &variable.kind {
                Kind::Word(cells) if variable.table.joined && columns > 0 => {
                    self.joined_row(id, cells, &mut progress)?;
                }
                _ => self.spaced_row(id, &mut progress)?,
            }
            self.record(Piece::Close);
            self.end_line()?;
        }
        self.close_list(id)?;
        let rules = variable.table.counts.iter().zip(counts);
        for ((rule, (low, _)), (allowed, needed)) in rules.zip(progress.counts) {
            if needed > 0 || allowed < 0 {
                let (cell, found) = (variable.spelled(rule.value), low - needed);
                return self.fault(format!("the grid has {found} of `{cell}`, but needs {low}"));
            }
        }
        Ok(())
    }

    fn spaced_row(&mut self, id: VariableId, progress: &mut Progress) -> Read<()> {
        for column in 0..progress.fixed.columns {
            self.position[1] = column;
            self.count(&self.spec.variables[id].axes[1], column)?;
            self.separator(id, column)?;
            let value = self.value(id)?;
            self.cell(id, value, progress)?;
        }
        Ok(())
    }

    fn joined_row(
        &mut self,
        id: VariableId,
        cells: &[String],
        progress: &mut Progress,
    ) -> Read<()> {
        let row = self.position[0] + 1;
        let token = self.scanner.token(|| format!("row {row} of the grid"))?;
        let (start, width) = (self.scanner.start, cells[0].len());
        let (found, expected) = (
            token.chars().count(),
            progress.fixed.columns.saturating_mul(width),
        );
        if found != expected {
            let message = format!("row {row} of the grid has {found} characters, not {expected}");
            return fault(start, message);
        }
        for column in 0..progress.fixed.columns {
            let at = column * width;
            (self.position[1], self.scanner.start) = (column, start + at);
            let value = self.word(id, cells, &token[at..token.ceil_char_boundary(at + width)])?;
            self.record(Piece::Value(value));
            self.cell(id, value, progress)?;
        }
        self.write(|clean| clean.push_str(token));
        Ok(())
    }

    fn cell(&mut self, id: VariableId, value: i128, progress: &mut Progress) -> Read<()> {
        let variable = &self.spec.variables[id];
        let [row, column] = self.position;
        let mirrored = (variable.table.symmetric && column < row).then(|| {
            (
                progress.cells[column * progress.fixed.columns + row],
                "symmetric",
            )
        });
        let mut required = progress.fixed.at(row, column).chain(mirrored);
        if let Some((required, rule)) = required.find(|&(required, _)| required != value) {
            let (found, required) = (variable.spelled(value), variable.spelled(required));
            let name = self.name(id);
            return self.fault(format!(
                "{name} is `{found}`, but `{rule}` makes it `{required}`"
            ));
        }
        // The diagonal may lie outside the bounds of the other cells.
        if variable.table.diagonal.is_some() && row == column {
            self.memory.set(id, value);
        } else {
            self.accept(id, value)?;
        }
        self.keep(id);
        if variable.table.symmetric {
            progress.cells.push(value);
        }
        for (rule, (allowed, needed)) in variable.table.counts.iter().zip(&mut progress.counts) {
            if rule.value == value {
                if *allowed <= 0 {
                    return self.fault(format!(
                        "the grid has one `{}` too many",
                        variable.spelled(value)
                    ));
                }
                (*allowed, *needed) = (*allowed - 1, needed.saturating_sub(1));
            }
        }
        Ok(())
    }
}

impl Code<'_> {
    pub fn table(&mut self, id: VariableId) {
        let variable = &self.spec.variables[id];
        let rules = &variable.table;
        self.open_list(id, &variable.axes);
        let counts = rules.counts.len();
        self.line(format!("std::vector<Int> cells, counts({counts});"));
        self.each(&variable.axes[0], "row", "true", |code| {
            let mut source = "token()".to_owned();
            if let (true, Kind::Word(cells)) = (rules.joined, &variable.kind) {
                let (width, columns) = (cells[0].len(), code.expr(&variable.axes[1].least));
                let line = format!("{columns} > 0 ? token() : \"\"");
                code.line(format!("const std::string line = {line};"));
                let fits = format!("Int(line.size()) == multiply({columns}, {width})");
                code.require(fits, "a row has the wrong length");
                source = format!("line.substr(column * {width}, {width})");
            }
            code.each(&variable.axes[1], "column", "true", |code| {
                code.separator(id, "column");
                code.value(id, &source);
                code.cell(id);
            });
            code.line("end_line();");
        });
        self.close_list(id);
        for (position, CellCount { value, low, high }) in rules.counts.iter().enumerate() {
            let cell = variable.spelled(*value);
            let test = self.within(&format!("counts[{position}]"), low, high);
            self.require(test, format!("the grid has the wrong count of {cell}"));
        }
    }

    fn cell(&mut self, id: VariableId) {
        let rules = &self.spec.variables[id].table;
        let mut fixed = Vec::new();
        if let Some(value) = rules.border {
            let here =
                "row == 0 || column == 0 || row + 1 == rows.most || column + 1 == columns.most";
            fixed.push((here.to_owned(), constant(value), "border"));
        }
        if let Some(value) = rules.diagonal {
            fixed.push(("row == column".into(), constant(value), "diagonal"));
        }
        for Pin { row, column, value } in &rules.pins {
            let here = format!(
                "row + 1 == {} && column + 1 == {}",
                self.expr(row),
                self.expr(column)
            );
            fixed.push((here, constant(*value), "at"));
        }
        if rules.symmetric {
            self.line(format!("cells.push_back(v[{id}].value);"));
            let mirror = "cells[column * columns.most + row]";
            fixed.push(("column < row".into(), mirror.into(), "symmetric"));
        }
        for (here, value, rule) in fixed {
            let test = format!("!({here}) || v[{id}].value == {value}");
            self.require(test, format!("a cell breaks `{rule}`"));
        }
        match rules.diagonal {
            Some(_) => self.braced("if (row != column)", "", |code| code.accept(id)),
            None => self.accept(id),
        }
        self.keep(id);
        for (at, CellCount { value, .. }) in rules.counts.iter().enumerate() {
            self.line(format!("counts[{at}] += v[{id}].value == {value};"));
        }
    }
}
