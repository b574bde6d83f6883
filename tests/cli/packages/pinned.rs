//! Which tests `pack` chooses is a promise. These hashes come from the first release:
//! add to them, and never change one.

use sha2::{Digest, Sha256};

use super::*;
use crate::support::require;

/// The start of a hash over each test's input, answer and subtask, in the package's order.
fn chosen(desk: &Desk, arguments: &str) -> String {
    desk.run(&format!("pack {arguments} --format plain --out p"))
        .exits(0);
    let mut hash = Sha256::new();
    for test in tests_in(desk, "p") {
        for file in ["input", "answer"] {
            hash.update(desk.read(&format!("p/{}", test[file].as_str().unwrap())));
        }
        hash.update(format!("{} {}", test["sample"], test["subtask"]));
    }
    String::from_iter(
        hash.finalize()[..8]
            .iter()
            .map(|byte| format!("{byte:02x}")),
    )
}

#[test]
fn a_built_in_gets_the_tests_of_the_first_release() {
    let desk = Desk::new();
    assert_eq!(chosen(&desk, "colour"), "e17bdfcc256eecf4");
    assert_eq!(chosen(&desk, "lights"), "b9d815059fc22a00");
    assert_eq!(chosen(&desk, "maze"), "3a36d19cb459a66e");
    assert_eq!(
        chosen(&desk, "tomek --seed 7 --count 20"),
        "64e32013d073b903"
    );
}

#[test]
fn a_spec_gets_the_tests_of_the_first_release() {
    let spec = "'n: 2..300; a[n]: -1e9..1e9; tree n { u v: edge }; s: string a-z 1..50'";
    assert_eq!(
        chosen(&Desk::new(), &format!("{spec} --ref cat")),
        "d1f5bfbaa985ce88"
    );
}

#[test]
fn a_folder_with_subtasks_gets_the_tests_of_the_first_release() {
    require!("g++");
    let nested = desk_with_sum(&nested_subtasks());
    assert_eq!(chosen(&nested, "sum"), "eb4e4bbfafb73df5");
    let apart = desk_with_sum(&(subtask("low", 40, "a <= 10") + &subtask("high", 60, "a >= 11")));
    assert_eq!(chosen(&apart, "sum --count 20"), "dc7aab3a9409f839");
}
