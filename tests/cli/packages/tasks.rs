//! Interactive, grader and multi-run tasks, in and out of packages.

use super::*;
use crate::support::require;

const QUARTERS: &str = "import sys
def quarters(test, heard, told):
    a, b = map(int, test.read().split())
    print(a, file=told, flush=True)
    if int(heard.readline()) != 2 * a: return 0
    print(b, file=told, flush=True)
    return {2 * b: 4, 2 * b + 1: 1}.get(int(heard.readline()), 0)
def talk(): return quarters(open(sys.argv[1]), sys.stdin, sys.stdout)
";

const IN_PYTHON: [(&str, &str); 3] = [
    (
        "testlib",
        "earned = talk()\nprint('points', earned / 4, file=sys.stderr)\nexit({4: 0, 1: 7, 0: 1}[earned])",
    ),
    (
        "kattis",
        "earned = talk()\nopen(sys.argv[3] + '/score_multiplier.txt', 'w').write(str(earned / 4))\nexit(42 if earned else 43)",
    ),
    (
        "cms",
        "told = open(sys.argv[2], 'w')\nprint(quarters(sys.stdin, open(sys.argv[1]), told) / 4)",
    ),
];

fn desk() -> Desk {
    let desk = Desk::new();
    desk.copy_fixture("behaviour/double", "double");
    for (protocol, source) in IN_PYTHON {
        desk.write(
            &format!("double/{protocol}.py"),
            format!("{QUARTERS}{source}"),
        );
    }
    // Python takes a write to a solution that has left for a crash.
    desk.write(
        "double/silent.cpp",
        "#include <cstdio>\nint main() { getchar(); }",
    );
    desk
}

fn results(desk: &Desk, arguments: &str, field: &str) -> Vec<Value> {
    let ran = desk.run(&format!("test {arguments} --json"));
    let rows = ran.json()["results"].take();
    let rows = rows.as_array().unwrap_or_else(|| panic!("{ran}"));
    assert!(!rows.is_empty(), "{ran}");
    Vec::from_iter(rows.iter().map(|row| row[field].clone()))
}

/// As its judge would see it, with no manifest.
fn pack(desk: &Desk, arguments: &str, format: &str, out: &str) {
    std::fs::remove_dir_all(desk.path(out)).ok();
    desk.run(&format!("pack {arguments} --format {format} --out {out}"))
        .exits(0);
    desk.run(&format!("verify {out}")).exits(0);
    std::fs::remove_file(desk.path(out).join(MANIFEST)).unwrap();
}

fn assert_keeps_a_quarter(desk: &Desk, package: &str) {
    let programs = format!("{package} double/right.cpp double/close.cpp double/silent.cpp");
    assert_eq!(
        results(desk, &programs, "score"),
        [100.0, 25.0, 0.0],
        "{package}"
    );
}

fn pack_with(desk: &Desk, interactor: &str, format: &str) {
    let protocol = interactor.split('.').next().unwrap();
    let arguments = format!("double --count 4 --interactor {protocol}:double/{interactor}");
    pack(desk, &arguments, format, format);
    assert_keeps_a_quarter(desk, format);
}

#[test]
fn a_python_interactor_keeps_its_fraction_in_another_protocol() {
    require!("g++", "python3");
    let desk = desk();
    for (interactor, format) in [
        ("testlib.py", "cms"),
        ("cms.py", "dmoj"),
        ("kattis.py", "hydro"),
    ] {
        pack_with(&desk, interactor, format);
    }
}

#[test]
#[ignore = "slow"]
fn a_cpp_interactor_keeps_its_fraction_there_and_back() {
    require!("g++");
    let desk = desk();
    for (interactor, format) in [
        ("cms.cpp", "kattis"),
        ("kattis.cpp", "polygon"),
        ("testlib.cpp", "cms"),
    ] {
        pack_with(&desk, interactor, format);
    }
    assert_eq!(
        desk.read("kattis/data/sample/01.interaction"),
        "<3\n>6\n<4\n>8\n"
    );
    pack(&desk, "kattis", "hydro", "again");
    assert_keeps_a_quarter(&desk, "again");
    desk.run("import polygon mine").exits(0);
    assert_keeps_a_quarter(&desk, "mine");
}

#[test]
fn a_format_that_cannot_hold_the_task_says_why() {
    require!("g++", "python3");
    let desk = desk();
    let refusal = |arguments: &str, why: &str| {
        let ran = desk.run(&format!("pack {arguments} --count 4 --out p"));
        let ran = ran.exits(2).says(why);
        assert!(!ran.stderr.contains("scores"), "{ran}");
        assert!(!desk.path("p").exists());
    };
    let talking = "double --interactor testlib:double/testlib.py";
    refusal(
        &format!("{talking} --format themis"),
        "it has no interactive tasks; these can: kattis,",
    );
    refusal(
        &format!("{talking} --checker exact --format dmoj"),
        "calls no checker after an interactor",
    );
    desk.run("new --kind multi-run runs").exits(0);
    refusal(
        "runs --format kattis",
        "only once on a test; these can: kattis-2025, domjudge, hydro",
    );
}

#[test]
#[ignore = "slow"]
fn each_template_keeps_its_verdicts_in_the_formats_that_hold_it() {
    require!("g++", "python3");
    let desk = Desk::new();
    for (kind, formats) in [
        ("interactive", "kattis-2025 domjudge"),
        ("multi-run", "kattis-2025 domjudge hydro"),
        ("grader", "kattis polygon dmoj cms"),
    ] {
        desk.run(&format!("new --kind {kind} {kind}")).exits(0);
        let listed = std::fs::read_dir(desk.path(kind).join("solutions")).unwrap();
        let mut paths = Vec::from_iter(listed.map(|it| it.unwrap().path().display().to_string()));
        paths.sort_by_key(|path| !path.ends_with("right.cpp"));
        for format in formats.split(' ') {
            pack(&desk, &format!("{kind} --count 8"), format, "p");
            let verdicts = results(
                &desk,
                &format!("p {}", shell_words::join(&paths)),
                "verdict",
            );
            assert_eq!(verdicts, ["AC", "WA"], "{kind} as {format}");
        }
    }
}

#[test]
fn other_judges_graders_and_interactors_are_used() {
    require!("g++", "python3");
    let desk = Desk::new();
    let grader = "#include <cstdio>\n#include \"add.h\"\n\
                  int main() { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", add(a, b)); }";
    let cases = "test_cases: [{in: 1.in, out: 1.out, points: 10}]";
    for (path, text) in [
        ("cms/task.yaml", "infile: ''\noutfile: ''"),
        ("cms/input/input0.txt", "1 2\n"),
        ("cms/output/output0.txt", "3\n"),
        ("cms/sol/grader.cpp", grader),
        ("cms/sol/add.h", "int add(int, int);"),
        (
            "dmoj/init.yml",
            &format!("signature_grader: {{entry: entry.cpp, header: add.h}}\n{cases}"),
        ),
        ("dmoj/1.in", "1 2\n"),
        ("dmoj/1.out", "3\n"),
        ("dmoj/entry.cpp", grader),
        ("dmoj/add.h", "int add(int, int);"),
        ("add.cpp", "int add(int a, int b) { return a + b; }"),
        (
            "talk/init.yml",
            &format!("interactive: {{files: talk.py}}\n{cases}"),
        ),
        ("talk/1.in", "1 2\n"),
        ("talk/1.out", "3\n"),
        (
            "talk/talk.py",
            "import sys\nprint(open(sys.argv[1]).read(), flush=True)\nexit(input() != open(sys.argv[2]).read().strip())",
        ),
        ("add.py", "print(sum(map(int, input().split())))"),
    ] {
        desk.write(path, text);
    }
    desk.run("test cms add.cpp").exits(0);
    desk.run("test dmoj add.cpp").exits(0);
    // DMOJ's own kind of interactor gets the answer second, and CMS has none to give.
    desk.run("test talk add.py").exits(0);
    pack(&desk, "talk", "hydro", "hydro");
    desk.run("test hydro add.py").exits(0);
    desk.run("pack talk --format cms --out p")
        .exits(2)
        .says("gives a manager no answer file");
}
