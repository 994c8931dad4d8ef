//! What each student's games came to, over all stages.

use std::collections::{BTreeMap, BTreeSet};

use referee_protocols::{Lapse, Side};

use crate::formats::{Tally, round_points};
use crate::roster::Scoring;
use crate::schedule::{GameView, Tournament};

#[derive(Default)]
pub(super) struct Scorecard<'a> {
    pub(super) total: Tally,
    pub(super) against: BTreeMap<&'a str, Tally>,
    /// Its games with each opponent, played or not.
    pub(super) fixtures: BTreeMap<&'a str, u32>,
    /// The games that it lost by a fault or made an illegal move in, by reason.
    pub(super) faults: BTreeMap<&'static str, u32>,
}

pub(super) type Scorecards<'a> = BTreeMap<&'a str, Scorecard<'a>>;

/// One for each engine that plays and is not a baseline.
pub(super) fn of_students<'a>(tournament: &'a Tournament) -> Scorecards<'a> {
    let students = tournament
        .roster
        .playing()
        .filter(|engine| !engine.baseline);
    let mut cards: Scorecards = students
        .map(|engine| (&*engine.name, Scorecard::default()))
        .collect();
    for game in &tournament.games {
        for side in Side::BOTH {
            if let Some(card) = cards.get_mut(&*game.fixture.names[side]) {
                card.add(game, side, &tournament.roster.scoring);
            }
        }
    }
    cards
}

/// Whether each engine has as many games with one student as with any other.
pub(super) fn have_same_opponents(cards: &Scorecards) -> bool {
    let opponents: BTreeSet<&str> = cards
        .values()
        .flat_map(|card| card.fixtures.keys().copied())
        .collect();
    opponents.into_iter().all(|opponent| {
        let others = cards.iter().filter(|&(&name, _)| name != opponent);
        others
            .map(|(_, card)| card.fixtures.get(opponent))
            .collect::<BTreeSet<_>>()
            .len()
            <= 1
    })
}

/// From 0 for losing every game to 1 for winning every game, whatever a loss scores.
pub(super) fn share(tally: &Tally, scoring: &Scoring) -> f64 {
    let draw = (scoring.draw - scoring.loss) / (scoring.win - scoring.loss);
    round_points(
        (f64::from(tally.wins) + draw * f64::from(tally.draws)) / f64::from(tally.games.max(1)),
    )
}

impl<'a> Scorecard<'a> {
    fn add(&mut self, game: &'a GameView, side: Side, scoring: &Scoring) {
        let opponent = &*game.fixture.names[side.other()];
        *self.fixtures.entry(opponent).or_default() += 1;
        let Some(result) = game.result() else { return };
        self.total.add_game(result, side, scoring);
        self.against
            .entry(opponent)
            .or_default()
            .add_game(result, side, scoring);
        if let Some(reason) = game
            .fault_of(side)
            .or(got_away_with_a_move(game, side).then_some("illegal-move"))
        {
            *self.faults.entry(reason).or_default() += 1;
        }
    }

    pub(super) fn faulty_games(&self) -> u32 {
        self.faults.values().sum()
    }

    pub(super) fn lost_all_by_faults(&self) -> bool {
        self.total.losses == self.total.games && self.faulty_games() == self.total.games
    }
}

/// An illegal move that nobody calls costs no game, but its author has not played legally.
fn got_away_with_a_move(game: &GameView, side: Side) -> bool {
    let remarks = game.verdict().map_or(&[][..], |verdict| &verdict.remarks);
    remarks
        .iter()
        .any(|remark| remark.side == side.other() && remark.kind == Lapse::MissedIllegalMove)
}
