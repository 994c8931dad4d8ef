//! Alpha-beta gives what minimax gives, for less.

use referee_engines::builtin::Builtin;
use referee_engines::games::{FiveInARow, Konane};
use referee_engines::search::alphabeta::alphabeta;
use referee_engines::search::{Deadline, Node, Score};
use referee_protocols::{EngineEnv, Position, Rules};

use crate::samples::{random_game, rules};

fn minimax<N: Node>(node: &N, plies: u32, visited: &mut u64) -> Score {
    *visited += 1;
    match node.result() {
        Some(result) => result + result.signum() * plies as Score,
        None if plies == 0 => node.evaluate(),
        None => node
            .moves()
            .into_iter()
            .map(|played| -minimax(&node.after(played), plies - 1, visited))
            .max()
            .unwrap(),
    }
}

/// Compares the two searches, and the engine's move, on every `step`th position of some random
/// games.
fn compare<N: Node>(rules: &Rules, read: fn(&Rules, &dyn Position) -> N, depth: u32, step: usize) {
    let (mut pruned_total, mut plain_total) = (0, 0);
    for seed in 0..4 {
        let engine_env = EngineEnv {
            rules: rules.clone(),
            seed,
            ..EngineEnv::default()
        };
        let mut player = Builtin::AlphaBeta(Some(depth)).player(&engine_env);
        for position in random_game(rules, seed.into()).iter().rev().step_by(step) {
            let node = read(rules, position.as_ref());
            let (mut deadline, mut plain) = (Deadline::never(), 0);
            let value = minimax(&node, 2 * depth, &mut plain);
            assert_eq!(
                alphabeta(&node, 2 * depth, -Score::MAX, Score::MAX, &mut deadline),
                Ok(value)
            );
            assert!(deadline.nodes() <= plain);
            (pruned_total, plain_total) = (pruned_total + deadline.nodes(), plain_total + plain);

            let chosen = player(position.as_ref(), &mut Deadline::never());
            let chosen = node
                .moves()
                .into_iter()
                .find(|&played| node.written(played) == chosen)
                .unwrap();
            assert_eq!(-minimax(&node.after(chosen), 2 * depth - 1, &mut 0), value);
        }
    }
    assert!(
        pruned_total < plain_total * 3 / 4,
        "{pruned_total} nodes against {plain_total}"
    );
}

#[test]
fn konane_matches_minimax() {
    compare(&rules("konane", 8, &[]), Konane::<1>::new, 1, 1);
    compare(&rules("konane", 8, &[]), Konane::<1>::new, 2, 1);
    compare(&rules("konane", 6, &[]), Konane::<1>::new, 3, 1);
    compare(&rules("konane", 10, &[]), Konane::<2>::new, 2, 9);
}

#[test]
fn five_in_a_row_matches_minimax() {
    compare(&rules("five-in-a-row", 8, &[]), FiveInARow::<1>::new, 1, 1);
    compare(
        &rules("five-in-a-row", 6, &[("exact_five", "true")]),
        FiveInARow::<1>::new,
        2,
        7,
    );
    compare(&rules("five-in-a-row", 11, &[]), FiveInARow::<2>::new, 1, 9);
}

#[test]
fn greedy_plays_the_move_that_its_evaluation_likes_best() {
    let engine_env = EngineEnv {
        rules: rules("konane", 8, &[]),
        ..EngineEnv::default()
    };
    let mut greedy = Builtin::Greedy.player(&engine_env);
    for mut position in random_game(&engine_env.rules, 0) {
        let best = minimax(
            &Konane::<1>::new(&engine_env.rules, position.as_ref()),
            1,
            &mut 0,
        );
        position
            .play(&greedy(position.as_ref(), &mut Deadline::never()))
            .unwrap();
        assert_eq!(
            -minimax(
                &Konane::<1>::new(&engine_env.rules, position.as_ref()),
                0,
                &mut 0
            ),
            best
        );
    }
}

#[test]
fn plain_alphabeta_searches_as_deep_as_the_rules_advise() {
    let nodes = |engine: Builtin, depth| {
        let mut engine_env = EngineEnv {
            rules: rules("konane", 8, &[]),
            ..EngineEnv::default()
        };
        engine_env.rules.depth = depth;
        let mut deadline = Deadline::never();
        engine.player(&engine_env)(engine_env.rules.start().unwrap().as_ref(), &mut deadline);
        deadline.nodes()
    };
    assert_eq!(
        nodes(Builtin::AlphaBeta(None), Some(3)),
        nodes(Builtin::AlphaBeta(Some(3)), Some(1))
    );
    assert_eq!(
        nodes(Builtin::AlphaBeta(None), None),
        nodes(Builtin::AlphaBeta(Some(2)), None)
    );
    assert!(nodes(Builtin::AlphaBeta(None), Some(3)) > nodes(Builtin::AlphaBeta(None), None));
}
