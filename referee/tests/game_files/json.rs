//! `protocol = "json"`, and the starter kits that speak it.

use serde_json::{Value, json};

use crate::support::{Desk, assert_says};
use crate::{NIM, desk_with_nim, moves_of};

/// It logs each question, and runs `reply`.
fn enter(desk: &Desk, settings: &str, reply: &str, opponent: &str) {
    desk.write(
        "ada",
        format!("#!/bin/sh\nwhile read -r q; do echo \"$q\" >&2; {reply}; done\n"),
    );
    desk.list(settings, &["ada", opponent]);
    desk.edit(
        "roster.toml",
        "path = 'ada'",
        "path = 'ada'\nprotocol = 'json'",
    );
}

fn questions(shown: &str) -> Vec<Value> {
    let logged = shown.lines().filter_map(|line| line.strip_prefix("  | "));
    logged.filter_map(|line| line.parse().ok()).collect()
}

#[test]
#[ignore = "needs python3"]
fn a_question_has_the_whole_game_and_the_claims_are_made() {
    let desk = desk_with_nim();
    let settings = "game = 'rules.py'\n[rules]\npile = 6\n[limits]\ntotal = '1m'";
    enter(
        &desk,
        settings,
        r#"echo '{"move": [1], "depth": 3}'"#,
        "most.py",
    );
    let (game, shown) = desk.play("most", "ada");
    assert_eq!(moves_of(&game), "[2][2][1][1]");
    assert_eq!(
        (&game["result"], &game["remarks"]),
        (&"1-0".into(), &json!([]))
    );
    let [question] = questions(&shown).try_into().unwrap();
    let wanted = json!({
        "you": 1, "moves": [[2], [2]], "legal": [[1], [2]], "board": [],
        "time_ms": 60000, "total_ms": 60000, "safe_ms": 3371,
    });
    assert_eq!(question, wanted);
    desk.run("verify .");
}

#[test]
fn a_built_in_game_gives_its_board_top_row_first() {
    let desk = Desk::new();
    desk.write(
        "bob",
        "#!/bin/sh\nread q; echo '(1 2 nil)'; read q; echo loss\n",
    );
    enter(&desk, "board = 5", r#"echo '{"move":[5,5]}'"#, "bob");
    let question = questions(&desk.play("bob", "ada").1).remove(0);
    assert_eq!(question["board"][4], json!(["", "X", "", "", ""]));
    assert_eq!(question["legal"].as_array().unwrap().len(), 24);
    assert_eq!(
        (&question["time_ms"], &question["total_ms"]),
        (&json!(30000), &Value::Null)
    );
}

#[test]
fn a_wrong_reply_is_explained() {
    for (reply, reason, words) in [
        (
            r#"echo '{"move": 3}'"#,
            "crash",
            "one of the lists in \"legal\"",
        ),
        (
            r#"echo '{"move": [1000000000, 1]}'"#,
            "crash",
            "one of the lists",
        ),
        (r#"echo '{"move": ["a b"]}'"#, "crash", "one of the lists"),
        (r#"echo '{"move": [1]}'"#, "illegal-move", "(1)"),
        (
            "echo \"{'move': [1, 1]}\"",
            "move-time",
            r#"such as `{"move": [2, 4]}`"#,
        ),
        (r#"printf '{"move": [1, 1]}'"#, "move-time", "no newline"),
        (
            r#"echo '{"move": [1, 1]}' >&2"#,
            "move-time",
            "standard error",
        ),
    ] {
        let desk = Desk::new();
        enter(&desk, "limits.move = '500ms'", reply, "random");
        let (game, _) = desk.play("ada", "random");
        assert_eq!(game["reason"], reason, "{game}");
        assert_says(game["explanation"].as_str().unwrap(), words);
        desk.run("verify .");
    }
}

#[test]
fn an_illegal_first_move_is_called_only_for_an_engine_that_starts() {
    for (start, result) in [("", "0-1"), ("exit 1", "0-0")] {
        let desk = Desk::new();
        desk.write("bob", "#!/bin/sh\nread q; echo '(0 0 nil)'; read q\n");
        enter(&desk, "", r#"echo '{"move":[1,1]}'"#, "bob");
        desk.edit("ada", "while", &format!("{start}\nwhile"));
        assert_eq!(desk.play("bob", "ada").0["result"], result);
    }
}

#[test]
#[ignore = "needs python3"]
fn a_question_larger_than_a_pipe_arrives_whole() {
    let desk = desk_with_nim();
    let many = "[(2, n) for n in range(40000)] if self.pile > 3 else []";
    desk.write(
        "rules.py",
        NIM.replace("[(n,) for n in (1, 2) if n <= self.pile]", many),
    );
    let text = "import json, sys\nfor line in sys.stdin:\n    \
                print(json.dumps({'move': json.loads(line)['legal'][-1]}), flush=True)\n";
    desk.write("ada.py", text);
    desk.list("game = 'rules.py'", &["ada.py", "one.py"]);
    assert_eq!(moves_of(&desk.play("one", "ada").0), "[2,0][2,39999]");
}

#[test]
#[ignore = "needs every language"]
fn each_kit_plays_a_game_with_words_and_odd_cells_and_needs_no_roster_key() {
    let desk = desk_with_nim();
    let rules = NIM.replace("(n,) for", "(n, 'take', -1) for")
        + "    def board(self):\n        \
                return [[str(self.pile), '\"],\\\\', None], ['é', 'legal', '']]\n";
    desk.write("rules.py", rules);
    let languages = ["python", "java", "c", "javascript", "rust", "lisp"];
    for language in languages {
        desk.run(&format!("new {language} {language} --game rules.py"));
    }
    desk.list(
        "game = 'rules.py'\n[rules]\npile = 30\n[[stage]]\nopenings = true",
        &languages,
    );
    desk.run("run roster.toml");
    let games = desk.games();
    assert_eq!(games.len(), 30);
    for game in games {
        assert_eq!(game["reason"], "score", "{game}");
        assert_ne!(game["opening"], json!([]), "{game}");
    }
}

#[test]
#[ignore = "needs python3 and sbcl"]
fn the_line_protocol_carries_extra_turns_and_words_to_lisp() {
    let desk = desk_with_nim();
    desk.write(
        "rules.py",
        NIM.replace("(n,) for", "(n, 'up') for")
            .replace("(2,))", "(2, 'up'))"),
    );
    let text = "(defun init-ab () nil)\n(defun move-ab (move) (print (equal move '((2 up) (2 up)))) (print move) (list 1 'up nil))\n";
    desk.write("ada.lisp", text);
    desk.list(
        "game = 'rules.py'\n[rules]\npile = 6",
        &["ada.lisp", "most.py"],
    );
    let (game, shown) = desk.play("most", "ada.lisp");
    assert_eq!(game["reason"], "score", "{shown}");
    assert_says(&shown, "| T \n  | ((2 UP) (2 UP))");
}
