//! The short path: every command takes the class folder, and `run` ends with one screen.

use std::fs::File;
use std::io::Read;

use rustix::fs::{Mode, OFlags};
use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};

use crate::support::{Desk, assert_says, assert_says_all};

const ROSTER: &str = "\
board = 6
engine = [
    { name = 'ada', builtin = 'greedy' },
    { name = 'bob', builtin = 'random' },
    { name = 'quitter', path = 'quitter.sh' },
]
";

fn class() -> Desk {
    let desk = Desk::new();
    desk.write("class/roster.toml", ROSTER);
    desk.write(
        "class/quitter.sh",
        "while read question; do echo loss; done\n",
    );
    desk
}

#[test]
fn every_command_takes_the_class_folder() {
    let desk = class();
    assert_says(
        &desk.refusal("standings class"),
        "class holds no tournament yet",
    );
    assert_eq!(
        desk.run("run class --dry-run"),
        desk.run("run class/roster.toml --dry-run")
    );
    desk.run("run class");
    let games = desk.run("games class --json");
    let game: serde_json::Value = serde_json::from_str(games.lines().next().unwrap()).unwrap();
    let id = game["id"].as_str().unwrap();
    for command in [
        "standings DIR",
        "games DIR",
        "verify DIR",
        "grades DIR",
        "show DIR ID",
    ] {
        let run = |folder| desk.run(&command.replace("DIR", folder).replace("ID", id));
        assert_eq!(run("class"), run("class/results/roster"), "{command}");
    }
    desk.run(&format!("rerun class {id}"));
    desk.run(&format!("record class {id} draw --why appeal"));
    desk.run("report class");
    assert_says(&desk.read("class/results/roster/standings.md"), "appeal");
    assert_says(&desk.expect(1, "check class").0, "quitter");
    assert_says(
        &desk.run("match random random --rules class"),
        "full after 36 moves",
    );
}

#[test]
fn a_students_folder_with_a_copy_of_the_roster_is_still_an_engine() {
    let desk = Desk::new();
    desk.write("mine/roster.toml", ROSTER);
    desk.write("mine/main.sh", "while read question; do echo loss; done\n");
    assert_says(&desk.expect(1, "check mine").0, "mine");
}

#[test]
fn on_a_terminal_run_ends_with_a_summary_and_on_a_pipe_with_everything() {
    let desk = class();
    assert_says_all(
        &desk.run("run class"),
        &["Crosstable", "Faults and move times", "Rating"],
    );

    let ours = openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap();
    grantpt(&ours).and_then(|()| unlockpt(&ours)).unwrap();
    let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC;
    let theirs = rustix::fs::open(ptsname(&ours, Vec::new()).unwrap(), flags, Mode::empty());
    let ran = desk
        .command("run class")
        .stdout(theirs.unwrap())
        .output()
        .unwrap();
    assert!(ran.status.success());
    let mut screen = String::new();
    // A terminal that has been closed ends with an error.
    File::from(ours).read_to_string(&mut screen).unwrap_err();
    assert_says_all(&screen, &["Never moved: quitter", "Rank  Engine"]);
    assert!(
        !screen.contains("Crosstable") && !screen.contains("Rating"),
        "{screen}"
    );
    assert_says(
        &String::from_utf8_lossy(&ran.stderr),
        "referee standings class",
    );
}
