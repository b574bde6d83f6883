//! Small interactive cases beside a bash loop over two FIFOs, and one long conversation beside the
//! same two programs on bare pipes. Nobody's compile time is counted; Whittle's start-up is.

use std::process::Stdio;
use std::time::Instant;

use crate::throughput::{ROUND, ROUNDS, median, their_rate};
use crate::workshop::{Workshop, in_repository};

const EXCHANGES: u32 = 100_000;

/// Whittle runs no input twice, so a number that the judge ignores keeps them from running out.
/// With n fixed, every tool's conversations are as long, however it draws its numbers.
const SPEC: &str = "n: 100..100, x: 1..n, salt: 1..1e9";

const BASH_LOOP: &str = r#"rm -f up down && mkfifo up down
for ((seed = 1; seed <= $1; seed++)); do
    ./numbers $seed > in
    ./guess < down > up &
    ./judge in > down < up && wait $! || exit 1
done"#;

pub fn compare(shop: &Workshop) {
    let source = |name: &str| in_repository(&format!("benches/peers/interactive/{name}"));
    let (judge, guess) = (source("judge.cpp"), source("guess.cpp"));
    shop.run("g++", &["-O2", &judge, "-o", "judge"]);
    shop.run("g++", &["-O2", &guess, "-o", "guess"]);
    shop.run("gcc", &["-O2", &source("generator.c"), "-o", "numbers"]);
    std::fs::create_dir_all(shop.path("long")).unwrap();
    shop.write("long/1.in", &format!("0 {EXCHANGES}\n"));
    let whittle = |words: &[&str]| {
        let mut command = shop.whittle(words);
        command.args([&guess, "--interactor", &judge]);
        command
    };
    let our_rate = |budget: [&str; 2]| {
        let mut stress = whittle(&["stress", SPEC, "--seed", "1", "--no-learn"]);
        stress.args(budget);
        let search = shop.search(stress);
        assert_eq!(search.verdict, "AC");
        search.inputs() / search.seconds
    };
    our_rate(["--cases", "1"]);

    let rounds: [[f64; 4]; ROUNDS] = std::array::from_fn(|_| {
        [
            our_rate(["--time", &format!("{}s", ROUND.as_secs())]),
            their_rate(|cases| shop.run("bash", &["-c", BASH_LOOP, "loop", cases])),
            shop.time(&mut whittle(&["test", "long", "--time-limit", "20s"]))
                .as_secs_f64(),
            seconds_on_bare_pipes(shop),
        ]
    });
    let [ours, bash, long, bare] =
        [0, 1, 2, 3].map(|figure| median(rounds.map(|round| round[figure]).into()));
    println!("| Work | Whittle | Peer | Ratio |\n|---|--:|--:|--:|");
    println!(
        "| Small C++ cases a second, beside a bash loop over two FIFOs | {ours:.0} | {bash:.0} | {:.1}x as fast |",
        ours / bash
    );
    println!(
        "| {EXCHANGES} exchanges under `test`, beside bare pipes | {long:.2} s | {bare:.2} s | {:.2}x the time |",
        long / bare
    );
}

fn seconds_on_bare_pipes(shop: &Workshop) -> f64 {
    let started = Instant::now();
    let mut guess = shop.command("./guess", &[]);
    let guess = guess.stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut guess = guess.spawn().unwrap();
    let mut judge = shop.command("./judge", &["long/1.in"]);
    judge.stdin(guess.stdout.take().unwrap());
    judge.stdout(guess.stdin.take().unwrap());
    assert!(judge.status().unwrap().success() && guess.wait().unwrap().success());
    started.elapsed().as_secs_f64()
}
