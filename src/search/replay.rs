//! The command that repeats a failure.

use std::path::Path;

use whittle_generators::Recipe;

use crate::files;
use crate::platform::shell;
use crate::problem::parse_spec;

/// What the user typed that a verdict depends on.
#[derive(Default)]
pub struct Invocation {
    /// `None` when it was left out.
    pub problem: Option<String>,
    pub flags: Vec<String>,
}

impl Invocation {
    /// By seed where there is one, else by the saved input. A `guessed` spec takes the place of
    /// PROBLEM, so that the command outlives a change of the samples; but a package stays, for its
    /// reference and its checker.
    pub(super) fn replay(
        &self,
        guessed: Option<&str>,
        is_package: bool,
        solution: &str,
        recipe: Option<&Recipe>,
        saved: Option<&Path>,
    ) -> Option<String> {
        let (command, case) = match recipe {
            // The subtask is among the flags already.
            Some(recipe) => (
                "replay",
                Recipe {
                    subtask: None,
                    ..recipe.clone()
                }
                .flags(),
            ),
            None => ("shrink", vec![saved?.display().to_string()]),
        };
        let (problem, spec) = match guessed {
            Some(spec) if is_package => {
                (self.problem.as_deref()?, vec!["--spec".into(), spec.into()])
            }
            _ => (guessed.or(self.problem.as_deref())?, Vec::new()),
        };
        let head = ["whittle", command, problem, solution].map(String::from);
        let words = head.iter().chain(&case).chain(&spec).chain(&self.flags);
        Some(shell::join(words.map(|word| {
            spec_in_a_file(word, saved).unwrap_or_else(|| word.clone())
        })))
    }
}

/// A spec that would not survive this system's shells is kept beside the saved input.
fn spec_in_a_file(word: &str, saved: Option<&Path>) -> Option<String> {
    if shell::can_quote(word) || parse_spec(word).is_err() {
        return None;
    }
    let path = saved?.with_file_name(format!("{}.spec", &files::hash(word.as_bytes())[..8]));
    files::write(&path, word.as_bytes()).ok()?;
    Some(path.display().to_string())
}
