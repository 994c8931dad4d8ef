//! Symmetries, openings and the count of distinct games.

use std::collections::HashSet;

use referee_protocols::{Outcome, Rules};
use referee_tournaments::journal::Fixture;
use referee_tournaments::roster::{Roster, Stage};

use crate::class::*;

fn in_order(roster: Roster) -> Vec<Fixture> {
    Class::new(roster)
        .tournament()
        .games
        .into_iter()
        .map(|game| (*game.fixture).clone())
        .collect()
}

fn with_stage(names: &[&str], stage: Stage) -> Roster {
    Roster {
        stages: vec![stage],
        ..named(names)
    }
}

#[test]
fn each_symmetry_of_the_game_is_played_from_both_sides() {
    for (game, symmetries) in [("five-in-a-row", 8), ("konane", 4)] {
        let mut roster = with_stage(
            &["ada", "bob"],
            Stage {
                games: 2 * symmetries,
                symmetries: true,
                ..Stage::default()
            },
        );
        roster.settings.rules = Rules::named(game).unwrap();
        let allowed = roster.settings.rules.symmetries();
        let fixtures = in_order(roster);
        assert!(
            fixtures
                .iter()
                .all(|fixture| allowed.contains(&fixture.symmetry))
        );
        let distinct: HashSet<_> = fixtures
            .iter()
            .map(|fixture| (&fixture.names.first, fixture.symmetry))
            .collect();
        assert_eq!(distinct.len(), 2 * symmetries as usize);
    }
}

#[test]
fn each_opening_is_new_and_played_from_both_sides_by_engines_that_take_them() {
    let mut roster = with_stage(
        &["ada", "bob", "plain"],
        Stage {
            games: 40,
            openings: true,
            ..Stage::default()
        },
    );
    roster.settings.rules = Rules::named("konane").unwrap();
    roster.engines[..2]
        .iter_mut()
        .for_each(|engine| engine.openings = true);
    let settings = roster.settings.clone();
    let (plain, opened): (Vec<Fixture>, _) = in_order(roster)
        .into_iter()
        .partition(|fixture| is_in("plain", fixture));
    assert!(
        plain
            .iter()
            .all(|fixture| fixture.opening.is_empty() && fixture.symmetry.is_none())
    );
    for pair in opened.chunks(2) {
        assert_eq!(
            (&pair[0].opening, &pair[0].names.first),
            (&pair[1].opening, &pair[1].names.second)
        );
        assert!(
            pair[0].opening.len() == settings.rules.builtin().unwrap().opening_length()
                && pair[0].judge(&settings).is_ok()
        );
    }
    assert_eq!(
        opened
            .iter()
            .map(|fixture| &fixture.opening)
            .collect::<HashSet<_>>()
            .len(),
        20
    );
}

#[test]
fn a_repeated_game_scores_but_is_rated_once() {
    let standings = |games| {
        Class::after(
            with_stage(
                &["a", "b", "c"],
                Stage {
                    games,
                    ..Stage::default()
                },
            ),
            by_name,
        )
        .standings()
    };
    let (once, often) = (standings(2), standings(20));
    assert_eq!(
        (
            often.progress.counted,
            often.progress.distinct,
            often.entries[0].tally.points
        ),
        (60, 6, 40.0)
    );
    assert_eq!(often.entries[0].rating, once.entries[0].rating);
    assert_eq!(
        often.describe_progress(),
        "Complete: 60 games, 6 of them distinct."
    );
}

#[test]
fn games_with_other_moves_are_distinct() {
    let mut class = Class::new(with_stage(
        &["a", "b"],
        Stage {
            games: 10,
            ..Stage::default()
        },
    ));
    class.run_with(false, usize::MAX, played_out);
    assert_eq!(
        class.standings().describe_progress(),
        "Complete: 10 games, all distinct."
    );
}

#[test]
fn games_that_both_lose_rate_nobody() {
    let standings = Class::after(named(&["a", "b"]), |_| Outcome::BothLose).standings();
    assert!(
        standings.ratings.is_none() && standings.entries.iter().all(|entry| entry.rating.is_none())
    );
    assert_eq!(
        (standings.entries[0].tally.losses, standings.entries[1].rank),
        (2, 1)
    );
}
