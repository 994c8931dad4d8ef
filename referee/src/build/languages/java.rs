//! Java: sources, compiled classes or a jar. The main class is found from the compiled classes.

use std::collections::BTreeSet;
use std::io;
use std::path::Path;

use cafebabe::attributes::AttributeData;
use cafebabe::{MethodAccessFlags, MethodInfo, ParseOptions};
use referee_protocols::{Quote, StartFailure};

use super::start_each;
use crate::build::command::Command;
use crate::build::draft::Draft;
use crate::build::project::Project;
use crate::build::runtimes::Missing;
use crate::build::search::{Search, Stop};
use crate::build::source::{
    self, Language, SourceFile, extension, folders_above, name_of, relative, sort_by_nearness,
};
use crate::submission::{OUR_FOLDER, Submission};

/// How often files that do not compile are left out, and the rest compiled again.
const MAX_ROUNDS: usize = 5;
const MAX_MAIN_FILES: usize = 4;
const MAX_MAIN_CLASSES: usize = 6;
const MAX_CLASS_BYTES: u64 = 4 << 20;
const MAX_JARS: usize = 200;
/// Compact files, and a `main` that is not `public static void main(String[])`, are a preview from
/// here on.
const FIRST_WITH_COMPACT_FILES: u32 = 21;

/// A compiled class that has a `main`.
struct MainClass {
    /// Such as `ai.Main`.
    name: String,
    /// The folder that its package starts from.
    root: String,
    /// The name of the file that it was compiled from.
    source: String,
}

/// `first` is the likeliest main file. The others are tried too, unless the roster's `entry` names
/// it.
pub(super) async fn offer(
    first: &SourceFile,
    project: &Project<'_>,
    search: &mut Search<'_>,
) -> Result<(), Stop> {
    let mut mains = vec![first];
    if !search.has_entry {
        let others = source::rank(&project.sources, false).0.into_iter();
        mains.extend(others.filter(|file| {
            file.language == Language::Java && file.path != first.path && !file.is_tool()
        }));
    }
    let edits = project.recode(Language::Java, |file| {
        file.saved_as.not_utf8 || file.saved_as.byte_order_mark
    });
    let draft = search.edited(&project.root, &edits)?;
    let mut tried: Vec<String> = Vec::new();

    for main in mains.iter().take(MAX_MAIN_FILES) {
        if tried.contains(&main.path) {
            continue;
        }
        search.entry = main.path.clone();
        let Some(Compiled {
            draft,
            files,
            options,
        }) = compile(main, project, &draft, search).await?
        else {
            offer_uncompiled(main, project, &draft, search).await?;
            continue;
        };
        tried.extend(files.iter().map(|file| file.path.clone()));
        let source_of = |class: &MainClass| {
            files
                .iter()
                .copied()
                .find(|file| name_of(&file.path) == class.source)
        };
        let classes = main_classes(&draft, OUR_FOLDER)?;
        let mut classes: Vec<(&MainClass, &SourceFile)> = classes
            .iter()
            .map(|class| (class, source_of(class).unwrap_or(main)))
            .collect();
        let rank = |file: &SourceFile| mains.iter().position(|main| main.path == file.path);
        classes.retain(|(_, file)| rank(file).is_some() || !(search.has_entry || file.is_tool()));
        classes.sort_by_key(|(class, file)| {
            (
                rank(file).unwrap_or(usize::MAX),
                !class.name.ends_with(file.stem()),
            )
        });
        if classes.is_empty() {
            search.fail_to_launch("it compiles, but none of its classes has a `main` method")?;
        }
        for (class, file) in classes.into_iter().take(MAX_MAIN_CLASSES) {
            search.entry = file.path.clone();
            start(class, &file.path, &options, project, &draft, search).await?;
        }
    }
    Ok(())
}

/// For a main file that `javac` refuses, although it may run on the student's machine.
async fn offer_uncompiled(
    main: &SourceFile,
    project: &Project<'_>,
    draft: &Draft,
    search: &mut Search<'_>,
) -> Result<(), Stop> {
    if is_compact(main) && version(project) < FIRST_WITH_COMPACT_FILES {
        let why = format!(
            "{} is a compact source file, which needs Java 25; install that, and put it first on the PATH",
            main.path
        );
        return search.fail(StartFailure::Unsupported(Quote::new(why)));
    }
    // `java FILE` does not mind what the file is called.
    let is_misnamed = |log: &str| {
        log.contains("should be declared in a file named") || log.contains("bad file name")
    };
    if search
        .attempts
        .last()
        .is_some_and(|attempt| is_misnamed(&attempt.outcome.log))
    {
        search
            .start(draft, java_in("", project)?.file(&main.path))
            .await?;
    }
    Ok(())
}

/// Classes that were handed in with no source.
pub(in crate::build) async fn offer_classes(
    project: &Project<'_>,
    search: &mut Search<'_>,
) -> Result<(), Stop> {
    let classes = main_classes(&project.root, "")?;
    if classes.is_empty() {
        return search.fail_to_launch("none of its classes has a `main` method");
    }
    for class in classes.iter().take(MAX_MAIN_CLASSES) {
        start(
            class,
            &source::join(&class.root, &class.source),
            &[],
            project,
            &project.root,
            search,
        )
        .await?;
    }
    Ok(())
}

pub(super) async fn offer_jar(
    path: &str,
    project: &Project<'_>,
    draft: &Draft,
    search: &mut Search<'_>,
) -> Result<(), Stop> {
    let command = |folder| {
        Ok(java_in(folder, project)?
            .args(["-jar"])
            .file(&relative(path, folder))
            .in_folder(folder))
    };
    let commands: Result<Vec<Command>, Missing> = project
        .working_folders(path)
        .into_iter()
        .map(command)
        .collect();
    start_each(draft, commands?, search).await
}

struct Compiled<'a> {
    draft: Draft,
    files: Vec<&'a SourceFile>,
    /// What `java` must be given too.
    options: Vec<&'static str>,
}

/// Compiles every file. An IDE runs a program whose unused files have errors, so those that `javac`
/// objects to are then left out. Of two files that define a class, it objects to the later.
async fn compile<'a>(
    main: &SourceFile,
    project: &'a Project<'_>,
    draft: &Draft,
    search: &mut Search<'_>,
) -> Result<Option<Compiled<'a>>, Stop> {
    let is_needed = |file: &&SourceFile| {
        file.stem() != "module-info" && (file.path == main.path || !file.text.contains("org.junit"))
    };
    let mut files: Vec<&SourceFile> = project
        .sources_in(Language::Java)
        .filter(is_needed)
        .collect();
    sort_by_nearness(&mut files, main);
    let class_path = class_path(&main.path, project).join(":");
    let javac = project.runtime("javac")?.quiet_args([
        "-J-XX:TieredStopAtLevel=1",
        "-nowarn",
        "-proc:none",
        "-encoding",
        "UTF-8",
    ]);
    let mut javac = javac.quiet_args([
        "-d",
        OUR_FOLDER,
        "-sourcepath",
        OUR_FOLDER,
        "-cp",
        &class_path,
    ]);
    let mut options = Vec::new();

    for _ in 0..MAX_ROUNDS {
        let command = javac
            .clone()
            .files(files.iter().map(|file| file.path.as_str()));
        let built = search.build(draft, &command).await?;
        if built.has_succeeded {
            return Ok(Some(Compiled {
                draft: built.draft,
                files,
                options,
            }));
        }
        if options.is_empty() && built.output.contains("--enable-preview") {
            options.push("--enable-preview");
            javac = javac.args([
                "--enable-preview",
                "--source",
                &version(project).to_string(),
            ]);
            continue;
        }
        let errors = || {
            built
                .output
                .lines()
                .filter(|line| line.contains(": error: "))
        };
        let has_error =
            |file: &SourceFile| errors().any(|line| line.starts_with(&format!("./{}:", file.path)));
        let before = files.len();
        files.retain(|file| file.path == main.path || !has_error(file));
        if files.len() == before {
            break;
        }
    }
    Ok(None)
}

async fn start(
    class: &MainClass,
    source: &str,
    options: &[&str],
    project: &Project<'_>,
    draft: &Draft,
    search: &mut Search<'_>,
) -> Result<(), Stop> {
    let class_path = class_path(source, project);
    let mut commands = Vec::new();
    for folder in project.working_folders(source) {
        let entries = [&class.root]
            .into_iter()
            .chain(&class_path)
            .map(|entry| relative(entry.trim_start_matches("./"), folder));
        let java = java_in(folder, project)?.args(options.iter().copied());
        let java = java.quiet_args(["-cp", &entries.collect::<Vec<_>>().join(":")]);
        commands.push(java.args([&class.name]).in_folder(folder));
    }
    start_each(draft, commands, search).await
}

fn java_in(folder: &str, project: &Project) -> Result<Command, Missing> {
    let temporary = format!("-Djava.io.tmpdir={}/../tmp", relative("", folder));
    Ok(project.runtime("java")?.quiet_args([temporary]))
}

/// The folders that may hold resources, and the jars.
fn class_path(main: &str, project: &Project) -> Vec<String> {
    let is_resources = |folder: &&str| ["resources", "res"].contains(&name_of(folder));
    let resources: BTreeSet<&str> = project
        .paths
        .iter()
        .flat_map(|path| folders_above(path))
        .filter(is_resources)
        .collect();
    let jars = project
        .paths
        .iter()
        .copied()
        .filter(|path| extension(path) == "jar");
    let others = resources.into_iter().chain(jars).take(MAX_JARS);
    folders_above(main)
        .chain(others)
        .map(|path| format!("./{path}"))
        .collect()
}

/// The classes under a folder of the draft that have a `main`, those named `Main` first.
fn main_classes(draft: &Draft, folder: &str) -> io::Result<Vec<MainClass>> {
    let files = Submission::in_folder(draft.path())?;
    let paths = files
        .files()
        .filter(|path| path.starts_with(folder))
        .filter_map(Path::to_str);
    let read = |path: &str| main_class(path, &files.read(Path::new(path), MAX_CLASS_BYTES).ok()?);
    let mut classes: Vec<MainClass> = paths
        .filter(|path| path.ends_with(".class"))
        .filter_map(read)
        .collect();
    classes.sort_by_key(|class| !class.name.ends_with("Main"));
    Ok(classes)
}

fn main_class(path: &str, bytes: &[u8]) -> Option<MainClass> {
    let mut options = ParseOptions::default();
    options.parse_bytecode(false);
    // The bytes may be the student's own, and the parser does not promise never to panic.
    let class = std::panic::catch_unwind(|| cafebabe::parse_class_with_options(bytes, &options))
        .ok()?
        .ok()?;
    let is_main = |method: &MethodInfo| {
        method.name == "main"
            && !method.access_flags.contains(MethodAccessFlags::PRIVATE)
            && ["()V", "([Ljava/lang/String;)V"].contains(&method.descriptor.to_string().as_str())
    };
    class.methods.iter().find(|method| is_main(method))?;
    let source = class
        .attributes
        .iter()
        .find_map(|attribute| match &attribute.data {
            AttributeData::SourceFile(name) => Some(name_of(name).to_owned()),
            _ => None,
        });
    let root = path
        .strip_suffix(&format!("{}.class", class.this_class))?
        .trim_end_matches('/');
    Some(MainClass {
        name: class.this_class.replace('/', "."),
        root: root.to_owned(),
        source: source.unwrap_or_default(),
    })
}

/// Whether it has a `main` outside any class.
fn is_compact(file: &SourceFile) -> bool {
    let before_main = file.text.split("void main").next().unwrap_or_default();
    file.could_be_main()
        && before_main.matches('{').count() == before_main.matches('}').count()
        && !before_main.contains("class ")
}

fn version(project: &Project) -> u32 {
    let version = project
        .runtimes
        .find("javac")
        .ok()
        .and_then(|javac| javac.version());
    version
        .and_then(|version| version.split(['.', '-']).next()?.parse().ok())
        .unwrap_or(0)
}
