//! What `master` calls proven is true, and it does not think when it need not.

use std::time::Duration;

use referee_engines::games::{FiveInARow, Konane};
use referee_engines::search::alphabeta::alphabeta;
use referee_engines::search::master::{Choice, Expert, Master, PROVEN};
use referee_engines::search::{Deadline, Node, Score};
use referee_protocols::{Move, Position, Rules};

use crate::samples::{after, at, random, random_game, rules};

/// Searches with no time limit, and gives the choice and the nodes visited.
fn think<N: Expert>(node: &N) -> (Choice<N::Move>, u64) {
    let mut deadline = Deadline::never();
    let choice =
        Master::new(Duration::from_millis(100)).choose(node, &mut deadline, &mut random(0));
    (choice, deadline.nodes())
}

/// 1, 0 or -1: the result with best play, by the textbook search.
fn truth(node: &impl Node) -> Score {
    alphabeta(node, 400, -1, 1, &mut Deadline::never())
        .unwrap()
        .signum()
}

/// Checks `master`'s move and claim in the positions that `pick` allows, and counts those lost,
/// drawn and won.
fn check_endgames<N: Expert>(
    rules: &Rules,
    read: fn(&Rules, &dyn Position) -> N,
    pick: impl Fn(&dyn Position) -> bool,
) -> [u32; 3] {
    let mut seen = [0; 3];
    for position in (0..60)
        .flat_map(|seed| random_game(rules, seed))
        .filter(|position| pick(position.as_ref()))
    {
        let node = read(rules, position.as_ref());
        let (choice, result) = (think(&node).0, truth(&node));
        assert_eq!(
            -truth(&node.after(choice.played)),
            result,
            "{}",
            position.picture()
        );
        if choice.score.abs() >= PROVEN {
            assert_eq!(choice.score.signum(), result, "{}", position.picture());
        }
        seen[(result + 1) as usize] += 1;
    }
    seen
}

#[test]
fn konane_endgames_are_played_perfectly() {
    let few_pieces =
        |position: &dyn Position| position.picture().pieces.iter().flatten().count() <= 20;
    let [lost, _, won] = check_endgames(&rules("konane", 6, &[]), Konane::<1>::new, few_pieces);
    assert!(lost > 50 && won > 50);
}

#[test]
fn five_in_a_row_endgames_are_played_perfectly() {
    for exact_five in ["false", "true"] {
        let rules = rules("five-in-a-row", 7, &[("exact_five", exact_five)]);
        let seen = check_endgames(&rules, FiveInARow::<1>::new, |position| {
            position.legal_moves().len() <= 9
        });
        assert!(seen.iter().all(|&count| count > 0), "{seen:?}");
    }
}

#[test]
fn the_second_player_wins_konane_on_four_by_four() {
    let rules = rules("konane", 4, &[("first_removal", "traditional")]);
    let start = Konane::<1>::new(&rules, rules.start().unwrap().as_ref());
    assert_eq!(truth(&start), -1);
    for removal in start.moves() {
        let reply = think(&start.after(removal)).0;
        assert_eq!(truth(&start.after(removal).after(reply.played)), -1);
    }
}

fn five(exact_five: &str, first: &[(i32, i32)], second: &[(i32, i32)]) -> (Move, Score, u64) {
    let rules = rules("five-in-a-row", 8, &[("exact_five", exact_five)]);
    let node = FiveInARow::<1>::new(&rules, after(&rules, first, second).as_ref());
    let (choice, nodes) = think(&node);
    (node.written(choice.played), choice.score, nodes)
}

#[test]
fn a_four_is_blocked_without_a_search() {
    let (played, _, nodes) = five(
        "false",
        &[(1, 1), (1, 2), (1, 3), (1, 4)],
        &[(8, 8), (6, 1), (4, 7)],
    );
    assert_eq!((played, nodes), (at(1, 5), 0));
}

#[test]
fn five_is_made_at_once_though_other_moves_win_too() {
    let (played, _, nodes) = five(
        "false",
        &[(4, 3), (4, 4), (4, 5), (4, 6)],
        &[(4, 2), (8, 8), (1, 1), (8, 1)],
    );
    assert_eq!((played, nodes), (at(4, 7), 0));
}

#[test]
fn a_four_and_an_open_three_at_once_are_a_proven_win() {
    let first = [(4, 2), (4, 3), (4, 4), (3, 5), (5, 5)];
    let (played, score, nodes) = five("false", &first, &[(4, 1), (8, 8), (1, 1), (8, 1), (1, 8)]);
    assert_eq!((played, nodes), (at(4, 5), 0));
    assert!(score >= PROVEN);
}

#[test]
fn six_in_a_row_is_taken_for_a_win_only_when_it_is_one() {
    let first = [(1, 1), (1, 2), (1, 3), (1, 5), (1, 6)];
    let second = [(8, 1), (8, 2), (8, 3), (8, 4), (5, 8)];
    assert_eq!(five("false", &first, &second).0, at(1, 4));
    assert_eq!(five("true", &first, &second).0, at(8, 5));
}
