//! A simulated class: a history that is driven as `referee run` drives one, with results from a
//! function.

use std::collections::BTreeSet;
use std::sync::Arc;

use proptest::test_runner::{Config, RngSeed};
use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;
use referee_protocols::{Answer, BySide, Outcome, ProtocolClient, Reply, Side, Tier};
use referee_tournaments::digest::Digest;
use referee_tournaments::journal::{Exchange, Fixture, GameRecord, History, Record, Ruling, Venue};
use referee_tournaments::roster::{Engine, Format, Roster, Settings, Stage};
use referee_tournaments::schedule::{Schedule, Tournament};
use referee_tournaments::standings::Standings;

pub(crate) const GROUPS: Format = Format::Groups { size: 4 };
pub(crate) const KNOCKOUT: Format = Format::Knockout { tie_break_pairs: 4 };
pub(crate) const SWISS: Format = Format::Swiss { rounds: None };

#[derive(Clone, Default)]
pub(crate) struct Class {
    pub(crate) history: History,
    pub(crate) records: Vec<Record>,
}

impl Class {
    pub(crate) fn new(roster: Roster) -> Class {
        let mut class = Class::default();
        class.add(Record::Roster(roster));
        class
    }

    /// Plays a whole tournament.
    pub(crate) fn after(roster: Roster, decide: impl Fn(&Fixture) -> Outcome) -> Class {
        let mut class = Class::new(roster);
        class.run(decide);
        class
    }

    pub(crate) fn add(&mut self, record: Record) {
        self.records.push(record.clone());
        self.history.add(record);
    }

    pub(crate) fn edited(&self, edit: impl FnOnce(&mut Roster)) -> Roster {
        let mut roster = self.history.roster().clone();
        edit(&mut roster);
        roster.engines.sort_by(|a, b| a.name.cmp(&b.name));
        roster
    }

    pub(crate) fn edit(&mut self, edit: impl FnOnce(&mut Roster)) {
        self.add(Record::Roster(self.edited(edit)));
    }

    pub(crate) fn run(&mut self, decide: impl Fn(&Fixture) -> Outcome) -> Vec<Fixture> {
        self.run_with(false, usize::MAX, |fixture, settings| {
            decided(fixture, settings, decide(fixture))
        })
    }

    pub(crate) fn regroup(&mut self, decide: impl Fn(&Fixture) -> Outcome) -> Vec<Fixture> {
        self.run_with(true, usize::MAX, |fixture, settings| {
            decided(fixture, settings, decide(fixture))
        })
    }

    /// Plays up to `most` games, and returns them.
    pub(crate) fn run_with(
        &mut self,
        regroup: bool,
        most: usize,
        play: impl Fn(&Fixture, &Settings) -> GameRecord,
    ) -> Vec<Fixture> {
        let mut played = Vec::new();
        loop {
            let schedule = Schedule::of(&self.history, regroup);
            schedule
                .line_ups
                .into_iter()
                .for_each(|line_up| self.add(Record::LineUp(line_up)));
            if schedule.playable.is_empty() || played.len() == most {
                return played;
            }
            for fixture in schedule.playable.into_iter().take(most - played.len()) {
                self.add(Record::Game(play(
                    &fixture,
                    &self.history.roster().settings,
                )));
                played.push(fixture);
            }
        }
    }

    pub(crate) fn rule(&mut self, fixture: Fixture, result: Outcome, why: &str) {
        self.add(Record::Ruling(Ruling {
            fixture,
            result,
            why: why.to_owned(),
            entered_at: 0,
            entered_by: None,
        }));
    }

    pub(crate) fn tournament(&self) -> Tournament<'_> {
        Tournament::of(&self.history)
    }

    pub(crate) fn schedule(&self) -> Schedule {
        Schedule::of(&self.history, false)
    }

    pub(crate) fn standings(&self) -> Standings {
        Standings::of(&self.tournament())
    }

    pub(crate) fn ranks(&self) -> Vec<(u32, String)> {
        self.standings()
            .entries
            .into_iter()
            .map(|entry| (entry.rank, entry.name))
            .collect()
    }

    /// The members of each group of a stage.
    pub(crate) fn groups(&self, stage: usize) -> Vec<BTreeSet<String>> {
        let groups = self.tournament().stages.swap_remove(stage - 1).groups;
        groups
            .into_iter()
            .map(|group| group.rows.into_iter().map(|row| row.name).collect())
            .collect()
    }
}

pub(crate) fn engine(name: &str) -> Engine {
    Engine {
        name: name.to_owned(),
        submission: Some(Digest::of([name])),
        ..Engine::default()
    }
}

pub(crate) fn engine_mut<'a>(roster: &'a mut Roster, name: &str) -> &'a mut Engine {
    roster
        .engines
        .iter_mut()
        .find(|engine| engine.name == name)
        .unwrap()
}

pub(crate) fn resubmit(roster: &mut Roster, name: &str) {
    engine_mut(roster, name).submission = Some(Digest::of([name, "again"]));
}

pub(crate) fn named(names: &[&str]) -> Roster {
    Roster::new("Test", names.iter().map(|name| engine(name)).collect())
}

/// Engines `e000`, `e001` and so on.
pub(crate) fn roster(engines: usize, seed: i64, formats: &[Format]) -> Roster {
    let engines = (0..engines)
        .map(|number| engine(&format!("e{number:03}")))
        .collect();
    let stages = formats
        .iter()
        .map(|&format| Stage {
            format,
            ..Stage::default()
        })
        .collect();
    Roster {
        seed,
        stages,
        ..Roster::new("Test", engines)
    }
}

/// The earlier name always wins.
pub(crate) fn by_name(fixture: &Fixture) -> Outcome {
    if fixture.names.first < fixture.names.second {
        Outcome::FirstWins
    } else {
        Outcome::SecondWins
    }
}

/// Any result, but always the same for the same game.
pub(crate) fn by_chance(fixture: &Fixture) -> Outcome {
    use Outcome::*;
    [
        FirstWins, FirstWins, FirstWins, SecondWins, SecondWins, Draw, Draw, BothLose,
    ][fixture.key().0 as usize % 8]
}

pub(crate) fn is_in(name: &str, fixture: &Fixture) -> bool {
    fixture.names.first == name || fixture.names.second == name
}

/// A record with this result and one legal move by each side, for tests that look at results alone.
pub(crate) fn decided(fixture: &Fixture, settings: &Settings, result: Outcome) -> GameRecord {
    let mut client = ProtocolClient::new(settings.rules.start().unwrap());
    client.open(&fixture.opening).unwrap();
    let mut next = || {
        client
            .play(client.position().legal_moves().swap_remove(0))
            .unwrap()
    };
    let answers = [next(), next(), Reply::Loss].map(Answer::from);
    let mut record = scripted(fixture, settings, answers);
    Arc::make_mut(&mut record.verdict).result = result;
    record
}

/// A true record of a game between engines that move at random.
pub(crate) fn played_out(fixture: &Fixture, settings: &Settings) -> GameRecord {
    let mut random = ChaCha8Rng::seed_from_u64(fixture.key().0);
    let mut keeper = ProtocolClient::new(settings.rules.start().unwrap());
    keeper.open(&fixture.opening).unwrap();
    let moves = std::iter::from_fn(|| {
        let played = keeper.position().legal_moves().choose(&mut random)?.clone();
        Some(keeper.play(played).unwrap())
    });
    scripted(
        fixture,
        settings,
        moves.chain([Reply::Loss]).map(Answer::from),
    )
}

pub(crate) fn replies(lines: &[&str]) -> Vec<Answer> {
    lines
        .iter()
        .map(|line| Reply::parse(line.as_bytes()).unwrap().into())
        .collect()
}

/// A true record of a game with these answers. The first player takes 2 ms over each, and the
/// second 5 ms.
pub(crate) fn scripted(
    fixture: &Fixture,
    settings: &Settings,
    answers: impl IntoIterator<Item = Answer>,
) -> GameRecord {
    let mut judge = fixture.judge(settings).unwrap();
    let mut exchanges = Vec::new();
    for answer in answers {
        let Some(prompt) = judge.prompt() else { break };
        let us = if prompt.side == Side::First {
            2000
        } else {
            5000
        };
        let exchange = Exchange {
            side: prompt.side,
            answer,
            us,
            cpu_us: us / 2,
            waited_us: 0,
            effect: None,
        };
        judge.hear(&exchange.answer, exchange.time()).unwrap();
        exchanges.push(exchange);
    }
    GameRecord {
        fixture: fixture.clone(),
        exchanges: exchanges.into(),
        verdict: judge.verdict().unwrap().clone().into(),
        players: BySide::default(),
        venue: Venue {
            host: "lab".to_owned(),
            cpu: "a processor".to_owned(),
            confinement: Tier::Full,
        }
        .into(),
        finished_at: 0,
        rerun: None,
    }
}

/// The same cases on every run. `PROPTEST_CASES` asks for more.
pub(crate) fn seeded(cases: u32) -> Config {
    let cases = std::env::var("PROPTEST_CASES")
        .ok()
        .and_then(|cases| cases.parse().ok())
        .unwrap_or(cases);
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}
