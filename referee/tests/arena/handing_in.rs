//! Uploads, their receipts and their limits.

use std::io::{Cursor, Write};
use std::process::Command;

use serde_json::Value;
use zip::write::SimpleFileOptions;

use crate::http::{Answer, upload_request};
use crate::support::{Ran, assert_says, assert_says_all, wait_until};
use crate::{Arena, BROKEN, GOOD, SETTINGS, class};

fn zip_of(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

#[test]
#[ignore = "needs python3"]
fn a_failed_check_is_explained_to_the_student_and_to_the_staff() {
    let desk = class(SETTINGS);
    let arena = Arena::start(&desk);
    let link = arena.link("adalind");
    assert_eq!(arena.hand_in(&link, BROKEN), "failed");
    assert_says_all(
        &arena.page(&link),
        &[
            "mine.py:2: ZeroDivisionError",
            "To fix it",
            "none has passed",
        ],
    );
    assert_says(
        &arena.status(&link)["uploads"][0]["steps"].to_string(),
        "mine.py:2",
    );

    let staff = arena.page(&arena.staff_link());
    let list = |id: &str| {
        staff
            .split(&format!("id=\"{id}\""))
            .nth(1)
            .unwrap()
            .split("</ul>")
            .next()
            .unwrap()
    };
    assert_says_all(list("failing"), &["adalind", "ZeroDivisionError"]);
    assert_says_all(list("missing"), &["bartholo", "cyprian"]);
    assert!(!list("missing").contains("adalind"));
}

#[test]
#[ignore = "needs python3 and curl"]
fn files_and_an_archive_of_them_get_the_same_hash() {
    let desk = class(SETTINGS);
    let arena = Arena::start(&desk);
    let link = arena.link("adalind");
    let main = "from helper import agent\ndef agent(game, seconds, inner=agent): return inner(game, seconds)\n";
    let zip = zip_of(&[
        ("mine/main.py", main.as_bytes()),
        ("mine/helper.py", GOOD.as_bytes()),
        ("__MACOSX/mine/._main.py", b"litter"),
    ]);
    desk.write("mine.zip", zip);
    desk.write("main.py", main);
    desk.write("helper.py", GOOD);
    let curl = |fields: &[&str]| -> Value {
        let mut curl = Command::new("curl");
        curl.args(["--silent", "--fail", "--noproxy", "*"])
            .current_dir(desk.path(""));
        curl.args(fields.iter().flat_map(|field| ["-F", field]));
        // As the page tells students to write it.
        curl.arg(format!("http://{}{link}/upload", arena.client.0));
        Ran::from(curl.output().unwrap())
            .ok()
            .stdout
            .parse()
            .unwrap()
    };
    let (first, second) = (
        curl(&["file=@mine.zip"]),
        curl(&["file=@main.py", "file=@helper.py"]),
    );
    assert!(first["number"] == 1 && second["number"] == 2 && second["files"] == 2);
    assert_eq!(first["hash"], second["hash"]);
    let listed = &arena.status(&link)["uploads"][0];
    assert_eq!(
        (&listed["hash"], &listed["received_at"]),
        (&second["hash"], &second["received_at"])
    );
    wait_until("it passes", || {
        arena.status(&link)["uploads"][0]["state"] == "passed"
    });
}

#[test]
fn what_holds_no_program_is_refused_with_the_cause_and_leaves_nothing() {
    let desk = class(SETTINGS);
    let arena = Arena::start(&desk);
    let (link, good) = (arena.link("adalind"), GOOD.as_bytes());
    let zip = zip_of(&[("mine.py", good)]);
    type Files<'a> = &'a [(&'a str, &'a [u8])];
    let cases: [(Files, &str); 7] = [
        (&[], "holds no file"),
        (&[("", b"")], "holds no file"),
        (&[("report.pdf", b"%PDF-1.4")], "report.pdf"),
        (&[("mine.zip", &zip[..40])], "damaged"),
        (&[("../../roster.toml", good)], "leads out of its folder"),
        (&[("a.py", good), ("a.py", good)], "another of the files"),
        (&[("a", good), ("a/b/c.py", good)], "another of the files"),
    ];
    for (files, words) in cases {
        arena.client.upload(&link, files).assert_refused(400, words);
    }
    arena
        .client
        .post(&format!("{link}upload"))
        .assert_refused(400, "curl -F");
    assert_eq!(arena.status(&link)["uploads"], serde_json::json!([]));
    assert!(desk.files("arena/uploads").is_empty() && desk.files("arena/incoming").is_empty());
}

#[test]
fn size_rate_and_quota_are_limited_for_each_student() {
    let limits = "upload_size = '1MiB'\nquota = '2MiB'\nuploads_per_hour = 5";
    let desk = class(&format!("{SETTINGS}{limits}"));
    let arena = Arena::start(&desk);
    let (link, client) = (arena.link("adalind"), &arena.client);
    let padded = |bytes: usize| format!("{GOOD}#{}", "x".repeat(bytes));
    // Far more than a socket holds, so the refusal is seen only if the rest is read.
    arena
        .upload(&link, &padded(40 << 20))
        .assert_refused(413, "at most 1 MiB");
    arena
        .upload(&link, &padded(1 << 20))
        .assert_refused(413, "at most 1 MiB");
    let zip = zip_of(&[("mine.py", padded(3 << 20).as_bytes())]);
    client
        .upload(&link, &[("mine.zip", &zip)])
        .assert_refused(413, "do not fit in your 2 MiB");

    for _ in 0..3 {
        arena.upload(&link, GOOD).with_status(200);
    }
    let refusal = arena.upload(&link, GOOD);
    assert_says(&refusal.head, "retry-after: ");
    refusal.assert_refused(429, "5 times an hour");
    arena.upload(&arena.link("bartholo"), GOOD).with_status(200);
}

#[test]
#[ignore = "needs python3"]
fn old_uploads_make_room_but_the_entry_stays() {
    let desk = class(&format!("{SETTINGS}upload_size = '1MiB'\nquota = '2MiB'"));
    let arena = Arena::start(&desk);
    let link = arena.link("adalind");
    for program in [GOOD, BROKEN, BROKEN] {
        arena.hand_in(&link, &format!("{program}#{}", "x".repeat(800_000)));
    }
    assert_eq!(desk.files("arena/uploads"), ["1/mine.py", "3/mine.py"]);
    arena
        .client
        .post(&format!("{link}entry/2"))
        .assert_refused(404, "deleted");
}

#[test]
fn stalled_uploads_hold_up_nobody_and_can_still_finish() {
    let desk = class(SETTINGS);
    let arena = Arena::start(&desk);
    let link = arena.link("adalind");
    let request = upload_request(&link, &[("mine.py", GOOD.as_bytes())]);
    let (start, rest) = request.split_at(request.len() - 20);
    let mut stalled: Vec<_> = (0..3).map(|_| arena.client.begin(start).unwrap()).collect();
    let _silent: Vec<_> = (0..100)
        .map(|_| arena.client.begin(b"GET /").unwrap())
        .collect();
    let drafts = || desk.path("arena/incoming").read_dir().unwrap().count();
    wait_until("all three have begun", || drafts() == 3);

    arena
        .upload(&link, GOOD)
        .assert_refused(429, "still arriving");
    arena.upload(&arena.link("bartholo"), GOOD).with_status(200);
    let mut last = stalled.pop().unwrap();
    last.write_all(rest).unwrap();
    Answer::read(last).unwrap().with_status(200);
    drop(stalled);
    wait_until("the others are dropped", || drafts() == 0);
    assert_eq!(arena.status(&link)["uploads"].as_array().unwrap().len(), 1);
}

#[test]
#[ignore = "needs python3"]
fn a_kit_from_the_page_passes_as_it_is_in_a_game_file() {
    let desk = class("game = 'connect-four'\nrules = { rows = 4, columns = 4, connect = 3 }");
    let arena = Arena::start(&desk);
    let link = arena.link("adalind");
    assert_says_all(
        &arena.page(&link),
        &["downloads/handout.zip", "downloads/python-kit.zip"],
    );
    let download = |file: &str| {
        arena
            .client
            .get(&format!("{link}downloads/{file}"))
            .with_status(200)
            .bytes
    };
    let handout = zip::ZipArchive::new(Cursor::new(download("handout.zip"))).unwrap();
    assert!(
        handout
            .index_for_name("handout/game/connect_four.py")
            .is_some()
    );

    let kit = download("python-kit.zip");
    arena
        .client
        .upload(&link, &[("kit.zip", &kit)])
        .with_status(200);
    wait_until("it plays", || arena.status(&link)["games"] != 0);
    let replay = arena.page(&format!("{link}games/{}", arena.games(&link, "")[0]));
    assert_says(&replay, "\"reason\":\"score\"");
}
