//! `test CONTEST CLASS`: one sheet for many tasks, from work as pupils hand it in.

use std::io::{Cursor, Write};

use serde_json::{Value, json};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::support::{Desk, Ran, require, skip};

/// Debian's, which sees the packages that apt installs.
const SYSTEM_PYTHON: &str = "/usr/bin/python3";

/// In C, which starts in a hundredth of Python's time.
fn printing(expression: &str) -> String {
    format!(
        "int scanf(const char *, ...), printf(const char *, ...);\n\
         int main() {{ int a = 0, b = 0; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", {expression}); }}"
    )
}

fn sum() -> String {
    printing("a + b")
}

fn max() -> String {
    printing("a > b ? a : b")
}

/// SUM as Themis lays it out, and MAX as plain tests. Printing `a` earns half of each.
fn contest() -> Desk {
    let desk = Desk::new();
    for (number, a, b) in [(1, 5, 0), (2, 1, 2)] {
        desk.write(
            &format!("Tasks/SUM/Test{number}/SUM.INP"),
            format!("{a} {b}\n"),
        )
        .write(
            &format!("Tasks/SUM/Test{number}/SUM.OUT"),
            format!("{}\n", a + b),
        )
        .write(&format!("Tasks/MAX/{number}.in"), format!("{a} {b}\n"))
        .write(
            &format!("Tasks/MAX/{number}.out"),
            format!("{}\n", a.max(b)),
        );
    }
    desk
}

fn zipped(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// The lines of the CSV, with `-` for work that was not handed in.
#[track_caller]
fn sheet(desk: &Desk, arguments: &str) -> Vec<String> {
    let ran = desk.run(&format!("test {arguments} --csv"));
    assert!(!ran.stdout.is_empty(), "{ran}");
    let text = ran
        .stdout
        .replace('\u{feff}', "")
        .replace("not handed in", "-");
    text.lines().map(str::to_owned).collect()
}

/// Each as `person/task`.
fn judged_anew(desk: &Desk, flags: &str) -> Vec<String> {
    let report = desk.run(&format!("test Tasks class --json {flags}")).json();
    let mut judged = Vec::new();
    for person in report["results"].as_array().unwrap() {
        for work in person["tasks"].as_array().unwrap() {
            if work["absent"] == false && work["remembered"] == false {
                judged.push(format!("{}/{}", person["solution"], work["task"]).replace('"', ""));
            }
        }
    }
    judged
}

#[test]
fn one_sheet_has_the_marks_of_the_single_runs_however_work_is_handed_in() {
    require!("gcc", "python3");
    let desk = contest();
    let opener = "a, b = map(int, open('SUM.INP').read().split())\nprint(a + b)";
    let inner = zipped(&[("MAX.c", max().as_bytes())]);
    desk.write("class/Em/bai lam/sum.C", sum())
        .write("class/Em/MAX.c.txt", printing("a"))
        .write("class/Đa\u{323}t/SUM.c", printing("a"))
        .write("class/Đa\u{323}t/SUM.py", opener)
        .write("class/Dũng/bai1.py", opener)
        .write("class/Dũng/MAX/main.c", "oops")
        .write("class/Dũng/draft.c", sum())
        .write("class/Ưng/notes.docx", "")
        .write(
            "class/An.zip",
            zipped(&[("An/SUM.c", sum().as_bytes()), ("more.zip", &inner)]),
        );
    assert_eq!(
        sheet(&desk, "Tasks class --out-of 7"),
        [
            "person,MAX,SUM,total",
            "An,7,7,14",
            "Dũng,0,7,7",
            "Đạt,-,7,7",
            "Em,3.5,7,10.5",
            "Ưng,-,-,"
        ]
    );
    desk.run("test Tasks class")
        .exits(1)
        .says("SUM: Dũng is graded on bai1.py")
        .prints("draft.c: left out")
        .prints("MAX.c.txt: graded for MAX")
        .prints("SUM.py: counts for SUM")
        .prints("SUM.c: left out, as another file")
        .prints("notes.docx: left out");
    desk.run("test Tasks/MAX class")
        .says("Em: MAX.c.txt: graded for MAX");
    let whole = desk.run("test Tasks class --json").json();
    for (place, task) in ["MAX", "SUM"].into_iter().enumerate() {
        let single = desk
            .run(&format!("test Tasks/{task} class --json --fresh"))
            .json();
        for person in whole["results"].as_array().unwrap() {
            let name = person["solution"].as_str().unwrap();
            let rows = single["results"].as_array().unwrap().iter();
            let own = rows.filter(|row| row["solution"].as_str().unwrap().starts_with(name));
            let best = own.filter_map(|row| row["score"].as_f64()).reduce(f64::max);
            assert_eq!(
                person["tasks"][place]["score"].as_f64(),
                best,
                "{name}, {task}"
            );
        }
    }
}

#[test]
fn a_task_is_matched_in_any_case_and_unicode_form() {
    require!("gcc");
    let desk = Desk::new();
    for (task, answer) in [("TỔNG", "3"), ("TÒNG", "2")] {
        desk.write(&format!("Tasks/{task}/1.in"), "1 2")
            .write(&format!("Tasks/{task}/1.out"), answer);
    }
    desk.write("class/a/tổng.c", sum())
        .write("class/b/TO\u{302}\u{309}NG.c", sum())
        .write("class/c/tòng.c", max());
    assert_eq!(
        sheet(&desk, "Tasks class --out-of 1"),
        ["person,TÒNG,TỔNG,total", "a,-,1,1", "b,-,1,1", "c,1,-,1"]
    );
}

#[test]
fn a_class_may_be_a_zip_or_loose_files() {
    require!("gcc");
    let desk = contest();
    let (sum, max) = (sum(), max());
    let files = [
        ("10A/an/SUM.c", sum.as_bytes()),
        ("10A/chi/MAX.c", max.as_bytes()),
    ];
    desk.write("10A.zip", zipped(&files))
        .write("loose/an_SUM.c", &sum)
        .write("loose/MAX-chi.c", &max)
        .write("sent/17[an][SUM].c", &sum)
        .write("sent/18[chi][MAX].c", &max);
    for class in ["10A.zip", "loose", "sent"] {
        let rows = sheet(&desk, &format!("Tasks {class}"));
        assert_eq!(rows[1..], ["an,-,100,100", "chi,100,-,100"], "{class}");
    }
    let both = sheet(&desk, "Tasks loose sent");
    assert_eq!(
        [&both[1], &both[3]],
        ["loose/an,-,100,100", "sent/an,-,100,100"]
    );
    desk.write("10B/an/SUM.c", &sum);
    assert_eq!(
        first_column(&desk, "Tasks/SUM 10A.zip 10B"),
        ["10A.zip/an", "chi", "10B/an"]
    );
}

fn first_column(desk: &Desk, arguments: &str) -> Vec<String> {
    let name = |line: &String| line.split(',').next().unwrap().to_owned();
    sheet(desk, arguments)[1..].iter().map(name).collect()
}

#[test]
fn a_zips_only_folder_is_the_class_unless_its_files_bear_the_tasks_names() {
    require!("gcc");
    let desk = contest();
    let sum = sum();
    for (paths, problem, people) in [
        (["10/an.c", "10/chi.c"], "Tasks/SUM", &["an.c", "chi.c"][..]),
        (["10/an_SUM.c", "10/chi_SUM.c"], "Tasks", &["an", "chi"]),
        (["an/SUM.c", "an/draft.c"], "Tasks", &["an"]),
        (["an/MAX.c", "an/draft.c"], "Tasks/SUM", &["an"]),
    ] {
        desk.write("sent.zip", zipped(&paths.map(|it| (it, sum.as_bytes()))));
        assert_eq!(first_column(&desk, &format!("{problem} sent.zip")), people);
    }
}

#[test]
fn a_loose_file_joins_its_owners_other_work() {
    require!("gcc");
    let desk = contest();
    desk.write("class/Le_Binh/s_um.c", sum())
        .write("class/le-binh_MAX.c", max())
        .write("class/An_SUM.c", sum())
        .write("class/An_MAX (1).c", max());
    assert_eq!(
        sheet(&desk, "Tasks class")[1..],
        ["An,100,100,200", "Le_Binh,100,100,200"]
    );
    desk.run("test Tasks class")
        .prints("Le_Binh: s_um.c: graded for SUM");
}

#[test]
fn one_tasks_reports_give_no_mark_where_its_sheet_gives_none() {
    require!("gcc", "python3");
    let desk = contest();
    let checker = "import sys\nsaid = open(sys.argv[2]).read()\n\
                   sys.exit(3 if said == '666\\n' else said.split() != open(sys.argv[3]).read().split())";
    desk.write("check.py", checker)
        .write("class/an/SUM.c", printing("666"))
        .write("class/chi.rar", "Rar!");
    let arguments = "Tasks/SUM class --checker testlib:check.py";
    let ran = desk.run(&format!("test {arguments} --json --csv m.csv"));
    assert_eq!(ran.exits(3).result()["score"], Value::Null);
    let marks = desk.read("m.csv");
    assert!(
        marks.ends_with("an,not judged,,,,,\nchi,not opened,,,,,\n"),
        "{marks}"
    );
}

#[test]
fn a_remembered_pass_speaks_for_the_checker() {
    require!("gcc");
    let desk = Desk::new();
    // It takes only 7, so it rejects the answer file.
    let checker = "#include <stdio.h>\nint main(int n, char **v) \
                   { fscanf(fopen(v[2], \"r\"), \"%d\", &n); return n != 7; }";
    desk.write("SUM/1.in", "1 2")
        .write("SUM/1.out", "data")
        .write("check.c", checker)
        .write("class/an/SUM.c", printing("a"))
        .write("class/chi/SUM.c", printing("7"));
    for _ in ["judged", "remembered"] {
        desk.run("test SUM class --checker testlib:check.c --jobs 1")
            .exits(1)
            .prints("100/100");
    }
}

#[test]
fn a_flag_or_a_comparison_that_may_cost_marks_is_named() {
    require!("gcc");
    let desk = contest();
    desk.write("Tasks/SUM/Test1/SUM.OUT", "5 5")
        .write("class/an/SUM.c", sum())
        .write("class/chi/SUM.c", printing("(printf(\"5\\n\"), a)"));
    for _ in ["judged", "remembered"] {
        desk.run("test Tasks class")
            .says("SUM: chi: the tests name no evaluator");
    }
    desk.run("test Tasks class --io SUM.INP,SUM.OUT")
        .exits(2)
        .says("SUM.INP is SUM's alone");
    desk.run("test Tasks class --io input.txt,output.txt")
        .says("--io input.txt,output.txt holds for every task");
}

#[test]
fn folders_of_subtasks_are_no_contest() {
    require!("gcc");
    let desk = Desk::new();
    for group in ["small", "large"] {
        desk.write(&format!("SUM/{group}/1.in"), "1 2")
            .write(&format!("SUM/{group}/1.out"), "3");
    }
    desk.write("class/an/SUM.c", sum())
        .write("class/an/small.c", sum());
    assert!(sheet(&desk, "SUM class")[1].starts_with("an,AC,100,"));

    // Themis's trees are tasks, though no file is named after one.
    for task in ["A", "B"] {
        desk.write(&format!("Tasks/{task}/Test1/{task}.INP"), "1 2")
            .write(&format!("Tasks/{task}/Test1/{task}.OUT"), "3");
    }
    assert_eq!(sheet(&desk, "Tasks class"), ["person,A,B,total", "an,-,-,"]);
}

#[test]
fn a_hostile_zip_costs_only_its_owner() {
    require!("gcc");
    let desk = contest();
    // The zip's index says that the source unpacks to 2 GiB.
    let mut bomb = zipped(&[("SUM.c", b" ")]);
    let index = bomb.windows(4).position(|it| it == b"PK\x01\x02").unwrap();
    bomb[index + 24..index + 28].copy_from_slice(&(1_u32 << 31).to_le_bytes());
    let nested = (0..5).fold(Vec::new(), |inner, _| zipped(&[("in.zip", &inner)]));
    desk.write("class/an/SUM.c", sum())
        .write("class/bomb.zip", bomb)
        .write(
            "class/cut.zip",
            &zipped(&[("SUM.c", sum().as_bytes())])[..60],
        )
        .write("class/deep.zip", nested)
        .write("class/escape.zip", zipped(&[("../../an/SUM.c", b"oops")]))
        .write("class/rar/work.rar", "Rar!");
    let ran = desk.run("test Tasks class --json").exits(0);
    let ran = ran
        .says("limit of 64 MiB")
        .says("whole zip")
        .says("other zips");
    let report = ran
        .says("leads out of the zip")
        .says("only zips are opened")
        .json();
    assert_eq!(report["results"][0]["score"], 100.0);
    assert_eq!(report["results"].as_array().unwrap().len(), 6);
    assert_eq!(report["warnings"].as_array().unwrap().len(), 5);
    assert_eq!(
        sheet(&desk, "Tasks class")[2],
        "bomb,not opened,not opened,"
    );
}

#[test]
fn a_broken_task_or_checker_loses_no_other_mark() {
    require!("gcc", "python3");
    let desk = contest();
    let checker = "import sys\nif open(sys.argv[2]).read() == '666\\n': sys.exit(3)\n\
                   sys.exit(open(sys.argv[2]).read().split() != open(sys.argv[3]).read().split())";
    desk.write("check.py", checker)
        .write("class/an/SUM.c", sum())
        .write("class/chi/SUM.c", printing("666"));
    let flags = "--checker testlib:check.py";
    desk.run(&format!("test Tasks class {flags}"))
        .exits(3)
        .says("check.py");
    desk.write("Tasks/GCD/whittle.toml", "format = ")
        .write("class/an/GCD.c", sum());
    assert_eq!(
        sheet(&desk, &format!("Tasks class {flags}")),
        [
            "person,GCD,MAX,SUM,total",
            "an,not judged,-,100,100",
            "chi,-,-,not judged,"
        ]
    );
    let report = desk.run("test Tasks class --json").exits(2).json();
    assert!(
        report["tasks"][0]["error"]
            .as_str()
            .unwrap()
            .contains("whittle.toml")
    );
    desk.run("test Tasks class --ref check.py")
        .exits(2)
        .says("--ref is for one task");
}

#[test]
fn strict_names_demand_the_tasks_own_files() {
    require!("gcc");
    let desk = contest();
    let using = |calls: &str| {
        let body =
            format!("int a = 0, b = 0; {calls} scanf(\"%d %d\", &a, &b); printf(\"%d\", a + b);");
        format!("#include <stdio.h>\nint main() {{ {body} }}")
    };
    let (read, write) = (
        r#"freopen("sum.inp", "r", stdin);"#,
        r#"freopen("SUM.OUT", "w", stdout);"#,
    );
    desk.write("class/a/sum.c", using(&[read, write].concat()))
        .write("class/a/MAX.c", max())
        .write("class/b/SUM.c", using(read))
        .write("class/c/SUM.c", using(write))
        .write("class/d/SUM_v2.c", using(&[read, write].concat()));
    assert_eq!(
        sheet(&desk, "Tasks class --out-of 1")[1..],
        ["a,1,1,2", "b,-,1,1", "c,-,1,1", "d,-,1,1"]
    );
    assert_eq!(
        sheet(&desk, "Tasks class --out-of 1 --strict-names")[1..],
        ["a,1,1,2", "b,-,0,0", "c,-,0,0", "d,-,-,"]
    );
    desk.run("test Tasks/SUM class --strict-names")
        .prints("must write its answer to SUM.OUT")
        .prints("must read its input from SUM.INP");
    let ran = desk
        .run("test Tasks class --strict-names --feedback pages")
        .prints("SUM_v2.c: left out, as it is not named SUM.c")
        .says("MAX: the tests name no files");
    assert!(!ran.stderr.contains("SUM: the tests name no f"), "{ran}");
    let page = desk.read("pages/d.html");
    assert!(
        page.contains("not named SUM.c") && page.contains("should be MAX"),
        "{page}"
    );
}

#[test]
fn only_what_changed_is_judged_again() {
    require!("gcc");
    let desk = contest();
    desk.write("class/an/SUM.c", sum())
        .write("class/an/MAX.c", "oops")
        .write(
            "class/chi.zip",
            zipped(&[
                ("SUM.c", printing("a").as_bytes()),
                ("MAX.c", max().as_bytes()),
            ]),
        );
    let all = ["an/MAX", "an/SUM", "chi/MAX", "chi/SUM"];
    let results = |flags| {
        desk.run(&format!("test Tasks/SUM class --json {flags}"))
            .json()["results"]
            .to_string()
    };
    assert_eq!(judged_anew(&desk, ""), all);
    assert_eq!(judged_anew(&desk, "--out-of 5 --lang vi --jobs 1"), [""; 0]);
    let first = results("--fresh");
    assert_eq!(
        results(""),
        first.replace("\"remembered\":false", "\"remembered\":true")
    );

    desk.write("class/an/MAX.c", max());
    assert_eq!(judged_anew(&desk, ""), ["an/MAX"]);
    desk.write("Tasks/SUM/Test2/SUM.OUT", "1");
    assert_eq!(judged_anew(&desk, ""), ["an/SUM", "chi/SUM"]);
    assert_eq!(
        sheet(&desk, "Tasks class")[1..],
        ["an,100,50,150", "chi,100,100,200"]
    );
    for flags in [
        "--fresh",
        "--time-limit 3s",
        "--memory-limit 99M",
        "--checker exact",
        "--compile-flags=-DX",
    ] {
        assert_eq!(judged_anew(&desk, flags), all, "{flags}");
    }
}

#[test]
fn no_result_outlives_a_file_that_it_rests_on() {
    require!("gcc", "python3");
    let desk = contest();
    let checker = "import sys, rule\nsys.exit(open(sys.argv[2]).read().strip() != rule.RIGHT)";
    desk.write(
        "class/an/MAX.c",
        format!("#include \"../../n.h\"\n{}", printing("N")),
    )
    .write("class/chi/MAX.c", printing("7"))
    .write("check.py", checker);
    for (printed, right, marks) in [(5, 5, "100"), (4, 5, "0"), (4, 4, "100")] {
        desk.write("n.h", format!("#define N {printed}\n"))
            .write("rule.py", format!("RIGHT = '{right}'"));
        let rows = sheet(&desk, "Tasks class --sandbox on --checker testlib:check.py");
        assert_eq!(rows[1], format!("an,{marks},-,{marks}"));
    }
}

#[cfg(unix)]
#[test]
fn after_ctrl_c_only_the_rest_is_judged() {
    require!("gcc", "kill");
    let desk = contest();
    let gate = desk.path("gate");
    let waiter = format!(
        "#include <unistd.h>\n{}",
        printing(&format!(
            "({{ while (access({gate:?}, 0)) usleep(999); a; }})"
        ))
    );
    desk.write("class/an/MAX.c", max())
        .write("class/chi/MAX.c", waiter);
    let flags = "--sandbox on --jobs 1 --time-limit 60s";
    let whittle = |arguments: &str| {
        let mut command = desk.whittle(&format!("test Tasks class {flags} {arguments}"));
        command.env("WHITTLE_CACHE_DIR", desk.path("cache"));
        command
    };
    let mut run = whittle("")
        .stderr(std::process::Stdio::null())
        .spawn()
        .unwrap();
    let is_kept = || {
        let mut found = walkdir::WalkDir::new(desk.path("cache/results"))
            .min_depth(2)
            .into_iter()
            .flatten();
        found.any(|it| it.file_name().len() == 64)
    };
    while !is_kept() {
        assert!(run.try_wait().unwrap().is_none());
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    desk.command("kill")
        .args(["-INT", &run.id().to_string()])
        .status()
        .unwrap();
    assert_eq!(run.wait().unwrap().code(), Some(130));
    desk.write("gate", "");
    let report = Ran::of(whittle("--json"), "").json();
    let remembered = [0, 1].map(|person| &report["results"][person]["tasks"][0]["remembered"]);
    assert_eq!(remembered, [true, false]);

    for entry in walkdir::WalkDir::new(desk.path("cache/results")).min_depth(2) {
        let path = entry.unwrap().into_path();
        let mut bytes = std::fs::read(&path).unwrap();
        *bytes.last_mut().unwrap() ^= 2;
        std::fs::write(path, bytes).unwrap();
    }
    assert!(
        !Ran::of(whittle("--json"), "")
            .stdout
            .contains("\"remembered\":true")
    );
}

#[cfg(unix)]
#[test]
fn a_fresh_run_that_is_cut_short_leaves_no_old_mark_on_a_later_task() {
    require!("gcc", "kill");
    use std::io::{BufRead, BufReader};
    let desk = contest();
    let gate = desk.path("gate");
    let waiter = printing(&format!(
        "({{ while (access({gate:?}, 0)) usleep(999); a; }})"
    ));
    desk.write("gate", "")
        .write(
            "class/an/bai/MAX_v2.c",
            format!("#include <unistd.h>\n{waiter}"),
        )
        .write("class/an/SUM.c", sum());
    let flags = "--sandbox on --time-limit 60s";
    assert_eq!(judged_anew(&desk, flags), ["an/MAX", "an/SUM"]);
    std::fs::remove_file(gate).unwrap();
    let mut run = (desk.whittle(&format!("test Tasks class {flags} --fresh")))
        .stderr(std::process::Stdio::piped())
        .spawn()
        .unwrap();
    // The warning of that file's name shows that the first task has begun.
    let mut said = BufReader::new(run.stderr.take().unwrap()).lines();
    assert!(said.any(|line| line.unwrap().contains("MAX_v2.c")));
    let mut kill = desk.command("kill");
    kill.args(["-INT", &run.id().to_string()]).status().unwrap();
    assert_eq!(run.wait().unwrap().code(), Some(130));
    desk.write("gate", "");
    assert_eq!(judged_anew(&desk, flags), ["an/MAX", "an/SUM"]);
}

const HOSTILE_NAMES: [&str; 4] = ["=1+1", "007", "<img src=x> & \"_x0041_\"", "Đỗ\u{1}"];

#[test]
fn an_independent_reader_finds_numbers_and_text_in_the_workbook() {
    require!("gcc", SYSTEM_PYTHON);
    let desk = contest();
    let python = |script: &str| {
        let mut command = desk.command(SYSTEM_PYTHON);
        command.args(["-c", script]);
        Ran::of(command, "")
    };
    if python("import openpyxl").code != Some(0) {
        return skip("python3-openpyxl is not installed");
    }
    for person in HOSTILE_NAMES {
        desk.write(&format!("class/{person}/SUM.c"), printing("a"));
    }
    let long = "=A[1]:".repeat(7);
    desk.write(&format!("Tasks/{long}/1.in"), "")
        .write(&format!("Tasks/{long}/1.out"), "");
    desk.run("test Tasks class --xlsx m.xlsx --out-of 2,5 --lang vi")
        .exits(1);
    let book = python(
        "import json, openpyxl\nbook = openpyxl.load_workbook('m.xlsx')\n\
         assert all(c.data_type != 'f' for s in book for r in s for c in r)\n\
         print(json.dumps([book.sheetnames, list(book.active.values), list(book['SUM'].values)]))",
    );
    let book: Value = book.exits(0).json();
    assert_eq!(
        book[0],
        json!([
            "Bảng điểm",
            format!("{}=", "=A_1__".repeat(5)),
            "MAX",
            "SUM"
        ])
    );
    assert_eq!(
        book[1][0],
        json!(["thí sinh", long, "MAX", "SUM", "tổng điểm"])
    );
    assert_eq!(
        book[1][1],
        json!(["=1+1", "không nộp", "không nộp", 1.25, 1.25])
    );
    assert_eq!([&book[1][3][0], &book[1][4][0]], ["007", "Đỗ\u{fffd}"]);
    let row = &book[2][1];
    assert_eq!(
        [&row[1], &row[2], &row[6], &row[7]],
        ["SUM.c", "WA", "AC", "WA"]
    );
    assert_eq!(sheet(&desk, "Tasks class")[1], "'=1+1,-,-,50,50");
}

/// With a problem folder whose one large test `an` fails, for a reason that a small one shows.
fn contest_with_a_spec() -> Desk {
    let desk = contest();
    desk.write(
        "Tasks/ADD/whittle.toml",
        "format = 1\nspec = 'a b: 1..9000'\nreference = 'right.c'",
    )
    .write("Tasks/ADD/right.c", sum())
    .write("class/an/ADD.c", printing("a > 776 ? 0 : a + b"))
    .write("class/an/SUM.c", "secret_of_an")
    .write("class/chi/SUM.c", printing("424242"));
    desk
}

#[test]
fn a_page_shows_its_owners_failures_and_nobody_elses() {
    require!("gcc", "python3");
    let desk = contest_with_a_spec();
    desk.write("Tasks/ADD/tests/1.in", "1 2\n")
        .write("Tasks/ADD/tests/2.out", "3\n")
        .write("class/chi/MAX.py", "1 / 0");
    let settings = desk.read("Tasks/ADD/whittle.toml") + "\ntests = 'tests'";
    desk.write("Tasks/ADD/whittle.toml", settings);
    for _ in ["judged", "remembered"] {
        desk.run("test Tasks class --feedback class/pages --shrink-time 5m")
            .exits(1)
            .says("ADD: 2.out: left out")
            .says("ADD: the problem's 1 test and ")
            .says("generated are used; with no subtasks, a mark is all or nothing");
        let [an, chi] = ["an", "chi"].map(|name| desk.read(&format!("class/pages/{name}.html")));
        assert!(
            an.contains("secret_of_an") && an.contains("\n777 1\n"),
            "{an}"
        );
        assert!(
            chi.contains("<mark>424242</mark>") && chi.contains("not handed in"),
            "{chi}"
        );
        assert!(!an.contains("424242") && !chi.contains("secret_of_an") && !chi.contains("777 1"));
        assert!(chi.contains("File &quot;MAX.py&quot;"), "{chi}");
        assert_eq!(desk.path("class/pages").read_dir().unwrap().count(), 2);
    }
    desk.write(
        "class/em/SUM.c",
        printing("printf(\"Nhập a, b: \") ? a + b : 0"),
    );
    desk.run("test Tasks/SUM class --feedback one --html one.html --out-of 10 --lang vi")
        .prints("0/10");
    assert!(desk.read("one/chi.html").contains("Sai kết quả"));
    assert!(desk.read("one/em.html").contains("không in lời nhắc"));
    assert!(desk.read("one.html").contains("Bảng điểm"));
}

#[test]
fn interactive_and_grader_tasks_take_part_and_their_programs_are_in_the_key() {
    require!("gcc", "python3");
    let desk = contest();
    let interactor = |factor: u32| {
        format!(
            "import sys\nn = int(open(sys.argv[1]).read())\nprint(n, 0, flush=True)\nsys.exit(42 if int(input()) == {factor} * n else 43)"
        )
    };
    let grader = |factor: u32| format!("int f(int);\n{}", printing(&format!("{factor} * f(a)")));
    for (task, key) in [
        ("TALK", "interactor = 'kattis:judge.py'"),
        ("CALL", "grader = 'grader.c'"),
    ] {
        desk.write(
            &format!("Tasks/{task}/whittle.toml"),
            format!("format = 1\ntests = 't'\n{key}"),
        )
        .write(&format!("Tasks/{task}/t/1.in"), "4321\n")
        .write(&format!("Tasks/{task}/t/1.ans"), "4321\n");
    }
    desk.write("class/an/TALK.c", printing("a"))
        .write("class/an/CALL.c", "int f(int a) { return a; }");
    for (factor, marks) in [(1, "an,100,-,-,100,200"), (2, "an,0,-,-,0,0")] {
        desk.write("Tasks/TALK/judge.py", interactor(factor))
            .write("Tasks/CALL/grader.c", grader(factor));
        assert_eq!(sheet(&desk, "Tasks class")[1], marks);
    }
    assert_eq!(judged_anew(&desk, "--feedback pages"), [""; 0]);
    let page = desk.read("pages/an.html");
    assert!(
        page.contains("The conversation") && page.contains("4321 0"),
        "{page}"
    );
}

/// Frames a page at a phone's width, and reports what the browser made of it.
const INSPECTOR: &str = r#"<iframe width="380" src="PAGE" onload="
    const page = contentDocument, root = page.documentElement;
    document.body.textContent = JSON.stringify({
        lang: root.lang, text: page.body.innerText, fits: root.scrollWidth <= root.clientWidth,
        foreign: page.querySelectorAll('img, script').length,
        styled: contentWindow.getComputedStyle(page.querySelector('.tag')).fontWeight,
    })"></iframe>"#;

#[test]
#[ignore = "slow"]
fn a_browser_shows_the_pages_with_every_name_as_text() {
    require!("gcc", "chromium");
    let desk = contest_with_a_spec();
    desk.write(
        &format!("class/{}/SUM.c", HOSTILE_NAMES[2]),
        printing("printf(\"<script>%0400d\", 1)"),
    );
    desk.run("test Tasks class --feedback vi --html vi/all.html --lang vi --shrink-time 5m")
        .exits(1);
    desk.run("test Tasks class --feedback en").exits(1);
    for (page, shown) in [
        ("vi/an.html", "Một test nhỏ hơn"),
        ("vi/all.html", "<img src=x> &"),
        ("en/_img src=x_ & __x0041__.html", "<script>000"),
    ] {
        desk.write("frame.html", INSPECTOR.replace("PAGE", page));
        let mut browser = desk.command("chromium");
        // Its own sandbox cannot start as root, which is how CI runs.
        browser
            .args([
                "--headless",
                "--no-sandbox",
                "--disable-gpu",
                "--disable-background-networking",
            ])
            .args([
                "--allow-file-access-from-files",
                "--user-data-dir=profile",
                "--dump-dom",
            ])
            .arg(desk.path("frame.html"));
        let dom = Ran::of(browser, "").exits(0).stdout;
        let body = dom
            .split_once("<body>")
            .unwrap()
            .1
            .split_once("</body>")
            .unwrap()
            .0;
        let seen: Value = serde_json::from_str(
            &body
                .replace("&lt;", "<")
                .replace("&gt;", ">")
                .replace("&amp;", "&"),
        )
        .unwrap();
        assert!(seen["text"].as_str().unwrap().contains(shown), "{seen}");
        assert_eq!(
            json!([seen["lang"], seen["fits"], seen["foreign"], seen["styled"]]),
            json!([&page[..2], true, 0, "700"]),
            "{page}"
        );
    }
}
