//! The designed test set: samples, hand-made tests, script lines, and the seeds worth most.

use std::collections::HashSet;

use anyhow::{Context, Result, bail, ensure};
use whittle_checkers::compare::Comparer;
use whittle_checkers::text;
use whittle_generators::{Recipe, Refusal, SizeRange, Stream};

use super::model::PackedTest;
use super::subtasks;
pub use super::subtasks::arrange;
use crate::event::Progress;
use crate::files::{Blob, Spool};
use crate::jury::{Depth, Jury, JuryError, Script};
use crate::parallel;
use crate::problem::{Materials, ScriptLine, Setup};
use crate::testset::manifest::{Provenance, Scoring};
use crate::testset::{Checking, Test, TestSet, warning_of_unused};
use crate::units;

pub const USUAL_SEED: u64 = 1;
pub const USUAL_COUNT: usize = 50;
/// The seeds that a set draws for its tests are below this.
pub const SEED_LIMIT: u64 = 100_000_000;

/// What a designed set is asked to be.
pub struct Brief {
    pub seed: u64,
    /// The most tests that the set may hold, samples included.
    pub count: usize,
    pub size: Option<SizeRange>,
    /// Keeps only the tests within this subtask's bounds, and scores none apart.
    pub subtask: Option<String>,
    pub with_subtasks: bool,
    pub jobs: usize,
    /// Keeps the tests, which together may be far larger than memory.
    pub spool: Spool,
}

/// Tests in the order of a package, each in its subtask.
pub struct Design {
    pub tests: Vec<PackedTest>,
    pub scoring: Scoring,
}

impl Brief {
    /// What `pack` does unless told otherwise.
    pub fn usual(size: Option<SizeRange>, subtask: Option<String>, jobs: usize) -> Result<Self> {
        Ok(Self {
            seed: USUAL_SEED,
            count: USUAL_COUNT,
            size,
            subtask,
            with_subtasks: true,
            jobs,
            spool: Spool::new()?,
        })
    }

    pub fn is_scored(&self, setup: &Setup) -> bool {
        self.with_subtasks && self.subtask.is_none() && !setup.subtasks.is_empty()
    }

    /// Whether a generated test would have a place in the set.
    pub fn may_generate(&self, setup: &Setup) -> bool {
        setup.can_generate()
            && self.subtask.iter().all(|name| !setup.is_closed(name))
            && (setup.subtasks.is_empty() || !open_subtasks(setup).is_empty())
    }

    /// Fewer than `jobs` when tests are large, since each job holds a few copies of one.
    pub fn safe_jobs(&self) -> usize {
        const BYTES_AT_ONCE: u64 = 24 * units::MIB;
        let fitting = BYTES_AT_ONCE / self.spool.largest().max(1);
        self.jobs.min(fitting as usize).max(1)
    }

    /// A parallel map for work that makes tests. It starts with one job, to see how large they are.
    pub(super) fn make<T: Sync, U: Send>(
        &self,
        items: &[T],
        work: impl Fn(&T) -> Result<U> + Sync,
    ) -> Result<Vec<U>> {
        let mut made = Vec::new();
        while made.len() < items.len() {
            let wave = &items[made.len()..items.len().min(2 * made.len() + 1)];
            made.extend(parallel::map(self.safe_jobs(), wave, &work)?);
        }
        Ok(made)
    }
}

/// The most tests in a set, unless the user says. It always holds the problem's own.
pub fn usual_count(materials: &Materials) -> usize {
    let files = materials.samples.len() + materials.hand_made.len();
    let overflow = if files > USUAL_COUNT { files } else { 0 };
    USUAL_COUNT + overflow + materials.script.len()
}

/// The tests that `pack` would write, short of those that it adds against wrong solutions.
pub fn designed_set(jury: &Jury, brief: &Brief) -> Result<TestSet> {
    let materials = jury.setup.materials()?;
    let brief = &Brief {
        count: usual_count(&materials),
        subtask: brief.subtask.clone(),
        spool: Spool::new()?,
        ..*brief
    };
    let tests = choose(jury, &materials, brief)?;
    let design = arrange(jury, &tests, brief)?;
    Ok(test_set(&design.tests, &design.scoring))
}

pub fn test_set(tests: &[PackedTest], scoring: &Scoring) -> TestSet {
    let test = |(test, number): (&PackedTest, usize)| {
        let mut made = Test::of_blobs(number.to_string(), test.input.clone(), test.answer.clone());
        made.sample = test.sample;
        made
    };
    let subtasks: Vec<_> = tests.iter().map(|test| test.subtask).collect();
    TestSet::new(
        tests.iter().zip(1..).map(test).collect(),
        scoring.groups(&subtasks),
    )
}

/// Distinct tests with their answers, the most valuable first. Only those that name a subtask
/// have one yet.
pub fn choose(jury: &Jury, materials: &Materials, brief: &Brief) -> Result<Vec<PackedTest>> {
    jury.events.progress(Progress::Packing("making the tests"));
    if !materials.unused.is_empty() {
        jury.events.tell(warning_of_unused(&materials.unused));
    }
    let mut tests = own_tests(jury, materials, brief)?;
    let mut seen = HashSet::<_>::from_iter(tests.iter().map(|test| test.input.hash.clone()));
    let Some(room) = brief.count.checked_sub(tests.len()) else {
        bail!(
            "there are {} samples, hand-made tests and script lines; raise --count to hold them",
            tests.len()
        );
    };

    let is_within = |input: &str| subtasks::is_kept(jury, brief, input, None);
    let recipes = recipes(jury, brief, room)?;
    let inputs = brief.make(&recipes, |recipe| match jury.generator.generate(recipe) {
        Err(error) if brief.size.is_some() && error.is::<Refusal>() => Ok(None),
        Err(error) => Err(error),
        Ok(input) if is_within(&input)? => brief.spool.store(input.as_bytes()).map(Some),
        Ok(_) => Ok(None),
    })?;
    let seeded = recipes
        .iter()
        .zip(inputs)
        .filter_map(|(recipe, input)| Some((recipe, input?)));
    let seeded: Vec<_> = seeded
        .filter(|(_, input)| seen.insert(input.hash.clone()))
        .collect();
    let inputs: Vec<_> = seeded.iter().map(|(_, input)| input.clone()).collect();
    Depth::new(jury, brief.subtask.as_deref()).refuse_hasty_answers(&inputs)?;
    tests.extend(brief.make(&seeded, |(recipe, input)| {
        answered(
            jury,
            &brief.spool,
            input,
            Provenance::Seed((*recipe).clone()),
        )
    })?);
    ensure!(
        tests.iter().any(|test| !test.sample),
        "{} has no tests but its samples; it needs a spec, a generator, a script or hand-made \
         tests, and a --count and --size that leave room for them",
        jury.setup.name
    );
    Ok(tests)
}

/// The samples alone, with their answers.
pub fn samples(jury: &Jury, materials: &Materials) -> Result<Vec<PackedTest>> {
    let (spool, samples) = (Spool::new()?, materials.samples.iter());
    samples.map(|it| of_file(jury, &spool, it, true)).collect()
}

/// Those that the setter wrote or scripted. One may repeat another only to count in a subtask.
fn own_tests(jury: &Jury, materials: &Materials, brief: &Brief) -> Result<Vec<PackedTest>> {
    (materials.notes.iter()).for_each(|note| jury.events.tell(note.clone()));
    let samples = materials.samples.iter().map(|test| (test, true));
    let files = Vec::from_iter(samples.chain(materials.hand_made.iter().map(|it| (it, false))));
    let mut tests = brief.make(&files, |&(test, sample)| {
        of_file(jury, &brief.spool, test, sample)
    })?;
    let script = Script::new(jury, &materials.script);
    tests.extend(brief.make(&materials.script, |line| {
        of_line(jury, &brief.spool, &script, line)
    })?);
    if brief.subtask.is_some() {
        let is_kept =
            |it: &PackedTest| subtasks::is_kept(jury, brief, &it.input.text()?, it.subtask);
        let mut kept = brief.make(&tests, is_kept)?.into_iter();
        tests.retain(|_| kept.next() == Some(true));
    }
    let mut seen = HashSet::new();
    tests.retain(|test| {
        let subtask = test.subtask.filter(|_| brief.is_scored(&jury.setup));
        let is_new = seen.insert((test.input.hash.clone(), subtask));
        seen.insert((test.input.hash.clone(), None));
        if !is_new {
            let origin = &test.origin;
            (jury.events).note(format!("{origin} repeats an earlier test, and is left out"));
        }
        is_new
    });
    Ok(tests)
}

/// The valid input that `bytes` hold, for a test that may name a subtask.
fn validated(jury: &Jury, label: &str, bytes: &[u8], subtask: Option<usize>) -> Result<String> {
    let input = with_newline(jury.validator.read(label, bytes, None)?);
    if let Some(name) = subtask.map(|it| &jury.setup.subtasks[it].name)
        && let Some(objection) = jury.validator.objection(label, &input, Some(name))?
    {
        bail!("{label} is not valid for its subtask, {name}: {objection}");
    }
    Ok(input)
}

fn of_line(jury: &Jury, spool: &Spool, script: &Script, line: &ScriptLine) -> Result<PackedTest> {
    let origin = Provenance::Script {
        line: line.text.clone(),
    };
    let subtask = (line.subtask.as_ref()).and_then(|name| jury.setup.subtask_at(name));
    let output = script.run(line).with_context(|| format!("on {origin}"))?;
    let input = validated(jury, "its output", &output, subtask)
        .map_err(|error| JuryError(format!("on {origin}: {error:#}")))?;
    let stored = spool.store(input.as_bytes())?;
    drop((output, input));
    Ok(PackedTest {
        subtask,
        ..answered(jury, spool, &stored, origin)?
    })
}

pub fn answered(
    jury: &Jury,
    spool: &Spool,
    input: &Blob,
    origin: Provenance,
) -> Result<PackedTest> {
    let text = input.text()?;
    let answer = answer(jury, &text).with_context(|| format!("on the test from {origin}"))?;
    let answer = answer.context("tests need answers; give a right solution with --ref PROGRAM")?;
    Ok(PackedTest {
        input: match text.ends_with('\n') {
            true => input.clone(),
            false => spool.store(with_newline(text).as_bytes())?,
        },
        answer: spool.store(&answer)?,
        origin,
        sample: false,
        subtask: None,
    })
}

/// The reference's output, as judges like their files.
pub fn answer(jury: &Jury, input: &str) -> Result<Option<Vec<u8>>> {
    let output = jury.reference.answer(input)?;
    // A referee needs no answer, and no checker can rule on one alone.
    if jury.referee.is_some() {
        return Ok(Some(finished(jury, &output.unwrap_or_default())));
    }
    let Some(output) = output else {
        return Ok(None);
    };
    let answer = finished(jury, &output);
    if let Some(complaint) = jury
        .checker
        .check(input.as_bytes(), &output, Some(&answer))?
    {
        bail!(JuryError(format!(
            "the reference's own output is rejected: {}",
            complaint.message
        )));
    }
    Ok(Some(answer))
}

pub fn finished(jury: &Jury, answer: &[u8]) -> Vec<u8> {
    let is_none = jury.referee.is_some() && answer.is_empty();
    if is_none || matches!(jury.setup.checker, Checking::BuiltIn(Comparer::Exact)) {
        return answer.to_vec();
    }
    let mut answer = text::clean(answer).into_owned();
    if !answer.ends_with(b"\n") {
        answer.push(b'\n');
    }
    answer
}

pub fn with_newline(mut input: String) -> String {
    if !input.ends_with('\n') {
        input.push('\n');
    }
    input
}

/// An answer that someone wrote is checked, and never replaced.
fn of_file(jury: &Jury, spool: &Spool, test: &Test, sample: bool) -> Result<PackedTest> {
    let label = format!(
        "{} {}",
        if sample { "sample" } else { "hand-made test" },
        test.name
    );
    let subtask = (!sample)
        .then(|| subtasks::named_by_folder(jury, test))
        .flatten();
    let input = validated(jury, &label, &test.input()?, subtask)?;
    let origin = Provenance::File {
        name: label.clone(),
    };
    let stored = spool.store(input.as_bytes())?;
    let Some(written) = test.answer()?.map(|it| finished(jury, &it)) else {
        drop(input);
        return Ok(PackedTest {
            sample,
            subtask,
            ..answered(jury, spool, &stored, origin)?
        });
    };
    if jury.referee.is_none() {
        check_written(jury, &label, &input, &written)?;
    }
    Ok(PackedTest {
        input: stored,
        answer: spool.store(&written)?,
        origin,
        sample,
        subtask,
    })
}

fn check_written(jury: &Jury, label: &str, input: &str, written: &[u8]) -> Result<()> {
    let reference = answer(jury, input).with_context(|| format!("on {label}"))?;
    let reference = reference.as_deref().unwrap_or(written);
    if let Some(complaint) = jury
        .checker
        .check(input.as_bytes(), written, Some(reference))?
    {
        bail!(JuryError(format!(
            "the answer of {label} does not agree with the reference, so one of them is wrong: {}",
            complaint.message
        )));
    }
    Ok(())
}

fn recipes(jury: &Jury, brief: &Brief, room: usize) -> Result<Vec<Recipe>> {
    let setup = &jury.setup;
    if !brief.may_generate(setup) {
        return Ok(Vec::new());
    }
    let Some(problem) = jury.problem().filter(|_| setup.generators.is_empty()) else {
        return generator_recipes(jury, brief, room);
    };
    // The problem shares its tests among all the subtasks, so it is asked for the closed ones' too.
    let open = open_subtasks(setup);
    let asked = room * setup.subtasks.len().max(1) / open.len().max(1);
    let mut recipes = problem.design_tests(brief.seed, asked);
    recipes.retain(|recipe| recipe.subtask.iter().all(|name| open.contains(name)));
    recipes.truncate(room);
    if let Some(SizeRange { min, max }) = brief.size {
        for recipe in &mut recipes {
            let own = recipe.size.unwrap_or(SizeRange { min, max });
            recipe.size = Some(SizeRange {
                min: own.min.clamp(min, max),
                max: own.max.clamp(min, max),
            });
        }
    }
    Ok(recipes)
}

fn open_subtasks(setup: &Setup) -> Vec<String> {
    let names = setup.subtasks.iter().map(|it| it.name.clone());
    names.filter(|name| !setup.is_closed(name)).collect()
}

/// Generators take turns. Each subtask gets a few tests of its own, and with `--size`
/// every third round is at one of its ends.
fn generator_recipes(jury: &Jury, brief: &Brief, room: usize) -> Result<Vec<Recipe>> {
    const ROUNDS_PER_SUBTASK: usize = 3;
    let first_seed = Stream::new("generators/design", brief.seed).below(SEED_LIMIT);
    jury.generator
        .examine(&Recipe::default().with_seed(first_seed))?;
    suggest_script(jury);
    let subtasks = open_subtasks(&jury.setup);
    let recipe = |index: usize| -> Result<Recipe> {
        let mut recipe = Recipe::default().with_seed(first_seed + index as u64);
        if index < ROUNDS_PER_SUBTASK * subtasks.len() {
            recipe.subtask = Some(subtasks[index % subtasks.len()].clone());
        }
        if let Some(size) = brief.size
            && jury.generator.size_argument(&recipe)?.is_some()
        {
            let round = index / jury.setup.generators.len();
            recipe.size = Some(match round {
                _ if recipe.subtask.is_some() => size,
                _ if round.is_multiple_of(3) => SizeRange::exactly(size.max),
                _ if round % 12 == 1 => SizeRange::exactly(size.min),
                _ => size,
            });
        }
        Ok(recipe)
    };
    (0..room).map(recipe).collect()
}

/// One program with several lists of plain arguments is how setters write a script.
fn suggest_script(jury: &Jury) {
    let generators = &jury.setup.generators;
    let programs = HashSet::<_>::from_iter(generators.iter().map(|it| it.strategy_name()));
    if programs.len() < generators.len() && generators.iter().all(|it| !it.name.contains('{')) {
        jury.events.note(
            "`generators` take turns in the spec's place, and each gets a seed appended; to run \
             each line once, as written, call the key `script`",
        );
    }
}
