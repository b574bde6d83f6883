//! The line of the user's source that a crash's trace leads to.

use regex_lite::Regex;

use crate::program::build::{Family, Listing};

const SHOWN_COLUMNS: usize = 100;

/// Like `sol.py:3: print(a // b)`, for the innermost call that lies in the source.
pub(super) fn find(listing: &Listing, errors: &str) -> Option<String> {
    let name = regex_lite::escape(&listing.compiled_as);
    let pattern = match listing.family {
        // A program's own debugging lines often name their place too, so the form must be a tool's.
        Family::C | Family::Cpp => format!(
            r"(?m)^ *#\d+ 0x.*[/ ]{name}:(\d+)|/{name}:(\d+):.*(?:runtime error: |Assertion)"
        ),
        Family::Python | Family::Python2 => format!(r#"File ".*[/\\]{name}", line (\d+)"#),
        Family::Java | Family::Kotlin => format!(r"\tat .*\({name}:(\d+)\)"),
        Family::Rust => format!(r"panicked at .*[/\\]{name}:(\d+)"),
        Family::Pascal => format!(r"line (\d+) of .*{name}"),
        Family::Go | Family::Javascript | Family::Other => format!(r"[/\\]{name}:(\d+)"),
    };
    let pattern = Regex::new(&pattern).ok()?;
    let mut mentions = pattern.captures_iter(errors);
    let innermost = match listing.family {
        Family::Python | Family::Python2 => mentions.last()?,
        _ => mentions.next()?,
    };
    let number: usize = innermost.iter().flatten().last()?.as_str().parse().ok()?;
    let line = listing.text.lines().nth(number.checked_sub(1)?)?.trim();
    let shown: String = line.chars().take(SHOWN_COLUMNS).collect();
    let cut = if shown.len() < line.len() { " ..." } else { "" };
    Some(format!("{}:{number}: {shown}{cut}", listing.name))
}
