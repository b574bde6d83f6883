//! The `checker` of `init.yml`: one of DMOJ's own, a Python module, or a bridged program.

use anyhow::{Result, bail};
use serde::Deserialize;
use serde_json::Value;
use whittle_checkers::compare::{Breaks, Comparer, Rules, Spaces};

use super::INIT;
use crate::files::extension_of;
use crate::testset::keys::{Harmless, items};
use crate::testset::settings::Rival;
use crate::testset::{Checking, Files, Protocol, TestSet, Unit, checker_at};

/// A bridged checker's own limits and language, and what the contestant is told.
const HARMLESS: Harmless = "feedback pe_allowed lang time_limit memory_limit compiler_time_limit";

/// VNOJ's `standard` forgives line breaks, and DMOJ's does not.
#[derive(Clone, Copy, PartialEq)]
pub enum Site {
    Vnoj,
    /// Read as DMOJ's.
    Unknown,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Choice {
    name: String,
    args: Value,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Arguments {
    precision: Option<i32>,
    error_mode: Option<String>,
    filter_new_line: bool,
    split_on: Option<String>,
    files: Value,
    #[serde(rename = "type")]
    kind: Option<String>,
    treat_checker_points_as_percentage: bool,
}

fn words_by_line() -> Rules {
    Rules::of_lines(Breaks::BetweenFilled, Spaces::None)
}

pub fn rival(usual: &Checking) -> Option<Rival> {
    (*usual == Checking::BuiltIn(words_by_line().into())).then_some(Rival {
        comparer: Comparer::Tokens,
        warning: "an output is wrong only in its line breaks, which DMOJ minds and VNOJ does not; \
                  for VNOJ, add --checker tokens",
    })
}

pub fn checking(
    stated: Option<&Value>,
    site: Site,
    files: &Files,
    set: &mut TestSet,
) -> Result<Checking> {
    let Choice { name, args } = match stated {
        Some(choice @ Value::Object(_)) => set.doubts.part(INIT, choice, "")?,
        _ => Choice {
            name: stated.map(items).unwrap_or_default().concat(),
            args: Value::Null,
        },
    };
    if name.contains('.') {
        let mut module = checker_at(files, Protocol::Dmoj, &name)?;
        module
            .arguments
            .extend(args.is_object().then(|| args.to_string()));
        return Ok(Checking::Program(module));
    }
    let arguments: Arguments = set.doubts.part(INIT, &args, HARMLESS)?;
    let comparer = match name.as_str() {
        "" | "standard" if site == Site::Vnoj => Comparer::Tokens,
        "" | "standard" => words_by_line().into(),
        "identical" => Comparer::Exact,
        "rstripped" => {
            let breaks = if arguments.filter_new_line {
                Breaks::BetweenFilled
            } else {
                Breaks::All
            };
            Rules::of_lines(breaks, Spaces::AllButTrailing).into()
        }
        "linecount" => Comparer::from(Rules {
            credit_by_line: true,
            ..Rules::of_lines(Breaks::BetweenFilled, Spaces::Inner)
        }),
        "sorted" if arguments.split_on.as_deref() != Some("whitespace") => Comparer::UnorderedLines,
        "sorted" | "unordered" => Comparer::Unordered,
        "floats" => floats(
            &arguments,
            arguments.error_mode.as_deref().unwrap_or("default"),
        )?,
        "floatsabs" => floats(&arguments, "absolute")?,
        "floatsrel" => floats(&arguments, "relative")?,
        "bridged" => return bridged(&arguments, files, set),
        _ => return Ok(set.unusable_checker(&name)),
    };
    Ok(Checking::BuiltIn(comparer))
}

fn floats(arguments: &Arguments, mode: &str) -> Result<Comparer> {
    let tolerance = format!("1e{}", -i64::from(arguments.precision.unwrap_or(6)))
        .parse()
        .ok();
    let (absolute, relative) = match mode {
        "default" => (tolerance, tolerance),
        "absolute" => (tolerance, None),
        "relative" => (None, tolerance),
        _ => bail!("`error_mode` is {mode:?}, not default, absolute or relative"),
    };
    Ok(Comparer::from(Rules {
        absolute,
        relative,
        ..words_by_line()
    }))
}

pub fn without_headers(files: &Value) -> Vec<String> {
    let mut sources = items(files);
    sources.retain(|path| !matches!(extension_of(path).as_str(), "h" | "hpp"));
    sources
}

fn bridged(arguments: &Arguments, files: &Files, set: &mut TestSet) -> Result<Checking> {
    let sources = without_headers(&arguments.files);
    let kind = arguments.kind.as_deref().unwrap_or("default");
    let (protocol, source) = match (kind, &sources[..]) {
        ("default" | "testlib" | "coci", [source]) => (Protocol::Testlib, source),
        ("cms", [source]) => (Protocol::Cms, source),
        ("themis", [source]) => (Protocol::Themis, source),
        _ => return Ok(set.unusable_checker(&format!("{} of type {kind}", sources.join(" and ")))),
    };
    let mut checker = checker_at(files, protocol, source)?;
    checker.unit = Some(match arguments.treat_checker_points_as_percentage {
        true => Unit::Percent,
        false => Unit::Points,
    });
    Ok(Checking::Program(checker))
}
