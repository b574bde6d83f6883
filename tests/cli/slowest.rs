//! `whittle slowest`, and the shrinking of timeouts. A slow program here never ends, and a sound
//! one has a limit that no load can bring it near.

use crate::support::{Desk, require};

const ARRAY: &str = "'n: 1..20000; a[n]: 1..1e9'";

/// Runs for ever if `is_slow` holds after the array has been read.
fn stalling(before: &str, is_slow: &str) -> String {
    format!(
        "#include <stdio.h>\nint n, count, a[20000];\nint main(void) {{\n\
         scanf(\"%d\", &n); for (int i = 0; i < n; i++) scanf(\"%d\", a + i);\n\
         {before}\nfor (volatile int slow = {is_slow}; slow;) {{}}\nputs(\"0\");\n}}\n"
    )
}

#[test]
fn a_hostile_timeout_is_saved_and_can_be_replayed() {
    require!("gcc");
    let desk = Desk::new();
    let counting = "for (int i = 1; i < n; i++) count += a[i] % 10007 == 0 && a[i] > a[i - 1];";
    desk.write("table.c", stalling(counting, "count > n - 5 && n > 2000"));
    let command = format!("slowest {ARRAY} table.c --time-limit 100ms --time 10m --seed 1 --json");
    let result = desk.run(&command).exits(1).result();
    assert_eq!(
        (&result["verdict"], &result["strategy"]),
        (&"TLE".into(), &"table-10007".into())
    );
    assert!(result["cpu_ms"].as_u64() >= Some(100), "{result}");
    let curve = result["curve"].as_array().unwrap();
    assert_eq!(
        (&curve[0]["size"], &curve[0]["stopped"]),
        (&1250.into(), &false.into())
    );
    assert_eq!(curve.last().unwrap()["label"], "n = 20000");
    let saved = result["saved"].as_str().unwrap();
    desk.run(&format!("validate {ARRAY} {saved}")).exits(0);
    let replay = result["replay"].as_str().unwrap();
    desk.run(replay.strip_prefix("whittle ").unwrap())
        .exits(1)
        .prints("Time limit");
}

#[test]
fn a_sound_program_passes_however_short_the_time() {
    require!("gcc");
    let desk = Desk::new();
    desk.write("sound.c", stalling("", "0"))
        .write("broken.c", "int main( {");
    let ran = desk
        .run(&format!(
            "slowest {ARRAY} sound.c --time 1ms --seed 1 --jobs 1 --where 'n <= 77' --json"
        ))
        .exits(0);
    let result = ran.result();
    assert!(
        result["verdict"] == "AC" && result["cpu_ms"].is_u64(),
        "{ran}"
    );
    assert!(
        desk.read(result["saved"].as_str().unwrap())
            .starts_with("77\n")
    );
    desk.run(&format!("slowest {ARRAY} sound.c broken.c --time 100ms"))
        .exits(1)
        .prints("sound.c: Within the limit")
        .prints("CPU time")
        .prints("broken.c: Compil");
}

#[test]
fn a_climb_reaches_a_shape_that_no_strategy_has_and_scales_it_up() {
    require!("gcc");
    let desk = Desk::new();
    let source = "#include <stdio.h>\nchar s[30001];\nint main(void) {\nscanf(\"%s\", s);\n\
                  volatile long steps = 0;\n\
                  for (int i = 0; s[i]; i++) for (int j = i; s[j] == 'q'; j++) steps++;\n\
                  while (steps > 50000000) {}\n}\n";
    desk.write("runs.c", source);
    desk.run("slowest 's: string a-z 1..30000' runs.c --time-limit 200ms --time 10m --seed 1")
        .exits(1)
        .prints("len(s) = 30000");
}

#[test]
fn a_generator_and_a_built_in_are_problems_too() {
    require!("python3");
    let desk = Desk::new();
    desk.write(
        "gen.py",
        "import sys\nprint(sys.argv[2], int(sys.argv[1]) % 2)\n",
    );
    desk.write(
        "odd.py",
        "n, odd = map(int, input().split())\nwhile n == 5000 and odd: pass\n",
    );
    desk.run("slowest 'gen.py {seed} {size}' odd.py --size 5000 --time-limit 200ms --time 10m")
        .exits(1)
        .says("--spec");
    desk.write("idle.py", "input()\n");
    desk.run("slowest lights idle.py --time 100ms")
        .exits(0)
        .prints("Within the limit");
}

#[test]
fn a_crash_is_not_passed_over_in_silence() {
    require!("gcc");
    let desk = Desk::new();
    desk.write("always.c", stalling("return 3;", "0"));
    let result = desk
        .run(&format!("slowest {ARRAY} always.c --time 100ms --json"))
        .exits(1)
        .result();
    assert_eq!(result["verdict"], "RE");
    desk.write(
        "equal.c",
        stalling("if (a[0] == 1000000000) return 3;", "0"),
    );
    let report = desk
        .run(&format!(
            "slowest {ARRAY} equal.c --time 1ms --seed 1 --jobs 2 --json"
        ))
        .json();
    assert_eq!(report["warnings"][0]["kind"], "failure", "{report}");
    assert_eq!(report["results"][0]["verdict"], "AC");
}

#[test]
fn a_hang_in_a_long_input_is_shrunk_to_what_it_needs() {
    require!("gcc");
    let desk = Desk::new();
    let counting = "for (int i = 0; i < n; i++) count += a[i] == 777;";
    desk.write("hang.c", stalling(counting, "count >= 3"));
    let values = (0..3000).map(|at| if at % 1000 == 500 { 777 } else { 1000 + at });
    let values = Vec::from_iter(values.map(|value| value.to_string()));
    desk.write("big.in", format!("3000\n{}\n", values.join(" ")));
    let command =
        format!("shrink {ARRAY} hang.c big.in --time-limit 100ms --shrink-time 10m --json");
    assert_eq!(
        desk.run(&command).exits(1).result()["input"],
        "3\n777 777 777\n"
    );
}
