//! A class list enters everyone as `missing`.

use crate::support::{Desk, assert_says};

/// Each entry's name and ids.
#[track_caller]
fn entered(list: impl AsRef<[u8]>) -> Vec<String> {
    let desk = Desk::new();
    desk.write("list.csv", list);
    assert_says(&desk.run("import list.csv --to class"), "referee arena");
    let engines = desk.roster().engines;
    assert!(engines.iter().all(|engine| engine.missing));
    let entry = |engine: &referee_tournaments::roster::Engine| {
        format!("{} {}", engine.name, engine.ids.join(" "))
    };
    engines.iter().map(entry).collect()
}

#[test]
fn each_sites_gradebook_gives_the_ids_that_its_downloads_have() {
    let canvas = "Student,ID,SIS User ID,SIS Login ID,Section,Project (12)\n,,,,,Manual Posting\n    \
                  Points Possible,,,,,15\n\"Lee, Ada\",1001,A1,alee,1,\n\"Lee, Ada\",1002,A2,alee2,1,\n\
                  \"Student, Test\",9,,f00,1,\n";
    assert_eq!(entered(canvas), ["lee-ada 1001", "lee-ada-1002 1002"]);
    let moodle = "\u{feff}Identifier,Full name,Email address,Status,Grade\n\
                  Participant 7,Ada Lee,a@x.edu,,\nParticipant 8,Bo Ng,b@x.edu,,\n";
    assert_eq!(entered(moodle), ["ada-lee 7", "bo-ng 8"]);
    let blackboard = "\u{feff}\"Last Name\"\t\"First Name\"\t\"Username\"\t\"Student ID\"\r\n\
                      \"Lee\"\t\"Zoë\"\t\"zlee\"\t\"007\"\r\n\"Ng\"\t\"Bo\"\t\"bng\"\t\"\"\r\n";
    let utf16: Vec<u8> = (blackboard.encode_utf16().flat_map(u16::to_le_bytes)).collect();
    assert_eq!(entered(utf16), ["bo-ng bng", "zoë-lee zlee"]);
    let brightspace = "OrgDefinedId,Username,Last Name,First Name,End-of-Line Indicator\n\
                       #1,#alee,Lee,Ada,#\n#2,#bng,Ng,Bo,#\n";
    assert_eq!(entered(brightspace), ["ada-lee alee", "bo-ng bng"]);
}

#[test]
fn a_team_is_one_entry_and_a_repeated_row_is_one_student() {
    let list = "AI, fall\n\nname;id;team\nAda;1;Owls\nBo;2;\nCy;3.0;OWLS\nBo;2;\n";
    assert_eq!(entered(list), ["bo 2", "owls 1 3"]);
}

#[test]
fn a_later_list_or_download_finds_the_same_students() {
    let desk = Desk::new();
    desk.write("list.csv", "name,id\nAda,\nBo,\n");
    desk.run("import list.csv --to class");
    desk.write("list.csv", "name,id\nAda,\nBo,\nCy,\n");
    assert_says(&desk.run("import list.csv --to class"), "`missing`: 1.");
    desk.write("download/bo/engine.sh", "#!/bin/sh\n");
    assert_says(&desk.run("import download --to class"), "No longer missing");
    assert_eq!(desk.engines(), ["ada", "bo", "cy"]);
}

#[test]
fn a_list_that_cannot_be_used_is_refused_with_the_cause() {
    for (list, words) in [
        ("Ada,1\nBo,2\n", "the titles `name` and `id`"),
        ("", "the titles `name` and `id`"),
        ("name,id\n", "no students"),
        ("name,id\nAda,1\nBo,1\n", "line 3 repeats `1`"),
        ("name\nAda\nAda\n", "line 3 repeats `Ada`"),
        ("PK\x03\x04", "save it as CSV"),
    ] {
        let desk = Desk::new();
        desk.write("list.csv", list);
        assert_says(&desk.refusal("import list.csv --to class"), words);
        assert!(!desk.path("class").exists());
    }
}
