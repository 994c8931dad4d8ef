//! The games of one match. Their ids, seeds, symmetries and openings depend only on the roster's
//! seed, the stage and the two names.

use std::collections::HashSet;

use ecow::EcoString;
use referee_protocols::{BySide, Move, Rules, Side, Symmetry};

use crate::digest::{Digest, seeded_hash};
use crate::formats::{Match, Stage};
use crate::journal::Fixture;
use crate::roster::{Engine, Settings};

/// With no vowel an id spells no word or month, and with a letter first no spreadsheet takes it for
/// a number.
const ID_CHARACTERS: &[u8] = b"bcdfghjkmnpqrstvwxz23456789";
const ID_LETTERS: usize = 19;
const ID_LENGTH: usize = 10;
/// A small board has few openings, so the search for a new one must end.
const MAX_OPENING_TRIES: u32 = 20;

/// The source of the fixtures between two engines in a stage.
pub(super) struct MatchFixtures<'a> {
    seed: i64,
    stage: u32,
    pairing: Match<'a>,
}

impl<'a> MatchFixtures<'a> {
    pub(super) fn new(seed: i64, stage: u32, engines: [&'a str; 2]) -> MatchFixtures<'a> {
        let pairing = Match::new(engines);
        MatchFixtures {
            seed,
            stage,
            pairing,
        }
    }

    /// Game `number`, from 1, with no symmetry or opening yet.
    pub(super) fn fixture(
        &self,
        number: u32,
        settings: Digest,
        name_and_version: impl Fn(&str) -> (EcoString, Digest),
    ) -> Fixture {
        let engines = self.pairing.sides(number).map(name_and_version);
        let id = encode_id(self.seeded_hash("game", number));
        let seed = |side: Side| (seeded_hash(self.seed, &["seed", &id, side.name()]) >> 33) as u32;
        Fixture {
            seeds: BySide::from_fn(seed),
            id,
            stage: self.stage,
            number,
            versions: engines.as_ref().map(|&(_, version)| version),
            names: engines.map(|(name, _)| name),
            settings,
            symmetry: Symmetry::None,
            opening: Vec::new(),
        }
    }

    /// One for each pair of games. All are used before any comes again, so after games on the plain
    /// board, that comes last.
    pub(super) fn symmetries(
        &self,
        rules: &Rules,
        is_after_plain_games: bool,
    ) -> impl Iterator<Item = Symmetry> {
        let mut all = rules.symmetries().to_vec();
        let first = self.seeded_hash("symmetry", 0) % all.len() as u64;
        all.rotate_left(first as usize);
        if is_after_plain_games {
            all.sort_by_key(Symmetry::is_none);
        }
        all.into_iter().cycle()
    }

    /// One for each pair of games, each new to the match if that can be.
    pub(super) fn openings(&self, rules: &Rules) -> impl Iterator<Item = Vec<Move>> {
        let mut seen = HashSet::new();
        let mut drawn =
            (0..).map(move |draw| rules.random_opening(self.seeded_hash("opening", draw)));
        std::iter::from_fn(move || {
            let new = (0..MAX_OPENING_TRIES)
                .filter_map(|_| drawn.next())
                .find(|moves| seen.insert(moves.clone()));
            new.or_else(|| drawn.next())
        })
    }

    fn seeded_hash(&self, purpose: &str, number: u32) -> u64 {
        let [one, other] = self.pairing.engines;
        seeded_hash(
            self.seed,
            &[
                purpose,
                &self.stage.to_string(),
                one,
                other,
                &number.to_string(),
            ],
        )
    }
}

/// Game `number`, from 1, of two engines on these sides and outside any tournament. It is varied as
/// the games of `stage` are.
pub fn single_game(
    seed: i64,
    stage: &Stage,
    settings: &Settings,
    engines: BySide<&Engine>,
    number: u32,
) -> Fixture {
    let names = engines.map(|engine| engine.name.as_str());
    let games = MatchFixtures::new(seed, 1, [names.first, names.second]);
    let (rules, earlier) = (&settings.rules, number.saturating_sub(1) as usize);
    let has_openings = stage.openings && engines.first.openings && engines.second.openings;
    let symmetry = stage
        .symmetries
        .then(|| games.symmetries(rules, false).nth(earlier));
    let opening = has_openings.then(|| games.openings(rules).nth(earlier));
    Fixture {
        names: names.map(Into::into),
        versions: engines.map(Engine::version),
        symmetry: symmetry.flatten().unwrap_or(Symmetry::None),
        opening: opening.flatten().unwrap_or_default(),
        ..games.fixture(number, settings.digest(), |_| (EcoString::new(), Digest(0)))
    }
}

fn encode_id(mut number: u64) -> EcoString {
    let character = |place| {
        let choices = if place == 0 {
            ID_LETTERS
        } else {
            ID_CHARACTERS.len()
        } as u64;
        let index = number % choices;
        number /= choices;
        char::from(ID_CHARACTERS[index as usize])
    };
    (0..ID_LENGTH).map(character).collect()
}
