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
        let mut variables = vec![
            ("REFEREE_GAME", self.rules.game_name().to_owned()),
            ("REFEREE_BOARD", self.rules.board().to_string()),
            ("REFEREE_RULES", words.join(" ")),
        ];
        variables.extend(self.clock_variables());
        variables.push(("REFEREE_SEED", self.seed.to_string()));
        variables
    }

    /// Under a total, an engine that knows only the move limit and the average is told a pace at
    /// which it cannot run out of time.
    fn clock_variables(&self) -> Vec<(&'static str, String)> {
        let Clocks {
            move_ms,
            average_ms,
            total_ms,
            increment_ms,
            ..
        } = self.clocks;
        let pace = self.clocks.even_pace(self.rules.longest_game().div_ceil(2));
        let pace_ms = (pace.as_millis() as u32).max(1);
        let told_average_ms = average_ms.filter(|_| total_ms.is_none()).unwrap_or(pace_ms);
        let mut variables = vec![
            ("REFEREE_MOVE_MS", move_ms.unwrap_or(pace_ms).to_string()),
            ("REFEREE_AVERAGE_MS", told_average_ms.to_string()),
        ];
        if let Some(total_ms) = total_ms {
            let enforced = [
                move_ms.and(Some("move ")),
                average_ms.and(Some("average ")),
                Some("total"),
            ];
            variables.extend([
                ("REFEREE_TOTAL_MS", total_ms.to_string()),
                (
                    "REFEREE_INCREMENT_MS",
                    increment_ms.unwrap_or(0).to_string(),
                ),
                ("REFEREE_LIMITS", enforced.into_iter().flatten().collect()),
            ]);
        }
        variables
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
        Ok(EngineEnv {
            rules,
            clocks: read_clocks(&variable)?,
            seed: number("REFEREE_SEED", 0)?,
        })
    }
}

fn read_clocks(variable: impl Fn(&str) -> Option<String>) -> Result<Clocks, String> {
    let number = |name: &str| {
        variable(name)
            .map(|text| whole_number(name, &text))
            .transpose()
    };
    let usual = number("REFEREE_TOTAL_MS")?.map_or_else(Clocks::default, Clocks::per_game);
    let enforced = variable("REFEREE_LIMITS");
    let is_enforced = |limit: &str| {
        enforced
            .as_ref()
            .is_none_or(|limits| limits.contains(limit))
    };
    Ok(Clocks {
        move_ms: number("REFEREE_MOVE_MS")?
            .filter(|_| is_enforced("move"))
            .or(usual.move_ms),
        average_ms: number("REFEREE_AVERAGE_MS")?
            .filter(|_| is_enforced("average"))
            .or(usual.average_ms),
        increment_ms: number("REFEREE_INCREMENT_MS")?.filter(|&ms| ms > 0),
        ..usual
    })
}

fn whole_number(name: &str, text: &str) -> Result<u32, String> {
    text.trim()
        .parse()
        .map_err(|_| format!("{name} must be a whole number, not {text:?}"))
}
