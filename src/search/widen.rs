//! A search under a guessed format: the samples, then the narrow draft, then ever wider ones.

use anyhow::{Context, Result, bail, ensure};
use whittle_generators::Recipe;

use super::stress::{Schedule, Search};
use super::{Finding, Origin, Session};
use crate::event::Concern;
use crate::judge::{Rules, Trial};
use crate::jury::{Attempt, JuryError, Key, Question};
use crate::problem::{Drafted, Example, Stage};
use crate::units::counted;

/// How many inputs show whether the reference can read a layout.
const LAYOUT_TRIALS: u64 = 12;

impl Session {
    /// `with_saved` puts earlier failures before the seeds.
    pub fn search_draft(&mut self, schedule: &Schedule, with_saved: bool) -> Search {
        let mut search = Search::of(self.solutions().len());
        search.error = self.widen(&mut search, schedule, with_saved).err();
        search
    }

    fn widen(&mut self, search: &mut Search, whole: &Schedule, with_saved: bool) -> Result<()> {
        for example in &self.jury.setup.examples {
            self.try_example(example, search)
                .with_context(|| format!("on {}", example.name))?;
        }
        if search.is_over() {
            return Ok(());
        }
        let stages = self.choose_layout()?.stages().into_iter();
        let stages: Vec<_> = stages
            .filter_map(|it| self.jury.setup.narrowed(it))
            .collect();
        ensure!(
            !stages.is_empty(),
            "no input of the guessed format meets --where"
        );
        let mut saved = if with_saved {
            self.saved.all()
        } else {
            Vec::new()
        };
        for stage in &stages {
            let own: Vec<_> = saved
                .extract_if(.., |(_, input)| stage.problem.validate(input, None).is_ok())
                .collect();
            if !own.is_empty() {
                let schedule = Schedule {
                    saved: own,
                    ..whole.part(Some(0), None)
                };
                self.search_stage(stage, &schedule, search)?;
            }
        }
        let mut cases_left = whole.cases;
        for (stage, left) in stages.iter().zip((1..=stages.len() as u32).rev()) {
            // Most faults show in the first, and what is found there is the likeliest to be valid.
            let parts = if left == stages.len() as u32 {
                left.min(3)
            } else {
                left
            };
            let cases = cases_left.map(|cases| cases.div_ceil(parts.into()));
            cases_left = cases_left.zip(cases).map(|(left, spent)| left - spent);
            let time = whole
                .time
                .map(|time| time.saturating_sub(search.tally.elapsed) / parts);
            // --size may lie beyond the narrower ones.
            if left == 1 || stage.problem.forecast(&whole.recipe).is_ok() {
                self.search_stage(stage, &whole.part(cases, time), search)?;
            }
        }
        self.jury.describe(stages[0].problem.clone());
        self.examine_refusals(search)
    }

    fn search_stage(
        &mut self,
        stage: &Stage,
        schedule: &Schedule,
        search: &mut Search,
    ) -> Result<()> {
        if search.is_over() {
            return Ok(());
        }
        self.jury.describe(stage.problem.clone());
        let searched = search.extend(&self.jury, &self.solutions(), schedule);
        for finding in search.findings.iter_mut().flatten() {
            if !matches!(finding.origin, Origin::File(_)) {
                finding.stage.get_or_insert_with(|| stage.clone());
            }
        }
        searched
    }

    /// A reference that fails a sample is no reference. A brute force may be too slow for one.
    fn try_example(&self, example: &Example, search: &mut Search) -> Result<()> {
        let jury = &self.jury;
        let (input, written) = (
            &example.sample.input,
            example.sample.output.as_deref().map(str::as_bytes),
        );
        let attempt = Attempt::default().within(Some(jury.setup.limits.time / 2));
        let given = jury.reference.ask(input, attempt)?.given().flatten();
        let by_file = |file| Question {
            key: Key::File(file),
            ..Question::new(input.as_bytes(), None)
        };
        if let (Some(given), Some(written), None) = (&given, written, &jury.referee)
            && let Some(complaint) = jury.checker.rule(by_file(written), given)?.complaint
        {
            let text = format!(
                "the reference does not give the sample's answer: {}",
                complaint.message
            );
            if example.is_answer_sure {
                let hint = complaint.hint.map_or(
                    "if several answers are right, give a --checker".into(),
                    |it| it.to_string(),
                );
                bail!(JuryError(format!("{text}\n  help: {hint}")));
            }
            jury.events
                .warn(Concern::Reference, format!("on {}, {text}", example.name));
        }
        let question = match (&given, written.filter(|_| example.is_answer_sure)) {
            (None, Some(written)) => by_file(written),
            _ => Question::new(input.as_bytes(), given.as_deref()),
        };
        for (solution, finding) in self.solutions().into_iter().zip(&mut search.findings) {
            if finding.is_some() {
                continue;
            }
            let judgement = solution.judge_under(jury, Rules::of(jury), question, Attempt::COLD)?;
            if !judgement.passed() {
                let answer = question.key.bytes().map(<[u8]>::to_vec);
                let trial = Trial {
                    input: input.clone(),
                    answer,
                    judgement,
                };
                *finding = Some(Finding::new(
                    Origin::File(example.name.clone()),
                    None,
                    trial,
                ));
            }
        }
        Ok(())
    }

    /// Under a wrong layout the reference runs out of input, and fails.
    fn choose_layout(&mut self) -> Result<Drafted> {
        let first = self
            .jury
            .setup
            .drafted
            .clone()
            .expect("the format is a draft");
        let failures = self.reference_failures(&first)?;
        let mut chosen = first.clone();
        if failures > LAYOUT_TRIALS / 4 {
            for rival in first.rivals() {
                if self.reference_failures(&rival)? == 0 {
                    chosen = rival;
                    break;
                }
            }
        }
        self.jury.setup.drafted = Some(chosen.clone());
        Ok(chosen)
    }

    fn reference_failures(&self, drafted: &Drafted) -> Result<u64> {
        let problem = &drafted.first.problem;
        let mut recipes: Vec<_> = (0..4 * LAYOUT_TRIALS)
            .map(|seed| Recipe::default().with_seed(seed))
            .collect();
        recipes.sort_by_cached_key(|recipe| problem.forecast(recipe).ok());
        let attempt = Attempt::default().within(Some(self.jury.setup.limits.time / 8));
        let mut failures = 0;
        for input in recipes
            .iter()
            .step_by(2)
            .take(LAYOUT_TRIALS as usize)
            .flat_map(|it| problem.generate(it))
        {
            match self
                .jury
                .reference
                .ask(&input, attempt)
                .map(|reply| reply.given())
            {
                Ok(Some(_)) => {}
                Ok(None) => break,
                Err(error) if error.is::<JuryError>() => failures += 1,
                Err(error) => return Err(error),
            }
        }
        Ok(failures)
    }

    fn examine_refusals(&self, search: &Search) -> Result<()> {
        let tally = &search.tally;
        if search.is_over() {
            return Ok(());
        }
        if tally.cases == 0 {
            bail!(JuryError(
                "the reference failed, or was too slow, on every input of the guessed format; \
                 print the guess with `whittle infer`, mend it, and give it as PROBLEM"
                    .into()
            ));
        }
        if tally.rejected > tally.cases {
            self.jury.events.warn(Concern::Draft, format!(
                "the reference failed on {}, which were taken to be invalid; the guess may lack a rule",
                counted(tally.rejected, "input")
            ));
        }
        Ok(())
    }
}
