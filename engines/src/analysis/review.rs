//! Going back through a game, from its end.
//!
//! Each position is searched without the move that was played, whose value is already known from
//! the position after it. So a proof is carried back for as long as every other move loses too, and
//! a side's value falls only where it had something better.

use referee_protocols::analysis::{
    After, Analysis, Before, Choice, ForcedWin, Loss, MissedWin, TurningPoint, Value,
};
use referee_protocols::{GameError, Move, Side, Turn};

use super::{Budget, Finding, PlayedGame, Searcher};

/// The share of the budget that has gone by the end of each part of the work.
const SURVEY_ENDS: f64 = 0.25;
const PROOF_ENDS: f64 = 0.8;
const ALL_ENDS: f64 = 0.97;
/// The share that the first search for a proof gets. Each further one gets twice the last.
const FIRST_TRY: f64 = 0.005;
/// The shares for a second look at an estimate, for a line of the turning point, and for each
/// question about a missed win.
const SECOND_LOOK_SHARE: f64 = 0.04;
const LINE_SHARE: f64 = 0.1;
const MISSED_WIN_SHARE: f64 = 0.015;

/// Where a win stands on the scale of estimates.
const WON: i32 = 100;
/// From this estimate a side is probably winning.
const CLEAR_LEAD: i32 = 50;
/// For each side. The quickest are kept.
const MAX_MISSED_WINS: usize = 3;

pub fn review(
    game: &PlayedGame,
    searcher: &mut dyn Searcher,
    budget: Budget,
) -> Result<Analysis, GameError> {
    let mut review = Review {
        game,
        others: vec![None; game.turns.len()],
        last: Value::Unknown,
        searcher,
        budget,
    };
    review.survey()?;
    let loss = match review.last {
        Value::Win(winner) if game.ended_on_the_board => review.loss(winner)?,
        _ => None,
    };
    let turning_point = match &loss {
        Some(Loss::At(point)) => Some(point.choice.number as usize - 1),
        _ => None,
    };
    let missed_wins = review.missed_wins(turning_point);
    Ok(Analysis {
        values: review.values(),
        loss,
        missed_wins,
        variations: Vec::new(),
    })
}

struct Review<'a> {
    game: &'a PlayedGame,
    searcher: &'a mut dyn Searcher,
    budget: Budget<'a>,
    /// For each turn that has been searched, the best of the moves that were not played.
    others: Vec<Option<Finding>>,
    /// The value of the last position.
    last: Value,
}

impl Review<'_> {
    /// The nodes in `share` of the budget, or in half of what is left before `end` if that is less.
    fn allowance(&self, share: f64, end: f64) -> u64 {
        let nodes = self.searcher.nodes();
        let left = end - self.budget.share_used(nodes);
        (share.min(left / 2.0).max(0.0) * self.budget.worth(nodes)) as u64
    }

    fn share_left(&self, end: f64) -> f64 {
        end - self.budget.share_used(self.searcher.nodes())
    }

    fn search(&mut self, at: usize, nodes: u64) -> Result<(), GameError> {
        let turn = &self.game.turns[at];
        let except = turn.is_legal.then_some(&turn.played);
        self.others[at] = Some(self.searcher.best(at, except, nodes)?);
        Ok(())
    }

    /// The value before the turn `at`, given the value after it.
    fn value_before(&self, at: usize, after: Value) -> Value {
        let turn = &self.game.turns[at];
        let other = (self.others[at].as_ref()).map_or(Value::Unknown, |finding| finding.value);
        if turn.is_legal {
            better_for(turn.side, other, after)
        } else {
            other
        }
    }

    fn values(&self) -> Vec<Value> {
        let mut values = vec![self.last; self.game.turns.len() + 1];
        for at in (0..self.game.turns.len()).rev() {
            values[at] = self.value_before(at, values[at + 1]);
        }
        values
    }

    /// Searches every position a little.
    fn survey(&mut self) -> Result<(), GameError> {
        let end = self.game.turns.len();
        let nodes = self.allowance(SURVEY_ENDS / (end + 1) as f64, PROOF_ENDS);
        self.last = self.searcher.best(end, None, nodes)?.value;
        let mut after = self.last;
        for (at, turn) in self.game.turns.iter().enumerate().rev() {
            if self.share_left(PROOF_ENDS) <= 0.0 {
                break;
            }
            if !(turn.is_legal && after == Value::Win(turn.side)) {
                let share = self.share_left(SURVEY_ENDS) / (at + 1) as f64;
                self.search(at, self.allowance(share, PROOF_ENDS))?;
            }
            after = self.value_before(at, after);
        }
        Ok(())
    }

    /// The last of the engines' turns before which `winner` is not proven to win.
    fn last_open_turn(&self, winner: Side) -> Option<usize> {
        let values = self.values();
        (self.game.opening..self.game.turns.len()).rfind(|&at| values[at] != Value::Win(winner))
    }

    /// Searches the last open turn ever deeper, until it is proven not lost or the time is up. When
    /// it is proven lost, the one before takes its place.
    fn loss(&mut self, winner: Side) -> Result<Option<Loss>, GameError> {
        let loser = winner.other();
        let (mut last_tried, mut share) = (None, FIRST_TRY);
        loop {
            let Some(at) = self.last_open_turn(winner) else {
                return Ok(Some(Loss::FromTheStart(loser)));
            };
            // It can be the winner's only if the winner gave its turn away.
            let is_losers = self.game.turns[at].side == loser;
            let before = match self.others[at].as_ref().map(|finding| finding.value) {
                Some(Value::Win(side)) if side == loser => Some(Before::Won(ForcedWin::default())),
                Some(Value::Draw) => Some(Before::NotLost),
                _ => None,
            };
            if let Some(before) = before {
                return Ok(is_losers
                    .then(|| self.turning_point(at, None, before))
                    .flatten());
            }
            share = match last_tried.replace(at) == Some(at) {
                true => share * 2.0,
                false => FIRST_TRY,
            };
            // A search that ends early, with nothing more to learn, must not be repeated for ever.
            if self.share_left(PROOF_ENDS) < share.min(0.1) || share > 2.0 {
                return if is_losers {
                    self.estimated_point(at)
                } else {
                    Ok(None)
                };
            }
            self.search(at, self.allowance(share, PROOF_ENDS))?;
            let is_open = matches!(self.values()[at], Value::Estimate(_) | Value::Unknown);
            let nodes = self.allowance(share, PROOF_ENDS);
            if is_losers
                && is_open
                && let Some(better) = self.searcher.drawing_move(at, nodes)
            {
                return Ok(self.turning_point(at, Some(better), Before::NotLost));
            }
        }
    }

    /// The turn `at`, whose move is proven to lose. The better move is the search's unless given.
    fn turning_point(&mut self, at: usize, better: Option<Move>, before: Before) -> Option<Loss> {
        let mut choice = self.choice(at, better)?;
        let is_winners_turn = |turn: &Turn| turn.side != choice.side;
        let win = match self.game.turns.get(at + 1).is_some_and(is_winners_turn) {
            true => self.forced_win(at + 1, LINE_SHARE),
            false => ForcedWin::default(),
        };
        let before = match before {
            Before::Won(_) => Before::Won(self.win_by(&mut choice, LINE_SHARE)),
            other => other,
        };
        Some(Loss::At(TurningPoint {
            choice,
            before,
            after: After::Lost(win),
        }))
    }

    /// The turning point where the proof reaches back to the move `open`, and no further.
    fn estimated_point(&mut self, open: usize) -> Result<Option<Loss>, GameError> {
        // The survey's search is short, so the fall that it found is searched again.
        let first_guess = self.largest_fall(open);
        for at in (first_guess..open).take(2).rev() {
            if !matches!(self.values()[at], Value::Win(_) | Value::Draw) {
                self.search(at, self.allowance(SECOND_LOOK_SHARE, ALL_ENDS))?;
            }
        }
        let at = self.largest_fall(open);
        if at == open {
            return Ok(self.turning_point(open, None, Before::Estimated));
        }
        let Some(mut choice) = self.choice(at, None) else {
            return Ok(None);
        };
        let before = match self.values()[at] {
            Value::Win(_) => Before::Won(self.win_by(&mut choice, LINE_SHARE)),
            Value::Draw => Before::NotLost,
            Value::Estimate(_) | Value::Unknown => Before::Estimated,
        };
        Ok(Some(Loss::At(TurningPoint {
            choice,
            before,
            after: After::Estimated,
        })))
    }

    /// The loser's worst move since it last stood well, up to `open`. If it was losing well before,
    /// `open` is only as far as the search sees.
    fn largest_fall(&self, open: usize) -> usize {
        let (values, loser) = (self.values(), self.game.turns[open].side);
        let standing = |at: usize| standing(values[at], loser);
        let fall = |at: usize| Some(standing(at)? - standing(at + 1)?);
        let mut worst = open;
        for at in (self.game.opening..=open).rev() {
            // The winner let this win slip, so no earlier mistake decided the game.
            if values[at] == Value::Win(loser.other()) {
                break;
            }
            if self.game.turns[at].side != loser {
                continue;
            }
            if fall(at) > fall(worst) {
                worst = at;
            }
            if standing(at).is_none_or(|standing| standing > -CLEAR_LEAD) {
                break;
            }
        }
        worst
    }

    fn choice(&self, at: usize, better: Option<Move>) -> Option<Choice> {
        let turn = &self.game.turns[at];
        Some(Choice {
            number: at as u32 + 1,
            side: turn.side,
            played: turn.played.clone(),
            is_legal: turn.is_legal,
            better: better.or_else(|| self.others[at].as_ref()?.best.clone())?,
        })
    }

    fn forced_win(&mut self, at: usize, share: f64) -> ForcedWin {
        match self.allowance(share, ALL_ENDS) {
            0 => ForcedWin::default(),
            nodes => self.searcher.forced_win(at, nodes),
        }
    }

    /// The win that `choice` passed over. A quicker one than its better move takes that move's place.
    fn win_by(&mut self, choice: &mut Choice, share: f64) -> ForcedWin {
        let win = self.forced_win(choice.number as usize - 1, share);
        match win.line.first() {
            Some(first) if *first != choice.played => {
                choice.better = first.clone();
                win
            }
            _ => ForcedWin {
                within: None,
                line: vec![choice.better.clone()],
            },
        }
    }

    fn missed_wins(&mut self, turning_point: Option<usize>) -> Vec<MissedWin> {
        let values = self.values();
        let turns = self.game.opening..self.game.turns.len();
        let mut missed: Vec<MissedWin> = (turns.filter(|&at| Some(at) != turning_point))
            .filter_map(|at| self.missed_win(at, &values))
            .collect();
        missed.sort_by_key(|missed| missed.win.within.unwrap_or(u32::MAX));
        let mut counts = [0; 2];
        missed.retain(|missed| {
            counts[missed.choice.side as usize] += 1;
            counts[missed.choice.side as usize] <= MAX_MISSED_WINS
        });
        missed.sort_by_key(|missed| missed.choice.number);
        missed
    }

    fn missed_win(&mut self, at: usize, values: &[Value]) -> Option<MissedWin> {
        let side = self.game.turns[at].side;
        if values[at] != Value::Win(side) || values[at + 1] == Value::Win(side) {
            return None;
        }
        let is_opponents_turn = (self.game.turns.get(at + 1)).is_some_and(|next| next.side != side);
        let nodes = self.allowance(MISSED_WIN_SHARE, ALL_ENDS);
        let is_proven = matches!(values[at + 1], Value::Win(_) | Value::Draw)
            || is_opponents_turn
                && nodes > 0
                && self.searcher.drawing_move(at + 1, nodes).is_some();
        // A move that keeps a clear lead is likely to win too, more slowly than the search sees.
        if !is_proven && standing(values[at + 1], side).is_none_or(|lead| lead >= CLEAR_LEAD) {
            return None;
        }
        let mut choice = self.choice(at, None)?;
        let win = self.win_by(&mut choice, MISSED_WIN_SHARE);
        Some(MissedWin {
            choice,
            win,
            is_proven,
        })
    }
}

/// How good a value is for `side`, up to [`WON`].
fn standing(value: Value, side: Side) -> Option<i32> {
    let for_first = match value {
        Value::Win(Side::First) => WON,
        Value::Win(Side::Second) => -WON,
        Value::Draw => 0,
        Value::Estimate(estimate) => estimate.into(),
        Value::Unknown => return None,
    };
    Some(if side == Side::First {
        for_first
    } else {
        -for_first
    })
}

/// The value of a choice between two. It is proven only if one wins or both are proven.
fn better_for(side: Side, one: Value, other: Value) -> Value {
    let (won, lost) = (Value::Win(side), Value::Win(side.other()));
    match (one, other) {
        _ if one == won || other == won => won,
        (rest, loss) | (loss, rest) if loss == lost => rest,
        (Value::Draw, Value::Draw) => Value::Draw,
        (Value::Unknown, _) | (_, Value::Unknown) => Value::Unknown,
        _ => {
            let best = standing(one, side).max(standing(other, side)).unwrap_or(0);
            Value::Estimate(if side == Side::First { best } else { -best } as i8)
        }
    }
}
