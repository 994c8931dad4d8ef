//! The tournament that a history describes: who meets whom in each stage, and how far they have
//! got.
//!
//! Resuming, late entries, resubmissions and later stages all follow from [`Tournament::plan`].

pub mod changes;
mod finding;
mod fixtures;
mod game_list;
mod game_view;
mod next_games;
mod planner;
mod queue;
pub mod rulings;
pub mod verify;

use std::borrow::Cow;
use std::collections::BTreeSet;

use crate::formats::{Format, StageTable};
use crate::journal::{History, LineUp};
use crate::roster::Roster;
use planner::Planner;

pub use fixtures::single_game;
pub use game_view::{FixtureRef, GameSummary, GameView, Names, TimedMove};
pub use next_games::Schedule;
pub use queue::{Pace, Queue};

#[derive(Clone, Debug)]
pub struct Tournament<'h> {
    pub roster: &'h Roster,
    /// The stages whose line-ups are known, in order.
    pub stages: Vec<StageTable>,
    /// Their games, with a result or not, by stage, round, group and match.
    pub games: Vec<GameView<'h>>,
    /// The line-ups that the journal does not hold yet.
    pub new_line_ups: Vec<LineUp>,
    /// About how many games the stages and rounds with no line-up yet will have.
    pub later_games: usize,
    /// For the instructor: they hold real names.
    pub warnings: Vec<String>,
    pub is_complete: bool,
    /// The programs that have had their turn and made no legal move in any game that counts. They
    /// rank last and have no rating. A manual engine is never one, nor is an engine to which a
    /// ruling gave a win or a draw.
    pub never_moved: BTreeSet<&'h str>,
}

impl<'h> Tournament<'h> {
    /// Under the latest roster, with every line-up as it stands.
    pub fn of(history: &'h History) -> Tournament<'h> {
        Tournament::plan(history, history.roster(), false)
    }

    pub(crate) fn plan(history: &'h History, roster: &'h Roster, regroup: bool) -> Tournament<'h> {
        let mut games = Vec::new();
        let planned = Planner::new(history, roster, regroup, &mut |game| games.push(game)).plan();
        Tournament { games, ..planned }
    }

    /// Where a game stands: "stage 2, division 1".
    pub fn describe_stage(&self, game: &GameView) -> String {
        place(
            self.roster,
            game.fixture.stage,
            game.group.as_deref(),
            game.round,
        )
        .join(", ")
    }

    /// Without the games and tables of any later stage.
    pub fn first_stages(&self, stages: usize) -> Cow<'_, Tournament<'h>> {
        if stages >= self.roster.stages.len() {
            return Cow::Borrowed(self);
        }
        let mut first = self.clone();
        first.stages.truncate(stages);
        (first.games).retain(|game| game.fixture.stage as usize <= stages);
        first.is_complete =
            first.stages.len() == stages && first.stages.iter().all(|table| table.complete);
        Cow::Owned(first)
    }

    /// The games that have a result.
    pub fn counted(&self) -> impl Iterator<Item = &GameView<'h>> {
        self.games.iter().filter(|game| game.result().is_some())
    }
}

/// The stage, and then any group and round, in words.
pub fn place(roster: &Roster, stage: u32, group: Option<&str>, round: Option<u32>) -> Vec<String> {
    // A game that was set aside may be of a stage that the roster no longer has.
    let format = (roster.stages.get((stage as usize).wrapping_sub(1))).map(|stage| stage.format);
    let group = format.zip(group).map(|(it, group)| it.group_title(group));
    // A knockout's rounds have names, which stand in `group`.
    let round = round.filter(|_| !format.is_some_and(Format::is_knockout));
    [format!("stage {stage}")]
        .into_iter()
        .chain(group)
        .chain(round.map(|round| format!("round {round}")))
        .collect()
}
