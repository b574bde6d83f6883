//! The arguments that several commands share.

use std::io::{self, IsTerminal};
use std::num::NonZeroU16;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::{Args, ValueEnum, ValueHint};
use whittle_checkers::spec::looks_like_spec;
use whittle_generators::{MAX_SEED, Recipe, SizeRange, builtin_names};

use super::console::Console;
use super::help::{JURY, RUNNING};
use crate::event::Concern;
use crate::files;
use crate::grade::timing;
use crate::jury::Jury;
use crate::platform::{self, shell};
use crate::problem::Examples;
use crate::problem::Setup;
use crate::program::{BuildOptions, Graders, Io, Named, Sandbox, TimeFactors, is_source};
use crate::testset::{Checking, TaskWords};
use crate::units;

#[derive(Args, Default)]
pub struct ProblemArgs {
    /// A built-in (see `whittle list`), a problem folder, a judge's package, a spec or .spec file,
    /// a generator, a folder of samples or a statement
    #[arg(value_hint = ValueHint::AnyPath)]
    pub problem: String,
    /// The program whose answers are trusted, such as a brute force
    #[arg(long = "ref", aliases = ["brute", "reference"], value_name = "PROGRAM", help_heading = JURY, value_hint = ValueHint::FilePath)]
    pub reference: Option<String>,
    /// tokens (the default), lines, exact, nocase, float:1e-6, float-nocase:1e-6, first-line,
    /// unordered, unordered-lines, or a testlib or Kattis checker
    #[arg(long, value_name = "NAME_OR_PROGRAM", help_heading = JURY, value_hint = ValueHint::FilePath)]
    pub checker: Option<String>,
    /// A program that reads the input and talks with the solution; a prefix states its protocol:
    /// testlib:, kattis: or cms:
    #[arg(long, value_name = "PROGRAM", help_heading = JURY, value_hint = ValueHint::FilePath)]
    pub interactor: Option<String>,
    /// How many copies of the solution a CMS manager talks with at once
    #[arg(long, value_name = "N", help_heading = JURY)]
    pub copies: Option<u32>,
    /// A file that is built together with each solution and the reference; may be repeated
    #[arg(long, value_name = "FILE", help_heading = JURY, value_hint = ValueHint::FilePath)]
    pub grader: Vec<String>,
    /// Run the solution up to N times on a test, each time on the nextpass.in that the checker or
    /// the interactor leaves
    #[arg(long, value_name = "N", help_heading = JURY)]
    pub runs: Option<u32>,
    /// A testlib or Kattis validator that every input must also pass
    #[arg(long, value_name = "PROGRAM", help_heading = JURY, value_hint = ValueHint::FilePath)]
    pub validator: Option<String>,
    /// The format of a generator's output, to validate and shrink it: a file or an inline spec
    #[arg(long, help_heading = JURY, value_hint = ValueHint::FilePath)]
    pub spec: Option<String>,
    /// Keep to the bounds of this subtask
    #[arg(long, value_name = "NAME", help_heading = JURY)]
    pub subtask: Option<String>,
    /// Narrow the spec, in the words of a subtask's bounds, like 'n <= 5, a: 0..1'
    #[arg(long = "where", value_name = "COND", allow_hyphen_values = true, help_heading = JURY)]
    pub condition: Option<String>,
    /// CPU time for a solution; a reference gets ten times this [default: the problem's, or 2s]
    #[arg(long, value_name = "TIME", value_parser = units::parse_time, help_heading = RUNNING)]
    pub time_limit: Option<Duration>,
    /// Multiply the time limit for some languages, like java=2,python=2
    #[arg(long, value_name = "LANGUAGE=N", help_heading = RUNNING)]
    pub time_factor: Option<TimeFactors>,
    /// Memory for a solution [default: the problem's, or 256M]
    #[arg(long, value_name = "SIZE", value_parser = units::parse_memory, help_heading = RUNNING)]
    pub memory_limit: Option<u64>,
    /// The files that solutions read and write, like SUM.INP,SUM.OUT; - is a standard stream
    #[arg(long, value_name = "IN,OUT", allow_hyphen_values = true, help_heading = RUNNING)]
    pub io: Option<Io>,
    /// Flags for the compiler of the solutions and the reference, like '-std=c++11 -DLOCAL'
    #[arg(long, value_name = "FLAGS", allow_hyphen_values = true, help_heading = RUNNING)]
    pub compile_flags: Option<String>,
    /// Build solutions with run-time checks: for C and C++, the address and undefined-behaviour sanitizers
    #[arg(long, help_heading = RUNNING)]
    pub sanitize: bool,
    /// on; off; or strict, which also hides your files [default: on; strict for a folder of programs]
    #[arg(long, value_name = "MODE", help_heading = RUNNING)]
    pub sandbox: Option<Sandbox>,
    /// Start each program afresh for every case
    #[arg(long, help_heading = RUNNING)]
    pub cold: bool,
    /// How many programs run at once [default: one for each core]
    #[arg(long, short, value_name = "N", help_heading = RUNNING)]
    pub jobs: Option<NonZeroU16>,
}

impl ProblemArgs {
    pub fn jury(&self, console: &Console) -> Result<Jury> {
        self.announced(Setup::resolve(&self.problem)?, console)
    }

    /// For a command that holds solutions to the time limit.
    pub fn jury_to_judge(&self, console: &Console) -> Result<Jury> {
        let setup = self.timed(Setup::resolve(&self.problem)?, console)?;
        self.announced(setup, console)
    }

    fn announced(&self, setup: Setup, console: &Console) -> Result<Jury> {
        let jury = self.jury_for(setup, console)?;
        if let Some(drafted) = &jury.setup.drafted {
            console.note(&format!(
                "format guessed from {}:  {}",
                drafted.source, drafted.first.spec
            ));
        }
        Ok(jury)
    }

    /// With the PROBLEM's own tests, and no format but that of `--spec`.
    pub fn jury_to_convert(&self, console: &Console) -> Result<Jury> {
        let setup = Setup::of_tests(Path::new(&self.problem))?;
        self.jury_for(self.timed(setup, console)?, console)
    }

    /// A package may leave its time limit to the times of its own solutions.
    pub fn timed(&self, mut setup: Setup, console: &Console) -> Result<Setup> {
        let Some(set) = setup.tests.as_ref().filter(|_| self.time_limit.is_none()) else {
            return Ok(setup);
        };
        let derived =
            timing::of_package(set, &self.build_options()?, self.jobs(), console.events())?;
        if derived.is_none() && set.settings.time_limit.is_none() {
            let limit = units::seconds(setup.limits.time);
            let text = format!(
                "the package states no time limit, so {limit} is taken; give the judge's with --time-limit"
            );
            console.events().warn(Concern::Package, text);
        }
        setup.limits.time = derived.unwrap_or(setup.limits.time);
        Ok(setup)
    }

    /// For a command whose PROBLEM was left out: the word in its place is the program.
    pub fn take_program(&mut self) -> Result<String> {
        let program = std::mem::take(&mut self.problem);
        let is_problem = builtin_names().any(|name| name == program)
            || Path::new(&program).is_dir()
            || Setup::is_package(&program)
            || files::extension_of(&program) == "spec"
            || Examples::may_be_at(Path::new(&program))
            || (!Path::new(&program).exists() && looks_like_spec(&program));
        ensure!(!is_problem, "name the PROGRAM to test after the PROBLEM");
        self.problem = self.spec.take().unwrap_or_default();
        Ok(program)
    }

    /// Like [`ProblemArgs::jury`], but a PROBLEM that was left out is guessed from `examples`.
    /// What a guess decided becomes a flag, for the replay command.
    pub fn jury_or_guess(
        &mut self,
        examples: impl FnOnce() -> Result<Examples>,
        console: &Console,
    ) -> Result<Jury> {
        let mut setup = match self.problem.as_str() {
            "" => Setup::of_examples(examples()?)?,
            problem => self.timed(Setup::resolve(problem)?, console)?,
        };
        if let Some(drafted) = &mut setup.drafted {
            let is_open = self.checker.is_none() && self.interactor.is_none();
            if !is_open {
                drafted.take_a_checker_as_given();
            }
            for caution in &drafted.cautions {
                console.events().warn(Concern::Draft, caution);
            }
            if is_open && setup.tests.is_none() && setup.checker != Checking::default() {
                console.note(&format!("going by the samples and the statement, outputs are compared with --checker {}", setup.checker));
                self.checker = Some(setup.checker.to_string());
            }
        }
        self.jury_for(setup, console)
    }

    /// Lays the flags over what the problem says of itself.
    pub fn jury_for(&self, mut setup: Setup, console: &Console) -> Result<Jury> {
        if let Some(spec) = &self.spec {
            setup.describe_with(spec)?;
        }
        (setup.notes.drain(..)).for_each(|note| console.events().tell(note));
        if let Some(checker) = &self.checker {
            setup.checker = Checking::parse(checker, Path::new(""))?;
        }
        let task = TaskWords {
            interactor: self.interactor.as_deref(),
            copies: self.copies,
            runs: self.runs,
            has_checker: self.checker.is_some(),
        };
        setup.task = setup.task.overlaid(&task, Path::new(""))?;
        setup.task.check_its_checker(&setup.checker)?;
        if !self.grader.is_empty() {
            setup.graders = Graders::parse(&self.grader, Path::new(""))?;
        }
        if let Some(subtask) = &self.subtask {
            setup.check_subtask(subtask)?;
        }
        if let Some(condition) = &self.condition {
            setup.narrow(condition, self.subtask.as_deref())?;
        }
        setup.reference = self
            .reference
            .as_deref()
            .map(program)
            .transpose()?
            .or(setup.reference);
        setup.validator = self
            .validator
            .as_deref()
            .map(program)
            .transpose()?
            .or(setup.validator);
        setup.limits.time = self.time_limit.unwrap_or(setup.limits.time);
        if let Some(factors) = &self.time_factor {
            setup.time_factors.overlay(factors);
        }
        setup.limits.memory = self.memory_limit.unwrap_or(setup.limits.memory);
        setup.io = self.io.clone().or(setup.io);
        Ok(Jury::new(setup, &self.build_options()?, console.events()))
    }

    pub fn build_options(&self) -> Result<BuildOptions> {
        let flags = shell::split(self.compile_flags.as_deref().unwrap_or_default());
        Ok(BuildOptions {
            compile_flags: flags.context("in --compile-flags")?,
            sanitize: self.sanitize,
            sandbox: self.sandbox.unwrap_or(Sandbox::On),
            cold: self.cold,
            ..BuildOptions::default()
        })
    }

    pub fn jobs(&self) -> usize {
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        self.jobs.map_or_else(cores, |jobs| jobs.get().into())
    }

    /// The flags that were given and that can change a verdict, as words of a command.
    pub fn flags(&self) -> Vec<String> {
        let sandbox = self.sandbox.and_then(|sandbox| sandbox.to_possible_value());
        let mut words = flag_words([
            ("--ref", self.reference.clone()),
            ("--checker", self.checker.clone()),
            ("--interactor", self.interactor.clone()),
            ("--copies", self.copies.map(|it| it.to_string())),
            ("--runs", self.runs.map(|it| it.to_string())),
            ("--validator", self.validator.clone()),
            ("--spec", self.spec.clone()),
            ("--subtask", self.subtask.clone()),
            ("--where", self.condition.clone()),
            (
                "--time-limit",
                self.time_limit
                    .map(|time| format!("{}ms", time.as_millis())),
            ),
            (
                "--memory-limit",
                self.memory_limit
                    .map(|bytes| format!("{}M", bytes as f64 / units::MIB as f64)),
            ),
            (
                "--time-factor",
                self.time_factor.as_ref().map(TimeFactors::to_string),
            ),
            ("--io", self.io.as_ref().map(Io::to_string)),
            ("--compile-flags", self.compile_flags.clone()),
            (
                "--sandbox",
                sandbox.map(|value| value.get_name().to_owned()),
            ),
        ]);
        for grader in &self.grader {
            words.extend(["--grader".into(), grader.clone()]);
        }
        words.extend(self.sanitize.then(|| "--sanitize".into()));
        words.extend(self.cold.then(|| "--cold".into()));
        words
    }
}

fn flag_words<const N: usize>(flags: [(&str, Option<String>); N]) -> Vec<String> {
    flags
        .into_iter()
        .filter_map(|(flag, value)| Some([flag.to_owned(), value?]))
        .flatten()
        .collect()
}

#[derive(Args, Default)]
pub struct RecipeArgs {
    /// Use only this strategy (see `whittle list PROBLEM`)
    #[arg(long, value_name = "NAME")]
    pub strategy: Option<String>,
    /// Generate only these sizes, like 5 or 1..5
    #[arg(long, value_name = "RANGE")]
    pub size: Option<SizeRange>,
}

impl RecipeArgs {
    pub fn recipe(&self, seed: u64, problem: &ProblemArgs) -> Recipe {
        Recipe {
            seed,
            strategy: self.strategy.clone(),
            size: self.size,
            subtask: problem.subtask.clone(),
        }
    }
}

/// What becomes of a failure.
#[derive(Args)]
pub struct FailureArgs {
    /// Report a failure as it was found
    #[arg(long)]
    pub no_shrink: bool,
    /// Stop shrinking a failure after this long, with the best so far
    #[arg(long, value_name = "TIME", value_parser = units::parse_time, default_value = "30s")]
    pub shrink_time: Duration,
    /// Where failures are saved
    #[arg(long, value_name = "DIR", default_value = "whittle-failures")]
    pub save: PathBuf,
    /// Print one JSON object and nothing else
    #[arg(long)]
    pub json: bool,
}

pub fn parse_seed(text: &str) -> Result<u64, String> {
    let seed = text.parse().ok().filter(|&seed| seed <= MAX_SEED);
    seed.ok_or_else(|| format!("a seed is a whole number from 0 to {MAX_SEED}"))
}

/// A file for results. `--csv a.py b.py` is a slip that would cost someone their solution.
pub fn parse_result_file(text: &str) -> Result<PathBuf, &'static str> {
    let path = PathBuf::from(text);
    if is_source(&path) {
        return Err("that is a source file; name the file to write, like marks.csv or report.html");
    }
    Ok(path)
}

/// Short enough to read out and type.
pub fn fresh_seed() -> u64 {
    rand::random_range(0..100_000_000)
}

pub fn program(argument: &str) -> Result<Named> {
    Named::parse(argument, Path::new(""))
}

/// A FILE argument's name and bytes; `-` is standard input.
pub fn read_file(path: &Path, console: &Console) -> Result<(String, Vec<u8>)> {
    if path != "-" {
        return Ok((path.display().to_string(), files::read(path)?));
    }
    if io::stdin().is_terminal() {
        console.note("type or paste the input, then press Ctrl-D");
    }
    let name = "standard input";
    // A blocked read does not notice Ctrl-C, so it happens beside the wait for one.
    let reader = std::thread::spawn(|| files::read_from(name, io::stdin()));
    while !reader.is_finished() {
        anyhow::ensure!(!platform::interrupted(), "interrupted");
        std::thread::sleep(Duration::from_millis(1));
    }
    Ok((name.into(), reader.join().expect("reading does not panic")?))
}
