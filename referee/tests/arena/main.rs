//! `referee arena`, as students and staff use it.

mod durability;
mod entries;
mod handing_in;
mod http;
mod ladder;
mod privacy;
mod proxy;
#[path = "../support/mod.rs"]
mod support;

use std::fs::File;

use serde_json::Value;

use http::{Answer, Client};
use support::{Background, Desk, wait_until};

/// Games are short, and `check` has little to try.
const SETTINGS: &str = "game = 'konane'\nboard = 4\n[arena]\nbaselines = ['random']\n";
const GOOD: &str = "def agent(game, seconds):\n    return game.moves()[0]\n";
const BROKEN: &str = "def agent(game, seconds):\n    return 1 / 0\n";

/// A class of `adalind`, `bartholo` and `cyprian`, with the ids 90001 to 90003.
fn class(settings: &str) -> Desk {
    let desk = Desk::new();
    let tables = (90001..)
        .zip(["adalind", "bartholo", "cyprian"])
        .map(|(id, name)| format!("[[engine]]\nname = '{name}'\nid = {id}\nmissing = true\n"));
    desk.write(
        "roster.toml",
        format!("{settings}\n{}", tables.collect::<String>()),
    );
    desk
}

struct Arena<'a> {
    desk: &'a Desk,
    process: Background,
    client: Client,
}

impl Arena<'_> {
    /// What it prints goes to `log`.
    fn start(desk: &Desk) -> Arena<'_> {
        let log = File::create(desk.path("log")).unwrap();
        let mut command = desk.command("arena . --port 0 --jobs 1");
        let mut process = Background(command.stderr(log).spawn().unwrap());
        let address = || {
            Some(
                desk.read("log")
                    .split_once("http://")?
                    .1
                    .split_once('/')?
                    .0
                    .to_owned(),
            )
        };
        wait_until("the arena serves", || {
            assert!(
                process.0.try_wait().unwrap().is_none(),
                "{}",
                desk.read("log")
            );
            address().is_some()
        });
        let client = Client(address().unwrap());
        Arena {
            desk,
            process,
            client,
        }
    }

    /// From `/s/` on.
    fn link(&self, name: &str) -> String {
        let links = self.desk.run("arena . --links");
        let line = links.lines().find(|line| line.starts_with(name)).unwrap();
        line[line.find("/s/").unwrap()..].to_owned()
    }

    fn staff_link(&self) -> String {
        let link = self.desk.run("arena . --staff-link");
        link[link.find("/staff/").unwrap()..].trim().to_owned()
    }

    #[track_caller]
    fn page(&self, path: &str) -> String {
        self.client.get(path).with_status(200).text
    }

    #[track_caller]
    fn status(&self, link: &str) -> Value {
        self.page(&format!("{link}status.json")).parse().unwrap()
    }

    fn upload(&self, link: &str, program: &str) -> Answer {
        self.client.upload(link, &[("mine.py", program.as_bytes())])
    }

    /// Uploads, waits for the check, and gives the upload's state.
    #[track_caller]
    fn hand_in(&self, link: &str, program: &str) -> Value {
        self.upload(link, program).with_status(200);
        let state = || self.status(link)["uploads"][0]["state"].clone();
        wait_until("the upload is checked", || state() != "waiting");
        state()
    }

    /// Until every rating is settled.
    fn wait_for_rest(&self, links: &[&str]) {
        let staff = self.staff_link();
        wait_until("the ladder rests", || {
            links.iter().all(|link| self.status(link)["rank"].is_u64())
                && self.page(&staff).contains("resting")
        });
    }

    /// The ids of a student's games, with this outcome or with any.
    fn games(&self, link: &str, outcome: &str) -> Vec<String> {
        let after = |page: &str, start: &str, end: char| -> Vec<String> {
            let found = page.split(start).skip(1);
            found
                .map(|rest| rest.split(end).next().unwrap().to_owned())
                .collect()
        };
        let page = self.page(link);
        let mut games = after(&page, &format!("{outcome}\" href=\"#game/"), '"');
        for older in after(&page, "href=\"?from=", '#') {
            let start = link.split('?').next().unwrap();
            games.extend(self.games(&format!("{start}?from={older}"), outcome));
        }
        games
    }

    /// Edits the roster, and waits until the arena has read it.
    fn edit_roster(&self, old: &str, new: &str) {
        let readings = || self.desk.read("log").matches("he roster").count();
        let before = readings();
        let edited = self.desk.read("roster.toml").replacen(old, new, 1);
        std::fs::rename(
            self.desk.write("edited", edited),
            self.desk.path("roster.toml"),
        )
        .unwrap();
        wait_until("the roster is read again", || readings() > before);
    }
}
