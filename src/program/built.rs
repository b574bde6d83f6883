//! A program that is ready to run, whether a solution or one of the jury's.

use anyhow::{Context, Result};

use super::Named;
use super::build::{BuildOptions, Builder, Family, Listing, Literals, Outcome, Program};
use super::run::{Ending, Job, Limits, Meeting, Run, Runner, Talk};
use crate::event::{Events, Note};

pub struct Built {
    pub(super) named: Named,
    pub(super) options: BuildOptions,
    pub(super) limits: Limits,
    pub program: Program,
    runner: Runner,
    events: Events,
}

pub type Build = Outcome<Box<Built>>;

/// Another build of the same source, which should behave as the first does.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Variant {
    Sanitized,
    Unoptimised,
}

impl Variant {
    pub fn in_words(self) -> &'static str {
        match self {
            Self::Sanitized => "with --sanitize",
            Self::Unoptimised => "when built with -O0",
        }
    }
}

impl Build {
    pub fn of(
        named: &Named,
        options: &BuildOptions,
        limits: Limits,
        events: &Events,
    ) -> Result<Self> {
        let name = &named.name;
        let built = Builder::new()?.build(&named.source, options);
        let program = match built.with_context(|| format!("cannot build {name}"))? {
            Outcome::Ready(program) => program,
            Outcome::Refused(error) => return Ok(Self::Refused(error)),
        };
        for note in program.notes() {
            events.note(format!("{name}: {note}"));
        }
        let runner = Runner::new(program.clone(), limits);
        runner.caveats().for_each(|caveat| events.note(caveat));
        Ok(Self::Ready(Box::new(Built {
            named: named.clone(),
            options: options.clone(),
            limits,
            program,
            runner,
            events: events.clone(),
        })))
    }
}

impl Built {
    pub fn run(&self, job: &Job) -> Result<Run> {
        let run = self.runner.run(job);
        for note in self.runner.take_notes() {
            let text = format!("{}: {}", self.named.name, note.text);
            self.events.tell(Note { text, ..note });
        }
        run.with_context(|| format!("cannot run {}", self.named.name))
    }

    pub fn fingerprint(&self) -> Result<String> {
        super::fingerprint(&self.named.source, &self.options)
    }

    /// This program is the solution.
    pub fn converse(&self, interactor: &Built, meeting: &Meeting) -> Result<Talk> {
        let talk = self.runner.converse(&interactor.runner, meeting);
        talk.with_context(|| format!("cannot run {} with {}", self.name(), interactor.name()))
    }

    pub fn name(&self) -> &str {
        &self.named.name
    }

    /// Whether it is Python, whose steps take far longer than those of C or C++.
    pub fn is_interpreted(&self) -> bool {
        (self.program.listing.as_ref()).is_some_and(|it| it.family == Family::Python)
    }

    /// What these limits come to for its language.
    pub fn scaled(&self, limits: Limits) -> Limits {
        limits.scaled_for(&self.program)
    }

    /// A hint that leads with the line on which `crashed` did. C and C++ leave no trace of that, so
    /// they are built again with debug information. `None` if that is not needed, or shows nothing.
    pub fn locate_crash(&self, input: &[u8], crashed: &Run) -> Option<String> {
        let is_silent = matches!(
            self.program.listing.as_ref()?.family,
            Family::C | Family::Cpp
        );
        if !is_silent || !matches!(crashed.ending, Ending::Crashed(_)) || crashed.place.is_some() {
            return None;
        }
        let built = self.rebuilt(&BuildOptions {
            sanitize: true,
            debug: true,
            ..self.options.clone()
        })?;
        let run = built
            .run(&Job {
                input,
                ..Job::default()
            })
            .ok()?;
        run.place.and(run.hint)
    }

    /// `None` if its language has no such build, or this one is that already.
    pub fn variant(&self, variant: Variant) -> Option<Box<Built>> {
        let mut options = BuildOptions {
            cold: true,
            ..self.options.clone()
        };
        match (variant, self.program.listing.as_ref()?.family) {
            _ if options.sanitize => return None,
            (Variant::Unoptimised, Family::C | Family::Cpp) => {
                options.compile_flags.push("-O0".into())
            }
            (Variant::Sanitized, Family::C | Family::Cpp | Family::Pascal | Family::Rust) => {
                options.sanitize = true;
            }
            _ => return None,
        }
        self.rebuilt(&options)
    }

    fn rebuilt(&self, options: &BuildOptions) -> Option<Box<Built>> {
        let unheard = Events::new(|_| {});
        Build::of(&self.named, options, self.limits, &unheard)
            .ok()?
            .ready()
    }

    /// There are none without a source.
    pub fn literals(&self) -> Literals {
        (self.program.listing.as_ref()).map_or_else(Literals::default, Listing::literals)
    }

    pub fn distrust_warm_starts(&self) {
        self.runner.stop_warm_starts();
        self.events.note(format!(
            "{} behaved differently on a warm and a cold start, so it now starts cold",
            self.named.name
        ));
    }
}
