//! Whole games between the engines.

use std::collections::BTreeSet;
use std::time::Duration;

use referee_engines::builtin::Builtin;
use referee_engines::search::Deadline;
use referee_protocols::{BySide, Clocks, EngineEnv, Move, Rules, Side};

use crate::samples::{every_rules, rules};

/// Plays from a random opening, and gives the winner and the moves. An illegal move fails the test.
fn play(
    rules: &Rules,
    engines: [Builtin; 2],
    seed: u32,
    deadline: fn() -> Deadline,
) -> (Option<Side>, Vec<Move>) {
    let clocks = Clocks {
        move_ms: Some(50),
        ..Clocks::default()
    };
    let engine_env = EngineEnv {
        rules: rules.clone(),
        clocks,
        seed,
    };
    let mut players = BySide::new(engines[0], engines[1]).map(|engine| engine.player(&engine_env));
    let (mut position, mut moves) = (rules.start().unwrap(), rules.random_opening(seed.into()));
    moves
        .iter()
        .for_each(|played| position.play(played).unwrap());
    loop {
        if let Some(ending) = position.ending() {
            return (ending.winner, moves);
        }
        let played = players[position.to_move()](position.as_ref(), &mut deadline());
        assert_eq!(position.play(&played), Ok(()), "{engines:?} at {rules:?}");
        moves.push(played);
    }
}

#[test]
fn every_board_and_option_is_played_legally_even_with_no_time_at_all() {
    for (rules, seed) in every_rules().iter().zip(0..) {
        let opponent = [
            Builtin::Random,
            Builtin::Greedy,
            Builtin::AlphaBeta(Some(u32::MAX)),
            Builtin::Mcts(u32::MAX),
        ][seed as usize / 3 % 4];
        play(rules, [Builtin::Master, opponent], seed, || {
            Deadline::after(Duration::from_micros(100))
        });
    }
}

#[test]
fn each_rung_beats_the_one_below() {
    for rules in [rules("konane", 8, &[]), rules("five-in-a-row", 9, &[])] {
        for [weak, strong] in [
            [Builtin::Random, Builtin::Greedy],
            [Builtin::Greedy, Builtin::AlphaBeta(Some(2))],
            [Builtin::Random, Builtin::Mcts(200)],
        ] {
            let wins = |engines, side| {
                (0..6)
                    .filter(|&seed| play(&rules, engines, seed, Deadline::never).0 == Some(side))
                    .count()
            };
            let won = wins([strong, weak], Side::First) + wins([weak, strong], Side::Second);
            let lost = wins([strong, weak], Side::Second) + wins([weak, strong], Side::First);
            assert!(
                won > lost,
                "{strong} won {won} and lost {lost} at {rules:?}"
            );
        }
    }
}

#[test]
fn a_seed_fixes_the_game() {
    let rules = rules("konane", 8, &[]);
    let game = || {
        play(
            &rules,
            [Builtin::Random, Builtin::AlphaBeta(Some(2))],
            7,
            Deadline::never,
        )
    };
    assert_eq!(game(), game());
}

#[test]
fn ties_are_broken_by_the_seed() {
    for engine in [
        Builtin::Random,
        Builtin::Greedy,
        Builtin::AlphaBeta(Some(1)),
        Builtin::Mcts(10),
    ] {
        let first_move = |seed| {
            let engine_env = EngineEnv {
                seed,
                ..EngineEnv::default()
            };
            engine.player(&engine_env)(
                engine_env.rules.start().unwrap().as_ref(),
                &mut Deadline::never(),
            )
        };
        assert!(
            (0..20).map(first_move).collect::<BTreeSet<_>>().len() > 2,
            "{engine}"
        );
    }
}

/// A class's grades rest on its baselines. If an engine now plays otherwise, raise its
/// `Builtin::revision`, and only then put its new moves here.
#[test]
fn each_engine_plays_as_its_revision_always_has() {
    let pinned = [
        (Builtin::Random, None, [1623337601, 1395084937]),
        (Builtin::Greedy, None, [2485716679, 2593499673]),
        (Builtin::AlphaBeta(Some(2)), None, [227178320, 851456088]),
        (Builtin::Mcts(100), None, [3003334815, 4089262473]),
        (Builtin::Master, None, [3950211878, 1309058625]),
    ];
    let played = pinned.map(|(engine, ..)| {
        let checksums = ["five-in-a-row", "konane"].map(|game| {
            let (_, moves) = play(&rules(game, 8, &[]), [engine; 2], 7, || {
                Deadline::after_nodes(20_000)
            });
            let text: String = moves.iter().map(Move::to_string).collect();
            text.bytes().fold(0u32, |sum, byte| {
                sum.wrapping_mul(31).wrapping_add(byte.into())
            })
        });
        (engine, engine.revision(), checksums)
    });
    assert_eq!(played, pinned);
}
