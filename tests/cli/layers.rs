//! The modules of `src/` keep to the layers that `docs/architecture.md` lists.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use regex_lite::Regex;
use walkdir::WalkDir;

const MOST_LOOSE_FILES: usize = 5;

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// The first cell of each row in the page's table of layers, top first.
fn layers() -> Vec<String> {
    let page = fs::read_to_string(root().join("docs/architecture.md")).unwrap();
    let section = page.split("\n## ").find(|it| it.starts_with("Layers"));
    let row = Regex::new(r"(?m)^\| `(\w+)(/|\.rs)`").unwrap();
    let rows = row.captures_iter(section.unwrap());
    rows.map(|row| row[1].to_owned()).collect()
}

/// The top-level modules that a file names. `depth` is how many `super`s lead from it to the crate.
fn imports(source: &str, depth: usize) -> BTreeSet<String> {
    let code = Regex::new(r"(?m)//.*$").unwrap().replace_all(source, "");
    // One more `super` is needed from within `mod tests`.
    let (code, tests) = code.split_once("mod tests {").unwrap_or((&code, ""));
    let mut found = BTreeSet::new();
    for (text, depth) in [(code, depth), (tests, depth + 1)] {
        let path = format!(r"\b(?:crate::|(?:super::){{{depth}}})(\w+|\{{[^;]*)");
        for path in Regex::new(&path).unwrap().captures_iter(text) {
            let heads = Regex::new(r"(?:^\{?|,)\s*(\w+)").unwrap();
            let inner = Regex::new(r"::\{[^{}]*\}").unwrap();
            let list = inner.replace_all(&path[1], "");
            found.extend(heads.captures_iter(&list).map(|head| head[1].to_owned()));
        }
    }
    found
}

fn sources() -> impl Iterator<Item = PathBuf> {
    let files = WalkDir::new(root().join("src")).into_iter();
    files
        .map(|entry| entry.unwrap().into_path())
        .filter(|path| path.extension().is_some_and(|it| it == "rs"))
}

/// An order with no import upward has no cycle.
#[test]
fn a_module_imports_only_those_below_it() {
    let layers = layers();
    for path in sources() {
        let within = path.strip_prefix(root().join("src")).unwrap();
        let top = Path::new(within.iter().next().unwrap()).file_stem();
        let own = layers.iter().position(|layer| top.unwrap() == &**layer);
        let own = own.unwrap_or_else(|| panic!("{within:?} is in no layer"));
        let depth = within.iter().count() - usize::from(within.ends_with("mod.rs"));
        for import in imports(&fs::read_to_string(&path).unwrap(), depth) {
            assert!(
                !layers[..own].contains(&import),
                "{within:?} imports {import}, which is above it"
            );
        }
    }
}

#[test]
fn every_way_to_write_an_import_is_seen() {
    let source = "use crate::{a, b::{x, y}, c::Z};\nuse super::super::d;\nuse super::e;\n\
                  fn f() { crate::g::h(); } // crate::i";
    assert_eq!(
        Vec::from_iter(imports(source, 2)),
        ["a", "b", "c", "d", "g"]
    );
}

#[test]
fn few_files_lie_loose() {
    let loose = sources().filter(|path| path.parent().unwrap() == root().join("src"));
    assert!(loose.count() <= MOST_LOOSE_FILES);
}

#[test]
fn only_the_platform_knows_the_system() {
    let system =
        Regex::new(r"\b(libc|nix|rustix|signal_hook|landlock|windows_sys|os::(unix|fd|windows))::")
            .unwrap();
    for path in sources().filter(|path| !path.starts_with(root().join("src/platform"))) {
        let source = fs::read_to_string(&path).unwrap();
        assert_eq!(system.find(&source).map(|it| it.as_str()), None, "{path:?}");
    }
}
