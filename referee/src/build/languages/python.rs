//! Python: a file, or a module of a package with `python3 -m`.

use std::path::Path;

use super::start_each;
use crate::build::command::Command;
use crate::build::draft::Edit;
use crate::build::project::Project;
use crate::build::search::{Search, Stop};
use crate::build::source::{Language, SourceFile, folders_above, join, relative};
use crate::submission::OUR_FOLDER;

const MAX_IMPORTS: usize = 500;
const MAX_NAME_BYTES: usize = 100;

pub(super) async fn offer(
    main: &SourceFile,
    project: &Project<'_>,
    search: &mut Search<'_>,
) -> Result<(), Stop> {
    let python = project.runtime("python3")?;
    let mut edits = recodings(project);
    let mut commands = ways(&python, main, project);
    if let Some(package) = top_package(project) {
        let folder = format!("{OUR_FOLDER}/packages");
        edits.push(Edit::Link {
            path: join(&folder, package),
            target: "../..".to_owned(),
        });
        let command = python
            .clone()
            .args(["-m", &module_name(&join(package, &main.path))])
            .env("PYTHONPATH", &folder);
        commands.insert(if has_relative_import(main) { 0 } else { 1 }, command);
    }

    // Every game copies the files, and an environment has thousands.
    let environments: Vec<&str> = project
        .submission
        .virtual_environments()
        .filter_map(Path::to_str)
        .collect();
    let removals = environments
        .iter()
        .map(|folder| Edit::Remove((*folder).to_owned()));
    let draft = search.edited(
        &project.root,
        &edits.iter().cloned().chain(removals).collect::<Vec<_>>(),
    )?;
    start_each(&draft, commands, search).await?;

    let lacks_module = search
        .attempts
        .iter()
        .any(|tried| tried.entry == main.path && tried.outcome.log.contains("ModuleNotFoundError"));
    if let Some(packages) = site_packages(&environments, project).filter(|_| lacks_module) {
        let draft = search.edited(&project.root, &edits)?;
        let text = format!("PYTHONPATH={packages} python3");
        search
            .start(
                &draft,
                python
                    .env("PYTHONPATH", packages)
                    .shown_as(text)
                    .file(&main.path),
            )
            .await?;
    }
    Ok(())
}

pub(super) fn recodings(project: &Project) -> Vec<Edit> {
    project.recode(Language::Python, |file| {
        let declares_encoding = file
            .text
            .lines()
            .take(2)
            .any(|line| line.starts_with('#') && line.contains("coding"));
        file.saved_as.utf16 || (file.saved_as.not_utf8 && !declares_encoding)
    })
}

fn ways(python: &Command, main: &SourceFile, project: &Project) -> Vec<Command> {
    let as_file = |folder: &str| {
        python
            .clone()
            .file(&relative(&main.path, folder))
            .in_folder(folder)
    };
    let as_module = |folder: &str| {
        python
            .clone()
            .args(["-m", &module_name(&relative(&main.path, folder))])
            .in_folder(folder)
    };
    let files = project.working_folders(&main.path).into_iter().map(as_file);

    // The likeliest root is the first folder that is not itself a package.
    let mut roots: Vec<&str> = folders_above(&main.path).skip(1).take(3).collect();
    roots.sort_by_key(|folder| project.has_file(&join(folder, "__init__.py")));
    let modules = roots.into_iter().map(as_module);

    let mut ways: Vec<Command> = match main.stem() == "__main__" || has_relative_import(main) {
        true => modules.chain(files).collect(),
        false => files.chain(modules).collect(),
    };
    ways.extend(console_script(python, main, project));
    // An IDE puts the project's folders on the path.
    let folders: Vec<&str> = folders_above(&main.path)
        .map(|folder| if folder.is_empty() { "." } else { folder })
        .collect();
    let path = [folders.join(":"), "src".to_owned()].join(":");
    if folders.len() > 1 || project.paths.iter().any(|path| path.starts_with("src/")) {
        ways.push(
            python
                .clone()
                .env("PYTHONPATH", &path)
                .shown_as(format!("PYTHONPATH={path} python3"))
                .file(&main.path),
        );
    }
    ways
}

/// The function in `main` that `[project.scripts]` names.
fn console_script(python: &Command, main: &SourceFile, project: &Project) -> Option<Command> {
    let manifest: toml_edit::DocumentMut = project.text_of("pyproject.toml").parse().ok()?;
    let scripts = manifest.get("project")?.get("scripts")?.as_table_like()?;
    let mut targets = scripts
        .iter()
        .filter_map(|(_, target)| target.as_str()?.split_once(':'));
    let own_module = module_name(main.path.trim_start_matches("src/"));
    let (module, function) = targets.find(|(module, _)| *module == own_module)?;
    Some(python.clone().env("PYTHONPATH", "src").args([
        "-c",
        &format!("from {module} import {function}; {function}()"),
    ]))
}

/// The name that the submission's own folder must have, if that folder is a package. Unpacking
/// drops it.
fn top_package<'a>(project: &'a Project) -> Option<&'a str> {
    let files = || project.sources_in(Language::Python);
    let is_own = |module: &str| {
        project
            .paths
            .iter()
            .any(|path| path.split(['/', '.']).next() == Some(module))
    };
    let mut imported = files()
        .flat_map(imports)
        .take(MAX_IMPORTS)
        .filter_map(|module| module.split_once('.'));
    let named = imported.find(|(package, module)| {
        (1..MAX_NAME_BYTES).contains(&package.len())
            && !is_own(package)
            && is_own(module.split('.').next().unwrap_or(module))
    });
    let is_package = project.has_file("__init__.py") || project.has_file("__main__.py");
    let is_relative = files().any(|file| file.folder().is_empty() && has_relative_import(file));
    (is_package || is_relative).then(|| named.map_or("submission", |(package, _)| package))
}

fn site_packages<'a>(environments: &[&str], project: &'a Project) -> Option<&'a str> {
    let files = project
        .submission
        .files()
        .filter(|path| environments.iter().any(|folder| path.starts_with(folder)));
    files
        .flat_map(Path::ancestors)
        .find(|folder| folder.ends_with("site-packages"))?
        .to_str()
}

fn module_name(path: &str) -> String {
    let path = path.rsplit_once('.').map_or(path, |(path, _)| path);
    path.strip_suffix("/__main__")
        .unwrap_or(path)
        .replace('/', ".")
}

fn has_relative_import(file: &SourceFile) -> bool {
    imports(file).any(|module| module.starts_with('.'))
}

/// The modules that a file imports at its top level, and so whenever it is loaded.
pub(in crate::build) fn imports(file: &SourceFile) -> impl Iterator<Item = &str> {
    let lists = file.text.lines().filter_map(|line| {
        let line = line.split(['#', ';']).next()?;
        line.strip_prefix("import ")
            .or_else(|| Some(line.strip_prefix("from ")?.split_once(" import")?.0))
    });
    let modules = lists
        .flat_map(|list| list.split(','))
        .filter_map(|item| item.split(" as ").next())
        .map(str::trim);
    modules.filter(|module| {
        !module.is_empty()
            && module
                .chars()
                .all(|c| c.is_ascii_alphanumeric() || "._".contains(c))
    })
}
