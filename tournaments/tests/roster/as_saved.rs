//! Rosters as people really save them.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::Class;

const CLEAN: &str = r#"name = "Café"
game = "five-in-a-row"
board = 9
[rules]
exact_five = true
[limits]
move = "30s"
memory = "2GiB"
[[stage]]
format = "round-robin"
[[engine]]
name = "tom"
path = "submissions/tom"
[[engine]]
name = "bob"
path = "submissions/bob"
entry = "src/bot.py"
command = "python3 src/bot.py"
[[engine]]
name = "zoë"
path = "submissions/zoë"
"#;

#[test]
fn any_encoding_and_line_end_gives_the_same_roster() {
    let class = Class::new();
    let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| {
        text.encode_utf16().flat_map(bytes).collect::<Vec<u8>>()
    };
    let marked = format!("\u{feff}{}", CLEAN.replace('\n', "\r\n"));
    for saved in [
        marked.clone().into_bytes(),
        CLEAN.replace('\n', "\r").into_bytes(),
        format!("{CLEAN}\u{1a}").into_bytes(),
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        CLEAN.chars().map(|latin| latin as u8).collect(),
    ] {
        assert_eq!(class.load(saved), class.load(CLEAN));
    }
}

#[test]
fn other_spellings_give_the_same_roster() {
    let class = Class::new();
    for (clean, spellings) in [
        (
            "five-in-a-row",
            &["Five in a Row", "Gomoku", " five_in_a_row "][..],
        ),
        ("Café", &["Cafe\u{301}", "Café\u{a0}"]),
        ("round-robin", &["Round Robin"]),
        ("9", &["\"9\"", "9.0", "\"9x9\""]),
        ("true", &["\"Yes\"", "1"]),
        (
            "\"30s\"",
            &["30", "30.0", "\"30\"", "\"30 seconds\"", "\"0.5 min\""],
        ),
        ("2GiB", &["2 GB", "2g", "2048 MB", "2147483648"]),
        ("exact_five", &["Exact-Five"]),
        ("[limits]", &["[Limits]"]),
        (
            "\"submissions/tom\"",
            &[
                r#""submissions\tom""#,
                r#"".\submissions\\tom\""#,
                r"'submissions\tom\'",
            ],
        ),
        ("submissions/bob", &[r"submissions\bob"]),
        ("src/bot.py", &[r"src\bot.py", r"src\\bot.py"]),
        ("submissions/zoë", &[r"submissions\zo\u00eb"]),
    ] {
        assert!(CLEAN.contains(clean));
        for spelling in spellings {
            assert_eq!(
                class.load(CLEAN.replace(clean, spelling)),
                class.load(CLEAN),
                "{spelling}"
            );
        }
    }
}

#[test]
fn a_script_keeps_its_backslashes() {
    let roster = crate::load(
        "[[engine]]\nname = 'a'\ncommand = ['sh', '-c', 'printf \"loss\\n\" | grep a\\.b']",
    );
    assert_eq!(
        roster.engines[0].recipe.command.as_ref().unwrap()[2],
        r#"printf "loss\n" | grep a\.b"#
    );
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_damaged_roster_loads_or_is_refused_in_plain_text(
        slips in prop::collection::vec((0..CLEAN.len(), 0..4usize, "[\\[\\]{}\"'\\\\=.,#\n\t\u{1b} 0-9a-zé“-]{0,3}"), 1..5),
    ) {
        let mut text = CLEAN.to_owned();
        for (at, length, typed) in slips {
            text.replace_range(text.floor_char_boundary(at)..text.floor_char_boundary(at + length), &typed);
        }
        match Class::new().try_load(&text) {
            Ok(roster) => prop_assert!(roster.engines.len() >= 2),
            Err(errors) => prop_assert!(!errors.contains(|c: char| c.is_control() && c != '\n'), "{errors:?}"),
        }
    }
}
