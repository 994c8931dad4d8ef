//! The standings as people and programs read them.

use referee_protocols::{Fault, Outcome, Quote};
use referee_tournaments::roster::Format;
use referee_tournaments::schedule::Names;
use referee_tournaments::standings::Standings;
use serde_json::{Value, json};

use crate::class::*;

/// `crasher` fails on its first move, quoting its own name. Otherwise the first player resigns on
/// its second.
fn with_a_crasher(names: &[&str], crasher: &str) -> Class {
    let mut class = Class::new(named(names));
    let crash = || {
        vec![
            Fault::Errored {
                message: Quote::new(format!("{crasher}.lisp:3")),
            }
            .into(),
        ]
    };
    class.run_with(false, usize::MAX, |fixture, settings| {
        let answers = match (
            fixture.names.first == crasher,
            fixture.names.second == crasher,
        ) {
            (true, _) => [crash(), replies(&["(1 1 nil)"])].concat(),
            (_, true) => [replies(&["(1 1 nil)"]), crash()].concat(),
            _ => replies(&["(1 1 nil)", "(2 2 nil)", "loss"]),
        };
        scripted(fixture, settings, answers)
    });
    class
}

fn every_form(standings: &Standings) -> [String; 4] {
    [
        standings.to_table(),
        standings.to_markdown(),
        standings.to_csv(),
        standings.to_json(),
    ]
}

#[test]
fn the_json_has_points_faults_times_and_the_crosstable() {
    let json: Value = serde_json::from_str(
        &with_a_crasher(&["ada", "bob", "cy"], "cy")
            .standings()
            .to_json(),
    )
    .unwrap();
    let fields = |row: usize| {
        let keys = [
            "rank", "name", "points", "games", "wins", "draws", "losses", "faults",
        ];
        json!(keys.map(|key| &json["standings"][row][key]))
    };
    assert_eq!(json["complete"], true);
    assert_eq!(fields(1), json!([1, "bob", 3.0, 4, 3, 0, 1, {}]));
    assert_eq!(fields(2), json!([3, "cy", 0.0, 4, 0, 0, 4, {"crash": 4}]));
    assert_eq!(
        json["standings"][0]["moves"],
        json!({"count": 4, "mean_ms": 3.5, "longest_ms": 5.0, "mean_cpu_ms": 1.75})
    );
    assert_eq!(
        json["stages"][0]["groups"][0]["rows"][0]["against"],
        json!({"bob": 1.0, "cy": 2.0})
    );
}

#[test]
fn the_csv_has_a_row_for_each_engine_and_the_crosstable() {
    let csv = with_a_crasher(&["ada", "bob", "cy"], "cy")
        .standings()
        .to_csv();
    let lines: Vec<&str> = csv.lines().collect();
    assert!(
        lines[0].starts_with("rank,name,points,games,wins,draws,losses,")
            && lines[0].ends_with(",vs ada,vs bob,vs cy")
    );
    assert!(
        lines[2].starts_with("1,bob,3,4,3,0,1,") && lines[2].ends_with(",3.5,5,1,,2"),
        "{csv}"
    );
    assert!(lines[3].ends_with(",4,4 crash,,,,0,0,"), "{csv}");
}

#[test]
fn an_overruled_game_is_nobodys_fault_and_its_reason_is_shown() {
    let mut class = with_a_crasher(&["ada", "cy"], "cy");
    class.rule(
        (*class.tournament().games[0].fixture).clone(),
        Outcome::SecondWins,
        "our disk was full.",
    );
    let standings = class.standings();
    assert_eq!(standings.entries[1].conduct.faults["crash"], 1);
    for form in every_form(&standings) {
        assert!(
            form.replace("\n  ", " ")
                .contains("a win for cy, overruling 1-0 (crash): our disk was full."),
            "{form}"
        );
    }
}

#[test]
fn names_and_reasons_stay_text() {
    let mut class = with_a_crasher(&["=1+1", "<b>|*x*", "red\u{1b}[31m\n"], "=1+1");
    class.rule(
        (*class.tournament().games[0].fixture).clone(),
        Outcome::Draw,
        "[link](x)\u{1b}]0;title\u{7}",
    );
    let [table, markdown, csv, _] = every_form(&class.standings());
    assert!(
        [&table, &markdown, &csv]
            .iter()
            .all(|form| !form.contains(|c: char| c.is_control() && c != '\n'))
    );
    assert!(
        markdown.contains(r"| &lt;b&gt;\|\*x\* |") && markdown.contains(r"\[link\](x)"),
        "{markdown}"
    );
    assert!(
        csv.contains(",'=1+1,") && !csv.contains(",=") && csv.lines().count() == 4,
        "{csv}"
    );
}

#[test]
fn under_aliases_no_name_shows_nor_their_order() {
    let mut class = with_a_crasher(&["zelda", "yorick", "xavier"], "xavier");
    let game = (*class.tournament().games[0].fixture).clone();
    class.rule(game.clone(), Outcome::SecondWins, "xavier asked");
    let aliases = [("zelda", "Ant"), ("yorick", "Bee"), ("xavier", "Cat")];
    let names = Names::Aliases(
        aliases
            .map(|(name, alias)| (name.to_owned(), alias.to_owned()))
            .into(),
    );
    let tournament = class.tournament();
    let standings = Standings::under(&tournament, &names);
    assert!(
        standings
            .entries
            .iter()
            .map(|entry| &entry.name)
            .eq(["Ant", "Bee", "Cat"])
    );
    assert!(
        standings.stages[0].groups[0]
            .rows
            .iter()
            .map(|row| &row.name)
            .eq(["Ant", "Bee", "Cat"])
    );
    assert!(!standings.to_json().contains(&*game.id));
    let games = tournament
        .games
        .iter()
        .map(|game| serde_json::to_string(&game.summary(&names)).unwrap());
    for text in every_form(&standings).into_iter().chain(games) {
        assert!(
            aliases.iter().all(|(name, _)| !text.contains(name)),
            "{text}"
        );
    }
}

#[test]
fn the_terminal_table_fits_at_any_size() {
    for formats in [
        &[Format::RoundRobin][..],
        &[GROUPS, Format::Divisions],
        &[SWISS],
    ] {
        for engines in [6, 14, 60] {
            let table = Class::after(roster(engines, 0, formats), by_chance)
                .standings()
                .to_table();
            assert_eq!(table.lines().find(|line| line.chars().count() > 100), None);
            assert!(table.lines().count() <= 30 + 6 * engines, "{table}");
        }
    }
}
