//! Reads a judge's settings so that no key is passed over in silence: one that the reader's type
//! does not take, and that is not listed as harmless, is named in a warning.

use anyhow::{Context, Result};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer};
use serde_ignored::Path;
use serde_json::Value;

use super::files::Files;
use crate::event::{Concern, Note};

/// Keys that change no verdict and no score, set apart by white space. `a.b` is `b` within `a`.
pub type Harmless = &'static str;

/// What the files say that Whittle does not follow.
#[derive(Default)]
pub struct Doubts(pub Vec<Note>);

impl Doubts {
    pub fn warn(&mut self, text: impl Into<String>) {
        let note = Note::warning(Concern::Package, text);
        if !self.0.contains(&note) {
            self.0.push(note);
        }
    }

    /// `what` is a key, a value or a file.
    pub fn unheeded(&mut self, file: &str, what: &str) {
        self.warn(format!(
            "{file}: Whittle does not act on {what}, so verdicts and scores may not be the judge's"
        ));
    }

    /// A file that is missing or empty gives the defaults.
    pub fn yaml<T: DeserializeOwned + Default>(
        &mut self,
        files: &Files,
        path: &str,
        harmless: Harmless,
    ) -> Result<T> {
        match files.has(path) {
            true => self.yaml_text(path, &files.text(path)?, harmless),
            false => Ok(T::default()),
        }
    }

    pub fn yaml_text<T: DeserializeOwned + Default>(
        &mut self,
        path: &str,
        text: &str,
        harmless: Harmless,
    ) -> Result<T> {
        let is_empty = matches!(
            serde_saphyr::from_str::<Option<serde::de::IgnoredAny>>(text),
            Ok(None)
        );
        if is_empty {
            return Ok(T::default());
        }
        serde_saphyr::with_deserializer_from_str(text, |yaml| self.read(path, yaml, harmless))
            .with_context(|| format!("cannot read {path}"))
    }

    pub fn xml<T: DeserializeOwned>(
        &mut self,
        path: &str,
        text: &str,
        harmless: Harmless,
    ) -> Result<T> {
        let mut xml = quick_xml::de::Deserializer::from_str(text);
        (self.read(path, &mut xml, harmless)).with_context(|| format!("cannot read {path}"))
    }

    /// A part of the file at `path` whose shape was not known at first.
    pub fn part<T: DeserializeOwned + Default>(
        &mut self,
        path: &str,
        value: &Value,
        harmless: Harmless,
    ) -> Result<T> {
        if value.is_null() {
            return Ok(T::default());
        }
        (self.read(path, value, harmless)).with_context(|| format!("cannot read {path}"))
    }

    fn read<'de, T: Deserialize<'de>, D: Deserializer<'de>>(
        &mut self,
        file: &str,
        from: D,
        harmless: Harmless,
    ) -> Result<T, D::Error> {
        serde_ignored::deserialize(from, |path| {
            let key = dotted(&path);
            let is_named = |name: &str| {
                let start = key.strip_suffix(name);
                start.is_some_and(|start| start.is_empty() || start.ends_with('.'))
            };
            if !harmless.split_whitespace().any(is_named) {
                self.unheeded(file, &format!("`{key}`"));
            }
        })
    }
}

/// Without places in lists, so that a key of every case is named once.
fn dotted(path: &Path) -> String {
    match path {
        Path::Root => String::new(),
        Path::Map { parent, key } => {
            let (parent, key) = (dotted(parent), key.trim_start_matches('@'));
            let dot = if parent.is_empty() { "" } else { "." };
            format!("{parent}{dot}{key}")
        }
        Path::Seq { parent, .. }
        | Path::Some { parent }
        | Path::NewtypeStruct { parent }
        | Path::NewtypeVariant { parent } => dotted(parent),
    }
}

/// A value that may be one text or a list of them, as its items.
pub fn items(value: &Value) -> Vec<String> {
    match value {
        Value::Null => Vec::new(),
        Value::String(text) => vec![text.clone()],
        Value::Array(list) => list.iter().flat_map(items).collect(),
        other => vec![other.to_string()],
    }
}

/// Like [`items`], with each cut at white space.
pub fn words(value: &Value) -> Vec<String> {
    let text = items(value).join(" ");
    text.split_whitespace().map(Into::into).collect()
}

/// Quoted or not.
pub fn number(value: &Value) -> Option<f64> {
    let number = value
        .as_f64()
        .or_else(|| value.as_str()?.trim().parse().ok());
    number.filter(|number| number.is_finite())
}
