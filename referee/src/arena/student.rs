//! A student and their uploads: which one is the entry, which to check, and which may be deleted.

use std::collections::HashSet;

use jiff::Timestamp;
use referee_tournaments::digest::Digest;
use referee_tournaments::roster::Engine;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct StudentId(pub(crate) i64);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct UploadId(pub(crate) i64);

/// Or a team.
#[derive(Clone)]
pub(crate) struct Student {
    pub(crate) id: StudentId,
    /// As the roster last had it.
    pub(crate) name: String,
    pub(crate) full_name: Option<String>,
    pub(crate) ids: Vec<String>,
    /// Drawn at random. One in the roster takes its place.
    pub(crate) alias: String,
    /// None once it is revoked.
    pub(crate) token: Option<String>,
    pub(crate) choice: Choice,
    /// The oldest first.
    pub(crate) uploads: Vec<Upload>,
}

#[derive(Clone, Debug)]
pub(crate) struct Upload {
    pub(crate) id: UploadId,
    pub(crate) student: StudentId,
    /// From 1, for each student.
    pub(crate) number: u32,
    /// When it began to arrive.
    pub(crate) received_at: Timestamp,
    /// Of its files, as a results folder names them.
    pub(crate) digest: Digest,
    /// On disk.
    pub(crate) bytes: u64,
    /// Its files were deleted to make room.
    pub(crate) is_removed: bool,
    pub(crate) state: State,
    /// If only before the game or the limits changed.
    pub(crate) ever_passed: bool,
    pub(crate) checked_under: Option<Digest>,
    /// Why the machine could not check it. It is for staff.
    pub(crate) trouble: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum State {
    Waiting,
    Passed,
    Failed,
}

/// What the student or the staff asked the entry to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Choice {
    LastPassed,
    /// By its number.
    Upload(u32),
    RosterPath,
}

impl State {
    pub(crate) fn name(self) -> &'static str {
        match self {
            State::Waiting => "waiting",
            State::Passed => "passed",
            State::Failed => "failed",
        }
    }
}

impl Student {
    /// Those that still have their files, the newest first.
    pub(crate) fn kept(&self) -> impl Iterator<Item = &Upload> + Clone {
        self.uploads
            .iter()
            .rev()
            .filter(|upload| !upload.is_removed)
    }

    pub(crate) fn newest_passed(&self) -> Option<&Upload> {
        self.kept().find(|upload| upload.state == State::Passed)
    }

    pub(crate) fn chosen(&self) -> Option<&Upload> {
        self.kept()
            .find(|upload| self.choice == Choice::Upload(upload.number))
    }

    /// The upload that `run` plays. None leaves the roster's engine as it is, and `has_path` says
    /// whether that has a program.
    ///
    /// A program that fails its check may still win games, so it is better than none.
    pub(crate) fn entry(&self, has_path: bool) -> Option<&Upload> {
        if has_path && self.choice == Choice::RosterPath {
            return None;
        }
        (self.chosen())
            .or_else(|| self.newest_passed())
            .or_else(|| self.kept().find(|upload| upload.ever_passed))
            .or_else(|| self.kept().next().filter(|_| !has_path))
    }

    /// The uploads whose checks may still change the entry, the newest first.
    pub(super) fn undecided(&self, has_path: bool) -> impl Iterator<Item = &Upload> {
        let is_chosen = self.chosen().is_some() || has_path && self.choice == Choice::RosterPath;
        self.kept()
            .take_while(move |upload| !is_chosen && upload.state != State::Passed)
            .filter(|upload| upload.state == State::Waiting)
    }

    /// The next upload to check again, if `conditions` are not those that decided the entry.
    pub(super) fn outdated(&self, conditions: Digest) -> Option<&Upload> {
        let is_outdated = |upload: &&Upload| {
            upload.state != State::Waiting && upload.checked_under != Some(conditions)
        };
        let first_not_failed =
            (self.kept()).find(|upload| upload.state != State::Failed || is_outdated(upload));
        [self.chosen(), first_not_failed]
            .into_iter()
            .flatten()
            .find(is_outdated)
    }

    /// The oldest uploads that must go for `bytes` more to fit in `quota`. None if too little may
    /// go: the entry stays, and so does an upload that may become it.
    pub(super) fn room_for(&self, bytes: u64, quota: u64) -> Option<Vec<UploadId>> {
        let needed = self.entry(false).into_iter().chain(self.undecided(false));
        let needed: HashSet<UploadId> = needed.map(|upload| upload.id).collect();
        let mut spare: Vec<&Upload> = (self.kept())
            .filter(|upload| !needed.contains(&upload.id))
            .collect();
        spare.sort_by_key(|upload| (upload.state != State::Failed, upload.number));
        let mut spare = spare.into_iter();
        let mut used = bytes + self.kept().map(|upload| upload.bytes).sum::<u64>();
        let mut removed = Vec::new();
        while used > quota {
            let upload = spare.next()?;
            used -= upload.bytes;
            removed.push(upload.id);
        }
        Some(removed)
    }
}

/// Which of the `known` students each engine is, if any. A gradebook id outlasts a change of name,
/// and a name outlasts a corrected id.
pub(super) fn identify<'a>(engines: &[&Engine], known: &'a [Student]) -> Vec<Option<&'a Student>> {
    fn shares_id(engine: &Engine, student: &Student) -> bool {
        engine.ids.iter().any(|id| student.ids.contains(id))
    }
    fn is_namesake(engine: &Engine, student: &Student) -> bool {
        let full_names = engine.full_name.as_ref().zip(student.full_name.as_ref());
        !engine.ids.is_empty()
            && !student.ids.is_empty()
            && full_names.is_some_and(|(one, other)| one != other)
    }
    let tests: [fn(&Engine, &Student) -> bool; 5] = [
        |engine, student| engine.name == student.name && shares_id(engine, student),
        // Ids that slipped by a row must not give each student a neighbour's link.
        |engine, student| engine.name == student.name && !is_namesake(engine, student),
        |engine, student| engine.ids == student.ids && shares_id(engine, student),
        |engine, student| shares_id(engine, student),
        |engine, student| {
            engine.name.to_lowercase() == student.name.to_lowercase()
                && !is_namesake(engine, student)
        },
    ];
    let mut found = vec![None; engines.len()];
    let mut unclaimed: Vec<&Student> = known.iter().collect();
    for is_same in tests {
        for (engine, slot) in engines
            .iter()
            .zip(&mut found)
            .filter(|(_, slot)| slot.is_none())
        {
            let index = unclaimed
                .iter()
                .rposition(|student| is_same(engine, student));
            *slot = index.map(|index| unclaimed.remove(index));
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    const NOW: Digest = Digest(1);

    /// One letter for each upload of 10 bytes: waiting, passed, failed, or `e` for one that passed
    /// earlier and fails now. A capital was checked under other conditions.
    fn student(uploads: &str, choice: Choice) -> Student {
        let upload = |(number, letter): (u32, char)| Upload {
            id: UploadId(number.into()),
            student: StudentId(1),
            number,
            received_at: Timestamp::UNIX_EPOCH,
            digest: Digest(0),
            bytes: 10,
            is_removed: false,
            state: match letter.to_ascii_lowercase() {
                'w' => State::Waiting,
                'p' => State::Passed,
                _ => State::Failed,
            },
            ever_passed: "pPe".contains(letter),
            checked_under: Some(if letter.is_lowercase() {
                NOW
            } else {
                Digest(0)
            }),
            trouble: None,
        };
        Student {
            id: StudentId(1),
            name: String::new(),
            full_name: None,
            ids: Vec::new(),
            alias: String::new(),
            token: None,
            choice,
            uploads: (1..).zip(uploads.chars()).map(upload).collect(),
        }
    }

    #[test]
    fn the_entry_is_the_choice_or_the_best_that_there_is() {
        let entry =
            |uploads, choice, has_path| Some(student(uploads, choice).entry(has_path)?.number);
        assert_eq!(entry("ppfw", Choice::LastPassed, true), Some(2));
        assert_eq!(entry("ppf", Choice::Upload(3), false), Some(3));
        assert_eq!(entry("pe", Choice::LastPassed, false), Some(1));
        assert_eq!(entry("eef", Choice::LastPassed, true), Some(2));
        assert_eq!(entry("ff", Choice::LastPassed, false), Some(2));
        assert_eq!(entry("ff", Choice::LastPassed, true), None);
        assert_eq!(entry("p", Choice::RosterPath, true), None);
        assert_eq!(entry("p", Choice::RosterPath, false), Some(1));
        assert_eq!(entry("", Choice::LastPassed, false), None);
    }

    #[test]
    fn only_uploads_after_the_last_pass_are_undecided() {
        let undecided = |choice| {
            let student = student("wpwfw", choice);
            student
                .undecided(false)
                .map(|upload| upload.number)
                .collect::<Vec<_>>()
        };
        assert_eq!(undecided(Choice::LastPassed), [5, 3]);
        assert_eq!(undecided(Choice::Upload(2)), [0; 0]);
    }

    #[test]
    fn new_conditions_check_uploads_again_until_one_passes() {
        let outdated = |uploads, choice| Some(student(uploads, choice).outdated(NOW)?.number);
        assert_eq!(outdated("PPF", Choice::LastPassed), Some(3));
        assert_eq!(outdated("PPf", Choice::LastPassed), Some(2));
        assert_eq!(outdated("Ppf", Choice::LastPassed), None);
        assert_eq!(outdated("Pw", Choice::LastPassed), None);
        assert_eq!(outdated("Ppf", Choice::Upload(1)), Some(1));
    }

    #[test]
    fn room_is_made_from_failed_uploads_first_and_never_from_the_entry() {
        let removed = |uploads, choice, quota| {
            let ids = student(uploads, choice).room_for(10, quota)?;
            Some(ids.iter().map(|id| id.0).collect::<Vec<_>>())
        };
        assert_eq!(removed("pfp", Choice::LastPassed, 40), Some(vec![]));
        assert_eq!(removed("pfp", Choice::LastPassed, 30), Some(vec![2]));
        assert_eq!(removed("pfp", Choice::LastPassed, 20), Some(vec![2, 1]));
        assert_eq!(removed("pfp", Choice::Upload(1), 20), Some(vec![2, 3]));
        assert_eq!(removed("pw", Choice::LastPassed, 20), None);
    }

    #[test]
    fn students_are_known_by_id_or_name_and_a_namesake_is_not() {
        let person = |words: &str| {
            let words: Vec<&str> = words.split('/').collect();
            Engine {
                name: words[0].to_owned(),
                ids: words[1].split_whitespace().map(str::to_owned).collect(),
                full_name: words.get(2).map(|&name| name.to_owned()),
                ..Engine::default()
            }
        };
        let identified = |before: &[&str], after: &[&str]| {
            let known: Vec<Student> = (0..)
                .zip(before.iter().map(|words| person(words)))
                .map(|(id, engine)| Student {
                    id: StudentId(id),
                    name: engine.name,
                    full_name: engine.full_name,
                    ids: engine.ids,
                    ..student("", Choice::LastPassed)
                })
                .collect();
            let engines: Vec<Engine> = after.iter().map(|words| person(words)).collect();
            let found = identify(&engines.iter().collect::<Vec<_>>(), &known);
            found
                .iter()
                .map(|student| Some((*student)?.id.0))
                .collect::<Vec<_>>()
        };
        assert_eq!(
            identified(&["ada/1", "bob/2"], &["rob/2", "Ada/"]),
            [Some(1), Some(0)]
        );
        assert_eq!(
            identified(&["ada/1", "bob/2"], &["ada/2", "bob/3"]),
            [Some(0), Some(1)]
        );
        assert_eq!(
            identified(&["lee/1/Ann Lee"], &["lee/2/Bo Lee", "ann/1"]),
            [None, Some(0)]
        );
        assert_eq!(
            identified(&["team/1 2"], &["solo/2", "team/1"]),
            [None, Some(0)]
        );
        assert_eq!(identified(&["ada/"], &["eve/"]), [None]);
    }
}
