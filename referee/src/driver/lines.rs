//! Lines: cutting a stream into them, in bounded memory.

/// A longer line is chatter, whatever it holds.
const MAX_LINE_LENGTH: usize = 64 * 1024;

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Piece<'a> {
    /// A whole line, without its ending.
    Line(&'a [u8]),
    /// Part of a line that is too long.
    Overflow(&'a [u8]),
}

#[derive(Default)]
pub(super) struct LineSplitter {
    /// Gomocup also ends a line with CR alone.
    ends_at_return: bool,
    unended: Vec<u8>,
    is_overflowing: bool,
}

impl LineSplitter {
    pub(super) fn new(ends_at_return: bool) -> LineSplitter {
        LineSplitter {
            ends_at_return,
            ..LineSplitter::default()
        }
    }

    /// What has come since the last line's ending.
    pub(super) fn unended(&self) -> &[u8] {
        &self.unended
    }

    /// Takes the next bytes of the stream. No bytes are its end, which ends a line too.
    pub(super) fn split(&mut self, bytes: &[u8], mut take: impl FnMut(Piece<'_>)) {
        if bytes.is_empty() && !self.unended.is_empty() {
            return self.end_line(&[], &mut take);
        }
        let ends_at_return = self.ends_at_return;
        let mut parts = bytes.split(|&byte| byte == b'\n' || (ends_at_return && byte == b'\r'));
        let last = parts.next_back().unwrap_or_default();
        parts.for_each(|part| self.end_line(part, &mut take));
        self.unended.extend(last);
        // One more, for the CR of a CRLF.
        if self.unended.len() > MAX_LINE_LENGTH + 1 {
            take(Piece::Overflow(&self.unended));
            self.unended.clear();
            self.is_overflowing = true;
        }
    }

    fn end_line(&mut self, last_part: &[u8], take: &mut impl FnMut(Piece<'_>)) {
        self.unended.extend(last_part);
        let line = self.unended.strip_suffix(b"\r").unwrap_or(&self.unended);
        take(if self.is_overflowing || line.len() > MAX_LINE_LENGTH {
            Piece::Overflow(line)
        } else {
            Piece::Line(line)
        });
        self.unended.clear();
        self.is_overflowing = false;
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn whole_lines(stream: &[u8], chunk: usize) -> Vec<Vec<u8>> {
        let (mut splitter, mut lines) = (LineSplitter::new(false), Vec::new());
        for bytes in stream.chunks(chunk).chain([&[][..]]) {
            splitter.split(bytes, |piece| {
                if let Piece::Line(line) = piece {
                    lines.push(line.to_vec());
                }
            });
            assert!(splitter.unended().len() <= MAX_LINE_LENGTH + 1);
        }
        lines
    }

    #[test]
    fn a_line_of_64_kib_is_whole_and_a_longer_one_is_not() {
        for chunk in [1000, 16 * 1024, 1 << 20] {
            let longest = vec![b' '; MAX_LINE_LENGTH];
            assert_eq!(
                whole_lines(&[&longest[..], b"\r\n"].concat(), chunk),
                std::slice::from_ref(&longest)
            );
            assert_eq!(
                whole_lines(&[&longest[..], b"x\nnext"].concat(), chunk),
                [b"next"]
            );
            assert_eq!(
                whole_lines(&[&longest[..], &longest, b"(4 4 nil)\n"].concat(), chunk),
                [b""; 0]
            );
        }
    }

    proptest! {
        #[test]
        fn lines_do_not_depend_on_how_the_bytes_arrive(text in "[ab\n]{0,40}", chunk in 1usize..8) {
            let expected: Vec<&[u8]> = text.lines().map(str::as_bytes).collect();
            prop_assert_eq!(whole_lines(text.replace('\n', "\r\n").as_bytes(), chunk), expected);
        }
    }
}
