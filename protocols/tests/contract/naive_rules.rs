//! Both games, held to a second statement of their rules that is too plain to share a mistake with
//! the first.

use std::collections::{BTreeSet, HashMap};

use proptest::prelude::*;
use referee_protocols::{Move, Position, Rules, Side, Square};

type Pair = (i32, i32);
type Board = HashMap<Pair, Side>;

fn squares(n: i32) -> Vec<Pair> {
    (1..=n)
        .flat_map(|row| (1..=n).map(move |column| (row, column)))
        .collect()
}

fn has_five(board: &Board, side: Side, exact: bool) -> bool {
    board.keys().any(|&(row, column)| {
        [(0, 1), (1, 0), (1, 1), (-1, 1)].iter().any(|(up, right)| {
            let own = |k: i32| board.get(&(row + k * up, column + k * right)) == Some(&side);
            (0..5).all(own) && !(exact && (own(-1) || own(5)))
        })
    })
}

/// The squares strictly after `from`, up to and with `to`, if they share a row or a column.
fn path(from: Pair, to: Pair) -> Vec<Pair> {
    let (up, right) = (to.0 - from.0, to.1 - from.1);
    let length = if up == 0 || right == 0 {
        (up + right).abs()
    } else {
        0
    };
    (1..=length)
        .map(|k| (from.0 + k * up.signum(), from.1 + k * right.signum()))
        .collect()
}

fn konane_moves(board: &Board, side: Side, n: i32, traditional: bool) -> BTreeSet<Move> {
    let gaps: Vec<_> = squares(n)
        .into_iter()
        .filter(|square| !board.contains_key(square))
        .collect();
    let corners = if traditional {
        [(1, n), (n, 1)]
    } else {
        [(1, 1), (n, n)]
    };
    let removals = match gaps[..] {
        [] => [corners, [(n / 2, n / 2 + 1), (n / 2 + 1, n / 2)]].concat(),
        [gap] => squares(n)
            .into_iter()
            .filter(|&square| path(gap, square).len() == 1)
            .collect(),
        _ => {
            let is_hop = |hop: &[Pair]| {
                hop.len() == 2
                    && board.get(&hop[0]) == Some(&side.other())
                    && !board.contains_key(&hop[1])
            };
            let own = board
                .iter()
                .filter(|&(_, &owner)| owner == side)
                .map(|(&from, _)| from);
            let pairs = own.flat_map(|from| gaps.iter().map(move |&to| (from, to)));
            let jumps = pairs.filter(|&(from, to)| {
                !path(from, to).is_empty() && path(from, to).chunks(2).all(is_hop)
            });
            return jumps
                .map(|(from, to)| Move::jump(from.into(), to.into()))
                .collect();
        }
    };
    removals
        .into_iter()
        .map(|square| Move::at(square.into()))
        .collect()
}

/// Checks the board, the legal moves, and that `tried` is accepted exactly if it is one of them.
fn assert_agrees(position: &dyn Position, board: &Board, legal: &BTreeSet<Move>, tried: Move) {
    let picture = position.picture();
    assert!(
        Square::all(picture.rows)
            .all(|square| picture.piece(square) == board.get(&square.into()).copied())
    );
    assert_eq!(position.legal_moves().len(), legal.len());
    assert_eq!(
        &position.legal_moves().into_iter().collect::<BTreeSet<_>>(),
        legal
    );
    assert_eq!(position.ending().is_some(), legal.is_empty());
    let mut trial = position.duplicate();
    assert_eq!(
        trial.play(&tried).is_ok(),
        legal.contains(&tried),
        "{tried} on\n{picture}"
    );
    assert!(legal.contains(&tried) || trial.picture() == picture);
    assert!(
        position
            .illegal_samples()
            .iter()
            .all(|sample| !legal.contains(&sample.played))
    );
}

fn rules(game: &str, board: i32, key: &str, value: &str) -> Rules {
    let mut rules = Rules::named(game).unwrap();
    rules.set_board(board.into()).unwrap();
    rules.set_option(key, value).unwrap();
    rules
}

/// For each move of a game: which legal move to play, and a square and an offset to try on the
/// side.
fn choices() -> impl Strategy<Value = Vec<(usize, Pair, Pair)>> {
    let offset = prop_oneof![(-5..6, Just(0)), (Just(0), -5..6), (-2..3, -2..3)];
    prop::collection::vec((any::<usize>(), (0..10, 0..10), offset), 400)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn five_in_a_row_agrees(n in prop_oneof![4 => 5..=9, 1 => 10..=20], exact: bool, choices in choices()) {
        let mut position = rules("five-in-a-row", n, "exact_five", &exact.to_string()).start().unwrap();
        let (mut board, mut side) = (Board::new(), Side::First);
        for (choice, tried, _) in choices {
            let winner = Some(side.other()).filter(|&mover| has_five(&board, mover, exact));
            let empty: Vec<_> = squares(n).into_iter().filter(|square| winner.is_none() && !board.contains_key(square)).collect();
            assert_agrees(position.as_ref(), &board, &empty.iter().map(|&square| Move::at(square.into())).collect(), Move::at(tried.into()));
            prop_assert_eq!(position.ending().and_then(|ending| ending.winner), winner);
            let Some(&square) = empty.get(choice % empty.len().max(1)) else { break };
            position.play(&Move::at(square.into())).unwrap();
            board.insert(square, side);
            side = side.other();
        }
    }

    #[test]
    fn konane_agrees(half in prop_oneof![12 => 2..=4, 1 => 5..=7], traditional: bool, choices in choices()) {
        let n = 2 * half;
        let mut position = rules("konane", n, "first_removal", if traditional { "traditional" } else { "classroom" }).start().unwrap();
        let colour = |(row, column): Pair| if (row + column) % 2 == 1 { Side::First } else { Side::Second };
        let mut board: Board = squares(n).into_iter().map(|square| (square, colour(square))).collect();
        let mut side = Side::First;
        for (choice, from, (up, right)) in choices {
            let legal = konane_moves(&board, side, n, traditional);
            for tried in [Move::at(from.into()), Move::jump(from.into(), Square::new(from.0 + up, from.1 + right))] {
                assert_agrees(position.as_ref(), &board, &legal, tried);
            }
            let Some(played) = legal.iter().nth(choice % legal.len().max(1)) else { break };
            position.play(played).unwrap();
            match played.as_jump() {
                None => _ = board.remove(&played.as_square().unwrap().into()),
                Some((from, to)) => {
                    board.retain(|&square, _| square != from.into() && !path(from.into(), to.into()).contains(&square));
                    board.insert(to.into(), side);
                }
            }
            side = side.other();
        }
        prop_assert_eq!(position.ending().unwrap().winner, Some(side.other()));
    }

    #[test]
    fn a_game_seen_through_a_symmetry_is_a_game_too(game in prop::sample::select(referee_protocols::GAMES.iter().map(|game| game.name()).collect::<Vec<_>>()), choices in choices()) {
        let rules = Rules::named(game).unwrap();
        for symmetry in rules.symmetries() {
            let (mut position, mut seen) = (rules.start().unwrap(), rules.start().unwrap());
            for (choice, ..) in &choices {
                let legal = position.legal_moves();
                let Some(played) = legal.get(choice % legal.len().max(1)) else { break };
                let image = symmetry.apply(played, rules.board());
                prop_assert_eq!(&symmetry.inverse().apply(&image, rules.board()), played);
                prop_assert_eq!((position.play(played), seen.play(&image)), (Ok(()), Ok(())));
            }
            prop_assert_eq!(position.ending().unwrap().winner, seen.ending().unwrap().winner);
        }
    }
}
