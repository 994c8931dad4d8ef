//! Practice games.

use rustix::process::Signal;

use crate::support::{assert_says, assert_says_all, signal, wait_until};
use crate::{Arena, GOOD, SETTINGS, class};

/// It solves Konane on 4×4, or with `SIGN = -1` plays as badly as it can.
fn solver(sign: i32) -> String {
    format!(
        "def wins(game): return any(not wins(game.after(move)) for move in game.moves())\n\
         def agent(game, seconds):\n    \
         return max(game.moves(), key=lambda move: {sign} * (not wins(game.after(move))))\n"
    )
}

#[test]
#[ignore = "needs python3"]
fn the_better_program_ranks_first_and_then_the_machine_rests() {
    let desk = class(&format!(
        "{SETTINGS}move = '5s'\n[[stage]]\nsymmetries = true"
    ));
    let mut arena = Arena::start(&desk);
    let [ada, bart] = ["adalind", "bartholo"].map(|name| arena.link(name));
    arena.hand_in(&ada, &solver(-1));
    arena.hand_in(&bart, &solver(1));
    arena.wait_for_rest(&[&ada, &bart]);
    let before = [&ada, &bart].map(|link| arena.status(link));
    assert!(
        before[0]["rank"] == 2 && before[1]["rank"] == 1,
        "{before:?}"
    );
    assert_says(&arena.page("/"), before[0]["alias"].as_str().unwrap());
    assert_says_all(
        &arena.page(&ada),
        &["never count towards a grade", "clocks are not the final"],
    );
    assert!(!desk.path("results").exists());

    let loss = arena.games(&ada, "lost").remove(0);
    wait_until("the loss is analysed", || {
        arena.page(&format!("{ada}games/{loss}")).contains("Proven")
    });
    wait_until("habits are named", || {
        arena.page(&format!("{ada}habits")).contains("you ")
    });

    signal(&arena.process.0, Signal::TERM);
    assert!(arena.process.0.wait().unwrap().success());
    let arena = Arena::start(&desk);
    arena.wait_for_rest(&[&ada, &bart]);
    for (link, before) in [&ada, &bart].into_iter().zip(before) {
        let after = arena.status(link);
        assert_eq!(
            (&after["games"], &after["rank"]),
            (&before["games"], &before["rank"])
        );
    }
}

#[test]
#[ignore = "needs python3"]
fn a_change_of_rules_checks_the_entry_again_and_starts_a_new_ladder() {
    let desk = class(SETTINGS);
    let arena = Arena::start(&desk);
    let ada = arena.link("adalind");
    let only_on_four = GOOD.replace("[0]", "[0 if len(game.board()) == 4 else 99]");
    assert_eq!(arena.hand_in(&ada, &only_on_four), "passed");
    arena.wait_for_rest(&[&ada]);
    let old_game = arena.games(&ada, "").remove(0);

    arena.edit_roster("board = 4", "board = 6");
    wait_until("it fails", || {
        arena.status(&ada)["uploads"][0]["state"] == "failed"
    });
    assert_eq!(arena.status(&ada)["games"], 0);
    assert_says(&arena.page(&ada), "passed before the rules changed");
    arena
        .client
        .get(&format!("{ada}games/{old_game}"))
        .with_status(404);
}
