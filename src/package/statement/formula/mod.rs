//! A formula in TeX's notation, read into a tree. [`line`] and [`typst`] set that, and [`tex`]
//! passes the notation on.

pub mod line;
pub mod tex;
pub mod typst;

use pulldown_latex::event::{
    ColumnAlignment, Content, DelimiterType, DimensionUnit, EnvironmentFlow, Event, Font, Grouping,
    ScriptPosition, ScriptType, StateChange, Visual,
};
use pulldown_latex::{Parser, Storage};

/// Far beyond any statement's, and small enough for the parser's recursion.
const LONGEST: usize = 2000;
const DEEPEST: usize = 40;

/// Commands that the parser lacks, and what does as well.
const STAND_INS: [(&str, &str); 11] = [
    ("mbox", r"\text"),
    ("hbox", r"\text"),
    ("textnormal", r"\text"),
    ("textup", r"\text"),
    ("textsc", r"\text"),
    ("emph", r"\textit"),
    ("t", r"\texttt"),
    ("space", r"\ "),
    ("boxed", " "),
    ("nonumber", " "),
    ("notag", " "),
];

/// What a mark over or under something is called, in TeX and in Typst.
const ACCENTS: [(char, &str, &str); 13] = [
    ('‾', "overline", "overline"),
    ('_', "underline", "underline"),
    ('^', "hat", "hat"),
    ('~', "tilde", "tilde"),
    ('→', "vec", "arrow"),
    ('˙', "dot", "dot"),
    ('¨', "ddot", "dot.double"),
    ('˘', "breve", "breve"),
    ('ˇ', "check", "caron"),
    ('´', "acute", "acute"),
    ('`', "grave", "grave"),
    ('⏞', "overbrace", "overbrace"),
    ('⏟', "underbrace", "underbrace"),
];

#[derive(Debug, Clone)]
pub enum Node {
    Row(Vec<Node>),
    Atom(String, Class),
    /// From `\quad` up, it is wide.
    Space {
        is_wide: bool,
    },
    Styled(Font, Box<Node>),
    Fraction(Box<[Node; 2]>),
    /// Two parts with no line between them.
    Stack(Box<[Node; 2]>),
    Root {
        body: Box<Node>,
        index: Option<Box<Node>>,
    },
    Scripts {
        base: Box<Node>,
        below: Option<Box<Node>>,
        above: Option<Box<Node>>,
        position: ScriptPosition,
    },
    Accent {
        base: Box<Node>,
        name: &'static str,
        in_typst: &'static str,
    },
    Negated(Box<Node>),
    /// Between delimiters that grow with it.
    Fenced(Option<char>, Box<Node>, Option<char>),
    Grid(Layout, Vec<Vec<Node>>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Class {
    Ordinary,
    Number,
    Text,
    Function,
    Large,
    Binary,
    Relation,
    Opening,
    Closing,
    Punctuation,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    Centred,
    Left,
    /// Lines of equations, whose cells only mark where they align.
    Equations,
}

/// `None` if it is not sound TeX, or has a command that is not known here.
pub fn parse(source: &str) -> Option<Node> {
    let mut tidy = String::new();
    let source = tex::safe(source).filter(|it| it.len() <= LONGEST)?;
    for token in tex::tokens(&source) {
        // The parser would take a second script after a space for that of an empty base.
        if matches!(token, "^" | "_") && !tidy.trim_end().ends_with('\\') {
            tidy.truncate(tidy.trim_end().len());
        }
        let stand_in = (STAND_INS.iter()).find(|it| token.strip_prefix('\\') == Some(it.0));
        tidy += stand_in.map_or(token, |it| it.1);
    }
    let storage = Storage::new();
    let events: Result<Vec<_>, _> = Parser::new(&tidy, &storage).collect();
    let mut reader = Reader {
        events: events.ok()?.into_iter().peekable(),
        depth: 0,
    };
    let row = reader.row()?;
    reader.events.next().is_none().then_some(row)
}

struct Reader<'a> {
    events: std::iter::Peekable<std::vec::IntoIter<Event<'a>>>,
    depth: usize,
}

impl Reader<'_> {
    /// Up to the end of the group or the cell.
    fn row(&mut self) -> Option<Node> {
        let mut nodes = Vec::new();
        while !matches!(
            self.events.peek(),
            None | Some(Event::End | Event::EnvironmentFlow(_))
        ) {
            match self.node()? {
                Node::Row(none) if none.is_empty() => {}
                node => nodes.push(node),
            }
        }
        Some(Node::Row(nodes))
    }

    fn node(&mut self) -> Option<Node> {
        self.depth += 1;
        let node = match self.events.next().filter(|_| self.depth < DEEPEST)? {
            Event::Content(content) => atom(content)?,
            Event::Begin(grouping) => self.group(&grouping)?,
            Event::Visual(visual) => self.visual(visual)?,
            Event::Script { ty, position } => self.scripts(ty, position)?,
            Event::Space {
                width: Some(width), ..
            } if width.value > 0.0 => Node::Space {
                is_wide: width.unit == DimensionUnit::Em && width.value >= 1.0,
            },
            Event::StateChange(StateChange::Font(font)) => {
                Node::Styled(font.unwrap_or(Font::Italic), Box::new(self.row()?))
            }
            Event::Space { .. } | Event::StateChange(_) => Node::Row(Vec::new()),
            Event::End | Event::EnvironmentFlow(_) => return None,
        };
        self.depth -= 1;
        Some(node)
    }

    fn boxed(&mut self) -> Option<Box<Node>> {
        self.node().map(Box::new)
    }

    fn visual(&mut self, visual: Visual) -> Option<Node> {
        Some(match visual {
            Visual::SquareRoot | Visual::Root => Node::Root {
                body: self.boxed()?,
                index: match visual {
                    Visual::Root => Some(self.boxed()?),
                    _ => None,
                },
            },
            Visual::Fraction(line) => {
                let parts = Box::new([self.node()?, self.node()?]);
                match line.is_some_and(|it| it.value == 0.0) {
                    true => Node::Stack(parts),
                    false => Node::Fraction(parts),
                }
            }
            Visual::Negation => Node::Negated(self.boxed()?),
        })
    }

    fn scripts(&mut self, kind: ScriptType, position: ScriptPosition) -> Option<Node> {
        let base = self.boxed()?;
        if let Some(&Event::Content(Content::Ordinary { content, .. })) = self.events.peek()
            && position == ScriptPosition::AboveBelow
            && kind != ScriptType::SubSuperscript
            && let Some(&(mark, name, in_typst)) = ACCENTS.iter().find(|it| it.0 == content)
            && "_⏟".contains(mark) == (kind == ScriptType::Subscript)
        {
            self.events.next();
            return Some(Node::Accent {
                base,
                name,
                in_typst,
            });
        }
        let (below, above) = match kind {
            ScriptType::Subscript => (Some(self.boxed()?), None),
            ScriptType::Superscript => (None, Some(self.boxed()?)),
            ScriptType::SubSuperscript => (Some(self.boxed()?), Some(self.boxed()?)),
        };
        Some(Node::Scripts {
            base,
            below,
            above,
            position,
        })
    }

    fn group(&mut self, grouping: &Grouping) -> Option<Node> {
        let mut rows = vec![vec![self.row()?]];
        while let Event::EnvironmentFlow(flow) = self.events.next()? {
            match flow {
                EnvironmentFlow::Alignment => {}
                EnvironmentFlow::NewLine { .. } => rows.push(Vec::new()),
                EnvironmentFlow::StartLines { .. } => rows.last_mut()?.clear(),
            }
            rows.last_mut()?.push(self.row()?);
        }
        let is_blank = |row: &[Node]| matches!(row, [Node::Row(cell)] if cell.is_empty());
        if rows.len() > 1 && rows.last().is_some_and(|row| is_blank(row)) {
            rows.pop();
        }
        Some(match *grouping {
            Grouping::Normal | Grouping::Equation { .. } => match rows.pop()?.pop()? {
                // As in `1{,}000`.
                Node::Row(row) if matches!(&row[..], [Node::Atom(sign, _)] if sign == ",") => {
                    Node::Atom(",".into(), Class::Number)
                }
                row => row,
            },
            Grouping::LeftRight(open, close) => {
                Node::Fenced(open, Box::new(rows.pop()?.pop()?), close)
            }
            Grouping::Cases { left } => {
                let grid = Box::new(Node::Grid(Layout::Left, rows));
                Node::Fenced(left.then_some('{'), grid, (!left).then_some('}'))
            }
            Grouping::Matrix {
                alignment: ColumnAlignment::Left,
            } => Node::Grid(Layout::Left, rows),
            Grouping::Array(_) | Grouping::Matrix { .. } | Grouping::SubArray { .. } => {
                Node::Grid(Layout::Centred, rows)
            }
            _ => Node::Grid(Layout::Equations, rows),
        })
    }
}

fn atom(content: Content<'_>) -> Option<Node> {
    let sign = |letter: char, class| Node::Atom(letter.into(), class);
    Some(match content {
        Content::Text("&nbsp;") => Node::Space { is_wide: false },
        Content::Text(source) => text(source)?,
        Content::Number(digits) => Node::Atom(digits.into(), Class::Number),
        Content::Function(name) => Node::Atom(unescaped(name)?, Class::Function),
        Content::Ordinary { content, .. } => sign(content, Class::Ordinary),
        Content::LargeOp { content, .. } => sign(content, Class::Large),
        Content::BinaryOp { content, .. } => sign(content, Class::Binary),
        Content::Punctuation(content) => sign(content, Class::Punctuation),
        Content::Relation { content, .. } => {
            let letters = String::from_utf8_lossy(content.encode_utf8_to_buf(&mut [0; 8])).into();
            Node::Atom(letters, Class::Relation)
        }
        Content::Delimiter { content, ty, .. } => match ty {
            DelimiterType::Open => sign(content, Class::Opening),
            DelimiterType::Fence => sign(content, Class::Ordinary),
            DelimiterType::Close => sign(content, Class::Closing),
        },
    })
}

/// What `\text` holds, which may have formulas of its own.
fn text(source: &str) -> Option<Node> {
    let tokens = Vec::from_iter(tex::tokens(source));
    let part = |(index, part): (usize, &[&str])| match index % 2 {
        0 => Some(Node::Atom(unescaped(&part.concat())?, Class::Text)),
        _ => parse(&part.concat()),
    };
    let parts = tokens.split(|&token| token == "$").enumerate();
    parts.map(part).collect::<Option<_>>().map(Node::Row)
}

fn unescaped(source: &str) -> Option<String> {
    let plain = |token| match token {
        "{" | "}" => Some(""),
        "~" | "\n" | r"\," | r"\;" | r"\quad" => Some(" "),
        r"\dots" | r"\ldots" => Some("…"),
        r"\textbackslash" => Some("\\"),
        _ => match token.strip_prefix('\\') {
            Some(sign) => Some(sign).filter(|sign| "#$%&_{} ".contains(sign)),
            None => Some(token),
        },
    };
    tex::tokens(source).map(plain).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const PIECES: &str = r"(\\(frac|sqrt|left|right|text|not|mathbb|binom|overline|pmod|sum|limits|big|x|\\|begin\{cases\}|end\{cases\}|color|char|hspace|kern|genfrac|rule)|[{}^_\\a1 ệ%&#$(.'~\[\]]){0,24}";

    proptest! {
        #![proptest_config(ProptestConfig { cases: 3000, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn any_source_is_set_or_refused(source in PIECES) {
            if let Some(node) = parse(&source) {
                prop_assert!(!typst::of(&node).replace(r#""""#, "").contains('$'));
                prop_assert!(line::symbols(&node).len() <= 8 * source.len());
            }
        }
    }

    #[test]
    fn a_formula_too_deep_or_too_long_is_refused() {
        assert!(parse(&("{".repeat(900) + &"}".repeat(900))).is_none());
        assert!(parse(&"{}".repeat(5000)).is_none());
    }
}
