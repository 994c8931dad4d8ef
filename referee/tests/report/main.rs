//! `report`, `serve` and `run --serve`, as a user runs them.

mod appeals;
mod commands;
mod serving;
#[path = "../support/mod.rs"]
mod support;

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::{Command, Stdio};

use support::{Background, Desk, REFEREE};

const TWO_ENGINES: &str = "sandbox = 'off'\n[[engine]]\nname = 'adalind'\nbuiltin = 'greedy'\n\
                           [[engine]]\nname = 'bartholo'\nbuiltin = 'random'\n";

/// Runs the tests in `browser/`, first installing what they need.
#[test]
#[ignore = "needs chromium, firefox-esr, pdftotext, node and npm"]
fn the_report_works_in_a_browser() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/report/browser");
    let npm = |words: &[&str]| {
        Command::new("npm")
            .args(words)
            .current_dir(&folder)
            .env("REFEREE", REFEREE)
            .status()
    };
    if !folder.join("node_modules/puppeteer-core").exists() {
        assert!(
            npm(&["ci", "--omit=dev"])
                .expect("npm is installed")
                .success()
        );
    }
    assert!(npm(&["test"]).expect("npm is installed").success());
}

/// A desk where this roster has been run, with its results in `results`.
fn played(roster: &str) -> Desk {
    let desk = Desk::new();
    desk.write("roster.toml", roster);
    desk.run("run roster.toml --out results");
    desk
}

/// A referee that serves, and is ended when this is dropped.
struct Server {
    process: Background,
    address: String,
}

impl Server {
    fn start(desk: &Desk, words: &str) -> Server {
        let mut command = desk.command(&format!("{words} --port 0"));
        let mut process = Background(
            command
                .stdout(Stdio::null())
                .stderr(Stdio::piped())
                .spawn()
                .unwrap(),
        );
        let mut lines = BufReader::new(process.0.stderr.as_mut().unwrap())
            .lines()
            .map(Result::unwrap);
        let address = lines
            .find_map(|line| Some(line.split_once("http://")?.1.split_once('/')?.0.to_owned()));
        Server {
            address: address.expect("the server says where it is"),
            process,
        }
    }

    /// Sends a request's first line and `Host`, and gives the whole response.
    fn ask(&self, request: &str, host: &str) -> String {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        stream
            .write_all(format!("{request} HTTP/1.1\r\nHost: {host}\r\n\r\n").as_bytes())
            .unwrap();
        let mut response = String::new();
        stream.read_to_string(&mut response).unwrap();
        response
    }

    fn get(&self, path: &str) -> String {
        self.ask(&format!("GET {path}"), &self.address)
    }
}
