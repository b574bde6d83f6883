//! From a layout and its facts to the text of a spec.

mod bounds;
mod edges;
mod field;
mod sheet;
mod terms;

use self::edges::Edges;
use self::sheet::{Form, Guess, Sheets, has_sum};
use super::facts::{Fact, Property, Sum};
use super::language::{FieldId, Function, Operator, Term};
use super::layout::{Item, Layout, Node, Seen, Span, fields_of};

pub struct Written {
    pub spec: String,
    pub doubts: Vec<String>,
    /// Sentences with a fact that the spec does not say.
    pub unsaid: Vec<usize>,
}

pub fn write(layout: &Layout, seen: &[Seen], facts: &[&Fact]) -> Written {
    let mut sheets = Sheets::gather(layout, seen, facts);
    let edges = sheets.take_edges(facts);
    sheets.complete_bounds();
    let mut writer = Writer { sheets, edges };
    let mut lines = writer.block(&layout.nodes);
    let Writer { mut sheets, .. } = writer;
    lines.extend(
        std::mem::take(&mut sheets.sums)
            .iter()
            .map(|sum| sheets.sum(sum)),
    );
    Written {
        spec: lines.iter().flat_map(|line| [line, "\n"]).collect(),
        doubts: sheets
            .guesses
            .iter()
            .map(|&(id, guess)| sheets.doubt(id, guess))
            .collect(),
        unsaid: sheets.unsaid,
    }
}

impl Sheets<'_> {
    fn sum(&self, sum: &Sum) -> String {
        let is_upper = matches!(sum.relation, Operator::AtMost | Operator::Less);
        let comparison = self.spell(&sum.amount.clone().with(sum.relation, sum.limit.clone()));
        if is_upper || self.is_array(sum.field) {
            return format!("sum {comparison}");
        }
        let total = sum.amount.clone().of(Function::Sum);
        format!(
            "where {}",
            self.spell(&total.with(sum.relation, sum.limit.clone()))
        )
    }

    fn doubt(&self, id: FieldId, guess: Guess) -> String {
        let name = &self.names[id];
        let source = match self.seen[id].lengths {
            Some(_) => "taken from the samples",
            None => "made up",
        };
        match guess {
            Guess::Low => format!("found no lower bound for `{name}`: it is {source}"),
            Guess::High => format!("found no upper bound for `{name}`: it is {source}"),
            Guess::Bounds => format!("found no bounds for `{name}`: they are {source}"),
            Guess::Length => format!("found no length for `{name}`: it is {source}"),
            Guess::Alphabet => {
                format!("did not find all the characters of `{name}`: they are {source}")
            }
            Guess::Places => format!("`{name}` is drafted with a fixed number of decimal places"),
            Guess::Tree => format!(
                "the edges of `{name}` are as many as a tree has, so they are taken for one"
            ),
            Guess::Key => format!(
                "the lines of `{name}` are distinct as wholes, but should differ in some of their columns"
            ),
        }
    }
}

struct Writer<'a> {
    sheets: Sheets<'a>,
    edges: Vec<Edges>,
}

/// The fields on a block's own lines and in its alternatives.
fn own_fields(nodes: &[Node]) -> Vec<FieldId> {
    let of = |node: &Node| match node {
        Node::Line(items) => fields_of(items).collect(),
        Node::OneOf(alternatives) => alternatives
            .iter()
            .flat_map(|body| own_fields(body))
            .collect(),
        Node::Repeat(..) => Vec::new(),
    };
    nodes.iter().flat_map(of).collect()
}

fn braced(head: String, body: Vec<String>) -> Vec<String> {
    let body = body.into_iter().map(|line| format!("  {line}"));
    [format!("{head} {{").trim_start().into()]
        .into_iter()
        .chain(body)
        .chain(["}".into()])
        .collect()
}

impl Writer<'_> {
    fn block(&mut self, nodes: &[Node]) -> Vec<String> {
        let mut lines = Vec::new();
        for node in nodes {
            let summed = match node {
                Node::Line(items) => {
                    lines.extend(self.blank(items));
                    lines.push(self.line(items));
                    let counts = fields_of(items).flat_map(|id| self.sheets.count_conditions(id));
                    lines
                        .extend(counts.map(|count| format!("where {}", self.sheets.spell(&count))));
                    fields_of(items)
                        .filter(|&id| self.sheets.is_array(id))
                        .collect()
                }
                Node::Repeat(span, body) => {
                    lines.extend(
                        self.table(span, body)
                            .unwrap_or_else(|| self.repeat(span, body)),
                    );
                    own_fields(body)
                }
                Node::OneOf(alternatives) => {
                    let body = alternatives.iter().flat_map(|body| match self.block(body) {
                        only if only.len() == 1 => only,
                        several => braced(String::new(), several),
                    });
                    lines.extend(braced("one of".into(), body.collect()));
                    Vec::new()
                }
            };
            // A sum over all the cases is left for the end.
            let is_due = |sum: &mut Sum| summed.contains(&sum.field) && !sum.is_over_cases;
            let due: Vec<_> = self.sheets.sums.extract_if(.., is_due).collect();
            lines.extend(due.iter().map(|sum| self.sheets.sum(sum)));
            let declared = match node {
                Node::Line(items) => fields_of(items).collect(),
                _ => summed.clone(),
            };
            for id in declared {
                // A column's total is known only after its `repeat`.
                let is_due = |condition: &mut Term| summed.contains(&id) || !has_sum(condition);
                let due: Vec<_> = self.sheets.all[id]
                    .afterwards
                    .extract_if(.., is_due)
                    .collect();
                lines.extend(
                    due.iter()
                        .map(|condition| format!("where {}", self.sheets.spell(condition))),
                );
            }
        }
        lines
    }

    fn blank(&self, items: &[Item]) -> Option<String> {
        let first = fields_of(items).next()?;
        self.sheets.seen[first]
            .is_after_blank?
            .then(|| "blank".into())
    }

    fn repeat(&mut self, span: &Span, body: &[Node]) -> Vec<String> {
        let (sheets, ids) = (&mut self.sheets, own_fields(body));
        let counted = ids
            .iter()
            .find(|&&id| sheets.mentions(id, &Term::Round(id)));
        let extent = sheets.extent(span, counted.map(|&id| sheets.counter(id, false)));
        let keyed = ids
            .iter()
            .copied()
            .find(|&id| !sheets.all[id].key.is_empty());
        let edges = self.edges.iter().find(|edges| ids.contains(&edges.from));
        if let Some(id) =
            keyed.filter(|&id| sheets.all[id].key.len() < ids.len() || edges.is_some())
        {
            sheets.guesses.push((id, Guess::Key));
        }
        let head = match edges {
            Some(edges) if edges.is_tree() => format!("tree {}", sheets.spell(&edges.vertices)),
            Some(edges) => format!(
                "graph {}, {extent} {}",
                sheets.spell(&edges.vertices),
                edges.adjectives().join(" ")
            ),
            None if keyed.is_some() => format!("repeat {extent} distinct"),
            None => format!("repeat {extent}"),
        };
        braced(head, self.block(body))
    }

    /// A `repeat` of one array or string, as a matrix or a grid.
    fn table(&mut self, span: &Span, body: &[Node]) -> Option<Vec<String>> {
        let [Node::Line(items)] = body else {
            return None;
        };
        let [Item::Field(id)] = items[..] else {
            return None;
        };
        let sheets = &mut self.sheets;
        let sheet = sheets.all[id].clone();
        let has_counter = [Term::Round(id), Term::Position(id)]
            .iter()
            .any(|counter| sheets.mentions(id, counter));
        let length = sheets.layout.fields[id]
            .row
            .as_ref()
            .map(|row| row.count.split_offset().0);
        let is_by_rows =
            sheet.is_distinct() && sheet.highs.first().map(|high| high.split_offset().0) == length;
        if has_counter || is_by_rows || sheet.order().is_some() || !sheet.afterwards.is_empty() {
            return None;
        }
        let rows = sheets.spell(&span.count);
        let mut rules = Vec::from_iter(
            sheet
                .is(Property::Symmetric)
                .then(|| "symmetric".to_owned()),
        );
        rules.extend(
            sheet
                .diagonal
                .iter()
                .map(|value| format!("diagonal {}", sheets.spell(&sheets.symbol(id, value)))),
        );
        if sheet.form == Form::Number {
            let columns = sheets.spell(&sheets.layout.fields[id].row.as_ref()?.count);
            let description = sheets.description(id);
            let line = [format!(
                "{}[{rows}][{columns}]: {description}",
                sheets.names[id]
            )];
            let counts = sheets
                .count_conditions(id)
                .into_iter()
                .map(|count| format!("where {}", sheets.spell(&count)));
            return Some(
                [[&line[..], &rules].concat().join(" ")]
                    .into_iter()
                    .chain(counts)
                    .collect(),
            );
        }
        let (width, _) = sheets.bounds(id).filter(|(low, high)| low == high)?;
        let is_words = width.is_constant() && !span.count.is_constant() && sheet.counts.is_empty();
        if is_words || sheet.is_distinct() || sheets.is_array(id) || !sheet.conditions.is_empty() {
            return None;
        }
        let width = sheets.spell(width);
        rules.extend(sheets.first_letters(id));
        let area = format!("{rows}*{width}");
        for (value, relation, limit) in &sheet.counts {
            let (value, limit) = (sheets.spell(&sheets.symbol(id, value)), sheets.spell(limit));
            let most = if *relation == Operator::Equal {
                &limit
            } else {
                &area
            };
            rules.push(format!("count {value}: {limit}..{most}"));
        }
        let head = format!("grid {rows}, {width} of {}", sheets.alphabet(id));
        Some(if rules.is_empty() {
            vec![head]
        } else {
            braced(head, rules)
        })
    }

    fn line(&mut self, mut items: &[Item]) -> String {
        // Each field's names and description, and whether more names may share it.
        let mut fields: Vec<(String, String, bool)> = Vec::new();
        while let Some((item, rest)) = items.split_first() {
            items = rest;
            let id = match item {
                Item::Field(id) => *id,
                Item::Token(text) => {
                    fields.push((String::new(), format!("\"{text}\""), false));
                    continue;
                }
            };
            let target = self.sheets.target(id);
            if let Some(pair) = rest
                .first()
                .filter(|next| matches!(next, Item::Field(_)))
                .and_then(|_| self.pair(id))
            {
                fields.push((
                    format!("{target} {}: ", self.sheets.target(id + 1)),
                    pair,
                    false,
                ));
                items = &rest[1..];
                continue;
            }
            let description = self.sheets.description(id);
            let sheet = &self.sheets.all[id];
            let is_shared = sheet.conditions.is_empty()
                && sheet.numbers.is_empty()
                && !sheet.is_distinct()
                && sheet.order().is_none()
                && !self.sheets.is_array(id);
            match fields.last_mut() {
                Some((names, same, true)) if is_shared && *same == description => {
                    names.insert_str(names.len() - 2, &format!(" {target}"))
                }
                _ => fields.push((format!("{target}: "), description, is_shared)),
            }
        }
        let fields = fields
            .into_iter()
            .map(|(names, description, _)| names + &description);
        fields.collect::<Vec<_>>().join(", ")
    }

    fn pair(&self, id: FieldId) -> Option<String> {
        let Some(edges) = self.edges.iter().find(|edges| edges.from == id) else {
            return self
                .sheets
                .pair(id)
                .filter(|_| self.edges.iter().all(|edges| edges.from != id + 1));
        };
        let mut words = vec![if edges.first == 0 { "edge0" } else { "edge" }.to_owned()];
        words.extend(edges.is_increasing.then(|| "increasing".into()));
        let conditions = self.sheets.all[id..=id + 1]
            .iter()
            .flat_map(|sheet| sheet.conditions.clone());
        let all = conditions.reduce(|one, other| one.with(Operator::And, other));
        words.extend(all.map(|all| format!("where {}", self.sheets.spell(&all))));
        Some(words.join(" "))
    }
}
