//! A game that the engines have never heard of, whose best play is known.

use referee_engines::builtin::Builtin;
use referee_engines::search::Deadline;
use referee_protocols::{
    BySide, Ending, EngineEnv, Game, IllegalMove, Move, Part, Picture, PlayError, Position, Rules,
    Side,
};

/// Players take one to three counters, and whoever takes the last wins. Leaving a multiple of four
/// wins.
#[derive(Clone)]
struct Nim {
    counters: i32,
    to_move: Side,
    /// A variant, in which whoever leaves a multiple of five moves again.
    has_extra_turns: bool,
}

fn take(counters: i32) -> Move {
    Move::new(&[Part::Number(counters)]).unwrap()
}

fn heap(counters: i32) -> Nim {
    Nim {
        counters,
        to_move: Side::First,
        has_extra_turns: false,
    }
}

impl Game for Nim {
    fn name(&self) -> &'static str {
        "nim"
    }

    fn board_sizes(&self) -> Vec<u8> {
        vec![8]
    }

    fn rules_text(&self, _: &Rules) -> Vec<String> {
        Vec::new()
    }

    fn start(&self, _: &Rules) -> Box<dyn Position> {
        self.duplicate()
    }

    fn describe_ending(&self, ending: &Ending, _: BySide<&str>, _: u32) -> String {
        ending.reason.clone()
    }
}

impl Position for Nim {
    fn to_move(&self) -> Side {
        self.to_move
    }

    fn legal_moves(&self) -> Vec<Move> {
        (1..=self.counters.min(3)).map(take).collect()
    }

    fn play(&mut self, played: &Move) -> Result<(), PlayError> {
        let index = self.legal_moves().iter().position(|legal| legal == played);
        self.counters -= 1 + index.ok_or(IllegalMove("it takes too many".into()))? as i32;
        if !(self.has_extra_turns && self.counters > 0 && self.counters % 5 == 0) {
            self.to_move = self.to_move.other();
        }
        Ok(())
    }

    fn ending(&self) -> Option<Ending> {
        (self.counters == 0).then(|| Ending {
            reason: "last-counter".into(),
            winner: Some(self.to_move.other()),
            squares: Vec::new(),
            scores: None,
        })
    }

    fn picture(&self) -> Picture {
        Picture::empty(0, 0)
    }

    fn duplicate(&self) -> Box<dyn Position> {
        Box::new(self.clone())
    }
}

#[test]
fn each_engine_plays_it_perfectly_as_far_as_it_sees() {
    let engine_env = EngineEnv {
        rules: Rules::new(&heap(0)),
        ..EngineEnv::default()
    };
    let choice = |engine: Builtin, counters| {
        engine.player(&engine_env)(&heap(counters), &mut Deadline::never())
    };
    assert_eq!(choice(Builtin::Random, 1), take(1));
    for (engine, largest) in [
        (Builtin::Greedy, 3),
        (Builtin::AlphaBeta(Some(2)), 7),
        (Builtin::Mcts(5000), 11),
        (Builtin::Master, 15),
    ] {
        for counters in (1..=largest).filter(|counters| counters % 4 != 0) {
            assert_eq!(
                choice(engine, counters),
                take(counters % 4),
                "{engine} at {counters}"
            );
        }
    }
}

fn winner_with_best_play(position: &Nim) -> Side {
    let mover = position.to_move;
    let wins = |played: &Move| winner_with_best_play(&after(position, played)) == mover;
    match position.legal_moves().iter().any(wins) {
        true => mover,
        false => mover.other(),
    }
}

fn after(position: &Nim, played: &Move) -> Nim {
    let mut next = position.clone();
    next.play(played).unwrap();
    next
}

#[test]
fn the_searches_are_right_when_a_player_moves_again() {
    let engine_env = EngineEnv {
        rules: Rules::new(&heap(0)),
        ..EngineEnv::default()
    };
    for engine in [Builtin::AlphaBeta(Some(7)), Builtin::Mcts(20_000)] {
        for counters in 1..=14 {
            let start = Nim {
                has_extra_turns: true,
                ..heap(counters)
            };
            let played = engine.player(&engine_env)(&start, &mut Deadline::never());
            assert_eq!(
                winner_with_best_play(&after(&start, &played)),
                winner_with_best_play(&start),
                "{engine} at {counters}"
            );
        }
    }
}
