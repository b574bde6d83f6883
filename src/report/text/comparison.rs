//! An input, the expected answer and the output, side by side where they fit.

use whittle_checkers::compare::Mismatch;

use super::{BAD, FAINT, GOOD, page_width, styled, table, width, wrapped};
use crate::files::excerpt;
use crate::units::counted;

const INPUT_LINES: usize = 32;
const OUTPUT_LINES: usize = 12;

/// The report's indent, and the dots at both ends of a line that is cut.
const MARGIN: usize = 2 + 6;

pub fn comparison(
    input: &str,
    answer: Option<&[u8]>,
    output: &[u8],
    mismatch: Option<&Mismatch>,
) -> String {
    let room = page_width() - MARGIN;
    let mut columns = vec![input_column(input)];
    if let Some(answer) = answer {
        let mark = mismatch.map(|mismatch| (mismatch.in_answer, GOOD));
        columns.push(column("expected", answer, (OUTPUT_LINES, room), mark));
    }
    let mark = mismatch.map(|mismatch| (mismatch.in_output, BAD));
    columns.push(column("got", output, (OUTPUT_LINES, room), mark));

    let stacked = |columns: &[Vec<String>]| {
        Vec::from_iter(columns.iter().map(|lines| lines.join("\n"))).join("\n\n")
    };
    side_by_side(&columns).unwrap_or_else(|| {
        let outputs = side_by_side(&columns[1..]).unwrap_or_else(|| stacked(&columns[1..]));
        format!("{}\n\n{outputs}", stacked(&columns[..1]))
    })
}

pub fn input_column(input: &str) -> Vec<String> {
    let room = page_width() - MARGIN;
    // An input is worth seeing whole, so its lines are broken and not cut while that fits.
    let input = input.trim_end_matches('\n');
    let broken = (input.len() <= INPUT_LINES * room / 2).then(|| {
        let lines = input.lines().map(|line| match line.len() <= room {
            true => line.to_owned(),
            false => wrapped(line, MARGIN + 2).replace('\n', "\n  "),
        });
        Vec::from_iter(lines).join("\n")
    });
    let shown = broken.as_deref().unwrap_or(input).as_bytes();
    column("input", shown, (INPUT_LINES, room), None)
}

fn side_by_side(columns: &[Vec<String>]) -> Option<String> {
    let height = columns.iter().map(Vec::len).max()?;
    let row = |index| {
        columns
            .iter()
            .map(|lines| lines.get(index).cloned().unwrap_or_default())
            .collect()
    };
    let text = table(&(0..height).map(row).collect::<Vec<_>>());
    text.lines()
        .all(|line| width(line) + 2 <= page_width())
        .then_some(text)
}

/// A heading and at most `height` lines of `room` bytes: the first ones, or those around the marked offset.
fn column(
    heading: &str,
    text: &[u8],
    (height, room): (usize, usize),
    mark: Option<(usize, anstyle::Style)>,
) -> Vec<String> {
    let mut shown = vec![styled(FAINT, heading)];
    if text.is_empty() {
        shown.push(styled(FAINT, "(nothing)"));
        return shown;
    }
    let window = excerpt::window(text, height, mark.map(|(offset, _)| offset));
    let omitted = |count: usize| {
        (count > 0).then(|| styled(FAINT, format!("({})", counted(count as u64, "more line"))))
    };

    shown.extend(omitted(window.before));
    for &(line, place) in &window.lines {
        match place.zip(mark) {
            Some((offset, (_, style))) => {
                let excerpt = excerpt::around(line, offset, room);
                shown.push(styled(style, with_visible_end(&excerpt.text)));
                shown.push(" ".repeat(excerpt.column) + &styled(style, "^"));
            }
            None => shown.push(with_visible_end(&excerpt::around(line, 0, room).text)),
        }
    }
    let is_past_the_end = window.lines.iter().all(|(_, place)| place.is_none());
    if let Some((_, style)) = mark.filter(|_| is_past_the_end) {
        shown.extend([styled(FAINT, "(end)"), styled(style, "^")]);
    }
    shown.extend(omitted(window.after));
    shown
}

fn with_visible_end(line: &str) -> String {
    let kept = line.trim_end_matches(' ');
    kept.to_owned() + &"·".repeat(line.len() - kept.len())
}
