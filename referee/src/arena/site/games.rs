//! A student's practice games: the list, a replay, and the habits that they show.

use std::time::Duration;

use axum::http::StatusCode;
use jiff::Timestamp;
use referee_protocols::{BySide, Outcome, Side};
use referee_report::arena::{GameLine, PracticeGame, habits_json};

use super::Site;
use super::ranking::public_name;
use super::refusal::{Refusal, Result};
use super::routes::Viewer;
use crate::arena::store::{GameId, GameResult, GameRow};
use crate::arena::wording;

const GAMES_ON_A_PAGE: usize = 50;
/// Habits come from so many of the latest losses.
const LOSSES_STUDIED: usize = 10;
/// A replay waits this long for its analysis. After that the page gets it when it next asks.
const WAITS_FOR_ANALYSIS: (u32, Duration) = (20, Duration::from_millis(100));

/// A game as one of its players sees it.
struct Seat {
    side: Side,
    /// None for the roster's program.
    upload: Option<u32>,
    names: BySide<String>,
    is_against_baseline: bool,
}

impl Site {
    /// One page of games, and the game that starts the next.
    pub(super) fn game_lines(
        &self,
        viewer: &Viewer,
        from: Option<GameId>,
    ) -> Result<(Vec<GameLine>, Option<GameId>)> {
        let mut rows = self.latest_games(viewer, from, GAMES_ON_A_PAGE + 1)?;
        let next = rows.get(GAMES_ON_A_PAGE).map(|row| row.result.id);
        rows.truncate(GAMES_ON_A_PAGE);
        let line = |row: GameRow| {
            let seat = self.seat(viewer, &row.result)?;
            let finished_at = Timestamp::from_second(row.finished_at).unwrap_or_default();
            Ok(GameLine {
                id: row.result.id.0,
                outcome: outcome(row.result.outcome, seat.side),
                opponent: seat.names[seat.side.other()].clone(),
                is_against_baseline: seat.is_against_baseline,
                side: seat.side,
                upload: seat.upload,
                reason: row.reason,
                time: wording::short_time(finished_at, &viewer.roster.zone),
            })
        };
        Ok((rows.into_iter().map(line).collect::<Result<_>>()?, next))
    }

    pub(super) async fn replay(&self, viewer: &Viewer, game: GameId) -> Result<String> {
        let result = self
            .store
            .result(game, viewer.roster.conditions)?
            .ok_or_else(no_such_game)?;
        let mut replay = self.practice_game(viewer, &result)?.ok_or_else(|| {
            let message = "This game's moves were deleted to make room for newer ones. Its result still counts.";
            Refusal::new(StatusCode::NOT_FOUND, message)
        })?;
        let (waits, pause) = WAITS_FOR_ANALYSIS;
        for _ in 0..waits {
            if let Some(analysis) = self.store.analysis(game)? {
                replay.analysis = analysis;
                break;
            }
            self.analyst.ask_first(game, &viewer.roster.analyser);
            tokio::time::sleep(pause).await;
        }
        replay.log = self.store.log(viewer.student.id, game, replay.side)?;
        Ok(replay.to_json())
    }

    /// Of the latest upload that has played. Losses that have no analysis yet are sent for one.
    pub(super) fn habits(&self, viewer: &Viewer) -> Result<String> {
        let (mut losses, mut latest) = (Vec::new(), None);
        for GameRow { result, .. } in self.latest_games(viewer, None, 4 * GAMES_ON_A_PAGE)? {
            let seat = self.seat(viewer, &result)?;
            if *latest.get_or_insert(seat.upload) == seat.upload
                && outcome(result.outcome, seat.side) == "lost"
            {
                losses.push(result);
            }
        }
        let mut games = Vec::new();
        for result in losses.iter().take(LOSSES_STUDIED) {
            match (
                self.practice_game(viewer, result)?,
                self.store.analysis(result.id)?,
            ) {
                (Some(game), Some(analysis)) => games.push(PracticeGame { analysis, ..game }),
                (Some(_), None) => self.analyst.ask(result.id, &viewer.roster.analyser),
                (None, _) => {}
            }
        }
        Ok(habits_json(&games))
    }

    fn latest_games(
        &self,
        viewer: &Viewer,
        from: Option<GameId>,
        max: usize,
    ) -> Result<Vec<GameRow>> {
        let (student, from) = (viewer.student.id, from.unwrap_or(GameId(i64::MAX)));
        Ok(self
            .store
            .games_of(student, viewer.roster.conditions, from, max as u32)?)
    }

    /// Without its log and analysis. None if its moves are no longer kept.
    fn practice_game<'a>(
        &self,
        viewer: &'a Viewer,
        result: &GameResult,
    ) -> Result<Option<PracticeGame<'a>>> {
        let Seat {
            side,
            upload,
            names,
            ..
        } = self.seat(viewer, result)?;
        Ok(self.store.record(result.id)?.map(|record| PracticeGame {
            id: result.id.0,
            record,
            settings: &viewer.roster.settings,
            names,
            side,
            upload,
            log: None,
            analysis: None,
        }))
    }

    /// Another student's game is refused as if there were none.
    fn seat(&self, viewer: &Viewer, result: &GameResult) -> Result<Seat> {
        let players = result.players;
        let players = BySide::new(
            self.identity(players.first)?,
            self.identity(players.second)?,
        );
        let is_own = |side: &Side| players[*side].student == Some(viewer.student.id);
        let side = Side::BOTH
            .into_iter()
            .find(is_own)
            .ok_or_else(no_such_game)?;
        Ok(Seat {
            side,
            upload: players[side].upload,
            is_against_baseline: players[side.other()].student.is_none(),
            names: players.map(|player| public_name(&player, &viewer.roster.course)),
        })
    }
}

fn outcome(outcome: Outcome, side: Side) -> &'static str {
    match outcome {
        Outcome::Draw => "drew",
        _ if outcome.winner() == Some(side) => "won",
        _ => "lost",
    }
}

fn no_such_game() -> Refusal {
    let message = "You have played no such game under the present rules and limits.";
    Refusal::new(StatusCode::NOT_FOUND, message)
}
