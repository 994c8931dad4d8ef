//! Turning bytes into text.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
pub use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

/// The detector takes a web domain as a hint. With none, it takes a few Western names in
/// Windows-1252 for Central European or Baltic text.
const WESTERN_DOMAIN: &[u8] = b"fr";

/// The text, without a byte order mark, and the encoding that it was found to be in.
pub fn decode_with_encoding(bytes: &[u8]) -> (Cow<'_, str>, &'static Encoding) {
    // The detector gives the same answer for valid UTF-8, many times more slowly.
    let guess = if str::from_utf8(bytes).is_ok() {
        UTF_8
    } else {
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(bytes, true);
        detector.guess(Some(WESTERN_DOMAIN), Utf8Detection::Allow)
    };
    let (text, encoding, _) = guess.decode(bytes);
    (text, encoding)
}

/// Reads UTF-8, UTF-16 with a byte order mark, or a legacy code page.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    decode_with_encoding(bytes).0
}

/// Whether one run of bytes gives `a` in one encoding and `b` in another, as with `José` and
/// `JosÃ©`.
pub fn differ_only_in_decoding(a: &str, b: &str) -> bool {
    const LABELS: &str = "utf-8 windows-1250 windows-1251 windows-1252 windows-1253 windows-1254 \
        windows-1255 windows-1256 windows-1257 windows-874 iso-8859-2 iso-8859-4 iso-8859-5 \
        iso-8859-7 iso-8859-13 koi8-u ibm866 gbk big5 shift_jis euc-jp euc-kr";
    let encodings = || {
        LABELS
            .split(' ')
            .filter_map(|label| Encoding::for_label(label.as_bytes()))
    };
    // The second byte of `à` reads as a hard space, which a name loses.
    let letters = |text: &str| text.replace(char::is_whitespace, "");
    let can_be_read_as = |written: &str, read: &str| {
        let saved = encodings().map(|encoding| encoding.encode(written));
        saved
            .filter(|&(.., is_lossy)| !is_lossy)
            .any(|(bytes, ..)| {
                encodings().any(|other| letters(&other.decode(&bytes).0) == letters(read))
            })
    };
    !a.is_ascii()
        && !b.is_ascii()
        && letters(a) != letters(b)
        && (can_be_read_as(a, b) || can_be_read_as(b, a))
}

#[cfg(test)]
mod tests {
    use encoding_rs::{GBK, WINDOWS_1251, WINDOWS_1252};

    use super::*;

    #[test]
    fn common_encodings_are_read() {
        let names = "José Søren João Muñoz François Müller Åsa Inês Niccolò Þór Weiß Loïc";
        let western = names.split(' ').map(|name| (name, WINDOWS_1252));
        for (name, encoding) in western.chain([("王小明", GBK), ("Иван Петров", WINDOWS_1251)])
        {
            let line = format!("name = \"{name}\"\n");
            let marked = format!("\u{feff}{line}");
            let utf16: Vec<u8> = marked.encode_utf16().flat_map(u16::to_be_bytes).collect();
            for bytes in [&*encoding.encode(&line).0, marked.as_bytes(), &utf16] {
                assert_eq!(decode(bytes), line);
            }
        }
    }

    #[test]
    fn a_misreading_is_told_from_a_new_name() {
        for (a, b) in [
            ("José", "JosÃ©"),
            ("Jos\u{fffd}", "José"),
            ("João", "Joăo"),
            ("Adrià", "AdriÃ"),
        ] {
            assert!(differ_only_in_decoding(a, b), "{a} {b}");
        }
        for (a, b) in [("José", "Jose"), ("José", "Josè"), ("张三", "李四")] {
            assert!(!differ_only_in_decoding(a, b), "{a} {b}");
        }
    }
}
