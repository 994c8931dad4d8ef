//! A cluster, a folder that its node shares, and the commands run there.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use referee_tournaments::journal::{GameRecord, History};
use rustix::process::Signal;
use serde_json::Value;
use tempfile::TempDir;

use crate::support::{self, Background, REFEREE, wait_until};

const SCRIPT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../scripts/cluster");
/// Awkward for a shell, and for the patterns in Slurm's file names.
const CLASS: &str = "Ada's \"class\" $HOME 100%j \\n";

pub(crate) const PLAYER: &str = include_str!("player.sh");
pub(crate) const RESULTS: &str = "results/roster";
pub(crate) const ON_SLURM: &str = "run roster.toml --slurm";

/// `zed` comes last by name, so it starts the second game of each of its matches.
pub(crate) const TWO: &str =
    r#"engine = [{ name = "ada", builtin = "greedy" }, { name = "zed", path = "zed.sh" }]"#;
pub(crate) const THREE: &str = r#"engine = [
    { name = "ada", builtin = "greedy" }, { name = "bob", builtin = "random" }, { name = "zed", path = "zed.sh" }]"#;
/// Far more than any game needs. It also makes each match a task of its own.
pub(crate) const LONG_CLOCKS: &str = r#"limits = { move = "3m", average = "3m" }"#;

pub(crate) struct Campus {
    root: TempDir,
    /// The cluster stops when this one's input closes, and so even if the tests are killed.
    keeper: Child,
}

impl Campus {
    pub(crate) fn new() -> Campus {
        Campus::configured("")
    }

    /// With more lines for `slurm.conf`.
    pub(crate) fn configured(lines: &str) -> Campus {
        Campus::with_variables(&[("CLUSTER_CONF", lines)])
    }

    /// With the variables that `scripts/cluster` reads.
    pub(crate) fn with_variables(variables: &[(&str, &str)]) -> Campus {
        let root = tempfile::Builder::new().prefix("campus").tempdir().unwrap();
        let mut keeper = Command::new(SCRIPT)
            .args(["with", "sh", "-c", "echo up; cat"])
            .env("CLUSTER_DIR", root.path().join("cluster"))
            .env("CLUSTER_CPUS", "4")
            .envs(variables.iter().copied())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .current_dir(open_to_all(root.path()))
            .spawn()
            .unwrap();
        let first_line = BufReader::new(keeper.stdout.as_mut().unwrap())
            .lines()
            .next();
        assert_eq!(
            first_line.map(Result::unwrap).as_deref(),
            Some("up"),
            "the cluster did not start"
        );

        let campus = Campus { root, keeper };
        for folder in [campus.path(""), campus.shared("gate")] {
            fs::create_dir(&folder).unwrap();
            open_to_all(&folder);
        }
        install(REFEREE, &campus.shared("referee"));
        campus.write("zed.sh", PLAYER);
        campus
    }

    /// In the folder that holds the class's.
    pub(crate) fn shared(&self, file: &str) -> PathBuf {
        self.root.path().join(file)
    }

    /// In the class's folder.
    pub(crate) fn path(&self, file: &str) -> PathBuf {
        self.shared(CLASS).join(file)
    }

    /// In a folder that the node does not share.
    pub(crate) fn unshared(&self, file: &str) -> PathBuf {
        self.shared("cluster/tmp").join(file)
    }

    /// `file` may be absolute.
    pub(crate) fn write(&self, file: impl AsRef<Path>, text: &str) {
        let path = self.path("").join(file);
        fs::write(&path, text).unwrap();
        open_to_all(&path);
    }

    /// Writes `roster.toml` from these lines, and lets its engines see the gate.
    pub(crate) fn roster(&self, lines: &[&str]) {
        let gate = self.shared("gate");
        let grant = format!(
            "grant = {{ paths = [{gate:?}], env = {{ GATE = {:?} }} }}",
            gate.join("closed")
        );
        self.write("roster.toml", &format!("{}\n{grant}\n", lines.join("\n")));
    }

    /// From now on, any game that `zed` starts stands still.
    pub(crate) fn close_gate(&self) {
        self.write(self.shared("gate/closed"), "");
    }

    pub(crate) fn open_gate(&self) {
        fs::remove_file(self.shared("gate/closed")).unwrap();
    }

    /// A command on the login node, in the class's folder.
    pub(crate) fn command(&self, program: impl AsRef<OsStr>, words: &str) -> Command {
        let mut command = Command::new(SCRIPT);
        command
            .arg("exec")
            .arg(program)
            .args(words.split_whitespace());
        command
            .env("CLUSTER_DIR", self.shared("cluster"))
            .current_dir(self.path(""));
        command
    }

    pub(crate) fn referee(&self, words: &str) -> Command {
        self.command(self.shared("referee"), words)
    }

    pub(crate) fn start(&self, words: &str) -> Running {
        Running::start(&mut self.referee(words))
    }

    /// Gives all that the referee printed.
    #[track_caller]
    pub(crate) fn expect(&self, code: i32, words: &str) -> String {
        self.start(words).expect(code)
    }

    #[track_caller]
    pub(crate) fn slurm(&self, program: &str, words: &str) -> String {
        Running::start(&mut self.command(program, words)).expect(0)
    }

    /// The state of every task that was ever submitted.
    pub(crate) fn task_states(&self) -> Vec<String> {
        self.slurm("squeue", "--noheader --array --states=all --format=%T")
            .lines()
            .map(str::to_owned)
            .collect()
    }

    /// Waits until `zed` is held at the gate in this many tasks, and gives their ids.
    pub(crate) fn await_held_tasks(&self, count: usize) -> Vec<String> {
        let held = || -> Vec<String> {
            let is_held = |file: &PathBuf| {
                let games: Value =
                    serde_json::from_slice(&fs::read(file).unwrap_or_default()).unwrap_or_default();
                games[0]["fixture"]["names"]["first"] == "zed" && games[1].is_null()
            };
            let files = self.files("live").into_iter().filter(is_held);
            files
                .filter_map(|file| Some(file.file_stem()?.to_str()?.rsplit_once('-')?.1.to_owned()))
                .collect()
        };
        wait_until("zed is held at the gate", || held().len() >= count);
        let jobs = self.slurm("squeue", "--noheader --format=%F");
        held()
            .iter()
            .map(|task| format!("{}_{task}", jobs.lines().next().unwrap()))
            .collect()
    }

    /// The finished files in one of the results' folders.
    pub(crate) fn files(&self, folder: &str) -> Vec<PathBuf> {
        let entries = fs::read_dir(self.path(RESULTS).join(folder))
            .into_iter()
            .flatten()
            .flatten();
        entries
            .filter(|entry| !entry.file_name().to_string_lossy().starts_with('.'))
            .map(|entry| entry.path())
            .collect()
    }

    /// Every game in the journal, which must hold none twice.
    #[track_caller]
    pub(crate) fn journal(&self) -> Vec<GameRecord> {
        let games = History::read(&self.path(RESULTS))
            .map_or(Vec::new(), |history| history.games().to_vec());
        assert_eq!(
            games
                .iter()
                .map(|game| game.fixture.key())
                .collect::<HashSet<_>>()
                .len(),
            games.len()
        );
        games
    }

    pub(crate) fn games_played_on_the_node(&self) -> usize {
        self.journal()
            .iter()
            .filter(|game| game.venue.host.starts_with("node"))
            .count()
    }

    /// Stops the cluster.
    pub(crate) fn close(&mut self) {
        let _ = self.keeper.wait();
    }
}

impl Drop for Campus {
    fn drop(&mut self) {
        self.close();
    }
}

/// A command that is killed if its test fails.
pub(crate) struct Running {
    child: Background,
    output: tempfile::NamedTempFile,
}

impl Running {
    pub(crate) fn start(command: &mut Command) -> Running {
        let output = tempfile::NamedTempFile::new().unwrap();
        let stream = || File::options().append(true).open(&output).unwrap();
        Running {
            child: Background(
                command
                    .stdin(Stdio::null())
                    .stdout(stream())
                    .stderr(stream())
                    .spawn()
                    .unwrap(),
            ),
            output,
        }
    }

    pub(crate) fn signal(&self, signal: Signal) {
        support::signal(&self.child.0, signal);
    }

    pub(crate) fn printed(&self) -> String {
        fs::read_to_string(&self.output).unwrap()
    }

    #[track_caller]
    pub(crate) fn expect(mut self, code: i32) -> String {
        wait_until("the command has ended", || {
            self.child.0.try_wait().unwrap().is_some()
        });
        assert_eq!(self.child.0.wait().unwrap().code(), Some(code));
        self.printed()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("The command printed:\n{}", self.printed());
        }
    }
}

/// When the tests run as root, the cluster's commands run as `nobody`.
fn open_to_all(path: &Path) -> &Path {
    let mode = if rustix::process::getuid().is_root() {
        0o777
    } else {
        0o700
    };
    fs::set_permissions(path, fs::Permissions::from_mode(mode)).unwrap();
    path
}

/// Copies in another process, since a file that any of our threads holds open for writing cannot be
/// run.
pub(crate) fn install(program: &str, place: &Path) {
    assert!(
        Command::new("install")
            .arg(program)
            .arg(place)
            .status()
            .unwrap()
            .success()
    );
}
