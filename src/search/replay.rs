//! The command that repeats a failure.

use std::path::Path;

use whittle_generators::Recipe;

/// What the user typed that a verdict depends on.
#[derive(Default)]
pub struct Invocation {
    /// `None` when it was left out.
    pub problem: Option<String>,
    pub flags: Vec<String>,
}

impl Invocation {
    /// By seed where there is one, else by the saved input. A `guessed` spec takes the place of
    /// PROBLEM, so that the command outlives a change of the samples.
    pub(super) fn replay(
        &self,
        guessed: Option<&str>,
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
        let head = [
            "whittle",
            command,
            guessed.or(self.problem.as_deref())?,
            solution,
        ]
        .map(String::from);
        Some(shell_words::join(
            head.iter().chain(&case).chain(&self.flags),
        ))
    }
}
