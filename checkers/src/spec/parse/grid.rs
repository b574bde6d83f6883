//! `grid h, w of ...` and the rules in its braces.

use super::tokens::Class;
use super::{Parsed, Parser, unknown_word};
use crate::spec::*;

const RULES: [&str; 5] = ["count", "border", "at", "symmetric", "diagonal"];

impl Parser {
    pub(super) fn grid(&mut self, place: Place) -> Parsed<()> {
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
        if self.cursor.peek().is("{") {
            self.braces(|parser| {
                while parser.has_statement() {
                    parser.grid_rule(&cells, &mut rules)?;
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
        variable.table = rules;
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
        self.cursor.eat(",");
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
