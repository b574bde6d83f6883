//! Every key that a judge documents, or that its loader reads, and what a reader makes of it.
//!
//! A table's line starts with its fate: `+` honoured, so the set differs and nothing is said; `=`
//! harmless; `!` named in a warning; `x` refused. The rest goes where a settings file has `@`.

use super::*;
use crate::event::Severity;

fn fingerprint(set: &TestSet) -> String {
    let test = |test: &Test| {
        format!(
            "{:?}",
            (&test.name, test.sample, &test.terms, test.cleaning)
        )
    };
    let tests = String::from_iter(set.tests.iter().map(test));
    format!("{:?} {:?} {tests} {}", set.settings, set.scheme, pairs(set))
}

/// The last of `settings` is the one with the gap.
#[track_caller]
fn assert_fates(paths: &str, settings: &[(&str, &str)], table: &str) {
    let folder = tempfile::tempdir().unwrap();
    let read = |filling: &str| {
        let named = paths.split_whitespace().map(|path| (path, path));
        for (path, text) in named.chain(settings.iter().copied()) {
            let path = folder.path().join(path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text.replace('@', filling)).unwrap();
        }
        TestSet::open(folder.path())
    };
    let plain = read("").unwrap();
    assert_eq!(notes(&plain), "");
    let plain = fingerprint(&plain);
    for line in table.lines().map(str::trim).filter(|line| !line.is_empty()) {
        let (fate, fillings) = line.split_at(2);
        for filling in fillings.split(" | ") {
            let is_warning = |note: &Note| note.severity == Severity::Warning(Concern::Package);
            let mut words = filling.split(|it: char| !it.is_alphanumeric() && !"_-".contains(it));
            let (found, said) = match read(&filling.replace(" // ", "\n")) {
                Err(error) if format!("{error:#}").matches("cannot read").count() > 1 => {
                    ("malformed", format!("{error:#}"))
                }
                Err(error) => ("x", format!("{error:#}")),
                Ok(set) if set.notes().any(is_warning) => {
                    let is_named = words.any(|word| word.len() > 3 && notes(&set).contains(word));
                    (if is_named { "!" } else { "unnamed" }, notes(&set))
                }
                Ok(set) => (
                    if fingerprint(&set) == plain { "=" } else { "+" },
                    notes(&set),
                ),
            };
            assert_eq!(found, fate.trim(), "{filling}: {said}");
        }
    }
}

const KATTIS: &str = "data/sample/1.in data/sample/1.ans data/secret/g/1.in data/secret/g/1.ans
    submissions/accepted/a.py";

#[test]
fn kattis_legacy() {
    let paths = format!("{KATTIS} output_validators/v/v.py");
    assert_fates(&paths, &[("problem.yaml", "@")], "
        + type: scoring | validation: custom | validator_flags: case_sensitive
        + limits: {time_multiplier: 3} | limits: {memory: 64} | limits: {output: 1}
        = problem_format_version: legacy | name: a | uuid: a | author: a | source: a | source_url: a
        = license: cc0 | rights_owner: a | keywords: a | grading: {show_test_data_groups: yes}
        = grading: {objective: max} | limits: {time_safety_margin: 4, compilation_time: 9}
        = limits: {compilation_memory: 9, validation_time: 9, validation_memory: 9, validation_output: 9}
        ! limits: {code: 1} | grading: {objective: min} | validator_flags: novel | novel: 1
        ! problem_format_version: 2099-01 | type: novel
        + validation: custom interactive | validation: custom multi-pass");
    let scoring = ("problem.yaml", "type: scoring\nvalidation: custom score");
    assert_fates(
        &paths,
        &[scoring, ("data/testdata.yaml", "@")],
        "
        + on_reject: continue | accept_score: 5 | reject_score: 1 | range: 0 10
        + output_validator_flags: a | output_validator_flags: {name: v, flags: a}
        + grader_flags: avg | grader_flags: min | grader_flags: max | grader_flags: always_accept
        + grader_flags: ignore_sample | grader_flags: accept_if_any_accepted
        = grader_flags: sum worst_error first_error | grading: default | input_validator_flags: a
        ! grading: custom | grader_flags: novel | novel: 1",
    );
    assert_fates(
        KATTIS,
        &[("domjudge-problem.ini", "@")],
        "
        + timelimit = 3
        = name = a | short-name = a | externalid = a | color = red | points = 2
        = allow_submit = 1 | allow_judge = 1
        ! special_run = a | special_compare = a | special_compare_args = a | novel = 1",
    );
}

#[test]
fn kattis_2025() {
    let group = |text| ("data/secret/g/test_group.yaml", text);
    assert_fates(KATTIS, &[group("max_score: 100"), ("problem.yaml", "problem_format_version: 2025-09\n@")], "
        + validator_flags: case_sensitive
        + type: [scoring] | limits: {time_limit: 3} | limits: {time_resolution: 0.5}
        + limits: {time_multipliers: {ac_to_time_limit: 3}} | limits: {memory: 9} | limits: {output: 9}
        = name: {en: a} | uuid: a | version: a | credits: {authors: a} | source: [a] | license: cc0
        = rights_owner: a | embargo_until: 2030-01-01 | keywords: [a] | allow_file_writing: true
        = languages: all | constants: {unused: 1} | limits: {validation_passes: 3}
        = limits: {time_multipliers: {time_limit_to_tle: 3}}
        ! languages: [cpp] | limits: {code: 9} | novel: 1
        x type: interactive | type: multi-pass | type: submit-answer");
    let scoring = (
        "problem.yaml",
        "problem_format_version: 2025-09\ntype: scoring",
    );
    let shared = "
        + output_validator_args: [case_sensitive]
        = input_validator_args: [a] | input_visualizer_args: [a] | output_visualizer_args: [a]
        = full_feedback: true
        ! args: [a] | novel: 1\n";
    assert_fates(KATTIS, &[scoring, ("data/secret/test_group.yaml", "@")], &format!("{shared}
        + max_score: 7 | score_aggregation: min | score_aggregation: pass-fail | require_pass: sample
        = static_validator_args: [a]
        ! static_validation_score: 5
        x require_pass: secret/none"));
    assert_fates(
        KATTIS,
        &[scoring, ("data/secret/g/1.yaml", "@")],
        &format!("{shared} = hint: a | description: a"),
    );
}

#[test]
fn dmoj() {
    let paths = "1.in 1.out 2.out c.py c.cpp";
    let inherited = "
        + points: 5 | output_limit_length: 9 | binary_data: true
        + checker: floats | checker: floatsabs | checker: floatsrel | checker: identical
        + checker: linecount | checker: rstripped | checker: sorted | checker: unordered
        + checker: c.py | checker: {name: bridged, args: {files: [c.cpp, testlib.h], lang: CPP17}}
        = output_prefix_length: 9 | generator: c.cpp | generator_args: [1] | generator_in: 1.in
        ! checker: easy | checker: linematches | wall_time_factor: 9 | symlinks: {a: b} | novel: 1\n";
    assert_fates(paths, &[("init.yml", "test_cases: [{in: 1.in, out: 1.out}]\n@")], &format!("{inherited}
        + pretest_test_cases: [{{in: 1.in, out: 2.out}}] | file_io: {{input: a, output: b}}
        = unbuffered: true | short_circuit: false | checker: standard
        ! custom_judge: c.py | hints: [unicode] | points+: 1 + 1
        + interactive: {{files: c.cpp}} | signature_grader: {{entry: c.cpp, header: c.py}}
        + communication: {{manager: {{files: c.cpp}}, type: cms}}
        x interactive: {{files: c.cpp, type: peg}} | communication: {{type: cms}} | archive: none.zip"));
    assert_fates(
        paths,
        &[("init.yml", "test_cases: [{in: 1.in, out: 1.out, @}]")],
        inherited,
    );
    assert_fates(
        paths,
        &[(
            "init.yml",
            "test_cases: [{batched: [{in: 1.in, out: 1.out}], @}]",
        )],
        inherited,
    );
    assert_fates(
        paths,
        &[("init.yml", "test_cases: [{in: 1.in, @}]")],
        "+ out: 2.out\nx generator: c.cpp\n! file_io: {input: a}",
    );
    assert_fates(
        paths,
        &[("init.yml", "test_cases: {@}")],
        r"
        + case_points: [3, 4] | input_format: '(?P<case>\d)\.out' | output_format: '(?P<case>\d)\.in'
        ! novel: 1",
    );
    for (name, table) in [
        (
            "floats",
            "+ precision: 3 | error_mode: relative\nx error_mode: novel\n! novel: 1",
        ),
        ("rstripped", "+ filter_new_line: true"),
        ("sorted", "+ split_on: whitespace"),
        ("identical", "= pe_allowed: false"),
        ("c.py", "+ anything: 1"),
    ] {
        let init = format!("test_cases: [{{in: 1.in}}]\nchecker: {{name: {name}, args: {{@}}}}");
        assert_fates(paths, &[("init.yml", &init)], table);
    }
    let bridged = "test_cases: [{in: 1.in}]\nchecker: {name: bridged, args: {files: c.cpp, @}}";
    assert_fates(paths, &[("init.yml", bridged)], "
        + type: cms | type: themis | treat_checker_points_as_percentage: true
        = type: testlib | type: coci | lang: CPP20 | time_limit: 9 | memory_limit: 9 | compiler_time_limit: 9 | feedback: false
        ! type: peg | flags: [-O0] | args_format_string: a");
}

#[test]
fn cms() {
    assert_fates("input/input0.txt input/input1.txt", &[("task.yaml", "@")], "
        + name: a | nome_breve: a | time_limit: 1 | timeout: 1 | memory_limit: 9 | memlimit: 9
        + infile: a | outfile: a | n_input: 1 | total_value: 10 | score_precision: 2
        + score_type: Sum // score_type_parameters: 3
        = title: a | nome: a | version: a | primary_language: vi | feedback_level: full
        = score_mode: max | public_testcases: all | risultati: all | token_mode: finite
        = token_max_number: 1 | token_min_interval: 1 | token_gen_initial: 1 | token_gen_number: 1
        = token_gen_interval: 1 | token_gen_max: 1 | token_initial: 1 | token_max: 1 | token_total: 1
        = token_gen_time: 1 | max_submission_number: 1 | max_user_test_number: 1
        = min_submission_interval: 1 | min_user_test_interval: 1 | num_processes: 2 | user_io: std_io
        = output_optional_testcases: '0'
        ! output_only_testcases: '0' | score_type: GroupMin | novel: 1
        ! score_type: GroupThreshold // score_type_parameters: [[100, 2, 0.5]]
        x output_only: true");
}

#[test]
fn hydro() {
    let paths = "1.in 1.out 2.in 2.out c.cpp";
    assert_fates(paths, &[("config.yaml", "@")], "
        + time: 3s | time: 1500 | memory: 1g | filename: a | checker_type: strict
        + cases: [{input: 1.in, output: 1.out}] | subtasks: [{cases: [{input: 1.in}]}]
        + checker_type: testlib // checker: c.cpp | checker_type: testlib // checker: rcmp4
        + checker_type: kattis // checker: {file: c.cpp, lang: cc} | checker_type: lemon // checker: c.cpp
        = type: default | detail: false | validator: c.cpp | judge_extra_files: [c.cpp] | interactor: c.cpp
        = manager: c.cpp | num_processes: 2 | subType: a | target: a | answers: {}
        ! checker: c.cpp
        ! checker_type: syzoj | checker_type: hustoj | checker_type: qduoj | user_extra_files: [c.cpp]
        ! langs: [cc] | time_limit_rate: {py: 2} | memory_limit_rate: {py: 2} | redirect: a | score: 5 | novel: 1
        x type: interactive | type: communication | type: submit_answer | type: objective
        x type: remote_judge
        + multi_pass: 2 | type: interactive // interactor: c.cpp");
    let first = "subtasks:\n- {cases: [{input: 1.in}]}\n";
    assert_fates(
        paths,
        &[(
            "config.yaml",
            &format!("{first}- {{cases: [{{input: 2.in}}], @}}"),
        )],
        "
        + id: 5 | score: 10 | type: max | if: [1] | time: 2s | memory: 9m
        ! novel: 1",
    );
    assert_fates(
        paths,
        &[(
            "config.yaml",
            &format!("{first}- {{cases: [{{input: 2.in, @}}]}}"),
        )],
        "
        + output: 2.out | score: 10 | time: 2s | memory: 9m
        ! novel: 1",
    );
}

#[test]
fn themis() {
    let paths = "T1/S.INP T1/S.OUT check.cpp";
    assert_fates(
        paths,
        &[(
            "Settings.cfg",
            "<ExamInformation InputFile='S.INP' OutputFile='S.OUT' @/>",
        )],
        "
        + Name='S' | UseStdIn='true' | UseStdOut='true' | Mark='2' | TimeLimit='2' | MemoryLimit='2'
        + EvaluatorName='C1LinesWordsIgnoreCase.dll' | EvaluatorName='C2LinesWordsCase.dll'
        + EvaluatorName='C3WordsIgnoreCase.dll' | EvaluatorName='C4WordsCase.dll'
        + EvaluatorName='C5Binary.dll' | EvaluatorName='C7External.dll' | EvaluatorName='check.exe'
        ! EvaluatorName='C6AMM2External.dll' | Novel='1'",
    );
    assert_fates(
        paths,
        &[(
            "Settings.cfg",
            "<ExamInformation><TestCase Name='T1' @/></ExamInformation>",
        )],
        "
        + Mark='2' | TimeLimit='2' | MemoryLimit='2'
        = Mark='-1' | TimeLimit='-1' | MemoryLimit='-1'
        ! Novel='1'",
    );
}

/// Polygon documents no format; these are the parts of the files that it writes.
#[test]
fn polygon() {
    const XML: &str = "<problem [problem]>[in problem]<judging [judging]><testset name='tests'>[in testset]
        <input-path-pattern>%d</input-path-pattern><tests><test points='1' group='a'/><test [test]/></tests>
        <groups><group name='a' [group]/><group name='b'>[in group]</group></groups></testset>[in judging]</judging>
        <assets><checker [checker]><source path='c.cpp' type='cpp'/>[in checker]</checker>[in assets]</assets></problem>";
    for (gap, table) in [
        ("[problem]", "+ short-name='a'\n= revision='1' | url='a'\n! novel='1'"),
        ("[in problem]", "
            = <names><name value='a'/></names> | <statements/> | <tutorials/> | <materials/> | <documents/>
            = <properties/> | <stresses/> | <tags/> | <files><executables/><attachments/></files>
            = <files><resources><file path='testlib.h' type='h.g++'/></resources></files>
            + <files><resources><file path='c.cpp' for-types='cpp.*'><stages/><assets><asset name='solution'/></assets></file></resources></files>
            ! <novel/>"),
        ("[judging]", "
            + input-file='a' | output-file='a' | treat-points-from-checker-as-percent='true'
            = cpu-name='a' | cpu-speed='1' | run-count='1'
            x run-count='2'"),
        ("[in judging]", "! <testset name='pretests'/>"),
        ("[in testset]", "
            + <time-limit>9</time-limit> | <memory-limit>9</memory-limit> | <answer-path-pattern>%d.a</answer-path-pattern>
            = <test-count>2</test-count> | <output-path-pattern>a</output-path-pattern>"),
        ("[test]", "
            + sample='true' | points='2' | group='a'
            = method='generated' | cmd='a' | description='a' | from-file='a'
            ! novel='1'"),
        ("[group]", "
            + points-policy='complete-group' points='9'
            = points-policy='each-test' | feedback-policy='icpc'
            ! points-policy='novel'"),
        ("[in group]", "+ <dependencies><dependency group='a'/></dependencies>"),
        ("[checker]", "+ name='std::wcmp.cpp'\n= type='testlib' | name='check.cpp'"),
        ("[in checker]", "= <binary path='a'/> | <copy path='a'/> | <testset/>"),
        ("[in assets]", "
            + <solutions><solution tag='main'><source path='c.cpp'/></solution></solutions>
            = <solutions><solution tag='rejected' note='a'><source path='c.cpp'/><binary/><extra-tags/></solution></solutions>
            = <validators/> | <programs/>
            ! <scorer/>
            + <interactor><source path='c.cpp'/></interactor>
            x <interactor/>"),
    ] {
        let other_gaps = regex_lite::Regex::new(r"\[[a-z ]+\]").unwrap();
        let xml = other_gaps.replace_all(&XML.replace(gap, "@"), "").into_owned();
        assert_fates("1 1.a 2 c.cpp", &[("problem.xml", &xml)], table);
    }
}

#[test]
fn files_that_change_how_a_solution_is_built_or_run_are_named() {
    for (paths, named) in [
        ("static_validator/v.py", "static_validator/"),
        ("data/secret/g/1.files/a.in", ".files"),
        ("data/secret/test_group.yaml", "test_group.yaml"),
        (
            "output_validator/a.cpp output_validator/b.cpp",
            "output_validator/",
        ),
    ] {
        let set = open(&format!("{KATTIS} {paths}"), &[("problem.yaml", b"")]).unwrap();
        assert!(notes(&set).contains(named), "{paths}: {}", notes(&set));
    }
}
