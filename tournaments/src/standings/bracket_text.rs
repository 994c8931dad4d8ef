//! A knockout's matches in words.

use referee_text::document::{Block, Table};
use referee_text::words::{capitalised, count};

use super::Standings;
use crate::formats::{Bracket, BracketMatch, BracketRound, Contender, Decision};

impl Standings {
    /// What a reader should know about the knockouts, if there are any.
    pub(super) fn knockout_notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        if self.stages.first().is_some_and(|it| it.bracket.is_some()) {
            notes.push(
                "The knockout is the first stage, so its seeds were drawn by lot, and engines that \
                 went out in the same round share a rank."
                    .to_owned(),
            );
        }
        if self.stages.iter().skip(1).any(|it| it.bracket.is_some()) {
            notes.push(
                "In a knockout, ranks go by the round reached, and then by the place in the stage \
                 before."
                    .to_owned(),
            );
        }
        let by_seed = self.decided_by_seed().map(|(round, [winner, loser])| {
            format!("{} over {} in the {}", winner.name, loser.name, round.name)
        });
        let by_seed: Vec<String> = by_seed.collect();
        if !by_seed.is_empty() {
            notes.push(format!(
                "Where a match stayed level, the higher seed went on: {}.",
                by_seed.join("; ")
            ));
        }
        notes
    }

    /// The winner and the loser of each match that stayed level.
    pub(super) fn decided_by_seed(&self) -> impl Iterator<Item = (&BracketRound, [&Contender; 2])> {
        let brackets = self.stages.iter().flat_map(|stage| &stage.bracket);
        (brackets.flat_map(Bracket::matches))
            .filter(|(_, played)| played.decided_by == Some(Decision::Seed))
            .filter_map(|(round, played)| Some((round, played.result()?)))
    }
}

/// A row for each match of stage `number`.
pub(super) fn blocks(number: u32, bracket: &Bracket) -> [Block; 2] {
    let heading = Block::Heading(format!("Stage {number}, knockout"));
    if bracket.matches().next().is_none() {
        let words = "It has fewer than two engines, and so no match.";
        return [heading, Block::Paragraph(words.to_owned())];
    }
    let matches = || bracket.matches().map(|(_, played)| played);
    let line = |line: usize| {
        matches().map(move |played| match &played.engines[line] {
            Some(engine) => format!("{} (seed {})", engine.name, engine.seed),
            None => "?".to_owned(),
        })
    };
    let score = |played: &BracketMatch| match &played.engines {
        [Some(upper), Some(lower)] if played.games > 0 => {
            format!("{}-{}", upper.points, lower.points)
        }
        _ => String::new(),
    };
    let rounds = bracket.matches().map(|(round, _)| capitalised(&round.name));
    let table = Table::default()
        .left("Round", rounds)
        .left("Engine", line(0))
        .left("Score", matches().map(score))
        .left("Opponent", line(1))
        .left("Winner", matches().map(winner));
    [heading, Block::Table(table)]
}

fn winner(played: &BracketMatch) -> String {
    let name = played.winner.as_deref().unwrap_or_default();
    match played.decided_by {
        Some(Decision::Seed) => format!("{name}, as the higher seed"),
        Some(Decision::TieBreak) => format!("{name}, after {}", count(played.games, "game")),
        _ => name.to_owned(),
    }
}
