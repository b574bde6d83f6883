//! A spec as a C++ validator that needs no Whittle. It mirrors [`super::read`].

mod expression;
mod table;

use self::expression::{expr, extent, quoted};
use super::*;

/// `subtasks` are the names that `--group` takes, each with its own spec.
pub fn standalone_validator(whole: &Spec, subtasks: &[(&str, &Spec)]) -> String {
    let mut code = Code {
        spec: whole,
        text: include_str!("prelude.hpp").to_owned(),
        depth: 0,
    };
    for (position, &(_, spec)) in subtasks.iter().enumerate() {
        code.function(&format!("read_subtask_{position}"), spec);
    }
    code.function("read_whole", whole);
    code.line("");
    code.braced(
        "static void read_input(const std::string& group)",
        "",
        |code| {
            for (position, (name, _)) in subtasks.iter().enumerate() {
                let name = quoted(name);
                code.line(format!(
                    "if (group == {name}) return read_subtask_{position}();"
                ));
            }
            code.line("(void)group;");
            code.line("read_whole();");
        },
    );
    code.text
}

struct Code<'a> {
    spec: &'a Spec,
    text: String,
    depth: usize,
}

impl<'a> Code<'a> {
    fn line(&mut self, line: impl AsRef<str>) {
        self.text += &format!("{}{}\n", "    ".repeat(self.depth), line.as_ref());
    }

    fn braced(&mut self, before: impl AsRef<str>, after: &str, body: impl FnOnce(&mut Self)) {
        self.line(format!("{} {{", before.as_ref()).trim_start());
        self.depth += 1;
        body(self);
        self.depth -= 1;
        self.line(format!("}}{after}"));
    }

    fn require(&mut self, test: impl AsRef<str>, rule: impl AsRef<str>) {
        self.line(format!(
            "require({}, {});",
            test.as_ref(),
            quoted(rule.as_ref())
        ));
    }

    fn function(&mut self, name: &str, spec: &'a Spec) {
        self.spec = spec;
        self.line("");
        self.braced(format!("static void {name}()"), "", |code| {
            code.line(format!(
                "std::vector<Variable> v({});",
                spec.variables.len()
            ));
            code.line(format!("std::vector<Int> totals({});", spec.sums.len()));
            code.block(ROOT);
        });
    }

    fn block(&mut self, id: BlockId) {
        let block = &self.spec.blocks[id];
        for sum in &block.sums {
            self.line(format!("totals[{sum}] = 0;"));
        }
        for statement in &block.statements {
            match statement {
                Statement::Line(fields) => {
                    fields.iter().for_each(|field| self.field(field));
                    self.line("end_line();");
                }
                Statement::Table(id) => self.braced("", "", |code| code.table(*id)),
                Statement::Repeat(repeat) => self.braced("", "", |code| code.repeat(repeat)),
                Statement::OneOf(alternatives) => self.one_of(alternatives),
                Statement::Where(condition) => self.condition(condition),
            }
        }
    }

    fn condition(&mut self, condition: &Condition) {
        let test = format!("holds([&] {{ return {}; }})", expr(&condition.test));
        self.require(test, format!("the input breaks `{}`", condition.wording));
    }

    fn field(&mut self, field: &Field) {
        match *field {
            Field::Literal(ref token) => {
                self.require(
                    format!("token() == {}", quoted(token)),
                    format!("expected {token}"),
                );
            }
            Field::Variable(id) if self.spec.variables[id].axes.is_empty() => self.element(id),
            Field::Variable(id) => self.braced("", "", |code| code.array(id)),
        }
    }

    /// A loop whose variable is `index`. `is_over` ends a list whose length is not stated.
    fn each(&mut self, list: &Extent, index: &str, is_over: &str, body: impl FnOnce(&mut Self)) {
        self.line(format!("const Extent {index}s = {};", extent(list)));
        let head =
            format!("for (Int {index} = 0; {index}s.continues({index}, {is_over}); ++{index})");
        self.braced(head, "", |code| {
            if let Some(Counter { variable, first }) = &list.counter {
                code.line(format!(
                    "v[{variable}].value = add({}, {index});",
                    expr(first)
                ));
            }
            body(code);
        });
    }

    fn open_list(&mut self, id: VariableId) {
        let first = match self.spec.variables[id].axes.as_slice() {
            [axis] if let Some(counter) = &axis.counter => expr(&counter.first),
            _ => "1".into(),
        };
        self.line(format!("v[{id}].restart(), v[{id}].open({first});"));
    }

    fn keep(&mut self, id: VariableId) {
        if self.spec.variables[id].is_inspected {
            self.line(format!("v[{id}].keep(v[{id}].value);"));
        }
    }

    fn array(&mut self, id: VariableId) {
        let variable = &self.spec.variables[id];
        let tree = (variable
            .number()
            .and_then(|number| number.reference.as_ref()))
        .filter(|reference| reference.role == Role::Parent { shuffled: true });
        self.open_list(id);
        if tree.is_some() {
            self.line("Edges edges;");
        }
        self.each(&variable.axes[0], "item", "at_line_end()", |code| {
            code.element(id);
            if matches!(variable.kind, Kind::Text(_)) {
                code.require(
                    format!("v[{id}].value > 0"),
                    "an array holds an empty string",
                );
            }
            code.keep(id);
            if let Some(Reference { first, .. }) = tree {
                code.line(format!(
                    "edges.emplace_back(v[{id}].value - {first}, item + 1);"
                ));
            }
        });
        self.line(format!("v[{id}].is_open = false;"));
        if tree.is_some() {
            self.line(
                "check_graph(edges.size() + 1, edges, {true, true, true, true, true, true});",
            );
        }
    }

    fn element(&mut self, id: VariableId) {
        match &self.spec.variables[id].kind {
            Kind::Text(text) => self.braced("", "", |code| code.string(id, text)),
            _ => {
                self.value(id, "token()");
                self.accept(id);
            }
        }
    }

    /// Reads a number, or a word from `source`.
    fn value(&mut self, id: VariableId, source: &str) {
        let variable = &self.spec.variables[id];
        let read = match &variable.kind {
            Kind::Word(words) => {
                let words: Vec<_> = words.iter().map(|word| quoted(word)).collect();
                format!("word({source}, {{{}}})", words.join(", "))
            }
            _ => format!(
                "number({})",
                variable.number().map_or(0, |number| number.places)
            ),
        };
        self.line(format!("v[{id}].value = {read};"));
    }

    fn accept(&mut self, id: VariableId) {
        let variable = &self.spec.variables[id];
        let name = &variable.name;
        if let Some(Number {
            low, high, wording, ..
        }) = variable.number()
        {
            let test = format!(
                "{} <= v[{id}].value && v[{id}].value <= {}",
                expr(low),
                expr(high)
            );
            self.require(test, format!("{name} is outside {wording}"));
        }
        variable
            .conditions
            .iter()
            .for_each(|condition| self.condition(condition));
        for (sum, amount) in &variable.tallies {
            let Sum { limit, wording, .. } = &self.spec.sums[*sum];
            self.line(format!(
                "totals[{sum}] = add(totals[{sum}], {});",
                expr(amount)
            ));
            self.require(
                format!("totals[{sum}] <= {}", expr(limit)),
                format!("the input breaks `{wording}`"),
            );
        }
        let test = match (&variable.kind, variable.order) {
            (_, order) if order.is_free() => return,
            (Kind::Text(_), _) => format!("v[{id}].seen_strings.insert(found).second"),
            (
                _,
                Order {
                    distinct,
                    direction,
                },
            ) => {
                let sign = direction.map_or(0, |way| if way == Direction::Rising { 1 } else { -1 });
                format!("v[{id}].is_in_order({sign}, {distinct})")
            }
        };
        self.require(test, format!("{name} must be {}", variable.order.name()));
    }

    fn string(&mut self, id: VariableId, text: &Text) {
        let variable = &self.spec.variables[id];
        let name = &variable.name;
        let alphabet = quoted(&String::from_utf8_lossy(&text.alphabet));
        self.line(format!("const Extent length = {};", extent(&text.length)));
        self.line(format!(
            "const std::string found = string_of({alphabet}, length);"
        ));
        self.line(format!("v[{id}].value = found.size();"));
        let fits = format!("length.least <= v[{id}].value && v[{id}].value <= length.most");
        self.require(fits, format!("{name} has the wrong length"));
        if variable.is_inspected && variable.axes.is_empty() {
            self.line(format!("v[{id}].keep_characters(found);"));
        }
        match text.form {
            Form::Plain => {}
            Form::Digits => self.require("found[0] != '0'", format!("{name} starts with 0")),
            Form::Unique => self.require("is_unique(found)", format!("{name} repeats a character")),
            Form::Brackets => {
                self.require(
                    format!("is_balanced(found, {alphabet})"),
                    format!("{name} is not balanced"),
                );
            }
        }
        self.accept(id);
    }

    fn repeat(&mut self, repeat: &Repeat) {
        for id in self.spec.columns(repeat.body) {
            if !self.spec.variables[id].order.is_free() {
                self.line(format!("v[{id}].restart();"));
            }
        }
        if repeat.distinct {
            self.line("std::set<std::string> earlier;");
        }
        if repeat.graph.is_some() {
            self.line("Edges edges;");
        }
        self.each(&repeat.extent, "turn", "at == text.size()", |code| {
            if repeat.distinct {
                code.line("const size_t start = at;");
            }
            code.block(repeat.body);
            if repeat.distinct {
                code.require(
                    "earlier.insert(text.substr(start, at - start)).second",
                    "a round comes twice",
                );
            }
            if let Some(Graph {
                ends: [from, to],
                first,
                ..
            }) = &repeat.graph
            {
                code.line(format!(
                    "edges.emplace_back(v[{from}].value - {first}, v[{to}].value - {first});"
                ));
            }
        });
        if let Some(Graph {
            vertices, rules, ..
        }) = &repeat.graph
        {
            let GraphRules {
                tree,
                simple,
                loopless,
                connected,
                directed,
                acyclic,
            } = rules;
            let rules =
                format!("{{{tree}, {simple}, {loopless}, {connected}, {directed}, {acyclic}}}");
            self.line(format!("check_graph({}, edges, {rules});", expr(vertices)));
        }
    }

    fn one_of(&mut self, alternatives: &[BlockId]) {
        self.braced("do", " while (false);", |code| {
            for &block in alternatives {
                let guard = match code.spec.keyword(block) {
                    Some(keyword) => format!("line_starts_with({}) && ", quoted(keyword)),
                    None => String::new(),
                };
                code.braced(
                    format!("if ({guard}attempt(totals, [&]"),
                    ")) break;",
                    |code| code.block(block),
                );
            }
            code.require("false", "this fits no alternative");
        });
    }
}
