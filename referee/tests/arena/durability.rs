//! No acknowledged upload is lost.

use std::time::Duration;

use rand::{Rng, SeedableRng};
use serde_json::Value;

use crate::http::upload_request;
use crate::support::{Desk, assert_says};
use crate::{Arena, GOOD, SETTINGS, class};

#[test]
fn a_hundred_kills_lose_no_acknowledged_upload() {
    let desk = class(&format!("{SETTINGS}uploads_per_hour = 1000"));
    let link = Arena::start(&desk).link("adalind");
    let (mut chance, mut acknowledged) = (rand_chacha::ChaCha8Rng::seed_from_u64(1), Vec::new());
    for round in 0..100 {
        let arena = Arena::start(&desk);
        let (client, link) = (arena.client.clone(), link.clone());
        let uploader = std::thread::spawn(move || {
            let upload = |number: u32| {
                let program = format!("{GOOD}# {round} {number}\n");
                let answer =
                    client.send(&upload_request(&link, &[("mine.py", program.as_bytes())]));
                Some((answer.ok()?.text.parse::<Value>().ok()?, program))
            };
            (0..).map_while(upload).collect::<Vec<_>>()
        });
        std::thread::sleep(Duration::from_micros(chance.random_range(0..80_000)));
        drop(arena);
        acknowledged.extend(uploader.join().unwrap());
    }

    let arena = Arena::start(&desk);
    let status = arena.status(&link);
    let listed = status["uploads"].as_array().unwrap();
    assert!(acknowledged.len() >= 10, "{}", acknowledged.len());
    for (receipt, program) in acknowledged {
        let upload = listed
            .iter()
            .find(|upload| upload["number"] == receipt["number"]);
        assert_eq!(upload.unwrap()["hash"], receipt["hash"]);
        assert_eq!(
            desk.read(&format!("arena/uploads/{}/mine.py", receipt["number"])),
            program
        );
    }
    assert!(desk.files("arena/incoming").is_empty());
}

/// `fixture/` holds a store of each version, as it was written. Never make one again.
#[test]
#[ignore = "needs python3"]
fn a_store_of_version_one_opens_whole() {
    let desk = Desk::new();
    let fixture = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/arena/fixture/version-1");
    for entry in walkdir::WalkDir::new(fixture).into_iter().flatten() {
        if let Ok(bytes) = std::fs::read(entry.path()) {
            let inside = entry.path().strip_prefix(fixture).unwrap();
            desk.write(inside.to_str().unwrap(), bytes);
        }
    }
    let arena = Arena::start(&desk);
    for name in ["adalind", "bartholo"] {
        let expected: Value = desk.read(&format!("{name}.json")).parse().unwrap();
        let (link, uploads) = (arena.link(name), expected["uploads"].as_array().unwrap());
        assert_says(&desk.read("links.csv"), &link);
        let status = arena.status(&link);
        assert!(
            ["entry", "rank", "alias"]
                .iter()
                .all(|key| status[key] == expected[key]),
            "{status}"
        );
        assert!(
            status["games"].as_u64() >= expected["games"].as_u64(),
            "{status}"
        );
        for (index, upload) in uploads.iter().enumerate() {
            for key in ["number", "state", "hash", "received_at"] {
                assert_eq!(status["uploads"][index][key], upload[key]);
            }
        }
        let oldest = arena.games(&link, "").pop().unwrap();
        assert_says(&arena.page(&format!("{link}games/{oldest}")), "thinking");
    }
    desk.run("run .");
}
