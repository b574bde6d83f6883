//! Markdown as TeX, in the few commands that both Kattis and Polygon's importers know.

use std::collections::BTreeMap;

use anyhow::Result;
use pulldown_cmark::{Alignment, Event, HeadingLevel, Tag, TagEnd};

use super::markdown::{is_address, parser};
use super::picture::Kind;
use super::{Picture, Statement, formula};
use crate::event::{Concern, Note};

/// A column whose cells are longer than this many letters wraps them.
const LONGEST_CELL: usize = 35;

/// Writes the parts of one statement.
#[derive(Default)]
pub struct Writer {
    /// What TeX can include in each picture's place, by the picture's name.
    pub pictures: BTreeMap<String, Picture>,
}

impl Writer {
    pub fn new(statement: &Statement, notes: &mut Vec<Note>) -> Self {
        let mut writer = Self::default();
        for picture in &statement.pictures {
            let name = &picture.name;
            let why = match includable(picture) {
                Ok(Some(stand_in)) => {
                    writer.pictures.insert(name.clone(), stand_in);
                    continue;
                }
                Ok(None) => "save it as a PNG, or install typst, which converts it".into(),
                Err(error) => format!("{error:#}"),
            };
            let text = format!("{name} is in the package, but TeX cannot show it: {why}");
            notes.push(Note::warning(Concern::Statement, text));
        }
        writer
    }

    pub fn of_markdown(&self, markdown: &str) -> String {
        let events = Vec::from_iter(parser(markdown));
        let mut tex = String::new();
        let (mut verbatim, mut first_cell, mut is_caption) = (false, true, false);
        for (index, event) in events.iter().enumerate() {
            match event {
                Event::Start(Tag::CodeBlock(_)) => verbatim = true,
                Event::End(TagEnd::CodeBlock) => verbatim = false,
                Event::End(TagEnd::Image) => is_caption = false,
                Event::Start(Tag::TableHead | Tag::TableRow) => first_cell = true,
                Event::Start(Tag::TableCell) if !std::mem::take(&mut first_cell) => tex += " & ",
                _ => {}
            }
            tex += &match event {
                _ if is_caption => continue,
                Event::Start(Tag::Image { dest_url, .. })
                    if let Some(picture) = self.pictures.get(&**dest_url) =>
                {
                    is_caption = true;
                    let is_alone = index > 0 && events[index - 1] == Event::Start(Tag::Paragraph);
                    graphics(picture, is_alone)
                }
                Event::Start(Tag::Table(sides)) => tabular(sides, &events[index..]),
                Event::Start(tag) => opening(tag),
                Event::End(tag) => closing(*tag).into(),
                Event::Text(text) if verbatim => {
                    text.replace(r"\end{verbatim}", r"\end {verbatim}")
                }
                Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => escaped(text),
                // Braces keep `--` from becoming a dash.
                Event::Code(code) => format!(r"\texttt{{{}}}", escaped(code).replace("--", "-{}-")),
                Event::InlineMath(source) => mathematics(source, "$"),
                Event::DisplayMath(source) => mathematics(source, "$$"),
                Event::SoftBreak => "\n".into(),
                Event::HardBreak | Event::Rule => "\n\n".into(),
                _ => continue,
            };
        }
        tex.trim_end().to_owned()
    }
}

fn includable(picture: &Picture) -> Result<Option<Picture>> {
    match picture.kind {
        Kind::Png | Kind::Jpeg { .. } | Kind::Pdf => Ok(Some(picture.clone())),
        Kind::Other => picture.as_png(),
    }
}

fn graphics(picture: &Picture, is_alone: bool) -> String {
    let (share, name) = (picture.share(), &picture.name);
    let command = format!(r"\includegraphics[width={share:.2}\textwidth]{{{name}}}");
    match is_alone {
        true => format!("\\begin{{center}}\n{command}\n\\end{{center}}"),
        false => command,
    }
}

fn mathematics(source: &str, mark: &str) -> String {
    match formula::tex::safe(source) {
        Some(source) => format!("{mark}{source}{mark}"),
        None => format!(r"\texttt{{{}}}", escaped(&format!("{mark}{source}{mark}"))),
    }
}

/// `events` start with the table's.
fn tabular(sides: &[Alignment], events: &[Event<'_>]) -> String {
    let table = events
        .iter()
        .take_while(|it| **it != Event::End(TagEnd::Table));
    let (mut is_long, mut cell, mut length) = (vec![false; sides.len()], 0, 0);
    for event in table {
        match event {
            Event::Text(text) | Event::Code(text) => length += text.chars().count(),
            Event::InlineMath(source) => length += source.len() / 2,
            Event::End(TagEnd::TableCell) => {
                is_long[cell % sides.len()] |= std::mem::take(&mut length) > LONGEST_CELL;
                cell += 1;
            }
            _ => {}
        }
    }
    let long = is_long.iter().filter(|&&it| it).count();
    let room = (0.9 - 0.14 * (sides.len() - long) as f32).max(0.3);
    let column = |(side, is_long): (&Alignment, &bool)| match side {
        _ if *is_long => format!(r"p{{{:.2}\textwidth}}|", room / long as f32),
        Alignment::None | Alignment::Left => "l|".into(),
        Alignment::Center => "c|".into(),
        Alignment::Right => "r|".into(),
    };
    let columns = String::from_iter(sides.iter().zip(&is_long).map(column));
    format!("\\begin{{center}}\n\\begin{{tabular}}{{|{columns}}}\n\\hline\n")
}

/// As `\href` takes it, even within another command's argument.
fn address(target: &str) -> String {
    let byte = |byte: u8| match byte {
        b'%' | b'#' | b'&' => format!("\\{}", char::from(byte)),
        _ if byte.is_ascii_alphanumeric() || b"/:.?=-_+@,;!*()".contains(&byte) => {
            char::from(byte).into()
        }
        _ => format!("\\%{byte:02X}"),
    };
    target.bytes().map(byte).collect()
}

fn opening(tag: &Tag<'_>) -> String {
    let command = match tag {
        Tag::Heading { level, .. } if *level <= HeadingLevel::H2 => r"\section*{",
        Tag::Heading { .. } => r"\subsection*{",
        Tag::Emphasis => r"\emph{",
        Tag::Strong => r"\textbf{",
        Tag::CodeBlock(_) => "\\begin{verbatim}\n",
        Tag::BlockQuote(_) => "\\begin{quote}\n",
        Tag::List(Some(_)) => "\\begin{enumerate}\n",
        Tag::List(None) => "\\begin{itemize}\n",
        Tag::Item => r"\item ",
        Tag::Link { dest_url, .. } if is_address(dest_url) => {
            return format!(r"\href{{{}}}{{", address(dest_url));
        }
        Tag::Link { .. } => "{",
        _ => "",
    };
    command.into()
}

fn closing(tag: TagEnd) -> &'static str {
    match tag {
        TagEnd::Paragraph => "\n\n",
        TagEnd::Heading(_) => "}\n\n",
        TagEnd::Emphasis | TagEnd::Strong | TagEnd::Link => "}",
        TagEnd::CodeBlock => "\\end{verbatim}\n\n",
        TagEnd::BlockQuote(_) => "\\end{quote}\n\n",
        TagEnd::List(true) => "\\end{enumerate}\n\n",
        TagEnd::List(false) => "\\end{itemize}\n\n",
        TagEnd::Item => "\n",
        TagEnd::TableHead | TagEnd::TableRow => " \\\\ \\hline\n",
        TagEnd::Table => "\\end{tabular}\n\\end{center}\n\n",
        _ => "",
    }
}

pub fn escaped(text: &str) -> String {
    let escape = |letter| match letter {
        '#' | '$' | '%' | '&' | '_' | '{' | '}' => format!("\\{letter}"),
        // After `\item` or `\\`, a bare bracket would open an option.
        '[' => "{[}".into(),
        '\\' => r"\textbackslash{}".into(),
        '^' => r"\textasciicircum{}".into(),
        '~' => r"\textasciitilde{}".into(),
        '<' => r"\textless{}".into(),
        '>' => r"\textgreater{}".into(),
        '|' => r"\textbar{}".into(),
        '≤' => r"$\le$".into(),
        '≥' => r"$\ge$".into(),
        _ if letter.is_control() && letter != '\n' => " ".into(),
        _ => letter.to_string(),
    };
    text.chars().map(escape).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of_markdown(markdown: &str) -> String {
        Writer::default().of_markdown(markdown)
    }

    #[test]
    fn text_is_escaped_and_math_is_not() {
        assert_eq!(
            of_markdown(r"50% of `###` is **$a_i \le 10^9$** \input"),
            r"50\% of \texttt{\#\#\#} is \textbf{$a_i \le 10^9$} \textbackslash{}input"
        );
    }

    #[test]
    fn neither_a_formula_nor_a_link_can_hold_a_command() {
        assert_eq!(
            of_markdown(r"$x % 2$ $\input{a}$ [b](<http://c/}\d#e>) [f](../g)"),
            r"$x \% 2$ \texttt{\$\textbackslash{}input\{a\}\$} \href{http://c/\%7D\%5Cd\#e}{b} {f}"
        );
    }

    #[test]
    fn lists_tables_and_code_become_environments() {
        assert_eq!(
            of_markdown("1. a\n\n|x|y|\n|-|-|\n|1|2|\n\n```\n#_\n```"),
            "\\begin{enumerate}\n\\item a\n\\end{enumerate}\n\n\
             \\begin{center}\n\\begin{tabular}{|l|l|}\n\\hline\nx & y \\\\ \\hline\n\
             1 & 2 \\\\ \\hline\n\\end{tabular}\n\\end{center}\n\n\
             \\begin{verbatim}\n#_\n\\end{verbatim}"
        );
    }
}
