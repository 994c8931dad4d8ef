//! Keeping the start and the end of what a program prints, however much that is.

use referee_text::units::size;

const HEAD: usize = 16 * 1024;
const TAIL: usize = 48 * 1024;

#[derive(Default)]
pub(super) struct Log {
    head: Vec<u8>,
    /// Up to twice what is kept, so that it is cut seldom.
    tail: Vec<u8>,
    left_out: u64,
}

impl Log {
    pub(super) fn add(&mut self, bytes: &[u8]) {
        let (for_head, for_tail) = bytes.split_at(bytes.len().min(HEAD - self.head.len()));
        self.head.extend(for_head);
        self.tail.extend(for_tail);
        if self.tail.len() > 2 * TAIL {
            self.cut();
        }
    }

    pub(super) fn add_line(&mut self, line: &[u8]) {
        self.add(line);
        self.add(b"\n");
    }

    pub(super) fn clear(&mut self) {
        self.head.clear();
        self.tail.clear();
        self.left_out = 0;
    }

    /// The text, with a note where any is left out.
    pub(super) fn contents(&mut self) -> Vec<u8> {
        self.cut();
        let note = if self.left_out == 0 {
            String::new()
        } else {
            format!("\n[referee: {} left out]\n", size(self.left_out))
        };
        [&self.head, note.as_bytes(), &self.tail].concat()
    }

    fn cut(&mut self) {
        self.left_out += self
            .tail
            .drain(..self.tail.len().saturating_sub(TAIL))
            .len() as u64;
    }
}
