//! The clocks at their real limits, and the judge under any answers at all.

use std::time::Duration;

use proptest::prelude::*;
use referee_protocols::{
    Answer, BySide, Clocks, Fault, GAMES, Judge, Move, Quote, Reply, Resource, Rules, Square,
    Verdict,
};

/// The first player makes five in a row, taking these microseconds over its moves.
fn win_taking(times_us: [u64; 5]) -> Verdict {
    let mut judge = Judge::new(Rules::default(), Clocks::default());
    let at = |row, column| {
        Answer::from(Reply::Move {
            played: Move::At(Square::new(row, column)),
            claims_win: false,
        })
    };
    for (column, us) in (1..).zip(times_us) {
        judge.hear(&at(4, column), Duration::from_micros(us));
        judge.hear(&at(1, column), Duration::ZERO);
    }
    judge.verdict().unwrap().clone()
}

#[test]
fn the_move_limit_has_no_tolerance() {
    assert_eq!(win_taking([0, 30_000_000, 0, 0, 0]).reason, "five");
    assert_eq!(win_taking([0, 30_000_001, 0, 0, 0]).reason, "move-time");
}

#[test]
fn the_average_limit_has_no_tolerance_and_is_never_told_as_met() {
    assert_eq!(
        win_taking([29_000_000, 29_000_000, 29_000_000, 13_000_000, 0]).reason,
        "five"
    );
    let verdict = win_taking([29_000_000, 29_000_000, 29_000_000, 13_000_000, 1]);
    assert_eq!(
        verdict.explain(
            &Rules::default(),
            &Clocks::default(),
            BySide::new("ada", "bob")
        ),
        "ada averaged 20.001 s a move, over the limit of 20 s, which overturns ada's win on the board."
    );
}

#[test]
fn going_over_a_limit_after_an_illegal_move_costs_the_offender() {
    let mut judge = Judge::new(Rules::default(), Clocks::default());
    judge.hear(&Reply::parse(b"(9 9 nil)").unwrap().into(), Duration::ZERO);
    judge.hear(
        &Fault::OverLimit {
            resource: Resource::Memory(1),
        }
        .into(),
        Duration::ZERO,
    );
    let verdict = judge.verdict().unwrap();
    assert_eq!(
        (verdict.result.to_string().as_str(), verdict.reason.as_str()),
        ("0-1", "illegal-move")
    );
}

#[test]
fn an_opening_is_legal_even_and_fixed_by_its_seed() {
    for game in GAMES {
        for board in game.board_sizes() {
            let mut rules = Rules::new(*game);
            rules.set_board(board.into()).unwrap();
            let opening = rules.random_opening(7);
            assert_eq!(
                (opening.len(), &opening),
                (game.opening_length(), &rules.random_opening(7))
            );
            assert!(Judge::with_opening(rules.clone(), Clocks::default(), &opening).is_ok());
            assert!(Judge::with_opening(rules, Clocks::default(), &opening[..1]).is_err());
        }
    }
}

/// An answer, or none for "play a legal move".
fn answers() -> impl Strategy<Value = Option<Answer>> {
    let number = || prop_oneof![9 => 0..10, 1 => -999_999_999..=999_999_999];
    let coordinates = prop_oneof![
        prop::collection::vec(number(), 2),
        prop::collection::vec(number(), 4)
    ];
    let any_move =
        (coordinates, prop::bool::weighted(0.1)).prop_map(|(numbers, claims_win)| Reply::Move {
            played: numbers.try_into().unwrap(),
            claims_win,
        });
    prop_oneof![
        100 => Just(None),
        8 => any_move.prop_map(|reply| Some(reply.into())),
        1 => prop::sample::select(vec![Reply::Loss, Reply::Forfeit]).prop_map(|reply| Some(reply.into())),
        1 => any::<Vec<u8>>().prop_map(|text| Some(Fault::Errored { message: Quote::new(text) }.into())),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn any_answers_end_in_one_tame_sentence(game in 0..GAMES.len(), answers in prop::collection::vec((answers(), 0..30_100u64), 130)) {
        let (rules, clocks) = (Rules::new(GAMES[game]), Clocks::default());
        let mut judge = Judge::new(rules.clone(), clocks);
        for (answer, ms) in answers {
            let legal = judge.position().legal_moves();
            let legal = legal.get(ms as usize % legal.len().max(1)).map_or(Reply::Loss, |&played| Reply::Move { played, claims_win: false });
            let answer = answer.unwrap_or(legal.into());
            prop_assert_eq!(&serde_json::from_str::<Answer>(&serde_json::to_string(&answer).unwrap()).unwrap(), &answer);
            judge.hear(&answer, Duration::from_millis(ms));
        }
        let verdict = judge.verdict().unwrap();
        prop_assert!(!verdict.explain(&rules, &clocks, BySide::new("ada", "bob")).contains(char::is_control));
        prop_assert!(verdict.result.winner().is_none_or(|winner| verdict.fault_of(winner).is_none()));
        prop_assert_eq!(&serde_json::from_str::<Verdict>(&serde_json::to_string(verdict).unwrap()).unwrap(), verdict);
    }
}
