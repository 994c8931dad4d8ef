//! The candidates for a submission, in the order in which they are tried.

use std::path::Path;

use referee_protocols::{Quote, StartFailure};
use referee_text::words::one_of;
use referee_tournaments::roster::{Engine, Protocol, Recipe, Settings, Source};

use super::draft::Draft;
use super::languages::{self, BuildFile, agent, roster_command};
use super::lisp;
use super::project::Project;
use super::runtimes::{Missing, Runtimes};
use super::search::{Search, Stop};
use super::source::{self, Language, MAX_TEXT_BYTES, SourceFile};
use super::trial::Stage;
use crate::driver::Dialect;
use crate::submission::Submission;

const MAX_MAIN_FILES: usize = 10;
const MAX_AGENTS: usize = 3;
const KINDS: &str = "an executable, a script with a #! line, or Lisp, Python, Java, JavaScript, C, C++ or Rust source";

#[derive(Default)]
pub(crate) struct Plan {
    candidates: Vec<Candidate>,
    /// The main files that are as likely as the first, which is among them.
    equals: Vec<String>,
    /// For a game file, its text shows that it speaks JSON.
    expects_json: bool,
}

/// Something that offers ways to build and start a program.
enum Candidate {
    /// The roster's `command`.
    Command(Vec<String>),
    Lisp(lisp::Plan),
    /// The student's own way to build, and the likeliest main file.
    BuildFile(BuildFile, String),
    Main(SourceFile),
    /// A file that defines `agent`.
    Agent(SourceFile),
    /// A built-in engine's name, for a game file.
    Builtin(String),
    /// Java with no source.
    Classes,
    /// Why there is nothing to try.
    Nothing(String),
}

impl Plan {
    /// Fails if the machine lacks the runtime of the likeliest candidate.
    pub(crate) fn make(
        engine: &Engine,
        files: &Submission,
        settings: &Settings,
        runtimes: &Runtimes,
    ) -> Result<Plan, Missing> {
        if let Source::Builtin(_) = engine.source {
            return Ok(Plan::default());
        }
        let project = Project::new(files, Draft::default(), runtimes, settings.limits);
        let Recipe {
            build: Some(build),
            command,
            ..
        } = &engine.recipe
        else {
            let expects_json = settings.rules.file().is_some() && mentions_json(&project);
            return Ok(Plan {
                expects_json,
                ..Plan::of(&engine.recipe, &project)?
            });
        };
        // The candidates are not known until the build has run.
        roster_command::check(build, &project, false)?;
        command
            .iter()
            .try_for_each(|command| roster_command::check(command, &project, true))?;
        Ok(Plan::default())
    }

    /// The plan for a project that the roster's `build`, if any, has been run on.
    pub(super) fn of(recipe: &Recipe, project: &Project) -> Result<Plan, Missing> {
        let only = |candidate| Plan {
            candidates: vec![candidate],
            ..Plan::default()
        };
        if let Some(why) = project.submission.refusal() {
            return Ok(only(Candidate::Nothing(why)));
        }
        if let Some(command) = &recipe.command {
            roster_command::check(command, project, project.is_built())?;
            return Ok(only(Candidate::Command(command.clone())));
        }
        let only_file = project
            .submission
            .files()
            .next()
            .filter(|_| project.submission.files().count() == 1);
        let entry = recipe.entry.as_deref().or(only_file);

        let mut plan = match (
            lisp::Plan::make(recipe, project.submission, project.runtimes)?,
            entry,
        ) {
            (Some(lisp), Some(_)) => only(Candidate::Lisp(lisp)),
            (Some(lisp), None) => {
                let mut candidates = Plan::by_main_files(project).candidates;
                candidates.retain(|candidate| !matches!(candidate, Candidate::Nothing(_)));
                candidates.insert(0, Candidate::Lisp(lisp));
                Plan {
                    candidates,
                    ..Plan::default()
                }
            }
            (None, Some(entry)) => only(Candidate::of_entry(entry, project)),
            (None, None) => Plan::by_main_files(project),
        };
        if recipe.protocol != Protocol::Gomocup {
            plan.add_agents(entry, project);
        }
        // A start script in a shell that the machine lacks may wrap a program that can be started
        // anyway.
        let mains = plan
            .candidates
            .iter()
            .filter_map(|candidate| match candidate {
                Candidate::Main(main) | Candidate::Agent(main) if !plan.is_lisp() => Some(main),
                _ => None,
            });
        if let Some(main) =
            mains.min_by_key(|main| (main.is_tool(), languages::is_shell_script(main)))
        {
            languages::check_runtimes(main, project)?;
        }
        Ok(plan)
    }

    pub(super) fn of_builtin(name: String) -> Plan {
        Plan {
            candidates: vec![Candidate::Builtin(name)],
            ..Plan::default()
        }
    }

    /// Agents are tried first, unless the submission seems to speak a protocol itself.
    fn add_agents(&mut self, entry: Option<&Path>, project: &Project) {
        let is_allowed =
            |file: &SourceFile| entry.is_none_or(|entry| entry == Path::new(&file.path));
        let (mut files, _) = source::rank(&project.sources, project.is_built());
        files.retain(|file| is_allowed(file));
        let speaks = files
            .iter()
            .any(|file| !file.is_tool() && file.speaks_a_protocol());
        let is_python = files
            .first()
            .is_some_and(|file| file.language == Language::Python);
        files.retain(|file| agent::is_defined_in(file));
        // A demonstration that imports the agent may do more than that.
        files.sort_by_key(|file| (file.is_tool(), !file.text.contains("def agent")));
        let defines = files
            .first()
            .is_some_and(|file| file.text.contains("def agent") && !file.is_tool());
        let place = match !speaks && !self.is_lisp() && (is_python || defines) {
            true => 0,
            false => self.candidates.len(),
        };
        if place == 0 && !files.is_empty() {
            let rivals = files
                .iter()
                .filter(|file| !file.is_tool() && file.text.contains("def agent"));
            self.equals = rivals.map(|file| file.path.clone()).collect();
        }
        let agents = files
            .into_iter()
            .take(MAX_AGENTS)
            .cloned()
            .map(Candidate::Agent);
        self.candidates.splice(place..place, agents);
    }

    fn by_main_files(project: &Project) -> Plan {
        let (mut mains, equals) = source::rank(&project.sources, project.is_built());
        let equals = mains[..equals]
            .iter()
            .map(|main| main.path.clone())
            .collect();
        if !mains.iter().any(|main| main.language.is_c()) {
            mains.extend(
                project
                    .sources
                    .iter()
                    .find(|file| file.language.is_c() && file.text.contains("main")),
            );
        }
        // Only the compiled classes show for certain where Java's `main` is, so one candidate
        // serves for all.
        mains.extend(project.sources_in(Language::Java).next());
        let first_java = mains
            .iter()
            .position(|main| main.language == Language::Java);
        let is_wanted = |(index, main): &(usize, &SourceFile)| {
            main.language != Language::Java || Some(*index) == first_java
        };
        let mains: Vec<&SourceFile> = mains
            .into_iter()
            .enumerate()
            .filter(is_wanted)
            .map(|(_, main)| main)
            .take(MAX_MAIN_FILES)
            .collect();
        let mut candidates: Vec<Candidate> = mains
            .iter()
            .map(|&main| Candidate::Main(main.clone()))
            .collect();

        if !project.is_built() {
            // In C the build file holds flags that matter. Elsewhere it mostly wraps what we would
            // do.
            let is_built_by_them = |main: &&SourceFile| {
                main.language.is_c() || (main.language == Language::Script && project.has_c())
            };
            let place = mains.iter().position(is_built_by_them);
            let entry = mains.get(place.unwrap_or(0)).map(|main| main.path.clone());
            let build_files = BuildFile::all_in(project).into_iter();
            let build_files = build_files
                .map(|file| Candidate::BuildFile(file, entry.clone().unwrap_or_default()));
            let place = place.unwrap_or(mains.len());
            candidates.splice(place..place, build_files);
        }
        if first_java.is_none() && project.paths.iter().any(|path| path.ends_with(".class")) {
            candidates.push(Candidate::Classes);
        }
        if candidates.is_empty() {
            candidates.push(Candidate::Nothing(format!(
                "none of its files is a main program, which must be {KINDS}"
            )));
        }
        Plan {
            candidates,
            equals,
            expects_json: false,
        }
    }

    /// The Lisp host's plan, if that is the first to be tried.
    pub(super) fn lisp(&self) -> Option<&lisp::Plan> {
        match self.candidates.first() {
            Some(Candidate::Lisp(plan)) => Some(plan),
            _ => None,
        }
    }

    pub(crate) fn takes_openings(&self) -> bool {
        self.expects_json || matches!(self.candidates.first(), Some(Candidate::Agent(_)))
    }

    pub(crate) fn is_lisp(&self) -> bool {
        self.lisp().is_some()
    }

    /// Lets each candidate offer its ways.
    pub(super) async fn offer(
        &self,
        project: &Project<'_>,
        search: &mut Search<'_>,
    ) -> Result<(), Stop> {
        let is_plain = |file: &SourceFile| {
            file.language == Language::Native || languages::is_shell_script(file)
        };
        // The starter kits for a game file speak JSON, and need no key to say so.
        let may_speak_json =
            search.dialect == Dialect::Lines && search.builder.settings.rules.file().is_some();
        if may_speak_json {
            let mut dialects = [Dialect::Lines, Dialect::Json];
            if mentions_json(project) {
                dialects.reverse();
            }
            (search.dialect, search.other_dialect) = (dialects[0], Some(dialects[1]));
        }
        search.skips_trial = self.candidates.len() == 1
            && !may_speak_json
            && match self.candidates[0] {
                Candidate::Command(_) => true,
                Candidate::Main(_) => search.dialect == Dialect::Lines,
                _ => false,
            }
            && project.submission.files().count() <= 1
            && project.sources.iter().all(is_plain);

        for candidate in &self.candidates {
            // A test's stand-in opponent must not play in the place of a program that fails.
            let has_program = search
                .best()
                .is_some_and(|best| best.outcome.stage != Stage::DidNothing);
            if has_program
                && matches!(candidate, Candidate::Main(main) | Candidate::Agent(main) if main.is_tool())
            {
                continue;
            }
            search.entry = candidate.entry().to_owned();
            match candidate.offer(project, search).await {
                Err(Stop::Missing(missing)) => search.fail(StartFailure::Unsupported(
                    Quote::new(format!("it {missing}")),
                ))?,
                offered => offered?,
            }
        }
        Ok(())
    }

    /// A warning, if `entry` was chosen over other files that look just as likely and were not
    /// tried.
    pub(super) fn ambiguity(&self, entry: &str) -> Option<String> {
        let rivals = self
            .equals
            .iter()
            .skip_while(|path| *path != entry)
            .skip(1)
            .take(5);
        let rivals: Vec<&String> = rivals.collect();
        (!rivals.is_empty()).then(|| {
            format!(
                "is run from `{entry}`; set `entry` if {} is its main file",
                one_of(rivals)
            )
        })
    }
}

fn mentions_json(project: &Project) -> bool {
    project.sources.iter().any(SourceFile::mentions_json)
}

impl Candidate {
    fn of_entry(entry: &Path, project: &Project) -> Candidate {
        match entry
            .to_str()
            .and_then(|path| SourceFile::read(project.submission, path, MAX_TEXT_BYTES))
        {
            Some(main) => Candidate::Main(main),
            None if entry
                .extension()
                .is_some_and(|extension| extension == "class") =>
            {
                Candidate::Classes
            }
            None if project.submission.files().all(|file| file != entry) => {
                Candidate::Nothing(format!("it has no file called {}", entry.display()))
            }
            None => Candidate::Nothing(format!("{} is not {KINDS}", entry.display())),
        }
    }

    fn entry(&self) -> &str {
        match self {
            Candidate::BuildFile(_, entry) => entry,
            Candidate::Main(main) | Candidate::Agent(main) => &main.path,
            Candidate::Command(_)
            | Candidate::Builtin(_)
            | Candidate::Lisp(_)
            | Candidate::Classes
            | Candidate::Nothing(_) => "",
        }
    }

    async fn offer(&self, project: &Project<'_>, search: &mut Search<'_>) -> Result<(), Stop> {
        match self {
            Candidate::Command(words) => roster_command::offer(words, project, search).await,
            Candidate::Lisp(plan) => plan.offer(project, search).await,
            Candidate::BuildFile(file, _) => file.offer(project, search).await,
            Candidate::Main(main) => languages::offer(main, project, search).await,
            Candidate::Agent(file) => agent::offer(file, project, search).await,
            Candidate::Builtin(name) => agent::offer_builtin(name, project, search).await,
            Candidate::Classes => languages::offer_classes(project, search).await,
            Candidate::Nothing(why) => search.fail_to_launch(why),
        }
    }
}
