//! The examples of courses with a base class of their own.

use std::process::Command;

use crate::support::{Desk, assert_says};

#[test]
#[ignore = "needs python3 and a JDK"]
fn each_example_runs_and_its_handout_lets_a_student_check() {
    for example in ["python-class", "java-class"] {
        let desk = Desk::new();
        let from = format!("{}/../examples/{example}/.", env!("CARGO_MANIFEST_DIR"));
        let copied = Command::new("cp")
            .arg("-RL")
            .arg(from)
            .arg(desk.path(""))
            .status();
        assert!(copied.unwrap().success());
        let (game, _) = desk.play("ada", "bob");
        assert_eq!(crate::moves_of(&game), "[4][1][4][1][4][1][4]");

        desk.run("handout roster.toml --to out");
        std::fs::remove_dir_all(desk.path("harness")).unwrap();
        assert_says(
            &desk.run("check submissions/bob --rules out/rules.toml"),
            "bob passes",
        );
    }
}
