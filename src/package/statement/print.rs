//! Sheets as one PDF: by Typst if it is there, else by Whittle itself.

use anyhow::Result;

use super::markdown::formulas;
use super::typst::{Typst, has_other_scripts};
use super::{Sheet, formula, pdf};
use crate::event::{Concern, Note};

/// `name` is the file's, for the warnings, which go to `notes`.
pub fn pdf(name: &str, sheets: &[Sheet<'_>], notes: &mut Vec<Note>) -> Result<Vec<u8>> {
    let mut warn = |text: String| notes.push(Note::warning(Concern::Statement, text));
    let pages = Vec::from_iter(sheets.iter().map(Sheet::markdown));
    let sources = Vec::from_iter(pages.iter().flat_map(|page| formulas(page)));
    for source in sources.iter().filter(|it| formula::parse(it).is_none()) {
        warn(format!(
            "{name} shows ${source}$ as it is written, since Whittle cannot set it"
        ));
    }
    let advice = match Typst::find().map(|typst| typst.pdf(sheets)) {
        Some(Ok(bytes)) => {
            if pages.iter().any(|page| has_other_scripts(page)) {
                warn(format!(
                    "{name} needs this machine's fonts for some letters; look it over"
                ));
            }
            return Ok(bytes);
        }
        Some(Err(error)) => {
            warn(format!(
                "{name} is set without typst, which failed: {error:#}"
            ));
            ""
        }
        None => "; install typst, and it is used",
    };
    let document = pdf::of_sheets(sheets)?;
    if !sources.is_empty() {
        warn(format!(
            "the formulas in {name} are not typeset, but written on one line{advice}"
        ));
    }
    if !document.unshown.is_empty() {
        let pictures = Vec::from_iter(document.unshown).join(", ");
        warn(format!(
            "{name} lacks {pictures}, since Whittle shows only PNG and JPEG{advice}"
        ));
    }
    if !document.missing.is_empty() {
        let letters = String::from_iter(document.missing.into_iter().take(10));
        warn(format!("the fonts of {name} lack {letters:?}{advice}"));
    }
    Ok(document.bytes)
}
