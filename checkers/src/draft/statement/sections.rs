//! Sorts a statement's blocks by their headings, and pairs up its samples.

use std::collections::{HashSet, VecDeque};

use unicode_normalization::UnicodeNormalization;

use super::markup::{Block, Kind};
use crate::draft::Sample;

/// Where a passage stands.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Part {
    Story,
    Input,
    Constraints,
    Subtasks,
}

/// A paragraph, or a line that stands alone.
#[derive(Debug, Clone)]
pub struct Passage {
    pub part: Part,
    pub text: String,
    /// Lines of one block have the same number.
    pub block: usize,
    pub is_verbatim: bool,
}

#[derive(Debug, Default)]
pub struct Sections {
    pub passages: Vec<Passage>,
    pub samples: Vec<Sample>,
    pub is_interactive: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Side {
    Input,
    Output,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Title {
    Story,
    /// A section at first, and a sample once the examples have begun.
    Side(Side),
    Sample(Side),
    Constraints,
    Subtasks,
    Examples,
    Interaction,
    Other,
}

/// In lower case, with no digits or punctuation.
const TITLES: [(Title, &str); 10] = [
    (
        Title::Subtasks,
        "scoring|subtasks|subscores|partial score|partial scores|chấm điểm|tính điểm",
    ),
    (
        Title::Story,
        "problem statement|statement|description|problem|task|legend|đề bài|yêu cầu",
    ),
    (
        Title::Side(Side::Input),
        "input|inputs|input format|input specification|input data|the input|standard input|stdin|\
         dữ liệu vào|dữ liệu|đầu vào|dữ liệu nhập|dữ liệu đầu vào|định dạng đầu vào|inp",
    ),
    (
        Title::Side(Side::Output),
        "output|outputs|output format|output specification|output data|the output|standard output|\
         stdout|dữ liệu ra|kết quả|kết quả ra|đầu ra|dữ liệu xuất|định dạng đầu ra|out",
    ),
    (
        Title::Sample(Side::Input),
        "sample input|example input|input example|input sample|ví dụ vào|input mẫu|dữ liệu mẫu",
    ),
    (
        Title::Sample(Side::Output),
        "sample output|example output|output example|output sample|output for sample input|\
         ví dụ ra|output mẫu|kết quả mẫu",
    ),
    (
        Title::Constraints,
        "constraints|constraint|limits|input constraints|restrictions|ràng buộc|giới hạn|điều kiện",
    ),
    (
        Title::Examples,
        "example|examples|sample|samples|sample tests|sample test|ví dụ|test ví dụ",
    ),
    (
        Title::Interaction,
        "interaction|interaction protocol|input and output|tương tác",
    ),
    (
        Title::Other,
        "note|notes|explanation|hint|hints|\
         giải thích|ghi chú|chú ý",
    ),
];

fn title(text: &str) -> Option<Title> {
    if text.len() > 80 {
        return None;
    }
    let text = text.nfc().collect::<String>().to_lowercase();
    // Vietnamese tables are headed by the files' names.
    let is_file = |extension| !text.contains(' ') && text.ends_with(extension);
    let is_inp = is_file(".inp");
    if is_inp || is_file(".out") {
        return Some(Title::Sample(if is_inp {
            Side::Input
        } else {
            Side::Output
        }));
    }
    let text = text.trim_end().trim_end_matches("copy");
    let words = text.split(|sign: char| !sign.is_alphabetic());
    let words = words.filter(|word| !word.is_empty() && *word != "textbf");
    let key = words.collect::<Vec<_>>().join(" ");
    let known = TITLES.iter();
    { known }.find_map(|(title, keys)| keys.split('|').any(|own| own == key).then_some(*title))
}

/// The title that a line is or starts with, as in `Input: one line`, and what follows it.
fn leading_title(line: &str) -> Option<(Title, &str)> {
    let line = line.trim();
    // Limits at the top of a page: `input: standard input`.
    let is_stream = |rest: &str| matches!(title(rest), Some(Title::Side(_)));
    match line.split_once(':') {
        Some((head, rest)) if !is_stream(rest) => Some((title(head)?, rest.trim())),
        Some(_) => None,
        None if line.ends_with('.') => None,
        None => Some((title(line)?, "")),
    }
}

#[derive(Default)]
struct Sorter {
    sections: Sections,
    part: Option<Part>,
    has_input: bool,
    is_among_examples: bool,
    /// Titles that wait for their samples: a table has both before either.
    awaited: VecDeque<Side>,
    /// The sample that plain lines are added to.
    growing: Option<Side>,
    inputs: Vec<String>,
    outputs: Vec<String>,
}

impl Sections {
    pub fn of(blocks: &[Block]) -> Self {
        let mut sorter = Sorter {
            part: Some(Part::Story),
            ..Sorter::default()
        };
        for (number, block) in blocks.iter().enumerate() {
            sorter.block(number, block);
        }
        let Sorter {
            mut sections,
            inputs,
            outputs,
            ..
        } = sorter;
        // Some copies of a statement have its sections inside the story as well.
        let told = sections
            .passages
            .iter()
            .filter(|passage| passage.part != Part::Story);
        let told: HashSet<_> = told.map(|passage| passage.text.trim().to_owned()).collect();
        sections
            .passages
            .retain(|passage| passage.part != Part::Story || !told.contains(passage.text.trim()));
        let says_so = |passage: &Passage| {
            ["is an interactive", "problem is interactive"]
                .iter()
                .any(|words| passage.text.contains(words))
        };
        sections.is_interactive |= sections.passages.iter().any(says_so);
        let is_paired = inputs.len() == outputs.len();
        for (number, input) in inputs.iter().enumerate() {
            let sample = Sample {
                input: tidy(input),
                output: is_paired.then(|| tidy(&outputs[number])),
            };
            if !sample.input.is_empty() && !sections.samples.contains(&sample) {
                sections.samples.push(sample);
            }
            if sections.samples.len() == MAX_SAMPLES {
                break;
            }
        }
        sections
    }
}

const MAX_SAMPLES: usize = 100;

fn tidy(sample: &str) -> String {
    let sample = sample.replace('\u{a0}', " ");
    let lines = sample.trim().lines();
    lines.flat_map(|line| [line.trim(), "\n"]).collect()
}

impl Sorter {
    fn block(&mut self, number: usize, block: &Block) {
        match (block.kind, leading_title(&block.text)) {
            (Kind::Heading, None) if self.has_input => self.enter(Title::Other),
            (Kind::Heading | Kind::Cell, Some((title, ""))) => self.enter(title),
            (Kind::Verbatim | Kind::Cell, _) if !self.awaited.is_empty() => {
                let side = self.awaited.pop_front();
                if let Some(side) = side {
                    self.texts(side).push(block.text.clone());
                }
            }
            _ => {
                for line in block.text.lines() {
                    self.line(number, block.kind, line);
                }
            }
        }
        // An explanation may follow an output, but only a title follows an input.
        self.growing.take_if(|side| *side == Side::Output);
    }

    fn line(&mut self, block: usize, kind: Kind, mut line: &str) {
        if let Some((title, rest)) = leading_title(line).filter(|_| !self.is_limit(line)) {
            let is_aside = !rest.is_empty() && matches!(title, Title::Other | Title::Examples);
            if !is_aside {
                self.enter(title);
                line = rest;
            }
        }
        let is_button = line.trim().eq_ignore_ascii_case("copy");
        if line.trim().is_empty() || is_button {
            return;
        }
        if let Some(part) = self.part {
            return self.passage(Passage {
                part,
                text: line.into(),
                block,
                is_verbatim: kind == Kind::Verbatim,
            });
        }
        if let Some(side) = self.awaited.pop_back() {
            self.awaited.clear();
            self.texts(side).push(String::new());
            self.growing = Some(side);
        }
        if let Some(text) = self.growing.and_then(|side| self.texts(side).last_mut()) {
            text.extend([line, "\n"]);
        }
    }

    /// The limits that head a Codeforces page have an `input` and an `output`, in lower case.
    fn is_limit(&self, line: &str) -> bool {
        !self.has_input && line.trim_start().starts_with(['i', 'o', 's'])
    }

    /// Adds a line, to the one before if it only continues it.
    fn passage(&mut self, line: Passage) {
        let passages = &mut self.sections.passages;
        match passages.last_mut() {
            Some(last) if continues(last, &line) => last.text.extend([" ", &line.text]),
            _ => passages.push(line),
        }
    }

    fn texts(&mut self, side: Side) -> &mut Vec<String> {
        match side {
            Side::Input => &mut self.inputs,
            Side::Output => &mut self.outputs,
        }
    }

    fn enter(&mut self, title: Title) {
        self.growing = None;
        self.part = None;
        match title {
            Title::Story if !self.has_input => self.part = Some(Part::Story),
            Title::Constraints => self.part = Some(Part::Constraints),
            Title::Subtasks => self.part = Some(Part::Subtasks),
            Title::Side(Side::Input) if !self.is_among_examples => {
                (self.part, self.has_input) = (Some(Part::Input), true);
            }
            Title::Side(Side::Output) if self.awaited.is_empty() && self.inputs.is_empty() => {
                self.part = (!self.is_among_examples).then_some(Part::Story);
                self.is_among_examples = self.has_input;
            }
            Title::Side(side) | Title::Sample(side) => {
                self.is_among_examples = true;
                self.awaited.retain(|awaited| *awaited != side);
                self.awaited.push_back(side);
            }
            Title::Examples if !self.has_input => self.part = Some(Part::Story),
            Title::Examples => self.is_among_examples = true,
            Title::Interaction => self.sections.is_interactive = true,
            Title::Story | Title::Other => self.awaited.clear(),
        }
        if self.part.is_none() && !self.has_input && self.awaited.is_empty() {
            self.part = Some(Part::Story);
        }
    }
}

fn continues(last: &Passage, line: &Passage) -> bool {
    let has_words = |text: &str| {
        let is_word = |word: &&str| word.len() > 2 && word.chars().all(char::is_alphabetic);
        text.split(' ').filter(is_word).nth(1).is_some()
    };
    let first_word = line.text.split(' ').next().unwrap_or_default();
    let is_wrapped = last.text.len() > 55
        && !last.text.trim_end().ends_with(['.', ':', ';'])
        && (has_words(&line.text) || line.text.trim_end().ends_with('.'))
        && !first_word.starts_with(|sign: char| sign.is_uppercase() || "-+*•".contains(sign));
    // MathJax ends a line after each formula that is copied.
    let is_cut = line.text.starts_with([' ', '\u{a0}', ')', ',', '.', ';'])
        && !line.text.starts_with("...")
        || line.text.starts_with("-th");
    last.block == line.block
        && last.part == line.part
        && !line.is_verbatim
        && (is_wrapped
            || (is_cut
                && last.part != Part::Constraints
                && (has_words(&last.text) || has_words(&line.text))))
}
