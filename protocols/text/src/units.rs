//! Times and sizes, written for people.

use std::time::Duration;

use crate::words::count;

/// "0.25 ms", "500 ms", "20.004 s": exact to the microsecond below a second, and the millisecond
/// above.
pub fn exact_time(time: Duration) -> String {
    match time.as_micros() {
        micros @ ..1_000_000 => format!("{} ms", micros as f64 / 1e3),
        // Rounded up, so that a time over a limit never reads as equal to it.
        micros => format!("{} s", micros.div_ceil(1000) as f64 / 1e3),
    }
}

/// "40 s", "12 min", "3 h 20 min", "1259 h (52 days)": as closely as a plan needs it.
pub fn rough_time(time: Duration) -> String {
    let seconds = time.as_secs_f64().ceil();
    let minutes = (seconds / 60.0).round() as u64;
    match minutes {
        0..2 => format!("{seconds} s"),
        2..120 => format!("{minutes} min"),
        120..2880 => format!("{} h {} min", minutes / 60, minutes % 60),
        _ => format!(
            "{} h ({:.0} days)",
            (seconds / 3600.0).round(),
            seconds / 86_400.0
        ),
    }
}

/// The same, but whole days from two on, rounded down so that nobody counts on more.
pub fn time_left(time: Duration) -> String {
    match time.as_secs() / 86_400 {
        0..2 => rough_time(time),
        days => count(days, "day"),
    }
}

/// "512 KiB", "1.5 GiB".
pub fn size(bytes: u64) -> String {
    let units = [("GiB", 30), ("MiB", 20), ("KiB", 10)];
    match units.into_iter().find(|&(_, shift)| bytes >> shift > 0) {
        Some((unit, shift)) => format!(
            "{} {unit}",
            (bytes as f64 / (1u64 << shift) as f64 * 10.0).round() / 10.0
        ),
        None => count(bytes, "byte"),
    }
}
