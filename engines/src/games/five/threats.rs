//! Threat search: winning by a chain of fours, each of which leaves the opponent one move.
//!
//! A *four* is an open window with four pieces. A *double four* leaves two squares that make five,
//! and so wins.

use std::array;

use super::{FiveInARow, Layout, Player, Windows, common, union};
use crate::games::bits::Bits;

/// The most fours that one threat search tries, which bounds its time.
const MAX_FOURS: u32 = 48;

/// A forced win.
pub(super) struct Chain<const W: usize> {
    /// How many plies it takes to make five.
    pub(super) plies: i32,
    /// Had the defender one more move, it could stop this chain only on these squares or by a four
    /// of its own.
    pub(super) weak_spots: Bits<W>,
}

impl<const W: usize> Layout<W> {
    /// For each direction, every square of these windows.
    #[inline(always)]
    pub(super) fn cover(&self, windows: &Windows<W>) -> [Bits<W>; 4] {
        array::from_fn(|line| {
            let stride = self.strides[line];
            let two = windows[line] | windows[line] << stride;
            let three = two | two << stride;
            three | three << (2 * stride)
        })
    }

    /// For each direction, the four middle squares of each line of six that two of these windows
    /// make, if its ends are empty. A piece there grows towards a four that is open at both ends.
    #[inline(always)]
    pub(super) fn cover_open_ended(&self, windows: &Windows<W>, empty: Bits<W>) -> [Bits<W>; 4] {
        array::from_fn(|line| {
            let stride = self.strides[line];
            let second = (windows[line] & empty) << stride & windows[line];
            let two = second | second << stride;
            two | two << (2 * stride)
        })
    }

    /// The empty squares in these windows.
    #[inline(always)]
    pub(super) fn gaps(&self, windows: &Windows<W>, empty: Bits<W>) -> Bits<W> {
        if union(*windows).any() {
            union(self.cover(windows)) & empty
        } else {
            Bits::NONE
        }
    }

    /// The squares where a side makes five after it has played on `square`, if it has no four yet.
    fn fives_after(&self, player: &Player<W>, square: usize, empty: Bits<W>) -> Bits<W> {
        self.gaps(
            &common(&player.holding[3], &self.through[square]),
            empty & !Bits::only(square),
        )
    }
}

/// The squares that are in `some` along one direction and in `others` along another.
#[inline(always)]
pub(super) fn crossings<const W: usize>(some: &[Bits<W>; 4], others: &[Bits<W>; 4]) -> Bits<W> {
    let [a, b, c, d] = *others;
    some[0] & (b | c | d) | some[1] & (a | c | d) | some[2] & (a | b | d) | some[3] & (a | b | c)
}

impl<const W: usize> FiveInARow<W> {
    /// A win by fours for `attacker`, if it were to move. Neither side may have a four already.
    #[inline]
    pub(super) fn chain_of_fours(
        &self,
        attacker: &Player<W>,
        defender: &Player<W>,
    ) -> Option<Chain<W>> {
        if !union(attacker.holding[3]).any() {
            return None;
        }
        ThreatSearch {
            layout: &self.layout,
            fours_left: MAX_FOURS,
        }
        .extend(attacker, defender, self.empty, self.empty)
    }
}

struct ThreatSearch<'a, const W: usize> {
    layout: &'a Layout<W>,
    fours_left: u32,
}

impl<const W: usize> ThreatSearch<'_, W> {
    /// Looks for a chain whose first four is made on one of `allowed`.
    fn extend(
        &mut self,
        attacker: &Player<W>,
        defender: &Player<W>,
        empty: Bits<W>,
        allowed: Bits<W>,
    ) -> Option<Chain<W>> {
        let layout = self.layout;
        let fours = layout.cover(&attacker.holding[3]);
        let open_fours = union(layout.cover_open_ended(&attacker.holding[3], empty));
        let doubles = (open_fours | crossings(&fours, &fours)) & allowed;
        if doubles.any() {
            return Some(self.double_four(attacker, doubles, empty));
        }
        // A four leads on only if the same piece makes a three as well.
        let promising = union(fours) & allowed & union(layout.cover(&attacker.holding[2]));
        promising
            .squares()
            .find_map(|square| self.try_four(attacker, defender, empty, square))
    }

    /// The defender must stop every one of `doubles` with a single piece.
    fn double_four(&self, attacker: &Player<W>, doubles: Bits<W>, empty: Bits<W>) -> Chain<W> {
        let stops = |square| {
            let fives = self.layout.fives_after(attacker, square, empty);
            Bits::only(square) | if fives.len() > 2 { Bits::NONE } else { fives }
        };
        Chain {
            plies: 3,
            weak_spots: doubles
                .squares()
                .fold(empty, |spots, square| spots & stops(square)),
        }
    }

    fn try_four(
        &mut self,
        attacker: &Player<W>,
        defender: &Player<W>,
        empty: Bits<W>,
        square: usize,
    ) -> Option<Chain<W>> {
        self.fours_left = self.fours_left.checked_sub(1)?;
        let layout = self.layout;
        let block = layout.fives_after(attacker, square, empty).first()?;
        let played = Bits::only(square) | Bits::only(block);
        let empty = empty & !played;
        let attacker = attacker
            .with_piece(square, layout)
            .blocked_at(block, layout);
        let defender = defender
            .blocked_at(square, layout)
            .with_piece(block, layout);
        let fives = layout.gaps(&attacker.holding[4], empty);
        if fives.any() {
            // Two fours in one line, as in X.XXX.X.
            return Some(Chain {
                plies: 3,
                weak_spots: played | fives,
            });
        }

        // The next four must build on this one, unless the block made a four that must be blocked
        // in turn.
        let counter_fives = layout.gaps(&defender.holding[4], empty);
        let allowed = match counter_fives.len() {
            0 => layout.gaps(
                &common(&attacker.holding[3], &layout.through[square]),
                empty,
            ),
            1 => counter_fives,
            _ => return None,
        };
        let rest = self.extend(&attacker, &defender, empty, allowed)?;
        let would_counter =
            layout.gaps(&common(&defender.holding[3], &layout.through[block]), empty);
        Some(Chain {
            plies: rest.plies + 2,
            weak_spots: rest.weak_spots | played | would_counter | counter_fives,
        })
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand::seq::IndexedRandom;
    use rand_chacha::ChaCha8Rng;
    use referee_protocols::Rules;

    use super::*;
    use crate::search::Node;

    type Board = FiveInARow<1>;

    fn has_four(player: &Player<1>) -> bool {
        union(player.holding[4]).any()
    }

    /// Tries every four and every block, with no short cut.
    fn wins_by_fours(board: &Board, fours: i32) -> bool {
        let wins_after = |four: Board| {
            let blocks = four.layout.gaps(&four.theirs.holding[4], four.empty);
            blocks.any()
                && !has_four(&four.mine)
                && blocks
                    .squares()
                    .all(|at| wins_by_fours(&four.after(at), fours - 1))
        };
        has_four(&board.mine)
            || fours > 0
                && board
                    .empty
                    .squares()
                    .any(|square| wins_after(board.after(square)))
    }

    /// Checks the threat against the side to move, and gives its length.
    fn check_threat(board: &Board) -> Option<i32> {
        let chain = board.chain_of_fours(&board.theirs, &board.mine)?;
        for square in (board.empty & !chain.weak_spots).squares() {
            let ignored = board.after(square);
            assert!(has_four(&ignored.theirs) || wins_by_fours(&ignored, chain.plies / 2));
        }
        Some(chain.plies)
    }

    #[test]
    fn a_chain_wins_unless_the_defender_takes_a_weak_spot_or_makes_a_four() {
        let mut random = ChaCha8Rng::seed_from_u64(0);
        let mut long_chains = 0;
        for exact_five in ["false", "true"].repeat(400) {
            let mut rules = Rules::default();
            rules.set_option("exact_five", exact_five).unwrap();
            let mut board = Board::new(&rules, rules.start().unwrap().as_ref());
            while board.empty.any() && !has_four(&board.theirs) {
                long_chains += u32::from(check_threat(&board).is_some_and(|plies| plies >= 7));
                board = board.after(*board.moves().choose(&mut random).unwrap());
            }
        }
        assert!(long_chains > 100, "only {long_chains} chains were long");
    }
}
