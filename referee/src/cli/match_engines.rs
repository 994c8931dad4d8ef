//! `referee match`: a tournament of two, whose roster is the command line.

use std::path::PathBuf;
use std::process::ExitCode;

use referee_report::Report;
use referee_text::escape::printable;
use referee_tournaments::analysis::Analyses;
use referee_tournaments::roster::{Engine, Stage, WrittenRoster, parse_duration, shell_word};
use referee_tournaments::schedule::Tournament;
use referee_tournaments::standings::sprt::{Bounds, SequentialTest};

use super::entrant::Entrant;
use super::flags::{Jobs, out_folder};
use super::settings::SettingsArgs;
use super::{analyse, progress, signals};
use crate::class::Class;
use crate::console;
use crate::error::{CliError, CommandResult};
use crate::runner::results_folder;
use crate::runner::tournament::{MatchOptions, run_match};
use crate::views::analysis;
use crate::views::match_summary::Summary;

const DEFAULT_GAMES: u32 = 2;
const DEFAULT_MAX_GAMES_IN_A_TEST: u32 = 20_000;

/// Play two engines against each other, with no roster
///
/// An ENGINE is a file or a folder, or a built-in engine: random, greedy, alphabeta:D or master.
/// Write gomocup:PATH for one that speaks the Gomocup protocol. The engines take turns to start.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  referee match ada.lisp greedy\n  \
                        referee match new/ old/ --game konane --games 1000 --move 100ms --symmetries\n  \
                        referee match new/ old/ --sprt 0,50 --move 100ms --symmetries\n  \
                        referee match mine/ alphabeta:2 --games 10 --symmetries --analyse\n  \
                        referee match master gomocup:rapfi/ --games 200 --move 1s --openings --out results/rapfi")]
pub(super) struct Args {
    /// The engine whose score is given
    engine: Entrant,
    /// Its opponent, which may be the same engine
    #[arg(value_name = "ENGINE")]
    opponent: Entrant,
    /// How many games to play [default: 2, or with --sprt at most 20000]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=100_000))]
    games: Option<u32>,
    /// Stop as soon as a sequential test decides whether the first engine is ELO0 or ELO1 points
    /// stronger, with both error rates at 5%
    #[arg(long, value_name = "ELO0,ELO1", allow_hyphen_values = true)]
    sprt: Option<Bounds>,
    #[command(flatten)]
    jobs: Jobs,
    /// Fixes each game's REFEREE_SEED, opening and symmetry
    #[arg(
        long,
        value_name = "N",
        default_value_t = 0,
        allow_negative_numbers = true
    )]
    seed: i64,
    /// Start each pair of games from a random opening; both engines must understand the
    /// `(opening …)` line
    #[arg(long)]
    openings: bool,
    /// Vary the games by turning or mirroring the board that the second player sees
    #[arg(long)]
    symmetries: bool,
    /// Keep the games, logs and report in this results folder, and play only those that it lacks
    #[arg(long, value_name = "DIR", value_parser = out_folder())]
    out: Option<PathBuf>,
    /// Afterwards, find where the first engine lost its games, and its habits
    #[arg(long, visible_alias = "analyze")]
    analyse: bool,
    /// With --analyse, the most CPU time to spend on each game [default: 1s]
    #[arg(long, value_name = "TIME", value_parser = parse_duration, requires = "analyse")]
    budget: Option<u32>,
    /// Print the score and the games as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    settings: SettingsArgs,
}

pub(super) fn run(args: Args) -> CommandResult {
    let engines = args.engines();
    let names = engines.each_ref().map(|engine| engine.name.clone());
    let scratch = results_folder::temporary()?;
    let folder = args.out.as_deref().unwrap_or(scratch.path());
    let class = Class::in_current_folder(args.roster(engines)?, folder)?;
    class.warn_of_replaced_files();
    if args.games() % 2 == 1 {
        if args.sprt.is_some() {
            return Err(CliError::input(
                "--sprt plays pairs of games, so --games must be even",
            ));
        }
        tracing::warn!(
            "{} starts one game more, since --games is odd",
            class.roster.engines[0].name
        );
    }

    let mut test = (args.sprt).map(|bounds| SequentialTest::new(bounds, &names[0], args.games()));
    let (jobs, interrupts) = (args.jobs.choose(&class.roster), signals::listen()?);
    let options = MatchOptions {
        test: test.as_mut(),
        jobs,
        is_temporary: args.out.is_none(),
    };
    let outcome = run_match(
        &class,
        folder,
        options,
        &interrupts,
        progress::display_match(args.sprt.is_some()),
    )?;
    let history = &outcome.history;
    let analysed = (args.analyse && outcome.standings.is_ok())
        .then(|| analyse::with_progress(folder, history, args.budget, jobs, &interrupts));
    let analyses = analysed.as_ref().map(|_| Analyses::read(folder));
    let tournament = Tournament::of(history);
    // The games that were finished are worth printing even after an interrupt.
    if let Some(summary) = Summary::of(&tournament, &names, test.as_ref()) {
        console::print(if args.json {
            summary.to_json(analyses.as_ref())
        } else {
            let lessons = analyses.map(|all| analysis::of_engine(&tournament, &all, &names[0]));
            summary.to_text() + &lessons.unwrap_or_default()
        })?;
        match &args.out {
            Some(out) => tracing::info!(
                "`referee show {} GAME` tells one game, with its logs.",
                shell_word(out)
            ),
            None if summary.has_faults() => {
                tracing::info!("Add --out DIR to keep each game's moves and logs.")
            }
            None => {}
        }
    }
    if let starved @ 1.. = outcome.starved_games() {
        tracing::warn!("{}", progress::describe_starved(starved));
    }
    if analysed.is_some() && args.out.is_some() {
        Report::with_names(history, folder).write(&folder.join(referee_report::FOLDER))?;
    }
    analysed.transpose()?;
    outcome.standings.map(|_| ExitCode::SUCCESS)
}

impl Args {
    fn games(&self) -> u32 {
        self.games.unwrap_or(match self.sprt {
            Some(_) => DEFAULT_MAX_GAMES_IN_A_TEST,
            None => DEFAULT_GAMES,
        })
    }

    fn engines(&self) -> [Engine; 2] {
        let entrants = [&self.engine, &self.opponent];
        let [mut one, mut other] = entrants.map(|entrant| Engine {
            openings: true,
            ..entrant.to_engine()
        });
        if one.name.eq_ignore_ascii_case(&other.name) {
            [one.name, other.name] = match entrants {
                [Entrant::Submitted(a, _), Entrant::Submitted(b, _)] if a != b => {
                    [a, b].map(|path| printable(&path.to_string_lossy()).into_owned())
                }
                _ => [1, 2].map(|number| format!("{}-{number}", one.name)),
            };
        }
        [one, other]
    }

    fn roster(&self, engines: [Engine; 2]) -> Result<WrittenRoster, CliError> {
        let name = format!("{} v {}", engines[0].name, engines[1].name);
        let Args {
            symmetries,
            openings,
            seed,
            ..
        } = *self;
        let stages = vec![Stage {
            games: self.games(),
            symmetries,
            openings,
            ..Stage::default()
        }];
        Ok(WrittenRoster {
            seed,
            stages,
            ..self.settings.roster(&name, engines.into())?
        })
    }
}
