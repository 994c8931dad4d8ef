//! The clocks at their real limits, and the judge under any answers at all.

use std::time::Duration;

use proptest::prelude::*;
use referee_protocols::{
    Answer, BySide, Clocks, Ending, Fault, GAMES, Game, Judge, Mistake, Move, NearMiss, Position,
    Quote, Reply, Resource, RuleOption, Rules, Side, Square, Symmetry, Verdict,
};

/// The first player makes five in a row, taking these microseconds over its moves.
fn win_taking(times_us: [u64; 5]) -> Verdict {
    let mut judge = Judge::new(Rules::default().start().unwrap(), Clocks::default());
    let at = |row, column| {
        Answer::from(Reply::Move {
            played: Move::at(Square::new(row, column)),
            claims_win: false,
        })
    };
    for (column, us) in (1..).zip(times_us) {
        judge
            .hear(&at(4, column), Duration::from_micros(us))
            .unwrap();
        judge.hear(&at(1, column), Duration::ZERO).unwrap();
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
    let mut judge = Judge::new(Rules::default().start().unwrap(), Clocks::default());
    judge
        .hear(&Reply::parse(b"(9 9 nil)").unwrap().into(), Duration::ZERO)
        .unwrap();
    judge
        .hear(
            &Fault::OverLimit {
                resource: Resource::Memory(1),
            }
            .into(),
            Duration::ZERO,
        )
        .unwrap();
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
            assert!(
                Judge::with_opening(rules.start().unwrap(), Clocks::default(), &opening).is_ok()
            );
            assert!(
                Judge::with_opening(rules.start().unwrap(), Clocks::default(), &opening[..1])
                    .is_err()
            );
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
            played: Move::from_coordinates(&numbers).unwrap(),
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
    fn any_answers_end_in_one_printable_sentence(game in 0..GAMES.len(), answers in prop::collection::vec((answers(), 0..30_100u64), 130)) {
        let (rules, clocks) = (Rules::new(GAMES[game]), Clocks::default());
        let mut judge = Judge::new(rules.start().unwrap(), clocks);
        for (answer, ms) in answers {
            let legal = judge.position().legal_moves();
            let legal = legal.get(ms as usize % legal.len().max(1)).map_or(Reply::Loss, |played| Reply::Move { played: played.clone(), claims_win: false });
            let answer = answer.unwrap_or(legal.into());
            prop_assert_eq!(&serde_json::from_str::<Answer>(&serde_json::to_string(&answer).unwrap()).unwrap(), &answer);
            judge.hear(&answer, Duration::from_millis(ms)).unwrap();
        }
        let verdict = judge.verdict().unwrap();
        prop_assert!(!verdict.explain(&rules, &clocks, BySide::new("ada", "bob")).contains(char::is_control));
        prop_assert!(verdict.result.winner().is_none_or(|winner| verdict.fault_of(winner, None).is_none()));
        prop_assert_eq!(&serde_json::from_str::<Verdict>(&serde_json::to_string(verdict).unwrap()).unwrap(), verdict);
    }
}

fn after(answers: &[Answer]) -> Judge {
    let mut judge = Judge::new(Rules::default().start().unwrap(), Clocks::default());
    for answer in answers {
        judge.hear(answer, Duration::ZERO).unwrap();
    }
    judge
}

fn reply(line: &str) -> Answer {
    Reply::parse(line.as_bytes()).unwrap().into()
}

fn errored() -> Answer {
    Fault::Errored {
        message: Quote::new("/home/ada/x.lisp:3"),
    }
    .into()
}

#[test]
fn a_second_player_that_earns_nothing_is_charged_with_what_it_did() {
    for first in [errored(), reply("loss")] {
        for (second, fault) in [
            (reply("loss"), None),
            (reply("forfeit"), Some("false-claim")),
            (reply("(9 9 nil)"), Some("illegal-move")),
            (errored(), Some("crash")),
            (reply("(1 1 nil)"), None),
        ] {
            let judge = after(&[first.clone(), second.clone()]);
            assert_eq!(
                judge
                    .verdict()
                    .unwrap()
                    .fault_of(Side::Second, Some(&second)),
                fault
            );
        }
    }
}

#[test]
fn the_move_that_earns_a_win_is_drawn_as_the_second_players() {
    for first in [errored(), reply("(1 1 win)")] {
        let picture = after(&[first, reply("(4 4 nil)")]).picture();
        assert_eq!(picture.piece(Square::new(4, 4)), Some(Side::Second));
        assert_eq!(picture.pieces.iter().flatten().count(), 1);
    }
}

#[test]
fn a_withheld_quote_leaves_a_whole_sentence() {
    let explain = |answers: &[Answer]| {
        let verdict = after(answers).verdict().unwrap().without_quotes();
        verdict.explain(
            &Rules::default(),
            &Clocks::default(),
            BySide::new("ada", "bob"),
        )
    };
    assert_eq!(
        explain(&[reply("(4 4 nil)"), errored()]),
        "bob failed on move 2."
    );
    let near_miss = Some(NearMiss {
        mistake: Mistake::NoFlag,
        line: Quote::new("(2 4)"),
    });
    assert_eq!(
        explain(&[reply("(4 4 nil)"), Fault::TimedOut { near_miss }.into()]),
        "bob did not reply within 30 s on move 2: a line of its output lacks `nil` or `win` after the coordinates."
    );
}

#[test]
fn a_jump_off_the_board_is_mapped_whole() {
    let mapped = |numbers: &[i32]| {
        Symmetry::MirrorDiagonal
            .apply(&Move::from_coordinates(numbers).unwrap(), 8)
            .to_string()
    };
    assert_eq!(mapped(&[2, 8, 2, 0]), "(8 2 0 2)");
    assert_eq!(mapped(&[9, 1]), "(9 1)");
    assert_eq!(mapped(&[2, 8, 2, -999_999_999]), "(2 8 2 -999999999)");
}

#[test]
fn a_later_option_enters_the_rules_only_when_it_is_changed() {
    struct WithSwap;
    impl Game for WithSwap {
        fn name(&self) -> &'static str {
            "five-in-a-row"
        }
        fn options(&self) -> &'static [RuleOption] {
            &[
                RuleOption {
                    key: "swap",
                    values: &["false", "true"],
                    help: "",
                },
                RuleOption {
                    key: "exact_five",
                    values: &["false", "true"],
                    help: "",
                },
                RuleOption {
                    key: "illegal_moves",
                    values: &["called", "strict"],
                    help: "",
                },
            ]
        }
        fn board_sizes(&self) -> Vec<u8> {
            vec![8]
        }
        fn rules_text(&self, _: &Rules) -> Vec<String> {
            Vec::new()
        }
        fn start(&self, rules: &Rules) -> Box<dyn Position> {
            GAMES[0].start(rules)
        }
        fn describe_ending(&self, _: &Ending, _: BySide<&str>, _: u32) -> String {
            String::new()
        }
    }
    let released = [
        ("illegal_moves", "called".to_owned()),
        ("exact_five", "false".to_owned()),
    ];
    assert_eq!(Rules::new(&WithSwap).values(), released);
}
