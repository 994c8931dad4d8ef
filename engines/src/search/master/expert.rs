//! What `master` needs to know about a game, beyond what the textbook search does.

use crate::search::{Node, Score};

/// A position that `master` can search.
///
/// Its wins score `WIN` less a measure, under 1000, of how late in the game they come.
pub trait Expert: Node {
    /// The moves that may meet a threat.
    type Defences: Copy;

    const STYLE: Style;

    /// A hash of the position.
    fn key(&self) -> u64;

    /// A number below 4096 by which a move is remembered. Moves that share one are merely tried in
    /// a worse order.
    fn code(played: Self::Move) -> u16;

    fn outlook(&self) -> Outlook<Self>;

    /// Calls `found` with each move worth searching and how promising it is. No move left out may
    /// be better than all these.
    fn candidates(
        &self,
        defences: Option<Self::Defences>,
        depth: i32,
        found: impl FnMut(Self::Move, i32),
    );

    /// A move that is known to be as good as any, so that no search is needed.
    fn book_move(&self) -> Option<Self::Move> {
        None
    }

    /// The position with the other side to move, in a game where having the move does no harm.
    fn after_pass(&self) -> Option<Self> {
        None
    }

    /// Whether the end is likely to come in about so many plies. Only for a game that is lost by
    /// having no move.
    fn may_end_within(&self, _plies: i32) -> bool {
        false
    }

    /// In an endgame, a measure of the choice that the side to move has, which is 0 only if it has
    /// no move.
    fn reply_count(&self) -> i32 {
        self.moves().len() as i32
    }
}

/// What can be told about a position without searching it.
pub enum Outlook<N: Expert> {
    /// The result with best play is certain.
    Decided(Score),
    /// Every other move loses.
    Forced(N::Move),
    Open(Prospects<N>),
}

/// What is known of a position that needs searching.
pub struct Prospects<N: Expert> {
    pub(crate) estimate: Score,
    /// The true score is certain to lie between these.
    pub(crate) floor: Score,
    pub(crate) ceiling: Score,
    /// Given if the opponent threatens to win, so that every other move loses.
    pub(crate) defences: Option<N::Defences>,
}

/// How much the search prunes in a game.
pub struct Style {
    /// How much less deeply late moves are searched, in hundredths.
    pub(crate) reduction: i32,
    /// The most that one ply is expected to change an estimate by.
    pub(crate) margin: Score,
    /// How many moves are tried for each ply of depth left, if not all.
    pub(crate) width: Option<i32>,
}
