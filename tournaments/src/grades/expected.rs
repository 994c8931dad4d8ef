//! The expected share: the share of the points that a program would take against the whole class.
//!
//! Against each engine that it met, that is the share that it took. Against each of the others it
//! is what one rating fit of all the games predicts. So a full round robin gives the plain share.

use std::collections::{HashMap, HashSet};

use referee_protocols::Outcome;

use super::odds::Odds;
use super::scorecard::{self, Scorecards};
use crate::formats::{Tally, round_points};
use crate::roster::Scoring;
use crate::schedule::Tournament;
use crate::standings::ratings::{Fit, RatedGame, Z_95};

/// The ratings of every engine that has a result, with identical submissions as one player.
pub(super) struct ClassFit<'a> {
    cards: &'a Scorecards<'a>,
    scoring: &'a Scoring,
    /// The names of each player's engines.
    players: Vec<Vec<&'a str>>,
    /// Each engine's place in `players`. One that never moved has none.
    class: Vec<(&'a str, Option<usize>)>,
    games: Vec<RatedGame>,
    fit: Fit,
    odds: Odds,
}

/// Shares are from 0 to 1.
#[derive(Clone, Copy)]
pub(super) struct Expectation {
    pub(super) share: f64,
    /// The ends of the 95% interval.
    pub(super) interval: [f64; 2],
}

impl<'a> ClassFit<'a> {
    pub(super) fn of(tournament: &'a Tournament, cards: &'a Scorecards<'a>) -> ClassFit<'a> {
        let mut players: Vec<Vec<&str>> = Vec::new();
        let mut by_program = HashMap::new();
        let mut class = Vec::new();
        for (&name, card) in cards.iter().filter(|(_, card)| card.total.games > 0) {
            let player = (!card.never_moved).then(|| {
                let new = players.len();
                let player =
                    (card.program).map_or(new, |program| *by_program.entry(program).or_insert(new));
                players.resize(new.max(player + 1), Vec::new());
                players[player].push(name);
                player
            });
            class.push((name, player));
        }
        let games = rated_games(tournament, &class);
        let fit = Fit::of(players.len(), &games);
        let scoring = &tournament.roster.scoring;
        let odds = Odds::of(&fit, scoring);
        ClassFit {
            cards,
            scoring,
            players,
            class,
            games,
            fit,
            odds,
        }
    }

    /// Every engine with a result.
    pub(super) fn names(&self) -> impl Iterator<Item = &'a str> {
        self.class.iter().map(|&(name, _)| name)
    }

    /// The odds, and for each of [`names`](ClassFit::names) a rating unless it never moved, such
    /// that the class is spread as widely as it probably is. After few games the fitted ratings lie
    /// much further apart than the true ones, so this fits again from a typical `spread`.
    pub(super) fn likely_class(&self, spread: f64) -> (Odds, Vec<Option<f64>>) {
        let fit = Fit::with_prior(self.players.len(), &self.games, spread);
        let players = 0..self.players.len();
        let shown: f64 = players
            .clone()
            .map(|player| fit.rating(player).powi(2))
            .sum();
        let unknown: f64 = players
            .map(|player| (fit.margin(player) / Z_95).powi(2))
            .sum();
        let stretch = (1.0 + unknown / shown.max(1.0)).sqrt();
        let ratings = (self.class.iter()).map(|&(_, player)| Some(fit.rating(player?) * stretch));
        (Odds::of(&fit, self.scoring), ratings.collect())
    }

    /// The engines that are one player with this one, itself included.
    pub(super) fn identical_to(&self, name: &str) -> &[&'a str] {
        let player = self.players.iter().find(|names| names.contains(&name));
        player.map_or(&[], Vec::as_slice)
    }

    /// For every engine that has moved.
    pub(super) fn expectations(&self) -> HashMap<&'a str, Expectation> {
        let mut all = HashMap::new();
        for (player, names) in self.players.iter().enumerate() {
            let expectation = self.expectation(player);
            all.extend(names.iter().map(|&name| (name, expectation)));
        }
        all
    }

    fn expectation(&self, player: usize) -> Expectation {
        let names = &self.players[player];
        // Its games against its own copies are kept as one tally.
        let mut met: HashMap<&str, Tally> = HashMap::new();
        let key = |opponent| {
            if names.contains(&opponent) {
                names[0]
            } else {
                opponent
            }
        };
        for (&opponent, tally) in names.iter().flat_map(|name| &self.cards[name].against) {
            met.entry(key(opponent)).or_default().add(tally);
        }

        let weight = 1.0 / (self.class.len() - 1).max(1) as f64;
        let (mut share, mut fitted) = (0.0, 0.0);
        let mut gradient = vec![0.0; self.players.len()];
        for &(name, other) in self.class.iter().filter(|&&(name, _)| name != names[0]) {
            let predicted = other.map_or(1.0, |other| {
                let lead = self.fit.rating(player) - self.fit.rating(other);
                let slope = weight * self.odds.slope(lead);
                gradient[player] += slope;
                gradient[other] -= slope;
                self.odds.share(lead)
            });
            let taken = met
                .get(key(name))
                .map(|tally| scorecard::share(tally, self.scoring));
            share += weight * taken.unwrap_or(predicted);
            fitted += weight * predicted;
        }
        let share = round_points(share).clamp(0.0, 1.0);
        let variance_per_unit = self.fit.variance(&gradient) / (fitted * (1.0 - fitted)).max(1e-9);
        Expectation {
            share,
            interval: wilson_interval(share, variance_per_unit),
        }
    }
}

/// The games between different players that both moved, with a repeated game counted once.
fn rated_games(tournament: &Tournament, class: &[(&str, Option<usize>)]) -> Vec<RatedGame> {
    let players: HashMap<&str, Option<usize>> = class.iter().copied().collect();
    let player = |name: &str| players.get(name).copied().flatten();
    let mut seen = HashSet::new();
    let rated = tournament.counted().filter_map(|game| {
        let names = &game.fixture.names;
        let (first, second) = (player(&names.first)?, player(&names.second)?);
        let result = game
            .result()
            .filter(|&result| result != Outcome::BothLose)?;
        (first != second && seen.insert((first, second, game.fingerprint()))).then_some(RatedGame {
            first,
            second,
            result,
        })
    });
    rated.collect()
}

/// The 95% interval for a share `p` whose variance is `k · p · (1 − p)`. Unlike a symmetric one, it
/// stays within 0 to 1 and keeps some width at both ends.
fn wilson_interval(p: f64, k: f64) -> [f64; 2] {
    let z2k = Z_95 * Z_95 * k.max(0.0);
    let half_width = (z2k * p * (1.0 - p) + z2k * z2k / 4.0).sqrt();
    [-half_width, half_width].map(|offset| ((p + z2k / 2.0 + offset) / (1.0 + z2k)).clamp(0.0, 1.0))
}
