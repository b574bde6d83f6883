//! Commands as people type and paste them: in a POSIX shell, or on Windows in `cmd` and PowerShell.

use std::borrow::Cow;

use shell_words::ParseError;

/// Stands in for a backslash, and can be in no argument.
const STAND_IN: &str = "\0";

/// The words of a command. On Windows a backslash belongs to a path, and escapes nothing.
pub fn split(text: &str) -> Result<Vec<String>, ParseError> {
    match cfg!(windows) {
        true => split_keeping_backslashes(text),
        false => shell_words::split(text),
    }
}

/// A command for the user to paste.
pub fn join(words: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let quoted = words.into_iter().map(|it| quote(it.as_ref()).into_owned());
    quoted.collect::<Vec<_>>().join(" ")
}

pub fn quote(word: &str) -> Cow<'_, str> {
    match cfg!(windows) {
        true => quote_for_windows(word),
        false => shell_words::quote(word),
    }
}

/// Whether [`quote`] keeps the word's meaning in each of this system's shells.
pub fn can_quote(word: &str) -> bool {
    !cfg!(windows) || suits_both_windows_shells(word)
}

fn split_keeping_backslashes(text: &str) -> Result<Vec<String>, ParseError> {
    let words = shell_words::split(&text.replace('\\', STAND_IN))?;
    Ok(words.iter().map(|it| it.replace(STAND_IN, "\\")).collect())
}

/// Only double quotes work in both shells, and the two escape nothing alike. Specs and commands
/// take either kind of quote, so their own become single.
fn quote_for_windows(word: &str) -> Cow<'_, str> {
    // PowerShell splits a bare `-std=c++2.0` at its dot.
    let is_plain = |c: char| {
        c.is_alphanumeric() || "-_".contains(c) || (!word.starts_with('-') && r"./\:".contains(c))
    };
    if !word.is_empty() && word.chars().all(is_plain) {
        return word.into();
    }
    let body = word.trim_end_matches('\\');
    // A backslash would escape the closing quote.
    let ending = "/".repeat(word.len() - body.len());
    format!("\"{}{ending}\"", body.replace('"', "'")).into()
}

fn suits_both_windows_shells(word: &str) -> bool {
    let has_both_quotes = word.contains('"') && word.contains('\'');
    // `cmd` replaces %NAME%, and PowerShell $NAME.
    let is_name = |part: &str| !part.is_empty() && !part.contains(' ');
    let between_percents = word.split('%').skip(1).collect::<Vec<_>>();
    let has_variable = between_percents.iter().rev().skip(1).any(|it| is_name(it));
    !has_both_quotes && !has_variable && !word.contains(['$', '`', '\n', '“', '”'])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_windows_command_keeps_its_backslashes() {
        let words = split_keeping_backslashes(r#"py "D:\bài làm\gen.py" 'a\b' ..\c\"#);
        assert_eq!(
            words.unwrap(),
            ["py", r"D:\bài làm\gen.py", r"a\b", r"..\c\"]
        );
    }

    #[test]
    fn windows_words_are_quoted_for_both_shells() {
        for (word, quoted) in [
            (r"D:\bài\a.cpp", r"D:\bài\a.cpp"),
            ("--seed", "--seed"),
            ("--io=A.INP,A.OUT", r#""--io=A.INP,A.OUT""#),
            ("n:1..10^9", r#""n:1..10^9""#),
            (r#"s: string "ab" 3"#, r#""s: string 'ab' 3""#),
            (r"bài làm\", r#""bài làm/""#),
            ("", r#""""#),
        ] {
            assert_eq!(quote_for_windows(word), quoted);
            assert!(suits_both_windows_shells(word), "{word}");
        }
        assert!(suits_both_windows_shells("a % 2 = b % 2"));
        for word in ["%PATH%", "a$b", "a\nb", r#""it's""#] {
            assert!(!suits_both_windows_shells(word), "{word}");
        }
    }
}
