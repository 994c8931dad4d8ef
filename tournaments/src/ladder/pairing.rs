//! Whose turn it is, and whom they play.

use std::hash::Hash;

use referee_protocols::{BySide, Side};

use super::{Ladder, Meetings, Owner, Pairing, SETTLED_MARGIN, Shares};

/// An upload is new until it has this many games. Its owner may then get ahead of the others by the
/// time of that many, and no further however often they upload.
const NEW_GAMES: u32 = 12;
/// An upload that has this many games asks for no more.
const MAX_GAMES: u32 = 250;
/// Each result should choose the next opponent, and one slow program must not fill the cores.
const MAX_ASKING: u32 = 2;
const MAX_PLAYING: u32 = 4;
/// A game that tells less is not worth playing: the favourite takes about 98% of the points.
const MIN_INFORMATION: f64 = 0.08;
/// What the opponent learns counts at most this many times what the player does.
const MAX_OPPONENTS_GAIN: f64 = 4.0;

/// An opponent, and the side on which to meet it.
type Choice = (usize, Side);

/// No game that the player needs can start until one ends.
struct Busy;

impl<Id: Copy + Eq + Hash> Ladder<Id> {
    /// None if no game should start now.
    pub fn next_game(&mut self) -> Option<Pairing<Id>> {
        let pairing = self.choose();
        if pairing.is_some() || self.playing > 0 {
            return pairing;
        }
        // The fit may show that some need more games after all.
        if !self.ratings.is_fitted() {
            self.fit();
            return self.next_game();
        }
        self.shares = Shares::default();
        None
    }

    fn choose(&mut self) -> Option<Pairing<Id>> {
        let usual = self.usual_seconds();
        let mut askers: Vec<(f64, usize, Owner)> = (self.field.iter())
            .filter(|&&(number, _)| !self.players[number].is_settled)
            .filter_map(|&(number, owner)| {
                let is_new = self.players[number].games < NEW_GAMES;
                let head_start = if is_new { head_start(usual) } else { 0.0 };
                Some((self.shares.used(owner?) - head_start, number, owner?))
            })
            .collect();
        askers.sort_by(|a, b| {
            let games = |number: usize| self.players[number].games + self.players[number].playing;
            a.0.total_cmp(&b.0)
                .then_with(|| games(a.1).cmp(&games(b.1)))
        });
        for &(_, number, owner) in &askers {
            match self.opponent_for(number, owner, usual) {
                Ok(Some(choice)) => {
                    // One who cannot use more cores must not hold the others' debts open.
                    let can_ask = |asker: &&(f64, usize, Owner)| {
                        let player = &self.players[asker.1];
                        player.asking < MAX_ASKING && !player.is_settled && self.is_unsure(asker.1)
                    };
                    let waiting: Vec<Owner> = askers.iter().filter(can_ask).map(|a| a.2).collect();
                    self.shares.note_waiting(waiting.into_iter().chain([owner]));
                    return Some(self.start(number, owner, choice, usual));
                }
                Ok(None) => self.players[number].is_settled = true,
                Err(Busy) => {}
            }
        }
        None
    }

    /// None if the player needs no more games.
    fn opponent_for(
        &self,
        player: usize,
        owner: Owner,
        usual: f64,
    ) -> Result<Option<Choice>, Busy> {
        if self.players[player].asking >= MAX_ASKING {
            return Err(Busy);
        }
        if let Some(baseline) = self.unmet_baseline(player, 0) {
            return Ok(Some(baseline));
        }
        let best = match self.is_unsure(player) {
            true => self.best_opponent(player, owner, usual)?,
            false => None,
        };
        Ok(best.or_else(|| self.unmet_baseline(player, 1)))
    }

    fn is_unsure(&self, player: usize) -> bool {
        self.ratings.of(player).margin() > SETTLED_MARGIN && self.players[player].games < MAX_GAMES
    }

    /// A baseline that the player has met on at most `sides` sides, and a side that is left.
    fn unmet_baseline(&self, player: usize, sides: usize) -> Option<Choice> {
        let baselines = self.field.iter().filter(|(_, owner)| owner.is_none());
        baselines.enumerate().find_map(|(place, &(baseline, _))| {
            let mut order = Side::BOTH;
            order.rotate_left((place + player) % 2);
            let mut left = (order.into_iter())
                .filter(|&side| self.meetings(player, (baseline, side)).have_not_begun());
            let side = left.next()?;
            (1 - left.count() <= sides).then_some((baseline, side))
        })
    }

    /// The most information for the time. An opponent that needs games too counts for more, the
    /// less is known of it, unless it has had its share. One that the player has met counts for
    /// less, since a rating should rest on many.
    fn best_opponent(
        &self,
        player: usize,
        owner: Owner,
        usual: f64,
    ) -> Result<Option<Choice>, Busy> {
        let seconds = |number: usize| self.players[number].seconds.unwrap_or(usual).max(usual);
        let variance = |number: usize| self.ratings.of(number).variance;
        let fair_share = self.shares.used(owner) + head_start(usual);
        let (mut best, mut best_value, mut is_any_busy) = (None, 0.0, false);
        for &(opponent, its_owner) in self.field.iter().filter(|other| other.1 != Some(owner)) {
            let gain = match its_owner.filter(|_| self.is_unsure(opponent)) {
                Some(other) if self.shares.used(other) > fair_share => 0.25,
                Some(_) => 1.0 + (variance(opponent) / variance(player)).min(MAX_OPPONENTS_GAIN),
                None => 1.0,
            };
            let weight = gain / (seconds(player) + seconds(opponent));
            for side in Side::BOTH {
                let information = self
                    .ratings
                    .information(player, opponent, side == Side::First);
                if information < MIN_INFORMATION || information * weight <= best_value {
                    continue;
                }
                let met = self.meetings(player, (opponent, side));
                let other_way = self.meetings(player, (opponent, side.other()));
                let value = information * weight / f64::from(1 + 2 * met.all() + other_way.all());
                let is_full = its_owner.is_some() && self.players[opponent].playing >= MAX_PLAYING;
                if met.are_over() || value <= best_value {
                    continue;
                }
                if is_full || met.playing > 0 {
                    is_any_busy = true;
                } else {
                    (best, best_value) = (Some((opponent, side)), value);
                }
            }
        }
        if best.is_none() && is_any_busy {
            Err(Busy)
        } else {
            Ok(best)
        }
    }

    /// Each student pays for their own program's time while it needs games, and the asker for a
    /// baseline's. A settled opponent plays for others' sake, so its owner pays nothing.
    fn start(&mut self, asker: usize, owner: Owner, choice: Choice, usual: f64) -> Pairing<Id> {
        let (opponent, side) = choice;
        let payer = match self.field.iter().find(|other| other.0 == opponent) {
            Some(&(_, Some(its_owner))) => self.is_unsure(opponent).then_some(its_owner),
            _ => Some(owner),
        };
        let seats = BySide::from_fn(|seat| match seat == side {
            true => (asker, Some(owner)),
            false => (opponent, payer),
        });
        let payers = seats.map(|(number, payer)| {
            self.players[number].playing += 1;
            let expected = self.players[number].seconds.unwrap_or(usual);
            self.shares.charge(payer?, expected);
            Some((payer?, expected))
        });
        self.players[asker].asking += 1;
        self.playing += 1;
        let players = seats.map(|(number, _)| number);
        let meetings = self.meetings_mut(players);
        meetings.playing += 1;
        Pairing {
            number: meetings.all(),
            players: players.map(|number| self.players[number].id),
            asker: side,
            payers,
        }
    }

    /// The median time for which a player of the field holds a core in a game.
    fn usual_seconds(&self) -> f64 {
        let known = (self.field.iter()).filter_map(|&(number, _)| self.players[number].seconds);
        let mut known: Vec<f64> = known.collect();
        match known.len() {
            0 => 1.0,
            length => known
                .select_nth_unstable_by(length / 2, f64::total_cmp)
                .1
                .max(0.001),
        }
    }

    fn meetings(&self, player: usize, (opponent, side): Choice) -> Meetings {
        let key = match side {
            Side::First => (player as u32, opponent as u32),
            Side::Second => (opponent as u32, player as u32),
        };
        self.meetings.get(&key).copied().unwrap_or_default()
    }
}

/// The time of [`NEW_GAMES`] games, if a player holds the core for `usual` in each.
fn head_start(usual: f64) -> f64 {
    f64::from(NEW_GAMES) * 2.0 * usual
}

impl Meetings {
    fn all(self) -> u32 {
        u32::from(self.distinct) + u32::from(self.repeats) + u32::from(self.playing)
    }

    fn have_not_begun(self) -> bool {
        self.all() == 0 && !self.is_skipped
    }

    /// Whether more games would only repeat, or cannot be played.
    fn are_over(self) -> bool {
        self.is_skipped || (self.repeats > 0 && self.repeats >= self.distinct)
    }
}
