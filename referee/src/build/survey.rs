//! What `import` can tell of a submission's needs from its text, before there is a sandbox to try
//! it in.

use std::collections::BTreeSet;
use std::path::Path;

use referee_protocols::Limits;
use referee_tournaments::roster::{Recipe, Source};

use super::Plan;
use super::draft::Draft;
use super::languages::python_imports;
use super::missing::{Kind, MAX_NAME_CHARS, describe, other_language};
use super::project::Project;
use super::runtimes::Runtimes;
use super::source::{Language, SourceFile};
use crate::submission::{Provided, Submission};

const MAX_IMPORTS: usize = 200;

/// What a submission's text shows that the machine lacks, as words that follow its name.
/// None of its code is run, so this finds less than a trial does.
pub(crate) fn survey(path: &Path, recipe: &Recipe, runtimes: &Runtimes) -> Vec<String> {
    let Ok(mut files) = Submission::named_by(&Source::Path(path.to_owned()), Path::new(""), &[])
    else {
        return Vec::new();
    };
    if let Some(why) = files.refusal() {
        return vec![format!("cannot be started: {why}")];
    }
    if let Some(Ok(staff)) = (recipe.provide.as_ref()).map(|path| Provided::read(path, &[])) {
        staff.make_room_in(&mut files);
        staff.add_to(&mut files);
    }
    let project = Project::new(&files, Draft::default(), runtimes, Limits::default());
    // What a build makes is not known until it has run.
    match recipe.build.is_none().then(|| Plan::of(recipe, &project)) {
        Some(Err(missing)) => return vec![missing.to_string()],
        Some(Ok(plan)) if plan.is_lisp() => return Vec::new(),
        _ => {}
    }
    if recipe.command.is_none()
        && recipe.build.is_none()
        && let Some(sentence) = other_language(
            &project,
            !project.sources.iter().any(SourceFile::could_be_main),
        )
    {
        return vec![sentence];
    }
    let named = |kind, names: BTreeSet<String>| names.into_iter().map(move |name| (kind, name));
    let wanted = named(Kind::Python, absent_python_modules(&project))
        .chain(named(Kind::Node, absent_node_packages(&project)))
        .chain(named(Kind::Java, absent_java_packages(&project)))
        .chain(named(Kind::Crate, absent_crates(&project)));
    wanted
        .filter_map(|(kind, name)| describe(kind, &name, &project))
        .collect()
}

fn absent_python_modules(project: &Project) -> BTreeSet<String> {
    // Looking for a top-level module imports nothing.
    const LOOK_UP: &str = "import importlib.util, sys\n\
        print(*(name for name in sys.argv[1:] if name in sys.modules or importlib.util.find_spec(name)))";
    let files = project
        .sources_in(Language::Python)
        .filter(|file| !file.is_tool());
    let modules = files
        .flat_map(python_imports)
        .filter_map(|module| module.split('.').next());
    let modules: BTreeSet<&str> = modules
        .filter(|module| !module.is_empty() && module.len() <= MAX_NAME_CHARS)
        .collect();
    let modules: Vec<&str> = modules.into_iter().take(MAX_IMPORTS).collect();
    if modules.is_empty() {
        return BTreeSet::new();
    }
    // Engines do not see the user's own packages, which `-I` leaves out.
    let python = project.runtimes.find("python3").ok();
    let Some(found) =
        python.and_then(|python| python.ask(&[&["-I", "-c", LOOK_UP], &modules[..]].concat()))
    else {
        return BTreeSet::new();
    };
    modules
        .into_iter()
        .filter(|module| !found.split_whitespace().any(|name| name == *module))
        .map(str::to_owned)
        .collect()
}

fn absent_node_packages(project: &Project) -> BTreeSet<String> {
    let manifest: serde_json::Value =
        serde_json::from_str(&project.text_of("package.json")).unwrap_or_default();
    let is_absent = |name: &&String| {
        !project
            .submission
            .files()
            .any(|path| path.starts_with(format!("node_modules/{name}")))
    };
    let names = manifest["dependencies"]
        .as_object()
        .into_iter()
        .flat_map(|packages| packages.keys());
    names.take(MAX_IMPORTS).filter(is_absent).cloned().collect()
}

fn absent_java_packages(project: &Project) -> BTreeSet<String> {
    const IN_THE_JDK: [&str; 7] = [
        "java.", "javax.", "jdk.", "com.sun.", "sun.", "org.w3c.", "org.xml.",
    ];
    if project.sources_in(Language::Jar).next().is_some() {
        return BTreeSet::new();
    }
    let files = project
        .sources_in(Language::Java)
        .filter(|file| !file.is_tool() && !file.text.contains("org.junit"));
    let imports = files
        .flat_map(|file| file.text.lines())
        .filter_map(|line| line.strip_prefix("import ")?.split(';').next());
    let imports = imports
        .map(|name| name.trim_start_matches("static "))
        .filter(|name| !IN_THE_JDK.iter().any(|jdk| name.starts_with(jdk)));
    let package = |name: &str| {
        name.split('.')
            .take_while(|part| part.starts_with(char::is_lowercase))
            .collect::<Vec<_>>()
            .join(".")
    };
    imports.map(package).take(MAX_IMPORTS).collect()
}

fn absent_crates(project: &Project) -> BTreeSet<String> {
    let manifest: toml_edit::DocumentMut =
        project.text_of("Cargo.toml").parse().unwrap_or_default();
    let is_vendored = project
        .submission
        .files()
        .any(|path| path.ends_with(".cargo-checksum.json"));
    let crates = manifest
        .get("dependencies")
        .and_then(|crates| crates.as_table_like())
        .filter(|_| !is_vendored);
    let remote = crates
        .into_iter()
        .flat_map(|crates| crates.iter())
        .filter(|(_, source)| source.get("path").is_none());
    remote
        .map(|(name, _)| name.to_owned())
        .take(MAX_IMPORTS)
        .collect()
}
