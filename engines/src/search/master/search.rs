//! `master`'s search below the root: alpha-beta that spends its time on the moves likely to matter.
//!
//! Its short cuts may misjudge a position, but none can yield a win or a loss. Those are always
//! proven.

use std::array;

use super::table::{Entry, Table};
use super::{Expert, Outlook, PLY, PROVEN, Prospects};
use crate::search::{Deadline, OutOfTime, Score, WIN};

/// How far past the horizon a threat is still answered.
const THREAT_OVERRUN: i32 = 3 * PLY / 2;
/// Up to this depth, an estimate well above beta is trusted.
const FUTILITY_DEPTH: i32 = 8 * PLY;
/// From this depth a pass is tried, with a search that is a quarter and this much shallower.
const PASS_DEPTH: i32 = 2 * PLY;
const PASS_REDUCTION: i32 = 4 * PLY;
/// A move's history stays within this, and is divided by that before it is added to the move's
/// promise.
const HISTORY_LIMIT: i32 = 4096;
const HISTORY_DIVISOR: i32 = 32;
/// How many move codes there are.
const CODES: usize = 4096;

/// The scores that matter: those above `alpha` and below `beta`.
#[derive(Clone, Copy)]
pub(super) struct Window {
    pub(super) alpha: Score,
    pub(super) beta: Score,
}

impl Window {
    /// Any win is good enough, so no time goes on finding a quicker one.
    pub(super) const FULL: Window = Window {
        alpha: -PROVEN,
        beta: PROVEN,
    };

    /// Asks only whether a score is above `alpha`, which is far cheaper than asking what it is.
    fn above(alpha: Score) -> Window {
        Window {
            alpha,
            beta: alpha + 1,
        }
    }

    fn is_narrow(self) -> bool {
        self.beta == self.alpha + 1
    }
}

/// What the search keeps from turn to turn.
pub(super) struct Search<N: Expert> {
    pub(super) table: Table,
    /// For each side and move code, how well the move has done lately.
    history: Vec<[i32; 2]>,
    /// The candidates of every position on the current line, each with its priority.
    pub(super) stack: Vec<(N::Move, i32)>,
    /// Sixteen times the natural logarithm.
    logarithms: [i32; 64],
    /// Which side is to move: 0 for the root's.
    side: usize,
    pub(super) deadline: Deadline,
}

impl<N: Expert> Search<N> {
    pub(super) fn new(table: Table) -> Self {
        let logarithms = array::from_fn(|number| (16.0 * (number.max(1) as f32).ln()) as i32);
        Search {
            table,
            history: vec![[0; 2]; CODES],
            stack: Vec::new(),
            logarithms,
            side: 0,
            deadline: Deadline::never(),
        }
    }

    pub(super) fn start_turn(&mut self, deadline: Deadline) {
        self.table.start_turn();
        self.stack.clear();
        (self.side, self.deadline) = (0, deadline);
    }

    /// The score of the move that leads to `child`, which is the `rank`th tried from 0.
    ///
    /// The first move is expected to be the best. Each later one gets a narrow and shallower search
    /// to confirm that, and a full one only if it scores better.
    #[inline]
    pub(super) fn try_move(
        &mut self,
        child: &N,
        rank: usize,
        depth: i32,
        window: Window,
    ) -> Result<Score, OutOfTime> {
        if rank == 0 || depth <= 0 {
            return self.reply(child, depth, window);
        }
        let narrow = Window::above(window.alpha);
        let reduction = self.reduction(depth, rank);
        let mut score = self.reply(child, depth - reduction, narrow)?;
        if score > window.alpha && score < PROVEN && reduction > 0 {
            score = self.reply(child, depth, narrow)?;
        }
        if score > window.alpha && score < window.beta {
            score = self.reply(child, depth, window)?;
        }
        Ok(score)
    }

    fn reduction(&self, depth: i32, rank: usize) -> i32 {
        let logarithm = |number: usize| self.logarithms[number.min(63)];
        logarithm((depth / PLY) as usize + 1) * logarithm(rank + 1) * N::STYLE.reduction * PLY
            / (16 * 16 * 100)
    }

    /// Searches the opponent's position, and turns its score into ours.
    #[inline(always)]
    fn reply(&mut self, child: &N, depth: i32, window: Window) -> Result<Score, OutOfTime> {
        self.side ^= 1;
        let score = self.score(
            child,
            depth,
            Window {
                alpha: -window.beta,
                beta: -window.alpha,
            },
        )?;
        self.side ^= 1;
        Ok(-score)
    }

    /// The score of `node`. One outside the window is only a bound on the true score.
    fn score(&mut self, node: &N, depth: i32, window: Window) -> Result<Score, OutOfTime> {
        self.deadline.visit()?;
        let known = if depth > 0 {
            self.table.find(node.key())
        } else {
            None
        };
        if let Some(entry) = known.filter(|entry| entry.settles(depth, window.alpha, window.beta)) {
            return Ok(entry.score);
        }
        let prospects = match node.outlook() {
            Outlook::Decided(score) => return Ok(score),
            Outlook::Forced(played) => return self.reply(&node.after(played), depth, window),
            Outlook::Open(prospects) => prospects,
        };
        let horizon = if prospects.defences.is_some() {
            -THREAT_OVERRUN
        } else {
            0
        };
        if depth <= horizon {
            return Ok(prospects.estimate);
        }
        if let Some(score) = self.short_cut(node, &prospects, depth, window)? {
            return Ok(score);
        }

        let first = self.stack.len();
        self.push_candidates(node, &prospects, depth, known);
        let (best, score) = self.best_candidate(node, &prospects, first, depth, window)?;
        self.stack.truncate(first);
        let score = score.clamp(prospects.floor, prospects.ceiling);
        let (at_least, at_most) = (score > window.alpha, score < window.beta);
        let best = known.filter(|_| !at_least).map_or(best, |entry| entry.best);
        self.table.store(
            node.key(),
            Entry {
                at_least,
                at_most,
                score,
                depth,
                best,
            },
        );
        Ok(score)
    }

    /// A score outside the window, if that is clear without trying any move.
    #[inline]
    fn short_cut(
        &mut self,
        node: &N,
        prospects: &Prospects<N>,
        depth: i32,
        window: Window,
    ) -> Result<Option<Score>, OutOfTime> {
        if prospects.ceiling <= window.alpha {
            return Ok(Some(prospects.ceiling));
        }
        if prospects.floor >= window.beta {
            return Ok(Some(prospects.floor));
        }
        let lead = prospects.estimate - window.beta;
        if lead < 0 || !window.is_narrow() || prospects.defences.is_some() {
            return Ok(None);
        }
        if depth <= FUTILITY_DEPTH && lead >= N::STYLE.margin * depth / PLY {
            return Ok(Some(window.beta));
        }
        // A position that is good enough even after giving the opponent a free move needs no closer
        // look.
        if depth >= PASS_DEPTH
            && let Some(passed) = node.after_pass()
            && self.reply(&passed, depth * 3 / 4 - PASS_REDUCTION, window)? >= window.beta
        {
            return Ok(Some(window.beta));
        }
        Ok(None)
    }

    #[inline]
    fn push_candidates(
        &mut self,
        node: &N,
        prospects: &Prospects<N>,
        depth: i32,
        known: Option<Entry>,
    ) {
        let remembered = known.map(|entry| entry.best);
        node.candidates(prospects.defences, depth, |played, promise| {
            let code = N::code(played);
            let history = self.history[usize::from(code)][self.side] / HISTORY_DIVISOR;
            self.stack.push((
                played,
                if Some(code) == remembered {
                    i32::MAX
                } else {
                    promise + history
                },
            ));
        });
    }

    /// Searches the candidates from `first` up on the stack, and gives the best one's code and
    /// score.
    #[inline]
    fn best_candidate(
        &mut self,
        node: &N,
        prospects: &Prospects<N>,
        first: usize,
        depth: i32,
        mut window: Window,
    ) -> Result<(u16, Score), OutOfTime> {
        let count = self.stack.len() - first;
        // A forced move costs no depth, so that a run of threats is followed twice as far as quiet
        // play.
        let cost = if prospects.defences.is_some() || count == 1 {
            0
        } else {
            PLY
        };
        let width = N::STYLE
            .width
            .map_or(count, |width| (2 + width * depth.max(0) / PLY) as usize);
        let mut best = (0, -WIN);
        for rank in 0..count {
            // While every move so far loses, all the rest must be tried, or the loss would not be
            // proven.
            if rank >= width && best.1 > -PROVEN {
                break;
            }
            let played = self.bring_forward(first + rank);
            let score = self.try_move(&node.after(played), rank, depth - cost, window)?;
            if score > best.1 {
                best = (N::code(played), score);
            }
            if score >= window.beta {
                self.reward(first, rank, depth);
                break;
            }
            window.alpha = window.alpha.max(score);
        }
        Ok(best)
    }

    /// Swaps the most promising untried candidate into `place`. Most searches stop too early for a
    /// full sort to pay.
    #[inline]
    pub(super) fn bring_forward(&mut self, place: usize) -> N::Move {
        let untried = &mut self.stack[place..];
        let top = (0..untried.len())
            .max_by_key(|&at| untried[at].1)
            .unwrap_or(0);
        untried.swap(0, top);
        untried[0].0
    }

    /// Raises the history of the move that refuted a position, and lowers that of the moves tried
    /// before it.
    #[inline]
    fn reward(&mut self, first: usize, rank: usize, depth: i32) {
        let bonus = (depth * depth).min(HISTORY_LIMIT / 4);
        for (tried, &(played, _)) in self.stack[first..=first + rank].iter().enumerate() {
            let history = &mut self.history[usize::from(N::code(played))][self.side];
            *history +=
                if tried == rank { bonus } else { -bonus } - *history * bonus / HISTORY_LIMIT;
        }
    }
}
