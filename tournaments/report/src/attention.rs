//! What the first page lists above the standings: faults, rulings and games that wait.

use std::cmp::Reverse;

use referee_protocols::Side;
use referee_text::escape::printable;
use referee_text::words::count;
use referee_tournaments::roster::Copies;
use referee_tournaments::schedule::GameView;
use referee_tournaments::standings::Entry;

use crate::faults::{KINDS, Kind, NEVER_MOVED, RESIGNING, UNSUPPORTED};
use crate::{Reader, Report};

/// Under one heading. More would make the first page large, and nobody would read them.
const MAX_CASES: usize = 60;
/// On a closed card.
const MAX_NAMED: usize = 8;
/// An engine resigns often if it does in at least two games, and in one of this many.
const OFTEN: usize = 3;

pub(super) struct Concern<'a> {
    pub(super) title: &'static str,
    /// An engine's doing, and not the instructor's or the machine's.
    pub(super) is_fault: bool,
    /// "2 engines, 14 games".
    pub(super) extent: String,
    pub(super) hint: &'static str,
    pub(super) cases: Vec<Case<'a>>,
    /// How many cases there are, listed or not.
    pub(super) total: usize,
}

pub(super) struct Case<'a> {
    /// An engine, or the two of a game.
    pub(super) names: Vec<&'a str>,
    /// In how many games an engine did it.
    pub(super) games: Option<usize>,
    pub(super) sentence: String,
    /// The id of a game that shows it.
    pub(super) example: &'a str,
}

impl Concern<'_> {
    /// The cases whose names show while the card is closed. A game has two names, so fewer games
    /// fit.
    pub(super) fn named(&self) -> &[Case<'_>] {
        let names = self.cases.first().map_or(1, |case| case.names.len());
        &self.cases[..self.cases.len().min(MAX_NAMED / names.pow(2))]
    }
}

impl<'h> Report<'h> {
    pub(super) fn concerns(&self) -> Vec<Concern<'_>> {
        let faults = KINDS.iter().map(|kind| {
            self.by_engine(kind, |entry| {
                if !entry.conduct.faults.contains_key(kind.reason) {
                    return None;
                }
                let is_at_fault = |game: &&GameView| {
                    let side = game.side_of(&entry.name);
                    side.and_then(|side| game.fault_of(side)) == Some(kind.reason)
                };
                Some(self.games_of(&entry.name).filter(is_at_fault).collect())
            })
        });
        let resigning = self.by_engine(&RESIGNING, |entry| self.frequent_resignations(&entry.name));
        let never_moved = self.by_engine(&NEVER_MOVED, |entry| {
            let played = self
                .games_of(&entry.name)
                .filter(|game| game.verdict().is_some());
            entry.never_moved.then(|| played.collect())
        });
        let concerns = [self.unsupported(), never_moved]
            .into_iter()
            .chain(faults)
            .chain([resigning])
            .chain(
                self.copies()
                    .filter(|_| matches!(self.reader(), Reader::Instructor)),
            )
            .chain(self.concerns_with_games());
        concerns.filter(|concern| concern.total > 0).collect()
    }

    fn copies(&self) -> impl Iterator<Item = Concern<'_>> {
        let Copies { same, starter_kits } = self.tournament.roster.copies();
        let same = same.iter().flat_map(|names| {
            names.iter().map(move |&name| {
                let others = names.iter().copied().filter(|&other| other != name);
                let others: Vec<&str> = others.take(MAX_NAMED).collect();
                let more = if others.len() + 1 < names.len() {
                    " and more"
                } else {
                    ""
                };
                (name, format!("The same as {}{more}.", others.join(", ")))
            })
        });
        let kits = starter_kits.iter().map(|&name| (name, String::new()));
        let cards: [(_, Vec<_>); 2] = [
            (Copies::SAME, same.collect()),
            (Copies::STARTER_KIT, kits.collect()),
        ];
        cards.into_iter().map(|(title, engines)| {
            let total = engines.len();
            let cases = engines
                .into_iter()
                .take(MAX_CASES)
                .filter_map(|(name, sentence)| {
                    let example = &self.games_of(name).next()?.fixture.id;
                    Some(Case {
                        names: vec![name],
                        games: None,
                        sentence,
                        example,
                    })
                });
            Concern {
                title,
                is_fault: false,
                extent: count(total, "engine"),
                hint: "",
                cases: cases.collect(),
                total,
            }
        })
    }

    fn concerns_with_games(&self) -> [Concern<'_>; 6] {
        let hint = |text| match self.reader() {
            Reader::Instructor => text,
            _ => "",
        };
        let ruling = |game: &GameView| game.ruling.and_then(|_| game.explanation(&self.redaction));
        [
            self.by_game(
                "Waiting for a result",
                hint("`referee record DIR GAME RESULT --why TEXT` enters a result."),
                |game| (game.is_by_hand && game.result().is_none()).then(String::new),
            ),
            self.by_game(
                "Ruling set aside",
                hint("A ruling holds only for the game that it was made on. `referee record` makes a new one."),
                |game| self.lapsed_ruling(game),
            ),
            self.by_game("Overruled", "", |game| game.record.and_then(|_| ruling(game))),
            self.by_game("Entered by hand", "", |game| {
                ruling(game).filter(|_| game.record.is_none())
            }),
            self.by_game("Played again", "", |game| {
                (game.rerun_note(&self.redaction)).filter(|_| game.ruling.is_none())
            }),
            self.by_game(
                "Played on a busy machine",
                hint("Waiting was not charged, but an engine that watches the clock searched less. \
                      `referee run ROSTER --replay starved` plays these games again."),
                |game| {
                    let is_counted = game.is_starved() && game.ruling.is_none();
                    is_counted.then(|| "Other work left an engine short of its core.".to_owned())
                },
            ),
        ]
    }

    /// The programs that need a language or a package to be installed.
    fn unsupported(&self) -> Concern<'_> {
        let concern = self.by_engine(&UNSUPPORTED, |entry| {
            let is_unsupported =
                |game: &&GameView| game.unsupported().any(|name| name == entry.name);
            let games: Vec<_> = self.games_of(&entry.name).filter(is_unsupported).collect();
            (!games.is_empty()).then_some(games)
        });
        Concern {
            is_fault: false,
            ..concern
        }
    }

    /// The games that an engine resigned, the shortest first, if it resigns often.
    pub(super) fn frequent_resignations(&self, name: &str) -> Option<Vec<&GameView<'h>>> {
        let is_resigned = |game: &&GameView| {
            let winner = game.result().and_then(|result| result.winner());
            // Where both lose, the reason is the first player's.
            let loser = winner.map_or(Side::First, Side::other);
            game.reason() == Some(RESIGNING.reason) && game.side_of(name) == Some(loser)
        };
        let played = self.games_of(name).filter_map(GameView::verdict).count();
        let mut resigned: Vec<&GameView> = self.games_of(name).filter(is_resigned).collect();
        resigned.sort_by_key(|game| game.verdict().map(|verdict| verdict.turn));
        (resigned.len() > 1 && resigned.len() * OFTEN >= played).then_some(resigned)
    }

    /// A case for each engine that has any such games, those with the most first.
    fn by_engine<'a>(
        &'a self,
        kind: &Kind,
        games_of: impl Fn(&Entry) -> Option<Vec<&'a GameView<'h>>>,
    ) -> Concern<'a> {
        let mut engines: Vec<(&str, Vec<&GameView>)> = (self.standings.entries.iter())
            .filter_map(|entry| Some((entry.name.as_str(), games_of(entry)?)))
            .collect();
        engines.sort_by_key(|(_, games)| Reverse(games.len()));
        let case = |(name, games): &(&'a str, Vec<&'a GameView>)| {
            let example = games.first()?;
            Some(Case {
                names: vec![name],
                games: Some(games.len()),
                sentence: self.explanation(example, self.reader())?,
                example: &example.fixture.id,
            })
        };
        let games: usize = engines.iter().map(|(_, games)| games.len()).sum();
        Concern {
            title: kind.title,
            is_fault: true,
            extent: format!(
                "{}, {}",
                count(engines.len(), "engine"),
                count(games, "game")
            ),
            hint: kind.hint,
            cases: engines.iter().take(MAX_CASES).filter_map(case).collect(),
            total: engines.len(),
        }
    }

    /// A case for each game that `describe` has a sentence for.
    fn by_game(
        &self,
        title: &'static str,
        hint: &'static str,
        describe: impl Fn(&GameView) -> Option<String>,
    ) -> Concern<'_> {
        let games = self.tournament.games.iter().chain(&self.outdated.games);
        let mut all = games.filter_map(|game| {
            let (sentence, names) = (describe(game)?, &game.fixture.names);
            Some(Case {
                names: vec![&names.first, &names.second],
                games: None,
                sentence: printable(&sentence).into_owned(),
                example: &game.fixture.id,
            })
        });
        let cases: Vec<Case> = all.by_ref().take(MAX_CASES).collect();
        let total = cases.len() + all.count();
        Concern {
            title,
            is_fault: false,
            extent: count(total, "game"),
            hint,
            cases,
            total,
        }
    }
}
