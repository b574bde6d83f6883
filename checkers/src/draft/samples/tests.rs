use proptest::prelude::*;

use super::*;

/// Samples are parted by `|`, and their lines by `/`.
fn samples(text: &str) -> Vec<Sample> {
    let sample = |input: &str| Sample {
        input: input.replace('/', "\n"),
        output: None,
    };
    text.split('|').map(sample).collect()
}

fn guess(text: &str) -> Guess {
    Guess::from_samples(&samples(text)).unwrap()
}

fn accepts(spec: &str, input: &str) -> bool {
    let input = tidy(&input.replace('/', "\n"));
    Spec::parse(spec).unwrap().tidy(&input).is_ok()
}

#[test]
fn common_formats_are_written_as_a_person_would() {
    #[rustfmt::skip]
    let cases = [
        ("3/5 -9 5|8/9 1 -3 4 4 0 2 7|1/6", "n: 1..8\na[n]: -9..9\n"),
        ("4/2 4 1 3|5/1 5 3 2 4|1/1", "p: permutation n\n"),
        ("4/2 1/2 3/4 2|5/1 2/3 1/4 5/3 4", "tree n { u v: edge }"),
        ("4 4/1 2/3 2/4 2/3 1|6 3/1 2/5 1/4 6|2 1/2 1", "graph n, m simple { u v: edge }"),
        ("5/1 1 2 4|7/1 2 1 3 3 5|2/1", "p: parents n"),
        ("2 3/#.S/..#|3 5/.#.../S#.#./...#.", "grid h, w of \"#.S\" { count \"S\": 1..1"),
        ("3/0 4 7/4 0 1/7 1 0|4/0 2 3 9/2 0 5 5/3 5 0 8/9 5 8 0", "a[n][n]: 1..9 symmetric diagonal 0"),
        ("4/1101|6/110010|2/01", "s: string \"01\" n"),
        ("3/2/70 5/4/8 11 8 3/1/6", "t: 1..3\nrepeat t {\n  n: 1..4\n  a[n]: 3..70\n}"),
        ("6 4/9 80 9 3 2 7/1 6/2 2/3 5/4 6|4 3/5 5 70 1/1 4/1 1/3 4", "repeat q distinct { l r: range n }"),
        ("5/push 3/pop/push 90/push 7/pop", "one of {\n    \"pop\"\n    \"push\", x: 3..90"),
        ("3/2 40 17/0/4 9 9 20 31|2/1 8/3 7 7 12", "k: 0..4, a[k]: 7..40"),
        ("3/7/3 8/8 1 0|4/5/9 9/2 7 4/4 5 2 6", "repeat i in 1..n { a[i]: 0..9"),
        ("10 20/31 4/50 60|70 8|15 25/35 45/99 7/64 11/12 80", "repeat 1..5 distinct {"),
        ("2/0.50 0.25|3/0.10 0.99 0.10", "a[n]: 0.10..0.99"),
        ("12:30|07:05|23:59", "s_1: 7..23 width 2 ~ \":\" ~ s_2: 5..59 width 2"),
        ("a4 h8|c1 b2", "s_1: char \"ac\" ~ s_2: 1..4, t_1: "),
        ("6/1 -1 -1 1 1 -1|8/-1 1 1 1 -1 1 -1 -1", "a[n]: {-1, 1}"),
        ("10 20/31 4/10 20/0 0|70 8/0 0", "repeat 1..3 until \"0 0\" {"),
        ("5 3/abcab|7 4/dabbcca|4 2/abba", "s: string a-z n first k"),
        ("3/1 4/6 9/20 31|4/2 3/5 5/8 12/14 15", "where l > previous(r)"),
        ("[3,1,2]|[10,-4]", "\"[\" ~ s_1[2..3]: -4..10 joined \",\" ~ \"]\""),
        ("7 3 9 0|12 0|5 5 0", "a[1..3]: 1..12, \"0\""),
        ("2//3/40 50 40//1/90", "repeat t {\n  blank\n"),
    ];
    let drafts = cases.map(|(text, part)| (guess(text).draft().spec, part));
    let wrong: Vec<_> = drafts
        .iter()
        .filter(|(spec, part)| !spec.contains(part))
        .collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn samples_draft_alike_however_they_were_saved() {
    let clean = guess("3/5 1 5/|2/7 9/").draft();
    let saved = "\u{feff}3 \r/5  1\t5 \r/\r/|/2/7\u{a0}9";
    assert_eq!(guess(saved).draft(), clean);
}

#[test]
fn a_refusal_names_its_cause() {
    let cause = |samples: &[Sample]| Guess::from_samples(samples).unwrap_err().0;
    assert!(cause(&[]).contains("no sample"));
    assert!(cause(&samples("1| /")).contains("sample 2 is empty"));
    assert!(cause(&samples("1/né")).contains("`é` on line 2"));
}

#[test]
fn assumes_says_what_no_sample_did() {
    let guess = guess("3/5 -9 4|5/9 1 -3 4 0|2/6 -2");
    let assumes = |input: &str| guess.assumes(&input.replace('/', "\n"));
    assert!(assumes("3/5 -9 4").is_empty());
    assert_eq!(
        assumes("2/-1 -3"),
        ["no sample has only negative values in a"]
    );
    assert_eq!(assumes("3/5 1 5"), ["no sample has equal values in a"]);
    assert_eq!(
        assumes("1/4"),
        ["n is smaller than in any sample, where it stops at 2"]
    );
    let remarks = self::guess("5 8|7 9")
        .named_as("width: 1..9, height: 1..9")
        .assumes("1 8\n");
    assert!(remarks[0].starts_with("width is smaller"), "{remarks:?}");
    assert_eq!(
        assumes("3/1 2"),
        ["no sample has its lines laid out like this"]
    );
}

#[test]
fn widenings_reach_the_edges_in_order_but_keep_a_tree() {
    let guess = guess("4/2 1 5/2 3 7/4 2 5|5/1 2 3/3 1 9/4 5 4/3 4 3");
    let widenings = guess.widenings();
    let first = |input| {
        widenings
            .iter()
            .position(|wider| accepts(&wider.spec, input))
    };
    let places = ["2/1 2 1", "1", "2/1 2 1000000000", "2/1 2 0"].map(first);
    assert!(
        places[0].is_some() && places.is_sorted_by(|a, b| a < b),
        "{places:?}"
    );
    assert_eq!(first("3/1 2 5/2 1 5"), None);
}

#[test]
fn one_large_test_can_shrink() {
    let values: Vec<_> = (0..500).map(|at| (at * 37 % 500 + 1).to_string()).collect();
    let spec = guess(&format!("500/{}", values.join(" "))).shrinkable();
    assert!(
        accepts(&spec, "2/2 1") && !accepts(&spec, "2/1 1"),
        "{spec}"
    );
}

#[test]
fn a_size_that_never_varies_can_shrink() {
    let output = |seed: usize| {
        let values = (0..40).map(|at| ((seed * 7 + at * at) % 90 + 100).to_string());
        format!("40/{}", values.collect::<Vec<_>>().join(" "))
    };
    let outputs: Vec<_> = (0..30).map(output).collect();
    assert!(accepts(&guess(&outputs.join("|")).shrinkable(), "1/100"));
}

#[test]
fn two_equal_sizes_give_two_readings() {
    let guess = guess("2 2/70 90");
    assert!(guess.draft().spec.contains("a[n]"));
    let others: Vec<_> = guess
        .alternatives()
        .iter()
        .map(|other| other.draft().spec)
        .collect();
    assert!(
        others.iter().any(|spec| spec.starts_with("k n: 2\na[n]")),
        "{others:?}"
    );
}

/// A draft accepts its samples, as does every wider one, and assumes nothing of them.
fn check(inputs: Vec<String>) -> Result<(), TestCaseError> {
    let sample = |input| Sample {
        input,
        output: None,
    };
    let samples: Vec<_> = inputs.into_iter().map(sample).collect();
    let Ok(guess) = Guess::from_samples(&samples) else {
        return Ok(());
    };
    let wider = guess.widenings().into_iter().map(|wider| wider.spec);
    for spec in wider.chain([guess.draft().spec, guess.shrinkable()]) {
        let parsed = Spec::parse(&spec).unwrap();
        for sample in &samples {
            prop_assert!(parsed.tidy(&tidy(&sample.input)).is_ok(), "{spec}");
        }
    }
    for sample in &samples {
        prop_assert_eq!(guess.assumes(&sample.input), [""; 0]);
        guess.assumes(&sample.input.replace('1', "0"));
    }
    Ok(())
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 60,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_text_gives_a_draft_or_a_refusal(inputs in prop::collection::vec("(?s).{0,12}|[ -~\n]{0,30}", 1..3)) {
        check(inputs)?;
    }

    #[test]
    fn lines_of_likely_tokens_give_a_sound_draft(
        inputs in prop::collection::vec("(([0-4]|[1-3]|-?9{18,21}|[01]\\.5|[ab#\"]{1,3}|1:[03]0)[ \n]){1,9}", 1..3),
    ) {
        check(inputs)?;
    }
}
