//! The results of `test` as CSV.

use anyhow::Result;

use crate::grade::Row;
use crate::testset::TestSet;

/// Without it Excel reads UTF-8 as a legacy code page, and garbles Vietnamese names.
const BOM: &[u8] = b"\xEF\xBB\xBF";

pub fn csv(set: &TestSet, rows: &[Row]) -> Result<Vec<u8>> {
    let mut writer = csv::Writer::from_writer(BOM.to_vec());
    let fixed = ["solution", "verdict", "score", "cpu_ms", "memory_kib"].map(String::from);
    writer.write_record(
        fixed
            .into_iter()
            .chain(set.tests.iter().map(|test| as_text(&test.name))),
    )?;
    for row in rows {
        let verdict = row
            .verdict()
            .map(|verdict| verdict.to_string())
            .unwrap_or_default();
        let overall = match row.absence {
            Some(_) => row.status().into(),
            None => verdict.clone(),
        };
        let score = row.earned().map(|score| score.to_string());
        let usage = row
            .peaks()
            .map(|(cpu, memory)| [cpu.as_millis().to_string(), memory.to_string()]);
        let mut record = vec![as_text(&row.name), overall, score.unwrap_or_default()];
        record.extend(usage.unwrap_or_default());
        let cell = |index| {
            row.cells
                .get(index)
                .map_or(verdict.clone(), |cell: &crate::grade::Cell| {
                    cell.verdict.to_string()
                })
        };
        record.extend((0..set.tests.len()).map(cell));
        writer.write_record(record)?;
    }
    Ok(writer.into_inner()?)
}

/// A leading apostrophe keeps a spreadsheet from running a name as a formula,
/// or from turning a pupil's number such as 007 or 12-3 into 7 or a date.
fn as_text(name: &str) -> String {
    let is_formula =
        name.trim_start().starts_with(['=', '+', '-', '@']) || name.starts_with(['\t', '\r']);
    let is_plain_number = name
        .parse::<u32>()
        .is_ok_and(|number| number.to_string() == name);
    let is_numeric = name.starts_with(|c: char| c.is_ascii_digit())
        && name
            .chars()
            .all(|c| c.is_ascii_digit() || "eE.,-/: ".contains(c));
    if is_formula || (is_numeric && !is_plain_number) {
        format!("'{name}")
    } else {
        name.to_owned()
    }
}
