//! What is known of a program without running it.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use referee_engines::hosts::lisp::{Hints, Lisp, Program, is_source};

const PAIR: &str = "(defun init-ada ())\n(defun move-ada (move))\n";

fn scan(source: &str) -> Program {
    Program::scan(&[("a.lisp", source.as_bytes())], Hints::default())
}

fn scan_folder(files: &[(&str, &str)], hints: Hints<'_>) -> Program {
    Program::scan(
        &files
            .iter()
            .map(|(path, text)| (*path, text.as_bytes()))
            .collect::<Vec<_>>(),
        hints,
    )
}

/// The files that the host loads from the likeliest entry, with any helpers.
trait LoadOrder {
    fn load_order(&self) -> Vec<&str>;
}

impl LoadOrder for Program {
    fn load_order(&self) -> Vec<&str> {
        self.loadings()[1].order()
    }
}

#[test]
fn sources_are_known_by_their_type_in_any_case() {
    assert!(
        ["a.lisp", "A.LSP", "b/a.Cl"]
            .iter()
            .all(|name| is_source(name.as_ref()))
    );
    assert!(
        !["a.lisp~", "._a.lisp", ".#a.lisp", "a.fasl", "lisp"]
            .iter()
            .any(|name| is_source(name.as_ref()))
    );
}

#[test]
fn the_suffix_comes_from_the_pair() {
    let cases = [
        ("(DEFUN Init-JQPub ()) (cl:defun MOVE-jqpub (m))", "jqpub"),
        ("(defun init-a.b_2+é ()) (defun move-a.b_2+é (m))", "a.b_2+é"),
        ("(defun init-j-o ()) (defun move-j-o (m))", "j-o"),
        ("(defun |init-o'b| ()) (defun move-o\\'b (m))", "o'b"),
        ("(defun init-board-x ()) (defun move-board-x ()) (defun init-x ()) (defun move-x (m))", "x"),
        ("(defun init-list ()) (defun move-list ()) (defun init-zzzzz ()) (defun move-zzzzz ()) (defun a-zzzzz ())", "zzzzz"),
        ("(let ((board)) (defun init-x ()) (defun move-x (m)))", "x"),
        ("; (defun init-a ())\n#| #| |# (defun move-a ()) |# #+nil (defun init-b ()) '(defun move-b ()) #\\( #\\; #\\\"
          \"(defun init-c ()) \\\" (defun move-c ())\" (defun init-long ()) (defun move-long (m))", "long"),
    ];
    for (source, suffix) in cases {
        let program = scan(source);
        assert_eq!(
            (program.suffix(), program.obstacle()),
            (Some(suffix), None),
            "{source}"
        );
    }
}

#[test]
fn missing_routines_and_unsuffixed_names_are_listed() {
    let more = "(defun rules-ada ())\n(defvar *board*)\n(defvar *size-ada*)\n(setq turn 1 *print-base* 10)
        (defun helper (x) (setf x 1 *best* 2))\n(defun full-ada-p ())\n(defun playKonane ())\n(setq turn 2)";
    let program = scan(&format!("{PAIR}{more}"));
    assert_eq!(
        program.missing_routines(),
        ["main-ada", "display-board-ada"]
    );
    let names: Vec<String> = program
        .names_without_suffix()
        .iter()
        .map(|d| format!("{} {}", d.place, d.name))
        .collect();
    assert_eq!(
        names,
        [
            "a.lisp:4 *board*",
            "a.lisp:6 turn",
            "a.lisp:7 helper",
            "a.lisp:7 *best*"
        ]
    );
}

#[test]
fn an_obstacle_says_what_to_add() {
    let cases = [
        (
            "(defun playKonane (a b c)) (defun init-board ()) (defun jump ())",
            "it has only `playKonane`, so add `(init-xyzzz)`",
        ),
        (
            "(defun main-ada ()) (defun init-ada ())",
            "it needs `(move-ada move)`",
        ),
        (
            "(defun main-ada ()) (defun move-ada ())",
            "it needs `(init-ada)`",
        ),
        ("", "it defines no pair"),
        (
            "\n(princ \"a)\n(defun init-x ()) (defun move-x ())",
            "a.lisp:2: the string that starts here is never closed",
        ),
        (
            "\r\r#| (defun init-x ()) (defun move-x ())",
            "a.lisp:3: the comment that starts here is never closed",
        ),
    ];
    for (source, start) in cases {
        let program = scan(source);
        assert!(
            program.obstacle().unwrap().starts_with(start),
            "{:?}",
            program.obstacle()
        );
        assert_eq!(
            program.has_only_play_konane(),
            source.contains("playKonane")
        );
    }
}

#[test]
fn the_entry_is_the_file_that_brings_in_the_rest() {
    let uses_helper = format!("{PAIR}(helper)");
    let files = [
        ("go.lisp", "(load \"util\") (load \"ai\")"),
        ("ai.lisp", &uses_helper),
        ("util.lisp", "(defun helper ())"),
    ];
    assert_eq!(
        scan_folder(&files, Hints::default()).load_order(),
        ["go.lisp"]
    );
    assert_eq!(
        scan_folder(&files[1..], Hints::default()).load_order(),
        ["util.lisp", "ai.lisp"]
    );
    let with_driver = [
        ("ai.lisp", PAIR),
        ("tournament.lisp", "(load \"ai\") (loop)"),
    ];
    assert_eq!(
        scan_folder(&with_driver, Hints::default()).load_order(),
        ["ai.lisp"]
    );
}

#[test]
fn the_plain_way_is_offered_first_and_remedies_after_it() {
    let main = format!("{PAIR}(defun size (board) (helper board))");
    let files = [
        ("src/ai.lisp", main.as_str()),
        ("src/util.lisp", "(defun helper (x))"),
        ("src/play.lisp", "(load \"ai\") (setf board nil)"),
    ];
    let ways = |files| -> Vec<String> {
        let program = scan_folder(files, Hints::default());
        program
            .loadings()
            .iter()
            .map(|way| way.describe(Lisp::Ecl))
            .collect()
    };
    assert_eq!(
        ways(&files[..2]),
        [
            "loaded from src/ai.lisp on ECL",
            "loaded from src/ai.lisp on ECL, after src/util.lisp",
            "loaded from src/ai.lisp on ECL, in tolerant mode",
            "loaded from src/ai.lisp on ECL, after src/util.lisp, in tolerant mode",
            "loaded from src/ai.lisp on ECL, after src/util.lisp, in tolerant mode, in the \
             submission's top folder",
        ]
    );
    let with_driver = ways(&files);
    assert_eq!(with_driver[0], "loaded from src/ai.lisp on ECL");
    assert_eq!(with_driver[5], "loaded from src/play.lisp on ECL");
}

#[test]
fn another_version_is_named_and_the_roster_can_choose_it() {
    let longer = format!("{PAIR};;; more");
    let files = [
        ("ada.lisp", PAIR),
        ("old/ada2.lisp", &longer),
        ("bob.lisp", "(defun init-bob ()) (defun move-bob ())"),
    ];
    let program = scan_folder(&files[..2], Hints::default());
    assert_eq!(program.load_order(), ["ada.lisp"]);
    assert!(
        program.warnings()[0]
            .starts_with("old/ada2.lisp defines `move-ada` too, but ada.lisp plays")
    );

    let chosen = scan_folder(
        &files,
        Hints {
            entry: Some("./bob.lisp".as_ref()),
            suffix: None,
        },
    );
    assert_eq!(
        (chosen.suffix(), chosen.load_order()),
        (Some("bob"), vec!["bob.lisp"])
    );
    assert_eq!(
        scan_folder(
            &files,
            Hints {
                entry: None,
                suffix: Some("BOB")
            }
        )
        .load_order(),
        ["bob.lisp"]
    );
}

#[test]
fn any_depth_of_nesting_is_scanned() {
    for opener in ["(", "'(", "#|", "#+(", "#+", "'", "`(,"] {
        assert_eq!(
            scan(&format!("{PAIR}{}", opener.repeat(200_000))).suffix(),
            Some("ada")
        );
    }
}

#[test]
fn files_past_the_limit_are_named_and_left() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("ada.lisp"), PAIR).unwrap();
    std::fs::write(folder.path().join("book.lisp"), vec![b' '; 5 << 20]).unwrap();
    std::os::unix::fs::symlink(".", folder.path().join("circle")).unwrap();
    std::os::unix::fs::symlink("ada.lisp", folder.path().join("link.lisp")).unwrap();
    let program = Program::read(folder.path(), Hints::default()).unwrap();
    assert!(
        !program.loadings()[0].host_files(Lisp::Sbcl)[1]
            .1
            .contains("link.lisp")
    );
    assert_eq!(program.obstacle(), None);
    assert!(
        program.warnings()[0].starts_with("book.lisp is past the limits on Lisp (200 files, 4 MiB")
    );
}

fn balanced_form() -> impl Strategy<Value = String> {
    let atoms = [
        "a",
        "#\\(",
        "#\\)",
        "\"(\\\"\n\"",
        "|)|",
        "; )\n",
        "#|(\n|#",
        "é",
        "'b",
        "#'c",
        "\n",
        "#\\;",
        "#\\|",
    ];
    let atom = prop::sample::select(atoms.to_vec()).prop_map(str::to_owned);
    atom.prop_recursive(4, 40, 5, |inner| {
        (
            prop::sample::select(vec!["", "'", "`", "#", "#+sbcl "]),
            prop::collection::vec(inner, 0..5),
        )
            .prop_map(|(mark, items)| format!("{mark}({})", items.join(" ")))
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn no_text_panics_the_scanner(
        pieces in prop::collection::vec(r##"[()"|#\\;'`,@+:. \né]|defun |defstruct |load |setq |move-x|init-x|nil|\PC"##, 0..200),
        bytes in prop::collection::vec(any::<u8>(), 0..200),
    ) {
        let program = Program::scan(&[("a.lisp", pieces.concat().as_bytes()), ("b.lisp", &bytes)], Hints::default());
        _ = (program.warnings(), program.names_without_suffix(), program.loadings()[0].host_files(Lisp::Sbcl));
        prop_assert!(program.obstacle().is_none() || !program.missing_routines().is_empty());
    }

    #[test]
    fn lines_are_right_after_any_forms(forms in prop::collection::vec(balanced_form(), 0..6)) {
        let before = forms.join(" ");
        let line = before.matches('\n').count() + 1;
        let program = scan(&format!("{before} (defun stray ()) {PAIR}"));
        prop_assert_eq!(program.names_without_suffix()[0].place.line, line);
        prop_assert!(program.warnings().is_empty());

        let obstacle = scan(&format!("{before} (open {before}")).obstacle().unwrap();
        let expected = format!("a.lisp:{line}: the form that starts here");
        prop_assert!(obstacle.starts_with(&expected), "{}", obstacle);
    }
}
