//! Each site's gradebook file, as it is downloaded and as spreadsheets save it again.

use referee_tournaments::grades::{Grades, Upload, Worksheet};

use crate::{roster, small_class};

const ENGLISH: &str =
    "Identifier,Full name,Status,Grade,Maximum Grade,Last modified (grade),Feedback comments
Participant 71,Adá,Submitted,,15.00,-,
Participant 75,Bo,Submitted,,15.00,-,Well done
Participant 72,Bob,Submitted,,15.00,-,Fine
Participant 73,Cy,Submitted,,15.00,-,Hm
Participant 74,Dee,No submission,,15.00,-,
";

fn fill_column(worksheet: &[u8], column: Option<&str>) -> Result<Upload, String> {
    Worksheet::read(worksheet)?.fill(&small_class(), &roster(&[]), column)
}

fn fill(worksheet: impl AsRef<[u8]>) -> Result<(String, String), String> {
    fill_column(worksheet.as_ref(), None).map(|upload| (upload.text, upload.warnings.join("\n")))
}

/// Each engine has a name, a full name and ids. Its grade is its place in the list, from 1.
fn fill_for(
    class: &[(&str, Option<&str>, &str)],
    worksheet: &str,
    column: Option<&str>,
) -> Result<Upload, String> {
    let mut roster = roster(&class.iter().map(|&(name, ..)| name).collect::<Vec<_>>());
    let mut grades: Grades = small_class();
    let example = grades.students[0].clone();
    grades.students.clear();
    for (place, &(name, full_name, ids)) in (1..).zip(class) {
        let engine = roster.engines.iter_mut().find(|engine| engine.name == name);
        engine.unwrap().full_name = full_name.map(str::to_owned);
        let mut grade = example.clone();
        grade.ids = ids.split_whitespace().map(str::to_owned).collect();
        (grade.name, grade.points) = (name.to_owned(), Some(f64::from(place)));
        grades.students.push(grade);
    }
    Worksheet::read(worksheet.as_bytes())?.fill(&grades, &roster, column)
}

/// One column, under its title.
fn cells(upload: &Upload, column: usize) -> Vec<String> {
    let rows = csv::Reader::from_reader(upload.text.as_bytes()).into_records();
    rows.map(|row| row.unwrap()[column].to_owned()).collect()
}

#[test]
fn grades_and_empty_comments_are_filled_in() {
    let expected = r#"Identifier,Full name,Status,Grade,Maximum Grade,Last modified (grade),Feedback comments
Participant 71,Adá,Submitted,15,15.00,-,"Took 100% of the points (4 won, 0 drawn, 0 lost), which earns 15 of 15."
Participant 75,Bo,Submitted,7.5,15.00,-,Well done
Participant 72,Bob,Submitted,7.5,15.00,-,Fine
Participant 73,Cy,Submitted,0,15.00,-,Hm
Participant 74,Dee,No submission,,15.00,-,
"#;
    assert_eq!(fill(ENGLISH), Ok((expected.to_owned(), String::new())));
    assert_eq!(fill(expected), fill(ENGLISH));
}

#[test]
fn a_worksheet_saved_again_gives_the_same_file() {
    let utf16 = format!("\u{feff}{}", ENGLISH.replace(',', "\t"))
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    for saved in [
        format!("\u{feff}{}", ENGLISH.replace('\n', "\r\n")).into_bytes(),
        format!("sep=;\n{}", ENGLISH.replace(',', ";")).into_bytes(),
        format!("Fall class,,,\n\n{ENGLISH},,,,,,\nTotal,,,0\n").into_bytes(),
        ENGLISH.replace('\n', ",,\n").into_bytes(),
        ENGLISH.replace("-,\n", "-\n").into_bytes(),
        ENGLISH.chars().map(|latin| latin as u8).collect(),
        utf16,
    ] {
        assert_eq!(
            fill(&saved),
            fill(ENGLISH),
            "{}",
            String::from_utf8_lossy(&saved)
        );
    }
}

#[test]
fn translated_columns_are_found_by_what_they_hold() {
    let german =
        "ID;Name;Nummer;Gruppe;Bewerter;Bewertung;Bestwertung;Zuletzt geändert (Bewertung);Feedback
Teilnehmer/in71;Ada;s73;1;;;15,00;-;\nTeilnehmer/in73;Cy;s71;1;;;15,00;-;gut\n";
    let (text, _) = fill(german).unwrap();
    assert!(
        text.contains("\nTeilnehmer/in71,Ada,s73,1,,15,\"15,00\",-,\"Took 100%"),
        "{text}"
    );
    assert!(
        text.ends_with("\nTeilnehmer/in73,Cy,s71,1,,0,\"15,00\",-,gut\n"),
        "{text}"
    );
}

#[test]
fn a_column_that_cannot_be_found_can_be_named() {
    let worksheet = "Id,Nom,Note,Date\nParticipant71,Ada,,-\n";
    assert!(
        fill(worksheet)
            .unwrap_err()
            .contains("--column, as one of `Id`, `Nom`, `Note` or `Date`")
    );
    let upload = fill_column(worksheet.as_bytes(), Some("note")).unwrap();
    assert_eq!(upload.text, "Id,Nom,Note,Date\nParticipant71,Ada,15,-\n");
}

#[test]
fn whatever_does_not_match_is_told() {
    let changed = ENGLISH
        .replace("Participant 73,Cy", "Participant 173,=Cy")
        .replace("Bob,Submitted,", "Bob,Submitted,9");
    let (text, warnings) = fill(changed.replace("15.00", "100.00")).unwrap();
    assert!(text.contains("Participant 173,=Cy,Submitted,,"), "{text}");
    for words in [
        "no row for 1 grade (cy)",
        "no engine for 1 row",
        "replaced in 1 row (bob)",
        "out of 100",
    ] {
        assert!(warnings.contains(words), "{warnings}");
    }
}

#[test]
fn the_wrong_file_is_refused_with_its_cause() {
    for (worksheet, words) in [
        (
            ENGLISH.replace("Participant 7", "Participant 9"),
            "use the worksheet of the assignment",
        ),
        (
            ENGLISH.replace("15.00", "10.00"),
            "out of 10, but these grades are out of 15",
        ),
        (
            ENGLISH.replace("Well done", "Well, done"),
            "line 3 has more cells",
        ),
        (
            "Name,Number,Section,T\nAda,71,,\n".to_owned(),
            "not a Moodle grading worksheet",
        ),
        ("PK\x03\x04".to_owned(), "save it as CSV"),
        ("a,\n".repeat(600_000), "more than 1000000 cells"),
    ] {
        let error = fill(worksheet).unwrap_err();
        assert!(error.contains(words), "{error}");
    }
}

#[test]
fn moodle_s_teams_reach_every_member_and_nobody_else() {
    // Each group's number is some other participant's.
    let teams = [
        ("ramp-d", Some("Ramp;D team"), "4"),
        ("renamed", Some("C++"), "1"),
        ("c", Some("C#"), "2"),
        ("default-group", Some("Default group"), ""),
        ("from-an-earlier-release", None, "3"),
        ("gone", Some("Disbanded"), "7"),
    ];
    let groups = [
        "R&D_team",
        "R&D_team",
        "C#",
        "C++",
        "Default group",
        "From an earlier release",
        "Idle",
    ];
    for header in [
        "Identifier,Full name,Status,Group,Grade,Maximum Grade",
        "ID,Vollständiger Name,Status,Gruppe,Bewertung,Bestwertung",
    ] {
        let rows = (1..)
            .zip(groups)
            .map(|(id, group)| format!("Participant {id},Name {id},Sent,{group},,15\n"));
        let upload = fill_for(
            &teams,
            &format!("{header}\n{}", rows.collect::<String>()),
            None,
        )
        .unwrap();
        assert_eq!(cells(&upload, 4), ["1", "1", "3", "2", "4", "5", ""]);
        assert!(
            upload.warnings[0].contains("no row for 1 grade (gone)"),
            "{upload:?}"
        );
    }
}

#[test]
fn a_team_in_doubt_gets_no_cell_and_a_student_s_own_entry_counts() {
    let teams = [
        ("c", None, "1"),
        ("c-2", None, "2"),
        ("blue", None, "9"),
        ("cy", None, "4"),
        ("pair", None, "5 6"),
    ];
    let worksheet = "Identifier,Full name,Group,Grade,Maximum Grade
Participant 1,Ada,C++,,15\nParticipant 2,Bo,C#,,15\nParticipant 3,Bea,Blue,,15
Participant 4,Cy Young,Blue,,15\nParticipant 5,Di,Red,,15\nParticipant 6,Ed,Red,,15\n";
    let upload = fill_for(&teams, worksheet, None).unwrap();
    assert_eq!(cells(&upload, 3), ["", "", "3", "4", "5", "5"]);
    assert!(
        upload.warnings[0].contains("(c, c-2); set each team's `full_name`"),
        "{upload:?}"
    );
}

#[test]
fn a_scale_is_warned_of_and_left_whole() {
    for titles in [
        "Identifier,Full name,Grade,Scale",
        "ID,Name,Bewertung,Skala",
    ] {
        let worksheet = format!("{titles}\nParticipant 71,Ada,,\"Fail\nPass\"\n");
        let (text, warnings) = fill(&worksheet).unwrap();
        assert_eq!(text, worksheet.replace("Ada,", "Ada,15"));
        assert!(warnings.contains("uses a scale"), "{warnings}");
    }
}

const CANVAS: &str =
    "Student,ID,SIS User ID,SIS Login ID,Section,Notes,Essay (8),Fall (9),Final Score
,,,,,,,Manual Posting,
    Points Possible,,,,,,10.00,15.00,(read only)
\"Lovelace, Ada\",71,72,ada@x.edu,A,=x,-2.00,,80
\"Li, Bo\",72,0073,bo@x.edu,A,,EX,3.00,70
\"Young, Cy\",73,74,cy@x.edu,A,,7.00,EX,60
\"Dean, Dee\",74,75,dee@x.edu,A,,,9.00,50
";

#[test]
fn canvas_s_export_changes_only_in_the_assignment_s_cells() {
    let (text, warnings) = fill(CANVAS).unwrap();
    assert_eq!(
        text,
        CANVAS
            .replace("-2.00,,", "-2.00,15,")
            .replace("EX,3.00", "EX,7.5")
    );
    for words in [
        "replaced in 1 row (bob)",
        "`EX` or `N/A` in 1 row (cy)",
        "no row for 1 grade (bob)",
    ] {
        assert!(warnings.contains(words), "{warnings}");
    }
}

#[test]
fn any_id_that_the_import_had_finds_its_row() {
    let from_gradescope = [
        ("ada", None, "72"),
        ("bo", None, "73"),
        ("dee-and-cy", None, "75 Cy@X.edu"),
    ];
    let upload = fill_for(&from_gradescope, CANVAS, Some("essay")).unwrap();
    assert_eq!(cells(&upload, 6)[2..], ["1", "EX", "3", "3"]);
    assert!(
        upload
            .warnings
            .concat()
            .contains("out of 10, but these grades are out of 15")
    );

    let moodle = "Identifier,Full name,ID number,Email address,Grade,Maximum Grade
Participant 73,Ada,72,ada@x.edu,,15\nParticipant 1,Bo,73,bo@x.edu,,15\nParticipant 2,Cy,,cy@x.edu,,15\n";
    assert_eq!(
        cells(&fill_for(&from_gradescope, moodle, None).unwrap(), 4),
        ["1", "2", "3"]
    );

    let twice = [("ada", None, "71"), ("countess", None, "ada@x.edu")];
    assert!(
        fill_for(&twice, CANVAS, None)
            .unwrap_err()
            .contains("ada and countess both have")
    );
}

#[test]
fn the_assignment_is_never_guessed() {
    let class = [("ada", None, "71")];
    let unnamed = CANVAS.replace("Fall (9)", "Final (9)");
    assert!(
        fill_for(&class, &unnamed, None)
            .unwrap_err()
            .contains("as one of `Essay` or `Final`")
    );
    let twins = CANVAS.replace("Essay (8)", "Fall (8)");
    assert!(
        fill_for(&class, &twins, None)
            .unwrap_err()
            .contains("`Fall (8)` or `Fall (9)`")
    );
    assert_eq!(
        cells(&fill_for(&class, &twins, Some("Fall (9)")).unwrap(), 7)[2],
        "1"
    );
}

#[test]
fn blackboard_s_download_is_filled_in_by_username() {
    let rows =
        "Lovelace,Ada,a_love,901,up,Needs Grading\nLi,Bo,bli,902,up,\nYoung,Cy,cy,903,up,4\n";
    let class = [("ada", None, "A_Love"), ("team", None, "bli 903")];
    for (titles, warning) in [
        (
            "Last Name,First Name,Username,Student ID,Total [Total Pts: up to 9 Score] |1,P3 [Total Pts: 15 Score] |2",
            "(team)",
        ),
        (
            "Achternaam,Voornaam,Gebruikersnaam,Student-ID,Toegang,P3 [Totaal aantal punten: 20 Score] |2",
            "out of 20",
        ),
        (
            "Last Name,First Name,Username,Student ID,Last Access,P3 [Total Pts: 15 Letter] |2",
            "uses a scale",
        ),
    ] {
        let upload = fill_for(&class, &format!("{titles}\n{rows}"), None).unwrap();
        assert_eq!(cells(&upload, 5), ["1", "2", "2"]);
        assert!(
            upload.warnings.last().unwrap().contains(warning),
            "{upload:?}"
        );
    }
}

#[test]
fn brightspace_s_export_is_matched_by_name_and_never_by_a_chance_number() {
    let export = "OrgDefinedId,Username,Last Name,First Name,Teams,P3 Points Grade <Numeric MaxPoints:15 Weight:5>,P3 Scheme Symbol,End-of-Line Indicator
#1,#ada,Lovelace,Ada,,,,#\n#2,#jose,de la Cruz,José,,,,#\n#3,#sam1,Smith,Sam,,,,#\n#4,#sam2,Smith,Sam,,,,#
#5,#kim1,Kim,Min,,,,#\n#6,#kim2,Kim,Min,,,,#\n#7,#di,Day,Di,Team 1,,,#\n#8,#ed,Eng,Ed,Team 1,,,#\n";
    let class = [
        ("ada", Some("Ada Lovelace"), "2"),
        ("jose", Some("de la Cruz, Jose"), "1"),
        ("sam", Some("Sam Smith"), "77"),
        ("min", Some("Min Kim"), "kim2"),
        ("team", Some("Team 1 - Ed Eng"), "3"),
    ];
    let upload = fill_for(&class, export, None).unwrap();
    assert_eq!(cells(&upload, 5), ["1", "2", "", "", "", "4", "5", "5"]);
    assert!(
        upload.warnings[0].contains("no row for 1 grade (sam)"),
        "{upload:?}"
    );

    let nameless = "OrgDefinedId,P3 Points Grade,End-of-Line Indicator\n#3,,#\n#9,,#\n";
    assert!(
        fill_for(&class, nameless, None)
            .unwrap_err()
            .contains("with first and last names")
    );
}

#[test]
fn the_order_and_case_of_titles_do_not_matter() {
    for worksheet in [
        "Fall (9),Section,ID,Student\n,A,71,Ada\n",
        "P3 POINTS GRADE <NUMERIC MAXPOINTS:15>,ORGDEFINEDID,END-OF-LINE INDICATOR\n,#71,#\n",
    ] {
        let upload = fill_for(&[("ada", None, "71")], worksheet, None).unwrap();
        assert_eq!(
            (cells(&upload, 0), upload.warnings),
            (vec!["1".to_owned()], vec![])
        );
    }
}
