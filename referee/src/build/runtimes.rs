//! Finding the interpreters and compilers that submissions need, and what each must be allowed to
//! read.
//!
//! Only names that we know, or that the roster gives, are looked for. A student's own file never
//! chooses what is run outside a sandbox, nor what is made readable.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use parking_lot::Mutex;
use referee_protocols::Limits;
use referee_sandbox::{SYSTEM_PATH, is_system_path};

use crate::driver::Invocation;

/// Each runtime's command, and the Debian package that holds it.
const KNOWN: [(&str, &str); 22] = [
    ("sbcl", "sbcl"),
    ("ecl", "ecl"),
    ("clisp", "clisp"),
    ("python3", "python3"),
    ("java", "default-jre-headless"),
    ("javac", "default-jdk-headless"),
    ("node", "nodejs"),
    ("cc", "gcc"),
    ("c++", "g++"),
    ("rustc", "rustc"),
    ("cargo", "cargo"),
    ("make", "make"),
    ("cmake", "cmake"),
    ("bash", "bash"),
    ("zsh", "zsh"),
    ("perl", "perl"),
    ("ruby", "ruby"),
    ("lua", "lua5.4"),
    ("php", "php-cli"),
    ("racket", "racket"),
    ("swipl", "swi-prolog-nox"),
    ("tclsh", "tcl"),
];

/// A program that this machine lacks. That is the instructor's problem, not the student's.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "needs `{name}`, which is not on the PATH; install it{}",
    install_hint(name)
)]
pub(crate) struct Missing {
    pub(crate) name: String,
}

pub(super) fn install_hint(name: &str) -> String {
    package_of(name).map_or(String::new(), |package| {
        format!(" (on Debian or Ubuntu: apt install {package})")
    })
}

pub(crate) fn package_of(command: &str) -> Option<&'static str> {
    KNOWN
        .iter()
        .find(|(known, _)| *known == command)
        .map(|&(_, package)| package)
}

/// The known runtime that a command's name stands for: `python` and `python3.11` are `python3`.
pub(super) fn family_of(command: &str) -> Option<&'static str> {
    let stem = |name: &'static str| name.trim_end_matches('3');
    let command = command.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
    let command = if command == "nodejs" { "node" } else { command };
    KNOWN
        .iter()
        .map(|&(name, _)| name)
        .find(|&name| stem(name) == command)
}

/// Remembers what it has found, since asking a version manager's shim is slow.
#[derive(Default)]
pub(crate) struct Runtimes {
    found: Mutex<HashMap<String, Option<Runtime>>>,
}

#[derive(Clone, Debug)]
pub(crate) struct Runtime {
    /// The real program, behind any shim.
    pub(crate) path: PathBuf,
    family: Option<&'static str>,
    readable: Vec<PathBuf>,
}

impl Runtimes {
    /// Finds a command on the instructor's `PATH`, or at an absolute path.
    pub(crate) fn find(&self, command: &str) -> Result<Runtime, Missing> {
        let mut found = self.found.lock();
        let runtime = found
            .entry(command.to_owned())
            .or_insert_with(|| Runtime::locate(command));
        runtime.clone().ok_or_else(|| Missing {
            name: command.to_owned(),
        })
    }
}

impl Runtime {
    fn locate(command: &str) -> Option<Runtime> {
        let own = std::env::var_os("PATH").unwrap_or_default();
        // A relative folder could be a student's.
        let folders = std::env::split_paths(&own).chain(std::env::split_paths(SYSTEM_PATH));
        let search = std::env::join_paths(folders.filter(|folder| folder.is_absolute())).ok()?;
        let family = Path::new(command)
            .file_name()
            .and_then(|name| family_of(name.to_str()?));
        // A shim with no version behind it is passed over, for the next of its name.
        which::which_in_all(command, Some(search), "/")
            .ok()?
            .find_map(|path| Runtime::at(path, family))
    }

    fn at(named: PathBuf, family: Option<&'static str>) -> Option<Runtime> {
        let path = behind_shim(named, family)?;
        let real = path.canonicalize().ok()?;
        // A virtual environment's program is a link into another installation, and needs both.
        let mut readable: Vec<PathBuf> = [&path, &real]
            .into_iter()
            .flat_map(|path| installation(path, family))
            .collect();
        readable.retain(|path| !is_system_path(path) && path.exists());
        readable.dedup();
        Some(Runtime {
            path,
            family,
            readable,
        })
    }

    /// The start of a command that runs it within the limits, and with no output held back.
    pub(crate) fn invocation(&self, limits: &Limits) -> Invocation {
        let mut invocation = Invocation::new(self.path.display().to_string());
        self.lend_to(&mut invocation);
        match self.family {
            Some("java") => invocation
                .with(java_options(limits))
                .with(["-Djava.io.tmpdir=../tmp"]),
            Some("node") => invocation.with([
                node_heap(limits),
                format!("--stack-size={}", stack_mib(limits) << 10),
            ]),
            _ => invocation,
        }
    }

    /// Keeps it within the limits when a script starts it.
    pub(super) fn pass_options_to(&self, invocation: &mut Invocation, limits: &Limits) {
        let (name, options) = match self.family {
            Some("java") => ("JAVA_TOOL_OPTIONS", java_options(limits).join(" ")),
            Some("node") => ("NODE_OPTIONS", node_heap(limits)),
            _ => return,
        };
        invocation.env.push((name.to_owned(), options));
    }

    /// Lets another command start this runtime by name.
    pub(super) fn lend_to(&self, invocation: &mut Invocation) {
        if self.family == Some("python3") {
            invocation
                .env
                .push(("PYTHONUNBUFFERED".to_owned(), "1".to_owned()));
        }
        if let Some(folder) = self.path.parent().filter(|_| !self.readable.is_empty()) {
            let search = invocation
                .env
                .iter()
                .rfind(|(name, _)| name == "PATH")
                .map_or(SYSTEM_PATH, |(_, search)| search);
            invocation
                .env
                .push(("PATH".to_owned(), format!("{}:{search}", folder.display())));
            invocation.readable.extend(self.readable.iter().cloned());
        }
    }

    /// All that it prints for these arguments, which must run no student's code. Nothing, if it
    /// fails.
    pub(crate) fn ask(&self, arguments: &[&str]) -> Option<String> {
        ask(&self.path, arguments)
    }

    /// The version number that it gives for `--version`.
    pub(crate) fn version(&self) -> Option<String> {
        let answer = ask(&self.path, &["--version"])?;
        let mut words = answer
            .lines()
            .next()?
            .split(' ')
            .map(|word| word.trim_start_matches('v'));
        words
            .find(|word| word.starts_with(|c: char| c.is_ascii_digit()) && !word.ends_with(')'))
            .map(str::to_owned)
    }
}

/// Left alone, Java and Node size their heaps by the machine's memory, and collect garbage too
/// late.
fn heap_mib(limits: &Limits) -> u64 {
    ((limits.memory >> 20) * 7 / 10).max(16)
}

/// Most of what the heap leaves. Java allows no more than 1 GiB.
fn stack_mib(limits: &Limits) -> u64 {
    ((limits.memory >> 20) / 4).clamp(1, 1024)
}

fn java_options(limits: &Limits) -> [String; 3] {
    [
        format!("-Xmx{}m", heap_mib(limits)),
        format!("-Xss{}m", stack_mib(limits)),
        "-XX:-UsePerfData".to_owned(),
    ]
}

fn node_heap(limits: &Limits) -> String {
    format!("--max-old-space-size={}", heap_mib(limits))
}

/// Version managers put a stand-in on the `PATH`, which needs the home folder. The runtime itself
/// knows where it is.
fn behind_shim(named: PathBuf, family: Option<&str>) -> Option<PathBuf> {
    let real = named.canonicalize().ok()?;
    let answer = |arguments: &[&str]| Some(PathBuf::from(ask(&named, arguments)?.lines().next()?));
    match family {
        Some("rustc") => Some(answer(&["--print", "sysroot"])?.join("bin/rustc")),
        Some("cargo") => {
            let beside_rustc = behind_shim(named.with_file_name("rustc"), Some("rustc"))
                .map(|rustc| rustc.with_file_name("cargo"));
            Some(beside_rustc.filter(|cargo| cargo.exists()).unwrap_or(named))
        }
        _ if is_system_path(&named) && is_system_path(&real) => Some(named),
        Some("python3") => answer(&["-c", "import sys; print(sys.executable)"]),
        Some("node") => answer(&["-p", "process.execPath"]),
        Some("ruby") => answer(&["-e", "puts RbConfig.ruby"]),
        Some(tool @ ("java" | "javac")) => {
            let settings = ask(
                &named.with_file_name("java"),
                &["-XshowSettings:properties", "-version"],
            )
            .unwrap_or_default();
            let home = settings
                .lines()
                .find_map(|line| line.trim().strip_prefix("java.home = "));
            Some(
                home.map(|home| Path::new(home).join("bin").join(tool))
                    .filter(|path| path.exists())
                    .unwrap_or(real),
            )
        }
        _ => Some(named),
    }
}

/// What a program needs beside itself: all of `PREFIX` for `PREFIX/bin/program`, if that is the
/// runtime's own.
fn installation(program: &Path, family: Option<&str>) -> Vec<PathBuf> {
    let prefix = program
        .parent()
        .filter(|folder| folder.ends_with("bin"))
        .and_then(Path::parent);
    let Some(prefix) = prefix else {
        return vec![program.to_owned()];
    };
    let home = std::env::home_dir().unwrap_or_default();
    let is_shared = home.starts_with(prefix)
        || prefix == home.join(".local")
        || prefix.components().count() < 3;
    if family.is_some() && !is_shared {
        vec![prefix.to_owned()]
    } else {
        vec![program.to_owned(), prefix.join("lib")]
    }
}

/// Runs one of the instructor's own programs, away from any student's files, and gives all that it
/// prints.
fn ask(program: &Path, arguments: &[&str]) -> Option<String> {
    let output = Command::new(program)
        .args(arguments)
        .current_dir("/")
        .stdin(Stdio::null())
        .output()
        .ok()?;
    output
        .status
        .success()
        .then(|| String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned())
}
