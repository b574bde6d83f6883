//! Problems described by a spec.
//!
//! [`analysis`] works out what each variable is for. A seed gives an [`aim`], which [`build`]
//! carries out with the help of the [`lookahead`]. [`shrink`] and [`derive`] edit a [`case`]; they
//! and [`enumerate`] print through the [`writer`]. All of them leave each kind of value to [`kind`].
//! A [`hostile`] strategy gives the aim a plan, which the builder follows as far as the rules allow.

mod aim;
mod analysis;
mod build;
mod case;
mod derive;
mod design;
mod enumerate;
mod hostile;
mod interval;
mod kind;
mod lookahead;
mod measure;
mod obstacle;
mod shrink;
mod strategy;
mod writer;

use whittle_checkers::InputError;
use whittle_checkers::spec::{Spec, standalone_validator};

use self::aim::Aim;
use self::analysis::Analysis;
use self::build::{build, build_within};
use self::obstacle::{Cause, Obstacle};
use crate::{
    Coverage, Derivation, Enumeration, Hostile, Measure, Oracle, Problem, Recipe, Refusal, Scale,
    Strategy, Subtask, Sweep,
};

/// An input up to this many bytes is cheap enough to make just to look at it.
const GLANCE_BYTES: usize = 1500;

pub struct SpecProblem {
    source: String,
    whole: Analysis,
    subtasks: Vec<(Subtask, Analysis)>,
}

impl SpecProblem {
    /// Errors are placed in `source`.
    pub fn new(source: &str) -> Result<Self, InputError> {
        Ok(Self {
            source: source.trim().to_owned(),
            whole: satisfiable(Spec::parse(source)?)?,
            subtasks: Vec::new(),
        })
    }

    /// Once `must_stop` says so, as after Ctrl-C, whatever is being generated is refused.
    pub fn stopping_when(mut self, must_stop: fn() -> bool) -> Self {
        let subtasks = self.subtasks.iter_mut().map(|(_, analysis)| analysis);
        for analysis in subtasks.chain([&mut self.whole]) {
            analysis.must_stop = must_stop;
        }
        self
    }

    /// `bounds` is like `n <= 100, a: 0..1`, or empty for the full bounds. Errors are placed in it.
    pub fn add_subtask(&mut self, name: &str, points: u32, bounds: &str) -> Result<(), InputError> {
        let analysis = restricted(&self.whole, bounds, "a subtask's bounds")?;
        let subtask = Subtask {
            name: name.into(),
            points,
            bounds: bounds.trim().into(),
        };
        self.subtasks.push((subtask, analysis));
        Ok(())
    }

    fn analysis(&self, subtask: Option<&str>) -> Result<&Analysis, Refusal> {
        let Some(name) = subtask else {
            return Ok(&self.whole);
        };
        let names = self.subtasks.iter().map(|(subtask, _)| &*subtask.name);
        let position = names.clone().position(|known| known == name);
        position.map(|at| &self.subtasks[at].1).ok_or_else(|| {
            Refusal(match names.collect::<Vec<_>>().join(", ") {
                names if names.is_empty() => format!("there is no subtask `{name}`, nor any other"),
                names => format!("there is no subtask `{name}`; there are {names}"),
            })
        })
    }
}

/// A `where` that is merely hard to meet is let through: the spec can still validate.
fn satisfiable(spec: Spec) -> Result<Analysis, InputError> {
    let analysis = Analysis::new(spec)?;
    let (aim, stream) = Aim::new(&analysis, &Recipe::default()).expect("no strategy is named");
    match build_within(&analysis, aim, stream, GLANCE_BYTES) {
        Err(obstacle) if !matches!(obstacle.cause, Cause::Condition(_)) => Err(obstacle.error()),
        _ => Ok(analysis),
    }
}

fn restricted(analysis: &Analysis, bounds: &str, what: &str) -> Result<Analysis, InputError> {
    let mut narrow = satisfiable(analysis.spec.restricted(bounds)?).map_err(|error| {
        InputError::new(1, 1, format!("with these bounds, {}", error.message))
            .with_help(format!("keep {what} within the spec's"))
    })?;
    narrow.must_stop = analysis.must_stop;
    Ok(narrow)
}

fn generate(analysis: &Analysis, recipe: &Recipe) -> Result<String, Refusal> {
    let (aim, stream) = Aim::new(analysis, recipe)?;
    build(analysis, aim, stream, usize::MAX).map_err(Obstacle::refusal)
}

impl Problem for SpecProblem {
    fn input_format(&self) -> String {
        self.source.clone()
    }

    fn strategies(&self) -> Vec<Strategy> {
        let styles = aim::styles(&self.whole);
        styles
            .map(|style| Strategy {
                name: style.name,
                summary: style.summary,
            })
            .collect()
    }

    fn hostile_strategies(&self, subtask: Option<&str>, constants: &[u64]) -> Vec<Hostile> {
        let analysis = self.analysis(subtask).into_iter();
        analysis
            .flat_map(|it| hostile::strategies(it, constants))
            .collect()
    }

    fn rescale(&self, input: &str, recipe: &Recipe) -> Option<String> {
        let analysis = self.analysis(recipe.subtask.as_deref()).ok()?;
        hostile::rescale(analysis, input, self.measure(input).scale.size, recipe)
    }

    fn subtasks(&self) -> Vec<Subtask> {
        self.subtasks
            .iter()
            .map(|(subtask, _)| subtask.clone())
            .collect()
    }

    fn generate(&self, recipe: &Recipe) -> Result<String, Refusal> {
        generate(self.analysis(recipe.subtask.as_deref())?, recipe)
    }

    /// Exact for small inputs, which are made and measured.
    fn forecast(&self, recipe: &Recipe) -> Result<Scale, Refusal> {
        let analysis = self.analysis(recipe.subtask.as_deref())?;
        let (aim, stream) = Aim::new(analysis, recipe)?;
        let input = build_within(analysis, aim, stream, GLANCE_BYTES).map_err(Obstacle::refusal)?;
        Ok(input.map_or_else(
            || measure::estimate(analysis, &aim),
            |input| self.measure(&input).scale,
        ))
    }

    fn validate(&self, text: &str, subtask: Option<&str>) -> Result<(), InputError> {
        let analysis = self.analysis(subtask);
        let analysis = analysis.map_err(|refusal| InputError::new(1, 1, refusal.0))?;
        analysis.spec.validate(text).map(drop)
    }

    fn tidy(&self, text: &str) -> Result<String, InputError> {
        self.whole.spec.tidy(text)
    }

    fn measure(&self, input: &str) -> Measure {
        match self.whole.spec.validate(input) {
            Ok(observed) => measure::measure(&self.whole, &observed),
            Err(_) => Measure {
                scale: Scale::default(),
                dimensions: Vec::new(),
                label: format!("{} bytes", input.len()),
            },
        }
    }

    fn shrink(&self, input: &str, subtask: Option<&str>, oracle: &mut dyn Oracle) -> String {
        shrink::shrink(self.analysis(subtask).unwrap_or(&self.whole), input, oracle)
    }

    fn split_tests(&self, input: &str) -> Option<Vec<String>> {
        case::Tests::of(&self.whole)?.split(input)
    }

    fn join_tests(&self, inputs: &[&str]) -> Option<String> {
        case::Tests::of(&self.whole)?.join(inputs)
    }

    fn enumerate(&self, recipe: &Recipe) -> Result<Box<dyn Enumeration>, Refusal> {
        let analysis = self.analysis(recipe.subtask.as_deref())?;
        Ok(Box::new(enumerate::enumerate(analysis, recipe.size)?))
    }

    fn derive(&self, derivation: &Derivation) -> Option<String> {
        let analysis = self.analysis(derivation.recipe.subtask.as_deref()).ok()?;
        derive::derive(analysis, derivation)
    }

    fn sweep(&self, recipe: &Recipe, most: u64) -> Option<Sweep> {
        let analysis = self.analysis(recipe.subtask.as_deref()).ok()?;
        enumerate::sweep(analysis, recipe.size, most)
    }

    fn narrowed(&self, bounds: &str) -> Option<Result<Box<dyn Problem>, InputError>> {
        let narrow = |analysis| restricted(analysis, bounds, "these bounds");
        let subtasks = (self.subtasks.iter())
            .filter_map(|(subtask, analysis)| Some((subtask.clone(), narrow(analysis).ok()?)));
        Some(narrow(&self.whole).map(|whole| {
            Box::new(Self {
                source: self.source.clone(),
                whole,
                subtasks: subtasks.collect(),
            }) as _
        }))
    }

    fn design_tests(&self, seed: u64, count: usize) -> Vec<Recipe> {
        let named = self
            .subtasks
            .iter()
            .map(|(subtask, analysis)| (Some(&*subtask.name), analysis));
        let mut groups: Vec<_> = named.collect();
        if groups.is_empty() {
            groups.push((None, &self.whole));
        }
        design::design(&groups, seed, count)
    }

    fn goals(&self, input: Option<&str>) -> Vec<Coverage> {
        let observed = input.and_then(|input| self.whole.spec.validate(input).ok());
        measure::goals(&self.whole, observed.as_ref())
    }

    fn standalone_validator(&self) -> String {
        let subtasks = self
            .subtasks
            .iter()
            .map(|(subtask, analysis)| (&*subtask.name, &analysis.spec));
        standalone_validator(&self.whole.spec, &subtasks.collect::<Vec<_>>())
    }
}
