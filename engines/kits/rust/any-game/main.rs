//! A starter engine for any game. It plays at random: put your search in `choose_move`.
//!
//! The referee writes one JSON object a line, and reads one a line. Print anything else that you
//! like: it goes to your log. `referee check` builds and tests this folder.

mod json;

use json::Json;

/// YOUR SEARCH GOES HERE. Return one of the legal moves. The question also has "you" (0 if you moved
/// first), "moves" (all so far), "board" (rows, the top one first) and "safe_ms" (what this move may
/// take).
fn choose_move(question: &Json, seed: &mut u64) -> Json {
    let legal = question.field("legal").items();
    *seed = seed.wrapping_mul(6364136223846793005).wrapping_add(1);
    legal[(*seed >> 33) as usize % legal.len()].clone()
}

fn main() {
    let seed = std::env::var("REFEREE_SEED").unwrap_or_default();
    let mut seed = seed.parse().unwrap_or(0);
    for line in std::io::stdin().lines().map_while(Result::ok) {
        let chosen = choose_move(&Json::read(&line), &mut seed);
        println!("{{\"move\": {chosen}}}");
    }
}
