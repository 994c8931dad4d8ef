//! Any journal, through all that is derived from one.
#![no_main]

use std::sync::LazyLock;

use referee_tournaments::journal::History;
use referee_tournaments::schedule::{Names, Tournament, verify};
use referee_tournaments::standings::Standings;

static FOLDER: LazyLock<tempfile::TempDir> = LazyLock::new(|| tempfile::tempdir().unwrap());

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    std::fs::write(FOLDER.path().join("journal.jsonl"), bytes).unwrap();
    let Ok(history) = History::read(FOLDER.path()) else {
        return;
    };
    verify::doubts(&history);
    let tournament = Tournament::of(&history);
    tournament
        .counted()
        .for_each(|game| drop(game.summary(&Names::Real)));
    let table = Standings::of(&tournament).to_table();
    assert!(!table.contains(|character: char| character.is_control() && character != '\n'));
});
