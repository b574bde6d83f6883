//! A formula on one line, for the PDF that needs no Typst. Brackets and names say whatever
//! its shape would have said.

use pulldown_latex::event::Font;

use super::{Class, Layout, Node};

/// Relations, each followed by its negation.
const NEGATIONS: &str = "=≠∈∉≡≢∣∤|∤<≮>≯≤≰≥≱⊂⊄⊆⊈∃∄∼≁≈≉";
/// The double-struck capitals that lie outside Unicode's run of them.
const DOUBLE_STRUCK: &str = "CℂHℍNℕPℙQℚRℝZℤ";

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Symbol {
    pub letter: char,
    /// 1 in an exponent, -1 in an index. Deeper ones are written with `^` and `_`.
    pub level: i8,
    pub is_slanted: bool,
    pub is_bold: bool,
    pub is_mono: bool,
}

#[derive(Clone, Copy, Default)]
struct Place {
    level: i8,
    font: Option<Font>,
}

pub fn symbols(node: &Node) -> Vec<Symbol> {
    let mut line = Line(Vec::new());
    line.node(node, Place::default());
    line.0
}

struct Line(Vec<Symbol>);

impl Line {
    fn node(&mut self, node: &Node, place: Place) {
        match node {
            Node::Row(nodes) => self.row(nodes, place),
            Node::Atom(text, class) => self.atom(text, *class, place),
            Node::Space { .. } => self.space(place),
            Node::Styled(font, body) => {
                let font = Some(*font);
                self.node(body, Place { font, ..place });
            }
            Node::Fraction(parts) => {
                self.operand(&parts[0], place);
                self.signs("/", place);
                self.operand(&parts[1], place);
            }
            Node::Stack(parts) => self.list("atop(", &parts[..], ")", place),
            Node::Root { body, index: None } => self.list("√(", [&**body], ")", place),
            Node::Root {
                body,
                index: Some(index),
            } => {
                self.list("(", [&**body], ")", place);
                let power = Node::Fraction(Box::new([number("1"), (**index).clone()]));
                self.script(&power, 1, place);
            }
            Node::Scripts {
                base, below, above, ..
            } => {
                match unwrapped(base) {
                    Node::Accent { .. } | Node::Atom(..) => self.node(base, place),
                    Node::Scripts { .. } => self.list("(", [&**base], ")", place),
                    base => self.operand(base, place),
                }
                below.iter().for_each(|it| self.script(it, -1, place));
                above.iter().for_each(|it| self.script(it, 1, place));
            }
            Node::Accent { base, name, .. } => {
                self.list(&format!("{name}("), [&**base], ")", place)
            }
            Node::Negated(body) => self.negated(body, place),
            Node::Fenced(open, body, close) => match (open, unwrapped(body), close) {
                (Some('('), Node::Stack(parts), Some(')')) => {
                    self.list("binom(", &parts[..], ")", place);
                }
                // Without a closing sign, nothing would show where the cases end.
                (Some('{'), Node::Grid(..), None) => self.list("{", [&**body], "}", place),
                _ => {
                    let [open, close] = [open, close].map(|it| String::from_iter(*it));
                    self.list(&open, [&**body], &close, place);
                }
            },
            Node::Grid(layout, rows) => {
                for (index, cells) in rows.iter().enumerate() {
                    self.signs(if index > 0 { "; " } else { "" }, place);
                    match layout {
                        Layout::Equations => self.row(cells, place),
                        Layout::Centred | Layout::Left => self.list("", cells, "", place),
                    }
                }
            }
        }
    }

    fn row(&mut self, nodes: &[Node], place: Place) {
        let mut flat = Vec::new();
        flatten(nodes, &mut flat);
        for (index, &node) in flat.iter().enumerate() {
            let before = flat[..index]
                .iter()
                .rfind(|it| !matches!(it, Node::Space { .. }));
            let after = flat[index + 1..]
                .iter()
                .find(|it| !matches!(it, Node::Space { .. }));
            let is_after_operand = before.is_some_and(|it| ends_operand(it));
            let is_word = |it: &Node| matches!(class(it), Some(Class::Function | Class::Large));
            let is_infix = match class(node) {
                Some(Class::Relation) => true,
                Some(Class::Binary) => is_after_operand,
                _ => false,
            };
            let is_spaced = is_infix && place.level == 0;
            if is_spaced || (is_word(node) && is_after_operand) {
                self.space(place);
            }
            // A slash or a power must not reach for its neighbours.
            let is_loose = is_slashed(node) && !(is_bound(before) && is_bound(after));
            match is_loose || (place.level != 0 && has_scripts(node) && !is_bound(after)) {
                true => self.list("(", [node], ")", place),
                false => self.node(node, place),
            }
            let is_call = after.is_some_and(|it| class(it) == Some(Class::Opening));
            let is_listing = matches!(node, Node::Atom(sign, Class::Punctuation) if sign != ".");
            if is_spaced || (is_word(node) && !is_call) || (is_listing && place.level == 0) {
                self.space(place);
            }
        }
    }

    fn script(&mut self, node: &Node, level: i8, place: Place) {
        if place.level == 0 {
            return self.node(node, Place { level, ..place });
        }
        self.signs(if level > 0 { "^" } else { "_" }, place);
        match unwrapped(node) {
            Node::Atom(..) => self.node(node, place),
            _ => self.list("(", [node], ")", place),
        }
    }

    /// In brackets, unless it is one letter or number, or has brackets of its own.
    fn operand(&mut self, node: &Node, place: Place) {
        match unwrapped(node) {
            Node::Atom(..) | Node::Fenced(Some(_), _, Some(_)) => self.node(node, place),
            Node::Scripts { base, .. } if place.level == 0 && matches!(**base, Node::Atom(..)) => {
                self.node(node, place);
            }
            _ => self.list("(", [node], ")", place),
        }
    }

    fn negated(&mut self, node: &Node, place: Place) {
        match unwrapped(node) {
            Node::Atom(sign, _) if let Some(negation) = partner(NEGATIONS, sign) => {
                self.signs(&negation.to_string(), place);
            }
            _ => self.list("not(", [node], ")", place),
        }
    }

    fn list<'a>(
        &mut self,
        open: &str,
        items: impl IntoIterator<Item = &'a Node>,
        close: &str,
        place: Place,
    ) {
        let is_name = open.starts_with(char::is_alphabetic);
        if is_name && self.0.last().is_some_and(|it| it.letter.is_alphanumeric()) {
            self.space(place);
        }
        self.signs(open, place);
        for (index, item) in items.into_iter().enumerate() {
            self.signs(if index > 0 { ", " } else { "" }, place);
            self.node(item, place);
        }
        self.signs(close, place);
    }

    fn atom(&mut self, text: &str, class: Class, place: Place) {
        use Font::*;
        for letter in text.chars() {
            let is_variable = class == Class::Ordinary && letter.is_alphabetic();
            // Each alphabet needs only to differ from those that it is used beside.
            let (is_slanted, is_bold, is_mono) = match place.font {
                None => (is_variable, false, false),
                Some(Italic | SansSerifItalic) => (true, false, false),
                Some(UpRight | SansSerif | DoubleStruck | DoubleStruckItalic) => Default::default(),
                Some(Bold | BoldSansSerif) => (false, true, false),
                Some(BoldItalic | BoldSymbol | SansSerifBoldItalic | Script | BoldScript) => {
                    (true, true, false)
                }
                Some(Monospace) => (false, false, true),
                Some(Fraktur | BoldFraktur) => (true, false, true),
            };
            self.0.push(Symbol {
                letter: match place.font {
                    Some(DoubleStruck | DoubleStruckItalic) => double_struck(letter),
                    _ => letter,
                },
                level: place.level,
                is_slanted,
                is_bold,
                is_mono,
            });
        }
    }

    fn space(&mut self, place: Place) {
        if self.0.last().is_some_and(|it| it.letter != ' ') {
            self.signs(" ", place);
        }
    }

    fn signs(&mut self, text: &str, place: Place) {
        self.atom(
            text,
            Class::Text,
            Place {
                font: None,
                ..place
            },
        );
    }
}

fn number(digits: &str) -> Node {
    Node::Atom(digits.into(), Class::Number)
}

/// Braces only group, and print nothing.
fn flatten<'a>(nodes: &'a [Node], flat: &mut Vec<&'a Node>) {
    for node in nodes {
        match node {
            Node::Row(inner) => flatten(inner, flat),
            node => flat.push(node),
        }
    }
}

/// What a group of one holds, whatever its font.
fn unwrapped(node: &Node) -> &Node {
    match node {
        Node::Row(nodes) if nodes.len() == 1 => unwrapped(&nodes[0]),
        Node::Styled(_, body) => unwrapped(body),
        node => node,
    }
}

fn class(node: &Node) -> Option<Class> {
    match unwrapped(node) {
        Node::Atom(_, class) => Some(*class),
        Node::Scripts { base, .. } | Node::Negated(base) => class(base),
        _ => None,
    }
}

fn ends_operand(node: &Node) -> bool {
    use Class::*;
    matches!(class(node), None | Some(Ordinary | Number | Text | Closing))
}

fn is_slashed(node: &Node) -> bool {
    matches!(unwrapped(node), Node::Fraction(_))
}

fn has_scripts(node: &Node) -> bool {
    matches!(unwrapped(node), Node::Scripts { .. })
}

/// Whether a neighbour binds less tightly than a slash does.
fn is_bound(neighbour: Option<&&Node>) -> bool {
    match neighbour {
        None => true,
        Some(Node::Atom(sign, Class::Binary)) => sign == "+" || sign == "−",
        Some(Node::Atom(sign, Class::Closing)) => sign != "!",
        Some(Node::Atom(_, Class::Relation | Class::Opening | Class::Punctuation)) => true,
        Some(_) => false,
    }
}

fn partner(pairs: &str, sign: &str) -> Option<char> {
    let letters = Vec::from_iter(pairs.chars());
    let pair = letters.chunks(2).find(|pair| sign.chars().eq([pair[0]]));
    pair.map(|pair| pair[1])
}

fn double_struck(letter: char) -> char {
    let shifted = |from: char, to: char| {
        char::from_u32(u32::from(to) + u32::from(letter) - u32::from(from)).unwrap_or(letter)
    };
    partner(DOUBLE_STRUCK, &letter.to_string()).unwrap_or_else(|| match letter {
        'A'..='Z' => shifted('A', '𝔸'),
        'a'..='z' => shifted('a', '𝕒'),
        '0'..='9' => shifted('0', '𝟘'),
        _ => letter,
    })
}

#[cfg(test)]
mod tests {
    use super::super::parse;
    use super::*;

    /// A raised run stands in `⌃[..]`, and a lowered one in `⌄[..]`.
    fn shown(source: &str) -> String {
        let run = |run: &[Symbol]| {
            let text = String::from_iter(run.iter().map(|it| it.letter));
            match run[0].level {
                0 => text,
                1 => format!("⌃[{text}]"),
                _ => format!("⌄[{text}]"),
            }
        };
        let symbols = symbols(&parse(source).expect(source));
        symbols
            .chunk_by(|a, b| a.level == b.level)
            .map(run)
            .collect()
    }

    #[test]
    fn a_formula_on_one_line_means_what_it_did() {
        for (source, line) in [
            (r"-1\le a_i \leq 10^{18}", "−1 ≤ a⌄[i] ≤ 10⌃[18]"),
            (r"2^{2^k}", "2⌃[2^k]"),
            (r"1{,}000, 2", "1,000, 2"),
            (r"2^{2k}", "2⌃[2k]"),
            (r"2^{2^k n}", "2⌃[(2^k)n]"),
            (r"2^{2^{kn}}", "2⌃[2^(kn)]"),
            (r"{2^2}^k", "(2⌃[2])⌃[k]"),
            (r"a_{p_i+1}", "a⌄[p_i+1]"),
            (r"x_i ^2", "x⌄[i]⌃[2]"),
            (r"\frac{1}{2n}", "1/(2n)"),
            (r"\frac{n}{2}k", "(n/2)k"),
            (r"2\frac12", "2(1/2)"),
            (r"a/\frac{b}{c}", "a / (b/c)"),
            (r"\frac{\frac ab}{c}", "(a/b)/c"),
            (r"\frac{n}{2}!", "(n/2)!"),
            (r"\frac{n}{2}^2", "(n/2)⌃[2]"),
            (r"\lfloor\frac{n+1}{2}\rfloor", "⌊(n + 1)/2⌋"),
            (r"\sqrt{a+b}c", "√(a + b)c"),
            (r"\sqrt[3]{x}", "(x)⌃[1/3]"),
            (r"2\binom{n}{k}", "2 binom(n, k)"),
            (r"\overline{abc}", "overline(abc)"),
            (r"a \equiv b \pmod{m}", "a ≡ b (mod m)"),
            (r"x \not\in \mathbb{Z}", "x ∉ ℤ"),
            (r"n\log n % 2", "n log n%2"),
            (r"\begin{pmatrix}1&2\\3&4\end{pmatrix}", "(1, 2; 3, 4)"),
            (
                r"\begin{cases}1&\text{nếu $n$}\\0\\\end{cases}",
                "{1, nếu n; 0}",
            ),
        ] {
            assert_eq!(shown(source), line, "{source}");
        }
    }
}
