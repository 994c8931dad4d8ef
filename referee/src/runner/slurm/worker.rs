//! One task, on a node: it plays its games as a local run would, and delivers each as it ends.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use referee_protocols::Side;
use referee_sandbox::Confinement;
use referee_text::escape::printable;
use referee_tournaments::journal::Fixture;

use super::array::{Array, JobSpec};
use super::{inbox, tasks};
use crate::build::Programs;
use crate::error::{CliError, Context};
use crate::runner::capacity::{Work, jobs_under};
use crate::runner::live::Live;
use crate::runner::{Event, GameSource, Interrupts, LocalRunner, Pace, Runner, Setup, WorkerPool};

pub(crate) fn play_task(
    folder: &Path,
    task: usize,
    interrupts: &Interrupts,
) -> Result<(), CliError> {
    let array =
        Array::open(folder).context(format_args!("read the job in {}", folder.display()))?;
    let JobSpec {
        release,
        results,
        secrets,
        roster,
        programs,
        ..
    } = &array.spec;
    if release != env!("CARGO_PKG_VERSION") {
        return Err(CliError::Machine(format!(
            "referee {release} submitted this job, but the node has another release"
        )));
    }
    let list = array.played_list(task);
    let played = fs::read_to_string(&list).unwrap_or_default();
    let played: HashSet<&str> = played.lines().collect();
    let games: Vec<Fixture> = array
        .games_of(task)
        .iter()
        .filter(|game| !played.contains(game.id.as_str()))
        .cloned()
        .collect();
    check_files(&array.spec, &games)?;

    let jobs = jobs_under(&roster.settings, true, Work::Games, 1)?;
    let pool = WorkerPool::new(
        Confinement::choose(roster.sandbox, &roster.grants, secrets)?,
        jobs,
        interrupts,
    );
    let mut runner = LocalRunner {
        pool: &pool,
        live: Some(Live::new(results, &format!("{}-{task}", array.name))),
    };
    let setup = Setup {
        settings: &roster.settings,
        programs: &Programs::ready_made(programs.clone()),
        pace: Pace::default(),
    };
    let mut source = TaskGames {
        matches: games.chunk_by(|one, next| tasks::match_of(one) == tasks::match_of(next)),
        results,
        played_list: &list,
    };
    runner.play(setup, &mut source)
}

/// Gives one match at a time, so that a task which dies splits no more than one.
struct TaskGames<'a, Matches> {
    matches: Matches,
    results: &'a Path,
    played_list: &'a Path,
}

impl<'a, Matches: Iterator<Item = &'a [Fixture]>> GameSource for TaskGames<'a, Matches> {
    fn next_games(&mut self) -> Result<Vec<Fixture>, CliError> {
        Ok(self.matches.next().unwrap_or_default().to_vec())
    }

    fn handle(&mut self, event: Event) -> Result<(), CliError> {
        match event {
            Event::Finished(played) => {
                let line = format!("{}\n", played.record.fixture.id);
                inbox::deliver(self.results, *played)
                    .context(format_args!("write a game in {}", self.results.display()))?;
                // At worst the game is played again, and only the first result counts.
                let _ = File::options()
                    .append(true)
                    .create(true)
                    .open(self.played_list)
                    .map(|mut list| list.write(line.as_bytes()));
            }
            Event::Note(note) => tracing::info!("{note}"),
            Event::Warning(warning) => tracing::warn!("{warning}"),
            Event::Tick { .. } | Event::FreeCore => {}
        }
        Ok(())
    }
}

/// A file that this node lacks must stop the task, since in a game it would be a student's loss.
fn check_files(spec: &JobSpec, games: &[Fixture]) -> Result<(), CliError> {
    let require = |path: &Path, user: &str| match path.exists() {
        true => Ok(()),
        false => Err(CliError::machine(printable(&format!(
            "this node has no {}, which {user} needs; put it there, or choose other nodes with `constraint` in [slurm]",
            path.display()
        )))),
    };
    spec.roster
        .grants
        .paths
        .iter()
        .try_for_each(|path| require(path, "the roster's [grant]"))?;
    for (game, side) in games
        .iter()
        .flat_map(|game| Side::BOTH.map(|side| (game, side)))
    {
        let Some(Ok(program)) = spec.programs.get(&game.versions[side]) else {
            continue;
        };
        let runtime = program
            .invocation
            .argv
            .first()
            .map(PathBuf::from)
            .filter(|path| path.is_absolute());
        let mut paths = runtime
            .iter()
            .chain(&program.invocation.readable)
            .chain(&program.files);
        paths.try_for_each(|path| require(path, &game.names[side]))?;
    }
    Ok(())
}
