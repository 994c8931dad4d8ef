//! What an engine learns from its environment.

use crate::{Clocks, Rules};

/// The contents of the `REFEREE_*` variables.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct EngineEnv {
    pub rules: Rules,
    /// An engine is not told the start-up allowance, and reads the default here.
    pub clocks: Clocks,
    pub seed: u32,
}

impl EngineEnv {
    pub fn to_variables(&self) -> Vec<(&'static str, String)> {
        let words: Vec<String> = self
            .rules
            .values()
            .iter()
            .map(|(key, value)| format!("{key}={value}"))
            .collect();
        vec![
            ("REFEREE_GAME", self.rules.game_name().to_owned()),
            ("REFEREE_BOARD", self.rules.board().to_string()),
            ("REFEREE_RULES", words.join(" ")),
            ("REFEREE_MOVE_MS", self.clocks.move_ms.to_string()),
            ("REFEREE_AVERAGE_MS", self.clocks.average_ms.to_string()),
            ("REFEREE_SEED", self.seed.to_string()),
        ]
    }

    /// Reads the variables back. One that is missing takes its default.
    pub fn from_variables(variable: impl Fn(&str) -> Option<String>) -> Result<EngineEnv, String> {
        let number = |name: &str, default: u32| {
            variable(name).map_or(Ok(default), |text| whole_number(name, &text))
        };
        let mut rules = match variable("REFEREE_GAME") {
            Some(name) => Rules::named(&name).map_err(|error| format!("REFEREE_GAME: {error}"))?,
            None => Rules::default(),
        };
        let board = number("REFEREE_BOARD", rules.board().into())?;
        rules
            .set_board(board.into())
            .map_err(|error| format!("REFEREE_BOARD: {error}"))?;
        for word in variable("REFEREE_RULES")
            .unwrap_or_default()
            .split_whitespace()
        {
            match word.split_once('=') {
                Some(("depth", depth)) => {
                    rules.depth = Some(whole_number("REFEREE_RULES: depth", depth)?)
                }
                Some((key, value)) => rules
                    .set_option(key, value)
                    .map_err(|error| format!("REFEREE_RULES: {error}"))?,
                None => return Err(format!("REFEREE_RULES: write {word:?} as key=value")),
            }
        }
        let defaults = Clocks::default();
        let clocks = Clocks {
            move_ms: number("REFEREE_MOVE_MS", defaults.move_ms)?,
            average_ms: number("REFEREE_AVERAGE_MS", defaults.average_ms)?,
            ..defaults
        };
        Ok(EngineEnv {
            rules,
            clocks,
            seed: number("REFEREE_SEED", 0)?,
        })
    }
}

fn whole_number(name: &str, text: &str) -> Result<u32, String> {
    text.trim()
        .parse()
        .map_err(|_| format!("{name} must be a whole number, not {text:?}"))
}
