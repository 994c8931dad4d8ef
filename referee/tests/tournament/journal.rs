//! Other programs touch the results folder during a run, and no finished game is lost without a
//! word.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Child, Command};

use crate::class::{Class, for_each_at_once};
use crate::support::{Ran, assert_says, assert_says_all, wait_until};

/// A run of six games, of which some are over and the next is held until the gate opens.
struct Midway {
    class: Class,
    referee: Child,
    journal: PathBuf,
}

impl Midway {
    fn new() -> Midway {
        Midway::of(Class::new("grant.paths = ['gate']"))
    }

    fn of(class: Class) -> Midway {
        let closed = class.write("class/gate/closed", "");
        let wait = format!(
            "sleep {} & while [ -e {closed:?} ]; do sleep 0.05; done",
            class.mark()
        );
        let held = format!("read -r q; {wait}; echo loss");
        class.builtin("a", "random").builtin("b", "random").run();
        class.script("c", &held);
        let referee = class.start();
        wait_until("a game is held", || class.marked_processes() > 0);
        let journal = class.results().join("journal.jsonl");
        Midway {
            class,
            referee,
            journal,
        }
    }

    fn finish(self) -> (Class, Ran) {
        fs::remove_file(self.class.path("class/gate/closed")).unwrap();
        (self.class, self.referee.wait_with_output().unwrap().into())
    }
}

/// As `rsync` and many editors do.
fn replace(path: &Path, text: &str) {
    let draft = path.with_extension("draft");
    fs::write(&draft, text).unwrap();
    fs::rename(draft, path).unwrap();
}

fn first_lines(path: &Path, count: usize) -> String {
    let text = fs::read_to_string(path).unwrap();
    text.split_inclusive('\n').take(count).collect()
}

/// The file that a message names, from `start` to its extension.
fn file_named_in(message: &str, start: &str) -> String {
    let (_, rest) = message.split_once(start).expect(message);
    format!("{start}{}.jsonl", rest.split_once(".jsonl").unwrap().0)
}

#[test]
fn a_journal_that_is_replaced_overwritten_or_deleted_is_put_back() {
    let changes: [fn(&Path); 4] = [
        |path| replace(path, &first_lines(path, usize::MAX)),
        |path| replace(path, &first_lines(path, 2)),
        |path| fs::write(path, first_lines(path, 2)).unwrap(),
        |path| fs::remove_file(path).unwrap(),
    ];
    for_each_at_once(&changes, |change| {
        let run = Midway::new();
        change(&run.journal);
        let (class, ran) = run.finish();
        assert_says(&ran.ok().stderr, "has been put back");
        assert_eq!((class.journalled().len(), class.games().len()), (6, 6));
    });
}

#[test]
fn an_edit_is_kept_beside_the_journal_which_stays_locked() {
    let run = Midway::new();
    let edited = first_lines(&run.journal, usize::MAX).replace("random", "edited");
    replace(&run.journal, &edited);
    wait_until("the journal is back", || {
        first_lines(&run.journal, usize::MAX).contains("random")
    });
    let second = run.class.referee(&["run", "roster.toml"]);
    second.assert_stops(3, "another referee is writing");
    let (class, ran) = run.finish();
    let kept = file_named_in(&ran.ok().stderr, "journal.replaced-");
    assert_eq!(
        fs::read_to_string(class.results().join(kept)).unwrap(),
        edited
    );
    assert_eq!(class.games().len(), 6);
}

#[test]
fn a_replacement_that_another_writer_has_locked_is_left_to_it() {
    let run = Midway::new();
    let (ours, draft) = (
        first_lines(&run.journal, usize::MAX),
        run.class.path("draft"),
    );
    let theirs = first_lines(&run.journal, 2);
    fs::write(&draft, &theirs).unwrap();
    let other_writer = File::open(&draft).unwrap();
    other_writer.lock().unwrap();
    fs::rename(draft, &run.journal).unwrap();

    let ran = Ran::from(run.referee.wait_with_output().unwrap()).with_code(3);
    let saved = file_named_in(&ran.stderr, "journal.saved-");
    assert_eq!(
        first_lines(&run.class.results().join(saved), usize::MAX),
        ours
    );
    assert_eq!(first_lines(&run.journal, usize::MAX), theirs);
}

#[test]
fn a_results_folder_that_has_gone_stops_the_run_and_its_journal_is_saved() {
    let run = Midway::new();
    let (ours, results) = (first_lines(&run.journal, usize::MAX), run.class.results());
    fs::rename(&results, run.class.path("bin")).unwrap();
    fs::remove_dir_all(run.class.path("bin")).unwrap();

    let ran = Ran::from(run.referee.wait_with_output().unwrap());
    ran.assert_stops(3, "the results folder results/roster has gone");
    assert!(!results.exists() && !ran.stderr.contains("same command goes on"));
    let saved = file_named_in(&ran.stderr, "referee-journal-");
    assert_eq!(
        first_lines(&run.class.path("tmp").join(saved), usize::MAX),
        ours
    );
}

/// A class whose referee gets from `flock` what it would on Lustre.
fn class_without_flock() -> Class {
    let mut class = Class::new("grant.paths = ['gate']");
    let source = "#include <errno.h>\nint flock(int file, int how) { errno = ENOSYS; return -1; }";
    let (source, library) = (class.write("flock.c", source), class.path("flock.so"));
    let mut compiler = Command::new("cc");
    compiler
        .args(["-shared", "-fPIC", "-o"])
        .arg(&library)
        .arg(source);
    assert!(compiler.status().unwrap().success());
    class
        .env
        .push(("LD_PRELOAD", library.display().to_string()));
    class
}

#[test]
#[ignore = "needs a C compiler"]
fn without_flock_a_lock_file_keeps_a_second_run_out_and_does_not_outlive_a_kill() {
    let mut run = Midway::of(class_without_flock());
    let lock = run.class.results().join("journal.lock");
    let second = run.class.referee(&["run", "roster.toml"]);
    second.assert_stops(3, &format!("process {} on", run.referee.id()));
    run.referee.kill().unwrap();
    let (class, _) = run.finish();
    assert!(lock.exists());
    class.run();
    assert!(class.games().len() == 6 && !lock.exists());

    fs::write(&lock, r#"{"host":"another-node","pid":2000000000}"#).unwrap();
    let refused = class.referee(&["run", "roster.toml"]).with_code(3);
    assert_says_all(
        &refused.stderr,
        &["on another-node", "delete", "journal.lock"],
    );
}
