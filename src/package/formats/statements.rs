//! The ways in which packages hold statements.

use std::collections::BTreeMap;

use anyhow::Result;

use super::Export;
use crate::event::{Concern, Note};
use crate::files;
use crate::package::statement::{Facts, Original, Statement, print, tex};

impl<'a> Export<'a> {
    pub(super) fn facts(&self) -> Facts<'a> {
        let package = self.package;
        Facts {
            time_limit: package.time_limit,
            memory_limit: package.memory_limit,
            io: package.io.as_ref(),
            credit: package.credit(),
            samples: &package.samples,
            scoring: &package.scoring,
            terms: self.terms,
        }
    }

    /// What the setter wrote in another form goes beside its Markdown.
    pub(super) fn add_markdown_statements(&mut self) {
        for statement in &self.package.statements {
            let stem = format!("statement/statement.{}", statement.language);
            self.add(format!("{stem}.md"), statement.page(&self.facts()));
            self.add_pictures("statement", statement);
            self.notes.extend(statement.conversion_warning());
            match &statement.original {
                Original::Markdown => {}
                Original::Tex(source) => {
                    self.add(format!("{stem}.tex"), source.text.as_str());
                    self.add_attachments("statement", &source.files);
                }
                Original::Pdf(bytes) => self.add(format!("{stem}.pdf"), bytes.as_slice()),
            }
        }
    }

    /// Those that its Markdown shows.
    pub(super) fn add_pictures(&mut self, folder: &str, statement: &Statement) {
        for picture in &statement.pictures {
            self.add_attachment(folder, &picture.name, &picture.bytes);
        }
    }

    pub(super) fn add_attachments(&mut self, folder: &str, files: &BTreeMap<String, Vec<u8>>) {
        for (name, bytes) in files {
            self.add_attachment(folder, name, bytes);
        }
    }

    fn add_attachment(&mut self, folder: &str, name: &str, bytes: &[u8]) {
        let path = format!("{folder}/{name}");
        match self.files.get(&path) {
            None => self.add(path, bytes),
            Some(other) if other.content.hash == files::hash(bytes) => {}
            Some(_) => self.notes.push(Note::warning(
                Concern::Statement,
                format!("two files of the statements would both be {path}; rename one"),
            )),
        }
    }

    /// For a statement whose TeX is written into `folder`, where its pictures then go.
    pub(super) fn tex_writer(&mut self, folder: &str, statement: &Statement) -> tex::Writer {
        let writer = tex::Writer::new(statement, &mut self.notes);
        self.notes.extend(statement.conversion_warning());
        self.add_pictures(folder, statement);
        for picture in writer.pictures.values() {
            self.add_attachment(folder, &picture.name, &picture.bytes);
        }
        writer
    }

    /// All the statements in one file, unless one is a PDF already.
    pub(super) fn add_pdf(&mut self, path: &str, statements: &[Statement]) -> Result<()> {
        for statement in statements {
            if let Original::Pdf(bytes) = &statement.original {
                self.add(path, bytes.as_slice());
                if statements.len() > 1 {
                    let language = &statement.language;
                    self.note(format!(
                        "{path} is your PDF for {language}, with no other language"
                    ));
                }
                return Ok(());
            }
        }
        let facts = self.facts();
        let sheets = Vec::from_iter(statements.iter().map(|it| it.sheet(&facts)));
        (self.notes).extend(statements.iter().filter_map(Statement::conversion_warning));
        let bytes = print::pdf(path, &sheets, &mut self.notes)?;
        self.add(path, bytes);
        Ok(())
    }
}
