use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Result, anyhow, ensure};
use clap::ValueHint;
use whittle_generators::{SizeRange, builtin_names};

use super::Outcome;
use super::console::Console;
use super::options::{self, ProblemArgs};
use crate::files;
use crate::grade::class::Work;
use crate::grade::listed::Audit;
use crate::grade::{Row, class, pupil, timing};
use crate::judge::{self};
use crate::jury::Jury;
use crate::package::{self, Brief};
use crate::problem::{CONFIG_NAME, Materials, Setup};
use crate::program::{Named, Sandbox, Source};
use crate::report::html::Page;
use crate::report::{json, spreadsheet, text};
use crate::testset::TestSet;
use crate::verdict::Verdict;

/// Judge programs on a test set: verdicts, times and scores
#[derive(clap::Args)]
#[command(after_help = "\
PROBLEM may also be just a folder or zip of tests.

Examples:
  whittle test maze sol.cpp
  whittle test SUM/ class/ --csv marks.csv
  whittle test tomek sol.py --tests official.zip
  whittle test myproblem/")]
pub struct Args {
    #[command(flatten)]
    problem: ProblemArgs,
    /// Programs, or a folder of them such as class/<person>/SUM.cpp [default: the problem's own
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
}

impl Args {
    pub fn run(mut self, console: &Console) -> Result<Outcome> {
        let started = Instant::now();
        let is_csv_printed = self.csv.as_ref().is_some_and(|path| path == "-");
        ensure!(
            !(self.json && is_csv_printed),
            "with --json, give --csv a file to write"
        );
        if self
            .programs
            .iter()
            .any(|program| Path::new(program).is_dir())
        {
            // A folder of programs is other people's code.
            self.problem.sandbox.get_or_insert(Sandbox::Strict);
        }
        let (setup, given) = self.setup(console)?;
        let mut jury = self.problem.jury_for(setup, console)?;
        let own = if self.programs.is_empty() {
            jury.setup.materials()?
        } else {
            Materials::default()
        };
        let (work, expected) = self.work(&jury, &own)?;
        let programs: Vec<_> = work.iter().filter_map(Work::program).cloned().collect();
        self.confine_pupils(&jury, &programs);
        let (options, jobs) = (self.problem.build_options()?, self.problem.jobs());
        let entries = judge::enter(&jury, &programs, &options, jobs)?;
        let set = match given {
            Some(set) => set,
            None => package::designed_set(
                &jury,
                &Brief::usual(self.size, self.problem.subtask.clone(), jobs)?,
            )?,
        };
        let rows = timing::grade(&mut jury, &entries, &set, &options, jobs)?;
        let audit = Audit::of(&jury, &set, &own.solutions, &entries, &rows)?;
        let rows = class::with_absentees(rows, work);

        let trouble = rows.iter().find_map(|row| row.trouble.as_ref());
        let unwritten = self.write_files(&jury, &set, &rows).err();
        let error = unwritten.or(trouble.map(|trouble| anyhow!("{trouble}")));
        if is_csv_printed {
            console.data(&spreadsheet::csv(&set, &rows)?)?;
        } else if self.json {
            console.json(
                json::of_grades(
                    &self.problem.problem,
                    &set,
                    &rows,
                    started.elapsed(),
                    error.as_ref(),
                )
                .with_audit(&audit),
            )?;
        } else {
            let grades = text::grades(&jury, &set, &rows, &expected);
            console.print(&(grades + &text::audit(&audit)))?;
        }
        let is_as_expected =
            |(row, verdict): (&Row, &Verdict)| row.absence.is_some() || row.meets(*verdict);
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
            jury.events.note(format!("{name} lies in a class's folder, so it runs as the class does, under --sandbox strict"));
            self.problem.sandbox = Some(Sandbox::Strict);
        }
    }

    fn write_files(&self, jury: &Jury, set: &TestSet, rows: &[Row]) -> Result<()> {
        if let Some(path) = self.csv.as_ref().filter(|path| *path != "-") {
            files::write(path, &spreadsheet::csv(set, rows)?)?;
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
        let mut setup = if is_bare {
            Setup::default()
        } else {
            Setup::resolve(argument)?
        };
        self.overrule(&mut set, setup.folder.is_some());
        if let Some(stem) = self.shared_stem().filter(|stem| set.keep_tests_of(stem)) {
            console.note(&format!("only the tests named after {stem} are used"));
        }
        if setup.folder.is_none() {
            set.notes()
                .for_each(|note| console.events().tell(note.clone()));
            setup.adopt(&set.settings);
        }
        if setup.name.is_empty() {
            setup.name = files::stem_of(&std::path::absolute(path)?);
        }
        Ok((setup, Some(set)))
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
    fn work(&self, jury: &Jury, own: &Materials) -> Result<(Vec<Work>, Vec<Verdict>)> {
        if self.programs.is_empty() {
            ensure!(
                !own.solutions.is_empty(),
                "name the programs to judge, or a folder of them"
            );
            let listed = own.solutions.iter();
            return Ok(listed
                .map(|it| (Work::Program(it.named.clone()), it.verdict))
                .unzip());
        }
        let mut programs = Vec::new();
        for argument in &self.programs {
            if Path::new(argument).is_dir() {
                programs.extend(class::work(
                    Path::new(argument),
                    &jury.setup.name,
                    self.tests
                        .as_deref()
                        .unwrap_or(self.problem.problem.as_ref()),
                    &jury.events,
                )?);
            } else {
                programs.push(Work::Program(options::program(argument)?));
            }
        }
        let expected = vec![Verdict::Accepted; programs.len()];
        Ok((programs, expected))
    }
}
