//! Giving files back the names that their authors gave them.

use std::collections::HashMap;
use std::fs;

use super::file_kind::{FileKind, is_listed};
use super::item::{Content, Item};
use super::names::stem;

const SOURCE_EXTENSIONS: &str = "lisp lsp cl py java js c cpp cc h hpp rs sh";
const LARGEST_TEXT: u64 = 1 << 20;
/// Past this many files, looking for each one's name in all the others would be slow.
const MAX_SEARCHED: usize = 100;

/// Canvas calls a file that is handed in again `util-1.lsp`, which breaks a `(load "util")`.
///
/// A number stays if it tells two files apart, or if another file uses the name with the number.
pub(super) fn canvas_names(items: &mut [Item]) {
    let restored =
        |item: &Item| without_copy_number(&item.path).filter(|_| item.folder().is_empty());
    let mut claims = HashMap::<String, usize>::new();
    for item in items.iter() {
        *claims
            .entry(restored(item).unwrap_or_else(|| item.path.clone()))
            .or_default() += 1;
    }
    let texts: Vec<String> = items
        .iter()
        .take(MAX_SEARCHED)
        .map(lowercase_text)
        .collect();
    for (index, item) in items.iter_mut().enumerate() {
        let Some(name) = restored(item).filter(|name| claims[name] == 1) else {
            continue;
        };
        let numbered = stem(&item.path).to_lowercase();
        let is_used =
            |(other, text): (usize, &String)| other != index && is_quoted_in(text, &numbered);
        if !texts.iter().enumerate().any(is_used) {
            item.path = name;
        }
    }
}

/// Whether a text names a file in a string, as `"part-1"` or `"./part-1.lisp"`.
fn is_quoted_in(text: &str, stem: &str) -> bool {
    text.match_indices(stem).any(|(at, _)| {
        text[..at].ends_with(['"', '\'', '/'])
            && text[at + stem.len()..].starts_with(['"', '\'', '.'])
    })
}

/// `util-1.lsp`, `x.tar-1.gz` and a browser's `util (1).lsp`, without their numbers.
pub(super) fn without_copy_number(name: &str) -> Option<String> {
    let (mut stem, extension) = name.split_at(name.rfind('.').unwrap_or(name.len()));
    let is_small = |number: &str| {
        matches!(
            number.as_bytes(),
            [b'1'..=b'9'] | [b'1'..=b'9', b'0'..=b'9']
        )
    };
    let numbered = stem.len();
    if let Some((before, _)) = stem.rsplit_once('-').filter(|(_, number)| is_small(number)) {
        stem = before;
    }
    if let Some((before, _)) = stem
        .strip_suffix(')')
        .and_then(|s| s.rsplit_once('('))
        .filter(|(_, n)| is_small(n))
    {
        stem = before.trim_end();
    }
    (!stem.is_empty() && stem.len() < numbered).then(|| format!("{stem}{extension}"))
}

/// The name that a program saved as text should have: Notepad makes `ada.lisp.txt`, and some sites take only `.txt`.
pub(super) fn program_name(item: &Item) -> Option<String> {
    let (bare, _) = item
        .path
        .rsplit_once('.')
        .filter(|(_, extension)| extension.eq_ignore_ascii_case("txt"))?;
    let name = match bare.rsplit_once('.') {
        Some((_, extension)) if is_listed(SOURCE_EXTENSIONS, extension) => bare.to_owned(),
        _ if lowercase_text(item).contains("(defun move-") => format!("{bare}.lisp"),
        _ => return None,
    };
    (FileKind::of(&name) == FileKind::Program).then_some(name)
}

fn lowercase_text(item: &Item) -> String {
    let Content::File(file) = &item.content else {
        return String::new();
    };
    let bytes = (file.size <= LARGEST_TEXT)
        .then(|| fs::read(&file.at).ok())
        .flatten()
        .unwrap_or_default();
    String::from_utf8_lossy(&bytes).to_lowercase()
}
