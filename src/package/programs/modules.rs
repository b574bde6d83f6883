//! Makes one file of a Python program and the modules that lie beside it.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use regex_lite::Regex;

use super::read_source;

/// A program that imports none stays as it is.
pub fn written_in(path: &Path) -> Result<String> {
    let program = read_source(path)?;
    let (mut sources, mut wanted) = (BTreeMap::new(), imports("", &program));
    while let Some(stem) = wanted.pop() {
        let names = [format!("{stem}/__init__.py"), format!("{stem}.py")];
        let is_module = |name: &String| {
            let file = path.with_file_name(name);
            file.is_file() && file != path
        };
        if let Some(name) = names.into_iter().find(is_module)
            && !sources.contains_key(&name)
        {
            let source = read_source(&path.with_file_name(&name))?;
            wanted.extend(imports(&name, &source));
            sources.insert(name, source);
        }
    }
    if sources.is_empty() {
        return Ok(program);
    }
    sources.insert(String::new(), program);
    // A JSON object of strings is also a Python one.
    let literal = serde_json::to_string_pretty(&sources)?;
    Ok(include_str!("modules.py").replacen("{}", &literal, 1))
}

/// The paths, without an ending, of all that the source in `file` may import.
fn imports(file: &str, source: &str) -> Vec<String> {
    let statement =
        r"(?m)(?:^|[;:])[ \t]*(?:from[ \t]+(\.*)([\w.]*)[ \t]+)?import\b[ \t]*(\([^)]*\)|[^\n;#]*)";
    let statement = Regex::new(statement).expect("the pattern is valid");
    let is_word =
        |it: &&str| !it.is_empty() && it.chars().all(|it| it.is_alphanumeric() || it == '_');
    let (source, mut stems) = (source.replace("\\\n", " "), Vec::new());
    for found in statement.captures_iter(&source) {
        let part = |index| found.get(index).map_or("", |it| it.as_str());
        let mut package = Vec::from_iter(file.split('/'));
        package.truncate(match part(1).len() {
            0 => 0,
            dots => package.len().saturating_sub(dots),
        });
        let names = part(3).trim_matches(['(', ')']).split([',', '\n']);
        for name in names.filter_map(|it| it.split_whitespace().next()) {
            let mut words = package.clone();
            for word in part(2).split('.').chain(name.split('.')).filter(is_word) {
                words.push(word);
                stems.push(words.join("/"));
            }
        }
    }
    stems
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_form_of_import_is_seen() {
        let source =
            "import a as x, b.c; from d import *\ntry: from ..e import (f,\n g)\n# import h\n";
        let stems = ["a", "b", "b/c", "d", "p/e", "p/e/f", "p/e", "p/e/g"];
        assert_eq!(imports("p/q/r.py", source), stems);
    }
}
