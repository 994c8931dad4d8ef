//! The textbook search: minimax with alpha-beta pruning.
//!
//! Every score is from the point of view of the side to move, so one function serves both players:
//! a move is worth the negative of what the position after it is worth to the opponent. This form
//! of minimax is called negamax.
//!
//! A *ply* is one move by one side.

use rand::Rng;
use rand::seq::SliceRandom;

use super::clock::{Deadline, OutOfTime};
use super::node::{Node, Score, WIN};

const INFINITY: Score = Score::MAX;

/// The move to play after looking `plies` ahead, or as far as there is time for. The game must not
/// be over.
pub(crate) fn choose<N: Node>(
    root: &N,
    plies: u32,
    deadline: &mut Deadline,
    random: &mut impl Rng,
) -> N::Move {
    // Of equal moves the first is kept, so shuffling them breaks ties at random.
    let mut moves = root.moves();
    moves.shuffle(random);
    if moves.len() == 1 {
        return moves[0];
    }
    // One ply takes no time to speak of, and it finds a win on the spot.
    moves.sort_by_cached_key(|&played| -static_score(&root.after(played)));

    // Iterative deepening: there is always a finished search to fall back on, and its best move is
    // tried first.
    for depth in 2..=plies {
        let Ok((best, score)) = best_move(root, &moves, depth, deadline) else {
            break;
        };
        moves[..=best].rotate_right(1);
        if score.abs() >= WIN {
            break;
        }
    }
    moves[0]
}

/// Which of `moves` is the best, and its score.
fn best_move<N: Node>(
    root: &N,
    moves: &[N::Move],
    plies: u32,
    deadline: &mut Deadline,
) -> Result<(usize, Score), OutOfTime> {
    let (mut best, mut alpha) = (0, -INFINITY);
    for (index, &played) in moves.iter().enumerate() {
        let score = score_of_move(&root.after(played), plies - 1, alpha, INFINITY, deadline)?;
        if score > alpha {
            (best, alpha) = (index, score);
        }
    }
    Ok((best, alpha))
}

/// The minimax score of `node`, looking `plies` ahead, if that lies between `alpha` and `beta`.
///
/// The side to move can already get `alpha` by another line of play, and its opponent can already
/// hold it to `beta`. A score outside those bounds will never be reached, so the bound is returned
/// in its place.
pub fn alphabeta<N: Node>(
    node: &N,
    plies: u32,
    mut alpha: Score,
    beta: Score,
    deadline: &mut Deadline,
) -> Result<Score, OutOfTime> {
    deadline.visit()?;
    if plies == 0 || node.result().is_some() {
        return Ok(estimate(node, plies));
    }

    // The sooner a good move is tried, the more is pruned. Next to the leaves, sorting would cost
    // more than it saves.
    let mut moves = node.moves();
    if plies > 1 {
        moves.sort_by_cached_key(|&played| -static_score(&node.after(played)));
    }

    for played in moves {
        let score = score_of_move(&node.after(played), plies - 1, alpha, beta, deadline)?;
        if score >= beta {
            // The opponent will never allow this position, so its other moves need no search.
            return Ok(beta);
        }
        alpha = alpha.max(score);
    }
    Ok(alpha)
}

/// What the move that led to `next` is worth to the side that made it.
#[inline(always)]
fn score_of_move<N: Node>(
    next: &N,
    plies: u32,
    alpha: Score,
    beta: Score,
    deadline: &mut Deadline,
) -> Result<Score, OutOfTime> {
    if next.is_extra_turn() {
        return alphabeta(next, plies, alpha, beta, deadline);
    }
    // The opponent's bounds are ours, negated and swapped.
    Ok(-alphabeta(next, plies, -beta, -alpha, deadline)?)
}

/// The same with no search.
fn static_score<N: Node>(next: &N) -> Score {
    let score = estimate(next, 0);
    if next.is_extra_turn() { score } else { -score }
}

/// The score of a leaf. A win counts for more with plies to spare, so that a winner hurries and a
/// loser holds out.
fn estimate<N: Node>(node: &N, spare_plies: u32) -> Score {
    match node.result() {
        Some(result) => result + result.signum() * spare_plies as Score,
        None => node.evaluate(),
    }
}
