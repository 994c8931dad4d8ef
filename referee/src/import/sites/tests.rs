use std::path::{Component, Path};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{blackboard, brightspace, canvas, moodle};
use crate::import::engine_names_for;
use crate::import::student::safe_name;
use crate::import::unpack::{normal_path, path_problem, stem};

const PIECES: &str = concat!(
    r"(_|_|[0-9]{1,5}|LATE|anon|text\.html|_assignsubmission_|submission|\.\.?|/|\\|-1| \(2\)|",
    r"_attempt_2026-11-30-23-41-00|\.txt|1-2 - | - |Nov 30, 2026 |PM|\PC|\n){0,14}"
);

#[test]
fn brightspace_s_times_are_read_in_each_format() {
    for (written, numbers) in [
        ("Nov 30, 2026 1141 PM", [2026, 11, 30, 23, 41]),
        ("June 5, 2026 930 AM", [2026, 6, 5, 9, 30]),
        ("Jul 4, 2026 1205 AM", [2026, 7, 4, 0, 5]),
        ("Jul 4, 2026 12_05 p.m.", [2026, 7, 4, 12, 5]),
        ("30 November, 2026 2026", [2026, 11, 30, 20, 26]),
        ("mar. 1 déc. 2026 9 h 05", [2026, 12, 1, 9, 5]),
        ("2026-11-30 2341", [2026, 11, 30, 23, 41]),
    ] {
        assert_eq!(
            brightspace::read_time(written),
            Some(numbers.into()),
            "{written}"
        );
    }
    assert_eq!(brightspace::read_time("01-02-2026 1141"), None);
}

fn seeded() -> ProptestConfig {
    ProptestConfig {
        rng_seed: RngSeed::Fixed(4),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_canvas_name_s_true_reading_is_always_found(
        student in "[b-zé李]{1,6}(_[b-k0-9]{1,3}){0,3}", late: bool, id in "[1-9][0-9]{0,8}",
        attachment in 1..99_999_999, file in r"[a-z0-9_ é-]{1,12}\.lisp",
    ) {
        let name = format!("{student}{}_{id}_{attachment}_{file}", if late { "_LATE" } else { "" });
        let readings = canvas::readings(&name);
        let truth = canvas::Reading { student: &student, id: &id, late, file: &file };
        prop_assert!(readings.contains(&truth) && (readings.len() == 1 || !late), "{readings:?}");
    }

    #[test]
    fn the_other_sites_names_read_back(
        student in "[A-Za-zé][A-Za-zé_0-9' ]{0,20}[a-z]", id in "[0-9]{1,8}", file in "[a-z0-9_.]{1,12}",
    ) {
        let name = format!("{student}_{id}_assignsubmission_file_{file}");
        prop_assert_eq!(moodle::parse(&name), Some((&*student, Some(&*id), &*file)));

        let name = format!("P_1_{student}_attempt_2026-11-30-23-41-00_{file}");
        let read = blackboard::parse(&name).map(|name| (name.head.to_owned(), name.file));
        prop_assert_eq!(read, Some((format!("P_1_{student}"), Some(&*file))));

        let name = format!("{id}-77 - {student} - Nov 30, 2026 1141 PM - {file}");
        let read = brightspace::parse(&name).map(|name| (name.student, name.file));
        prop_assert_eq!(read, Some((&*student, &*file)));
    }

    #[test]
    fn any_name_gives_safe_names(name in PIECES) {
        let path = normal_path(&name);
        let is_plain = |part: Component| matches!(part, Component::Normal(_));
        prop_assert!(path_problem(&path).is_some() || Path::new(&path).components().all(is_plain));
        prop_assert!(canvas::without_mark(&name).is_none_or(|restored| restored.len() < name.len()));

        let names = engine_names_for(&name).into_iter();
        for engine in names.chain([safe_name(stem(&name))]) {
            prop_assert!(path_problem(&engine).is_none() && !engine.contains(['/', '.']));
            prop_assert!(!engine.starts_with('-'));
        }
    }
}
