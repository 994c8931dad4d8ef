use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};

use rustix::process::{Pid, Signal, kill_process};

use crate::desk_with;
use crate::support::{Desk, assert_says};

fn start(desk: &Desk, words: &str) -> Child {
    let mut command = Command::new(env!("CARGO_BIN_EXE_referee"));
    command.args(words.split(' ')).current_dir(desk.path(""));
    command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap()
}

/// What it prints when these lines, parted by `;`, are all its input.
#[track_caller]
fn dialogue(desk: &Desk, words: &str, typed: &str) -> String {
    let mut child = start(desk, words);
    child
        .stdin
        .take()
        .unwrap()
        .write_all(typed.replace(';', "\n").as_bytes())
        .unwrap();
    let output = child.wait_with_output().unwrap();
    let text = String::from_utf8(output.stdout).unwrap();
    assert_eq!(output.status.code(), Some(0), "{text}");
    text
}

/// The person starts, and the engine fills the bottom row from the left.
#[track_caller]
fn against(flaw: &str, flags: &str, moves: &str) -> String {
    dialogue(
        &desk_with(&[flaw]),
        &format!("play --against {flaw}.sh --first human{flags}"),
        &format!("n;y;{moves}"),
    )
}

#[track_caller]
fn assert_in_order(text: &str, parts: &[&str]) {
    parts.iter().fold(text, |rest, part| {
        rest.split_once(part)
            .unwrap_or_else(|| panic!("{part:?} in:\n{text}"))
            .1
    });
}

#[test]
fn the_dialogue_keeps_the_assignments_order() {
    let text = dialogue(
        &desk_with(&["none"]),
        "play --against none.sh",
        "y;maybe;Y;y;5 1;5,2;(5 3);oops;54;5 5;n;n;y",
    );
    let parts = [
        "Welcome",
        "see the rules?",
        "A move is written",
        "play a game?",
        "Please answer y or n",
        "move first?",
        " 1 [O] .",
        "The computer (O) played (1 1).\nIt is your turn (X).",
        "That is not a move",
        "X made five from (5 1) to (5 5) on move 9.\nYou win!",
        "see the rules?",
    ];
    assert_in_order(&text, &parts);
    assert!(text.ends_with("play a game? (y/n) n\nGoodbye.\n"), "{text}");
}

#[test]
fn an_illegal_move_forfeits_even_if_the_engine_would_miss_it() {
    assert_in_order(
        &against("calls-occupied", "", "55;11"),
        &["was illegal", "forfeit", "The computer wins."],
    );
}

#[test]
fn the_computers_faults_lose_it_the_game() {
    assert_in_order(
        &against("plays-legally", "", "55;66;77"),
        &["O's move 6, (0 0), was illegal", "You win!"],
    );
    assert_in_order(
        &against("crashes", "", "55;66"),
        &["The computer exited with code 1", "You win!"],
    );
}

#[test]
fn practice_asks_again_hints_and_takes_moves_back() {
    let text = against(
        "none",
        " --practice",
        "undo;51;99;52;12;13;undo;53;54;hint;55",
    );
    let parts = [
        "no move to take back",
        "(9 9) is illegal",
        "(1 2) is illegal",
        "played (1 4)",
        "taken back",
    ];
    assert_in_order(
        &text,
        &[
            &parts[..],
            &["played (1 3)", "played (1 4)", "Try (5 5).", "You win!"],
        ]
        .concat(),
    );
    assert_says(&against("none", "", "hint"), "need --practice");
}

#[test]
fn a_built_in_engine_plays_on_after_an_undo_on_either_side() {
    for first in ["human", "computer"] {
        let words = format!("play --board 15 --depth 1 --practice --seed 1 --first {first}");
        let text = dialogue(
            &Desk::new(),
            &words,
            "n;y;1 1;1 15;undo;15 1;undo;undo;1 15;1 1;resign",
        );
        assert!(
            !text.contains("illegal") && !text.contains("start again"),
            "{text}"
        );
        assert_in_order(
            &text,
            &[
                "taken back",
                "taken back",
                "taken back",
                "played (1 1)",
                "You resigned.",
            ],
        );
    }
}

#[test]
fn an_engine_that_chooses_otherwise_after_an_undo_is_followed() {
    let desk = Desk::new();
    let start = format!(
        "#!/bin/sh\nrow=1 n=0\nmkdir '{}' || row=2\n",
        desk.path("started").display()
    );
    desk.write(
        "fickle.sh",
        start + "while read -r _; do n=$((n + 1)); echo \"($row $n nil)\"; done",
    );
    let text = dialogue(
        &desk,
        "play --against fickle.sh --first human --practice --sandbox off",
        "n;y;55;66;undo;77;88",
    );
    assert_in_order(
        &text,
        &[
            "taken back",
            "chose otherwise on move 2",
            "played (2 1)",
            "played (8 8)",
            "played (2 2)",
        ],
    );
}

#[test]
fn the_input_may_end_anywhere() {
    for typed in ["", "n", "n;y", "n;y;y", "n;y;y;45;"] {
        assert!(
            dialogue(&Desk::new(), "play konane", typed).ends_with("\nGoodbye.\n"),
            "{typed}"
        );
    }
}

#[test]
fn an_interrupt_ends_it_at_a_prompt() {
    let mut child = start(&Desk::new(), "play");
    let _input = child.stdin.take();
    let mut output = BufReader::new(child.stdout.take().unwrap());
    output.read_until(b'?', &mut Vec::new()).unwrap();
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(130));
}

/// Each page's `console` block is a command and all that it prints. The answers to its questions
/// are the input.
#[test]
fn the_manuals_sample_games_are_what_it_prints() {
    for page in [
        include_str!("../../../docs/games/five-in-a-row.md"),
        include_str!("../../../docs/games/konane.md"),
    ] {
        let (_, block) = page.split_once("```console\n$ referee ").unwrap();
        let (words, shown) = block.split_once("```").unwrap().0.split_once('\n').unwrap();
        let answers = shown
            .lines()
            .filter_map(|line| line.split_once("(y/n) ").or(line.split_once("Your move? ")));
        let typed: Vec<&str> = answers.map(|(_, answer)| answer).collect();
        assert_eq!(dialogue(&Desk::new(), words, &typed.join(";")), shown);
    }
}
