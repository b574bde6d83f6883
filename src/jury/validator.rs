//! Whether an input keeps the problem's rules.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use anyhow::{Result, anyhow};
use whittle_generators::Problem;

use super::attempt::is_exhausted;
use super::official::{Appointer, Official, Role, reason, said_no_plainly};
use super::{Attempt, JuryError, Reply};
use crate::files::{self, excerpt};
use crate::program::{Ending, Job, Run};

/// The problem's own rules, and then the user's program.
pub struct Validator {
    pub(super) problem: Option<Arc<dyn Problem>>,
    pub(super) program: Option<Arc<Official>>,
    /// testlib built on Windows takes no other line end. Known once an input has been accepted.
    pub(super) wants_crlf: Arc<OnceLock<bool>>,
}

impl Validator {
    pub(super) fn new(appointer: &Appointer) -> Self {
        let named = appointer.setup.validator.as_ref();
        Self {
            problem: appointer.setup.problem.clone(),
            program: named.map(|named| Arc::new(appointer.appoint(Role::Validator, named))),
            wants_crlf: Arc::default(),
        }
    }

    pub fn has_rules(&self) -> bool {
        self.problem.is_some() || self.program.is_some()
    }

    /// The valid input that a user's file holds.
    pub fn read(&self, name: &str, bytes: &[u8], subtask: Option<&str>) -> Result<String> {
        let input = self.tidy(name, bytes)?;
        match self.objection(name, &input, subtask)? {
            Some(objection) => Err(anyhow!(objection)),
            None => Ok(input),
        }
    }

    /// A file in the problem's own layout, however it was saved.
    pub fn tidy(&self, name: &str, bytes: &[u8]) -> Result<String> {
        let text = files::decode(name, bytes)?;
        match &self.problem {
            Some(problem) => problem
                .tidy(&text)
                .map_err(|error| anyhow!(excerpt::point_at(name, &text, &error))),
            None => Ok(text),
        }
    }

    /// Why the input called `name` is not valid, if it is not.
    pub fn objection(
        &self,
        name: &str,
        input: &str,
        subtask: Option<&str>,
    ) -> Result<Option<String>> {
        match self
            .problem
            .as_ref()
            .map(|problem| problem.validate(input, subtask))
        {
            Some(Err(error)) => Ok(Some(excerpt::point_at(name, input, &error))),
            _ => self.ask_program(name, input, subtask),
        }
    }

    /// The external validator's objection alone.
    pub fn ask_program(
        &self,
        name: &str,
        input: &str,
        subtask: Option<&str>,
    ) -> Result<Option<String>> {
        self.ask(name, input, subtask, Attempt::default())?
            .required()
    }

    pub fn ask(
        &self,
        name: &str,
        input: &str,
        subtask: Option<&str>,
        attempt: Attempt,
    ) -> Result<Reply<Option<String>>> {
        let Some(validator) = &self.program else {
            return Ok(Reply::Given(None));
        };
        let args: Vec<_> = subtask
            .iter()
            .flat_map(|name| ["--group", name])
            .map(String::from)
            .collect();
        let run_with = |crlf: bool| {
            let input = match crlf {
                true => Cow::Owned(input.replace('\n', "\r\n")),
                false => Cow::Borrowed(input),
            };
            let job = Job {
                args: &args,
                ..attempt.under(validator.limits.time).job(input.as_bytes())
            };
            let run = validator
                .run_expecting(&job, |run| finds_valid(run).is_some() || is_exhausted(run))?;
            if finds_valid(&run) == Some(true) {
                self.wants_crlf.get_or_init(|| crlf);
            }
            anyhow::Ok(run)
        };
        let known = self.wants_crlf.get().copied();
        let mut run = run_with(known == Some(true))?;
        if known.is_none() && misses_a_line_end(&run) {
            run = Some(run_with(true)?)
                .filter(|it| !misses_a_line_end(it))
                .unwrap_or(run);
        }
        if is_exhausted(&run) {
            return Ok(Reply::Beyond(JuryError(
                validator.failure(&run).to_string(),
            )));
        }
        let is_valid = finds_valid(&run).ok_or_else(|| validator.failure(&run))?;
        let validator = &validator.named.name;
        let objection = || format!("the validator {validator} rejects {name}: {}", reason(&run));
        Ok(Reply::Given((!is_valid).then(objection)))
    }
}

fn misses_a_line_end(run: &Run) -> bool {
    finds_valid(run) == Some(false) && reason(run).contains("Expected EOLN")
}

/// testlib exits 0 or 3, and Kattis 42 or 43, so a validator need not say which it follows.
fn finds_valid(run: &Run) -> Option<bool> {
    match run.ending {
        Ending::Exited(0 | 42) => Some(true),
        Ending::Exited(3 | 43) => Some(false),
        _ => said_no_plainly(run).then_some(false),
    }
}
