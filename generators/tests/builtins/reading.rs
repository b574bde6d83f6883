use proptest::prelude::*;

use crate::{inputs, problem, problems, recipe};

/// A way to save a file, and what the strict validator says of it.
type Variant = (fn(&str) -> String, &'static str);

const VARIANTS: [Variant; 10] = [
    (|text| text.replace('\n', " \n"), "trailing blank"),
    (|text| text.replace('\n', "\t\n"), "tab"),
    (|text| text.replace('\n', "\u{a0}\n"), "no-break space"),
    (|text| format!("\u{200b}{text}"), "U+200B"),
    (|text| format!("  {}", text.replace('\n', "\n  ")), "space"),
    (|text| text.trim_end().into(), "newline"),
    (|text| format!("{text}\n\n"), "empty line"),
    (
        |text| format!("\n{}", text.replace('\n', "\n\n")),
        "empty line",
    ),
    (|text| format!("0{text}"), "leading zero"),
    (
        |text| text.replace(' ', "\t").replace("\n\n", "\n").to_lowercase(),
        "",
    ),
];

#[test]
fn files_as_people_save_them_are_tidied_but_not_valid() {
    for (name, problem) in problems() {
        for input in inputs(name, "", "3..6").take(20) {
            assert_eq!(problem.tidy(&input).as_ref(), Ok(&input));
            for (vary, cause) in VARIANTS {
                let saved = vary(&input);
                assert_eq!(problem.tidy(&saved).as_ref(), Ok(&input), "{saved:?}");
                if saved != input {
                    let error = problem.validate(&saved, None).unwrap_err();
                    assert!(error.message.contains(cause), "{saved:?}: {error}");
                }
            }
        }
    }
}

#[test]
fn an_error_names_its_line_column_and_rule() {
    let cases = [
        ("colour", "", 1, 1, "ends before k"),
        ("colour", "0\n", 1, 1, "from 1 to 1000000000, not 0"),
        ("colour", "-5\n", 1, 1, "not -5"),
        (
            "colour",
            "99999999999999999999999\n",
            1,
            1,
            "from 1 to 1000000000",
        ),
        ("colour", "1e9\n", 1, 2, "whole number"),
        ("colour", "5\n6\n", 2, 1, "more text follows"),
        ("lights", "17\n", 1, 1, "from 1 to 16"),
        ("lights", "2\n0 0\n0 2\n", 3, 3, "found `2`"),
        (
            "lights",
            "2\n0 0\n0 0\n0\n",
            4,
            2,
            "row 1 of grid B needs 2 values, but has 1",
        ),
        ("lights", "2\n0 0 1\n", 2, 5, "has 3"),
        ("lights", "1\n0\n", 3, 1, "ends before row 1 of grid B"),
        (
            "maze",
            "3\n#########\n###...###\n#########\n",
            4,
            1,
            "without a start",
        ),
        (
            "maze",
            "3\n#########\n###BBB...\n#########\n",
            3,
            7,
            "border",
        ),
        (
            "maze",
            "4\n############\n###BBBBBB###\n",
            3,
            7,
            "start already",
        ),
        ("maze", "4\n############\n###BBBM41###\n", 3, 8, "found `4`"),
        (
            "maze",
            "4\n############\n###BBBM1.###\n",
            3,
            7,
            "found `M1.`",
        ),
        ("maze", "4\n############\n###BBBО11###\n", 3, 7, "U+041E"),
        ("tomek", "1\nT...\n..T.\n", 3, 3, "second T"),
        (
            "tomek",
            "1\nO...\n....\n....\n....\n\n",
            2,
            1,
            "0 X and 1 O",
        ),
        (
            "tomek",
            "1\nXXXX\nOOOO\n....\n....\n\n",
            2,
            1,
            "both players",
        ),
        ("tomek", "1\nXXXX\nOOO.\nO...\n....\n\n", 2, 1, "moved last"),
        (
            "tomek",
            "1\nTXXX\nXOO.\nXO..\nXO.O\n\n",
            2,
            1,
            "no single move",
        ),
    ];
    for (name, text, line, column, rule) in cases {
        let problem = problem(name);
        for error in [
            problem.validate(text, None).unwrap_err(),
            problem.tidy(text).unwrap_err(),
        ] {
            assert_eq!(
                (error.line, error.column),
                (line, column),
                "{text:?}: {error}"
            );
            assert!(error.message.contains(rule), "{text:?}: {error}");
        }
    }
}

#[test]
fn the_validator_names_what_tidy_forgives() {
    let cases = [
        (
            "tomek",
            "1\n....\n....\n....\n....\n",
            "line 6, column 1: an empty line must follow",
        ),
        (
            "tomek",
            "1\n.x..\n....\n....\n....\n\n",
            "line 2, column 2: `x` is lower case",
        ),
        (
            "lights",
            "2\n01\n10\n00\n00\n",
            "line 2, column 2: expected one space",
        ),
        (
            "lights",
            "2\n0  1\n1 0\n0 0\n0 0\n",
            "line 2, column 3: a space is not allowed",
        ),
    ];
    for (name, text, start) in cases {
        let error = problem(name).validate(text, None).unwrap_err().to_string();
        assert!(error.starts_with(start), "{error}");
        assert!(problem(name).tidy(text).is_ok());
    }
}

#[test]
fn tidy_places_an_error_in_the_text_as_it_was_written() {
    let error = problem("lights")
        .tidy("\n2\n\n\t0\u{a0}1\n\n  1\t7\n")
        .unwrap_err();
    assert_eq!((error.line, error.column), (6, 5));
}

#[test]
fn a_subtask_bounds_the_size() {
    let colour = problem("colour");
    assert_eq!(colour.validate("38\n", Some("small")), Ok(()));
    assert!(
        colour
            .validate("39\n", Some("small"))
            .unwrap_err()
            .message
            .contains("k <= 38")
    );
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    /// Whatever is spliced into an input, nothing panics, and only the tidy form is valid.
    #[test]
    fn a_text_is_valid_just_when_it_is_its_own_tidy_form(
        seed in 0..1000u64,
        at: prop::sample::Index,
        removed in 0..4usize,
        inserted in "[0-3XOTMBxo.# \t\n\r+-]{0,3}|\\PC{0,3}",
    ) {
        for (_, problem) in problems() {
            let mut text = problem.generate(&recipe(seed, "", "1..5")).unwrap();
            let at = at.index(text.len());
            text.replace_range(at..text.len().min(at + removed), &inserted);
            let tidied = problem.tidy(&text);
            prop_assert_eq!(problem.validate(&text, None).is_ok(), tidied.as_ref() == Ok(&text));
            match tidied {
                Ok(input) => prop_assert_eq!(problem.validate(&input, None), Ok(())),
                Err(error) => prop_assert!(error.line <= text.lines().count() + 1),
            }
        }
    }
}
