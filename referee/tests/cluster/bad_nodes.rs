//! A node that lacks something stops the run with its words, and costs no student a game.

use referee_protocols::Tier;

use crate::campus::{Campus, LONG_CLOCKS, ON_SLURM, PLAYER, Running, THREE, TWO, install};
use crate::support::assert_says;

/// Gives the error.
#[track_caller]
fn expect_a_stop(run: Running) -> String {
    let printed = run.expect(3);
    let (_, error) = printed
        .split_once(" could not be played, because 3 jobs in a row finished no game: ")
        .expect(&printed);
    error.to_owned()
}

#[test]
#[ignore = "needs Slurm"]
fn a_missing_runtime_stops_the_run_once_the_other_games_are_played() {
    let campus = Campus::new();
    let runtime = campus.unshared("shell");
    install("/bin/sh", &runtime);
    campus.roster(&[
        &THREE.replace(
            "path = \"zed.sh\"",
            &format!("command = [{runtime:?}, 'zed.sh']"),
        ),
        LONG_CLOCKS,
    ]);

    let error = expect_a_stop(campus.start(ON_SLURM));
    assert_says(
        &error,
        &format!(
            " failed: this node has no {}, which zed needs",
            runtime.display()
        ),
    );
    assert_eq!(campus.journal().len(), 2);
}

#[test]
#[ignore = "needs Slurm"]
fn an_engine_that_fails_to_start_only_on_the_node_loses_nothing() {
    let campus = Campus::new();
    let library = campus.unshared("library.sh");
    campus.write(&library, "");
    campus.write(
        "zed.sh",
        &PLAYER.replacen('\n', &format!("\n. {}\n", library.display()), 1),
    );
    campus.roster(&[TWO, LONG_CLOCKS, "sandbox = 'off'"]);

    let error = expect_a_stop(campus.start(ON_SLURM));
    assert_says(&error, "zed starts on this machine but not on node");
    assert_says(&error, "library.sh");
    assert_eq!(campus.journal(), []);
}

#[test]
#[ignore = "needs Slurm"]
fn a_missing_executable_is_named() {
    let campus = Campus::new();
    let referee = campus.unshared("referee");
    install(env!("CARGO_BIN_EXE_referee"), &referee);
    campus.roster(&[TWO]);
    let error = expect_a_stop(Running::start(&mut campus.command(&referee, ON_SLURM)));
    assert_says(
        &error,
        &format!(
            "this node has no {}; install the referee",
            referee.display()
        ),
    );
}

#[test]
#[ignore = "needs Slurm"]
fn a_results_folder_that_is_not_shared_is_named() {
    let campus = Campus::new();
    let results = campus.unshared("results");
    campus.roster(&[TWO]);
    let error = expect_a_stop(campus.start(&format!("{ON_SLURM} --out {}", results.display())));
    assert_says(
        &error,
        &format!("the nodes must share {}", results.display()),
    );
}

#[test]
#[ignore = "needs Slurm"]
fn a_lesser_confinement_is_refused_or_told() {
    let campus = Campus::new();
    let on_a_lesser_node = || {
        Running::start(
            campus
                .referee(ON_SLURM)
                .env("SBATCH_EXPORT", "ALL,REFEREE_BEST_TIER=basic"),
        )
    };
    campus.roster(&[TWO, "sandbox = 'full'"]);
    assert_says(
        &expect_a_stop(on_a_lesser_node()),
        " failed: the roster asks for sandbox = \"full\"",
    );
    assert_eq!(campus.journal(), []);

    campus.roster(&[TWO]);
    assert_eq!(
        on_a_lesser_node()
            .expect(0)
            .matches(" gives only the basic tier")
            .count(),
        1
    );
    assert_eq!(
        campus
            .journal()
            .iter()
            .map(|game| game.venue.confinement)
            .collect::<Vec<_>>(),
        [Tier::Basic; 2]
    );
}
