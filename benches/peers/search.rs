//! What a default search gets done, beside the last release.

use std::collections::HashSet;
use std::fs;

use whittle_generators::spec::SpecProblem;
use whittle_generators::{Problem, Recipe};

use crate::releases::{Build, Releases, print_rates, print_times};
use crate::workshop::{Search, Workshop, in_repository};

const ROUNDS: usize = 5;
const ONE_TEST: &str = "n: 1..2e5; a[n]: -1e9..1e9";
const MANY_TESTS: &str = "t: 1..1e4; repeat t { n: 1..2e5; a[n]: 1..1e9 }; sum n <= 2e5";

const SEEDS: usize = 6;
/// So far apart that no two searches share a seed.
const SEED_STEP: usize = 1_000_003;

pub fn rates(shop: &Workshop) {
    let Some(releases) = Releases::open_table(shop, "In a second") else {
        return;
    };
    // Two files, since a search may treat a program that is its own reference specially.
    let source = fs::read_to_string(in_repository("benches/peers/sums.c")).unwrap();
    shop.write("solution.c", &source);
    shop.write("reference.c", &format!("{source}// the reference\n"));
    let search = |build: Build, round: usize, arguments: &[&str]| {
        let seed = (round * SEED_STEP).to_string();
        let time = if round == 0 { "1s" } else { "4s" };
        let mut stress = build(&["stress", "--seed", &seed, "--time", time]);
        stress.args(arguments);
        let search = shop.search(stress);
        assert_eq!(search.verdict, "AC");
        search
    };

    let tiny_tests = releases.in_turns(ROUNDS, |build, round| {
        shop.write("hashes", "");
        let log = shop.path("hashes");
        let logger = shell_words::join(["reference.c", "many", log.to_str().unwrap()]);
        // The sandbox would keep the reference from its log.
        let flags = ["--ref", &logger, "--sandbox", "off"];
        let arguments = [&[MANY_TESTS, "solution.c many"][..], &flags].concat();
        let Search { seconds, .. } = search(build, round, &arguments);
        let hashes = fs::read(log).unwrap();
        hashes.chunks(8).collect::<HashSet<_>>().len() as f64 / seconds
    });
    print_rates(
        &format!("Distinct tests with n <= 8, on `{MANY_TESTS}`"),
        tiny_tests,
    );
    let rates = releases.in_turns(ROUNDS, |build, round| {
        let arguments = [ONE_TEST, "solution.c", "--ref", "reference.c"];
        let search = search(build, round, &arguments);
        let distinct = match search.repeated {
            Some(_) => search.inputs(),
            None => distinct_inputs(round * SEED_STEP, search.cases as usize),
        };
        [search.inputs(), distinct].map(|count| count / search.seconds)
    });
    for (column, name) in ["Runs", "Distinct inputs"].into_iter().enumerate() {
        let column = |rounds: &Vec<[f64; 2]>| rounds.iter().map(|it| it[column]).collect();
        print_rates(
            &format!("{name}, on `{ONE_TEST}`"),
            rates.each_ref().map(column),
        );
    }
}

/// Of so many seeds in a row, which give every release the same bytes.
fn distinct_inputs(first: usize, seeds: usize) -> f64 {
    let problem = SpecProblem::new(ONE_TEST).unwrap();
    let input = |seed| {
        problem
            .generate(&Recipe::default().with_seed(seed as u64))
            .unwrap()
    };
    let inputs: HashSet<_> = (first..first + seeds).map(input).collect();
    inputs.len() as f64
}

/// The faults of `fixtures/classics`, all of which seeds alone find.
pub fn classic_faults(shop: &Workshop) {
    let subject = format!("Mean time to the fault, from {SEEDS} seeds");
    let Some(releases) = Releases::open_table(shop, &subject) else {
        return;
    };
    let folders = fs::read_dir(in_repository("fixtures/classics")).unwrap();
    let mut folders: Vec<_> = folders.map(|entry| entry.unwrap().path()).collect();
    folders.sort();
    for folder in folders {
        let [spec, wrong, brute] =
            ["input.spec", "wrong.cpp", "brute.py"].map(|name| folder.join(name));
        let times = releases.in_turns(SEEDS, |build, round| {
            let seed = (round * SEED_STEP).to_string();
            let mut stress = build(&["stress", "--no-shrink", "--seed", &seed]);
            stress.args([&spec, &wrong]).arg("--ref").arg(&brute);
            let search = shop.search(stress);
            // A miss has no time to the fault.
            match &*search.verdict {
                "AC" => f64::INFINITY,
                _ => search.seconds,
            }
        });
        let means = times.map(|times| times.iter().sum::<f64>() / SEEDS as f64);
        print_times(&folder.file_name().unwrap().to_string_lossy(), means);
    }
}
