//! Mends a layout that the samples do not fit, by the few edits that prose leaves open.

use super::{Field, Item, Layout, Node, Seen, Span, fields_of};
use crate::draft::Sample;
use crate::draft::statement::language::{FieldId, Term};

/// How many edits may be made, and how many layouts are carried from one to the next.
const MAX_EDITS: usize = 3;
const BEAM: usize = 6;
const MAX_CANDIDATES: usize = 500;
/// A larger layout is not edited.
const MAX_FIELDS: usize = 24;
/// The search reads only samples up to this size.
const MAX_BYTES: usize = 4000;

pub struct Fit {
    pub layout: Layout,
    pub seen: Vec<Seen>,
    /// Whether more than spaces and line breaks had to change.
    pub is_reshaped: bool,
}

#[derive(Clone)]
struct Candidate {
    layout: Layout,
    is_reshaped: bool,
}

impl Layout {
    pub fn fit(self, samples: &[Sample]) -> Option<Fit> {
        let finish = |Candidate {
                          layout,
                          is_reshaped,
                      }: Candidate| {
            let seen = layout.observe(samples).ok()?;
            Some(Fit {
                layout,
                seen,
                is_reshaped,
            })
        };
        let mut beam = vec![Candidate {
            layout: self,
            is_reshaped: false,
        }];
        if let Some(fit) = finish(beam[0].clone()) {
            return Some(fit);
        }
        if beam[0].layout.fields.len() > MAX_FIELDS {
            return None;
        }
        let small = samples
            .iter()
            .filter(|sample| sample.input.len() <= MAX_BYTES);
        let small: Vec<_> = small.take(5).cloned().collect();
        let mut full_reads = 0..BEAM;
        for _ in 0..MAX_EDITS {
            let mut edited: Vec<_> = beam.iter().flat_map(Candidate::edits).collect();
            edited.sort_by_key(|candidate| candidate.is_reshaped);
            let mut ranked = Vec::new();
            for candidate in edited.into_iter().take(MAX_CANDIDATES) {
                match candidate.layout.observe(&small) {
                    Err(progress) => ranked.push((progress, candidate)),
                    Ok(_) => {
                        full_reads.next()?;
                        if let Some(fit) = finish(candidate) {
                            return Some(fit);
                        }
                    }
                }
            }
            ranked.sort_by_key(|(progress, _)| std::cmp::Reverse(*progress));
            beam = ranked
                .into_iter()
                .take(BEAM)
                .map(|(_, candidate)| candidate)
                .collect();
        }
        None
    }

    /// Numbers the fields in the order of the lines again. Fails if a count comes too late.
    fn renumbered(&self) -> Option<Layout> {
        let mut copy = Renumbering {
            from: self,
            order: Vec::new(),
            fields: Vec::new(),
        };
        let nodes = copy.nodes(&self.nodes)?;
        Some(Layout {
            nodes,
            fields: copy.fields,
        })
    }

    /// Whether each count is a single value that is in scope where it is used.
    fn is_sound(&self) -> bool {
        let sites = self.sites();
        !self.fields.is_empty()
            && self.fields.iter().enumerate().all(|(id, field)| {
                let spans = field.row.iter().chain(&sites[id].rounds);
                spans.flat_map(|span| span.count.fields()).all(|count| {
                    self.fields[count].row.is_none()
                        && sites[id].path.starts_with(&sites[count].path)
                })
            })
    }
}

struct Renumbering<'a> {
    from: &'a Layout,
    /// The old numbers of the fields so far.
    order: Vec<FieldId>,
    fields: Vec<Field>,
}

impl Renumbering<'_> {
    fn nodes(&mut self, nodes: &[Node]) -> Option<Vec<Node>> {
        let copy = |node: &Node| {
            Some(match node {
                Node::Line(items) => Node::Line(
                    items
                        .iter()
                        .map(|item| self.item(item))
                        .collect::<Option<_>>()?,
                ),
                Node::Repeat(span, body) => Node::Repeat(self.span(span)?, self.nodes(body)?),
                Node::OneOf(bodies) => Node::OneOf(
                    bodies
                        .iter()
                        .map(|body| self.nodes(body))
                        .collect::<Option<_>>()?,
                ),
            })
        };
        nodes.iter().map(copy).collect()
    }

    fn item(&mut self, item: &Item) -> Option<Item> {
        let &Item::Field(id) = item else {
            return Some(item.clone());
        };
        let mut field = self.from.fields[id].clone();
        if let Some(row) = &mut field.row {
            *row = self.span(row)?;
        }
        self.fields.push(field);
        self.order.push(id);
        Some(Item::Field(self.order.len() - 1))
    }

    fn span(&self, span: &Span) -> Option<Span> {
        Some(Span {
            first: self.term(&span.first)?,
            count: self.term(&span.count)?,
        })
    }

    fn term(&self, term: &Term) -> Option<Term> {
        match term {
            Term::Field(id) => self.order.iter().position(|old| old == id).map(Term::Field),
            Term::Round(_) => Some(Term::Round(self.order.len())),
            _ => term.try_map(|part| self.term(part)),
        }
    }
}

impl Candidate {
    fn edits(&self) -> Vec<Candidate> {
        let mut edits = Vec::new();
        let mut add = |is_reshaped: bool, nodes: Vec<Node>, change: Option<(FieldId, Field)>| {
            let mut fields = self.layout.fields.clone();
            match change {
                Some((id, field)) if id < fields.len() => fields[id] = field,
                change => fields.extend(change.map(|(_, field)| field)),
            }
            let layout = Layout { nodes, fields }
                .renumbered()
                .filter(Layout::is_sound);
            let is_reshaped = is_reshaped || self.is_reshaped;
            edits.extend(layout.map(|layout| Candidate {
                layout,
                is_reshaped,
            }));
        };
        for edit in self.block_edits(&self.layout.nodes) {
            add(edit.is_reshaped, edit.nodes, edit.field);
        }
        for (id, field) in self.layout.fields.iter().enumerate() {
            for (is_reshaped, field) in self.field_edits(id, field) {
                add(is_reshaped, self.layout.nodes.clone(), Some((id, field)));
            }
        }
        edits
    }

    fn field_edits(&self, id: FieldId, field: &Field) -> Vec<(bool, Field)> {
        let with = |row, is_joined| Field {
            row,
            is_joined,
            ..field.clone()
        };
        let mut edits = Vec::new();
        if field.row.is_some() {
            edits.push((false, with(field.row.clone(), !field.is_joined)));
            edits.push((true, with(None, false)));
        }
        if field.row.is_some() || field.base.is_empty() || field.is_subscripted {
            let counts = (id.saturating_sub(6)..id)
                .map(Term::Field)
                .chain((2..=4).map(Term::Integer));
            edits.extend(counts.map(|count| (true, with(Some(Span::of(count)), field.is_joined))));
        }
        edits
    }

    /// Each way of editing one node, here or deeper.
    fn block_edits(&self, nodes: &[Node]) -> Vec<Edit> {
        let mut edits = Vec::new();
        for (at, node) in nodes.iter().enumerate() {
            let mut add = |taken: usize, edit: Edit| {
                let nodes = [&nodes[..at], &edit.nodes, &nodes[at + taken..]].concat();
                edits.push(Edit { nodes, ..edit });
            };
            // A count, then the lines that it counts.
            if let (Node::Line(items), rest @ [_, ..]) = (node, &nodes[at + 1..])
                && let Some(count) = fields_of(items).last()
                && self
                    .layout
                    .spans()
                    .iter()
                    .all(|span| span.count.fields().all(|used| used != count))
            {
                let repeat = Node::Repeat(Span::of(Term::Field(count)), rest.into());
                let edit = Edit::of(vec![node.clone(), repeat]);
                add(
                    1 + rest.len(),
                    Edit {
                        is_reshaped: items.len() > 1,
                        ..edit
                    },
                );
            }
            match (node, nodes.get(at + 1)) {
                (Node::Line(items), Some(Node::Line(more))) => {
                    add(2, Edit::of(vec![Node::Line([&items[..], more].concat())]));
                }
                (Node::Repeat(span, body), Some(next)) => {
                    let body = [body, std::slice::from_ref(next)].concat();
                    add(
                        2,
                        Edit::of(vec![Node::Repeat(span.clone(), body)]).reshaped(),
                    );
                }
                _ => {}
            }
            match node {
                Node::Line(items) => self.line_edits(items),
                Node::Repeat(span, body) => self.repeat_edits(span, body),
                Node::OneOf(_) => Vec::new(),
            }
            .into_iter()
            .for_each(|edit| add(1, edit));
        }
        edits
    }

    fn line_edits(&self, items: &[Item]) -> Vec<Edit> {
        let line = |items: &[Item]| Node::Line(items.into());
        let cuts = (1..items.len()).map(|cut| vec![line(&items[..cut]), line(&items[cut..])]);
        let mut edits: Vec<_> = cuts.map(Edit::of).collect();
        if items.len() > 2 {
            edits.push(Edit::of(items.chunks(1).map(line).collect()));
        }
        let fields = &self.layout.fields;
        if let [Item::Field(first), .., Item::Field(last)] = *items
            && fields[first].base == fields[last].base
        {
            let row = Some(Span::of(Term::Integer(items.len() as i128)));
            let string = Field {
                row,
                is_joined: true,
                tag: Vec::new(),
                ..fields[first].clone()
            };
            edits.push(Edit {
                field: Some((first, string)),
                ..Edit::of(vec![line(&items[..1])])
            });
        }
        // A value that the words do not name, and a name that is no value.
        let origin = fields_of(items)
            .last()
            .map_or((0, 0), |id| (fields[id].origin.0, usize::MAX));
        let longer = [items, &[Item::Field(fields.len())]].concat();
        let unnamed = Some((
            fields.len(),
            Field {
                origin,
                ..Field::default()
            },
        ));
        edits.push(Edit {
            field: unnamed,
            ..Edit::of(vec![line(&longer)]).reshaped()
        });
        let shorter = &items[..items.len().saturating_sub(1)];
        let is_reshaped = fields_of(items)
            .last()
            .is_none_or(|id| !fields[id].base.is_empty());
        let edit = Edit::of(Vec::from_iter((!shorter.is_empty()).then(|| line(shorter))));
        edits.push(Edit {
            is_reshaped,
            ..edit
        });
        // An array with one value on each line.
        if let [Item::Field(id)] = *items
            && let field = &self.layout.fields[id]
            && let Some(span) = &field.row
        {
            let column = Field {
                row: None,
                is_joined: false,
                ..field.clone()
            };
            let edit = Edit::of(vec![Node::Repeat(span.clone(), vec![line(items)])]);
            edits.push(Edit {
                field: Some((id, column)),
                ..edit
            });
        }
        edits
    }

    fn repeat_edits(&self, span: &Span, body: &[Node]) -> Vec<Edit> {
        let around = |body: &[Node]| Node::Repeat(span.clone(), body.into());
        let inner = self.block_edits(body).into_iter();
        let inner = inner.filter(|edit| !edit.nodes.is_empty());
        let mut edits: Vec<_> = inner
            .map(|edit| Edit {
                nodes: vec![around(&edit.nodes)],
                ..edit
            })
            .collect();
        // Prose seldom says where a group of lines ends.
        for cut in 1..body.len() {
            edits.push(Edit::of([&[around(&body[..cut])], &body[cut..]].concat()));
        }
        if let [Node::Line(items)] = body {
            // "The next two lines contain s and t."
            if span.count.integer() == Some(items.len() as i128) {
                edits.push(Edit::of(
                    items
                        .chunks(1)
                        .map(|item| Node::Line(item.into()))
                        .collect(),
                ));
            }
            let first = fields_of(items).next().unwrap_or_default();
            for count in first.saturating_sub(6)..first {
                let repeat = Node::Repeat(Span::of(Term::Field(count)), body.into());
                edits.push(Edit::of(vec![repeat]).reshaped());
            }
        }
        edits.push(Edit::of(body.into()).reshaped());
        edits
    }
}

struct Edit {
    nodes: Vec<Node>,
    field: Option<(FieldId, Field)>,
    is_reshaped: bool,
}

impl Edit {
    fn of(nodes: Vec<Node>) -> Self {
        Self {
            nodes,
            field: None,
            is_reshaped: false,
        }
    }

    fn reshaped(self) -> Self {
        Self {
            is_reshaped: true,
            ..self
        }
    }
}
