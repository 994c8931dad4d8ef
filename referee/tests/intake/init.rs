use crate::support::{Desk, assert_says};

#[test]
fn init_writes_a_roster_for_either_game() {
    for game in referee_protocols::GAMES {
        let desk = Desk::new();
        assert_says(
            &desk.run(&format!("init class --game {}", game.name())),
            "referee run class/roster.toml",
        );
        assert_eq!(desk.roster().settings.rules.game_name(), game.name());
        assert_eq!(desk.engines(), ["greedy", "random", "shallow", "staff"]);
        assert_says(&desk.run("run class/roster.toml"), "12 games");
    }
}

#[test]
fn init_never_overwrites() {
    let desk = Desk::new();
    desk.write("class/roster.toml", "mine");
    assert_says(&desk.refusal("init class"), "exists already");
    assert_says(&desk.refusal("init class/roster.toml"), "is a file");
    assert_eq!(desk.read("class/roster.toml"), "mine");
}

#[test]
fn run_says_what_to_do_when_nobody_has_handed_in() {
    let desk = Desk::new();
    desk.write(
        "class/roster.toml",
        "engine = [{ name = 'ada', missing = true }, { name = 'bob', missing = true }]",
    );
    assert!(desk.refusal("run class").contains("`referee arena`"));
    assert_eq!(desk.files("class"), ["roster.toml"]);
}
