//! `referee report`, and the report that other commands write.

use super::*;

#[test]
fn report_writes_again_what_a_run_wrote() {
    let desk = played(TWO_ENGINES);
    let page = desk.read("results/report/index.html");
    assert!(page.contains("Complete: 2 games"));
    fs::remove_dir_all(desk.path("results/report")).unwrap();
    assert_eq!(desk.run("report results"), "results/report/index.html\n");
    assert!(desk.read("results/report/index.html") == page);
}

#[test]
fn copies_for_the_public_and_for_students_share_a_key_that_stays_behind() {
    let desk = played(TWO_ENGINES);
    assert!(
        desk.expect(0, "report results --public site")
            .1
            .contains("results/aliases.json")
    );
    assert!(
        desk.expect(0, "report results --students own")
            .1
            .contains("Wrote 2 files")
    );
    let key: serde_json::Value = serde_json::from_str(&desk.read("results/aliases.json")).unwrap();
    let alias = key["adalind"].as_str().unwrap();
    assert!(
        desk.read("site/index.html").contains(alias)
            && !desk.read("site/index.html").contains("adalind")
    );
    assert!(desk.read("own/adalind.html").contains(&format!(
        "for adalind, who appears here and in public as {alias}"
    )));
}

#[test]
fn mistakes_are_refused_with_their_mends() {
    let desk = played(TWO_ENGINES);
    for (words, mend) in [
        ("report nowhere", "not a results folder"),
        ("serve nowhere", "not a results folder"),
        ("report results --public .", "name a new or empty folder"),
        ("report results --public results/report", "with real names"),
        (
            "report results --public a --students b",
            "cannot be used with",
        ),
        ("run roster.toml --port 0", "--serve"),
        ("run roster.toml --public", "--serve"),
    ] {
        assert!(desk.refusal(words).contains(mend), "{words}");
    }
}

#[test]
fn a_name_or_a_reason_stays_text_in_every_table() {
    let name = "=1+1 <b>|*x* ../..";
    let desk = played(&TWO_ENGINES.replace("bartholo", name));
    let game: serde_json::Value =
        serde_json::from_str(desk.run("games results --json").lines().next().unwrap()).unwrap();
    desk.run(&format!(
        "record results {} draw --why <i>\u{1b}[2J",
        game["id"].as_str().unwrap()
    ));
    desk.run("report results");

    let (terminal, page) = (
        desk.run("standings results"),
        desk.read("results/report/index.html"),
    );
    assert!(
        terminal.contains(name)
            && terminal.contains("<i>\\u{1b}[2J")
            && !terminal.contains('\u{1b}')
    );
    assert!(
        page.contains("&#60;i&#62;\\u{1b}[2J")
            && !page.contains("<b>|")
            && !page.contains('\u{1b}')
    );
    assert!(
        desk.read("results/standings.csv")
            .contains(&format!(",'{name},"))
    );
    let markdown = desk.read("results/standings.md");
    assert!(
        markdown.contains("=1+1 &lt;b&gt;\\|\\*x\\* ../..") && !markdown.contains(['<', '\u{1b}'])
    );
}

#[test]
fn an_alias_needs_no_new_run_and_may_not_name_a_classmate() {
    let desk = Desk::new();
    desk.write("roster.toml", TWO_ENGINES);
    desk.run("run roster.toml");
    desk.edit("roster.toml", "'adalind'", "'adalind'\nalias = 'Night Owl'");
    desk.run("report results/roster --public site");
    assert!(desk.read("site/index.html").contains("Night Owl"));

    desk.edit("roster.toml", "Night Owl", "Bartholo");
    for words in [
        "report results/roster --public site",
        "run roster.toml --serve --public --port 0",
    ] {
        assert!(
            desk.refusal(words).contains("the real name of bartholo"),
            "{words}"
        );
    }
}
