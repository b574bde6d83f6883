//! What `pack` adds to a statement's page, and takes out again when it reads one.

use regex_lite::{Regex, escape};

/// The phrases of one language that the additions are known by.
pub struct Phrases {
    pub time_limit: &'static str,
    pub source: &'static str,
    pub sample_input: &'static str,
    pub sample_output: &'static str,
    pub see_pdf: &'static str,
}

pub const ENGLISH: Phrases = Phrases {
    time_limit: "Time limit",
    source: "Source",
    sample_input: "Sample input",
    sample_output: "Sample output",
    see_pdf: "The statement is in the PDF.",
};

pub const VIETNAMESE: Phrases = Phrases {
    time_limit: "Giới hạn thời gian",
    source: "Nguồn",
    sample_input: "Dữ liệu vào mẫu",
    sample_output: "Kết quả mẫu",
    see_pdf: "Đề bài nằm trong tệp PDF.",
};

/// A pattern for the phrase in any language.
fn any(phrase: fn(&Phrases) -> &str) -> String {
    format!(
        "(?:{}|{})",
        escape(phrase(&ENGLISH)),
        escape(phrase(&VIETNAMESE))
    )
}

fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is valid")
}

/// Without the limits and the samples, which the next package adds again.
pub(super) fn removed(page: &str) -> String {
    let limit = any(|it| it.time_limit);
    let (input, output) = (any(|it| it.sample_input), any(|it| it.sample_output));
    let additions = regex(&format!(
        r"(?m)^- {limit}: .*\n(- .*\n)*|^## ({input}|{output}) \d+\n\n```\n(?s:.*?)```\n"
    ));
    additions.replace_all(page, "").into_owned()
}

/// The source and the author, which stand among the limits.
pub(super) fn credit(page: &str) -> Option<String> {
    let (limit, source) = (any(|it| it.time_limit), any(|it| it.source));
    let line = regex(&format!(
        r"(?m)^- {limit}: .*\n(?:- .*\n)*?- {source}: (.*)"
    ));
    let escaped = line.captures(page)?.get(1)?.as_str();
    Some(regex(r"\\(.)").replace_all(escaped, "$1").into_owned())
}

pub(super) fn points_to_pdf(page: &str) -> bool {
    regex(&any(|it| it.see_pdf)).is_match(page)
}
