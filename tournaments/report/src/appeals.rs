//! What a student's own file holds for an appeal: the grade, the rulings and the staff's programs.

use referee_text::escape::printable;
use referee_tournaments::grades::Grades;
use referee_tournaments::schedule::GameView;
use serde::Serialize;

use crate::{Reader, Report};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Appeal<'a> {
    grade: Option<ShownGrade<'a>>,
    rulings: Vec<ShownRuling<'a>>,
    /// The baselines that it met.
    staff: Vec<Staff<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ShownGrade<'a> {
    points: f64,
    out_of: f64,
    /// Games remain to be played.
    provisional: bool,
    explanation: &'a str,
}

#[derive(Serialize)]
struct ShownRuling<'a> {
    id: &'a str,
    sentence: String,
}

#[derive(Serialize)]
struct Staff<'a> {
    alias: &'a str,
    /// Only for one that a threshold names, since the grade's explanation does so too.
    name: Option<&'a str>,
}

impl Report<'_> {
    /// For the student whose real name is `name`.
    pub(super) fn appeal<'a>(&'a self, name: &str, grades: Option<&'a Grades>) -> Appeal<'a> {
        let (alias, roster) = (self.aliases.of(name), self.tournament.roster);
        let grade = grades.and_then(|grades| {
            let grade = grades.students.iter().find(|grade| grade.name == name)?;
            Some(ShownGrade {
                points: grade.points?,
                out_of: grades.full_marks,
                provisional: !self.tournament.is_complete,
                explanation: &grade.explanation,
            })
        });
        let rulings = self.games_of(alias).filter_map(|game| {
            let what = match game.ruling {
                Some(_) => game.explanation(&self.redaction),
                None => game.rerun_note(&self.redaction),
            }?;
            let reason = self.reason_for_student(game, Reader::Student(alias))?;
            Some(ShownRuling {
                id: &game.fixture.id,
                sentence: format!("{} {reason}", printable(&what)),
            })
        });
        let thresholds = &roster.grading.thresholds;
        let staff = (roster.engines.iter())
            .filter(|engine| engine.baseline)
            .map(|engine| Staff {
                alias: self.aliases.of(&engine.name),
                name: Some(&*engine.name)
                    .filter(|&name| thresholds.iter().any(|step| step.against == name)),
            })
            .filter(|staff| {
                self.games_of(alias)
                    .any(|game| game.side_of(staff.alias).is_some())
            });
        Appeal {
            grade,
            rulings: rulings.collect(),
            staff: staff.collect(),
        }
    }

    /// Why the instructor ruled on a game or had it played again, if `reader` is a student who
    /// played it.
    pub(super) fn reason_for_student(&self, game: &GameView, reader: Reader) -> Option<String> {
        matches!(reader, Reader::Student(alias) if game.side_of(alias).is_some()).then_some(())?;
        let why = match game.ruling {
            Some(ruling) => &ruling.why,
            None => &game.record?.rerun.as_ref()?.why,
        };
        let why = self.with_names_replaced(why.trim_end_matches('.'));
        Some(format!("The reason: {}.", printable(&why)))
    }

    /// Puts its alias for each engine's name that stands in `text` as whole words, in any letter
    /// case.
    fn with_names_replaced(&self, text: &str) -> String {
        let engines = &self.tournament.roster.engines;
        let mut replaced = String::new();
        let mut rest = text;
        while let Some(next) = rest.chars().next() {
            let is_inside_word = replaced.ends_with(char::is_alphanumeric);
            let named = (engines.iter())
                .filter(|engine| !is_inside_word && starts_with_name(rest, &engine.name))
                .max_by_key(|engine| engine.name.len());
            match named {
                Some(engine) => replaced.push_str(self.aliases.of(&engine.name)),
                None => replaced.push(next),
            }
            rest = &rest[named.map_or(next.len_utf8(), |engine| engine.name.len())..];
        }
        replaced
    }
}

fn starts_with_name(text: &str, name: &str) -> bool {
    text.split_at_checked(name.len())
        .is_some_and(|(start, after)| {
            !name.is_empty()
                && !after.starts_with(char::is_alphanumeric)
                && start.to_lowercase() == name.to_lowercase()
        })
}
