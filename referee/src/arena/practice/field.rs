//! Who plays on the ladder, who is ranked, and which builds are kept.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use referee_tournaments::digest::Digest;
use referee_tournaments::ladder::Owner;
use referee_tournaments::roster::Engine;

use super::Rating;
use super::backoff::Backoff;
use super::contestant::{Contestant, version_of};
use crate::arena::course::Course;
use crate::arena::store::{self, Player, PlayerId, Store};
use crate::arena::student::{State, Student, StudentId, Upload, UploadId};

const RETRIES: Backoff = Backoff::new(Duration::from_secs(10), Duration::from_secs(10 * 60));
/// How soon a change is noticed in the files of a program that the roster names.
const REREAD: Duration = Duration::from_secs(60);

#[derive(Default)]
pub(super) struct Field {
    members: BTreeMap<PlayerId, Member>,
    /// For each place in the ranking, the players that may take it. The first with a rating does.
    places: Vec<Vec<PlayerId>>,
    players: HashMap<Player, PlayerId>,
    /// All that have a folder, by that folder.
    contestants: HashMap<PathBuf, Arc<Contestant>>,
    /// Of the roster's own programs, by name, or why they cannot be read.
    versions: BTreeMap<String, Result<Digest, String>>,
    baselines_read_at: Option<Instant>,
    /// Players that could not be started, and why. They do not play until the pause is over.
    suspended: BTreeMap<PlayerId, (Backoff, String)>,
}

struct Member {
    owner: Option<Owner>,
    contestant: Arc<Contestant>,
}

impl Field {
    pub(super) fn new(store: &Store) -> store::Result<Field> {
        let players = store.players()?.into_iter();
        Ok(Field {
            players: players.map(|(id, player)| (player, id)).collect(),
            ..Field::default()
        })
    }

    /// The baselines play, and each student's entry and last upload that passed. An upload among
    /// `unchecked` does not.
    pub(super) fn update(
        &mut self,
        course: &Course,
        store: &Store,
        students: &[Student],
        unchecked: &HashSet<UploadId>,
        now: Instant,
    ) -> store::Result<()> {
        let baselines = &course.roster.arena.baselines;
        if self.baselines_read_at.is_none_or(|at| now >= at + REREAD) {
            (self.versions).retain(|name, _| baselines.iter().all(|engine| engine.name != *name));
            self.baselines_read_at = Some(now);
        }
        let (mut members, mut places) = (BTreeMap::new(), Vec::new());
        for engine in baselines {
            let baseline = self.listed(engine, None, course, store)?;
            places.extend(baseline.as_ref().map(|(id, _)| vec![*id]));
            members.extend(baseline);
        }
        for student in students {
            let Some(engine) = course.engine_of(student.id) else {
                continue;
            };
            let (entry, mut place) = (course.entry(student), Vec::new());
            for upload in entry.into_iter().chain(student.newest_passed()) {
                if upload.state == State::Passed && !unchecked.contains(&upload.id) {
                    members.extend(self.upload(upload, course, store)?);
                }
            }
            if entry.is_none() && course.has_path(student.id) && !engine.excused {
                let listed = self.listed(engine, Some(student.id), course, store)?;
                place.extend(listed.as_ref().map(|(id, _)| *id));
                members.extend(listed);
            }
            let uploads = entry.into_iter().chain(student.uploads.iter().rev());
            place.extend(uploads.filter_map(|upload| self.players.get(&Player::Upload(upload.id))));
            places.push(place);
        }
        self.suspended.retain(|id, _| members.contains_key(id));
        (self.members, self.places) = (members, places);
        Ok(())
    }

    /// Those who may be paired now, each with their owner.
    pub(super) fn playing(&self, now: Instant) -> impl Iterator<Item = (PlayerId, Option<Owner>)> {
        let is_suspended =
            move |id| (self.suspended.get(id)).is_some_and(|(pause, _)| pause.is_waiting(now));
        (self.members.iter())
            .filter(move |(id, _)| !is_suspended(*id))
            .map(|(&id, member)| (id, member.owner))
    }

    /// Only for one that is [`playing`](Field::playing).
    pub(super) fn contestant(&self, player: PlayerId) -> Arc<Contestant> {
        Arc::clone(&self.members[&player].contestant)
    }

    /// The one that its games will use, so that it is built once.
    pub(super) fn contestant_for(
        &mut self,
        upload: &Upload,
        course: &Course,
        store: &Store,
    ) -> Option<Arc<Contestant>> {
        Some(self.share(Contestant::of_upload(upload, course, store)?))
    }

    pub(super) fn ranking(&self, ratings: &HashMap<PlayerId, Rating>) -> Vec<PlayerId> {
        let rated =
            |place: &Vec<PlayerId>| place.iter().copied().find(|id| ratings.contains_key(id));
        let mut ranking: Vec<PlayerId> = self.places.iter().filter_map(rated).collect();
        ranking.sort_by(|a, b| ratings[b].elo.total_cmp(&ratings[a].elo).then(a.cmp(b)));
        ranking
    }

    /// After the pause it is read and built afresh.
    pub(super) fn suspend(&mut self, player: PlayerId, why: &str, now: Instant) {
        let Some(Member { contestant, .. }) = self.members.get(&player) else {
            return;
        };
        let name = &contestant.engine().name;
        let (pause, line) = self
            .suspended
            .entry(player)
            .or_insert((RETRIES, String::new()));
        pause.fail(now);
        *line = format!("{name} plays no practice games for now, since {why}");
        self.versions.remove(name);
        self.contestants.remove(contestant.folder());
    }

    pub(super) fn note_game(&mut self, player: PlayerId) {
        self.suspended.remove(&player);
    }

    /// Makes the next game of each look at its build again.
    pub(super) fn distrust(&mut self, contestant: &Contestant) {
        self.contestants.remove(contestant.folder());
    }

    /// For a changed roster, which may have put things right.
    pub(super) fn read_again(&mut self) {
        self.versions.clear();
        self.suspended.clear();
    }

    pub(super) fn troubles(&self) -> impl Iterator<Item = &String> {
        let unreadable = self
            .versions
            .values()
            .filter_map(|read| read.as_ref().err());
        unreadable.chain(self.suspended.values().map(|(_, line)| line))
    }

    /// Removes every build but the members' and those `in_use`, so that a student has at most
    /// three. What cannot be removed now is tried again next time.
    pub(super) fn remove_other_builds<'a>(
        &mut self,
        in_use: impl Iterator<Item = &'a Arc<Contestant>>,
        store: &Store,
    ) {
        let mut wanted: HashSet<PathBuf> = in_use.map(|one| one.folder().to_owned()).collect();
        wanted.extend((self.members.values()).map(|member| member.contestant.folder().to_owned()));
        self.contestants.retain(|folder, _| wanted.contains(folder));
        let folders = store.practice_folder().read_dir().into_iter().flatten();
        for folder in folders.flatten().map(|entry| entry.path()) {
            if !wanted.contains(&folder) {
                let _ = std::fs::remove_dir_all(folder);
            }
        }
    }

    fn upload(
        &mut self,
        upload: &Upload,
        course: &Course,
        store: &Store,
    ) -> store::Result<Option<(PlayerId, Member)>> {
        let Some(contestant) = Contestant::of_upload(upload, course, store) else {
            return Ok(None);
        };
        let player = Player::Upload(upload.id);
        self.member(player, Some(upload.student), contestant, store)
            .map(Some)
    }

    /// None if its files cannot be read.
    fn listed(
        &mut self,
        engine: &Engine,
        student: Option<StudentId>,
        course: &Course,
        store: &Store,
    ) -> store::Result<Option<(PlayerId, Member)>> {
        let name = engine.name.clone();
        let read = || version_of(engine, course).map_err(|error| error.to_string());
        let &mut Ok(version) = self.versions.entry(name.clone()).or_insert_with(read) else {
            return Ok(None);
        };
        let contestant = Contestant::listed(engine, version, course, store);
        let player = Player::Listed { name, version };
        self.member(player, student, contestant, store).map(Some)
    }

    fn member(
        &mut self,
        player: Player,
        student: Option<StudentId>,
        contestant: Contestant,
        store: &Store,
    ) -> store::Result<(PlayerId, Member)> {
        let id = match self.players.get(&player) {
            Some(&id) => id,
            None => store.player(&player, student)?,
        };
        self.players.insert(player, id);
        let member = Member {
            owner: student.map(|student| Owner(student.0)),
            contestant: self.share(contestant),
        };
        Ok((id, member))
    }

    fn share(&mut self, contestant: Contestant) -> Arc<Contestant> {
        let known = self.contestants.entry(contestant.folder().to_owned());
        Arc::clone(known.or_insert_with(|| Arc::new(contestant)))
    }
}
