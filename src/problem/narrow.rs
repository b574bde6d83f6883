//! `--where`: bounds that hold for one run.

use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use whittle_generators::Problem;

use super::{Setup, Stage};
use crate::files::excerpt;

pub struct Narrowing {
    condition: String,
    /// What a generator's output is still read by. The condition then only filters.
    pub wide: Arc<dyn Problem>,
}

impl Setup {
    pub fn narrow(&mut self, condition: &str, subtask: Option<&str>) -> Result<()> {
        // A draft's first stage keeps to what the samples show, which a hunch seldom does.
        let widest = self.drafted.as_ref().and_then(|it| it.stages().pop());
        let wide = widest.map(|stage| stage.problem).or(self.problem.clone());
        let wide =
            wide.context("--where narrows a spec; describe the generator's output with --spec")?;
        let narrow = narrowed(&*wide, condition)?;
        if let Some(name) = subtask {
            let has = |problem: &dyn Problem| problem.subtasks().iter().any(|it| it.name == name);
            ensure!(
                has(&*narrow) || !has(&*wide),
                "no input of subtask {name} meets --where"
            );
        }
        self.problem = Some(narrow);
        self.narrowing = Some(Narrowing {
            condition: condition.to_owned(),
            wide,
        });
        Ok(())
    }

    /// `None` if no input of this stage meets the condition.
    pub fn narrowed(&self, stage: Stage) -> Option<Stage> {
        let Some(narrowing) = &self.narrowing else {
            return Some(stage);
        };
        let problem = narrowed(&*stage.problem, &narrowing.condition).ok()?;
        Some(Stage { problem, ..stage })
    }
}

fn narrowed(problem: &dyn Problem, condition: &str) -> Result<Arc<dyn Problem>> {
    let narrow = problem.narrowed(condition).context(
        "--where narrows a spec, and a built-in problem has none; try --size, --strategy or --subtask",
    )?;
    let narrow =
        narrow.map_err(|error| anyhow!(excerpt::point_at("--where", condition, &error)))?;
    Ok(narrow.into())
}
