//! What `master` knows about Konane.

use super::{DIRECTIONS, Jump, Konane};
use crate::analysis::Provable;
use crate::games::bits::Bits;
use crate::search::master::{Expert, Outlook, PLY, Prospects, Style};
use crate::search::{Node, Score, WIN};

/// What each of [`Konane::features`] is worth.
const WEIGHTS: [Score; FEATURES] = [400, 540, 900, 280, -520, -1120, 660, 920];
const FEATURES: usize = 8;
/// What having the move is worth. It is a cost, since it uses up a move.
const TEMPO: Score = -830;
/// A lead means more when few moves are left, so it is divided by the number of movable pieces plus
/// this.
const DAMPING: Score = 6;
/// From this depth it pays to evaluate every move in order to sort them.
const SORTING_DEPTH: i32 = 5 * PLY;
/// About how long a game lasts, for a hundred pieces that stand next to an enemy.
const PLIES_PER_HUNDRED: i32 = 60;

/// What one side could do if it were to move.
struct Mobility<const W: usize> {
    pieces: Bits<W>,
    /// How many jumps of one hop it has, and how many of two.
    singles: i32,
    doubles: i32,
    movable: Bits<W>,
    /// The enemy pieces that it can take with a first hop.
    targets: Bits<W>,
    /// Its pieces that could hop if the square beyond a neighbour were empty.
    in_contact: Bits<W>,
}

impl<const W: usize> Konane<W> {
    #[inline(always)]
    fn mobility(&self, pieces: Bits<W>, enemies: Bits<W>) -> Mobility<W> {
        let layout = &*self.layout;
        let mut all = Mobility {
            pieces,
            singles: 0,
            doubles: 0,
            movable: Bits::NONE,
            targets: Bits::NONE,
            in_contact: Bits::NONE,
        };
        for direction in DIRECTIONS {
            let takeoffs = layout.takeoffs(direction, enemies, self.empty());
            let hoppers = pieces & takeoffs;
            all.singles += hoppers.len();
            all.doubles += (layout.ahead(hoppers, direction, 2) & takeoffs).len();
            all.movable |= hoppers;
            all.targets |= layout.ahead(hoppers, direction, 1);
            all.in_contact |= pieces & layout.takeoffs(direction, enemies, layout.squares);
        }
        all
    }

    /// A piece on the edge can be taken only along it, and one in a corner never, so their moves
    /// tend to last.
    #[inline(always)]
    fn features(&self, own: &Mobility<W>, enemy: &Mobility<W>) -> [i32; FEATURES] {
        [
            own.singles,
            own.doubles,
            (own.movable & self.layout.edge).len(),
            (own.targets & !enemy.movable).len(),
            own.in_contact.len(),
            own.pieces.len(),
            (own.pieces & self.layout.edge).len(),
            (own.pieces & self.layout.corners).len(),
        ]
    }

    /// One key for a position and its mirror images, which halves the work at the start. Later they
    /// hardly ever meet.
    #[cold]
    fn key_of_mirror_images(&self) -> u64 {
        let board = usize::from(self.layout.board);
        let mirror = |pieces: Bits<W>| {
            pieces
                .squares()
                .map(|at| at % board * board + at / board)
                .collect::<Bits<W>>()
        };
        let turn = |pieces: Bits<W>| {
            pieces
                .squares()
                .map(|at| board * board - 1 - at)
                .collect::<Bits<W>>()
        };
        let sides = [self.mine, self.theirs];
        let images = [
            sides,
            sides.map(mirror),
            sides.map(turn),
            sides.map(mirror).map(turn),
        ];
        images.into_iter().fold(u64::MAX, |least, [mine, theirs]| {
            least.min(mine.hash_with(theirs))
        })
    }

    /// A guess at the score, unless the game is lost.
    #[inline(always)]
    fn estimate(&self) -> Option<Score> {
        let (mine, theirs) = (
            self.mobility(self.mine, self.theirs),
            self.mobility(self.theirs, self.mine),
        );
        if !mine.movable.any() {
            return self.is_opening().then_some(0);
        }
        let (ours, others) = (self.features(&mine, &theirs), self.features(&theirs, &mine));
        let lead: Score = (0..FEATURES)
            .map(|at| WEIGHTS[at] * (ours[at] - others[at]))
            .sum();
        Some(
            ((TEMPO + lead) / (DAMPING + (mine.movable | theirs.movable).len()))
                .clamp(-WIN / 2, WIN / 2),
        )
    }
}

impl<const W: usize> Expert for Konane<W> {
    /// No threat in Konane narrows the choice of moves.
    type Defences = ();

    const STYLE: Style = Style {
        reduction: 70,
        margin: 45,
        width: None,
    };

    fn key(&self) -> u64 {
        if self.gaps <= 2 {
            self.key_of_mirror_images()
        } else {
            self.mine.hash_with(self.theirs)
        }
    }

    fn code(jump: Jump) -> u16 {
        jump.to << 3 | (jump.direction as u16) << 1 | u16::from(jump.hops > 1)
    }

    #[inline]
    fn outlook(&self) -> Outlook<Self> {
        match self.estimate() {
            Some(estimate) => Outlook::Open(Prospects {
                estimate,
                floor: -WIN,
                ceiling: WIN,
                defences: None,
            }),
            None => Outlook::Decided(self.gaps - WIN),
        }
    }

    fn candidates(&self, _: Option<()>, depth: i32, mut found: impl FnMut(Jump, i32)) {
        let promise = |jump| {
            self.after(jump)
                .estimate()
                .map_or(WIN, |estimate| -estimate)
        };
        self.for_each_move(|jump| {
            found(
                jump,
                if depth >= SORTING_DEPTH {
                    promise(jump)
                } else {
                    0
                },
            )
        });
    }

    fn may_end_within(&self, plies: i32) -> bool {
        let in_contact = self.mobility(self.mine, self.theirs).in_contact
            | self.mobility(self.theirs, self.mine).in_contact;
        in_contact.len() * PLIES_PER_HUNDRED <= plies * 100
    }

    #[inline]
    fn reply_count(&self) -> i32 {
        let mobility = self.mobility(self.mine, self.theirs);
        let lasting = mobility.movable & self.layout.edge;
        mobility.singles
            + mobility.doubles
            + mobility.movable.len()
            + lasting.len()
            + i32::from(self.is_opening())
    }
}

impl<const W: usize> Provable for Konane<W> {
    const LARGE_SCORE: Score = 400;
    const WINS_BY_THREATS: bool = false;

    /// Only a game that is over is decided.
    fn plies_left(&self, _: Score) -> u32 {
        0
    }
}
