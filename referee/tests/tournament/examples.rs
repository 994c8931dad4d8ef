//! The example rosters that the README runs.

use crate::class::Class;

fn example(name: &str) -> String {
    format!("{}/../tournaments/{name}.toml", env!("CARGO_MANIFEST_DIR"))
}

#[test]
fn the_demos_run_and_show_a_fault() {
    for (name, games, fault) in [
        ("demo", 42, "lacks `nil` or `win`"),
        ("konane", 20, "was illegal because"),
    ] {
        let class = Class::new("");
        let ran = class
            .referee(&["run", &example(name), "--out", "results/roster"])
            .ok();
        assert!(
            ran.stdout.contains("Standings") && ran.stderr.contains(&format!("[{games}/{games}]")),
            "{ran:?}"
        );
        assert!(
            class
                .games()
                .iter()
                .any(|game| game["explanation"].as_str().unwrap().contains(fault))
        );
    }
}

#[test]
fn a_dry_run_gives_the_games_and_their_length_and_writes_nothing() {
    let class = Class::new("");
    (0..60).for_each(|number| _ = class.builtin(&format!("e{number}"), "random"));
    let printed = class
        .referee(&["run", "roster.toml", "--dry-run", "--jobs", "8"])
        .ok()
        .stdout;
    let sentences = printed.replace('\n', " ");
    assert!(
        sentences.contains("3540 games to play.")
            && sentences.contains("1259 h (52 days) on one core"),
        "{sentences}"
    );
    assert!(printed.lines().count() > 3540 && !class.results().exists());
}
