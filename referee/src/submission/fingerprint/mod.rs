//! Finding submissions that are the same but for comments, blanks and the Lisp suffix.

mod lisp;
mod tokens;

use std::collections::HashSet;
use std::io;
use std::path::Path;
use std::sync::LazyLock;

use referee_engines::kits::{Language, Suffix};
use referee_protocols::GAMES;
use referee_text::decode::decode;
use referee_tournaments::digest::Digest;
use referee_tournaments::roster::Fingerprint;

use super::{OUR_FOLDER, Submission};
use tokens::Syntax;

/// Past these sizes only exact copies are found, so that time and memory stay small.
const MAX_BYTES: u64 = 16 << 20;
const MAX_CODE_BYTES: usize = 2 << 20;
/// Files that a program has no use for, unless it names them.
const DOCUMENTS: [&str; 14] = [
    "txt", "md", "markdown", "rst", "tex", "html", "htm", "log", "out", "pdf", "docx", "png",
    "jpg", "jpeg",
];

/// A file's path and content.
type File = (String, Vec<u8>);

impl Submission {
    /// None if it cannot be read, or has no code.
    pub(crate) fn fingerprint(&self) -> Option<Fingerprint> {
        static KITS: LazyLock<Vec<Digest>> = LazyLock::new(|| starter_kits().collect());
        let read = |path: &Path| {
            io::Result::Ok((
                path.to_string_lossy().into_owned(),
                self.read(path, MAX_BYTES)?,
            ))
        };
        let own = || self.files().filter(|path| !path.starts_with(OUR_FOLDER));
        own().next()?;
        let digest = match self.bytes {
            0..=MAX_BYTES => digest(&own().map(read).collect::<io::Result<Vec<File>>>().ok()?)?,
            _ => self.digest().ok()?,
        };
        Some(Fingerprint {
            digest,
            is_starter_kit: KITS.contains(&digest),
        })
    }
}

fn starter_kits() -> impl Iterator<Item = Digest> {
    let kits = GAMES.iter().flat_map(|game| {
        Language::ALL.map(|language| language.kit(game.name(), &Suffix::default()))
    });
    let for_any_game = Language::ALL.map(Language::kit_for_any_game);
    kits.flatten().chain(for_any_game).filter_map(|kit| {
        let files: Vec<File> = kit
            .files
            .into_iter()
            .map(|(name, text)| (name, text.into()))
            .collect();
        digest(&files)
    })
}

/// The files' names don't count, since students name them after themselves.
fn digest(files: &[File]) -> Option<Digest> {
    let (mut lisp, mut code, mut others) = (Vec::new(), Vec::new(), Vec::new());
    let mut code_bytes = 0;
    for (path, bytes) in files {
        let name = path.rsplit('/').next().unwrap_or_default().to_lowercase();
        let text = || decode(bytes).replace("\r\n", "\n").replace('\r', "\n");
        let syntax = Syntax::of(&name, bytes).inspect(|_| code_bytes += bytes.len());
        match syntax.filter(|_| code_bytes <= MAX_CODE_BYTES) {
            Some(Syntax::Lisp) => lisp.push(text()),
            Some(syntax) => code.push(syntax.tokens(&text())),
            None => others.push((name, bytes)),
        }
    }
    code.extend(lisp::without_suffix(&lisp));
    code.retain(|tokens| !tokens.is_empty());
    if code.is_empty()
        && others
            .iter()
            .all(|(name, bytes)| bytes.is_empty() || is_document(name))
    {
        return None;
    }
    let used: HashSet<String> = (code.iter().filter(|_| !others.is_empty()))
        .flat_map(|tokens| words(tokens).map(str::to_lowercase))
        .collect();
    let is_named = |name: &str| words(name).next().is_some_and(|word| used.contains(word));
    let data = others
        .iter()
        .filter(|(name, _)| !is_document(name) || is_named(name));
    let mut parts: Vec<String> = (code.iter().map(|tokens| Digest::of([tokens])))
        .chain(data.map(|(_, bytes)| Digest::of([bytes])))
        .map(String::from)
        .collect();
    parts.sort_unstable();
    Some(Digest::of(parts))
}

/// The runs of letters.
fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphabetic())
        .filter(|word| !word.is_empty())
}

fn is_document(name: &str) -> bool {
    let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
    DOCUMENTS.contains(&extension)
        || [".", "readme", "license", "licence"]
            .iter()
            .any(|start| name.starts_with(start))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each file is its name, a line feed and its text.
    fn digest_of(files: &[&str]) -> Digest {
        let files = files.iter().map(|file| file.split_once('\n').unwrap());
        digest(
            &files
                .map(|(name, text)| (name.to_owned(), text.into()))
                .collect::<Vec<File>>(),
        )
        .unwrap()
    }

    #[test]
    fn comments_blanks_and_the_suffix_make_no_difference() {
        for (one, other) in [
            (
                "ada.lisp\n(defpackage :ada) ; mine\n(defun move-ada (m) \"Ada's.\" (move-ok-ada *board-ada* #\\; 'ada::x))
                 (defun move-ok-ada (b) (load \"util-ada\") #| a #| b |# c |#)",
                "b.LSP\n(DEFPACKAGE :bo-li)\r\n(defun  MOVE-BO-LI(m)\r\n (move-ok-bo-li *board-bo-li* #\\; 'bo-li::x ) )
                 (defun move-ok-bo-li (b) (load \"util-bo-li\"))",
            ),
            (
                "a.py\n'''By Ada.'''\ndef f(a,b):\n    \"Adds.\"\n    return (a +\n b) # sum\n",
                "b.py\ndef f(a, b):\n\n\t# It's a sum.\n\treturn (a + b)",
            ),
            ("a.c\nint f(){/* it's */return '\"';}// x", "b.c\nint f ( )\n{\n  return '\"' ;\n}\n"),
            ("a.rs\nfn f<'a>() {} // it's", "b.rs\nfn f<'a>() {}"),
            ("bot\n#!/bin/sh\n# Ada\n\necho $#\n", "b.sh\n#!/bin/sh\n  echo $#"),
        ] {
            assert_eq!(digest_of(&[one, "README\nAda", "report.txt\n"]), digest_of(&[other]), "{one}");
        }
    }

    #[test]
    fn whatever_could_change_the_play_makes_a_difference() {
        for (one, other) in [
            (
                "a.lisp\n(defun move-a (m) \"x\")",
                "a.lisp\n(defun move-a (m) \"y\")",
            ),
            ("a.lisp\n(f \"; 1\")", "a.lisp\n(f \"; 2\")"),
            ("a.lisp\n(f #\\a)", "a.lisp\n(f #\\A)"),
            ("a.lisp\n(f ab)", "a.lisp\n(f a b)"),
            ("a.py\nif a:\n  b()\n  c()", "a.py\nif a:\n  b()\nc()"),
            ("a.py\nprint('#1')", "a.py\nprint('#2')"),
            ("a.py\na = 7 // 2", "a.py\na = 7 // 3"),
            ("a.java\nf(\"//a\");", "a.java\nf(\"//b\");"),
            ("a.c\nint b = a+ +b;", "a.c\nint b = a+ -b;"),
            ("book.txt\n1", "book.txt\n2"),
            ("weights.bin\n1", "weights.bin\n2"),
        ] {
            let main = "main.py\nopen('book.txt')";
            assert_ne!(digest_of(&[main, one]), digest_of(&[main, other]), "{one}");
        }
    }

    #[test]
    fn each_starter_kit_is_known_under_any_suffix() {
        let kits: HashSet<Digest> = starter_kits().collect();
        assert!(kits.len() >= 2 * Language::ALL.len());
        for suffix in ["jqpub", "a_1", "bo-li"] {
            let kit = Language::Lisp
                .kit("konane", &suffix.parse().unwrap())
                .unwrap();
            let (name, text) = &kit.files[0];
            assert!(
                kits.contains(&digest_of(&[&format!("{name}\n{text}")])),
                "{suffix}"
            );
        }
    }
}
