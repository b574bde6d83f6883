mod any_text;
mod markups;
mod pictures;
mod prose;

use super::*;

/// A statement in Markdown, from its sections and its samples' inputs.
fn markdown(story: &str, input: &str, constraints: &str, samples: &[&str]) -> String {
    let constraints: String = constraints
        .split(" & ")
        .flat_map(|item| ["- ", item, "\n"])
        .collect();
    let samples: String = samples
        .iter()
        .flat_map(|input| ["```input\n", input, "\n```\n"])
        .collect();
    format!(
        "{story}\n\n## Constraints\n\n{constraints}\n## Input\n\n{input}\n\n## Output\n\nPrint it.\n\n{samples}"
    )
}

#[track_caller]
fn draft(text: &str, markup: Markup) -> Draft {
    Statement::read(text, markup).unwrap().draft(&[]).unwrap()
}

/// A spec on one line, with no comments.
fn flat(spec: &str) -> String {
    let lines = spec
        .lines()
        .filter(|line| !line.starts_with('#'))
        .map(str::trim);
    lines
        .collect::<Vec<_>>()
        .join("; ")
        .replace("{;", "{")
        .replace("; }", " }")
}

#[track_caller]
fn assert_sure(text: &str, markup: Markup, spec: &str) {
    let draft = draft(text, markup);
    assert_eq!((flat(&draft.spec), draft.doubts), (spec.into(), vec![]));
}

const ARRAY: &str = "The first line contains $n$ ($2 \\le n \\le 50$). \
                     The second line contains $n$ integers $a_1, \\dots, a_n$ ($1 \\le a_i \\le 99$).";

#[test]
fn a_promise_that_is_not_understood_is_a_comment_and_a_doubt() {
    let input = format!("{ARRAY} It is guaranteed that the answer exists.");
    let draft = draft(&markdown("", &input, "", &["2\n4 5"]), Markup::Markdown);
    let sentence = "It is guaranteed that the answer exists";
    assert_eq!(
        draft.spec,
        format!("n: 2..50\na[n]: 1..99\n# Not understood: {sentence}\n")
    );
    assert_eq!(draft.doubts, [format!("not understood: {sentence}")]);
}

#[test]
fn a_promise_in_the_story_is_a_doubt_unless_the_draft_has_it() {
    let doubts = |story, bounds| {
        let bounds = format!("$1 \\le n \\le 9$ & $1 \\le a_i \\le 9${bounds}");
        let text = markdown(story, ARRAY, &bounds, &["3\n1 4 5"]);
        draft(&text, Markup::Markdown).doubts.len()
    };
    for story in [
        "You are given an array of n distinct integers.",
        "All its elements are distinct.",
        "You are given a sorted array.",
        "Cho dãy gồm n số nguyên đôi một khác nhau.",
    ] {
        assert_eq!(doubts(story, ""), 1, "{story}");
    }
    assert_eq!(doubts("Find the number of distinct values.", ""), 0);
    assert_eq!(
        doubts(
            "All its elements are distinct.",
            " & All $a_i$ are distinct."
        ),
        0
    );
}

#[test]
fn a_rule_under_a_condition_or_a_negation_is_not_taken() {
    for promise in [
        "If the weather is fine, all $a_i$ are distinct",
        "Not all $a_i$ are even",
    ] {
        let draft = draft(&markdown("", ARRAY, promise, &["2\n4 6"]), Markup::Markdown);
        assert_eq!(flat(&draft.spec), "n: 2..50; a[n]: 1..99");
        assert_eq!(draft.doubts.len(), 1, "{promise}");
    }
}

#[test]
fn a_rule_that_a_sample_breaks_is_dropped_and_named() {
    let text = markdown("", ARRAY, "All $a_i$ are distinct.", &["2\n4 5"]);
    let statement = Statement::read(&text, Markup::Markdown).unwrap();
    assert_eq!(
        flat(&statement.draft(&[]).unwrap().spec),
        "n: 2..50; a[n]: 1..99 distinct"
    );
    let beside = Sample {
        input: "2\n4 4\n".into(),
        output: None,
    };
    let draft = statement.draft(&[beside]).unwrap();
    assert_eq!(flat(&draft.spec), "n: 2..50; a[n]: 1..99");
    assert_eq!(
        draft.doubts,
        ["a sample breaks this, as it was read: All a_i are distinct"]
    );
}

#[test]
fn a_missing_bound_comes_from_the_samples_with_a_doubt() {
    let text = markdown(
        "",
        "The only line contains an integer $n$.",
        "",
        &["40", "7"],
    );
    let draft = draft(&text, Markup::Markdown);
    assert_eq!(draft.spec, "n: 1..40\n");
    assert_eq!(
        draft.doubts,
        ["found no bounds for `n`: they are taken from the samples"]
    );
}

#[test]
fn a_value_that_the_words_leave_out_is_added_with_a_doubt() {
    let draft = draft(
        &markdown("", ARRAY, "", &["2 7\n4 5", "3 1\n1 2 3"]),
        Markup::Markdown,
    );
    assert_eq!(flat(&draft.spec), "n: 2..50, x: 1..7; a[n]: 1..99");
    assert!(draft.doubts[0].starts_with("the samples do not fit the layout"));
}

#[test]
fn with_no_layout_the_samples_give_one_and_the_sentences_are_kept() {
    let samples = ["2\n4 5\n1 2\n3 4\n9", "3\n1 2 3\n1 1\n2 2\n3 3\n8"];
    let draft = draft(
        &markdown("", "See the picture.", "", &samples),
        Markup::Markdown,
    );
    assert!(draft.doubts[0].ends_with("come from the samples alone"));
    assert!(draft.spec.ends_with("# Not understood: See the picture\n"));
}

#[test]
fn what_has_no_honest_draft_is_refused_by_its_cause() {
    let endless = markdown("", &ARRAY.repeat(500), "", &["2\n4 5"]);
    let cases = [
        ("Dear diary.", "no section on the input"),
        ("## Input\n\nThis is an interactive problem.", "interactive"),
        (&endless, "more than 20000 bytes"),
        (&" ".repeat(MAX_BYTES + 1), "at most 8 MB"),
    ];
    for (text, cause) in cases {
        let refusal =
            Statement::read(text, Markup::Markdown).and_then(|statement| statement.draft(&[]));
        assert!(refusal.unwrap_err().0.contains(cause), "{cause}");
    }
}

#[test]
fn statements_are_told_from_other_texts() {
    assert!(looks_like_statement(&markdown("", ARRAY, "", &[])));
    assert!(looks_like_statement(
        "<h3>Input</h3><p>One line with an integer.</p>"
    ));
    for other in [
        "3\n1 2 3\n",
        "n: 1..9; a[n]: 1..9",
        "Input\n1 2\nOutput\n3\n",
        "# Notes\nRead the input fast.",
    ] {
        assert!(!looks_like_statement(other), "{other}");
    }
}
