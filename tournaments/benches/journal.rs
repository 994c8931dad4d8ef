//! What it costs to read a large round robin's journal and rank it, against parsing the same lines
//! as plain JSON.
//!
//! `cargo bench --bench journal`

#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../tests/standings/class.rs"]
mod class;

use std::fs::{self, File};
use std::hint::black_box;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::time::Instant;

use referee_tournaments::journal::{FILE_NAME, History, Journal, Record};
use referee_tournaments::roster::Format;
use referee_tournaments::schedule::{Schedule, Tournament, verify};
use referee_tournaments::standings::Standings;

fn main() {
    for engines in [100, 200] {
        let folder = tempfile::tempdir().unwrap();
        write_journal(folder.path(), engines);
        measure(folder.path());
    }
}

/// Games between random players, which are about as long as real ones.
fn write_journal(folder: &Path, engines: usize) {
    let roster = class::roster(engines, 0, &[Format::RoundRobin]);
    let (mut journal, _) = Journal::open(folder).unwrap();
    journal.append(&Record::Roster(roster.clone())).unwrap();
    for fixture in class::Class::new(roster.clone()).schedule().playable {
        journal
            .append(&Record::Game(class::played_out(&fixture, &roster.settings)))
            .unwrap();
    }
    journal.close().unwrap();
}

fn measure(folder: &Path) {
    let path = folder.join(FILE_NAME);
    let lines = || {
        BufReader::new(File::open(&path).unwrap())
            .lines()
            .map(Result::unwrap)
    };
    let parse = |line: String| {
        drop(black_box(
            serde_json::from_str::<serde_json::Value>(&line).unwrap(),
        ))
    };
    let ((), baseline) = timed(|| lines().for_each(parse));
    let (history, read) = timed(|| History::read(folder).unwrap());
    let steps = [
        ("parse as plain JSON", baseline),
        ("read", read),
        ("schedule", timed(|| Schedule::of(&history, false)).1),
        (
            "write standings",
            timed(|| {
                Standings::of(&Tournament::of(&history))
                    .write_files(folder)
                    .unwrap()
            })
            .1,
        ),
        (
            "verify",
            timed(|| assert!(verify::doubts(&history).is_empty())).1,
        ),
    ];
    println!(
        "{} games, {} MB of journal",
        history.games().len(),
        fs::metadata(&path).unwrap().len() / 1_000_000
    );
    for (step, seconds) in steps {
        println!("  {step:20} {seconds:6.2} s {:6.2}x", seconds / baseline);
    }
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    if let Some(peak) = status.lines().find_map(|line| line.strip_prefix("VmHWM:")) {
        println!("  peak memory so far: {}", peak.trim());
    }
}

fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let start = Instant::now();
    (black_box(work()), start.elapsed().as_secs_f64())
}
