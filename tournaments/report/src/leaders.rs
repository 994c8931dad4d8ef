//! Who leads, who has won, and which of their games are put on show.

use std::cmp::Reverse;
use std::collections::HashMap;

use referee_protocols::Cause;
use referee_tournaments::roster::Format;
use referee_tournaments::schedule::GameView;
use referee_tournaments::standings::Entry;
use serde::Serialize;

use crate::{Report, data, wording};

const MEDALS: u32 = 3;
const MAX_FEATURED_GAMES: usize = 6;

/// A row of the standings beside the games in play.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Listing<'a> {
    name: &'a str,
    rank: String,
    medal: Option<u32>,
    /// Its group, or the stage that it went out in. Ranks and points go by that.
    reached: Option<String>,
    leads_group: bool,
    points: String,
    /// The data file of its page.
    file: String,
}

impl Report<'_> {
    pub(super) fn listings(&self) -> Vec<Listing<'_>> {
        let stages = &self.standings.stages;
        let listings = self.standings.entries.iter().map(|entry| {
            let is_still_in = entry.stage as usize == stages.len();
            let format = stages[entry.stage as usize - 1].format;
            Listing {
                name: &entry.name,
                rank: self.rank(entry),
                medal: self.medal(entry),
                reached: match is_still_in {
                    true => entry.group.as_deref().map(|name| format.group_title(name)),
                    false => Some(format!("stage {}", entry.stage)),
                },
                leads_group: self.has_parallel_groups() && entry.rank == 1 && has_scored(entry),
                points: wording::points(entry.tally.points),
                file: data::engine_file(&entry.name),
            }
        });
        listings.collect()
    }

    /// 1 for gold, 2 for silver and 3 for bronze. Only a finished tournament with one order of
    /// merit has any.
    pub(super) fn medal(&self, entry: &Entry) -> Option<u32> {
        let is_decided = self.standings.complete && !self.has_parallel_groups();
        (is_decided && entry.rank <= MEDALS && has_scored(entry)).then_some(entry.rank)
    }

    /// Whether the latest stage has several groups, each with a first place.
    fn has_parallel_groups(&self) -> bool {
        self.standings.stages.last().is_some_and(|stage| {
            matches!(stage.format, Format::Groups { .. }) && stage.groups.len() > 1
        })
    }

    /// The latest stage: "Stage 2 of 2: Divisions", "Swiss, round 3".
    pub(super) fn stage_title(&self) -> String {
        let Some(stage) = self.standings.stages.last() else {
            return String::new();
        };
        let number = match self.tournament.roster.stages.len() {
            1 => String::new(),
            stages => format!("Stage {} of {stages}: ", stage.stage),
        };
        let has_current_round = !stage.complete && stage.bracket.is_none();
        let round = self.last_round(stage.stage).filter(|_| has_current_round);
        let round = round.map_or(String::new(), |round| format!(", round {round}"));
        format!("{number}{}{round}", wording::format_title(stage.format))
    }

    /// The last round of a stage that has been paired, if it has rounds.
    pub(super) fn last_round(&self, stage: u32) -> Option<u32> {
        let games = self.tournament.games.iter();
        games
            .filter(|game| game.fixture.stage == stage)
            .filter_map(|game| game.round)
            .max()
    }

    /// Games that ended on the board: wins before draws, and then those between the best engines.
    pub(super) fn featured_games(&self) -> Vec<&GameView<'_>> {
        let places: HashMap<&str, usize> = (self.standings.entries.iter().enumerate())
            .map(|(place, entry)| (entry.name.as_str(), place))
            .collect();
        let ended_on_the_board = |game: &&GameView| {
            (game.verdict()).is_some_and(|verdict| matches!(verdict.cause, Cause::Board(_)))
        };
        let mut games: Vec<&GameView> = self
            .tournament
            .games
            .iter()
            .filter(ended_on_the_board)
            .collect();
        games.sort_by_cached_key(|game| {
            let [one, other] = [&game.fixture.names.first, &game.fixture.names.second]
                .map(|name| places.get(name.as_str()).copied().unwrap_or(places.len()));
            let is_drawn = game.result().and_then(|result| result.winner()).is_none();
            (
                is_drawn,
                one + other,
                one.min(other),
                Reverse(game.fixture.stage),
            )
        });
        games.truncate(MAX_FEATURED_GAMES);
        games
    }
}

fn has_scored(entry: &Entry) -> bool {
    entry.total.wins + entry.total.draws > 0
}
