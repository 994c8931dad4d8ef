//! `referee check`.
//!
//! The [`examiner`] has an engine play [`trial`] games against a [`partner`] that steers each towards a [`step`].

mod conventions;
mod examiner;
mod json;
mod partner;
mod step;
mod text;
mod timekeeper;
mod trial;
mod trials;

use std::path::Path;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use referee_protocols::text::printable;
use referee_tournaments::roster::{Engine, Protocol};
use referee_tournaments::roster_file::parse_duration;

use super::shared::{Entrant, Jobs, Terms, results_folder};
use crate::class::Class;
use crate::console;
use crate::failure::{CommandResult, FOUND_FAULTS, Failure};
use crate::prepare::runtimes::Runtimes;
use crate::runner::{Crew, Update};
use examiner::Examiner;
use step::Assessment;

/// Test that an engine, or every engine of a class, keeps the contract
///
/// It plays a few games, confined as in a tournament, and says how to mend each step that fails. The exit code is 1 if
/// any does. Warnings and steps that could not be reached are no failures.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  referee check ada.lisp\n  referee check my-engine/ --game konane --move 2s\n  \
                        referee check class/roster.toml\n  \
                        referee check submission/ --rules roster.toml --format gradescope > results.json")]
pub(super) struct Args {
    /// A file or a folder, gomocup:PATH, a built-in engine, or a roster whose name ends in .toml
    #[arg(value_name = "ENGINE|ROSTER")]
    subject: Entrant,
    /// How to print the findings
    #[arg(long, value_enum, ignore_case = true, default_value_t = Format::Text)]
    format: Format,
    /// The most time to spend on one engine; steps that are not reached by then are skipped
    #[arg(long = "budget", value_name = "TIME", default_value = "8m", value_parser = parse_duration)]
    budget_ms: u32,
    /// Full marks in Gradescope's format
    #[arg(long, value_name = "N", default_value_t = 10.0, value_parser = parse_points)]
    points: f64,
    /// Another seed plays other games
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    terms: Terms,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    Gradescope,
}

fn parse_points(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|points| (0.0..=1e6).contains(points)).ok_or("give a number from 0 to a million")
}

pub(super) fn run(args: Args) -> CommandResult {
    if args.format == Format::Gradescope && args.roster().is_some() {
        return Err(Failure::input(
            "Gradescope takes one student's results; name an engine, and give the roster to --rules",
        ));
    }
    check(&args).or_else(|failure| {
        if args.format == Format::Gradescope {
            console::print(json::gradescope_failure(&failure))?;
        }
        Err(failure)
    })
}

fn check(args: &Args) -> CommandResult {
    let started = Instant::now();
    let scratch = results_folder::temporary()?;
    let class = args.class(scratch.path())?;
    let is_checked = |engine: &&Engine| args.roster().is_none() || engine.submission.is_some();
    let (engines, unchecked): (Vec<&Engine>, Vec<&Engine>) = class.roster.engines.iter().partition(is_checked);
    let unchecked: Vec<&str> = unchecked.iter().map(|engine| engine.name.as_str()).collect();

    let assessments = Sitting { args, class: &class, results: scratch.path(), started }.assess(&engines)?;
    let settings = &class.roster.settings;
    console::print(match (args.format, assessments.as_slice()) {
        (Format::Gradescope, [engine]) => json::gradescope(engine, args.points),
        (Format::Text, [engine]) if args.roster().is_none() => text::of_one(engine, settings),
        (Format::Text, all) => text::of_class(all, &unchecked, settings),
        (_, all) => json::plain(all, &unchecked, &settings.rules),
    })?;
    Ok(if assessments.iter().all(Assessment::has_passed) { ExitCode::SUCCESS } else { FOUND_FAULTS.into() })
}

impl Args {
    fn roster(&self) -> Option<&Path> {
        let Entrant::Submitted(path, Protocol::Lines) = &self.subject else { return None };
        path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml")).then_some(path)
    }

    fn class(&self, results: &Path) -> Result<Class, Failure> {
        let Some(roster) = self.roster() else {
            return Class::in_current_folder(self.terms.roster("check", vec![self.subject.to_engine()])?, results);
        };
        let mut class = Class::load(roster, results)?;
        self.terms.apply_to(&mut class.roster)?;
        Ok(class)
    }
}

/// One use of the command, with as many engines examined at once as there are cores.
struct Sitting<'a> {
    args: &'a Args,
    class: &'a Class,
    results: &'a Path,
    started: Instant,
}

impl Sitting<'_> {
    fn assess(&self, engines: &[&Engine]) -> Result<Vec<Assessment>, Failure> {
        let Sitting { args, class, results, .. } = *self;
        let jobs = args.jobs.choose(&class.roster).min(engines.len()).max(1);
        let crew = Crew::new(class.confinement(results)?, jobs)?;
        class.keep_submissions(results)?;
        let programs = class.programs(engines.iter().copied(), results)?;
        crew.build(&programs, engines.iter().map(|engine| engine.version()))?;

        let runtimes = Runtimes::default();
        let mut assessments = Vec::new();
        crew.work_through(
            engines.iter().copied(),
            async |engine: &&Engine, cells| {
                let examiner = Examiner {
                    name: &engine.name,
                    program: programs.get(engine.version(), cells).await?,
                    settings: &class.roster.settings,
                    seed: args.seed,
                    deadline: self.deadline(),
                    tells_progress: args.roster().is_none(),
                };
                examiner.examine(cells).await
            },
            |update| {
                match update {
                    Update::Done(engine, mut assessment) => {
                        assessment.findings.extend(conventions::of(engine, class, results, &runtimes)?);
                        if args.roster().is_some() {
                            let conclusion = text::conclusion(&assessment);
                            tracing::info!("[{}/{}] {}", assessments.len() + 1, engines.len(), printable(&conclusion));
                        }
                        assessments.push(assessment);
                    }
                    Update::Spoilt(engine, trouble) => {
                        tracing::warn!("{} will be checked again, because {trouble}", printable(&engine.name));
                    }
                    Update::Tick => {}
                }
                Ok(())
            },
        )?;
        assessments.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(assessments)
    }

    /// An autograder's clock runs through the build and any second try, so there the budget does too.
    fn deadline(&self) -> Instant {
        let start = if self.args.format == Format::Gradescope { self.started } else { Instant::now() };
        start + Duration::from_millis(self.args.budget_ms.into())
    }
}
