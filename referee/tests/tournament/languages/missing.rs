//! What the machine lacks is named, with what to do about it.

use super::submissions::*;
use crate::class::{Class, assert_verdict};
use crate::support::assert_says;

type Files<'a> = [(&'a str, &'a str)];

/// Each submission, and what must be said of it.
fn submit_all(class: &Class) -> Vec<(&'static str, &'static str)> {
    let rust = "[package]\nname = 'five'\nversion = '0.1.0'\n[dependencies]\nabsent = '1'";
    let cases: [(&str, &Files, &str); 8] = [
        (
            "go",
            &[("main.go", ""), ("board.go", ""), ("plot.py", "")],
            "is written in Go",
        ),
        (
            "sharp",
            &[("Five/Program.cs", ""), ("Five.sln", "")],
            "apt install mono-mcs",
        ),
        (
            "typed",
            &[("src/main.ts", ""), ("package.json", "{}")],
            "main.ts\", entry = \"",
        ),
        (
            "notebook",
            &[("Five.ipynb", "{}")],
            "is written in a Jupyter notebook",
        ),
        (
            "snake",
            &[
                ("main.py", "import board\nimport absent.net"),
                ("board.py", ""),
            ],
            "python3 -m pip install absent",
        ),
        (
            "node",
            &[
                ("main.js", "require('absent')"),
                ("package.json", r#"{"dependencies": {"absent": "1"}}"#),
            ],
            "npm install absent",
        ),
        (
            "coffee",
            &[("Main.java", &java("Main", "import org.absent.Gson;", ""))],
            "Java package `org.absent`",
        ),
        (
            "crab",
            &[
                ("Cargo.toml", rust),
                ("src/main.rs", "fn main() { absent::play() }"),
            ],
            "needs the crate `absent`",
        ),
    ];
    cases
        .iter()
        .for_each(|(name, files, _)| submit(class, name, files));
    cases
        .iter()
        .map(|&(name, _, words)| (name, words))
        .collect()
}

#[test]
#[ignore = "needs python3, node, java, cargo, cc"]
fn an_unknown_language_or_a_missing_package_is_named() {
    let class = gauntlet("");
    let mut cases = submit_all(&class);
    submit(
        &class,
        "header",
        &[("main.c", &c("#include <absent/board.h>", ""))],
    );
    submit(
        &class,
        "tool",
        &[("run.sh", "absent-tool play.abs"), ("play.abs", "")],
    );
    cases.extend([
        ("header", "includes `absent/board.h`"),
        ("tool", "runs `absent-tool`"),
    ]);
    let said = class.run().stderr;
    let checked = class
        .referee(&["check", "roster.toml", "--format", "json"])
        .with_code(1)
        .stdout;
    let graded = class.referee(&["grades", "."]).ok().stderr;
    assert_says(
        &graded,
        "coffee, crab, go, header, node, notebook, sharp, snake, tool, typed lost games because this machine lacks",
    );
    for (name, words) in cases {
        assert_says(
            &said,
            &format!("warning: {name} cannot run on this machine"),
        );
        assert_says(&checked, &words.replace('"', "\\\""));
        let game = class.game(name, "random");
        assert_verdict(
            &game,
            "0-1",
            "no-start",
            &format!("{name} cannot run on this machine"),
        );
        assert_verdict(&game, "0-1", "no-start", words);
    }
}

#[test]
#[ignore = "needs python3, cc"]
fn a_students_own_mistake_is_not_blamed_on_the_machine() {
    let class = gauntlet("");
    submit(
        &class,
        "case",
        &[("main.py", "import Board"), ("board.py", "")],
    );
    submit(
        &class,
        "optional",
        &[(
            "main.py",
            "print(\"Error: No module named 'absent'\")\n1 / 0",
        )],
    );
    submit(
        &class,
        "forgot",
        &[("main.c", &c("#include \"board.h\"", ""))],
    );
    submit(
        &class,
        "windows",
        &[("main.c", &c("#include <conio.h>", ""))],
    );
    class.run();
    for (name, words) in [
        ("case", "exited"),
        ("optional", "exited"),
        ("forgot", "failed to build"),
        ("windows", "failed to build"),
    ] {
        assert_verdict(
            &class.game(name, "random"),
            "0-1",
            "no-start",
            &format!("{name} {words}"),
        );
    }
}

#[test]
#[ignore = "needs python3"]
fn a_package_is_found_once_it_is_granted() {
    let class = gauntlet("");
    submit(
        &class,
        "snake",
        &[
            ("__main__.py", "from .player import play\nplay()"),
            ("player.py", &python_module("import absent", "")),
        ],
    );
    class.run();
    assert_verdict(
        &class.game("snake", "random"),
        "0-1",
        "no-start",
        "`absent`",
    );

    class.write("shared/absent.py", "");
    let shared = class.path("shared");
    class.engine("greedy", "builtin = 'greedy'\nbaseline = true");
    class.edit_roster(|roster| {
        format!("{roster}[grant]\npaths = [{shared:?}]\nenv = {{ PYTHONPATH = {shared:?} }}\n")
    });
    class.run();
    assert_eq!(class.game("snake", "greedy")["reason"], "five");
}

#[test]
#[ignore = "needs python3, node, java, cargo"]
fn import_names_them_without_running_anything() {
    let class = gauntlet("");
    let cases = submit_all(&class);
    submit(
        &class,
        "fine",
        &[
            (
                "main.py",
                "import os.path, json as j\nfrom board import SIZE",
            ),
            ("board.py", ""),
        ],
    );
    std::fs::remove_file(class.path("class/roster.toml")).unwrap();
    let said = class
        .referee(&["import", ".", "--to", "../imported"])
        .ok()
        .stdout;
    for (name, words) in cases {
        let mut lines = said
            .lines()
            .filter(|line| line.trim_start().starts_with(&format!("{name} ")));
        assert!(lines.any(|line| line.contains(words)), "{name}: {said}");
    }
    assert!(!said.contains("fine imports"), "{said}");
}
