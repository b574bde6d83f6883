//! A format drawn as lines of names and dots, as AtCoder has it.

use super::forms::forms_in;
use super::{Field, Item, Layout, Node, Span};
use crate::draft::statement::language::{Name, Operator, Row, Sentence, Term};
use crate::draft::statement::sections::Part;

/// The most lines that one round of a `repeat` may have.
const MAX_PERIOD: usize = 4;
const MAX_ROWS: usize = 100;

/// A line's cell, after its dots are folded.
#[derive(Debug, Clone)]
enum Cell {
    Token(String),
    Value(Name),
    /// Its name keeps the subscripts that do not run along it.
    Array(Name, Span, bool),
}

/// A folded line, and the sentence that it is.
#[derive(Debug, Clone)]
pub struct Drawn {
    cells: Vec<Cell>,
    sentence: usize,
}

/// `None` stands for a line of dots.
type Picture = Vec<Option<Drawn>>;

pub fn read(sentences: &[Sentence]) -> Option<Layout> {
    let mut pictures: Vec<Picture> = Vec::new();
    let mut last_block = None;
    let input = sentences
        .iter()
        .enumerate()
        .filter(|(_, sentence)| sentence.part == Part::Input);
    for (number, sentence) in input.take(MAX_ROWS) {
        let block = sentence.row.as_ref().map(|_| sentence.block);
        if let Some(row) = &sentence.row {
            if block != last_block {
                pictures.push(Vec::new());
            }
            let is_dots = row.cells.iter().all(|cell| *cell == Term::Dots);
            pictures.last_mut()?.push(if is_dots {
                None
            } else {
                Some(Drawn::of(row, number)?)
            });
        }
        last_block = block;
    }
    pictures.reverse();
    let mut painter = Painter {
        layout: Layout::default(),
        pictures,
        sentences,
    };
    let first = painter.pictures.pop()?;
    let mut nodes = painter.nodes(&first)?;
    // What is left describes the test cases or the queries that the last value counts.
    if !painter.pictures.is_empty() {
        let count = Term::Field(painter.layout.fields.len().checked_sub(1)?);
        let is_counted = painter.layout.fields.len() == 1 || painter.has_alternatives();
        let body = painter.next_body()?;
        nodes.extend(if is_counted {
            vec![Node::Repeat(Span::of(count), body)]
        } else {
            body
        });
    }
    painter.layout.nodes = nodes;
    Some(painter.layout)
}

impl Drawn {
    pub fn of(row: &Row, sentence: usize) -> Option<Self> {
        let mut cells = Vec::new();
        let mut terms = row.cells.iter().peekable();
        while let Some(term) = terms.next() {
            let cell = match term {
                Term::Integer(value) => Cell::Token(value.to_string()),
                Term::Literal(text) => Cell::Token(text.clone()),
                Term::Name(name) => Cell::Value(name.clone()),
                Term::Dots => {
                    while terms.next_if_eq(&&Term::Dots).is_some() {}
                    let mut last = terms.next()?.as_name()?;
                    let is_next =
                        |term: &&Term| term.as_name().is_some_and(|next| next.base == last.base);
                    last = terms
                        .next_if(is_next)
                        .and_then(Term::as_name)
                        .unwrap_or(last);
                    let is_earlier = |cell: &mut Cell| matches!(cell, Cell::Value(name) if name.base == last.base && name.subscripts.len() == last.subscripts.len());
                    let first = std::iter::from_fn(|| cells.pop_if(is_earlier)).last()?;
                    let (name, span) = run(first.name()?, last)?;
                    Cell::Array(name, span, row.is_joined)
                }
                _ => return None,
            };
            cells.push(cell);
        }
        // `c_1c_2c_3` is a string.
        if let [Cell::Value(first), .., Cell::Value(last)] = &cells[..]
            && row.is_joined
            && let Some((name, span)) = run(first, last)
        {
            cells = vec![Cell::Array(name, span, true)];
        }
        Some(Self { cells, sentence })
    }

    /// What stays the same from one round to the next.
    fn signature(&self) -> Vec<&str> {
        let mut bases: Vec<_> = self
            .cells
            .iter()
            .filter_map(|cell| Some(&*cell.name()?.base))
            .collect();
        bases.dedup();
        bases
    }

    pub fn has_arguments(&self) -> bool {
        self.cells.len() > 1 && !self.signature().is_empty()
    }

    fn starts_with_token(&self) -> bool {
        matches!(self.cells.first(), Some(Cell::Token(_)))
    }

    /// Whether it is like `query_i`, which stands for lines that are drawn later.
    fn is_placeholder(&self) -> bool {
        let word = match &self.cells[..] {
            [Cell::Value(name)] => name.base.to_lowercase(),
            _ => return false,
        };
        ["case", "test", "query", "operation", "event"]
            .iter()
            .any(|known| word.contains(known))
            || word == "op"
    }

    pub fn line(&self, layout: &mut Layout) -> Option<Node> {
        let origin = (self.sentence, 0);
        let item = |cell: &Cell| {
            let field = match cell {
                Cell::Token(text) => return Some(Item::Token(text.clone())),
                Cell::Value(name) => Field::named(name, origin),
                Cell::Array(name, span, is_joined) => Field {
                    row: Some(layout.bind_span(span)?),
                    is_joined: *is_joined,
                    is_subscripted: true,
                    ..Field::named(name, origin)
                },
            };
            Some(layout.add(field))
        };
        self.cells
            .iter()
            .map(item)
            .collect::<Option<_>>()
            .map(Node::Line)
    }
}

impl Cell {
    fn name(&self) -> Option<&Name> {
        match self {
            Self::Token(_) => None,
            Self::Value(name) | Self::Array(name, ..) => Some(name),
        }
    }
}

/// The span of the subscript that runs from `first` to `last`, and the name without it.
pub fn run(first: &Name, last: &Name) -> Option<(Name, Span)> {
    let mut pairs = first.subscripts.iter().zip(&last.subscripts);
    let axis = pairs
        .rposition(|(first, last)| first != last)
        .filter(|_| first.base == last.base)?;
    let mut name = last.clone();
    let end = name.subscripts.remove(axis);
    Some((name, Span::between(first.subscripts[axis].clone(), end)))
}

/// One line, or a choice among several.
pub fn choice(forms: &[Drawn], layout: &mut Layout) -> Option<Node> {
    if let [only] = forms {
        return only.line(layout);
    }
    let mut alternatives = Vec::new();
    let mut commands = Vec::new();
    // Among numbered kinds, any other quotation is something else.
    let is_numbered = |form: &&Drawn| matches!(form.cells.first(), Some(Cell::Token(text)) if text.parse::<u8>().is_ok());
    let are_numbered = forms.iter().filter(is_numbered).count() > 1;
    for form in forms
        .iter()
        .filter(|form| !are_numbered || is_numbered(form))
    {
        let mut form = form.clone();
        let first = form.cells.first_mut()?;
        let command = match first {
            Cell::Token(text) => text.clone(),
            Cell::Value(name) if name.subscripts.is_empty() => name.base.clone(),
            _ => continue,
        };
        *first = Cell::Token(command.clone());
        if !commands.contains(&command) {
            commands.push(command);
            alternatives.push(vec![form.line(layout)?]);
        }
    }
    (alternatives.len() > 1).then_some(Node::OneOf(alternatives))
}

struct Painter<'a> {
    layout: Layout,
    /// Those not yet used, the next one last.
    pictures: Vec<Picture>,
    sentences: &'a [Sentence],
}

impl Painter<'_> {
    fn nodes(&mut self, picture: &[Option<Drawn>]) -> Option<Vec<Node>> {
        let mut nodes = Vec::new();
        let mut rest = picture;
        while let Some(dots) = rest.iter().position(Option::is_none) {
            let before: Vec<_> = rest[..dots].iter().flatten().collect();
            let resume = dots + rest[dots..].iter().position(Option::is_some)?;
            let after: Vec<_> = rest[resume..].iter().map_while(Option::as_ref).collect();
            let (period, start, end) = rounds(&before, &after)?;
            for line in &before[..start] {
                nodes.push(line.line(&mut self.layout)?);
            }
            nodes.push(self.repeat(&before[start..start + period], &after[end - period..end])?);
            rest = &rest[resume + end..];
        }
        for line in rest.iter().flatten() {
            nodes.push(line.line(&mut self.layout)?);
        }
        Some(nodes)
    }

    fn repeat(&mut self, first: &[&Drawn], last: &[&Drawn]) -> Option<Node> {
        let span = first[0]
            .cells
            .iter()
            .zip(&last[0].cells)
            .find_map(|(first, last)| {
                let (first, last) = (first.name()?, last.name()?);
                let mut pairs = first.subscripts.iter().zip(&last.subscripts).enumerate();
                let (axis, (from, to)) = pairs.find(|(_, (from, to))| from != to)?;
                Some((axis, Span::between(from.clone(), to.clone())))
            });
        let (axis, span) = span?;
        let bound = self.layout.bind_span(&span)?;
        let is_drawn_later = !self.pictures.is_empty()
            && first[0]
                .signature()
                .iter()
                .any(|base| base.eq_ignore_ascii_case("q"));
        if first.len() == 1 && (first[0].is_placeholder() || is_drawn_later) {
            return Some(Node::Repeat(bound, self.next_body()?));
        }
        let mut body = Vec::new();
        for (first, last) in first.iter().zip(last) {
            let round = Term::Round(self.layout.fields.len());
            body.push(any_round(first, last, axis, &span, &round).line(&mut self.layout)?);
        }
        Some(Node::Repeat(bound, body))
    }

    fn has_alternatives(&self) -> bool {
        let next = self
            .pictures
            .last()
            .and_then(|picture| picture.first()?.as_ref());
        next.is_some_and(Drawn::starts_with_token)
    }

    fn next_body(&mut self) -> Option<Vec<Node>> {
        if !self.has_alternatives()
            && let Some(picture) = self.pictures.pop()
        {
            return self.nodes(&picture);
        }
        let drawn = self.pictures.drain(..).rev().flatten().flatten();
        let mut forms: Vec<_> = drawn.filter(Drawn::starts_with_token).collect();
        for part in [Part::Input, Part::Story] {
            if forms.is_empty() {
                forms = forms_in(self.sentences, part);
            }
        }
        Some(vec![choice(&forms, &mut self.layout)?])
    }
}

/// The lines in a round; where the first round starts in `before`; where the last ends in `after`.
fn rounds(before: &[&Drawn], after: &[&Drawn]) -> Option<(usize, usize, usize)> {
    let are_alike = |left: &[&Drawn], right: &[&Drawn]| {
        left.iter().zip(right).all(|(left, right)| {
            let is_subscripted = |line: &Drawn| {
                line.cells
                    .iter()
                    .filter_map(Cell::name)
                    .any(|name| !name.subscripts.is_empty())
            };
            left.signature() == right.signature() && is_subscripted(left) && is_subscripted(right)
        })
    };
    let mut periods = 1..=MAX_PERIOD.min(before.len()).min(after.len());
    let period =
        periods.find(|&period| are_alike(&before[before.len() - period..], &after[..period]))?;
    let round = &after[..period];
    // The rounds of `v_{2,i}` do not take in those of `v_{1,i}`.
    let is_restart = |lines: &[&Drawn]| {
        let name = lines[0].cells.iter().find_map(Cell::name);
        name.is_some_and(|name| name.subscripts.last().is_some_and(Term::is_constant))
    };
    let earlier = before
        .rchunks_exact(period)
        .take_while(|lines| are_alike(lines, round));
    let later = after
        .chunks_exact(period)
        .skip(1)
        .take_while(|lines| are_alike(lines, round) && !is_restart(lines));
    Some((
        period,
        before.len() - period * earlier.count(),
        period * (1 + later.count()),
    ))
}

/// A line as it is in every round, given how it is in the first and in the last.
fn any_round(first: &Drawn, last: &Drawn, axis: usize, rounds: &Span, round: &Term) -> Drawn {
    let has_array = |line: &&Drawn| {
        line.cells
            .iter()
            .any(|cell| matches!(cell, Cell::Array(..)))
    };
    let mut line = [first, last]
        .into_iter()
        .find(has_array)
        .unwrap_or(first)
        .clone();
    let length = |line: &Drawn, at: usize| match line.cells.get(at) {
        Some(Cell::Array(_, span, _)) => span.count.clone(),
        _ => Term::Integer(line.cells.len() as i128),
    };
    for (at, cell) in line.cells.iter_mut().enumerate() {
        if let Cell::Array(_, span, _) = cell
            && let (from, to) = (length(first, at), length(last, at))
            && from != to
            && from.names().all(|name| name.subscripts.is_empty())
        {
            // A triangle.
            let steps = round.clone().with(Operator::Subtract, rounds.first.clone());
            *span = Span::of(match from.integer() {
                Some(from) => steps.plus(from),
                None => from
                    .with(Operator::Add, rounds.first.clone())
                    .with(Operator::Subtract, round.clone()),
            });
        }
        if let Cell::Value(name) | Cell::Array(name, ..) = cell
            && let Some(subscript) = name.subscripts.get_mut(axis)
        {
            *subscript = Term::name("i");
        }
    }
    line
}
