//! Whose work is whose, and what one bad file may cost.

use serde_json::Value;

use super::*;
use crate::support::require;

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
