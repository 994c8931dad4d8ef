//! Times writing the report of a large round robin, against parsing its journal.
//!
//! ```text
//! cargo run --release -p referee-report --example report_benchmark -- [ENGINES [GAME [LOG_BYTES]]]
//! ```

#[path = "../tests/pages/playing.rs"]
mod playing;

use std::error::Error;
use std::fs;
use std::io::{self, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use referee_protocols::{GAMES, Rules, Side};
use referee_report::{FOLDER, Report};
use referee_text::units::size;
use referee_tournaments::journal::{FILE_NAME, History, Journal, Record};
use referee_tournaments::roster::{Engine, Roster};

const TRIES: usize = 3;

type Outcome<T> = Result<T, Box<dyn Error>>;

fn main() -> Outcome<()> {
    let word = |index, default: &str| std::env::args().nth(index).unwrap_or(default.to_owned());
    let engines = (0..word(1, "200").parse::<u32>()?).map(|number| format!("student-{number:03}"));
    let mut roster = Roster::new(
        "Benchmark",
        engines
            .map(|name| Engine {
                name,
                ..Engine::default()
            })
            .collect(),
    );
    roster.settings.rules = Rules::named(&word(2, GAMES[0].name()))?;
    let results = tempfile::tempdir()?;
    let results = results.path();
    write_results(roster, word(3, "0").parse()?, results)?;

    let (parsing, history) = fastest(|| Ok(History::read(results)?))?;
    let (writing, page) =
        fastest(|| Ok(Report::with_names(&history, results).write(&results.join(FOLDER))?))?;
    let [journal, page] = [results.join(FILE_NAME), page].map(|path| weigh(&path));
    let (games, ratio) = (
        history.games().len(),
        writing.as_secs_f64() / parsing.as_secs_f64(),
    );
    let mut out = io::stdout().lock();
    writeln!(
        out,
        "parse the journal  {parsing:.2?} for {games} games, {}",
        size(journal?)
    )?;
    writeln!(
        out,
        "write the report   {writing:.2?}, {ratio:.2} times as long, {}",
        size(weigh(&results.join(FOLDER))?)
    )?;
    writeln!(out, "its first page     {}", size(page?))?;
    Ok(())
}

/// Random legal games, in each of which both engines print `log_bytes`.
fn write_results(roster: Roster, log_bytes: usize, results: &Path) -> Outcome<()> {
    let (mut journal, _) = Journal::open(results)?;
    fs::create_dir(results.join("logs"))?;
    let log: Vec<u8> = b" 4 | . . X O . . X . |\n"
        .iter()
        .copied()
        .cycle()
        .take(log_bytes)
        .collect();
    let keep = |record: &Record| {
        let mut record = record.clone();
        if let Record::Game(game) = &mut record {
            for side in Side::BOTH {
                game.players[side].has_log = !log.is_empty();
                if !log.is_empty() {
                    fs::write(game.log_path(results, side), &log)
                        .expect("there is room for the logs");
                }
            }
        }
        journal
            .append(&record)
            .expect("there is room for the journal");
    };
    playing::play(
        roster,
        |fixture, _, judge| playing::any_move(&fixture.id, judge),
        keep,
    );
    Ok(journal.close()?)
}

fn fastest<T>(mut work: impl FnMut() -> Outcome<T>) -> Outcome<(Duration, T)> {
    let (mut best, mut last) = (Duration::MAX, None);
    for _ in 0..TRIES {
        let started = Instant::now();
        let done = work()?;
        best = best.min(started.elapsed());
        last = Some(done);
    }
    Ok((best, last.ok_or("nothing was tried")?))
}

/// In bytes, with all that is in it.
fn weigh(path: &Path) -> io::Result<u64> {
    if path.is_dir() {
        fs::read_dir(path)?.map(|entry| weigh(&entry?.path())).sum()
    } else {
        Ok(fs::metadata(path)?.len())
    }
}
