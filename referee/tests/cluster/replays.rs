//! Games that are played again, or later, on the cluster.

use std::fs;

use referee_tournaments::journal::History;

use crate::campus::{Campus, LONG_CLOCKS, ON_SLURM, RESULTS, THREE, TWO};
use crate::support::assert_says;

#[test]
#[ignore = "needs Slurm"]
fn an_engines_games_are_played_again_on_the_cluster_and_count() {
    let campus = Campus::new();
    campus.roster(&[THREE, LONG_CLOCKS]);
    campus.expect(0, "run roster.toml");
    let printed = campus.expect(0, &format!("{ON_SLURM} --replay zed"));
    assert_says(&printed, ": 4 games in 2 tasks.");

    let history = History::read(&campus.path(RESULTS)).unwrap();
    let (first, again) = history.games().split_at(6);
    assert_eq!(again.len(), 4);
    for game in again {
        assert_eq!(game.rerun.as_ref().unwrap().why, "`run --replay zed`");
        assert_ne!(game.venue.host, first[0].venue.host);
    }
    assert!(!campus.expect(0, ON_SLURM).contains("Submitted"));
}

#[test]
#[ignore = "needs Slurm"]
fn a_build_that_the_login_node_spoils_holds_up_only_its_own_games() {
    let campus = Campus::new();
    campus.roster(&[TWO, LONG_CLOCKS]);
    campus.expect(0, "run roster.toml");
    let builds = campus.path(RESULTS).join("builds");
    fs::remove_dir_all(&builds).unwrap();
    campus.write(builds, "not a folder");

    campus.roster(&[THREE, LONG_CLOCKS]);
    let printed = campus.expect(3, ON_SLURM);
    assert_says(
        &printed,
        "2 games could not be played, because zed could not be built",
    );
    assert_eq!(campus.journal().len(), 4);
}
