//! From a download, through real games, to the gradebook.

use crate::archives::{canvas_zip, zip};
use crate::support::{Desk, assert_says};

/// Fills one row from the left, so it wins if it starts or its opponent fails.
fn row_filler(row: u32) -> Vec<u8> {
    let moves = format!("for c in 1 2 3 4; do read q; echo \"({row} $c nil)\"; done");
    format!("#!/bin/sh\n{moves}\nread q\ncase $q in *' 5)') echo loss;; *) echo '({row} 5 win)';; esac\n").into_bytes()
}

const CRASHER: &[u8] = b"#!/bin/sh\nread q\nexit 1\n";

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
    assert_says(&reasons, "cy: Took 0% of the points");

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
