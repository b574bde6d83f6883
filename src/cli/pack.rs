use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Result, ensure};
use clap::ValueHint;
use clap::builder::RangedU64ValueParser;
use whittle_generators::SizeRange;

use super::Outcome;
use super::console::Console;
use super::options::{self, ProblemArgs, parse_seed};
use crate::event::Concern;
use crate::files;
use crate::grade;
use crate::judge;
use crate::jury::Jury;
use crate::package::{self, Assembly, Brief, Destination, Format, Package, Request, Review};
use crate::problem::{Materials, Setup};
use crate::report::html::{self, Page};
use crate::report::json;
use crate::report::text::{self, BAD, harmless};
use crate::units::counted;

/// Write a contest package: tests, statements, checker, validator and solutions
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  whittle pack maze --format kattis --out maze.zip
  whittle pack lights --format themis --io DATMIN.INP,DATMIN.OUT --out datmin
  whittle pack polygon.zip --format cms --out task
  whittle pack myproblem/ --format polygon --out mine.zip --kill greedy.cpp --report mine.html")]
pub struct Args {
    #[command(flatten)]
    problem: ProblemArgs,
    /// Which judge the package is for
    #[arg(long, help_heading = None)]
    format: Format,
    /// A folder, or a zip if it ends in .zip
    #[arg(long, value_name = "PATH")]
    out: PathBuf,
    /// The same seed gives the same package
    #[arg(long, value_name = "N", value_parser = parse_seed, default_value_t = package::USUAL_SEED)]
    seed: u64,
    /// The most tests that the package may hold, samples included [default: 50, and one for each
    /// script line]
    #[arg(long, value_name = "K")]
    #[arg(value_parser = RangedU64ValueParser::<usize>::new().range(1..=1000))]
    count: Option<usize>,
    /// Keep to these sizes; for a generator, what {size} ranges over
    #[arg(long, value_name = "RANGE")]
    size: Option<SizeRange>,
    /// Make a pass-or-fail package
    #[arg(long)]
    no_subtasks: bool,
    /// Choose the tests by the reference's lines, answers and mutants, and add hostile ones
    #[arg(long, overrides_with = "no_harden")]
    harden: bool,
    /// Keep the usual tests, though whittle.toml has `harden = true`
    #[arg(long)]
    no_harden: bool,
    /// Wrong programs; for each that passes, a test that fails it is searched for and added
    #[arg(long, value_name = "PROGRAM", num_args = 1.., value_hint = ValueHint::FilePath)]
    kill: Vec<String>,
    /// How many seeds that search tries
    #[arg(long, value_name = "K", default_value_t = 2000)]
    cases: u64,
    /// Write over files that Whittle did not write
    #[arg(long)]
    force: bool,
    /// Also write a page with every solution's verdicts, the coverage and the tests
    #[arg(long, value_name = "FILE.html", value_parser = options::parse_result_file)]
    report: Option<PathBuf>,
    /// Print one JSON object in place of the text
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self, console: &Console) -> Result<Outcome> {
        anyhow::ensure!(
            self.problem.condition.is_none(),
            "--where would narrow the package's validator too; write its bounds into the spec, or as a subtask"
        );
        let started = Instant::now();
        let jury = self.jury(console)?;
        let materials = jury.setup.materials()?;
        let request = self.request(&materials)?;
        let destination = Destination::claim(&self.out, self.force)?;
        if let Some(report) = self.report.as_ref().filter(|_| !self.force) {
            refuse_if_foreign(report)?;
        }
        let assembly = package::assemble(&jury, &materials, &request)?;
        jury.vouch()?;
        let name = &assembly.package.name;
        let wrapping = self.format.wants_wrapping_folder().then_some(name.as_str());
        destination.write(&assembly.files(&jury, &request)?, wrapping)?;

        let is_kattis_name = files::stem_of(&self.out)
            .chars()
            .all(|it| matches!(it, 'a'..='z' | '0'..='9'));
        if self.format.is_kattis() && wrapping.is_some() && destination.is_zip() {
            if files::stem_of(&self.out) != *name {
                console.note(&format!(
                    "Kattis wants the zip named as the folder in it: {name}.zip"
                ));
            }
        } else if self.format.is_kattis() && !is_kattis_name {
            console.note("Kattis's tools want the package's folder named with a-z and 0-9 only");
        }
        // Another jury's tests are not up for review, and its subtasks may well share some.
        if jury.setup.tests.is_none() {
            for warning in Review::of(&jury, &assembly.test_set())?.warnings {
                jury.events.warn(Concern::Tests, warning);
            }
        }
        let summary = summary(&assembly.package);
        let mut lines = vec![harmless(&format!(
            "Wrote {}: {summary}.",
            self.out.display()
        ))];
        lines.extend(assembly.hardening.iter().map(text::hardening));
        lines.extend(
            assembly
                .time_advice
                .iter()
                .map(|it| harmless(&it.to_string())),
        );
        lines.extend(surprises(&assembly));
        match self.json {
            true => console.json(json::of_package(
                &self.problem.problem,
                &assembly,
                started.elapsed(),
            ))?,
            false => console.print(&lines.join("\n"))?,
        }
        if let Some(path) = &self.report {
            page(&jury, &assembly, &request, &summary)?.write(path)?;
        }
        Ok(Outcome::passed_if(assembly.surprises.is_empty()))
    }

    fn jury(&self, console: &Console) -> Result<Jury> {
        if !Setup::is_package(&self.problem.problem) {
            return self.problem.jury(console);
        }
        let is_usual =
            self.seed == package::USUAL_SEED && self.count.is_none() && self.size.is_none();
        ensure!(
            is_usual && self.kill.is_empty() && !self.harden,
            "a package is converted with the tests that it has; to choose or add tests, make it \
             a problem folder with `whittle import`"
        );
        self.problem.jury_to_convert(console)
    }

    fn request(&self, materials: &Materials) -> Result<Request> {
        Ok(Request {
            brief: Brief {
                seed: self.seed,
                count: self.count.unwrap_or(package::usual_count(materials)),
                size: self.size,
                subtask: self.problem.subtask.clone(),
                with_subtasks: !self.no_subtasks,
                jobs: self.problem.jobs(),
                spool: files::Spool::new()?,
            },
            format: self.format,
            is_import: false,
            kill: self
                .kill
                .iter()
                .map(|name| options::program(name))
                .collect::<Result<_>>()?,
            cases: self.cases,
            hardens: self.harden || (materials.hardens && !self.no_harden),
            options: self.problem.build_options()?,
        })
    }
}

fn refuse_if_foreign(report: &Path) -> Result<()> {
    ensure!(
        !report.is_file() || String::from_utf8_lossy(&files::read(report)?).contains(html::MARK),
        "{} exists, and Whittle did not write it; choose another --report, or \
         add --force to write over it",
        report.display()
    );
    Ok(())
}

pub fn surprises(assembly: &Assembly) -> impl Iterator<Item = String> {
    (assembly.surprises.iter()).map(|it| format!("{BAD}{}{BAD:#}", harmless(it)))
}

pub fn summary(package: &Package) -> String {
    let mut parts = vec![counted(package.tests.len() as u64, "test")];
    let samples = package.sample_count() as u64;
    if samples > 0 {
        parts[0] += &format!(" with {}", counted(samples, "sample"));
    }
    let subtasks = package
        .subtasks()
        .iter()
        .map(|it| format!("{} {}", it.name, it.points));
    parts.push(match package.is_scored() {
        true => format!("subtasks {}", Vec::from_iter(subtasks).join(" + ")),
        false => "pass or fail".into(),
    });
    parts.push(counted(package.solutions.len() as u64, "solution"));
    parts.join("; ")
}

/// Unlike packing, this runs every solution on every test.
fn page(jury: &Jury, assembly: &Assembly, request: &Request, summary: &str) -> Result<Page> {
    let (set, jobs) = (assembly.test_set(), request.brief.jobs);
    let entries = judge::enter(jury, &assembly.programs, &request.options, jobs)?;
    let rows = grade::grade(jury, &entries, &set, jobs)?;
    let origins: Vec<_> = assembly
        .package
        .tests
        .iter()
        .map(|test| test.origin.to_string())
        .collect();
    let mut page = Page::of_tests(jury, summary, &set, &rows, &origins)?;
    page.add_warnings(assembly.surprises.iter().cloned());
    Ok(page)
}
