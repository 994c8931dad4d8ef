//! Counting the moves that a win takes.
//!
//! `master`'s scores cannot tell: it leaves out defences that are known to lose, however slowly.
//! This search tries every defence, so its count is never too low. It tries only the likelier
//! attacks, so the count may be too high.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::Provable;
use crate::search::master::{Outlook, PLY, PROVEN};
use crate::search::{Deadline, OutOfTime};

/// A longer win is not counted.
const MAX_MOVES: u32 = 12;
/// How many attacks are tried in a game that is won by threats.
const MAX_THREATS: usize = 24;
/// A depth at which every game rates its moves with care.
const RATING_DEPTH: i32 = 8 * PLY;
const MAX_REMEMBERED: usize = 1 << 20;

#[derive(Default)]
pub(super) struct QuickWins {
    /// Whether the side to move wins, by the position's key and the number of moves allowed.
    known: HashMap<(u64, u32), bool>,
}

impl QuickWins {
    /// A move that wins soon, and the most moves that it takes, itself included.
    pub(super) fn quickest<N: Provable>(
        &mut self,
        node: &N,
        deadline: &mut Deadline,
    ) -> Option<(N::Move, u32)> {
        let moves = match node.outlook() {
            Outlook::Open(_) => likeliest_first(node),
            Outlook::Decided(_) | Outlook::Forced(_) => node.moves(),
        };
        for allowed in 1..=MAX_MOVES {
            for &played in &moves {
                if self
                    .loses(&node.after(played), allowed - 1, deadline)
                    .ok()?
                {
                    return Some((played, allowed));
                }
            }
        }
        None
    }

    /// The defence to show against a win within `moves`: one that seems to hold out the longest.
    pub(super) fn defence<N: Provable>(
        &mut self,
        node: &N,
        moves: Option<u32>,
        deadline: &mut Deadline,
    ) -> Option<N::Move> {
        if node.result().is_some() {
            return None;
        }
        let mut defences = node.moves();
        defences.sort_by_cached_key(|&played| node.after(played).evaluate());
        let sooner = moves.unwrap_or(MAX_MOVES).min(MAX_MOVES).saturating_sub(1);
        let holds_out =
            |played: &&N::Move| self.wins(&node.after(**played), sooner, deadline) != Ok(true);
        defences
            .iter()
            .find(holds_out)
            .or(defences.first())
            .copied()
    }

    /// Whether the side to move is seen to win within `moves` of its own.
    fn wins<N: Provable>(
        &mut self,
        node: &N,
        moves: u32,
        deadline: &mut Deadline,
    ) -> Result<bool, OutOfTime> {
        if moves == 0 {
            return Ok(false);
        }
        deadline.visit()?;
        let attacks = match node.outlook() {
            Outlook::Decided(score) if score < PROVEN => return Ok(false),
            Outlook::Decided(score) if node.plies_left(score) < 2 * moves => return Ok(true),
            Outlook::Forced(played) => return self.loses(&node.after(played), moves - 1, deadline),
            _ if moves == 1 && N::WINS_BY_THREATS => return Ok(false),
            _ if N::WINS_BY_THREATS => MAX_THREATS,
            _ => usize::MAX,
        };
        if let Some(&known) = self.known.get(&(node.key(), moves)) {
            return Ok(known);
        }
        let mut wins = false;
        for played in likeliest_first(node).into_iter().take(attacks) {
            if self.loses(&node.after(played), moves - 1, deadline)? {
                wins = true;
                break;
            }
        }
        if self.known.len() < MAX_REMEMBERED {
            self.known.insert((node.key(), moves), wins);
        }
        Ok(wins)
    }

    /// Whether the side to move is seen to lose within `moves` of its opponent's, whatever it does.
    fn loses<N: Provable>(
        &mut self,
        node: &N,
        moves: u32,
        deadline: &mut Deadline,
    ) -> Result<bool, OutOfTime> {
        deadline.visit()?;
        if moves == 0 {
            return Ok(node.result().is_some_and(|result| result < 0));
        }
        let mut defences = Vec::new();
        match node.outlook() {
            Outlook::Decided(score) if score > -PROVEN => return Ok(false),
            Outlook::Decided(score) if node.plies_left(score) <= 2 * moves => return Ok(true),
            // Every other move loses to the next.
            Outlook::Forced(played) => return self.wins(&node.after(played), moves, deadline),
            Outlook::Open(prospects) if N::WINS_BY_THREATS => match prospects.defences {
                None => return Ok(false),
                squares => node.candidates(squares, 0, |played, _| defences.push(played)),
            },
            _ => {}
        }
        // The real defences come first, since one of them is the likeliest to end the search.
        for played in defences.into_iter().chain(node.moves()) {
            if !self.wins(&node.after(played), moves, deadline)? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

fn likeliest_first<N: Provable>(node: &N) -> Vec<N::Move> {
    let mut rated = Vec::new();
    node.candidates(None, RATING_DEPTH, |played, promise| {
        rated.push((played, promise));
    });
    rated.sort_by_key(|&(_, promise)| Reverse(promise));
    rated.into_iter().map(|(played, _)| played).collect()
}
