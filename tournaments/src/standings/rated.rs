//! The ratings in the standings, and the distinct games that they rest on.

use std::collections::{HashMap, HashSet};

use referee_protocols::{Outcome, Side};
use serde::Serialize;

use super::Entry;
use super::ratings::{Fit, RatedGame};
use crate::formats::{Format, Stage};
use crate::roster::Roster;
use crate::schedule::{GameView, Tournament};

/// In whole Elo points, with the mean at 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Rating {
    pub elo: i32,
    /// The ends of the 95% interval.
    pub low: i32,
    pub high: i32,
    /// Whether the games show that it differs from the next engine in the standings, if that one
    /// has a rating.
    pub told_from_next: Option<bool>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct RatingFit {
    /// The distinct games that somebody won or drew.
    pub games: usize,
    pub first_move_advantage: i32,
    pub draw_margin: i32,
}

/// Deterministic engines play one game again and again, which is no more evidence than playing it
/// once.
pub(super) fn distinct<'a>(tournament: &'a Tournament) -> Vec<&'a GameView<'a>> {
    let mut seen = HashSet::new();
    tournament
        .counted()
        .filter(|game| seen.insert((&game.fixture.names, game.fingerprint())))
        .collect()
}

/// Ratings add something to the points if they separate most neighbours; or if engines met
/// different opponents, and the games place at least a quarter of them above or below the mean.
pub(super) fn are_informative(entries: &[Entry], roster: &Roster) -> bool {
    let ratings = || entries.iter().filter_map(|entry| entry.rating);
    let neighbours = || ratings().filter_map(|rating| rating.told_from_next);
    let separates_most =
        2 * neighbours().filter(|&is_apart| is_apart).count() > neighbours().count();

    let has_same_opponents = |stage: &Stage| {
        matches!(stage.format, Format::RoundRobin | Format::Gauntlet)
            && stage.advance.is_none()
            && (stage.opponents).is_none_or(|opponents| opponents as usize + 1 >= entries.len())
    };
    let off_mean = ratings()
        .filter(|rating| rating.low > 0 || rating.high < 0)
        .count();
    let compares_more = !roster.stages.iter().all(has_same_opponents)
        && off_mean > 0
        && 4 * off_mean >= ratings().count();
    separates_most || compares_more
}

/// Fills in the ratings of `entries`, which are in their final order and under their real names.
pub(super) fn rate(entries: &mut [Entry], distinct: &[&GameView]) -> Option<RatingFit> {
    let mut numbers: HashMap<&str, usize> = HashMap::new();
    let mut games = Vec::new();
    // Beating a program that never moved says nothing about an engine's strength.
    let unrated: HashSet<&str> = (entries.iter().filter(|entry| entry.never_moved))
        .map(|entry| entry.name.as_str())
        .collect();
    let is_rated = |game: &&&GameView| {
        (Side::BOTH.iter()).all(|&side| !unrated.contains(game.fixture.names[side].as_str()))
    };
    for game in distinct.iter().filter(is_rated) {
        let Some(result) = game.result().filter(|&result| result != Outcome::BothLose) else {
            continue;
        };
        let players = game.fixture.names.as_ref().map(|name| {
            let next = numbers.len();
            *numbers.entry(name).or_insert(next)
        });
        games.push(RatedGame {
            first: players.first,
            second: players.second,
            result,
        });
    }
    if games.is_empty() {
        return None;
    }
    let fit = Fit::of(numbers.len(), &games);
    let whole = |elo: f64| elo.round() as i32;
    let mut next = None;
    for entry in entries.iter_mut().rev() {
        let number = numbers.get(entry.name.as_str()).copied();
        entry.rating = number.map(|number| {
            let (elo, margin) = (whole(fit.rating(number)), whole(fit.margin(number)));
            let told_from_next = next.map(|next| fit.tells_apart(number, next));
            Rating {
                elo,
                low: elo - margin,
                high: elo + margin,
                told_from_next,
            }
        });
        next = number;
    }
    let (first_move_advantage, draw_margin) =
        (whole(fit.first_move_advantage()), whole(fit.draw_margin()));
    Some(RatingFit {
        games: games.len(),
        first_move_advantage,
        draw_margin,
    })
}
