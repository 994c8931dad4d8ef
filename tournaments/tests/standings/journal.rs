//! Writing, reading and following a journal, and what becomes of a damaged one.

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::sample::Index;
use referee_protocols::{Fault, Outcome, Side};
use referee_tournaments::journal::{Exchange, Follower, History, Journal, JournalError, Record};
use referee_tournaments::roster::Format;
use referee_tournaments::schedule::{Names, Schedule, Tournament, changes, verify};
use referee_tournaments::standings::Standings;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::class::*;

/// A tournament with every kind of record.
static CLASS: LazyLock<Class> = LazyLock::new(|| {
    let mut roster = roster(4, 0, &[Format::Groups { size: 2 }, SWISS]);
    roster.settings.rules.set_board(5).unwrap();
    let mut class = Class::new(roster);
    let fixture = class.run_with(false, usize::MAX, played_out).pop().unwrap();
    class.rule(fixture, Outcome::Draw, "appeal");
    class
});

static BYTES: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let folder = tempfile::tempdir().unwrap();
    let (mut journal, _) = Journal::open(folder.path()).unwrap();
    CLASS
        .records
        .iter()
        .for_each(|record| journal.append(record).unwrap());
    journal.close().unwrap();
    fs::read(path(&folder)).unwrap()
});

fn path(folder: &TempDir) -> PathBuf {
    folder.path().join("journal.jsonl")
}

fn folder_with(bytes: &[u8]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(path(&folder), bytes).unwrap();
    folder
}

fn lines() -> Vec<&'static [u8]> {
    BYTES.split_inclusive(|&byte| byte == b'\n').collect()
}

/// Opening must fail as bad input, and leave the folder as it was.
fn refusal(bytes: &[u8]) -> JournalError {
    let folder = folder_with(bytes);
    let error = Journal::open(folder.path()).err().unwrap();
    assert!(error.is_bad_input());
    assert_eq!(
        History::read(folder.path()).unwrap_err().to_string(),
        error.to_string()
    );
    assert!(
        fs::read(path(&folder)).unwrap() == bytes && folder.path().read_dir().unwrap().count() == 1
    );
    error
}

/// Does all that any command does with a journal, and says whether it could be read.
fn use_fully(bytes: &[u8]) -> bool {
    let Ok(history) = History::read(folder_with(bytes).path()) else {
        return false;
    };
    let tournament = Tournament::of(&history);
    let standings = Standings::of(&tournament);
    let _ = (
        standings.to_table(),
        standings.to_markdown(),
        standings.to_csv(),
        standings.to_json(),
    );
    tournament
        .games
        .iter()
        .for_each(|game| drop(serde_json::to_string(&game.summary(&Names::Real))));
    let _ = (
        Schedule::of(&history, true),
        verify::doubts(&history),
        changes::review(&history, CLASS.history.roster()),
    );
    true
}

#[test]
fn what_is_written_is_read_back() {
    assert_eq!(
        serde_json::from_slice::<Value>(lines()[0]).unwrap()["format"],
        1
    );
    let history = History::read(folder_with(&BYTES).path()).unwrap();
    assert_eq!(history.games(), CLASS.history.games());
    assert_eq!(Standings::of(&Tournament::of(&history)), CLASS.standings());
}

#[test]
fn a_second_writer_is_refused_and_a_reader_is_not() {
    let folder = folder_with(&BYTES);
    let (journal, _) = Journal::open(folder.path()).unwrap();
    let error = Journal::open(folder.path()).err().unwrap();
    assert!(matches!(error, JournalError::Locked(_)) && !error.is_bad_input());
    assert_eq!(History::read(folder.path()).unwrap().rulings().len(), 1);
    drop(journal);
    Journal::open(folder.path()).unwrap();
}

#[test]
fn a_journal_cut_anywhere_loses_only_its_torn_line() {
    let ends = lines().into_iter().scan(0, |end, line| {
        Some(std::mem::replace(end, *end + line.len()) + line.len())
    });
    let ends: Vec<usize> = ends.collect();
    let near_ends = ends[..4]
        .iter()
        .flat_map(|&end| [end - 2, end - 1, end, end + 1]);
    for cut in near_ends.chain((0..BYTES.len()).step_by(1999)) {
        let folder = folder_with(&BYTES[..cut]);
        let whole = ends.iter().filter(|&&end| end - 1 <= cut).count();
        let (mut journal, _) = Journal::open(folder.path()).unwrap();
        let torn = BYTES
            .get(ends[..whole].last().map_or(0, |&end| end)..cut)
            .unwrap_or_default();
        let set_aside = journal.set_aside().map(|path| fs::read(path).unwrap());
        assert_eq!(
            set_aside,
            (!torn.is_empty()).then(|| [torn, b"\n"].concat()),
            "cut at {cut}"
        );
        journal
            .append_all(&CLASS.records[whole.saturating_sub(1)..])
            .unwrap();
        assert!(fs::read(path(&folder)).unwrap() == *BYTES, "cut at {cut}");
    }
}

#[test]
fn the_zeros_after_a_power_cut_are_set_aside() {
    let folder = folder_with(&[&BYTES[..], &[0; 4096]].concat());
    let (journal, history) = Journal::open(folder.path()).unwrap();
    assert!(journal.set_aside().is_some() && history.rulings().len() == 1);
}

#[test]
fn a_damaged_line_is_reported_by_its_number() {
    let endless = vec![b'x'; 17 << 20];
    for damage in [
        &b"{\"game\":{\"fix\n"[..],
        b"\xff\x00\n",
        b"{\"game\":1}\n",
        b"[]\n",
        &endless,
    ] {
        let mut lines: Vec<&[u8]> = lines();
        lines[4] = damage;
        let error = refusal(&lines.concat());
        assert!(
            matches!(error, JournalError::Damaged { line: 5, .. }),
            "{error}"
        );
    }
    assert!(matches!(
        refusal(b"somebody's notes"),
        JournalError::Damaged { line: 1, .. }
    ));
    assert!(matches!(
        refusal(&[lines()[0], lines()[3]].concat()),
        JournalError::Damaged { line: 2, .. }
    ));
}

#[test]
fn a_newer_format_is_refused_untouched() {
    let error = refusal(b"{\"format\":2,\"new\":true}\n{\"wager\":1}\n{\"torn");
    assert!(
        error
            .to_string()
            .contains("is in format 2, and this referee reads up to format 1"),
        "{error}"
    );
}

#[test]
fn a_game_record_or_setting_that_this_release_lacks_is_newer_and_not_damaged() {
    let journal = str::from_utf8(&BYTES).unwrap();
    for (known, unknown) in [
        ("five-in-a-row", "pylos"),
        ("\"exact_five\"", "\"swap\""),
        ("{\"game\":{\"fixture", "{\"wager\":{\"fixture"),
        ("\"swiss\"", "\"ladder\""),
        ("\"move_ms\"", "\"delay_ms\":1,\"move_ms\""),
    ] {
        let error = refusal(journal.replacen(known, unknown, 1).as_bytes());
        assert!(
            matches!(error, JournalError::NewerRecord { .. }),
            "{unknown}: {error}"
        );
        assert!(
            error.to_string().contains("written by a newer referee"),
            "{error}"
        );
    }
}

#[test]
fn a_journal_saved_by_an_editor_is_read() {
    let saved = format!(
        "\u{feff}{}",
        str::from_utf8(&BYTES)
            .unwrap()
            .trim_end()
            .replace('\n', "\r\n\r\n")
    );
    assert_eq!(
        History::read(folder_with(saved.as_bytes()).path())
            .unwrap()
            .rulings()
            .len(),
        1
    );
}

#[test]
fn a_roster_that_could_not_be_read_back_is_not_written() {
    let folder = folder_with(&BYTES);
    let (mut journal, _) = Journal::open(folder.path()).unwrap();
    let endless = Record::Roster(CLASS.edited(|roster| roster.stages[0].games = u32::MAX));
    assert!(
        journal
            .append_all(&[CLASS.records[2].clone(), endless])
            .is_err()
    );
    assert!(fs::read(path(&folder)).unwrap() == *BYTES);
}

#[test]
fn a_follower_takes_each_line_once_it_is_whole() {
    let folder = folder_with(b"");
    let mut file = fs::File::options()
        .append(true)
        .open(path(&folder))
        .unwrap();
    let mut follower = Follower::new(folder.path());
    for piece in BYTES.chunks(311) {
        file.write_all(piece).unwrap();
        follower.catch_up().unwrap();
    }
    assert_eq!(follower.history().games(), CLASS.history.games());
    assert!(!follower.catch_up().unwrap());

    fs::write(path(&folder), lines()[..4].concat()).unwrap();
    assert!(follower.catch_up().unwrap());
    assert_eq!(follower.history().games().len(), 1);
}

/// The JSON pointer of every value but those deep in a list, so that moves do not crowd out the
/// rest.
fn pointers(value: &Value, here: &str) -> Vec<String> {
    let children: Vec<(String, &Value)> = match value {
        Value::Object(fields) => fields
            .iter()
            .map(|(key, child)| (key.clone(), child))
            .collect(),
        Value::Array(items) => (0..3).map(|index| index.to_string()).zip(items).collect(),
        _ => Vec::new(),
    };
    let below = children
        .into_iter()
        .flat_map(|(key, child)| pointers(child, &format!("{here}/{key}")));
    below.chain([here.to_owned()]).collect()
}

/// Values of the same type, since most others would only make a damaged line.
fn odd_values(like: &Value) -> Vec<Value> {
    let values = match like {
        Value::Number(_) => json!([
            0,
            1,
            2,
            3,
            -1,
            255,
            u32::MAX,
            i32::MAX,
            u64::MAX,
            1e308,
            -1e308
        ]),
        Value::String(_) => json!([
            "",
            "e000",
            "e001",
            "first",
            "second",
            "0-0",
            "(1 1 1 3 win)",
            "(999999999 -1 nil)",
            "loss",
            "konane"
        ]),
        Value::Array(items) => {
            let doubled = [&items[..], &items[..]].concat();
            json!([[], doubled, items.get(1..).unwrap_or_default(), [[1, 1]]])
        }
        Value::Bool(truth) => json!([!truth]),
        _ => {
            json!([null, 0, 1, u32::MAX, "e000", "divisions", "gauntlet", "round-robin", {"swiss": {"rounds": 9}}])
        }
    };
    values.as_array().unwrap().clone()
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn no_bytes_panic_a_reader(edits in prop::collection::vec((any::<Index>(), 0..40usize, any::<Vec<u8>>()), 1..4)) {
        let mut bytes = BYTES.clone();
        for (place, length, new) in edits {
            let start = place.index(bytes.len());
            bytes.splice(start..bytes.len().min(start + length), new.into_iter().take(length));
        }
        use_fully(&bytes);
    }

    #[test]
    fn no_values_panic_a_reader(edits in prop::collection::vec((any::<bool>(), any::<[Index; 3]>()), 1..5)) {
        let mut records: Vec<Value> = lines().iter().map(|line| serde_json::from_slice(line).unwrap()).collect();
        for (spares_games, [line, field, odd]) in edits {
            let mut chosen: Vec<_> = records.iter_mut().filter(|record| !spares_games || record.get("game").is_none()).collect();
            let record = chosen.swap_remove(line.index(chosen.len()));
            let value = record.pointer_mut(field.get::<String>(&pointers(record, ""))).unwrap();
            *value = odd.get(&odd_values(value)).clone();
        }
        use_fully(records.iter().map(|record| format!("{record}\n")).collect::<String>().as_bytes());
    }

    #[test]
    fn no_order_of_lines_panics_a_reader(order in Just(lines()[2..].to_vec()).prop_shuffle(), kept: Index) {
        prop_assert!(use_fully(&[&lines()[..2], &order[..kept.index(order.len())]].concat().concat()));
    }
}

#[test]
fn a_history_gives_back_every_exchange_when_they_outgrow_its_memory() {
    let original = History::read(folder_with(&lines().concat()).path()).unwrap();
    let exchanges = |number: u64| -> Vec<Exchange> {
        let fault = Fault::TimedOut { near_miss: None };
        let texts = ["(1 2 nil)", "(8 8 win)", "(-3 999999 1 2 nil)", "loss"];
        let answers = replies(&texts).into_iter().chain([fault.into()]);
        let exchange = |(answer, place): (_, u64)| Exchange {
            side: Side::BOTH[place as usize % 2],
            answer,
            us: u64::MAX - number,
            cpu_us: number << place,
            waited_us: place,
            effect: None,
        };
        answers.cycle().zip(0..40).map(exchange).collect()
    };
    // Over a kilobyte each.
    let (mut history, numbers) = (History::default(), 0..10_000);
    for number in numbers.clone() {
        let mut game = original.games()[0].clone();
        game.exchanges = exchanges(number).into();
        history.add(Record::Game(game));
    }
    for (number, game) in numbers.zip(history.games()) {
        assert_eq!(game.exchanges.read(), exchanges(number));
    }
}
