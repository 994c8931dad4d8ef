//! A game that the engines have never heard of.

use referee_engines::builtin::Builtin;
use referee_engines::search::Deadline;
use referee_protocols::{BySide, Ending, EngineEnv, Game, Move, Position, Rules, find_game};

use crate::samples::{after, at};

/// Five-in-a-row under a name that has no evaluation.
struct Stranger;

impl Game for Stranger {
    fn name(&self) -> &'static str {
        "stranger"
    }

    fn board_sizes(&self) -> Vec<u8> {
        vec![8]
    }

    fn rules_text(&self, _: &Rules) -> Vec<String> {
        Vec::new()
    }

    fn start(&self, rules: &Rules) -> Box<dyn Position> {
        find_game("five-in-a-row").unwrap().start(rules)
    }

    fn has_shape(&self, _: Move) -> bool {
        true
    }

    fn can_be_drawn(&self) -> bool {
        true
    }

    fn tell(&self, ending: &Ending, _: BySide<&str>, _: u32) -> String {
        ending.reason.clone()
    }
}

#[test]
fn the_engines_play_it_by_its_rules_alone() {
    let engine_env = EngineEnv {
        rules: Rules::new(&Stranger),
        ..EngineEnv::default()
    };
    let reply = |engine: Builtin, second: &[(i32, i32)]| {
        let position = after(&engine_env.rules, &[(1, 1), (1, 2), (1, 3), (1, 4)], second);
        let played = engine.player(&engine_env)(position.as_ref(), &mut Deadline::never());
        assert!(position.legal_moves().contains(&played));
        played
    };
    let scattered = [(8, 8), (6, 1), (4, 7), (3, 3)];
    reply(Builtin::Random, &scattered);
    assert_eq!(reply(Builtin::Greedy, &scattered), at(1, 5));
    assert_eq!(reply(Builtin::Master, &scattered), at(1, 5));
    assert_eq!(
        reply(Builtin::AlphaBeta(Some(1)), &scattered[..3]),
        at(1, 5)
    );
}
