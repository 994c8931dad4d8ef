//! Each verdict as one sentence that a student can act on.

use std::time::Duration;

use referee_text::units::exact_time;

use crate::{
    BySide, Cause, Clocks, Detection, Ending, Fault, NearMiss, Offence, Outcome, Quote, Rules,
    Side, StartFailure, Verdict,
};

impl Verdict {
    pub fn explain(&self, rules: &Rules, clocks: &Clocks, names: BySide<&str>) -> String {
        self.cause.describe(rules, clocks, names, self.turn) + "."
    }
}

impl Cause {
    /// A sentence, without its full stop.
    fn describe(&self, rules: &Rules, clocks: &Clocks, names: BySide<&str>, turn: u32) -> String {
        match self {
            Cause::Board(ending) => describe_ending(ending, rules, names, turn),
            Cause::TurnLimit => format!(
                "The game was drawn after {turn} turns, because both engines kept making illegal moves and neither answered `forfeit`"
            ),
            Cause::IllegalMove { offence, detection } => {
                illegal_move(offence, *detection, names, turn)
            }
            Cause::AverageTime {
                averages_us,
                overturned,
            } => average_time(*averages_us, *overturned, clocks, names),
            Cause::Resigned { side } => {
                format!(
                    "{} resigned on move {turn} by answering `loss` in a game that it had not lost",
                    names[*side]
                )
            }
            Cause::FalseWin { side, played } => {
                format!(
                    "{} flagged move {turn}, {played}, as `win`, but it does not win and should be flagged `nil`",
                    names[*side]
                )
            }
            Cause::FalseForfeit {
                side,
                after: Some(played),
            } => {
                format!(
                    "{} answered `forfeit` on move {turn}, but {}'s {played} was legal",
                    names[*side],
                    names[side.other()]
                )
            }
            Cause::FalseForfeit { side, after: None } => {
                format!(
                    "{} answered `forfeit` to `nil`, which asks it to make the first move",
                    names[*side]
                )
            }
            Cause::Fault { side, fault } => {
                format!("{} {}", names[*side], fault.describe(clocks, turn))
            }
            Cause::Walkover {
                fault,
                second_fault,
                earned,
            } => {
                let second = second_player(second_fault.as_deref(), *earned, clocks, turn);
                format!(
                    "{} {}; {} {second}",
                    names.first,
                    fault.describe(clocks, turn),
                    names.second
                )
            }
            Cause::EarlyLoss {
                cause,
                second_fault,
                earned,
            } => {
                let second = second_player(second_fault.as_deref(), *earned, clocks, turn);
                format!(
                    "{}; {} {second}",
                    cause.describe(rules, clocks, names, turn),
                    names.second
                )
            }
        }
    }
}

fn describe_ending(ending: &Ending, rules: &Rules, names: BySide<&str>, moves: u32) -> String {
    if let Ok(game) = rules.builtin() {
        return game.describe_ending(ending, names, moves);
    }
    let leader = ending.winner.unwrap_or(Side::First);
    let score = ending.scores.map_or(String::new(), |scores| {
        let (high, low) = (scores.of(leader), scores.of(leader.other()));
        // A dash would run into a minus sign.
        format!(" {high}{}{low}", if low < 0.0 { " to " } else { "–" })
    });
    match ending.winner {
        Some(winner) => format!("{} won{score} after {moves} moves", names[winner]),
        None => format!("The game was drawn{score} after {moves} moves"),
    }
}

/// How the second player fared once the first had lost, in words that follow its name.
fn second_player(fault: Option<&Fault>, earned: bool, clocks: &Clocks, turn: u32) -> String {
    match fault {
        Some(fault) => format!("lost too, as it {}", fault.describe(clocks, turn)),
        None if earned => "earned the win with a legal first move".to_owned(),
        None => "lost too, as it did not answer `nil` with a legal first move".to_owned(),
    }
}

fn illegal_move(offence: &Offence, detection: Detection, names: BySide<&str>, turn: u32) -> String {
    let Offence {
        side,
        played,
        because,
    } = offence;
    let opponent = names[side.other()];
    let sequel = match detection {
        Detection::AtOnce => String::new(),
        Detection::Called => format!(", and {opponent} called it"),
        Detection::BrokeOpponent => format!(", and {opponent} could not play on from it"),
    };
    format!(
        "{}'s move {turn}, {played}, was illegal because {because}{sequel}",
        names[*side]
    )
}

fn average_time(
    averages_us: BySide<Option<u64>>,
    overturned: Outcome,
    clocks: &Clocks,
    names: BySide<&str>,
) -> String {
    let averaged = |side| {
        Some(format!(
            "{} averaged {}",
            names[side],
            exact_time(Duration::from_micros(averages_us[side]?))
        ))
    };
    let slow: Vec<String> = Side::BOTH.into_iter().filter_map(averaged).collect();
    let sequel = match overturned.winner() {
        Some(winner) if averages_us[winner].is_some() => {
            format!("which overturns {}'s win on the board", names[winner])
        }
        Some(_) => "and also lost on the board".to_owned(),
        None => "which overturns the draw on the board".to_owned(),
    };
    format!(
        "{} a move, over the limit of {}, {sequel}",
        slow.join(" and "),
        exact_time(clocks.average_limit().unwrap_or_default())
    )
}

impl Fault {
    /// Words that follow the name of the engine that failed on move `turn`.
    pub fn describe(&self, clocks: &Clocks, turn: u32) -> String {
        match self {
            Fault::TimedOut { near_miss } => format!(
                "did not reply within {} on move {turn}: {}",
                exact_time(clocks.deadline(None)),
                timeout_hint(near_miss)
            ),
            Fault::TotalUsed { left_us, near_miss } => format!(
                "used up its {} for the game on move {turn}, which it began with {} left: {}",
                exact_time(clocks.total_limit().unwrap_or_default()),
                exact_time(Duration::from_micros(*left_us)),
                timeout_hint(near_miss)
            ),
            Fault::Ended {
                exit,
                near_miss,
                last_words,
            } => {
                let hint = match (near_miss, last_words) {
                    (Some(near_miss), _) => format!(": {near_miss}"),
                    (None, Some(_)) => after_saying(last_words),
                    (None, None) => {
                        ", but an engine must answer every question until its input ends".to_owned()
                    }
                };
                format!("{exit} without replying on move {turn}{hint}")
            }
            Fault::Errored { message } => format!("failed on move {turn}{}", after_colon(message)),
            Fault::OverLimit { resource } => format!("{resource} by move {turn}"),
            Fault::NeverStarted { failure, how } => {
                let how = how
                    .as_ref()
                    .map_or(String::new(), |how| format!(" (it was {how})"));
                failure.describe() + &how
            }
        }
    }
}

impl StartFailure {
    /// Words that follow the engine's name.
    pub fn describe(&self) -> String {
        match self {
            StartFailure::Build(message) => format!("failed to build{}", after_colon(message)),
            StartFailure::Load(message) => format!("failed to load{}", after_colon(message)),
            StartFailure::Launch(message) => {
                format!("could not be started{}", after_colon(message))
            }
            StartFailure::Unsupported(message) => {
                format!("cannot run on this machine{}", after_colon(message))
            }
            StartFailure::Ended { exit, last_words } => {
                format!(
                    "{exit} before reading its first question from standard input{}",
                    after_saying(last_words)
                )
            }
            StartFailure::ReadNothing { startup_ms } => format!(
                "did not read its first question from standard input within {} of starting",
                exact_time(Duration::from_millis((*startup_ms).into()))
            ),
        }
    }
}

fn timeout_hint(near_miss: &Option<NearMiss>) -> String {
    near_miss.as_ref().map_or(
        "nothing arrived, so think for less time, or flush standard output after each reply"
            .to_owned(),
        ToString::to_string,
    )
}

fn after_saying(last_words: &Option<Quote>) -> String {
    last_words
        .as_ref()
        .map_or(String::new(), |words| format!(", after printing `{words}`"))
}

/// A quote that ends the sentence, without a full stop of its own. Nothing, if it is withheld.
fn after_colon(quote: &Quote) -> String {
    match quote.to_string().trim_end_matches('.') {
        "" => String::new(),
        words => format!(": {words}"),
    }
}
