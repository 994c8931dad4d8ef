//! Blackboard and Brightspace, whose downloads hold every attempt.

use crate::archives::{zip, zip_of_names};
use crate::support::{Desk, assert_says, assert_says_all};

#[test]
fn blackboard_s_usernames_are_found_with_no_receipts() {
    let desk = Desk::new();
    let said = desk.import(zip(&[
        ("HW_1_20_a_love_attempt_2026-11-30-09-00-00_five.py", "new"),
        ("HW_1_20_a_love_attempt_2026-11-02-23-00-00_five.py", "old"),
        ("HW_1_20_a_love_attempt_2026-11-02-23-00-00_util.py", "old"),
        (
            "HW_1_20_500206565_attempt_2026-11-02-10-00-00_my_bot.lisp",
            "",
        ),
        (
            "HW_1_20_500206565_attempt_2026-11-03-10-00-00_report.pdf",
            "",
        ),
    ]));
    assert_eq!(desk.engines(), ["500206565 500206565", "a_love a_love"]);
    assert_eq!(
        desk.files("class/submissions"),
        ["500206565/my_bot.lisp", "a_love/five.py"]
    );
    assert_eq!(desk.read("class/submissions/a_love/five.py"), "new");
    assert_says_all(
        &said,
        &[
            "in a Blackboard download",
            "only an earlier one has util.py",
            "2026-11-02-10-00-00 was taken, since the latest handed in no program, only report.pdf",
        ],
    );
}

#[test]
fn blackboard_s_receipts_give_names_and_cannot_claim_a_classmate_s_file() {
    let [ada, bo, cy] =
        ["s_ada", "s_bo", "s_cy"].map(|login| format!("P_{login}_poging_2026-11-30-09-00-00"));
    let listing = |original: &str, stored: &str| {
        format!("\tOorspronkelijke bestandsnaam: {original}\n\tBestandsnaam: {stored}\n\n")
    };
    let files = [
        listing("my bot.py", &format!("{ada}_my20bot.py")),
        listing("long.py", "a1b2c3.py"),
        listing("stolen.py", &format!("{bo}_b.py")),
    ];
    let receipt = format!(
        "Naam: Ada L (s_ada)\n\nOpmerkingen:\nNaam: Bo (s_bo)\n\nBestanden:\n{}",
        files.concat()
    );
    let desk = Desk::new();
    let said = desk.import(zip(&[
        (format!("{ada}.txt"), &*receipt),
        (format!("{ada}_my20bot.py"), ""),
        ("a1b2c3.py".to_owned(), ""),
        (format!("{bo}_b.py"), ""),
        (format!("{cy}.txt"), "Naam: Cy (s_cy)\n"),
    ]));
    assert_eq!(desk.engines(), ["ada-l s_ada", "cy s_cy", "s_bo s_bo"]);
    assert_eq!(
        desk.files("class/submissions"),
        ["ada-l/long.py", "ada-l/my bot.py", "s_bo/b.py"]
    );
    assert_says(&said, "Cy (id s_cy): handed in no program");
}

#[test]
fn brightspace_s_files_may_be_flat_and_its_dates_unknown() {
    let desk = Desk::new();
    let said = desk.import(zip(&[
        (
            "11-7 - Ada Lovelace - Dec 5, 2026 1149 AM - five - final.py",
            "new",
        ),
        (
            "11-7 - Ada Lovelace - Nov 9, 2026 900 PM - five - final.py",
            "old",
        ),
        ("12-7 - Bo Li - 05-12-2026 1149/b.py", ""),
        ("12-7 - Bo Li - 09-11-2026 2100/b.py", ""),
        ("index.html", ""),
    ]));
    assert_eq!(desk.engines(), ["ada-lovelace 11", "bo-li 12"]);
    assert_eq!(
        desk.read("class/submissions/ada-lovelace/five - final.py"),
        "new"
    );
    assert_says(&said, "To check (1):\n  bo-li: the dates cannot be read");
    assert!(!said.contains("index.html"), "{said}");
}

#[test]
fn a_number_that_students_share_joins_nobody() {
    for (numbers, engines) in [("7-12", ["ada 11", "bo 12"]), ("7-11", ["ada", "bo"])] {
        let desk = Desk::new();
        let bo = format!("{numbers} - Bo - Dec 5, 2026 1149 AM/b.py");
        desk.import(zip_of_names(&[
            "7-11 - Ada - Dec 5, 2026 1149 AM/a.py",
            &bo,
        ]));
        assert_eq!(desk.engines(), engines);
    }
}
