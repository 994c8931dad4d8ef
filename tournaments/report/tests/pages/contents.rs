//! What a report says.

use referee_protocols::{GAMES, Outcome, Rules};
use referee_tournaments::journal::Ruling;
use referee_tournaments::schedule::Tournament;

use super::*;

#[test]
fn every_game_replays_to_the_judges_last_picture_from_its_opening() {
    for &game in GAMES {
        let mut roster = roster(&NAMES);
        roster.settings.rules = Rules::new(game);
        roster.stages[0].openings = true;
        roster
            .engines
            .iter_mut()
            .for_each(|engine| engine.openings = true);
        let class = Class::of(roster);
        let report = class.report();
        let replays = games(&report);
        assert_eq!(replays.len(), 12);
        for record in class.history.games() {
            let replay = replays
                .iter()
                .find(|replay| replay["id"] == *record.fixture.id)
                .unwrap();
            let steps = replay["steps"].as_array().unwrap();
            assert_eq!(
                steps.len(),
                game.opening_length() + record.exchanges.read().len()
            );
            let mut pieces: Vec<u64> =
                serde_json::from_value(contents(&report["index.html"])["start"]["pieces"].take())
                    .unwrap();
            for change in steps
                .iter()
                .flat_map(|step| step[5].as_array().unwrap())
                .map(|n| n.as_u64().unwrap())
            {
                pieces[change as usize / 3] = change % 3;
            }
            let mut judge = record
                .fixture
                .judge(&class.history.roster().settings)
                .unwrap();
            record
                .exchanges
                .read()
                .iter()
                .for_each(|exchange| judge.hear(&exchange.answer, exchange.time()).unwrap());
            let expected = judge
                .picture()
                .pieces
                .into_iter()
                .map(|piece| piece.map_or(0, |side| side as u64 + 1));
            assert_eq!(pieces, expected.collect::<Vec<_>>(), "{}", game.name());
        }
    }
}

#[test]
fn a_large_class_has_few_files_and_each_game_is_in_the_one_that_its_id_names() {
    let names: Vec<String> = (0..18).map(|number| format!("crashes-{number}")).collect();
    let report = Class::of(roster(
        &names.iter().map(String::as_str).collect::<Vec<_>>(),
    ))
    .report();
    assert_eq!(
        contents(&report["index.html"])["source"]["prefixes"][0]
            .as_str()
            .unwrap()
            .len(),
        1
    );
    assert_eq!(games(&report).len(), 18 * 17);
    assert!(report.len() < 40, "{} files", report.len());
    for (path, script) in report.iter().filter(|(path, _)| path.contains("/games-")) {
        for game in data(script).as_array().unwrap() {
            assert_eq!(
                *path,
                format!("data-1/games-{}.js", &game["id"].as_str().unwrap()[..1])
            );
        }
    }
}

#[test]
fn what_needs_the_instructor_comes_before_the_standings() {
    let mut roster = roster(&[&NAMES[..], &["manuela"]].concat());
    roster.engines[4].manual = true;
    let mut class = Class::of(roster);
    let fixture = class
        .history
        .games()
        .iter()
        .find(|game| game.verdict.reason == "five")
        .unwrap()
        .fixture
        .clone();
    let why = "the lab lost power".to_owned();
    class.history.add(Record::Ruling(Ruling {
        fixture,
        result: Outcome::Draw,
        why,
        entered_at: 0,
        entered_by: None,
    }));

    let page = &class.report()["index.html"];
    let mut rest = page.split_once("<main").unwrap().1;
    for words in [
        "Never started",
        "1 engine, 6 games",
        "/home/dead-dorotea/main.lisp is broken",
        "Crashed",
        "crashes-cyrano</bdi>&nbsp;(4)",
        "Waiting for a result",
        "8 games",
        "Overruled",
        "the lab lost power",
        "<h2>Standings",
        "prof-laptop: Z80",
    ] {
        rest = rest
            .split_once(words)
            .unwrap_or_else(|| panic!("{words:?} is missing or out of order"))
            .1;
    }
}

#[test]
fn a_log_is_cut_in_its_middle_and_a_lost_one_is_told_of() {
    let class = Class::of(roster(&NAMES[..2]));
    let game = Tournament::of(&class.history).games[0].record.unwrap();
    let [long, lost] = Side::BOTH.map(|side| game.log_path(&class.path("results"), side));
    fs::write(
        &long,
        [b"\xffstart\n".as_slice(), &[b'x'; 1 << 20], b"\n\x1b[2Jend"].concat(),
    )
    .unwrap();
    fs::remove_file(lost).unwrap();

    let replay = games(&class.report())
        .into_iter()
        .find(|replay| replay["id"] == *game.fixture.id)
        .unwrap();
    let [long_log, lost_log] = [0, 1].map(|side| &replay["players"][side]["private"]["log"]);
    let text = long_log["text"].as_str().unwrap();
    assert!(
        text.starts_with("ÿstart\n")
            && text.ends_with("\\u{1b}[2Jend\n")
            && text.contains("896 KiB left out")
    );
    assert!(text.len() < 130 << 10);
    assert_eq!(
        long_log["whole"],
        long.file_name().unwrap().to_str().unwrap()
    );
    assert!(
        lost_log["text"]
            .as_str()
            .unwrap()
            .contains("could not be read")
    );
}

#[test]
fn names_are_never_markup_or_paths() {
    let names = [
        "</script><b id=x>",
        "../../escaped",
        "\u{1b}[2J\u{202e}",
        "\" onfocus=\"x",
    ];
    let class = Class::of(Roster {
        name: "</title><b id=x>".into(),
        ..roster(&names)
    });
    let page = &class.report()["index.html"];
    let markup = page.split_once("application/json").unwrap().0;
    assert!(
        !page.contains("<b id=x>")
            && !markup.contains("\" onfocus")
            && !markup.contains(['\u{1b}', '\u{202e}'])
    );
    assert_eq!(
        contents(page)["engines"].as_array().unwrap().len(),
        names.len()
    );

    assert_eq!(
        class
            .with_aliases()
            .write_for_students(&class.path("out/own"))
            .unwrap(),
        4
    );
    let written: Vec<String> = files(&class.path("out")).into_keys().collect();
    assert_eq!(
        written,
        [
            "own/2J.html",
            "own/escaped.html",
            "own/onfocus-x.html",
            "own/script-b-id-x.html"
        ]
    );
}

#[test]
fn missing_software_and_a_busy_machine_are_on_the_first_page() {
    let class = Class::answering(roster(&NAMES[..2]), |fixture, side, judge| {
        let lacks = StartFailure::Unsupported(Quote::new("it needs numpy"));
        match &*fixture.names[side] {
            "bartholo" => Fault::never_started(lacks).into(),
            _ => by_name(fixture, side, judge),
        }
    });
    let mut history = History::default();
    history.add(Record::Roster(class.history.roster().clone()));
    for (index, mut game) in class.history.games().iter().cloned().enumerate() {
        game.players.first.starved = index == 0;
        history.add(Record::Game(game));
    }
    let report = Class { history, ..class }.report();
    let card = |title: &str| {
        let after = report["index.html"].split_once(title).unwrap().1;
        after.split_once("</details>").unwrap().0
    };
    let lacking = card("Needs something that the machine lacks");
    assert!(lacking.contains("1 engine, 2 games") && lacking.contains("it needs numpy"));
    assert!(card("Never made a legal move").contains("bartholo"));
    assert!(card("Played on a busy machine").contains(">1 game<"));
}
