use super::*;
use crate::support::require;

#[test]
fn a_pack_report_shows_verdicts_coverage_and_warnings() {
    require!("g++");
    let desk = desk_with_sum(&nested_subtasks());
    desk.write("wrong.cpp", printing("a > 10 ? 0 : a + b"));
    desk.run("pack sum --format plain --out p --count 3 --kill wrong.cpp --report r.html")
        .exits(0);
    let page = desk.read("r.html");
    assert_eq!(page.matches(r#"class="cell "#).count(), 6);
    for part in [
        "small (30)",
        "wrong.cpp",
        r#"class="cell WA""#,
        "<h2>Coverage",
        "123 456",
        "--seed",
    ] {
        assert!(page.contains(part), "{part}");
    }
}

#[test]
fn test_and_stress_reports_draw_the_cases() {
    require!("g++");
    let desk = Desk::new();
    let wrong = "lights @/lights/solutions/never_impossible.cpp --report r.html";
    desk.run(&format!("test {wrong}")).exits(1);
    assert!(desk.read("r.html").matches("<svg").count() > 40);
    desk.run(&format!("stress {wrong} --seed 1 --cases 500"))
        .exits(1);
    let page = desk.read("r.html");
    assert!(
        page.contains("<svg")
            && page.contains("whittle replay lights")
            && page.contains("Expected")
    );
}

#[test]
fn users_text_stays_text_and_the_page_needs_no_other_file() {
    require!("g++");
    let desk = Desk::new();
    let attack = "<script>alert(1)</script>";
    for test in ["<img src=a>", "<img src=b>"] {
        desk.write(&format!("<b>/{test}.in"), attack)
            .write(&format!("<b>/{test}.out"), attack);
    }
    desk.write(
        "\"><img>.cpp",
        format!("#include <cstdio>\nint main() {{ puts(\"</pre>{attack}\"); }}"),
    );
    desk.run("test '<b>' '\"><img>.cpp' --report r.html")
        .exits(1);
    let page = desk.read("r.html");
    for markup in ["<script", "<img", "<link", "<h1><b>", "://"] {
        assert!(!page.contains(markup), "{markup}");
    }
    for text in ["&lt;script&gt;", "all answers are equal", "are the same"] {
        assert!(page.contains(text), "{text}");
    }
}
