//! A saved web page. Drawn formulas give way to the TeX or MathML that lies beside them.

use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};

use super::{Block, IMAGE, Kind};

const HIDDEN_TAGS: [&str; 11] = [
    "script", "style", "title", "nav", "button", "noscript", "svg", "select", "textarea", "footer",
    "mjx-math",
];
const HIDDEN_CLASSES: [&str; 10] = [
    "MathJax",
    "MathJax_Preview",
    "MathJax_Display",
    "MathJax_CHTML",
    "MathJax_SVG",
    "katex-html",
    "lang-ja",
    "btn-copy",
    "div-btn-copy",
    "input-output-copier",
];
const VOID_TAGS: [&str; 9] = [
    "br", "hr", "img", "input", "link", "meta", "source", "wbr", "col",
];
const PARAGRAPH_TAGS: [&str; 12] = [
    "p", "div", "li", "ul", "ol", "section", "center", "tr", "table", "dt", "dd", "article",
];
/// Deeper tags are passed over, so that closing one stays cheap.
const MAX_DEPTH: usize = 200;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Hidden,
    Block(Kind),
    Paragraph,
    Formula,
    Code,
    /// A short one is a name, as on old Codeforces pages.
    Italic,
    /// Holds its mark, `_` or `^`.
    Script(char),
    /// MathML's `msub` and `msup`, whose second child is the script.
    Scripted(char),
    /// The TeX of the formula that it stands in.
    Annotation,
    Plain,
}

struct Open {
    tag: String,
    role: Role,
    /// Where its text starts.
    start: usize,
    children: usize,
}

#[derive(Default)]
struct Page {
    blocks: Vec<Block>,
    open: Vec<Open>,
    text: String,
}

pub fn blocks(html: &str) -> Vec<Block> {
    let mut emitter = DefaultEmitter::default();
    emitter.naively_switch_states(true);
    let mut page = Page::default();
    for Ok(token) in Tokenizer::new_with_emitter(html, emitter) {
        match token {
            Token::StartTag(tag) => page.start(&tag),
            Token::EndTag(tag) => page.end(&String::from_utf8_lossy(&tag.name)),
            Token::String(text) => page.write(&String::from_utf8_lossy(&text)),
            _ => {}
        }
    }
    while !page.open.is_empty() {
        page.close();
    }
    page.flush(Kind::Prose);
    page.blocks
}

fn attribute(tag: &StartTag<()>, name: &str) -> String {
    let value = tag.attributes.get(name.as_bytes());
    value.map_or_else(String::new, |value| String::from_utf8_lossy(value).into())
}

fn role(name: &str, tag: &StartTag<()>) -> Role {
    let classes = attribute(tag, "class");
    let has = |class: &str| classes.split_whitespace().any(|own| own == class);
    match name {
        "script" if attribute(tag, "type").starts_with("math/tex") => Role::Formula,
        "mjx-container" => Role::Plain,
        _ if HIDDEN_TAGS.contains(&name) || HIDDEN_CLASSES.into_iter().any(has) => Role::Hidden,
        // AtCoder's script adds a hidden twin of each sample.
        "pre" if has("source-code-for-copy") => Role::Hidden,
        "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => Role::Block(Kind::Heading),
        "div" if has("section-title") => Role::Block(Kind::Heading),
        "pre" | "blockquote" => Role::Block(Kind::Verbatim),
        "td" | "th" => Role::Block(Kind::Cell),
        "var" | "math" => Role::Formula,
        "span" if has("tex-span") => Role::Formula,
        "code" | "tt" | "samp" | "kbd" => Role::Code,
        "span" if has("tex-font-style-tt") => Role::Code,
        "i" | "em" => Role::Italic,
        "sub" => Role::Script('_'),
        "sup" => Role::Script('^'),
        "msub" => Role::Scripted('_'),
        "msup" => Role::Scripted('^'),
        "annotation" => Role::Annotation,
        _ if PARAGRAPH_TAGS.contains(&name) => Role::Paragraph,
        _ => Role::Plain,
    }
}

impl Page {
    fn is_in(&self, role: Role) -> bool {
        self.open.iter().any(|open| open.role == role)
    }

    fn is_in_pre(&self) -> bool {
        self.open.iter().any(|open| open.tag == "pre")
    }

    fn start(&mut self, tag: &StartTag<()>) {
        let name = String::from_utf8_lossy(&tag.name).into_owned();
        let is_hidden = self.is_in(Role::Hidden);
        match name.as_str() {
            "br" if !is_hidden => self.text.push('\n'),
            "img" if attribute(tag, "class").contains("tex-formula") => self.write(IMAGE),
            _ => {}
        }
        if tag.self_closing || VOID_TAGS.contains(&&*name) || self.open.len() == MAX_DEPTH {
            return;
        }
        let role = match (self.open.last_mut(), role(&name, tag)) {
            _ if is_hidden => Role::Hidden,
            (Some(parent), role) => {
                parent.children += 1;
                match parent.role {
                    Role::Scripted(mark) if parent.children == 2 => Role::Script(mark),
                    _ => role,
                }
            }
            (None, role) => role,
        };
        match role {
            Role::Block(_) => self.flush(Kind::Prose),
            Role::Paragraph => self.break_paragraph(),
            Role::Annotation => {
                let formula = self.open.iter().rfind(|open| open.role == Role::Formula);
                self.cut(formula.map_or(self.text.len(), |open| open.start));
            }
            _ => {}
        }
        self.open.push(Open {
            tag: name,
            role,
            start: self.text.len(),
            children: 0,
        });
    }

    fn end(&mut self, name: &str) {
        if let Some(depth) = self.open.iter().rposition(|open| open.tag == name) {
            while self.open.len() > depth {
                self.close();
            }
        }
    }

    fn close(&mut self) {
        let Some(Open { role, start, .. }) = self.open.pop() else {
            return;
        };
        let is_nested = self.is_in(Role::Formula);
        let inner = &self.text[start..];
        let is_name = (1..=2).contains(&inner.len()) && inner.chars().all(char::is_alphabetic);
        let (before, after) = match role {
            Role::Block(kind) => return self.flush(kind),
            Role::Paragraph if self.is_in_pre() && inner.is_empty() => return self.text.push('\n'),
            Role::Paragraph => return self.break_paragraph(),
            Role::Formula if !is_nested => ("$".into(), "$"),
            Role::Italic if !is_nested && is_name => ("$".into(), "$"),
            Role::Code if !self.is_in_pre() && !self.is_in(Role::Code) => ("`".into(), "`"),
            Role::Script(mark) => (format!("{mark}{{"), "}"),
            _ => return,
        };
        if !inner.is_empty() {
            self.text.insert_str(start, &before);
            self.text.push_str(after);
        }
    }

    fn write(&mut self, text: &str) {
        if self.is_in(Role::Hidden) {
        } else if self.is_in_pre() {
            self.text.push_str(text);
        } else {
            self.text.push_str(&text.replace('\n', " "));
        }
    }

    /// Inside a block, a paragraph is a line: Codeforces puts each line of a sample in a `div`.
    fn break_paragraph(&mut self) {
        let mut open = self.open.iter();
        if !open.any(|open| matches!(open.role, Role::Block(_))) {
            self.flush(Kind::Prose);
        } else if !self.text.trim_end_matches(' ').ends_with('\n') {
            self.text.push('\n');
        }
    }

    fn cut(&mut self, length: usize) {
        self.text.truncate(length);
        for open in &mut self.open {
            open.start = open.start.min(length);
        }
    }

    fn flush(&mut self, kind: Kind) {
        if !self.text.trim().is_empty() {
            self.blocks.push(Block::new(kind, self.text.as_str()));
        }
        self.cut(0);
    }
}
