//! What a class is given: the rules and limits, the students' pages and the starter kits.
//!
//! It is made from [`ClassSettings`] alone, which hold no seed, name or id.

use std::path::{Path, PathBuf};

use referee_engines::kits::{Language, Suffix};
use referee_protocols::Limits;
use referee_text::units::{exact_time, size};
use referee_tournaments::files;
use referee_tournaments::roster::{ClassSettings, Settings};

use crate::error::{CliError, Context};

const RULES_FILE: &str = "rules.toml";
/// The first line of the rules file, by which an earlier handout is known.
const RULES_HEADER: &str = "# The class's rules and limits, written by `referee handout`.\n";

/// The files under `handout/` are links to the manual's pages.
const PAGES: [(&str, &str); 4] = [
    ("student.md", include_str!("../handout/student.md")),
    ("protocol.md", include_str!("../handout/protocol.md")),
    ("languages.md", include_str!("../handout/languages.md")),
    ("lisp.md", include_str!("../handout/lisp.md")),
];

/// Writes into a new or empty folder, or over an earlier handout, whose kits are kept as they are.
pub(crate) fn write(class: &ClassSettings, folder: &Path) -> Result<(), CliError> {
    check_folder(folder)?;
    let texts = [
        (RULES_FILE, rules_file(class)),
        ("README.md", first_page(class)),
    ];
    let pages = PAGES.map(|(name, text)| (name, without_outside_links(text)));
    let texts = (texts.into_iter().chain(pages)).map(|(name, text)| (folder.join(name), text));
    let kits = kit_files(&class.settings, &folder.join("kits"))?;
    for (path, text) in texts.chain(kits.into_iter().filter(|(path, _)| !path.exists())) {
        std::fs::create_dir_all(files::folder_of(&path))
            .and_then(|()| files::replace(&path, text.as_bytes()))
            .context(format_args!("write {}", path.display()))?;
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

fn kit_files(settings: &Settings, folder: &Path) -> Result<Vec<(PathBuf, String)>, CliError> {
    let mut files = Vec::new();
    for language in Language::ALL {
        let kit = language
            .kit(settings.rules.game_name(), &Suffix::default())
            .map_err(CliError::input)?;
        let folder = folder.join(language.to_string());
        files.extend(
            kit.files
                .into_iter()
                .map(|(name, text)| (folder.join(name), text)),
        );
    }
    Ok(files)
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
    let options: String = rules.values().into_iter().map(line).collect();
    let limits: String = limits(&class.settings)
        .into_iter()
        .map(|(key, value, _)| line((key, value)))
        .collect();
    format!(
        "{RULES_HEADER}# Give it to `referee check`, `match` and `play` as `--rules {RULES_FILE}`.\n\n\
         game = \"{}\"\nboard = {}\n{}\n[rules]\n{options}\n[limits]\n{limits}",
        rules.game_name(),
        rules.board(),
        lisp.unwrap_or_default(),
    )
}

fn first_page(class: &ClassSettings) -> String {
    let rules = &class.settings.rules;
    let paragraphs = rules.text().join("\n\n");
    let limits: Vec<String> = limits(&class.settings)
        .into_iter()
        .map(|(_, value, meaning)| format!("| {meaning} | {value} |\n"))
        .collect();
    let lisp = (class.lisp.as_ref()).map(|lisp| format!("\nLisp programs run on `{lisp}`.\n"));
    let languages = Language::ALL.map(|language| format!("`{language}`"));
    format!(
        "# {title}\n\n\
         `kits/` has a program that plays legally at random in each of {languages}. \
         Copy one, put your search in it, and try it under this class's rules:\n\n\
         ```sh\n\
         cp -R kits/python mine\n\
         referee check mine --rules {RULES_FILE}\n\
         referee match mine greedy --rules {RULES_FILE}\n\
         ```\n\n\
         Then read [Your engine](student.md). Where it gives a default rule or limit, those below take its place.\n\n\
         ## Rules\n\n{paragraphs}\n\n\
         ## Limits\n\n| Limit | At most |\n| --- | --- |\n{limits}{lisp}",
        title = rules.title(),
        languages = languages.join(", "),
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
