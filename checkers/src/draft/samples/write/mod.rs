//! Writes a version of a draft as a spec.

mod field;
pub mod names;
pub mod spell;
mod string;

use self::field::Written;
use self::names::POSITION;
use super::formula::{Atom, Formula, Id};
use super::layout::readings::Kind;
use super::layout::{Branch, Count, Field, Item, ROOT};
use super::rules::graph::{Edges, GraphRule};
use super::rules::table::{Cells, TableRule};
use super::rules::{Finding, Relation, Rule, Weight};
use super::terms::Terms;
use crate::spec::MAX_SUMS;

/// A block whose one line is no longer than this stays on the line of its head.
const SHORT_LINE: usize = 60;
/// Two rules that are hard to meet together are both kept only if both weigh this much.
const BOTH_LIKELY: Weight = 3.0;

/// Lines of a spec, and whether they refer to the round of the `repeat` around them.
#[derive(Default)]
struct Lines {
    lines: Vec<String>,
    uses_round: bool,
}

impl Terms<'_> {
    pub fn spec(&self) -> String {
        let terms = self.without_clashes();
        let mut lines = terms.block(ROOT, &self.model.shape.layout).lines;
        let budgets = self.kept.iter().filter_map(|finding| match finding.rule {
            Rule::Budget(amount, limit) => {
                let is_lone = self.model.shape.block_of(finding.subject) == ROOT;
                let (amount, limit) = (self.formula(amount), spell::number(limit, 0));
                let keyword = if is_lone { "where" } else { "sum" };
                Some(format!("{keyword} {amount} <= {limit}"))
            }
            _ => None,
        });
        for budget in budgets.take(MAX_SUMS / 2) {
            if !lines.contains(&budget) {
                // A bound on an area goes before the lines that it bounds.
                let is_area = budget.starts_with("where");
                let table = lines
                    .iter()
                    .position(|line| line.starts_with("grid") || line.contains("]["));
                lines.insert(table.filter(|_| is_area).unwrap_or(lines.len()), budget);
            }
        }
        lines.join("\n") + "\n"
    }

    /// Of two rules that cannot be said together, or are seldom met together, keeps the likelier.
    fn without_clashes(&self) -> Self {
        let mut terms = self.clone();
        terms.kept.retain(|finding| {
            let beats = |other: &Finding| {
                let is_stronger = (other.weight, is_order(&finding.rule))
                    > (finding.weight, is_order(&other.rule));
                is_stronger && (self.clash(finding, other) || self.clash(other, finding))
            };
            !self.of(finding.subject).any(beats)
        });
        terms
    }

    fn clash(&self, first: &Finding, second: &Finding) -> bool {
        let is_doubtful = first.weight.min(second.weight) < BOTH_LIKELY;
        let is_rising_or_falling = matches!(first.rule, Rule::Rising | Rule::Falling);
        match (&first.rule, &second.rule) {
            (order, &Rule::Compare(relation, bound)) if is_order(order) => {
                let is_hard = relation != Relation::Unequal || is_rising_or_falling;
                is_hard && is_doubtful && self.varies(first.subject, bound)
            }
            (order, Rule::Total(..) | Rule::FormsTree) if is_order(order) => is_doubtful,
            (Rule::Rising, Rule::Falling) => true,
            (order, Rule::Table(Cells::Matrix | Cells::Grid(_), rule)) if is_order(order) => {
                !(*rule == TableRule::Distinct && *order == Rule::Distinct)
            }
            (Rule::Table(_, mirror), Rule::Table(_, other)) => {
                let is_mirror = |rule: &TableRule| {
                    matches!(rule, TableRule::Symmetric | TableRule::Diagonal(..))
                };
                is_mirror(mirror) && !is_mirror(other) && !matches!(other, TableRule::Cells(_))
            }
            _ => false,
        }
    }

    fn block(&self, id: Id, items: &[Item]) -> Lines {
        let mut all = Lines::default();
        for position in 0..=items.len() {
            if self.model.blanks.contains(&(id, position)) {
                all.lines.push("blank".into());
            }
            let part = match items.get(position) {
                Some(Item::Line(fields)) => self.line(fields),
                Some(Item::Repeat { block, count, body }) => self.repeat(*block, *count, body),
                Some(Item::Choice(_, branches)) => self.choice(branches),
                None => break,
            };
            all.lines.extend(part.lines);
            all.uses_round |= part.uses_round;
        }
        all
    }

    fn line(&self, fields: &[Field]) -> Lines {
        let mut written: Vec<Written> = Vec::new();
        let mut was_single = false;
        for field in fields {
            let next = match self.model.graph_of_end(field.id) {
                Some(edges) if edges.from == field.id => self.edge(edges),
                Some(_) => continue,
                None => self.field(field.id),
            };
            let is_single = field.length.is_none() && self.model.graph_of_end(field.id).is_none();
            let last = written.last().filter(|_| was_single && is_single);
            let joined = last.and_then(|last| last.joined(&next));
            written.truncate(written.len() - usize::from(joined.is_some()));
            written.push(joined.unwrap_or(next));
            was_single = is_single;
        }
        let texts: Vec<_> = written.iter().map(Written::text).collect();
        let arrays = fields.iter().filter(|field| field.length.is_some());
        let totals = arrays.filter_map(|field| self.total(field.id));
        Lines {
            lines: [texts.join(", ")].into_iter().chain(totals).collect(),
            uses_round: written.iter().any(|field| field.uses_round),
        }
    }

    fn total(&self, id: Id) -> Option<String> {
        self.of(id).find_map(|finding| match finding.rule {
            Rule::Total(relation, total) => {
                let sign = if relation == Relation::Equal {
                    "=="
                } else {
                    "<="
                };
                let (name, total) = (&self.model.names[id], self.formula(total));
                Some(format!("sum {name} {sign} {total}"))
            }
            _ => None,
        })
    }

    fn choice(&self, branches: &[Branch]) -> Lines {
        let (mut lines, mut uses_round) = (vec!["one of {".to_owned()], false);
        for branch in branches {
            let line = self.line(&branch.fields);
            uses_round |= line.uses_round;
            let mut own = line.lines;
            let keyword = spell::quoted(&branch.keyword);
            own[0] = match branch.fields.is_empty() {
                true => keyword,
                false => format!("{keyword}, {}", own[0]),
            };
            own.extend(
                self.of(branch.block)
                    .find_map(|finding| match finding.rule {
                        Rule::Undoes(other) => {
                            let [own, other] = [branch.block, other]
                                .map(|id| self.formula(Atom::Lines(id).plus(0)));
                            Some(format!("where {own} < {other}"))
                        }
                        _ => None,
                    }),
            );
            lines.push(match own.as_slice() {
                [line] => format!("  {line}"),
                _ => format!("  {{ {} }}", own.join("; ")),
            });
        }
        lines.push("}".into());
        Lines { lines, uses_round }
    }

    fn repeat(&self, block: Id, count: Count, body: &[Item]) -> Lines {
        let fields = self.model.shape.fields_of(block);
        let has_blank = self.model.blanks.iter().any(|place| place.0 == block);
        let table = match fields[..] {
            [only] if !has_blank => self.matrix(only).or_else(|| self.grid(only)),
            _ => None,
        };
        let mut lines = table.map_or_else(
            || {
                let inside = self.block(block, body);
                braces(&self.head(block, count, inside.uses_round), inside.lines)
            },
            |table| vec![table],
        );
        let columns = fields
            .iter()
            .filter(|&&id| self.model.shape.count(id).is_none());
        lines.extend(columns.filter_map(|&id| self.total(id)));
        Lines {
            lines,
            uses_round: false,
        }
    }

    fn head(&self, block: Id, count: Count, uses_round: bool) -> String {
        let sentinel = self
            .model
            .sentinel
            .as_deref()
            .filter(|_| count == Count::Open);
        let until = sentinel.map(|line| format!(" until {}", spell::quoted(line)));
        let count = self.count(block, count) + &until.unwrap_or_default();
        let polygon = self.of(block).filter_map(|finding| match finding.rule {
            Rule::Polygon(rule) => Some(rule.word()),
            _ => None,
        });
        if polygon.clone().next().is_some() {
            return format!("polygon {count}{}", polygon.collect::<String>());
        }
        let Some(edges) = self.model.edges(block) else {
            let mut fields = self.model.shape.fields_of(block).into_iter();
            let is_implied = fields
                .any(|id| self.model.shape.count(id).is_none() && self.keeps(id, &Rule::Distinct));
            let is_distinct = self.keeps(block, &Rule::DistinctRounds) && !is_implied;
            let distinct = if is_distinct { " distinct" } else { "" };
            return match uses_round {
                true => format!("repeat {POSITION} in 1..{count}{distinct}"),
                false => format!("repeat {count}{distinct}"),
            };
        };
        self.graph_head(block, edges, &count)
    }

    fn graph_head(&self, block: Id, edges: Edges, count: &str) -> String {
        let keeps = |rule| self.keeps(block, &Rule::Graph(edges, rule));
        let vertices = self.formula(Formula::of(edges.vertices));
        if keeps(GraphRule::Tree) {
            let directed = if keeps(GraphRule::Outward) {
                " directed"
            } else {
                ""
            };
            return format!("tree {vertices}{directed}");
        }
        let is_simple = keeps(GraphRule::Simple) || keeps(GraphRule::SimpleDirected);
        // Edges that all go upwards close no directed cycle.
        let is_dag =
            keeps(GraphRule::Acyclic) && !keeps(GraphRule::Increasing) && !keeps(GraphRule::Forest);
        let is_two_way =
            !keeps(GraphRule::Simple) && !keeps(GraphRule::Forest) && !keeps(GraphRule::Increasing);
        let reach = self.of(block).find_map(|finding| match finding.rule {
            Rule::Graph(_, GraphRule::Reachable(None)) => Some("reachable".into()),
            Rule::Graph(_, GraphRule::Reachable(Some(start))) => {
                Some(format!("reachable from {}", self.model.names[start]))
            }
            _ => None,
        });
        let is_loopless = keeps(GraphRule::Loopless);
        let (is_simple, is_dag) = (is_simple && is_loopless, is_dag && is_loopless);
        let words = [
            ("simple", is_simple),
            ("loopless", is_loopless && !is_simple),
            ("connected", keeps(GraphRule::Connected)),
            (
                "directed",
                is_dag || reach.is_some() || (is_simple && is_two_way),
            ),
            ("acyclic", is_dag || keeps(GraphRule::Forest)),
            (reach.as_deref().unwrap_or_default(), reach.is_some()),
        ];
        let words = words.iter().filter(|(_, is_said)| *is_said);
        words.fold(format!("graph {vertices}, {count}"), |head, (word, _)| {
            format!("{head} {word}")
        })
    }

    fn edge(&self, edges: Edges) -> Written {
        let (names, block) = (&self.model.names, self.model.shape.block_of(edges.from));
        let mut written = Written::default();
        written.target = format!("{} {}", names[edges.from], names[edges.from + 1]);
        written.value = if edges.first == 0 { "edge0" } else { "edge" }.into();
        if self.keeps(block, &Rule::Graph(edges, GraphRule::Increasing)) {
            written.modifiers.push("increasing".into());
        }
        written
    }

    fn table_rules(&self, id: Id) -> impl Iterator<Item = &TableRule> + Clone {
        self.of(id).filter_map(Finding::table_rule)
    }

    /// `None` where the rows have rules of their own.
    fn matrix(&self, id: Id) -> Option<String> {
        let (rows, columns) = self.model.shape.matrix(id)?;
        let is_distinct = self
            .table_rules(id)
            .any(|rule| *rule == TableRule::Distinct);
        let has_row_rules = (self.has_order(id) && !is_distinct) || self.total(id).is_some();
        if has_row_rules || self.model.kinds[id] == Kind::Text {
            return None;
        }
        let (mut terms, mut modifiers) = (self.clone(), Vec::new());
        terms
            .kept
            .retain(|finding| finding.subject != id || !is_order(&finding.rule));
        for rule in self.table_rules(id) {
            match rule {
                TableRule::Distinct => modifiers.push("distinct".into()),
                TableRule::Symmetric if rows == columns => modifiers.push("symmetric".into()),
                TableRule::Diagonal(cell, least) if rows == columns && !cell.contains('.') => {
                    modifiers.push(format!("diagonal {cell}"));
                    if cell == "0" && self.spans[id].0 == 0 {
                        terms.spans[id].0 = (*least).min(1);
                    }
                }
                _ => {}
            }
        }
        let mut written = terms.field(id);
        let (rows, columns) = (self.formula(rows), self.formula(columns));
        written.target = format!("{}[{rows}][{columns}]", self.model.names[id]);
        written.modifiers.extend(modifiers);
        Some(written.text())
    }

    fn grid(&self, id: Id) -> Option<String> {
        let size = self.model.grids[id]?;
        let is_worded = self
            .of(id)
            .any(|finding| matches!(finding.rule, Rule::OneOf(_)));
        let has_letter_rule =
            self.keeps(id, &Rule::NoLetterTwice) || self.first_letters(id).is_some();
        if self.has_order(id) || is_worded || has_letter_rule {
            return None;
        }
        let rows = self.formula(
            self.model
                .shape
                .stated_count(self.model.shape.block_of(id))?,
        );
        let known = self.table_rules(id).find_map(|rule| match rule {
            TableRule::Cells(cells) if cells.len() > 1 => Some(spell::choices(cells)),
            _ => None,
        });
        let (columns, cells) = match (size, self.model.length(id)) {
            (1, Some(length)) => (self.formula(length), spell::cells(&self.letters(id))),
            (1, None) if self.spans[id].0 == self.spans[id].1 => (
                self.spans[id].0.to_string(),
                spell::cells(&self.letters(id)),
            ),
            (_, length) => (self.formula(Formula::of(length?.ids().next()?)), known?),
        };
        let rules = self.grid_rules(id, &rows, &columns);
        let head = format!("grid {rows}, {columns} of {cells}");
        Some(match rules.is_empty() {
            true => head,
            false => format!("{head} {{ {} }}", rules.join("; ")),
        })
    }

    fn grid_rules(&self, id: Id, rows: &str, columns: &str) -> Vec<String> {
        let has = |rule: TableRule| self.table_rules(id).any(|other| *other == rule);
        let has_border = self
            .table_rules(id)
            .any(|rule| matches!(rule, TableRule::Border(_)));
        let is_placed = |cell: &String| {
            let rules = [
                TableRule::AtMostOne,
                TableRule::Border,
                TableRule::First,
                TableRule::Last,
            ];
            rules.iter().any(|rule| has(rule(cell.clone())))
        };
        let text = |rule: &TableRule| {
            Some(match rule {
                TableRule::AtMostOne(cell) => {
                    let least = usize::from(has(TableRule::AtLeastOne(cell.clone())));
                    format!("count {}: {least}..1", spell::quoted(cell))
                }
                TableRule::AtLeastOne(cell) if !is_placed(cell) => {
                    let (rows, columns) = (bracketed(rows), bracketed(columns));
                    format!("count {}: 1..{rows}*{columns}", spell::quoted(cell))
                }
                TableRule::Border(cell) => format!("border {}", spell::quoted(cell)),
                TableRule::First(cell) if !has_border => {
                    format!("at 1, 1: {}", spell::quoted(cell))
                }
                TableRule::Last(cell) if !has_border => {
                    format!("at {rows}, {columns}: {}", spell::quoted(cell))
                }
                TableRule::Symmetric if rows == columns => "symmetric".into(),
                TableRule::Diagonal(cell, _) if rows == columns => {
                    format!("diagonal {}", spell::quoted(cell))
                }
                _ => return None,
            })
        };
        self.table_rules(id).filter_map(text).collect()
    }
}

fn is_order(rule: &Rule) -> bool {
    matches!(rule, Rule::Rising | Rule::Falling | Rule::Distinct)
}

fn bracketed(factor: &str) -> String {
    match factor.contains(['+', '-']) {
        true => format!("({factor})"),
        false => factor.into(),
    }
}

fn braces(head: &str, inside: Vec<String>) -> Vec<String> {
    match inside.as_slice() {
        [line] if line.len() <= SHORT_LINE => vec![format!("{head} {{ {line} }}")],
        _ => {
            let indented = inside.iter().map(|line| format!("  {line}"));
            let opening = [format!("{head} {{")].into_iter();
            opening.chain(indented).chain(["}".into()]).collect()
        }
    }
}
