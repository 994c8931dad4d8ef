//! `analyse`, and all that shows what it found. Most games here are scripted, and lost to a short
//! threat that the least search finds.

use std::fs;
use std::process::Stdio;

use rustix::process::Signal;
use serde_json::{Value, json};

use crate::support::{Background, Desk, assert_says, assert_says_all, signal, wait_until};

/// Makes an open three in row 4 with its third move, and five with its fifth.
const ATTACK: &str = "4_3 4_4 4_5 4_2 4_6";
/// Keeps the game level, and then ignores the three with move 6.
const CARELESS: &str = "5_4 3_4 8_8 4_1";

/// An engine that plays these squares in turn. As the second player it resigns, so each roster has
/// one game of interest. It is the other way round if it `is_second`.
fn scripted(name: &str, squares: &str, is_second: bool) -> String {
    let replies = squares
        .split(' ')
        .map(|square| format!("({} nil)", square.replace('_', " ")));
    let replies = replies.collect::<Vec<_>>().join("' '");
    let test = if is_second { "!=" } else { "=" };
    let script = format!(
        "read q; [ \"$q\" {test} nil ] || {{ echo loss; exit; }}; \
         for r in '{replies}' loss; do echo \"$r\"; read q; done"
    );
    format!(
        "[[engine]]\nname = '{name}'\ncommand = {}\n",
        json!(["sh", "-c", script])
    )
}

fn played(settings: &str, engines: &[String]) -> Desk {
    let desk = Desk::new();
    desk.write(
        "roster.toml",
        format!("sandbox = 'off'\n{settings}\n{}", engines.concat()),
    );
    desk.run("run roster.toml --out results");
    desk
}

fn attack_on(defence: &str) -> Desk {
    played(
        "",
        &[
            scripted("adalind", ATTACK, false),
            scripted("bartholo", defence, true),
        ],
    )
}

fn builtins(settings: &str, names: &[&str]) -> Desk {
    let engine = |(number, name)| format!("[[engine]]\nname = 'e{number}'\nbuiltin = '{name}'\n");
    played(
        settings,
        &names.iter().enumerate().map(engine).collect::<Vec<_>>(),
    )
}

fn games(desk: &Desk) -> Vec<Value> {
    let lines = desk.run("games results --json");
    lines.lines().map(|line| line.parse().unwrap()).collect()
}

/// The game that adalind starts.
fn the_game(desk: &Desk) -> Value {
    games(desk)
        .into_iter()
        .find(|game| game["first"] == "adalind")
        .unwrap()
}

fn show(desk: &Desk, game: &Value) -> String {
    desk.run(&format!("show results {}", game["id"].as_str().unwrap()))
}

fn all_text(desk: &Desk, folder: &str) -> String {
    let files = desk.files(folder);
    files
        .iter()
        .map(|file| desk.read(&format!("{folder}/{file}")))
        .collect()
}

fn lines_kept(desk: &Desk) -> usize {
    fs::read_to_string(desk.path("results/analysis.jsonl")).map_or(0, |text| text.lines().count())
}

#[test]
fn the_losing_move_is_in_the_json_in_show_and_in_every_report() {
    let desk = attack_on(CARELESS);
    assert_eq!(the_game(&desk)["turning_point"], Value::Null);
    let results =
        || ["journal.jsonl", "standings.json"].map(|file| desk.read(&format!("results/{file}")));
    let before = results();
    assert_says(
        &desk.run("analyze results --budget 200ms"),
        "1 game lost on the board",
    );
    assert_eq!(results(), before);

    let game = the_game(&desk);
    let point = &game["turning_point"];
    assert_eq!(
        [
            &point["move"],
            &point["engine"],
            &point["played"],
            &point["lost_within"]
        ],
        [&json!(6), &json!("bartholo"), &json!([8, 8]), &json!(2)]
    );
    assert!(
        [json!([4, 2]), json!([4, 6])].contains(&point["better"]),
        "{point}"
    );
    let sentence = "move 6, (8 8)";
    assert_says_all(
        &show(&desk, &game),
        &[sentence, "adalind could force a win within 2 moves"],
    );
    assert_says(&all_text(&desk, "results/report"), sentence);

    desk.run("report results --public site");
    let site = all_text(&desk, "site");
    assert!(site.contains(sentence) && !site.contains("adalind") && !site.contains("bartholo"));
    desk.run("report results --students feedback");
    let own = desk.read("feedback/bartholo.html");
    assert_says_all(
        &own,
        &[
            "In 1 of 1 loss on the board you left a threat that wins within two moves. A search of depth 2 sees this.",
            "of the 20 s that the limits allow",
        ],
    );
    assert!(!own.contains("adalind") && !desk.read("feedback/adalind.html").contains("you left"));
}

#[test]
fn an_unproven_better_move_is_called_an_estimate() {
    let engines = [
        scripted("adalind", ATTACK, false),
        scripted("bartholo", CARELESS, true),
    ];
    let desk = played("board = 15", &engines);
    desk.run("analyse results --budget 100ms");
    let game = the_game(&desk);
    let point = &game["turning_point"];
    assert_eq!([&point["proven"], &point["loss_proven"]], [false, true]);
    let shown = show(&desk, &game);
    assert_says_all(
        &shown,
        &["Proven: after bartholo's move 6", "estimated: (4 "],
    );
    assert!(!shown.contains("lost the game with"));
}

#[test]
fn an_illegal_move_that_nobody_called_can_be_the_turning_point() {
    let desk = attack_on("5_4 3_4 4_4 4_1");
    desk.run("analyse results --budget 100ms");
    assert_says(
        &show(&desk, &the_game(&desk)),
        "move 6, the illegal (4 4) that cost the turn",
    );
    assert_says(
        &all_text(&desk, "results/report"),
        "bartholo made an illegal move, lost the turn",
    );
}

#[test]
fn a_missed_win_is_told_in_a_game_that_has_no_turning_point() {
    // adalind passes over five, and resigns once its four is blocked.
    let engines = [
        scripted("adalind", "4_1 4_2 4_3 4_4 1_8", false),
        scripted("bartholo", "5_4 3_4 5_2 3_2 4_5", true),
    ];
    let desk = played("", &engines);
    desk.run("analyse results --budget 200ms");
    let game = the_game(&desk);
    assert_eq!(
        [&game["reason"], &game["turning_point"]],
        [&json!("resigned"), &Value::Null]
    );
    assert_says_all(
        &show(&desk, &game),
        &["move 9, (1 8)", "(4 5) would have won at once"],
    );
}

#[test]
fn a_game_that_the_average_decided_has_no_turning_point() {
    let slow = scripted("adalind", ATTACK, false).replace("do echo", "do sleep 0.1; echo");
    let desk = played(
        "[limits]\naverage = '50ms'",
        &[slow, scripted("bartholo", CARELESS, true)],
    );
    desk.run("analyse results --budget 50ms");
    let game = the_game(&desk);
    assert_eq!(
        [&game["reason"], &game["turning_point"]],
        [&json!("average-time"), &Value::Null]
    );
    assert_eq!(lines_kept(&desk), 1);
}

#[test]
fn a_game_that_is_played_again_or_overruled_loses_its_analysis() {
    let desk = attack_on(CARELESS);
    desk.run("analyse results --budget 50ms");
    desk.edit("roster.toml", "(8 8 nil)", "(8 7 nil)");
    desk.run("run roster.toml --out results");
    assert_eq!(the_game(&desk)["turning_point"], Value::Null);
    desk.run("analyse results --budget 50ms");
    let game = the_game(&desk);
    assert_eq!(game["turning_point"]["played"], json!([8, 7]));
    desk.run(&format!(
        "record results {} draw --why appeal",
        game["id"].as_str().unwrap()
    ));
    assert_eq!(the_game(&desk)["turning_point"], Value::Null);
}

#[test]
fn a_turned_board_is_explained_to_its_player_and_not_to_the_public() {
    let stage =
        "game = 'konane'\nboard = 6\n[[stage]]\ngames = 16\nsymmetries = true\nopenings = true";
    let desk = builtins(stage, &["random", "greedy"]);
    desk.run("analyse results --budget 50ms");
    let games = games(&desk);
    let mut turned = games.iter().filter(|game| {
        game["symmetry"] == "half-turn" && game["turning_point"]["engine"] == game["second"]
    });
    let game = turned.next().unwrap();
    let point = &game["turning_point"];
    let index =
        point["move"].as_u64().unwrap() as usize - 1 - game["opening"].as_array().unwrap().len();
    assert_eq!(game["moves"][index]["move"], point["played"]);
    let own = point["played"].as_array().unwrap().iter();
    let own: Vec<String> = own
        .map(|line| (7 - line.as_i64().unwrap()).to_string())
        .collect();
    assert_says(
        &show(&desk, game),
        &format!("in its own squares it played ({})", own.join(" ")),
    );
    desk.run("report results --public site");
    assert!(!all_text(&desk, "site").contains("own squares it played"));
}

#[test]
fn only_new_games_and_a_larger_budget_bring_more_work() {
    let engines = [
        scripted("adalind", ATTACK, false),
        scripted("bartholo", CARELESS, true),
    ];
    let desk = played("board = 15\n[[stage]]\ngames = 6", &engines);
    for (budget, lines) in [("20ms", 1), ("20ms", 1), ("10ms", 1), ("40ms", 2)] {
        desk.run(&format!("analyse results --budget {budget}"));
        assert_eq!(lines_kept(&desk), lines, "{budget}");
    }
    let found = games(&desk)
        .into_iter()
        .filter(|game| game["turning_point"].is_object());
    assert_eq!(found.count(), 3);
}

#[test]
fn a_damaged_file_says_nothing_false_and_is_made_good() {
    let desk = attack_on(CARELESS);
    desk.run("analyse results --budget 50ms");
    let sound = desk.read("results/analysis.jsonl");
    let altered = sound.replace("\"number\":6", "\"number\":4");
    for damaged in [
        altered.as_bytes(),
        &sound.as_bytes()[..40],
        b"\xff\0\n{}\n[",
        b"",
    ] {
        desk.write("results/analysis.jsonl", damaged);
        assert_eq!(the_game(&desk)["turning_point"], Value::Null);
        desk.run("analyse results --budget 50ms");
        assert_eq!(the_game(&desk)["turning_point"]["move"], 6);
    }
}

#[test]
fn it_carries_on_after_ctrl_c_or_a_kill() {
    let desk = builtins(
        "game = 'konane'\nboard = 12\n[[stage]]\ngames = 12",
        &["random", "greedy"],
    );
    let analyse = "analyse results --budget 150ms --jobs 1";
    for (stop, code) in [(Signal::INT, Some(130)), (Signal::KILL, None)] {
        let kept = lines_kept(&desk);
        let mut analysis = Background(desk.command(analyse).stderr(Stdio::null()).spawn().unwrap());
        wait_until("a game is analysed", || lines_kept(&desk) > kept);
        signal(&analysis.0, stop);
        assert_eq!(analysis.0.wait().unwrap().code(), code);
    }
    let kept = lines_kept(&desk);
    assert_says(
        &desk.expect(0, analyse).1,
        &format!("after the {kept} already done"),
    );
    assert_eq!(lines_kept(&desk), 12);
}

#[test]
fn it_runs_beside_a_run_and_warns_of_the_shared_cores() {
    let desk = attack_on(CARELESS);
    let sleeper = "[[engine]]\nname = 'cy'\ncommand = ['sh', '-c', 'read q; sleep 600']\n";
    desk.write("roster.toml", desk.read("roster.toml") + sleeper);
    let mut run = desk.command("run roster.toml --out results");
    let _run = Background(
        run.stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap(),
    );
    wait_until("games are in play", || {
        desk.path("results/live/local.json").exists()
    });
    assert_says(
        &desk.expect(0, "analyse results --budget 50ms").1,
        "is playing timed games",
    );
    assert_eq!(the_game(&desk)["turning_point"]["move"], 6);
}

#[test]
fn a_match_tells_the_first_engine_where_it_lost() {
    let desk = Desk::new();
    let words = "match random greedy --games 4 --analyse --budget 100ms";
    let text = desk.run(words).replace("\n  ", " ");
    assert_says_all(
        &text,
        &["Game 4. ", "Time left unused. In 4 of 4 losses random used"],
    );
    let json: Value = desk.run(&format!("{words} --json")).parse().unwrap();
    assert_eq!(json["games"][0]["turning_point"]["engine"], "random");
    assert_eq!(
        json["habits"].as_array().unwrap().last().unwrap()["title"],
        "Time left unused"
    );
}
