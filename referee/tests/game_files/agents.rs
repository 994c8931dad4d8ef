//! `agent(game, seconds)`, as students write it.

use crate::support::{Desk, assert_says, assert_says_all};
use crate::{TAKES_MOST, desk_with_nim, moves_of};

/// The first game of `ada`, a folder with these files, against `one.py`.
fn play(limits: &str, files: &[(&str, &str)]) -> (serde_json::Value, String) {
    let desk = desk_with_nim();
    for (name, text) in files {
        desk.write(&format!("ada/{name}"), text);
    }
    desk.list(
        &format!("game = 'rules.py'\n[limits]\n{limits}"),
        &["ada", "one.py"],
    );
    desk.play("ada", "one")
}

#[test]
#[ignore = "needs python3"]
fn printing_is_harmless_and_goes_to_the_log() {
    let text = "import os\nprint('loss')\ndef agent(game, seconds):\n    print('(1 win)')\n    \
                os.system('echo fault memory')\n    return list(game.moves()[-1])\n\
                if __name__ == '__main__':\n    input()\n";
    let (game, shown) = play("", &[("bot.py", text)]);
    assert_eq!(moves_of(&game), "[2][1][2][1][1]");
    assert_eq!(
        (&game["result"], &game["reason"]),
        (&"1-0".into(), &"score".into())
    );
    assert_says_all(&shown, &["| loss", "| (1 win)", "| fault memory"]);
}

#[test]
#[ignore = "needs python3"]
fn a_fault_names_the_students_file_and_line() {
    let helper = ("search.py", "def best(game):\n    return 1 / 0\n");
    for (body, reason, words) in [
        (
            "    return search.best(game)",
            "crash",
            "search.py:2: ZeroDivisionError",
        ),
        (
            "    return game.after(None)",
            "crash",
            "bot.py:3: TypeError",
        ),
        ("    pass", "crash", "bot.py:2: `agent` returned None"),
        ("    yield 'Left'", "crash", "`agent` yielded 'Left'"),
        ("    exit(0)", "crash", "bot.py:3: it ended Python"),
        ("    input()", "crash", "bot.py:3: it asked for input"),
        (
            "    return agent(game, 0)",
            "crash",
            "bot.py:3: RecursionError",
        ),
        (
            "    return 3",
            "illegal-move",
            "the legal moves were (1) (2)",
        ),
        ("    return (", "no-start", "bot.py:3: SyntaxError"),
        (
            "    pass\ndef agent(game): pass",
            "no-start",
            "bot.py:4: `agent` must take two",
        ),
        (
            "    pass\nimport nosuchpackage",
            "no-start",
            "nosuchpackage",
        ),
    ] {
        let text = format!("import search\ndef agent(game, seconds):\n{body}\n");
        let (game, shown) = play("", &[("bot.py", &text), helper]);
        assert_eq!(
            (&game["result"], &game["reason"]),
            (&"0-1".into(), &reason.into()),
            "{shown}"
        );
        assert_says(game["explanation"].as_str().unwrap(), words);
        assert!(!shown.contains("referee_host"), "{shown}");
    }
}

#[test]
#[ignore = "needs python3"]
fn a_generators_last_move_is_played_whatever_it_then_does() {
    for rest in [
        "while True: pass",
        "import time; time.sleep(60)",
        "while True: yield game.moves()[-1]",
        "while True:\n        try: sum(range(1000))\n        except: pass",
        // It is stopped with its position spoilt.
        "game.pile = 99\n    while True: pass",
        // As on a busy machine, the next interruption comes before the reply has been written.
        "import os, time; write = os.__dict__.setdefault('at_once', os.write)\n    \
         os.write = lambda *arguments: time.sleep(0.02) or write(*arguments)\n    while True: pass",
    ] {
        let text = format!(
            "def agent(game, seconds):\n    yield game.moves()[0]\n    yield game.moves()[-1]\n    {rest}\n"
        );
        let (game, shown) = play("move = '1500ms'\naverage = '1s'", &[("bot.py", &text)]);
        assert_eq!(moves_of(&game), "[2][1][2][1][1]", "{shown}");
        assert_eq!(game["result"], "1-0", "{shown}");
    }
}

#[test]
#[ignore = "needs python3"]
fn seconds_keep_within_a_total() {
    let text = "import time\ndef agent(game, seconds):\n    print('told', 0.1 < seconds < 0.25)\n    \
                time.sleep(seconds)\n    return game.moves()[-1]\n";
    let (game, shown) = play("total = '4s'", &[("bot.py", text)]);
    assert_eq!(game["reason"], "score");
    assert_eq!(shown.matches("told True").count(), 3, "{shown}");
}

#[test]
#[ignore = "needs python3"]
fn its_own_files_are_found_and_hide_nothing_from_the_host() {
    let main = "import copy, rules\nfrom . import choice\nBOOK = open('book.txt').read()\n\
                def agent(game, seconds):\n    return game.moves()[copy.SIGN * rules.ONE * choice.ONE]\n";
    let (game, shown) = play(
        "",
        &[
            ("src/bot/main.py", main),
            ("src/bot/choice.py", "ONE = 1"),
            ("src/bot/rules.py", "ONE = 1"),
            ("src/bot/copy.py", "SIGN = -1"),
            ("src/book.txt", ""),
            ("tests/test_bot.py", "def agent(game, seconds): pass"),
        ],
    );
    assert_eq!(moves_of(&game), "[2][1][2][1][1]", "{shown}");
}

#[test]
#[ignore = "needs python3"]
fn a_file_as_windows_saves_it_plays() {
    let desk = desk_with_nim();
    let text = format!("\u{feff}# é\n{TAKES_MOST}").replace('\n', "\r\n");
    desk.write(
        "ada.py",
        text.encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<_>>(),
    );
    desk.list("game = 'rules.py'", &["ada.py", "one.py"]);
    assert_eq!(desk.play("ada", "one").0["result"], "1-0");
}

#[test]
#[ignore = "needs python3"]
fn a_program_that_speaks_a_protocol_is_run_as_it_is() {
    let text = "import sys\ndef agent(game, seconds):\n    return (2,)\n\
                if __name__ == '__main__':\n    for line in sys.stdin: print('(1 nil)', flush=True)\n";
    assert_eq!(moves_of(&play("", &[("bot.py", text)]).0), "[1]".repeat(7));
}

#[test]
#[ignore = "needs python3"]
fn the_built_in_games_give_an_agent_the_legal_moves_on_a_turned_board_too() {
    for rules in [
        "five-in-a-row --board 6 --option exact_five=true",
        "konane --board 6",
        "konane --option first_removal=traditional",
    ] {
        let desk = Desk::new();
        desk.run("new python ada --game konane");
        let words = format!("match ada random --games 24 --symmetries --out out --game {rules}");
        desk.run(&words);
        for line in desk.run("games out --json").lines() {
            let game: serde_json::Value = line.parse().unwrap();
            let reason = game["reason"].as_str().unwrap();
            assert!(
                ["five", "board-full", "no-moves"].contains(&reason),
                "{game}"
            );
            assert_eq!(game["remarks"], serde_json::json!([]));
        }
    }
}

#[test]
#[ignore = "needs python3"]
fn an_illegal_move_is_called_for_it_and_its_own_may_go_uncalled() {
    let desk = Desk::new();
    desk.write(
        "ada.py",
        "def agent(game, seconds):\n    print(len(game.moves()))\n    return (1, 1)\n",
    );
    desk.write(
        "bob",
        "#!/bin/sh\nfor m in '2 2' '3 3' '1 1'; do read q; echo \"($m nil)\"; done; read q\n",
    );
    desk.list("", &["ada.py", "bob"]);
    let (game, shown) = desk.play("ada", "bob");
    assert_eq!(
        (&game["result"], &game["reason"]),
        (&"1-0".into(), &"illegal-move".into())
    );
    assert_says(&shown, "| 64\n  | 62\n  | 61\n");
}

#[test]
#[ignore = "needs python3"]
fn check_gives_hints_that_fit_an_agent() {
    let desk = desk_with_nim();
    assert_says(&desk.run("check one.py --game rules.py"), "10 passed");
    desk.write("ada.py", "def agent(game, seconds):\n    return (9,)\n");
    let said = desk.expect(1, "check ada.py --game rules.py").0;
    assert_says(&said, "game.moves()");
    assert!(!said.contains("`nil`"), "{said}");
}
