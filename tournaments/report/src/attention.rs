//! What needs the instructor's eye.

use std::cmp::Reverse;

use referee_text::escape::printable;
use referee_text::words::count;
use referee_tournaments::schedule::GameView;

use crate::faults::{KINDS, Kind};
use crate::{Reader, Report};

/// Under one heading. More would swell the first page, and nobody would read them.
const MAX_CASES: usize = 60;

pub(super) struct Concern<'a> {
    pub(super) title: &'static str,
    /// A fault, rather than the instructor's own doing.
    pub(super) is_fault: bool,
    /// "2 engines, 14 games".
    pub(super) extent: String,
    pub(super) advice: &'static str,
    pub(super) cases: Vec<Case<'a>>,
    pub(super) left_out: usize,
}

pub(super) struct Case<'a> {
    pub(super) who: String,
    pub(super) sentence: String,
    /// The id of a game that shows it.
    pub(super) game: &'a str,
}

impl Report<'_> {
    pub(super) fn concerns(&self) -> Vec<Concern<'_>> {
        let games = || self.tournament.games.iter();
        let waiting = games().filter(|game| game.is_by_hand && game.result().is_none());
        let ruled = games().filter(|game| game.ruling.is_some());
        let rerun =
            games().filter(|game| game.ruling.is_none() && game.rerun_note(&self.voice).is_some());
        let how_to_record = match self.reader() {
            Reader::Instructor => "`referee record DIR GAME RESULT --why TEXT` enters a result.",
            _ => "",
        };
        let by_hand = [
            self.listed("Waiting for a result", how_to_record, waiting),
            self.listed(
                "Overruled",
                "",
                ruled.clone().filter(|game| game.record.is_some()),
            ),
            self.listed(
                "Entered by hand",
                "",
                ruled.filter(|game| game.record.is_none()),
            ),
            self.listed("Played again", "", rerun),
        ];
        let concerns = KINDS.iter().map(|kind| self.faulty(kind)).chain(by_hand);
        concerns
            .filter(|concern| !concern.cases.is_empty())
            .collect()
    }

    /// A case for each engine, the worst first.
    fn faulty(&self, kind: &Kind) -> Concern<'_> {
        let entries = self.standings.entries.iter();
        let mut engines: Vec<(&str, u32)> = entries
            .filter_map(|entry| {
                Some((entry.name.as_str(), *entry.conduct.faults.get(kind.reason)?))
            })
            .collect();
        engines.sort_by_key(|&(_, games)| Reverse(games));
        let case = |&(name, games): &(&str, u32)| {
            let shows_it = |game: &&GameView| {
                game.side_of(name).and_then(|side| game.fault_of(side)) == Some(kind.reason)
            };
            let game = self.games_of(name).find(shows_it)?;
            let sentence = self.explanation(game, self.reader())?;
            Some(Case {
                who: format!("{} ({games})", printable(name)),
                sentence,
                game: &game.fixture.id,
            })
        };
        let games: u32 = engines.iter().map(|&(_, games)| games).sum();
        Concern {
            title: kind.title,
            is_fault: true,
            extent: format!(
                "{}, {}",
                count(engines.len(), "engine"),
                count(games, "game")
            ),
            advice: kind.mend,
            cases: engines.iter().take(MAX_CASES).filter_map(case).collect(),
            left_out: engines.len().saturating_sub(MAX_CASES),
        }
    }

    /// A case for each game.
    fn listed<'a>(
        &self,
        title: &'static str,
        advice: &'static str,
        games: impl Iterator<Item = &'a GameView<'a>> + Clone,
    ) -> Concern<'a> {
        let case = |game: &'a GameView| {
            let told = if game.ruling.is_some() {
                game.explanation(&self.voice)
            } else {
                game.rerun_note(&self.voice)
            };
            Case {
                who: printable(&format!(
                    "{} v {}",
                    game.fixture.names.first, game.fixture.names.second
                ))
                .into_owned(),
                sentence: printable(&told.unwrap_or_default()).into_owned(),
                game: &game.fixture.id,
            }
        };
        let number = games.clone().count();
        let cases = games.take(MAX_CASES).map(case).collect();
        let left_out = number.saturating_sub(MAX_CASES);
        Concern {
            title,
            is_fault: false,
            extent: count(number, "game"),
            advice,
            cases,
            left_out,
        }
    }
}
