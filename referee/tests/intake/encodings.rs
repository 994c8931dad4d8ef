//! A roster's encoding never renames a student, and `import` never changes it.

use std::fs;

use crate::archives::canvas_zip;
use crate::support::{Desk, assert_says};

const ROSTER: &str = "class/roster.toml";
const CLASS: &str = "[[engine]]\nname = 'ada'\nbuiltin = 'random'\n\n\
    [[engine]]\nname = 'José'\nbuiltin = 'random'\n";

fn in_windows_1252(text: &str) -> Vec<u8> {
    text.chars().map(|latin| latin as u8).collect()
}

fn journal(desk: &Desk) -> String {
    desk.read("class/results/roster/journal.jsonl")
}

#[test]
fn a_stray_byte_is_refused_with_its_line() {
    let desk = Desk::new();
    desk.write(ROSTER, CLASS);
    desk.run("run class/roster.toml");
    let played = journal(&desk);
    let damaged = [CLASS.as_bytes(), b"# caf\xe9\n"].concat();
    desk.write(ROSTER, &damaged);
    desk.write("download.zip", canvas_zip(&[("bo", 1001, "b.py", b"")]));
    for command in ["run class/roster.toml", "import download.zip --to class"] {
        assert_says(&desk.refusal(command), "line 8 has a character that is not");
    }
    assert_eq!(fs::read(desk.path(ROSTER)).unwrap(), damaged);

    desk.write(ROSTER, in_windows_1252(CLASS));
    desk.run("run class/roster.toml");
    assert_eq!(journal(&desk), played);
}

#[test]
fn no_results_are_set_aside_for_a_name_that_is_only_decoded_differently() {
    let garbled = CLASS.replace("José", "JosÃ©");
    for (before, after) in [(CLASS, &*garbled), (&*garbled, CLASS)] {
        let desk = Desk::new();
        desk.write(ROSTER, before);
        desk.run("run class/roster.toml");
        let played = journal(&desk);
        desk.write(ROSTER, after);
        let refusal = desk.refusal("run class/roster.toml");
        assert_says(&refusal, "roster.toml:6:");
        assert_says(&refusal, "in another encoding");
        assert_eq!(journal(&desk), played);

        desk.write(ROSTER, CLASS.replace("José", "Josè"));
        desk.run("run class/roster.toml");
    }
}

#[test]
fn import_adds_to_a_roster_in_its_own_encoding() {
    let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| -> Vec<u8> {
        let marked = format!("\u{feff}{text}");
        marked.encode_utf16().flat_map(bytes).collect()
    };
    for saved in [
        format!("\u{feff}{CLASS}").into_bytes(),
        CLASS.trim_end().replace('\n', "\r").into_bytes(),
        in_windows_1252(CLASS),
        utf16(&CLASS.replace('\n', "\r\n"), u16::to_le_bytes),
        utf16(CLASS, u16::to_be_bytes),
    ] {
        let desk = Desk::new();
        desk.write(ROSTER, &saved);
        let download = canvas_zip(&[("zoë", 1001, "z.py", b""), ("李𠮷", 1002, "l.py", b"")]);
        desk.import(&download);
        assert!(fs::read(desk.path(ROSTER)).unwrap().starts_with(&saved));
        assert_eq!(desk.engines(), ["José", "ada", "zoë 1001", "李𠮷 1002"]);
        assert_says(&desk.import(&download), "Unchanged: 2");
    }
}
