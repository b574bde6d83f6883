//! Gathers a problem's tests, statements and programs into a [`Package`].

use std::path::Path;

use anyhow::{Result, bail, ensure};

use super::design::{self, Brief, Design, USUAL_COUNT, USUAL_SEED};
use super::formats::{Format, Tree};
use super::harden::{Hardening, harden};
use super::kill::{self, Contender, Standing};
use super::model::{Failing, Package, PackedTest, ShippedSolution};
use super::programs::{Language, ShippedChecker, ShippedValidator, SourceFile};
use super::statement::Statement;
use super::task::ShippedTask;
use super::{convert, record, scores, subtasks};
use crate::event::{Concern, Progress};
use crate::files;
use crate::grade::listed;
use crate::grade::margin::{self, Advice, Witness};
use crate::judge::{self, Entry, Readiness};
use crate::jury::Jury;
use crate::problem::{ListedSolution, Materials, Setup};
use crate::program::{self, BuildOptions, Named, Source};
use crate::testset::{Checking, Group, Task, TestSet, manifest};
use crate::verdict::{Expectation, Verdict};

pub struct Request {
    pub brief: Brief,
    pub format: Format,
    /// Wrong programs besides the problem's own.
    pub kill: Vec<Named>,
    /// How many seeds to try against the wrong programs that the tests let through.
    pub cases: u64,
    pub hardens: bool,
    pub options: BuildOptions,
}

impl Request {
    /// For tests that are all there already.
    pub fn of_conversion(format: Format, brief: Brief, options: BuildOptions) -> Self {
        Self {
            brief,
            format,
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

/// A solution, and what is known of it.
struct Candidate<'a> {
    named: Named,
    listed: Option<&'a ListedSolution>,
    role: Role,
    verdict: Option<Verdict>,
    partial: Option<bool>,
    failing: Failing,
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Right,
    Wrong,
    /// The reference, for want of a listed right solution. It may be a brute force.
    StandIn,
    Killed,
    /// Its package does not say whether it passes every test in full.
    Unsorted,
}

/// `materials` hold a built-in's files, so they must outlive [`Assembly::programs`].
pub fn assemble(jury: &Jury, materials: &Materials, request: &Request) -> Result<Assembly> {
    let setup = &jury.setup;
    let mut candidates = candidates(jury, materials, request);
    // A built-in's solutions are known, and building them would take far longer than all the rest.
    let mut tried: Vec<_> = candidates
        .iter_mut()
        .filter(|it| !is_built_in(jury) || it.role == Role::Killed)
        .collect();
    let programs: Vec<_> = tried.iter().map(|it| it.named.clone()).collect();
    let entries = judge::enter(jury, &programs, &request.options, request.brief.jobs)?;
    let (mut design, surprises, hardening) =
        try_out(jury, materials, request, &mut tried, &entries)?;
    // A package's time limit is its jury's.
    let time_advice = match setup.tests {
        Some(_) => None,
        None => time_advice(jury, &design, &tried, &entries)?,
    };
    let right = (tried.iter().zip(&entries)).find(|(it, _)| it.verdict == Some(Verdict::Accepted));
    let task = ShippedTask::examine(jury, &design, right.and_then(|(_, entry)| entry.ready()))?;
    let mut validators = validators(jury)?;
    validators.extend(convert::validators(jury, &design, request)?);
    // The reference of a task that is not batch may only work out the answer file.
    let is_batch = setup.task == Task::Batch;
    candidates
        .retain(|it| is_batch || it.role != Role::StandIn || it.verdict == Some(Verdict::Accepted));
    if request.format == Format::Kattis {
        design = subtasks::spelled_out(design);
    }

    if !setup.time_factors.is_empty() || !request.options.time_factors.is_empty() {
        let text = "no package holds a time factor for a language; set that on the judge";
        jury.events.warn(Concern::Package, text);
    }

    let package = Package {
        name: short_name(&task_name(setup)),
        source: materials.source.clone(),
        author: materials.author.clone(),
        time_limit: setup.limits.time,
        memory_limit: setup.limits.memory,
        io: setup
            .io
            .clone()
            .map(|io| request.format.fit_io(io, &jury.events)),
        statements: statements(jury, materials)?,
        checker: checker(jury, &design, request.format)?,
        validators,
        solutions: shipped(jury, &candidates)?,
        samples: task.shown(samples(&design.tests)?),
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
        let manifest = record::manifest(&self.package, request, &export, &jury.setup);
        export.add(manifest::NAME, manifest.to_json()?);
        Ok(export.files)
    }

    pub fn test_set(&self) -> TestSet {
        design::test_set(&self.package.tests, &self.package.scoring)
    }
}

pub(super) fn samples(tests: &[PackedTest]) -> Result<Vec<[String; 2]>> {
    let samples = tests.iter().filter(|test| test.sample);
    let texts = samples.map(|test| {
        let answer = String::from_utf8_lossy(&test.answer.bytes()?).into_owned();
        Ok([test.input.text()?, answer])
    });
    texts.collect()
}

fn is_built_in(jury: &Jury) -> bool {
    jury.setup
        .folder
        .as_ref()
        .is_some_and(|folder| folder.is_embedded)
}

fn candidates<'a>(jury: &Jury, materials: &'a Materials, request: &Request) -> Vec<Candidate<'a>> {
    // A built-in's wrong solutions fail any full set, but which subtask they fail is known
    // only for the very set that `pack` writes by default.
    let brief = &request.brief;
    let is_full = brief.count >= USUAL_COUNT && brief.size.is_none() && brief.subtask.is_none();
    let is_usual = is_full
        && (brief.seed, brief.count) == (USUAL_SEED, USUAL_COUNT)
        && request.kill.is_empty();

    let listed = materials.solutions.iter().map(|solution| {
        let role = match solution.expected {
            Expectation::ACCEPTED => Role::Right,
            Expectation::Credit | Expectation::Unknown => Role::Unsorted,
            _ => Role::Wrong,
        };
        Candidate {
            named: solution.named.clone(),
            listed: Some(solution),
            role,
            verdict: (solution.expected.verdict()).filter(|_| role == Role::Right || is_full),
            partial: solution.partial.filter(|_| is_usual),
            failing: Failing::OneWay,
        }
    });
    let unlisted = |named: &Named, role| Candidate {
        named: named.clone(),
        listed: None,
        role,
        verdict: None,
        partial: None,
        failing: Failing::OneWay,
    };
    let mut candidates: Vec<_> = listed.collect();
    if !materials.solutions.iter().any(|it| it.expected.is_right()) {
        candidates.extend(
            jury.setup
                .reference
                .iter()
                .map(|named| unlisted(named, Role::StandIn)),
        );
    }
    candidates.sort_by_key(|it| it.role == Role::Wrong);
    candidates.extend(
        request
            .kill
            .iter()
            .map(|named| unlisted(named, Role::Killed)),
    );
    candidates
}

/// Designs the tests against the candidates, and records how each fares on them.
fn try_out(
    jury: &Jury,
    materials: &Materials,
    request: &Request,
    candidates: &mut [&mut Candidate],
    entries: &[Entry],
) -> Result<(Design, Vec<String>, Option<Hardening>)> {
    let (mut ready, mut surprises) = (Vec::new(), Vec::new());
    for (candidate, Entry { name, readiness }) in candidates.iter_mut().zip(entries) {
        match readiness {
            Readiness::Ready(solution) => ready.push((candidate, solution)),
            Readiness::DidNotCompile(error) => {
                candidate.verdict = None;
                let is_surprise = candidate.role != Role::Unsorted;
                surprises.extend(is_surprise.then(|| format!("{name} does not compile:\n{error}")));
            }
            Readiness::Trouble(error) if candidate.role == Role::Killed => bail!("{error:#}"),
            Readiness::Trouble(error) => jury.events.warn(
                Concern::Package,
                format!("{name} is shipped untried: {error:#}"),
            ),
        }
    }
    let contenders = ready.iter().map(|(candidate, solution)| Contender {
        file_name: source_path(&candidate.named).map_or("a command".into(), files::name_of),
        solution,
        is_right: matches!(candidate.role, Role::Right | Role::StandIn | Role::Unsorted),
    });
    let (contenders, brief) = (Vec::from_iter(contenders), &request.brief);
    let mut hardening = None;
    let (design, standings) = match &jury.setup.tests {
        Some(_) if request.hardens => {
            bail!("a package keeps its own tests; to harden it, `whittle import` it and add a spec")
        }
        Some(set) => convert::try_out(jury, set, &contenders, brief)?,
        None => {
            let mut tests = design::choose(jury, materials, brief)?;
            if request.hardens {
                let hardened = harden(jury, tests, brief)?;
                (tests, hardening) = (hardened.0, Some(hardened.1));
            }
            kill::strengthen(jury, tests, &contenders, brief, request.cases)?
        }
    };
    let subtasks = scored_groups(&design);
    for ((candidate, solution), standing) in ready.into_iter().zip(standings) {
        surprises.extend(candidate.record(jury, &design, &standing, request.cases));
        if let Some(listed) = candidate.listed {
            let is_failed = |test| standing.failures.iter().any(|it| it.0 == test);
            surprises.extend(listed::surprise(listed, &subtasks, is_failed));
        }
        if let (Format::Kattis2025, Some(&(_, verdict))) =
            (request.format, standing.failures.first())
        {
            let jobs = request.brief.safe_jobs();
            candidate.failing = kill::failing(jury, &design, solution, verdict, jobs)?;
        }
    }
    Ok((design, surprises, hardening))
}

/// None for a pass-or-fail design.
fn scored_groups(design: &Design) -> Vec<Group> {
    let subtasks = Vec::from_iter(design.tests.iter().map(|test| test.subtask));
    match design.scoring.subtasks.is_empty() {
        true => Vec::new(),
        false => design.scoring.groups(&subtasks),
    }
}

fn time_advice(
    jury: &Jury,
    design: &Design,
    candidates: &[&mut Candidate],
    entries: &[Entry],
) -> Result<Option<Advice>> {
    jury.events
        .progress(Progress::Packing("timing the solutions"));
    let witnesses = candidates
        .iter()
        .zip(entries)
        .filter_map(|(candidate, entry)| {
            Some(Witness {
                listed: candidate.listed?,
                solution: entry.ready()?,
                cells: &[],
            })
        });
    let set = design::test_set(&design.tests, &design.scoring);
    margin::advise(
        jury,
        &set,
        &scored_groups(design),
        &Vec::from_iter(witnesses),
    )
}

impl Candidate<'_> {
    /// Returns the surprise, if the standing is one.
    fn record(
        &mut self,
        jury: &Jury,
        design: &Design,
        standing: &Standing,
        cases: u64,
    ) -> Option<String> {
        let name = &self.named.name;
        let failure = standing.failures.first().map(|&(test, verdict)| {
            let origin = &design.tests[test].origin;
            (
                verdict,
                format!("gets {verdict} on test {} ({origin})", test + 1),
            )
        });
        self.partial = Some(standing.earns_points);
        let (verdict, surprise) = match (self.role, failure) {
            (Role::Right | Role::StandIn | Role::Unsorted, None) => (Some(Verdict::Accepted), None),
            (Role::Right, Some((verdict, how))) => (
                Some(verdict),
                Some(format!("{name} is listed as AC, but {how}")),
            ),
            (Role::StandIn, Some((verdict, how))) if jury.setup.task == Task::Batch => {
                jury.events.warn(
                    Concern::Reference,
                    format!("as a solution, the reference {name} {how}"),
                );
                (Some(verdict), None)
            }
            (_, Some((verdict, _))) => (Some(verdict), None),
            (_, None) if jury.setup.tests.is_some() => (
                None,
                Some(format!("{name} is listed as wrong, but passes every test")),
            ),
            (_, None) => {
                let advice = "if it is really wrong, raise --cases or add a hand-made test";
                (
                    None,
                    Some(format!(
                        "{name} survives: no test fails it, and a search of {cases} seeds added \
                         none; {advice}"
                    )),
                )
            }
        };
        self.verdict = verdict;
        surprise
    }
}

fn shipped(jury: &Jury, candidates: &[Candidate]) -> Result<Vec<ShippedSolution>> {
    let mut solutions: Vec<ShippedSolution> = Vec::new();
    for candidate in candidates {
        let Some(path) = source_path(&candidate.named) else {
            continue;
        };
        let mut source = SourceFile::read(path)?;
        // A judge's verifier builds all that it finds, and may have no other compiler.
        let is_spare = is_built_in(jury) && source.language() != Language::Cpp;
        if is_spare
            || solutions
                .iter()
                .any(|other| other.source.text == source.text)
        {
            continue;
        }
        let is_taken = |name: &str| {
            solutions
                .iter()
                .any(|other| other.source.name.eq_ignore_ascii_case(name))
        };
        if is_taken(&source.name) && source.name.ends_with(".java") {
            jury.events.note(format!("a second {} is not shipped, since Java cannot rename it; give its class another name", source.name));
            continue;
        }
        while is_taken(&source.name) {
            source.name.insert_str(0, "other_");
        }
        solutions.push(ShippedSolution {
            source,
            verdict: candidate.verdict,
            partial: candidate.partial,
            failing: candidate.failing,
        });
    }
    solutions.sort_by_key(|solution| solution.verdict != Some(Verdict::Accepted));
    if solutions
        .first()
        .is_none_or(|first| first.verdict != Some(Verdict::Accepted))
    {
        jury.events.warn(
            Concern::Package,
            "the package has no accepted solution, which Kattis and Polygon insist on; \
             give the source of a fast one with --ref, or list it in whittle.toml",
        );
    }
    Ok(solutions)
}

/// The source that a program is, alone or after its interpreter's name.
fn source_path(named: &Named) -> Option<&Path> {
    let path = match &named.source {
        Source::File(path) => path.as_path(),
        Source::Command(words) if words.len() == 2 => Path::new(&words[1]),
        Source::Command(_) => return None,
    };
    program::is_source(path).then_some(path)
}

/// The source that a program is, with any arguments that its command gives it.
pub fn source_and_arguments(named: &Named) -> Option<(&Path, &[String])> {
    match &named.source {
        Source::Command(words) if program::is_source(words[0].as_ref()) => {
            Some((words[0].as_ref(), &words[1..]))
        }
        _ => Some((source_path(named)?, &[])),
    }
}

pub(super) fn statements(jury: &Jury, materials: &Materials) -> Result<Vec<Statement>> {
    let name = materials.title.as_ref().unwrap_or(&jury.setup.name);
    let mut statements = Vec::new();
    for (language, file) in &materials.statements {
        let is_code = language
            .chars()
            .all(|letter| letter.is_ascii_alphabetic() || letter == '-');
        ensure!(
            is_code && !language.is_empty(),
            "name a statement by a language code such as en or vi, not {language:?}"
        );
        let texts = materials.subtask_texts_in(language);
        match Statement::read(language, name, file, texts, &jury.events) {
            Err(error) if jury.setup.tests.is_some() => {
                convert::lose(jury, format!("the statement for {language}: {error:#}"));
            }
            statement => statements.push(statement?),
        }
    }
    statements.sort_by_key(|statement| statement.language != "en");
    if statements.is_empty() {
        jury.events.note(
            "the problem has no statement, so a stand-in is shipped; `whittle new DIR` makes a \
             folder with one",
        );
        let input_format = jury.problem().map(|problem| problem.input_format());
        statements.push(Statement {
            subtask_texts: materials.subtask_texts_in("en"),
            ..Statement::of_input_format(name, input_format.as_deref())
        });
    }
    Ok(statements)
}

fn checker(jury: &Jury, design: &Design, format: Format) -> Result<ShippedChecker> {
    match &jury.setup.checker {
        Checking::BuiltIn(comparer) => Ok(ShippedChecker::BuiltIn(*comparer)),
        Checking::Program(program) => super::checker::examine(jury, program, design, format),
    }
}

fn validators(jury: &Jury) -> Result<Vec<ShippedValidator>> {
    let standalone = jury
        .problem()
        .map(|problem| SourceFile::new("validator.cpp", problem.standalone_validator()));
    let mut validators = Vec::from_iter(standalone.map(ShippedValidator::Standalone));
    if let Some(named) = &jury.setup.validator {
        match source_and_arguments(named) {
            Some((path, arguments)) => validators.push(ShippedValidator::Own {
                source: SourceFile::read(path)?,
                path: path.to_owned(),
                arguments: arguments.to_vec(),
            }),
            None => jury.events.note(format!(
                "the validator {} is no source file, so it is not shipped",
                named.name
            )),
        }
    }
    Ok(validators)
}

/// A bare spec or generator has no name, but Themis wants the task called as its files are.
fn task_name(setup: &Setup) -> String {
    let input = setup.io.as_ref().and_then(|io| io.input.file());
    match input.filter(|_| setup.folder.is_none() && setup.tests.is_none()) {
        Some(file) => crate::files::stem_of(file.as_ref()),
        None => setup.name.clone(),
    }
}

/// The one kind of name that every judge takes: `Tổng 2 số` becomes `tong2so`.
fn short_name(name: &str) -> String {
    let name = deunicode::deunicode(name);
    let letters = name.chars().filter(char::is_ascii_alphanumeric).take(32);
    let name = String::from_iter(letters).to_lowercase();
    if name.is_empty() {
        "problem".into()
    } else {
        name
    }
}
