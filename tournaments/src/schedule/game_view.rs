//! One game of the tournament as everything that reports it sees it: played, entered by hand or
//! still to come.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Deref;
use std::time::Duration;

use ecow::EcoString;
use referee_protocols::analysis::{After, Analysis};
use referee_protocols::{Answer, BySide, Lapse, Move, Outcome, Reply, Side, Symmetry, Verdict};
use referee_text::escape::printable;
use serde::Serialize;

use crate::journal::{Fixture, GameRecord, Ruling};
use crate::roster::Settings;

#[derive(Clone, Debug)]
pub struct GameView<'h> {
    pub fixture: FixtureRef<'h>,
    /// The name of its group, its division or its round of a knockout.
    pub group: Option<EcoString>,
    /// Its round of a Swiss or a knockout, from 1.
    pub round: Option<u32>,
    /// One of its engines is `manual`, so it waits for a ruling.
    pub is_by_hand: bool,
    /// How it was played, even if a ruling overrules that.
    pub record: Option<&'h GameRecord>,
    pub ruling: Option<&'h Ruling>,
    pub settings: &'h Settings,
}

/// Like a `Cow`, but no larger than its pointer when it borrows.
#[derive(Clone, Debug)]
pub enum FixtureRef<'h> {
    Borrowed(&'h Fixture),
    Owned(Box<Fixture>),
}

impl Deref for FixtureRef<'_> {
    type Target = Fixture;

    fn deref(&self) -> &Fixture {
        match self {
            FixtureRef::Borrowed(fixture) => fixture,
            FixtureRef::Owned(fixture) => fixture,
        }
    }
}

impl From<Fixture> for FixtureRef<'_> {
    fn from(fixture: Fixture) -> Self {
        FixtureRef::Owned(Box::new(fixture))
    }
}

/// A move that was replied, legal or not, on the referee's board.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct TimedMove {
    #[serde(rename = "move")]
    pub played: Move,
    pub side: Side,
    /// The time charged.
    pub ms: f64,
    pub cpu_ms: f64,
    pub wall_ms: f64,
}

/// A line of `referee games --json`.
#[derive(Debug, Serialize)]
pub struct GameSummary<'a> {
    id: &'a str,
    stage: u32,
    group: Option<&'a str>,
    round: Option<u32>,
    number: u32,
    first: &'a str,
    second: &'a str,
    manual: bool,
    result: Option<Outcome>,
    reason: Option<&'a str>,
    explanation: Option<String>,
    overruled: Option<Overruled<'a>>,
    remarks: Vec<NamedRemark<'a>>,
    starved: bool,
    symmetry: Symmetry,
    opening: &'a [Move],
    moves: Vec<TimedMove>,
    turning_point: Option<TurningPoint<'a>>,
}

#[derive(Debug, Serialize)]
struct TurningPoint<'a> {
    #[serde(rename = "move")]
    number: u32,
    engine: &'a str,
    played: &'a Move,
    better: &'a Move,
    /// Both that the move played loses, and that the better one does not.
    proven: bool,
    /// The first of those alone.
    loss_proven: bool,
    /// The most moves that the winner then needed, if they were counted.
    lost_within: Option<u32>,
}

#[derive(Debug, Serialize)]
struct Overruled<'a> {
    result: Outcome,
    reason: &'a str,
    explanation: String,
}

#[derive(Debug, Serialize)]
struct NamedRemark<'a> {
    engine: &'a str,
    kind: Lapse,
}

impl<'h> GameView<'h> {
    /// A game counts once it has one.
    pub fn result(&self) -> Option<Outcome> {
        self.ruling
            .map(|ruling| ruling.result)
            .or(self.verdict().map(|verdict| verdict.result))
    }

    pub fn reason(&self) -> Option<&'h str> {
        self.ruling
            .map(|_| "recorded")
            .or(self.verdict().map(|verdict| verdict.reason.as_str()))
    }

    /// The judge's verdict, unless it has been overruled.
    pub fn verdict(&self) -> Option<&'h Verdict> {
        self.record
            .filter(|_| self.ruling.is_none())
            .map(|record| &*record.verdict)
    }

    /// The judge's verdict, if it has been overruled.
    pub fn overruled(&self) -> Option<&'h Verdict> {
        self.record
            .filter(|_| self.ruling.is_some())
            .map(|record| &*record.verdict)
    }

    /// The reason for which `side` is at fault. An overruled game is nobody's fault.
    pub fn fault_of(&self, side: Side) -> Option<&'static str> {
        self.record
            .filter(|_| self.ruling.is_none())?
            .fault_of(side)
    }

    /// Whether load left an engine short of its core when the game was played.
    pub fn is_starved(&self) -> bool {
        self.record.is_some_and(GameRecord::is_starved)
    }

    /// The engines that could not start because the machine lacks a language or a package.
    pub fn unsupported(&self) -> impl Iterator<Item = &str> {
        let record = self.record.filter(|_| self.ruling.is_none());
        let exchanges = record
            .into_iter()
            .flat_map(|record| record.exchanges.read_answers());
        exchanges.filter(|exchange| matches!(&exchange.answer, Answer::Fault(fault) if fault.is_unsupported())).map(|exchange| self.fixture.names[exchange.side].as_str())
    }

    /// A sentence for each lapse that changed no result.
    pub fn remarks(&self) -> impl Iterator<Item = String> {
        let remarks = self
            .record
            .into_iter()
            .flat_map(|record| &record.verdict.remarks);
        remarks.map(|remark| {
            format!(
                "{} {}.",
                self.fixture.names[remark.side],
                remark.kind.describe()
            )
        })
    }

    /// The side that `name` plays, if it is in this game.
    pub fn side_of(&self, name: &str) -> Option<Side> {
        Side::BOTH
            .into_iter()
            .find(|&side| self.fixture.names[side] == name)
    }

    pub fn names<'a>(&'a self, names: &'a Names) -> BySide<&'a str> {
        self.fixture.names.as_ref().map(|name| names.of(name))
    }

    /// Why it has its result, in a sentence.
    pub fn explanation(&self, names: &Names) -> Option<String> {
        let Some(ruling) = self.ruling else {
            return self.verdict().map(|verdict| self.explain(verdict, names));
        };
        let result = match (ruling.result, ruling.result.winner()) {
            (_, Some(winner)) => format!("a win for {}", self.names(names)[winner]),
            (Outcome::Draw, _) => "a draw".to_owned(),
            _ => "a loss for both".to_owned(),
        };
        let instead = self
            .overruled()
            .map(|verdict| format!(", overruling {} ({})", verdict.result, verdict.reason));
        Some(format!(
            "The instructor recorded {result}{}{}",
            instead.unwrap_or_default(),
            because(&ruling.why, names)
        ))
    }

    /// Says that this record replaced an earlier one, and why, if it did.
    pub fn rerun_note(&self, names: &Names) -> Option<String> {
        let rerun = self.record?.rerun.as_ref()?;
        Some(format!(
            "The instructor had it played again{}",
            because(&rerun.why, names)
        ))
    }

    /// Tells a verdict on this game, such as one that was overruled.
    pub fn explain(&self, verdict: &Verdict, names: &Names) -> String {
        let withheld = (!names.are_real()).then(|| verdict.without_quotes());
        withheld.as_ref().unwrap_or(verdict).explain(
            &self.settings.rules,
            &self.settings.clocks,
            self.names(names),
        )
    }

    /// The opening's moves are not among them, nor is a reply that came too late or after the end.
    pub fn moves(&self) -> impl Iterator<Item = TimedMove> + use<'h> {
        let clocks = self.settings.clocks;
        self.record.into_iter().flat_map(move |record| {
            let mut used = BySide::<(u32, Duration)>::default();
            let in_time = (record.exchanges.read_answers().into_iter()).filter(move |exchange| {
                let (moves, spent) = used[exchange.side];
                used[exchange.side] = (moves + 1, spent + exchange.time());
                exchange.time() <= clocks.deadline(clocks.time_left(moves, spent))
            });
            let moves = in_time.filter_map(|exchange| {
                let Answer::Reply(Reply::Move { played, .. }) = &exchange.answer else {
                    return None;
                };
                let [ms, cpu_ms, wall_ms] =
                    [exchange.us, exchange.cpu_us, exchange.wall_us()].map(|us| us as f64 / 1e3);
                Some(TimedMove {
                    played: played.clone(),
                    side: exchange.side,
                    ms,
                    cpu_ms,
                    wall_ms,
                })
            });
            moves.take(
                (record.verdict.max_moves() as usize).saturating_sub(record.fixture.opening.len()),
            )
        })
    }

    /// Whether the record shows a legal move by `side`, even if a ruling has overruled it.
    pub(super) fn has_legal_move_by(&self, side: Side) -> bool {
        let Some(record) = self.record else {
            return false;
        };
        if !self.moves().any(|timed| timed.side == side) {
            return false;
        }
        // A record does not mark the illegal moves that nobody called, so the judge is asked.
        // If it cannot follow the game, the move is taken to be legal.
        let replayed = record.replay(self.settings).and_then(|mut replay| {
            while let Some(step) = replay.step()? {
                if (step.turn).is_some_and(|turn| turn.side == side && turn.is_legal) {
                    return Ok(true);
                }
            }
            Ok(false)
        });
        replayed.unwrap_or(true)
    }

    /// The same for games with the same opening, moves and result, whoever played them.
    pub(crate) fn fingerprint(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        (&self.fixture.opening, self.result()).hash(&mut hasher);
        match self.record {
            Some(_) => self
                .moves()
                .for_each(|timed| timed.played.hash(&mut hasher)),
            // The moves of a game by hand are not known, so each is taken to be new.
            None => self.fixture.id.hash(&mut hasher),
        }
        hasher.finish()
    }

    pub fn summary<'a>(&'a self, names: &'a Names) -> GameSummary<'a> {
        let shown = self.names(names);
        let remarks = self
            .record
            .iter()
            .flat_map(|record| &record.verdict.remarks);
        GameSummary {
            id: &self.fixture.id,
            stage: self.fixture.stage,
            group: self.group.as_deref(),
            round: self.round,
            number: self.fixture.number,
            first: shown.first,
            second: shown.second,
            manual: self.is_by_hand,
            result: self.result(),
            reason: self.reason(),
            explanation: self.explanation(names),
            overruled: self.overruled().map(|verdict| Overruled {
                result: verdict.result,
                reason: &verdict.reason,
                explanation: self.explain(verdict, names),
            }),
            remarks: remarks
                .map(|remark| NamedRemark {
                    engine: shown[remark.side],
                    kind: remark.kind,
                })
                .collect(),
            starved: self.is_starved(),
            symmetry: self.fixture.symmetry,
            opening: &self.fixture.opening,
            moves: self.moves().collect(),
            turning_point: None,
        }
    }
}

impl<'a> GameSummary<'a> {
    pub fn with_analysis(self, analysis: Option<&'a Analysis>) -> GameSummary<'a> {
        let turning_point = analysis.and_then(Analysis::turning_point).map(|point| {
            let loss = match &point.after {
                After::Lost(win) => Some(win),
                After::Estimated => None,
            };
            TurningPoint {
                number: point.choice.number,
                engine: BySide::new(self.first, self.second)[point.choice.side],
                played: &point.choice.played,
                better: &point.choice.better,
                proven: point.is_proven(),
                loss_proven: loss.is_some(),
                lost_within: loss.and_then(|win| win.within),
            }
        });
        GameSummary {
            turning_point,
            ..self
        }
    }
}

/// The end of a sentence that gives the instructor's reason, which may hold a name.
fn because(why: &str, names: &Names) -> String {
    if names.are_real() {
        format!(": {}.", printable(why.trim_end_matches('.')))
    } else {
        ".".to_owned()
    }
}

/// Sentences and tables are made on reading, so the same results can be told under either.
#[derive(Clone, Debug, Default)]
pub enum Names {
    #[default]
    Real,
    /// From name to alias. Whatever an engine or the instructor wrote is withheld too, as it may
    /// hold a name.
    Aliases(HashMap<String, String>),
}

impl Names {
    pub fn of<'a>(&'a self, name: &'a str) -> &'a str {
        match self {
            Names::Real => name,
            Names::Aliases(aliases) => aliases.get(name).map_or("unnamed", String::as_str),
        }
    }

    pub fn are_real(&self) -> bool {
        matches!(self, Names::Real)
    }
}
