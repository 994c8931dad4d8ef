//! `referee check`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::{Duration, Instant};

use referee_tournaments::roster::{Engine, Protocol, parse_duration};

use super::entrant::Entrant;
use super::flags::{Jobs, class_roster};
use super::settings::SettingsArgs;
use super::signals;
use crate::arena::entries;
use crate::check::{self, Assessment, Options, json, text};
use crate::class::{Class, read_roster};
use crate::error::{CliError, CommandResult, FOUND_FAULTS};
use crate::runner::results_folder;
use crate::{console, game_file};

/// Test that an engine, every engine of a class, or a game file keeps the contract
///
/// It plays a few games, confined as in a tournament, and says how to fix each step that fails. The
/// exit code is 1 if any does. Warnings and steps that could not be reached are no failures. With
/// --game FILE and no engine, it plays random games and looks for mistakes in the file.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  referee check ada.lisp\n  referee check my-engine/ --game konane --move 2s\n  \
                        referee check class/roster.toml\n  referee check --game rules.py\n  \
                        referee check submission/ --rules rules.toml --format gradescope > results.json"
)]
pub(super) struct Args {
    /// A file or a folder, gomocup:PATH, a built-in engine, a class folder, or a roster whose name
    /// ends in .toml
    #[arg(value_name = "ENGINE|ROSTER", required_unless_present_any = ["game", "rules"])]
    subject: Option<Entrant>,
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
    settings: SettingsArgs,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    Gradescope,
}

fn parse_points(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|points| (0.0..=1e6).contains(points))
        .ok_or("give a number from 0 to a million")
}

pub(super) fn run(mut args: Args) -> CommandResult {
    if args.subject.is_none() {
        return check_game(&args);
    }
    if let Some(roster) = args.roster_of_class_folder() {
        args.subject = Some(Entrant::Submitted(roster, Protocol::Lines));
    }
    if args.format == Format::Gradescope && args.roster().is_some() {
        return Err(CliError::input(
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

fn check_game(args: &Args) -> CommandResult {
    let class = args.settings.roster("check", Vec::new())?.class;
    if class.settings.rules.file().is_none() || args.format == Format::Gradescope {
        return Err(CliError::input(
            "name an engine or a roster to check; with neither, --game must name a game file",
        ));
    }
    let examination = game_file::examine(&class, args.seed)?;
    console::print(match args.format {
        Format::Json => check::game_file::json(&examination),
        _ => check::game_file::text(&examination),
    })?;
    Ok(if examination.games.mistakes.is_empty() {
        ExitCode::SUCCESS
    } else {
        FOUND_FAULTS.into()
    })
}

fn check(args: &Args) -> CommandResult {
    let started = Instant::now();
    let scratch = results_folder::temporary()?;
    let class = args.class(scratch.path())?;
    let is_checked = |engine: &&Engine| args.roster().is_none() || engine.submission.is_some();
    let (engines, unchecked): (Vec<&Engine>, Vec<&Engine>) =
        class.roster.engines.iter().partition(is_checked);
    let unchecked: Vec<&str> = unchecked
        .iter()
        .map(|engine| engine.name.as_str())
        .collect();

    let options = Options {
        jobs: args.jobs.choose(&class.roster),
        seed: args.seed,
        budget: Duration::from_millis(args.budget_ms.into()),
        // An autograder's clock runs through the build and any second try, so there the budget does
        // too.
        budget_start: (args.format == Format::Gradescope).then_some(started),
        is_whole_class: args.roster().is_some(),
    };
    let assessments = check::assess(
        &class,
        &engines,
        scratch.path(),
        &options,
        &signals::listen()?,
    )?;
    let settings = &class.roster.settings;
    console::print(match (args.format, assessments.as_slice()) {
        (Format::Gradescope, [engine]) => json::gradescope(engine, args.points),
        (Format::Text, [engine]) if args.roster().is_none() => text::of_one(engine, settings),
        (Format::Text, all) => {
            let copies = class.roster.copies().sentences().into_iter();
            let copies: String = copies.map(|fact| format!("\n{fact}\n")).collect();
            text::of_class(all, &unchecked, settings) + &copies
        }
        (_, all) => json::plain(all, &unchecked, &settings.rules),
    })?;
    Ok(if assessments.iter().all(Assessment::has_passed) {
        ExitCode::SUCCESS
    } else {
        FOUND_FAULTS.into()
    })
}

impl Args {
    /// A student's folder may hold a copy of the roster too, but not the class that it lists.
    fn roster_of_class_folder(&self) -> Option<PathBuf> {
        let Some(Entrant::Submitted(folder, Protocol::Lines)) = &self.subject else {
            return None;
        };
        let is_for_one_engine = self.settings.rules.is_some() || self.format == Format::Gradescope;
        let roster = class_roster(folder).filter(|_| !is_for_one_engine)?;
        (folder.join("submissions").is_dir() || read_roster(&roster).is_ok()).then_some(roster)
    }

    fn roster(&self) -> Option<&Path> {
        let Some(Entrant::Submitted(path, Protocol::Lines)) = &self.subject else {
            return None;
        };
        path.extension()
            .is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
            .then_some(path)
    }

    fn class(&self, results: &Path) -> Result<Class, CliError> {
        let Some(roster) = self.roster() else {
            return Class::in_current_folder(
                self.settings.roster(
                    "check",
                    self.subject.iter().map(Entrant::to_engine).collect(),
                )?,
                results,
            );
        };
        let mut written = read_roster(roster)?;
        self.settings.apply_to(&mut written.class)?;
        entries::class(written, roster, results)
    }
}
