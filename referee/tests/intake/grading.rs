//! Grades for real programs, from `import` to a release.

use std::collections::BTreeMap;

use crate::support::{Desk, REFEREE};

/// Two identical submissions of each. The weakest is first.
const STRENGTHS: [&str; 4] = ["random", "greedy", "alphabeta:2", "alphabeta:4"];
const NEVER_MOVE: [(&str, &str); 3] = [
    ("broken", "exit 1"),
    ("resigner", "while read -r question; do echo loss; done"),
    ("cheat", "while read -r question; do echo '(0 0 nil)'; done"),
];

fn hand_in(desk: &Desk, name: &str, line: &str) {
    desk.write(
        &format!("download/{name}/engine.sh"),
        format!("#!/bin/sh\n{line}\n"),
    );
}

fn builtin(name: &str) -> String {
    format!("exec '{REFEREE}' engine {name}")
}

/// Imports `download` as a Konane class on a small board, with nothing confined.
fn import(desk: &Desk) -> String {
    let summary = desk.run("import download --to class --game konane");
    desk.edit(
        "class/roster.toml",
        "# board = 8",
        "board = 6\nsandbox = 'off'",
    );
    summary
}

fn follow_the_recipe(desk: &Desk) {
    let roster = desk.read("class/roster.toml");
    let recipe = roster
        .split("\n\n")
        .find(|part| part.starts_with("# The recipe"))
        .unwrap();
    let lines = recipe.split_once('\n').unwrap().1;
    desk.edit("class/roster.toml", lines, &lines.replace("# ", ""));
}

fn grades(csv: &str) -> BTreeMap<String, f64> {
    let rows = csv
        .lines()
        .skip(1)
        .map(|row| row.split(',').collect::<Vec<_>>());
    rows.map(|cells| (cells[0].to_owned(), cells[2].parse().unwrap()))
        .collect()
}

#[test]
fn under_the_recipe_identical_programs_get_one_grade_and_those_that_never_move_get_none() {
    let desk = Desk::new();
    for (level, engine) in STRENGTHS.iter().enumerate() {
        for copy in ["a", "b"] {
            hand_in(&desk, &format!("level{level}{copy}"), &builtin(engine));
        }
    }
    for (name, line) in NEVER_MOVE {
        hand_in(&desk, name, line);
    }
    assert!(import(&desk).contains("recipe"));
    follow_the_recipe(&desk);
    desk.edit("class/roster.toml", "# floor = 0", "floor = 3");
    desk.edit("class/roster.toml", "# seed = 0", "seed = 0");

    for seed in 1..=5 {
        desk.edit(
            "class/roster.toml",
            &format!("seed = {}", seed - 1),
            &format!("seed = {seed}"),
        );
        desk.run(&format!("run class/roster.toml --out seed{seed}"));
        let (csv, notes) = desk.expect(0, &format!("grades seed{seed}"));
        let grades = grades(&csv);
        println!("seed {seed}: {grades:?}\n{notes}");
        for level in 0..STRENGTHS.len() {
            assert_eq!(
                grades[&format!("level{level}a")],
                grades[&format!("level{level}b")]
            );
        }
        assert!(grades["level0a"] >= 3.0 && grades["level3a"] > grades["level0a"] + 3.0);
        assert_eq!(NEVER_MOVE.map(|(name, _)| grades[name]), [0.0; 3]);
    }
}

#[test]
fn late_work_after_a_release_lowers_nobody_and_is_listed() {
    let desk = Desk::new();
    hand_in(&desk, "ada", &builtin("alphabeta:2"));
    hand_in(&desk, "bob", "exit 1");
    import(&desk);
    desk.edit(
        "class/roster.toml",
        "# late_penalty = \"0%\"",
        "late_penalty = \"10%\"",
    );
    let plan = desk.run("run class/roster.toml --dry-run");
    assert!(
        plan.starts_with("2 games to play")
            && plan.find("Luck:").unwrap() < plan.find("First").unwrap(),
        "{plan}"
    );
    desk.run("run class/roster.toml --out results");
    let (released, notes) = desk.expect(0, "grades results --release");
    assert_eq!(grades(&released)["ada"], 15.0);
    assert!(
        notes.contains("Released 2 grades") && notes.lines().last().unwrap().starts_with("Luck:"),
        "{notes}"
    );
    assert!(
        desk.expect(0, "grades results")
            .1
            .contains("No grade has changed")
    );

    desk.write(
        "class/submissions/bob/engine.sh",
        format!("#!/bin/sh\n{}\n", builtin("alphabeta:6")),
    );
    desk.edit(
        "class/roster.toml",
        "name = \"bob\"",
        "name = \"bob\"\nlate = true\nadjust = { points = 1, why = 'Kind.' }",
    );
    desk.run("run class/roster.toml --out results");
    let (csv, notes) = desk.expect(0, "grades results");
    assert!(
        grades(&csv)["ada"] == 15.0 && csv.contains("which costs 10%") && csv.contains("Kind."),
        "{csv}"
    );
    assert!(
        notes.contains("ada: stays at 15") && notes.contains("bob: from 0 to "),
        "{notes}"
    );
    assert!(grades(&desk.run("grades results --regrade"))["ada"] < 15.0);
    desk.run("verify results");
}
