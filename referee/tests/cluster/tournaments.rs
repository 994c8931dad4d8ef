//! Whole tournaments, and the terms on which their games are played.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use referee_protocols::{Side, Tier};
use serde_json::Value;

use crate::campus::{Campus, LONG_CLOCKS, ON_SLURM, PLAYER, RESULTS, THREE, TWO};
use crate::support::{assert_says, wait_until};

/// The games that count, without their times and what follows from them.
fn games(campus: &Campus, folder: &str) -> Vec<Value> {
    let without_times = |line| {
        let mut game: Value = serde_json::from_str(line).unwrap();
        game["moves"]
            .as_array_mut()
            .unwrap()
            .iter_mut()
            .for_each(|timed| *timed = timed["move"].take());
        game["starved"].take();
        game
    };
    campus
        .expect(0, &format!("games {folder} --json"))
        .lines()
        .map(without_times)
        .collect()
}

fn logs(campus: &Campus, folder: &str) -> BTreeMap<std::ffi::OsString, Vec<u8>> {
    let files = fs::read_dir(campus.path(folder).join("logs"))
        .unwrap()
        .map(Result::unwrap);
    files
        .map(|file| (file.file_name(), fs::read(file.path()).unwrap()))
        .collect()
}

#[test]
#[ignore = "needs Slurm"]
fn two_stages_with_a_task_cancelled_midway_give_the_games_of_a_local_run() {
    let campus = Campus::new();
    campus.write(
        "broken.sh",
        "#!/bin/sh\nprintf 'not UTF-8: \\377\\n' >&2\nexit 1\n",
    );
    let engines = r#"engine = [
        { name = "ada", builtin = "greedy" }, { name = "bob", builtin = "random" },
        { name = "cy", builtin = "random" }, { name = "di", builtin = "greedy" },
        { name = "eve", path = "broken.sh" }, { name = "zed", path = "zed.sh" }]"#;
    let stages =
        r#"stage = [{ format = "groups", size = 3 }, { format = "divisions", symmetries = true }]"#;
    campus.roster(&[engines, stages, LONG_CLOCKS]);
    campus.expect(0, "run roster.toml --out local");

    campus.close_gate();
    let run = campus.start(ON_SLURM);
    let task = campus.await_held_tasks(1).remove(0);
    campus.slurm("scancel", &task);
    wait_until("the task has ended", || {
        campus.task_states().contains(&"CANCELLED".to_owned())
    });
    campus.open_gate();
    let printed = run.expect(0);

    assert!(
        ["node1", "node2"]
            .iter()
            .any(|node| printed.contains(&format!("task {task} on {node} was cancelled"))),
        "{printed}"
    );
    assert_says(&printed, ": 1 game in 1 task.");
    let played = games(&campus, RESULTS);
    assert_eq!(played, games(&campus, "local"));
    assert!(
        played.iter().any(|game| game["stage"] == 2)
            && played.iter().any(|game| game["reason"] == "no-start")
    );
    assert_eq!(campus.games_played_on_the_node(), played.len());
    assert_eq!(logs(&campus, RESULTS), logs(&campus, "local"));
    campus.expect(0, &format!("verify {RESULTS}"));
    assert!(!campus.path(RESULTS).join("slurm").exists());
}

#[test]
#[ignore = "needs Slurm"]
fn a_match_stays_in_one_task_when_arrays_must_be_small() {
    let campus = Campus::configured("MaxArraySize=2");
    let engines: Vec<String> = (0..5)
        .map(|number| format!("{{ name = 'e{number}', path = 'zed.sh' }}"))
        .collect();
    // Unconfined, the engines can see which task they are in.
    campus.roster(&[
        &format!("engine = [{}]", engines.join(",")),
        "sandbox = 'off'",
        "limits = { average = '2s' }",
    ]);
    assert_says(&campus.expect(0, ON_SLURM), ": 8 games in 2 tasks.");

    let mut tasks: BTreeMap<BTreeSet<String>, Vec<String>> = BTreeMap::new();
    for game in campus.journal() {
        let log = fs::read_to_string(game.log_path(&campus.path(RESULTS), Side::First)).unwrap();
        assert_eq!(
            (
                game.venue.host.starts_with("node"),
                game.venue.cpu.is_empty()
            ),
            (true, false)
        );
        tasks
            .entry(
                [game.fixture.names.first, game.fixture.names.second]
                    .map(String::from)
                    .into(),
            )
            .or_default()
            .push(log);
    }
    assert_eq!(tasks.len(), 10);
    assert!(
        tasks
            .values()
            .all(|tasks| tasks.len() == 2 && tasks[0] == tasks[1]),
        "{tasks:?}"
    );
    assert_eq!(tasks.values().flatten().collect::<BTreeSet<_>>().len(), 5);
}

#[test]
#[ignore = "needs Slurm"]
fn the_roster_and_jobs_say_what_is_asked_of_slurm() {
    let campus = Campus::configured(
        "NodeName=node3 NodeAddr=127.0.0.3 Port=1 RealMemory=4000 Features=fast State=DOWN\nPartitionName=teaching Nodes=ALL",
    );
    let slurm =
        "slurm = { partition = 'teaching', account = 'cs101', time = '90m', constraint = 'fast' }";
    campus.roster(&[THREE, slurm, "limits = { memory = '512MiB' }"]);
    let run = campus.start(&format!("{ON_SLURM} --jobs 2"));
    wait_until("the job is submitted", || {
        run.printed().contains("Submitted")
    });
    let job = campus.slurm("squeue", "--noheader --format=%P,%a,%l,%f,%m,%C,%K");
    assert_eq!(job, "teaching,cs101,1:30:00,fast,1792M,1,0-2%2\n");
}

#[test]
#[ignore = "needs Slurm"]
fn engines_on_a_node_see_neither_the_class_nor_the_results() {
    let campus = Campus::new();
    let probes = "for file in \"$ROOT\"/open \"$ROOT\"/Ada*/roster.toml \"$ROOT\"/out/journal.jsonl \"$ROOT\"/out/slurm/*/order.json; do
        (read -r _ <\"$file\") 2>/dev/null && echo \"read ${file##*/}\"; done\n";
    campus.write("zed.sh", &PLAYER.replacen('\n', &format!("\n{probes}"), 1));
    campus.write(campus.shared("open"), "for all\n");
    let root = campus.shared("");
    let grant = format!("grant = {{ paths = [{root:?}], env = {{ ROOT = {root:?} }} }}");
    campus.write("roster.toml", &[TWO, LONG_CLOCKS, &grant].join("\n"));
    campus.expect(0, &format!("{ON_SLURM} --out ../out"));

    let history = referee_tournaments::journal::History::read(&campus.shared("out")).unwrap();
    assert!(
        history
            .games()
            .iter()
            .all(|game| game.venue.host.starts_with("node") && game.venue.confinement > Tier::Basic)
    );
    assert_eq!(
        logs(&campus, "../out").into_values().collect::<Vec<_>>(),
        [b"read open\ntask _\n"; 2]
    );
}

#[test]
#[ignore = "needs Slurm"]
fn a_game_file_gives_the_games_of_a_local_run() {
    let campus = Campus::new();
    campus.expect(0, "new game rules.py");
    campus.expect(0, "new python ada --game rules.py");
    let engines = r#"engine = [
        { name = "ada", path = "ada" }, { name = "bob", builtin = "mcts:20" },
    ]"#;
    campus.roster(&["game = 'rules.py'", engines]);
    campus.expect(0, ON_SLURM);
    assert_eq!(campus.games_played_on_the_node(), 2);
    campus.expect(0, &format!("verify {RESULTS}"));
    campus.expect(0, "run roster.toml --out local");
    assert_eq!(games(&campus, RESULTS), games(&campus, "local"));
}
