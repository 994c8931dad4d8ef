//! `master`: searches deeper and deeper until its time is up or the best move is certain.

mod examine;
mod expert;
mod search;
mod solver;
mod table;

use std::cmp::Reverse;
use std::time::Duration;

use rand::Rng;
use rand::seq::SliceRandom;

pub use expert::{Expert, Outlook, Prospects, Style};

use super::clock::{Deadline, OutOfTime};
use super::node::{Score, WIN};
use search::{Search, Window};
use table::Table;

/// Depth is counted in parts of a ply, so that a move can cost more or less than one.
pub(crate) const PLY: i32 = 4;
/// A score from here up is a proven win, and its negative a proven loss.
pub const PROVEN: Score = WIN - 1000;
/// Only a search that has reached the end of every line gets this deep.
const MAX_PLIES: i32 = 100;
/// In an endgame, the solver gets so many nodes for each that the last round of deepening took.
const SOLVER_SHARE: u64 = 3;
/// About how many positions a search stores in a millisecond.
const POSITIONS_PER_MS: u128 = 1000;

/// The strongest search, with what it remembers from turn to turn.
pub struct Master<N: Expert> {
    search: Search<N>,
}

/// A move and its score.
#[derive(Clone, Copy, Debug)]
pub struct Choice<M> {
    pub played: M,
    pub score: Score,
}

impl<N: Expert> Master<N> {
    /// A search with enough memory for moves of this length.
    pub fn new(move_time: Duration) -> Self {
        let positions =
            usize::try_from(move_time.as_millis() * POSITIONS_PER_MS).unwrap_or(usize::MAX);
        Master {
            search: Search::new(Table::new(positions)),
        }
    }

    /// The best move that can be found in time. The game must not be over.
    pub fn choose(
        &mut self,
        root: &N,
        deadline: &mut Deadline,
        random: &mut impl Rng,
    ) -> Choice<N::Move> {
        if let Some(played) = root.book_move() {
            return Choice { played, score: 0 };
        }
        let mut choices = unsearched_choices(root, random);
        self.search.start_turn(deadline.clone());
        for plies in 1..=MAX_PLIES {
            let nodes_before = self.search.deadline.nodes();
            if self.is_settled(&mut choices) || self.deepen(root, &mut choices, plies).is_err() {
                break;
            }
            if root.may_end_within(plies) && !self.is_settled(&mut choices) {
                let nodes = self.search.deadline.nodes() - nodes_before;
                self.search
                    .solve_choices(root, &mut choices, SOLVER_SHARE * nodes);
            }
        }
        *deadline = self.search.deadline.clone();
        // Time may have run out just after the best move was refuted. If all lose, it is the
        // hardest to refute.
        *choices
            .iter()
            .find(|choice| choice.score > -PROVEN)
            .unwrap_or(&choices[0])
    }

    /// Drops the choices that lose, unless all do, and says whether it is time to play.
    fn is_settled(&self, choices: &mut Vec<Choice<N::Move>>) -> bool {
        if choices.iter().all(|choice| choice.score <= -PROVEN) {
            return true;
        }
        choices.retain(|choice| choice.score > -PROVEN);
        choices.len() == 1 || choices[0].score >= PROVEN || self.search.deadline.is_near()
    }

    /// Searches every choice, and keeps the best so far in front, so that an unfinished round still
    /// counts.
    fn deepen(
        &mut self,
        root: &N,
        choices: &mut [Choice<N::Move>],
        plies: i32,
    ) -> Result<(), OutOfTime> {
        let mut window = Window::FULL;
        for rank in 0..choices.len() {
            let score = self.search.try_move(
                &root.after(choices[rank].played),
                rank,
                plies * PLY,
                window,
            )?;
            choices[rank].score = score;
            if score > window.alpha {
                window.alpha = score;
                choices[..=rank].rotate_right(1);
            }
            if score >= PROVEN {
                break;
            }
        }
        Ok(())
    }
}

/// Every legal move, scored without a search, the best first. This finds the quickest of the plain
/// wins.
fn unsearched_choices<N: Expert>(root: &N, random: &mut impl Rng) -> Vec<Choice<N::Move>> {
    let mut choices: Vec<_> = root
        .moves()
        .into_iter()
        .map(|played| Choice {
            played,
            score: -static_score(&root.after(played)),
        })
        .collect();
    choices.shuffle(random);
    // Where best play draws whatever we do, the plain evaluation still sets a weak opponent
    // problems.
    choices
        .sort_by_cached_key(|choice| (Reverse(choice.score), root.after(choice.played).evaluate()));
    choices
}

fn static_score<N: Expert>(node: &N) -> Score {
    match node.outlook() {
        Outlook::Decided(score) => score,
        Outlook::Forced(played) => -static_score(&node.after(played)),
        Outlook::Open(prospects) => prospects.estimate,
    }
}
