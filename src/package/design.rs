//! The designed test set: samples, hand-made tests, and the seeds worth most.

use std::collections::HashSet;

use anyhow::{Context, Result, bail, ensure};
use whittle_checkers::compare::Comparer;
use whittle_checkers::text;
use whittle_generators::{Recipe, Refusal, SizeRange, Stream};

use super::model::PackedTest;
use crate::event::{Concern, Progress};
use crate::files::{Blob, Spool};
use crate::jury::{Depth, Jury, JuryError};
use crate::parallel;
use crate::problem::Materials;
use crate::testset::manifest::{Provenance, Scoring};
use crate::testset::{Checking, Test, TestSet};
use crate::units;

pub const USUAL_SEED: u64 = 1;
pub const USUAL_COUNT: usize = 50;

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

    /// Fewer than `jobs` when tests are large, since each job holds a few copies of one.
    pub fn safe_jobs(&self) -> usize {
        const BYTES_AT_ONCE: u64 = 24 * units::MIB;
        let fitting = BYTES_AT_ONCE / self.spool.largest().max(1);
        self.jobs.min(fitting as usize).max(1)
    }

    /// A parallel map for work that makes tests. It starts with one job, to see how large they are.
    fn make<T: Sync, U: Send>(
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

/// The tests that `pack` would write, short of those that it adds against wrong solutions.
pub fn designed_set(jury: &Jury, brief: &Brief) -> Result<TestSet> {
    let tests = choose(jury, &jury.setup.materials()?, brief)?;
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

/// Distinct tests with their answers, the most valuable first.
pub fn choose(jury: &Jury, materials: &Materials, brief: &Brief) -> Result<Vec<PackedTest>> {
    jury.events.progress(Progress::Packing("making the tests"));
    let samples = materials.samples.iter().map(|test| (test, true));
    let files: Vec<_> = samples
        .chain(materials.hand_made.iter().map(|test| (test, false)))
        .collect();
    let mut tests = brief.make(&files, |&(test, sample)| {
        of_file(jury, &brief.spool, test, sample)
    })?;
    let is_within = |input: &str| match brief.subtask.as_deref() {
        None => Ok(true),
        subtask => jury
            .validator
            .objection("the test", input, subtask)
            .map(|objection| objection.is_none()),
    };
    let mut within = brief
        .make(&tests, |test| is_within(&test.input.text()?))?
        .into_iter();
    tests.retain(|_| within.next() == Some(true));
    let mut seen = HashSet::new();
    tests.retain(|test| {
        let is_new = seen.insert(test.input.hash.clone());
        if !is_new {
            jury.events.note(format!(
                "{} repeats an earlier test, and is left out",
                test.origin
            ));
        }
        is_new
    });
    let Some(room) = brief.count.checked_sub(tests.len()) else {
        bail!(
            "there are {} samples and hand-made tests; raise --count to hold them",
            tests.len()
        );
    };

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
        "{} has no tests but its samples; it needs a spec, a generator or hand-made tests, and a \
         --count and --size that leave room for them",
        jury.setup.name
    );
    Ok(tests)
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
    let Some(output) = jury.reference.answer(input)? else {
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

fn finished(jury: &Jury, answer: &[u8]) -> Vec<u8> {
    if matches!(jury.setup.checker, Checking::BuiltIn(Comparer::Exact)) {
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
    let input = with_newline(jury.validator.read(&label, &test.input()?, None)?);
    let origin = Provenance::File {
        name: label.clone(),
    };
    let stored = spool.store(input.as_bytes())?;
    let Some(written) = test.answer()?.map(|it| finished(jury, &it)) else {
        drop(input);
        return Ok(PackedTest {
            sample,
            ..answered(jury, spool, &stored, origin)?
        });
    };
    let reference = answer(jury, &input).with_context(|| format!("on {label}"))?;
    let reference = reference.as_ref().unwrap_or(&written);
    if let Some(complaint) = jury
        .checker
        .check(input.as_bytes(), &written, Some(reference))?
    {
        bail!(JuryError(format!(
            "the answer of {label} does not agree with the reference, so one of them is wrong: {}",
            complaint.message
        )));
    }
    Ok(PackedTest {
        input: stored,
        answer: spool.store(&written)?,
        origin,
        sample,
        subtask: None,
    })
}

fn recipes(jury: &Jury, brief: &Brief, room: usize) -> Result<Vec<Recipe>> {
    if !jury.setup.generators.is_empty() {
        return generator_recipes(jury, brief, room);
    }
    let mut recipes = jury
        .problem()
        .map_or(Vec::new(), |problem| problem.design_tests(brief.seed, room));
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

/// Generators take turns. Each subtask gets a few tests of its own, and with `--size`
/// every third round is at one of its ends.
fn generator_recipes(jury: &Jury, brief: &Brief, room: usize) -> Result<Vec<Recipe>> {
    const SEED_LIMIT: u64 = 100_000_000;
    const ROUNDS_PER_SUBTASK: usize = 3;
    let first_seed = Stream::new("generators/design", brief.seed).below(SEED_LIMIT);
    jury.generator
        .examine(&Recipe::default().with_seed(first_seed))?;
    let subtasks = &jury.setup.subtasks;
    let recipe = |index: usize| -> Result<Recipe> {
        let mut recipe = Recipe::default().with_seed(first_seed + index as u64);
        if index < ROUNDS_PER_SUBTASK * subtasks.len() {
            recipe.subtask = Some(subtasks[index % subtasks.len()].name.clone());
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

/// When the subtasks nest, each test goes to the tightest that it is valid for, and counts in
/// all the looser ones. Otherwise it stays in the subtask that it was made for.
pub fn arrange(jury: &Jury, tests: &[PackedTest], brief: &Brief) -> Result<Design> {
    let subtasks = &jury.setup.subtasks;
    if !brief.with_subtasks || brief.subtask.is_some() || subtasks.is_empty() {
        return Ok(Design {
            tests: tests.to_vec(),
            scoring: Scoring::default(),
        });
    }
    let (samples, secret): (Vec<_>, Vec<_>) = tests.iter().cloned().partition(|test| test.sample);
    let fits = parallel::map(brief.safe_jobs(), &secret, |test| -> Result<Vec<bool>> {
        let input = test.input.text()?;
        let fits = |name| {
            Ok(jury
                .validator
                .objection("the test", &input, Some(name))?
                .is_none())
        };
        subtasks.iter().map(|subtask| fits(&subtask.name)).collect()
    })?;
    let tightest: Vec<_> = fits
        .iter()
        .map(|fits| fits.iter().position(|&fits| fits))
        .collect();
    let nested = fits.iter().all(|fits| fits.is_sorted())
        && (0..subtasks.len()).all(|subtask| tightest.contains(&Some(subtask)));
    if subtasks.len() > 1 && fits.iter().flatten().all(|&fits| fits) {
        jury.events.warn(
            Concern::Tests,
            "every test is valid for every subtask, so none is harder than another",
        );
    }

    let mut tests = samples;
    for ((test, fits), tightest) in secret.into_iter().zip(fits).zip(tightest) {
        let made_for = test
            .origin
            .recipe()
            .and_then(|recipe| recipe.subtask.as_ref());
        let made_for = subtasks
            .iter()
            .position(|subtask| Some(&subtask.name) == made_for);
        let loosest = fits.iter().rposition(|&fits| fits);
        match if nested {
            tightest
        } else {
            made_for.or(loosest)
        } {
            None if matches!(test.origin, Provenance::Seed(_)) => {}
            None => bail!(
                "the test from {} is valid for no subtask; add one that holds it",
                test.origin
            ),
            subtask => tests.push(PackedTest { subtask, ..test }),
        }
    }
    tests.sort_by_key(|test| test.subtask);

    for (index, subtask) in subtasks.iter().enumerate() {
        ensure!(
            tests.iter().any(|test| test.subtask == Some(index)),
            "subtask {} has no test among these {}; raise --count, or give --no-subtasks",
            subtask.name,
            units::counted(tests.len() as u64, "test"),
        );
    }
    let subtasks = subtasks.iter().map(Into::into).collect();
    let scoring = Scoring { subtasks, nested };
    Ok(Design { tests, scoring })
}
