//! A game that the machine spoils holds up no other.

use std::fs;
use std::path::PathBuf;
use std::process::Child;
use std::time::Duration;

use serde_json::Value;

use crate::class::{Class, ONE_MOVE};
use crate::support::{Ran, assert_says, assert_says_all, wait_until};

/// Starts a run of four engines, and then hides the kept copy of `d`'s files, so that its games
/// cannot be set up. Gives the copy's proper path.
fn run_with_one_engine_unreadable(class: &Class) -> (Child, PathBuf) {
    let gate = class.path("gate");
    let body = format!(
        "read -r q; sleep {} & until [ -e {}/open ]; do sleep 0.05; done; echo loss",
        class.mark(),
        gate.display()
    );
    fs::create_dir(&gate).unwrap();
    class.edit_roster(|roster| format!("{roster}[grant]\npaths = [{gate:?}]\n"));
    for name in ["a", "b", "c", "d"] {
        class.script(name, &body);
    }
    let referee = class.start();
    wait_until("a game is on", || class.marked_processes() > 0);
    let copies = fs::read_dir(class.results().join("submissions")).unwrap();
    let mut copies = copies.map(|copy| copy.unwrap().path());
    let copy = copies.find(|copy| copy.join("d.sh").exists()).unwrap();
    fs::rename(&copy, class.path("hidden")).unwrap();
    class.write("gate/open", "");
    (referee, copy)
}

fn games_without_d(class: &Class) -> usize {
    let is_without_d = |game: &&Value| !game["fixture"]["names"].to_string().contains("\"d\"");
    class.journalled().iter().filter(is_without_d).count()
}

#[test]
fn a_trouble_that_lasts_some_seconds_is_outlasted() {
    let class = Class::new("");
    let (referee, copy) = run_with_one_engine_unreadable(&class);
    wait_until("the other games are over", || games_without_d(&class) == 6);
    std::thread::sleep(Duration::from_secs(5));
    fs::rename(class.path("hidden"), copy).unwrap();
    let ran = Ran::from(referee.wait_with_output().unwrap()).ok();
    assert_says(&ran.stderr, "will be played again, because");
    assert_eq!(class.journalled().len(), 12);
}

#[test]
fn a_lasting_trouble_is_named_with_its_games_once_the_rest_are_played() {
    let class = Class::new("");
    let (referee, copy) = run_with_one_engine_unreadable(&class);
    let ran = Ran::from(referee.wait_with_output().unwrap()).with_code(3);
    assert_eq!(games_without_d(&class), 6);

    let (_, error) = ran.stderr.split_once("error: ").unwrap();
    let waiting = class.referee(&["games", "results/roster", "--waiting", "--json"]);
    let waiting: Vec<&str> = waiting.stdout.lines().collect();
    // One of d's games may have been in progress.
    assert!(waiting.len() >= 5, "{waiting:?}");
    let heading = format!("{} games could not be played, because", waiting.len());
    assert_says_all(error, &[&heading, copy.to_str().unwrap()]);
    for game in waiting {
        assert_says(
            error,
            game.parse::<Value>().unwrap()["id"].as_str().unwrap(),
        );
    }
    class.run();
    assert_eq!(class.journalled().len(), 12);
}

#[test]
fn a_build_that_the_machine_spoils_holds_up_only_its_own_games() {
    let class = Class::new("");
    class
        .builtin("a", "random")
        .builtin("b", "random")
        .script("c", ONE_MOVE);
    let obstacle = class.write("class/results/roster/builds", "not a folder");
    let ran = class.referee(&["run", "roster.toml"]);
    ran.assert_stops(
        3,
        "4 games could not be played, because c could not be built: ",
    );
    assert_eq!(class.journalled().len(), 2);
    fs::remove_file(obstacle).unwrap();
    class.run();
    assert_eq!(class.journalled().len(), 6);
}

#[test]
fn verbose_lines_say_which_game_they_are_about() {
    let class = Class::new("");
    class.builtin("a", "random").builtin("b", "random");
    let ran = class.referee(&["run", "roster.toml", "-v"]).ok();
    let game = class.game("b", "a");
    let line = format!("game {} (b v a): starting\n", game["id"].as_str().unwrap());
    assert_says(&ran.stderr, &line);
}
