//! The deadline, and what `run` then plays.

use std::io::Write;

use crate::http::{Answer, upload_request};
use crate::support::{Desk, assert_says, wait_until};
use crate::{Arena, BROKEN, GOOD, SETTINGS, class};

const PAST: &str = "[arena]\ndeadline = 2020-03-01T23:59:00-05:00\n";

fn saying(word: &str) -> String {
    format!("print('{word}')\n{GOOD}")
}

/// Runs the tournament, and gives all that its first game shows.
fn first_game(desk: &Desk) -> String {
    desk.run("run .");
    let games = desk.run("games . --json");
    let game: serde_json::Value = games.lines().next().unwrap().parse().unwrap();
    desk.run(&format!("show . {}", game["id"].as_str().unwrap()))
}

#[test]
fn after_the_deadline_only_an_extension_or_an_upload_that_had_begun_gets_in() {
    let desk = class(SETTINGS);
    let arena = Arena::start(&desk);
    let [ada, bart, cy] = ["adalind", "bartholo", "cyprian"].map(|name| arena.link(name));
    arena.upload(&ada, GOOD).with_status(200);
    let request = upload_request(&cy, &[("mine.py", GOOD.as_bytes())]);
    let (start, rest) = request.split_at(request.len() - 20);
    let mut slow = arena.client.begin(start).unwrap();
    wait_until("it has begun", || {
        desk.path("arena/incoming").read_dir().unwrap().count() == 1
    });

    arena.edit_roster("[arena]\n", PAST);
    arena.edit_roster(
        "id = 90002\n",
        "id = 90002\ndeadline = 2999-01-01T00:00:00Z\n",
    );
    let reason = "The deadline passed on Sun 1 Mar 2020, 23:59:00 (UTC-05:00)";
    arena.upload(&ada, GOOD).assert_refused(403, reason);
    arena
        .client
        .post(&format!("{ada}entry/1"))
        .assert_refused(403, reason);
    arena.upload(&bart, GOOD).with_status(200);
    assert_says(&arena.page(&bart), "Your extended deadline");
    slow.write_all(rest).unwrap();
    Answer::read(slow).unwrap().with_status(200);
}

#[test]
#[ignore = "needs python3"]
fn run_plays_the_last_upload_that_passed_or_the_chosen_one() {
    let desk = class(SETTINGS);
    let arena = Arena::start(&desk);
    let [ada, bart] = ["adalind", "bartholo"].map(|name| arena.link(name));
    for program in [&saying("ada one"), &saying("ada two"), BROKEN] {
        arena.hand_in(&ada, program);
    }
    for program in [saying("bart one"), saying("bart two")] {
        arena.hand_in(&bart, &program);
    }
    arena
        .client
        .post(&format!("{bart}entry/1"))
        .with_status(200);
    assert_says(
        &arena.page(&ada),
        "Your entry is upload 2, since your later ones failed",
    );

    let shown = first_game(&desk);
    assert!(
        shown.contains("ada two") && shown.contains("bart one"),
        "{shown}"
    );
    assert_eq!(desk.run("games . --json").lines().count(), 2);
    assert_says(&desk.run("grades ."), "cyprian,90003,0");

    desk.run("arena . --choose adalind 1");
    assert_says(&first_game(&desk), "ada one");
}

#[test]
#[ignore = "needs python3"]
fn run_checks_what_a_stopped_arena_left_unchecked() {
    let desk = class(SETTINGS);
    let arena = Arena::start(&desk);
    let [ada, bart] = ["adalind", "bartholo"].map(|name| arena.link(name));
    // Its check lasts, so the others wait.
    let slow = format!("import time\ntime.sleep(1)\n{}", saying("bart"));
    arena.upload(&bart, &slow).with_status(200);
    for program in [&saying("ada one"), BROKEN] {
        arena.upload(&ada, program).with_status(200);
    }
    drop(arena);
    assert_says(&desk.expect(0, "run .").1, "must be checked first");
    assert_says(&first_game(&desk), "ada one");
}

#[test]
fn the_roster_is_followed_and_a_mistake_in_it_stops_nothing() {
    let desk = class(SETTINGS);
    let arena = Arena::start(&desk);
    let (ada, staff) = (arena.link("adalind"), arena.staff_link());
    arena.edit_roster("board = 4", "bord = 4");
    assert_says(&arena.page(&staff), "bord");
    arena.upload(&ada, GOOD).with_status(200);

    arena.edit_roster("bord = 4", "board = 4");
    arena.edit_roster(
        "name = 'adalind'",
        "name = 'dorothea'\nmissing = true\n[[engine]]\nname = 'lovelace'",
    );
    assert_eq!(arena.link("lovelace"), ada);
    assert_says(
        &arena.page(&arena.link("dorothea")),
        "You have handed in nothing yet",
    );
    arena.edit_roster("name = 'lovelace'\nid = 90001", "name = 'other'");
    arena.client.get(&ada).with_status(404);
}
