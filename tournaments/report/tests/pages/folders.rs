//! Writing over an earlier report, a half-written one, or something else.

use super::*;

#[test]
fn a_new_report_replaces_the_old_one_and_what_a_crash_left() {
    let class = Class::of(roster(&NAMES));
    let first = class.report();
    fs::create_dir(class.path("results/report/data-2")).unwrap();
    fs::write(
        class.path("results/report/data-2/games-.js"),
        "document.curr",
    )
    .unwrap();

    let second = class.report();
    assert_eq!(
        contents(&second["index.html"])["source"]["folder"],
        "data-3"
    );
    assert_eq!(games(&second), games(&first));
    assert!(
        second
            .keys()
            .all(|path| path == "index.html" || path.starts_with("data-3/")),
        "{:?}",
        second.keys()
    );
}

#[test]
fn a_write_that_fails_leaves_the_old_report_whole() {
    let class = Class::of(roster(&NAMES));
    class.report();
    // The page is the last thing written, and no file can replace a folder.
    let page = class.path("results/report/index.html");
    fs::rename(&page, class.path("kept.html")).unwrap();
    fs::create_dir(&page).unwrap();
    let before = files(&class.path("results/report"));

    let error = class
        .with_names()
        .write(&class.path("results/report"))
        .unwrap_err();
    assert!(error.to_string().starts_with("could not write"), "{error}");
    assert!(files(&class.path("results/report")) == before);
}

#[test]
fn writers_at_the_same_time_leave_one_whole_report() {
    let class = Class::of(roster(&NAMES));
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| {
                class
                    .with_names()
                    .write(&class.path("results/report"))
                    .unwrap()
            });
        }
    });
    let report = files(&class.path("results/report"));
    assert_eq!(
        contents(&report["index.html"])["source"]["folder"],
        "data-4"
    );
    assert_eq!((report.len(), games(&report).len()), (2 + NAMES.len(), 12));
}

#[test]
fn a_folder_with_other_things_in_it_is_refused() {
    let class = Class::of(roster(&NAMES));
    let report = class.with_aliases();
    let refusal = |folder: &str| report.write(&class.path(folder)).unwrap_err().to_string();
    assert!(refusal("results/report").contains("with real names"));

    class.report();
    class.publish();
    report.write_for_students(&class.path("own")).unwrap();
    fs::create_dir(class.path("home")).unwrap();
    fs::write(class.path("home/index.html"), "My home page").unwrap();
    let before = files(class.desk.path());
    for folder in ["home", "own", "results"] {
        assert!(
            refusal(folder).contains("already holds other files"),
            "{folder}"
        );
    }
    assert!(refusal("home/index.html").contains("is a file"));
    assert!(report.write_for_students(&class.path("site")).is_err());
    assert!(files(class.desk.path()) == before);
}

#[test]
fn publishing_again_keeps_what_was_added_beside_the_report() {
    let class = Class::of(roster(&NAMES));
    class.publish();
    fs::create_dir(class.path("site/data-2025")).unwrap();
    fs::write(class.path("site/data-2025/survey.csv"), "1,2").unwrap();
    assert_eq!(class.publish()["data-2025/survey.csv"], "1,2");
}

#[test]
fn private_files_are_kept_out_of_a_public_copy() {
    let class = Class::of(roster(&NAMES));
    let (report, before) = (class.with_aliases(), class.publish());
    std::os::unix::fs::symlink(class.path("site"), class.path("link")).unwrap();
    for folder in ["site/own", "site/data-1/a/b", "link/own", "new/../site/own"] {
        let refusal = report.write_for_students(&class.path(folder)).unwrap_err();
        assert!(
            refusal.to_string().contains("is inside the public copy"),
            "{folder}: {refusal}"
        );
    }
    assert!(files(&class.path("site")) == before);

    report.write_for_students(&class.path("own")).unwrap();
    fs::rename(class.path("own"), class.path("site/.own")).unwrap();
    let refusal = report.write(&class.path("site")).unwrap_err().to_string();
    assert!(
        refusal.contains("site/.own/") && refusal.contains("is private"),
        "{refusal}"
    );
}

#[test]
fn a_students_file_never_becomes_anothers_and_goes_when_the_student_does() {
    let mut class = Class::of(roster(&["Ann-Lee", "Bo", "Cy"]));
    let write = |class: &Class| {
        class
            .with_aliases()
            .write_for_students(&class.path("own"))
            .unwrap();
        files(&class.path("own"))
    };
    write(&class);
    fs::write(class.path("own/notes.html"), "sent on Monday").unwrap();
    class
        .history
        .add(Record::Roster(roster(&["Ann Lee", "Ann-Lee", "Bo"])));
    let pages = write(&class);
    assert!(pages["Ann-Lee.html"].contains("A private copy for Ann-Lee,"));
    assert!(pages.len() == 4 && pages.contains_key("notes.html") && !pages.contains_key("Cy.html"));

    class
        .history
        .add(Record::Roster(roster(&["Ann Lee", "Bo"])));
    assert!(!write(&class).contains_key("Ann-Lee.html"));
}
