//! Seccomp closes what namespaces and Landlock leave open. No rule kills: a runtime that probes a
//! call lives on.

use std::collections::BTreeMap;
use std::io;

use libc::*;
use seccompiler::SeccompCmpOp::{self, Eq, MaskedEq, Ne};
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCondition, SeccompFilter, SeccompRule,
};

/// A test of one argument: its place, a comparison and a value.
type Test = (u8, SeccompCmpOp, c_int);

/// A system call, and the tests that must all hold for it to be filtered.
type Rule = (c_long, Vec<Test>);

/// Calls that seem not to exist, so that libraries fall back on plainer ones.
const ABSENT: &[c_long] = &[
    // Seccomp cannot see what these are asked to do.
    SYS_clone3,
    SYS_io_uring_setup,
    SYS_openat2,
    // Memory that belongs to no process, or outlasts the game.
    SYS_memfd_create,
    SYS_memfd_secret,
    SYS_shmget,
    SYS_shmat,
    SYS_shmctl,
    SYS_msgget,
    SYS_msgsnd,
    SYS_msgrcv,
    SYS_msgctl,
    SYS_semget,
    SYS_semop,
    SYS_semtimedop,
    SYS_semctl,
    SYS_mq_open,
    SYS_mq_unlink,
    // The instructor's keys, and parts of the kernel that no game needs.
    SYS_keyctl,
    SYS_add_key,
    SYS_request_key,
    SYS_bpf,
    SYS_perf_event_open,
    SYS_userfaultfd,
    SYS_syslog,
    SYS_ptrace,
    SYS_process_vm_readv,
    SYS_process_vm_writev,
    SYS_pidfd_getfd,
    SYS_unshare,
    SYS_setns,
];

/// Calls that would move a program off its core, or change its or another's share of one.
const SCHEDULING: &[c_long] = &[
    SYS_sched_setaffinity,
    SYS_sched_setscheduler,
    SYS_sched_setparam,
    SYS_sched_setattr,
    SYS_setpriority,
    SYS_ioprio_set,
];

/// `fchmodat2`, `setxattrat`, `removexattrat` and `file_setattr`, whose numbers are the same on
/// every architecture.
const NEWER_METADATA: [c_long; 4] = [452, 463, 466, 469];

/// Calls that change a file's mode, owner, times or attributes, which Landlock does not guard.
const METADATA: &[c_long] = &[
    SYS_fchmod,
    SYS_fchmodat,
    SYS_fchown,
    SYS_fchownat,
    SYS_utimensat,
    SYS_setxattr,
    SYS_lsetxattr,
    SYS_fsetxattr,
    SYS_removexattr,
    SYS_lremovexattr,
    SYS_fremovexattr,
];
#[cfg(target_arch = "x86_64")]
const OLDER_METADATA: &[c_long] = &[
    SYS_chmod,
    SYS_chown,
    SYS_lchown,
    SYS_utime,
    SYS_utimes,
    SYS_futimesat,
];
#[cfg(not(target_arch = "x86_64"))]
const OLDER_METADATA: &[c_long] = &[];

/// Installs the refusals in the supervisor, once for all its programs.
pub(super) fn forbid(has_namespaces: bool) -> io::Result<()> {
    let mut refused: Vec<Rule> = vec![
        (
            SYS_clone,
            vec![(0, MaskedEq(CLONE_NEWUSER as u64), CLONE_NEWUSER)],
        ),
        (SYS_prlimit64, vec![(0, Ne, 0)]),
        // Typing on a terminal that `try` has lent it.
        (SYS_ioctl, vec![(1, Eq, TIOCSTI as c_int)]),
        (SYS_ioctl, vec![(1, Eq, TIOCLINUX as c_int)]),
    ];
    if has_namespaces {
        refused.push((SYS_socket, vec![(0, Ne, AF_UNIX)]));
    } else {
        // Either end of a datagram pair can still send to any socket with a name. A raw pair is one
        // too.
        let pairs =
            [SOCK_DGRAM, SOCK_RAW].map(|kind| (SYS_socketpair, vec![(1, MaskedEq(0xf), kind)]));
        refused.extend(
            [(SYS_socket, vec![]), (SYS_truncate, vec![])]
                .into_iter()
                .chain(pairs)
                .chain(truncating_opens())
                .chain(signals_to_the_referee()),
        );
    }
    let filters = [
        compile(always(ABSENT), ENOSYS)?,
        compile(refused, EPERM)?,
        x32_guard(),
    ];
    filters
        .iter()
        .try_for_each(|filter| seccompiler::apply_filter(filter).map_err(io::Error::other))
}

/// Calls that seem to work and do nothing, since ordinary programs give up when they fail.
pub(super) fn no_ops(has_namespaces: bool) -> io::Result<BpfProgram> {
    let mut calls = SCHEDULING.to_vec();
    if !has_namespaces {
        // With no pid namespace, the process group is what freezes a program whole.
        calls.extend(
            [
                &[SYS_setsid, SYS_setpgid],
                METADATA,
                OLDER_METADATA,
                &NEWER_METADATA,
            ]
            .concat(),
        );
    }
    compile(always(&calls), 0)
}

/// Before Linux 6.2, Landlock lets a program empty a file by opening it with `O_TRUNC` but not for
/// writing. Access mode 3 opens for neither reading nor writing, and so needs no right at all.
fn truncating_opens() -> Vec<Rule> {
    let flags = |place, mode| {
        vec![(
            place,
            MaskedEq((O_ACCMODE | O_TRUNC) as u64),
            mode | O_TRUNC,
        )]
    };
    let mut filtered = Vec::new();
    for mode in [O_RDONLY, 3] {
        filtered.push((SYS_openat, flags(2, mode)));
        #[cfg(target_arch = "x86_64")]
        filtered.push((SYS_open, flags(1, mode)));
    }
    filtered
}

/// For kernels whose Landlock lets signals out. Refusing all other targets would break runtimes
/// that signal their threads.
fn signals_to_the_referee() -> Vec<Rule> {
    let pids = [Some(rustix::process::getpid()), rustix::process::getppid()]
        .map(rustix::process::Pid::as_raw);
    let targets = pids.into_iter().flat_map(|pid| [pid, -pid]).chain([-1]);
    let calls = [
        SYS_kill,
        SYS_tkill,
        SYS_tgkill,
        SYS_rt_sigqueueinfo,
        SYS_rt_tgsigqueueinfo,
    ];
    let by_number = targets.flat_map(|target| calls.map(|call| (call, vec![(0, Eq, target)])));
    by_number.chain([(SYS_pidfd_send_signal, vec![])]).collect()
}

fn always(calls: &[c_long]) -> Vec<Rule> {
    calls.iter().map(|&call| (call, Vec::new())).collect()
}

fn compile(filtered: Vec<Rule>, error_code: c_int) -> io::Result<BpfProgram> {
    let build = || {
        let mut rules: BTreeMap<i64, Vec<SeccompRule>> = BTreeMap::new();
        for (call, tests) in filtered {
            let condition = |(place, comparison, value): Test| {
                SeccompCondition::new(
                    place,
                    SeccompCmpArgLen::Dword,
                    comparison,
                    u64::from(value as u32),
                )
            };
            let conditions = tests
                .into_iter()
                .map(condition)
                .collect::<Result<Vec<_>, _>>()?;
            // A call with no rules is always filtered.
            rules
                .entry(call)
                .or_default()
                .extend(SeccompRule::new(conditions).ok());
        }
        let action = SeccompAction::Errno(error_code as u32);
        SeccompFilter::new(
            rules,
            SeccompAction::Allow,
            action,
            std::env::consts::ARCH.try_into()?,
        )?
        .try_into()
    };
    build().map_err(|error: seccompiler::BackendError| io::Error::other(error))
}

/// x86-64 has a second set of numbers for every call, which `seccompiler`'s lists would miss.
fn x32_guard() -> BpfProgram {
    const X32_BIT: u32 = 0x4000_0000;
    let step = |code: u32, k, jf| seccompiler::sock_filter {
        code: code as u16,
        jt: 0,
        jf,
        k,
    };
    vec![
        step(BPF_LD | BPF_W | BPF_ABS, 0, 0),
        step(BPF_JMP | BPF_JGE | BPF_K, X32_BIT, 1),
        step(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | ENOSYS as u32, 0),
        step(BPF_RET | BPF_K, SECCOMP_RET_ALLOW, 0),
    ]
}
