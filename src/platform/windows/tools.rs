//! Where installers put compilers and interpreters, without adding them to PATH.

use std::path::PathBuf;
use std::sync::LazyLock;

const PROGRAMS: &[&str] = &["ProgramFiles", "ProgramFiles(x86)"];
const DRIVE: &[&str] = &["SystemDrive"];
const EITHER: &[&str] = &["ProgramFiles", "ProgramFiles(x86)", "SystemDrive"];

/// Each pattern with the variables that may name its folder. Those with newer compilers come first.
const PLACES: [(&[&str], &str); 15] = [
    (DRIVE, "msys64/ucrt64/bin"),
    (DRIVE, "msys64/mingw64/bin"),
    (DRIVE, "msys64/clang64/bin"),
    (PROGRAMS, "CodeBlocks/MinGW/bin"),
    (PROGRAMS, "Embarcadero/Dev-Cpp/TDM-GCC-64/bin"),
    (DRIVE, "TDM-GCC-*/bin"),
    (DRIVE, "MinGW*/bin"),
    (EITHER, "Dev-Cpp/MinGW*/bin"),
    (DRIVE, "FPC/*/bin/*-win*"),
    (DRIVE, "lazarus/fpc/*/bin/*-win*"),
    (EITHER, "Themis/gcc/bin"),
    (EITHER, "Themis/FPC/bin/*-win*"),
    (&["LOCALAPPDATA"], "Programs/Python/Python3*"),
    (&["LOCALAPPDATA"], "Python/pythoncore-3*"),
    (EITHER, "Python3*"),
];

/// Those that exist here. They are searched after PATH.
pub fn tool_folders() -> &'static [PathBuf] {
    static FOUND: LazyLock<Vec<PathBuf>> = LazyLock::new(|| {
        let each = |(variables, pattern): (&'static [&str], &'static str)| {
            let homes = variables.iter().filter_map(|it| std::env::var(it).ok());
            homes.flat_map(move |home| matches(&home, pattern))
        };
        PLACES.into_iter().flat_map(each).collect()
    });
    &FOUND
}

/// The highest version first.
fn matches(home: &str, pattern: &str) -> Vec<PathBuf> {
    let pattern = format!("{}/{pattern}", glob::Pattern::escape(home)).replace('/', "\\");
    let any_case = glob::MatchOptions::default();
    let found = glob::glob_with(&pattern, any_case).into_iter().flatten();
    let mut found: Vec<_> = found.flatten().filter(|it| it.is_dir()).collect();
    found.sort_by(|a, b| natord::compare(&b.to_string_lossy(), &a.to_string_lossy()));
    found
}
