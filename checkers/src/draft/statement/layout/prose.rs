//! A format told in sentences, as Codeforces, CSES and Kattis have it.
//!
//! A *lead* such as "each of the next m lines" starts a line; what follows it, up to the next
//! lead, gives that line's [`Contents`].

use std::sync::LazyLock;

use super::contents::{Contents, Context};
use super::forms;
use super::picture::{self, Drawn};
use super::{Field, Layout, MAX_FIELDS, Node, Span, as_product};
use crate::draft::statement::language::{
    Atom, Match, Name, Operator, Pattern, Sentence, Table, Term,
};
use crate::draft::statement::sections::Part;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Lead {
    First,
    Next,
    /// Captures the count of lines.
    Many,
    /// One of the lines just announced.
    Each,
    /// Captures what is described, such as a test case or a query.
    Group,
}

#[rustfmt::skip]
static LEADS: LazyLock<Table<Lead>> = LazyLock::new(|| Table::new(&[
    (Lead::First, "first [ and only/1/last ] [ input ] line/row | first of [ these/those ] line"),
    (Lead::Next, "[ next and ] next/last/only/1/another/new [ and only/last ] [ input ] line | next/last row/1 contain | next contain \
                  | ( begin/start/end with | followed by | then [ follow/come/there is ] | contain ) [ 1 ] line"),
    (Lead::Many, "[ each/ith [ line/1 ] of/in/among ] [ next/last/other/these/first ] $value [ next/more/other/additional ] line [ follow ] \
                  | [ each/ith of ] next/last $value row | $value row follow"),
    (Lead::Each, "each/ith/this/that [ such/next ] line | each/ith [ line/1 ] of them/these/which/those/next [ line ] | line contain/has \
                  | each contain/with"),
    (Lead::Group, "each/ith $word [ description ] ( contain/begin/start/has | is described/given/represented/characterized/defined/specified/written ) \
                   | description of each $word | for/in each $word [ , ] ( you/there | first/next/only )"),
]));
/// After a lead, says what the line is part of.
static OWNER: LazyLock<Pattern> =
    LazyLock::new(|| Pattern::new("of/in/for [ description of ] [ each/this/ith/1 ] $word"));
static CASE_COUNT: LazyLock<Pattern> = LazyLock::new(|| Pattern::new("count [ $word ] case"));
static ANNOUNCEMENT: LazyLock<Pattern> = LazyLock::new(|| {
    Pattern::new(
        "$value $word [ $word ] follow | description of [ each 1 of ] $value $word | follow/then $value $word",
    )
});
const MAX_DEPTH: usize = 4;

/// Whether a sentence lists the values on a line, and so is no mere caption of a picture.
pub fn describes_a_line(sentence: &Sentence) -> bool {
    static LISTING: LazyLock<Pattern> =
        LazyLock::new(|| Pattern::new("line [ of $word ] contain/has"));
    LISTING.is_in(&sentence.atoms) && sentence.atoms.iter().any(|atom| !atom.terms().is_empty())
}

/// The line that is being described.
#[derive(Default)]
struct Line {
    /// Set for many lines.
    count: Option<Term>,
    contents: Contents,
    /// Pictures of it, as queries have.
    forms: Vec<Drawn>,
    /// Pictures that hold only if its first value tells what the rest of it is.
    branches: Vec<Drawn>,
    counts_cases: bool,
    /// Whether the story may have its pictures.
    refers_back: bool,
    sentence: usize,
    /// Whether its lead said that it holds something.
    is_promised: bool,
}

/// A `repeat` that later lines may join.
struct Group {
    noun: String,
    count: Term,
    nodes: Vec<Node>,
}

#[derive(Default)]
struct Reader {
    layout: Layout,
    groups: Vec<Group>,
    line: Line,
    /// The count in "q queries follow".
    announced: Option<Term>,
    /// The count of test cases, until their lines begin.
    cases: Option<Term>,
    /// The fields whose names are in scope.
    visible: Vec<usize>,
    /// The names in the list of constraints.
    constrained: Vec<Name>,
    story_forms: Vec<Drawn>,
}

pub fn read(sentences: &mut [Sentence]) -> Option<Layout> {
    let constraints = sentences
        .iter()
        .filter(|sentence| sentence.part == Part::Constraints);
    let mut reader = Reader {
        constrained: constraints
            .flat_map(Sentence::compared_names)
            .cloned()
            .collect(),
        story_forms: forms::forms_in(sentences, Part::Story),
        ..Reader::default()
    };
    for (number, sentence) in sentences.iter_mut().enumerate() {
        if sentence.part == Part::Input && reader.layout.fields.len() <= MAX_FIELDS {
            reader.sentence(number, sentence)?;
        }
    }
    reader.end_line(true)?;
    reader.close_groups(0);
    Some(reader.layout)
}

impl Layout {
    /// Binds a count. One that names nothing names the last value that has no name.
    pub(super) fn claim_count(&mut self, count: &Term) -> Option<Term> {
        self.bind_count(count).or_else(|| {
            let is_free = |field: &&mut Field| field.base.is_empty() && field.row.is_none();
            let name = count.names().next()?;
            self.fields.iter_mut().rfind(is_free)?.base = name.base.clone();
            self.bind_count(count)
        })
    }
}

impl Line {
    fn is_empty(&self) -> bool {
        self.contents.is_empty() && self.forms.is_empty()
    }
}

impl Reader {
    fn sentence(&mut self, number: usize, sentence: &mut Sentence) -> Option<()> {
        let forms = forms::forms_of(sentence, number);
        let compared: Vec<_> = sentence.compared_names().cloned().collect();
        let (mut at, mut depth) = (0, 0);
        while at < sentence.atoms.len() {
            let atoms = &sentence.atoms;
            depth += i32::from(atoms[at].is_mark("(")) - i32::from(atoms[at].is_mark(")"));
            if let Some((lead, found)) = LEADS.at(atoms, at).filter(|_| depth <= 0)
                && let Some(end) = self.lead(lead, &found, atoms, (number, at))?
            {
                sentence.used[at..end].fill(true);
                at = end;
                continue;
            }
            self.line.refers_back |=
                atoms[at].is("format form described above query operation event request");
            self.line.counts_cases |= CASE_COUNT.at(atoms, at).is_some();
            if let Some(found) = ANNOUNCEMENT.at(atoms, at) {
                let count = atoms[found.captures[0]].single();
                self.announced = count
                    .filter(|count| !count.is_constant())
                    .cloned()
                    .or(self.announced.take());
            }
            if !forms.is_empty() && self.line.count.is_some() && self.line.contents.is_empty() {
                at += 1;
                continue;
            }
            let (layout, visible, constrained) = (&self.layout, &self.visible, &self.constrained);
            let context = Context {
                sentence: number,
                is_bracketed: depth > 0,
                is_new: &|name| is_new(layout, visible, name),
                is_bounded: &|name| compared.contains(name) || constrained.contains(name),
            };
            at = self.line.contents.read(sentence, at, &context);
        }
        self.line.forms.extend(forms);
        self.line
            .branches
            .extend(forms::branch_of(sentence, number));
        self.line.contents.end_sentence();
        Some(())
    }

    /// Gives the end of the lead, unless it only goes on about the same line.
    fn lead(
        &mut self,
        lead: Lead,
        found: &Match,
        atoms: &[Atom],
        (sentence, start): (usize, usize),
    ) -> Option<Option<usize>> {
        let captured = found.captures.first().map(|&at| &atoms[at]);
        let word = |atom: &Atom| match atom {
            Atom::Word(word) => word.clone(),
            _ => String::new(),
        };
        let count = captured
            .and_then(Atom::single)
            .filter(|count| count.integer() != Some(1));
        let is_awaited = self.line.is_empty() && self.line.count.is_some();
        let mut end = found.end;
        let own = &atoms[start..end];
        // "the sensors on the first line" only explains, and "each of these m lines" goes on.
        let is_joined = start == 0
            || atoms[start - 1].is("and then follow by while")
            || atoms[start - 1].is_mark(",;:—");
        let is_aside = self.line.contents.starts_in(sentence)
            && !is_joined
            && !atoms.get(end).is_some_and(|next| next.is("contain"));
        let is_again = count == self.line.count.as_ref() && own.iter().any(|atom| atom.is("these"));
        match lead {
            _ if is_aside && (lead != Lead::First || !self.layout.fields.is_empty()) => {
                return Some(None);
            }
            Lead::Many if is_again => return Some(Some(end)),
            Lead::Each | Lead::Group if is_awaited => {
                self.line.is_promised = !atoms[end - 1].is("first next only");
                return Some(Some(end - usize::from(!self.line.is_promised)));
            }
            // "Two integers are given in the first line."
            Lead::First
                if self.layout.fields.is_empty()
                    && self.line.sentence == 0
                    && self.line.contents.starts_in(sentence) =>
            {
                return Some(Some(end));
            }
            Lead::Each => return Some(self.line.is_empty().then_some(end)),
            Lead::Group => {
                let noun = captured.map(word)?;
                if !self.starts_group(&noun) {
                    return Some(None);
                }
                self.end_line(false)?;
                self.enter(&noun);
                end -= usize::from(atoms[end - 1].is("first next only"));
            }
            Lead::First | Lead::Next | Lead::Many => {
                let owner = OWNER
                    .at(atoms, end)
                    .map(|owner| (word(&atoms[owner.captures[0]]), owner.end));
                let is_only = own.iter().any(|atom| atom.is("only")) && self.line.count.is_some();
                let is_part = count.is_some_and(Term::is_constant)
                    && self
                        .line
                        .count
                        .as_ref()
                        .is_some_and(|count| !count.is_constant());
                let is_restated =
                    lead == Lead::First || is_part || is_only || count == self.line.count.as_ref();
                self.end_line(!is_restated)?;
                if let Some((noun, after)) = owner {
                    let is_each = atoms[end..after].iter().any(|atom| atom.is("each ith"));
                    if noun == "case"
                        || ((lead == Lead::First || is_only)
                            && (is_each || self.announced.is_some()))
                    {
                        self.enter(&noun);
                    }
                    end = after;
                }
            }
        }
        self.line = Line {
            count: count.filter(|_| lead == Lead::Many).cloned(),
            sentence,
            is_promised: lead == Lead::Many
                || atoms.get(end).is_some_and(|next| next.is("contain")),
            ..Line::default()
        };
        Some(Some(end))
    }

    fn starts_group(&self, noun: &str) -> bool {
        let has_values = !self.layout.fields.is_empty() || !self.line.is_empty();
        let is_open = self.groups.iter().any(|group| group.noun == noun);
        let is_counted = self.announced.is_some() && self.line.count.is_none();
        has_values
            && !is_open
            && (is_counted || ["case", "query"].contains(&noun) && self.line.count.is_none())
    }

    /// Goes into the group that `noun` names, and opens it if need be.
    fn enter(&mut self, noun: &str) {
        if let Some(depth) = self.groups.iter().position(|group| group.noun == noun) {
            return self.close_groups(depth + 1);
        }
        // "2n lines" are n groups.
        let announced = self.announced.take().map(|count| match count {
            Term::Binary(Operator::Multiply, lines, groups) if lines.is_constant() => *groups,
            count => count,
        });
        let announced = announced.and_then(|count| self.layout.claim_count(&count));
        let is_open = |count: &Term| self.groups.iter().any(|group| group.count == *count);
        if announced.as_ref().is_some_and(is_open)
            || (noun == "description" && announced.is_none() && !self.groups.is_empty())
        {
            return;
        }
        let count = self
            .cases
            .take()
            .or(announced)
            .or_else(|| self.unused_count());
        if let Some(count) = count.filter(|_| self.groups.len() < MAX_DEPTH) {
            self.groups.push(Group {
                noun: noun.into(),
                count,
                nodes: Vec::new(),
            });
        }
    }

    /// The last single value that counts nothing yet.
    fn unused_count(&self) -> Option<Term> {
        let mut whole = self.layout.clone();
        whole
            .nodes
            .extend(self.groups.iter().flat_map(|group| group.nodes.clone()));
        let spans = whole.spans().into_iter().map(|span| span.count);
        let counts: Vec<_> = spans
            .chain(self.groups.iter().map(|group| group.count.clone()))
            .collect();
        let is_used = |id: usize| {
            counts
                .iter()
                .any(|count| count.fields().any(|used| used == id))
        };
        let mut singles = self
            .visible
            .iter()
            .filter(|&&id| self.layout.fields[id].row.is_none());
        singles
            .rfind(|&&id| !is_used(id))
            .map(|&id| Term::Field(id))
    }

    fn close_groups(&mut self, depth: usize) {
        while self.groups.len() > depth {
            if let Some(group) = self.groups.pop().filter(|group| !group.nodes.is_empty()) {
                self.nodes()
                    .push(Node::Repeat(Span::of(group.count), group.nodes));
            }
        }
    }

    fn nodes(&mut self) -> &mut Vec<Node> {
        self.groups
            .last_mut()
            .map_or(&mut self.layout.nodes, |group| &mut group.nodes)
    }

    /// `is_final` says that the next lead does not describe the same lines again.
    fn end_line(&mut self, is_final: bool) -> Option<()> {
        let line = std::mem::take(&mut self.line);
        if line.is_empty() && !(is_final && line.is_promised) {
            self.announced = line
                .count
                .filter(|count| !count.is_constant())
                .or(self.announced.take());
            return Some(());
        }
        let count = match &line.count {
            Some(count) => Some(self.layout.claim_count(count)?),
            None => None,
        };
        let lists_cases = line
            .contents
            .counts()
            .any(|count| self.layout.bind_count(count) == self.cases);
        if self.cases.is_some() && self.cases != count && !lists_cases {
            self.enter("case");
        }
        self.cases = None;
        let first = self.layout.fields.len();
        let node = self.node(&line)?;
        let is_same =
            |group: &Group| Some(&group.count) == count.as_ref() && group.nodes.is_empty();
        let node = match count
            .clone()
            .filter(|_| !self.groups.last().is_some_and(is_same))
        {
            Some(count) => Node::Repeat(Span::of(count), vec![node]),
            None => node,
        };
        self.nodes().push(node);
        let declared = first..self.layout.fields.len();
        if line.count.is_none() {
            self.visible.extend(declared.clone());
        } else {
            self.announced = None;
        }
        if line.counts_cases && first == 0 && declared.len() == 1 {
            self.cases = Some(Term::Field(0));
        }
        Some(())
    }

    fn node(&mut self, line: &Line) -> Option<Node> {
        let forms = match &line.forms {
            _ if line.branches.len() > 1 && line.contents.has_one_value() => &line.branches,
            _ if line.is_empty() && line.count.is_some() && line.refers_back => &self.story_forms,
            own => own,
        };
        let mut drawn = self.layout.clone();
        if (forms.len() > 1 || line.contents.is_unnamed())
            && let Some(node) = picture::choice(forms, &mut drawn)
        {
            self.layout = drawn;
            return Some(node);
        }
        let mut items = line.contents.items(&mut self.layout, line.count.as_ref())?;
        if items.is_empty() {
            let origin = (line.sentence, 0);
            items.push(self.layout.add(Field {
                origin,
                ..Field::default()
            }));
        }
        Some(Node::Line(items))
    }
}

fn is_new(layout: &Layout, visible: &[usize], name: &Name) -> bool {
    let is_known = |name: &Name| {
        let mut fields = visible.iter().map(|&id| &layout.fields[id]);
        fields.any(|field| {
            field.answers_to(name) && (field.is_subscripted || name.subscripts.is_empty())
        })
    };
    let is_product = as_product(name).is_some_and(|product| product.names().all(is_known));
    !(name.is_counter() && name.base != "k" || is_known(name) || is_product)
}
