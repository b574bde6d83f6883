mod class;

use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Error, Result, ensure};
use clap::ValueHint;
use whittle_generators::{SizeRange, builtin_names};

use super::Outcome;
use super::console::Console;
use super::options::{self, ProblemArgs};
use crate::event::Note;
use crate::files;
use crate::grade::class::is_class;
use crate::grade::listed::Audit;
use crate::grade::{Row, pupil, timing};
use crate::judge::{self};
use crate::jury::Jury;
use crate::package::{self, Brief};
use crate::problem::{CONFIG_NAME, Materials, Setup};
use crate::program::{Named, Sandbox, Source};
use crate::report::html::Page;
use crate::report::{json, spreadsheet, text};
use crate::testset::TestSet;
use crate::verdict::Expectation;

/// Judge programs on a test set: verdicts, times and scores
#[derive(clap::Args)]
#[command(after_help = "\
PROBLEM may also be just a folder or zip of tests, or a contest: a folder of tasks.

Examples:
  whittle test maze sol.cpp
  whittle test SUM/ class/ --csv marks.csv
  whittle test Tasks Contestants --xlsx marks.xlsx --out-of 10
  whittle test tomek sol.py --tests official.zip
  whittle test myproblem/")]
pub struct Args {
    #[command(flatten)]
    problem: ProblemArgs,
    /// Programs, or a folder or zip of them such as class/<person>/SUM.cpp [default: the problem's own
    /// solutions, each of which must get its listed verdict]
    #[arg(value_name = "PROGRAM", value_hint = ValueHint::AnyPath)]
    programs: Vec<String>,
    /// A folder or zip of tests [default: the set that `pack` would write]
    #[arg(long, value_name = "DIR_OR_ZIP")]
    tests: Option<PathBuf>,
    /// Keep that set to these sizes, as `pack --size` does
    #[arg(long, value_name = "RANGE", conflicts_with = "tests")]
    size: Option<SizeRange>,
    /// Also write the results as a spreadsheet; - is standard output
    #[arg(long, value_name = "FILE", num_args = 0..=1, default_missing_value = "-", value_parser = options::parse_result_file)]
    csv: Option<PathBuf>,
    /// Also write a page with the verdicts, the coverage and the tests
    #[arg(long, value_name = "FILE.html", value_parser = options::parse_result_file)]
    report: Option<PathBuf>,
    /// Print one JSON object and nothing else
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    class: class::ClassArgs,
}

/// Programs that were judged on one task.
struct Graded {
    rows: Vec<Row>,
    /// The verdict that each should get.
    expected: Vec<Expectation>,
    /// The full score.
    most: f64,
    audit: Audit,
    /// What kept a sheet from being written.
    unwritten: Option<Error>,
}

impl Args {
    pub fn run(mut self, console: &Console) -> Result<Outcome> {
        let started = Instant::now();
        ensure!(
            !(self.json && self.is_csv_printed()),
            "with --json, give --csv a file to write"
        );
        let has_a_class = self.programs.iter().any(|program| is_class(program));
        if has_a_class {
            // A folder of programs is other people's code.
            (self.problem.sandbox).get_or_insert_with(|| Sandbox::for_others(&console.events()));
        }
        if has_a_class || self.class.is_in_use() {
            return self.run_class(console, started);
        }
        let (setup, given) = self.setup(console)?;
        let mut jury = self.problem.jury_for(setup, console)?;
        let own = if self.programs.is_empty() {
            jury.setup.materials()?
        } else {
            Materials::default()
        };
        let (programs, expected) = self.work(&own)?;
        self.confine_pupils(&jury, &programs);
        let (options, jobs) = (self.problem.build_options()?, self.problem.jobs());
        let entries = judge::enter(&jury, &programs, &options, jobs)?;
        let set = self.tests_or_designed(&jury, given)?;
        let rows = timing::grade(&mut jury, &entries, &set, &options, jobs)?;
        let graded = Graded {
            audit: Audit::of(&jury, &set, &own.solutions, &entries, &rows)?,
            rows,
            expected,
            most: set.max_score(),
            unwritten: None,
        };
        self.conclude(console, &jury, &set, graded, started)
    }

    fn is_csv_printed(&self) -> bool {
        self.csv.as_ref().is_some_and(|path| path == "-")
    }

    fn tests_or_designed(&self, jury: &Jury, given: Option<TestSet>) -> Result<TestSet> {
        let brief = || Brief::usual(self.size, self.problem.subtask.clone(), self.problem.jobs());
        given.map_or_else(|| package::designed_set(jury, &brief()?), Ok)
    }

    /// Reports on one task.
    fn conclude(
        &self,
        console: &Console,
        jury: &Jury,
        set: &TestSet,
        graded: Graded,
        started: Instant,
    ) -> Result<Outcome> {
        let Graded {
            rows,
            expected,
            most,
            audit,
            unwritten,
        } = graded;
        let unwritten = self.write_files(jury, set, &rows).err().or(unwritten);
        let error = unwritten.or(rows.iter().find_map(Row::error));
        if self.is_csv_printed() {
            console.data(&spreadsheet::csv(set, &rows, self.class.lang)?)?;
        } else if self.json {
            let document = json::of_grades(
                &self.problem.problem,
                set,
                &rows,
                most,
                started.elapsed(),
                error.as_ref(),
            );
            console.json(document.with_audit(&audit))?;
        } else {
            let grades = text::grades(jury, set, &rows, &expected, most);
            console.print(&(grades + &text::audit(&audit)))?;
        }
        let is_as_expected =
            |(row, verdict): (&Row, &Expectation)| row.absence.is_some() || row.meets(*verdict);
        error.map_or(
            Ok(Outcome::passed_if(
                rows.iter().zip(&expected).all(is_as_expected) && audit.surprises.is_empty(),
            )),
            Err,
        )
    }

    /// A pupil who is judged alone must get the verdict that the class's run gave.
    fn confine_pupils(&mut self, jury: &Jury, programs: &[Named]) {
        let tests = self
            .tests
            .as_deref()
            .unwrap_or(self.problem.problem.as_ref());
        let is_a_pupils = |named: &&Named| matches!(&named.source, Source::File(file) if pupil::lies_in_a_class(file, &jury.setup, tests));
        let is_open = self.problem.sandbox.is_none() && !self.programs.is_empty();
        if is_open && let Some(Named { name, .. }) = programs.iter().find(is_a_pupils) {
            let sandbox = Sandbox::for_others(&jury.events);
            if sandbox == Sandbox::Strict {
                jury.events.note(format!("{name} lies in a class's folder, so it runs as the class does, under --sandbox strict"));
            }
            self.problem.sandbox = Some(sandbox);
        }
    }

    fn write_files(&self, jury: &Jury, set: &TestSet, rows: &[Row]) -> Result<()> {
        if let Some(path) = self.csv.as_ref().filter(|path| *path != "-") {
            files::write(path, &spreadsheet::csv(set, rows, self.class.lang)?)?;
        }
        if let Some(path) = &self.report {
            Page::of_grades(jury, set, rows)?.write(path)?;
        }
        Ok(())
    }

    /// The problem, and the tests if any were given. Bare tests bring their own limits.
    fn setup(&self, console: &Console) -> Result<(Setup, Option<TestSet>)> {
        let argument = &self.problem.problem;
        let path = Path::new(argument);
        let is_zip = files::extension_of(path) == "zip";
        let is_bare = (is_zip || (path.is_dir() && !path.join(CONFIG_NAME).exists()))
            && builtin_names().all(|name| name != argument);
        let tests = self.tests.as_deref().or(is_bare.then_some(path));
        let set = tests.map(TestSet::open).transpose()?;
        let Some(mut set) = set else {
            return Ok((Setup::resolve(argument)?, None));
        };
        let mut setup = match is_bare {
            true => self.package_for(&set, console)?.unwrap_or_default(),
            false => Setup::resolve(argument)?,
        };
        let has_own = setup.folder.is_some() || setup.package.is_some();
        self.overrule(&mut set, has_own);
        if let Some(stem) = self.shared_stem().filter(|stem| set.keep_tests_of(stem)) {
            console.note(&format!("only the tests named after {stem} are used"));
        }
        let tell = |note: &Note| console.events().tell(note.clone());
        if has_own {
            set.notes_on_tests().for_each(tell);
        } else {
            set.notes().for_each(tell);
            setup.adopt(&set.settings);
        }
        if setup.name.is_empty() {
            setup.name = files::stem_of(&std::path::absolute(path)?);
        }
        Ok((setup, Some(set)))
    }

    /// The PROBLEM, if it is a package that `--tests` gives another `set`.
    fn package_for(&self, set: &TestSet, console: &Console) -> Result<Option<Setup>> {
        let argument = &self.problem.problem;
        if self.tests.is_none() || !Setup::is_package(argument) {
            return Ok(None);
        }
        let mut setup = Setup::of_tests(argument.as_ref())?;
        // Its solution's compiler may be missing here.
        setup.reference.take_if(|_| set.has_every_answer());
        // A zip may hold bare tests, which have no settings to keep.
        let is_package = setup.package.is_some();
        (is_package.then(|| self.problem.timed(setup, console))).transpose()
    }

    /// Flags count for more than the tests' settings, and so does a problem with its own.
    fn overrule(&self, set: &mut TestSet, has_own: bool) {
        let flags = &self.problem;
        if has_own || flags.checker.is_some() {
            set.forget_checkers();
        }
        if has_own || flags.time_limit.is_some() {
            (set.settings.time_limit, set.settings.timing) = (flags.time_limit, None);
            set.tests.iter_mut().for_each(|it| it.terms.time = None);
        }
        if has_own || flags.memory_limit.is_some() {
            set.settings.memory_limit = flags.memory_limit;
            set.tests.iter_mut().for_each(|it| it.terms.memory = None);
        }
        set.settings.is_from_judge &= !has_own;
    }

    /// Of the programs' files, if all have the same.
    fn shared_stem(&self) -> Option<String> {
        let mut stems = self.programs.iter().map(|it| files::stem_of(Path::new(it)));
        let first = stems.next()?;
        stems.all(|stem| stem == first).then_some(first)
    }

    /// The programs to judge, and the verdict that each should get.
    fn work(&self, own: &Materials) -> Result<(Vec<Named>, Vec<Expectation>)> {
        if self.programs.is_empty() {
            ensure!(
                !own.solutions.is_empty(),
                "name the programs to judge, or a folder of them"
            );
            let listed = own.solutions.iter();
            return Ok(listed.map(|it| (it.named.clone(), it.expected)).unzip());
        }
        let programs = self.programs.iter().map(|it| options::program(it));
        let programs = programs.collect::<Result<Vec<_>>>()?;
        let expected = vec![Expectation::ACCEPTED; programs.len()];
        Ok((programs, expected))
    }
}
