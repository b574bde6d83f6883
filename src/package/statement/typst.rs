//! Statements set by the `typst` program. It sees only a scratch folder, and needs no package.
//! The users' text reaches it only as string literals.

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use pulldown_cmark::{Alignment, Event, HeadingLevel, Tag, TagEnd};

use super::formula::{self, typst::string};
use super::markdown::{is_address, parser};
use super::picture::Kind;
use super::words::Words;
use super::{Picture, Sheet};
use crate::files::{self, Scratch, excerpt};

/// Names the program in place of the PATH's. Empty, it says to use none.
const VARIABLE: &str = "WHITTLE_TYPST";

/// The longest line of a sample that fits half the page.
const HALF_PAGE_LETTERS: usize = 38;

pub struct Typst(PathBuf);

impl Typst {
    pub fn find() -> Option<Self> {
        match std::env::var_os(VARIABLE) {
            Some(path) => (!path.is_empty()).then(|| Self(path.into())),
            None => which::which("typst").ok().map(Self),
        }
    }

    pub fn pdf(&self, sheets: &[Sheet<'_>]) -> Result<Vec<u8>> {
        let source = source(sheets);
        // The same fonts everywhere give the same bytes everywhere.
        let flags = (!has_other_scripts(&source)).then_some("--ignore-system-fonts");
        let pictures = sheets.iter().enumerate().flat_map(|(index, sheet)| {
            (sheet.pictures.iter()).map(move |it| (format!("{index}-{}", it.name), it))
        });
        self.compile(&source, pictures, "out.pdf", flags.as_slice())
    }

    /// As a PNG with this many pixels to the inch.
    pub fn render(&self, picture: &Picture, density: f32) -> Result<Vec<u8>> {
        let source = format!(
            "#set page(width: auto, height: auto, margin: 0pt)\n#context {{\n\
             let it = image({})\nlet size = measure(it)\n\
             scale(calc.min(1, 18cm / calc.max(size.width, size.height)) * 100%, reflow: true, it)\n}}",
            string(&picture.name)
        );
        let pictures = [(picture.name.clone(), picture)];
        self.compile(&source, pictures, "out.png", &[&format!("--ppi={density}")])
    }

    fn compile<'a>(
        &self,
        source: &str,
        pictures: impl IntoIterator<Item = (String, &'a Picture)>,
        output: &str,
        flags: &[&str],
    ) -> Result<Vec<u8>> {
        let scratch = Scratch::new()?;
        let (root, output) = (scratch.path().join("root"), scratch.path().join(output));
        files::write(&root.join("main.typ"), source.as_bytes())?;
        for (name, picture) in pictures {
            files::write(&root.join(name), &picture.bytes)?;
        }
        let ran = Command::new(&self.0)
            .args(["compile", "--diagnostic-format=short", "--root"])
            .args([&root, &root.join("main.typ"), &output])
            .args(flags)
            .env("SOURCE_DATE_EPOCH", "0")
            .output()
            .with_context(|| format!("cannot run {}", self.0.display()))?;
        let complaint = excerpt::tail(&ran.stderr, 3);
        ensure!(ran.status.success(), "typst says: {complaint}");
        files::read(&output)
    }
}

/// Letters beyond Latin, Greek and Cyrillic, which the fonts within Typst lack.
pub fn has_other_scripts(text: &str) -> bool {
    let is_covered = |letter| matches!(letter, '\0'..='\u{52f}' | '\u{1d00}'..='\u{2bff}');
    !text.chars().all(is_covered)
}

fn source(sheets: &[Sheet<'_>]) -> String {
    let mut source = include_str!("style.typ").to_owned();
    if let Some(first) = sheets.first() {
        let page = string(Words::of(first.language).page);
        source += &format!("#show: pages.with({}, {page})\n", string(&first.title));
    }
    for (index, sheet) in sheets.iter().enumerate() {
        let words = Words::of(sheet.language);
        let fact =
            |(label, value): &(&str, String)| format!("({}, {}),", string(label), string(value));
        let facts = String::from_iter(sheet.facts.iter().map(fact));
        let language = Some(sheet.language)
            .filter(|it| it.len() == 2)
            .unwrap_or("en");
        let (language, title) = (string(language), string(&sheet.title));
        source += &format!("#sheet({language}, {title}, ({facts}))[");
        source += &of_markdown(&sheet.text, sheet, index);
        if !sheet.samples.is_empty() {
            source += &format!("#heading(level: 2, {})", string(words.examples));
        }
        for (sample, number) in sheet.samples.iter().zip(1..) {
            let mut lines = sample.iter().flat_map(|text| text.lines());
            let is_wide = lines.any(|line| line.chars().count() > HALF_PAGE_LETTERS);
            let labels = [words.sample_input, words.sample_output];
            let [left, right] = labels.map(|label| string(&format!("{label} {number}")));
            let [input, answer] = sample
                .each_ref()
                .map(|it| string(it.trim_end_matches('\n')));
            source += &format!("#sample({is_wide}, {left}, {input}, {right}, {answer})");
        }
        source += &of_markdown(&sheet.notes, sheet, index);
        source += "]\n";
    }
    source
}

/// `index` is the sheet's, which its pictures' files are named by.
fn of_markdown(markdown: &str, sheet: &Sheet<'_>, index: usize) -> String {
    let (mut typst, mut code, mut is_caption) = (String::new(), None::<String>, false);
    for event in parser(markdown) {
        typst += &match event {
            Event::End(TagEnd::Image) => {
                is_caption = false;
                continue;
            }
            _ if is_caption => continue,
            Event::Start(Tag::Image { dest_url, .. }) => {
                is_caption = true;
                let found = sheet.pictures.iter().find(|it| it.name == *dest_url);
                found.map(|it| picture(it, index)).unwrap_or_default()
            }
            Event::Start(Tag::CodeBlock(_)) => {
                code = Some(String::new());
                continue;
            }
            Event::Text(text) if let Some(code) = &mut code => {
                *code += &text;
                continue;
            }
            Event::End(TagEnd::CodeBlock) => {
                let code = code.take().unwrap_or_default();
                format!("#raw(block: true, {})", string(code.trim_end_matches('\n')))
            }
            Event::Start(tag) => opening(&tag),
            Event::End(tag) => closing(tag).into(),
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => {
                format!("#{}", string(&text))
            }
            Event::Code(code) => format!("#raw({})", string(&code)),
            Event::InlineMath(source) => mathematics(&source, ""),
            Event::DisplayMath(source) => mathematics(&source, " "),
            Event::SoftBreak => " ".into(),
            Event::HardBreak => "#linebreak()".into(),
            Event::Rule => "#line(length: 100%)".into(),
            Event::FootnoteReference(_) | Event::TaskListMarker(_) => continue,
        };
    }
    typst
}

/// With `padding` within the dollars, it stands on a line of its own.
fn mathematics(source: &str, padding: &str) -> String {
    match formula::parse(source) {
        Some(node) => format!("${padding}{}{padding}$", formula::typst::of(&node)),
        None => format!("#raw({})", string(&format!("${source}$"))),
    }
}

fn picture(picture: &Picture, sheet: usize) -> String {
    let width = match picture.kind {
        Kind::Png | Kind::Jpeg { .. } => format!("{:.1}%", picture.share() * 100.0),
        Kind::Pdf | Kind::Other => "auto".into(),
    };
    let name = string(&format!("{sheet}-{}", picture.name));
    format!("#picture({name}, {width})")
}

fn opening(tag: &Tag<'_>) -> String {
    match tag {
        Tag::Heading { level, .. } => {
            format!("#heading(level: {})[", *level.max(&HeadingLevel::H2) as u8)
        }
        Tag::Emphasis => "#emph[".into(),
        Tag::Strong => "#strong[".into(),
        Tag::BlockQuote(_) => "#quote(block: true)[".into(),
        Tag::List(Some(start)) => format!("#enum(start: {start}, "),
        Tag::List(None) => "#list(".into(),
        Tag::Item | Tag::TableCell => "[".into(),
        Tag::Link { dest_url, .. } if is_address(dest_url) => {
            format!("#link({})[", string(dest_url))
        }
        Tag::Link { .. } => "#[".into(),
        Tag::Table(columns) => {
            let side = |column: &Alignment| match column {
                Alignment::None | Alignment::Left => "left,",
                Alignment::Center => "center,",
                Alignment::Right => "right,",
            };
            format!("#ruled(({}), ", String::from_iter(columns.iter().map(side)))
        }
        Tag::TableHead => "table.header(".into(),
        _ => String::new(),
    }
}

fn closing(tag: TagEnd) -> &'static str {
    match tag {
        TagEnd::Paragraph | TagEnd::HtmlBlock => "#parbreak()",
        TagEnd::Heading(_) | TagEnd::Emphasis | TagEnd::Strong => "]",
        TagEnd::BlockQuote(_) | TagEnd::Link => "]",
        TagEnd::Item | TagEnd::TableCell => "], ",
        TagEnd::List(_) | TagEnd::Table => ")#parbreak()",
        TagEnd::TableHead => "), ",
        _ => "",
    }
}
