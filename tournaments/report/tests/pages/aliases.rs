//! Where aliases come from, and which are refused.

use referee_report::KEY_FILE;
use referee_tournaments::roster::remember_file;

use super::*;

const CLASS: [&str; 3] = ["Ann Lee", "Bo Chen", "random"];

fn published_names(class: &Class) -> Vec<String> {
    let engines = contents(&class.publish()["index.html"])["engines"].take();
    let names = engines.as_array().unwrap().iter();
    names
        .map(|engine| engine["name"].as_str().unwrap().to_owned())
        .collect()
}

fn refusal(class: &Class) -> String {
    let report = Report::with_aliases(&class.history, &class.path("results"));
    report.err().expect("the aliases are refused").to_string()
}

fn with_alias(alias: &str) -> Roster {
    let mut roster = roster(&CLASS);
    roster.engines[0].alias = Some(alias.to_owned());
    roster
}

#[test]
fn an_alias_that_names_a_classmate_is_refused() {
    for alias in ["Bo Chen", "bo-chen", "Chen, Bo", "Bo Chen's bot", "Random"] {
        let refusal = refusal(&Class::of(with_alias(alias)));
        assert!(
            refusal.contains("would publish the real name of"),
            "{alias}: {refusal}"
        );
    }
    for alias in ["Ann Lee", "Random Walk", "Bo Peep"] {
        assert!(published_names(&Class::of(with_alias(alias))).contains(&alias.to_owned()));
    }
    let mut class = Class::of(roster(&[&CLASS[..], &["Zoe Left"]].concat()));
    class.history.add(Record::Roster(with_alias("Zoe Left")));
    assert!(refusal(&class).contains("the real name of Zoe Left"));
}

#[test]
fn an_alias_typed_into_the_key_is_used_or_refused_and_never_replaced() {
    let class = Class::of(with_alias("Owl"));
    let key = class.path("results").join(KEY_FILE);
    fs::write(&key, "\u{feff}{\r\n\"Bo Chen\": \"Wren\"}\r\n").unwrap();
    for _ in 0..2 {
        assert!(published_names(&class).contains(&"Wren".to_owned()));
    }
    for (typed, words) in [
        (r#"{"Ann Lee": "Wren"}"#, "the roster gives `Owl`"),
        (r#"{"Bo Chen": "Owl"}"#, "is also Ann Lee's alias"),
        (r#"{"Bo Chen": "Ann Lee"}"#, "the real name of Ann Lee"),
        (r#"{"Bo Chan": "Wren"}"#, "no engine has that name"),
        (r#"{"Bo Chen": " "}"#, "an empty alias"),
    ] {
        fs::write(&key, typed).unwrap();
        assert!(refusal(&class).contains(words), "{}", refusal(&class));
        assert_eq!(fs::read_to_string(&key).unwrap(), typed);
    }
}

#[test]
fn an_alias_changed_in_the_roster_file_counts_at_once() {
    let class = Class::of(with_alias("Owl"));
    let file = class.path("class.toml");
    let write =
        |line: &str| fs::write(&file, format!("[[engine]]\nname = 'Ann Lee'\n{line}")).unwrap();
    let is_shown = |alias: &str| published_names(&class).contains(&alias.to_owned());
    write("alias = 'Wren'");
    remember_file(&class.path("results"), &file).unwrap();
    assert!(is_shown("Wren"));
    write("");
    assert!(!is_shown("Wren") && !is_shown("Owl"));
    write("alias = ");
    assert!(
        class
            .with_aliases()
            .alias_warning()
            .unwrap()
            .contains("class.toml has a mistake")
    );
}
