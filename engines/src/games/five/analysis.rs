//! What the analysis knows about five-in-a-row.

use std::rc::Rc;

use referee_protocols::{Position, Rules};

use super::{FiveInARow, Layout};
use crate::analysis::Provable;
use crate::analysis::blocking::{Blocker, MAX_SIZE, Squares};
use crate::games::bits::Bits;
use crate::search::master::{Expert, Outlook};
use crate::search::{Deadline, Node, Score, WIN};

impl<const W: usize> FiveInARow<W> {
    /// Like [`new`](Self::new), for a search whose losses must be certain.
    ///
    /// `master` never tries a square that lies in no open window. With `exact_five` that may be the
    /// only move which does not lose, since a piece can spoil its own side's line.
    pub(crate) fn for_proofs(rules: &Rules, position: &dyn Position) -> Self {
        let layout = Layout {
            tries_every_square: rules.is_on("exact_five"),
            ..Layout::new(rules)
        };
        FiveInARow {
            layout: Rc::new(layout),
            ..FiveInARow::new(rules, position)
        }
    }

    /// The empty squares of each window that is open to the side that waits.
    fn threatened_windows(&self) -> Vec<Bits<W>> {
        let mut windows = Vec::new();
        for holding in &self.theirs.holding {
            for (starts, stride) in holding.iter().zip(self.layout.strides) {
                windows.extend(starts.squares().map(|start| {
                    (0..5)
                        .map(|step| start + step * stride)
                        .collect::<Bits<W>>()
                        & self.empty
                }));
            }
        }
        windows
    }

    /// A move after which the side to move can block for ever.
    fn blocking_move(&self, blocker: &mut Blocker, deadline: &mut Deadline) -> Option<usize> {
        let windows = self.threatened_windows();
        let all = windows.iter().fold(Bits::NONE, |all, &window| all | window);
        let squares: Vec<usize> = all.squares().collect();
        if windows.is_empty() {
            return self.empty.first();
        }
        if windows.len().max(squares.len()) > MAX_SIZE {
            return None;
        }
        let renumbered = |window: &Bits<W>| -> Squares {
            let places = window.squares().flat_map(|at| squares.binary_search(&at));
            places.map(|place| 1 << place).sum()
        };
        let lines: Vec<Squares> = windows.iter().map(renumbered).collect();
        Some(squares[blocker.first_move(&lines, deadline)? as usize])
    }
}

impl<const W: usize> Provable for FiveInARow<W> {
    const LARGE_SCORE: Score = 600;
    const WINS_BY_THREATS: bool = true;

    fn plies_left(&self, decided: Score) -> u32 {
        (WIN - decided.abs() - (self.mine.pieces | self.theirs.pieces).len()) as u32
    }

    /// Blocks at once, or after a four of its own that the opponent must answer.
    fn drawing_move(&self, blocker: &mut Blocker, deadline: &mut Deadline) -> Option<usize> {
        if self.result().is_some() {
            return None;
        }
        self.blocking_move(blocker, deadline).or_else(|| {
            let fours = self.layout.gaps(&self.mine.holding[3], self.empty);
            fours.squares().find(|&four| {
                let threat = self.after(four);
                let Outlook::Forced(block) = threat.outlook() else {
                    return false;
                };
                let rest = threat.after(block);
                deadline.visit().is_ok() && rest.blocking_move(blocker, deadline).is_some()
            })
        })
    }
}
