//! Memory, processes and disk. Each engine here asks for a bounded amount, well over a small limit.

use crate::class::{Class, ONE_MOVE, TIERS, assert_verdict, for_each_at_once};

fn assert_is_over(limit: &str, greed: &str, words: &str) {
    for_each_at_once(&TIERS, |tier| {
        let class = Class::in_tier(tier, &format!("[limits]\n{limit}"));
        let body =
            format!("read -r q; {greed}; sleep 2; echo '(4 4 nil)'").replace("MARK", &class.mark());
        class
            .script("greedy", &body)
            .script("modest", ONE_MOVE)
            .run();
        assert_verdict(&class.game("greedy", "modest"), "0-1", "resources", words);
        class.assert_nothing_is_left();
    });
}

#[test]
fn memory_counts_children() {
    // tail keeps the whole of a line, and sleep never reads it.
    assert_is_over(
        "memory = '64MiB'",
        "head -c 200000000 /dev/zero | tail -n 1 | sleep MARK",
        "more than its 64 MiB of memory",
    );
}

#[test]
fn processes_count_those_that_leave_the_session() {
    assert_is_over(
        "processes = 20",
        "for n in $(seq 100); do setsid sleep MARK & done",
        "more than 20 processes",
    );
}

#[test]
fn disk_counts_one_large_file() {
    assert_is_over(
        "disk = '2MiB'",
        "head -c 20000000 /dev/zero >big || exit",
        "more than its 2 MiB of files",
    );
}

#[test]
fn disk_counts_many_files_in_the_temporary_folder() {
    assert_is_over(
        "disk = '2MiB'",
        "cd \"$TMPDIR\"; seq 1500 | xargs touch",
        "more than its 2 MiB of files",
    );
}

#[test]
fn the_submission_itself_is_not_counted_and_peak_memory_is_recorded() {
    for_each_at_once(&TIERS, |tier| {
        let class = Class::in_tier(tier, "[limits]\ndisk = '2MiB'");
        class.write("class/large/book", vec![1; 30 << 20]);
        class.write(
            "class/large/run.sh",
            format!("#!/bin/sh\ntail -n 1 <book | cksum; cat book | tail -n 1 | head -c 1000000 >part; {ONE_MOVE}"),
        );
        class
            .engine("large", "path = 'large'")
            .script("small", "read -r q; echo loss")
            .run();
        assert_verdict(&class.game("large", "small"), "1-0", "resigned", "");
        let games = class.journalled();
        let players = &games
            .iter()
            .find(|game| game["fixture"]["names"]["first"] == "large")
            .unwrap()["players"];
        assert!(
            players["first"]["peak_memory"].as_u64().unwrap() > 30 << 20,
            "{players}"
        );
    });
}

#[test]
fn a_submission_past_the_stated_limits_is_that_students_loss() {
    let class = Class::new("");
    std::fs::File::create(class.write("class/huge/data", ""))
        .unwrap()
        .set_len(600 << 20)
        .unwrap();
    class.write(&format!("class/deep/{}file", "x/".repeat(50)), "");
    class
        .engine("huge", "path = 'huge'")
        .engine("deep", "path = 'deep'");
    class.run();
    for (first, second, why) in [
        ("huge", "deep", "it holds more than 512 MiB"),
        ("deep", "huge", "it nests folders more than 40 deep"),
    ] {
        assert_verdict(&class.game(first, second), "0-0", "no-start", why);
    }
}
