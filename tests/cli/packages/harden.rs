//! `pack --harden`.

use super::*;
use crate::support::require;

const SPEC: &str = "n: 1..40; a[n]: 0..1000000";

/// A sum with a bonus for 7301 then 4409, which seeds all but never give, and a dead line.
const RIGHT_C: &str = r#"#include <stdio.h>
int main(void) {
    int n, previous = -1;
    long long sum = 0;
    scanf("%d", &n);
    for (int i = 0; i < n; i++) {
        int a;
        scanf("%d", &a);
        if (previous + 7 == 7308)
            if (a - 9 == 4400)
                sum += 5;
        if (a > 5000000)
            puts("never");
        sum += a;
        previous = a;
    }
    printf("%lld\n", sum);
}
"#;

const RIGHT_PY: &str = "\
n = int(input())
best = 0
for a in map(int, input().split()):
    if a > best:
        best = a
    if a < 0:
        print('never')
print(best + n)
";

fn desk_with(reference: &str, source: &str, rest: &str) -> Desk {
    let desk = Desk::new();
    let keys = format!("format = 1\nspec = '{SPEC}'\nreference = '{reference}'\n{rest}");
    desk.write("p/whittle.toml", keys)
        .write(&format!("p/{reference}"), source);
    desk
}

fn survives(hardening: &Value, line: u32, to: &str) -> bool {
    let survivors = hardening["survivors"].as_array().unwrap();
    survivors
        .iter()
        .any(|it| it["line"] == line && it["to"] == to)
}

#[test]
fn a_rare_branch_gets_a_test_and_what_is_left_is_reported() {
    require!("gcc");
    let desk = desk_with("right.c", RIGHT_C, "harden = true\n");
    desk.write("wrong.c", RIGHT_C.replace("sum += 5;", ";"));
    let pack = "pack p --format plain --count 20 --kill wrong.c --cases 0";
    let usual = desk.run(&format!("{pack} --out usual --no-harden --json"));
    assert!(usual.exits(1).json()["hardening"].is_null());

    let report = desk
        .run(&format!("{pack} --out hard --json"))
        .exits(0)
        .json();
    let hardening = &report["hardening"];
    assert_eq!(tests_in(&desk, "hard").len(), 20);
    assert_eq!(hardening["unreached_lines"], serde_json::json!([13]));
    assert!(survives(hardening, 12, "a >= 5000000"), "{hardening}");
    // 40 numbers up to a million fit in an int.
    assert!(
        survives(hardening, 14, "sum, kept in an int"),
        "{hardening}"
    );
    assert!(!survives(hardening, 11, "") && !survives(hardening, 6, "i <= n"));

    desk.run("verify hard p")
        .exits(0)
        .prints("from hardening were checked");
    desk.write("p/right.c", desk.read("wrong.c"));
    desk.run("verify hard p")
        .exits(1)
        .prints("does not agree with the reference");
}

#[test]
fn lines_that_the_reference_prints_count_as_effort() {
    require!("gcc");
    let [one_line, many_lines] = ["' '", "'\\n'"].map(|filler| {
        let printing = format!(
            "static char text[60000]; __builtin_memset(text, {filler}, sizeof text - 1); puts(text);\n\
             printf("
        );
        let desk = desk_with("right.c", &RIGHT_C.replace("printf(", &printing), "");
        let ran = desk.run("pack p --format plain --count 2 --harden --out hard --json");
        ran.exits(0).json()["hardening"]["candidates"].as_u64().unwrap()
    });
    assert!(2 * many_lines < one_line, "{many_lines} and {one_line}");
}

#[test]
#[ignore = "slow"]
fn python_is_hardened_in_each_subtask_and_alike_on_any_number_of_jobs() {
    require!("python3");
    let subtasks = subtask("small", 30, "n <= 3") + &subtask("large", 70, "");
    let desk = desk_with("right.py", RIGHT_PY, &subtasks);
    for jobs in [1, 3] {
        desk.run(&format!(
            "pack p --harden --format plain --count 8 --jobs {jobs} --out {jobs}"
        ))
        .exits(0)
        .prints("No test reaches line 7 of right.py")
        .prints("a > best  ->  a >= best");
    }
    assert_eq!(manifest(&desk, "1"), manifest(&desk, "3"));
    let tests = tests_in(&desk, "1");
    let made_for = |name: &str| {
        tests
            .iter()
            .filter(|it| it["origin"]["subtask"] == name)
            .count()
    };
    // Two of the usual tests are the same, and the room that this leaves goes to the loosest.
    assert_eq!([made_for("small"), made_for("large")], [3, 5]);
    desk.run("verify 1").exits(0);
}

#[test]
fn a_problem_with_no_source_to_watch_is_hardened_by_its_answers() {
    let desk = Desk::new();
    desk.run("pack colour --harden --format plain --count 12 --out p")
        .exits(0)
        .says("by answers, bounds and hostile inputs alone");
    desk.run("verify p").exits(0);
}

#[test]
fn derived_tests_keep_to_the_validator() {
    require!("gcc");
    let rule = r#"#include <stdio.h>
int main(void) { int n, a; scanf("%d", &n); while (n--) if (scanf("%d", &a), a == 7301) return 43; return 42; }
"#;
    let desk = desk_with("right.c", RIGHT_C, "validator = 'rule.c'\n");
    desk.write("p/rule.c", rule);
    desk.run("pack p --harden --format plain --count 10 --out o")
        .exits(0);
    for test in tests_in(&desk, "o") {
        let input = desk.read(&format!("o/{}", test["input"].as_str().unwrap()));
        assert!(input.split_whitespace().all(|it| it != "7301"), "{input}");
    }
    desk.run("verify o p").exits(0);
}

/// It seeds itself from the clock, uses templates, lambdas and macros, and has a line, the one
/// with `wide`, whose mutant cannot compile.
const RIGHT_CPP: &str = r#"#include <algorithm>
#include <chrono>
#include <cstdio>
#include <map>
#include <random>
#include <vector>
#define rep(i, a, b) for (int i = (a); i < (b); i++)
using ll = long long;
constexpr int LIMIT = 2 * 20 + 1;
template <class T> struct Box { T value; bool operator<(const Box& o) const { return value < o.value; } };
struct Bits { ll wide : 40; };
int main() {
    std::mt19937 random(std::chrono::steady_clock::now().time_since_epoch().count());
    int n;
    scanf("%d", &n);
    std::vector<Box<ll>> a(n);
    std::map<int, std::pair<int, int>> last;
    ll squares[LIMIT + 1] = {};
    Bits bits{};
    rep(i, 0, n) scanf("%lld", &a[i].value), last[a[i].value].first = i;
    std::shuffle(a.begin(), a.end(), random);
    std::sort(a.begin(), a.end(), [](auto& x, auto& y) { return y < x; });
    rep(i, 0, n) squares[i + 1] = (squares[i] + a[i].value * a[i].value) % 1000000007;
    bits.wide += n;
    printf("%lld %d %lld\n", squares[n], (int)last.size(), (ll)bits.wide);
}
"#;

#[test]
#[ignore = "slow"]
fn cpp_gets_mutants_and_hostile_keys_and_the_same_tests_every_time() {
    require!("g++");
    let desk = desk_with("right.cpp", RIGHT_CPP, "");
    let pack = |jobs: u32| {
        let flags = format!("--harden --json --format plain --count 24 --jobs {jobs} --out {jobs}");
        desk.run(&format!("pack p {flags}")).exits(0).json()["hardening"].take()
    };
    let hardening = pack(1);
    assert_eq!(hardening["survivors"], pack(4)["survivors"]);
    assert_eq!(manifest(&desk, "1"), manifest(&desk, "4"));
    assert!(hardening["mutants"].as_u64().unwrap() > 15, "{hardening}");
    assert!(!survives(&hardening, 23, "int(a[i].value * a[i].value)"));
    let is_hostile = |test: &Value| test["origin"]["strategy"] == "monotone";
    assert!(tests_in(&desk, "1").iter().any(is_hostile));
}
