//! The staff's files, laid over each submission.

use std::fs;
use std::os::unix::fs::symlink;

use crate::class::{Class, assert_verdict};
use crate::support::assert_says;

/// Plays the first move with the row that the student's `row` function prints.
const ADAPTER: &str = "#!/bin/sh\n. ./lib/base.sh; . ./student.sh\n\
                       read -r q; echo \"$GREETING\"; echo \"($(row) 4 nil)\"; read -r q; echo loss\n";

fn class_with_adapter() -> Class {
    let class = Class::new("[defaults]\nprovide = 'harness'\ncommand = 'sh adapter.sh'");
    class.write("class/harness/adapter.sh", ADAPTER);
    class.write("class/harness/lib/base.sh", "GREETING=staff\n");
    for (name, row) in [("ada", 2), ("bob", 3)] {
        class.write(
            &format!("class/{name}/student.sh"),
            format!("row() {{ echo {row}; }}\n"),
        );
        class.engine(name, &format!("path = '{name}'"));
    }
    class
}

#[test]
fn a_staff_file_replaces_a_student_s_and_no_submission_is_edited() {
    let class = class_with_adapter();
    class.write("class/ada/lib/base.sh", "GREETING=mine\n");
    class.write("class/bob/lib/base.sh", "\u{feff}GREETING=staff\r\n");
    let notes = class.run().stderr;
    assert_says(
        &notes,
        "ada has its own `lib/base.sh`, in place of which the staff's is used",
    );
    assert!(!notes.contains("bob has its own"), "{notes}");
    assert_eq!(class.log_of("ada").trim(), "staff");
    assert_eq!(class.game("bob", "ada")["moves"][0]["move"][0], 3);
    assert!(!class.path("class/ada/adapter.sh").exists());
    assert_eq!(
        fs::read(class.path("class/ada/lib/base.sh")).unwrap(),
        b"GREETING=mine\n"
    );
}

#[test]
fn a_link_a_file_or_a_folder_in_the_way_is_replaced_too() {
    let class = class_with_adapter();
    fs::create_dir(class.path("elsewhere")).unwrap();
    symlink(class.path("elsewhere"), class.path("class/ada/lib")).unwrap();
    class.write("class/bob/lib", "a file");
    class.write("class/bob/adapter.sh/inner", "in a folder");
    // The staff's own links are followed.
    fs::rename(class.path("class/harness/lib"), class.path("class/shared")).unwrap();
    symlink("../shared", class.path("class/harness/lib")).unwrap();
    class.run();
    for name in ["ada", "bob"] {
        assert_eq!(class.log_of(name).trim(), "staff");
    }
    assert_eq!(fs::read_dir(class.path("elsewhere")).unwrap().count(), 0);
}

#[test]
fn the_staff_s_files_are_part_of_each_version() {
    let class = class_with_adapter();
    class.run();
    // A copy of a staff file is no resubmission, and nor is a new name for their folder.
    class.write("class/ada/adapter.sh", ADAPTER);
    fs::rename(class.path("class/harness"), class.path("class/staff")).unwrap();
    class.edit_roster(|roster| roster.replace("'harness'", "'staff'"));
    class.run();
    assert_eq!(class.journalled().len(), 2);

    class.write("class/staff/lib/base.sh", "GREETING=corrected\n");
    assert_says(&class.run().stderr, "ada gets other files from `provide`");
    assert_eq!(class.journalled().len(), 4);
    // The earlier games keep their logs.
    assert_eq!(class.log_of("ada").trim(), "corrected\nstaff");

    fs::remove_dir_all(class.path("class/staff")).unwrap();
    class.referee(&["verify", "results/roster"]).ok();
}

#[test]
fn match_and_check_take_them_from_the_rules() {
    let class = class_with_adapter();
    let played = class
        .referee(&["match", "ada", "bob", "--rules", "roster.toml"])
        .ok();
    assert_says(&played.stdout, "resigned");
    class.write("class/ada/adapter.sh", "exit 1");
    let checked = class
        .referee(&["check", "ada", "--rules", "roster.toml"])
        .stdout;
    assert_says(&checked, "The engine has its own `adapter.sh`");

    fs::remove_dir_all(class.path("class/harness")).unwrap();
    (class.referee(&["check", "ada", "--rules", "roster.toml"]))
        .assert_stops(2, "harness, which `provide` names, cannot be used");
}

#[test]
fn a_student_without_the_class_s_entry_loses_alone() {
    let class = Class::new("[defaults]\nentry = 'bot.sh'");
    class.write("class/ada/other.sh", "#!/bin/sh\n");
    class
        .engine("ada", "path = 'ada'")
        .builtin("staff", "random");
    class.run();
    assert_verdict(
        &class.game("ada", "staff"),
        "0-1",
        "no-start",
        "it has no file called bot.sh",
    );
}
