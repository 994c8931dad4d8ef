//! The image of SBCL that a tournament's Lisp programs start from.

use std::fs;
use std::path::PathBuf;

use crate::class::{Class, TIERS, for_each_at_once};

const PROGRAM: &str = r#"
(require :sb-posix)
(defvar *games* 0)
(defun init-ada (size) (incf *games*) size)
(defun move-ada (move)
  (declare (ignore move))
  (format t "~a, game ~a, ~a, ~a~%"
          (if (search "builds" (namestring sb-ext:*runtime-pathname*)) "image" "plain") *games*
          (with-open-file (in "book.txt") (read-line in)) (plusp (sb-posix:getpid)))
  'loss)
"#;

fn class_of_one(tier: &str) -> Class {
    let class = Class::in_tier(tier, "[[stage]]\ngames = 4");
    class.write("class/ada/ada.lisp", PROGRAM);
    class.write("class/ada/book.txt", "book");
    class.engine("ada", "path = 'ada'").builtin("rng", "random");
    class
}

fn images(class: &Class) -> Vec<PathBuf> {
    let builds = fs::read_dir(class.results().join("builds")).unwrap();
    let files = builds.map(|build| build.unwrap().path().join("sbcl"));
    files.filter(|file| file.exists()).collect()
}

#[test]
#[ignore = "needs sbcl"]
fn each_game_starts_afresh_from_the_image_with_its_files_and_modules() {
    for_each_at_once(&[&TIERS[..], &["off"]].concat(), |tier| {
        let class = class_of_one(tier);
        class.run();
        let expected = "image, game 1, book, T\n".repeat(2);
        assert_eq!(class.log_of("ada"), expected, "{tier}");
        assert_eq!(images(&class).len(), 1);
    });
}

#[test]
#[ignore = "needs sbcl"]
fn a_damaged_image_is_saved_again() {
    let class = class_of_one("full");
    class.run();
    let image = images(&class).remove(0);
    let whole = fs::read(&image).unwrap();
    fs::write(&image, &whole[..whole.len() / 2]).unwrap();
    class.edit_roster(|roster| roster.replace("games = 4", "games = 6"));
    class.run();
    assert_eq!(class.log_of("ada"), "image, game 1, book, T\n".repeat(3));
}

#[test]
#[ignore = "needs sbcl"]
fn programs_play_without_an_image_where_none_can_be_saved() {
    let mut class = class_of_one("off");
    let script = "#!/bin/sh\ncase \"$*\" in *save.lisp) exit 1; esac\nexec /usr/bin/sbcl \"$@\"\n";
    let sbcl = class.write("lisp/bin/sbcl", script);
    fs::set_permissions(&sbcl, std::os::unix::fs::PermissionsExt::from_mode(0o755)).unwrap();
    let folder = sbcl.parent().unwrap().display();
    class.env.push(("PATH", format!("{folder}:/usr/bin:/bin")));
    class.run();
    assert_eq!(class.log_of("ada"), "plain, game 1, book, T\n".repeat(2));
    assert_eq!(images(&class), [] as [PathBuf; 0]);
}

#[test]
#[ignore = "needs sbcl"]
fn an_image_that_is_removed_during_a_run_costs_no_game() {
    let class = class_of_one("off");
    let remove = "(when (search \"builds\" (namestring sb-ext:*runtime-pathname*))
        (ignore-errors (delete-file sb-ext:*runtime-pathname*)))";
    class.write("class/ada/ada.lisp", format!("{PROGRAM}{remove}"));
    class.edit_roster(|roster| roster.replace("games = 4", "games = 12"));
    let ended = class.start().wait_with_output().unwrap();
    assert_eq!(ended.status.code(), Some(3));
    assert!(String::from_utf8_lossy(&ended.stderr).contains("sbcl is no longer there"));
    let games = class.games();
    assert!(games.len() < 12);
    for game in games {
        assert_eq!(game["reason"], "resigned");
    }
}
