//! `fill_results DIR` gives every game that a results folder lacks a made-up record, of random legal
//! moves. The benchmarks need more games than they have time to play.

#[path = "../tests/pages/playing.rs"]
#[expect(dead_code, reason = "it also plays tournaments in memory")]
mod playing;

use std::error::Error;
use std::path::PathBuf;

use referee_tournaments::journal::{Journal, Record};
use referee_tournaments::schedule::Schedule;

fn main() -> Result<(), Box<dyn Error>> {
    let folder = PathBuf::from(std::env::args_os().nth(1).ok_or("give a results folder")?);
    let (mut journal, history) = Journal::open(&folder)?;
    for fixture in Schedule::of(&history, false).playable {
        let settings = &history.roster().settings;
        let mut game = playing::game(fixture, settings, |fixture, _, judge| {
            playing::any_move(&fixture.id, judge)
        });
        (game.players.first.has_log, game.players.second.has_log) = (false, false);
        journal.append(&Record::Game(game))?;
    }
    Ok(journal.close()?)
}
