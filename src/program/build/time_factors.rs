//! Time limits that differ by language, as USACO gives Java and Python twice the time.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use serde::Deserialize;

use super::language::{Family, Language, Languages};

/// By the key of a language.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(try_from = "BTreeMap<String, f64>")]
pub struct TimeFactors(BTreeMap<String, f64>);

impl TimeFactors {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Where both give a factor for a language, that of `other` holds.
    pub fn overlay(&mut self, other: &TimeFactors) {
        self.0.extend(other.0.clone());
    }

    /// `python` also stands for PyPy and Python 2, unless they have their own.
    pub(super) fn of(&self, language: &Language) -> f64 {
        let is_python = matches!(language.family, Family::Python | Family::Python2);
        let general = self.0.get("python").filter(|_| is_python);
        *self.0.get(&language.key).or(general).unwrap_or(&1.0)
    }
}

impl TryFrom<BTreeMap<String, f64>> for TimeFactors {
    type Error = String;

    fn try_from(factors: BTreeMap<String, f64>) -> Result<TimeFactors, String> {
        let languages = Languages::load().map_err(|error| error.to_string())?;
        let keys = languages.keys();
        for (key, factor) in &factors {
            if !keys.contains(&key.as_str()) {
                return Err(format!(
                    "`{key}` is not a language; write one of {}",
                    keys.join(", ")
                ));
            }
            if !(0.01..=100.0).contains(factor) {
                return Err(format!("the factor for {key} must be from 0.01 to 100"));
            }
        }
        Ok(TimeFactors(factors))
    }
}

impl FromStr for TimeFactors {
    type Err = String;

    fn from_str(text: &str) -> Result<TimeFactors, String> {
        let pairs = text.split(',').map(|pair| {
            let (key, factor) = pair.split_once('=')?;
            Some((key.trim().to_lowercase(), factor.trim().parse().ok()?))
        });
        let factors: Option<BTreeMap<_, _>> = pairs.collect();
        factors
            .ok_or("expected LANGUAGE=FACTOR, such as java=2,python=2")?
            .try_into()
    }
}

impl fmt::Display for TimeFactors {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let pairs = self.0.iter().map(|(key, factor)| format!("{key}={factor}"));
        f.write_str(&pairs.collect::<Vec<_>>().join(","))
    }
}
