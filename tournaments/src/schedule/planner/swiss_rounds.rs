//! A Swiss stage, round by round.

use std::collections::{BTreeSet, HashMap, HashSet};

use referee_text::words::count;

use super::{Planner, Step};
use crate::digest::Digest;
use crate::formats::{GroupTable, Ranker, Row, StageTable};
use crate::journal::{Group, LineUp};
use crate::schedule::entrants::Entrants;
use crate::schedule::fixtures::seeded_hash;
use crate::schedule::{is_playing, line_ups, swiss};

/// A Swiss stage so far.
#[derive(Default)]
struct Progress {
    field: BTreeSet<String>,
    rounds: u32,
    /// The stage's first game, among the tournament's.
    first_game: usize,
    /// The pairings and byes of the rounds so far.
    pairings: Vec<Group>,
}

impl<'h> Planner<'h> {
    pub(super) fn plan_swiss(
        &mut self,
        stage: Step<'h>,
        asked: Option<u32>,
        entrants: Option<Entrants>,
    ) -> Option<StageTable> {
        let mut progress = self.plan_first_round(stage, asked, entrants.as_ref())?;
        let mut is_finished = true;
        for round in 2..=progress.rounds {
            let step = Step {
                round: Some(round),
                ..stage
            };
            let is_ready = entrants.is_some() && self.are_all_played(progress.first_game);
            let wanted = is_ready.then(|| self.pair_round(step, &progress)).flatten();
            if let Some(line_up) = self.settle(step, self.standing(step).cloned(), wanted) {
                self.add_round(step, &line_up, &mut progress);
                continue;
            }
            if is_ready {
                let played = count(round - 1, "round");
                self.warn(format!(
                    "{stage} ends after {played}, as another would repeat a pairing or a bye"
                ));
            } else {
                let matches = progress.field.len() / 2 * (progress.rounds - round + 1) as usize;
                self.tournament.later_games += matches * stage.stage.games as usize;
                is_finished = false;
            }
            break;
        }
        self.warn_of_late_entrants(stage, &progress);
        let table = GroupTable {
            name: None,
            rows: self.rows(stage, &progress),
        };
        Some(stage.table(
            is_finished && self.are_all_played(progress.first_game),
            vec![table],
        ))
    }

    /// The first round fixes the field and the number of rounds. Late entrants join the next round to be paired.
    fn plan_first_round(
        &mut self,
        stage: Step<'h>,
        asked: Option<u32>,
        entrants: Option<&Entrants>,
    ) -> Option<Progress> {
        let step = Step {
            round: Some(1),
            ..stage
        };
        let mut progress = Progress {
            first_game: self.tournament.games.len(),
            ..Progress::default()
        };
        progress.field.extend(
            entrants
                .into_iter()
                .flat_map(Entrants::names)
                .map(str::to_owned),
        );
        let wanted = entrants.and_then(|entrants| {
            let is_pairable = progress.field.len() > 1;
            let paired = if is_pairable {
                self.pair_round(step, &progress)?
            } else {
                step.line_up(Vec::new(), Vec::new())
            };
            Some(LineUp {
                out: entrants.out.clone(),
                ..paired
            })
        });
        let line_up = self.settle(step, self.standing(step).cloned(), wanted)?;
        progress.field.retain(|name| !line_up.out.contains(name));
        progress.rounds = swiss::rounds(asked, line_up.members().count());
        self.add_round(step, &line_up, &mut progress);
        Some(progress)
    }

    fn add_round(&mut self, step: Step<'h>, line_up: &LineUp, progress: &mut Progress) {
        progress.field.extend(
            line_up
                .members()
                .filter(|name| is_playing(self.roster, name))
                .map(str::to_owned),
        );
        // An engine whose opponent has withdrawn is left alone, which is a bye.
        for pairing in line_ups::present(line_up, self.roster) {
            self.add_matches(step, &pairing);
            progress.pairings.push(pairing);
        }
    }

    fn warn_of_late_entrants(&mut self, stage: Step, progress: &Progress) {
        let mut seats: HashMap<&String, u32> = HashMap::new();
        progress
            .pairings
            .iter()
            .flat_map(|pairing| &pairing.members)
            .for_each(|name| *seats.entry(name).or_default() += 1);
        let paired = seats.values().copied().max().unwrap_or(0);
        for name in &progress.field {
            let missed = paired - seats.get(name).unwrap_or(&0);
            if missed > 0 {
                self.warn(format!(
                    "{name} entered {stage} late, and misses {}",
                    count(missed, "round")
                ));
            }
        }
    }

    fn rows(&self, step: Step, progress: &Progress) -> Vec<Row> {
        let field: Vec<String> = progress.field.iter().cloned().collect();
        let byes = progress
            .pairings
            .iter()
            .filter(|pairing| pairing.members.len() == 1);
        let byes: Vec<&str> = byes.map(|bye| bye.members[0].as_str()).collect();
        Ranker {
            roster: self.roster,
            stage: step.stage,
        }
        .rank(&field, &self.tournament.games[progress.first_game..], &byes)
    }

    fn pair_round(&self, step: Step, progress: &Progress) -> Option<LineUp> {
        let mut rows = self.rows(step, progress);
        rows.sort_by_cached_key(|row| {
            seeded_hash(self.roster.seed, &["swiss", &step.to_string(), &row.name])
        });
        rows.sort_by(|a, b| b.tally.points.total_cmp(&a.tally.points));

        // Pairing is slow, and is not done again while nothing that it rested on has changed.
        let scores = rows
            .iter()
            .map(|row| format!("{} {}", row.tally.points, row.name));
        let basis = Some(Digest::of(
            scores.chain(
                progress
                    .pairings
                    .iter()
                    .map(|pairing| pairing.members.join("\n")),
            ),
        ));
        if let Some(standing) = self
            .standing(step)
            .filter(|standing| standing.basis == basis)
        {
            return Some(standing.clone());
        }

        let order: HashMap<&str, usize> =
            rows.iter().map(|row| row.name.as_str()).zip(0..).collect();
        let pair_of = |pairing: &Group| {
            let [one, other] = [0, 1].map(|seat| {
                pairing
                    .members
                    .get(seat)
                    .map_or(rows.len(), |name| order[&**name])
            });
            (one.min(other), one.max(other))
        };
        let met: HashSet<swiss::Pair> = progress.pairings.iter().map(pair_of).collect();
        let scores: Vec<f64> = rows.iter().map(|row| row.tally.points).collect();
        let pairs = swiss::pair(&scores, &met, progress.rounds.saturating_sub(step.round?))?;

        let pairing = |(high, low): swiss::Pair| Group {
            name: None,
            members: [high, low]
                .into_iter()
                .filter_map(|index| Some(rows.get(index)?.name.clone()))
                .collect(),
        };
        Some(LineUp {
            basis,
            ..step.line_up(pairs.into_iter().map(pairing).collect(), Vec::new())
        })
    }
}
