//! From a file's markup to a flat list of blocks.
//!
//! Whatever the markup, a block's text has formulas between `$` and code between backticks.

mod html;
mod markdown;
mod pasted;
mod tex;

/// How a statement is written.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Markup {
    Markdown,
    Html,
    Tex,
    /// Typed by hand, or pasted from a browser.
    Plain,
}

impl Markup {
    /// The markup of a file whose name ends in `extension`, given with no dot.
    pub fn of_extension(extension: &str) -> Option<Self> {
        match extension.to_ascii_lowercase().as_str() {
            "md" | "markdown" => Some(Self::Markdown),
            "html" | "htm" | "xhtml" => Some(Self::Html),
            "tex" => Some(Self::Tex),
            "txt" => Some(Self::Plain),
            _ => None,
        }
    }

    pub(super) fn blocks(self, text: &str) -> Vec<Block> {
        // People paste into a `.md` and keep Markdown in a `.txt`.
        let is_marked = |line: &str| {
            let title = line.trim_start_matches('#');
            let is_heading = title.len() < line.len() && title.starts_with(' ');
            line.starts_with("```") || (is_heading && title.contains(char::is_alphabetic))
        };
        match self {
            Self::Html => html::blocks(text),
            Self::Tex => tex::blocks(text),
            _ if text.lines().any(is_marked) => markdown::blocks(text),
            Self::Markdown if text.contains("**") || text.contains("</") => markdown::blocks(text),
            Self::Markdown | Self::Plain => pasted::blocks(text),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Heading,
    Prose,
    /// Its lines matter: a sample, or a picture of the format.
    Verbatim,
    /// Of a table, which may hold either.
    Cell,
}

#[derive(Debug, Clone)]
pub struct Block {
    pub kind: Kind,
    pub text: String,
}

impl Block {
    fn new(kind: Kind, text: impl Into<String>) -> Self {
        let text = text.into();
        Self { kind, text }
    }
}

/// Stands for a formula that the statement has only as an image.
pub const IMAGE: &str = "[image]";
