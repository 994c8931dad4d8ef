//! `report`, `serve` and `run --serve`, as a user runs them.

mod commands;
mod serving;

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use tempfile::TempDir;

const REFEREE: &str = env!("CARGO_BIN_EXE_referee");
const TWO_ENGINES: &str = "sandbox = 'off'\n[[engine]]\nname = 'adalind'\nbuiltin = 'greedy'\n\
                           [[engine]]\nname = 'bartholo'\nbuiltin = 'random'\n";

/// Runs the tests in `browser/`, first installing what they need.
#[test]
#[ignore = "needs chromium, node and npm"]
fn the_report_works_in_a_browser() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/report/browser");
    let npm = |words: &[&str]| Command::new("npm").args(words).current_dir(&folder).env("REFEREE", REFEREE).status();
    if !folder.join("node_modules/playwright-core").exists() {
        assert!(npm(&["ci", "--omit=dev"]).expect("npm is installed").success());
    }
    assert!(npm(&["test"]).expect("npm is installed").success());
}

/// A folder with a `roster.toml`, whose results go to `results`.
struct Desk(TempDir);

/// A referee that serves, and is ended when this is dropped.
struct Server {
    process: Child,
    address: String,
}

impl Desk {
    fn with(roster: &str) -> Desk {
        let desk = Desk(tempfile::tempdir().unwrap());
        fs::write(desk.0.path().join("roster.toml"), roster).unwrap();
        desk
    }

    fn played(roster: &str) -> Desk {
        let desk = Desk::with(roster);
        desk.expect(0, "run roster.toml --out results");
        desk
    }

    fn command(&self, words: &str) -> Command {
        let mut command = Command::new(REFEREE);
        command.args(words.split(' ')).current_dir(&self.0);
        command
    }

    /// Gives standard output and then standard error.
    #[track_caller]
    fn expect(&self, code: i32, words: &str) -> String {
        let output = self.command(words).output().unwrap();
        let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert_eq!(output.status.code(), Some(code), "referee {words}\n{printed}");
        printed
    }

    fn read(&self, path: &str) -> String {
        fs::read_to_string(self.0.path().join(path)).unwrap()
    }

    fn serve(&self, words: &str) -> Server {
        let mut command = self.command(&format!("{words} --port 0"));
        let mut process = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(process.stderr.as_mut().unwrap()).lines().map(Result::unwrap);
        let address = lines.find_map(|line| Some(line.split_once("http://")?.1.split_once('/')?.0.to_owned()));
        Server { address: address.expect("the server says where it is"), process }
    }
}

impl Server {
    /// Sends a request's first line and `Host`, and gives the whole response.
    fn ask(&self, request: &str, host: &str) -> String {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        stream.write_all(format!("{request} HTTP/1.1\r\nHost: {host}\r\n\r\n").as_bytes()).unwrap();
        let mut response = String::new();
        stream.read_to_string(&mut response).unwrap();
        response
    }

    fn get(&self, path: &str) -> String {
        self.ask(&format!("GET {path}"), &self.address)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
