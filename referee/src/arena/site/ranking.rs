//! The ladder under aliases, which every page shares until a rating changes.

use std::collections::HashMap;
use std::sync::Arc;

use parking_lot::Mutex;
use referee_report::arena::{Ladder, LadderRow, Rating};

use super::Site;
use super::refusal::Result;
use super::roster::LoadedRoster;
use crate::arena::course::Course;
use crate::arena::practice::Status;
use crate::arena::store::{Identity, PlayerId};
use crate::arena::student::StudentId;

pub(super) struct Ranking {
    pub(super) ladder: Ladder,
    pub(super) status: Arc<Status>,
    places: HashMap<StudentId, (u32, Rating)>,
    course: Arc<Course>,
}

#[derive(Default)]
pub(super) struct RankingCache {
    latest: Mutex<Option<Arc<Ranking>>>,
    /// A player's never changes.
    identities: Mutex<HashMap<PlayerId, Identity>>,
}

impl Site {
    pub(super) fn ranking(&self, roster: &LoadedRoster) -> Result<Arc<Ranking>> {
        let (status, course) = (self.practice.status(), &roster.course);
        let is_fresh = |ranking: &Arc<Ranking>| {
            Arc::ptr_eq(&ranking.status, &status) && Arc::ptr_eq(&ranking.course, course)
        };
        if let Some(ranking) = self.ranking.latest.lock().clone().filter(is_fresh) {
            return Ok(ranking);
        }
        let (mut rows, mut places) = (Vec::new(), HashMap::new());
        for &player in &status.ranking {
            let (identity, Some(rating)) = (self.identity(player)?, rating(&status, player)) else {
                continue;
            };
            let rank = identity.student.map(|student| {
                let rank = places.len() as u32 + 1;
                places.insert(student, (rank, rating));
                rank
            });
            let name = public_name(&identity, course);
            rows.push(LadderRow { name, rank, rating });
        }
        let ranking = Arc::new(Ranking {
            ladder: Ladder::new(rows),
            course: Arc::clone(course),
            status,
            places,
        });
        *self.ranking.latest.lock() = Some(Arc::clone(&ranking));
        Ok(ranking)
    }

    pub(super) fn identity(&self, player: PlayerId) -> Result<Identity> {
        if let Some(known) = self.ranking.identities.lock().get(&player) {
            return Ok(known.clone());
        }
        let identity = self.store.identity(player)?;
        self.ranking
            .identities
            .lock()
            .insert(player, identity.clone());
        Ok(identity)
    }
}

impl Ranking {
    /// The student's rank, and the rating that holds it.
    pub(super) fn place(&self, student: StudentId) -> (Option<u32>, Option<Rating>) {
        self.places.get(&student).copied().unzip()
    }
}

pub(super) fn rating(status: &Status, player: PlayerId) -> Option<Rating> {
    status.ratings.get(&player).map(|rating| Rating {
        elo: rating.elo.round() as i32,
        margin: rating.margin.round() as i32,
        games: rating.games,
        is_settled: rating.is_settled,
    })
}

/// A student's alias, or a baseline's name.
pub(super) fn public_name(identity: &Identity, course: &Course) -> String {
    let written = (identity.student).and_then(|student| course.engine_of(student)?.alias.as_ref());
    written.unwrap_or(&identity.public_name).clone()
}
