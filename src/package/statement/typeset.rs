//! Sets Markdown on A4 pages: which letter stands where. Lengths are in points.

use pulldown_cmark::{Event, HeadingLevel, LinkType, Tag, TagEnd};
use ttf_parser::{Face, GlyphId};

use std::collections::BTreeSet;

use super::formula::{self, line};
use super::markdown::{is_address, parser};
use super::picture::Kind;
use super::{Picture, Sheet};

pub const PAGE_WIDTH: f32 = 595.0;
pub const PAGE_HEIGHT: f32 = 842.0;
pub const MARGIN: f32 = 64.0;
pub const TEXT_WIDTH: f32 = PAGE_WIDTH - 2.0 * MARGIN;
const TEXT_SIZE: f32 = 10.0;
const CODE_SIZE: f32 = 9.0;
const INDENT: f32 = 18.0;

/// Indexes the faces that [`pages`] is given.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Font {
    Regular,
    Bold,
    Mono,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Style {
    pub font: Font,
    pub size: f32,
    pub slanted: bool,
    pub rise: f32,
}

#[derive(Debug, Clone, Copy)]
pub struct Glyph {
    pub letter: char,
    /// 0 if the fonts lack the letter.
    pub id: GlyphId,
    pub style: Style,
    width: f32,
}

/// Glyphs that follow one another from a point on their baseline.
pub struct Line {
    pub x: f32,
    pub y: f32,
    pub glyphs: Vec<Glyph>,
}

#[derive(Default)]
pub struct Page<'a> {
    pub lines: Vec<Line>,
    /// The heights of the rules across the text.
    pub rules: Vec<f32>,
    /// Each with its left, bottom, width and height.
    pub pictures: Vec<(&'a Picture, [f32; 4])>,
}

/// Each sheet starts on a new page. Also gives the names of the pictures that cannot be shown.
pub fn pages<'a>(sheets: &[Sheet<'a>], faces: &[Face<'_>]) -> (Vec<Page<'a>>, BTreeSet<String>) {
    let documents = Vec::from_iter(sheets.iter().map(Sheet::markdown));
    let mut setter = Setter {
        faces,
        pages: Vec::new(),
        y: 0.0,
        tags: Vec::new(),
        block: Vec::new(),
        marker: Vec::new(),
        cells: Vec::new(),
        unshown: BTreeSet::new(),
    };
    for (sheet, markdown) in sheets.iter().zip(&documents) {
        setter.new_page();
        let mut events = parser(markdown);
        while let Some(event) = events.next() {
            if let Event::Start(Tag::Image { dest_url, .. }) = &event
                && let Some(picture) = sheet.pictures.iter().find(|it| it.name == **dest_url)
                && setter.show(picture)
            {
                // Its caption only stands in for it.
                events.find(|it| *it == Event::End(TagEnd::Image));
            } else {
                setter.set(event);
            }
        }
    }
    (setter.pages, setter.unshown)
}

pub fn width(glyphs: &[Glyph]) -> f32 {
    glyphs.iter().map(|glyph| glyph.width).sum()
}

struct Setter<'a, 'p> {
    faces: &'a [Face<'a>],
    pages: Vec<Page<'p>>,
    unshown: BTreeSet<String>,
    /// The last baseline, from the foot of the page.
    y: f32,
    /// The open tags, outermost first.
    tags: Vec<Tag<'a>>,
    /// The text that is not yet broken into lines.
    block: Vec<Glyph>,
    /// The bullet or number that goes before the next line.
    marker: Vec<Glyph>,
    /// The table row so far.
    cells: Vec<Vec<Glyph>>,
}

impl<'a, 'p> Setter<'a, 'p> {
    /// On a line of its own. Tells whether it could.
    fn show(&mut self, picture: &'p Picture) -> bool {
        let (Kind::Png | Kind::Jpeg { .. }, Some([across, down])) = (picture.kind, picture.size)
        else {
            self.unshown.insert(picture.name.clone());
            return false;
        };
        self.flush();
        let width = TEXT_WIDTH * picture.share();
        let height = width * down / across;
        if self.y - TEXT_SIZE - height < MARGIN {
            self.new_page();
        }
        self.y -= TEXT_SIZE + height;
        let place = [(PAGE_WIDTH - width) / 2.0, self.y, width, height];
        self.page().pictures.push((picture, place));
        true
    }

    fn set(&mut self, event: Event<'a>) {
        let style = self.style();
        match event {
            Event::Start(tag) => self.open(tag),
            Event::End(tag) => self.close(tag),
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => {
                self.write(&text, style);
            }
            Event::Code(code) => {
                let font = Font::Mono;
                self.write(&code, Style { font, ..style });
            }
            Event::InlineMath(tex) => self.write_math(&tex, style),
            Event::DisplayMath(tex) => {
                self.flush();
                self.write_math(tex.trim(), style);
                self.flush();
            }
            Event::SoftBreak => self.write(" ", style),
            _ => self.flush(),
        }
    }

    fn open(&mut self, tag: Tag<'a>) {
        if matches!(tag, Tag::List(_) | Tag::CodeBlock(_) | Tag::Heading { .. }) {
            self.flush();
        }
        match (&tag, self.tags.last_mut()) {
            (Tag::Heading { .. }, _) if self.y < MARGIN + 6.0 * TEXT_SIZE => self.new_page(),
            (Tag::Heading { .. }, _) => self.y -= 0.6 * TEXT_SIZE,
            (Tag::Item, Some(Tag::List(number))) => {
                let marker = number.map_or("• ".into(), |number| format!("{number}. "));
                *number = number.map(|number| number + 1);
                self.write(&marker, self.style());
                self.marker = std::mem::take(&mut self.block);
            }
            _ => {}
        }
        self.tags.push(tag);
    }

    fn close(&mut self, tag: TagEnd) {
        match tag {
            TagEnd::Link
                if let Some(Tag::Link {
                    link_type,
                    dest_url,
                    ..
                }) = self.tags.last()
                    && *link_type != LinkType::Autolink
                    && is_address(dest_url) =>
            {
                self.write(&format!(" ({dest_url})"), self.style());
            }
            TagEnd::Emphasis | TagEnd::Strong | TagEnd::Link | TagEnd::Image => {}
            TagEnd::TableCell => self.cells.push(std::mem::take(&mut self.block)),
            TagEnd::TableHead | TagEnd::TableRow => {
                let cells = std::mem::take(&mut self.cells);
                self.place(&cells);
                self.y -= 0.3 * TEXT_SIZE;
                let height = self.y - 0.2 * TEXT_SIZE;
                self.page().rules.push(height);
            }
            TagEnd::Item => self.flush(),
            _ => {
                self.flush();
                self.y -= 0.6 * TEXT_SIZE;
            }
        }
        self.tags.pop();
    }

    fn style(&self) -> Style {
        let mut style = Style {
            font: Font::Regular,
            size: TEXT_SIZE,
            slanted: false,
            rise: 0.0,
        };
        for tag in &self.tags {
            match tag {
                Tag::Heading { level, .. } => {
                    style.font = Font::Bold;
                    style.size *= if *level == HeadingLevel::H1 { 1.9 } else { 1.2 };
                }
                Tag::Strong | Tag::TableHead => style.font = Font::Bold,
                Tag::Emphasis => style.slanted = true,
                Tag::CodeBlock(_) => (style.font, style.size) = (Font::Mono, CODE_SIZE),
                _ => {}
            }
        }
        style
    }

    fn write(&mut self, text: &str, style: Style) {
        for letter in text.replace('\t', "    ").chars() {
            let found = [style.font, Font::Regular].into_iter().find_map(|font| {
                let id = self.faces[font as usize].glyph_index(letter)?;
                Some((font, id))
            });
            let (font, id) = found.unwrap_or((style.font, GlyphId(0)));
            let face = &self.faces[font as usize];
            let advance = f32::from(face.glyph_hor_advance(id).unwrap_or(0));
            self.block.push(Glyph {
                letter,
                id,
                style: Style { font, ..style },
                width: advance * style.size / f32::from(face.units_per_em()),
            });
        }
    }

    fn write_math(&mut self, tex: &str, around: Style) {
        let Some(node) = formula::parse(tex) else {
            let font = Font::Mono;
            return self.write(
                &format!("${}$", tex.replace('\n', " ")),
                Style { font, ..around },
            );
        };
        for symbol in line::symbols(&node) {
            let (scale, rise) =
                [(0.72, -0.18), (1.0, 0.0), (0.72, 0.38)][(symbol.level + 1) as usize];
            let style = Style {
                size: around.size * scale,
                rise: around.size * rise,
                slanted: symbol.is_slanted,
                font: match symbol {
                    _ if symbol.is_mono => Font::Mono,
                    _ if symbol.is_bold => Font::Bold,
                    _ => Font::Regular,
                },
            };
            self.write(&symbol.letter.to_string(), style);
        }
    }

    fn flush(&mut self) {
        let block = std::mem::take(&mut self.block);
        self.place(&[block]);
    }

    /// Sets blocks side by side, in columns of equal width.
    fn place(&mut self, blocks: &[Vec<Glyph>]) {
        let is_indented = |tag: &&Tag<'_>| matches!(tag, Tag::List(_) | Tag::BlockQuote(_));
        let indent = INDENT * self.tags.iter().filter(is_indented).count().min(8) as f32;
        let column_width = (TEXT_WIDTH - indent) / blocks.len() as f32;
        let gap = if blocks.len() > 1 { TEXT_SIZE } else { 0.0 };
        let wrapped = |block| wrap(block, column_width - gap);
        let columns: Vec<_> = blocks.iter().map(Vec::as_slice).map(wrapped).collect();
        for row in 0..columns.iter().map(Vec::len).max().unwrap_or(0) {
            let height = 1.45 * self.style().size;
            if self.y - height < MARGIN {
                self.new_page();
            }
            self.y -= height;
            let marker = std::mem::take(&mut self.marker);
            self.put(MARGIN + indent - width(&marker), &marker);
            for (column, lines) in columns.iter().enumerate() {
                let x = MARGIN + indent + column as f32 * column_width;
                self.put(x, lines.get(row).copied().unwrap_or_default());
            }
        }
    }

    fn put(&mut self, x: f32, glyphs: &[Glyph]) {
        let (y, glyphs) = (self.y, glyphs.to_vec());
        self.page().lines.push(Line { x, y, glyphs });
    }

    fn page(&mut self) -> &mut Page<'p> {
        self.pages.last_mut().expect("each sheet starts one")
    }

    fn new_page(&mut self) {
        self.pages.push(Page::default());
        self.y = PAGE_HEIGHT - MARGIN;
    }
}

/// Breaks at line ends, then at the last space that fits, then anywhere.
fn wrap(mut glyphs: &[Glyph], room: f32) -> Vec<&[Glyph]> {
    let mut lines = Vec::new();
    while !glyphs.is_empty() {
        let mut used = 0.0;
        let stop = glyphs.iter().position(|glyph| {
            used += glyph.width;
            glyph.letter == '\n' || used > room
        });
        let (end, next) = match stop {
            None => (glyphs.len(), glyphs.len()),
            Some(stop) if glyphs[stop].letter == '\n' => (stop, stop + 1),
            Some(stop) => match glyphs[..=stop].iter().rposition(|it| it.letter == ' ') {
                Some(space) => (space, space + 1),
                None => (stop.max(1), stop.max(1)),
            },
        };
        lines.push(&glyphs[..end]);
        glyphs = &glyphs[next..];
    }
    lines
}
