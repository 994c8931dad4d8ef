use serde_json::Value;

use crate::support::assert_says;
use crate::{desk_with, json_of};

fn results(flaw: &str, code: i32, flags: &str) -> Value {
    json_of(
        &desk_with(&[flaw]),
        code,
        &format!("check {flaw}.sh --format gradescope{flags}"),
    )
}

#[test]
fn the_steps_share_the_points() {
    let results = results("claims-win", 1, " --points 20");
    let tests = results["tests"].as_array().unwrap();
    assert_eq!(results["score"], 18.0);
    assert!(tests.iter().all(|test| test["max_score"] == 2.0));
    let failed: Vec<&Value> = tests
        .iter()
        .filter(|test| test["status"] != "passed")
        .collect();
    assert_eq!(
        (failed.len(), &failed[0]["name"], &failed[0]["score"]),
        (1, &"Claims its win".into(), &0.0.into())
    );
    assert_says(failed[0]["output"].as_str().unwrap(), "To fix it");
}

#[test]
fn a_skipped_step_earns_its_share_unless_the_engine_is_to_blame() {
    assert_eq!(results("keeps-time", 0, " --budget 3s")["score"], 10.0);
    assert_eq!(results("loads", 1, "")["score"], 0.0);
    assert_eq!(results("resigns", 0, "")["score"], 9.0);
}

#[test]
fn a_check_that_cannot_run_still_writes_results() {
    let results = results("none", 2, " --board 3");
    assert_eq!(results["score"], 0);
    assert_says(
        results["output"].as_str().unwrap(),
        "cannot be played on a board of 3",
    );
}
