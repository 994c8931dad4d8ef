//! The arena's ladder: which practice game to play next, and the ratings that follow.
//!
//! An upload plays each baseline once, and then the opponents that tell most about its rating for
//! the time that they take. It asks for games until its rating is settled, and then plays each
//! baseline from the other side. Nothing here reads a clock or draws a random number.

mod pairing;
mod ratings;
mod shares;

use std::collections::{HashMap, HashSet};
use std::hash::Hash;

use referee_protocols::{BySide, Outcome, Side};

pub use shares::Shares;

use crate::digest::Digest;
use crate::journal::GameRecord;
use crate::standings::ratings::RatedGame;
use ratings::{Estimate, Ratings};

/// A rating is settled when its 95% interval reaches no further than this, in Elo points.
pub const SETTLED_MARGIN: f64 = 70.0;

/// `Id` names a player: one upload, or one version of a baseline.
pub struct Ladder<Id> {
    numbers: HashMap<Id, usize>,
    players: Vec<Player<Id>>,
    /// The players that may be paired, each with its owner. A baseline has none.
    field: Vec<(usize, Option<Owner>)>,
    ratings: Ratings,
    /// By the first player and the second.
    meetings: HashMap<(u32, u32), Meetings>,
    /// The players and the fingerprint of every game.
    games_seen: HashSet<(u32, u32, u64)>,
    shares: Shares<Owner>,
    playing: usize,
    fits: usize,
}

/// A student or a team.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Owner(pub i64);

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rating {
    pub elo: f64,
    /// Half of the 95% interval.
    pub margin: f64,
    pub games: u32,
    /// It asks for no more games. Others may still choose it as their opponent.
    pub is_settled: bool,
}

/// A game in progress. Give it back to [`Ladder::finish`] or [`Ladder::cancel`].
#[derive(Clone, Debug)]
pub struct Pairing<Id> {
    pub players: BySide<Id>,
    /// From 1, among the games of these two on these sides.
    pub number: u32,
    /// The side whose turn it was.
    asker: Side,
    /// Who pays for each side's time, and what they paid in advance.
    payers: BySide<Option<(Owner, f64)>>,
}

/// All that the ladder keeps of a game.
#[derive(Clone, Copy, Debug)]
pub struct GameResult {
    pub outcome: Outcome,
    /// See [`fingerprint`].
    pub fingerprint: u64,
}

struct Player<Id> {
    id: Id,
    games: u32,
    /// The games in progress, and those of them that it asked for.
    playing: u32,
    asking: u32,
    /// How long it has lately held a core in a game.
    seconds: Option<f64>,
    /// It was last found to need no game, and neither the field nor the fit has changed since.
    is_settled: bool,
}

#[derive(Clone, Copy, Default)]
struct Meetings {
    distinct: u16,
    repeats: u16,
    playing: u16,
    is_skipped: bool,
}

/// The same for games with the same moves and result, in every release.
pub fn fingerprint(record: &GameRecord) -> u64 {
    let moves = record.fixture.opening.iter().cloned().chain(record.moves());
    let words = moves.map(|played| played.to_string());
    Digest::of(words.chain([record.verdict.result.to_string()])).0
}

impl<Id: Copy + Eq + Hash> Ladder<Id> {
    /// Goes on from the games so far. The `saved` ratings, each with its margin, keep the scale
    /// where it was.
    pub fn resume(
        saved: impl IntoIterator<Item = (Id, f64, f64)>,
        games: impl IntoIterator<Item = (BySide<Id>, GameResult)>,
    ) -> Ladder<Id> {
        let mut ladder = Ladder {
            numbers: HashMap::new(),
            players: Vec::new(),
            field: Vec::new(),
            ratings: Ratings::default(),
            meetings: HashMap::new(),
            games_seen: HashSet::new(),
            shares: Shares::default(),
            playing: 0,
            fits: 0,
        };
        for (id, elo, margin) in saved {
            ladder.number_of(id, Some(Estimate::with_margin(elo, margin)));
        }
        for (players, result) in games {
            let players = players.map(|id| ladder.number_of(id, None));
            if let Some(game) = ladder.count(players, result) {
                ladder.ratings.add_past_game(game);
            }
        }
        if !ladder.ratings.is_fitted() {
            ladder.fit();
        }
        ladder
    }

    /// Says who may play from now on. The others keep their ratings.
    pub fn set_field(&mut self, field: impl IntoIterator<Item = (Id, Option<Owner>)>) {
        let field = field.into_iter();
        let field: Vec<_> = field
            .map(|(id, owner)| (self.number_of(id, None), owner))
            .collect();
        if field != self.field {
            self.field = field;
            self.reconsider();
        }
    }

    /// `seconds` is how long each side held the core.
    pub fn finish(&mut self, pairing: Pairing<Id>, result: GameResult, seconds: BySide<f64>) {
        let players = self.end(&pairing, seconds);
        for side in Side::BOTH {
            let usual = &mut self.players[players[side]].seconds;
            *usual = Some(usual.map_or(seconds[side], |usual| 0.75 * usual + 0.25 * seconds[side]));
        }
        if let Some(game) = self.count(players, result) {
            self.ratings.add_game(game);
        }
        if self.ratings.is_fit_due() {
            self.fit();
        }
    }

    /// For a game that has no result. It costs nobody anything.
    pub fn cancel(&mut self, pairing: Pairing<Id>) {
        self.end(&pairing, BySide::default());
    }

    /// For a game that cannot be played. These two do not meet on these sides again, until
    /// [`retry_skipped`](Ladder::retry_skipped).
    pub fn skip(&mut self, pairing: Pairing<Id>) {
        let players = self.end(&pairing, BySide::default());
        self.meetings_mut(players).is_skipped = true;
    }

    pub fn retry_skipped(&mut self) {
        for meetings in self.meetings.values_mut() {
            meetings.is_skipped = false;
        }
        self.reconsider();
    }

    /// Of every player who has played.
    pub fn ratings(&self) -> impl Iterator<Item = (Id, Rating)> {
        let mut is_in_field = vec![false; self.players.len()];
        for &(number, owner) in &self.field {
            is_in_field[number] = owner.is_some();
        }
        let players = self.players.iter().enumerate();
        players
            .filter(|(_, player)| player.games > 0)
            .map(move |(number, player)| {
                let estimate = self.ratings.of(number);
                let is_known = estimate.margin() <= SETTLED_MARGIN;
                let rating = Rating {
                    elo: estimate.elo,
                    margin: estimate.margin(),
                    games: player.games,
                    is_settled: player.is_settled || is_known || !is_in_field[number],
                };
                (player.id, rating)
            })
    }

    /// Rises when all the ratings have been fitted again, which is the time to save them.
    pub fn fits(&self) -> usize {
        self.fits
    }

    fn number_of(&mut self, id: Id, saved: Option<Estimate>) -> usize {
        *self.numbers.entry(id).or_insert_with(|| {
            self.ratings.add_player(saved);
            self.players.push(Player {
                id,
                games: 0,
                playing: 0,
                asking: 0,
                seconds: None,
                is_settled: false,
            });
            self.players.len() - 1
        })
    }

    /// Gives the game back if it is evidence: a repeat is not, and nor is one that both lost.
    fn count(&mut self, players: BySide<usize>, result: GameResult) -> Option<RatedGame> {
        let BySide { first, second } = players;
        self.players[first].games += 1;
        self.players[second].games += 1;
        let is_new = (self.games_seen).insert((first as u32, second as u32, result.fingerprint))
            && result.outcome != Outcome::BothLose;
        let meetings = self.meetings_mut(players);
        let tally = if is_new {
            &mut meetings.distinct
        } else {
            &mut meetings.repeats
        };
        *tally = tally.saturating_add(1);
        is_new.then_some(RatedGame {
            first,
            second,
            result: result.outcome,
        })
    }

    fn end(&mut self, pairing: &Pairing<Id>, seconds: BySide<f64>) -> BySide<usize> {
        let players = pairing.players.map(|id| self.numbers[&id]);
        self.playing -= 1;
        self.meetings_mut(players).playing -= 1;
        self.players[players[pairing.asker]].asking -= 1;
        for side in Side::BOTH {
            let player = &mut self.players[players[side]];
            (player.playing, player.is_settled) = (player.playing - 1, false);
            if let Some((owner, paid)) = pairing.payers[side] {
                self.shares.charge(owner, seconds[side] - paid);
            }
        }
        players
    }

    fn meetings_mut(&mut self, BySide { first, second }: BySide<usize>) -> &mut Meetings {
        self.meetings
            .entry((first as u32, second as u32))
            .or_default()
    }

    fn fit(&mut self) {
        self.ratings.fit();
        self.fits += 1;
        self.reconsider();
    }

    fn reconsider(&mut self) {
        for &(number, _) in &self.field {
            self.players[number].is_settled = false;
        }
    }
}
