//! The bitboards keep the referee's rules.

use std::collections::BTreeSet;

use rand::seq::IndexedRandom;
use referee_engines::games::{FiveInARow, Konane};
use referee_engines::search::{AnyGame, Node};
use referee_protocols::{Position, Rules};

use crate::samples::{every_rules, random, rules};

fn follow_a_game<N: Node>(rules: &Rules, read: fn(&Rules, &dyn Position) -> N, seed: u64) {
    let (mut position, mut random) = (rules.start().unwrap(), random(seed));
    let mut node = read(rules, position.as_ref());
    while position.ending().is_none() {
        let moves = node.moves();
        let written: BTreeSet<_> = moves.iter().map(|&played| node.written(played)).collect();
        assert_eq!(
            written,
            position.legal_moves().into_iter().collect(),
            "{rules:?}"
        );
        assert_eq!(written.len(), moves.len());
        if moves.len().is_multiple_of(8) {
            assert_eq!(node.evaluate(), read(rules, position.as_ref()).evaluate());
        }

        let &played = moves.choose(&mut random).unwrap();
        position.play(&node.written(played)).unwrap();
        node = node.after(played);
        assert_eq!(
            node.result(),
            AnyGame::new(position.as_ref()).result(),
            "{rules:?}"
        );
    }
}

fn follow_with_words<const W: usize>(rules: &Rules, seed: u64) {
    match rules.game_name() {
        "konane" => follow_a_game(rules, Konane::<W>::new, seed),
        _ => follow_a_game(rules, FiveInARow::<W>::new, seed),
    }
}

#[test]
fn moves_and_results_match_on_every_board_and_option() {
    for (rules, seed) in every_rules().iter().zip(0..) {
        follow_with_words::<7>(rules, seed);
        if rules.board() <= 16 {
            follow_with_words::<4>(rules, seed + 100);
        }
        if rules.board() <= 11 {
            follow_with_words::<2>(rules, seed + 200);
        }
        if rules.board() <= 8 {
            follow_with_words::<1>(rules, seed + 300);
        }
    }
}

#[test]
fn results_match_over_many_games_of_exact_five() {
    let rules = rules("five-in-a-row", 8, &[("exact_five", "true")]);
    (0..200).for_each(|seed| follow_with_words::<1>(&rules, seed));
}
