//! The aliases under which a class is published, and the key to them.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::hash::{BuildHasher, RandomState};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use referee_text::decode::decode;
use referee_text::escape::printable;
use referee_text::words::same_words;
use referee_tournaments::files;
use referee_tournaments::journal::History;
use referee_tournaments::roster::{self, Engine, Roster};
use referee_tournaments::schedule::Names;

use crate::folder::lock;
use crate::{ReportError, unwritable};

/// In a results folder: a JSON object from each name to its alias. It may be edited.
pub const KEY_FILE: &str = "aliases.json";
/// The part of the key that came from the roster. It tells those aliases from ones typed into the
/// key.
const FROM_ROSTER_FILE: &str = ".roster-aliases.json";

const COLOURS: [&str; 32] = [
    "Amber", "Azure", "Brass", "Bronze", "Cedar", "Cobalt", "Copper", "Coral", "Crimson", "Dusky",
    "Emerald", "Flint", "Frosty", "Golden", "Granite", "Indigo", "Ivory", "Lilac", "Maple",
    "Marble", "Misty", "Mossy", "Ochre", "Onyx", "Pewter", "Russet", "Saffron", "Silver", "Slate",
    "Tawny", "Umber", "Velvet",
];
const ANIMALS: [&str; 32] = [
    "Badger", "Bison", "Condor", "Crane", "Dolphin", "Egret", "Falcon", "Ferret", "Finch", "Gecko",
    "Heron", "Ibex", "Jaguar", "Kestrel", "Lemur", "Lynx", "Magpie", "Marten", "Moose", "Narwhal",
    "Ocelot", "Orca", "Osprey", "Otter", "Panda", "Plover", "Puffin", "Salmon", "Tapir", "Toucan",
    "Walrus", "Wombat",
];

type Key = BTreeMap<String, String>;

pub(super) struct Aliases {
    pub(super) by_name: HashMap<String, String>,
    /// Why a change to the roster's aliases may have been missed.
    pub(super) warning: Option<String>,
}

/// The files beside the journal that the aliases depend on.
pub fn alias_sources(results: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    [results.join(KEY_FILE)]
        .into_iter()
        .chain(roster::file_of_results(results))
}

/// Each engine's alias: the roster's, or else the key's, or else a new one. The key is brought up
/// to date.
pub(super) fn assign(history: &History, results: &Path) -> Result<Aliases, ReportError> {
    let _lock = lock(results);
    let (key_path, from_roster_path) = (results.join(KEY_FILE), results.join(FROM_ROSTER_FILE));
    let (old_key, old_from_roster) = (read(&key_path)?, read(&from_roster_path)?);
    let (from_roster, warning) = roster_aliases(history.roster(), results);
    let everyone = || history.rosters().iter().flat_map(|roster| &roster.engines);

    // An alias that was taken out of the roster may have given its owner away, so it is not kept.
    let once_in_roster: HashSet<(&String, &String)> = everyone()
        .filter_map(|engine| Some((&engine.name, engine.alias.as_ref()?)))
        .chain(&old_from_roster)
        .chain(&from_roster)
        .collect();
    let (drawn, typed): (Key, Key) = (old_key.iter())
        .filter(|entry| !once_in_roster.contains(entry))
        .map(|(name, alias)| (name.clone(), alias.clone()))
        .partition(|(_, alias)| was_drawn(alias));

    let names: HashSet<&String> = everyone().map(|engine| &engine.name).collect();
    check_typed(&typed, &from_roster, &names)
        .map_err(|problem| refusal(&format!("{} {problem}", key_path.display())))?;
    let chosen: Key = typed.into_iter().chain(from_roster.clone()).collect();
    check_chosen(&chosen, everyone())?;

    let key = complete(&chosen, &drawn, history.roster());
    write_if_changed(&key_path, &key, &old_key)?;
    write_if_changed(&from_roster_path, &from_roster, &old_from_roster)?;
    Ok(Aliases {
        by_name: key.into_iter().collect(),
        warning,
    })
}

/// Refuses a roster that could not be published under its aliases.
pub fn check_aliases(roster: &Roster) -> Result<(), ReportError> {
    check_chosen(&aliases_in(roster), roster.engines.iter())
}

fn aliases_in(roster: &Roster) -> Key {
    let engines = roster.engines.iter();
    engines
        .filter_map(|engine| Some((engine.name.clone(), engine.alias.clone()?)))
        .collect()
}

/// The aliases in the roster file as it is now, or else as it was when it was last run.
fn roster_aliases(last_run: &Roster, results: &Path) -> (Key, Option<String>) {
    let mut aliases = aliases_in(last_run);
    let Some(path) = roster::file_of_results(results) else {
        return (aliases, None);
    };
    let Ok((_, listed)) = roster::load_draft(&path) else {
        let warning = format!(
            "{} has a mistake, so its aliases are taken from the last run",
            path.display()
        );
        return (aliases, Some(warning));
    };
    for engine in listed {
        match engine.alias {
            _ if last_run.engine(&engine.name).is_none() => None,
            Some(alias) => aliases.insert(engine.name, alias),
            None => aliases.remove(&engine.name),
        };
    }
    (aliases, None)
}

/// Says what is wrong with the aliases that were typed into the key.
fn check_typed(typed: &Key, from_roster: &Key, names: &HashSet<&String>) -> Result<(), String> {
    typed.iter().try_for_each(|(name, alias)| {
        Err(match from_roster.get(name) {
            Some(other) => format!(
                "gives {name} the alias `{alias}`, and the roster gives `{other}`; remove one of them"
            ),
            None if !names.contains(name) => format!(
                "gives the alias `{alias}` to `{name}`, but no engine has that name; correct or remove the line"
            ),
            None if alias.trim().is_empty() => {
                format!("gives {name} an empty alias; remove the line to have one drawn")
            }
            None => return Ok(()),
        })
    })
}

/// An alias that somebody chose must be nobody else's alias or name.
fn check_chosen<'a>(
    chosen: &Key,
    everyone: impl Iterator<Item = &'a Engine>,
) -> Result<(), ReportError> {
    let students: BTreeMap<&String, BTreeSet<String>> = everyone
        .filter(|engine| !engine.baseline)
        .map(|engine| (&engine.name, words_of(&engine.name)))
        .collect();
    let mut owners = HashMap::new();
    for (name, alias) in chosen {
        let words = words_of(alias);
        // One word of a longer alias, as in "Random Walk", names nobody.
        let is_named = |other: &str, its_words: &BTreeSet<String>| {
            same_words(alias, other) || its_words.len() > 1 && its_words.is_subset(&words)
        };
        let mut classmates = students.iter().filter(|&(&other, _)| other != name);
        let problem = if let Some(other) = owners.insert(alias, name) {
            format!("is also {other}'s alias")
        } else if let Some((other, _)) = classmates.find(|(other, words)| is_named(other, words)) {
            format!("would publish the real name of {other}")
        } else {
            continue;
        };
        return Err(refusal(&format!(
            "{name}'s alias, `{alias}`, {problem}; change it in the roster or in {KEY_FILE}"
        )));
    }
    Ok(())
}

fn words_of(name: &str) -> BTreeSet<String> {
    let words = name.split(|c: char| !c.is_alphanumeric());
    words
        .filter(|word| !word.is_empty())
        .map(str::to_lowercase)
        .collect()
}

fn refusal(message: &str) -> ReportError {
    ReportError::Refused(printable(message).into_owned())
}

/// The aliases that students have seen, and for an engine with none the roster's. Nothing is
/// written.
pub fn published_aliases(roster: &Roster, results: &Path) -> Result<Names, ReportError> {
    let key = read(&results.join(KEY_FILE))?;
    let aliases: HashMap<String, String> = aliases_in(roster).into_iter().chain(key).collect();
    Ok(if aliases.is_empty() {
        Names::Real
    } else {
        Names::Aliases(aliases)
    })
}

fn read(path: &Path) -> Result<Key, ReportError> {
    let unreadable = |why: String| {
        refusal(&format!(
            "the key to the aliases, {}, could not be read: {why}. Correct it, or delete it to give everyone a new alias",
            path.display()
        ))
    };
    match std::fs::read(path) {
        Ok(bytes) => {
            serde_json::from_str(&decode(&bytes)).map_err(|error| unreadable(error.to_string()))
        }
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(Key::new()),
        Err(error) => Err(unreadable(error.to_string())),
    }
}

fn write_if_changed(path: &Path, key: &Key, old: &Key) -> Result<(), ReportError> {
    if key == old {
        return Ok(());
    }
    let json = serde_json::to_string_pretty(key).expect("a map of text is JSON") + "\n";
    files::replace(path, json.as_bytes()).map_err(unwritable(path))
}

/// Draws an alias for each engine that has none. An engine that has withdrawn keeps its own, in
/// case it comes back.
fn complete(chosen: &Key, drawn: &Key, roster: &Roster) -> Key {
    let names: HashSet<BTreeSet<String>> = (roster.engines.iter())
        .map(|engine| words_of(&engine.name))
        .collect();
    // A late entrant may be called Amber Finch.
    let drawn = (drawn.iter()).filter(|(_, alias)| !names.contains(&words_of(alias)));
    let (mut key, mut taken) = (Key::new(), HashSet::new());
    for (name, alias) in chosen.iter().chain(drawn) {
        if !key.contains_key(name) && taken.insert(alias.clone()) {
            key.insert(name.clone(), alias.clone());
        }
    }
    // The system seeds this. The roster's seed would not do, as anyone with the class list could
    // repeat the draw.
    let random = RandomState::new();
    let mut new: Vec<&String> = roster
        .engines
        .iter()
        .map(|engine| &engine.name)
        .filter(|name| !key.contains_key(*name))
        .collect();
    new.sort_by_key(|name| random.hash_one(name));
    let free = random_aliases(roster.engines.iter().map(|engine| &*engine.name))
        .filter(|alias| !taken.contains(alias));
    key.extend(new.into_iter().cloned().zip(free));
    key
}

/// Every pair of words in a random order, and then the same with 2, with 3 and so on. Those that
/// share a word with one of `names` come last.
pub fn random_aliases<'a>(names: impl Iterator<Item = &'a str>) -> impl Iterator<Item = String> {
    let random = RandomState::new();
    let names: HashSet<String> = names.flat_map(words_of).collect();
    let mut pairs: Vec<[&str; 2]> = COLOURS
        .into_iter()
        .flat_map(|colour| ANIMALS.map(|animal| [colour, animal]))
        .collect();
    pairs.sort_by_cached_key(|pair| {
        (
            pair.iter().any(|word| names.contains(&word.to_lowercase())),
            random.hash_one(pair),
        )
    });
    let suffixes = [String::new()]
        .into_iter()
        .chain((2..).map(|round: u32| format!(" {round}")));
    suffixes.flat_map(move |suffix| {
        pairs
            .clone()
            .into_iter()
            .map(move |pair| pair.join(" ") + &suffix)
    })
}

fn was_drawn(alias: &str) -> bool {
    let mut words = alias.split(' ');
    words.next().is_some_and(|word| COLOURS.contains(&word))
        && words.next().is_some_and(|word| ANIMALS.contains(&word))
        && words.all(|word| word.parse::<u32>().is_ok())
}
