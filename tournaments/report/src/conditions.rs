//! The rules, limits, machines and confinement under which the games were played.

use std::collections::BTreeMap;

use referee_protocols::{Clocks, Tier};
use referee_text::escape::printable;
use referee_text::units::{exact_time, size};
use referee_text::words::count;
use referee_tournaments::formats::swiss_rounds;
use referee_tournaments::roster::{Format, Settings, Stage};

use crate::{Reader, Report, wording};

pub(super) struct Conditions {
    pub(super) rules: Vec<String>,
    /// Each under its heading.
    pub(super) lists: Vec<(&'static str, Terms)>,
}

/// Terms and their values.
type Terms = Vec<(String, String)>;

impl Conditions {
    /// Before any game: the rules and limits alone.
    pub(super) fn of_class(settings: &Settings) -> Conditions {
        let lists = [("Limits", limits(settings)), ("Options", options(settings))];
        Conditions::new(settings, lists)
    }

    fn new(
        settings: &Settings,
        lists: impl IntoIterator<Item = (&'static str, Terms)>,
    ) -> Conditions {
        let lists = lists.into_iter().filter(|(_, terms)| !terms.is_empty());
        Conditions {
            rules: settings.rules.text(),
            lists: lists.collect(),
        }
    }
}

impl Report<'_> {
    pub(super) fn conditions(&self) -> Conditions {
        let settings = &self.tournament.roster.settings;
        let lists = [
            ("Limits", limits(settings)),
            ("Format", self.format()),
            ("Options", options(settings)),
            ("Machines", self.machines()),
            ("Confinement", self.confinement()),
        ];
        Conditions::new(settings, lists)
    }

    fn format(&self) -> Terms {
        let roster = self.tournament.roster;
        let stages = (1..).zip(&roster.stages).map(|(number, stage): (u32, _)| {
            (
                format!("Stage {number}"),
                self.describe_stage(number, stage),
            )
        });
        let [win, draw, loss] =
            [roster.scoring.win, roster.scoring.draw, roster.scoring.loss].map(wording::points);
        stages
            .chain([(
                "Points".to_owned(),
                format!("{win} for a win, {draw} for a draw, {loss} for a loss"),
            )])
            .collect()
    }

    fn describe_stage(&self, number: u32, stage: &Stage) -> String {
        let size = match stage.format {
            Format::Groups { size } => format!(" of about {size}"),
            _ => String::new(),
        };
        let parts = [
            Some(format!("{}{size}", wording::format_title(stage.format))),
            self.describe_rounds(number, stage),
            Some(format!("{} a match", count(stage.games, "game"))),
            match stage.format {
                Format::Knockout { tie_break_pairs } => Some(describe_tie_break(tie_break_pairs)),
                _ => None,
            },
            (stage.opponents).map(|opponents| format!("{} each", count(opponents, "opponent"))),
            (stage.advance).map(|places| format!("for the best {}", count(places, "place"))),
            stage.symmetries.then(|| "with turned boards".to_owned()),
            stage.openings.then(|| "from openings".to_owned()),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
    }

    fn describe_rounds(&self, number: u32, stage: &Stage) -> Option<String> {
        let Format::Swiss { rounds: asked } = stage.format else {
            return None;
        };
        let table = self.standings.stages.get(number as usize - 1);
        let rounds = match table {
            Some(table) if table.complete => self.last_round(number),
            Some(table) => Some(swiss_rounds(asked, table.places().count())),
            None => asked,
        };
        Some(match rounds {
            Some(rounds) => count(rounds, "round"),
            None => "enough rounds to leave one leader".to_owned(),
        })
    }

    /// A host's name may be a person's, so the public sees only the processors.
    fn machines(&self) -> Terms {
        let shows_hosts = self.reader() == Reader::Instructor;
        let venues = self
            .tournament
            .games
            .iter()
            .filter_map(|game| Some(&game.record?.venue));
        let machines = tally(venues.map(|venue| (shows_hosts.then_some(&venue.host), &venue.cpu)));
        let name = |host: Option<&String>, cpu: &String| {
            host.map_or(cpu.clone(), |host| format!("{host}: {cpu}"))
        };
        machines
            .map(|((host, cpu), games)| (printable(&name(host, cpu)).into_owned(), games))
            .collect()
    }

    fn confinement(&self) -> Terms {
        let tiers = tally(
            self.tournament
                .games
                .iter()
                .filter_map(|game| Some(game.record?.venue.confinement)),
        );
        tiers
            .map(|(tier, games)| {
                (
                    tier.name().to_owned(),
                    format!("{games}. {}", describe_tier(tier)),
                )
            })
            .collect()
    }
}

fn options(settings: &Settings) -> Terms {
    let values = settings.rules.values().into_iter();
    values.map(|(key, value)| (key.to_owned(), value)).collect()
}

fn limits(settings: &Settings) -> Terms {
    let limits = settings.limits;
    let terms = [
        ("Memory", size(limits.memory)),
        ("Processes and threads", limits.processes.to_string()),
        ("Files", size(limits.disk)),
    ];
    let terms = terms.map(|(term, value)| (term.to_owned(), value));
    times(settings.clocks).into_iter().chain(terms).collect()
}

pub(super) fn times(clocks: Clocks) -> Terms {
    let limits = clocks.limits().into_iter();
    limits
        .map(|limit| (limit.title.to_owned(), exact_time(limit.time)))
        .collect()
}

fn describe_tie_break(pairs: u32) -> String {
    match pairs {
        0 => "the higher seed if level".to_owned(),
        _ => format!("if level up to {} more and then the higher seed", pairs * 2),
    }
}

/// In how many games each thing comes up.
fn tally<T: Ord>(things: impl Iterator<Item = T>) -> impl Iterator<Item = (T, String)> {
    let mut games: BTreeMap<T, usize> = BTreeMap::new();
    things.for_each(|thing| *games.entry(thing).or_default() += 1);
    games
        .into_iter()
        .map(|(thing, games)| (thing, count(games, "game")))
}

fn describe_tier(tier: Tier) -> &'static str {
    match tier {
        Tier::Full => {
            "Each engine saw only its own files and the system's programs, and had no network."
        }
        Tier::NoNamespaces => {
            "Engines were kept from each other's files and the network, but shared the machine's view."
        }
        Tier::Basic => {
            "Engines were timed and limited, but could read and write what the instructor can."
        }
        Tier::Off => "Engines were trusted: they were not confined, frozen, pinned or limited.",
    }
}
