//! The accounting, on samples from a model of the kernel.
//!
//! A thread is a string with one letter for each millisecond: `R` running, `w` waiting for the core
//! or for its quota, `s` on a core that the hypervisor has stolen, `.` asleep, and a blank before
//! its birth and after its end.

use std::time::Duration;

use proptest::prelude::*;
use referee_sandbox::{Snapshot, ThreadState, ThreadTimes};

use super::account::{Account, Sample, WaitsFor};
use super::is_starved;

fn ms(count: usize) -> Duration {
    Duration::from_millis(count as u64)
}

fn count(letters: &str, wanted: &str) -> usize {
    letters.matches(|letter| wanted.contains(letter)).count()
}

/// The thread after `time` milliseconds, if it is alive.
fn thread_at(letters: &str, time: usize) -> Option<ThreadState> {
    let now = letters.as_bytes().get(time).copied().unwrap_or(b'.');
    let past = &letters[..time];
    let reported = past.trim_end_matches(|letter| letter == 'w' && now == b'w');
    let so_far = format!("{past}{}", now as char);
    (now != b' ').then(|| ThreadState {
        times: ThreadTimes {
            ran: ms(count(past, "R")),
            waited: ms(count(reported, "w")),
        },
        is_runnable: now != b'.',
        is_stalled: false,
        sleeps: ["R.", "w.", "s."]
            .map(|blocks| so_far.matches(blocks).count() as u64)
            .iter()
            .sum(),
    })
}

fn sample_at(threads: &[String], time: usize) -> Sample {
    let alive = threads
        .iter()
        .zip(1..)
        .filter_map(|(letters, id)| Some((id, thread_at(letters, time)?)));
    let ran = threads.iter().map(|letters| count(&letters[..time], "R"));
    Sample {
        engine: Snapshot {
            cpu_time: ms(ran.sum()),
            is_runnable: alive.clone().any(|(_, thread)| thread.is_runnable),
            threads: alive.collect(),
            ..Snapshot::default()
        },
        ..Sample::default()
    }
}

/// Samples every `period` up to `end`, and lets `edit` change each sample.
fn account_until(
    threads: &[String],
    period: usize,
    end: usize,
    edit: impl Fn(usize, &mut Sample),
) -> Account {
    let sample = |time| {
        let mut sample = sample_at(threads, time);
        if time == threads[0].len() {
            sample.waits_for = WaitsFor::Referee;
        }
        edit(time, &mut sample);
        sample
    };
    let mut account = Account::new(sample(0), Duration::ZERO, Duration::ZERO);
    for time in (period..end).step_by(period).chain([end]) {
        account.add(ms(time), sample(time));
    }
    account
}

/// The milliseconds charged for a move that ends with its threads' strings.
fn charged_with(threads: &[String], edit: impl Fn(usize, &mut Sample)) -> usize {
    let wall = threads[0].len();
    wall - account_until(threads, 5, wall, edit).excused().as_millis() as usize
}

fn charged(threads: &[String]) -> usize {
    charged_with(threads, |_, _| {})
}

#[test]
fn waits_quotas_and_stolen_time_are_not_charged() {
    let quota = format!("{}{}", "w".repeat(90), "R".repeat(10));
    for pattern in ["R", "wwwR", "RRRsssR", "wwsRsw", &quota] {
        let thread = pattern.repeat(20);
        let cpu_time = count(&thread, "R");
        assert_eq!(charged(&[thread]), cpu_time, "{pattern}");
    }
}

#[test]
fn sleep_is_charged_on_a_quiet_core_and_a_busy_one() {
    for pattern in [".R", "..wwwR", &format!("{}wwwwwwwR", ".".repeat(40))] {
        let thread = format!("R{}", pattern.repeat(30));
        let own_time = count(&thread, "R.");
        assert_eq!(charged(&[thread]), own_time, "{pattern}");
    }
}

#[test]
fn a_wait_that_is_not_over_is_allowed_for_after_an_earlier_one_has_been_reported() {
    let thread = ["R.......wwwwRRwwwwwwwwR".to_owned()];
    let account = account_until(&thread, 10, 20, |_, _| {});
    assert!(account.excused() + account.undecided() >= ms(10));
}

#[test]
fn sleeps_between_samples_are_charged_if_the_core_was_idle() {
    // Every sample finds a thread running, and the core is idle for three milliseconds in five.
    let threads = ["R....".repeat(20) + "R", ".R...".repeat(20) + "."];
    assert!(charged(&threads) < 50);
    let with_idle = |time: usize, sample: &mut Sample| sample.core_idle = Some(ms(time / 5 * 3));
    assert_eq!(charged_with(&threads, with_idle), 101);
}

#[test]
fn a_quota_is_not_charged_although_it_idles_the_core() {
    let thread = [format!("{}{}", "w".repeat(90), "R".repeat(10)).repeat(3)];
    let with_idle = |time: usize, sample: &mut Sample| {
        sample.core_idle = Some(ms(count(&thread[0][..time], "w")))
    };
    assert_eq!(charged_with(&thread, with_idle), 30);
}

#[test]
fn threads_that_wait_for_each_other_gain_nothing() {
    let threads = |patterns: [&str; 3]| patterns.map(|pattern| pattern.repeat(20));
    assert_eq!(charged(&threads(["Rww", "wRw", "wwR"])), 60);
    assert_eq!(charged(&threads(["Rwwwww", "wRwwww", "wwRwww"])), 60);
    assert_eq!(
        charged(&threads(["R.......", "wR......", "wwR....."])),
        160,
        "their waits do not pay for their sleep"
    );
}

#[test]
fn threads_that_take_turns_are_excused_all_their_waits() {
    let threads = ["wwR...", "...wwR"].map(|pattern| pattern.repeat(20));
    assert_eq!(charged(&threads), 40);
}

/// A parent that sleeps while each of 30 children waits for 2 ms and runs for 1.
fn parent_and_children() -> Vec<String> {
    let child = |n: usize| format!("{}wwR{}", " ".repeat(3 * n), " ".repeat(90 - 3 * n));
    std::iter::once(".".repeat(90))
        .chain((0..30).map(child))
        .collect()
}

#[test]
fn children_that_no_sample_sees_are_charged_their_cpu_time() {
    assert_eq!(charged(&parent_and_children()), 30);
}

#[test]
fn discarded_children_cannot_pass_for_outsiders() {
    // The parent waits for children whose CPU time shows nowhere.
    let parent = ["Rwwww".repeat(20)];
    let with_births_until = |end: usize| {
        charged_with(&parent, |time, sample| {
            sample.engine.discards_children = true;
            sample.engine.newest_pid = Some(time.min(end) as u32);
        })
    };
    assert_eq!(with_births_until(100), 100);
    assert_eq!(with_births_until(50), 60, "later waits are excused again");
}

#[test]
fn the_rounding_of_childrens_cpu_time_excuses_nothing() {
    let parent = ["Rwwww".repeat(20)];
    let charged = charged_with(&parent, |time, sample| {
        sample.engine.reaped_faults = time as u64;
        sample.engine.rounding = ms(if time == 0 { 0 } else { 20 });
        sample.engine.cpu_time = ms(time.saturating_sub(19));
    });
    assert_eq!(charged, 100);
}

#[test]
fn a_late_thaw_and_a_reply_that_is_read_late_are_not_charged() {
    // Thawed after 12 ms, it sleeps for 20. Its reply then lies unread for 4.
    let thread = [format!("{}R{}R....", ".".repeat(12), ".".repeat(21))];
    let charged = charged_with(&thread, |time, sample| {
        if time < 12 {
            sample.waits_for = WaitsFor::Supervisor;
        } else {
            sample.supervisor.waited = ms(12);
        }
        sample.referee.waited = ms(time.saturating_sub(35));
    });
    assert!((23..=24).contains(&charged), "{charged}");
}

#[test]
fn a_sleeper_that_needs_no_thaw_gains_nothing_from_its_supervisors_waits() {
    let sleeper = [format!("{}R", ".".repeat(99))];
    let charged = charged_with(&sleeper, |time, sample| {
        sample.supervisor.waited = ms(time / 2)
    });
    assert_eq!(charged, 100);
}

#[test]
fn stalls_in_the_kernel_are_excused_only_in_proportion_to_other_waiting() {
    let charged_after = |start: String| {
        let stall = start.len()..start.len() + 200;
        let thread = [format!("{start}{}R", ".".repeat(200))];
        charged_with(&thread, |time, sample| {
            sample.engine.is_stalled = stall.contains(&time)
        })
    };
    assert_eq!(charged_after("R".repeat(25)), 226);
    assert!((126..=150).contains(&charged_after("wwwwR".repeat(25))));
    assert!(charged_after("wwwwwwwwwwwwwwwwwwwR".repeat(25)) <= 31);
}

#[test]
fn a_flood_of_output_does_not_move_the_deadline() {
    let thread = ["Rwwww".repeat(20)];
    let charged_for = |bytes_a_millisecond: u64| {
        charged_with(&thread, |time, sample| {
            sample.output = time as u64 * bytes_a_millisecond;
            sample.referee.ran = ms(time / 5 * 4);
        })
    };
    assert_eq!([charged_for(10), charged_for(100_000)], [20, 100]);
}

#[test]
fn without_waiting_times_a_busy_thread_is_still_excused() {
    let forget = |_, sample: &mut Sample| {
        for thread in sample.engine.threads.values_mut() {
            thread.times = ThreadTimes::default();
        }
    };
    assert_eq!(charged_with(&["wwwR".repeat(25)], forget), 25);
    assert_eq!(
        charged_with(&[format!("R{}R", ".".repeat(98))], forget),
        100
    );
}

#[test]
fn an_engine_is_starved_under_four_fifths_of_the_core_unless_it_hardly_waited() {
    let cases = [(63, 142), (790, 210), (810, 190), (1, 30)];
    assert_eq!(
        cases.map(|(used, excused)| is_starved(ms(used), ms(excused))),
        [true, true, false, false]
    );
}

/// One thread, which runs before it sleeps.
fn any_thread() -> impl Strategy<Value = String> {
    r"(w{0,30}R{1,9}(\.{1,12})?){1,12}w{0,30}R"
}

proptest! {
    #[test]
    fn one_thread_is_charged_exactly_its_running_and_its_sleep(thread in any_thread(), period in 1usize..20) {
        let (wall, waited) = (thread.len(), count(&thread, "w"));
        prop_assert_eq!(account_until(&[thread], period, wall, |_, _| {}).excused(), ms(waited));
    }

    #[test]
    fn no_sample_finds_one_thread_late_before_it_is(thread in any_thread(), period in 1usize..20, end in 1usize..400) {
        let end = end.min(thread.len());
        let waited = count(&thread[..end], "w");
        let account = account_until(&[thread], period, end, |_, _| {});
        prop_assert!(account.excused() + account.undecided() >= ms(waited));
    }
}
