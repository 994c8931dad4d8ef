//! `referee handout`.

use referee_tournaments::roster::load_class_settings;

use crate::support::Desk;

const ROSTER: &str = "name = 'Secret Term'\ngame = 'konane'\nboard = 6\nseed = 918273645\nlisp = 'ecl'\n\
    [rules]\nfirst_removal = 'traditional'\ndepth = 3\n\
    [limits]\nmove = '2.5s'\naverage = '750ms'\nstartup = '2m'\nmemory = '1.3GiB'\ndisk = '1500MiB'\nprocesses = 70\n\
    [grant]\nenv = { TOKEN = 'hunter2' }\n\
    [[engine]]\nname = 'adalind'\npath = 'submissions/adalind'\nid = 555123\nalias = 'Quokka'\n";

fn handed_out() -> Desk {
    let desk = Desk::new();
    desk.write("class/roster.toml", ROSTER);
    let (_, warning) = desk.expect(0, "handout class/roster.toml --to out");
    assert!(warning.contains("`[grant]` was left out"));
    desk
}

#[test]
fn it_has_the_same_settings_and_none_of_the_secrets() {
    let desk = handed_out();
    let [class, public] = ["class/roster.toml", "out/rules.toml"]
        .map(|file| load_class_settings(&desk.path(file)).unwrap());
    assert_eq!((class.settings, class.lisp), (public.settings, public.lisp));
    assert!(
        desk.read("out/README.md")
            .contains("| Any one move | 2.5 s |")
    );
    for file in desk.files("out") {
        let text = desk.read(&format!("out/{file}"));
        for secret in [
            "Secret Term",
            "918273645",
            "hunter2",
            "adalind",
            "555123",
            "Quokka",
            "--rules roster.toml",
        ] {
            assert!(!text.contains(secret), "{file}: {secret}");
        }
        let targets = text
            .split("](")
            .skip(1)
            .filter_map(|rest| rest.split([')', '#']).next());
        for target in targets.filter(|target| target.ends_with(".md")) {
            assert!(desk.path("out").join(target).exists(), "{file}: {target}");
        }
    }
}

#[test]
#[ignore = "needs python3"]
fn its_kit_plays_under_its_rules() {
    let played = handed_out().run("match out/kits/python random --rules out/rules.toml --json");
    assert!(
        played.contains("no-moves") && !played.contains("illegal-move"),
        "{played}"
    );
}

#[test]
fn it_replaces_only_an_earlier_handout_and_keeps_edited_kits() {
    let desk = handed_out();
    desk.write("out/kits/python/main.py", "edited");
    desk.edit("class/roster.toml", "2.5s", "4s");
    desk.run("handout class/roster.toml --to out");
    assert!(desk.read("out/rules.toml").contains("move = \"4 s\""));
    assert_eq!(desk.read("out/kits/python/main.py"), "edited");

    for folder in ["class", "class/roster.toml"] {
        assert!(
            desk.refusal(&format!("handout class/roster.toml --to {folder}"))
                .contains("a new or empty folder")
        );
    }
    assert_eq!(desk.files("class"), ["roster.toml"]);
}
