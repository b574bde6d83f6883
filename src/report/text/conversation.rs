//! A hidden input, and who said what about it.

use super::comparison::input_column;
use super::{BOLD, FAINT, page_width, styled};
use crate::program::{Room, Speaker, Transcript};

const ROOM: Room = Room {
    head: 5,
    tail: 16,
    turn: 8,
};

/// The report's indent, the gap after a name, and the dots of a line that is cut.
const MARGIN: usize = 2 + 2 + 3;

pub fn conversation(input: &str, transcript: &Transcript) -> String {
    let short = transcript.abridged(ROOM);
    let names = short.entries().filter_map(|entry| entry.shown(0).0);
    let name_width = names.map(|it| it.to_string().len()).max().unwrap_or(0);
    let room = page_width().saturating_sub(name_width + MARGIN).max(20);
    let mut lines = input_column(input);
    lines.push(String::new());
    lines.push(styled(FAINT, format!("conversation: {}", short.tally())));
    lines.extend(short.entries().map(|entry| match entry.shown(room) {
        (Some(voice), text) => {
            let name = styled(FAINT, format!("{:name_width$}", voice.to_string()));
            match voice.speaker {
                Speaker::Jury => format!("{name}  {text}"),
                Speaker::Solution => format!("{name}  {}", styled(BOLD, text)),
            }
        }
        (None, text) => styled(FAINT, text),
    }));
    lines.join("\n")
}
