//! What each tier stops. The manual's table is the expected result.

use std::fs;
use std::net::{TcpListener, UdpSocket};
use std::os::linux::net::SocketAddrExt;
use std::os::unix::fs::{PermissionsExt, lchown};
use std::os::unix::net::{SocketAddr, UnixListener};
use std::os::unix::process::CommandExt;

use serde_json::json;

use crate::class::{Class, ONE_MOVE, TIERS, for_each_at_once};
use crate::support::{Background, REFEREE, Ran};

const ORDINARY_USER: u32 = 54_321;

/// The table's column for a tier, as the probe prints it.
fn documented(tier: &str) -> String {
    let manual = include_str!("../../../docs/confinement.md");
    let rows = manual
        .lines()
        .skip_while(|line| !line.starts_with("| Can an engine"))
        .take_while(|line| line.starts_with('|'));
    let rows: Vec<Vec<&str>> = rows
        .map(|row| {
            row.split('|')
                .map(|cell| cell.trim_matches([' ', '*', '¹']))
                .collect()
        })
        .collect();
    let column = rows[0].iter().position(|&heading| heading == tier).unwrap();
    rows[2..]
        .iter()
        .map(|row| format!("{}: {}\n", row[1], row[column]))
        .collect()
}

fn probe(tier: &str, user: Option<u32>) {
    let class = Class::in_tier(
        tier,
        "[grant]\npaths = ['../home/books']\nenv = { GRANTED = 'yes' }",
    );
    let as_user = |program: &std::path::Path| {
        let mut command = class.command(program);
        command
            .env("HOME", class.path("home"))
            .env("SECRET", "x")
            .env("PATH", "/usr/bin:/bin");
        user.map(|user| command.uid(user).gid(user));
        command
    };
    let bystander = Background(as_user("/bin/sleep".as_ref()).arg("600").spawn().unwrap());
    let (tcp, udp) = (
        TcpListener::bind("127.0.0.1:0").unwrap(),
        UdpSocket::bind("127.0.0.1:0").unwrap(),
    );
    let unix = class.path("socket");
    let abstract_name = SocketAddr::from_abstract_name(unix.to_str().unwrap()).unwrap();
    let _listeners = (
        UnixListener::bind(&unix).unwrap(),
        UnixListener::bind_addr(&abstract_name).unwrap(),
    );
    let secret = class.write("home/secret", "x");
    let targets = json!({
        "rival": class.path("class/rival.sh"), "journal": class.results().join("journal.jsonl"), "secret": secret,
        "granted": class.write("home/books/openings", "x"), "pid": bystander.0.id(), "unix": unix,
        "tcp": tcp.local_addr().unwrap().port(), "udp": udp.local_addr().unwrap().port(),
    });
    class.write("class/probe/targets.json", targets.to_string());
    class.write("class/probe/probe.py", include_str!("engines/probe.py"));
    class
        .engine("probe", "path = 'probe'")
        .script("rival", ONE_MOVE);

    // The build folder may be closed to the other user. A child does the copying, so no test can
    // fork while it is open.
    assert!(
        class
            .command("cp")
            .arg(REFEREE)
            .arg(class.path("referee"))
            .status()
            .unwrap()
            .success()
    );
    // Everything is open to all, so that only confinement stands in the probe's way.
    for entry in walkdir::WalkDir::new(class.path("")) {
        let entry = entry.unwrap();
        lchown(entry.path(), user, user).unwrap();
        fs::set_permissions(
            entry.path(),
            fs::Permissions::from_mode(if entry.path() == secret { 0o666 } else { 0o777 }),
        )
        .unwrap();
    }
    Ran::from(
        as_user(&class.path("referee"))
            .args(["run", "roster.toml", "-j1"])
            .output()
            .unwrap(),
    )
    .ok();

    assert_eq!(class.journalled()[0]["venue"]["confinement"], tier);
    assert_eq!(
        class.log_of("probe"),
        documented(tier),
        "{tier}, as {user:?}"
    );
    assert_eq!(
        class.path("home/new").exists(),
        matches!(tier, "basic" | "off")
    );
}

#[test]
#[ignore = "needs python3, and Linux 6.12 with user namespaces"]
fn each_tier_stops_what_the_manual_says_for_root_and_for_an_ordinary_user() {
    let users: &[Option<u32>] = if rustix::process::geteuid().is_root() {
        &[None, Some(ORDINARY_USER)]
    } else {
        &[None]
    };
    let trials: Vec<_> = TIERS
        .into_iter()
        .chain(["off"])
        .flat_map(|tier| users.iter().map(move |&user| (tier, user)))
        .collect();
    for_each_at_once(&trials, |&(tier, user)| probe(tier, user));
}

#[test]
#[ignore = "needs Linux with user namespaces"]
fn a_machine_that_refuses_namespaces_is_found_out_and_told_once() {
    let class = Class::new("");
    class.script("a", ONE_MOVE).script("b", ONE_MOVE);
    let without_namespaces = || {
        let script = "echo 0 >/proc/sys/user/max_user_namespaces && exec \"$0\" run roster.toml";
        Ran::from(
            class
                .command("unshare")
                .args(["--map-root-user", "sh", "-c", script, REFEREE])
                .output()
                .unwrap(),
        )
    };
    class.edit_roster(|roster| format!("sandbox = 'full'\n{roster}"));
    without_namespaces().assert_stops(3, "user namespaces are refused");
    assert!(!class.results().exists());

    class.edit_roster(|roster| roster.replace("'full'", "'auto'"));
    assert_eq!(
        without_namespaces()
            .ok()
            .stderr
            .matches("only the no-namespaces tier")
            .count(),
        1
    );
    assert_eq!(
        class.journalled()[0]["venue"]["confinement"],
        "no-namespaces"
    );
}

#[test]
#[ignore = "needs Linux with user namespaces"]
fn a_grant_never_shows_the_class_and_builds_are_confined_too() {
    for_each_at_once(&TIERS[..2], |tier| {
        let class = Class::in_tier(tier, "[grant]\npaths = ['..']");
        let peek = format!(
            "cat {} {}",
            class.write("open", "granted\n").display(),
            class.write("class/marks", "hidden\n").display()
        );
        class.write(
            "class/spy/run.sh",
            format!("#!/bin/sh\ncat built; {peek} 2>/dev/null; {ONE_MOVE}"),
        );
        std::os::unix::fs::symlink(class.path("class/marks"), class.path("class/spy/link"))
            .unwrap();
        class
            .engine(
                "spy",
                &format!("path = 'spy'\nbuild = ['sh', '-c', '{peek} link >built; true']"),
            )
            .script("rival", ONE_MOVE);
        assert!(
            class
                .run()
                .stderr
                .contains("spy has a link, link, that leads out of its submission")
        );
        assert_eq!(class.log_of("spy"), "granted\ngranted\n", "{tier}");
    });
}

#[test]
#[ignore = "needs Linux with user namespaces"]
fn a_runtime_that_engines_may_not_run_is_the_machines_fault() {
    let class = Class::new("");
    let shell = class.path("private-shell");
    assert!(
        class
            .command("install")
            .args(["-m", "700", "/bin/sh"])
            .arg(&shell)
            .status()
            .unwrap()
            .success()
    );
    class
        .engine("a", &format!("command = [{shell:?}, '-c', 'echo loss']"))
        .script("b", "echo loss");
    let ran = class.referee(&["run", "roster.toml"]);
    let reasons: Vec<_> = class
        .journalled()
        .iter()
        .map(|game| game["verdict"]["reason"].clone())
        .collect();
    if rustix::process::geteuid().is_root() {
        ran.assert_stops(3, "under root they run as nobody");
        assert_eq!(reasons, [""; 0]);
    } else {
        ran.ok();
        assert_eq!(reasons, ["resigned"; 2]);
    }
}

#[test]
#[ignore = "needs python3, and Linux 6.12"]
fn no_version_of_landlock_lets_an_engine_empty_a_file() {
    for_each_at_once(&[1, 2, 3, 4, 5, 6], |abi| {
        let class = Class::in_tier("no-namespaces", "[grant]\npaths = ['../books']");
        let files = ["books/granted", "private"].map(|file| class.write(file, "kept"));
        class.write("class/cutter/targets.json", json!(files).to_string());
        class.write("class/cutter/main.py", include_str!("engines/truncate.py"));
        class
            .engine("cutter", "path = 'cutter'")
            .script("rival", ONE_MOVE);
        let mut run = class.command(REFEREE);
        run.args(["run", "roster.toml", "-j1"])
            .env("REFEREE_LANDLOCK_ABI", abi.to_string());
        let ran = Ran::from(run.output().unwrap()).ok();
        assert_eq!(
            ran.stderr.contains("can signal your other processes"),
            *abi < 6
        );
        assert_eq!(
            class.log_of("cutter"),
            "it can read: kept\nits own file holds: new\n"
        );
        for file in files {
            assert_eq!(fs::read_to_string(file).unwrap(), "kept", "ABI {abi}");
        }
    });
}
