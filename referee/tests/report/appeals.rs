//! What a student's file shows for an appeal, and the commands that take what the student quotes.

use serde_json::Value;

use super::*;

const STAFF: &str = "[[engine]]\nname = 'ta-bot'\nbuiltin = 'alphabeta:1'\nbaseline = true\n";

/// The data in a student's file, newly written.
fn own_file(desk: &Desk, name: &str) -> Value {
    desk.run("report results --students own");
    let page = desk.read(&format!("own/{name}.html"));
    let script = page.split_once("id=\"contents\"").unwrap().1;
    let json = script.split_once('>').unwrap().1;
    let contents: Value = json.split_once("</script>").unwrap().0.parse().unwrap();
    contents["source"].clone()
}

fn alias(desk: &Desk, name: &str) -> String {
    let key: Value = desk.read("results/aliases.json").parse().unwrap();
    key[name].as_str().unwrap().to_owned()
}

fn succeed(desk: &Desk, words: &str, last: &[&str]) -> String {
    let output = desk.command(words).args(last).output().unwrap();
    support::Ran::from(output).ok().stdout
}

#[test]
fn a_students_file_has_the_grade_the_reasons_for_its_rulings_and_the_staff() {
    let cyrano = "[[engine]]\nname = 'cyrano'\nbuiltin = 'alphabeta:2'\n";
    let desk = played(&format!("{TWO_ENGINES}{STAFF}{cyrano}"));
    let games = desk.run("games results --json --engine adalind");
    let ids: Vec<String> = (games.lines().filter(|line| line.contains("bartholo")))
        .map(|line| {
            line.parse::<Value>().unwrap()["id"]
                .as_str()
                .unwrap()
                .to_owned()
        })
        .collect();
    succeed(
        &desk,
        &format!("record results {} draw --why", ids[0]),
        &["Adalind's node failed, said madalind"],
    );
    succeed(
        &desk,
        &format!("rerun results {} --count --why", ids[1]),
        &["a backup was running"],
    );

    let appeal = &own_file(&desk, "bartholo")["appeal"];
    let rulings = appeal["rulings"].to_string();
    let reason = format!(
        "The reason: {}'s node failed, said madalind.",
        alias(&desk, "adalind")
    );
    assert!(
        rulings.contains(&reason) && rulings.contains("played again. The reason: a backup"),
        "{rulings}"
    );
    assert_eq!(
        appeal["staff"],
        serde_json::json!([{"alias": alias(&desk, "ta-bot"), "name": null}])
    );
    let (points, explanation) = (
        appeal["grade"]["points"].as_f64().unwrap(),
        appeal["grade"]["explanation"].as_str().unwrap(),
    );
    assert!(
        desk.run("grades results")
            .contains(&format!("bartholo,,{points},15,\"{explanation}\""))
    );

    desk.run("report results --public site");
    let others = desk
        .files("site")
        .into_iter()
        .map(|file| format!("site/{file}"));
    for file in others.chain(["own/cyrano.html".to_owned()]) {
        let text = desk.read(&file);
        assert!(
            !text.contains("node failed")
                && !text.contains("a backup was")
                && !text.contains(explanation),
            "{file}"
        );
    }
}

#[test]
fn commands_take_the_ids_and_aliases_in_a_students_file() {
    let desk = played(&format!("{TWO_ENGINES}{STAFF}"));
    let file = own_file(&desk, "bartholo");
    let own = alias(&desk, "bartholo");
    assert_eq!(
        succeed(&desk, "games results --engine", &[&own.to_uppercase()]),
        desk.run("games results --engine bartholo")
    );

    let real = desk.run("games results --json --engine bartholo");
    assert_eq!(real.lines().count(), 4);
    for game in real.lines().map(|line| line.parse::<Value>().unwrap()) {
        let aliases = ["first", "second"].map(|side| alias(&desk, game[side].as_str().unwrap()));
        let is_same =
            |shown: &&Value| (0..2).all(|side| shown["players"][side]["name"] == aliases[side]);
        let shown = file["games"]
            .as_array()
            .unwrap()
            .iter()
            .find(is_same)
            .unwrap();
        let [public, id] = [shown, &game].map(|game| game["id"].as_str().unwrap());
        assert_eq!(
            desk.run(&format!("show results {public}")),
            desk.run(&format!("show results {id}"))
        );
        let recorded = succeed(
            &desk,
            &format!("record results {public} --why appeal"),
            &[&own],
        );
        assert!(
            recorded.contains(id) && recorded.contains("a win for bartholo"),
            "{recorded}"
        );
    }

    let public = file["games"][0]["id"].as_str().unwrap();
    assert!(
        desk.run(&format!("rerun results {public}"))
            .contains("Every reply was the same")
    );
    let first = file["games"][0]["players"][0]["name"].as_str().unwrap();
    desk.write(
        "sheet.csv",
        format!("game,first,result,why\n{public},{first},draw,agreed\n"),
    );
    assert!(
        desk.run("record results --from sheet.csv")
            .contains("recorded 1/2-1/2")
    );
}

#[test]
fn a_damaged_key_does_not_stop_a_command_that_was_given_real_names() {
    let desk = played(TWO_ENGINES);
    desk.write("results/aliases.json", "{");
    let (games, warning) = desk.expect(0, "games results --engine adalind");
    assert!(games.contains("bartholo") && warning.contains("aliases.json"));
}
