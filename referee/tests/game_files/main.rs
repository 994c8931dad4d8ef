//! Games that are Python files, and the engines that need no protocol code.

mod adapters;
mod agents;
mod analysis;
mod broken_games;
mod json;
mod keeping;
mod opponents;
mod shipped;
#[path = "../support/mod.rs"]
mod support;

use serde_json::Value;
use support::Desk;

/// Take 1 or 2 of `pile` counters, and win with the last. Taking 2 of 6 earns another turn.
const NIM: &str = r#"import copy
class Game:
    """Take the last counter."""
    def __init__(self, pile=7):
        self.pile, self.player, self.last = pile, 0, None
    def to_move(self):
        return self.player
    def moves(self):
        return [(n,) for n in (1, 2) if n <= self.pile]
    def after(self, move):
        game = copy.copy(self)
        game.pile, game.last = self.pile - move[0], self.player
        game.player = self.player if (self.pile, move) == (6, (2,)) else 1 - self.player
        return game
    def scores(self):
        return (0, 0) if self.pile else (1 - self.last, self.last)
"#;
const TAKES_ONE: &str = "def agent(game, seconds):\n    return game.moves()[0]\n";
const TAKES_MOST: &str = "def agent(game, seconds):\n    return game.moves()[-1]\n";

/// With `rules.py`, and the agents `one.py` and `most.py`.
fn desk_with_nim() -> Desk {
    let desk = Desk::new();
    desk.write("rules.py", NIM);
    desk.write("one.py", TAKES_ONE);
    desk.write("most.py", TAKES_MOST);
    desk
}

impl Desk {
    /// Writes `roster.toml`. An engine is a file or a folder, or else a built-in one.
    fn list(&self, settings: &str, engines: &[&str]) {
        let table = |engine: &&str| {
            let key = if self.path(engine).exists() {
                "path"
            } else {
                "builtin"
            };
            let name = engine.trim_end_matches(".py");
            format!("[[engine]]\nname = '{name}'\n{key} = '{engine}'\n")
        };
        let tables: String = engines.iter().map(table).collect();
        self.write("roster.toml", format!("{settings}\n{tables}"));
    }

    #[track_caller]
    fn games(&self) -> Vec<Value> {
        let lines = self.run("games . --json");
        lines.lines().map(|line| line.parse().unwrap()).collect()
    }

    /// Runs the roster, and gives the game that `first` starts against `second`, and all that
    /// `show` says of it.
    #[track_caller]
    fn play(&self, first: &str, second: &str) -> (Value, String) {
        self.run("run roster.toml");
        let is_wanted = |game: &Value| game["first"] == first && game["second"] == second;
        let game = self.games().into_iter().find(is_wanted).unwrap();
        let shown = self.run(&format!("show . {}", game["id"].as_str().unwrap()));
        (game, shown)
    }
}

fn moves_of(game: &Value) -> String {
    let moves = game["moves"].as_array().unwrap().iter();
    moves.map(|timed| timed["move"].to_string()).collect()
}
