//! The games of a group, each joined to the record and the ruling that count for it.

use referee_protocols::Symmetry;

use super::{Planner, Step};
use crate::journal::Group;
use crate::roster::{Engine, Format};
use crate::schedule::GameView;
use crate::schedule::fixtures::Match;

impl<'h> Planner<'h> {
    /// Everyone in the group meets everyone else; in a gauntlet, only students meet baselines.
    pub(super) fn add_matches(&mut self, step: Step<'h>, group: &Group) {
        let engines: Vec<&Engine> = group
            .members
            .iter()
            .filter_map(|name| self.roster.engine(name))
            .collect();
        for (index, one) in engines.iter().enumerate() {
            for other in &engines[index + 1..] {
                if step.stage.format != Format::Gauntlet || one.baseline != other.baseline {
                    self.add_match(step, group, [one, other]);
                }
            }
        }
    }

    fn add_match(&mut self, step: Step<'h>, group: &Group, [one, other]: [&Engine; 2]) {
        let settings = &self.roster.settings;
        let pairing = Match::new(self.roster.seed, step.number, &one.name, &other.name);
        let is_by_hand = one.manual || other.manual;
        let has_symmetries = step.stage.symmetries && !is_by_hand;
        let has_openings = step.stage.openings && one.openings && other.openings;
        let mut symmetries = has_symmetries
            .then(|| pairing.symmetries(&settings.rules))
            .into_iter()
            .flatten();
        let mut openings = has_openings
            .then(|| pairing.openings(&settings.rules))
            .into_iter()
            .flatten();

        let mut variety = (Symmetry::None, Vec::new());
        for number in 1..=step.stage.games {
            if number % 2 == 1 {
                variety = (
                    symmetries.next().unwrap_or_default(),
                    openings.next().unwrap_or_default(),
                );
            }
            let mut fixture = pairing.fixture(number, self.settings, |name| self.versions[name]);
            let (record, ruling) = self.history.counting(fixture.key());
            // An engine is made manual because its program could not play, so what that program did no longer counts.
            let record = record.filter(|record| !is_by_hand || record.rerun.is_some());
            (fixture.symmetry, fixture.opening) = match record {
                Some(record) => (record.fixture.symmetry, record.fixture.opening.clone()),
                None => variety.clone(),
            };
            let (group, round) = (group.name.clone(), step.round);
            self.tournament.games.push(GameView {
                fixture,
                group,
                round,
                is_by_hand,
                record,
                ruling,
                settings,
            });
        }
    }
}
