//! Entering the instructor's rulings in the journal.

use std::collections::HashSet;
use std::path::Path;

use referee_sandbox::machine;
use referee_text::escape::printable;
use referee_text::units::size;
use referee_text::words::count;
use referee_tournaments::digest::Digest;
use referee_tournaments::files;
use referee_tournaments::journal::{Record, Ruling};
use referee_tournaments::schedule::rulings::{self, Request};
use referee_tournaments::schedule::{Names, Tournament};

use super::results_folder::{self, Amended};
use crate::error::CliError;

/// In bytes: room for a row for every game of the largest tournament.
const MAX_SHEET_SIZE: u64 = 64 << 20;

/// The results to enter, as they were typed.
pub(crate) enum Results<'a> {
    One { game: &'a str, result: &'a str },
    Sheet(&'a Path),
}

pub(crate) struct Recorded {
    /// A sentence for each new ruling, and one on any games that they set aside.
    pub(crate) new: Vec<String>,
    /// How many results already stood as given.
    pub(crate) unchanged: usize,
    /// The rulings are in the journal even if this failed.
    pub(crate) amended: Result<Amended, CliError>,
}

/// Enters all of the results, or none. `why` is the reason for those that give none.
pub(crate) fn record(folder: &Path, results: Results<'_>, why: &str) -> Result<Recorded, CliError> {
    let (mut journal, mut history) = results_folder::open_existing(folder)?;
    let tournament = Tournament::of(&history);
    let aliases = results_folder::aliases(folder, &history);
    let (new, unchanged): (Vec<Request>, Vec<Request>) =
        requests(results, why, &tournament, &aliases)?
            .into_iter()
            .partition(Request::is_new);
    let describe = |request: &Request| printable(&request.to_string()).into_owned();
    let mut sentences: Vec<String> = new.iter().map(describe).collect();
    let (unchanged, counted) = (unchanged.len(), counted_keys(&tournament));

    let records = records(new, &tournament);
    journal.append_all(&records)?;
    records.into_iter().for_each(|record| history.add(record));
    let still_counted = counted_keys(&Tournament::of(&history));
    if let dropped @ 1.. = counted.difference(&still_counted).count() {
        let games = count(dropped, "later game");
        sentences.push(format!(
            "That changes the knockout, and sets aside {games}."
        ));
    }
    Ok(Recorded {
        new: sentences,
        unchanged,
        amended: results_folder::finish_amending(folder, journal, &history),
    })
}

fn counted_keys(tournament: &Tournament) -> HashSet<Digest> {
    (tournament.counted().map(|game| game.fixture.key())).collect()
}

fn requests<'t>(
    results: Results<'_>,
    why: &str,
    tournament: &'t Tournament<'t>,
    aliases: &Names,
) -> Result<Vec<Request<'t>>, CliError> {
    match results {
        Results::One { game, result } => {
            let game = tournament.find(game, aliases).map_err(CliError::input)?;
            Ok(vec![
                Request::new(game, result, why, aliases).map_err(CliError::input)?,
            ])
        }
        Results::Sheet(path) => rulings::read_sheet(&read_sheet(path)?, why, tournament, aliases)
            .map_err(|mistakes| {
                CliError::Input(format!(
                    "nothing was recorded from {}:\n  {}",
                    path.display(),
                    mistakes.join("\n  ")
                ))
            }),
    }
}

fn read_sheet(path: &Path) -> Result<Vec<u8>, CliError> {
    let bytes = files::read_at_most(path, MAX_SHEET_SIZE + 1)
        .map_err(|error| CliError::Input(format!("could not read {}: {error}", path.display())))?;
    if bytes.len() as u64 > MAX_SHEET_SIZE {
        return Err(CliError::Input(format!(
            "{} is over {}, so it is no sheet of results",
            path.display(),
            size(MAX_SHEET_SIZE)
        )));
    }
    Ok(bytes)
}

fn records(requests: Vec<Request>, tournament: &Tournament) -> Vec<Record> {
    // A game by hand may be the first of its stage or round, and a line-up stands from its first
    // game.
    let latest = requests
        .iter()
        .map(|request| (request.game.fixture.stage, request.game.round))
        .max();
    let line_ups = (tournament.new_line_ups.iter())
        .filter(|line_up| Some((line_up.stage, line_up.round)) <= latest)
        .map(|line_up| Record::LineUp(line_up.clone()));
    let user = user_name();
    let rulings = requests.into_iter().map(|Request { game, result, why }| {
        Record::Ruling(Ruling {
            fixture: (*game.fixture).clone(),
            result,
            why,
            entered_at: machine::now(),
            entered_by: Some(user.clone()),
        })
    });
    line_ups.chain(rulings).collect()
}

/// From the process's user id, since anyone can set `$USER`.
fn user_name() -> String {
    match uzers::get_current_username() {
        Some(name) => name.to_string_lossy().into_owned(),
        None => format!("user {}", uzers::get_current_uid()),
    }
}
