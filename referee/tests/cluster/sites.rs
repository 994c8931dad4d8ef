//! Slurm as sites configure it: several nodes and clusters, limits on the queue, and pre-emption.

use std::collections::BTreeSet;

use rustix::process::Signal;

use crate::campus::{Campus, LONG_CLOCKS, ON_SLURM, Running, THREE, TWO};
use crate::support::{assert_says, wait_until};

fn assert_no_faults(campus: &Campus, games: usize) {
    assert_eq!(campus.games_played_on_the_node(), games);
    for game in campus.journal() {
        assert!(
            ["five", "board-full"].contains(&game.verdict.reason.as_str()),
            "{game:?}"
        );
    }
}

#[test]
#[ignore = "needs Slurm"]
fn two_nodes_that_state_no_memory_share_the_games() {
    let campus = Campus::with_variables(&[("CLUSTER_NODES", ""), ("CLUSTER_CPUS", "2")]);
    campus.roster(&[THREE, LONG_CLOCKS]);
    campus.close_gate();
    let run = campus.start(ON_SLURM);
    campus.await_held_tasks(2);
    campus.open_gate();
    run.expect(0);
    assert_no_faults(&campus, 6);
    let hosts: BTreeSet<String> = campus
        .journal()
        .into_iter()
        .map(|game| game.venue.host.clone())
        .collect();
    assert_eq!(Vec::from_iter(hosts), ["node1", "node2"]);
}

#[test]
#[ignore = "needs Slurm"]
fn a_full_job_table_shrinks_the_array_and_is_then_waited_for() {
    let campus = Campus::configured("MaxJobCount=3\nMinJobAge=2");
    campus.roster(&[THREE, LONG_CLOCKS]);
    assert_says(&campus.expect(0, ON_SLURM), ": 2 games in 1 task.");
    assert_no_faults(&campus, 6);
}

#[test]
#[ignore = "needs Slurm"]
fn limits_on_a_qos_or_an_account_shrink_the_array() {
    let campus = Campus::with_variables(&[
        ("CLUSTER_ACCOUNTING", "1"),
        ("CLUSTER_CONF", "AccountingStorageEnforce=limits,qos"),
    ]);
    campus.roster(&[THREE, LONG_CLOCKS]);
    for (holder, out) in [("qos normal", "qos"), ("account course", "account")] {
        let limit = |jobs: i32| {
            campus.slurm(
                "sacctmgr",
                &format!("--immediate modify {holder} set GrpSubmitJobs={jobs}"),
            )
        };
        limit(2);
        let printed = campus.expect(0, &format!("{ON_SLURM} --out {out}"));
        assert_says(&printed, ": 2 games in 1 task.");
        assert_says(&printed, "Complete: 6 games");
        limit(-1);
    }
}

#[test]
#[ignore = "needs Slurm"]
fn a_job_on_another_cluster_is_followed_there_even_by_a_later_run() {
    let campus = Campus::with_variables(&[("CLUSTER_ACCOUNTING", "1")]);
    campus.roster(&[TWO, LONG_CLOCKS]);
    campus.close_gate();
    let first = Running::start(campus.referee(ON_SLURM).env("SBATCH_CLUSTERS", "other"));
    wait_until("one game is in the journal", || campus.journal().len() == 1);
    first.signal(Signal::TERM);
    assert_says(
        &first.expect(130),
        "`scancel --clusters=other --name=referee-",
    );

    let second = campus.start(ON_SLURM);
    wait_until("it has found the job", || {
        second.printed().contains("Going on with")
    });
    // Long enough for it to ask Slurm, and to submit again if it asks the wrong cluster.
    std::thread::sleep(std::time::Duration::from_secs(3));
    campus.open_gate();
    assert!(!second.expect(0).contains("Submitted"));
    assert_no_faults(&campus, 2);
    assert_eq!(campus.task_states(), [""; 0]);
}

/// An urgent job takes both nodes while `zed` is in the middle of a game.
fn preempted(mode: &str, state: &str) -> String {
    let settings = format!(
        "PreemptType=preempt/partition_prio\nPreemptMode={mode}\nPartitionName=urgent Nodes=ALL PriorityTier=10 PreemptMode=OFF"
    );
    let campus = Campus::configured(&settings);
    campus.roster(&[TWO, LONG_CLOCKS]);
    campus.close_gate();
    let run = campus.start(ON_SLURM);
    let task = campus.await_held_tasks(1).remove(0);
    let mut urgent = campus.command(
        "sbatch",
        "--partition=urgent --nodes=2 --exclusive --job-name=urgent --output=/dev/null --wrap",
    );
    Running::start(urgent.arg("sleep 600")).expect(0);
    wait_until("the task has lost its node", || {
        campus.task_states().iter().any(|now| now == state)
            && campus
                .slurm("squeue", "--noheader --name=urgent --format=%T")
                .trim()
                == "RUNNING"
    });
    if mode == "REQUEUE" {
        // Slurm would hold it back for two minutes. It fails a restart that comes at once.
        campus.slurm("scontrol", &format!("update JobId={task} StartTime=now+4"));
    }
    campus.slurm("scancel", "--name=urgent");
    campus.open_gate();
    let printed = run.expect(0);
    assert_no_faults(&campus, 2);
    printed
}

#[test]
#[ignore = "needs Slurm"]
fn a_task_that_preemption_cancels_is_submitted_again() {
    let printed = preempted("CANCEL", "PREEMPTED");
    assert_says(&printed, "was pre-empted");
    assert_says(&printed, ": 1 game in 1 task.");
}

#[test]
#[ignore = "needs Slurm"]
fn a_task_that_preemption_requeues_goes_on() {
    let printed = preempted("REQUEUE", "PENDING");
    assert_eq!(printed.matches("Submitted").count(), 1, "{printed}");
}

#[test]
#[ignore = "needs Slurm"]
fn a_task_that_preemption_suspends_goes_on() {
    let printed = preempted("SUSPEND,GANG", "SUSPENDED");
    assert_eq!(printed.matches("Submitted").count(), 1, "{printed}");
}
