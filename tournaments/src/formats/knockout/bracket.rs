//! The tree of a knockout's matches, as far as the results have filled it in.

use std::collections::HashMap;

use serde::Serialize;

use crate::formats::line_up::LineUp;
use crate::formats::matches::Match;
use crate::formats::state::StageState;

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Bracket {
    /// The final is last. A lone entrant is champion after no rounds.
    pub rounds: Vec<BracketRound>,
    pub champion: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct BracketRound {
    /// Such as "round of 16" or "semi-final".
    pub name: String,
    /// From the top. The winners of two neighbours meet in the next round.
    pub matches: Vec<BracketMatch>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct BracketMatch {
    /// The upper and the lower line. One is `None` in a bye, or until its engine is known.
    pub engines: [Option<Contender>; 2],
    /// Those with a result.
    pub games: u32,
    pub winner: Option<String>,
    pub decided_by: Option<Decision>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Contender {
    /// From 1.
    pub seed: u32,
    pub name: String,
    /// In this match.
    pub points: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Decision {
    Points,
    /// By points, after further pairs of games.
    TieBreak,
    /// It stayed level, so the higher seed went on.
    Seed,
    /// One line or both will never have an engine.
    Bye,
}

/// One line of a match.
#[derive(Clone, Copy)]
enum Slot<'a> {
    Empty,
    Undecided,
    Engine { seed: u32, name: &'a str },
}

impl Bracket {
    /// `meet` gives the match between two engines, in a round of this number and name. It is called
    /// once for each match whose engines are known.
    pub(super) fn of<'a>(
        state: &StageState<'a>,
        seeds: &LineUp,
        mut meet: impl FnMut([&'a str; 2], u32, &str) -> Match<'a>,
    ) -> Bracket {
        let seeds: Vec<&str> = seeds.members().collect();
        let slot = |index: usize| match seeds.get(index).and_then(|name| state.field.get(name)) {
            Some(player) => Slot::Engine {
                seed: index as u32 + 1,
                name: player.name,
            },
            None => Slot::Empty,
        };
        let mut slots: Vec<Slot> = seed_order(seeds.len()).into_iter().map(slot).collect();
        let mut rounds = Vec::new();
        while slots.len() > 1 {
            let (number, name) = (rounds.len() as u32 + 1, round_name(slots.len()));
            let (matches, winners) = (slots.chunks(2))
                .map(|lines| {
                    decide(state, [lines[0], lines[1]], |pair| {
                        meet(pair, number, &name)
                    })
                })
                .unzip();
            rounds.push(BracketRound { name, matches });
            slots = winners;
        }
        Bracket {
            rounds,
            champion: slots[0].name().map(str::to_owned),
        }
    }

    /// Every match that is no bye, with its round.
    pub fn matches(&self) -> impl Iterator<Item = (&BracketRound, &BracketMatch)> {
        (self.rounds.iter())
            .flat_map(|round| round.matches.iter().map(move |played| (round, played)))
            .filter(|(_, played)| !played.is_bye())
    }

    /// "champion", or the name of the last round that the engine has got to.
    pub fn reached(&self, name: &str) -> Option<&str> {
        if self.champion.as_deref() == Some(name) {
            return Some("champion");
        }
        let mut rounds = self.rounds.iter();
        let last = rounds.rfind(|round| round.contenders().any(|engine| engine.name == name));
        Some(&last?.name)
    }

    /// The index of the round in which each beaten engine lost.
    pub(super) fn exits(&self) -> HashMap<&str, usize> {
        let rounds = self.rounds.iter().enumerate();
        let exits = rounds.flat_map(|(index, round)| {
            let losers = round.matches.iter().filter_map(BracketMatch::result);
            losers.map(move |[_, loser]| (loser.name.as_str(), index))
        });
        exits.collect()
    }

    pub(crate) fn rename(&mut self, new_name: impl Fn(&str) -> String) {
        let matches = self.rounds.iter_mut().flat_map(|round| &mut round.matches);
        let names = matches.flat_map(|played| {
            let engines = played.engines.iter_mut().flatten();
            (engines.map(|engine| &mut engine.name)).chain(&mut played.winner)
        });
        for name in names.chain(&mut self.champion) {
            *name = new_name(name);
        }
    }
}

impl BracketRound {
    fn contenders(&self) -> impl Iterator<Item = &Contender> {
        (self.matches.iter()).flat_map(|played| played.engines.iter().flatten())
    }
}

impl BracketMatch {
    pub fn is_bye(&self) -> bool {
        self.decided_by == Some(Decision::Bye)
    }

    /// The winner and the loser, once two engines have played it out.
    pub fn result(&self) -> Option<[&Contender; 2]> {
        let [Some(upper), Some(lower)] = &self.engines else {
            return None;
        };
        Some(if *self.winner.as_ref()? == upper.name {
            [upper, lower]
        } else {
            [lower, upper]
        })
    }
}

impl<'a> Slot<'a> {
    fn name(self) -> Option<&'a str> {
        match self {
            Slot::Engine { name, .. } => Some(name),
            Slot::Empty | Slot::Undecided => None,
        }
    }
}

/// The match between two lines, and what it sends on to the next round.
fn decide<'a>(
    state: &StageState,
    lines: [Slot<'a>; 2],
    meet: impl FnOnce([&'a str; 2]) -> Match<'a>,
) -> (BracketMatch, Slot<'a>) {
    let played = match lines.map(Slot::name) {
        [Some(upper), Some(lower)] => Some(meet([upper, lower])),
        _ => None,
    };
    let engines = lines.map(|line| match line {
        Slot::Engine { seed, name } => Some(Contender {
            seed,
            name: name.to_owned(),
            points: (played.as_ref()).map_or(0.0, |played| played.points(name, &state.scoring)),
        }),
        Slot::Empty | Slot::Undecided => None,
    });
    let (winner, decided_by) = match (lines, &played) {
        ([Slot::Empty, other] | [other, Slot::Empty], _) => (other, Some(Decision::Bye)),
        ([upper, lower], Some(played)) if played.is_over() => {
            let [upper_seed, lower_seed] = engines.each_ref().map(|line| Some(line.as_ref()?.seed));
            let is_extended = played.results.len() > state.stage.games as usize;
            let (upper_wins, decision) = match played.leader() {
                None => (upper_seed < lower_seed, Decision::Seed),
                leader if is_extended => (leader == upper.name(), Decision::TieBreak),
                leader => (leader == upper.name(), Decision::Points),
            };
            (if upper_wins { upper } else { lower }, Some(decision))
        }
        _ => (Slot::Undecided, None),
    };
    let decided = BracketMatch {
        engines,
        games: played.map_or(0, |played| played.counted().count() as u32),
        winner: winner.name().map(str::to_owned),
        decided_by,
    };
    (decided, winner)
}

/// The seeds, from 0, down the lines of the first round. Those past the last engine are byes.
///
/// The best meets the worst in every round if there is no upset: 0 7, 3 4, 1 6, 2 5.
pub(crate) fn seed_order(engines: usize) -> Vec<usize> {
    let mut order = vec![0];
    while order.len() < engines {
        let last = 2 * order.len() - 1;
        order = order.iter().flat_map(|&seed| [seed, last - seed]).collect();
    }
    order
}

/// For a round with this many lines: "final", "semi-final", "quarter-final", "round of 16".
fn round_name(lines: usize) -> String {
    match lines {
        2 => "final".to_owned(),
        4 => "semi-final".to_owned(),
        8 => "quarter-final".to_owned(),
        _ => format!("round of {lines}"),
    }
}
