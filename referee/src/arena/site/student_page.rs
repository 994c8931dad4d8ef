//! A student's page, and the same as `status.json`.

use jiff::Timestamp;
use referee_report::arena::{Deadline, StudentPage, UploadLine};
use referee_text::units::time_left;
use serde_json::{Value, json};

use super::Site;
use super::ranking::{Ranking, rating};
use super::refusal::Result;
use super::routes::Viewer;
use crate::arena::course::Course;
use crate::arena::store::{Contents, GameId};
use crate::arena::student::{Choice, State, Student, Upload};
use crate::arena::wording;

/// So many of the latest uploads have their files and their check shown, and so does the entry.
const MAX_DETAILED: usize = 5;
/// So many are listed. `status.json` has all.
const MAX_LISTED: usize = 200;

impl Site {
    /// Its list of games starts at `from`, or else at the newest.
    pub(super) fn student_page(&self, viewer: &Viewer, from: Option<GameId>) -> Result<String> {
        let Viewer {
            student, roster, ..
        } = viewer;
        let (course, ranking) = (&roster.course, self.ranking(roster)?);
        let (rank, rating) = ranking.place(student.id);
        let (entry, is_entry_surprising) = describe_entry(course, student);
        let (games, older_games) = self.game_lines(viewer, from)?;
        let engine = course.engine_of(student.id);
        let mut uploads = self.upload_lines(viewer, &ranking)?;
        uploads.truncate(MAX_LISTED);
        let page = StudentPage {
            frame: &roster.frame,
            ladder: &ranking.ladder,
            root: if viewer.is_staff {
                "../../../../"
            } else {
                "../../"
            },
            is_for_staff: viewer.is_staff,
            name: engine.map_or(&student.name, |engine| {
                engine.full_name.as_ref().unwrap_or(&engine.name)
            }),
            alias: course.alias(student),
            deadline: deadline(viewer),
            rank,
            rating,
            entry,
            is_entry_surprising,
            has_chosen: student.chosen().is_some(),
            uploads,
            max_upload_bytes: course.roster.arena.upload_size,
            downloads: &roster.downloads.links,
            game_count: self.store.count_games(student.id, roster.conditions)?,
            games,
            older_games: older_games.map(|game| game.0),
            has_newer_games: from.is_some(),
        };
        Ok(page.to_string())
    }

    pub(super) fn status(&self, viewer: &Viewer) -> Result<Value> {
        let Viewer {
            student, roster, ..
        } = viewer;
        let ranking = self.ranking(roster)?;
        let lines = self.upload_lines(viewer, &ranking)?.into_iter();
        let upload = |(line, upload): (UploadLine, &Upload)| {
            json!({
                "number": line.number,
                "state": line.state,
                "hash": line.hash,
                "received_at": upload.received_at,
                "rating": line.rating.map(|rating| rating.elo),
                "steps": line.report.map(|report| report.steps),
            })
        };
        let (rank, rating) = ranking.place(student.id);
        Ok(json!({
            "uploads": lines.zip(student.uploads.iter().rev()).map(upload).collect::<Value>(),
            "entry": roster.course.entry(student).map(|upload| upload.number),
            "games": self.store.count_games(student.id, roster.conditions)?,
            "rank": rank,
            "rating": rating.map(|rating| rating.elo),
            "alias": roster.course.alias(student),
            "deadline": roster.course.deadline(student.id).map(|deadline| deadline.timestamp()),
        }))
    }

    /// The newest first.
    fn upload_lines(&self, viewer: &Viewer, ranking: &Ranking) -> Result<Vec<UploadLine>> {
        let Viewer {
            student, roster, ..
        } = viewer;
        let (entry, newest_first) = (roster.course.entry(student), student.uploads.iter().rev());
        let detailed = newest_first.clone().take(MAX_DETAILED).chain(entry);
        let mut details = self
            .store
            .upload_details(detailed.map(|upload| upload.id))?;
        let players = self.store.players_of(student.id)?;
        let line = |upload: &Upload| {
            let (contents, report) = (details.remove(&upload.id))
                .map(|details| (details.contents, details.report))
                .unzip();
            UploadLine {
                number: upload.number,
                time: roster.time(upload.received_at),
                day: wording::day(upload.received_at, &roster.zone),
                hash: upload.digest.to_string(),
                state: upload.state.name(),
                progress: progress(upload, ranking).map(str::to_owned),
                is_entry: entry.is_some_and(|entry| entry.id == upload.id),
                is_removed: upload.is_removed,
                rating: (players.get(&upload.id))
                    .and_then(|&player| rating(&ranking.status, player)),
                files: contents.as_ref().map(list_files),
                notes: contents.map(|contents| contents.notes).unwrap_or_default(),
                report: report.flatten(),
            }
        };
        Ok(newest_first.map(line).collect())
    }
}

fn progress(upload: &Upload, ranking: &Ranking) -> Option<&'static str> {
    if upload.state != State::Waiting || upload.is_removed {
        None
    } else if upload.trouble.is_some() {
        Some(
            "The arena's machine could not check it yet. That is not your fault: it counts as handed in, and the staff can see why.",
        )
    } else if ranking.status.checking.contains(&upload.id) {
        Some("It is being checked.")
    } else {
        Some("It counts as handed in, and waits for its check.")
    }
}

fn list_files(Contents { names, files, .. }: &Contents) -> String {
    match files.saturating_sub(names.len()) {
        0 => names.join(", "),
        more => format!("{} and {more} more", names.join(", ")),
    }
}

fn deadline(
    Viewer {
        student, roster, ..
    }: &Viewer,
) -> Option<Deadline> {
    let own = roster.course.deadline(student.id)?;
    let left = own.timestamp().duration_since(Timestamp::now());
    Some(Deadline {
        time: roster.time(own.timestamp()),
        left: left.try_into().ok().map(time_left),
        is_extension: Some(own) != roster.course.roster.arena.deadline.as_ref(),
    })
}

/// What the tournament will play, and whether the student may not expect that.
fn describe_entry(course: &Course, student: &Student) -> (String, bool) {
    if (course.engine_of(student.id)).is_some_and(|engine| engine.excused) {
        let words = "You are excused from the tournament, so your uploads only practise.";
        return (words.to_owned(), true);
    }
    let latest = student.kept().find(|upload| upload.state != State::Waiting);
    let Some(entry) = course.entry(student) else {
        let words = match (course.has_path(student.id), student.choice) {
            (false, _) => "You have handed in nothing yet.",
            (true, Choice::RosterPath) => {
                "The staff have set your entry to a program that they have of yours."
            }
            (true, _) => {
                "Your entry is a program that the staff have of yours. An upload that passes takes its place."
            }
        };
        return (words.to_owned(), latest.is_some());
    };
    let is_latest = latest.is_none_or(|latest| latest.id == entry.id);
    let why = match entry.state {
        State::Failed if student.chosen().is_some() => {
            "which was chosen, although it fails its check. A new upload does not replace it"
        }
        _ if student.chosen().is_some() => "which was chosen. A new upload does not replace it",
        State::Passed if is_latest => "the last that passed its check",
        State::Passed => "since your later ones failed their check",
        State::Waiting => "which waits for its check",
        State::Failed if entry.ever_passed => {
            "which passed before the rules changed, and fails now"
        }
        State::Failed => "since none has passed its check. It would be played as it is",
    };
    let words = format!("Your entry is upload {}, {why}.", entry.number);
    (
        words,
        entry.state == State::Failed || entry.state == State::Passed && !is_latest,
    )
}
