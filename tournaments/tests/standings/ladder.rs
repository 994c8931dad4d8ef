//! The arena's ladder, with simulated players.

#[path = "../../examples/ladder/simulation.rs"]
mod simulation;

use std::collections::{HashMap, HashSet};

use referee_protocols::{BySide, Outcome};
use referee_tournaments::ladder::{GameResult, Ladder, Owner, Rating, SETTLED_MARGIN};

use simulation::{BASELINES, World};

type Games = Vec<(BySide<usize>, GameResult)>;

fn play_until_it_rests(world: &mut World, ladder: &mut Ladder<usize>) -> Games {
    let games: Games = std::iter::from_fn(|| world.step(ladder))
        .take(20_000)
        .collect();
    assert!(ladder.next_game().is_none(), "it never rests");
    games
}

fn ratings(ladder: &Ladder<usize>) -> HashMap<usize, Rating> {
    ladder.ratings().collect()
}

fn opponent_of(player: usize, BySide { first, second }: BySide<usize>) -> Option<usize> {
    (first == player)
        .then_some(second)
        .or((second == player).then_some(first))
}

#[test]
fn it_orders_a_class_in_fewer_games_than_random_pairing() {
    let worlds = || (0..5).map(|seed| World::new(60, 400.0, seed));
    let ladder: usize = worlds().map(|mut world| world.games_on_the_ladder()).sum();
    let random: usize = worlds().map(|mut world| world.games_at_random(400.0)).sum();
    assert!(ladder < random, "{ladder} against {random}");
}

#[test]
fn it_rests_when_ratings_are_settled_and_their_intervals_mostly_hold_the_truth() {
    let mut world = World::new(40, 200.0, 1);
    let mut ladder = world.ladder();
    let games = play_until_it_rests(&mut world, &mut ladder);
    let ratings = ratings(&ladder);
    let error = |player: usize| ratings[&player].elo - world.truth[player];
    let students = BASELINES..world.truth.len();
    let shift = students.clone().map(error).sum::<f64>() / 40.0;
    let is_held = |&player: &usize| (error(player) - shift).abs() <= ratings[&player].margin;
    assert!(students.clone().filter(is_held).count() >= 32);
    let is_narrow = |player: &usize| ratings[player].margin <= SETTLED_MARGIN;
    assert!(students.clone().filter(is_narrow).count() >= 38);
    assert!(ratings.values().all(|rating| rating.is_settled));

    let met: HashSet<(usize, usize)> = games.iter().map(|(by, _)| (by.first, by.second)).collect();
    for (student, baseline) in students.flat_map(|one| (0..BASELINES).map(move |b| (one, b))) {
        assert!(met.contains(&(student, baseline)) && met.contains(&(baseline, student)));
    }
}

#[test]
fn it_rests_when_games_only_repeat_and_counts_each_once() {
    let mut ladder = World::new(2, 0.0, 0).ladder();
    let result = GameResult {
        outcome: Outcome::FirstWins,
        fingerprint: 7,
    };
    let mut games = 0;
    while let Some(pairing) = ladder.next_game() {
        ladder.finish(pairing, result, BySide::new(1.0, 1.0));
        games += 1;
        assert!(
            games <= 2 * 14,
            "a pair played more than twice on the same sides"
        );
    }
    assert!(ratings(&ladder)[&BASELINES].margin > 2.0 * SETTLED_MARGIN);
}

#[test]
fn a_new_upload_goes_first_and_meets_the_baselines_before_anyone() {
    let mut world = World::new(20, 200.0, 2);
    let mut ladder = world.ladder();
    (0..400).for_each(|_| _ = world.step(&mut ladder));
    let new = world.add_player(0.0, 200.0);
    ladder.set_field(world.field());
    let next = (0..8).map(|_| opponent_of(new, world.step(&mut ladder).unwrap().0));
    let opponents: Vec<usize> = next.collect::<Option<_>>().expect("another went first");
    assert_eq!(opponents[..BASELINES], [0, 1, 2]);
}

/// The first student thinks 30 times as long as the others, and the second uploads all the time.
#[test]
fn neither_slow_thinking_nor_many_uploads_win_more_of_the_cores() {
    let mut world = World::new(12, 50.0, 3);
    let (slow, eager) = (Owner(BASELINES as i64), Owner(BASELINES as i64 + 1));
    let (mut ladder, mut field) = (world.ladder(), world.field());
    let mut used: HashMap<Owner, f64> = HashMap::new();
    for game in 0..450 {
        if game % 5 == 0 {
            field[BASELINES + 1].0 = world.add_player(0.0, 50.0);
            ladder.set_field(field.clone());
        }
        let pairing = ladder.next_game().unwrap();
        let owners = (pairing.players).map(|id| field.iter().find(|of| of.0 == id).unwrap().1);
        let seconds = owners.map(|owner| if owner == Some(slow) { 30.0 } else { 1.0 });
        for (owner, seconds) in [
            (owners.first, seconds.first),
            (owners.second, seconds.second),
        ] {
            let payer = owner.or(owners.first).or(owners.second).unwrap();
            *used.entry(payer).or_default() += seconds;
        }
        let result = world.play(pairing.players);
        ladder.finish(pairing, result, seconds);
    }
    let fair = used.values().sum::<f64>() / 12.0;
    assert!(
        used[&slow] < 1.5 * fair && used[&eager] < 1.5 * fair,
        "{used:?}"
    );
    assert!(used.values().all(|&used| used > 0.7 * fair), "{used:?}");
}

#[test]
fn one_student_cannot_fill_the_cores_and_a_cancelled_game_comes_again() {
    let mut ladder = World::new(1, 100.0, 0).ladder();
    let mut started: Vec<_> = std::iter::from_fn(|| ladder.next_game()).take(64).collect();
    assert_eq!(started.len(), 2);
    let cancelled = started.remove(0);
    ladder.cancel(cancelled.clone());
    let again = ladder.next_game().unwrap();
    assert_eq!(again.players, cancelled.players);

    ladder.skip(again);
    let other = ladder.next_game().unwrap();
    assert_ne!(other.players, cancelled.players);
    ladder.cancel(other);
    ladder.retry_skipped();
    assert_eq!(ladder.next_game().unwrap().players, cancelled.players);
}

#[test]
fn the_scale_stays_put_while_the_class_outgrows_the_baselines_and_over_a_restart() {
    let mut world = World::new(16, 150.0, 4);
    let (mut ladder, mut field) = (world.ladder(), world.field());
    let mut games = play_until_it_rests(&mut world, &mut ladder);
    let mean = |ladder: &Ladder<usize>, first: usize| {
        let ratings = ratings(ladder);
        (first..first + 16)
            .map(|player| ratings[&player].elo)
            .sum::<f64>()
            / 16.0
    };
    let at_first = mean(&ladder, BASELINES);
    for (week, student) in (1..=3).flat_map(|week| (0..16).map(move |one| (week, one))) {
        field[BASELINES + student].0 = world.add_player(200.0 * f64::from(week), 150.0);
        if student % 4 == 3 {
            ladder.set_field(field.clone());
            games.extend(play_until_it_rests(&mut world, &mut ladder));
        }
    }
    let drift = mean(&ladder, BASELINES) - at_first;
    let gain = mean(&ladder, BASELINES + 48) - at_first;
    assert!(
        drift.abs() < 25.0 && (450.0..750.0).contains(&gain),
        "{drift} {gain}"
    );

    let saved = ladder
        .ratings()
        .map(|(id, rating)| (id, rating.elo, rating.margin));
    let mut resumed = Ladder::resume(saved, games);
    resumed.set_field(field);
    assert!(resumed.next_game().is_none());
    let after = ratings(&resumed);
    assert!((ladder.ratings()).all(|(id, rating)| (after[&id].elo - rating.elo).abs() < 0.1));
}
