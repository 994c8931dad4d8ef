//! An import that is stopped leaves no student's code for others to read.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::{Child, Stdio};

use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, waitid};

use crate::archives::zip;
use crate::support::{Background, Desk, signal};

fn drafts(desk: &Desk) -> Vec<PathBuf> {
    let entries = fs::read_dir(desk.path("class"))
        .into_iter()
        .flatten()
        .flatten();
    let drafts = entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(".draft-"));
    drafts
        .map(|entry| entry.path())
        .filter(|path| path.is_dir())
        .collect()
}

/// Gives the import suspended, while it is writing a student's files.
fn caught_writing(desk: &Desk) -> Child {
    let files: Vec<_> = (0..3000)
        .map(|file| (format!("s{}/{file}.py", file % 3), "code"))
        .collect();
    desk.write("download.zip", zip(&files));
    fs::create_dir(desk.path("tmp")).unwrap();
    let mut command = desk.command("import download.zip --to class");
    command
        .env("TMPDIR", desk.path("tmp"))
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    for _ in 0..20 {
        let _ = fs::remove_dir_all(desk.path("class"));
        let mut import = command.spawn().unwrap();
        while drafts(desk).is_empty() && import.try_wait().unwrap().is_none() {
            std::thread::sleep(std::time::Duration::from_millis(1));
        }
        if import.try_wait().unwrap().is_none() {
            signal(&import, Signal::STOP);
            let options = WaitIdOptions::STOPPED | WaitIdOptions::EXITED | WaitIdOptions::NOWAIT;
            waitid(WaitId::Pid(Pid::from_child(&import)), options).unwrap();
            if !drafts(desk).is_empty() && !desk.path("class/submissions/s1").exists() {
                return import;
            }
        }
        drop(Background(import));
    }
    panic!("the import was never caught writing");
}

#[test]
fn an_interrupted_import_leaves_no_draft() {
    let desk = Desk::new();
    let mut import = Background(caught_writing(&desk));
    signal(&import.0, Signal::INT);
    signal(&import.0, Signal::CONT);
    assert_eq!(import.0.wait().unwrap().code(), Some(130));
    assert!(drafts(&desk).is_empty() && desk.files("tmp").is_empty());
    desk.run("import download.zip --to class");
    assert_eq!(desk.engines(), ["s0", "s1", "s2"]);
}

#[test]
fn a_killed_import_leaves_only_a_private_draft_which_the_next_removes() {
    let desk = Desk::new();
    drop(Background(caught_writing(&desk)));
    assert_eq!(fs::read_dir(desk.path("tmp")).unwrap().count(), 0);
    let mode = drafts(&desk)[0].metadata().unwrap().permissions().mode();
    assert_eq!(mode & 0o077, 0);
    desk.run("import download.zip --to class");
    assert!(drafts(&desk).is_empty());
}
