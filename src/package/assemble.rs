//! Gathers a problem's tests, statements and programs into a [`Package`].

use anyhow::Result;

use super::candidates::{self, Role, is_built_in};
use super::design::{self, Brief, Design};
use super::formats::{Format, Tree};
use super::harden::Hardening;
use super::model::Package;
use super::task::ShippedTask;
use super::{convert, gather, record, samples, scores, subtasks};
use crate::event::{Concern, Progress};
use crate::grade::margin::Advice;
use crate::judge;
use crate::jury::Jury;
use crate::problem::Materials;
use crate::program::{BuildOptions, Named};
use crate::testset::{Task, TestSet, manifest};
use crate::verdict::Verdict;

pub struct Request {
    pub brief: Brief,
    pub format: Format,
    /// Whether it is for a problem folder, which holds every kind of task.
    pub is_import: bool,
    /// Wrong programs besides the problem's own.
    pub kill: Vec<Named>,
    /// How many seeds to try against the wrong programs that the tests let through.
    pub cases: u64,
    pub hardens: bool,
    pub options: BuildOptions,
}

impl Request {
    pub fn of_import(brief: Brief, options: BuildOptions) -> Self {
        Self {
            brief,
            format: Format::Plain,
            is_import: true,
            kill: Vec::new(),
            cases: 0,
            hardens: false,
            options,
        }
    }
}

pub struct Assembly {
    pub package: Package,
    /// Each names a solution that did not fare as it should.
    pub surprises: Vec<String>,
    /// Every solution, the shipped ones and the others.
    pub programs: Vec<Named>,
    pub time_advice: Option<Advice>,
    pub hardening: Option<Hardening>,
}

/// `materials` hold a built-in's files, so they must outlive [`Assembly::programs`].
pub fn assemble(jury: &Jury, materials: &Materials, request: &Request) -> Result<Assembly> {
    let setup = &jury.setup;
    let mut candidates = candidates::list(jury, materials, request);
    // A built-in's solutions are known, and building them would take far longer than all the rest.
    let mut tried: Vec<_> = candidates
        .iter_mut()
        .filter(|it| !is_built_in(jury) || it.role == Role::Killed)
        .collect();
    let programs: Vec<_> = tried.iter().map(|it| it.named.clone()).collect();
    let entries = judge::enter(jury, &programs, &request.options, request.brief.jobs)?;
    let (mut design, surprises, hardening) =
        candidates::try_out(jury, materials, request, &mut tried, &entries)?;
    let right = (tried.iter().zip(&entries)).find(|(it, _)| it.verdict == Some(Verdict::Accepted));
    let task = ShippedTask::examine(jury, &design, right.and_then(|(_, entry)| entry.ready()))?;
    if !request.is_import {
        task.ensure_fits(request.format)?;
    }
    // A package's time limit is its jury's.
    let time_advice = match setup.tests {
        Some(_) => None,
        None => candidates::time_advice(jury, &design, &tried, &entries)?,
    };
    let mut validators = gather::validators(jury)?;
    validators.extend(convert::validators(jury, &design, request)?);
    // The reference of a task that is not batch may only work out the answer file.
    let is_batch = setup.task == Task::Batch;
    candidates
        .retain(|it| is_batch || it.role != Role::StandIn || it.verdict == Some(Verdict::Accepted));
    if request.format == Format::Kattis {
        design = with_copies(jury, design);
    }

    if !setup.time_factors.is_empty() || !request.options.time_factors.is_empty() {
        let text = "no package holds a time factor for a language; set that on the judge";
        jury.events.warn(Concern::Package, text);
    }

    let package = Package {
        name: gather::short_name(&gather::task_name(setup)),
        source: materials.source.clone(),
        author: materials.author.clone(),
        time_limit: setup.limits.time,
        memory_limit: setup.limits.memory,
        io: setup
            .io
            .clone()
            .map(|io| request.format.fit_io(io, &jury.events)),
        statements: gather::statements(jury, materials)?,
        checker: gather::checker(jury, &design, request.format)?,
        validators,
        solutions: gather::solutions(jury, &candidates)?,
        samples: samples::shown(&design.tests, &task.conversations)?,
        task,
        tests: design.tests,
        scoring: design.scoring,
    };
    scores::compare(
        jury,
        &package,
        request.format,
        &entries,
        request.brief.safe_jobs(),
    )?;
    let programs = candidates.into_iter().map(|it| it.named).collect();
    Ok(Assembly {
        package,
        surprises,
        programs,
        time_advice,
        hardening,
    })
}

fn with_copies(jury: &Jury, design: Design) -> Design {
    let distinct = design.tests.len();
    let design = subtasks::spelled_out(design);
    let count = design.tests.len();
    if count > distinct {
        jury.events.note(format!(
            "in this format a subtask holds copies of the tests that it `includes`, so the \
             {distinct} tests become {count}"
        ));
    }
    design
}

impl Assembly {
    /// The package's files, with the manifest.
    pub fn files(&self, jury: &Jury, request: &Request) -> Result<Tree> {
        jury.events
            .progress(Progress::Packing("writing the package"));
        let mut export = request.format.export(&self.package)?;
        export
            .notes
            .drain(..)
            .for_each(|note| jury.events.tell(note));
        let Package { tests, task, .. } = &self.package;
        samples::warn_of_unshown(jury, tests, &task.conversations);
        let manifest = record::manifest(&self.package, request, &export, &jury.setup);
        export.add(manifest::NAME, manifest.to_json()?);
        Ok(export.files)
    }

    pub fn test_set(&self) -> TestSet {
        design::test_set(&self.package.tests, &self.package.scoring)
    }
}
