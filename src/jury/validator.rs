//! Whether an input keeps the problem's rules.

use anyhow::Result;

use super::Jury;
use super::official::{reason, said_no_plainly};
use crate::excerpt;
use crate::runner::{Ending, Job, Run};

impl Jury {
    pub fn can_validate(&self) -> bool {
        self.problem().is_some() || self.validator.is_some()
    }

    /// Why the input called `name` is not valid, if it is not.
    pub fn objection(
        &self,
        name: &str,
        input: &str,
        subtask: Option<&str>,
    ) -> Result<Option<String>> {
        match self
            .problem()
            .map(|problem| problem.validate(input, subtask))
        {
            Some(Err(error)) => Ok(Some(excerpt::point_at(name, input, &error))),
            _ => self.ask_validator(name, input, subtask),
        }
    }

    /// The external validator's objection alone.
    pub fn ask_validator(
        &self,
        name: &str,
        input: &str,
        subtask: Option<&str>,
    ) -> Result<Option<String>> {
        let Some(validator) = &self.validator else {
            return Ok(None);
        };
        let args: Vec<_> = subtask
            .iter()
            .flat_map(|name| ["--group", name])
            .map(String::from)
            .collect();
        let job = Job {
            input: input.as_bytes(),
            args: &args,
            ..Job::default()
        };
        let run = validator.run_expecting(&job, |run| finds_valid(run).is_some())?;
        let is_valid = finds_valid(&run).ok_or_else(|| validator.failure(&run))?;
        let validator = &validator.named.name;
        Ok((!is_valid)
            .then(|| format!("the validator {validator} rejects {name}: {}", reason(&run))))
    }
}

/// testlib exits 0 or 3, and Kattis 42 or 43, so a validator need not say which it follows.
fn finds_valid(run: &Run) -> Option<bool> {
    match run.ending {
        Ending::Exited(0 | 42) => Some(true),
        Ending::Exited(3 | 43) => Some(false),
        _ => said_no_plainly(run).then_some(false),
    }
}
