//! Each knockout's bracket, with the games of its matches.

use std::collections::HashMap;

use referee_text::words::{capitalised, count};
use referee_tournaments::formats::{BracketMatch, Decision, StageTable, Tally};
use referee_tournaments::schedule::GameView;
use serde::Serialize;

use crate::{Report, wording};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Knockout<'a> {
    stage: u32,
    /// No later stage has begun.
    is_latest: bool,
    /// How many games a match has if it is not level after them.
    regular_games: u32,
    pub(super) rounds: Vec<Round<'a>>,
    champion: Option<&'a str>,
}

#[derive(Serialize)]
pub(super) struct Round<'a> {
    pub(super) name: String,
    pub(super) matches: Vec<Match<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Match<'a> {
    pub(super) lines: [Option<Line<'a>>; 2],
    pub(super) is_bye: bool,
    /// Those with a result, in order.
    pub(super) games: Vec<MatchGame<'a>>,
    pub(super) winner: Option<&'a str>,
    /// How it was decided, unless by its regular games.
    pub(super) note: Option<String>,
}

#[derive(Serialize)]
pub(super) struct Line<'a> {
    pub(super) seed: u32,
    pub(super) name: &'a str,
}

#[derive(Serialize)]
pub(super) struct MatchGame<'a> {
    id: &'a str,
    /// The points of the upper and the lower line after this game.
    pub(super) score: [String; 2],
}

/// By the two names, the earlier first.
type GamesByPair<'a> = HashMap<[&'a str; 2], Vec<&'a GameView<'a>>>;

impl Report<'_> {
    pub(super) fn knockouts(&self) -> Vec<Knockout<'_>> {
        let stages = self.standings.stages.iter();
        stages.filter_map(|stage| self.knockout(stage)).collect()
    }

    pub(super) fn knockout<'a>(&'a self, stage: &'a StageTable) -> Option<Knockout<'a>> {
        let bracket = stage.bracket.as_ref()?;
        let mut games = GamesByPair::new();
        for game in (self.tournament.counted()).filter(|game| game.fixture.stage == stage.stage) {
            let names = &game.fixture.names;
            let pair = pair(&names.first, &names.second);
            games.entry(pair).or_default().push(game);
        }
        let rounds = bracket.rounds.iter().map(|round| Round {
            name: capitalised(&round.name),
            matches: (round.matches.iter())
                .map(|played| self.bracket_match(played, &games))
                .collect(),
        });
        Some(Knockout {
            stage: stage.stage,
            is_latest: stage.stage as usize == self.standings.stages.len(),
            regular_games: self.tournament.roster.stages[stage.stage as usize - 1].games,
            rounds: rounds.collect(),
            champion: bracket.champion.as_deref(),
        })
    }

    fn bracket_match<'a>(&self, played: &'a BracketMatch, games: &GamesByPair<'a>) -> Match<'a> {
        let lines = played.engines.each_ref().map(|engine| {
            let engine = engine.as_ref()?;
            Some(Line {
                seed: engine.seed,
                name: &engine.name,
            })
        });
        let games = match &lines {
            [Some(upper), Some(lower)] => {
                let games = games.get(&pair(upper.name, lower.name));
                self.running_scores([upper.name, lower.name], games.map_or(&[], Vec::as_slice))
            }
            _ => Vec::new(),
        };
        let length = count(played.games, "game");
        Match {
            lines,
            is_bye: played.is_bye(),
            games,
            winner: played.winner.as_deref(),
            note: match played.decided_by {
                Some(Decision::Seed) => Some(format!("Higher seed, level after {length}")),
                Some(Decision::TieBreak) => Some(format!("Tie-break, {length}")),
                Some(Decision::Points | Decision::Bye) | None => None,
            },
        }
    }

    fn running_scores<'a>(
        &self,
        names: [&str; 2],
        games: &[&'a GameView<'a>],
    ) -> Vec<MatchGame<'a>> {
        let mut tallies = [Tally::default(); 2];
        let scored = games.iter().map(|game| {
            for (name, tally) in names.iter().zip(&mut tallies) {
                if let Some((result, side)) = game.result().zip(game.side_of(name)) {
                    tally.add_game(result, side, &self.tournament.roster.scoring);
                }
            }
            MatchGame {
                id: &game.fixture.id,
                score: tallies.map(|tally| wording::points(tally.points)),
            }
        });
        scored.collect()
    }
}

fn pair<'a>(one: &'a str, other: &'a str) -> [&'a str; 2] {
    [one.min(other), one.max(other)]
}
