//! What both test programs use: sweeps of two lengths, and files of released hashes.

use std::collections::BTreeSet;
use std::path::Path;

/// Makes two tests of a function that takes a count: a short one, and a long one for the slow set.
macro_rules! sweep {
    ($($name:ident: $short:expr, $long:expr;)+) => {$(
        mod $name {
            #[test]
            fn briefly() {
                super::$name($short);
            }

            #[test]
            #[ignore = "slow: the whole sweep"]
            fn in_full() {
                super::$name($long);
            }
        }
    )+};
}

/// Compares `text` with a file under `tests/`. `entries` lists the hashes of either, each with
/// what it is of. `UPDATE_GOLDEN=1` writes new entries, and never changes or drops an old one.
pub fn assert_golden(file: &str, text: &str, entries: fn(&str) -> BTreeSet<String>) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests")
        .join(file);
    let (released, now) = (
        entries(&std::fs::read_to_string(&path).unwrap()),
        entries(text),
    );
    let lost: Vec<_> = released.difference(&now).collect();
    assert!(lost.is_empty(), "released bytes have changed: {lost:#?}");
    match std::env::var_os("UPDATE_GOLDEN") {
        Some(_) => std::fs::write(path, text).unwrap(),
        None => assert!(
            released == now,
            "{file} lacks entries; run with UPDATE_GOLDEN=1"
        ),
    }
}
