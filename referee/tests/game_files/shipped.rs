//! The shipped games and OpenSpiel's, from a folder of submissions to grades.

use std::process::Command;

use crate::support::{Desk, Ran, assert_says};
use crate::{TAKES_MOST, TAKES_ONE};

/// Where `scripts/install-tools` puts a Python that has OpenSpiel.
const OPEN_SPIEL: &str = "/opt/open-spiel/bin";

fn run(desk: &Desk, words: &str) -> Ran {
    let path = format!("{OPEN_SPIEL}:{}", std::env::var("PATH").unwrap());
    Ran::from(desk.command(words).env("PATH", path).output().unwrap())
}

fn from_import_to_grades(game: &str) {
    let desk = Desk::new();
    desk.write("download/ada/agent.py", TAKES_ONE);
    desk.write("download/bob/main.py", TAKES_MOST);
    desk.write(
        "download/cy/agent.py",
        "def agent(game, seconds):\n    return ('oops', 1)\n",
    );
    run(&desk, &format!("import download --to class --game {game}")).ok();
    let checked = run(&desk, "check class --budget 20s").with_code(1);
    assert_says(&checked.stderr, "ada passes");
    run(&desk, "run class").ok();
    run(&desk, "verify class").ok();
    let games = desk.run("games class");
    assert_eq!(games.matches(" score ").count(), 2, "{games}");
    assert_eq!(games.matches(" illegal-move ").count(), 4, "{games}");
    let page = desk.read("class/results/roster/report/index.html");
    assert!(page.to_lowercase().contains(game), "{game}");
    assert_says(&desk.run("grades class"), "cy,");
}

#[test]
#[ignore = "needs python3"]
fn each_shipped_game_goes_from_import_to_grades() {
    ["othello", "connect-four", "mancala", "checkers", "hex"]
        .into_iter()
        .for_each(from_import_to_grades);
}

#[test]
#[ignore = "needs OpenSpiel"]
fn chess_and_go_go_from_import_to_grades() {
    from_import_to_grades("openspiel:chess");
    from_import_to_grades("openspiel:go");
}

#[test]
#[ignore = "needs OpenSpiel"]
fn a_game_of_chance_is_refused_by_name() {
    run(&Desk::new(), "check --game openspiel:backgammon").assert_stops(2, "backgammon");
}

/// They compare the shipped games with published move counts and with OpenSpiel.
#[test]
#[ignore = "needs OpenSpiel"]
fn the_games_own_tests_pass() {
    let games = concat!(env!("CARGO_MANIFEST_DIR"), "/../protocols/games");
    let mut python = Command::new(format!("{OPEN_SPIEL}/python3"));
    python
        .args(["-B", "-m", "unittest", "discover", "tests"])
        .current_dir(games);
    Ran::from(python.output().unwrap()).ok();
}
