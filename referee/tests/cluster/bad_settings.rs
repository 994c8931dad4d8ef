//! What Slurm will not take is explained, with its fix.

use std::fs;
use std::process::Command;

use crate::campus::{Campus, ON_SLURM, Running, TWO};
use crate::support::assert_says;

#[test]
fn a_machine_without_slurm_is_told_so() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(
        folder.path().join("roster.toml"),
        TWO.replace("path = \"zed.sh\"", "builtin = 'random'"),
    )
    .unwrap();
    let mut referee = Command::new(env!("CARGO_BIN_EXE_referee"));
    referee
        .args(ON_SLURM.split(' '))
        .current_dir(&folder)
        .env("PATH", folder.path());
    assert_says(
        &Running::start(&mut referee).expect(2),
        "--slurm needs `sbatch`, which is not on the PATH",
    );
}

#[test]
#[ignore = "needs Slurm"]
fn an_unknown_partition_or_constraint_is_a_mistake_in_the_roster() {
    let campus = Campus::new();
    for (key, words) in [
        ("partition", "invalid partition specified: nope"),
        ("constraint", "Invalid feature"),
    ] {
        campus.roster(&[TWO, &format!("slurm = {{ {key} = 'nope' }}")]);
        let printed = campus.expect(2, ON_SLURM);
        assert_says(&printed, words);
        assert_says(
            &printed,
            &format!("Set `{key}` in the roster's [slurm] table"),
        );
    }
    assert_eq!(campus.task_states(), [""; 0]);
}

#[test]
#[ignore = "needs Slurm"]
fn a_job_that_could_never_start_is_not_waited_for() {
    let campus = Campus::configured("PartitionName=short Nodes=ALL MaxTime=5");
    campus.roster(&[TWO, "slurm = { partition = 'short' }"]);
    assert_says(&campus.expect(3, ON_SLURM), "set a shorter `time`");
    assert_eq!(campus.task_states(), ["CANCELLED"]);

    campus.roster(&[TWO, "slurm = { partition = 'short', time = '5m' }"]);
    assert_says(
        &campus.expect(0, ON_SLURM),
        "a match can take 43 min, which is more than `time`",
    );

    campus.roster(&[TWO, "limits = { memory = '900GiB' }"]);
    assert_says(
        &campus.expect(3, &format!("{ON_SLURM} --out large")),
        "Memory specification can not be satisfied",
    );
}
