//! What to play next: a pure function of the history.

use super::GameView;
use super::planner::Planner;
use crate::journal::{Fixture, History, LineUp};

/// Append `line_ups`, play `playable`, and ask again, until nothing is playable.
#[derive(Clone, Debug)]
pub struct Schedule<Game = Fixture> {
    /// To be appended to the journal before any of `playable` starts, and even if nothing is
    /// playable.
    pub line_ups: Vec<LineUp>,
    /// In an order that spreads each engine's games, so that standings mean something early.
    pub playable: Vec<Game>,
    /// Games of `manual` engines, which wait for a ruling.
    pub waiting: Vec<Game>,
    /// How many games already have a result.
    pub counted: usize,
    /// About how many more games there will be, in stages and rounds that depend on results to
    /// come.
    pub later_games: usize,
    pub warnings: Vec<String>,
    pub is_complete: bool,
}

impl Schedule {
    /// With `regroup`, a line-up that no longer follows from the results is made again.
    pub fn of(history: &History, regroup: bool) -> Schedule {
        let mut schedule = Schedule::keeping(history, regroup, Fixture::clone);
        let pass = |fixture: &Fixture| (fixture.stage, fixture.number.div_ceil(2));
        schedule
            .playable
            .sort_unstable_by(|a, b| pass(a).cmp(&pass(b)).then_with(|| a.id.cmp(&b.id)));
        schedule
    }
}

impl<Game> Schedule<Game> {
    /// With only a part of each fixture, and in no useful order.
    pub fn keeping(
        history: &History,
        regroup: bool,
        part: impl Fn(&Fixture) -> Game,
    ) -> Schedule<Game> {
        let (mut playable, mut waiting, mut counted) = (Vec::new(), Vec::new(), 0);
        let mut sort = |game: GameView| match game.result() {
            Some(_) => counted += 1,
            None if game.is_by_hand => waiting.push(part(&game.fixture)),
            None => playable.push(part(&game.fixture)),
        };
        let planned = Planner::new(history, history.roster(), regroup, &mut sort).plan();
        Schedule {
            line_ups: planned.new_line_ups,
            playable,
            waiting,
            counted,
            later_games: planned.later_games,
            warnings: planned.warnings,
            is_complete: planned.is_complete,
        }
    }
}
