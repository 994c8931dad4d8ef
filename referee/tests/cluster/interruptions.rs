//! Signals to the submitting referee, and tasks that are taken away. No finished game is lost, and
//! none counts twice.

use std::fs;

use rustix::process::Signal;

use crate::campus::{Campus, LONG_CLOCKS, ON_SLURM, PLAYER, RESULTS, Running, THREE, TWO};
use crate::support::{assert_says, wait_until};

/// A run of three tasks, which has four of its six games. The other two are held at the gate.
fn midway() -> (Campus, Running) {
    let campus = Campus::new();
    campus.roster(&[THREE, LONG_CLOCKS]);
    campus.close_gate();
    let run = campus.start(ON_SLURM);
    campus.await_held_tasks(2);
    wait_until("four games are in the journal", || {
        campus.journal().len() == 4
    });
    (campus, run)
}

/// Lets the two held games end while no referee is there to collect them.
fn finish_unwatched(campus: &Campus) {
    campus.open_gate();
    wait_until("every task has finished", || {
        campus.task_states() == ["COMPLETED"; 3]
    });
    assert_eq!(campus.journal().len(), 4);
}

fn count(campus: &Campus, state: &str) -> usize {
    campus
        .task_states()
        .iter()
        .filter(|other| *other == state)
        .count()
}

#[test]
#[ignore = "needs Slurm"]
fn ctrl_c_cancels_the_job_and_the_next_run_plays_the_rest() {
    let (campus, run) = midway();
    wait_until("one task has finished", || count(&campus, "COMPLETED") == 1);
    run.signal(Signal::INT);
    assert_says(&run.expect(130), "Every finished game is kept");
    wait_until("the others are cancelled", || {
        count(&campus, "CANCELLED") == 2
    });
    assert_eq!(campus.journal().len(), 4);

    campus.open_gate();
    assert_says(&campus.expect(0, ON_SLURM), ": 2 games in ");
    assert_eq!(campus.games_played_on_the_node(), 6);
}

#[test]
#[ignore = "needs Slurm"]
fn ctrl_c_keeps_the_games_that_had_yet_to_be_collected() {
    let (campus, run) = midway();
    run.signal(Signal::STOP);
    finish_unwatched(&campus);
    run.signal(Signal::INT);
    run.signal(Signal::CONT);
    wait_until("the run has ended", || {
        !campus.path(RESULTS).join("slurm").exists()
    });
    assert_eq!(campus.games_played_on_the_node(), 6);
}

#[test]
#[ignore = "needs Slurm"]
fn winding_down_finishes_the_games_in_progress_and_starts_no_more() {
    let campus = Campus::new();
    campus.roster(&[
        THREE,
        LONG_CLOCKS,
        "stage = [{ format = 'round-robin', games = 4 }]",
        "slurm = { time = '2d' }",
    ]);
    campus.close_gate();
    let run = campus.start(&format!("{ON_SLURM} --jobs 1"));
    campus.await_held_tasks(1);
    run.signal(Signal::USR1);
    let has_heard = |log| {
        fs::read_to_string(log)
            .is_ok_and(|log| log.contains("Stopping after the games in progress"))
    };
    wait_until("the task has been told", || {
        walkdir::WalkDir::new(campus.path(RESULTS).join("slurm"))
            .into_iter()
            .flatten()
            .any(|log| has_heard(log.into_path()))
    });
    campus.open_gate();
    run.expect(130);

    let games = campus.journal().into_iter().map(|game| game.fixture);
    let of_zed = games.filter(|game| game.names.first == "zed" || game.names.second == "zed");
    let mut numbers: Vec<u32> = of_zed.map(|game| game.number).collect();
    numbers.sort();
    assert_eq!(numbers, [1, 2]);
    assert_eq!(campus.slurm("squeue", "--noheader"), "");
}

#[test]
#[ignore = "needs Slurm"]
fn a_killed_run_is_started_again_and_finds_its_job() {
    let (campus, run) = midway();
    drop(run);
    // A filter that the instructor keeps for other work must not hide the job.
    let run = Running::start(
        campus
            .referee(&format!("{ON_SLURM} --verbose"))
            .env("SQUEUE_PARTITION", "other"),
    );
    wait_until("Slurm has been asked twice", || {
        run.printed().matches("\"squeue\"").count() >= 2
    });
    campus.open_gate();
    assert_says(&run.expect(0), "Going on with the Slurm job referee-");
    assert_eq!(campus.games_played_on_the_node(), 6);
    assert_eq!(campus.task_states().len(), 3);
}

#[test]
#[ignore = "needs Slurm"]
fn a_lost_login_leaves_the_job_running_and_even_a_plain_run_collects_it() {
    let (campus, run) = midway();
    run.signal(Signal::TERM);
    assert_says(&run.expect(130), "goes on. `scancel --name=referee-");
    let run = campus.start(ON_SLURM);
    wait_until("the job is found", || {
        run.printed().contains("Playing 2 games")
    });
    run.signal(Signal::HUP);
    // Under nohup the signal is ignored, as it should be.
    run.signal(Signal::TERM);
    run.expect(130);
    finish_unwatched(&campus);

    // Of the two games that wait, one was cut short on its way to the disk.
    let torn = campus.files("slurm/inbox").remove(0);
    let bytes = fs::read(&torn).unwrap();
    fs::write(&torn, &bytes[..bytes.len() - 1]).unwrap();
    campus.expect(0, "run roster.toml");
    assert_eq!(
        (campus.journal().len(), campus.games_played_on_the_node()),
        (6, 5)
    );
}

#[test]
#[ignore = "needs Slurm"]
fn games_of_an_old_submission_are_collected_only_if_it_comes_back() {
    let (campus, run) = midway();
    drop(run);
    finish_unwatched(&campus);
    campus.write("zed.sh", &format!("{PLAYER}# Handed in late.\n"));
    assert_says(&campus.expect(0, ON_SLURM), ": 4 games in 2 tasks.");
    assert_eq!(campus.journal().len(), 8);

    campus.write("zed.sh", PLAYER);
    assert!(!campus.expect(0, ON_SLURM).contains("Submitted"));
    assert_eq!(campus.journal().len(), 10);
}

#[test]
#[ignore = "needs Slurm"]
fn a_job_for_an_old_roster_is_cancelled() {
    let (campus, run) = midway();
    drop(run);
    campus.roster(&[
        &THREE.replace("path = \"zed.sh\"", "excused = true"),
        LONG_CLOCKS,
    ]);
    assert_says(&campus.expect(0, ON_SLURM), "since the roster has changed");
    wait_until("the job has ended", || {
        campus.slurm("squeue", "--noheader").is_empty()
    });
    assert_eq!(campus.journal().len(), 4);
}

#[test]
#[ignore = "needs Slurm"]
fn a_requeued_task_plays_only_the_game_that_it_was_in() {
    let campus = Campus::new();
    campus.roster(&[TWO, LONG_CLOCKS]);
    campus.close_gate();
    let run = campus.start(ON_SLURM);
    let task = campus.await_held_tasks(1).remove(0);
    wait_until("the first game is collected", || {
        campus.journal().len() == 1 && campus.files("slurm/inbox").is_empty()
    });
    campus.slurm("scontrol", &format!("requeue {task}"));
    wait_until("the task waits again", || {
        campus.task_states() == ["PENDING"]
    });

    // With the referee standing still, the inbox shows all that the task does on its second start.
    run.signal(Signal::STOP);
    campus.open_gate();
    campus.slurm("scontrol", &format!("update JobId={task} StartTime=now+2"));
    wait_until("the task has finished", || {
        campus.task_states() == ["COMPLETED"]
    });
    assert_eq!(campus.files("slurm/inbox").len(), 1);
    run.signal(Signal::CONT);
    run.expect(0);
    assert_eq!(
        (
            campus.games_played_on_the_node(),
            campus.task_states().len()
        ),
        (2, 1)
    );
}

#[test]
#[ignore = "needs Slurm"]
fn a_game_that_two_machines_finish_counts_once() {
    let (campus, run) = midway();
    drop(run);
    let run = campus.start("run roster.toml");
    wait_until("the job is noticed", || {
        run.printed().contains("Slurm is still playing these games")
    });
    campus.open_gate();
    run.expect(0);
    wait_until("every task has finished", || {
        campus.task_states() == ["COMPLETED"; 3]
    });

    campus.expect(0, ON_SLURM);
    assert_eq!(campus.journal().len(), 6);
}
