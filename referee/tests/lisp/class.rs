//! Lisp programs in a tournament.

use std::io::{Cursor, Write};

use referee_engines::kits::Language;
use serde_json::Value;
use zip::write::{SimpleFileOptions, ZipWriter};

use crate::support::{Desk, assert_says};
use crate::{assert_well_played, games, records, write_roster};

/// The starter kit, and then more.
pub(crate) fn program(suffix: &str, more: &str) -> String {
    let kit = Language::Lisp
        .kit("five-in-a-row", &suffix.parse().unwrap())
        .unwrap();
    format!("{}{more}\n", kit.files[0].1)
}

fn games_of<'a>(games: &'a [Value], name: &'a str) -> impl Iterator<Item = &'a Value> {
    games
        .iter()
        .filter(move |game| game["first"] == name || game["second"] == name)
}

/// Runs `ada.lisp` against a built-in engine, and gives the game that it started.
fn game_against_random(desk: &Desk, heading: &str) -> Value {
    write_roster(
        desk,
        &format!("{heading}\n[[engine]]\nname = 'random'\nbuiltin = 'random'"),
        &[("ada", "ada.lisp", "")],
    );
    desk.run("run roster.toml");
    games(desk, "results/roster")
        .into_iter()
        .find(|game| game["first"] == "ada")
        .unwrap()
}

#[test]
#[ignore = "needs sbcl, ecl and clisp"]
fn each_program_gets_the_first_lisp_that_loads_it_and_one_suffix_can_meet_itself() {
    let desk = Desk::new();
    desk.write("ada.lisp", program("same", ""));
    desk.write("bob.lisp", program("same", "(ext:getenv \"HOME\")"));
    desk.write("cy.lisp", program("same", "(ext:string-concat)"));
    // SBCL loads this, and would signal an error on reaching it.
    desk.write(
        "di.lisp",
        program(
            "same",
            "(defun choose-move-same () (if t (first (legal-moves-same)) 2 3))",
        ),
    );
    let engines = [
        ("ada", "ada.lisp", ""),
        ("bob", "bob.lisp", ""),
        ("cy", "cy.lisp", ""),
        ("di", "di.lisp", ""),
    ];
    write_roster(
        &desk,
        "",
        &[&engines[..], &[("eve", "ada.lisp", "lisp = 'clisp'")]].concat(),
    );

    let (_, errors) = desk.expect(0, "run roster.toml");
    let line = program("same", "").lines().count();
    assert_says(
        &errors,
        &format!("bob falls back to ECL because SBCL cannot load it: bob.lisp:{line}: "),
    );
    assert_says(&errors, "cy falls back to CLISP");
    assert_says(
        &errors,
        &format!("and ECL cannot load it: cy.lisp:{line}: Cannot find the external symbol"),
    );
    assert_says(
        &errors,
        "di falls back to ECL because SBCL cannot compile it: in `choose-move-same`",
    );
    assert!(
        ["ada", "eve"]
            .iter()
            .all(|name| !errors.contains(&format!("warning: {name}"))),
        "{errors}"
    );
    assert!(!errors.contains("many times slower"), "{errors}");

    assert_well_played(&games(&desk, "results/roster"));
    let records = records(&desk);
    for (name, lisp) in [
        ("ada", "SBCL "),
        ("bob", "ECL "),
        ("cy", "CLISP "),
        ("di", "ECL "),
        ("eve", "CLISP "),
    ] {
        let game = records
            .iter()
            .find(|game| game["fixture"]["names"]["first"] == name)
            .unwrap();
        assert!(
            game["players"]["first"]["runtime"]
                .as_str()
                .unwrap()
                .starts_with(lisp),
            "{game}"
        );
    }
}

#[test]
#[ignore = "needs sbcl, ecl and clisp"]
fn faults_get_their_verdicts() {
    let pair = |body: &str| format!("(defun init-ada ())\n(defun move-ada (move) {body})");
    let cases = [
        (
            "(ext:string-concat)\n(car 1)\n".to_owned() + &pair(""),
            "no-start",
            "ada failed to load: ada.lisp:2: CAR: 1 is not a list (on CLISP)",
        ),
        (
            "(defun playKonane (size depth first))".to_owned(),
            "no-start",
            "it has only `playKonane`, so add",
        ),
        (
            pair("(list (/ 1 (length move)))"),
            "crash",
            "ada failed on move 1: in `move-ada` (ada.lisp:2): division by zero",
        ),
        (pair("'(4 4)"), "crash", "`move-ada` returned (4 4), but"),
        // It stops by itself at 480 MB.
        (
            pair("(length (setq *x* (make-list 30000000)))"),
            "resources",
            "used more than its 128 MiB of memory",
        ),
    ];
    for (source, reason, words) in cases {
        let desk = Desk::new();
        desk.write("ada.lisp", source);
        let game = game_against_random(&desk, "[limits]\nmemory = '128MiB'");
        assert_eq!(game["reason"], reason, "{game}");
        assert_says(game["explanation"].as_str().unwrap(), words);
    }
}

#[test]
#[ignore = "needs sbcl"]
fn a_file_written_in_the_trial_load_is_not_there_in_a_game() {
    let desk = Desk::new();
    desk.write(
        "ada.lisp",
        program(
            "ada",
            "(close (open \"visited\" :direction :output :if-exists :error))",
        ),
    );
    assert_well_played([&game_against_random(&desk, "lisp = 'sbcl'")]);
}

#[test]
#[ignore = "needs sbcl, ecl and clisp"]
fn a_class_of_thirty_goes_from_canvas_to_standings() {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let names: Vec<String> = (0..30)
        .map(|n| {
            format!(
                "student{}{}",
                char::from(b'a' + n / 6),
                char::from(b'a' + n % 6)
            )
        })
        .collect();
    for (number, name) in names.iter().enumerate() {
        let suffix = &name[6..];
        let mut add = |file: &str, text: String| {
            zip.start_file(
                format!("{name}_{}_{}_{file}", 1000 + number, 5000 + number),
                SimpleFileOptions::default(),
            )
            .unwrap();
            zip.write_all(text.as_bytes()).unwrap();
        };
        let source = match number {
            0 => program(suffix, "(defun unfinished ()"),
            1 => program(suffix, "(ext:string-concat)"),
            _ if number % 4 == 0 => {
                program(suffix, &format!("(main-{suffix}) (quit)")).replace('\n', "\r\n")
            }
            _ if number % 4 == 1 => {
                program(suffix, "(defun time () 0) (defvar count 0)").replace('\n', "\r")
            }
            _ if number % 4 == 2 => {
                add("Helpers.LSP", "(defun helper ())".to_owned());
                program(suffix, "(load \"C:/ai/helpers\") (helper)")
            }
            _ => format!("\u{feff}(in-package :{name})\n{}", program("same", "")),
        };
        add(
            if number % 2 == 0 {
                "five-1.lisp"
            } else {
                "Game.CL"
            },
            source,
        );
        add("report.pdf", "%PDF-1.4".to_owned());
    }

    let desk = Desk::new();
    desk.import(zip.finish().unwrap().into_inner());
    // A round robin is 870 games, which is too slow for a test. Every program plays in groups too.
    desk.write(
        "class/roster.toml",
        desk.read("class/roster.toml") + "\n[[stage]]\nformat = 'groups'\nsize = 3\n",
    );
    let standings = desk.run("run class/roster.toml");
    names.iter().for_each(|name| assert_says(&standings, name));

    let games = games(&desk, "class/results/roster");
    assert_eq!(games.len(), 60);
    let unclosed: Vec<&Value> = games_of(&games, &names[0]).collect();
    assert_eq!(unclosed.len(), 4);
    unclosed
        .iter()
        .for_each(|game| assert_says(game["explanation"].as_str().unwrap(), "is never closed"));
    assert_well_played(games.iter().filter(|game| !unclosed.contains(game)));
}
