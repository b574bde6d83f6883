//! Cases per second on `lights` with N <= 5 and a right solution.
//!
//! The peers get a native generator and reference, and the interpreter itself in place of any
//! shim. Nobody's compile time is counted; Whittle's start-up is.

use std::time::Duration;

use crate::releases::{Build, Releases, print_rates};
use crate::workshop::{Search, Workshop, in_repository};

pub const SPEC: &str = "n: 1..16; a[n][n]: 0..1; b[n][n]: 0..1";

/// Each tool is measured this many times, in turn, for about this long.
pub const ROUNDS: usize = 3;
pub const ROUND: Duration = Duration::from_secs(3);
/// Two releases differ by little more than the noise.
const RELEASE_ROUNDS: usize = 7;

const BASH_LOOP: &str = r#"for ((seed = 1; seed <= $2; seed++)); do
    ./generator $seed > in && "$1" < in > out && ./reference < in > ans && cmp -s out ans || exit 1
done"#;

pub struct Work {
    pub name: &'static str,
    /// What follows `whittle stress`.
    pub ours: Vec<String>,
    /// The executable that the peers run.
    pub theirs: &'static str,
}

pub fn compare(shop: &Workshop) {
    let stressed = std::env::var("STRESSED")
        .ok()
        .or_else(|| which::which("stressed").ok()?.to_str().map(str::to_owned));
    if stressed.is_none() {
        println!(
            "No `stressed` to compare with: run `cargo install stressed --version 1.1.2`, or set STRESSED.\n"
        );
    }
    println!("| Work | Whittle | stressed | bash loop | Against stressed | Against bash |");
    println!("|---|--:|--:|--:|--:|--:|");
    for work in prepare(shop) {
        our_rate(shop, &work, &["--cases", "1"]);
        shop.wait_for_background_builds();
        let by_stressed = |stressed: &str, cases: &str| {
            shop.run(
                stressed,
                &[
                    "--no-progress",
                    "-s",
                    "./generator",
                    "-c",
                    "./reference",
                    "-n",
                    cases,
                    work.theirs,
                ],
            )
        };
        let rounds: [[f64; 3]; ROUNDS] = std::array::from_fn(|_| {
            [
                our_rate(shop, &work, &["--time", &format!("{}s", ROUND.as_secs())]),
                stressed.as_ref().map_or(f64::NAN, |stressed| {
                    their_rate(|cases| by_stressed(stressed, cases))
                }),
                their_rate(|cases| {
                    shop.run("bash", &["-c", BASH_LOOP, "loop", work.theirs, cases])
                }),
            ]
        });
        let [ours, peer, bash] =
            [0, 1, 2].map(|tool| median(rounds.map(|round| round[tool]).into()));
        let row = format!(
            "{ours:.0} | {peer:.0} | {bash:.0} | {:.1}x | {:.1}x",
            ours / peer,
            ours / bash
        );
        println!(
            "| {} | {} |",
            work.name,
            row.replace("NaNx", "-").replace("NaN", "-")
        );
    }
}

/// The peers' rate is the same for both builds, so this is also the ratio of their ratios to it.
pub fn beside_the_release(shop: &Workshop) {
    let Some(releases) = Releases::open_table(shop, "Cases a second") else {
        return;
    };
    let budget = ["--time", &format!("{}s", ROUND.as_secs())];
    for work in prepare(shop) {
        let searches = releases.in_turns(RELEASE_ROUNDS, |build, _| {
            search(build, shop, &work, &budget)
        });
        let rates = |count: fn(&Search) -> f64| {
            let rate = |search: &Search| count(search) / search.seconds;
            searches.each_ref().map(|it| it.iter().map(rate).collect())
        };
        // The peers and the first release run a repeated input again, and count it.
        print_rates(work.name, rates(|it| it.cases + it.derived));
        print_rates("The same, less the repeats skipped", rates(Search::inputs));
    }
}

/// Builds what the peers need, and lists the work that the installed tools allow.
pub fn prepare(shop: &Workshop) -> Vec<Work> {
    let solution = |name: &str| in_repository(&format!("fixtures/lights/solutions/{name}"));
    let (cpp, reference) = (
        in_repository("benches/peers/lights.cpp"),
        solution("right.cpp"),
    );
    shop.run(
        "gcc",
        &[
            "-O2",
            &in_repository("benches/peers/generator.c"),
            "-o",
            "generator",
        ],
    );
    shop.run("g++", &["-O2", &reference, "-o", "reference"]);
    shop.run("g++", &["-O2", &cpp, "-o", "native"]);
    let work = |name, ours: &[&str], theirs| Work {
        name,
        ours: ours.iter().map(|&word| word.to_owned()).collect(),
        theirs,
    };
    let mut list = vec![
        work("C++ source", &["lights", &cpp], "./native"),
        work(
            "Dynamically linked C++ executable",
            &["lights", "./native"],
            "./native",
        ),
        work(
            "A spec, with a C++ reference",
            &[SPEC, &cpp, "--ref", &reference],
            "./native",
        ),
    ];
    if which::which("python3").is_ok() {
        let python =
            shop.output(&mut shop.command("python3", &["-c", "import sys; print(sys.executable)"]));
        let script = std::fs::read_to_string(solution("right.py")).unwrap();
        shop.write("python", &format!("#!{python}{script}"));
        list.push(work(
            "Python",
            &["lights", &solution("right.py")],
            "./python",
        ));
    }
    if which::which("javac").is_ok() {
        shop.run("javac", &["-d", ".", &solution("Right.java")]);
        shop.write("java", "#!/bin/sh\nexec java -XX:+UseSerialGC Right\n");
        list.push(work("Java", &["lights", &solution("Right.java")], "./java"));
    }
    list
}

fn our_rate(shop: &Workshop, work: &Work, budget: &[&str]) -> f64 {
    let search = search(&|arguments| shop.whittle(arguments), shop, work, budget);
    search.inputs() / search.seconds
}

fn search(build: Build, shop: &Workshop, work: &Work, budget: &[&str]) -> Search {
    let mut stress = build(&["stress", "--size", "1..5", "--seed", "1"]);
    stress.args(&work.ours).args(budget);
    let search = shop.search(stress);
    assert_eq!(search.verdict, "AC");
    search
}

/// A short trial says how many cases fill a round.
pub fn their_rate(run: impl Fn(&str) -> Duration) -> f64 {
    const TRIAL: f64 = 10.0;
    let cases = (TRIAL * ROUND.div_duration_f64(run(&TRIAL.to_string()))).ceil();
    cases / run(&cases.to_string()).as_secs_f64()
}

pub fn median(mut figures: Vec<f64>) -> f64 {
    figures.sort_by(f64::total_cmp);
    figures[figures.len() / 2]
}
