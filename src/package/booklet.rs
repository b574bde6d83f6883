//! A contest's statements as one PDF.

use anyhow::{Result, ensure};

use super::statement::{Facts, Original, Sheet, Statement, Terms, print};
use super::{design, gather, model, samples, subtasks};
use crate::event::{Concern, Events};
use crate::judge;
use crate::jury::Jury;
use crate::problem::{Lang, Materials};
use crate::program::{BuildOptions, Io, Limits};
use crate::testset::manifest::Scoring;

/// What a booklet shows of one problem. No test is made for it.
pub struct Chapter {
    name: String,
    statements: Vec<Statement>,
    limits: Limits,
    io: Option<Io>,
    credit: String,
    samples: Vec<[String; 2]>,
    scoring: Scoring,
}

impl Chapter {
    /// The samples are validated and answered as they are for a package.
    pub fn of(jury: &Jury) -> Result<Self> {
        let (setup, materials) = (&jury.setup, jury.setup.materials()?);
        ensure!(
            !materials.statements.is_empty(),
            "it has no statement; list one under [statements] in its whittle.toml"
        );
        Ok(Self {
            name: setup.name.clone(),
            statements: gather::statements(jury, &materials)?,
            limits: setup.limits,
            io: setup.io.clone(),
            credit: model::credit(&materials.source, &materials.author),
            samples: shown_samples(jury, &materials)?,
            scoring: subtasks::stated_scoring(setup),
        })
    }

    fn statement_in(&self, language: &str) -> Option<&Statement> {
        self.statements.iter().find(|it| it.language == language)
    }

    fn statement_for(&self, language: &str, events: &Events) -> Result<&Statement> {
        let (name, first) = (&self.name, &self.statements[0]);
        let statement = self.statement_in(language).unwrap_or_else(|| {
            let other = &first.language;
            let text = format!("{name} has no statement in {language}, so it is in {other}");
            events.warn(Concern::Statement, text);
            first
        });
        ensure!(
            !matches!(statement.original, Original::Pdf(_)),
            "the statement of {name} is a PDF, and a booklet takes Markdown or TeX"
        );
        (statement.conversion_warning().into_iter()).for_each(|note| events.tell(note));
        Ok(statement)
    }

    fn facts(&self) -> Facts<'_> {
        Facts {
            time_limit: self.limits.time,
            memory_limit: self.limits.memory,
            io: self.io.as_ref(),
            credit: self.credit.clone(),
            samples: &self.samples,
            scoring: &self.scoring,
            terms: Terms {
                subtasks: true,
                nesting: true,
                file_io: true,
            },
        }
    }
}

/// Right solutions are built one by one, until one has a conversation for every sample.
fn shown_samples(jury: &Jury, materials: &Materials) -> Result<Vec<[String; 2]>> {
    let tests = design::samples(jury, materials)?;
    let mut conversations = samples::conversations(jury, &tests, None)?;
    let listed = materials
        .solutions
        .iter()
        .filter(|it| it.expected.is_right());
    for named in listed.map(|it| &it.named).chain(&jury.setup.reference) {
        if conversations.iter().all(Option::is_some) {
            break;
        }
        let entries = judge::enter(
            jury,
            std::slice::from_ref(named),
            &BuildOptions::default(),
            1,
        )?;
        let own = samples::conversations(jury, &tests, entries[0].ready())?;
        conversations = conversations
            .into_iter()
            .zip(own)
            .map(|(a, b)| a.or(b))
            .collect();
    }
    samples::warn_of_unshown(jury, &tests, &conversations);
    samples::shown(&tests, &conversations)
}

/// With no `lang`, it is the one that most of the problems have. `name` is the file's.
pub fn booklet(
    chapters: &[Chapter],
    title: Option<&str>,
    lang: Option<Lang>,
    name: &str,
    events: &Events,
) -> Result<Vec<u8>> {
    let count = |lang: Lang| {
        chapters
            .iter()
            .filter_map(|it| it.statement_in(lang.code()))
            .count()
    };
    let usual = match count(Lang::Vi) > count(Lang::En) {
        true => Lang::Vi,
        false => Lang::En,
    };
    let language = lang.unwrap_or(usual).code();
    let mut problems = Vec::new();
    for chapter in chapters {
        problems.push((chapter.statement_for(language, events)?, chapter.facts()));
    }
    let mut notes = Vec::new();
    let bytes = print::pdf(
        name,
        &Sheet::booklet(language, title, &problems),
        &mut notes,
    );
    notes.into_iter().for_each(|note| events.tell(note));
    bytes
}
