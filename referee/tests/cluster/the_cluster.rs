//! `scripts/cluster` keeps to itself.

use std::fs;

use crate::campus::{Campus, Running};
use crate::support::wait_until;

/// How many processes are in the pid namespace that `/proc` calls by this name.
fn processes_in(namespace: &str) -> usize {
    let links = fs::read_dir("/proc")
        .unwrap()
        .flatten()
        .flat_map(|process| fs::read_link(process.path().join("ns/pid")));
    links.filter(|link| link.as_os_str() == namespace).count()
}

#[test]
#[ignore = "needs Slurm"]
fn it_has_only_loopback_and_no_cgroups_and_leaves_nothing_behind() {
    let mut campus = Campus::new();
    let facts =
        "ls /sys/fs/cgroup; ip -brief link show up | cut -c1-3; grep CapEff /proc/self/status";
    let job = format!("{facts}; readlink /proc/self/ns/pid; echo done; sleep 600");
    Running::start(
        campus
            .command(
                "sbatch",
                &format!("--output={} --wrap", campus.shared("facts").display()),
            )
            .arg(job),
    )
    .expect(0);
    let said = || fs::read_to_string(campus.shared("facts")).unwrap_or_default();
    wait_until("the job has looked round", || said().ends_with("done\n"));

    let said = said();
    let [interfaces, powers, namespace, _] = said.lines().collect::<Vec<_>>()[..] else {
        panic!("{said}")
    };
    assert_eq!((interfaces, powers), ("lo ", "CapEff:\t0000000000000000"));
    assert!(processes_in(namespace) > 4);
    // Held open, its name cannot pass to another test's cluster.
    let pid = fs::read_to_string(campus.shared("cluster/pid")).unwrap();
    let _held = fs::File::open(format!("/proc/{}/ns/pid", pid.trim())).unwrap();
    campus.close();
    wait_until("its processes have gone", || processes_in(namespace) == 0);
    assert!(!campus.shared("cluster").exists());
}
