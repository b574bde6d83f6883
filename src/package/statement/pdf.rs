//! Statements as PDF, with no Typst installed: the fonts are embedded, and no date is written.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;

use anyhow::{Context, Result, anyhow};
use flate2::Compression;
use flate2::write::ZlibEncoder;
use pdf_writer::types::{CidFontType, FontFlags, SystemInfo, UnicodeCmap};
use pdf_writer::{Content, Filter, Finish, Name, Pdf, Rect, Ref, Str};
use subsetter::GlyphRemapper;
use ttf_parser::{Face, GlyphId};

use super::picture::Kind;
use super::typeset::{self, Line, MARGIN, PAGE_HEIGHT, PAGE_WIDTH, TEXT_WIDTH};
use super::{Picture, Sheet};

const SYSTEM: SystemInfo<'_> = SystemInfo {
    registry: Str(b"Adobe"),
    ordering: Str(b"Identity"),
    supplement: 0,
};

pub struct Document {
    pub bytes: Vec<u8>,
    /// The letters that the fonts lack.
    pub missing: BTreeSet<char>,
    /// The names of the pictures that are left out.
    pub unshown: BTreeSet<String>,
}

/// A font, cut down to the glyphs in use.
struct Subset {
    name: Name<'static>,
    id: Ref,
    glyphs: GlyphRemapper,
    letters: BTreeMap<u16, char>,
}

pub fn of_sheets(sheets: &[Sheet<'_>]) -> Result<Document> {
    // In the order of `typeset::Font`. A subset's name starts with any six capitals.
    let fonts = [
        ("WHITTL+DejaVuSans", dejavu::sans::regular()),
        ("WHITTL+DejaVuSans-Bold", dejavu::sans::bold()),
        ("WHITTL+DejaVuSansMono", dejavu::sans_mono::regular()),
    ];
    let faces = fonts.iter().map(|(_, data)| Face::parse(data, 0));
    let faces = faces.collect::<Result<Vec<_>, _>>()?;
    let (pages, unshown) = typeset::pages(sheets, &faces);

    let (mut pdf, mut next) = (Pdf::new(), Ref::new(1));
    let mut subsets = fonts.map(|(name, _)| Subset {
        name: Name(name.as_bytes()),
        id: next.bump(),
        glyphs: GlyphRemapper::new(),
        letters: BTreeMap::new(),
    });
    let tree = next.bump();
    pdf.catalog(next.bump()).pages(tree);
    let mut kids = Vec::new();
    for set in &pages {
        let (id, content) = (next.bump(), next.bump());
        let (mut drawing, mut pictures) = (draw(&set.lines, &mut subsets), Vec::new());
        for &height in &set.rules {
            drawing.rect(MARGIN, height, TEXT_WIDTH, 0.4).fill_nonzero();
        }
        for &(picture, [left, bottom, width, height]) in &set.pictures {
            let (name, id) = (format!("P{}", pictures.len()), next.bump());
            embed(picture, &mut pdf, id)?;
            drawing
                .save_state()
                .transform([width, 0.0, 0.0, height, left, bottom]);
            drawing.x_object(Name(name.as_bytes())).restore_state();
            pictures.push((name, id));
        }
        pdf.stream(content, &drawing.finish());
        let mut page = pdf.page(id);
        page.parent(tree).contents(content);
        page.media_box(Rect::new(0.0, 0.0, PAGE_WIDTH, PAGE_HEIGHT));
        let names = subsets.iter().map(|subset| (subset.name, subset.id));
        let mut resources = page.resources();
        resources.fonts().pairs(names);
        let names = pictures
            .iter()
            .map(|(name, id)| (Name(name.as_bytes()), *id));
        resources.x_objects().pairs(names);
        kids.push(id);
    }
    pdf.pages(tree).count(kids.len() as i32).kids(kids);
    for (subset, face) in subsets.iter().zip(&faces) {
        subset.embed(face, &mut pdf, &mut next)?;
    }
    let glyphs = pages
        .iter()
        .flat_map(|page| &page.lines)
        .flat_map(|line| &line.glyphs);
    let missing = glyphs.filter(|glyph| glyph.id == GlyphId(0));
    Ok(Document {
        bytes: pdf.finish(),
        missing: missing.map(|glyph| glyph.letter).collect(),
        unshown,
    })
}

fn embed(picture: &Picture, pdf: &mut Pdf, id: Ref) -> Result<()> {
    let (bytes, filter, size, colours) = match picture.kind {
        Kind::Jpeg {
            width,
            height,
            colours,
        } => (
            picture.bytes.clone(),
            Filter::DctDecode,
            [width.into(), height.into()],
            colours,
        ),
        _ => {
            let damaged = || format!("the picture {} is damaged", picture.name);
            let (width, height, pixels) = picture.pixels().with_context(damaged)?;
            let mut encoder = ZlibEncoder::new(Vec::new(), Compression::default());
            encoder.write_all(&pixels)?;
            (
                encoder.finish()?,
                Filter::FlateDecode,
                [width as i32, height as i32],
                3,
            )
        }
    };
    let mut image = pdf.image_xobject(id, &bytes);
    image.filter(filter);
    image.width(size[0]).height(size[1]).bits_per_component(8);
    match colours {
        1 => image.color_space().device_gray(),
        4 => {
            image.color_space().device_cmyk();
            // The programs that write such a JPEG invert it.
            image.decode([1.0, 0.0].repeat(4));
        }
        _ => image.color_space().device_rgb(),
    }
    Ok(())
}

fn draw(lines: &[Line], subsets: &mut [Subset]) -> Content {
    let mut content = Content::new();
    content.begin_text();
    for line in lines {
        let mut x = line.x;
        for run in line.glyphs.chunk_by(|a, b| a.style == b.style) {
            let style = run[0].style;
            let subset = &mut subsets[style.font as usize];
            let mut codes = Vec::new();
            for glyph in run {
                let code = subset.glyphs.remap(glyph.id.0);
                subset.letters.insert(code, glyph.letter);
                codes.extend(code.to_be_bytes());
            }
            let slant = if style.slanted { 0.2 } else { 0.0 };
            content.set_font(subset.name, style.size);
            content.set_text_matrix([1.0, 0.0, slant, 1.0, x, line.y + style.rise]);
            content.show(Str(&codes));
            x += typeset::width(run);
        }
    }
    content.end_text();
    content
}

impl Subset {
    fn embed(&self, face: &Face<'_>, pdf: &mut Pdf, next: &mut Ref) -> Result<()> {
        let [glyphs, descriptor, file, letters] = [(); 4].map(|()| next.bump());
        let scaled = |units: f32| units * 1000.0 / f32::from(face.units_per_em());
        pdf.type0_font(self.id)
            .base_font(self.name)
            .encoding_predefined(Name(b"Identity-H"))
            .descendant_font(glyphs)
            .to_unicode(letters);

        let advance = |id| scaled(face.glyph_hor_advance(GlyphId(id)).unwrap_or(0).into());
        let mut font = pdf.cid_font(glyphs);
        font.subtype(CidFontType::Type2)
            .base_font(self.name)
            .system_info(SYSTEM)
            .font_descriptor(descriptor)
            .cid_to_gid_map_predefined(Name(b"Identity"));
        let widths = self.glyphs.remapped_gids().map(advance);
        font.widths().consecutive(0, widths);
        font.finish();

        let bounds = face.global_bounding_box();
        let [left, bottom, right, top] =
            [bounds.x_min, bounds.y_min, bounds.x_max, bounds.y_max].map(|it| scaled(it.into()));
        pdf.font_descriptor(descriptor)
            .name(self.name)
            .flags(FontFlags::SYMBOLIC)
            .bbox(Rect::new(left, bottom, right, top))
            .italic_angle(0.0)
            .ascent(scaled(face.ascender().into()))
            .descent(scaled(face.descender().into()))
            .cap_height(scaled(face.ascender().into()))
            .stem_v(80.0)
            .font_file2(file);
        let data = subsetter::subset(face.raw_face().data, 0, &self.glyphs)
            .map_err(|error| anyhow!("cannot embed a font: {error}"))?;
        pdf.stream(file, &data);

        // Lets contestants copy a sample out of the page.
        let mut map = UnicodeCmap::new(Name(b"Custom"), SYSTEM);
        for (&code, &letter) in &self.letters {
            map.pair(code, letter);
        }
        pdf.cmap(letters, &map.finish());
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sheet(text: String) -> [Sheet<'static>; 1] {
        [Sheet {
            text,
            ..Sheet::default()
        }]
    }

    #[test]
    fn vietnamese_is_covered_and_other_letters_are_named() {
        let markdown = "# Đặt mìn\n\n**ượ** `ẫễộ` ẳỹ $a_i \\le 10^9$ 漢".to_owned();
        let document = of_sheets(&sheet(markdown)).unwrap();
        assert_eq!(String::from_iter(document.missing), "漢");
        assert!(document.bytes.starts_with(b"%PDF-"));
    }

    #[test]
    fn long_text_wraps_within_the_page_and_runs_on_to_the_next() {
        let faces = vec![Face::parse(dejavu::sans::regular(), 0).unwrap(); 3];
        let markdown = format!("- {}\n\n```\n{}\n```", "word ".repeat(900), "x".repeat(900));
        let (pages, _) = typeset::pages(&sheet(markdown), &faces);
        assert_eq!(pages.len(), 2);
        let mut letters = 0;
        for line in pages.iter().flat_map(|page| &page.lines) {
            assert!(line.y > 0.0 && line.x + typeset::width(&line.glyphs) < PAGE_WIDTH);
            letters += line.glyphs.iter().filter(|it| it.letter != ' ').count();
        }
        assert_eq!(letters, 1 + 4 * 900 + 900);
    }
}
