//! `try`.

use assert_cmd::Command;

use crate::support::{Desk, assert_says};

/// Gives standard output and standard error.
#[track_caller]
fn try_with(desk: &Desk, arguments: &[&str], input: &str, code: i32) -> (String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_referee"));
    let output = command
        .arg("try")
        .args(arguments)
        .current_dir(desk.path(""))
        .write_stdin(input)
        .output()
        .unwrap();
    let [out, errors] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert_eq!(output.status.code(), Some(code), "{out}{errors}");
    (out, errors)
}

#[test]
fn a_script_talks_on_a_terminal_and_its_text_stays_text() {
    let desk = Desk::new();
    desk.write(
        "ada.sh",
        "test -t 0 && printf 'Name? '; read name; printf '\\033[2J%s\\t\\n' $name; touch litter",
    );
    let (out, _) = try_with(&desk, &["ada.sh", "--transcript", "ada.txt"], "Zoë\r\n", 0);
    assert_eq!(out.replace("Zoë\n", ""), "Name? \\u{1b}[2JZoë\t\n");
    assert_eq!(desk.read("ada.txt"), out);
    assert_eq!(desk.files(""), ["ada.sh", "ada.txt"]);

    assert_says(
        &try_with(&desk, &["ada.sh", "--transcript", "ada.txt"], "", 2).1,
        "ada.txt exists already",
    );
    assert_eq!(desk.read("ada.txt"), out);
}

#[test]
fn output_in_a_legacy_code_page_is_shown() {
    let desk = Desk::new();
    desk.write("ada.sh", "printf 'Caf\\351 ouvert\\n'");
    assert_eq!(try_with(&desk, &["ada.sh"], "", 0).0, "Café ouvert\n");
}

#[test]
fn a_program_that_spins_at_the_end_of_input_is_stopped() {
    let desk = Desk::new();
    // It stops by itself at 8 MB.
    desk.write(
        "ada.sh",
        "read move; yes 'Your move?' | head -c 8000000; exit 7",
    );
    assert_says(
        &try_with(&desk, &["ada.sh"], "", 0).1,
        "The input had ended, so ada was stopped",
    );
}

#[test]
fn faults_and_bad_command_lines_are_told_apart() {
    let desk = Desk::new();
    desk.write("ada.sh", "exit 7");
    assert_says(
        &try_with(&desk, &["ada.sh"], "", 1).1,
        "ada exited with code 7",
    );
    assert_says(
        &try_with(&desk, &["ada.sh", "--call", "(main)"], "", 2).1,
        "leave out --call",
    );
    assert_says(
        &try_with(&desk, &["greedy"], "", 2).1,
        "referee play --against greedy",
    );
    assert_says(
        &try_with(&desk, &[".", "--entry", "bob.sh"], "", 2).1,
        "there is no file bob.sh",
    );
}

#[test]
#[ignore = "needs sbcl, ecl and clisp"]
fn a_lisp_program_runs_its_own_main() {
    let desk = Desk::new();
    desk.run("new lisp ada --suffix ada");
    desk.write(
        "ada/ada.lisp",
        desk.read("ada/ada.lisp") + "(main-ada)\n(quit)",
    );
    for lisp in ["sbcl", "ecl", "clisp"] {
        let (out, errors) = try_with(
            &desk,
            &["ada", "--lisp", lisp],
            "n\ny\ny\n45\n45\nn\nn\n",
            0,
        );
        assert_says(&errors, &format!("Running ada on {}", lisp.to_uppercase()));
        assert_eq!(out.matches("Welcome").count(), 1, "{out}");
        ["X played (4 5)", "(4 5) is illegal", "Goodbye."]
            .iter()
            .for_each(|words| assert_says(&out, words));
    }
}

#[test]
#[ignore = "needs sbcl"]
fn a_program_with_only_play_konane_can_be_shown() {
    let desk = Desk::new();
    desk.write(
        "ada.lisp",
        "(defun playKonane (size depth first)\n (print (list size depth first)) (list (/ 6 (read))))",
    );
    assert_says(&try_with(&desk, &["ada.lisp"], "2\n", 0).0, "(8 4 0)");
    assert_says(
        &try_with(
            &desk,
            &["ada.lisp", "--call", "(playKonane 6 2 1)"],
            "2\n",
            0,
        )
        .0,
        "=> (3)",
    );
    assert_says(
        &try_with(&desk, &["ada.lisp"], "0\n", 1).0,
        "in `playkonane` (ada.lisp:1): division by zero",
    );
    assert_says(&try_with(&desk, &["ada.lisp"], "", 0).0, "The input ended");
    assert_says(
        &try_with(&desk, &["ada.lisp", "--call", "(playKonane 6"], "", 1).0,
        "is not a whole Lisp form",
    );

    desk.write("bob.lisp", "(defun go-bob ())");
    assert_says(
        &try_with(&desk, &["bob.lisp"], "", 1).1,
        "give a form with --call",
    );
    desk.write("bob.lisp", "\n(princ \"a)\n(defun main-bob ())");
    assert_says(
        &try_with(&desk, &["bob.lisp"], "", 1).1,
        "bob.lisp:2: the string that starts here is never closed",
    );
}
