//! Results in the journal that no longer count, so that an old link still leads to an explanation.

use std::collections::{BTreeMap, HashSet};
use std::ptr;

use referee_protocols::{Outcome, Side};
use referee_text::escape::printable;
use referee_text::words::count;
use referee_tournaments::journal::{Fixture, GameRecord, History, Ruling};
use referee_tournaments::roster::Engine;
use referee_tournaments::schedule::{GameView, Names, Tournament};
use serde::Serialize;

use crate::{Reader, Report, anonymize};

pub(super) struct Outdated<'h> {
    /// By the id that is shown: what was played, oldest first, and then what was ruled.
    results: BTreeMap<String, Vec<OldResult<'h>>>,
    /// The games that had a result and are no longer part of the tournament, in order of id.
    pub(super) games: Vec<GameView<'h>>,
}

#[derive(Clone, Copy)]
enum OldResult<'h> {
    Played(&'h GameRecord),
    Ruled(&'h Ruling),
}

/// One of a game's results that no longer count, as its page lists it.
#[derive(Serialize)]
pub(super) struct EarlierResult<'a> {
    result: Outcome,
    reason: &'a str,
    sentence: String,
}

impl<'h> Outdated<'h> {
    /// `tournament` is already under `aliases`.
    pub(super) fn of(history: &'h History, tournament: &Tournament<'h>, aliases: &Names) -> Self {
        let games = || tournament.games.iter();
        let records: HashSet<_> =
            (games().filter_map(|game| game.record.map(ptr::from_ref))).collect();
        let rulings: HashSet<_> =
            (games().filter_map(|game| game.ruling.map(ptr::from_ref))).collect();
        let played =
            (history.games().iter()).filter(|&record| !records.contains(&ptr::from_ref(record)));
        let ruled =
            (history.rulings().iter()).filter(|&ruling| !rulings.contains(&ptr::from_ref(ruling)));

        let plays = |name: &str| tournament.roster.engine(name).is_some_and(Engine::plays);
        let ids: HashSet<&str> = games().map(|game| &*game.fixture.id).collect();
        let mut results: BTreeMap<String, Vec<OldResult>> = BTreeMap::new();
        let mut set_aside = BTreeMap::new();
        for old in played
            .map(OldResult::Played)
            .chain(ruled.map(OldResult::Ruled))
        {
            let real = old.fixture();
            let fixture = match aliases {
                Names::Real => real.clone(),
                _ if plays(&real.names.first) && plays(&real.names.second) => {
                    anonymize::fixture(real, aliases)
                }
                // A public copy does not mention an engine that has left.
                _ => continue,
            };
            results.entry(fixture.id.to_string()).or_default().push(old);
            if !ids.contains(&*fixture.id) {
                set_aside.insert(fixture.id.clone(), fixture);
            }
        }
        let without_result = |fixture: Fixture| GameView {
            fixture: fixture.into(),
            group: None,
            round: None,
            is_by_hand: false,
            record: None,
            ruling: None,
            settings: &tournament.roster.settings,
        };
        Outdated {
            results,
            games: set_aside.into_values().map(without_result).collect(),
        }
    }

    fn of_game(&self, game: &GameView) -> &[OldResult<'h>] {
        self.results
            .get(&*game.fixture.id)
            .map_or(&[], Vec::as_slice)
    }
}

impl<'h> OldResult<'h> {
    fn fixture(self) -> &'h Fixture {
        match self {
            OldResult::Played(record) => &record.fixture,
            OldResult::Ruled(ruling) => &ruling.fixture,
        }
    }
}

impl<'h> Report<'h> {
    pub(super) fn earlier_results(
        &self,
        game: &GameView,
        reader: Reader,
    ) -> Vec<EarlierResult<'h>> {
        let listed = |&old: &OldResult<'h>| {
            let (result, reason) = match old {
                OldResult::Played(record) => (record.verdict.result, &*record.verdict.reason),
                OldResult::Ruled(ruling) => (ruling.result, "recorded"),
            };
            EarlierResult {
                result,
                reason,
                sentence: self.describe_old(game, old, reader),
            }
        };
        self.outdated.of_game(game).iter().map(listed).collect()
    }

    /// The last ruling on a game, in words, if it has lapsed and no other has taken its place.
    pub(super) fn lapsed_ruling(&self, game: &GameView) -> Option<String> {
        let last = *self.outdated.of_game(game).last()?;
        (matches!(last, OldResult::Ruled(_)) && game.ruling.is_none())
            .then(|| self.describe_old(game, last, self.reader()))
    }

    fn describe_old(&self, game: &GameView, old: OldResult, reader: Reader) -> String {
        let what = match old {
            OldResult::Played(record) => reader.explain(game, &record.verdict),
            OldResult::Ruled(ruling) => {
                let ruled = GameView {
                    record: None,
                    ruling: Some(ruling),
                    ..game.clone()
                };
                let sentences = self.explanation(&ruled, reader).into_iter();
                let sentences = sentences.chain(self.reason_for_student(&ruled, reader));
                sentences.collect::<Vec<_>>().join(" ")
            }
        };
        let has_changed = |side: Side| old.fixture().versions[side] != game.fixture.versions[side];
        let changed = match Side::BOTH.map(has_changed) {
            [false, false] => return what,
            [true, true] => "both programs".to_owned(),
            [true, false] => format!("{}'s program", game.fixture.names.first),
            [false, true] => format!("{}'s program", game.fixture.names.second),
        };
        format!("{what} That was before {} changed.", printable(&changed))
    }

    /// Why a game is no longer part of the tournament, if it is not.
    pub(super) fn why_set_aside(&self, game: &GameView) -> Option<String> {
        let Fixture {
            id, stage, number, ..
        } = &*game.fixture;
        let names = game.fixture.names();
        let games = &self.outdated.games;
        games
            .binary_search_by_key(&id, |game| &game.fixture.id)
            .ok()?;
        let has_left = |name: &&str| self.entry(name).is_none();
        let gone = [names.first, names.second].into_iter().find(has_left);
        let stages = &self.tournament.roster.stages;
        let why = match (gone, stages.get((*stage as usize).wrapping_sub(1))) {
            (Some(name), _) => format!("{} has left the tournament", printable(name)),
            (_, None) => format!("the tournament no longer has a stage {stage}"),
            (_, Some(settings)) if settings.format.is_knockout() => {
                "as the seeds and the other results now stand, the knockout does not need it".into()
            }
            (_, Some(settings)) if *number > settings.games => {
                format!("a match now has only {}", count(settings.games, "game"))
            }
            _ => format!(
                "the line-up of stage {stage} was made again, as `referee run --regroup` does, \
                 and these two no longer meet in it"
            ),
        };
        Some(format!("This game no longer counts: {why}."))
    }
}
