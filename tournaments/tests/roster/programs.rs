use referee_tournaments::roster::{Engine, Protocol, Recipe, Source};

use crate::{Class, TWO_ENGINES, assert_mistake, load};

fn engine(lines: &str) -> Engine {
    load(&format!("[[engine]]\nname = 'a'\n{lines}"))
        .engines
        .remove(0)
}

fn named(files: &[&str]) -> Source {
    Source::Named(files.iter().map(Into::into).collect())
}

#[test]
fn every_key_of_a_program_is_read() {
    let engine = engine(
        "path = './submissions/bob/'\ncommand = \"python3 'my bot.py' --fast\"\nbuild = ['make', 2]
        entry = './main.py'\nlisp = 'SBCL'\nsuffix = 'bob'\nprotocol = 'Gomocup'",
    );
    let words = |words: &[&str]| Some(words.iter().map(|word| word.to_string()).collect());
    let expected = Recipe {
        provide: None,
        command: words(&["python3", "my bot.py", "--fast"]),
        build: words(&["make", "2"]),
        entry: Some("main.py".into()),
        lisp: Some("sbcl".into()),
        class_lisp: None,
        suffix: Some("bob".into()),
        protocol: Protocol::Gomocup,
    };
    assert_eq!(
        (engine.source, engine.recipe),
        (Source::Path("submissions/bob".into()), expected)
    );
    assert!(!engine.openings);
}

#[test]
fn a_command_s_words_name_its_submission() {
    for (command, files) in [
        (
            "'python3 submissions/carol.py --fast'",
            &["submissions/carol.py"][..],
        ),
        ("'./bot library/book.txt library'", &["bot", "library"]),
        ("'sh library/../bot'", &["bot"]),
        ("['/bin/sh', '-c', 'cat a/b | sort', '']", &[]),
        (
            "'./made'\nbuild = 'cc -o made submissions/carol.py'",
            &["submissions/carol.py"],
        ),
    ] {
        assert_eq!(
            engine(&format!("command = {command}")).source,
            named(files),
            "{command}"
        );
    }
}

#[test]
fn absolute_words_under_the_roster_s_folder_become_relative() {
    let class = Class::new();
    let command = format!(
        "command = [{:?}, {:?}, '/bin/sh']",
        class.path("bot"),
        class.path("library")
    );
    let engine = class
        .load(format!("[[engine]]\nname = 'a'\n{command}{TWO_ENGINES}"))
        .engines
        .remove(0);
    assert_eq!(
        engine.recipe.command.unwrap(),
        ["./bot", "library", "/bin/sh"]
    );
    assert_eq!(engine.source, named(&["bot", "library"]));
}

#[test]
fn a_path_may_hold_the_roster() {
    assert_eq!(engine("path = './'").source, Source::Path(".".into()));
}

#[test]
fn manual_and_excused_engines_need_no_program() {
    for lines in [
        "manual = true",
        "excused = true",
        "excused = true\npath = 'gone'",
        "manual = true\ncommand = './x'",
    ] {
        assert_eq!(engine(lines).source, Source::Nowhere, "{lines}");
    }
}

#[test]
fn a_program_that_cannot_be_found_is_explained() {
    for (lines, line, words) in [
        ("", 1, "add a `path`, a `command` or a `builtin`"),
        (
            "path = 'Submissions/adda'",
            3,
            "did you mean `submissions/ada`?",
        ),
        (
            "path = 'submissions/carol'",
            3,
            "did you mean `submissions/carol.py`?",
        ),
        ("path = 'nowhere'", 3, "the path starts from /"),
        (r"path = 'C:\class\ada'", 3, "Windows drive"),
        ("path = '/dev/null'", 3, "neither a file nor a folder"),
        ("path = ''", 3, "`path` is empty"),
        ("command = './missing'", 3, "`./missing` does not exist"),
        (
            "command = 'python3 ../ada.py'",
            3,
            "name its file or folder in `path`",
        ),
        ("command = []", 3, "names no program"),
        ("command = 'sh \"a'", 3, "never closed"),
        ("command = 'cd library && sh bot'", 3, "no shell is run"),
        (r#"command = "bin\bot""#, 3, "write `/` between folders"),
        (
            "builtin = 'clever'",
            3,
            "no built-in engine called `clever`",
        ),
        ("builtin = 'random'\npath = 'bot'", 4, "takes no `path`"),
        (
            "path = 'submissions/bob'\nentry = 'mian.py'",
            4,
            "did you mean `main.py`?",
        ),
        (
            "path = 'submissions/bob'\nentry = '../carol.py'",
            4,
            "inside the submission",
        ),
        (
            "path = 'bot'\nentry = 'main.py'",
            4,
            "make `path` name that folder",
        ),
    ] {
        assert_mistake(&format!("[[engine]]\nname = 'a'\n{lines}"), line, words);
    }
}
