//! From each site's download, through real games, to the cells of its gradebook.

use tar::EntryType::Regular;

use crate::archives::{canvas_zip, gzip, tar, zip};
use crate::support::{Desk, assert_says};

/// Fills one row from the left, so it wins if it starts or its opponent fails.
fn row_filler(row: u32) -> Vec<u8> {
    let moves = format!("for c in 1 2 3 4; do read q; echo \"({row} $c nil)\"; done");
    format!("#!/bin/sh\n{moves}\nread q\ncase $q in *' 5)') echo loss;; *) echo '({row} 5 win)';; esac\n").into_bytes()
}

const CRASHER: &[u8] = b"#!/bin/sh\nread q\nexit 1\n";

/// Each file's name and content.
type Files = Vec<(&'static str, Vec<u8>)>;

/// Each program makes some moves in a row of its own before it makes five, so the fewer the
/// stronger. They earn 15, 10, 5 and 0 when all four play, and the last student hands in only a
/// report.
fn submissions() -> [Files; 5] {
    let python = "import sys\nfrom moves import MOVES\nfor move in MOVES:\n    sys.stdin.readline()\n    print(move, flush=True)\n";
    let moves = "MOVES = [f'(1 {c} nil)' for c in range(1, 5)] + ['(1 5 win)']\n";
    let ada = zip(&[
        ("final/main.py", python),
        ("final/moves.py", moves),
        ("final/env/pyvenv.cfg", ""),
        ("final/env/bin/activate_this.py", ""),
        ("__MACOSX/final/._main.py", ""),
    ]);
    let c = "#include <stdio.h>\nint main(void) {\n  char line[99];\n  const char *moves[] = \
        {\"2 8 nil\", \"2 1 nil\", \"2 2 nil\", \"2 3 nil\", \"2 4 nil\", \"2 5 win\"};\n  \
        for (int i = 0; i < 6 && fgets(line, 99, stdin); i++) printf(\"(%s)\\n\", moves[i]), fflush(stdout);\n}\n";
    let team = gzip(&tar(&[(Regular, "project/five.c", c)]));
    let script = |helper: &str| {
        format!(
            "#!/bin/sh\nfor move in $(cat \"{helper}\"); do read q; echo \"($move)\" | tr , ' '; done\n"
        )
    };
    [
        vec![("project.zip", ada), ("report.pdf", b"%PDF".into())],
        vec![("five.tar.gz", team)],
        vec![
            ("bot.sh", script("book.txt").into()),
            (
                "book.txt",
                b"8,8,nil 3,8,nil 3,1,nil 3,2,nil 3,3,nil 3,4,nil 3,5,win".into(),
            ),
        ],
        vec![("bot.sh", CRASHER.into())],
        vec![("report.pdf", b"%PDF".into())],
    ]
}

/// Ada, a team of Bo and Bea, José, Dee and Ed. Flo hands in nothing.
const STUDENTS: [(&str, &str, &str, &str); 7] = [
    ("Ada", "Lovelace", "a_love", "15"),
    ("Bo", "Li", "bli", "10"),
    ("Bea", "Ng", "bng", "10"),
    ("José", "de la Cruz", "jcruz", "5"),
    ("Dee", "O'Dea", "dee", "0"),
    ("Ed", "Eng", "eeng", "0"),
    ("Flo", "Fox", "ffox", ""),
];
/// For each submission, the student who hands it in.
const SUBMITTERS: [usize; 5] = [0, 1, 3, 4, 5];

/// The files of all five submissions, under the paths that a site gives them.
fn download(path: impl Fn(usize, &str) -> String) -> Vec<(String, Vec<u8>)> {
    let all = SUBMITTERS.into_iter().zip(submissions());
    let files = all.flat_map(|(who, files)| files.into_iter().map(move |file| (who, file)));
    files
        .map(|(who, (name, bytes))| (path(who, name), bytes))
        .collect()
}

/// `row` is given a student's place in `STUDENTS`, and their grade's cell.
#[track_caller]
fn assert_fills(
    desk: &Desk,
    top: &str,
    row: impl Fn(usize, &str) -> String,
    save: fn(String) -> Vec<u8>,
) {
    let file = |is_filled: bool| {
        let cell = |who: usize| if is_filled { STUDENTS[who].3 } else { "" };
        let rows = (0..STUDENTS.len()).map(|who| row(who, cell(who)) + "\n");
        format!("{top}\n{}", rows.collect::<String>())
    };
    desk.write("gradebook.csv", save(file(false)));
    let (filled, warnings) =
        desk.expect(0, "grades class/results/roster --worksheet gradebook.csv");
    assert_eq!(filled, file(true), "{warnings}");
    assert_says(&warnings, "no engine for 1 row, left unchanged");
    assert!(!warnings.contains("no row for"), "{warnings}");
}

fn assert_fills_canvas(desk: &Desk) {
    let top = "Student,ID,SIS User ID,SIS Login ID,Section,Essay (8),Tournament (9),Final Score\n    \
        Points Possible,,,,,10.00,15.00,(read only)";
    let row = |who: usize, grade: &str| {
        let (first, last, login, _) = STUDENTS[who];
        format!("\"{last}, {first}\",1000{who},S{who},{login}@x.edu,A,-{who},{grade},50")
    };
    assert_fills(desk, top, row, |text| format!("\u{feff}{text}").into());
}

#[test]
fn a_canvas_class_reaches_its_gradebook() {
    let desk = Desk::new();
    desk.import(zip(&download(|who, file| {
        let (first, last, ..) = STUDENTS[who];
        let name = if who == 1 {
            "blueteam".to_owned()
        } else {
            format!("{last}{first}").to_lowercase()
        };
        let file = file
            .replace("book.", "book-0b9f4c1e-6a7d-4e0b-9c55-3f1d2e8a7b64.")
            .replace(".tar", "-2.tar");
        format!("{name}_1000{who}_555{}_{file}", file.len())
    })));
    // Canvas gives only one member's id.
    desk.edit("class/roster.toml", "id = \"10001\"", "id = [10001, 10002]");
    desk.run("run class/roster.toml");
    assert_fills_canvas(&desk);
}

#[test]
fn a_gradescope_class_reaches_canvas_s_gradebook() {
    let mut files = download(|who, file| format!("export/submission_{who}/{file}"));
    let submission = |who: usize| {
        let member = |who: usize| {
            let (first, last, login, _) = STUDENTS[who];
            let sid = if who == 3 {
                String::new()
            } else {
                format!("S{who}")
            };
            format!("  - :name: {first} {last}\n    :sid: {sid}\n    :email: {login}@x.edu\n")
        };
        let partner = if who == 1 { member(2) } else { String::new() };
        // A line that ends in U+2028 has no line feed after it.
        let results = "  :results:\n    output: |\n      one\n\u{2028}      two\u{2028}";
        format!(
            "submission_{who}:\n{results}  :submitters:\n{}{partner}",
            member(who)
        )
    };
    let metadata = SUBMITTERS.map(submission).concat();
    files.push(("export/submission_metadata.yml".into(), metadata.into()));
    let desk = Desk::new();
    desk.import(zip(&files));
    desk.run("run class/roster.toml");
    assert_fills_canvas(&desk);
}

#[test]
fn a_moodle_class_of_teams_reaches_its_worksheet() {
    let groups = [
        "Team_A",
        "Blue: 2",
        "Blue: 2",
        "Default group",
        "D",
        "E",
        "F",
    ];
    // Each group's number is that of a participant in another group.
    let folders = [
        "Team A_74",
        "Blue 2_70",
        "",
        "Default group",
        "D_71",
        "E_76",
    ];
    let desk = Desk::new();
    desk.import(zip(&download(|who, file| {
        format!("{}_assignsubmission_file/{file}", folders[who])
    })));
    desk.run("run class/roster.toml");
    let row = |who: usize, grade: &str| {
        let (first, last, ..) = STUDENTS[who];
        format!(
            "Participant 7{who},{first} {last},Submitted,{},{grade},15.00,Yes",
            groups[who]
        )
    };
    let top = "Identifier,Full name,Status,Group,Grade,Maximum Grade,Grade can be changed";
    assert_fills(&desk, top, row, |text| text.replace('\n', "\r\n").into());
}

#[test]
fn a_blackboard_class_reaches_its_grade_center() {
    let attempt = |who: usize, day: u32| {
        let login = if who == 1 {
            "Blue Team"
        } else {
            STUDENTS[who].2
        };
        format!("Project_3_{login}_attempt_2026-11-{day}-23-41-00")
    };
    let mut files = download(|who, file| format!("{}_{file}", attempt(who, 30)));
    files.push((format!("{}_bot.sh", attempt(0, 29)), CRASHER.into()));
    for who in SUBMITTERS {
        let members = STUDENTS[who..=if who == 1 { 2 } else { who }].iter();
        let names =
            members.map(|(first, last, login, _)| format!("Name: {first} {last} ({login})\n"));
        let receipt = format!(
            "{}Assignment: Project_3\n\nFiles:\n",
            names.collect::<String>()
        );
        files.push((format!("{}.txt", attempt(who, 30)), receipt.into()));
    }
    let desk = Desk::new();
    desk.import(zip(&files));
    desk.run("run class/roster.toml");
    let row = |who: usize, grade: &str| {
        let (first, last, login, _) = STUDENTS[who];
        format!("{last},{first},{login},S{who},Yes,{grade}")
    };
    let top =
        "Last Name,First Name,Username,Student ID,Availability,Project_3 [Total Pts: 15 Score] |88";
    let as_xls = |text: String| {
        let text = format!("\u{feff}{}", text.replace(',', "\t"));
        text.encode_utf16().flat_map(u16::to_le_bytes).collect()
    };
    assert_fills(&desk, top, row, as_xls);
}

#[test]
fn a_brightspace_class_reaches_its_grades() {
    let attempt = |who: usize, time: &str| {
        let (first, last, ..) = STUDENTS[who];
        let group = if who == 1 { "Blue Team - " } else { "" };
        // Each number is the OrgDefinedId of another student.
        format!("90{}-4471 - {group}{first} {last} - {time}", who + 1)
    };
    let mut files = download(|who, file| format!("{}/{file}", attempt(who, "Dec 1, 2026 1205 PM")));
    for earlier in [
        "Nov 30, 2026 1141 PM",
        "Dec 1, 2026 930 AM",
        "Dec 1, 2026 1259 AM",
    ] {
        files.push((format!("{}/bot.sh", attempt(0, earlier)), CRASHER.into()));
    }
    files.push(("index.html".into(), Vec::new()));
    let desk = Desk::new();
    desk.import(zip(&files));
    desk.run("run class/roster.toml");
    let row = |who: usize, grade: &str| {
        let (first, last, login, _) = STUDENTS[who];
        let group = if matches!(who, 1 | 2) {
            "Blue Team"
        } else {
            ""
        };
        format!("#90{who},#{login},{last},{first},{group},{grade},#")
    };
    let top = "OrgDefinedId,Username,Last Name,First Name,Project teams,\
        Project 3 Points Grade <Numeric MaxPoints:15>,End-of-Line Indicator";
    assert_fills(&desk, top, row, String::into_bytes);
}

#[test]
fn the_ids_in_a_canvas_download_reach_the_gradebook() {
    let desk = Desk::new();
    desk.import(canvas_zip(&[
        ("ada", 10001, "bot-1.sh", &row_filler(1)),
        (
            "bob_LATE",
            10002,
            "project.zip",
            &zip(&[("project/bot.sh", row_filler(2))]),
        ),
        ("cy", 10003, "bot.sh", CRASHER),
    ]));
    desk.run("run class/roster.toml");
    let (file, reasons) = desk.expect(0, "grades class/results/roster --format canvas --column P3");
    assert_eq!(
        file,
        "Student,ID,Section,P3\nPoints Possible,,,15\nada,10001,,11.25\nbob,10002,,11.25\ncy,10003,,0\n"
    );
    assert_says(&reasons, "cy: Made no legal move");

    desk.edit("class/roster.toml", "# points = 15", "points = 20");
    desk.run("run class/roster.toml");
    assert_says(
        &desk.run("grades class/results/roster"),
        "\nada,10001,15,20,",
    );
}

#[test]
fn the_numbers_in_a_moodle_download_fill_the_worksheet() {
    let desk = Desk::new();
    let files = [
        ("Ada L_71_assignsubmission_file/a.sh", row_filler(1)),
        ("Cy_73_assignsubmission_file/c.sh", CRASHER.into()),
    ];
    desk.import(zip(&files));
    desk.run("run class/roster.toml");
    let header = "Identifier,Full name,Grade,Maximum Grade";
    desk.write(
        "sheet.csv",
        format!("{header}\nParticipant 73,Cy,,15\nParticipant 71,Ada L,,15\n"),
    );
    let filled = desk.run("grades class/results/roster --format moodle --worksheet sheet.csv");
    assert_eq!(
        filled,
        format!("{header}\nParticipant 73,Cy,0,15\nParticipant 71,Ada L,15,15\n")
    );

    assert_says(
        &desk.refusal("grades class/results/roster --format moodle"),
        "--worksheet FILE",
    );
    assert_says(
        &desk.refusal("grades class/results/roster --worksheet gone.csv"),
        "gone.csv: it cannot be read",
    );
    assert_says(
        &desk.refusal("grades class/results/roster --worksheet sheet.csv --format canvas"),
        "only for",
    );
}

#[test]
fn an_unfinished_tournament_is_graded_only_when_asked() {
    let desk = Desk::new();
    let engines = "{name = 'a', builtin = 'random'}, {name = 'b', builtin = 'random'}, {name = 'c', manual = true}";
    desk.write("r.toml", format!("engine = [{engines}]"));
    desk.run("run r.toml");
    assert_says(
        &desk.refusal("grades results/r"),
        "4 games waiting for `referee record`",
    );
    let (file, warnings) = desk.expect(0, "grades results/r --unfinished");
    assert_says(&file, "\nc,,,15,No game has a result.\n");
    assert_says(&warnings, "these grades may change");
}
