//! The roster as the formats see it.

use super::{Engine, GradeBy, Roster};
use crate::formats::{Field, Player, estimate};

impl Roster {
    /// The engines that take part, in order of name.
    pub fn playing(&self) -> impl Iterator<Item = &Engine> {
        self.engines.iter().filter(|engine| engine.plays())
    }

    /// Whether it has students, and every one who is not excused has handed in nothing.
    pub fn is_everyone_missing(&self) -> bool {
        let students = || self.engines.iter().filter(|engine| !engine.baseline);
        students().any(|engine| engine.missing) && !students().any(Engine::plays)
    }

    /// How many games the whole tournament has. Ties for a place may add some.
    pub fn estimated_games(&self) -> usize {
        estimate::games(&self.field(), None, &self.stages)
    }

    /// How many of the stages count for grades. A knockout at the end has too few games to add
    /// anything but luck, so it counts only if the roster asks for grades by rank, or has no other
    /// kind of stage.
    pub fn graded_stages(&self) -> usize {
        let last = (self.stages.iter()).rposition(|stage| !stage.format.is_knockout());
        match last {
            Some(last) if self.grading.by != Some(GradeBy::Rank) => last + 1,
            _ => self.stages.len(),
        }
    }

    pub(crate) fn field(&self) -> Field<'_> {
        field_of(&self.engines)
    }
}

pub(super) fn field_of(engines: &[Engine]) -> Field<'_> {
    field_with(engines, Engine::plays)
}

pub(super) fn field_with(engines: &[Engine], plays: impl Fn(&Engine) -> bool) -> Field<'_> {
    let playing = engines.iter().filter(|engine| plays(engine));
    Field::new(playing.map(|engine| Player {
        name: &engine.name,
        baseline: engine.baseline,
        group: engine.group.as_deref(),
    }))
}
