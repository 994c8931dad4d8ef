//! Copies and untouched starter kits are named wherever the instructor looks.

use crate::support::{Desk, assert_says, assert_says_all};

const SAME: &str = "The same but for comments, blanks and the Lisp suffix";

#[test]
fn import_check_and_the_report_name_copies_and_starter_kits() {
    let desk = Desk::new();
    let script =
        |row: u32| format!("for c in 1 2 3 4 5; do read q; echo \"({row} $c nil)\"; done\n");
    desk.write("handed-in/ada.sh", format!("#!/bin/sh\n{}", script(1)));
    desk.write(
        "handed-in/bob/mine.sh",
        format!("#!/bin/sh\n# By Bob\n\n  {}", script(1)),
    );
    desk.write("handed-in/bob/README.md", "All my own work.");
    desk.write("handed-in/cy.sh", format!("#!/bin/sh\n{}", script(2)));
    desk.run("new python handed-in/dee");
    let facts = [
        &*format!("{SAME}: ada, bob."),
        "An untouched starter kit: dee.",
    ];
    assert_says_all(&desk.run("import handed-in --to class"), &facts);

    let checked = desk
        .command("check class/roster.toml --budget 1s")
        .output()
        .unwrap();
    assert_says_all(&String::from_utf8_lossy(&checked.stdout), &facts);

    desk.edit(
        "class/roster.toml",
        "[grading]\n",
        "[grading]\nby = \"expected-share\"\n",
    );
    desk.run("run class/roster.toml");
    let page = desk.read("class/results/roster/report/index.html");
    assert_says_all(
        &page,
        &[SAME, "The same as bob.", "An untouched starter kit"],
    );
    let grades = desk.run("grades class/results/roster");
    let grade = |name: &str| {
        grades
            .lines()
            .find_map(|row| row.strip_prefix(name)?.split(',').nth(2))
    };
    assert_eq!(grade("ada").unwrap(), grade("bob").unwrap());

    desk.run("report class/results/roster --public site");
    let published = desk.read("site/index.html");
    assert_says(&published, "Faults and rulings");
    assert!(!published.contains(SAME) && !published.contains("starter kit"));
}
