//! The games of each match, joined to the records and rulings that count for them.

use std::collections::{BTreeSet, HashMap};

use ecow::EcoString;
use referee_protocols::{Outcome, Side, Symmetry};

use super::fixtures::MatchFixtures;
use super::{FixtureRef, GameView};
use crate::digest::Digest;
use crate::formats::{Match, MatchRule, NextGame, RoundId};
use crate::journal::History;
use crate::roster::Roster;

pub(super) struct GameList<'h, 'k> {
    history: &'h History,
    roster: &'h Roster,
    settings: Digest,
    entries: HashMap<&'h str, Entry>,
    /// Gets each game in turn.
    keep: &'k mut dyn FnMut(GameView<'h>),
}

/// An engine, and what its games so far show about it.
struct Entry {
    name: EcoString,
    version: Digest,
    manual: bool,
    openings: bool,
    has_played: bool,
    has_failed: bool,
}

impl<'h, 'k> GameList<'h, 'k> {
    pub(super) fn new(
        history: &'h History,
        roster: &'h Roster,
        keep: &'k mut dyn FnMut(GameView<'h>),
    ) -> GameList<'h, 'k> {
        let entries = roster.playing().map(|engine| {
            let entry = Entry {
                name: engine.name.as_str().into(),
                version: engine.version(),
                manual: engine.manual,
                openings: engine.openings,
                has_played: engine.manual,
                has_failed: false,
            };
            (engine.name.as_str(), entry)
        });
        GameList {
            history,
            roster,
            settings: roster.settings.digest(),
            entries: entries.collect(),
            keep,
        }
    }

    /// Adds games between two engines for as long as `rule` asks for another.
    pub(super) fn add_match(
        &mut self,
        id: RoundId,
        group: Option<&str>,
        pair: [&'h str; 2],
        rule: &dyn MatchRule,
    ) -> Match<'h> {
        let Roster {
            seed,
            settings,
            stages,
            ..
        } = self.roster;
        let stage = &stages[id.stage as usize - 1];
        let fixtures = MatchFixtures::new(*seed, id.stage, pair);
        let [one, other] = pair.map(|name| &self.entries[name]);
        let is_by_hand = one.manual || other.manual;
        let takes_openings = one.openings && other.openings;
        let (mut symmetries, mut openings) = (None, None);

        let mut played = Match::new(pair);
        let mut variety = (Symmetry::None, Vec::new());
        while let Some(next) = rule.next_game(&played) {
            let number = played.results.len() as u32 + 1;
            if number % 2 == 1 {
                let is_tie_break = next == NextGame::TieBreak;
                if (stage.symmetries || is_tie_break) && !is_by_hand {
                    let all = || fixtures.symmetries(&settings.rules, !stage.symmetries);
                    variety.0 = symmetries
                        .get_or_insert_with(all)
                        .next()
                        .unwrap_or_default();
                }
                if (stage.openings || is_tie_break) && takes_openings {
                    let all = || fixtures.openings(&settings.rules);
                    variety.1 = openings.get_or_insert_with(all).next().unwrap_or_default();
                }
            }
            let engine = |name: &str| (self.entries[name].name.clone(), self.entries[name].version);
            let mut fixture = fixtures.fixture(number, self.settings, engine);
            let (record, ruling) = self.history.counting(fixture.key());
            // An engine is made manual because its program could not play, so what that program
            // did no longer counts.
            let record = record.filter(|record| !is_by_hand || record.rerun.is_some());
            (fixture.symmetry, fixture.opening) = match record {
                Some(record) => (record.fixture.symmetry, record.fixture.opening.clone()),
                None => variety.clone(),
            };
            let recorded = record.map(|record| &record.fixture);
            let game = GameView {
                fixture: (recorded.filter(|&recorded| *recorded == fixture))
                    .map_or_else(|| fixture.into(), FixtureRef::Borrowed),
                group: group.map(Into::into),
                round: id.round,
                is_by_hand,
                record,
                ruling,
                settings,
            };
            played.results.push(game.result());
            self.add_game(game);
        }
        played
    }

    fn add_game(&mut self, game: GameView<'h>) {
        for side in Side::BOTH {
            let entry = self.entries.get_mut(game.fixture.names[side].as_str());
            if let Some(entry) = entry.filter(|entry| !entry.has_played) {
                entry.note(&game, side);
            }
        }
        (self.keep)(game);
    }

    /// See [`Tournament::never_moved`](super::Tournament::never_moved).
    pub(super) fn never_moved(&self) -> BTreeSet<&'h str> {
        (self.entries.iter())
            .filter(|(_, entry)| entry.has_failed && !entry.has_played)
            .map(|(&name, _)| name)
            .collect()
    }
}

impl Entry {
    fn note(&mut self, game: &GameView, side: Side) {
        let Some(result) = game.result() else { return };
        let has_scored = result.winner() == Some(side) || result == Outcome::Draw;
        if game.ruling.is_some() {
            // Points that the instructor gave are not taken away. A recorded loss shows nothing.
            self.has_played |= has_scored;
        } else {
            // The second player may have won before it was asked for a move.
            self.has_failed |= side == Side::First || !has_scored;
        }
        self.has_played |= game.has_legal_move_by(side);
    }
}
