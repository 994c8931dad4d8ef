//! Results that the instructor asks to enter, checked against the tournament.

mod sheet;

use std::fmt;

use referee_protocols::{Outcome, Quote, Side};
use referee_text::escape::printable;
use referee_text::words::same_words;

pub use sheet::{read_sheet, sheet_of};

use super::{GameView, Names};

/// In characters. A reason is shown in tables and sentences.
const MAX_REASON_LENGTH: usize = 2000;

#[derive(Debug)]
pub struct Request<'a> {
    pub game: &'a GameView<'a>,
    pub result: Outcome,
    pub why: String,
}

impl<'a> Request<'a> {
    /// `result` is as a person typed it, and may be the winner's name or alias.
    pub fn new(
        game: &'a GameView<'a>,
        result: &str,
        why: &str,
        aliases: &Names,
    ) -> Result<Request<'a>, String> {
        let result = read_result(game, result.trim(), aliases)?;
        match why.split_whitespace().collect::<Vec<_>>().join(" ") {
            why if why.is_empty() => {
                Err("a result needs its reason, which reports show; give one with --why".to_owned())
            }
            why if why.chars().count() > MAX_REASON_LENGTH => Err(format!(
                "a reason has at most {MAX_REASON_LENGTH} characters"
            )),
            why => Ok(Request { game, result, why }),
        }
    }

    /// False if just this ruling stands already, as when a sheet is read a second time.
    pub fn is_new(&self) -> bool {
        self.game
            .ruling
            .is_none_or(|ruling| (ruling.result, &ruling.why) != (self.result, &self.why))
    }
}

fn read_result(game: &GameView, text: &str, aliases: &Names) -> Result<Outcome, String> {
    let names = &game.fixture.names;
    let is_named = |side: &Side| names[*side].to_lowercase() == text.to_lowercase();
    let has_alias = |side: &Side| {
        aliases
            .alias(&names[*side])
            .is_some_and(|alias| same_words(alias, text))
    };
    let winner = game
        .side_of(text)
        .or_else(|| Side::BOTH.into_iter().find(is_named))
        .or_else(|| {
            Side::BOTH
                .into_iter()
                .find(has_alias)
                .filter(|_| text.parse::<Outcome>().is_err())
        })
        .map(Outcome::win_for);
    match (text.replace(',', ".").parse::<Outcome>(), winner) {
        (Ok(result), Some(win)) if result != win => Err(format!(
            "`{}` is both a result and an engine's name; write {result} or {win}",
            printable(text)
        )),
        (Ok(result), _) | (Err(_), Some(result)) => Ok(result),
        (Err(_), None) => {
            let cause = if is_mangled(text) {
                "a date or a number, which spreadsheets make of 1-0"
            } else {
                "not a result"
            };
            let [first, second] = Side::BOTH.map(|side| printable(&names[side]));
            Err(format!(
                "`{}` is {cause}; write the winner's name ({first} or {second}), or first (1-0), second (0-1), draw (1/2-1/2) or neither (0-0)",
                Quote::new(text)
            ))
        }
    }
}

/// Such as `Jan-00`, `01/01/2000`, `36526` or `-1`.
fn is_mangled(text: &str) -> bool {
    let parts: Vec<&str> = text
        .split(['-', '/', '.', ' '])
        .filter(|part| !part.is_empty())
        .collect();
    let numbers = parts
        .iter()
        .filter(|part| part.parse::<u32>().is_ok())
        .count();
    let months = parts
        .iter()
        .filter(|part| part.chars().count() == 3 && part.chars().all(char::is_alphabetic))
        .count();
    let is_a_score = matches!(text.as_bytes(), [_, b'-', _]);
    numbers > 0 && numbers + months == parts.len() && !is_a_score
}

impl fmt::Display for Request<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Request { game, result, .. } = self;
        let names = &game.fixture.names;
        write!(
            f,
            "Game {}, {} v {}: recorded {result}",
            game.fixture.id, names.first, names.second
        )?;
        if let Some(winner) = result.winner() {
            write!(f, ", a win for {}", names[winner])?;
        }
        match game.result().zip(game.reason()) {
            Some((result, reason)) => write!(f, ", in place of {result} ({reason})."),
            None => f.write_str("."),
        }
    }
}
