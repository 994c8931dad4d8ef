//! Prints how often the sequential test errs, and how many games it takes, as a Markdown table.

mod simulation;

use referee_tournaments::standings::sprt::Bounds;

use simulation::Trial;

const TESTS_AT_EACH_BOUND: u32 = 10_000;
const BOUNDS: [(f64, f64); 5] = [
    (0.0, 20.0),
    (0.0, 50.0),
    (-50.0, 50.0),
    (0.0, 200.0),
    (100.0, 400.0),
];
/// The share of draws, and the first-move advantage.
const GAMES: [(f64, f64); 4] = [(0.0, 0.0), (0.0, 0.8), (0.4, 0.2), (0.9, 0.2)];

fn main() {
    println!(
        "| Bounds | Draws | First player scores | Errors at ELO0 | At ELO1 | Mean games | Fixed test |"
    );
    println!("| --- | --: | --: | --: | --: | --: | --: |");
    for (elo0, elo1) in BOUNDS {
        for (draws, first_move_advantage) in GAMES {
            let figures = Trial {
                bounds: Bounds { elo0, elo1 },
                draws,
                first_move_advantage,
                tests: TESTS_AT_EACH_BOUND,
            }
            .run();
            let [low, high] = figures.errors.map(|share| share * 100.0);
            println!(
                "| {elo0},{elo1} | {:.0}% | {:.0}% | {low:.1}% | {high:.1}% | {:.0} | {} |",
                draws * 100.0,
                50.0 * (1.0 + first_move_advantage * (1.0 - draws)),
                figures.mean_games,
                figures.fixed_games
            );
        }
    }
}
