//! The manual's commands are run, and its flags and links are looked up.

#[path = "../support/mod.rs"]
mod support;

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use support::{REFEREE, Ran};

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

fn pages() -> Vec<(PathBuf, String)> {
    let docs = fs::read_dir(root().join("docs"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let pages = docs
        .filter(|path| path.extension().is_some_and(|extension| extension == "md"))
        .chain([root().join("README.md")]);
    pages
        .map(|path| (path.clone(), fs::read_to_string(path).unwrap()))
        .collect()
}

/// Each fenced block's language and text.
fn blocks(page: &str) -> Vec<(String, String)> {
    let text = fs::read_to_string(root().join(page)).unwrap();
    let block = |block: &str| {
        block
            .split_once('\n')
            .map(|(language, text)| (language.to_owned(), text.to_owned()))
            .unwrap()
    };
    text.split("```").skip(1).step_by(2).map(block).collect()
}

fn shell(folder: &Path, line: &str) -> Ran {
    let search = format!(
        "{}:{}",
        Path::new(REFEREE).parent().unwrap().display(),
        std::env::var("PATH").unwrap()
    );
    Command::new("sh")
        .args(["-c", line])
        .current_dir(folder)
        .env("PATH", search)
        .output()
        .unwrap()
        .into()
}

fn succeed(folder: &Path, line: &str) -> String {
    println!("$ {line}");
    shell(folder, line).ok().stdout
}

/// A Canvas download of eight shell scripts, of which the last is broken. `edition` changes the
/// first.
fn write_download(path: &Path, edition: u32) {
    let scanner = fs::read_to_string(root().join("tournaments/engines/scanner.sh")).unwrap();
    let mut zip = zip::ZipWriter::new(fs::File::create(path).unwrap());
    for (number, name) in ["ada", "bob", "cy", "di", "eve", "flo", "gus", "hal"]
        .into_iter()
        .enumerate()
    {
        zip.start_file(
            format!("{name}_100{number}_9{edition}{number}_engine.sh"),
            zip::write::SimpleFileOptions::default(),
        )
        .unwrap();
        match name {
            "ada" => writeln!(zip, "{scanner}# edition {edition}"),
            "hal" => writeln!(zip, "#!/bin/sh\nexit 1"),
            _ => write!(zip, "{scanner}"),
        }
        .unwrap();
    }
    zip.finish().unwrap();
}

#[test]
fn the_instructors_page_takes_a_class_from_download_to_grades() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    write_download(&folder.join("submissions.zip"), 1);
    write_download(&folder.join("newer.zip"), 2);
    let (roster, mut settings) = (folder.join("class/roster.toml"), String::new());
    for (language, text) in blocks("docs/instructor.md") {
        if language == "toml" {
            settings += &text;
            continue;
        }
        // The recipe comes before the import that writes the roster, whose `[grading]` it replaces.
        if roster.exists() && !settings.is_empty() {
            let mut old = fs::read_to_string(&roster).unwrap();
            if settings.contains("[grading]") {
                old = old.replace("[grading]\n", "");
            }
            fs::write(&roster, old + "\n" + &std::mem::take(&mut settings)).unwrap();
        }
        for line in text.lines() {
            if line.starts_with("referee check") {
                shell(folder, line).with_code(1);
            } else if line.contains("GAME") {
                let games = succeed(folder, "referee games class/results/roster --json");
                let game: serde_json::Value = games.lines().next().unwrap().parse().unwrap();
                succeed(folder, &line.replace("GAME", game["id"].as_str().unwrap()));
            } else {
                succeed(folder, line);
            }
        }
    }
    let gradebook = fs::read_to_string(folder.join("canvas.csv")).unwrap();
    assert!(
        (1000..1008).all(|id| gradebook.contains(&format!(",{id},"))),
        "{gradebook}"
    );
    assert!(
        folder.join("site/index.html").exists()
            && fs::read_dir(folder.join("feedback")).unwrap().count() >= 8
    );
}

#[test]
#[ignore = "needs python3"]
fn the_page_on_game_files_goes_from_nothing_to_grades() {
    let folder = tempfile::tempdir().unwrap();
    let mut zip =
        zip::ZipWriter::new(fs::File::create(folder.path().join("submissions.zip")).unwrap());
    for (name, index) in [("ada_1001_1", 0), ("bob_1002_2", -1)] {
        let options = zip::write::SimpleFileOptions::default();
        zip.start_file(format!("{name}_mine.py"), options).unwrap();
        writeln!(zip, "def agent(game, _): return game.moves()[{index}]").unwrap();
    }
    zip.finish().unwrap();
    let mut printed = String::new();
    for (language, text) in blocks("docs/game-files.md") {
        for line in text.lines().filter(|_| language == "sh") {
            printed = succeed(folder.path(), line);
        }
    }
    assert!(printed.contains("ada") && printed.contains("bob"));
    assert!(folder.path().join("handout/game/rules.py").exists());
}

#[test]
#[ignore = "needs sbcl"]
fn the_students_page_makes_an_engine_that_passes_and_plays() {
    let folder = tempfile::tempdir().unwrap();
    let lines: Vec<String> = blocks("docs/student.md")
        .iter()
        .flat_map(|(_, text)| text.lines().map(str::to_owned))
        .collect();
    let printed: Vec<String> = lines
        .iter()
        .map(|line| succeed(folder.path(), line))
        .collect();
    assert!(printed.last().unwrap().contains("greedy"));
}

fn commands() -> Vec<String> {
    let help = succeed(root(), "referee --help");
    let list = help
        .lines()
        .skip_while(|line| *line != "Commands:")
        .skip(1)
        .take_while(|line| !line.is_empty());
    let names = list.filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    names
        .filter(|name| !["", "help"].contains(name))
        .map(str::to_owned)
        .collect()
}

#[test]
fn every_command_has_an_example_and_every_flag_in_the_manual_exists() {
    let (commands, pages) = (commands(), pages());
    assert!(commands.len() >= 19, "{commands:?}");
    for command in commands {
        let (help, start) = (
            succeed(root(), &format!("referee {command} --help")),
            format!("referee {command} "),
        );
        assert!(
            help.split("Example")
                .nth(1)
                .is_some_and(|examples| examples.contains(start.trim_end())),
            "{command}"
        );
        for (path, text) in &pages {
            let uses = text
                .split(&start)
                .skip(1)
                .map(|rest| rest.split(['\n', '`', '&', '|']).next().unwrap());
            for flag in uses
                .flat_map(|words| words.split([' ', '=']))
                .filter(|word| word.starts_with("--"))
            {
                assert!(help.contains(flag), "{}: {start}{flag}", path.display());
            }
        }
    }
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let anchor = |heading: &str| {
        heading
            .trim_matches(['#', ' '])
            .to_lowercase()
            .replace(|c: char| !c.is_alphanumeric() && !" -".contains(c), "")
            .replace(' ', "-")
    };
    for (path, text) in pages() {
        let links = text
            .split("](")
            .skip(1)
            .map(|rest| rest.split(')').next().unwrap());
        for link in links.filter(|link| {
            !link.starts_with("http") && link.contains(['.', '#']) && !link.contains(' ')
        }) {
            let (file, wanted) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() {
                path.clone()
            } else {
                path.with_file_name(file)
            };
            let has_heading = || {
                fs::read_to_string(&target)
                    .unwrap()
                    .lines()
                    .any(|line| line.starts_with('#') && anchor(line) == wanted)
            };
            assert!(
                target.exists() && (wanted.is_empty() || has_heading()),
                "{}: {link}",
                path.display()
            );
        }
    }
}
