//! Every scripted game, through real processes.

use serde_json::Value;

use crate::cases::{self, Steps};
use crate::class::{Class, assert_verdict, for_each_at_once};

fn shell(steps: &Steps) -> String {
    let lines = [
        steps.wait.map(|seconds| format!("sleep {seconds}\n")),
        steps
            .stderr
            .as_ref()
            .map(|line| format!("echo '{line}' >&2\n")),
        steps.say.as_ref().map(|line| format!("echo '{line}'\n")),
        steps.exit.map(|code| format!("exit {code}\n")),
    ];
    lines.into_iter().flatten().collect()
}

fn toml(roster: &Value) -> String {
    let line = |(key, value): (&String, &Value)| match value.as_object() {
        Some(table) => table
            .iter()
            .map(|(inner, value)| format!("{key}.{inner} = {value}\n"))
            .collect(),
        None => format!("{key} = {value}\n"),
    };
    roster.as_object().into_iter().flatten().map(line).collect()
}

fn script((start, answers): &(Steps, Vec<Steps>)) -> String {
    let answers: String = answers
        .iter()
        .map(|answer| format!("read -r question || exit\n{}", shell(answer)))
        .collect();
    format!("{}{answers}cat >/dev/null", shell(start))
}

#[test]
fn every_case_gets_its_verdict() {
    // The match's other game is no part of the case, so whoever starts it resigns.
    let resign_the_other_game = format!(
        "[ $REFEREE_SEED = {} ] || {{ echo loss; exit; }}\n",
        seed_of_second()
    );
    for_each_at_once(&cases::all(), |case| {
        let class = Class::new(&toml(&case.roster));
        let [first, second] = case.scripts().each_ref().map(script);
        class
            .script("first", &first)
            .script("second", &format!("{resign_the_other_game}{second}"))
            .run();
        case.assert_met_by(&class.game("first", "second"));
        class.referee(&["verify", "results/roster"]).ok();
    });
}

/// The `REFEREE_SEED` of the engine called second when it plays second, which no setting or
/// submission changes.
fn seed_of_second() -> String {
    let class = Class::new("");
    class
        .script("first", "echo loss")
        .script("second", "echo loss")
        .run();
    let games = class.journalled();
    let game = games
        .iter()
        .find(|game| game["fixture"]["names"]["first"] == "first")
        .unwrap();
    game["fixture"]["seeds"]["second"].to_string()
}

#[test]
fn a_total_for_the_game_is_a_deadline_that_master_keeps() {
    let class = Class::new("limits.total = '1500ms'");
    let slow = "for square in '1 1' '1 8' '8 1' '8 8'; do read -r q; sleep 0.6; echo \"($square nil)\"; done";
    class.script("slow", slow).builtin("master", "master").run();
    assert_verdict(
        &class.game("slow", "master"),
        "0-1",
        "total-time",
        "slow used up its 1.5 s for the game on move",
    );
    class.referee(&["verify", "results/roster"]).ok();
}
