//! Answering the review's questions with `master`'s search.

use referee_protocols::analysis::{ForcedWin, Value};
use referee_protocols::{GameError, Move, Position, Rules, Side};

use super::blocking::Blocker;
use super::quick_wins::QuickWins;
use super::{Budget, Finding, PlayedGame, Searcher};
use crate::games::{FiveInARow, Konane};
use crate::search::master::{Expert, Master, PROVEN};
use crate::search::{Deadline, Score};

/// The most plies in a line that is shown.
const MAX_LINE: usize = 60;
/// One in so many of a line's nodes may go on counting the moves of a win, which may be too long.
const COUNTING_SHARE: u64 = 2;

/// What the analysis needs to know about a game, beyond what `master` does.
pub(crate) trait Provable: Expert + Clone {
    /// The score that is shown as three quarters of the way to a win.
    const LARGE_SCORE: Score;
    /// Whether a quick win is a series of threats, so that quiet moves need not be tried.
    const WINS_BY_THREATS: bool;

    /// The most plies that are left in a position whose outlook is decided with this score.
    fn plies_left(&self, decided: Score) -> u32;

    /// A move that is proven not to lose, in a game that can be drawn.
    fn drawing_move(&self, _: &mut Blocker, _: &mut Deadline) -> Option<Self::Move> {
        None
    }
}

/// The searcher for a game of five-in-a-row or Konane.
pub fn searcher(
    rules: &Rules,
    game: &PlayedGame,
    budget: Budget,
) -> Result<Box<dyn Searcher>, GameError> {
    // The narrowest bitboard that holds the board is the fastest.
    match rules.board() {
        ..=8 => searcher_with_words::<1>(rules, game, budget),
        9..=11 => searcher_with_words::<2>(rules, game, budget),
        12..=16 => searcher_with_words::<4>(rules, game, budget),
        17.. => searcher_with_words::<7>(rules, game, budget),
    }
}

fn searcher_with_words<const W: usize>(
    rules: &Rules,
    game: &PlayedGame,
    budget: Budget,
) -> Result<Box<dyn Searcher>, GameError> {
    let start: Box<dyn Position> = rules.start()?;
    match rules.game_name() {
        "five-in-a-row" => {
            let start = FiveInARow::<W>::for_proofs(rules, start.as_ref());
            ExpertSearcher::boxed(start, game, budget)
        }
        "konane" => ExpertSearcher::boxed(Konane::<W>::new(rules, start.as_ref()), game, budget),
        other => Err(GameError(format!("`master` does not know {other}"))),
    }
}

struct ExpertSearcher<N: Provable> {
    /// The start, and the position after each turn. The sides take turns.
    positions: Vec<N>,
    master: Master<N>,
    quick_wins: QuickWins,
    blocker: Blocker,
    nodes: u64,
}

impl<N: Provable + 'static> ExpertSearcher<N> {
    fn boxed(start: N, game: &PlayedGame, budget: Budget) -> Result<Box<dyn Searcher>, GameError> {
        let mut positions = vec![start];
        for turn in &game.turns {
            let node = &positions[positions.len() - 1];
            let next = if turn.is_legal {
                let mut moves = node.moves().into_iter();
                let played = moves.find(|&played| node.written(played) == turn.played);
                played.map(|played| node.after(played))
            } else {
                node.after_pass()
            };
            let unplayable = || GameError(format!("{} cannot be played", turn.played));
            positions.push(next.ok_or_else(unplayable)?);
        }
        Ok(Box::new(ExpertSearcher {
            positions,
            master: Master::new(budget.duration()),
            quick_wins: QuickWins::default(),
            blocker: Blocker::default(),
            nodes: 0,
        }))
    }
}

impl<N: Provable> ExpertSearcher<N> {
    /// Runs a search of up to `nodes`, and counts those that it visits.
    fn counted<T>(&mut self, nodes: u64, search: impl FnOnce(&mut Self, &mut Deadline) -> T) -> T {
        let mut deadline = Deadline::after_nodes(nodes);
        let found = search(self, &mut deadline);
        self.nodes += deadline.nodes();
        found
    }

    /// The quickest win that is found, with its number of moves, or else any that `master` proves.
    fn winning_move(&mut self, node: &N, nodes: u64) -> Option<(N::Move, Option<u32>)> {
        let quickest = self.counted(nodes / COUNTING_SHARE, |this, deadline| {
            this.quick_wins.quickest(node, deadline)
        });
        if let Some((played, moves)) = quickest {
            return Some((played, Some(moves)));
        }
        let best = self.counted(nodes, |this, deadline| {
            this.master.examine(node, &node.moves(), deadline)
        })?;
        (best.score >= PROVEN).then_some((best.played, None))
    }
}

impl<N: Provable> Searcher for ExpertSearcher<N> {
    fn best(&mut self, at: usize, except: Option<&Move>, nodes: u64) -> Result<Finding, GameError> {
        let (node, side) = (self.positions[at].clone(), Side::BOTH[at % 2]);
        if let Some(result) = node.result() {
            let value = match result {
                0 => Value::Draw,
                _ => value_of::<N>(result, side),
            };
            return Ok(Finding { value, best: None });
        }
        let mut moves = node.moves();
        moves.retain(|&played| Some(&node.written(played)) != except);
        // Each move is scored once before the search starts to count.
        self.nodes += moves.len() as u64;
        let best = self.counted(nodes, |this, deadline| {
            this.master.examine(&node, &moves, deadline)
        });
        Ok(Finding {
            value: value_of::<N>(best.map_or(-PROVEN, |best| best.score), side),
            best: best.map(|best| node.written(best.played)),
        })
    }

    fn drawing_move(&mut self, at: usize, nodes: u64) -> Option<Move> {
        self.counted(nodes, |this, deadline| {
            let node = &this.positions[at];
            let played = node.drawing_move(&mut this.blocker, deadline)?;
            Some(node.written(played))
        })
    }

    fn forced_win(&mut self, at: usize, nodes: u64) -> ForcedWin {
        let mut node = self.positions[at].clone();
        let (mut win, last_node) = (ForcedWin::default(), self.nodes + nodes);
        while node.result().is_none() && win.line.len() < MAX_LINE {
            let nodes = last_node.saturating_sub(self.nodes);
            let Some((played, moves)) = self.winning_move(&node, nodes) else {
                break;
            };
            if win.line.is_empty() {
                win.within = moves;
            }
            win.line.push(node.written(played));
            node = node.after(played);
            let defence = self.counted(nodes / MAX_LINE as u64, |this, deadline| {
                let moves_left = moves.map(|moves| moves - 1);
                this.quick_wins.defence(&node, moves_left, deadline)
            });
            if let Some(defence) = defence {
                win.line.push(node.written(defence));
                node = node.after(defence);
            }
        }
        win
    }

    fn nodes(&self) -> u64 {
        self.nodes
    }
}

/// `score` is for `side`.
fn value_of<N: Provable>(score: Score, side: Side) -> Value {
    let for_first = if side == Side::First { score } else { -score };
    match for_first {
        PROVEN.. => Value::Win(Side::First),
        _ if for_first <= -PROVEN => Value::Win(Side::Second),
        _ => {
            let share = (f64::from(for_first) / f64::from(N::LARGE_SCORE)).tanh();
            Value::Estimate((share * 99.0).round() as i8)
        }
    }
}
