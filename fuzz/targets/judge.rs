//! Any answers and times, in any game, with any options.
#![no_main]

use std::time::Duration;

use referee_protocols::{
    Answer, BySide, Clocks, Fault, GAMES, Judge, Move, Quote, Reply, Rules, StartFailure,
};

fn rules([game, board, options]: [u8; 3]) -> Rules {
    let game = GAMES[usize::from(game) % GAMES.len()];
    let (mut rules, sizes) = (Rules::new(game), game.board_sizes());
    rules
        .set_board(sizes[usize::from(board) % sizes.len()].into())
        .unwrap();
    for (place, option) in game.options().iter().enumerate() {
        rules
            .set_option(
                option.key,
                option.values[usize::from(options >> place) % option.values.len()],
            )
            .unwrap();
    }
    rules
}

fn answer(judge: &Judge, [kind, a, b]: [u8; 3]) -> Answer {
    let numbers = [a & 15, a >> 4, b & 15, b >> 4].map(|number| {
        if number == 15 {
            -999_999_999
        } else {
            i32::from(number)
        }
    });
    let legal = judge.position().legal_moves();
    let played = match kind / 2 {
        0 => {
            return [Reply::Loss, Reply::Forfeit][usize::from(kind)]
                .clone()
                .into();
        }
        1 => return Fault::TimedOut { near_miss: None }.into(),
        2 => return Fault::never_started(StartFailure::Load(Quote::new([a, b]))).into(),
        3..8 => Move::from_coordinates(&numbers),
        8..32 => Move::from_coordinates(&numbers[..2]),
        _ => legal.get(usize::from(a) % legal.len().max(1)).cloned(),
    };
    played
        .map_or(Reply::Loss, |played| Reply::Move {
            played,
            claims_win: kind % 8 == 7,
        })
        .into()
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((&choice, answers)) = bytes.as_chunks().0.split_first() else {
        return;
    };
    let (rules, clocks) = (rules(choice), Clocks::default());
    let mut judge = Judge::new(rules.start().unwrap(), clocks);
    // Repeated, so that a short input reaches the end of a long game.
    for &bytes in answers.iter().cycle().take(rules.max_turns() as usize + 1) {
        if judge.prompt().is_some() {
            judge
                .hear(
                    &answer(&judge, bytes),
                    Duration::from_millis(u64::from(bytes[2]) * 118),
                )
                .unwrap();
        }
    }
    if !answers.is_empty() {
        let verdict = judge
            .verdict()
            .expect("every game ends within the turn limit");
        assert!(
            !verdict
                .explain(&rules, &clocks, BySide::new("a", "b"))
                .contains(char::is_control)
        );
        assert!(
            verdict
                .result
                .winner()
                .is_none_or(|winner| verdict.fault_of(winner, None).is_none())
        );
        assert!(
            judge
                .picture()
                .marks
                .iter()
                .all(|(square, _)| square.is_on(rules.board()))
        );
    }
});
