//! What each engine's games came to, over all stages.

use std::collections::{BTreeMap, BTreeSet};

use referee_protocols::{Cause, Lapse, Side};

use super::odds::draw_share;
use crate::digest::Digest;
use crate::formats::{Tally, round_points};
use crate::roster::{Engine, Scoring};
use crate::schedule::{GameView, Tournament};

#[derive(Default)]
pub(super) struct Scorecard<'a> {
    pub(super) is_student: bool,
    /// See [`Engine::program_up_to_copying`].
    pub(super) program: Option<Digest>,
    /// It has results, but no legal move in any of them.
    pub(super) never_moved: bool,
    /// It played at least one game to its end.
    pub(super) has_finished_a_game: bool,
    pub(super) total: Tally,
    pub(super) against: BTreeMap<&'a str, Tally>,
    /// Its games with each opponent that have no result yet.
    unplayed: BTreeMap<&'a str, u32>,
    /// The games that it lost by a fault or made an illegal move in, by reason.
    pub(super) faults: BTreeMap<&'static str, u32>,
}

pub(super) type Scorecards<'a> = BTreeMap<&'a str, Scorecard<'a>>;

/// One for each engine that plays.
pub(super) fn of_everyone<'a>(tournament: &'a Tournament) -> Scorecards<'a> {
    let blank = |engine: &Engine| Scorecard {
        is_student: !engine.baseline,
        program: engine.program_up_to_copying(),
        never_moved: tournament.never_moved.contains(&*engine.name),
        ..Scorecard::default()
    };
    let mut cards: Scorecards = tournament
        .roster
        .playing()
        .map(|engine| (&*engine.name, blank(engine)))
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

pub(super) fn students<'a, 'c>(
    cards: &'c Scorecards<'a>,
) -> impl Iterator<Item = (&'a str, &'c Scorecard<'a>)> {
    let students = cards.iter().filter(|(_, card)| card.is_student);
    students.map(|(&name, card)| (name, card))
}

/// Whether each engine has as many games with one student as with any other.
pub(super) fn have_same_opponents(cards: &Scorecards) -> bool {
    cards.keys().all(|&opponent| {
        let others = students(cards).filter(|&(name, _)| name != opponent);
        let games: BTreeSet<_> = others.map(|(_, card)| card.games_with(opponent)).collect();
        games.len() <= 1
    })
}

/// From 0 for losing every game to 1 for winning every game, whatever a loss scores.
pub(super) fn share(tally: &Tally, scoring: &Scoring) -> f64 {
    let taken = f64::from(tally.wins) + draw_share(scoring) * f64::from(tally.draws);
    round_points(taken / f64::from(tally.games.max(1)))
}

impl<'a> Scorecard<'a> {
    fn add(&mut self, game: &'a GameView, side: Side, scoring: &Scoring) {
        let opponent = &*game.fixture.names[side.other()];
        let Some(result) = game.result() else {
            *self.unplayed.entry(opponent).or_default() += 1;
            return;
        };
        self.total.add_game(result, side, scoring);
        self.against
            .entry(opponent)
            .or_default()
            .add_game(result, side, scoring);
        self.has_finished_a_game |= was_finished(game);
        let uncalled = made_uncalled_illegal_move(game, side).then_some("illegal-move");
        if let Some(reason) = game.fault_of(side).or(uncalled) {
            *self.faults.entry(reason).or_default() += 1;
        }
    }

    /// Played or not.
    pub(super) fn games_with(&self, opponent: &str) -> u32 {
        let played = self.against.get(opponent).map_or(0, |tally| tally.games);
        played + self.unplayed.get(opponent).unwrap_or(&0)
    }

    pub(super) fn faulty_games(&self) -> u32 {
        self.faults.values().sum()
    }

    pub(super) fn lost_all_by_faults(&self) -> bool {
        self.total.losses == self.total.games && self.faulty_games() == self.total.games
    }

    pub(super) fn earns_floor(&self) -> bool {
        self.faults.is_empty() && self.has_finished_a_game && !self.never_moved
    }
}

/// Whether it ended on the board. A game whose result the instructor entered is taken to have.
fn was_finished(game: &GameView) -> bool {
    game.verdict().is_none_or(|verdict| {
        matches!(
            verdict.cause,
            Cause::Board(_) | Cause::TurnLimit | Cause::AverageTime { .. }
        )
    })
}

/// An illegal move that nobody calls costs no game, but its author has not played legally.
fn made_uncalled_illegal_move(game: &GameView, side: Side) -> bool {
    let remarks = game.verdict().map_or(&[][..], |verdict| &verdict.remarks);
    remarks
        .iter()
        .any(|remark| remark.side == side.other() && remark.kind == Lapse::MissedIllegalMove)
}
