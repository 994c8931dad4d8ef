//! Programs in each language, as students hand them in.

mod choice;
mod layouts;
mod missing;
mod submissions;

use std::fs;

use crate::class::{Class, ONE_MOVE, assert_verdict};

const RESIGNS: &str = "read -r q; echo loss";

/// Each of these engines must make its first move, which a lone opponent answers by resigning.
fn assert_all_move(class: &Class, names: &[&str]) -> String {
    class.write("class/resigns.sh", format!("#!/bin/sh\n{RESIGNS}"));
    class.engine("resigns", "path = 'resigns.sh'\nbaseline = true");
    class.edit_roster(|roster| format!("{roster}[[stage]]\nformat = 'gauntlet'\n"));
    let ran = class.run();
    names
        .iter()
        .for_each(|name| assert_verdict(&class.game(name, "resigns"), "1-0", "resigned", ""));
    ran.stderr
}

#[test]
fn scripts_play_with_crlf_a_byte_order_mark_or_no_first_line() {
    let class = Class::new("");
    class.file(
        "crlf.sh",
        "#!/bin/sh\r\nif read -r q; then\r\n  echo '(4 4 nil)'\r\nfi\r\n",
    );
    class
        .file("marked", format!("\u{feff}#!/usr/bin/env sh\n{ONE_MOVE}"))
        .file("bare.sh", ONE_MOVE)
        .file("-dash.sh", ONE_MOVE);
    assert_all_move(&class, &["crlf", "marked", "bare", "-dash"]);
}

#[test]
fn a_command_runs_with_or_without_a_path() {
    let class = Class::new("");
    class.write("class/deep/down/play.txt", "read -r q; echo \"($1 nil)\"");
    class
        .engine("named", "command = \"sh deep/down/play.txt '4 4'\"")
        .engine("inline", &format!("command = ['sh', '-c', \"{ONE_MOVE}\"]"));
    class.engine(
        "within",
        "path = 'deep'\ncommand = ['sh', 'down/play.txt', '5 5']",
    );
    assert_all_move(&class, &["named", "inline", "within"]);
}

#[test]
fn a_build_runs_once_for_all_games_and_runs() {
    let class = Class::new("");
    class.write(
        "class/built/template.txt",
        format!("#!/bin/sh\ncat stamp; {ONE_MOVE}"),
    );
    class.engine(
        "built",
        "path = 'built'\nentry = 'engine'\nbuild = ['sh', '-c', 'cp template.txt engine; date +%N >stamp']",
    );
    class.script("a", RESIGNS).run();
    class.script("b", RESIGNS).run();
    let log = class.log_of("built");
    assert!(
        matches!(log.lines().collect::<Vec<_>>()[..], [first, second] if first == second),
        "{log}"
    );

    let builds = fs::read_dir(class.results().join("builds")).unwrap();
    let mut engines = builds.map(|build| build.unwrap().path().join("files/engine"));
    fs::write(engines.find(|engine| engine.exists()).unwrap(), "").unwrap();
    class.script("c", RESIGNS).run();
    assert_verdict(&class.game("built", "c"), "1-0", "resigned", "");
}

#[test]
fn a_file_that_cannot_run_loses_its_games_and_says_why() {
    let class = Class::new("");
    class
        .file("report.pdf", "%PDF")
        .file("alien", "#!/no/such/thing\n")
        .file(
            "foreign",
            b"\x7fELF\x02\x01\x01\0\0\0\0\0\0\0\0\0\x02\0\xf3\0",
        );
    class.script("fine", ONE_MOVE).run();
    for (name, words) in [
        ("report", "report.pdf is not an executable"),
        ("alien", "names /no/such/thing"),
        ("foreign", "another kind of machine"),
    ] {
        assert_verdict(&class.game(name, "fine"), "0-1", "no-start", words);
    }
}

#[test]
fn a_missing_runtime_stops_the_run_before_any_game() {
    let mut class = Class::new("");
    class.env.push(("PATH", "/nowhere".to_owned()));
    class
        .file("logic", "#!/usr/bin/env swipl\n")
        .engine("odd", "command = ['no-such-runtime', 'x']");
    let ran = class.referee(&["run", "roster.toml"]);
    ran.assert_stops(
        2,
        "logic needs `swipl`, which is not on the PATH; install it (on Debian or Ubuntu: apt install swi-prolog-nox)",
    );
    ran.assert_stops(2, "odd needs `no-such-runtime`");
    assert!(!class.results().exists());
}

#[test]
#[ignore = "needs python3, node, java, cc, c++"]
fn every_language_plays_under_the_default_limits_without_flushing() {
    let class = Class::new("");
    let files = [
        (
            "python/ai.py",
            "import board\ninput()\nprint(board.MOVE)\ninput()",
        ),
        ("python/board.py", "MOVE = '(4 4 nil)'"),
        ("python/test_ai.py", "import ai"),
        (
            "pool/pool.py",
            "#!/Users/me/bin/python\r\nfrom multiprocessing import Pool\r\ninput()\r\nwith Pool(2) as p: print('(%d %d nil)' % tuple(p.map(abs, [4, 4])))\r\n",
        ),
        ("wrapped/start.sh", "#!/bin/sh\nexec python3 brain.py"),
        ("wrapped/brain.py", "input()\nprint('(4 4 nil)')\ninput()"),
        (
            "node/play.js",
            "process.stdin.once('data', () => console.log(require('./move')))",
        ),
        ("node/move.js", "module.exports = '(4 4 nil)'"),
        (
            "java/src/ai/Play.java",
            "package ai;\nclass Start {\n  public static void main(String[] a) throws Exception { System.in.read(); System.out.println(Move.TEXT); }\n}",
        ),
        (
            "java/src/ai/Move.java",
            "package ai;\nclass Move { static String TEXT = \"(4 4 nil)\"; }",
        ),
        (
            "c/play.c",
            "#include <stdio.h>\nint row(double);\nint main(void) { while (getchar() > 0) printf(\"(%d 4 nil)\\n\", row(16)); }",
        ),
        (
            "c/row.c",
            "#include <math.h>\nint row(double x) { return sqrt(x); }",
        ),
        (
            "cpp/Play.CPP",
            "#include <cstdio>\nint main() { while (getchar() > 0) puts(\"(4 4 nil)\"); }",
        ),
        (
            "rust/src/main.rs",
            "mod text;\nfn main() { for _ in std::io::stdin().lines() { println!(\"{}\", text::MOVE) } }",
        ),
        ("rust/src/text.rs", "pub const MOVE: &str = \"(4 4 nil)\";"),
    ];
    files
        .iter()
        .for_each(|(path, text)| _ = class.write(&format!("class/{path}"), text));
    let names = [
        "python", "pool", "wrapped", "node", "java", "c", "cpp", "rust",
    ];
    names
        .iter()
        .for_each(|name| _ = class.engine(name, &format!("path = '{name}'")));
    let said = assert_all_move(&class, &names);
    assert_eq!(submissions::warnings_on_programs(&said).next(), None);
}

#[test]
#[ignore = "needs javac, cc"]
fn a_failed_build_quotes_the_compiler() {
    let class = Class::new("");
    class
        .file("c.c", "int main(void) {\n  return nope;\n}")
        .file(
            "Java.java",
            "class Java {\n  static void main(String[] a) { nope }\n}",
        );
    class
        .file("rust.rs", "fn main() {\n  nope\n}")
        .script("fine", ONE_MOVE)
        .run();
    for (name, words) in [
        ("c", "c.c:2:10: error:"),
        ("Java", "Java.java:2: error:"),
        ("rust", "rust.rs:2:3"),
    ] {
        assert_verdict(&class.game(name, "fine"), "0-1", "no-start", words);
    }
}

#[test]
#[ignore = "needs python3, and Linux with user namespaces"]
fn a_python_behind_a_shim_in_a_private_home_starts_and_the_home_stays_hidden() {
    for tier in ["full", "no-namespaces"] {
        let mut class = Class::in_tier(tier, "");
        let python = class.path("home/.pythons/mine");
        assert!(
            class
                .command("python3")
                .args(["-m", "venv", "--without-pip"])
                .arg(&python)
                .status()
                .unwrap()
                .success()
        );
        let shim = class.write(
            "shim.txt",
            format!("#!/bin/sh\nexec {}/bin/python3 \"$@\"", python.display()),
        );
        assert!(
            class
                .command("install")
                .arg("-D")
                .arg(shim)
                .arg(class.path("home/shims/python3"))
                .status()
                .unwrap()
                .success()
        );
        fs::set_permissions(
            class.path("home"),
            std::os::unix::fs::PermissionsExt::from_mode(0o700),
        )
        .unwrap();
        class.env.extend([
            ("HOME", class.path("home").display().to_string()),
            ("PATH", class.path("home/shims").display().to_string()),
        ]);

        let secret = class.write("home/secret", "");
        let text = format!(
            "import sys\nprint(sys.prefix)\ntry: open({secret:?})\nexcept OSError: print('hidden')\ninput()\nprint('(4 4 nil)')"
        );
        class.file("snake.py", text);
        assert_all_move(&class, &["snake"]);
        assert!(
            class.log_of("snake").ends_with(".pythons/mine\nhidden\n"),
            "{}",
            class.log_of("snake")
        );
    }
}
