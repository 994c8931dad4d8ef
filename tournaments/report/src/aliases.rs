//! The aliases under which a class is published, and the key to them.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::hash::{BuildHasher, RandomState};
use std::io::ErrorKind;
use std::path::Path;

use referee_tournaments::files;
use referee_tournaments::roster::Roster;

use crate::folder::take_turn;
use crate::{ReportError, unwritable};

/// In a results folder: a JSON object from each name to its alias.
pub const KEY_FILE: &str = "aliases.json";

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

/// Each engine's alias: the roster's, or else the one that it had, or else a new one.
pub(super) fn settle(
    roster: &Roster,
    results: &Path,
) -> Result<HashMap<String, String>, ReportError> {
    let _turn = take_turn(results);
    let path = results.join(KEY_FILE);
    let kept = read(&path)?;
    let key = extend(&kept, roster);
    if key != kept {
        let json = serde_json::to_string_pretty(&key).expect("a map of text is JSON") + "\n";
        files::replace(&path, json.as_bytes()).map_err(unwritable(&path))?;
    }
    Ok(key.into_iter().collect())
}

fn read(path: &Path) -> Result<Key, ReportError> {
    let refusal = |why: String| {
        let mend = "Restore it from a backup, or delete it to give everyone a new alias";
        ReportError::Refused(format!(
            "the key to the aliases, {}, could not be read: {why}. {mend}",
            path.display()
        ))
    };
    match std::fs::read(path) {
        Ok(bytes) => serde_json::from_slice(&bytes).map_err(|error| refusal(error.to_string())),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(Key::new()),
        Err(error) => Err(refusal(error.to_string())),
    }
}

/// An engine that has withdrawn keeps its alias, in case it comes back.
fn extend(kept: &Key, roster: &Roster) -> Key {
    let chosen = roster
        .engines
        .iter()
        .filter_map(|engine| Some((&engine.name, engine.alias.as_ref()?)));
    // An alias that has been taken out of the roster may have been a telling one, so only drawn ones last.
    let drawn = kept.iter().filter(|(_, alias)| was_drawn(alias));
    let (mut key, mut taken) = (Key::new(), HashSet::new());
    for (name, alias) in chosen.chain(drawn) {
        if !key.contains_key(name) && taken.insert(alias.clone()) {
            key.insert(name.clone(), alias.clone());
        }
    }
    // The system seeds this. The roster's seed would not do, as anyone with the class list could repeat the draw.
    let chance = RandomState::new();
    let mut new: Vec<&String> = roster
        .engines
        .iter()
        .map(|engine| &engine.name)
        .filter(|name| !key.contains_key(*name))
        .collect();
    new.sort_by_key(|name| chance.hash_one(name));
    let free = candidates(roster, &chance).filter(|alias| !taken.contains(alias));
    key.extend(new.into_iter().cloned().zip(free));
    key
}

/// Every pair of words in a random order, and then the same with 2, with 3 and so on.
fn candidates(roster: &Roster, chance: &RandomState) -> impl Iterator<Item = String> + use<> {
    let words = roster
        .engines
        .iter()
        .flat_map(|engine| engine.name.split(|c: char| !c.is_alphabetic()));
    let names: HashSet<String> = words.map(str::to_lowercase).collect();
    let mut pairs: Vec<[&str; 2]> = COLOURS
        .into_iter()
        .flat_map(|colour| ANIMALS.map(|animal| [colour, animal]))
        .collect();
    pairs.sort_by_cached_key(|pair| {
        (
            pair.iter().any(|word| names.contains(&word.to_lowercase())),
            chance.hash_one(pair),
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
