//! Each site's download.

use crate::archives::{zip, zip_of_names, zip_with_raw_name};
use crate::support::{Desk, assert_says};

const CANVAS: [&str; 8] = [
    "lovelaceada_10001_5550001_five-1.lsp",
    "lovelaceada_10001_5550002_report.pdf",
    "de_la_cruzjosé_LATE_10002_5550003_main.py",
    "smithsam_10003_5550004_a.lisp",
    "smithsam_10004_5550005_b.lisp",
    "onlyreport_10005_5550006_Report.PDF",
    "typedit_10006_text.html",
    "notes to self.lisp",
];
const CANVAS_ENGINES: [&str; 6] = [
    "de_la_cruzjosé 10002",
    "lovelaceada 10001",
    "onlyreport 10005",
    "smithsam 10003",
    "smithsam-10004 10004",
    "typedit 10006",
];

#[test]
fn a_canvas_download_becomes_a_class() {
    let desk = Desk::new();
    let expected = "Found 4 programs in a Canvas download.

Added (4):
  de_la_cruzjosé  lovelaceada  smithsam  smithsam-10004

Late (1):
  de_la_cruzjosé

Copies (1):
  The same but for comments, blanks and the Lisp suffix: lovelaceada, smithsam, smithsam-10004.

Missing, so graded 0 until a program is imported (2):
  onlyreport (id 10005): handed in no program, only Report.PDF
  typedit (id 10006): handed in no program, only text.html

Not placed (1):
  notes to self.lisp: is not named as the site names a student's files; if it is a program, add it to the roster by hand

A round robin of 4 engines is 12 games.
If every engine used all its time, that would take 4 h 16 min, divided by your cores.
For fair grades, follow the recipe for a class of this size, under `[grading]` in the roster.
The limits and stages are in the roster. Next:
  referee check class/roster.toml
  referee run class/roster.toml
";
    assert_eq!(desk.import(zip_of_names(&CANVAS)), expected);
    assert_eq!(desk.engines(), CANVAS_ENGINES);
    let files = [
        "de_la_cruzjosé/main.py",
        "lovelaceada/five.lsp",
        "smithsam/a.lisp",
        "smithsam-10004/b.lisp",
    ];
    assert_eq!(desk.files("class/submissions"), files);
    assert_says(
        &desk.read("class/roster.toml"),
        "path = \"submissions/de_la_cruzjosé\"\nlate = true\n",
    );
}

#[test]
fn a_download_that_was_zipped_again_gives_the_same_class() {
    let each = |rename: fn(&str) -> Vec<String>| {
        let names: Vec<String> = CANVAS.into_iter().flat_map(rename).collect();
        zip_of_names(&names.iter().map(String::as_str).collect::<Vec<_>>())
    };
    let on_macos = each(|name| {
        vec![
            format!("fall/{}", name.replace('é', "e\u{301}")),
            format!("__MACOSX/fall/._{name}"),
        ]
    });
    let on_windows = each(|name| vec![format!(r"fall\submissions (1)\{name}")]);
    let twice = zip(&[
        ("submissions.zip", zip_of_names(&CANVAS)),
        (".DS_Store", Vec::new()),
    ]);
    for download in [on_macos, on_windows, twice] {
        let desk = Desk::new();
        desk.import(download);
        assert_eq!(desk.engines(), CANVAS_ENGINES);
        assert_says(&desk.import(zip_of_names(&CANVAS)), "Unchanged: 4");
    }
}

#[test]
fn names_in_legacy_code_pages_are_read_and_warned_of() {
    for (bytes, name) in [
        (&b"M\x81ller"[..], "Müller"),
        (b"jos\x82", "josé"),
        (b"\xd5\xc5\xc8\xfd", "张三"),
    ] {
        let desk = Desk::new();
        desk.write("download.zip", zip_with_raw_name(bytes));
        let (_, warnings) = desk.expect(0, "import download.zip --to class");
        assert!(
            desk.engines().contains(&name.to_owned()),
            "{:?}",
            desk.engines()
        );
        assert_says(&warnings, &format!("one was read as `{name}/a.lisp`"));
    }
}

#[test]
fn an_unknown_site_s_names_get_a_warning() {
    for (names, is_warned) in [
        (
            ["hw3_ada_20261130_main.py", "hw3_ada_20261130_util.py"],
            true,
        ),
        (
            [
                "Lovelace, Ada(al42)/Submission attachment(s)/a.py",
                "Li, Bo(bl7)/b.py",
            ],
            true,
        ),
        (["five - Ada Lovelace.py", "five - Bo Li.py"], true),
        (["s1234567.py", "team-3/main.py"], false),
        (["ada_lovelace (1).py", "bo_1024.py"], false),
    ] {
        let desk = Desk::new();
        desk.write("download.zip", zip_of_names(&names));
        let (_, warnings) = desk.expect(0, "import download.zip --to class");
        assert_eq!(
            warnings.contains("course site that is not known"),
            is_warned,
            "{names:?}"
        );
    }
}

#[test]
fn numbers_in_names_do_not_pass_for_canvas_ids() {
    let desk = Desk::new();
    let said = desk.import(zip_of_names(&[
        "ada_10001_5550001_a.lisp",
        "ada_10001_5550002_2024_10_b.lisp",
        "group_12_10002_5550003_a.lisp",
        "LATE_anon_x7Kq2_5550004_a.lisp",
    ]));
    assert_eq!(
        desk.engines(),
        ["ada 10001", "anon_x7Kq2 anon_x7Kq2", "group_12 10002"]
    );
    assert_eq!(
        desk.files("class/submissions/ada"),
        ["2024_10_b.lisp", "a.lisp"]
    );
    assert_says(
        &said,
        "To check (1):\n  group_12: the id was read as 10002, but could be 12",
    );
    assert_says(&said, "Late (1):\n  anon_x7Kq2");
}

#[test]
fn moodle_s_three_shapes_are_read() {
    let desk = Desk::new();
    let said = desk.import(zip_of_names(&[
        "Ada Lovelace_71_assignsubmission_file/part-1.lisp",
        "Seán O'Brien_72_assignsubmission_file_/main.py",
        "Bo Li_73_assignsubmission_file_my_bot.lisp",
        "No File_74_assignsubmission_onlinetext_/onlinetext.html",
    ]));
    assert_eq!(
        desk.engines(),
        [
            "ada-lovelace 71",
            "bo-li 73",
            "no-file 74",
            "seán-obrien 72"
        ]
    );
    let files = [
        "ada-lovelace/part-1.lisp",
        "bo-li/my_bot.lisp",
        "seán-obrien/main.py",
    ];
    assert_eq!(desk.files("class/submissions"), files);
    assert_says(&said, "No File (id 74): handed in no program");
}

#[test]
fn gradescope_s_teams_keep_every_id() {
    let metadata = "---
submission_901:
  :submitters: &1
  - :name: Bo Li
    :sid: '0072'
    :email: bo@example.edu
  - :name: Ada Lovelace
    :sid: 71
  :results: { tests: [{ name: Not a student, output: !binary aGk= }] }
  :history:
  - :submitters: [{ ':name': Former Partner, ':sid': 99 }]
  - :submitters: *1
submission_902:
  :score: 1.5
  :submitters:
  - :name: \"Cy \\\"=1+1\\\"\\e[2J\\nname = 1\"
    :sid:
    :email: cy@example.edu
";
    let desk = Desk::new();
    let files = [
        ("submission_metadata.yml", metadata),
        ("submission_901/a.py", ""),
        ("submission_902/b.py", ""),
    ];
    desk.import(zip(
        &files.map(|(name, text)| (format!("assignment_5_export/{name}"), text))
    ));
    assert_eq!(
        desk.engines(),
        [
            "ada-lovelace-bo-li 0072 71",
            "cy-1-1-2j-name-1 cy@example.edu"
        ]
    );
}

#[test]
fn a_plain_folder_has_a_file_an_archive_or_a_folder_for_each_student() {
    let desk = Desk::new();
    for file in [
        "Ada.lisp",
        "Ada.pdf",
        "bob/main.py",
        "bob/lib/search.py",
        "README.md",
    ] {
        desk.write(&format!("handed-in/{file}"), "");
    }
    desk.write("handed-in/carol.zip", zip_of_names(&["project/main.c"]));
    assert_says(
        &desk.run("import handed-in --to class --game Konane"),
        "README: handed in no program",
    );
    assert_eq!(
        desk.files("class/submissions"),
        [
            "Ada/Ada.lisp",
            "bob/lib/search.py",
            "bob/main.py",
            "carol/main.c"
        ]
    );
    assert_eq!(desk.engines(), ["Ada", "bob", "carol"]);
    assert_eq!(desk.roster().settings.rules.game_name(), "konane");
}

#[test]
fn the_class_may_lie_inside_the_folder_or_around_it() {
    let desk = Desk::new();
    desk.write("class/submissions/ada/src/a.lisp", "");
    desk.write("class/submissions/bob/b.lisp", "");
    desk.run("import class/submissions --to class");
    assert_eq!(desk.engines(), ["ada", "bob"]);
    for _ in 0..2 {
        assert_says(
            &desk.run("import class/submissions --to class/submissions/inner"),
            "Found 2 programs",
        );
    }
    assert_says(
        &desk.refusal("import class --to class"),
        "give --to another folder",
    );
}

#[test]
fn nobody_who_handed_something_in_is_passed_over_in_silence() {
    let desk = Desk::new();
    for file in [
        "ada.lisp",
        "ada.lisp~",
        ".ada.lisp.swp",
        "bob.fasl",
        "cy/five.lisp~",
    ] {
        desk.write(&format!("handed-in/{file}"), "");
    }
    std::fs::create_dir(desk.path("handed-in/dee")).unwrap();
    let expected = "until a program is imported (3):
  bob: handed in no program, only bob.fasl
  cy: handed in no program, only five.lisp~
  dee: handed in no program, only an empty folder";
    assert_says(&desk.run("import handed-in --to class"), expected);
    assert_eq!(desk.files("class/submissions"), ["ada/ada.lisp"]);
}
