//! Drafts a spec from sample inputs.
//!
//! The simplest [`layout`] that reads every sample comes first. Under it, the [`model`] holds the
//! [`rules`] that all samples obey, each weighed by how likely it is to be the problem's. A choice of
//! rules and ranges is a version of the draft, its [`terms`], which [`mod@write`] makes a spec of.

mod assumes;
mod formula;
mod layout;
mod model;
mod rules;
mod terms;
#[cfg(test)]
mod tests;
mod widen;
mod write;

use std::sync::Arc;

use self::layout::readings::Readings;
use self::layout::shape::Shape;
pub use self::layout::sheet::tidy;
use self::layout::sheet::{Sheet, split_sentinel};
use self::layout::{Count, Item, judge, search};
use self::model::Model;
use self::terms::Terms;
pub use self::widen::Widening;
use super::{Draft, NoDraft, Sample};
use crate::spec::Spec;
use crate::text::visible;

const MAX_BYTES: usize = 64 << 20;
const MAX_ALTERNATIVES: usize = 3;

/// The format that some samples show, under one reading of their lines.
#[derive(Debug, Clone)]
pub struct Guess {
    model: Model,
    spec: String,
    samples: Arc<Samples>,
    /// The other ways to read the samples that are nearly as simple.
    others: Vec<Candidate>,
}

#[derive(Debug)]
struct Samples {
    inputs: Vec<String>,
    /// How many lines each output has.
    answers: Vec<Option<usize>>,
}

#[derive(Debug, Clone)]
struct Candidate {
    layout: Vec<Item>,
    /// The last line of every sample, when the layout reads only what comes before it.
    sentinel: Option<String>,
}

impl Guess {
    /// The simplest reading of the samples. A generator's outputs are samples too.
    pub fn from_samples(samples: &[Sample]) -> Result<Self, NoDraft> {
        let samples = Arc::new(Samples::new(samples)?);
        let mut candidates = samples.candidates().into_iter();
        let mut refusal = None;
        while let Some(candidate) = candidates.next() {
            match Self::under(&candidate, &samples) {
                Ok(guess) => {
                    let others = candidates.take(MAX_ALTERNATIVES).collect();
                    return Ok(Self { others, ..guess });
                }
                Err(cause) => refusal = refusal.or(Some(cause)),
            }
        }
        Err(refusal.unwrap_or_else(|| {
            let cause = "no layout of counts, lists and lines explains every sample";
            NoDraft(format!(
                "{cause}; check that they are whole inputs of one problem, or write a spec"
            ))
        }))
    }

    fn under(candidate: &Candidate, samples: &Arc<Samples>) -> Result<Self, NoDraft> {
        let sentinel = candidate.sentinel.as_deref();
        let (sheet, shape) = (samples.sheet(sentinel), Shape::new(&candidate.layout));
        let seen = Readings::new(&sheet, &shape, None).expect("the search has read the samples so");
        let model = Model::new(&seen, &samples.answers, sentinel);
        let spec = Terms::narrow(&model).spec();
        samples.check(&spec)?;
        Ok(Self {
            model,
            spec,
            samples: samples.clone(),
            others: Vec::new(),
        })
    }

    /// The narrowest format that explains the samples. Its spec accepts each of them, once tidied.
    pub fn draft(&self) -> Draft {
        Draft {
            spec: self.spec.clone(),
            doubts: self.doubts(),
        }
    }

    /// Ever wider specs to search after the narrow one, the safest first.
    pub fn widenings(&self) -> Vec<Widening> {
        let mut all = widen::widenings(&self.model);
        all.retain(|widening| Spec::parse(&widening.spec).is_ok());
        all
    }

    /// A spec under which a sample can shrink: sizes and values may fall to 1.
    pub fn shrinkable(&self) -> String {
        let spec = widen::shrinkable(&self.model);
        match Spec::parse(&spec) {
            Ok(_) => spec,
            Err(_) => self.spec.clone(),
        }
    }

    /// What `input` does that no sample did, in a few sentences, the likeliest to matter first.
    pub fn assumes(&self, input: &str) -> Vec<String> {
        assumes::assumes(&self.model, &tidy(input))
    }

    /// So that [`Guess::assumes`] uses the names of another spec, if that has the same fields.
    pub fn named_as(mut self, other: &str) -> Self {
        let [Ok(own), Ok(other)] = [&*self.spec, other].map(crate::spec::Spec::parse) else {
            return self;
        };
        let pairs = || own.variables.iter().zip(&other.variables);
        if own.variables.len() == other.variables.len()
            && pairs().all(|(a, b)| a.axes.len() == b.axes.len())
        {
            for name in &mut self.model.names {
                if let Some((_, theirs)) = pairs().find(|(ours, _)| ours.name == *name) {
                    name.clone_from(&theirs.name);
                }
            }
        }
        self
    }

    /// Other readings of the same samples, the likeliest first, for a reference to choose among.
    pub fn alternatives(&self) -> Vec<Self> {
        let under = |candidate| Self::under(candidate, &self.samples).ok();
        self.others.iter().filter_map(under).collect()
    }

    fn doubts(&self) -> Vec<String> {
        let model = &self.model;
        let mut doubts = vec![match model.sample_count {
            1 => "the bounds and rules are only those of one sample".to_owned(),
            count => format!("the bounds and rules are only those that all {count} samples keep"),
        }];
        for id in (0..model.names.len()).filter(|&id| model.shape.count(id) == Some(Count::Open)) {
            doubts.push(match model.shape.fields().any(|field| field == id) {
                true => format!(
                    "nothing in the samples states the length of {}",
                    model.names[id]
                ),
                false if model.sentinel.is_some() => continue,
                false => "nothing in the samples states the number of lines".into(),
            });
        }
        doubts
    }
}

impl Samples {
    fn new(samples: &[Sample]) -> Result<Self, NoDraft> {
        let refuse = |cause: String| Err(NoDraft(cause));
        if samples
            .iter()
            .map(|sample| sample.input.len())
            .sum::<usize>()
            > MAX_BYTES
        {
            return refuse("the samples hold more than 64 MB; draft from smaller ones".into());
        }
        let inputs: Vec<_> = samples.iter().map(|sample| tidy(&sample.input)).collect();
        if inputs.is_empty() {
            return refuse("there is no sample to draft from".into());
        }
        for (input, number) in inputs.iter().zip(1..) {
            if input.is_empty() {
                return refuse(format!("sample {number} is empty"));
            }
            let is_odd = |c: char| !c.is_ascii_graphic() && c != ' ' && c != '\n';
            if let Some((at, odd)) = input.char_indices().find(|&(_, c)| is_odd(c)) {
                let line = input[..at].matches('\n').count() + 1;
                let odd = visible(odd.to_string().as_bytes());
                return refuse(format!(
                    "sample {number} has `{odd}` on line {line}, but a spec holds visible ASCII only"
                ));
            }
        }
        let lines = |output: &String| {
            output
                .lines()
                .filter(|line| !line.trim().is_empty())
                .count()
        };
        let answers = samples
            .iter()
            .map(|sample| sample.output.as_ref().map(lines));
        Ok(Self {
            inputs,
            answers: answers.collect(),
        })
    }

    fn sheet(&self, sentinel: Option<&str>) -> Sheet<'_> {
        Sheet::new(self.inputs.iter().map(|input| {
            let body = sentinel.and_then(|_| split_sentinel(input));
            body.map_or(input.as_str(), |(body, _)| body)
        }))
    }

    /// The simplest first.
    fn candidates(&self) -> Vec<Candidate> {
        let last_line = |input| Some(split_sentinel(input)?.1);
        let mut last_lines = self.inputs.iter().map(|input| last_line(input));
        let sentinel = last_lines.next().flatten();
        let sentinel = sentinel.filter(|_| last_lines.all(|line| line == sentinel));
        let mut found = Vec::new();
        for sentinel in [None].into_iter().chain(sentinel.map(Some)) {
            let sheet = self.sheet(sentinel);
            let surcharge = |layout: &[Item]| judge::surcharge(&sheet, layout, &self.answers);
            let layouts = search::layouts(&sheet, sentinel.is_some(), surcharge);
            found.extend(layouts.into_iter().map(|(cost, layout)| {
                let sentinel = sentinel.map(String::from);
                (cost, Candidate { layout, sentinel })
            }));
        }
        found.sort_by_key(|&(cost, _)| cost);
        found.into_iter().map(|(_, candidate)| candidate).collect()
    }

    fn check(&self, source: &str) -> Result<(), NoDraft> {
        let refusal =
            |what: String| NoDraft(format!("a spec cannot say what the samples show: {what}"));
        let spec = Spec::parse(source).map_err(|error| refusal(error.message))?;
        for (input, number) in self.inputs.iter().zip(1..) {
            spec.tidy(input)
                .map_err(|error| refusal(format!("in sample {number}, {error}")))?;
        }
        Ok(())
    }
}
