//! What the trial chooses, what it leaves behind, and what is said of it.

use std::fs;

use super::submissions::*;
use crate::class::assert_verdict;
use crate::support::assert_says;

/// Stands for any file that plays, but is not the student's program.
fn stand_in() -> String {
    python("", "print('stand-in')")
}

#[test]
#[ignore = "needs python3"]
fn the_first_file_that_plays_is_kept_and_entry_overrules() {
    let class = gauntlet("");
    let dialogue = "while True: input('Your move? ')";
    for (name, main) in [
        ("dialogue", dialogue),
        ("window", "raise OSError('no display')"),
        ("illegal", "while True: input(); print('(1 1 nil)')"),
    ] {
        submit(
            &class,
            name,
            &[("main.py", main), ("brain.py", &python("", ""))],
        );
    }
    let said = assert_all_play(&class);
    let passed_over = "is run from `brain.py` (set `entry` to overrule), because `main.py`";
    assert_says(
        &said,
        &format!("dialogue {passed_over} waited for more input"),
    );
    assert_says(&said, &format!("window {passed_over} exited with code 1"));

    class.edit_roster(|roster| {
        roster.replace("path = 'window'", "path = 'window'\nentry = 'main.py'")
    });
    class.run();
    assert_verdict(
        &class.game("window", "random"),
        "0-1",
        "no-start",
        "no display` (it was run as `python3 main.py`)",
    );
}

#[test]
#[ignore = "needs python3"]
fn a_program_that_is_still_thinking_or_loading_is_not_passed_over() {
    let class = gauntlet("");
    let slow = |how: &str| {
        python(
            "import time",
            &format!("if len(free) == 64 and question == 'nil\\n': {how}"),
        )
    };
    let mains = [
        (
            "computes",
            slow("all(time.process_time() < 3 for _ in iter(int, 1))"),
        ),
        ("sleeps", slow("time.sleep(3.5)")),
        ("loads", python("import time\ntime.sleep(3.5)", "")),
    ];
    for (name, main) in &mains {
        submit(
            &class,
            name,
            &[("main.py", main), ("other.py", &stand_in())],
        );
    }
    assert_all_play(&class);
    for (name, _) in mains {
        assert_eq!(class.log_of(name), "", "{name}");
    }
}

#[test]
#[ignore = "needs python3, cc"]
fn the_way_that_got_furthest_gives_the_verdict_and_no_helper_plays_instead() {
    let class = gauntlet("");
    submit(
        &class,
        "crashes",
        &[
            ("main.py", "SIZE = 8"),
            (
                "brain.py",
                &python("", "assert len(free) > 62, 'second move'"),
            ),
        ],
    );
    submit(
        &class,
        "unbuilt",
        &[
            ("main.c", "int main(void) { return nope; }"),
            ("plot.py", "raise SystemExit('usage: plot FILE')"),
            ("tests/opponent.py", &stand_in()),
        ],
    );
    class.run();
    assert_verdict(
        &class.game("crashes", "random"),
        "0-1",
        "crash",
        "second move",
    );
    assert_verdict(
        &class.game("unbuilt", "random"),
        "0-1",
        "no-start",
        "`cc -O2 main.c` said: ./main.c:1:25: error:",
    );
}

#[test]
#[ignore = "needs python3"]
fn a_trial_runs_once_and_leaves_no_file_for_the_games() {
    let class = gauntlet("sandbox = 'off'");
    let starts = class.path("starts");
    let top = format!("open('learned', 'x')\nopen({starts:?}, 'a').write('.')");
    submit(&class, "learner", &[("main.py", &python(&top, ""))]);
    assert_all_play(&class);
    assert_eq!(fs::read_to_string(&starts).unwrap(), "...");

    class.engine("greedy", "builtin = 'greedy'\nbaseline = true");
    assert_all_play(&class);
    assert_eq!(fs::read_to_string(&starts).unwrap(), ".....");
}

#[test]
#[ignore = "needs cc"]
fn a_submission_at_or_over_the_limits_stops_nobody() {
    let class = gauntlet("");
    submit(&class, "full", &[("main.c", &c("", ""))]);
    let data = class.write("empty", "");
    (1..20_000).for_each(|number| {
        fs::hard_link(&data, class.path(&format!("class/full/{number}"))).unwrap()
    });
    submit(
        &class,
        "deep",
        &[(&format!("{}main.c", "in/".repeat(41)), "")],
    );
    submit(
        &class,
        "unrunnable",
        &[("run", "#!/etc/os-release\n"), ("start", "#!/usr/lib\n")],
    );
    class.run();

    assert_eq!(class.game("full", "random")["reason"], "five");
    assert_verdict(
        &class.game("deep", "random"),
        "0-1",
        "no-start",
        "it nests folders more than 40 deep",
    );
    assert_verdict(
        &class.game("unrunnable", "random"),
        "0-1",
        "no-start",
        "names /etc/os-release",
    );
}

#[test]
#[ignore = "needs python3"]
fn an_environment_that_passes_the_limits_is_left_out() {
    let class = gauntlet("");
    submit(
        &class,
        "large",
        &[("five.py", &python("", "")), ("ai/pyvenv.cfg", "")],
    );
    fs::File::create(class.path("class/large/ai/torch.so"))
        .unwrap()
        .set_len(600 << 20)
        .unwrap();
    assert_all_play(&class);
}

#[test]
#[ignore = "needs python3"]
fn a_gomocup_engine_is_sent_only_what_it_understands() {
    let class = gauntlet("");
    let brain = |on_info: &str| {
        format!(
            "free = [f'{{x}},{{y}}' for y in range(8) for x in range(8)]
for line in open(0, newline=''):
    word, _, rest = line[:-1].partition(' ')
    if word == 'TURN': free.remove(rest)
    if word in ('BEGIN', 'TURN'): print(free.pop(0))
    if word == 'START': print('OK')
    if word == 'INFO': {on_info}
"
        )
    };
    for (name, on_info) in [("unix", "pass"), ("bare", "print('UNKNOWN')")] {
        class.write(&format!("class/{name}.py"), brain(on_info));
        class.engine(name, &format!("path = '{name}.py'\nprotocol = 'gomocup'"));
    }
    let said = assert_all_play(&class);
    assert_says(&said, "`python3 unix.py`, with LF line ends.");
    assert_says(&said, "`python3 bare.py`, with LF line ends and no `INFO`.");
}

#[test]
#[ignore = "needs cc, make"]
fn check_and_run_say_once_what_was_run() {
    let class = gauntlet("");
    submit(
        &class,
        "ada",
        &[("main.c", &c("", "")), ("Makefile", "main: main.c")],
    );
    let how = "built with `make` and run as `./main`.";
    assert_says(
        &class.referee(&["check", "ada"]).stdout,
        &format!("It was {how}"),
    );
    assert_says(
        &class.referee(&["check", "roster.toml"]).stdout,
        &format!("ada was {how}"),
    );
    assert_says(&assert_all_play(&class), &format!("ada is {how}"));

    class.engine("greedy", "builtin = 'greedy'\nbaseline = true");
    assert!(!assert_all_play(&class).contains(how));
}
