//! Results in a spreadsheet: the sheet that we hand out to be filled in, and reading it back.

use std::collections::HashMap;

use referee_protocols::{BySide, Outcome, Quote, Side};
use referee_text::escape::printable;
use referee_text::words::same_words;
use unicode_normalization::UnicodeNormalization;

use super::Request;
use crate::schedule::{GameView, Names, Tournament};
use crate::spreadsheet::{self, Sheet, SheetRow, guard};

const MAX_MISTAKES_TOLD: usize = 30;
/// The titles that each column is known by, the best first.
const GAME: &[&str] = &["game", "game id", "id"];
const RESULT: &[&str] = &["result", "winner", "outcome", "score"];
const WHY: &[&str] = &["why", "reason", "note", "comment"];

/// Results are words here, since a spreadsheet turns `1-0` into a date.
pub fn sheet_of(games: &[&GameView]) -> String {
    let header = ["game", "stage", "first", "second", "result", "why"].map(str::to_owned);
    let rows = games.iter().map(|game| {
        let fixture = &game.fixture;
        let result = game
            .result()
            .map_or("", |result| match (result, result.winner()) {
                (_, Some(winner)) => winner.name(),
                (Outcome::Draw, _) => "draw",
                _ => "neither",
            });
        let why = game.ruling.map_or("", |ruling| &ruling.why);
        [
            &*fixture.id,
            &fixture.stage.to_string(),
            &fixture.names.first,
            &fixture.names.second,
            result,
            why,
        ]
        .map(|cell| guard(cell).into_owned())
    });
    spreadsheet::write([header].into_iter().chain(rows), b',')
}

/// The results in a CSV file, or else every mistake in it. `why` serves the rows that give no
/// reason.
///
/// Rows with no result are left for later, and those that only repeat the judge's verdict are
/// passed over.
pub fn read_sheet<'a>(
    bytes: &[u8],
    why: &str,
    tournament: &'a Tournament,
    aliases: &Names,
) -> Result<Vec<Request<'a>>, Vec<String>> {
    let no_header = "no row has the titles `game` and `result`; `referee games DIR --waiting --csv` writes a sheet to fill in";
    let sheet =
        Sheet::read(bytes, |cells| Columns::of(cells).is_some()).map_err(|why| vec![why])?;
    let (columns, mut sheet) = sheet
        .and_then(|sheet| Some((Columns::of(&sheet.header)?, sheet)))
        .ok_or(vec![no_header.to_owned()])?;
    // The roster's names are composed, and macOS may save an accent apart from its letter.
    for cell in sheet.rows.iter_mut().flat_map(|row| &mut row.cells) {
        *cell = cell.nfc().collect();
    }
    let reader = Reader::new(columns, why, tournament, aliases);

    let (mut requests, mut mistakes) = (Vec::new(), Vec::new());
    let mut given: HashMap<&str, (u64, Outcome)> = HashMap::new();
    for row in &sheet.rows {
        match reader.read(row) {
            Ok(None) => {}
            Ok(Some(request)) => {
                match given.insert(&request.game.fixture.id, (row.line, request.result)) {
                    None => requests.push(request),
                    Some((_, result)) if result == request.result => {}
                    Some((line, _)) => mistakes.push(format!(
                        "line {}: line {line} gives this game another result",
                        row.line
                    )),
                }
            }
            Err(mistake) => mistakes.push(format!("line {}: {mistake}", row.line)),
        }
        if mistakes.len() == MAX_MISTAKES_TOLD {
            mistakes.push("the rest was not read".to_owned());
            break;
        }
    }
    if mistakes.is_empty() && requests.is_empty() {
        mistakes.push("no row has a result to enter".to_owned());
    }
    if mistakes.is_empty() {
        Ok(requests)
    } else {
        Err(mistakes)
    }
}

struct Columns {
    game: usize,
    result: usize,
    why: Option<usize>,
    names: BySide<Option<usize>>,
    width: usize,
}

impl Columns {
    fn of(header: &[String]) -> Option<Columns> {
        let find = |titles: &[&str]| {
            titles
                .iter()
                .find_map(|title| header.iter().position(|cell| same_words(cell, title)))
        };
        let names = BySide::from_fn(|side| find(&[side.name()]));
        Some(Columns {
            game: find(GAME)?,
            result: find(RESULT)?,
            why: find(WHY),
            names,
            width: header.len(),
        })
    }
}

struct Reader<'a, 'w> {
    columns: Columns,
    default_why: &'w str,
    tournament: &'a Tournament<'a>,
    aliases: &'w Names,
    by_id: HashMap<&'a str, &'a GameView<'a>>,
}

impl<'a, 'w> Reader<'a, 'w> {
    fn new(
        columns: Columns,
        default_why: &'w str,
        tournament: &'a Tournament<'a>,
        aliases: &'w Names,
    ) -> Reader<'a, 'w> {
        let by_id = tournament
            .games
            .iter()
            .map(|game| (game.fixture.id.as_str(), game))
            .collect();
        Reader {
            columns,
            default_why,
            tournament,
            aliases,
            by_id,
        }
    }

    fn read(&self, row: &SheetRow) -> Result<Option<Request<'a>>, String> {
        let (id, result) = (row.cell(self.columns.game), row.cell(self.columns.result));
        if (self.columns.width..row.cells.len()).any(|column| !row.cell(column).is_empty()) {
            return Err("it has more cells than there are titles; put a reason that holds a comma in quotes".to_owned());
        }
        if result.is_empty() {
            return Ok(None);
        }
        if id.is_empty() {
            return Err("it has a result but no game".to_owned());
        }
        let game = self
            .by_id
            .get(id)
            .map_or_else(|| self.tournament.find(id, self.aliases), |&game| Ok(game))?;
        self.check_sides(row, game)?;
        let why = self.columns.why.map_or("", |column| row.cell(column));
        let verdict = game.verdict().map(|verdict| verdict.result);
        if why.is_empty() && verdict == Some(super::read_result(game, result, self.aliases)?) {
            return Ok(None);
        }
        Request::new(
            game,
            result,
            if why.is_empty() {
                self.default_why
            } else {
                why
            },
            self.aliases,
        )
        .map(Some)
    }

    /// A sheet that names the players the other way round would have its results read backwards.
    fn check_sides(&self, row: &SheetRow, game: &GameView) -> Result<(), String> {
        for side in Side::BOTH {
            let (given, name) = (
                self.columns.names[side].map_or("", |column| row.cell(column)),
                &game.fixture.names[side],
            );
            // A spreadsheet drops the zeros before a name that is a number.
            if !given.is_empty()
                && !same_words(given.trim_start_matches('0'), name.trim_start_matches('0'))
                && !same_words(given, self.aliases.of(name))
            {
                let (id, name) = (&game.fixture.id, printable(name));
                return Err(format!(
                    "in game {id}, {name} moves {}, not {}",
                    side.name(),
                    Quote::new(given)
                ));
            }
        }
        Ok(())
    }
}
