//! Rules and limits given on the command line, with no roster.

use std::path::PathBuf;

use clap::ValueEnum;
use referee_protocols::{Clocks, Rules, RulesError, SandboxMode};
use referee_text::words::one_of;
use referee_tournaments::roster::{
    self, ClassSettings, Engine, WrittenRoster, parse_duration, parse_increment,
};

use crate::error::CliError;

/// The flags that stand in for a roster's settings. Each overrides the roster that `--rules` names.
#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Rules and limits")]
pub(crate) struct SettingsArgs {
    /// Take the game, rules, limits, sandbox and [defaults] from a class's roster or folder; its engines need
    /// not be here
    #[arg(long, value_name = "ROSTER", value_parser = super::flags::roster_or_class())]
    pub(super) rules: Option<PathBuf>,
    /// five-in-a-row, konane, othello, connect-four, mancala, checkers, hex, openspiel:NAME or a
    /// game file [default: five-in-a-row]
    #[arg(long)]
    pub(crate) game: Option<String>,
    /// The board's size [default: 8]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    board: Option<i64>,
    /// Set a key of a roster's [rules], such as exact_five=true or depth=4; may be repeated
    #[arg(long = "option", value_name = "KEY=VALUE", value_parser = parse_option)]
    pub(crate) options: Vec<(String, String)>,
    /// The longest that one move may take, such as 500ms [default: 30s]
    #[arg(long = "move", value_name = "TIME", value_parser = parse_duration)]
    move_ms: Option<u32>,
    /// The longest that an engine's moves may take on average [default: 20s]
    #[arg(long = "average", value_name = "TIME", value_parser = parse_duration)]
    average_ms: Option<u32>,
    /// Each engine's time for a whole game, in place of the default limits on a move
    #[arg(long = "total", value_name = "TIME", value_parser = parse_duration)]
    total_ms: Option<u32>,
    /// Added to an engine's total after each of its moves [default: 0s]
    #[arg(long = "increment", value_name = "TIME", value_parser = parse_increment)]
    increment_ms: Option<u32>,
    /// How to confine the engines [default: auto]
    #[arg(long, value_name = "LEVEL", ignore_case = true)]
    sandbox: Option<SandboxFlag>,
}

#[derive(Clone, Copy, ValueEnum)]
enum SandboxFlag {
    Auto,
    Full,
    Off,
}

fn parse_option(text: &str) -> Result<(String, String), &'static str> {
    let (key, value) = text
        .split_once('=')
        .ok_or("write it as KEY=VALUE, such as depth=4")?;
    Ok((key.trim().to_owned(), value.trim().to_owned()))
}

impl SettingsArgs {
    /// A roster of these engines with these settings.
    pub(crate) fn roster(
        &self,
        name: &str,
        engines: Vec<Engine>,
    ) -> Result<WrittenRoster, CliError> {
        let mut roster = WrittenRoster::new(name, engines);
        self.apply_to(&mut roster.class)?;
        for engine in &mut roster.engines {
            roster.class.defaults.apply_to(engine);
            let checked = engine
                .recipe
                .protocol
                .check_game(&roster.class.settings.rules);
            checked.map_err(|why| {
                CliError::Input(format!("{} cannot play, because {why}", engine.name))
            })?;
        }
        Ok(roster)
    }

    /// Changes whatever the flags give, and leaves the rest.
    pub(crate) fn apply_to(&self, class: &mut ClassSettings) -> Result<(), CliError> {
        if let Some(path) = &self.rules {
            *class = roster::load_class_settings(path).map_err(CliError::input)?;
        }
        self.change_rules(&mut class.settings.rules)?;
        self.change_clocks(&mut class.settings.clocks)?;
        class.sandbox = match self.sandbox {
            Some(SandboxFlag::Auto) => SandboxMode::Auto,
            Some(SandboxFlag::Full) => SandboxMode::Full,
            Some(SandboxFlag::Off) => SandboxMode::Off,
            None => class.sandbox,
        };
        Ok(())
    }

    fn change_clocks(&self, clocks: &mut Clocks) -> Result<(), CliError> {
        if self.total_ms.is_some() && clocks.total_ms.is_none() {
            let usual = Clocks::default();
            clocks.move_ms.take_if(|ms| Some(*ms) == usual.move_ms);
            clocks
                .average_ms
                .take_if(|ms| Some(*ms) == usual.average_ms);
        }
        clocks.move_ms = self.move_ms.or(clocks.move_ms);
        clocks.average_ms = self.average_ms.or(clocks.average_ms);
        clocks.total_ms = self.total_ms.or(clocks.total_ms);
        clocks.increment_ms = (self.increment_ms.or(clocks.increment_ms)).filter(|&ms| ms > 0);
        if clocks.increment_ms.is_some() && clocks.total_ms.is_none() {
            return Err(CliError::input(
                "--increment adds to a total for the game; give --total too",
            ));
        }
        Ok(())
    }

    fn change_rules(&self, rules: &mut Rules) -> Result<(), CliError> {
        let named = self
            .game
            .as_deref()
            .map(Rules::named)
            .transpose()
            .map_err(CliError::input)?;
        if let Some(other) =
            named.filter(|named| named.path().is_some() || named.game_name() != rules.game_name())
        {
            *rules = other;
        }
        self.board
            .map(|board| rules.set_board(board))
            .transpose()
            .map_err(CliError::input)?;
        self.options
            .iter()
            .try_for_each(|(key, value)| set_option(rules, key, value))
    }
}

fn set_option(rules: &mut Rules, key: &str, value: &str) -> Result<(), CliError> {
    if key == "depth" {
        let depth = value.parse().ok().filter(|&depth| depth > 0);
        rules.depth =
            Some(depth.ok_or_else(|| CliError::input("`depth` must be a whole number from 1 up"))?);
        if rules.file().is_none() {
            return Ok(());
        }
    }
    rules.set_option(key, value).map_err(|error| match error {
        RulesError::UnknownOption { .. } => {
            let keys = rules
                .options()
                .iter()
                .map(|option| option.key)
                .chain(["depth"]);
            CliError::Input(format!("{error}; choose {}", one_of(keys)))
        }
        error => CliError::input(error),
    })
}
