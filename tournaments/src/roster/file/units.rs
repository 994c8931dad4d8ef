//! Times, sizes and shares, as people write them.

use std::time::Duration;

const MAX_CLOCK: Duration = Duration::from_secs(24 * 3600);

/// Reads `500ms`, `30 seconds`, `1m 30s` or a bare number of seconds, as milliseconds.
pub fn parse_duration(text: &str) -> Result<u32, String> {
    match any_time(text).ok_or_else(|| {
        format!("`{text}` is not a time; write one such as \"30s\", \"500ms\" or \"1.5m\"")
    })? {
        time if time < Duration::from_millis(1) => {
            Err(format!("`{text}` is too short; the least is 1 ms"))
        }
        time if time > MAX_CLOCK => Err(format!("`{text}` is too long; the most is 24 hours")),
        time => Ok((time.as_secs_f64() * 1e3).round() as u32),
    }
}

/// The same, but it may be zero.
pub fn parse_increment(text: &str) -> Result<u32, String> {
    match any_time(text) {
        Some(Duration::ZERO) => Ok(0),
        _ => parse_duration(text),
    }
}

fn any_time(text: &str) -> Option<Duration> {
    match text.trim().parse() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        Err(_) => with_units(text),
    }
}

fn with_units(text: &str) -> Option<Duration> {
    let text = text
        .trim()
        .to_lowercase()
        .replace("milliseconds", "ms")
        .replace("millisecond", "ms");
    // Spaces would let `1 5s` pass for 15 s.
    let is_number = |word: &str| word.ends_with(|c: char| c.is_ascii_digit());
    let words: Vec<&str> = text.split_whitespace().collect();
    if words
        .windows(2)
        .any(|pair| is_number(pair[0]) && !pair[1].starts_with(char::is_alphabetic))
    {
        return None;
    }
    let zero = if text.starts_with('.') { "0" } else { "" };
    humantime::parse_duration(&format!("{zero}{}", words.concat())).ok()
}

/// Reads `2h`, or Slurm's own `02:00:00` and `1-12:00:00`. A bare number is seconds to us but
/// minutes to Slurm.
pub(super) fn parse_minutes(text: &str) -> Result<u32, String> {
    let seconds = with_units(text)
        .map(|time| time.as_secs())
        .or_else(|| clock_seconds(text));
    let minutes = seconds
        .and_then(|seconds| u32::try_from(seconds.div_ceil(60)).ok())
        .filter(|&minutes| minutes > 0);
    minutes.ok_or_else(|| {
        format!("`{text}` is not a clear time limit; write one such as \"90m\" or \"01:30:00\"")
    })
}

fn clock_seconds(text: &str) -> Option<u64> {
    let (days, clock) = text.split_once('-').unwrap_or(("0", text));
    let parts = [days]
        .into_iter()
        .chain(clock.split(':'))
        .map(|part| part.parse::<u32>().ok().map(u64::from));
    let [days, hours, minutes, seconds] = parts.collect::<Option<Vec<u64>>>()?[..] else {
        return None;
    };
    Some(((days * 24 + hours) * 60 + minutes) * 60 + seconds)
}

/// Reads `512MiB` or `1 GB` as bytes. Memory is sold in powers of two, so a GB is a GiB.
///
/// A fraction is rounded down, unlike in the usual crates, and released games' hashes depend on
/// that.
pub(super) fn parse_size(text: &str) -> Result<u64, String> {
    let lower = text.to_lowercase();
    let (number, unit) = lower.split_at(lower.find(char::is_alphabetic).unwrap_or(lower.len()));
    let not_a_size =
        || format!("`{text}` is not a size; write one such as \"512MiB\" or \"1.5GiB\"");
    let number: f64 = number.trim().parse().map_err(|_| not_a_size())?;
    let shift = match unit.trim_end_matches('s') {
        "" if number < f64::from(1 << 20) => {
            return Err(format!("`{text}` needs a unit, such as \"{text}MiB\""));
        }
        "" | "b" | "byte" => 0,
        "k" | "kb" | "ki" | "kib" | "kilobyte" => 10,
        "m" | "mb" | "mi" | "mib" | "megabyte" => 20,
        "g" | "gb" | "gi" | "gib" | "gigabyte" => 30,
        "t" | "tb" | "ti" | "tib" | "terabyte" => 40,
        _ => return Err(not_a_size()),
    };
    match (number * (1u64 << shift) as f64) as u64 {
        bytes if (1 << 10..=1 << 44).contains(&bytes) => Ok(bytes),
        _ => Err(format!(
            "`{text}` is out of range; choose from 1 KiB to 16 TiB"
        )),
    }
}

/// Reads `0.75` or `75%`.
pub(super) fn parse_share(text: &str) -> Result<f64, String> {
    let (number, whole) = text
        .strip_suffix('%')
        .map_or((text, 1.0), |percent| (percent.trim(), 100.0));
    let share = number
        .parse::<f64>()
        .ok()
        .map(|number| number / whole)
        .filter(|share| (0.0..=1.0).contains(share));
    share.ok_or_else(|| {
        format!("`{text}` is not a share; write one from 0 to 1, such as 0.75, or \"75%\"")
    })
}
