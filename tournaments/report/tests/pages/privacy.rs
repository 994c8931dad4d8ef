//! What a public report and a student's file keep to themselves.

use referee_protocols::Outcome;
use referee_report::KEY_FILE;
use referee_tournaments::journal::Ruling;
use referee_tournaments::roster::{Format, Stage};

use super::*;

fn key(class: &Class) -> BTreeMap<String, String> {
    serde_json::from_slice(&fs::read(class.path("results").join(KEY_FILE)).unwrap()).unwrap()
}

fn whole_text(files: Files) -> String {
    files
        .into_iter()
        .flat_map(|(path, text)| [path, text])
        .collect()
}

#[test]
fn a_public_report_holds_no_name_id_path_or_log() {
    let mut class = Class::of(roster(&NAMES));
    let fixture = class.history.games()[0].fixture.clone();
    let why = "a doctor's note".to_owned();
    class.history.add(Record::Ruling(Ruling {
        fixture,
        result: Outcome::Draw,
        why,
        entered_at: 0,
        entered_by: None,
    }));
    let (private, public) = (whole_text(class.report()), whole_text(class.publish()));

    let games = class.history.games().iter();
    let of_games = games.flat_map(|game| {
        [
            game.fixture.id.to_string(),
            game.fixture.seeds.first.to_string(),
        ]
    });
    let words = ["main.lisp", "diary", "prof-laptop", "doctor"]
        .into_iter()
        .chain(NAMES)
        .map(str::to_owned);
    for secret in words.chain(of_games) {
        assert!(
            private.contains(&secret) && !public.contains(&secret),
            "{secret}"
        );
    }
    assert!(!public.contains("id-4711"));
    assert!(key(&class).values().all(|alias| public.contains(alias)));
}

/// Whatever followed from the names, such as an order, an id or who starts, would make the two
/// differ.
#[test]
fn a_public_report_is_the_same_whatever_the_names() {
    let publish = |names: [&str; 6], groups: [&str; 2]| {
        let mut roster = roster(&names);
        let stage = |format| Stage {
            format,
            symmetries: true,
            ..Stage::default()
        };
        roster.stages = vec![stage(Format::Groups { size: 3 }), stage(Format::Divisions)];
        let seat = |name: &str| names.iter().position(|&listed| listed == name).unwrap();
        for engine in &mut roster.engines {
            engine.alias = Some(format!("Alias {}", seat(&engine.name)));
            engine.group = Some(groups[seat(&engine.name) % 2].to_owned());
        }
        let seats =
            |fixture: &Fixture| format!("{:?}", fixture.names.as_ref().map(|name| seat(name)));
        Class::answering(roster, |fixture, _, judge| {
            playing::any_move(&seats(fixture), judge)
        })
        .publish()
    };
    let one = publish(["a", "b", "c", "d", "e", "f"], ["monday", "tuesday"]);
    let other = publish(["z", "y", "x", "u", "w", "v"], ["tuesday", "monday"]);
    assert!(games(&one).len() > 12);
    assert!(one == other);
}

#[test]
fn aliases_are_drawn_by_chance_and_then_last() {
    let [mut class, twin] = [(); 2].map(|()| Class::of(roster(&NAMES)));
    class.publish();
    twin.publish();
    let before = key(&class);
    assert_ne!(before, key(&twin));

    let mut later = roster(&[&NAMES[1..], &["zenobia"]].concat());
    later.engines[0].alias = Some(before["dead-dorotea"].clone());
    class.history.add(Record::Roster(later));
    class.publish();
    let after = key(&class);
    assert_eq!(
        [&after["adalind"], &after["crashes-cyrano"]],
        [&before["adalind"], &before["crashes-cyrano"]]
    );
    assert_eq!(after["bartholo"], before["dead-dorotea"]);
    assert_eq!(
        after
            .values()
            .collect::<std::collections::HashSet<_>>()
            .len(),
        5
    );
}

#[test]
fn a_damaged_key_is_refused_and_left_alone() {
    let class = Class::of(roster(&NAMES[..2]));
    let path = class.path("results").join(KEY_FILE);
    fs::write(&path, "{\"adalind\": ").unwrap();
    let refusal = Report::with_aliases(&class.history, &class.path("results"))
        .err()
        .unwrap()
        .to_string();
    assert!(
        refusal.contains("aliases.json") && refusal.contains("delete it"),
        "{refusal}"
    );
    assert_eq!(fs::read_to_string(path).unwrap(), "{\"adalind\": ");
}

#[test]
fn a_students_file_holds_that_students_games_and_words_alone() {
    let mut roster = roster(&NAMES);
    roster.engines[1].baseline = true;
    let class = Class::of(roster);
    assert_eq!(
        class
            .with_aliases()
            .write_for_students(&class.path("own"))
            .unwrap(),
        3
    );
    let pages = files(&class.path("own"));
    assert_eq!(
        pages.keys().collect::<Vec<_>>(),
        ["adalind.html", "crashes-cyrano.html", "dead-dorotea.html"]
    );
    for (file, page) in &pages {
        let own = file.trim_end_matches(".html");
        assert_eq!(
            NAMES
                .into_iter()
                .filter(|name| page.contains(name))
                .collect::<Vec<_>>(),
            [own]
        );
        assert_eq!(page.matches("the diary of").count(), 6);
        assert_eq!(
            contents(page)["source"]["games"].as_array().unwrap().len(),
            6
        );
        assert_eq!(page.contains("main.lisp is broken"), own != "adalind");
        assert!(!page.contains("prof-laptop") && !page.contains("REFEREE_SEED"));
    }
}

#[test]
fn names_that_make_one_file_name_get_a_file_each() {
    let class = Class::of(roster(&["Ada L", "ada.l", "???"]));
    assert_eq!(
        class
            .with_aliases()
            .write_for_students(&class.path("own"))
            .unwrap(),
        3
    );
    let names: Vec<String> = files(&class.path("own")).into_keys().collect();
    assert!(
        matches!(&names[..], [a, b, c] if a == "Ada-L.html" && b.starts_with("ada-l-") && c == "student.html")
    );
}
