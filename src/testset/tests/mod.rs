mod keys;
mod scoring;

use std::fs;
use std::io::{Cursor, Write};

use flate2::write::ZlibEncoder;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::settings::seconds;
use super::*;
use crate::units::MIB;

fn zipped(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (path, bytes) in files {
        zip.start_file(*path, SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn open_zip(bytes: &[u8]) -> Result<TestSet> {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(file.path(), bytes).unwrap();
    TestSet::open(file.path())
}

/// Each of `paths` is a file that holds its own path.
fn open(paths: &str, others: &[(&str, &[u8])]) -> Result<TestSet> {
    let named = paths.split_whitespace().map(|it| (it, it.as_bytes()));
    open_zip(&zipped(&Vec::from_iter(
        named.chain(others.iter().copied()),
    )))
}

fn refusal(result: Result<TestSet>) -> String {
    format!("{:#}", result.err().expect("it should be refused"))
}

fn pairs(set: &TestSet) -> String {
    let text = |bytes: Cow<'_, [u8]>| String::from_utf8(bytes.into_owned()).unwrap();
    let pair = |test: &Test| {
        let answer = test.answer().unwrap().map(text).unwrap_or_default();
        format!("{}>{answer}", text(test.input().unwrap()))
    };
    Vec::from_iter(set.tests.iter().map(pair)).join(" ")
}

fn score(set: &TestSet, fractions: &[f64]) -> f64 {
    let mark = |&fraction: &f64| Mark {
        accepted: fraction == 1.0,
        fraction,
        points: None,
    };
    set.scheme
        .score(&Vec::from_iter(fractions.iter().map(mark)))
        .points
}

fn notes(set: &TestSet) -> String {
    Vec::from_iter(set.notes().map(|note| note.text.as_str())).join("\n")
}

/// The score for failing each test in turn.
fn scores(set: &TestSet) -> Vec<f64> {
    let tests = 0..set.tests.len();
    let score = |failed| {
        score(
            set,
            &Vec::from_iter(tests.clone().map(|test| f64::from(test != failed))),
        )
    };
    tests.clone().map(score).collect()
}

#[test]
fn inputs_meet_their_answers_in_natural_order() {
    for expected in [
        "2.in>2.out 10.in>10.ans 11.in>",
        "9.in>9.OK 010.INP>010.Out 11.in.txt>11.out.txt",
        "w/Test2/sum.inp>w/Test2/SUM.OUT w/Test10/SUM.INP>w/Test10/SUM.OUT",
        "input/input2.txt>output/output2.txt input/input10.txt>output/output10.txt",
        "t1/input.txt>t1/output.txt t2/input.txt>t2/output.txt",
        "in/x.txt>out/x.txt in/y.txt>out/y.txt",
        "input/1.in>output/1.out",
        "sum.in.1>sum.out.1 sum.in.2>sum.out.2",
        "A_input2.txt>A_output2.txt A_input10.txt>A_output10.txt",
        "A.in1>A.ans1 A.in2>A.ans2",
        "in1.txt>ans1.txt in2.txt>ans2.txt",
        "A_1.in>A_1.ans A_2.in>A_2.ans",
        "in_1.txt>out_1.txt",
        "ts1_input.txt>ts1_output.txt ts2_input.txt>ts2_output.txt",
        "1-in.txt>1-expected.txt",
        "tests/01>tests/01.a tests/02>tests/02.a",
        "sample-1.in>sample-1.ans A.in>A.ans a.in>a.ans walled-in.in>walled-in.ans",
    ] {
        let set = open(&expected.replace('>', " "), &[]).unwrap();
        assert_eq!(pairs(&set), expected);
        assert_eq!((set.max_score(), &*notes(&set)), (100.0, ""));
    }
}

#[test]
fn a_test_that_is_named_otherwise_or_has_no_input_is_named() {
    for (paths, left_out) in [
        (
            "input3.txt output3.txt 4.out",
            "4.out, input3.txt, output3.txt",
        ),
        ("input.txt output.txt", "input.txt, output.txt"),
        ("in/3.txt", "in/3.txt"),
        ("3.in output3.txt", "output3.txt"),
        ("a.out 1.out 1.my.out 1.in.bak sol2 input1.png", ""),
    ] {
        let said = notes(&open(&format!("1.in 1.ans 2.in 2.ans {paths}"), &[]).unwrap());
        assert_eq!(said.split(": left out").next(), Some(left_out));
    }
}

#[test]
fn what_is_no_test_is_passed_over() {
    let paths = r"w\7-ab.in w\7-ab.ans w\7-ab.out w\7-ab.original w\7-ab.json __MACOSX/w/._7.in";
    let set = open(paths, &[]).unwrap();
    assert_eq!(pairs(&set), r"w\7-ab.in>w\7-ab.ans");
    assert_eq!(set.tests[0].name, "7-ab");
}

#[test]
fn a_folder_of_several_programs_keeps_each_ones_tests_apart() {
    let paths = "A.cpp A.in1 A.ans1 A.out1 A2.cpp A2.in1 A2.ans1 read_input.py";
    let mut set = open(paths, &[]).unwrap();
    assert!(!set.keep_tests_of("brute") && set.tests.len() == 2);
    assert!(set.keep_tests_of("A"));
    assert_eq!(
        (pairs(&set).as_str(), set.max_score()),
        ("A.in1>A.ans1", 100.0)
    );
}

#[test]
fn samples_saved_by_cph_are_read() {
    let saved = br#"{"name": "A", "tests": [{"id": 5, "input": "1 2", "output": "3"}]}"#;
    let files: [(&str, &[u8]); 2] = [
        (".cph/.my_a.cpp_9f.prob", saved),
        (".cph/.b.py_0c.prob", saved),
    ];
    let mut set = open("my_a.cpp b.py input.txt", &files).unwrap();
    assert!(set.keep_tests_of("my_a"));
    assert_eq!(pairs(&set), "1 2>3");
}

#[test]
fn another_programs_config_hides_no_test() {
    for path in ["config.yaml", "tool/config.yml"] {
        let set = open("test/1.in test/1.out", &[(path, b"theme: dark")]).unwrap();
        assert_eq!((set.tests.len(), notes(&set)), (1, String::new()));
    }
}

#[test]
fn a_checker_or_unread_settings_among_plain_tests_are_named() {
    let mut set = open("1.in 1.out chk.cpp problem.conf", &[]).unwrap();
    assert!(notes(&set).contains("chk.cpp"));
    set.forget_checkers();
    assert!(notes(&set).contains("problem.conf") && !notes(&set).contains("chk.cpp"));
}

#[test]
fn a_folder_saved_on_windows_is_read_in_clean_form() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("1.in"), b"\xEF\xBB\xBF1 2\r\n").unwrap();
    fs::write(folder.path().join("1.out"), b"\xFF\xFE3\0\r\0\n\0").unwrap();
    assert_eq!(pairs(&TestSet::open(folder.path()).unwrap()), "1 2\n>3\n");
}

#[test]
fn themis_settings_give_marks_limits_and_files() {
    let xml = r#"<ExamInformation Name="SUM" InputFile="SUM.INP" UseStdIn="false"
        OutputFile="SUM.OUT" UseStdOut="true" EvaluatorName="C2LinesWordsCase.dll" Mark="0,5"
        TimeLimit="1.5" MemoryLimit="64"><TestCase Name="Test01" Mark="-1" TimeLimit="-1"/>
        <TestCase Name="Test02" Mark="2"/></ExamInformation>"#;
    let mut encoder = ZlibEncoder::new(Vec::new(), Default::default());
    encoder.write_all(xml.as_bytes()).unwrap();
    let paths = "SUM/Test01/SUM.INP SUM/Test02/SUM.INP";
    let set = open(paths, &[("SUM/settings.cfg", &encoder.finish().unwrap())]).unwrap();
    assert_eq!(scores(&set), [2.0, 0.5]);
    assert_eq!(set.settings.name.as_deref(), Some("SUM"));
    assert_eq!(set.settings.time_limit, seconds(1.5));
    assert_eq!(set.settings.memory_limit, Some(64 * MIB));
    assert_eq!(set.settings.io.unwrap().to_string(), "SUM.INP,-");
    assert_eq!(set.settings.checker.unwrap().to_string(), "lines");

    let unreadable = open(paths, &[("SUM/Settings.cfg", b"?")]).unwrap();
    assert_eq!(
        unreadable.settings.io.as_ref().unwrap().output.file(),
        Some("SUM.OUT")
    );
    assert!(notes(&unreadable).contains("Settings.cfg"));
}

#[test]
fn a_manifest_that_cannot_be_read_does_not_hide_the_tests() {
    let set = open("1.in 1.out", &[(manifest::NAME, br#"{"format": 2}"#)]).unwrap();
    assert_eq!(pairs(&set), "1.in>1.out");
    assert!(notes(&set).contains("newer Whittle"));
}

#[test]
fn a_whole_contest_is_refused_with_its_problems_named() {
    let themis = refusal(open("T/SUM/Test01/SUM.INP T/MUL/Test01/MUL.INP", &[]));
    assert!(themis.contains("(MUL/, SUM/)"), "{themis}");
    assert!(refusal(open("a/init.yml b/init.yml", &[])).contains("(a/, b/)"));
}

#[test]
fn cms_subtasks_come_from_the_task_or_from_gen() {
    let paths = "input/input0.txt input/input1.txt input/input2.txt";
    let task = |extra: &str| format!("name: sum\ntime_limit: 1\ninfile:\n{extra}").into_bytes();
    let grouped = |list| {
        task(&format!(
            "score_type: GroupMin\nscore_type_parameters: {list}"
        ))
    };
    let counted = open(paths, &[("task.yaml", &grouped("[[30, 2], [70, 1]]"))]).unwrap();
    assert_eq!(scores(&counted), [70.0, 70.0, 30.0]);
    assert_eq!(counted.settings.io.unwrap().to_string(), "-,output.txt");
    let matched = grouped(r#"[[30, "000"], [70, "00[02]"]]"#);
    let matched = open(paths, &[("task.yaml", &matched)]).unwrap();
    assert_eq!(scores(&matched), [0.0, 100.0, 30.0]);
    let listing = b"#ST: 40\n#COPY: x\n# remark\n#ST: 60\n1\n\n2\n";
    let generated = open(paths, &[("task.yaml", &task("")), ("gen/GEN", listing)]).unwrap();
    assert_eq!(scores(&generated), [60.0, 40.0, 40.0]);
    let too_many = open(paths, &[("task.yaml", &grouped("[[100, 4]]"))]);
    assert!(refusal(too_many).contains("more than 3 tests"));
}

#[test]
fn dmoj_batches_depend_on_earlier_ones() {
    let init = b"archive: d.zip\nchecker: {name: floats, args: {precision: 4}}\ntest_cases:
- {points: 30, batched: [{in: 1.in, out: 1.out}]}
- {points: 60, dependencies: [1], batched: [{in: 2.in}]}
- {points: 10, in: 3.in}";
    let archive = zipped(&[("1.in", b"a"), ("1.out", b"b"), ("2.in", b"c")]);
    let set = open("3.in", &[("init.yml", init), ("d.zip", &archive)]).unwrap();
    assert_eq!(pairs(&set), "a\n>b\n c\n> 3.in\n>");
    assert_eq!(scores(&set), [10.0, 40.0, 90.0]);
    assert_eq!(
        set.settings.checker.unwrap().to_string(),
        "non-empty lines, absolute error 1e-4, relative error 1e-4"
    );
}

#[test]
fn kattis_groups_score_as_each_version_says() {
    let paths = "data/sample/1.in data/secret/a/1.in data/secret/b/1.in data/secret/b/2.in \
                 data/invalid_input/1.in";
    let legacy = |secret: &'static [u8]| {
        let files: [(&str, &[u8]); 5] = [
            ("problem.yaml", b"type: scoring"),
            ("data/testdata.yaml", b"grader_flags: ignore_sample"),
            ("data/secret/testdata.yaml", secret),
            (
                "data/secret/a/testdata.yaml",
                b"grader_flags: min\naccept_score: 30",
            ),
            (
                "data/secret/b/testdata.yaml",
                b"on_reject: continue\naccept_score: '35'",
            ),
        ];
        scores(&open(paths, &files).unwrap())
    };
    // The root breaks at a failed sample, even one that its grader would ignore.
    assert_eq!(legacy(b"on_reject: continue"), [0.0, 70.0, 65.0, 65.0]);
    assert_eq!(legacy(b"# nothing\n"), [0.0, 0.0, 65.0, 65.0]);

    let problem = b"problem_format_version: 2025-09\ntype: [scoring]\nlimits: {time_limit: 3}";
    let files: [(&str, &[u8]); 4] = [
        ("problem.yaml", problem),
        (
            "data/secret/test_group.yaml",
            b"output_validator_args: [case_sensitive]",
        ),
        ("data/secret/a/test_group.yaml", b"max_score: 30"),
        (
            "data/secret/b/test_group.yaml",
            b"max_score: 70\nrequire_pass: secret/a",
        ),
    ];
    let current = open(paths, &files).unwrap();
    assert_eq!(scores(&current), [100.0, 0.0, 30.0, 30.0]);
    assert_eq!(current.settings.checker.unwrap().to_string(), "tokens");
    assert_eq!(current.settings.time_limit, seconds(3.0));

    let domjudge = open(paths, &[("domjudge-problem.ini", b"timelimit = '1.5'")]).unwrap();
    assert_eq!(scores(&domjudge), [0.0; 4]);
    assert_eq!(domjudge.settings.time_limit, seconds(1.5));
    let interactive = open(paths, &[("problem.yaml", b"type: interactive")]);
    assert!(refusal(interactive).contains("interactive"));
}

#[test]
fn a_zipped_polygon_checker_is_unpacked_with_its_header() {
    let xml = br#"<problem short-name="sum"><judging input-file="" output-file="">
        <testset name="tests"><time-limit>1000</time-limit>
        <input-path-pattern>tests/%02d</input-path-pattern>
        <answer-path-pattern>tests/%02d.a</answer-path-pattern>
        <tests><test sample="true"/><test group="1" points="30"/><test group="2"/></tests>
        <groups><group name="1" points-policy="complete-group"/>
        <group name="2" points="70" points-policy="complete-group">
        <dependencies><dependency group="1"/></dependencies></group></groups></testset></judging>
        <assets><checker><source path="files/check.cpp"/></checker></assets></problem>"#;
    let paths = "tests/01 tests/01.a tests/02 tests/03 files/check.cpp files/testlib.h";
    let set = open(paths, &[("problem.xml", xml)]).unwrap();
    assert_eq!(pairs(&set), "tests/01>tests/01.a tests/02> tests/03>");
    assert_eq!(scores(&set), [100.0, 0.0, 30.0]);
    assert_eq!(
        set.settings.checker.as_ref().unwrap().to_string(),
        "testlib:files/check.cpp"
    );
    let Some(Checking::Program(checker)) = &set.settings.checker else {
        panic!("the checker is no program");
    };
    let crate::program::Source::File(path) = &checker.named.source else {
        panic!("the checker is no file");
    };
    assert_eq!(
        fs::read(path.with_file_name("testlib.h")).unwrap(),
        b"files/testlib.h"
    );
    let again = open(paths, &[("problem.xml", xml)]).unwrap();
    assert_eq!(
        again.settings.checker, set.settings.checker,
        "so that it is built once"
    );
}

#[test]
fn links_in_a_zip_are_followed_only_inside_it() {
    let linking = |target| {
        let mut zip = ZipWriter::new_append(Cursor::new(zipped(&[("a/1.in", b"x")]))).unwrap();
        let options = SimpleFileOptions::default();
        zip.add_symlink("b/1.in", target, options).unwrap();
        open_zip(&zip.finish().unwrap().into_inner())
    };
    assert_eq!(pairs(&linking("../a/1.in").unwrap()), "x> x>");
    assert!(refusal(linking("../../1.in")).contains("leads out of the zip"));
}

#[test]
fn paths_that_leave_the_zip_or_run_on_are_refused() {
    for path in ["../1.in", "/1.in", r"a\..\..\1.in", r"C:\1.in"] {
        assert!(refusal(open(path, &[])).contains("leads out of the zip"));
    }
    assert!(refusal(open(&"a".repeat(513), &[])).contains("512 bytes"));
}

/// A zip of small files, each of which claims to unpack to `size` bytes.
fn claiming(count: usize, size: u32) -> Vec<u8> {
    let names: Vec<_> = (0..count).map(|number| format!("{number}.in")).collect();
    let files: Vec<_> = names.iter().map(|it| (&it[..], &b"12345"[..])).collect();
    let mut bytes = zipped(&files);
    for at in 0..bytes.len() - 28 {
        if bytes[at..].starts_with(b"PK\x01\x02") {
            bytes[at + 24..at + 28].copy_from_slice(&size.to_le_bytes());
        }
    }
    bytes
}

#[test]
fn sizes_over_the_limits_are_refused_before_anything_is_unpacked() {
    assert!(refusal(open_zip(&claiming(1, 257 << 20))).contains("256 MiB a file"));
    assert!(refusal(open_zip(&claiming(17, 250 << 20))).contains("4096 MiB"));
    assert!(open_zip(&claiming(1, 2)).unwrap().tests[0].input().is_err());

    let folder = tempfile::tempdir().unwrap();
    let sparse = fs::File::create(folder.path().join("1.in")).unwrap();
    sparse.set_len(257 * MIB).unwrap();
    assert!(refusal(TestSet::open(folder.path())).contains("1.in is over the limit"));
}

#[test]
fn a_zip_with_too_many_entries_is_refused() {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for number in 0..=50_000 {
        let options = SimpleFileOptions::default();
        zip.add_directory(number.to_string(), options).unwrap();
    }
    let bytes = zip.finish().unwrap().into_inner();
    assert!(refusal(open_zip(&bytes)).contains("over the limit of 50000"));
}

#[test]
fn a_damaged_zip_is_an_error_and_never_a_panic() {
    let bytes = zipped(&[("init.yml", b"test_cases: [{in: 1.in}]"), ("1.in", b"1\n")]);
    assert!(refusal(open_zip(&bytes[..bytes.len() / 2])).contains("whole zip"));
    for at in 0..bytes.len() {
        let mut damaged = bytes.clone();
        damaged[at] ^= 0xFF;
        if let Ok(set) = open_zip(&damaged)
            && let Ok(input) = set.tests[0].input()
        {
            assert_eq!(input.as_ref(), b"1\n");
        }
    }
}

#[test]
fn stray_files_hide_no_test_and_make_none() {
    let set = open(
        "input1.txt output1.txt input2.txt output2.txt x.in x.out",
        &[],
    )
    .unwrap();
    assert_eq!(pairs(&set), "input1.txt>output1.txt input2.txt>output2.txt");
    let set = open("in/1.txt out/1.txt in/desktop.ini in/Thumbs.db", &[]).unwrap();
    assert_eq!(pairs(&set), "in/1.txt>out/1.txt");
}

#[test]
fn tests_are_never_merged_or_dropped_in_silence() {
    let contest = "Bai1/T1/SUM.INP Bai1/T1/SUM.OUT Bai2/T1/MAX.INP Bai2/T1/MAX.OUT";
    assert!(refusal(open(contest, &[])).contains("several problems"));
    let set = open(contest, &[("Bai2/Settings.cfg", b"")]).unwrap();
    assert!(notes(&set).contains("other tests"));
    let gap = open(
        "input/input0.txt input/input2.txt",
        &[("task.yaml", b"n_input: 3")],
    );
    assert!(refusal(gap).contains("input1.txt is missing"));
}
