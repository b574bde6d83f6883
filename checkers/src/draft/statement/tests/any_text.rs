//! Any text gives a draft that its samples pass, or a refusal.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use super::markups::FORMS;
use super::*;

const MARKUPS: [Markup; 4] = [Markup::Markdown, Markup::Html, Markup::Tex, Markup::Plain];
const PIECES: &str = r#"$ $ ` " ' \ { } ( ) [ ] | _ ^ , . ... - + * / = < \le \ne \in \dots \frac \sum n m a_i a_1 a_n a_{i,j} i s x
0 1 2 10^9 10^{99} 170141183460469231731687303715884105727 0.5 <pre> </pre> <var> <sub> <math> <annotation> <p> é 𝑛 ⁵ dòng
line lines first next each contains integers string characters of length sum distinct permutation tree if or between and exactly
digits lowercase test case guaranteed"#;

fn pieces() -> impl Strategy<Value = String> {
    let piece = select(PIECES.split_whitespace().collect::<Vec<_>>());
    let gap = select(&["", " ", " ", " ", "\n"][..]);
    prop::collection::vec((piece, gap), 0..12)
        .prop_map(|pieces| pieces.into_iter().flat_map(<[_; 2]>::from).collect())
}

fn check(text: &str, markup: Markup) {
    let statement = Statement::read(text, markup).unwrap();
    match statement.draft(&[]) {
        Ok(draft) => {
            let spec = Spec::parse(&draft.spec).unwrap();
            for sample in statement.samples() {
                spec.tidy(&crate::draft::tidy(&sample.input)).unwrap();
            }
        }
        Err(refusal) => assert!(
            refusal.0.contains(": ") || refusal.0.contains(", "),
            "{refusal}"
        ),
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_characters(text in "\\PC{0,200}", markup in select(&MARKUPS[..])) {
        check(&format!("Input\n{text}"), markup);
    }

    #[test]
    fn a_damaged_statement((markup, text) in select(&FORMS[..]), edits in prop::collection::vec((any::<Index>(), 0..9usize, pieces()), 1..4)) {
        let mut text = text.to_owned();
        for (at, cut, inserted) in edits {
            let at = text.floor_char_boundary(at.index(text.len()));
            text.replace_range(at..text.floor_char_boundary(at + cut), &inserted);
        }
        check(&text, markup);
    }

    #[test]
    fn any_promises(input in pieces(), constraints in prop::collection::vec(pieces(), 1..5)) {
        let input = format!("{ARRAY} The next $n$ lines contain a string $s$ and integers $x$, $m$. {input}");
        check(&markdown("", &input, &constraints.join(" & "), &["2\n4 5\nab 1 2\nc 2 1"]), Markup::Markdown);
    }
}

#[test]
fn deep_nesting_is_no_harm() {
    for opener in [
        "(", "{", "\\frac{", "-", "a_", "2^", "|", "\"", "<div>", "> ", "1+", "\\sum ",
    ] {
        let text = markdown(
            "",
            &format!("{ARRAY} ${}$", opener.repeat(3000)),
            "",
            &["2\n4 5"],
        );
        check(&text, Markup::Markdown);
    }
}
