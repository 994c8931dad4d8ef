//! What a class is given: the rules and limits, the students' pages and the starter kits.
//!
//! It is made from [`ClassSettings`] alone, which hold no seed, name or id.

use std::path::{Path, PathBuf};

use referee_engines::kits::{Language, Suffix};
use referee_protocols::Limits;
use referee_text::units::{exact_time, size};
use referee_tournaments::files;
use referee_tournaments::roster::{ClassSettings, Defaults, Protocol, Settings};
use serde::Serialize;

use crate::error::{CliError, Context};
use crate::game_file;
use crate::submission::Provided;

const GAME_FOLDER: &str = "game";
const PROVIDED_FOLDER: &str = "provided";
const RULES_FILE: &str = "rules.toml";
/// The first line of the rules file, by which an earlier handout is known.
const RULES_HEADER: &str = "# The class's rules and limits, written by `referee handout`.\n";

/// The files under `handout/` are links to the manual's pages.
const PAGES: [(&str, &str); 5] = [
    ("student.md", include_str!("../handout/student.md")),
    ("protocol.md", include_str!("../handout/protocol.md")),
    ("languages.md", include_str!("../handout/languages.md")),
    ("python.md", include_str!("../handout/python.md")),
    ("lisp.md", include_str!("../handout/lisp.md")),
];

/// A game file must have been loaded.
///
/// Writes into a new or empty folder, or over an earlier handout, whose kits are kept as they are.
pub(crate) fn write(class: &ClassSettings, folder: &Path) -> Result<(), CliError> {
    check_folder(folder)?;
    let texts = [
        (RULES_FILE, rules_file(class)),
        ("README.md", first_page(class)),
    ];
    let pages = PAGES.map(|(name, text)| (name, without_outside_links(text)));
    let texts = (texts.into_iter().chain(pages)).map(|(name, text)| (folder.join(name), text));
    let kits = kit_files(class, &folder.join("kits"))?;
    for (path, text) in texts.chain(kits.into_iter().filter(|(path, _)| !path.exists())) {
        std::fs::create_dir_all(files::folder_of(&path))
            .and_then(|()| files::replace(&path, text.as_bytes()))
            .context(format_args!("write {}", path.display()))?;
    }
    if let Some(game) = class.settings.rules.in_python() {
        game_file::write(&game, &folder.join(GAME_FOLDER)).context("write the game's files")?;
    }
    if let Some(path) = &class.defaults.recipe.provide {
        let (staff, copy) = (Provided::read(path, &[])?, folder.join(PROVIDED_FOLDER));
        let _ = std::fs::remove_dir_all(&copy);
        (std::fs::create_dir(&copy))
            .and_then(|()| staff.files.copy_to(&copy))
            .context(format_args!("write {}", copy.display()))?;
    }
    Ok(())
}

/// Whatever else is in the folder could be overwritten, or handed out by mistake.
fn check_folder(folder: &Path) -> Result<(), CliError> {
    let is_visible =
        |entry: std::fs::DirEntry| !entry.file_name().as_encoded_bytes().starts_with(b".");
    let has_files = folder
        .read_dir()
        .into_iter()
        .flatten()
        .flatten()
        .any(is_visible);
    let is_handout = files::read_at_most(&folder.join(RULES_FILE), RULES_HEADER.len() as u64)
        .is_ok_and(|start| start == RULES_HEADER.as_bytes());
    let objection = if folder.ancestors().any(Path::is_file) {
        "is a file, or inside one"
    } else if has_files && !is_handout {
        "already holds other files"
    } else {
        return Ok(());
    };
    Err(CliError::Input(format!(
        "{} {objection}; give --to a new or empty folder",
        folder.display()
    )))
}

/// Whether `[defaults]` says how a submission is run, which no kit would fit.
fn has_adapter(class: &ClassSettings) -> bool {
    let recipe = &class.defaults.recipe;
    recipe.command.is_some() || recipe.entry.is_some() || recipe.build.is_some()
}

fn kit_files(class: &ClassSettings, folder: &Path) -> Result<Vec<(PathBuf, String)>, CliError> {
    if has_adapter(class) {
        return Ok(Vec::new());
    }
    let (rules, mut kits) = (&class.settings.rules, Vec::new());
    if rules.file().is_some() || class.defaults.recipe.protocol == Protocol::Json {
        kits.extend(
            Language::ALL.map(|language| (language.to_string(), language.kit_for_any_game())),
        );
    } else {
        for language in Language::ALL {
            let kit = language.kit(rules.game_name(), &Suffix::default());
            kits.push((language.to_string(), kit.map_err(CliError::input)?));
        }
        kits.push((
            "python-agent".to_owned(),
            Language::Python.kit_for_any_game(),
        ));
    }
    let files = kits.into_iter().flat_map(|(name, kit)| {
        let folder = folder.join(name);
        (kit.files.into_iter()).map(move |(name, text)| (folder.join(name), text))
    });
    Ok(files.collect())
}

/// Each limit's key in a roster, its value and its meaning.
fn limits(settings: &Settings) -> Vec<(&'static str, String, &'static str)> {
    // Every field is named, so that a new limit cannot be left out.
    let Limits {
        memory,
        processes,
        disk,
    } = settings.limits;
    let times = settings.clocks.limits().into_iter();
    let times = times.map(|limit| (limit.key, exact_time(limit.time), limit.title));
    let resources = [
        ("memory", exact_size(memory), "Memory"),
        ("processes", processes.to_string(), "Processes and threads"),
        ("disk", exact_size(disk), "Files that you write"),
    ];
    times.chain(resources).collect()
}

fn exact_size(bytes: u64) -> String {
    match bytes {
        _ if bytes.is_multiple_of(1 << 30) => size(bytes),
        _ if bytes.is_multiple_of(1 << 20) => format!("{} MiB", bytes >> 20),
        _ => format!("{bytes} bytes"),
    }
}

/// It leaves out `sandbox`, which a student's machine may not be able to give, and `[grant]`, which
/// may hold secrets.
fn rules_file(class: &ClassSettings) -> String {
    let rules = &class.settings.rules;
    let line = |(key, value): (&str, String)| match value.parse::<u64>().is_ok()
        || value.parse::<bool>().is_ok()
    {
        true => format!("{key} = {value}\n"),
        false => format!("{key} = \"{value}\"\n"),
    };
    let lisp = class.lisp.clone().map(|lisp| line(("lisp", lisp)));
    let limits: String = limits(&class.settings)
        .into_iter()
        .map(|(key, value, _)| line((key, value)))
        .collect();
    let (game, options): (String, String) = match rules.file() {
        Some(file) => {
            let game = match file.is_shipped() {
                true => rules.game_name().to_owned(),
                false => format!("{GAME_FOLDER}/{}", file.entry),
            };
            let value = |(key, text): (&str, String)| match file.options.get(key) {
                Some(value) => toml_line(key, value),
                None => line((key, text)),
            };
            (
                toml_line("game", &game),
                rules.values().into_iter().map(value).collect(),
            )
        }
        None => (
            toml_line("game", &rules.game_name()) + &toml_line("board", &rules.board()),
            rules.values().into_iter().map(line).collect(),
        ),
    };
    format!(
        "{RULES_HEADER}# Give it to `referee check`, `match` and `play` as `--rules {RULES_FILE}`.\n\n\
         {game}{}\n[rules]\n{options}\n[limits]\n{limits}{}",
        lisp.unwrap_or_default(),
        defaults_table(&class.defaults),
    )
}

fn defaults_table(defaults: &Defaults) -> String {
    if *defaults == Defaults::default() {
        return String::new();
    }
    let recipe = &defaults.recipe;
    let lines = [
        toml_line("provide", &recipe.provide.as_ref().map(|_| PROVIDED_FOLDER)),
        toml_line("build", &recipe.build),
        toml_line("command", &recipe.command),
        toml_line("entry", &recipe.entry),
        toml_line("protocol", &recipe.protocol),
        toml_line("openings", &defaults.openings),
    ];
    format!("\n[defaults]\n{}", lines.concat())
}

/// Nothing for a value that is not set.
fn toml_line(key: &str, value: &impl Serialize) -> String {
    let value = value.serialize(toml_edit::ser::ValueSerializer::new());
    value.map_or(String::new(), |value| {
        format!("{} = {value}\n", toml_edit::Key::new(key))
    })
}

fn first_page(class: &ClassSettings) -> String {
    let rules = &class.settings.rules;
    let paragraphs = rules.text().join("\n\n");
    let limits: Vec<String> = limits(&class.settings)
        .into_iter()
        .map(|(_, value, meaning)| format!("| {meaning} | {value} |\n"))
        .collect();
    let lisp = (class.lisp.as_ref()).map(|lisp| format!("\nLisp programs run on `{lisp}`.\n"));
    let languages = Language::ALL
        .map(|language| format!("`{language}`"))
        .join(", ");
    let start = match has_adapter(class) {
        true => "Put your program in a folder, such as `mine`, and try it under this class's rules:\n\n```sh".to_owned(),
        false => format!(
            "`kits/` has a program that plays legally at random in each of {languages}. \
             Copy one, put your search in it, and try it under this class's rules:\n\n\
             ```sh\ncp -R kits/python mine"
        ),
    };
    let provided = class.defaults.recipe.provide.as_ref().map_or(String::new(), |_| {
        format!(" The files in `{PROVIDED_FOLDER}/` are laid over yours, and replace any of the same name.")
    });
    format!(
        "# {title}\n\n{start}\n\
         referee check mine --rules {RULES_FILE}\n\
         referee match mine greedy --rules {RULES_FILE}\n\
         ```\n\n\
         Then read [Your engine](student.md). Where it gives a default rule or limit, those below take its place. \
         `{GAME_FOLDER}/` has the rules in Python.{provided}\n\n\
         ## Rules\n\n{paragraphs}\n\n\
         ## Limits\n\n| Limit | At most |\n| --- | --- |\n{limits}{lisp}",
        title = rules.title(),
        limits = limits.concat(),
        lisp = lisp.unwrap_or_default(),
    )
}

/// Turns each link to a page of the manual that is not handed out into its text.
fn without_outside_links(page: &str) -> String {
    let mut pieces = page.split("](");
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (target, after) = piece.split_once(')').unwrap_or_default();
        let file = target.split('#').next().unwrap_or_default();
        let is_outside = file.ends_with(".md") && PAGES.iter().all(|(name, _)| *name != file);
        match text.rfind('[').filter(|_| is_outside) {
            Some(start) => {
                text.remove(start);
                text.push_str(after);
            }
            None => text.extend(["](", piece]),
        }
    }
    text
}
