//! A formula as Typst's mathematics. Every sign is written as its code, so none is ever syntax.

use pulldown_latex::event::{Font, ScriptPosition};

use super::{Class, Layout, Node};

const NOTHING: &str = "\"\"";
const PRIME: &str = "′";

pub fn of(node: &Node) -> String {
    match node {
        Node::Atom(sign, Class::Number) if sign == "," => {
            format!("class(\"normal\", {})", signs(sign))
        }
        Node::Row(nodes) => row(nodes),
        Node::Atom(text, Class::Text) => string(text),
        Node::Atom(name, Class::Function) => format!("op({})", string(name)),
        Node::Atom(sign, _) if sign == PRIME => format!("attach(zws, tr: {})", signs(sign)),
        Node::Atom(text, _) => signs(text),
        Node::Space { is_wide: true } => "quad".into(),
        Node::Space { is_wide: false } => "space".into(),
        Node::Styled(font, body) => styled(*font, body),
        Node::Fraction(parts) => format!("frac({}, {})", of(&parts[0]), of(&parts[1])),
        Node::Stack(parts) => format!("mat(delim: #none, {}; {})", of(&parts[0]), of(&parts[1])),
        Node::Root { body, index } => match index {
            Some(index) => format!("root({}, {})", of(index), of(body)),
            None => format!("sqrt({})", of(body)),
        },
        Node::Scripts {
            base,
            below,
            above,
            position,
        } => {
            let base = match position {
                ScriptPosition::Right => format!("scripts({})", of(base)),
                ScriptPosition::AboveBelow => format!("limits({})", of(base)),
                ScriptPosition::Movable => format!("limits({}, inline: #false)", of(base)),
            };
            let script = |side, node: &Option<Box<Node>>| match node.as_deref() {
                Some(Node::Atom(sign, _)) if sign == PRIME => format!(", {side}: {}", signs(sign)),
                Some(node) => format!(", {side}: {}", of(node)),
                None => String::new(),
            };
            format!("attach({base}{}{})", script("b", below), script("t", above))
        }
        Node::Accent { base, in_typst, .. } => format!("{in_typst}({})", of(base)),
        Node::Negated(body) => match &**body {
            Node::Atom(_, Class::Relation) => {
                format!("class(\"relation\", cancel({}, angle: #20deg))", of(body))
            }
            _ => format!("cancel({})", of(body)),
        },
        Node::Fenced(open, body, close) => {
            let [open, close] = [open, close].map(|it| signs(&String::from_iter(*it)));
            format!("lr({open}{}{close})", of(body))
        }
        Node::Grid(layout, rows) => {
            let (options, gap) = match layout {
                Layout::Centred => ("", ", "),
                Layout::Left => ("align: #left, column-gap: #1em, ", ", "),
                Layout::Equations => ("row-gap: #0.6em, ", " & "),
            };
            let row = |cells: &Vec<Node>| Vec::from_iter(cells.iter().map(of)).join(gap);
            let rows = Vec::from_iter(rows.iter().map(row)).join("; ");
            format!("mat(delim: #none, {options}{rows})")
        }
    }
}

/// A space parts only what would else be one name, since Typst prints some spaces.
fn row(nodes: &[Node]) -> String {
    let mut text = String::new();
    for next in nodes.iter().map(of) {
        let is_in_name = |it: char| it.is_ascii_alphanumeric();
        if text.ends_with(is_in_name) && next.starts_with(is_in_name) {
            text.push(' ');
        }
        text += &next;
    }
    match text.is_empty() {
        true => NOTHING.into(),
        false => text,
    }
}

fn styled(font: Font, body: &Node) -> String {
    let functions: &[&str] = match font {
        Font::UpRight => &["upright"],
        Font::Italic => &["italic"],
        Font::Bold => &["bold", "upright"],
        Font::BoldItalic | Font::BoldSymbol => &["bold"],
        Font::Script => &["cal"],
        Font::BoldScript => &["bold", "cal"],
        Font::Fraktur => &["frak"],
        Font::BoldFraktur => &["bold", "frak"],
        Font::Monospace => &["mono"],
        Font::DoubleStruck | Font::DoubleStruckItalic => &["bb"],
        Font::SansSerif => &["sans", "upright"],
        Font::SansSerifItalic => &["sans"],
        Font::BoldSansSerif => &["bold", "sans", "upright"],
        Font::SansSerifBoldItalic => &["bold", "sans"],
    };
    let wrapped = |body, function| format!("{function}({body})");
    functions.iter().fold(of(body), wrapped)
}

fn signs(text: &str) -> String {
    let sign = |letter: char| match letter.is_ascii_alphanumeric() {
        true => letter.to_string(),
        false => format!("\\u{{{:x}}}", u32::from(letter)),
    };
    text.chars().map(sign).collect()
}

/// A string literal of Typst's that holds just this text.
pub fn string(text: &str) -> String {
    let letter = |letter: char| match letter.is_control() || "\"\\$".contains(letter) {
        true => signs(&letter.to_string()),
        false => letter.to_string(),
    };
    format!("\"{}\"", String::from_iter(text.chars().map(letter)))
}
