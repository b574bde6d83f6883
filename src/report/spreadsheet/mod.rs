//! The results of `test` as tables, and those as CSV or as a workbook.

mod marks;
mod xlsx;

use anyhow::Result;

use super::words::Words;
use crate::grade::{Row, Standing};
use crate::problem::Lang;
use crate::testset::TestSet;
pub use marks::{marks_csv, workbook};

/// Without it Excel reads UTF-8 as a legacy code page, and garbles Vietnamese names.
const BOM: &[u8] = b"\xEF\xBB\xBF";

enum Value {
    Text(String),
    Number(f64),
    Empty,
}

impl Value {
    fn text(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl From<Option<f64>> for Value {
    fn from(number: Option<f64>) -> Self {
        number.map_or(Self::Empty, Self::Number)
    }
}

/// One task: a row for each program, and a column for each test.
pub fn csv(set: &TestSet, rows: &[Row], lang: Lang) -> Result<Vec<u8>> {
    let words = Words::of(lang);
    let fixed = [
        words.solution,
        words.verdict,
        words.score,
        words.cpu_ms,
        words.memory_kib,
    ];
    let headings = fixed
        .into_iter()
        .chain(set.tests.iter().map(|test| &*test.name));
    let mut table = vec![headings.map(Value::text).collect()];
    for row in rows {
        let verdict = row.verdict().map(|it| it.to_string()).unwrap_or_default();
        let overall = match row.standing() {
            Standing::Mark(_) => verdict.clone(),
            other => words.standing(other),
        };
        let mut record = vec![
            Value::text(&row.name),
            Value::Text(overall),
            row.earned().into(),
        ];
        record.extend(peaks(row));
        let cell = |index: usize| match row.cells.get(index) {
            Some(cell) => Value::Text(cell.verdict.to_string()),
            None => Value::text(&verdict),
        };
        record.extend((0..set.tests.len()).map(cell));
        table.push(record);
    }
    to_csv(&table)
}

/// In ms and KiB.
fn peaks(row: &Row) -> [Value; 2] {
    let (cpu, memory) = row.peaks().unzip();
    [
        cpu.map(|it| it.as_millis() as f64),
        memory.map(|it| it as f64),
    ]
    .map(Value::from)
}

fn to_csv(table: &[Vec<Value>]) -> Result<Vec<u8>> {
    let mut writer = csv::Writer::from_writer(BOM.to_vec());
    for row in table {
        writer.write_record(row.iter().map(|value| match value {
            Value::Text(text) => as_text(text),
            Value::Number(number) => number.to_string(),
            Value::Empty => String::new(),
        }))?;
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
