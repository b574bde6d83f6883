//! A spec as a C++ validator that needs no Whittle. It mirrors [`super::read`].

mod expression;

pub use self::expression::{constant, quoted};
use super::*;

/// C++ that few validators need. Each is included if the validator calls one of its functions.
#[rustfmt::skip]
const EXTRAS: [(&[&str], &str); 4] = [
    (&["narrow("], include_str!("exact.hpp")),
    (&["previous(", "forget(", "is_next_string("], include_str!("lists.hpp")),
    (&["leading_", "longest_of(", "is_before", "uses_first("], include_str!("tokens.hpp")),
    (&["check_reach(", "check_polygon("], include_str!("shapes.hpp")),
];

/// `subtasks` are the names that `--group` takes, each with its own spec.
pub fn standalone_validator(whole: &Spec, subtasks: &[(&str, &Spec)]) -> String {
    let mut code = Code {
        spec: whole,
        ranges: Ranges::declared(whole),
        has_table: Vec::new(),
        text: String::new(),
        depth: 0,
    };
    for (position, &(_, spec)) in subtasks.iter().enumerate() {
        code.function(&format!("read_subtask_{position}"), spec);
    }
    code.function("read_whole", whole);
    code.line("");
    let head = "static void read_input(const std::string& group)";
    code.braced(head, "", |code| {
        for (at, name) in subtasks.iter().map(|(name, _)| quoted(name)).enumerate() {
            code.line(format!("if (group == {name}) return read_subtask_{at}();"));
        }
        code.line("(void)group;");
        code.line("read_whole();");
    });
    let is_used = |names: &[&str]| names.iter().any(|name| code.text.contains(name));
    let extras = EXTRAS.iter().filter(|(names, _)| is_used(names));
    let extras: String = extras.map(|(_, source)| *source).collect();
    [include_str!("prelude.hpp"), &extras, &code.text].concat()
}

pub struct Code<'a> {
    pub spec: &'a Spec,
    ranges: Ranges,
    /// For each variable, whether `lists.hpp` keeps a table of its elements.
    has_table: Vec<bool>,
    text: String,
    depth: usize,
}

impl<'a> Code<'a> {
    pub fn line(&mut self, line: impl AsRef<str>) {
        self.text += &format!("{}{}\n", "    ".repeat(self.depth), line.as_ref());
    }

    pub fn braced(&mut self, before: impl AsRef<str>, after: &str, body: impl FnOnce(&mut Self)) {
        self.line(format!("{} {{", before.as_ref()).trim_start());
        self.depth += 1;
        body(self);
        self.depth -= 1;
        self.line(format!("}}{after}"));
    }

    pub fn require(&mut self, test: impl AsRef<str>, rule: impl AsRef<str>) {
        let (test, rule) = (test.as_ref(), quoted(rule.as_ref()));
        self.line(format!("require({test}, {rule});"));
    }

    fn function(&mut self, name: &str, spec: &'a Spec) {
        self.spec = spec;
        self.ranges = Ranges::declared(spec);
        self.has_table = (0..spec.variables.len())
            .map(|id| expression::needs_table(spec, id))
            .collect();
        self.line("");
        self.braced(format!("static void {name}()"), "", |code| {
            let (variables, sums) = (
                spec.variables.len(),
                spec.sums.len() + spec.line_kinds.len(),
            );
            code.line(format!("std::vector<Variable> v({variables});"));
            code.line(format!("std::vector<Int> totals({sums});"));
            code.block(ROOT);
        });
    }

    fn block(&mut self, id: BlockId) {
        let block = &self.spec.blocks[id];
        // The counts of lines follow the sums among the totals.
        let sums = self.spec.sums.len();
        let started = block.inner_line_kinds.iter().map(|kind| sums + kind);
        for total in block.sums.iter().copied().chain(started) {
            self.line(format!("totals[{total}] = 0;"));
        }
        for statement in &block.statements {
            match statement {
                Statement::Line(fields) => {
                    self.fields(fields);
                    self.line("end_line();");
                }
                Statement::Table(id) => self.braced("", "", |code| code.table(*id)),
                Statement::Repeat(repeat) => self.braced("", "", |code| code.repeat(repeat)),
                Statement::OneOf(alternatives) => self.one_of(alternatives),
                Statement::If(Choice { condition, blocks }) => {
                    self.braced(format!("if ({})", self.holds(condition)), "", |code| {
                        code.block(blocks[0])
                    });
                    self.braced("else", "", |code| code.block(blocks[1]));
                }
                Statement::Where(condition) => self.condition(condition),
            }
        }
        for &sum in &block.sums {
            if self.spec.sums[sum].is_signed {
                self.check_sum(sum);
            }
        }
        for kind in &block.line_kinds {
            self.line(format!("++totals[{}];", sums + kind));
        }
    }

    fn holds(&self, condition: &Condition) -> String {
        format!("holds([&] {{ return {}; }})", self.expr(&condition.test))
    }

    fn condition(&mut self, condition: &Condition) {
        self.require(
            self.holds(condition),
            format!("the input breaks `{}`", condition.wording),
        );
    }

    pub fn fields(&mut self, fields: &[Field]) {
        for (position, field) in fields.iter().enumerate() {
            match *field {
                Field::Literal(ref token) => {
                    self.literal(token, matches!(fields.get(position + 1), Some(Field::Glue)))
                }
                Field::Glue => self.glue(),
                Field::Variable(id) if self.spec.variables[id].axes.is_empty() => self.element(id),
                Field::Variable(id) => self.braced("", "", |code| code.array(id)),
            }
        }
    }

    /// A loop whose variable is `index`. `is_over` ends a list whose length is not stated.
    pub fn each(
        &mut self,
        list: &Extent,
        index: &str,
        is_over: &str,
        body: impl FnOnce(&mut Self),
    ) {
        self.line(format!("const Extent {index}s = {};", self.extent(list)));
        let head =
            format!("for (Int {index} = 0; {index}s.continues({index}, {is_over}); ++{index})");
        self.braced(head, "", |code| {
            code.count(list, index);
            body(code);
        });
    }

    pub fn open_list(&mut self, id: VariableId, axes: &[Extent]) {
        let first = match axes {
            [axis] if let Some(counter) = &axis.counter => self.expr(&counter.first),
            _ => "1".into(),
        };
        self.line(format!("v[{id}].restart(), v[{id}].open({first});"));
        if self.has_table[id] {
            self.line(format!("forget(v[{id}]);"));
        }
    }

    pub fn close_list(&mut self, id: VariableId) {
        let variable = &self.spec.variables[id];
        self.line(format!("v[{id}].is_open = false;"));
        self.recheck(&[id], &variable.axes, &variable.rechecks);
        self.tally(&variable.final_tallies);
    }

    /// Goes over whole lists again, side by side.
    fn recheck(&mut self, lists: &[VariableId], axes: &[Extent], conditions: &[Condition]) {
        let (Some(&id), [_, ..]) = (lists.first(), conditions) else {
            return;
        };
        let width = axes
            .get(1)
            .map_or("1".into(), |columns| self.expr(&columns.least));
        let head = format!("for (Int again = 0; again < v[{id}].length(); ++again)");
        self.braced(head, "", |code| {
            let [row, column] = ["/", "%"].map(|sign| format!("again {sign} {width}"));
            if code.spec.variables[id].table.diagonal.is_some() {
                code.line(format!("if ({row} == {column}) continue;"));
            }
            axes.iter()
                .zip([row, column])
                .for_each(|(axis, position)| code.count(axis, &position));
            for id in lists {
                code.line(format!("v[{id}].value = v[{id}].items[again];"));
            }
            conditions.iter().for_each(|rule| code.condition(rule));
        });
    }

    fn count(&mut self, list: &Extent, position: &str) {
        if let Some(Counter { variable, first }) = &list.counter {
            let first = self.expr(first);
            self.line(format!("v[{variable}].value = add({first}, {position});"));
        }
    }

    fn tally(&mut self, tallies: &[(SumId, Expr)]) {
        for (sum, amount) in tallies {
            let amount = self.expr(amount);
            self.line(format!("totals[{sum}] = add(totals[{sum}], {amount});"));
            if !self.spec.sums[*sum].is_signed {
                self.check_sum(*sum);
            }
        }
    }

    fn check_sum(&mut self, sum: SumId) {
        let Sum { limit, wording, .. } = &self.spec.sums[sum];
        let test = format!("totals[{sum}] <= {}", self.expr(limit));
        self.require(test, format!("the input breaks `{wording}`"));
    }

    pub fn keep(&mut self, id: VariableId) {
        if self.spec.variables[id].is_inspected {
            self.line(format!("v[{id}].keep(v[{id}].value);"));
        }
    }

    fn array(&mut self, id: VariableId) {
        let variable = &self.spec.variables[id];
        let is_tree = variable.role() == Some(Role::Parent { shuffled: true });
        self.open_list(id, &variable.axes);
        if is_tree {
            self.line("Edges edges;");
        }
        self.each(
            &variable.axes[0],
            "item",
            &self.is_ended(variable),
            |code| {
                code.separator(id, "item");
                let value = format!("v[{id}].value");
                code.element(id);
                if variable.text().is_some() {
                    code.require(format!("{value} > 0"), "an array holds an empty string");
                }
                code.keep(id);
                if let Some(Reference { first, .. }) = variable.reference().filter(|_| is_tree) {
                    code.line(format!("edges.emplace_back({value} - {first}, item + 1);"));
                }
            },
        );
        self.close_list(id);
        if is_tree {
            let rules = ["true"; 6].join(", ");
            self.line(format!(
                "check_graph(edges.size() + 1, edges, {{{rules}}});"
            ));
        }
    }

    pub fn accept(&mut self, id: VariableId) {
        let variable = &self.spec.variables[id];
        let name = &variable.name;
        if let Some(number) = variable.number() {
            self.number_bounds(id, number);
        } else if let (Some(count), None) = (&variable.letters, variable.text()) {
            let test = format!("v[{id}].value < {}", self.expr(count));
            self.require(test, format!("{name} is too late among its choices"));
        }
        for condition in &variable.conditions {
            self.condition(condition);
        }
        self.tally(&variable.tallies);
        let sign = match variable.order.direction {
            _ if variable.order.is_free() => return,
            Some(Direction::Rising) => 1,
            Some(Direction::Falling) => -1,
            None => 0,
        };
        let test = match variable.text() {
            Some(_) if sign != 0 => format!(
                "is_next_string(v[{id}], found, {sign}, {})",
                variable.order.distinct
            ),
            Some(_) => format!("v[{id}].seen_strings.insert(found).second"),
            None => format!("v[{id}].is_in_order({sign}, {})", variable.order.distinct),
        };
        self.require(test, format!("{name} must be {}", variable.order.name()));
    }

    fn repeat(&mut self, repeat: &Repeat) {
        for id in self.spec.columns(repeat.body) {
            if !self.spec.variables[id].order.is_free() {
                self.line(format!("v[{id}].restart();"));
            }
        }
        let (body, axes) = (
            &self.spec.blocks[repeat.body],
            std::slice::from_ref(&repeat.extent),
        );
        body.listed.iter().for_each(|&id| self.open_list(id, axes));
        if repeat.distinct {
            self.line("std::set<std::string> earlier;");
        }
        if repeat.pair().is_some() {
            self.line("Edges edges;");
        }
        let is_last_line = repeat
            .extent
            .until
            .as_ref()
            .map(|line| format!("is_before({})", quoted(&format!("{line}\n"))));
        let is_over = is_last_line.as_deref().unwrap_or("at == text.size()");
        self.each(&repeat.extent, "turn", is_over, |code| {
            if is_last_line.is_some() {
                code.require(format!("!{is_over}"), "the last line comes too soon");
            }
            if repeat.distinct {
                code.line("const size_t start = at;");
            }
            code.block(repeat.body);
            if repeat.distinct {
                let is_new = "earlier.insert(text.substr(start, at - start)).second";
                code.require(is_new, "a round comes twice");
            }
            if let Some(pair) = repeat.pair() {
                let first = repeat.graph().map_or(0, |graph| graph.first);
                let [from, to] = pair.map(|id| format!("v[{id}].value - {first}"));
                code.line(format!("edges.emplace_back({from}, {to});"));
            }
            body.listed.iter().for_each(|&id| code.keep(id));
        });
        match &repeat.structure {
            Structure::Plain => {}
            Structure::Graph(graph) => self.check_graph(graph),
            Structure::Polygon(polygon) => self.check_polygon(polygon),
        }
        body.listed.iter().for_each(|&id| self.close_list(id));
        body.finals.iter().for_each(|rule| self.condition(rule));
        self.recheck(&body.listed, axes, &body.rechecks);
    }

    fn one_of(&mut self, alternatives: &[BlockId]) {
        self.braced("do", " while (false);", |code| {
            for &block in alternatives {
                let guard = match code.spec.keyword(block) {
                    Some(keyword) => format!("line_starts_with({}) && ", quoted(keyword)),
                    None => String::new(),
                };
                let head = format!("if ({guard}attempt(totals, [&]");
                code.braced(head, ")) break;", |code| code.block(block));
            }
            code.require("false", "this fits no alternative");
        });
    }
}
