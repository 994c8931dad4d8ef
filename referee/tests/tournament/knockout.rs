//! A knockout, as an instructor runs and amends one.

use crate::class::Class;

#[test]
fn a_knockout_has_a_champion_until_a_ruling_overturns_a_match() {
    let class = Class::new("game = 'konane'\nboard = 4\n[[stage]]\nformat = 'knockout'\n");
    (0..4).for_each(|number| _ = class.builtin(&format!("e{number}"), "random"));
    let run = ["run", "roster.toml", "--out", "results/roster"];
    assert!(class.referee(&run).ok().stdout.contains("champion"));

    let games = class.games();
    let finalist = &games.iter().rfind(|it| it["group"] == "final").unwrap()["first"];
    let mut said = String::new();
    for game in games.iter().filter(|game| game["group"] == "semi-final") {
        let sides = [["first", "second"], ["second", "first"]];
        let side = sides.iter().find(|[own, _]| game[own] == *finalist);
        if let Some([_, opponent]) = side.filter(|_| game["number"].as_u64() <= Some(2)) {
            let id = game["id"].as_str().unwrap();
            let ruling = ["record", "results/roster", id, opponent, "--why", "appeal"];
            said += &class.referee(&ruling).ok().stdout;
        }
    }
    assert!(said.contains("That changes the knockout"), "{said}");
    assert!(class.referee(&run).ok().stdout.contains("champion"));
    let is_in = |game: &serde_json::Value| game["first"] == *finalist && game["group"] == "final";
    assert!(!class.games().iter().any(is_in));
}
