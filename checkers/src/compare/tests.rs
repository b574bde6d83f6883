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
fn first_line_looks_no_further() {
    for output in ["YES 2\n9 9\n", "\n YES  2 \r\n", "YES 2"] {
        assert!(accepts("first-line", "YES 2\n1 2\n", output), "{output}");
    }
    for output in ["", "YES\n2\n", "YES 2 1 2\n", "yes 2\n1 2\n"] {
        assert!(!accepts("first-line", "YES 2\n1 2\n", output), "{output}");
    }
    assert!(!accepts("first-line", "\n", "0\n"));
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
        ("float-nocase:1e-6", "+++--+"),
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

fn marks(rules: Rules, answer: &str, outputs: &[&str]) -> String {
    let mark = |output: &&str| match Comparer::Custom(rules)
        .compare(answer.as_bytes(), output.as_bytes())
    {
        None => '+',
        Some(_) => '-',
    };
    outputs.iter().map(mark).collect()
}

#[test]
fn rules_mind_just_the_breaks_and_spaces_that_they_name() {
    let outputs = [
        "a 1 b\n",
        "a 1\n\nb\n",
        "a 1\nb\n\n",
        "a 1\nb",
        "a  1\nb\n",
        " a 1\nb\n",
        "a 1 \nb\n",
        "a 1\r\nb\r\n",
    ];
    for (breaks, spaces, expected) in [
        (Breaks::None, Spaces::None, "++++++++"),
        (Breaks::BetweenFilled, Spaces::None, "-+++++++"),
        (Breaks::BetweenFilled, Spaces::Inner, "-+++-+++"),
        (Breaks::Inner, Spaces::AllButTrailing, "--++--++"),
        (Breaks::AllButLast, Spaces::All, "---+---+"),
        (Breaks::All, Spaces::AllButTrailing, "------++"),
        (Breaks::All, Spaces::All, "--------"),
    ] {
        let rules = Rules::of_lines(breaks, spaces);
        assert_eq!(marks(rules, "a 1\nb\n", &outputs), expected, "{rules:?}");
    }
}

#[test]
fn a_tolerance_may_be_one_sided_and_goes_with_case_and_spacing() {
    let outputs = [
        "no 1009 0\n",
        "no 1000 0.009\n",
        "NO 1e3 0\n",
        "no  1000 0\n",
    ];
    let judged = |absolute, relative, any_case| {
        let exact = Rules::of_lines(Breaks::All, Spaces::All);
        marks(
            Rules {
                absolute,
                relative,
                any_case,
                ..exact
            },
            "no 1000 0\n",
            &outputs,
        )
    };
    assert_eq!(judged(Some(0.01), None, true), "-++-");
    assert_eq!(judged(None, Some(0.01), false), "+---");
    assert_eq!(judged(Some(0.01), Some(0.01), false), "++--");
}

#[test]
fn right_lines_earn_credit_only_where_the_rules_say_so() {
    let by_line = Comparer::from(Rules {
        credit_by_line: true,
        ..Rules::of_lines(Breaks::BetweenFilled, Spaces::Inner)
    });
    assert_eq!(by_line.credit(b"1\n2\n3\n4\n", b"1\n\n0\n3\n"), 0.5);
    assert_eq!(by_line.credit(b"1\n2\n", b"1\n2\n3\n"), 0.0);
    assert_eq!(Comparer::Lines.credit(b"1\n2\n", b"1\n0\n"), 0.0);
}

#[test]
fn any_order_names_a_true_fault_in_a_long_output() {
    let text = |numbers: &mut dyn Iterator<Item = u32>| {
        String::from_iter(numbers.map(|it| format!("{it}\n")))
    };
    let answer = text(&mut (0..30_000));
    let fault = |output: String| {
        let mismatch = Comparer::Unordered.compare(answer.as_bytes(), output.as_bytes());
        mismatch.map(|it| it.message).unwrap_or_default()
    };
    assert_eq!(fault(text(&mut (0..30_000).rev())), "");
    assert_eq!(fault(text(&mut (1..30_000).rev())), r#""0" is missing"#);
    assert_eq!(
        fault(text(&mut (1..30_001).rev())),
        r#"line 1: "30000" is one too many"#
    );
    assert!(fault(text(&mut (30_000..60_000))).contains("one too many"));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn tokens_agrees_with_plain_splitting(answer in "[ab1 \n\r\t]{0,6}", output in "[ab1 \n\r\t]{0,6}") {
        let same = answer.split_whitespace().eq(output.split_whitespace());
        prop_assert_eq!(accepts("tokens", &answer, &output), same);
    }

    #[test]
    fn any_order_agrees_with_sorting(answer in "[ab \n]{0,7}", output in "[ab \n]{0,7}") {
        let sorted = |text: &str| {
            let mut words: Vec<_> = text.split_whitespace().map(String::from).collect();
            words.sort();
            words
        };
        prop_assert_eq!(accepts("unordered", &answer, &output), sorted(&answer) == sorted(&output));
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
