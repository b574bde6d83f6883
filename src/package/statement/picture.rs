//! The pictures that a statement shows.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use pulldown_cmark::{Event, Tag, TagEnd};
use zune_png::PngDecoder;
use zune_png::zune_core::bytestream::ZCursor;
use zune_png::zune_core::options::DecoderOptions;

use super::markdown::{edited, escaped, is_address, parser};
use super::typst::Typst;
use crate::event::{Concern, Events};
use crate::files;
use crate::problem::StatementFile;
use crate::units::MIB;

const LARGEST: u64 = 20 * MIB;
/// On either side, which bounds the memory that it takes to decode one.
const MOST_PIXELS: usize = 8000;
/// How many pixels fill the width of the text, at a screen's 96 to the inch.
const TEXT_PIXELS: f32 = 620.0;
/// As a share of the width of the text.
const TALLEST: f32 = 0.75;

#[derive(Clone)]
pub struct Picture {
    /// A plain file name, which every judge takes.
    pub name: String,
    pub bytes: Vec<u8>,
    pub kind: Kind,
    /// Its width and height on a screen. Not known for [`Kind::Pdf`] and [`Kind::Other`].
    pub size: Option<[f32; 2]>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Png,
    Jpeg {
        width: u16,
        height: u16,
        colours: u8,
    },
    Pdf,
    /// SVG, GIF or WebP, which only a web page or Typst can show.
    Other,
}

/// Gathers the pictures of one statement.
pub struct Album<'a> {
    file: &'a StatementFile,
    events: &'a Events,
    pub pictures: Vec<Picture>,
}

impl<'a> Album<'a> {
    pub fn new(file: &'a StatementFile, events: &'a Events) -> Self {
        let pictures = Vec::new();
        Self {
            file,
            events,
            pictures,
        }
    }

    /// Reads each picture, and names it as packages will. What cannot be read leaves its caption.
    pub fn gather(&mut self, markdown: &str) -> String {
        let (mut edits, mut depth, mut caption) = (Vec::new(), 0, String::new());
        let mut target = String::new();
        for (event, span) in parser(markdown).into_offset_iter() {
            match event {
                Event::Start(Tag::Image { dest_url, .. }) => {
                    depth += 1;
                    if depth == 1 {
                        (target, caption) = (dest_url.into_string(), String::new());
                    }
                }
                Event::End(TagEnd::Image) => {
                    depth -= 1;
                    if depth == 0 {
                        edits.push((span, self.shown(&target, &escaped(&caption))));
                    }
                }
                Event::Text(text) | Event::Code(text) | Event::InlineMath(text) => caption += &text,
                _ => {}
            }
        }
        edited(markdown, edits)
    }

    fn shown(&mut self, target: &str, caption: &str) -> String {
        let error = match self.add(target) {
            Ok(name) => return format!("![{caption}]({name})"),
            Err(error) => error,
        };
        let statement = self.file.path.display();
        let text = format!("in {statement}, the picture {target} is left out: {error:#}");
        self.events.warn(Concern::Statement, text);
        match is_address(target) && !target.contains([' ', '<', '>']) {
            true => format!("{caption} <{target}>"),
            false => caption.to_owned(),
        }
    }

    fn add(&mut self, target: &str) -> Result<String> {
        ensure!(!is_address(target), "save it beside the statement");
        let path = self.file.beside(&target.replace("%20", " "))?;
        ensure!(
            path.metadata()?.len() <= LARGEST,
            "it is over the limit of {} MiB",
            LARGEST / MIB
        );
        let mut picture = Picture::new(&path, files::read(&path)?)?;
        // Each language's pictures share a folder, so the content tells two of one name apart.
        let stem = files::stem_of(picture.name.as_ref());
        let hash = &files::hash(&picture.bytes)[..8];
        let is_beside = Path::new(target.trim_start_matches("./")) == Path::new(&picture.name);
        if !is_beside || !self.file.is_at_top() {
            picture.name = picture.name.replacen(&stem, &format!("{stem}-{hash}"), 1);
        }
        let name = picture.name.clone();
        if self.pictures.iter().all(|it| it.name != name) {
            self.pictures.push(picture);
        }
        Ok(name)
    }
}

impl Picture {
    /// Its content says what it is, since TeX and Typst trust the extension.
    fn new(path: &Path, bytes: Vec<u8>) -> Result<Self> {
        let (kind, extension, size) = match &bytes[..] {
            [0x89, b'P', b'N', b'G', ..] => {
                let mut decoder = png_decoder(&bytes);
                let size = decoder.decode_headers().ok().and(decoder.dimensions());
                let (width, height) = size.with_context(|| {
                    format!("it is damaged, or over the limit of {MOST_PIXELS} pixels a side")
                })?;
                (Kind::Png, "png", Some([width as f32, height as f32]))
            }
            [0xFF, 0xD8, rest @ ..] => {
                let (width, height, colours) = jpeg_frame(rest).context("it is damaged")?;
                let kind = Kind::Jpeg {
                    width,
                    height,
                    colours,
                };
                (kind, "jpg", Some([width.into(), height.into()]))
            }
            [b'%', b'P', b'D', b'F', ..] => (Kind::Pdf, "pdf", None),
            [b'G', b'I', b'F', b'8', ..] => (Kind::Other, "gif", None),
            [b'R', b'I', b'F', b'F', ..] => (Kind::Other, "webp", None),
            _ => {
                let is_svg = String::from_utf8_lossy(&bytes).contains("<svg");
                ensure!(is_svg, "it is not a PNG, JPEG, SVG, PDF, GIF or WebP");
                (Kind::Other, "svg", None)
            }
        };
        let stem = deunicode::deunicode(&files::stem_of(path));
        let stem = stem.replace(|it: char| !it.is_ascii_alphanumeric() && it != '_', "-");
        let stem = Some(stem.trim_matches(['-', '_'])).filter(|it| !it.is_empty());
        Ok(Self {
            name: format!("{}.{extension}", stem.unwrap_or("picture")),
            bytes,
            kind,
            size,
        })
    }

    /// The same as a PNG, for TeX. `None` without Typst.
    pub fn as_png(&self) -> Result<Option<Self>> {
        /// Pixels for each of a screen's, so that it prints sharply.
        const SHARPNESS: f32 = 3.0;
        let Some(typst) = Typst::find() else {
            return Ok(None);
        };
        let name = self.name.replace('.', "-") + ".png";
        let png = Self::new(name.as_ref(), typst.render(self, 96.0 * SHARPNESS)?)?;
        Ok(Some(Self {
            size: png.size.map(|size| size.map(|it| it / SHARPNESS)),
            ..png
        }))
    }

    /// Its width, as a share of the text's.
    pub fn share(&self) -> f32 {
        const UNKNOWN: f32 = 0.6;
        self.size.map_or(UNKNOWN, |[width, height]| {
            let share = (width / TEXT_PIXELS).min(TALLEST * width / height);
            share.clamp(0.01, 1.0)
        })
    }

    /// The width, the height, and three bytes a pixel, laid on white.
    pub fn pixels(&self) -> Option<(usize, usize, Vec<u8>)> {
        let mut decoder = png_decoder(&self.bytes);
        let (decoded, (width, height)) = (decoder.decode_raw().ok()?, decoder.dimensions()?);
        let on_white = |pixel: &[u8]| {
            let (colour, cover) = match *pixel {
                [grey] => ([grey; 3], 255),
                [grey, cover] => ([grey; 3], cover),
                [red, green, blue] => ([red, green, blue], 255),
                _ => ([pixel[0], pixel[1], pixel[2]], pixel[3]),
            };
            colour.map(|it| 255 - (u16::from(255 - it) * u16::from(cover) / 255) as u8)
        };
        let pixels = decoded.chunks_exact(decoder.colorspace()?.num_components());
        Some((width, height, pixels.flat_map(on_white).collect()))
    }
}

fn png_decoder(bytes: &[u8]) -> PngDecoder<ZCursor<&[u8]>> {
    let options = DecoderOptions::default()
        .png_set_strip_to_8bit(true)
        .set_max_width(MOST_PIXELS)
        .set_max_height(MOST_PIXELS);
    PngDecoder::new_with_options(ZCursor::new(bytes), options)
}

/// The width, the height and the number of colours, from the segments after the opening mark.
fn jpeg_frame(mut rest: &[u8]) -> Option<(u16, u16, u8)> {
    loop {
        rest = match *rest {
            [0xFF, 0xFF, ..] => &rest[1..],
            [0xFF, 0xC0..=0xC2, _, _, _, h1, h0, w1, w0, colours, ..] => {
                let [width, height] = [[w1, w0], [h1, h0]].map(u16::from_be_bytes);
                return (width > 0 && height > 0).then_some((width, height, colours));
            }
            [0xFF, _, high, low, ..] => {
                rest.get(2 + usize::from(u16::from_be_bytes([high, low]))..)?
            }
            _ => return None,
        };
    }
}
