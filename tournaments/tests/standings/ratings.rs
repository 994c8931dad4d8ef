//! Ratings, against an independent fit and against simulated tournaments whose truth is known.

use std::f64::consts::TAU;
use std::sync::Arc;

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use referee_protocols::Outcome;
use referee_tournaments::roster::{Roster, Stage};
use referee_tournaments::standings::ratings::{Fit, RatedGame};

use crate::class::*;

/// Round robins among engines whose true ratings are normal with deviation `spread`.
#[derive(Clone, Copy, Debug)]
struct World {
    engines: usize,
    games: usize,
    spread: f64,
    advantage: f64,
    draw_margin: f64,
}

impl World {
    /// The true ratings, with their mean at 0, and the fit.
    fn tournament(self, random: &mut ChaCha8Rng) -> (Vec<f64>, Fit) {
        let mut normal = || {
            (-2.0 * (1.0 - random.random::<f64>()).ln()).sqrt()
                * (TAU * random.random::<f64>()).cos()
        };
        let truth: Vec<f64> = (0..self.engines).map(|_| normal() * self.spread).collect();
        let mean = truth.iter().sum::<f64>() / self.engines as f64;
        let chance = |elo: f64| 1.0 / (1.0 + 10f64.powf(-elo / 400.0));
        let pairs = (0..self.engines)
            .flat_map(|a| (0..self.engines).map(move |b| (a, b)))
            .filter(|(a, b)| a != b);
        let games = pairs
            .flat_map(|pair| vec![pair; self.games / 2])
            .map(|(first, second)| {
                let lead = truth[first] - truth[second] + self.advantage;
                let result = match random.random::<f64>() {
                    roll if roll < chance(lead - self.draw_margin) => Outcome::FirstWins,
                    roll if 1.0 - roll < chance(-lead - self.draw_margin) => Outcome::SecondWins,
                    _ => Outcome::Draw,
                };
                RatedGame {
                    first,
                    second,
                    result,
                }
            });
        let fit = Fit::of(self.engines, &games.collect::<Vec<_>>());
        (truth.iter().map(|rating| rating - mean).collect(), fit)
    }

    /// The share of about 3,000 intervals that hold the truth.
    fn coverage(self) -> f64 {
        let mut random = ChaCha8Rng::seed_from_u64(1);
        let tournaments = 3000 / self.engines;
        let held = (0..tournaments).map(|_| {
            let (truth, fit) = self.tournament(&mut random);
            (0..self.engines)
                .filter(|&engine| (fit.rating(engine) - truth[engine]).abs() <= fit.margin(engine))
                .count()
        });
        held.sum::<usize>() as f64 / (tournaments * self.engines) as f64
    }
}

/// `cargo test -p referee-tournaments --test standings intervals -- --nocapture` prints the
/// figures.
#[test]
fn the_intervals_hold_the_truth_93_to_97_times_in_100() {
    let mut shares = Vec::new();
    for (engines, games) in [(6, 2), (6, 20), (20, 2)] {
        for (spread, advantage, draw_margin) in [
            (100.0, 30.0, 200.0),
            (200.0, 50.0, 0.0),
            (400.0, 80.0, 100.0),
            (600.0, 50.0, 0.0),
        ] {
            let world = World {
                engines,
                games,
                spread,
                advantage,
                draw_margin,
            };
            shares.push(world.coverage());
            println!("{:.1}% in {world:?}", shares[shares.len() - 1] * 100.0);
        }
    }
    assert!(
        shares.iter().all(|share| (0.93..=0.97).contains(share)),
        "{shares:?}"
    );
}

#[test]
fn the_advantage_and_the_draw_margin_are_found() {
    let world = World {
        engines: 10,
        games: 200,
        spread: 150.0,
        advantage: 60.0,
        draw_margin: 120.0,
    };
    let (_, fit) = world.tournament(&mut ChaCha8Rng::seed_from_u64(1));
    assert!(
        (fit.first_move_advantage() - 60.0).abs() < 10.0
            && (fit.draw_margin() - 120.0).abs() < 10.0
    );
}

/// Each win is played once from each side and nothing is drawn, so A = D = 0 and the models
/// coincide.
#[test]
fn ratings_match_choix() {
    let wins = [
        [0, 3, 2, 4, 1],
        [1, 0, 2, 3, 0],
        [2, 1, 0, 2, 3],
        [0, 1, 1, 0, 2],
        [0; 5],
    ];
    let mut games = Vec::new();
    for (winner, loser) in (0..5).flat_map(|a| (0..5).map(move |b| (a, b))) {
        let first = RatedGame {
            first: winner,
            second: loser,
            result: Outcome::FirstWins,
        };
        let second = RatedGame {
            first: loser,
            second: winner,
            result: Outcome::SecondWins,
        };
        games.extend([first, second].repeat(wins[winner][loser]));
    }
    let fit = Fit::with_prior(5, &games, 500.0);
    // From choix 0.4.1: opt_pairwise(5, wins, alpha=1 / (2 * (500 / elo)**2)) * elo, with elo = 400
    // / ln 10.
    let choix = [281.71, 157.89, 147.93, -53.54, -533.99];
    for (engine, expected) in choix.into_iter().enumerate() {
        assert!(
            (fit.rating(engine) - expected).abs() < 0.05,
            "{} is not {expected}",
            fit.rating(engine)
        );
    }
}

#[test]
fn perfect_scores_and_nothing_but_draws_stay_finite() {
    for result in [Outcome::FirstWins, Outcome::Draw] {
        for repeats in [1, 100_000] {
            let fit = Fit::of(
                2,
                &vec![
                    RatedGame {
                        first: 0,
                        second: 1,
                        result
                    };
                    repeats
                ],
            );
            let figures = [
                fit.rating(0),
                fit.margin(0),
                fit.first_move_advantage(),
                fit.draw_margin(),
            ];
            assert!(
                figures.iter().all(|figure| figure.abs() < 3000.0),
                "{figures:?}"
            );
            assert_eq!(fit.rating(0) > 1.0, result == Outcome::FirstWins);
        }
    }
}

#[test]
fn the_standings_say_which_neighbours_cannot_be_told_apart() {
    let mut class = Class::new(Roster {
        stages: vec![Stage {
            games: 40,
            ..Stage::default()
        }],
        ..named(&["a", "b", "c"])
    });
    class.run_with(false, usize::MAX, |fixture, settings| {
        let mut record = played_out(fixture, settings);
        Arc::make_mut(&mut record.verdict).result = if is_in("c", fixture) {
            by_name(fixture)
        } else {
            Outcome::FirstWins
        };
        record
    });
    let standings = class.standings();
    let told: Vec<_> = standings
        .entries
        .iter()
        .map(|entry| entry.rating.unwrap().told_from_next)
        .collect();
    assert_eq!(told, [Some(false), Some(true), None]);
    assert!(
        standings
            .describe_ratings()
            .unwrap()
            .ends_with("These neighbours cannot be told apart: a and b.")
    );
}
