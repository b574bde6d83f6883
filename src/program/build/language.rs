//! The table of languages: the built-in one, with the user's config file laid over it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::{env, fs, io};

use serde::Deserialize;
use toml::{Table, Value};

use super::{BuildError, Start};
use crate::files::name_of;
use crate::platform;

const BUILT_IN: &str = include_str!("languages.toml");
const ON_WINDOWS: &str = include_str!("windows.toml");

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Languages {
    languages: BTreeMap<String, Language>,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct Language {
    #[serde(skip)]
    pub key: String,
    pub name: String,
    pub family: Family,
    pub extensions: Vec<String>,
    /// The name that the compiler wants the source to have.
    pub copy_as: Option<String>,
    pub compile: Words,
    pub flags: Words,
    pub sanitize: Words,
    /// Flags for the build that finds the line of a crash.
    pub debug: Words,
    /// Empty to run `{exe}`.
    pub run: Words,
    /// Arguments that make a version manager's shim print the real tool, or its home folder.
    pub locate: Words,
    pub environment: BTreeMap<String, String>,
    pub extra_time_ms: u32,
    pub extra_memory_mib: u32,
}

/// Decides how a source is read, and which warm host suits it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Family {
    C,
    Cpp,
    Rust,
    Pascal,
    Go,
    Java,
    Kotlin,
    Python,
    Python2,
    Javascript,
    #[default]
    Other,
}

/// A string split as a shell would split it.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(try_from = "String")]
pub(super) struct Words(pub Vec<String>);

impl TryFrom<String> for Words {
    type Error = shell_words::ParseError;

    fn try_from(text: String) -> Result<Words, Self::Error> {
        platform::shell::split(&text).map(Words)
    }
}

/// Whether the file has a known language's extension, in any letter case.
pub fn is_source(path: &Path) -> bool {
    // A broken config file is reported when a builder is made.
    static LANGUAGES: LazyLock<Languages> = LazyLock::new(|| {
        Languages::load()
            .or_else(|_| Languages::with(""))
            .expect("the built-in table is valid")
    });
    LANGUAGES.for_file(path).is_some()
}

pub(super) fn config_path() -> PathBuf {
    let default = || {
        user_folder("XDG_CONFIG_HOME", "APPDATA", ".config")
            .unwrap_or_default()
            .join("whittle")
            .join("config.toml")
    };
    env::var_os("WHITTLE_CONFIG").map_or_else(default, PathBuf::from)
}

/// One of the user's XDG base folders, or the one that stands for it on Windows.
pub(super) fn user_folder(variable: &str, on_windows: &str, under_home: &str) -> Option<PathBuf> {
    let variables = [variable]
        .into_iter()
        .chain(cfg!(windows).then_some(on_windows));
    let mut chosen = variables.filter_map(env::var_os).map(PathBuf::from);
    (chosen.find(|path| path.is_absolute())).or_else(|| Some(env::home_dir()?.join(under_home)))
}

impl Languages {
    pub fn load() -> Result<Languages, BuildError> {
        let path = config_path();
        let is_optional = env::var_os("WHITTLE_CONFIG").is_none();
        let config = match fs::read(&path) {
            Ok(bytes) => whittle_checkers::text::decode(&bytes).map_err(|error| error.to_string()),
            // Under `sudo -u` the home folder may be another user's.
            Err(error) if is_optional && error.kind() != io::ErrorKind::IsADirectory => {
                Ok(String::new())
            }
            Err(reason) => return Err(BuildError::Read { path, reason }),
        };
        config
            .and_then(|config| Languages::with(&config))
            .map_err(|message| BuildError::Config { path, message })
    }

    fn with(config: &str) -> Result<Languages, String> {
        let describe = |error: toml::de::Error| error.to_string();
        let changes: Table = config.parse().map_err(describe)?;
        // Checked alone first, so that an error points at a line of the user's file.
        let own = if changes.is_empty() {
            BTreeMap::new()
        } else {
            toml::from_str::<Languages>(config)
                .map_err(describe)?
                .languages
        };
        let mut table: Table = BUILT_IN.parse().map_err(describe)?;
        if cfg!(windows) {
            overlay(&mut table, ON_WINDOWS.parse().map_err(describe)?);
        }
        overlay(&mut table, changes);
        let mut merged: Languages = table.try_into().map_err(describe)?;
        for (key, language) in &mut merged.languages {
            // An extension that the user gives to one language is taken from the others.
            let is_taken = |extension: &String| {
                own.iter()
                    .any(|(other, own)| other != key && own.extensions.contains(extension))
            };
            language.extensions.retain(|extension| !is_taken(extension));
            language.key = key.clone();
            if language.name.is_empty() {
                language.name = key.clone();
            }
            if language.compile.0.is_empty() && language.run.0.is_empty() {
                return Err(format!(
                    "[languages.{key}] is a new language, so it needs `compile` or `run`"
                ));
            }
        }
        Ok(merged)
    }

    /// One of the built-in keys, which a config file cannot remove.
    pub fn built_in(&self, key: &str) -> &Language {
        &self.languages[key]
    }

    pub fn for_file(&self, path: &Path) -> Option<&Language> {
        let extension = path.extension()?;
        self.languages.values().find(|language| {
            language
                .extensions
                .iter()
                .any(|own| extension.eq_ignore_ascii_case(own))
        })
    }

    /// The language whose programs this command runs, such as `pypy3`, `python3.12` or `java`.
    pub fn for_runtime(&self, command: &str) -> Option<&Language> {
        let name = name_of(command.as_ref());
        let name = name.strip_suffix(env::consts::EXE_SUFFIX).unwrap_or(&name);
        let is_version_of = |tool: &str| {
            name.strip_prefix(tool)
                .is_some_and(|rest| rest.chars().all(|c| c == '.' || c.is_ascii_digit()))
        };
        let runs = |language: &&Language| {
            language
                .run
                .0
                .first()
                .is_some_and(|tools| tools.split('|').any(is_version_of))
        };
        self.languages
            .values()
            .find(runs)
            .or_else(|| (name == "python").then(|| self.built_in("python")))
    }

    pub fn keys(&self) -> Vec<&str> {
        self.languages.keys().map(String::as_str).collect()
    }

    pub fn extensions(&self) -> String {
        let firsts = self
            .languages
            .values()
            .filter_map(|language| language.extensions.first());
        firsts
            .map(|extension| format!(".{extension}"))
            .collect::<Vec<_>>()
            .join(" ")
    }
}

impl Language {
    /// The same language with another interpreter.
    pub fn run_by(&self, interpreter: &str) -> Language {
        let mut language = self.clone();
        for words in [&mut language.compile.0, &mut language.run.0] {
            if !words.is_empty() && words.first() == self.run.0.first() {
                words[0] = interpreter.to_owned();
            }
        }
        language
    }

    pub fn start(&self, command: Vec<String>) -> Start {
        let environment = self.environment.clone().into_iter().collect();
        Start {
            command,
            environment,
        }
    }
}

fn overlay(table: &mut Table, changes: Table) {
    for (key, change) in changes {
        match (table.get_mut(&key), change) {
            (Some(Value::Table(inner)), Value::Table(change)) => overlay(inner, change),
            (_, change) => drop(table.insert(key, change)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_config_file_changes_single_keys_and_moves_extensions() {
        let languages = Languages::with("[languages.pypy]\nextensions = ['py']").unwrap();
        let language = languages.for_file("A.PY".as_ref()).unwrap();
        assert_eq!(
            (language.name.as_str(), language.run.0[0].as_str()),
            ("PyPy 3", "pypy3")
        );
    }

    #[test]
    fn a_mistake_in_a_config_file_is_placed() {
        let error = Languages::with("[languages.cpp]\nflag = '-g'").unwrap_err();
        assert!(
            error.contains("line 2") && error.contains("`flags`"),
            "{error}"
        );
        assert!(
            Languages::with("[languages.cxx]\nflags = '-g'")
                .unwrap_err()
                .contains("new language")
        );
    }
}
