//! Monte Carlo tree search (UCT). It needs no evaluation: a move is as good as the random games
//! that follow it.

use std::ops::Range;

use rand::Rng;
use rand::seq::{IndexedRandom, SliceRandom};

use super::clock::{Deadline, OutOfTime};
use super::node::Node;

/// How much a move that has been tried less is favoured.
const EXPLORATION: f64 = 1.0;
/// Past this the tree stops growing, at under 64 MiB.
const MAX_BRANCHES: usize = 1 << 20;

/// 1 for a win, 0 for a draw and -1 for a loss.
type Outcome = i8;

/// A move in the tree. Its outcomes are those of the side that makes it.
struct Branch<M> {
    played: M,
    visits: u32,
    /// A draw is half a win.
    wins: f64,
    /// The outcome with best play, once it is known.
    proven: Option<Outcome>,
    /// Where the moves that follow it are. Empty until its second visit.
    following: Range<usize>,
}

struct Tree<'a, N: Node, R> {
    branches: Vec<Branch<N::Move>>,
    deadline: &'a mut Deadline,
    random: &'a mut R,
}

/// The move to play after so many playouts, or as many as there is time for. The game must not be
/// over.
pub(crate) fn choose<N: Node>(
    root: &N,
    playouts: u32,
    deadline: &mut Deadline,
    random: &mut impl Rng,
) -> N::Move {
    let mut tree = Tree::<N, _> {
        branches: Vec::new(),
        deadline,
        random,
    };
    let first = tree.add_moves_of(root);
    for visits in 0..playouts {
        let is_decided = first.len() == 1 || tree.proof(first.clone()).is_some();
        if is_decided || tree.play_out(root, first.clone(), visits).is_err() {
            break;
        }
    }
    // Of equal moves the last is kept, and they have been shuffled.
    let merit = |branch: &&Branch<N::Move>| {
        let half_wins = (2.0 * branch.wins) as u64;
        (branch.proven.unwrap_or(0), branch.visits, half_wins)
    };
    let best = tree.branches[first].iter().max_by_key(merit);
    best.expect("the game is not over").played
}

impl<N: Node, R: Rng> Tree<'_, N, R> {
    fn add_moves_of(&mut self, node: &N) -> Range<usize> {
        let (start, mut moves) = (self.branches.len(), node.moves());
        moves.shuffle(self.random);
        self.branches.extend(moves.into_iter().map(|played| Branch {
            played,
            visits: 0,
            wins: 0.0,
            proven: None,
            following: 0..0,
        }));
        start..self.branches.len()
    }

    /// Plays one game from `node`, whose `moves` have had `visits` together, and gives its outcome
    /// for the side to move.
    fn play_out(
        &mut self,
        node: &N,
        moves: Range<usize>,
        visits: u32,
    ) -> Result<Outcome, OutOfTime> {
        self.deadline.visit()?;
        let index = self.most_promising(moves, visits);
        let Branch {
            played,
            visits,
            proven,
            ..
        } = self.branches[index];
        let next = node.after(played);
        let outcome = match proven.or_else(|| ending(&next).map(|end| for_mover(&next, end))) {
            Some(outcome) => {
                self.branches[index].proven = Some(outcome);
                outcome
            }
            None => for_mover(&next, self.go_on(&next, index, visits)?),
        };
        let branch = &mut self.branches[index];
        branch.visits += 1;
        branch.wins += f64::from(1 + outcome) / 2.0;
        Ok(outcome)
    }

    /// The outcome for the side to move in `next`, which the branch at `index` leads to.
    fn go_on(&mut self, next: &N, index: usize, visits: u32) -> Result<Outcome, OutOfTime> {
        if visits == 1 && self.branches.len() < MAX_BRANCHES {
            self.branches[index].following = self.add_moves_of(next);
        }
        let following = self.branches[index].following.clone();
        if following.is_empty() {
            return self.random_game(next);
        }
        let outcome = self.play_out(next, following.clone(), visits)?;
        self.branches[index].proven = self.proof(following).map(|best| for_mover(next, best));
        Ok(outcome)
    }

    fn most_promising(&self, moves: Range<usize>, visits: u32) -> usize {
        let spread = EXPLORATION * f64::from(visits.max(1)).ln().sqrt();
        let promise = |index: usize| match &self.branches[index] {
            Branch { visits: 0, .. } => f64::INFINITY,
            Branch {
                proven: Some(-1), ..
            } => f64::NEG_INFINITY,
            Branch { wins, visits, .. } => {
                wins / f64::from(*visits) + spread / f64::from(*visits).sqrt()
            }
        };
        let rated = moves.map(|index| (promise(index), index));
        let best = rated.max_by(|a, b| a.0.total_cmp(&b.0));
        best.expect("the game is not over").1
    }

    /// One winning move decides a position. Otherwise every move must be known.
    fn proof(&self, moves: Range<usize>) -> Option<Outcome> {
        let proofs = self.branches[moves].iter().map(|branch| branch.proven);
        let best = proofs.clone().max().flatten();
        best.filter(|&best| best == 1 || proofs.clone().all(|proven| proven.is_some()))
    }

    fn random_game(&mut self, start: &N) -> Result<Outcome, OutOfTime> {
        let (mut latest, mut sign) = (None, 1);
        loop {
            self.deadline.visit()?;
            let node = latest.as_ref().unwrap_or(start);
            if let Some(outcome) = ending(node) {
                return Ok(sign * outcome);
            }
            let moves = node.moves();
            let next = node.after(*moves.choose(self.random).expect("the game is not over"));
            sign = for_mover(&next, sign);
            latest = Some(next);
        }
    }
}

fn ending<N: Node>(node: &N) -> Option<Outcome> {
    node.result().map(|score| score.signum() as Outcome)
}

/// From an outcome for the side to move in `next`, that of the side whose move led there.
fn for_mover<N: Node>(next: &N, outcome: Outcome) -> Outcome {
    if next.is_extra_turn() {
        outcome
    } else {
        -outcome
    }
}
