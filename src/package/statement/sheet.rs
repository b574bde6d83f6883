//! A statement as contestants are handed it: with the limits, the subtasks and the samples.

use std::time::Duration;

use super::markdown::{escaped, fenced, section, trimmed};
use super::words::Words;
use super::{Picture, Statement};
use crate::program::Io;
use crate::testset::manifest::{ScoredSubtask, Scoring};
use crate::units::{MIB, seconds};

/// Which of the package's terms hold on the judge, so that the statement promises no others.
#[derive(Clone, Copy)]
pub struct Terms {
    pub subtasks: bool,
    pub nesting: bool,
    pub file_io: bool,
}

/// What a statement is completed with.
pub struct Facts<'a> {
    pub time_limit: Duration,
    /// In bytes.
    pub memory_limit: u64,
    pub io: Option<&'a Io>,
    pub credit: String,
    /// The input and the answer of each.
    pub samples: &'a [[String; 2]],
    pub scoring: &'a Scoring,
    pub terms: Terms,
}

/// One statement, or a booklet's cover. It starts a page.
#[derive(Default)]
pub struct Sheet<'a> {
    pub language: &'a str,
    pub title: String,
    /// Each with its label.
    pub facts: Vec<(&'static str, String)>,
    /// Markdown, as `notes` is.
    pub text: String,
    pub samples: &'a [[String; 2]],
    pub notes: String,
    pub pictures: &'a [Picture],
}

impl Facts<'_> {
    fn limits(&self) -> [String; 2] {
        let mebibytes = self.memory_limit.div_ceil(MIB);
        [seconds(self.time_limit), format!("{mebibytes} MiB")]
    }

    /// The input's and the output's; `None` for a standard stream.
    fn files(&self) -> [Option<&str>; 2] {
        let io = self.io.filter(|_| self.terms.file_io);
        io.map_or([None; 2], |io| [io.input.file(), io.output.file()])
    }
}

impl Statement {
    pub fn sheet<'a>(&'a self, facts: &Facts<'a>) -> Sheet<'a> {
        let words = Words::of(&self.language);
        let ([time, memory], [input, output]) = (facts.limits(), facts.files());
        let mut listed = vec![
            (words.time_limit, time),
            (words.memory_limit, memory),
            (words.input_file, input.unwrap_or_default().into()),
            (words.output_file, output.unwrap_or_default().into()),
            (words.source, facts.credit.clone()),
        ];
        listed.retain(|(_, value)| !value.is_empty());
        let sections = [
            format!("{}\n", trimmed(&self.story)),
            section(words.input, &self.input),
            section(words.output, &self.output),
            section(words.subtasks, &self.scoring(facts)),
        ];
        Sheet {
            language: &self.language,
            title: self.title.clone(),
            facts: listed,
            text: sections.concat(),
            samples: facts.samples,
            notes: section(words.notes, &self.notes),
            pictures: &self.pictures,
        }
    }

    /// For a judge that shows the title, the limits and the samples itself.
    pub fn body(&self, facts: &Facts<'_>) -> String {
        let Sheet { text, notes, .. } = self.sheet(facts);
        text + &notes
    }

    /// The whole statement, in Markdown.
    pub fn page(&self, facts: &Facts<'_>) -> String {
        self.sheet(facts).markdown()
    }

    /// The list of subtasks; empty for a pass-or-fail package.
    pub fn scoring(&self, facts: &Facts<'_>) -> String {
        let (Facts { terms, scoring, .. }, words) = (facts, Words::of(&self.language));
        let is_described = |subtask: &ScoredSubtask| {
            !subtask.bounds.is_empty() || self.subtask_texts.contains_key(&subtask.name)
        };
        // Where none is, the setter's own text tells them apart.
        if !terms.subtasks || !scoring.subtasks.iter().any(is_described) {
            return String::new();
        }
        let mut text = String::new();
        for subtask in &scoring.subtasks {
            let bounds = Some(subtask.bounds.as_str()).filter(|bounds| !bounds.is_empty());
            let bounds = escaped(bounds.unwrap_or(words.unbounded))
                .replace(r"\<=", "≤")
                .replace(r"\>=", "≥");
            let mut worth = format!("{} {}", subtask.points, words.points);
            if terms.nesting && !scoring.nested && !subtask.includes.is_empty() {
                let included = escaped(&subtask.includes.join(", "));
                worth += &format!("; {} {included}", words.includes);
            }
            let prose = self.subtask_texts.get(&subtask.name).unwrap_or(&bounds);
            let prose = prose.trim().replace('\n', "\n  ");
            text += &format!("- **{}** ({worth}): {prose}\n", escaped(&subtask.name));
        }
        if terms.nesting && scoring.nested && scoring.subtasks.len() > 1 {
            text += &format!("\n{}", words.nested);
        }
        text
    }
}

impl<'a> Sheet<'a> {
    /// A cover with a summary table, and then each problem with its number.
    pub fn booklet(
        language: &'a str,
        title: Option<&str>,
        problems: &[(&'a Statement, Facts<'a>)],
    ) -> Vec<Self> {
        let words = Words::of(language);
        let row = |cells: &[&str]| {
            let cells = Vec::from_iter(cells.iter().map(|cell| escaped(cell)));
            format!("| {} |\n", cells.join(" | "))
        };
        let mut table = row(&[
            words.problem,
            words.title,
            words.input,
            words.output,
            words.time_limit,
            words.memory_limit,
            words.score,
        ]) + "|:-:|:-|:-|:-|-:|-:|-:|\n";
        let mut sheets = Vec::new();
        for ((statement, facts), number) in problems.iter().zip(1..) {
            let ([time, memory], [input, output]) = (facts.limits(), facts.files());
            table += &row(&[
                &format!("{number}"),
                &statement.title,
                input.unwrap_or(words.standard_input),
                output.unwrap_or(words.standard_output),
                &time,
                &memory,
                &facts.scoring.max_score().to_string(),
            ]);
            sheets.push(Self {
                title: format!("{} {number}. {}", words.problem, statement.title),
                ..statement.sheet(facts)
            });
        }
        let cover = Self {
            language,
            title: title.unwrap_or(words.contest).into(),
            text: section(words.overview, &table),
            ..Self::default()
        };
        [cover].into_iter().chain(sheets).collect()
    }

    pub fn markdown(&self) -> String {
        let words = Words::of(self.language);
        let mut page = format!("# {}\n\n", escaped(&self.title));
        for (label, value) in &self.facts {
            page += &format!("- {label}: {}\n", escaped(value));
        }
        page += &format!("\n{}", self.text);
        for (sample, number) in self.samples.iter().zip(1..) {
            for (label, text) in [words.sample_input, words.sample_output].iter().zip(sample) {
                page += &section(&format!("{label} {number}"), &fenced(text));
            }
        }
        page + &self.notes
    }
}
