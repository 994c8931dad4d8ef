//! `[arena]`, and an engine's `deadline`.

use referee_tournaments::roster::ArenaSettings;

use crate::{Class, TWO_ENGINES, assert_mistake, load};

const STAFF: &str = "[[engine]]\nname = 'Staff'\npath = 'bot'\nbaseline = true\n";

#[track_caller]
fn arena(lines: &str) -> ArenaSettings {
    let read = Class::new().try_read(format!("{lines}{TWO_ENGINES}"));
    read.unwrap_or_else(|errors| panic!("{errors}")).arena
}

#[test]
fn a_deadline_is_one_moment_however_it_is_written() {
    for written in [
        "2027-03-01T23:59:00-05:00",
        "2027-03-01 23:59:00-05:00",
        "2027-03-01T23:59-05:00",
        "'2027-03-01T23:59:00-05:00'",
        "\"2027-03-01 23:59-05\"",
        "2027-03-02T04:59:00Z",
    ] {
        let deadline = arena(&format!("arena.deadline = {written}")).deadline;
        let moment = deadline.unwrap().timestamp().to_string();
        assert_eq!(moment, "2027-03-02T04:59:00Z", "{written}");
    }
}

#[test]
fn an_engine_s_deadline_replaces_the_class_s() {
    let arena = arena(
        "arena.deadline = 2027-03-01T23:59:00-05:00
        [[engine]]\nname = 'ada'\nmissing = true\ndeadline = 2027-03-04T12:00:00+01:00",
    );
    let shown = |name| {
        arena
            .deadline_of(name)
            .unwrap()
            .strftime("%F %R %:z")
            .to_string()
    };
    assert_eq!(shown("ada"), "2027-03-04 12:00 +01:00");
    assert_eq!(shown("one"), "2027-03-01 23:59 -05:00");
}

#[test]
fn a_deadline_in_doubt_is_refused_with_the_line_to_write() {
    for (written, words) in [
        (
            "2027-03-09",
            "no time of day; write `deadline = 2027-03-09T23:59:00-05:00`",
        ),
        ("'2027-03-09'", "no time of day"),
        (
            "2027-03-09T17:00:00",
            "no time zone; write `deadline = 2027-03-09T17:00:00-05:00`",
        ),
        ("'2027-03-09 17:00'", "no time zone"),
        ("'03/09/2027'", "write the year first"),
        ("03/09/2027 17:00", "write the year first"),
        ("2027-02-30T17:00:00Z", "not a date and time"),
        ("17:00:00", "not a date and time"),
    ] {
        assert_mistake(&format!("[arena]\ndeadline = {written}"), 2, words);
    }
    assert_mistake("deadline = 2027-03-09T17:00:00Z", 1, "under `[arena]`");
    assert_mistake(
        &format!("{STAFF}deadline = 2027-03-09"),
        5,
        "no time of day",
    );
}

#[test]
fn the_arena_s_keys_change_nothing_that_is_journalled() {
    let with = "arena = { deadline = 2027-03-01T23:59:00Z, move = '1s', baselines = 'master' }";
    assert_eq!(
        load(&format!("{with}\n{STAFF}deadline = 2027-03-04T23:59:00Z")),
        load(STAFF)
    );
}

#[test]
fn practice_has_the_tournament_s_clocks_unless_it_is_given_its_own() {
    let clocks = |lines: &str| {
        let clocks = arena(&format!("limits = {{ move = 10, average = 4 }}\n{lines}")).clocks;
        (clocks.move_ms.unwrap(), clocks.average_ms.unwrap())
    };
    assert_eq!(clocks(""), (10_000, 4000));
    assert_eq!(clocks("arena.move = '1s'"), (1000, 1000));
    assert_eq!(clocks("arena = { move = 5, average = 2 }"), (5000, 2000));
}

#[test]
fn practice_may_have_a_shorter_total() {
    let lines = "limits = { total = '3m', increment = 2 }\narena = { total = 10, increment = 0 }";
    let clocks = arena(lines).clocks;
    assert_eq!((clocks.total_ms, clocks.increment_ms), (Some(10_000), None));
    assert_mistake("arena.increment = 1", 1, "`total = ");
}

#[test]
fn the_baselines_are_those_named_or_the_roster_s_or_built_in() {
    let names = |lines: &str| -> Vec<String> {
        let baselines = arena(lines).baselines.into_iter();
        baselines.map(|engine| engine.name).collect()
    };
    assert_eq!(names(""), ["random", "greedy", "alphabeta:2"]);
    assert_eq!(names(STAFF), ["Staff"]);
    let named = format!("arena.baselines = ['master', 'staff', 'master']\n{STAFF}");
    assert_eq!(names(&named), ["master", "Staff"]);
    assert_mistake("arena.baselines = ['one']", 1, "`baseline = true`");
    assert_mistake("arena.baselines = ['gredy']", 1, "no built-in engine");
    assert_mistake("arena.baselines = []", 1, "from 1 to 10");
}

#[test]
fn the_site_s_address_is_checked() {
    let url = arena("arena.url = 'https://cs.example.edu/arena'").url;
    assert_eq!(url.as_deref(), Some("https://cs.example.edu/arena/"));
    assert_mistake("arena.url = 'cs.example.edu'", 1, "https://");
}

#[test]
fn a_class_that_has_handed_in_nothing_is_a_valid_roster() {
    let roster = Class::new().load(format!(
        "[[stage]]\nformat = 'gauntlet'\n{STAFF}[[engine]]\nname = 'ada'\nmissing = true"
    ));
    assert!(roster.is_everyone_missing());
    assert!(!load("[[engine]]\nname = 'ada'\nmissing = true").is_everyone_missing());
}
