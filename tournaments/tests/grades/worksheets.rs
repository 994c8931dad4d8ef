//! Moodle's worksheet, as it is downloaded and as spreadsheets save it again.

use crate::small_class;

const ENGLISH: &str =
    "Identifier,Full name,Status,Grade,Maximum Grade,Last modified (grade),Feedback comments
Participant 71,Adá,Submitted,,15.00,-,
Participant 75,Bo,Submitted,,15.00,-,Well done
Participant 72,Bob,Submitted,,15.00,-,Fine
Participant 73,Cy,Submitted,,15.00,-,Hm
Participant 74,Dee,No submission,,15.00,-,
";

fn fill(worksheet: impl AsRef<[u8]>) -> Result<(String, String), String> {
    small_class()
        .fill_worksheet(worksheet.as_ref(), None)
        .map(|upload| (upload.text, upload.warnings.join("\n")))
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
    let upload = small_class()
        .fill_worksheet(worksheet.as_bytes(), Some("note"))
        .unwrap();
    assert_eq!(upload.text, "Id,Nom,Note,Date\nParticipant71,Ada,15,-\n");
}

#[test]
fn whatever_does_not_match_is_told() {
    let changed = ENGLISH
        .replace("Participant 73,Cy", "Participant 173,=Cy")
        .replace("Bob,Submitted,", "Bob,Submitted,9");
    let (text, warnings) = fill(changed.replace("15.00", "100.00")).unwrap();
    assert!(text.contains("Participant 173,'=Cy,Submitted,,"), "{text}");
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
            "Student,ID,Section,T\nAda,71,,\n".to_owned(),
            "not a Moodle grading worksheet",
        ),
        ("PK\x03\x04".to_owned(), "save it as CSV"),
        ("a,\n".repeat(600_000), "more than 1000000 cells"),
    ] {
        let error = fill(worksheet).unwrap_err();
        assert!(error.contains(words), "{error}");
    }
}
