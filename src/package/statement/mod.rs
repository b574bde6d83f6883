//! A problem's statement. Whatever it is written in, it is read as Markdown and its pictures;
//! [`sheet`] completes it with what the package knows, and [`tex`] and [`print`] write that.

mod formula;
mod from_tex;
mod markdown;
mod pdf;
mod picture;
pub mod print;
mod sheet;
pub mod tex;
mod typeset;
mod typst;
mod words;

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use pulldown_cmark::{Event, HeadingLevel, Tag};
use unicode_normalization::UnicodeNormalization;

use crate::event::{Concern, Events, Note};
use crate::files;
use crate::problem::StatementFile;
use markdown::{fenced, parser};
use picture::Album;
pub use picture::Picture;
pub use sheet::{Facts, Sheet, Terms};
use words::{ENGLISH, VIETNAMESE, Words};

/// Each part is Markdown without its heading, and may be empty.
#[derive(Default)]
pub struct Statement {
    /// A code such as `en`.
    pub language: String,
    pub title: String,
    pub story: String,
    pub input: String,
    pub output: String,
    pub notes: String,
    /// What to say of a subtask in place of its bounds, by its name.
    pub subtask_texts: BTreeMap<String, String>,
    /// Those that the parts show, by the names that they have there.
    pub pictures: Vec<Picture>,
    pub original: Original,
}

/// What the setter wrote, where a package can take that as it is.
#[derive(Default)]
pub enum Original {
    #[default]
    Markdown,
    Tex(from_tex::Source),
    Pdf(Vec<u8>),
}

/// A statement's language goes into the names of files.
pub fn check_language(language: &str) -> Result<()> {
    let is_fit = |letter: char| letter.is_ascii_alphabetic() || letter == '-';
    ensure!(
        !language.is_empty() && language.chars().all(is_fit),
        "name a statement by a language code such as en or vi, not {language:?}"
    );
    Ok(())
}

impl Statement {
    /// `name` is the title of a statement that has none.
    pub fn read(
        language: &str,
        name: &str,
        file: &StatementFile,
        subtask_texts: BTreeMap<String, String>,
        events: &Events,
    ) -> Result<Self> {
        let (text, original) = match files::extension_of(&file.path).as_str() {
            "pdf" => {
                let bytes = files::read(&file.path)?;
                ensure!(
                    bytes.starts_with(b"%PDF"),
                    "{} is no PDF",
                    file.path.display()
                );
                (Words::of(language).see_pdf.into(), Original::Pdf(bytes))
            }
            "tex" => {
                let (text, source) = from_tex::read(file, events)?;
                (text, Original::Tex(source))
            }
            _ => (files::read_text(&file.path)?, Original::Markdown),
        };
        let mut album = Album::new(file, events);
        // Some keyboards type a Vietnamese letter as a base and its marks, which TeX refuses.
        let mut prepared =
            |text: &str| String::from_iter(album.gather(&markdown::tidied(text)).nfc());
        let statement = Self::parse(language, name, &prepared(&text));
        let subtask_texts = subtask_texts
            .into_iter()
            .map(|(name, it)| (name, prepared(&it)));
        let statement = Self {
            subtask_texts: subtask_texts.collect(),
            pictures: album.pictures,
            original,
            ..statement
        };
        statement.warn_of_odd_formulas(file, events);
        Ok(statement)
    }

    /// For wherever a TeX statement is shown through its Markdown.
    pub fn conversion_warning(&self) -> Option<Note> {
        let Original::Tex(source) = &self.original else {
            return None;
        };
        let unknown = Vec::from_iter(source.unknown.iter().map(String::as_str)).join(", ");
        let text = format!(
            "the statement {} is converted from TeX here, and Whittle does not know {unknown}; look it over",
            self.title
        );
        (!unknown.is_empty()).then(|| Note::warning(Concern::Statement, text))
    }

    fn warn_of_odd_formulas(&self, file: &StatementFile, events: &Events) {
        let parts = [&self.story, &self.input, &self.output, &self.notes];
        let parts = parts.into_iter().chain(self.subtask_texts.values());
        for source in parts.flat_map(|part| markdown::formulas(part)) {
            if matches!(self.original, Original::Markdown) && formula::tex::safe(&source).is_none()
            {
                let text = format!(
                    "in {}, ${source}$ has an unknown command or an open brace, so it stays text",
                    file.path.display()
                );
                events.warn(Concern::Statement, text);
            }
        }
    }

    /// `name` is the title of a statement that has none.
    fn parse(language: &str, name: &str, markdown: &str) -> Self {
        let mut statement = Self {
            language: language.to_owned(),
            ..Self::default()
        };
        let mut part = &mut statement.story;
        let (mut copied, mut is_story) = (0, true);
        for (event, span) in parser(markdown).into_offset_iter() {
            let Event::Start(Tag::Heading { level, .. }) = event else {
                continue;
            };
            let heading = markdown::plain_text(&markdown[span.clone()]);
            let lower = Vec::from_iter(heading.split_whitespace())
                .join(" ")
                .to_lowercase();
            let is = |word: fn(&Words) -> &str| {
                [ENGLISH, VIETNAMESE]
                    .iter()
                    .any(|words| word(words).to_lowercase() == lower)
            };
            part.push_str(&markdown[copied..span.start]);
            copied = span.end;
            let may_be_title = level == HeadingLevel::H1 && is_story && statement.title.is_empty();
            // A statement may open with its input, but with no other part.
            let opens = markdown[..span.start].trim().is_empty();
            if is(|words| words.input) {
                (part, is_story) = (&mut statement.input, false);
            } else if may_be_title && opens {
                statement.title = heading;
            } else if is(|words| words.output) {
                (part, is_story) = (&mut statement.output, false);
            } else if is(|words| words.notes) {
                (part, is_story) = (&mut statement.notes, false);
            } else if may_be_title {
                statement.title = heading;
            } else {
                copied = span.start;
            }
        }
        part.push_str(&markdown[copied..]);
        if statement.title.is_empty() {
            statement.title = name.to_owned();
        }
        statement
    }

    /// Stands in for a statement that the problem lacks.
    pub fn of_input_format(name: &str, input_format: Option<&str>) -> Self {
        Self {
            language: "en".into(),
            title: name.to_owned(),
            story: "This problem has no statement yet.".into(),
            input: input_format.map(fenced).unwrap_or_default(),
            ..Self::default()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::markdown::{escaped, plain_text, section};
    use super::*;

    fn parse(language: &str, name: &str, text: &str) -> Statement {
        Statement::parse(language, name, &markdown::tidied(text))
    }

    #[test]
    fn known_headings_split_a_statement_and_others_stay_where_they_are() {
        let markdown = "# A *b*\n\nStory\n\n```\n## Input\n```\n## Dữ liệu vào\nn\n\
                        ### Bounds\nsmall\n## OUTPUT\nm\n";
        let statement = parse("vi", "sum", markdown);
        assert_eq!(statement.title, "A b");
        assert_eq!(statement.story.trim(), "Story\n\n```\n## Input\n```");
        assert_eq!(statement.input.trim(), "n\n### Bounds\nsmall");
        assert_eq!(statement.output.trim(), "m");
        assert_eq!(parse("en", "sum", "Story").title, "sum");
    }

    #[test]
    fn the_heading_of_a_part_is_no_title() {
        let statement = parse("en", "sum", "Story\n# Input\nn\n# Output\nm\n# Hints\n");
        assert_eq!(statement.title, "sum");
        assert_eq!(statement.input.trim(), "n");
        assert_eq!(statement.output.trim(), "m\n# Hints");
        assert_eq!(parse("en", "sum", "# Input\nn").title, "sum");
        assert_eq!(parse("en", "sum", "# Notes\nStory").title, "Notes");
    }

    #[test]
    fn a_comment_goes_wherever_it_stands_but_in_code() {
        for markdown in [
            "<center><!-- secret --></center>\n\nkept",
            "<div><!-- secret --> kept <!--\nsecret --></div>",
            "kept <!-- secret\n\nsecret -->",
        ] {
            let story = parse("en", "sum", markdown).story;
            assert!(
                story.contains("kept") && !story.contains("secret"),
                "{story}"
            );
        }
        let shown = "\\<!-- a -->\n\n```\n<!-- b -->\n```\n";
        assert_eq!(parse("en", "sum", shown).story, shown);
    }

    #[test]
    fn any_space_after_the_marks_makes_a_heading() {
        let markdown = "#\u{a0}Tổng\nStory\n##\u{3000}Dữ\u{a0}liệu vào\n```\n#\u{a0}#\n```\n";
        let statement = parse("vi", "sum", markdown);
        assert_eq!(statement.title, "Tổng");
        assert_eq!(statement.story.trim(), "Story");
        assert_eq!(statement.input.trim(), "```\n#\u{a0}#\n```");
    }

    #[test]
    fn comments_go_and_an_opening_code_block_stays() {
        let markdown = "a <!-- use DP --> `<!-- b -->`\n\n<!--\nsecret\n-->\n## Input\n\n    n\n";
        let statement = parse("en", "sum", markdown);
        assert_eq!(statement.story.trim(), "a  `<!-- b -->`");
        assert_eq!(section("Input", &statement.input), "\n## Input\n\n    n\n");
    }

    #[test]
    fn users_text_stays_text_in_markdown() {
        let text = r"<b>a_1_ * $x$ [y](z) &amp; \ `";
        assert_eq!(plain_text(&escaped(text)), text);
        assert_eq!(plain_text(&fenced("```\n# x\n")), "```\n# x\n");
    }
}
