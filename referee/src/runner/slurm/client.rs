//! Slurm's own commands. A job is known by its name, which unlike its id can be written down before
//! it is submitted.

use std::io::ErrorKind::{NotFound, PermissionDenied};
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};

use referee_text::escape::printable;
use referee_tournaments::roster::Slurm;

use crate::error::CliError;

/// The states that a task never leaves. Any other, even one that a later Slurm brings, is worth
/// waiting for.
const ENDS: [(&str, &str); 9] = [
    ("COMPLETED", "has finished"),
    ("FAILED", "failed"),
    ("CANCELLED", "was cancelled"),
    ("TIMEOUT", "ran out of time, which `time` in [slurm] sets"),
    ("DEADLINE", "missed its deadline"),
    ("PREEMPTED", "was pre-empted"),
    ("OUT_OF_MEMORY", "ran out of memory"),
    ("NODE_FAIL", "lost its node"),
    ("BOOT_FAIL", "lost its node"),
];

/// Why a task waits when it only has to wait its turn.
const USUAL_REASONS: [&str; 5] = [
    "None",
    "Priority",
    "Resources",
    "JobArrayTaskLimit",
    "BeginTime",
];

#[derive(Debug, thiserror::Error)]
pub(super) enum Error {
    #[error(
        "--slurm needs `{0}`, which is not on the PATH. Run this on the cluster's login node, perhaps after \
         `module load slurm`, or leave out --slurm to play on this machine"
    )]
    Missing(String),
    #[error("`{command}` failed: {words}")]
    Refused { command: String, words: String },
}

impl Error {
    /// Whether a smaller array could be accepted: the limit is `MaxArraySize`, or one on the queue.
    pub(super) fn is_about_size(&self) -> bool {
        self.says("invalid job array") || self.is_queue_full()
    }

    /// Whether a limit on the jobs of a user, an account, a QOS or the whole cluster
    /// (`MaxJobCount`) has been reached. Room comes back as jobs end.
    pub(super) fn is_queue_full(&self) -> bool {
        ["maxsubmit", "submitjobslimit", "temporarily"]
            .iter()
            .any(|sign| self.says(sign))
    }

    /// The key of `[slurm]` that the cluster does not know, and a command that lists those that it
    /// does.
    fn bad_key(&self) -> Option<(&str, &str)> {
        let signs = [
            ("invalid partition", "partition", "sinfo --summarize"),
            ("default partition", "partition", "sinfo --summarize"),
            (
                "invalid account",
                "account",
                "sacctmgr show associations user=$USER",
            ),
            ("invalid feature", "constraint", "sinfo --format=%f"),
            ("time limit is invalid", "time", "sinfo --summarize"),
        ];
        signs
            .into_iter()
            .find(|(sign, ..)| self.says(sign))
            .map(|(_, key, lister)| (key, lister))
    }

    fn says(&self, sign: &str) -> bool {
        matches!(self, Error::Refused { words, .. } if words.to_lowercase().contains(sign))
    }
}

impl From<Error> for CliError {
    fn from(error: Error) -> CliError {
        match (&error, error.bad_key()) {
            (Error::Missing(_), _) => CliError::input(error),
            (_, Some((key, lister))) => CliError::Input(format!(
                "{error}\nSet `{key}` in the roster's [slurm] table. `{lister}` shows what this cluster offers."
            )),
            _ => CliError::machine(error),
        }
    }
}

/// How to find a job again.
#[derive(Clone, Debug)]
pub(super) struct Job {
    pub(super) name: String,
    /// See [`chosen_clusters`].
    pub(super) clusters: Option<String>,
}

impl Job {
    /// For the user to type.
    pub(super) fn cancel_command(&self) -> String {
        let clusters = self
            .clusters
            .as_ref()
            .map_or(String::new(), |clusters| format!(" --clusters={clusters}"));
        format!("scancel{clusters} --name={}", self.name)
    }
}

/// One task of an array, as `squeue` lists it.
#[derive(Clone, Debug)]
pub(super) struct Task {
    /// Such as `1234_5`.
    pub(super) id: String,
    pub(super) number: usize,
    state: String,
    pub(super) node: String,
    reason: String,
}

impl Task {
    fn parse(line: &str) -> Option<Task> {
        let mut fields = line
            .splitn(5, '|')
            .map(|field| printable(field.trim()).into_owned());
        let (id, number) = (fields.next()?, fields.next()?);
        // Tasks that were cancelled while they waited may be told as one, with no number.
        let number = number.parse().unwrap_or(usize::MAX);
        Some(Task {
            id,
            number,
            state: fields.next()?,
            node: fields.next()?,
            reason: fields.next()?,
        })
    }

    /// Words that follow its id, once it has ended.
    pub(super) fn end(&self) -> Option<&'static str> {
        ENDS.into_iter()
            .find(|(state, _)| *state == self.state)
            .map(|(_, words)| words)
    }

    pub(super) fn has_ended(&self) -> bool {
        self.end().is_some()
    }

    pub(super) fn has_succeeded(&self) -> bool {
        self.state == "COMPLETED"
    }

    /// Whether it ended itself, and so should have said why.
    pub(super) fn has_failed(&self) -> bool {
        self.state == "FAILED"
    }

    /// Slurm's name for what keeps it waiting, if that is more than other people's jobs.
    pub(super) fn obstacle(&self) -> Option<&str> {
        let is_usual = USUAL_REASONS.contains(&self.reason.as_str())
            || self.reason.starts_with("Nodes required");
        (self.state == "PENDING" && !is_usual).then_some(&self.reason)
    }

    /// Slurm accepts a job that asks for too much time, and then never starts it.
    pub(super) fn asks_too_much_time(&self) -> bool {
        self.obstacle().is_some_and(|reason| {
            reason == "PartitionTimeLimit" || reason.contains("MaxWallDuration")
        })
    }
}

/// Finds a missing `sbatch` or a mistake in `[slurm]` before any time is spent on builds.
pub(super) fn check(table: &Slurm) -> Result<(), CliError> {
    let time = table.minutes.map(|minutes| format!("--time={minutes}"));
    match run(sbatch(table)
        .args(time)
        .args(["--test-only", "--wrap=true"]))
    {
        Err(error) if matches!(error, Error::Missing(_)) || error.bad_key().is_some() => {
            Err(error.into())
        }
        // Anything else may pass, and need not keep us from a job that is already running.
        _ => Ok(()),
    }
}

pub(super) fn sbatch(table: &Slurm) -> Command {
    let options = [
        ("partition", &table.partition),
        ("account", &table.account),
        ("constraint", &table.constraint),
    ];
    let mut command = Command::new("sbatch");
    command.args(
        options
            .into_iter()
            .filter_map(|(option, value)| Some(format!("--{option}={}", value.as_ref()?))),
    );
    command.arg("--parsable").env_remove("SBATCH_WAIT");
    command
}

/// Runs a command from [`sbatch`], and gives the job's id.
pub(super) fn submit(sbatch: &mut Command) -> Result<String, Error> {
    // `sbatch` itself would try for minutes to fit a job into a full queue.
    let mut trial = Command::new(sbatch.get_program());
    if let Err(error) = run(trial.arg("--test-only").args(sbatch.get_args()))
        && error.is_about_size()
    {
        return Err(error);
    }
    let answer = run(sbatch)?;
    let id = answer
        .lines()
        .last()
        .unwrap_or_default()
        .split(';')
        .next()
        .unwrap_or_default();
    Ok(printable(id).into_owned())
}

/// The clusters that `sbatch` would choose from, if they are not just this machine's.
pub(super) fn chosen_clusters() -> Option<String> {
    let variables = ["SBATCH_CLUSTERS", "SLURM_CLUSTERS"].into_iter();
    variables
        .filter_map(|name| std::env::var(name).ok())
        .find(|clusters| !clusters.is_empty())
}

/// Nodes with no `RealMemory` count as having 1 MB, and refuse any job that asks for memory.
pub(super) fn nodes_state_their_memory(table: &Slurm) -> bool {
    let partition = table
        .partition
        .clone()
        .or_else(|| std::env::var("SBATCH_PARTITION").ok());
    let mut sinfo = query("sinfo", chosen_clusters().as_deref());
    sinfo.args(partition.as_ref().map(|name| format!("--partition={name}")));
    let Ok(answer) = run(sinfo.args(["--noheader", "--exact", "--format=%m %P"])) else {
        return true;
    };
    // The default partition's name ends in a star.
    let lines = answer
        .lines()
        .filter(|line| partition.is_some() || line.ends_with('*'));
    let mut megabytes = lines.filter_map(|line| line.split(' ').next()?.parse::<u64>().ok());
    megabytes.clone().next().is_none() || megabytes.any(|megabytes| megabytes > 1)
}

/// The job's tasks. Slurm forgets each a few minutes after it ends.
pub(super) fn tasks(job: &Job) -> Result<Vec<Task>, Error> {
    let options = [
        "--all",
        "--array",
        "--states=all",
        "--noheader",
        "--format=%i|%K|%T|%N|%r",
    ];
    Ok(run(about_job("squeue", job).args(options))?
        .lines()
        .filter_map(Task::parse)
        .collect())
}

pub(super) fn cancel(job: &Job) -> Result<(), Error> {
    // In a group of its own, it survives a second Ctrl-C.
    run(about_job("scancel", job).process_group(0)).map(drop)
}

/// Cancels the tasks that wait, and tells the others to stop after their games in progress.
pub(super) fn wind_down(job: &Job) -> Result<(), Error> {
    run(about_job("scancel", job).arg("--state=PENDING"))?;
    run(about_job("scancel", job).args(["--state=RUNNING", "--batch", "--signal=USR1"])).map(drop)
}

fn about_job(program: &str, job: &Job) -> Command {
    let mut command = query(program, job.clusters.as_deref());
    command
        .arg(format!("--name={}", job.name))
        .arg(format!("--user={}", rustix::process::getuid().as_raw()));
    command
}

fn query(program: &str, clusters: Option<&str>) -> Command {
    let mut command = Command::new(program);
    command
        .args(clusters.map(|clusters| format!("--clusters={clusters}")))
        .env_remove("SLURM_CLUSTERS");
    // People keep their own filters in these, which would hide our job.
    let prefix = format!("{}_", program.to_uppercase());
    for (variable, _) in
        std::env::vars_os().filter(|(name, _)| name.to_string_lossy().starts_with(&prefix))
    {
        command.env_remove(variable);
    }
    command
}

fn run(command: &mut Command) -> Result<String, Error> {
    tracing::debug!("{command:?}");
    let program = command.get_program().to_string_lossy().into_owned();
    let words = match command.stdin(Stdio::null()).output() {
        Ok(output) if output.status.success() => {
            return Ok(String::from_utf8_lossy(&output.stdout).into_owned());
        }
        Ok(output) if output.stderr.is_empty() => output.status.to_string(),
        Ok(output) => {
            let prefix = format!("{program}: error: ");
            let text = String::from_utf8_lossy(&output.stderr);
            text.lines()
                .map(|line| printable(line.trim_start_matches(&prefix)))
                .collect::<Vec<_>>()
                .join("; ")
        }
        // A folder on the PATH that may not be searched turns the first into the second.
        Err(error) if matches!(error.kind(), NotFound | PermissionDenied) => {
            return Err(Error::Missing(program));
        }
        Err(error) => error.to_string(),
    };
    Err(Error::Refused {
        command: program,
        words,
    })
}
