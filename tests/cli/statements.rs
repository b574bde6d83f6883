//! Statements in packages and in booklets, read back as a PDF reader sees them.

use std::fs;

use crate::support::{Desk, Ran, require};

/// Two pixels: an opaque red one, and a clear one.
const PNG: &[u8] = b"\x89PNG\x0d\x0a\x1a\x0a\x00\x00\x00\x0dIHDR\x00\x00\x00\x02\x00\x00\x00\x01\
    \x08\x06\x00\x00\x00\xf4\x22\x7f\x8a\x00\x00\x00\x0f\
    IDAT\x78\x9c\x63\xf8\xcf\xc0\x00D\x0c\x0c\x00\x0c\xfc\x01\xff\x5c\xfd\x14\x95\x00\x00\x00\x00IEND\xaeB\x60\x82";
const SVG: &str = r#"<svg xmlns="http://www.w3.org/2000/svg" width="90" height="30"><rect width="90" height="30" fill="blue"/></svg>"#;

const FORMULAS: &str = r"# Math

Tower: $2^{2^k}$ and product: $2^{2k}$. Then $\frac{1}{2n}$, $\frac{n}{2}k$ and $\binom{n}{k}$.
";

const HOSTILE: &str = r##"# A & B: 50% "off" <b>#1</b> \input{x} a_b

It costs $5 and 100% of $6. #read("/etc/passwd") @x // y ] Keep $x % 2 = 0$ then $\input{secret}$.

![lost](a.png) [link](http://example.invalid/a_b#c)

| a | b |
|---|--:|
| 1 | `"#` |
"##;

/// Writes a problem that needs no program: its one sample and its one test have answers.
fn problem(desk: &Desk, folder: &str, keys: &str, statements: &[(&str, &str)]) {
    let mut config = format!(
        "format = 1\nsamples = 'samples'\ntests = 'tests'\nchecker = 'lines'\n{keys}\n[statements]\n"
    );
    for (name, text) in statements {
        config += &format!("{} = '{name}'\n", &name[..2]);
        desk.write(&format!("{folder}/{name}"), text);
    }
    for (name, text) in [
        ("whittle.toml", config.as_str()),
        ("samples/1.in", "123 456\n"),
        ("samples/1.ans", "579\n"),
        ("tests/1.in", "1 2\n"),
        ("tests/1.ans", "3\n"),
    ] {
        desk.write(&format!("{folder}/{name}"), text);
    }
}

fn desk_with(name: &str, statement: &str) -> Desk {
    let desk = Desk::new();
    problem(&desk, "p", "", &[(name, statement)]);
    desk
}

fn without_typst(desk: &Desk, arguments: &str) -> Ran {
    let mut command = desk.whittle(arguments);
    command.env("WHITTLE_TYPST", "");
    Ran::of(command, "")
}

fn pack(desk: &Desk, format: &str) -> Ran {
    without_typst(desk, &format!("pack p --format {format} --out {format}")).exits(0)
}

/// What one of Poppler's tools prints, with single spaces.
fn poppler(desk: &Desk, tool: &str, arguments: &[&str]) -> String {
    let mut command = desk.command(tool);
    command.args(arguments);
    let ran = Ran::of(command, "").exits(0);
    assert_eq!(ran.stderr, "");
    Vec::from_iter(ran.stdout.split_whitespace()).join(" ")
}

#[track_caller]
fn assert_holds(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no {part:?} in {text}");
    }
}

fn text_of(desk: &Desk, pdf: &str) -> String {
    poppler(desk, "pdftotext", &["-raw", pdf, "-"])
}

#[test]
fn the_plain_pdf_keeps_each_formulas_meaning_and_warns() {
    require!("pdftotext");
    let desk = desk_with("en.md", FORMULAS);
    pack(&desk, "cms").says("warning: the formulas in statement/statement.pdf are not typeset");
    let text = text_of(&desk, "cms/statement/statement.pdf").replace(' ', "");
    assert_holds(&text, &["22^kand", ":22k.", "1/(2n),(n/2)kandbinom(n,k)"]);

    let ran = pack(&desk_with("en.md", "No formula."), "cms");
    assert!(!ran.stderr.contains("typeset"), "{ran}");
}

#[test]
fn text_stays_text_in_tex() {
    let desk = desk_with("en.md", HOSTILE);
    pack(&desk, "kattis")
        .says("the picture a.png is left out: there is no such file")
        .says(r"$\input{secret}$ has an unknown command");
    let tex = desk.read("kattis/problem_statement/problem.en.tex");
    let (_, tex) = tex.split_once('\n').unwrap();
    assert_holds(
        tex,
        &[
            r"Keep $x \% 2 = 0$ then",
            r"\href{http://example.invalid/a_b\#c}{link}",
            r"{|l|r|}",
        ],
    );
    assert!(
        !tex.contains(r"\input") && !tex.replace(r"\%", "").contains('%'),
        "{tex}"
    );
    pack(&desk, "plain");
    assert_holds(
        &desk.read("plain/statement/statement.en.md"),
        &[r"$x \% 2 = 0$"],
    );
}

#[test]
fn pictures_reach_every_kind_of_statement() {
    require!("pdfimages");
    let statement =
        "# S\n\n![Two piles](piles.svg)\n\n<center>\n<img src=\"hình/Đỏ 1.png\">\n</center>\n";
    let desk = desk_with("en.md", statement);
    desk.write("p/piles.svg", SVG).write("p/hình/Đỏ 1.png", PNG);
    pack(&desk, "plain");
    let page = desk.read("plain/statement/statement.en.md");
    let red = page
        .split("![](")
        .nth(1)
        .unwrap()
        .split(')')
        .next()
        .unwrap();
    assert!(
        red.starts_with("Do-1-") && page.contains("![Two piles](piles.svg)"),
        "{page}"
    );
    pack(&desk, "kattis").says("piles.svg is in the package, but TeX cannot show it");
    pack(&desk, "polygon").says("lacks piles.svg");
    for folder in [
        "plain/statement",
        "kattis/problem_statement",
        "polygon/statements/english",
    ] {
        assert_eq!(desk.read(&format!("{folder}/piles.svg")), SVG);
        assert_eq!(fs::read(desk.path(folder).join(red)).unwrap(), PNG);
    }
    let included = format!("\\textwidth]{{{red}}}");
    assert_holds(
        &desk.read("kattis/problem_statement/problem.en.tex"),
        &[&included, "Two piles"],
    );
    poppler(
        &desk,
        "pdfimages",
        &["polygon/statements/english/problem.pdf", "found"],
    );
    let pixels = fs::read(desk.path("found-000.ppm")).unwrap();
    assert!(pixels.ends_with(&[255, 0, 0, 255, 255, 255]), "{pixels:?}");
}

#[test]
fn a_statement_reads_nothing_outside_its_problem() {
    let outside = Desk::new();
    outside.write("out.png", PNG);
    let absolute = outside.path("out.png").display().to_string();
    for (name, text) in [
        ("en.md", format!("![](../out.png) ![]({absolute})")),
        (
            "en.tex",
            format!(
                r"\includegraphics{{../out.png}} \includegraphics{{{absolute}}} \input{{../out}}"
            ),
        ),
    ] {
        let desk = desk_with(name, &text);
        desk.write("out.png", PNG).write("out.tex", "SECRET");
        pack(&desk, "plain").says("../out.png is left out: it lies outside");
        let manifest = desk.read("plain/whittle-manifest.json");
        assert!(
            !manifest.contains(".png") && !manifest.contains("out.tex"),
            "{manifest}"
        );
        assert!(
            !desk
                .read("plain/statement/statement.en.md")
                .contains("SECRET")
        );
    }
}

#[test]
fn a_tex_or_a_pdf_statement_is_taken_as_it_is() {
    require!("pdftotext");
    let tex = "\\problemname{Sum}\n% why\nAdd \\emph{them}: \\input{more}\n\\includegraphics[width=2cm]{img/red}\n\
               \\section*{Input}\n\\odd Two numbers.\n";
    let desk = desk_with("en.tex", tex);
    desk.write("p/more.tex", "$a+b$.")
        .write("p/img/red.png", PNG);
    let ran = pack(&desk, "kattis");
    assert!(!ran.stderr.contains("converted"), "{ran}");
    assert_eq!(desk.read("kattis/problem_statement/problem.en.tex"), tex);
    assert!(desk.path("kattis/problem_statement/img/red.png").is_file());
    assert_eq!(desk.read("kattis/problem_statement/more.tex"), "$a+b$.");
    pack(&desk, "polygon").says(r"Whittle does not know \odd");
    assert_eq!(desk.read("polygon/statements/english/problem.tex"), tex);
    let pdf = "polygon/statements/english/problem.pdf";
    assert_holds(
        &text_of(&desk, pdf),
        &["Sum", "Add them: a + b.", "Two numbers."],
    );

    let pdf = fs::read(desk.path(pdf)).unwrap();
    problem(&desk, "p", "", &[("en.pdf", "")]);
    without_typst(&desk, "pack p --format cms --out cms")
        .exits(2)
        .says("is no PDF");
    desk.write("p/en.pdf", &pdf);
    pack(&desk, "cms");
    assert_eq!(
        fs::read(desk.path("cms/statement/statement.pdf")).unwrap(),
        pdf
    );
    pack(&desk, "hydro");
    assert!(
        desk.read("hydro/problem_en.md")
            .contains("PDF.](file://statement.en.pdf)")
    );
    desk.run("import hydro back").exits(0);
    for copy in ["hydro/additional_file", "back/statement"] {
        assert_eq!(
            fs::read(desk.path(copy).join("statement.en.pdf")).unwrap(),
            pdf
        );
    }
}

#[test]
fn a_page_is_read_back_without_its_additions_and_keeps_its_credit() {
    for name in ["en.md", "vi.md"] {
        let desk = Desk::new();
        problem(
            &desk,
            "p",
            "source = 'Cup #1'",
            &[(name, "# Sum\n\nAdd.\n")],
        );
        pack(&desk, "plain");
        desk.run("import plain back").exits(0);
        let page = desk.read(&format!("back/statement/statement.{name}"));
        assert_eq!(
            Vec::from_iter(page.split_whitespace()),
            ["#", "Sum", "Add."]
        );
        assert!(
            desk.read("back/whittle.toml")
                .contains("source = \"Cup #1\"")
        );
    }
}

#[test]
fn an_interactive_sample_is_its_conversation_or_is_left_out() {
    require!("python3", "pdftotext");
    let desk = Desk::new();
    let keys = "format = 1\nsamples = 'samples'\ntests = 'tests'\ninteractor = 'kattis:talk.py'\n\
                [statements]\nen = 'en.md'\n";
    desk.write("p/en.md", "# Talk\n")
        .write(
            "p/talk.py",
            "print('ping', flush=True)\nexit(42 if input() == 'pong' else 43)",
        )
        .write("p/right.py", "input()\nprint('pong', flush=True)")
        .write("p/samples/1.in", "hidden\n")
        .write("p/tests/1.in", "other\n")
        .write("p/whittle.toml", keys);
    let booklet = || without_typst(&desk, "booklet p --out b.pdf").exits(0);
    booklet().says("leaves out sample 1");
    assert!(!text_of(&desk, "b.pdf").contains("hidden"));
    pack(&desk, "hydro")
        .says("leaves out sample 1")
        .prints("with 1 sample");
    assert!(!desk.read("hydro/problem_en.md").contains("hidden"));
    pack(&desk, "kattis");
    assert_eq!(desk.read("kattis/data/sample/01.interaction"), "");

    let right = "[[solutions]]\nfile = 'right.py'\nverdict = 'AC'\n";
    desk.write("p/whittle.toml", format!("{keys}{right}"));
    booklet();
    let text = text_of(&desk, "b.pdf");
    assert_holds(&text, &["ping", "pong"]);
    assert!(!text.contains("hidden"), "{text}");
}

fn contest() -> Desk {
    let desk = Desk::new();
    let vietnamese = "# To\u{302}\u{309}ng\n\nTính $a + b$.\n\n## Dữ liệu vào\n\nHai số.";
    let keys = "time-limit = '1.5s'\nio = 'TONG.INP,TONG.OUT'";
    problem(
        &desk,
        "c/2",
        keys,
        &[("en.md", FORMULAS), ("vi.md", vietnamese)],
    );
    problem(&desk, "c/10", "", &[("en.md", HOSTILE)]);
    desk
}

#[track_caller]
fn assert_is_the_vietnamese_booklet(desk: &Desk) {
    let text = text_of(desk, "b.pdf");
    let (cover, rest) = text.split_once("Bài 1. Tổng").expect(&text);
    assert_holds(
        cover,
        &["Vòng #1", "Tổng quan bài thi", "TONG.INP", "1.5 s"],
    );
    let (first, second) = rest.split_once("Bài 2. A & B: 50% \"off\"").expect(&text);
    assert_holds(first, &["Dữ liệu vào Hai số.", "123 456", "579"]);
    assert_holds(
        second,
        &[r#"#read("/etc/passwd") @x // y ]"#, r"$\input{secret}$"],
    );
}

const BOOKLET: &str = "booklet c --out b.pdf --lang vi --title 'Vòng #1'";

#[test]
fn a_contest_makes_one_booklet_even_without_typst() {
    require!("pdftotext");
    let desk = contest();
    without_typst(&desk, BOOKLET)
        .exits(0)
        .prints("Wrote b.pdf: 2 problems.")
        .says("10 has no statement in vi, so it is in en")
        .says("install typst");
    assert_is_the_vietnamese_booklet(&desk);

    let mut broken = desk.whittle(BOOKLET);
    broken.env("WHITTLE_TYPST", desk.path("missing"));
    Ran::of(broken, "")
        .exits(0)
        .says("is set without typst, which failed");
    let ran = desk.run("booklet 'n: 1..9' --out b.pdf");
    ran.exits(2).says("it has no statement");
}

#[test]
#[ignore = "needs typst"]
fn typst_sets_a_booklet_the_same_each_time() {
    require!("typst", "pdftotext");
    let desk = contest();
    let print = || {
        let ran = desk.run(BOOKLET).exits(0);
        assert!(!ran.stderr.contains("typst"), "{ran}");
        fs::read(desk.path("b.pdf")).unwrap()
    };
    assert_eq!(print(), print());
    assert_is_the_vietnamese_booklet(&desk);
}

#[test]
#[ignore = "needs typst"]
fn typst_sets_every_kind_of_formula_and_picture() {
    require!("typst", "pdffonts");
    let desk = Desk::new();
    desk.copy_fixture("examples/statement", "p");
    let ran = desk.run("pack p --format domjudge --out o").exits(0);
    assert!(
        !ran.stderr.contains("problem.pdf") && !ran.stderr.contains("TeX"),
        "{ran}"
    );
    assert_holds(
        &poppler(&desk, "pdffonts", &["o/problem.pdf"]),
        &["NewCMMath"],
    );
    assert_holds(
        &desk.read("o/problem_statement/problem.en.tex"),
        &["{piles-svg.png}"],
    );
    assert!(
        fs::read(desk.path("o/problem_statement/piles-svg.png"))
            .unwrap()
            .starts_with(b"\x89PNG")
    );

    let mut statement = String::new();
    for first in PIECES.split_whitespace() {
        for second in PIECES.split_whitespace() {
            statement += &format!("${first} {second}$ ");
        }
        statement += &format!("$$\\frac{{{first}}}{{{first}}}^{{{first}}}$$\n\n");
    }
    let ran = desk_with("en.md", &statement).run("booklet p --out b.pdf");
    assert_eq!(ran.exits(0).stderr, "");
}

/// Each pair of these must be sound Typst, whatever stands next to what.
const PIECES: &str = r#"x 12.5 , ; " ( ] | ' % / {} {_1} \, \max \sum_i \text{"ệ\#} \mathbb{R} \not= \sqrt[3]{} \binom{}{k} \vec{v} \left.x\right\} \underbrace{a}_b \begin{cases}&\\a\end{cases} \begin{aligned}a&=b\end{aligned}"#;
