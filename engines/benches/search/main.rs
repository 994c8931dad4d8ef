//! Nodes a second for each search, and the time to solve the small Konane boards.
//!
//! Run it with `cargo bench -p referee-engines`.

mod array_konane;

use std::time::{Duration, Instant};

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use referee_engines::games::{FiveInARow, Konane};
use referee_engines::search::alphabeta::alphabeta;
use referee_engines::search::master::{Expert, Master, PROVEN};
use referee_engines::search::{Deadline, Node, WIN};
use referee_protocols::{Position, Rules};

use array_konane::ArrayKonane;

const OPENINGS: u64 = 8;
const TIME_PER_OPENING: Duration = Duration::from_millis(250);
const SOLVING_LIMIT: Duration = Duration::from_secs(30);

/// Searches a position until the deadline.
type Search<'a> = &'a dyn Fn(&dyn Position, &mut Deadline);

fn main() {
    let (konane, five) = (rules("konane", 8), rules("five-in-a-row", 8));
    compare(
        &konane,
        &[
            ("alphabeta on an array", &|position, deadline| {
                textbook(&ArrayKonane::new(position), deadline)
            }),
            ("alphabeta", &|position, deadline| {
                textbook(&Konane::<1>::new(&konane, position), deadline)
            }),
            ("master", &|position, deadline| {
                master(&Konane::<1>::new(&konane, position), deadline)
            }),
        ],
    );
    compare(
        &five,
        &[
            ("alphabeta", &|position, deadline| {
                textbook(&FiveInARow::<1>::new(&five, position), deadline)
            }),
            ("master", &|position, deadline| {
                master(&FiveInARow::<1>::new(&five, position), deadline)
            }),
        ],
    );
    for board in [4, 6] {
        for corners in ["classroom", "traditional"] {
            let mut rules = rules("konane", board);
            rules.set_option("first_removal", corners).unwrap();
            println!("konane {board}x{board}, {corners}: {}", solve(&rules));
        }
    }
}

fn rules(game: &str, board: i64) -> Rules {
    let mut rules = Rules::named(game).unwrap();
    rules.set_board(board).unwrap();
    rules
}

/// Prints each search's speed, and its ratio to the first's. They take turns, so that a busy spell
/// slows them alike.
fn compare(rules: &Rules, searches: &[(&str, Search)]) {
    let mut totals = vec![(0, Duration::ZERO); searches.len()];
    for seed in 0..OPENINGS {
        let mut position = rules.start().unwrap();
        rules
            .random_opening(seed)
            .into_iter()
            .for_each(|played| position.play(&played).unwrap());
        for ((_, search), (nodes, time)) in searches.iter().zip(&mut totals) {
            let (start, mut deadline) = (Instant::now(), Deadline::after(TIME_PER_OPENING));
            search(position.as_ref(), &mut deadline);
            *nodes += deadline.nodes();
            *time += start.elapsed();
        }
    }
    let speeds: Vec<f64> = totals
        .iter()
        .map(|(nodes, time)| *nodes as f64 / time.as_secs_f64())
        .collect();
    for ((name, _), speed) in searches.iter().zip(&speeds) {
        println!(
            "{} {name}: {:.2} M nodes/s, {:.1}x",
            rules.game_name(),
            speed / 1e6,
            speed / speeds[0]
        );
    }
}

fn textbook(root: &impl Node, deadline: &mut Deadline) {
    let _ = (1..64).try_for_each(|plies| alphabeta(root, plies, -WIN, WIN, deadline).map(drop));
}

fn master(root: &impl Expert, deadline: &mut Deadline) {
    Master::new(TIME_PER_OPENING).choose(root, deadline, &mut ChaCha8Rng::seed_from_u64(0));
}

fn solve(rules: &Rules) -> String {
    let (start, mut deadline) = (Instant::now(), Deadline::after(SOLVING_LIMIT));
    let (mut master, mut random) = (Master::new(SOLVING_LIMIT), ChaCha8Rng::seed_from_u64(0));
    let mut node = Konane::<1>::new(rules, rules.start().unwrap().as_ref());
    // `master` stops unproven, with time in hand, only once all moves but one lose. The result is
    // then that move's.
    for [mover, waiter] in [['X', 'O'], ['O', 'X']].into_iter().cycle() {
        let choice = master.choose(&node, &mut deadline, &mut random);
        if choice.score.abs() >= PROVEN {
            let winner = if choice.score > 0 { mover } else { waiter };
            return format!(
                "{winner} wins, proven in {:.2?} and {} nodes",
                start.elapsed(),
                deadline.nodes()
            );
        }
        if deadline.is_near() {
            break;
        }
        node = node.after(choice.played);
    }
    format!("not solved in {:.2?}", start.elapsed())
}
