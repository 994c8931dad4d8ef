use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

use rustix::thread::{CpuSet, sched_getcpu, sched_setaffinity};

use crate::{Steps, desk_with};

/// Does `work` on one core, which two other threads keep busy meanwhile.
fn on_a_busy_core<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    let (mut core, is_done) = (CpuSet::new(), AtomicBool::new(false));
    core.set(sched_getcpu());
    let pin = || sched_setaffinity(None, &core).unwrap();
    let spin = || {
        pin();
        while !is_done.load(Ordering::Relaxed) {
            std::hint::spin_loop();
        }
    };
    thread::scope(|scope| {
        let _spinners = [scope.spawn(spin), scope.spawn(spin)];
        let worker = scope.spawn(|| {
            pin();
            work()
        });
        let done = worker.join();
        is_done.store(true, Ordering::Relaxed);
        done.unwrap()
    })
}

#[test]
fn an_engine_that_the_machine_makes_late_does_not_fail() {
    let steps =
        on_a_busy_core(|| Steps::of(&desk_with(&["ponders"]), 0, "ponders.sh --move 300ms"));
    assert!(
        steps.with("passed").contains(&"keeps-time"),
        "{:#?}",
        steps.0
    );
}
