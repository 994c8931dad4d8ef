//! The commented start of a new roster.

use std::path::Path;

use referee_protocols::{RuleOption, Rules, game_names};
use referee_text::words::{count, one_of};

use super::paths;
use crate::roster::Stage;

/// Up to this many students, everyone meets everyone.
const MAX_FULL_ROUND_ROBIN: usize = 24;
const SUGGESTED_OPPONENTS: u32 = 20;
/// With this many games each, the luck in a grade is under 0.9 of 15.
const WANTED_GAMES_EACH: usize = 36;
/// Konane's symmetries make no more different games than this.
const MAX_SUGGESTED_GAMES: usize = 8;

/// The one stage that, graded by expected share, leaves little luck in the grades of such a class.
pub fn suggested_stage(students: usize, rules: &Rules) -> Stage {
    let classmates = students.saturating_sub(1).max(1);
    let games = WANTED_GAMES_EACH
        .div_ceil(classmates)
        .next_multiple_of(2)
        .min(MAX_SUGGESTED_GAMES);
    Stage {
        opponents: (students > MAX_FULL_ROUND_ROBIN).then_some(SUGGESTED_OPPONENTS),
        games: games as u32,
        symmetries: games > 2 && rules.has_symmetries(),
        openings: games > 2 && !rules.has_symmetries(),
        ..Stage::default()
    }
}

/// The lines of a roster that give a [`suggested_stage`].
pub(crate) fn suggested_keys(stage: &Stage) -> Vec<String> {
    match (stage.opponents, stage.symmetries || stage.openings) {
        (Some(opponents), _) => vec![format!("opponents = {opponents}")],
        (None, true) => vec![
            format!("games = {}", stage.games),
            format!("{} = true", variety_key(stage.symmetries)),
        ],
        (None, false) => vec!["format = \"round-robin\"".to_owned()],
    }
}

/// The key that makes a match's games differ.
pub(crate) fn variety_key(has_symmetries: bool) -> &'static str {
    if has_symmetries {
        "symmetries"
    } else {
        "openings"
    }
}

/// It follows `[grading]`, so that removing each `#` is all that it takes.
fn recipe(students: usize, rules: &Rules) -> String {
    let stage = suggested_stage(students, rules);
    let classmates = students.saturating_sub(1);
    let opponents = stage
        .opponents
        .map_or(classmates, |opponents| opponents as usize);
    let keys: String = suggested_keys(&stage)
        .iter()
        .map(|key| format!("# {key}\n"))
        .collect();
    format!(
        "# The recipe for fair grades in a class of {students} is the next lines. It plays {}, {} each.\n\
         # by = \"expected-share\"\n# [[stage]]\n{keys}\n",
        count(students * opponents * stage.games as usize / 2, "game"),
        opponents * stage.games as usize,
    )
}

/// Everything above the engines, with each setting commented out. For a class whose size is known,
/// that includes the recipe for grading it. The roster is to be in `folder`.
pub fn template(rules: &Rules, folder: &Path, students: Option<usize>) -> String {
    let games = one_of(game_names()).replace('`', "\"");
    let path = rules.path().map(|path| paths::seen_from(folder, path));
    let game = path.map_or(rules.game_name().to_owned(), |path| {
        path.display().to_string()
    });
    let options: String = rules.options().iter().map(option).collect();
    format!(
        r#"# A roster for `referee run`. Paths start from this file's folder.
# To change a setting, remove the `#` before it.

# name = "Tournament"
# The game is {games};
# or "openspiel:NAME"; or a Python file of your own, which `referee new game rules.py` starts.
game = {game}
{board}# seed = 0                 # fixes every random choice
# sandbox = "auto"         # or "full", to refuse to run with less; or "off", to trust the engines
# lisp = "sbcl"            # without this, the first of sbcl, ecl and clisp that loads each program

[rules]
{options}
[limits]
# For a bank of time instead of these first two, set `total` and perhaps `increment`.
# move = "30s"             # for any one move
# average = "20s"          # for an engine's moves over a game
# startup = "30s"
# memory = "1GiB"

[grading]
# points = 15              # full marks
# floor = 0                # the least for a program that plays legally
# late_penalty = "0%"      # the share of its grade that a late program loses

{recipe}# With no stage, everyone plays everyone twice. To find a champion in few games, use these two:
# [[stage]]
# format = "groups"
# [[stage]]
# format = "divisions"

# If students write a method of your own class, one adapter serves them all:
# [defaults]
# provide = "harness"      # your files, laid over each submission
# entry = "adapter.py"

# For `referee arena`, the site where students hand in:
# [arena]
# deadline = 2027-03-01T23:59:00-05:00
# move = "1s"              # in practice games

# An engine may also have:
#   command = "python3 main.py"   how to start it, if its files don't show that
#   manual = true                 its games are played by hand, and entered with `referee record`
#   excused = true                it plays no games and gets a blank grade
#   missing = true                no program was handed in: it plays no games and gets 0
#   baseline = true               it plays and is shown, but gets no grade
#   late = true                   it gets the late penalty
#   adjust = {{ points = -2, why = "No report." }}
"#,
        game = toml::Value::from(game),
        board = rules
            .builtin()
            .map_or(String::new(), |_| format!("# board = {}\n", rules.board())),
        recipe = students
            .map(|students| recipe(students, rules))
            .unwrap_or_default(),
    )
}

fn option(option: &RuleOption) -> String {
    let written = |value: &&str| {
        if value.parse::<bool>().is_ok() {
            value.to_string()
        } else {
            format!("\"{value}\"")
        }
    };
    let values: Vec<String> = option.values.iter().map(written).collect();
    let setting = format!("{} = {}", option.key, values[0]);
    format!(
        "# {}\n# {setting:<24} # or {}\n",
        option.help,
        values[1..].join(", or ")
    )
}
