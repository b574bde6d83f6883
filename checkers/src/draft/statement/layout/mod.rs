//! Which values stand on which lines, with no bounds yet.

mod contents;
mod fit;
mod forms;
mod observe;
mod picture;
mod prose;

pub use self::fit::Fit;
pub use self::observe::Seen;
use super::language::{FieldId, Name, Operator, Sentence, Term};
use super::sections::Part;

/// Keeps every search over fields quick.
const MAX_FIELDS: usize = 60;

#[derive(Debug, Clone, Default)]
pub struct Layout {
    pub nodes: Vec<Node>,
    pub fields: Vec<Field>,
}

#[derive(Debug, Clone)]
pub enum Node {
    Line(Vec<Item>),
    Repeat(Span, Vec<Node>),
    OneOf(Vec<Vec<Node>>),
}

#[derive(Debug, Clone)]
pub enum Item {
    Token(String),
    Field(FieldId),
}

/// The positions of a list.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Span {
    pub first: Term,
    pub count: Term,
}

/// What the statement calls a value.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Noun {
    #[default]
    Unknown,
    Integer,
    Real,
    Text,
    Character,
}

#[derive(Debug, Clone, Default)]
pub struct Field {
    /// Empty when the statement gives no name.
    pub base: String,
    /// The subscripts that tell `x_1` from `x_2`.
    pub tag: Vec<Term>,
    pub is_subscripted: bool,
    /// Set for an array.
    pub row: Option<Span>,
    /// Whether the array is a string: no spaces part its items.
    pub is_joined: bool,
    pub noun: Noun,
    /// The sentence that introduces it, and the atom.
    pub origin: (usize, usize),
}

/// Where a field stands among the blocks.
#[derive(Debug, Clone, Default)]
pub struct Site {
    /// The blocks around it, outermost first.
    pub path: Vec<usize>,
    /// Of the nearest `repeat` around it.
    pub rounds: Option<Span>,
    pub is_alternative: bool,
}

impl Span {
    pub fn of(count: Term) -> Self {
        let first = Term::Integer(1);
        Self { first, count }
    }

    fn between(first: Term, last: Term) -> Self {
        let count = last.with(Operator::Subtract, first.clone().plus(-1));
        Self { first, count }
    }

    pub fn last(&self) -> Term {
        self.count
            .clone()
            .with(Operator::Add, self.first.clone().plus(-1))
    }
}

impl Field {
    fn named(name: &Name, origin: (usize, usize)) -> Self {
        Self {
            base: name.base.clone(),
            tag: name.tag(),
            is_subscripted: !name.subscripts.is_empty(),
            origin,
            ..Self::default()
        }
    }

    fn answers_to(&self, name: &Name) -> bool {
        let tag = name.tag();
        self.base == name.base && (tag.is_empty() || tag.starts_with(&self.tag))
    }
}

impl Layout {
    /// Marks the atoms that it accounts for.
    pub fn read(sentences: &mut [Sentence]) -> Option<Self> {
        let is_input = |sentence: &&Sentence| sentence.part == Part::Input;
        let mut before_picture = sentences
            .iter()
            .filter(is_input)
            .take_while(|s| s.row.is_none());
        let is_prose = before_picture.any(prose::describes_a_line);
        let pictured = if is_prose {
            None
        } else {
            picture::read(sentences)
        };
        let layout = pictured.or_else(|| prose::read(sentences))?;
        (1..=MAX_FIELDS)
            .contains(&layout.fields.len())
            .then_some(layout)
    }

    fn add(&mut self, field: Field) -> Item {
        self.fields.push(field);
        Item::Field(self.fields.len() - 1)
    }

    /// A count, in terms of the single values so far.
    fn bind_count(&self, term: &Term) -> Option<Term> {
        let Term::Name(name) = term else {
            return term.try_map(|part| self.bind_count(part));
        };
        let find = |fits: &dyn Fn(&Field) -> bool| {
            let fits = |field: &Field| field.row.is_none() && fits(field);
            self.fields.iter().rposition(fits).map(Term::Field)
        };
        let is_subscripted = !name.subscripts.is_empty();
        find(&|field| field.answers_to(name) && field.is_subscripted == is_subscripted)
            .or_else(|| find(&|field| field.answers_to(name)))
            .or_else(|| self.bind_count(&as_product(name)?))
            .or_else(|| find(&|field| field.base.eq_ignore_ascii_case(&name.base)))
    }

    fn bind_span(&self, span: &Span) -> Option<Span> {
        Some(Span {
            first: self.bind_count(&span.first)?,
            count: self.bind_count(&span.count)?,
        })
    }

    /// The fields that a name may mean, anywhere.
    pub fn namesakes(&self, name: &Name) -> Vec<FieldId> {
        let all = 0..self.fields.len();
        let mut ids: Vec<_> = all.filter(|&id| self.fields[id].answers_to(name)).collect();
        let is_alike = |id: &FieldId| self.fields[*id].is_subscripted != name.subscripts.is_empty();
        if ids.iter().any(is_alike) {
            ids.retain(is_alike);
        }
        ids
    }

    pub fn sites(&self) -> Vec<Site> {
        let mut sites = vec![Site::default(); self.fields.len()];
        place(&self.nodes, &Site::default(), &mut 0, &mut sites);
        sites
    }

    /// Every list's positions.
    pub fn spans(&self) -> Vec<Span> {
        let rounds = self.sites().into_iter().filter_map(|site| site.rounds);
        let rows = self.fields.iter().filter_map(|field| field.row.clone());
        rounds.chain(rows).collect()
    }
}

fn place(nodes: &[Node], site: &Site, blocks: &mut usize, sites: &mut [Site]) {
    for node in nodes {
        let (bodies, rounds) = match node {
            Node::Line(items) => {
                fields_of(items).for_each(|id| sites[id] = site.clone());
                continue;
            }
            Node::Repeat(span, body) => (std::slice::from_ref(body), Some(span)),
            Node::OneOf(alternatives) => (&alternatives[..], None),
        };
        for body in bodies {
            *blocks += 1;
            let inner = Site {
                path: [&site.path[..], &[*blocks]].concat(),
                rounds: rounds.or(site.rounds.as_ref()).cloned(),
                is_alternative: rounds.is_none(),
            };
            place(body, &inner, blocks, sites);
        }
    }
}

pub fn fields_of(items: &[Item]) -> impl Iterator<Item = FieldId> {
    items.iter().filter_map(|item| match item {
        Item::Field(id) => Some(*id),
        Item::Token(_) => None,
    })
}

/// `nm` as `n*m`.
pub fn as_product(name: &Name) -> Option<Term> {
    let letters = name
        .base
        .chars()
        .map(|letter| Term::name(&letter.to_string()));
    let is_short = (2..=3).contains(&name.base.len()) && name.subscripts.is_empty();
    letters
        .reduce(|left, right| left.with(Operator::Multiply, right))
        .filter(|_| is_short)
}
