//! `test` for a class: on one task, or on a whole contest.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Error, Result, bail, ensure};

use super::{Args, Graded};
use crate::cli::console::Console;
use crate::cli::help::CLASS;
use crate::cli::{Outcome, options};
use crate::event::{Concern, Note, Severity};
use crate::grade::assignment::{self, Assignment, Handed};
use crate::grade::class::choice::{self, Leeway, Wanted};
use crate::grade::class::{Class, Fate, is_class, names};
use crate::grade::contest::Contest;
use crate::grade::ledger::Edition;
use crate::grade::listed::Audit;
use crate::grade::marking::{Marking, Shrinker, Submission};
use crate::grade::sheet::{Column, Sheet};
use crate::grade::{Row, timing};
use crate::judge::{Solution, Trial};
use crate::jury::Jury;
use crate::problem::{Lang, Setup};
use crate::program::BuildOptions;
use crate::report::words::Words;
use crate::report::{html, json, spreadsheet, text};
use crate::search::feedback;
use crate::testset::TestSet;
use crate::units::{self, counted};
use crate::verdict::Expectation;
use crate::{files, platform};

#[derive(clap::Args)]
pub struct ClassArgs {
    /// Write the marks as a workbook, with a sheet for each task
    #[arg(long, value_name = "FILE.xlsx", value_parser = options::parse_result_file, help_heading = CLASS)]
    xlsx: Option<PathBuf>,
    /// Write the marks as a page
    #[arg(long, value_name = "FILE.html", value_parser = options::parse_result_file, help_heading = CLASS)]
    html: Option<PathBuf>,
    /// Write a page for each person, with their verdicts and their first failed test
    #[arg(long, value_name = "DIR", help_heading = CLASS)]
    feedback: Option<PathBuf>,
    /// Stop shrinking a test for such a page after this long
    #[arg(long, value_name = "TIME", value_parser = units::parse_time, default_value = "5s", requires = "feedback", help_heading = CLASS)]
    shrink_time: Duration,
    /// Scale each task's marks to N
    #[arg(long, value_name = "N", value_parser = parse_full_mark, help_heading = CLASS)]
    out_of: Option<f64>,
    /// The language of sheets and pages
    #[arg(long, value_enum, default_value_t, help_heading = CLASS)]
    pub lang: Lang,
    /// As Themis does: take only SUM.cpp for the task SUM, and have it use the files that the tests name
    #[arg(long, help_heading = CLASS)]
    strict_names: bool,
    /// Judge everyone again, whatever earlier runs found
    #[arg(long, help_heading = CLASS)]
    fresh: bool,
}

/// One task, judged.
struct Marked<'a> {
    jury: Jury,
    set: TestSet,
    column: Column,
    handed: Vec<Handed<'a>>,
}

impl ClassArgs {
    /// Whether a flag asks for the programs to be marked as a class's.
    pub fn is_in_use(&self) -> bool {
        self.writes_a_sheet() || self.out_of.is_some() || self.strict_names
    }

    fn writes_a_sheet(&self) -> bool {
        self.xlsx.is_some() || self.html.is_some() || self.feedback.is_some()
    }

    /// Each is tried, whatever becomes of the others.
    fn write(&self, sheet: &Sheet) -> Result<()> {
        let workbook =
            |path: &PathBuf| files::write(path, &spreadsheet::workbook(sheet, self.lang)?);
        let outcomes = [
            self.xlsx.as_ref().map(workbook),
            (self.html.as_ref()).map(|path| html::write_marks(sheet, self.lang, path)),
            (self.feedback.as_ref()).map(|path| html::write_feedback(sheet, self.lang, path)),
        ];
        outcomes.into_iter().flatten().collect()
    }
}

fn parse_full_mark(text: &str) -> Result<f64, &'static str> {
    let mark = text.replace(',', ".").parse().ok();
    let mark = mark.filter(|mark| (0.01..=1e9).contains(mark));
    mark.ok_or("a full mark is a number above 0, like 10")
}

impl Args {
    pub(super) fn run_class(mut self, console: &Console, started: Instant) -> Result<Outcome> {
        ensure!(
            !self.programs.is_empty(),
            "name the class's folder, or the programs to mark"
        );
        let problem = PathBuf::from(&self.problem.problem);
        let own = [
            Some(&problem),
            self.tests.as_ref(),
            self.class.feedback.as_ref(),
        ];
        let own = own.into_iter().flatten().map(PathBuf::as_path);
        let all = own.chain(self.programs.iter().map(Path::new));
        let ignored = Vec::from_iter(all.filter_map(|it| it.canonicalize().ok()));
        let class = self.gather(&ignored)?;
        let contest = Contest::at(&problem, &class, &ignored).filter(|_| self.tests.is_none());
        let outcome = match contest {
            None => self.run_task(console, class, started),
            Some(contest) => self.run_contest(console, &contest, class, started),
        };
        if platform::interrupted() {
            console
                .note("what was judged is kept; run the command again, without --fresh, to go on");
        }
        outcome
    }

    fn gather(&self, ignored: &[PathBuf]) -> Result<Class> {
        let mut class = Class::default();
        for argument in &self.programs {
            if is_class(argument) {
                class.add_folder(argument, ignored)?;
            } else {
                class.add_program(options::program(argument)?);
            }
        }
        Ok(class)
    }

    /// Reports as for any programs, with a row for each file, and writes the sheets too.
    fn run_task(
        &mut self,
        console: &Console,
        mut class: Class,
        started: Instant,
    ) -> Result<Outcome> {
        self.start_afresh(self.problem.problem.as_ref(), &class);
        let tests = (self.tests.clone()).unwrap_or(self.problem.problem.clone().into());
        let (jury, given) = self.jury_and_tests(console)?;
        class.open_wrappers(&choice::known_tasks(&jury.setup, &tests));
        class.tell_namesakes_apart();
        let wanted = self.narrowed(Wanted::alone(&jury.setup, &tests, &class));
        let marked = self.mark(jury, given, &Assignment::alone(&class, wanted))?;
        let rows = Vec::from_iter(marked.handed.iter().flat_map(|it| it.rows.iter().cloned()));
        let notes = rows.iter().flat_map(|row| &row.notes);
        notes.for_each(|note| console.events().tell(note.clone()));
        let mut sheet = Sheet::new(marked.column.name.clone(), &class);
        sheet.add(marked.column, &class, marked.handed);
        sheet.drop_remarks_on_other_tasks();
        tell_of_files(console, &sheet, |fate| {
            *fate != Fate::NoSource && *fate != Fate::ForNoTask
        });
        tell_of_memory(console, rows.iter());
        let graded = Graded {
            expected: vec![Expectation::ACCEPTED; rows.len()],
            unwritten: self.class.write(&sheet).err(),
            most: sheet.tasks[0].most,
            audit: Audit::default(),
            rows,
        };
        self.conclude(console, &marked.jury, &marked.set, graded, started)
    }

    fn run_contest(
        &mut self,
        console: &Console,
        contest: &Contest,
        mut class: Class,
        started: Instant,
    ) -> Result<Outcome> {
        self.refuse_flags_of_one_task()?;
        for stray in &contest.strays {
            let text = format!("{stray} is left out, as no tests can be read in it");
            console.events().warn(Concern::Tests, text);
        }
        let names = Vec::from_iter(contest.tasks.iter().map(|(name, _)| name.clone()));
        self.check_shared_io(&names, console)?;
        for (_, path) in &contest.tasks {
            self.start_afresh(path, &class);
        }
        class.open_wrappers(&names);
        class.tell_classes_apart();
        class.group_loose_files(&names);
        let argument = self.problem.problem.clone();
        let title = files::name_of(&Path::new(&argument).canonicalize()?);
        let (mut sheet, mut errors) = (Sheet::new(title, &class), Vec::new());
        for (name, path) in &contest.tasks {
            // A bare `maze` would be the built-in.
            self.problem.problem = Path::new(".").join(path).display().to_string();
            let error = self.add_task(&console.about(name), &mut sheet, &class, name, &names);
            ensure!(!platform::interrupted(), "interrupted");
            errors.extend(error.map(|error| error.context(format!("in the task {name}"))));
        }
        tell_of_files(console, &sheet, |_| self.is_csv_printed());
        tell_of_memory(console, sheet.rows());

        let lang = self.class.lang;
        let csv = || spreadsheet::marks_csv(&sheet, lang);
        let csv_file = self.csv.as_ref().filter(|path| *path != "-");
        errors.extend(csv_file.and_then(|path| csv().and_then(|it| files::write(path, &it)).err()));
        errors.extend(
            (self.report.as_ref()).and_then(|it| html::write_marks(&sheet, lang, it).err()),
        );
        errors.extend(self.class.write(&sheet).err());
        let mut errors = errors.into_iter();
        let error = errors.next();
        errors.for_each(|error| console.error(&format!("{error:#}")));
        if self.is_csv_printed() {
            console.data(&csv()?)?;
        } else if self.json {
            let elapsed = started.elapsed();
            console.json(json::of_sheet(&argument, &sheet, elapsed, error.as_ref()))?;
        } else {
            console.print(&text::sheet(&sheet, lang))?;
        }
        let has_passed = |row: &Row| row.absence.is_some() || row.meets(Expectation::ACCEPTED);
        error.map_or(Ok(Outcome::passed_if(sheet.rows().all(has_passed))), Err)
    }

    /// The task gets its column whatever goes wrong, which is then given back.
    fn add_task(
        &mut self,
        console: &Console,
        sheet: &mut Sheet,
        class: &Class,
        name: &str,
        tasks: &[String],
    ) -> Option<Error> {
        let assigned = |args: &Self, setup: &Setup| {
            Assignment::in_contest(class, args.narrowed(Wanted::in_contest(name, setup, tasks)))
        };
        let marked = self.jury_and_tests(console).and_then(|(jury, given)| {
            let assignment = assigned(self, &jury.setup);
            self.mark(jury, given, &assignment)
        });
        let error = match marked {
            Ok(marked) => {
                let rows = || marked.handed.iter().flat_map(|it| &it.rows);
                // How each of 200 programs reads its input is no news.
                let is_news = |row: &Row, note: &Note| {
                    note.severity != Severity::Remark || !note.text.starts_with(&row.name)
                };
                for row in rows() {
                    let news = row.notes.iter().filter(|note| is_news(row, note));
                    news.for_each(|note| console.events().tell(note.clone()));
                }
                let error = rows().find_map(Row::error);
                sheet.add(marked.column, class, marked.handed);
                return error;
            }
            Err(error) => error,
        };
        let column = Column {
            name: name.to_owned(),
            most: self.class.out_of.unwrap_or_default(),
            trouble: Some(format!("{error:#}")),
            ..Column::default()
        };
        let handed = assigned(self, &Setup::default()).unjudged(&error);
        sheet.add(column, class, handed);
        Some(error)
    }

    fn start_afresh(&self, task: &Path, class: &Class) {
        if self.class.fresh {
            let homes = BTreeSet::from_iter(class.people.iter().map(|it| &it.home));
            (homes.into_iter()).for_each(|home| Edition::of(task, home).advance());
        }
    }

    fn jury_and_tests(&self, console: &Console) -> Result<(Jury, Option<TestSet>)> {
        let (setup, given) = self.setup(console)?;
        Ok((self.problem.jury_for(setup, console)?, given))
    }

    fn mark<'a>(
        &mut self,
        mut jury: Jury,
        given: Option<TestSet>,
        assignment: &Assignment<'a>,
    ) -> Result<Marked<'a>> {
        let (name, is_designed) = (assignment.wanted.name(), given.is_none());
        let submissions = assignment.submissions(&jury.events);
        let named = Vec::from_iter(submissions.iter().map(Submission::named));
        self.confine_pupils(&jury, &named);
        let set = self.tests_or_designed(&jury, given)?;
        if is_designed {
            tell_of_design(&jury, &set)?;
        }
        if self.class.strict_names {
            tell_of_open_streams(&jury, &set, name);
        }
        let mut rows = self.judge(&mut jury, &set, &submissions)?;
        let column = Column {
            name: name.to_owned(),
            tests: set.tests.iter().map(|it| it.name.clone()).collect(),
            most: assignment::scale(&mut rows, &set, self.class.out_of, &jury.events),
            limits: jury.setup.limits,
            trouble: None,
        };
        Ok(Marked {
            handed: assignment.hand_back(rows),
            jury,
            set,
            column,
        })
    }

    fn judge(&self, jury: &mut Jury, set: &TestSet, all: &[Submission]) -> Result<Vec<Row>> {
        let (usual, jobs) = (self.problem.build_options()?, self.problem.jobs());
        let options = BuildOptions {
            needs_files: self.class.strict_names,
            ..usual.clone()
        };
        let time = self.class.shrink_time;
        let shrinker = |jury: &Jury, solution: &Solution, trial: Trial| {
            feedback::smallest(jury, solution, trial, time)
        };
        let shrinks = self.class.feedback.is_some() && feedback::can_shrink(jury);
        let marking = Marking {
            options: &options,
            jobs,
            task: self.problem.problem.as_ref(),
            is_fresh: self.class.fresh,
            shrinker: shrinks.then_some(&shrinker as Shrinker),
        };
        timing::under_judges_limits(jury, set, &usual, jobs, |jury| {
            marking.grade(jury, set, all)
        })
    }

    fn narrowed(&self, mut wanted: Wanted) -> Wanted {
        if self.class.strict_names {
            wanted.leeway = Leeway::None;
        }
        wanted
    }

    /// Tasks may well share `input.txt`, but hardly `SUM.INP`.
    fn check_shared_io(&self, tasks: &[String], console: &Console) -> Result<()> {
        const REMEDY: &str = "put it in that task's whittle.toml, or grade the task alone";
        let Some(io) = self.problem.io.as_ref().filter(|_| tasks.len() > 1) else {
            return Ok(());
        };
        for file in io.input.file().into_iter().chain(io.output.file()) {
            let stem = files::stem_of(Path::new(file));
            if let Some(task) = tasks.iter().find(|task| names::is_same(task, &stem)) {
                bail!("--io would hold for every task, and {file} is {task}'s alone; {REMEDY}");
            }
        }
        let text = format!(
            "--io {io} holds for every task, so a program that opens other files fails; \
             if it is meant for one, {REMEDY}"
        );
        console.events().warn(Concern::Class, text);
        Ok(())
    }

    fn refuse_flags_of_one_task(&self) -> Result<()> {
        const OF_ONE_TASK: [&str; 6] = [
            "--ref",
            "--validator",
            "--spec",
            "--subtask",
            "--interactor",
            "--grader",
        ];
        let flags = self.problem.flags();
        if let Some(flag) = flags.iter().find(|it| OF_ONE_TASK.contains(&it.as_str())) {
            bail!(
                "{flag} is for one task, and {} holds several; put it in that task's whittle.toml, or grade the task alone",
                self.problem.problem
            );
        }
        Ok(())
    }
}

/// A teacher may expect a problem folder to be marked as a folder of its tests would be.
fn tell_of_design(jury: &Jury, set: &TestSet) -> Result<()> {
    let materials = jury.setup.materials()?;
    let own = materials.samples.len() + materials.hand_made.len() + materials.script.len();
    let mut facts = Vec::new();
    if (1..set.tests.len()).contains(&own) {
        let (added, own) = (set.tests.len() - own, counted(own as u64, "test"));
        facts.push(format!(
            "the problem's {own} and {added} generated are used"
        ));
    }
    if set.scheme.is_pass_or_fail() {
        facts.push("with no subtasks, a mark is all or nothing".into());
    }
    if !facts.is_empty() {
        jury.events.note(format!(
            "{}. For a mark on each of your own tests, grade this task alone with --tests DIR, \
             or make it a plain folder of tests, with no whittle.toml",
            facts.join("; ")
        ));
    }
    Ok(())
}

/// `--strict-names` can demand only the files that a task names. A judge's settings that name
/// none ask for the standard streams.
fn tell_of_open_streams(jury: &Jury, set: &TestSet, task: &str) {
    let setup = &jury.setup;
    if setup.io.is_none() && setup.task.interaction().is_none() && !set.settings.is_from_judge {
        let text = format!(
            "the tests name no files, so --strict-names still allows the standard streams. To \
             demand files, lay the tests out like Test01/{task}.INP, or grade this task alone \
             with --io {task}.INP,{task}.OUT"
        );
        jury.events.warn(Concern::Class, text);
    }
}

/// Warns of whatever may have cost someone a mark through no fault of their program's, and notes
/// the other files that are `unreported`.
fn tell_of_files(console: &Console, sheet: &Sheet, unreported: impl Fn(&Fate) -> bool) {
    let is_trouble = |fate: &Fate| fate.is_unopened() || matches!(fate, Fate::Surplus(_));
    for line in &sheet.lines {
        let texts = |wanted: &dyn Fn(&Fate) -> bool| {
            let remarks = line.remarks.iter().filter(|it| wanted(&it.fate));
            let texts = Words::of(Lang::En).remarks(remarks).into_iter();
            texts.map(|text| format!("{}: {text}", line.person))
        };
        texts(&is_trouble).for_each(|text| console.events().warn(Concern::Class, text));
        texts(&|fate| unreported(fate) && !is_trouble(fate)).for_each(|text| console.note(&text));
    }
}

fn tell_of_memory<'a>(console: &Console, rows: impl Iterator<Item = &'a Row>) {
    let count = rows.filter(|row| row.is_remembered).count() as u64;
    if count > 0 {
        console.note(&format!(
            "{} taken from an earlier run, as nothing has changed; --fresh judges all again",
            counted(count, "result")
        ));
    }
}
