//! `[defaults]` and `provide`.

use referee_tournaments::roster::{Engine, Protocol, Recipe, load_class_settings, load_draft};

use crate::{Class, TWO_ENGINES, assert_mistake};

const DEFAULTS: &str = "[defaults]\nprovide = 'library'\nbuild = 'make'\ncommand = './run now'\n\
                        protocol = 'gomocup'\nopenings = true\n";

fn engine_in(class: &Class, keys: &str) -> Engine {
    let roster = format!("{DEFAULTS}[[engine]]\nname = 'a'\n{keys}{TWO_ENGINES}");
    class.load(roster).engines.remove(0)
}

fn usual(class: &Class) -> Recipe {
    Recipe {
        provide: Some(class.path("library")),
        build: Some(vec!["make".into()]),
        command: Some(vec!["./run".into(), "now".into()]),
        protocol: Protocol::Gomocup,
        ..Recipe::default()
    }
}

#[test]
fn they_are_for_every_path_and_for_a_student_who_may_yet_upload() {
    let class = Class::new();
    for keys in ["path = 'submissions/bob'", "path = 'bot'", "missing = true"] {
        let engine = engine_in(&class, keys);
        assert_eq!((engine.recipe, engine.openings), (usual(&class), true));
    }
    for keys in ["builtin = 'master'", "path = 'bot'\nmanual = true"] {
        assert_eq!(engine_in(&class, keys).recipe, Recipe::default());
    }
    let alone = engine_in(&class, "command = './bot'").recipe;
    assert_eq!((alone.provide, alone.build), (None, None));
}

#[test]
fn an_engine_overrules_each_key_or_sets_it_aside() {
    let class = Class::new();
    let recipe =
        |keys: &str| engine_in(&class, &format!("path = 'submissions/bob'\n{keys}")).recipe;
    for nothing in ["false", "''", "[]"] {
        let keys = format!("provide = {nothing}\nbuild = {nothing}\ncommand = {nothing}\n");
        assert_eq!(recipe(&(keys + "protocol = 'lines'")), Recipe::default());
    }
    let own_provide = Recipe {
        provide: Some(class.path("submissions/tom")),
        ..usual(&class)
    };
    assert_eq!(recipe(r#"provide = "submissions\tom""#), own_provide);
    // An entry may be one of the staff's files, and takes the place of the class's command.
    let own_entry = Recipe {
        entry: Some("book.txt".into()),
        command: None,
        build: None,
        ..usual(&class)
    };
    assert_eq!(recipe("entry = 'book.txt'\nbuild = false"), own_entry);
}

#[test]
fn one_student_who_lacks_the_class_s_entry_is_no_mistake_in_the_roster() {
    let engine = "[[engine]]\nname = 'a'\npath = 'submissions/ada'";
    let roster = Class::new().load(format!(
        "[defaults]\nentry = 'main.py'\n{engine}{TWO_ENGINES}"
    ));
    assert_eq!(roster.engines[0].recipe.entry, Some("main.py".into()));
}

#[test]
fn mistakes_are_named_once_for_the_class() {
    let student = "[[engine]]\nname = 'a'\npath = 'submissions/bob'";
    for (keys, line, words) in [
        ("provide = 'libary'", 2, "did you mean `library`?"),
        ("provide = '.'", 2, "a folder of their own"),
        ("provide = 'library/../..'", 2, "a folder of their own"),
        ("provide = 'submissions'", 5, "gives to every engine"),
        ("command = 'a && b'", 2, "no shell is run"),
        ("provides = 'library'", 2, "did you mean `provide`?"),
        ("path = 'bot'", 2, "move it under `[[engine]]`"),
    ] {
        assert_mistake(&format!("[defaults]\n{keys}\n{student}"), line, words);
    }
    let gomocup = format!("game = 'konane'\n[defaults]\nprotocol = 'gomocup'\n{student}");
    assert_mistake(&gomocup, 3, "five-in-a-row only");
}

#[test]
fn only_the_staff_s_own_engine_may_be_among_the_provided_files() {
    let class = Class::new();
    let roster =
        "[defaults]\nprovide = 'library'\n[[engine]]\nname = 'a'\npath = 'library/book.txt'";
    assert!(load_draft(&class.save(roster)).is_err());
    class.load(format!("{roster}\nbaseline = true{TWO_ENGINES}"));
}

#[test]
fn a_copy_of_the_roster_needs_no_files_until_an_engine_does() {
    let class = Class::new();
    let copy = load_class_settings(&class.save("[defaults]\nprovide = 'gone'")).unwrap();
    assert_eq!(copy.defaults.recipe.provide, Some(class.path("gone")));
}
