//! Checks a package against its manifest, and makes its seeded tests again.

use std::path::Path;

use anyhow::{Context, Result};
use whittle_generators::Refusal;

use super::{design, record};
use crate::files::hash;
use crate::jury::Jury;
use crate::parallel;
use crate::problem::Setup;
use crate::testset::manifest::{self, ListedTest, Manifest, Provenance};
use crate::testset::{Files, TestSet};

pub struct Verification {
    files: Files,
    pub manifest: Manifest,
    /// Each says how the package differs from its manifest.
    pub faults: Vec<String>,
}

impl Verification {
    /// Checks every hash.
    pub fn open(path: &Path) -> Result<Self> {
        let read = || -> Result<Self> {
            let files = Files::open(path)?.narrowed_to_problem(&[manifest::NAME])?;
            let manifest = Manifest::read(&files)?;
            let mut faults = Vec::new();
            for (path, expected) in manifest.hashes() {
                match files.hash(path) {
                    Ok(Some(found)) if found == expected => {}
                    Ok(Some(_)) => faults.push(format!("{path} has changed")),
                    Ok(None) => faults.push(format!("{path} is missing")),
                    Err(error) => faults.push(format!("{error:#}")),
                }
            }
            let listed = manifest.tests.len();
            if let (true, Ok(set)) = (faults.is_empty(), TestSet::open(path))
                && set.tests.len() != listed
            {
                faults.push(format!(
                    "it has {} tests, and the manifest lists {listed}",
                    set.tests.len()
                ));
            }
            Ok(Self {
                files,
                manifest,
                faults,
            })
        };
        read().with_context(|| format!("cannot verify {}", path.display()))
    }

    /// The problem, as far as the manifest holds it.
    pub fn setup(&self) -> Result<Option<Setup>> {
        let setup = self.manifest.problem.as_ref().map(record::setup);
        setup.transpose().context("in the manifest's problem")
    }

    pub fn unlisted(&self) -> Vec<&str> {
        self.manifest.unlisted(&self.files)
    }

    /// How many tests were made again. Answers are compared too, if the jury can give them.
    pub fn regenerate(&mut self, jury: &Jury, jobs: usize) -> Result<usize> {
        let mut seeded = Vec::new();
        for test in &self.manifest.tests {
            seeded.extend(test.origin.recipe().map(|recipe| (test, recipe)));
        }
        let faults = parallel::map(jobs, &seeded, |(test, recipe)| {
            let input = match jury.generator.generate(recipe) {
                Err(error) if error.is::<Refusal>() => None,
                input => Some(design::with_newline(input?)),
            };
            match input.filter(|input| hash(input.as_bytes()) == test.input_sha256) {
                Some(input) => self.answer_fault(jury, test, &input),
                None => Ok(Some(format!(
                    "{} is not what {} gives",
                    test.input, test.origin
                ))),
            }
        })?;
        self.faults.extend(faults.into_iter().flatten());
        Ok(seeded.len())
    }

    /// No seed gives the tests that hardening derived, so they are validated as they stand, and
    /// their answers compared. Returns how many there are.
    pub fn check_derived(&mut self, jury: &Jury, jobs: usize) -> Result<usize> {
        let is_derived = |test: &&ListedTest| matches!(test.origin, Provenance::Derived { .. });
        let derived = Vec::from_iter(self.manifest.tests.iter().filter(is_derived));
        let faults = parallel::map(jobs, &derived, |test| {
            let Some(file) = self.files.find(&test.input)? else {
                return Ok(None);
            };
            let input = String::from_utf8_lossy(&file.read()?).into_owned();
            match (jury.validator).objection(&test.input, &input, test.origin.subtask())? {
                None => self.answer_fault(jury, test, &input),
                objection => Ok(objection),
            }
        })?;
        self.faults.extend(faults.into_iter().flatten());
        Ok(derived.len())
    }

    fn answer_fault(&self, jury: &Jury, test: &ListedTest, input: &str) -> Result<Option<String>> {
        let Some(answer) = design::answer(jury, input)? else {
            return Ok(None);
        };
        if hash(&answer) == test.answer_sha256 {
            return Ok(None);
        }
        // Another reference may give another answer that is just as right.
        let Some(packed) = self.files.find(&test.answer)? else {
            return Ok(None);
        };
        let complaint = jury
            .checker
            .check(input.as_bytes(), &packed.read()?, Some(&answer))?;
        Ok(complaint.map(|it| {
            format!(
                "{} does not agree with the reference: {}",
                test.answer, it.message
            )
        }))
    }
}
