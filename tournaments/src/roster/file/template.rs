//! The commented start of a new roster.

use referee_protocols::{GAMES, RuleOption, Rules};
use referee_text::words::one_of;

/// Everything above the engines. Each setting is commented out, at its default.
pub fn template(rules: &Rules) -> String {
    let games = one_of(GAMES.iter().map(|game| game.name())).replace('`', "\"");
    let options: String = rules.options().iter().map(option).collect();
    format!(
        r#"# A roster for `referee run`. Paths start from this file's folder.
# To change a setting, remove the `#` before it.

# name = "Tournament"
# The game is {games}.
game = "{game}"
# board = {board}
# seed = 0                 # fixes every random choice
# sandbox = "auto"         # or "full", to refuse to run with less; or "off", to trust the engines
# lisp = "sbcl"            # without this, the first of sbcl, ecl and clisp that loads each program

[rules]
{options}
[limits]
# move = "30s"             # for any one move
# average = "20s"          # for an engine's moves over a game
# startup = "30s"
# memory = "1GiB"

[grading]
# points = 15              # full marks
# floor = 0                # the least for a program that plays legally

# Everyone plays everyone twice. For groups of about four and then a second round, use these instead:
# [[stage]]
# format = "groups"
# [[stage]]
# format = "divisions"

# An engine may also have:
#   command = "python3 main.py"   how to start it, if its files don't show that
#   manual = true                 its games are played by hand, and entered with `referee record`
#   excused = true                it plays no games and gets a blank grade
#   missing = true                no program was handed in: it plays no games and gets 0
#   baseline = true               it plays and is shown, but gets no grade
"#,
        game = rules.game_name(),
        board = rules.board(),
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
