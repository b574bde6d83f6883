//! A problem's statement: the setter's Markdown, completed with what the package knows.

mod math;
pub mod pdf;
pub mod tex;
mod typeset;

use std::collections::BTreeMap;

use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag};

use super::Package;
use crate::testset::manifest::ScoredSubtask;

/// The words that packages add to a statement.
struct Words {
    input: &'static str,
    output: &'static str,
    notes: &'static str,
    subtasks: &'static str,
    points: &'static str,
    unbounded: &'static str,
    nested: &'static str,
    includes: &'static str,
    sample_input: &'static str,
    sample_output: &'static str,
    time_limit: &'static str,
    memory_limit: &'static str,
    input_file: &'static str,
    output_file: &'static str,
    source: &'static str,
}

const ENGLISH: Words = Words {
    input: "Input",
    output: "Output",
    notes: "Notes",
    subtasks: "Subtasks",
    points: "points",
    unbounded: "no further bounds",
    nested: "Each subtask also holds the tests of those before it.",
    includes: "with the tests of",
    sample_input: "Sample input",
    sample_output: "Sample output",
    time_limit: "Time limit",
    memory_limit: "Memory limit",
    input_file: "Input file",
    output_file: "Output file",
    source: "Source",
};

const VIETNAMESE: Words = Words {
    input: "Dữ liệu vào",
    output: "Kết quả",
    notes: "Ghi chú",
    subtasks: "Chấm điểm",
    points: "điểm",
    unbounded: "không có ràng buộc gì thêm",
    nested: "Mỗi subtask gồm cả các test của những subtask đứng trước.",
    includes: "gồm cả các test của",
    sample_input: "Dữ liệu vào mẫu",
    sample_output: "Kết quả mẫu",
    time_limit: "Giới hạn thời gian",
    memory_limit: "Giới hạn bộ nhớ",
    input_file: "Tệp dữ liệu vào",
    output_file: "Tệp kết quả",
    source: "Nguồn",
};

/// Which of the package's terms hold on the judge, so that the statement promises no others.
#[derive(Clone, Copy)]
pub struct Terms {
    pub subtasks: bool,
    pub nesting: bool,
    pub file_io: bool,
}

/// Each part is Markdown without its heading, and may be empty.
#[derive(Debug, Default)]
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
}

impl Statement {
    /// `name` is the title of a statement that has none.
    pub fn parse(language: &str, name: &str, markdown: &str) -> Self {
        let markdown = &with_plain_headings(&without_comments(markdown));
        let mut statement = Self {
            language: language.to_owned(),
            ..Self::default()
        };
        let mut part = &mut statement.story;
        let mut copied = 0;
        for (event, span) in parser(markdown).into_offset_iter() {
            let Event::Start(Tag::Heading { level, .. }) = event else {
                continue;
            };
            let heading = plain_text(&markdown[span.clone()]);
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
            if level == HeadingLevel::H1 && statement.title.is_empty() {
                statement.title = heading;
            } else if is(|words| words.input) {
                part = &mut statement.input;
            } else if is(|words| words.output) {
                part = &mut statement.output;
            } else if is(|words| words.notes) {
                part = &mut statement.notes;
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

    pub fn has_picture(&self) -> bool {
        let parts = [&self.story, &self.input, &self.output, &self.notes];
        let mut events = parts.into_iter().flat_map(|part| parser(part));
        events.any(|event| matches!(event, Event::Start(Tag::Image { .. })))
    }

    /// For a judge that shows the title, the limits and the samples itself.
    pub fn body(&self, package: &Package, terms: Terms) -> String {
        self.sections(package, terms, "")
    }

    /// The whole statement, as contestants would be handed it.
    pub fn page(&self, package: &Package, terms: Terms) -> String {
        let words = self.words();
        let mut facts = vec![
            (words.time_limit, format!("{} s", package.seconds())),
            (words.memory_limit, format!("{} MiB", package.mebibytes())),
        ];
        if terms.file_io {
            let (input_file, output_file) = package.io_files();
            facts.push((words.input_file, input_file.to_owned()));
            facts.push((words.output_file, output_file.to_owned()));
        }
        facts.push((words.source, package.credit()));
        facts.retain(|(_, value)| !value.is_empty());
        let fact = |(label, value): &(&str, String)| format!("- {label}: {}\n", escaped(value));
        let mut samples = String::new();
        for (sample, number) in package.samples.iter().zip(1..) {
            for (label, text) in [words.sample_input, words.sample_output].iter().zip(sample) {
                samples += &section(&format!("{label} {number}"), &fenced(text));
            }
        }
        let (title, facts) = (
            escaped(&self.title),
            String::from_iter(facts.iter().map(fact)),
        );
        format!(
            "# {title}\n\n{facts}\n{}",
            self.sections(package, terms, &samples)
        )
    }

    /// The list of subtasks; empty for a pass-or-fail package.
    pub fn scoring(&self, package: &Package, terms: Terms) -> String {
        let is_described = |subtask: &ScoredSubtask| {
            !subtask.bounds.is_empty() || self.subtask_texts.contains_key(&subtask.name)
        };
        // Where none is, the setter's own text tells them apart.
        if !terms.subtasks || !package.subtasks().iter().any(is_described) {
            return String::new();
        }
        let words = self.words();
        let mut text = String::new();
        for subtask in package.subtasks() {
            let bounds = Some(subtask.bounds.as_str()).filter(|bounds| !bounds.is_empty());
            let bounds = escaped(bounds.unwrap_or(words.unbounded))
                .replace(r"\<=", r"$\le$")
                .replace(r"\>=", r"$\ge$");
            let (name, points) = (escaped(&subtask.name), subtask.points);
            let mut worth = format!("{points} {}", words.points);
            if terms.nesting && !package.scoring.nested && !subtask.includes.is_empty() {
                worth += &format!(
                    "; {} {}",
                    words.includes,
                    escaped(&subtask.includes.join(", "))
                );
            }
            let prose = self.subtask_texts.get(&subtask.name).unwrap_or(&bounds);
            let prose = prose.trim().replace('\n', "\n  ");
            text += &format!("- **{name}** ({worth}): {prose}\n");
        }
        if terms.nesting && package.scoring.nested && package.subtasks().len() > 1 {
            text += &format!("\n{}", words.nested);
        }
        text
    }

    fn sections(&self, package: &Package, terms: Terms, samples: &str) -> String {
        let words = self.words();
        let sections = [
            format!("{}\n", trimmed(&self.story)),
            section(words.input, &self.input),
            section(words.output, &self.output),
            section(words.subtasks, &self.scoring(package, terms)),
            samples.to_owned(),
            section(words.notes, &self.notes),
        ];
        sections.concat()
    }

    fn words(&self) -> &'static Words {
        match self.language.as_str() {
            "vi" => &VIETNAMESE,
            _ => &ENGLISH,
        }
    }
}

fn parser(markdown: &str) -> Parser<'_> {
    Parser::new_ext(markdown, Options::ENABLE_MATH | Options::ENABLE_TABLES)
}

fn plain_text(markdown: &str) -> String {
    let text = |event| match event {
        Event::Text(text) | Event::Code(text) | Event::InlineMath(text) => Some(text.to_string()),
        _ => None,
    };
    parser(markdown).filter_map(text).collect()
}

/// Keeps the first line's indent, which may make it code.
fn trimmed(markdown: &str) -> &str {
    markdown.trim_end().trim_start_matches('\n')
}

/// A setter's `<!-- notes -->` are not for contestants.
fn without_comments(markdown: &str) -> String {
    let (mut kept, mut done) = (String::new(), 0);
    for (event, range) in parser(markdown).into_offset_iter() {
        let rest = &markdown[range.start..];
        if matches!(event, Event::Html(_) | Event::InlineHtml(_))
            && range.start >= done
            && rest.trim_start().starts_with("<!--")
            && let Some(length) = rest.find("-->")
        {
            kept += &markdown[done..range.start];
            done = range.start + length + "-->".len();
        }
    }
    kept + &markdown[done..]
}

/// Markdown wants a plain space after `#`, and many keyboards slip in a no-break one.
fn with_plain_headings(markdown: &str) -> String {
    let (mut plain, mut done) = (String::new(), 0);
    for (event, range) in parser(markdown).into_offset_iter() {
        // The start of each line of a paragraph; code is left alone.
        let start = match event {
            Event::Start(Tag::Paragraph) => range.start,
            Event::SoftBreak | Event::HardBreak => range.end,
            _ => continue,
        };
        let after_marks = markdown[start..].trim_start_matches('#');
        let text = after_marks.trim_start_matches(|it: char| it.is_whitespace() && !it.is_ascii());
        if markdown[start..].starts_with('#') && text.len() < after_marks.len() {
            plain += &markdown[done..markdown.len() - after_marks.len()];
            plain.push(' ');
            done = markdown.len() - text.len();
        }
    }
    plain + &markdown[done..]
}

fn section(heading: &str, text: &str) -> String {
    match trimmed(text) {
        "" => String::new(),
        text => format!("\n## {heading}\n\n{text}\n"),
    }
}

/// A code block that no line of `text` can close.
fn fenced(text: &str) -> String {
    let longest_run = text.split(|letter| letter != '`').map(str::len).max();
    let fence = "`".repeat(longest_run.unwrap_or(0).max(2) + 1);
    format!("{fence}\n{}\n{fence}", text.trim_end_matches('\n'))
}

/// Markdown that shows `text` as it is.
fn escaped(text: &str) -> String {
    let mut markdown = String::new();
    for letter in text.chars() {
        if r"\`*_[]<>$#|&".contains(letter) {
            markdown.push('\\');
        }
        markdown.push(if letter == '\n' { ' ' } else { letter });
    }
    markdown
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn known_headings_split_a_statement_and_others_stay_where_they_are() {
        let markdown = "# A *b*\n\nStory\n\n```\n## Input\n```\n## Dữ liệu vào\nn\n\
                        ### Bounds\nsmall\n## OUTPUT\nm\n";
        let statement = Statement::parse("vi", "sum", markdown);
        assert_eq!(statement.title, "A b");
        assert_eq!(statement.story.trim(), "Story\n\n```\n## Input\n```");
        assert_eq!(statement.input.trim(), "n\n### Bounds\nsmall");
        assert_eq!(statement.output.trim(), "m");
        assert_eq!(Statement::parse("en", "sum", "Story").title, "sum");
    }

    #[test]
    fn any_space_after_the_marks_makes_a_heading() {
        let markdown = "#\u{a0}Tổng\nStory\n##\u{3000}Dữ\u{a0}liệu vào\n```\n#\u{a0}#\n```\n";
        let statement = Statement::parse("vi", "sum", markdown);
        assert_eq!(statement.title, "Tổng");
        assert_eq!(statement.story.trim(), "Story");
        assert_eq!(statement.input.trim(), "```\n#\u{a0}#\n```");
    }

    #[test]
    fn comments_go_and_an_opening_code_block_stays() {
        let markdown = "a <!-- use DP --> `<!-- b -->`\n\n<!--\nsecret\n-->\n## Input\n\n    n\n";
        let statement = Statement::parse("en", "sum", markdown);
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
