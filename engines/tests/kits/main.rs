//! Each starter kit, built by its bare compiler and held to the rules.

mod built;
mod dialogue;
mod lint;
mod play;

use referee_engines::hosts::lisp::{Hints, Program};
use referee_engines::kits::{Language, Suffix};

const GAMES: [&str; 2] = ["five-in-a-row", "konane"];

#[test]
fn each_kit_has_one_place_for_the_search() {
    for (language, game) in Language::ALL
        .into_iter()
        .flat_map(|language| GAMES.map(|game| (language, game)))
    {
        let kit = language.kit(game, &Suffix::default()).unwrap();
        let marks: Vec<usize> = kit
            .files
            .iter()
            .map(|(_, text)| text.matches("YOUR SEARCH GOES HERE").count())
            .collect();
        assert_eq!((marks[0], marks.iter().sum()), (1, 1), "{language}");
        assert!(kit.files[0].1.contains(&kit.search), "{language}");
        assert!(
            kit.files
                .iter()
                .any(|(_, text)| text.contains(&format!("\"{game}\""))),
            "{language}"
        );
    }
}

#[test]
fn the_lisp_kit_keeps_the_conventions() {
    for game in GAMES {
        let kit = Language::Lisp.kit(game, &"JQPub".parse().unwrap()).unwrap();
        let [(name, text)] = kit.files.as_slice() else {
            panic!("it should be one file")
        };
        assert_eq!(name, "jqpub.lisp");
        assert!(!text.to_lowercase().contains("xyzzz"));
        assert_eq!(
            text.contains("(defun playKonane (size depth first)"),
            game == "konane"
        );
        let program = Program::scan(&[(name, text.as_bytes())], Hints::default());
        assert_eq!(program.suffix(), Some("jqpub"));
        assert!(program.missing_routines().is_empty() && program.names_without_suffix().is_empty());
    }
}

#[test]
fn a_suffix_is_safe_in_a_symbol_and_a_file_name() {
    for text in ["", "a b", "../a", "a)", "1", "a:b", &"a".repeat(41)] {
        assert!(text.parse::<Suffix>().is_err(), "{text}");
    }
}
