//! Times, memory sizes and counts, as people write and read them.

use std::borrow::Borrow;
use std::time::Duration;

pub const MIB: u64 = 1 << 20;

/// Reads `2s`, `500ms`, `1.5s` or `5m`. A bare number is seconds.
pub fn parse_time(text: &str) -> Result<Duration, String> {
    const LONGEST: Duration = Duration::from_secs(365 * 24 * 3600);
    let time = match text.trim().parse::<f64>() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        Err(_) => humantime::parse_duration(text).ok(),
    };
    time.filter(|time| (Duration::from_millis(1)..=LONGEST).contains(time))
        .ok_or_else(|| "write a time like 2s, 500ms or 5m, from 1 ms to a year".into())
}

/// Reads `256M`, `256 MiB`, `1G` or `65536K`, all in powers of two. A bare number is MiB.
pub fn parse_memory(text: &str) -> Result<u64, String> {
    let text = text.trim().to_ascii_lowercase();
    let number = text.trim_end_matches(|character: char| character.is_ascii_alphabetic());
    let unit = match &text[number.len()..] {
        "k" | "kb" | "kib" => Some(MIB >> 10),
        "" | "m" | "mb" | "mib" => Some(MIB),
        "g" | "gb" | "gib" => Some(MIB << 10),
        _ => None,
    };
    let bytes = number
        .trim()
        .parse::<f64>()
        .ok()
        .zip(unit)
        .map(|(n, unit)| (n * unit as f64) as u64);
    bytes
        .filter(|bytes| (MIB..=MIB << 20).contains(bytes))
        .ok_or_else(|| "write a size like 256M or 1G, from 1M to 1024G".into())
}

/// `1 case`, `1,500 cases`.
pub fn counted(count: u64, noun: &str) -> String {
    let plural = if count == 1 { "" } else { "s" };
    format!("{} {noun}{plural}", indicatif::HumanCount(count))
}

/// The first few names, and a count of the rest: `a, b (+3)`.
pub fn some_of<T: Borrow<str>>(names: &[T], separator: &str) -> String {
    const NAMED: usize = 6;
    let (named, rest) = names.split_at(names.len().min(NAMED));
    match rest.len() {
        0 => named.join(separator),
        more => format!("{} (+{more})", named.join(separator)),
    }
}

/// A score as it is shown, and never as `-0`.
pub fn hundredths(score: f64) -> f64 {
    (score * 100.0).round() / 100.0 + 0.0
}

pub fn seconds(time: Duration) -> String {
    format!("{} s", time.as_millis() as f64 / 1000.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_and_sizes_read_as_people_write_them() {
        for text in ["1.5", "1.5s", "1500ms", "1500 ms"] {
            assert_eq!(parse_time(text), Ok(Duration::from_millis(1500)), "{text}");
        }
        for text in ["512", "512M", "512 MB", "512mib", "0.5G", "524288K"] {
            assert_eq!(parse_memory(text), Ok(512 * MIB), "{text}");
        }
        for text in ["", "0", "-1", "nan", "inf", "1e300", "two", "5 parsecs"] {
            assert!(
                parse_time(text).is_err() && parse_memory(text).is_err(),
                "{text}"
            );
        }
    }
}
