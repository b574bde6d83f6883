//! Takes TeX's groups, options and environments off the front of a text.

use crate::package::statement::formula::tex::tokens;

pub fn next<'a>(rest: &mut &'a str) -> Option<&'a str> {
    let token = tokens(rest).next()?;
    *rest = &rest[token.len()..];
    Some(token)
}

/// What stands before `end`, outside braces. `rest` is left after it.
pub fn until<'a>(rest: &mut &'a str, end: &str) -> &'a str {
    let (start, mut depth) = (*rest, 0);
    while depth > 0 || !rest.starts_with(end) {
        match next(rest) {
            Some("{") => depth += 1,
            Some("}") => depth -= 1,
            Some(_) => {}
            None => return start,
        }
    }
    let inner = &start[..start.len() - rest.len()];
    *rest = &rest[end.len()..];
    inner
}

/// A group without its braces, or else one token.
pub fn argument<'a>(rest: &mut &'a str) -> &'a str {
    *rest = rest.trim_start();
    match next(rest) {
        Some("{") => until(rest, "}"),
        token => token.unwrap_or_default(),
    }
}

pub fn option<'a>(rest: &mut &'a str) -> Option<&'a str> {
    *rest = rest.trim_start_matches(' ').strip_prefix('[')?;
    Some(until(rest, "]"))
}

pub fn skip_arguments(rest: &mut &str, count: usize) {
    for _ in 0..count {
        option(rest);
        argument(rest);
    }
}

/// What follows `\newcommand` or `\def`: the name, the number of arguments and the body.
pub fn definition<'a>(rest: &mut &'a str) -> (&'a str, (usize, String)) {
    *rest = rest.trim_start_matches('*');
    let name = argument(rest).trim();
    let (parameters, body) = rest.split_at(rest.find('{').unwrap_or(0));
    *rest = body;
    let count = parameters.chars().rev().find_map(|it| it.to_digit(10));
    (name, (count.unwrap_or(0) as usize, argument(rest).into()))
}

pub fn is_verbatim(environment: &str) -> bool {
    ["verbatim", "Verbatim", "lstlisting", "minted", "alltt"].contains(&environment)
}

/// What `\verb` holds, between a letter and the same again.
pub fn verb<'a>(rest: &mut &'a str) -> &'a str {
    let mut letters = rest.chars();
    let mark = letters.next().unwrap_or('|');
    let (text, after) = (letters.as_str().split_once(mark)).unwrap_or((letters.as_str(), ""));
    *rest = after;
    text
}

/// Passes over what `token` opens, if that is text in which nothing is a command.
pub fn skip_verbatim(token: &str, rest: &mut &str) {
    let mut ahead = *rest;
    match token {
        r"\verb" => _ = verb(rest),
        r"\url" | r"\href" => _ = argument(rest),
        r"\begin"
            if let name = argument(&mut ahead)
                && is_verbatim(name) =>
        {
            environment_body(name, &mut ahead);
            *rest = ahead;
        }
        _ => {}
    }
}

pub fn environment_body<'a>(name: &str, rest: &mut &'a str) -> &'a str {
    let (begin, end) = (format!(r"\begin{{{name}}}"), format!(r"\end{{{name}}}"));
    let text = *rest;
    let mut ends = text.match_indices(&end).enumerate();
    let own = ends.find(|(inner, (at, _))| text[..*at].matches(&begin).count() <= *inner);
    let at = own.map_or(text.len(), |(_, (at, _))| at);
    *rest = text.get(at + end.len()..).unwrap_or_default();
    &text[..at]
}

/// At each `separator` that is in no group and no environment.
pub fn split<'a>(text: &'a str, separator: &str) -> Vec<&'a str> {
    let (mut parts, mut start, mut rest, mut depth) = (Vec::new(), 0, text, 0);
    while let Some(token) = next(&mut rest) {
        match token {
            r"\verb" => _ = verb(&mut rest),
            "{" | r"\begin" => depth += 1,
            "}" | r"\end" => depth -= 1,
            _ if depth == 0 && token == separator => {
                let end = text.len() - rest.len();
                parts.push(&text[start..end - token.len()]);
                start = end;
            }
            _ => {}
        }
    }
    parts.push(&text[start..]);
    parts
}
