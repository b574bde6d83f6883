//! The workbook and the pages, as other programs read them.

use serde_json::{Value, json};

use super::*;
use crate::support::{Ran, require, skip};

/// Debian's, which sees the packages that apt installs.
const SYSTEM_PYTHON: &str = "/usr/bin/python3";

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
