use referee_protocols::{Limits, SandboxMode};
use referee_tournaments::roster::*;
use referee_tournaments::roster::{load_class_settings, parse_duration, template};

use crate::{Class, load};

#[test]
fn two_engines_get_every_default() {
    let builtin = |name: &str, builtin: &str| Engine {
        name: name.into(),
        source: Source::Builtin(builtin.into()),
        openings: true,
        ..Engine::default()
    };
    assert_eq!(
        load(""),
        Roster::new(
            "Tournament",
            vec![builtin("two", "greedy"), builtin("one", "random")]
        )
    );
}

#[test]
fn a_fraction_of_a_byte_is_dropped_as_released_hashes_require() {
    let roster = load("limits.memory = '0.2GiB'");
    assert_eq!(roster.settings.limits.memory, 214_748_364);
}

#[test]
fn the_top_level_keys_and_limits_are_read() {
    let roster = load(
        "name = 'Fall'\ngame = 'konane'\nboard = 6\nseed = -3\nsandbox = 'off'\nlisp = 'ecl'
        rules = { first_removal = 'traditional', depth = 4 }
        scoring = { win = 3, draw = 1, loss = -1 }
        limits = { move = '500ms', average = 2, startup = '1m', memory = '1.5GiB', processes = 9, disk = '1MB' }
        slurm = { partition = 'p', account = 'a', time = '1-02:03:01', constraint = 'x&y' }",
    );
    let Settings {
        rules,
        clocks,
        limits,
    } = &roster.settings;
    assert_eq!(
        (&*roster.name, roster.seed, roster.sandbox),
        ("Fall", -3, SandboxMode::Off)
    );
    assert_eq!(
        (rules.game_name(), rules.board(), rules.values()),
        (
            "konane",
            6,
            vec![
                ("first_removal", "traditional".to_owned()),
                ("depth", "4".to_owned())
            ]
        )
    );
    assert_eq!(
        (clocks.move_ms, clocks.average_ms, clocks.startup_ms),
        (Some(500), Some(2000), 60_000)
    );
    assert_eq!(
        *limits,
        Limits {
            memory: 3 << 29,
            processes: 9,
            disk: 1 << 20
        }
    );
    assert_eq!(
        roster.scoring,
        Scoring {
            win: 3.0,
            draw: 1.0,
            loss: -1.0
        }
    );
    let [partition, account, constraint] = ["p", "a", "x&y"].map(|text| Some(text.to_owned()));
    assert_eq!(
        roster.slurm,
        Slurm {
            partition,
            account,
            minutes: Some(26 * 60 + 4),
            constraint
        }
    );
    assert_eq!(roster.engines[0].recipe.class_lisp.as_deref(), Some("ecl"));
}

#[test]
fn stages_are_read_in_order() {
    let roster = load(
        "stage = [{ format = 'groups' }, { format = 'groups', size = 6, games = 4, symmetries = true },
        { format = 'divisions', advance = 2, openings = true }, { format = 'swiss', rounds = 5 }, {}]",
    );
    let usual = Stage::default;
    let expected = [
        Stage {
            format: Format::Groups { size: 4 },
            ..usual()
        },
        Stage {
            format: Format::Groups { size: 6 },
            games: 4,
            symmetries: true,
            ..usual()
        },
        Stage {
            format: Format::Divisions,
            advance: Some(2),
            openings: true,
            ..usual()
        },
        Stage {
            format: Format::Swiss { rounds: Some(5) },
            ..usual()
        },
        usual(),
    ];
    assert_eq!(roster.stages, expected);
}

#[test]
fn thresholds_imply_grading_by_them() {
    let roster = load(
        "grading = { points = 20, floor = 5, threshold = [{ against = 'Staff', share = '75 %', points = 18 }] }
        [[engine]]\nname = 'staff'\nbuiltin = 'master'\nbaseline = true",
    );
    let thresholds = vec![Threshold {
        against: "staff".into(),
        share: 0.75,
        points: 18.0,
    }];
    assert_eq!(
        roster.grading,
        Grading {
            late_penalty: None,
            points: 20.0,
            by: Some(GradeBy::Thresholds),
            floor: Some(5.0),
            thresholds
        }
    );
}

#[test]
fn an_id_is_a_text_a_number_or_a_list() {
    for (id, expected) in [
        ("'007'", vec!["007"]),
        ("1_001", vec!["1001"]),
        ("[1, 'b']", vec!["1", "b"]),
    ] {
        let roster = load(&format!(
            "[[engine]]\nname = 'a'\nmanual = true\ngroup = 2\nid = {id}"
        ));
        assert_eq!(roster.engines[0].ids, expected);
        assert_eq!(roster.engines[0].group.as_deref(), Some("2"));
    }
}

#[test]
fn granted_paths_become_absolute() {
    let class = Class::new();
    let grant = "grant = { paths = ['./library/', '~'], env = { A = ' b ', N = 1, E = '' } }";
    let grants = class.load(format!("{grant}{}", crate::TWO_ENGINES)).grants;
    assert_eq!(
        grants.paths,
        [class.path("library"), std::env::home_dir().unwrap()]
    );
    assert_eq!(
        format!("{:?}", grants.env),
        r#"{"A": " b ", "E": "", "N": "1"}"#
    );
}

#[test]
fn a_class_s_settings_load_without_its_files() {
    let class = Class::new();
    let text = "board = 9\nlisp = 'CLISP'\ngrant.paths = ['gone', 'library']\n[[engine]]\nname = 'a'\npath = 'gone'";
    let loaded = load_class_settings(&class.save(text)).unwrap();
    assert_eq!(
        (loaded.settings.rules.board(), loaded.lisp.as_deref()),
        (9, Some("clisp"))
    );
    assert_eq!(loaded.grants.paths, [class.path("library")]);
    assert!(load_class_settings(&class.save("board = 99")).is_err());
}

#[test]
fn times_are_read_as_people_write_them() {
    let times = [
        ("30", 30_000),
        ("0.25", 250),
        ("30 Seconds", 30_000),
        ("1M", 60_000),
        ("1m 30s", 90_000),
    ];
    for (text, ms) in
        times
            .into_iter()
            .chain([("1.5s", 1500), (".5 sec", 500), ("20 milliseconds", 20)])
    {
        assert_eq!(parse_duration(text), Ok(ms), "{text}");
    }
    for text in [
        "", "0", "-1", "nan", "inf", "1e99", "1,5s", "1 5s", "1:30", "soon", "2 days", "1us",
    ] {
        assert!(parse_duration(text).is_err(), "{text}");
    }
}

#[test]
fn the_template_s_comments_hold_the_defaults() {
    for &game in referee_protocols::GAMES {
        let text = template(&referee_protocols::Rules::new(game), ".".as_ref(), None);
        let is_setting =
            |line: &&str| line.split(' ').nth(1) == Some("=") && !line.starts_with("lisp");
        let settings = text.split("# [[stage]]").next().unwrap().lines();
        let opened: Vec<&str> = settings
            .map(|line| line.strip_prefix("# ").filter(is_setting).unwrap_or(line))
            .collect();
        let mut expected = load(&text);
        expected.grading.floor = Some(0.0);
        assert_eq!(load(&opened.join("\n")), expected);
        assert_eq!(expected.settings.rules.game_name(), game.name());
    }
}

#[test]
fn the_recipe_changes_nothing_until_it_is_uncommented_and_is_then_the_suggested_stage() {
    use referee_tournaments::roster::{GradeBy, Stage, suggested_stage};
    for students in [2, 8, 18, 24, 25, 60, 300] {
        let engines: String = (0..students)
            .map(|number| format!("[[engine]]\nname = 'e{number}'\nbuiltin = 'random'\n"))
            .collect();
        let text = template(&Default::default(), ".".as_ref(), Some(students)) + &engines;
        let plain = crate::Class::new().load(&text);
        assert_eq!(
            (plain.grading.by, plain.stages),
            (None, vec![Stage::default()])
        );

        let recipe = text
            .split("\n\n")
            .find(|part| part.starts_with("# The recipe"))
            .unwrap();
        let (title, lines) = recipe.split_once('\n').unwrap();
        let roster = crate::Class::new().load(text.replace(lines, &lines.replace("# ", "")));
        assert!(
            title.contains(&format!(" {} games,", roster.estimated_games())),
            "{title}"
        );
        assert_eq!(
            (roster.grading.by, roster.stages),
            (
                Some(GradeBy::ExpectedShare),
                vec![suggested_stage(students, &Default::default())]
            )
        );
    }
}

#[test]
fn with_a_total_only_the_written_limits_apply() {
    let class = Class::new();
    let load = |limits: &str| class.try_load(format!("[limits]\n{limits}\n{}", crate::TWO_ENGINES));
    let settings = |limits: &str| load(limits).unwrap().settings;
    let limits = [
        ("", "30 s for a move and 20 s on average"),
        ("total = '3m'", "180 s for the game"),
        (
            "total = '3m'\nincrement = 2",
            "180 s for the game plus 2 s a move",
        ),
        (
            "total = '3m'\nmove = 30\naverage = 20",
            "180 s for the game, 30 s for a move and 20 s on average",
        ),
    ];
    let mut digests = std::collections::BTreeSet::new();
    for (written, meaning) in limits {
        assert_eq!(settings(written).clocks.describe(), meaning);
        assert!(digests.insert(settings(written).digest()));
    }
    assert_eq!(
        settings("total = 9\nincrement = '0s'"),
        settings("total = 9")
    );
    assert!(
        load("increment = 2")
            .unwrap_err()
            .contains("add a line such as `total")
    );
}
