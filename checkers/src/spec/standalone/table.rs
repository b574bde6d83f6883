//! Matrices and grids, in C++.

use super::Code;
use super::expression::{constant, expr};
use crate::spec::*;

impl Code<'_> {
    pub(super) fn table(&mut self, id: VariableId) {
        let variable = &self.spec.variables[id];
        let rules = &variable.table;
        self.open_list(id);
        self.line(format!(
            "std::vector<Int> cells, counts({});",
            rules.counts.len()
        ));
        self.each(&variable.axes[0], "row", "true", |code| {
            let mut source = "token()".to_owned();
            if let (true, Kind::Word(cells)) = (rules.joined, &variable.kind) {
                let (width, columns) = (cells[0].len(), expr(&variable.axes[1].least));
                code.line(format!(
                    "const std::string line = {columns} > 0 ? token() : \"\";"
                ));
                code.require(
                    format!("Int(line.size()) == multiply({columns}, {width})"),
                    "a row has the wrong length",
                );
                source = format!("line.substr(column * {width}, {width})");
            }
            code.each(&variable.axes[1], "column", "true", |code| {
                code.value(id, &source);
                code.cell(id);
            });
            code.line("end_line();");
        });
        self.line(format!("v[{id}].is_open = false;"));
        for (position, CellCount { value, low, high }) in rules.counts.iter().enumerate() {
            let test = format!(
                "{} <= counts[{position}] && counts[{position}] <= {}",
                expr(low),
                expr(high)
            );
            self.require(
                test,
                format!(
                    "the grid has the wrong count of {}",
                    variable.spelled(*value)
                ),
            );
        }
    }

    fn cell(&mut self, id: VariableId) {
        let rules = &self.spec.variables[id].table;
        let mut fixed = Vec::new();
        let border =
            "row == 0 || column == 0 || row + 1 == rows.most || column + 1 == columns.most";
        fixed.extend(
            rules
                .border
                .map(|value| (border.to_owned(), constant(value), "border")),
        );
        fixed.extend(
            rules
                .diagonal
                .map(|value| ("row == column".into(), constant(value), "diagonal")),
        );
        for Pin { row, column, value } in &rules.pins {
            let here = format!("row + 1 == {} && column + 1 == {}", expr(row), expr(column));
            fixed.push((here, constant(*value), "at"));
        }
        if rules.symmetric {
            self.line(format!("cells.push_back(v[{id}].value);"));
            fixed.push((
                "column < row".into(),
                "cells[column * columns.most + row]".into(),
                "symmetric",
            ));
        }
        for (here, value, rule) in fixed {
            self.require(
                format!("!({here}) || v[{id}].value == {value}"),
                format!("a cell breaks `{rule}`"),
            );
        }
        match rules.diagonal {
            Some(_) => self.braced("if (row != column)", "", |code| code.accept(id)),
            None => self.accept(id),
        }
        self.keep(id);
        for (position, count) in rules.counts.iter().enumerate() {
            self.line(format!(
                "counts[{position}] += v[{id}].value == {};",
                count.value
            ));
        }
    }
}
