//! The ladder beside random pairing, and the cost of a fit as the class grows.
//!
//! `cargo run --release --example ladder`

mod simulation;

use std::hint::black_box;
use std::time::Instant;

use referee_protocols::BySide;
use referee_tournaments::standings::ratings::{Fit, RatedGame};

use simulation::World;

const STUDENTS: usize = 300;
const SEEDS: u64 = 10;

fn main() {
    println!("Games to a rank correlation of 0.95 among {STUDENTS} students, over {SEEDS} seeds:");
    for spread in [200.0, 400.0, 600.0] {
        let summary = |measure: &dyn Fn(&mut World) -> usize| {
            let seeds = (0..SEEDS).map(|seed| measure(&mut World::new(STUDENTS, spread, seed)));
            let mut games: Vec<usize> = seeds.collect();
            games.sort_unstable();
            let mean = games.iter().sum::<usize>() / games.len();
            format!("{mean} ({} to {})", games[0], games[games.len() - 1])
        };
        println!(
            "  deviation {spread}: ladder {}, random {}",
            summary(&World::games_on_the_ladder),
            summary(&|world| world.games_at_random(spread)),
        );
    }
    println!("A fit with its intervals:");
    for (engines, opponents) in [(250, 20), (1000, 20), (175, 174), (700, 699)] {
        let mut world = World::new(engines - simulation::BASELINES, 300.0, 0);
        let mut games = Vec::new();
        for (first, step) in (0..engines).flat_map(|first| (1..=opponents).map(move |n| (first, n)))
        {
            let offset = if opponents < engines - 1 {
                step * step * 37
            } else {
                step - 1
            };
            let second = (first + 1 + offset % (engines - 1)) % engines;
            let result = world.play(BySide::new(first, second)).outcome;
            games.push(RatedGame {
                first,
                second,
                result,
            });
        }
        let started = Instant::now();
        black_box(Fit::of(engines, &games).margin(0));
        println!(
            "  {engines} engines, {} games: {:.0?}",
            games.len(),
            started.elapsed()
        );
    }
}
