//! What each link can reach, and what an engine can.

use crate::support::{Ran, assert_says, assert_says_all};
use crate::{Arena, GOOD, SETTINGS, class};

fn token(link: &str) -> &str {
    link.split('/').nth(2).unwrap()
}

#[test]
#[ignore = "needs python3"]
fn no_route_gives_anything_of_another_students() {
    let desk = class(SETTINGS);
    let arena = Arena::start(&desk);
    let [ada, bart] = ["adalind", "bartholo"].map(|name| arena.link(name));
    // It passes its check, and fails under the clocks of practice games.
    let secretive = "import os\nprint('private-log')\ndef agent(game, seconds):\n    \
                     if int(os.environ['REFEREE_MOVE_MS']) == 5000: raise Exception('private-error')\n    \
                     return game.moves()[0]\n";
    let secretive = secretive.replace("import os", "import os  # private-code");
    arena.edit_roster("[arena]\n", "[arena]\nmove = '5s'\n");
    arena
        .client
        .upload(&bart, &[("private-file.py", secretive.as_bytes())])
        .with_status(200);
    arena.hand_in(&ada, &format!("print('own-log')\n{GOOD}"));
    arena.wait_for_rest(&[&ada, &bart]);

    let (own, his) = (arena.games(&ada, ""), arena.games(&bart, ""));
    let shared = his.iter().find(|game| own.contains(game)).unwrap();
    assert_says_all(
        &arena.page(&format!("{bart}games/{shared}")),
        &["private-log", "private-error"],
    );
    let only_his = his.iter().find(|game| !own.contains(game)).unwrap();
    arena
        .client
        .get(&format!("{ada}games/{only_his}"))
        .with_status(404);

    let staff = arena.staff_link();
    let mut paths: Vec<String> = [
        "",
        "status.json",
        "habits",
        "?from=99999",
        "downloads/handout.zip",
    ]
    .map(|route| format!("{ada}{route}"))
    .into();
    paths.extend(
        own.iter()
            .chain(&his)
            .map(|game| format!("{ada}games/{game}")),
    );
    paths.extend(
        [
            "/",
            "/s/",
            "/staff/",
            "/arena/arena.db",
            "/assets/..%2Froster.toml",
        ]
        .map(str::to_owned),
    );
    for route in [
        "",
        "students/2/",
        "students/2/status.json",
        "students/2/habits",
    ] {
        let path = format!("/staff/{}/{route}", token(&ada));
        arena.client.get(&path).with_status(404);
        paths.extend([
            path,
            format!("{ada}{route}"),
            format!("{ada}downloads/..%2F..%2Farena.db"),
        ]);
    }
    let answers: Vec<_> = paths.iter().map(|path| arena.client.get(path)).collect();
    assert!(answers.iter().any(|answer| answer.text.contains("own-log")));
    for (path, answer) in paths.iter().zip(&answers) {
        assert_says_all(
            &answer.head,
            &["referrer-policy: no-referrer", "cache-control: no-store"],
        );
        for secret in [
            "bartholo",
            "cyprian",
            "90002",
            "private-",
            token(&bart),
            token(&staff),
        ] {
            assert!(!answer.text.contains(secret), "{path} has {secret}");
        }
    }
    assert!(!arena.page("/").contains("adalind"));
    assert_says(
        &arena.page(&format!("{staff}students/2/")),
        "private-file.py",
    );
    let log = desk.read("log");
    assert!(
        [&ada, &bart, &staff]
            .iter()
            .all(|link| !log.contains(token(link)))
    );
}

#[test]
fn a_wrong_revoked_or_other_token_changes_nothing() {
    let desk = class(SETTINGS);
    let arena = Arena::start(&desk);
    let ([ada, bart], staff) = (
        ["adalind", "bartholo"].map(|name| arena.link(name)),
        arena.staff_link(),
    );
    assert!(token(&ada).len() * 4 >= 128);
    for _ in 0..2 {
        arena.upload(&ada, GOOD).with_status(200);
    }
    arena.client.post(&format!("{ada}entry/2")).with_status(200);
    desk.run("arena . --revoke adalind");

    let wrong = [
        token(&ada),
        token(&staff),
        &token(&bart)[1..],
        "%25",
        "'%20OR%201=1--",
        "%00",
        "%ff",
    ];
    for link in wrong.map(|token| format!("/s/{token}/")) {
        arena.client.get(&link).with_status(404);
        arena
            .client
            .get(&format!("{link}status.json"))
            .with_status(404);
        arena.upload(&link, GOOD).with_status(404);
        arena
            .client
            .post(&format!("{link}entry/1"))
            .with_status(404);
    }
    arena
        .client
        .post(&format!("{bart}entry/1"))
        .with_status(404);
    arena
        .upload(&format!("{staff}students/1/"), GOOD)
        .with_status(404);

    desk.run("arena . --reissue adalind");
    let status = arena.status(&arena.link("adalind"));
    assert!(
        status["entry"] == 2 && status["uploads"][0]["number"] == 2,
        "{status}"
    );
    assert_eq!(desk.files("arena/uploads").len(), 2);
    desk.run("arena . --reissue-staff");
    arena.client.get(&staff).with_status(404);
    let moved = arena
        .client
        .get(bart.trim_end_matches('/'))
        .with_status(307);
    assert_says(&moved.head, &format!("location: ./{}/", token(&bart)));
}

#[test]
#[ignore = "needs python3"]
fn an_engine_reaches_neither_the_data_nor_the_site() {
    let desk = class(SETTINGS);
    let arena = Arena::start(&desk);
    let [ada, bart] = ["adalind", "bartholo"].map(|name| arena.link(name));
    arena.hand_in(&bart, GOOD);
    let files =
        ["arena/arena.db", "arena/uploads/1/mine.py", "roster.toml"].map(|file| desk.path(file));
    assert!(files.iter().all(|file| file.exists()));
    let (host, port) = arena.client.0.split_once(':').unwrap();
    let curious = format!(
        "import socket\ndef tried(work):\n    try: work()\n    except OSError: return 'no'\n    return 'yes'\n\
         found = [tried(lambda: open(path, 'rb')) for path in {files:?}]\n\
         found.append(tried(lambda: socket.create_connection(('{host}', {port}))))\n\
         def agent(game, seconds): raise Exception('reached ' + ' '.join(found))\n"
    );
    assert_eq!(arena.hand_in(&ada, &curious), "failed");
    assert_says(&arena.page(&ada), "reached no no no no");
}

#[test]
#[ignore = "needs python3"]
fn a_students_text_stays_text() {
    let desk = class(SETTINGS);
    let arena = Arena::start(&desk);
    let ada = arena.link("adalind");
    arena.edit_roster(
        "id = 90001",
        "id = 90001\nfull_name = '<u>name'\nalias = '<u>alias'",
    );
    let program =
        "print('<u>log')\ndef agent(game, seconds): raise Exception('`<u>error` \\x1b[2J')\n";
    arena
        .client
        .upload(&ada, &[("<u>file.py", program.as_bytes())])
        .with_status(200);
    crate::wait_until("it fails", || {
        arena.status(&ada)["uploads"][0]["state"] == "failed"
    });
    for page in [arena.page(&ada), arena.page(&arena.staff_link())] {
        assert_says_all(
            &page,
            &["u&#62;name", "u&#62;alias", "u&#62;error", "u&#62;file"],
        );
        assert!(!page.contains("<u>") && !page.contains('\x1b'));
    }
}

#[test]
fn it_listens_on_loopback_and_refuses_to_start_unconfined_or_twice() {
    let desk = class(SETTINGS);
    let arena = Arena::start(&desk);
    assert!(arena.client.0.starts_with("127.0.0.1:"));
    assert_says(
        &desk.refusal("arena . --port 0"),
        "another referee is serving",
    );
    drop(arena);

    let mut in_basic_tier = desk.command("arena . --port 0");
    let ran = Ran::from(
        in_basic_tier
            .env("REFEREE_BEST_TIER", "basic")
            .output()
            .unwrap(),
    );
    ran.assert_stops(3, "must confine");
    desk.edit("roster.toml", "board = 4", "sandbox = 'off'");
    assert_says(&desk.refusal("arena . --port 0"), "must confine");
}
