//! The Gomocup adapter, on an engine of our own.

use crate::class::{Class, assert_verdict};

fn class_with(habit: &str, settings: &str, opponent: &str) -> Class {
    let class = Class::new(settings);
    class.write("class/brain.sh", include_str!("engines/gomocup.sh"));
    class.engine(
        "brain",
        &format!("command = ['./brain.sh', '{habit}']\nprotocol = 'gomocup'\nopenings = true"),
    );
    class
        .script("other", opponent)
        .edit_roster(|roster| roster + "openings = true\n");
    class.run();
    class
}

/// The log also holds the engine's messages, which come by another pipe and may fall between any
/// two of these.
fn lines_received(class: &Class) -> String {
    class
        .log_of("brain")
        .split_inclusive('\n')
        .filter(|line| line.starts_with("got "))
        .collect()
}

const BOTTOM_ROW: &str = "for n in 1 2 3 4; do read -r q; echo \"(1 $n nil)\"; done; read -r q; [ \"$q\" = '(8 5)' ] && echo loss || echo '(1 5 win)'";

#[test]
fn the_adapter_turns_the_board_and_claims_and_concedes_for_the_engine() {
    for habit in ["plain", "suggests", "returns"] {
        let class = class_with(habit, "rules.exact_five = true", BOTTOM_ROW);
        assert_verdict(
            &class.game("brain", "other"),
            "1-0",
            "five",
            "brain made five from (8 1) to (8 5)",
        );
        assert_verdict(
            &class.game("other", "brain"),
            "1-0",
            "five",
            "other made five",
        );
        assert!(
            class
                .games()
                .iter()
                .all(|game| game["remarks"].as_array().unwrap().is_empty())
        );
        let log = lines_received(&class);
        for told in [
            "INFO max_memory 805306368\ngot START 8",
            "INFO timeout_turn 19000",
            "INFO rule 1",
            "BEGIN",
            "TURN 3,7",
            "END",
        ] {
            assert!(log.contains(&format!("got {told}\n")), "{told} in {log}");
        }
    }
}

#[test]
fn the_adapter_calls_an_illegal_move() {
    let class = class_with("plain", "", "read -r q; echo '(9 9 nil)'");
    assert_verdict(
        &class.game("brain", "other"),
        "1-0",
        "illegal-move",
        "brain called it",
    );
    assert_verdict(
        &class.game("other", "brain"),
        "0-1",
        "illegal-move",
        "brain called it",
    );
}

#[test]
fn an_engine_that_refuses_the_board_has_not_started() {
    let class = class_with("refuses", "", BOTTOM_ROW);
    assert_verdict(
        &class.game("brain", "other"),
        "0-1",
        "no-start",
        "answered `START 8` with `ERROR only 20`",
    );
}

#[test]
fn an_opening_is_set_up_with_board() {
    let class = class_with(
        "plain",
        "[[stage]]\nopenings = true",
        "read -r opening; read -r q; echo loss",
    );
    let games = class.journalled();
    let opening = games[0]["fixture"]["opening"].as_array().unwrap();
    let number = |value: &serde_json::Value| value.as_i64().unwrap();
    let pieces = opening
        .iter()
        .zip([1, 2, 1, 2])
        .map(|(at, who)| format!("got {},{},{who}\n", number(&at[1]) - 1, 8 - number(&at[0])));
    assert!(lines_received(&class).contains(&format!(
        "got BOARD\n{}got DONE\n",
        pieces.collect::<String>()
    )));
}

#[test]
fn an_engine_is_told_its_total_and_what_is_left() {
    let class = class_with("plain", "limits.total = '160s'", BOTTOM_ROW);
    let log = lines_received(&class);
    let start = "timeout_turn 9500\ngot INFO timeout_match 152000\ngot INFO rule 0\ngot INFO time_left 152000\n";
    assert!(log.contains(start), "{log}");
    let left: Vec<u32> = (log.lines())
        .filter_map(|line| line.strip_prefix("got INFO time_left ")?.parse().ok())
        .collect();
    assert!(left.len() == 5 && left[4] < left[0], "{left:?}");
}
