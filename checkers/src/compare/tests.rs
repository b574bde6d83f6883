use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn accepts(name: &str, answer: &str, output: &str) -> bool {
    let comparer: Comparer = name.parse().unwrap();
    comparer
        .compare(answer.as_bytes(), output.as_bytes())
        .is_none()
}

fn hint_for(answer: &str, output: &str) -> Option<Hint> {
    let (answer, output) = (answer.as_bytes(), output.as_bytes());
    let mismatch = Comparer::Tokens.compare(answer, output).unwrap();
    hint(Comparer::Tokens, answer, output, &mismatch)
}

#[test]
fn each_comparer_forgives_just_what_it_says() {
    let outputs = [
        "a 1\r\nb  2 \n\n",
        "a\n1 b 2",
        "A 1\nB 2\n",
        "b 2\na 1\n",
        "a 2\nb 1\n",
        "a 1.0\nb 2\n",
    ];
    let table = [
        ("exact", "------"),
        ("lines", "+-----"),
        ("tokens", "++----"),
        ("nocase", "+++---"),
        ("unordered-lines", "+--+--"),
        ("unordered", "++-++-"),
        ("float:1e-6", "++---+"),
    ];
    for (name, expected) in table {
        let mark = |output| {
            if accepts(name, "a 1\nb 2\n", output) {
                '+'
            } else {
                '-'
            }
        };
        assert_eq!(String::from_iter(outputs.map(mark)), expected, "{name}");
        assert_eq!(name.parse::<Comparer>().unwrap().to_string(), name);
        assert!(!accepts(name, "a 1\nb 2\n", "a 1\nb 2\nb 2\n"), "{name}");
        assert!(!accepts(name, "a 1\nb 2\n", "a 1\n"), "{name}");
    }
}

#[test]
fn tolerance_is_absolute_or_relative_and_never_covers_nan_or_inf() {
    for (answer, output) in [
        ("0.5", "0.500001"),
        ("1e9", "1000000900"),
        ("0", "-0"),
        ("inf", "inf"),
    ] {
        assert!(accepts("float:1e-6", answer, output), "{answer} {output}");
    }
    for (answer, output) in [
        ("0.5", "0.500002"),
        ("1", "nan"),
        ("inf", "0"),
        ("inf", "1e999"),
        ("nan", "NaN"),
    ] {
        assert!(!accepts("float:1e-6", answer, output), "{answer} {output}");
    }
    assert_eq!(
        "float:nan".parse::<Comparer>(),
        Err(ComparerError::BadTolerance)
    );
}

#[test]
fn a_mismatch_is_placed_and_shows_hidden_bytes() {
    let mismatch = Comparer::Tokens
        .compare(b"1\n2 3\n", b"1\n2  \xFF3\n")
        .unwrap();
    assert_eq!((mismatch.in_answer, mismatch.in_output), (4, 5));
    assert_eq!(mismatch.message, r#"line 2: expected "3", got "\xFF3""#);
    let mismatch = Comparer::Exact.compare(b"1\n", b"1\r\n").unwrap();
    assert_eq!(mismatch.message, r#"line 1: expected "\n", got "\r""#);
}

#[test]
fn hints_name_slips_of_printing() {
    assert_eq!(
        hint_for("Case #1: O won\n", "Case #1: O Won\n"),
        Some(Hint::LetterCase)
    );
    assert_eq!(
        hint_for("8\n", "visiting 1 2\n8\ndone\n"),
        Some(Hint::Buried)
    );
    assert_eq!(hint_for("8\n", "Nhap n: 8\n"), Some(Hint::Buried));
    assert_eq!(
        hint_for("Case #1: Draw\n", "Case 1: Draw\n"),
        Some(Hint::Wording)
    );
    assert_eq!(hint_for("IMPOSSIBLE\n", "IMPOSIBLE\n"), Some(Hint::Wording));
    let reworded = "Case #1: The game has not been completed\n";
    assert_eq!(
        hint_for("Case #1: Game has not completed\n", reworded),
        Some(Hint::Wording)
    );
    assert_eq!(
        hint_for("0.3333333\n", "0.33333333\n"),
        Some(Hint::Rounding)
    );
}

#[test]
fn a_really_wrong_answer_gets_no_hint() {
    let pairs = [
        ("8\n", "18\n"),
        ("1\n", "-1\n"),
        ("2 3\n", "1 2 3\n"),
        ("1000000007\n", "1000000008\n"),
        ("Case #1: X won\n", "Case #1: O won\n"),
        ("Case #1: Draw\n", "Case #1: Game has not completed\n"),
        ("POSSIBLE\n", "IMPOSSIBLE\n"),
        ("XO.OX\n", "XOO.X\n"),
    ];
    for (answer, output) in pairs {
        assert_eq!(hint_for(answer, output), None, "{answer} {output}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn tokens_agrees_with_plain_splitting(answer in "[ab1 \n\r\t]{0,6}", output in "[ab1 \n\r\t]{0,6}") {
        let same = answer.split_whitespace().eq(output.split_whitespace());
        prop_assert_eq!(accepts("tokens", &answer, &output), same);
    }

    #[test]
    fn a_mismatch_lies_within_any_bytes(answer: Vec<u8>, output: Vec<u8>) {
        for (_, comparer) in NAMED {
            if let Some(mismatch) = comparer.compare(&answer, &output) {
                prop_assert!(mismatch.in_answer <= answer.len() && mismatch.in_output <= output.len());
                prop_assert!(!mismatch.message.contains(char::is_control));
                hint(comparer, &answer, &output, &mismatch);
            }
        }
    }
}
