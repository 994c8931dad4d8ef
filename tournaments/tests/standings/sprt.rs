//! The sequential test: its ratio, its error rates, and what it makes of a match's games.

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use referee_protocols::Outcome;
use referee_tournaments::schedule::GameView;
use referee_tournaments::standings::sprt::{Bounds, BoundsError, SequentialTest, Stop, Verdict};

use crate::class::*;
use crate::sprt_simulation::Trial;

fn bounds(text: &str) -> Bounds {
    text.parse().unwrap()
}

/// A match between `ada` and `bob` in which every game is different.
fn varied_match(games: u32) -> Class {
    let mut roster = named(&["ada", "bob"]);
    roster.stages[0].games = games;
    let mut class = Class::new(roster);
    class.run_with(false, usize::MAX, played_out);
    class
}

fn tested<'a>(text: &str, games: impl IntoIterator<Item = &'a GameView<'a>>) -> SequentialTest {
    let mut test = SequentialTest::new(bounds(text), "ada", 100);
    games.into_iter().for_each(|game| test.add(game));
    test
}

/// The values were worked out by the formulas of `LLR_logistic` in fishtest's `LLRcalc.py`, which
/// counts a score that has not been seen as a thousandth of a pair.
#[test]
fn the_ratio_is_fishtests() {
    for (text, pairs, expected) in [
        ("0,5", [120, 900, 2100, 980, 150], 3.261),
        ("-10,10", [30, 0, 45, 0, 22], -0.859),
        ("0,50", [0, 0, 0, 0, 12], 1.603),
        ("0,50", [0, 0, 9, 0, 0], -1.381),
    ] {
        let llr = bounds(text).llr(pairs);
        assert!((llr - expected).abs() < 0.01, "{llr} for {pairs:?}");
    }
}

#[test]
fn bounds_may_be_negative_and_must_be_in_order() {
    let Bounds { elo0, elo1 } = bounds("-5.5, +10");
    assert_eq!([elo0, elo1], [-5.5, 10.0]);
    for (text, error) in [
        ("10", BoundsError::Malformed),
        ("0,5,10", BoundsError::Malformed),
        ("5,5", BoundsError::OutOfOrder),
        ("0,nan", BoundsError::OutOfRange),
        ("-2000,0", BoundsError::OutOfRange),
    ] {
        assert_eq!(text.parse::<Bounds>(), Err(error), "{text}");
    }
}

#[test]
fn it_errs_at_most_6_times_in_100_and_is_shorter_than_a_fixed_test() {
    for (text, draws) in [("-80,80", 0.0), ("-60,60", 0.4)] {
        let figures = Trial {
            bounds: bounds(text),
            draws,
            first_move_advantage: 0.2,
            tests: 1500,
        }
        .run();
        let errors = figures.errors;
        let is_near = |share: &f64| (0.025..=0.06).contains(share);
        assert!(errors.iter().all(is_near), "{text}: {errors:?}");
        assert!(figures.mean_games < 0.75 * figures.fixed_games);
    }
}

#[test]
fn the_order_in_which_games_finish_changes_nothing() {
    let class = varied_match(100);
    let mut games = class.tournament().games;
    let in_order = tested("0,300", &games);
    assert!(in_order.stopped_by == Some(Stop::Verdict) && in_order.games() < 100);
    let json = |test: &SequentialTest| serde_json::to_string(test).unwrap();
    for seed in 0..20 {
        games.shuffle(&mut ChaCha8Rng::seed_from_u64(seed));
        assert_eq!(json(&tested("0,300", &games)), json(&in_order));
    }
    let capped = tested("0,1", &games);
    assert_eq!(capped.stopped_by, Some(Stop::MaxGames));
    assert_eq!((capped.verdict, capped.games()), (Verdict::Undecided, 100));
}

#[test]
fn repeated_games_are_no_evidence() {
    let mut roster = named(&["ada", "bob"]);
    roster.stages[0].games = 100;
    let class = Class::after(roster.clone(), by_name);
    let test = tested("0,50", &class.tournament().games);
    assert_eq!((test.pairs, test.repeated_pairs), ([0, 0, 0, 0, 1], 5));
    assert_eq!(test.stopped_by, Some(Stop::Repeats));

    let failures = Class::after(roster, |_| Outcome::BothLose);
    let level = tested("0,50", &failures.tournament().games);
    assert_eq!(level.pairs, [0, 0, 1, 0, 0]);
}
