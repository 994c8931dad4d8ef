//! Exact endgames: searching to the very end, and asking only who wins.
//!
//! With no depth and no scores there is nothing to search twice, so this reaches the end sooner
//! than deepening does.

use super::search::Search;
use super::table::Entry;
use super::{Choice, Expert, PLY, PROVEN};
use crate::search::{OutOfTime, Score};

/// The solver does not count how long a win takes.
const SOLVED: Score = PROVEN + 1;
/// The depth from which the deepening search's best move is tried first.
const TRUSTED_DEPTH: i32 = 6 * PLY;

impl<N: Expert> Search<N> {
    /// Spends about `nodes` on scoring the choices exactly, until one wins.
    /// What it proves on the way stays in the table, so the next call carries on from there.
    pub(super) fn solve_choices(&mut self, root: &N, choices: &mut [Choice<N::Move>], nodes: u64) {
        let last_node = self.deadline.nodes() + nodes;
        for rank in 0..choices.len() {
            let Ok(is_won) = self.is_lost(&root.after(choices[rank].played), last_node) else {
                break;
            };
            choices[rank].score = if is_won { SOLVED } else { -SOLVED };
            if is_won {
                choices.swap(0, rank);
                break;
            }
        }
        self.stack.clear();
    }

    /// Whether the side to move loses, in a game that is lost by having no move.
    fn is_lost(&mut self, node: &N, last_node: u64) -> Result<bool, OutOfTime> {
        self.deadline.visit()?;
        let (first, nodes_before) = (self.stack.len(), self.deadline.nodes());
        if nodes_before > last_node {
            return Err(OutOfTime);
        }
        let known = self.table.find(node.key());
        if let Some(entry) = known.filter(|entry| entry.score.abs() >= PROVEN) {
            return Ok(entry.score < 0);
        }

        // Unless the deepening search has a best move, the move that leaves the fewest replies is
        // the quickest to prove.
        let best_so_far = known
            .filter(|entry| entry.depth >= TRUSTED_DEPTH)
            .map(|entry| entry.best);
        let mut fewest = i32::MAX;
        node.candidates(None, 0, |played, _| {
            let replies = node.after(played).reply_count();
            fewest = fewest.min(replies);
            self.stack.push((
                played,
                if Some(N::code(played)) == best_so_far {
                    0
                } else {
                    -replies
                },
            ));
        });
        let mut is_lost = fewest > 0;
        for place in first..self.stack.len() {
            if !is_lost {
                break;
            }
            let played = self.bring_forward(place);
            is_lost = !self.is_lost(&node.after(played), last_node)?;
        }
        self.stack.truncate(first);

        // The table keeps what took longest to find.
        if let Some(effort) = (self.deadline.nodes() - nodes_before).checked_ilog2() {
            let score = if is_lost { -SOLVED } else { SOLVED };
            let entry = Entry {
                at_least: !is_lost,
                at_most: is_lost,
                score,
                depth: PLY * effort as i32,
                best: 0,
            };
            self.table.store(node.key(), entry);
        }
        Ok(is_lost)
    }
}
