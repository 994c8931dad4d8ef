//! What the server gives, and what it refuses.

use std::time::{Duration, SystemTime};

use serde_json::{Value, json};

use super::*;
use crate::support::wait_until;

fn status(response: &str) -> &str {
    &response["HTTP/1.1 ".len()..][..3]
}

fn in_play(server: &Server) -> Vec<Value> {
    let pulse: Value =
        serde_json::from_str(server.get("/live.json").split_once("\r\n\r\n").unwrap().1).unwrap();
    pulse["games"].as_array().unwrap().clone()
}

#[test]
fn it_serves_the_report_on_loopback_and_nothing_else() {
    let desk = played(TWO_ENGINES);
    let server = Server::start(&desk, "serve results");
    assert!(server.address.starts_with("127.0.0.1:"));
    let page = server.get("/");
    assert!(page.contains("adalind") && page.contains("cross-origin-resource-policy: same-origin"));
    for path in [
        "/journal.jsonl",
        "/../roster.toml",
        "/data/../journal.jsonl",
        "/data/..%2Fjournal.jsonl",
        "/logs/",
    ] {
        assert_eq!(status(&server.get(path)), "404", "{path}");
    }
    for method in ["POST", "PUT", "DELETE"] {
        assert_eq!(
            status(&server.ask(&format!("{method} /"), "localhost")),
            "405",
            "{method}"
        );
    }
}

#[test]
fn it_answers_only_to_its_own_names() {
    let desk = played(TWO_ENGINES);
    let server = Server::start(&desk, "serve results --allow-host lab.example");
    for host in [
        "localhost",
        "LOCALHOST:9",
        "127.0.0.1:9",
        "[::1]:9",
        "lab.example:443",
    ] {
        assert_eq!(status(&server.ask("GET /", host)), "200", "{host}");
    }
    for host in [
        "other.example",
        "localhost.other.example",
        "127.0.0.1.other.example",
        "192.0.2.1",
        "",
    ] {
        let response = server.ask("GET /", host);
        assert!(
            status(&response) == "403" && !response.contains("adalind"),
            "{host}"
        );
    }
}

#[test]
fn a_port_in_use_is_told_of() {
    let desk = played(TWO_ENGINES);
    let server = Server::start(&desk, "serve results");
    let port = server.address.rsplit(':').next().unwrap();
    assert!(
        desk.expect(3, &format!("serve results --port {port}"))
            .1
            .contains("choose another --port")
    );
}

#[test]
fn games_in_play_are_shown_under_aliases_until_their_runner_falls_silent() {
    let desk = played(TWO_ENGINES);
    let journal = desk.read("results/journal.jsonl");
    let (finished, last) = journal.trim_end().rsplit_once('\n').unwrap();
    fs::write(desk.path("results/journal.jsonl"), format!("{finished}\n")).unwrap();
    let game = &serde_json::from_str::<Value>(last).unwrap()["game"];
    let playing = json!([{"fixture": game["fixture"], "exchanges": game["exchanges"].as_array().unwrap()[..3]}]);
    let live = desk.path("results/live");
    fs::create_dir(&live).unwrap();
    fs::write(live.join("damaged.json"), "[{").unwrap();
    let server = Server::start(&desk, "serve results --public");

    wait_until("the game is shown", || {
        fs::write(live.join("node.json"), playing.to_string()).is_ok()
            && in_play(&server).len() == 1
    });
    let shown = &in_play(&server)[0];
    assert_eq!(
        (shown["steps"].as_array().unwrap().len(), &shown["toMove"]),
        (3, &json!(1))
    );
    let id = game["fixture"]["id"].as_str().unwrap();
    let served = [
        server.get("/"),
        shown.to_string(),
        server.get(&format!("/data/games-{id}.js")),
    ]
    .concat();
    assert!(
        ["adalind", "bartholo", id]
            .iter()
            .all(|secret| !served.contains(secret))
    );

    let file = fs::File::options()
        .write(true)
        .open(live.join("node.json"))
        .unwrap();
    file.set_modified(SystemTime::now() - Duration::from_secs(600))
        .unwrap();
    std::thread::sleep(Duration::from_millis(200));
    assert!(in_play(&server).is_empty());
}

#[test]
fn a_server_with_names_answers_under_aliases_when_asked_to() {
    let desk = played(TWO_ENGINES);
    let server = Server::start(&desk, "serve results");
    for path in ["/", "/data/all.js", "/data/games-.js"] {
        assert!(server.get(path).contains("adalind"), "{path}");
        let public = server.get(&format!("{path}?public"));
        assert!(
            status(&public) == "200" && !public.contains("adalind"),
            "{path}"
        );
    }
    desk.edit("roster.toml", "'adalind'", "'adalind'\nalias = 'Night Owl'");
    wait_until("the new alias is shown", || {
        server.get("/?public").contains("Night Owl")
    });
}

#[test]
fn a_run_can_go_on_serving_until_it_is_stopped() {
    let desk = Desk::new();
    desk.write("roster.toml", TWO_ENGINES);
    let mut run = Server::start(
        &desk,
        "run roster.toml --out results --serve --keep-serving",
    );
    let mut lines = BufReader::new(run.process.0.stderr.take().unwrap()).lines();
    assert!(lines.any(|line| line.unwrap().contains("Still serving")));
    assert!(run.get("/").contains("Complete: 2 games"));
    support::signal(&run.process.0, rustix::process::Signal::INT);
    assert!(run.process.0.wait().unwrap().success());
}

#[test]
fn it_follows_the_journal() {
    let desk = played(TWO_ENGINES);
    let server = Server::start(&desk, "serve results");
    assert!(server.get("/").contains("Complete: 2 games"));
    fs::write(
        desk.path("roster.toml"),
        format!("{TWO_ENGINES}[[engine]]\nname = 'late'\nbuiltin = 'random'"),
    )
    .unwrap();
    desk.run("run roster.toml --out results");
    wait_until("the late games are shown", || {
        server.get("/").contains("Complete: 6 games")
    });
}

#[test]
fn viewers_who_stall_or_vanish_hold_up_no_run() {
    // The engine waits for the viewers to be in place, and then resigns.
    let desk = Desk::new();
    let go = desk.path("go");
    let waiter = format!(
        "read q; until [ -e {} ]; do sleep 0.05; done; echo loss",
        go.display()
    );
    let roster = TWO_ENGINES.replace(
        "builtin = 'random'",
        &format!("command = ['sh', '-c', '{waiter}']"),
    );
    fs::write(desk.path("roster.toml"), roster).unwrap();
    let mut run = Server::start(&desk, "run roster.toml --out results --serve");
    wait_until("a game is on", || !in_play(&run).is_empty());

    let viewer = |request: &&str| {
        let mut stream = TcpStream::connect(&run.address).unwrap();
        stream.write_all(request.as_bytes()).unwrap();
        stream
    };
    let requests = ["", "GET / HT", "GET / HTTP/1.1\r\nHost: localhost\r\n\r\n"];
    let _stalled: Vec<TcpStream> = requests.iter().cycle().take(90).map(viewer).collect();
    requests.iter().map(viewer).for_each(drop);
    fs::write(go, "").unwrap();

    assert!(run.process.0.wait().unwrap().success());
    assert_eq!(desk.run("games results").matches("resigned").count(), 2);
}
