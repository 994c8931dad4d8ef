//! What the instructor should know about the pairings, and the wording of it.

use std::fmt;

use referee_text::escape::printable;
use referee_text::words::count;

use super::line_up::{Reseating, Seat};
use super::stage::RoundId;

const MAX_RESEATINGS_LISTED: usize = 8;

/// It holds real names.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Warning {
    Alone {
        engine: String,
        stage: u32,
        /// Its title, such as "group A".
        group: String,
    },
    /// The recorded line-up is not the one that today's roster and results give.
    Outdated {
        line_up: RoundId,
        changes: Vec<Reseating>,
    },
    Regrouped {
        line_up: RoundId,
        changes: Vec<Reseating>,
    },
    EndedEarly {
        stage: u32,
        rounds: u32,
    },
    MissedRounds {
        engine: String,
        stage: u32,
        rounds: u32,
    },
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = match self {
            Warning::Alone {
                engine,
                stage,
                group,
            } => {
                format!("{engine} is alone in {group} of stage {stage}, so it has no games there")
            }
            Warning::Outdated { line_up, changes } => format!(
                "the line-up of {line_up} stands, though it would not be drawn so today; \
                 `referee run --regroup` would move {}",
                list(changes)
            ),
            Warning::Regrouped { line_up, changes } => {
                format!("--regroup moves, in {line_up}, {}", list(changes))
            }
            Warning::EndedEarly { stage, rounds } => format!(
                "stage {stage} ends after {}, as another would repeat a pairing or a bye",
                count(*rounds, "round")
            ),
            Warning::MissedRounds {
                engine,
                stage,
                rounds,
            } => format!(
                "{engine} entered stage {stage} late, and misses {}",
                count(*rounds, "round")
            ),
        };
        f.write_str(&printable(&text))
    }
}

/// "ada from division 1 to division 2, bob out of the stage, and 3 more".
fn list(changes: &[Reseating]) -> String {
    let mut items: Vec<String> = changes.iter().map(describe).collect();
    if items.len() > MAX_RESEATINGS_LISTED + 1 {
        let unlisted = items.split_off(MAX_RESEATINGS_LISTED).len();
        items.push(format!("and {unlisted} more"));
    }
    items.join(", ")
}

fn describe(Reseating { engine, from, to }: &Reseating) -> String {
    let words = |seat: &Seat| match seat {
        Seat::Stage => "the stage".to_owned(),
        Seat::Group(title) => title.clone(),
        Seat::Against(opponent) => format!("a match with {opponent}"),
        Seat::Bye => "a bye".to_owned(),
        Seat::Seed(seed) => format!("seed {seed}"),
    };
    match [from, to].map(|seat| seat.as_ref().map(words)) {
        [Some(from), Some(to)] => format!("{engine} from {from} to {to}"),
        [Some(from), None] => format!("{engine} out of {from}"),
        [None, to] => format!("{engine} into {}", to.unwrap_or_default()),
    }
}
