//! The manual's set-up, with a real nginx and systemd.

use std::net::{TcpListener, TcpStream};
use std::process::Command;

use crate::support::{Background, Desk, REFEREE, Ran, assert_says, wait_until};
use crate::{Arena, GOOD, SETTINGS, class};

fn from_the_manual(language: &str) -> &'static str {
    let page = include_str!("../../../docs/arena.md");
    let block = page.split(&format!("```{language}\n")).nth(1).unwrap();
    block.split("```").next().unwrap()
}

fn shell(desk: &Desk, line: &str) -> Ran {
    let mut shell = Command::new("sh");
    Ran::from(
        shell
            .args(["-c", line])
            .current_dir(desk.path(""))
            .output()
            .unwrap(),
    )
}

#[test]
#[ignore = "needs nginx, openssl and curl"]
fn it_works_behind_nginx_with_tls_under_a_sub_path() {
    let desk = class(&format!(
        "{SETTINGS}url = 'https://localhost/arena'\nupload_size = '3MiB'"
    ));
    let arena = Arena::start(&desk);
    let certificate = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout key.pem -out fullchain.pem";
    shell(&desk, certificate).ok();
    let address = TcpListener::bind("127.0.0.1:0")
        .unwrap()
        .local_addr()
        .unwrap();
    let server = from_the_manual("nginx")
        .replace("443", &address.to_string())
        .replace("/etc/ssl/arena/", "")
        .replace("127.0.0.1:8056", &arena.client.0);
    let folders = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
        .map(|kind| format!("{kind}_temp_path tmp;"));
    let top = "daemon off; master_process off; pid pid; error_log errors info; events {}";
    let file = desk.write(
        "nginx.conf",
        format!(
            "{top} http {{ access_log requests; {} {server} }}",
            folders.concat()
        ),
    );
    let mut nginx = Command::new("/usr/sbin/nginx");
    nginx
        .args(["-e", "errors", "-p"])
        .arg(desk.path(""))
        .arg("-c")
        .arg(file);
    let _nginx = Background(nginx.spawn().unwrap());
    wait_until("nginx serves", || TcpStream::connect(address).is_ok());

    let link = arena.link("adalind");
    assert_says(
        &desk.run("arena . --links"),
        &format!("https://localhost/arena{link}"),
    );
    let url = format!("https://localhost:{}/arena{link}", address.port());
    let curl = |words: &str| {
        shell(
            &desk,
            &format!("curl -4sSL --noproxy '*' --cacert fullchain.pem {words}"),
        )
        .ok()
        .stdout
    };
    let page = curl(url.trim_end_matches('/'));
    let styles = page
        .split("stylesheet\" href=\"")
        .nth(1)
        .unwrap()
        .split('"')
        .next()
        .unwrap();
    assert_says(&curl(&format!("{url}{styles}")), "--paper");
    desk.write("mine.py", format!("{GOOD}#{}", "x".repeat(2 << 20)));
    assert_says(
        &curl(&format!("-F file=@mine.py {url}/upload")),
        "Upload 1 was received",
    );
    desk.write("mine.py", "x".repeat(9 << 20));
    assert_says(
        &curl(&format!("-F file=@mine.py {url}upload")),
        "at most 3 MiB",
    );

    drop(arena);
    assert_says(&curl(&url), "502");
    assert!(!(desk.read("errors") + &desk.read("requests")).contains(&link[3..20]));
}

#[test]
#[ignore = "needs systemd"]
fn systemd_accepts_the_unit() {
    let desk = Desk::new();
    desk.write(
        "arena.service",
        from_the_manual("ini").replace("%h/.local/bin/referee", REFEREE),
    );
    let ran = shell(
        &desk,
        "XDG_RUNTIME_DIR=$PWD systemd-analyze --user verify ./arena.service",
    )
    .ok();
    assert!(!ran.stderr.contains("arena.service"), "{}", ran.stderr);
}
