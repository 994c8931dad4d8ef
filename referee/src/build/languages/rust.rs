//! Rust: a Cargo project whose crates need no network, or else `rustc` on one main file.

use std::path::Path;

use toml_edit::DocumentMut;

use super::executable;
use crate::build::draft::{Draft, Edit};
use crate::build::project::Project;
use crate::build::search::{Search, Stop};
use crate::build::source::{Language, SourceFile, folder_of, folders_above, join, name_of};
use crate::submission::{OUR_FOLDER, Submission};

const MAX_BINARIES: usize = 4;
/// Only the binaries are kept, since every game copies the files.
const CARGO: &str = r#"
top=$PWD; cd "./$1" || exit
CARGO_HOME=$TMPDIR/cargo CARGO_PROFILE_RELEASE_STRIP=true cargo build --release --offline --target-dir "$TMPDIR/target" || exit
mkdir -p "$top/.referee/bin"
find "$TMPDIR/target/release" -maxdepth 1 -type f -perm -u+x -exec cp {} "$top/.referee/bin" \;
"#;

pub(super) async fn offer(
    main: &SourceFile,
    project: &Project<'_>,
    search: &mut Search<'_>,
) -> Result<(), Stop> {
    let manifest = folders_above(&main.path)
        .map(|folder| join(folder, "Cargo.toml"))
        .find(|path| project.has_file(path));
    let mut edits = project.recode(Language::Rust, |file| file.saved_as.not_utf8);
    edits.extend(offline_edits(project));
    let draft = search.edited(&project.root, &edits)?;

    if let Some(manifest) = &manifest
        && project.runtimes.find("cargo").is_ok()
        && offer_cargo(main, folder_of(manifest), project, &draft, search).await?
    {
        return Ok(());
    }
    // This also builds a project that lists crates which it does not use.
    let manifest: Option<DocumentMut> =
        manifest.and_then(|path| project.text_of(&path).parse().ok());
    let edition = manifest
        .as_ref()
        .and_then(|manifest| manifest.get("package")?.get("edition")?.as_str());
    let engine = format!("{OUR_FOLDER}/engine");
    let rustc = project
        .runtime("rustc")?
        .args(["-O", "--edition", edition.unwrap_or("2021")]);
    let mut rustc = rustc
        .quiet_args(["-Cstrip=symbols", "--crate-name", "engine", "-o", &engine])
        .file(&main.path);
    project.runtimes.find("cc")?.lend_to(&mut rustc.invocation);
    let built = search.build(&draft, &rustc).await?;
    if built.has_succeeded {
        executable::offer_in(
            &project.working_folders(&main.path),
            &engine,
            project,
            &built.draft,
            search,
        )
        .await?;
    }
    Ok(())
}

/// Says whether it built.
async fn offer_cargo(
    main: &SourceFile,
    folder: &str,
    project: &Project<'_>,
    draft: &Draft,
    search: &mut Search<'_>,
) -> Result<bool, Stop> {
    let cargo = project
        .runtime("sh")?
        .quiet_args(["-c", CARGO, "sh", folder]);
    let mut cargo = cargo.shown_as("cargo build --release --offline");
    for name in ["cc", "cargo", "rustc"] {
        project.runtimes.find(name)?.lend_to(&mut cargo.invocation);
    }
    let built = search.build(draft, &cargo).await?;
    if !built.has_succeeded {
        return Ok(false);
    }
    let files = Submission::in_folder(built.draft.path())?;
    let binaries = files
        .files()
        .filter(|path| path.starts_with(format!("{OUR_FOLDER}/bin")));
    let mut binaries: Vec<&str> = binaries.filter_map(Path::to_str).collect();
    // `src/bin/NAME.rs` makes NAME, and `src/main.rs` whichever binary is left.
    let has_own_file = |name: &str| project.has_file(&join(folder, &format!("src/bin/{name}.rs")));
    match main.folder().ends_with("src/bin") {
        true => binaries.retain(|path| name_of(path) == main.stem()),
        false => binaries.retain(|path| !has_own_file(name_of(path))),
    }
    let mut folders = project.working_folders(&main.path);
    folders.sort_by_key(|other| *other != folder);
    for binary in binaries.iter().take(MAX_BINARIES) {
        executable::offer_in(&folders, binary, project, &built.draft, search).await?;
    }
    Ok(!binaries.is_empty())
}

/// Cargo looks up the crates of tests and benchmarks even for a plain build, so they are taken out.
fn offline_edits(project: &Project) -> Vec<Edit> {
    let without_test_crates = |path: &&str| {
        let mut manifest: DocumentMut = project.text_of(path).parse().ok()?;
        manifest.remove("dev-dependencies")?;
        Some(Edit::Write {
            path: (*path).to_owned(),
            text: manifest.to_string(),
        })
    };
    project
        .paths
        .iter()
        .filter(|path| name_of(path) == "Cargo.toml")
        .filter_map(without_test_crates)
        .collect()
}
