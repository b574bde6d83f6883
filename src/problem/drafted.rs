//! A format that Whittle guessed: the specs to search under, and what each failure assumes.

use std::sync::Arc;

use anyhow::{Result, anyhow};
use regex_lite::Regex;
use whittle_checkers::compare::Comparer;
use whittle_checkers::draft::{Draft, Guess, Sample};
use whittle_generators::{Problem, Recipe, SizeRange};

use super::{Examples, parse_spec};
use crate::units::counted;

/// A spec that allows nothing this small is no use for shrinking.
const READABLE: SizeRange = SizeRange { min: 0, max: 16 };

#[derive(Clone)]
pub struct Drafted {
    /// Completes "Format guessed from ...".
    pub source: String,
    pub draft: Draft,
    /// Of a statement: what was not understood, or leaves a verdict in doubt.
    pub cautions: Vec<String>,
    pub first: Stage,
    /// Whether the samples' own ranges and rules are what the search starts from.
    basis: Basis,
    guess: Option<Arc<Guess>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Basis {
    Samples,
    Statement,
}

/// One version of a draft.
#[derive(Clone)]
pub struct Stage {
    /// On one line, as a command can carry it.
    pub spec: String,
    pub problem: Arc<dyn Problem>,
}

impl Stage {
    fn new(text: &str) -> Result<Self> {
        let mut spec = String::new();
        for line in text
            .lines()
            .map(str::trim)
            .filter(|it| !it.is_empty() && !it.starts_with('#'))
        {
            let is_joined = spec.ends_with('{') || line.starts_with('}');
            spec += if spec.is_empty() {
                ""
            } else if is_joined {
                " "
            } else {
                "; "
            };
            spec += line;
        }
        let problem = parse_spec(&spec);
        let problem = problem.map_err(|error| {
            anyhow!(
                "the guessed format `{spec}` cannot be used: {}",
                error.message
            )
        })?;
        Ok(Self {
            spec,
            problem: Arc::new(problem),
        })
    }

    pub fn accepts(&self, input: &str) -> bool {
        self.problem.tidy(input).is_ok()
    }
}

const SEVERAL_ANSWERS: &str =
    "the statement may allow several answers, which only a --checker can tell from wrong ones";

impl Drafted {
    pub fn take_a_checker_as_given(&mut self) {
        self.cautions.retain(|caution| caution != SEVERAL_ANSWERS);
    }

    /// From the statement where it gives a draft, else from the samples.
    pub fn of_examples(examples: &Examples) -> Result<Self> {
        let samples = examples.samples();
        let source = format!(
            "{} in {}",
            counted(samples.len() as u64, "sample"),
            examples.place
        );
        let by_samples = Self::of_samples(&samples, source);
        let Some(found) = &examples.statement else {
            return by_samples;
        };
        let draft = found
            .statement
            .draft(&samples)
            .map_err(|error| anyhow!(error));
        let mut drafted = match draft.and_then(|draft| Ok((Stage::new(&draft.spec)?, draft))) {
            Ok((first, draft)) => Self {
                source: found.name.clone(),
                cautions: draft.doubts.clone(),
                // A statement may add nothing to what its samples show.
                basis: match &by_samples {
                    Ok(guessed) if guessed.first.spec == first.spec && !draft.doubts.is_empty() => {
                        Basis::Samples
                    }
                    _ => Basis::Statement,
                },
                guess: (by_samples.ok()).and_then(|it| {
                    Some(Arc::new(
                        Arc::unwrap_or_clone(it.guess?).named_as(&first.spec),
                    ))
                }),
                first,
                draft,
            },
            Err(error) => {
                let refusal = format!("{} gives no format: {error}", found.name);
                let mut drafted = by_samples.map_err(|_| anyhow!(refusal.clone()))?;
                drafted.draft.doubts.insert(0, refusal.clone());
                drafted.cautions.push(refusal);
                drafted
            }
        };
        let several = r"(?i)(print|output|choose) any\b|any (one )?of them|any (valid|such|correct) |(một|1) [^.]{0,30}bất k[ỳì]";
        if says(&found.text, several) {
            drafted.cautions.push(SEVERAL_ANSWERS.into());
        }
        Ok(drafted)
    }

    pub fn of_samples(samples: &[Sample], source: String) -> Result<Self> {
        let guess = Guess::from_samples(samples);
        Self::of_guess(
            guess.map_err(|error| anyhow!("cannot guess the format from {source}: {error}"))?,
            source,
        )
    }

    fn of_guess(guess: Guess, source: String) -> Result<Self> {
        let draft = guess.draft();
        Ok(Self {
            source,
            first: Stage::new(&draft.spec)?,
            draft,
            cautions: Vec::new(),
            basis: Basis::Samples,
            guess: Some(Arc::new(guess)),
        })
    }

    /// The other layouts that explain the samples.
    pub fn rivals(&self) -> Vec<Self> {
        let guess = self.guess.as_ref().filter(|_| self.basis == Basis::Samples);
        let rivals = guess.into_iter().flat_map(|guess| guess.alternatives());
        let rivals = rivals.filter_map(|guess| Self::of_guess(guess, self.source.clone()).ok());
        rivals
            .map(|rival| Self {
                cautions: self.cautions.clone(),
                ..rival
            })
            .collect()
    }

    /// What to search, the safest first. Where a statement was not wholly understood, the rules
    /// that its samples keep are the safer start.
    pub fn stages(&self) -> Vec<Stage> {
        let specs = match (self.basis, &self.guess) {
            (Basis::Samples, Some(guess)) => {
                guess.widenings().into_iter().map(|it| it.spec).collect()
            }
            (Basis::Statement, Some(guess)) if !self.draft.doubts.is_empty() => {
                vec![guess.draft().spec]
            }
            _ => Vec::new(),
        };
        let mut stages: Vec<_> = specs
            .iter()
            .filter_map(|spec| Stage::new(spec).ok())
            .collect();
        let place = if self.basis == Basis::Samples {
            0
        } else {
            stages.len()
        };
        stages.insert(place, self.first.clone());
        stages
    }

    /// The safest stage that has the input, unless nothing small is valid there.
    pub fn for_shrinking(&self, input: &str) -> Stage {
        let stage = self.stages().into_iter().find(|stage| stage.accepts(input));
        let stage = stage.unwrap_or_else(|| self.first.clone());
        let small = Recipe {
            size: Some(READABLE),
            ..Recipe::default()
        };
        let is_small = |scale: whittle_generators::Scale| scale.size <= READABLE.max;
        let guess = self.guess.as_ref().filter(|_| self.basis == Basis::Samples);
        let looser = guess.filter(|_| !stage.problem.forecast(&small).is_ok_and(is_small));
        let looser = looser.and_then(|guess| Stage::new(&guess.shrinkable()).ok());
        looser.filter(|it| it.accepts(input)).unwrap_or(stage)
    }

    pub fn is_from_samples(&self) -> bool {
        self.basis == Basis::Samples
    }

    /// Why a failing input may be no valid one, or its verdict no true one.
    pub fn assumes(&self, input: &str) -> Vec<String> {
        // Even a statement that seems understood may have put a guarantee in its story.
        let unseen = self.guess.iter().flat_map(|guess| guess.assumes(input));
        self.cautions.iter().cloned().chain(unseen).collect()
    }
}

/// The comparison that the samples or the statement call for, where it is not the usual one.
pub fn comparer_for(examples: &Examples) -> Option<Comparer> {
    let answers = examples
        .list
        .iter()
        .filter_map(|it| it.sample.output.as_deref());
    let decimals = answers.flat_map(str::split_whitespace).filter_map(|token| {
        token.parse::<f64>().ok()?;
        Some(token.split_once('.')?.1.len())
    });
    let text = examples.statement.as_ref().map_or("", |found| &found.text);
    let is_tolerant = says(
        text,
        r"(?i)(absolute|relative) (or \w+ )?(error|difference)|sai số",
    );
    let name = match decimals.max() {
        Some(most) if most >= 4 => format!("float:1e-{}", most.min(6)),
        _ if is_tolerant => "float:1e-6".into(),
        _ if says(
            text,
            r"(?i)in any (letter )?case \(|in any register|case-insensitive",
        ) =>
        {
            "nocase".into()
        }
        _ => return None,
    };
    name.parse().ok()
}

fn says(text: &str, pattern: &str) -> bool {
    Regex::new(pattern)
        .expect("the pattern is valid")
        .is_match(text)
}
