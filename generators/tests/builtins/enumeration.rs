use std::collections::HashSet;

use whittle_checkers::builtin::tomek::{Board, Boards};
use whittle_generators::Recipe;

use crate::{parsed, problem, recipe};

#[test]
fn small_sizes_are_listed_once_each_from_the_smallest() {
    let sets = [
        ("maze", "", 32_001, "all 32,001 mazes with N <= 4"),
        ("maze", "4", 32_000, "all 32,000 mazes with N = 4"),
        (
            "lights",
            "",
            262_404,
            "all 262,404 pairs of grids with N <= 3",
        ),
        ("colour", "", 100_000, "every k from 1 to 100,000"),
        (
            "colour",
            "999999990..2e9",
            11,
            "every k from 999,999,990 to 1,000,000,000",
        ),
    ];
    for (name, size, count, description) in sets {
        let problem = problem(name);
        let set = problem.enumerate(&recipe(0, "", size)).unwrap();
        assert_eq!((set.count(), &*set.describe()), (count, description));
        let inputs: Vec<_> = (0..count).map(|index| set.input(index)).collect();
        assert!(
            inputs
                .iter()
                .all(|input| problem.validate(input, None).is_ok())
        );
        assert!(inputs.is_sorted_by_key(|input| problem.measure(input).scale));
        assert_eq!(inputs.iter().collect::<HashSet<_>>().len() as u64, count);
    }
}

#[test]
fn a_set_out_of_reach_is_refused_with_its_count() {
    let sets = [
        ("maze", "3..5", "230,400,000,000 mazes"),
        ("maze", "25", "about 10^690 mazes"),
        ("lights", "1..4", "4,294,967,296 pairs"),
        ("colour", "1..1e9", "1,000,000,000 values"),
    ];
    for (name, size, count) in sets {
        let refusal = problem(name)
            .enumerate(&recipe(0, "", size))
            .err()
            .unwrap()
            .0;
        assert!(
            refusal.contains(count) && refusal.contains("--size"),
            "{refusal}"
        );
    }
    assert!(
        problem("lights")
            .enumerate(&recipe(0, "sparse", ""))
            .is_err()
    );
}

#[test]
#[ignore = "slow: prints and reads 61 million boards"]
fn every_legal_tomek_board_is_listed_once() {
    let set = problem("tomek").enumerate(&Recipe::default()).unwrap();
    assert_eq!(
        set.describe(),
        "all 61,089,795 legal boards, 1000 to a file"
    );
    let key = |board: Board| ((board.x | board.o).count_ones(), board.t, board.x, board.o);
    let (mut last, mut count) = (None, 0);
    for board in (0..set.count()).flat_map(|index| parsed::<Boards>(&set.input(index)).0) {
        assert!(last < Some(key(board)));
        last = Some(key(board));
        count += 1;
    }
    assert_eq!(count, 61_089_795);

    let short_files = problem("tomek").enumerate(&recipe(0, "", "1..7")).unwrap();
    assert_eq!(short_files.count(), 8_727_114);
    let seven = parsed::<Boards>(&short_files.input(500)).0;
    assert_eq!(seven, parsed::<Boards>(&set.input(3)).0[500..507]);
}
