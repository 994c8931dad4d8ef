//! The one screen with which `run` ends, and when it has ratings.

use std::sync::Arc;

use referee_protocols::Outcome;
use referee_tournaments::journal::Fixture;
use referee_tournaments::roster::{Format, Roster};
use referee_tournaments::standings::Standings;

use crate::class::*;

/// Games that all differ, and that the earlier name wins.
fn standings(roster: Roster) -> Standings {
    let mut class = Class::new(roster);
    class.run_with(false, usize::MAX, |fixture, settings| {
        let mut record = played_out(fixture, settings);
        Arc::make_mut(&mut record.verdict).result = by_name(fixture);
        record
    });
    class.standings()
}

#[test]
fn a_large_class_with_many_faults_fits_one_screen() {
    let mut roster = roster(60, 0, &[Format::RoundRobin]);
    roster.stages[0].opponents = Some(4);
    let mut class = Class::new(roster);
    class.run_with(false, usize::MAX, |fixture: &Fixture, settings| {
        let lines: &[&str] = match &*fixture.names.first {
            "e059" => &["forfeit", "(1 1 nil)"],
            _ if is_in("e059", fixture) => &["(1 1 nil)", "forfeit"],
            name if name.starts_with("e04") => &["(1 1 nil)", "(2 2 nil)", "(2 2 nil)", "forfeit"],
            _ => return decided(fixture, settings, by_name(fixture)),
        };
        scripted(fixture, settings, replies(lines))
    });
    let summary = class.standings().to_summary();
    assert!(summary.lines().count() <= 19, "{summary}");
    assert!(
        summary.lines().all(|line| line.chars().count() <= 80),
        "{summary}"
    );
    for words in [
        "Complete: 240 games",
        "Needs attention\nNever moved: e059 (false-claim)\nLost by illegal-move: e04",
        " and 8 more\n",
        "The first 10 of 60\nRank",
    ] {
        assert!(summary.contains(words), "{words:?} is not in\n{summary}");
    }
}

#[test]
fn a_full_round_robin_shows_ratings_only_once_they_separate_neighbours() {
    let mut roster = roster(5, 0, &[Format::RoundRobin]);
    let few = standings(roster.clone());
    assert!(!few.shows_ratings && few.notes().count() == 0);
    assert!(!few.to_summary().contains("Rating") && !few.to_summary().contains("attention"));
    assert!(few.to_table().contains("Ratings are Elo") && few.to_json().contains("\"elo\""));

    roster.stages[0].games = 40;
    let many = standings(roster);
    assert!(many.shows_ratings && many.to_summary().contains("Rating"));
}

#[test]
fn different_opponents_call_for_ratings_unless_the_games_show_nothing() {
    let mut roster = roster(24, 0, &[Format::RoundRobin]);
    roster.stages[0].opponents = Some(10);
    assert!(standings(roster.clone()).shows_ratings);
    assert!(
        !Class::after(roster, |_| Outcome::FirstWins)
            .standings()
            .shows_ratings
    );
}
