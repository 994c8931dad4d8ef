//! Damaged, oversized and ill-meant archives.

use std::io::Cursor;

use tar::EntryType::{Fifo, GNULongName, Regular, Symlink};
use zip::write::SimpleFileOptions;

use crate::archives::{gzip, tar, tar_header, zip, zip_of_names};
use crate::files::hand_in;
use crate::support::{Desk, assert_says};

/// A zip whose one file claims a size, in both of the places where it is stated.
fn zip_claiming(name: &str, size: u32) -> Vec<u8> {
    let mut archive = zip(&[(name, vec![0; 100_000])]);
    let directory = archive
        .windows(4)
        .rposition(|bytes| bytes == b"PK\x01\x02")
        .unwrap();
    for at in [22, directory + 24] {
        archive[at..at + 4].copy_from_slice(&size.to_le_bytes());
    }
    archive
}

#[test]
fn paths_and_links_never_leave_the_folder() {
    let outside = Desk::new();
    outside.write("secret", "secret");
    let folder = outside.path("").display().to_string();
    let (secret, absolute) = (format!("{folder}secret"), format!("{folder}absolute"));
    let tarball = tar(&[
        (Regular, "a.lisp", ""),
        (Regular, "../../../up", ""),
        (Regular, &absolute, ""),
        (Symlink, "door", &folder),
        (Regular, "door/through", ""),
        (Symlink, "peek", &secret),
        (Symlink, "bob.lisp", "../bob/bob.lisp"),
        (Fifo, "pipe", ""),
    ]);
    let mut linked = zip::ZipWriter::new(Cursor::new(Vec::new()));
    linked
        .add_symlink("zipped-peek", &secret, SimpleFileOptions::default())
        .unwrap();
    let linked = linked.finish().unwrap().into_inner();
    let (desk, said) = hand_in(&[
        ("a.tar", &tarball),
        ("b.zip", &linked),
        ("c.zip", &zip_of_names(&[r"..\..\up"])),
    ]);

    assert_eq!(outside.files(""), ["secret"]);
    let mut expected = ["a.lisp", "door/through", &absolute[1..]];
    expected.sort_unstable();
    assert_eq!(desk.files("class/submissions/ada"), expected);
    assert_eq!(desk.files("").len(), 7, "{:?}", desk.files(""));
    assert_says(
        &said,
        "ada: ../../../up was left out: it has a path that leads out of its folder",
    );
}

#[test]
fn a_download_s_own_stray_paths_are_listed() {
    let desk = Desk::new();
    let said = desk.import(zip_of_names(&[
        "ada/a.py",
        "bob/b.py",
        "../up.py",
        "cy\u{1b}[2J/.gitignore",
    ]));
    assert_says(&said, "../up.py: has a path that leads out");
    assert!(!said.contains('\u{1b}'));
    assert_eq!(desk.files("class/submissions"), ["ada/a.py", "bob/b.py"]);
}

#[test]
fn one_student_s_bad_archive_keeps_out_only_that_student() {
    let nested = (0..3).fold(zip_of_names(&["a.lisp"]), |inner, _| {
        zip(&[("p.zip", inner)])
    });
    let many: Vec<String> = (0..10_001).map(|number| format!("{number}.pdf")).collect();
    let bushy: Vec<_> = (0..400)
        .map(|number| (format!("{number}/{}a.c", "d/".repeat(30)), ""))
        .collect();
    let long_name = [
        tar_header(GNULongName, "x", "", 1 << 40).as_bytes(),
        &vec![b'x'; 2 << 20][..],
    ]
    .concat();
    for (name, archive, words) in [
        (
            "p.zip",
            zip_claiming("a.lisp", 300 << 20),
            "unpacks to more than 256 MiB, the limit for a submission",
        ),
        ("p.zip", zip_claiming("a.lisp", 10), "is damaged"),
        (
            "p.tar",
            tar_header(Regular, "a.pdf", "", 1 << 40)
                .as_bytes()
                .to_vec(),
            "more than 256 MiB",
        ),
        (
            "p.tar",
            tar(&many
                .iter()
                .map(|name| (Regular, &**name, ""))
                .collect::<Vec<_>>()),
            "more than 10000 files",
        ),
        ("p.zip", zip(&bushy), "more than 10000 files"),
        ("p.tgz", gzip(&long_name), "a header in it is too large"),
        (
            "p.zip",
            zip_of_names(&["a.lisp"])[..40].to_vec(),
            "is damaged or cut short",
        ),
        (
            "p.zip",
            zip_of_names(&[&format!("{}a.lisp", "d/".repeat(40))]),
            "more than 32 folders deep",
        ),
        (
            "p.zip",
            zip_of_names(&[&"x".repeat(300)]),
            "too long a name",
        ),
        ("p.zip", nested, "is inside 3 archives"),
        ("p.rar", b"Rar!".to_vec(), "must be unpacked by hand"),
    ] {
        let (desk, said) = hand_in(&[(name, &archive)]);
        assert_says(&said, "Not placed (1):\n  ada (id 10001): ");
        assert_says(&said, words);
        assert_eq!(desk.files("class/submissions"), ["bob/bob.lisp"]);
    }
}

#[test]
fn a_bad_download_is_refused_and_nothing_is_written() {
    let class: Vec<_> = (0..1001)
        .map(|number| (format!("s{number}.py"), ""))
        .collect();
    for (download, words) in [
        (
            zip_claiming("ada.lisp", 3 << 30),
            "unpacks to more than 2 GiB, the limit for a download",
        ),
        (
            zip_of_names(&["ada.lisp", "bob.lisp"])[..90].to_vec(),
            "damaged or cut short",
        ),
        (b"<html>Please log in".to_vec(), "is not a zip or a tar"),
        (zip_of_names(&["ada.pdf"]), "holds no programs"),
        (
            zip(&[
                ("submission_metadata.yml", "a: ["),
                ("submission_1/a.py", ""),
            ]),
            "export it again",
        ),
        (zip(&class), "the limit is 1000"),
    ] {
        let desk = Desk::new();
        desk.write("download.zip", download);
        assert_says(&desk.refusal("import download.zip --to class"), words);
        assert!(!desk.path("class").exists());
    }
    assert_says(
        &Desk::new().refusal("import gone.zip --to class"),
        "gone.zip cannot be opened",
    );
}
