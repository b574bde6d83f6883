//! Tables of text and numbers as an Excel workbook. No cell is ever a formula.
//!
//! The crates that write this format switch `zip` and `flate2` to another compressor, which would
//! change the bytes of every package.

use std::io::{Cursor, Write};

use anyhow::Result;
use quick_xml::escape::escape;
use unicode_width::UnicodeWidthStr;
use zip::write::SimpleFileOptions;
use zip::{DateTime, ZipWriter};

use super::Value;
use crate::files::distinct_names;

const SCHEMAS: &str = "http://schemas.openxmlformats.org";
const MEDIA: &str = "application/vnd.openxmlformats";

/// Excel's limits, in UTF-16 units and in columns.
const LONGEST_NAME: usize = 31;
const LONGEST_TEXT: usize = 32_767;
const MOST_COLUMNS: usize = 16_384;

/// The cell formats are, in order: a number, text that stays text when edited, and a heading.
const STYLES: &str = r#"<fonts count="2"><font><sz val="11"/><name val="Calibri"/></font>
<font><b/><sz val="11"/><name val="Calibri"/></font></fonts>
<fills count="2"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>
<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>
<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>
<cellXfs count="3"><xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0"/>
<xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0" quotePrefix="1"/>
<xf numFmtId="0" fontId="1" fillId="0" borderId="0" xfId="0" quotePrefix="1" applyFont="1"/></cellXfs>
<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>"#;

/// The headings and the names stay in view.
const FROZEN: &str = r#"<sheetViews><sheetView workbookViewId="0">
<pane xSplit="1" ySplit="1" topLeftCell="B2" activePane="bottomRight" state="frozen"/>
</sheetView></sheetViews>"#;

/// Each table has a name, and its headings come first.
pub fn write(tables: &[(&str, Vec<Vec<Value>>)]) -> Result<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let mut add = |path: &str, root: &str, schema: &str, body: &str| -> Result<()> {
        let options = SimpleFileOptions::default().last_modified_time(DateTime::default());
        zip.start_file(path, options)?;
        let head = r#"<?xml version="1.0" encoding="UTF-8" standalone="yes"?>"#;
        let xml = format!("{head}\n<{root} xmlns=\"{SCHEMAS}/{schema}\">{body}</{root}>");
        Ok(zip.write_all(xml.as_bytes())?)
    };
    let relations = format!("{SCHEMAS}/officeDocument/2006/relationships");
    let link = |id: usize, kind: &str, target: &str| {
        format!(r#"<Relationship Id="r{id}" Type="{relations}/{kind}" Target="{target}"/>"#)
    };
    let typed = |path: &str, kind: &str| {
        format!(
            r#"<Override PartName="/xl/{path}" ContentType="{MEDIA}-officedocument.spreadsheetml.{kind}+xml"/>"#
        )
    };
    let mut types =
        format!(r#"<Default Extension="rels" ContentType="{MEDIA}-package.relationships+xml"/>"#);
    types += &(typed("workbook.xml", "sheet.main") + &typed("styles.xml", "styles"));
    let (mut links, mut sheets) = (link(0, "styles", "styles.xml"), String::new());
    let names = distinct_names(
        tables.iter().map(|(name, _)| *name),
        LONGEST_NAME,
        &["history"],
    );
    let (main, linking) = ("spreadsheetml/2006/main", "package/2006/relationships");
    for (((_, rows), name), id) in tables.iter().zip(names).zip(1..) {
        let (path, name) = (format!("worksheets/sheet{id}.xml"), text(&name));
        add(&format!("xl/{path}"), "worksheet", main, &worksheet(rows))?;
        types += &typed(&path, "worksheet");
        links += &link(id, "worksheet", &path);
        sheets +=
            &format!(r#"<sheet xmlns:r="{relations}" name="{name}" sheetId="{id}" r:id="r{id}"/>"#);
    }
    let book = format!("<bookViews><workbookView/></bookViews><sheets>{sheets}</sheets>");
    add(
        "[Content_Types].xml",
        "Types",
        "package/2006/content-types",
        &types,
    )?;
    add(
        "_rels/.rels",
        "Relationships",
        linking,
        &link(0, "officeDocument", "xl/workbook.xml"),
    )?;
    add(
        "xl/_rels/workbook.xml.rels",
        "Relationships",
        linking,
        &links,
    )?;
    add("xl/workbook.xml", "workbook", main, &book)?;
    add("xl/styles.xml", "styleSheet", main, STYLES)?;
    Ok(zip.finish()?.into_inner())
}

fn worksheet(rows: &[Vec<Value>]) -> String {
    let mut xml = format!("{FROZEN}<cols>");
    for (column, number) in (0..rows[0].len().min(MOST_COLUMNS)).zip(1..) {
        let widths = rows.iter().filter_map(|row| match row.get(column)? {
            Value::Text(text) => Some(text.width()),
            Value::Number(_) | Value::Empty => None,
        });
        let width = widths.max().unwrap_or(0).clamp(6, 90) + 3;
        xml += &format!(r#"<col min="{number}" max="{number}" width="{width}" customWidth="1"/>"#);
    }
    xml += "</cols><sheetData>";
    for (row, number) in rows.iter().zip(1..) {
        xml += &format!(r#"<row r="{number}">"#);
        for (column, value) in row.iter().enumerate().take(MOST_COLUMNS) {
            let (place, style) = (letters(column), if number == 1 { 2 } else { 1 });
            xml += &match value {
                Value::Text(it) => format!(
                    r#"<c r="{place}{number}" s="{style}" t="inlineStr"><is><t xml:space="preserve">{}</t></is></c>"#,
                    text(it)
                ),
                Value::Number(it) if it.is_finite() => {
                    format!(r#"<c r="{place}{number}"><v>{it}</v></c>"#)
                }
                Value::Number(_) | Value::Empty => continue,
            };
        }
        xml += "</row>";
    }
    xml + "</sheetData>"
}

/// XML holds no control character, and Excel reads `_x0041_` as `A`.
fn text(text: &str) -> String {
    let is_barred = |c: char| (c.is_control() && c != '\n') || matches!(c, '\u{fffe}' | '\u{ffff}');
    let mut kept = String::new();
    for (at, c) in text.char_indices().take(LONGEST_TEXT / 2) {
        let code = text[at..]
            .strip_prefix("_x")
            .and_then(|it| it.get(..5)?.strip_suffix('_'));
        match code.is_some_and(|it| it.chars().all(|c| c.is_ascii_hexdigit())) {
            true => kept += "_x005F_",
            false => kept.push(if is_barred(c) { '\u{fffd}' } else { c }),
        }
    }
    escape(kept).into_owned()
}

/// A, B, ... Z, AA, AB ...
fn letters(column: usize) -> String {
    let before = (column / 26).checked_sub(1).map(letters);
    format!(
        "{}{}",
        before.unwrap_or_default(),
        char::from(b'A' + (column % 26) as u8)
    )
}
