//! Bitboards: sets of squares with one bit a square, so that one machine operation looks at 64
//! squares.

use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, Not, Shl, Shr};

use referee_protocols::{BySide, Position, Square};

/// A set of squares, numbered row by row from 0 at the bottom left. `W` words hold `64 * W`
/// squares.
///
/// On a board of `n`, `<< 1` moves every square one column right and `<< n` one row up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Bits<const W: usize>([u64; W]);

impl<const W: usize> Bits<W> {
    pub(super) const NONE: Self = Bits([0; W]);

    pub(super) fn only(square: usize) -> Self {
        Bits(std::array::from_fn(|word| {
            u64::from(W == 1 || word == square / 64) << (square % 64)
        }))
    }

    /// The squares of a board that pass `test`.
    pub(super) fn wherever(board: u8, test: impl Fn(Square) -> bool) -> Self {
        Square::all(board)
            .enumerate()
            .filter(|&(_, square)| test(square))
            .map(|(index, _)| index)
            .collect()
    }

    pub(super) fn pieces(position: &dyn Position) -> BySide<Self> {
        let picture = position.picture();
        BySide::from_fn(|side| {
            Self::wherever(picture.rows, |square| picture.piece(square) == Some(side))
        })
    }

    pub(super) fn any(self) -> bool {
        self.0.iter().fold(0, |all, word| all | word) != 0
    }

    pub(super) fn len(self) -> i32 {
        self.0.iter().map(|word| word.count_ones() as i32).sum()
    }

    pub(super) fn first(self) -> Option<usize> {
        let word = self.0.iter().position(|&word| word != 0)?;
        Some(64 * word + self.0[word].trailing_zeros() as usize)
    }

    pub(super) fn squares(mut self) -> impl Iterator<Item = usize> {
        std::iter::from_fn(move || {
            let square = self.first()?;
            let word = &mut self.0[square / 64];
            *word &= *word - 1;
            Some(square)
        })
    }

    /// A hash of this set and another. It stirs in each word with the SplitMix64 finaliser.
    pub(super) fn hash_with(self, other: Self) -> u64 {
        self.0
            .into_iter()
            .chain(other.0)
            .fold(0x9e37_79b9_7f4a_7c15, |hash, word| {
                let hash = hash ^ word;
                let hash = (hash ^ (hash >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
                let hash = (hash ^ (hash >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
                hash ^ (hash >> 31)
            })
    }
}

/// The square that has this number on a board.
pub(super) fn square_at(index: usize, board: u8) -> Square {
    let (index, board) = (index as i32, i32::from(board));
    Square::new(index / board + 1, index % board + 1)
}

impl<const W: usize> FromIterator<usize> for Bits<W> {
    fn from_iter<I: IntoIterator<Item = usize>>(squares: I) -> Self {
        squares
            .into_iter()
            .fold(Self::NONE, |set, square| set | Self::only(square))
    }
}

impl<const W: usize> BitAnd for Bits<W> {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Bits(std::array::from_fn(|word| self.0[word] & other.0[word]))
    }
}

impl<const W: usize> BitOr for Bits<W> {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Bits(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }
}

impl<const W: usize> BitAndAssign for Bits<W> {
    fn bitand_assign(&mut self, other: Self) {
        *self = *self & other;
    }
}

impl<const W: usize> BitOrAssign for Bits<W> {
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

/// The result has bits beyond the board, so it is only fit for masking with.
impl<const W: usize> Not for Bits<W> {
    type Output = Self;

    fn not(self) -> Self {
        Bits(self.0.map(|word| !word))
    }
}

/// Adds from 1 to 63 to the number of every square.
impl<const W: usize> Shl<usize> for Bits<W> {
    type Output = Self;

    fn shl(self, by: usize) -> Self {
        let carry = |word: usize| {
            if word > 0 {
                self.0[word - 1].wrapping_shr(by.wrapping_neg() as u32)
            } else {
                0
            }
        };
        Bits(std::array::from_fn(|word| {
            self.0[word].wrapping_shl(by as u32) | carry(word)
        }))
    }
}

/// Takes from 1 to 63 from the number of every square.
impl<const W: usize> Shr<usize> for Bits<W> {
    type Output = Self;

    fn shr(self, by: usize) -> Self {
        let carry = |word: usize| {
            self.0
                .get(word + 1)
                .map_or(0, |next| next.wrapping_shl(by.wrapping_neg() as u32))
        };
        Bits(std::array::from_fn(|word| {
            self.0[word].wrapping_shr(by as u32) | carry(word)
        }))
    }
}

/// The inverse of [`square_at`], for a square on the board.
pub(super) fn index_of(square: Square, board: u8) -> Option<usize> {
    square
        .is_on(board)
        .then(|| ((square.row - 1) * i32::from(board) + square.column - 1) as usize)
}
