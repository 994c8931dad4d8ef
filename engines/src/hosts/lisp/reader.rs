//! Reads Lisp text into forms, as far as an outline needs: nothing is evaluated, and no text is
//! refused.

/// Lists nested deeper than this are read but not kept, which bounds the recursion of everything
/// that walks a form.
const MAX_DEPTH: usize = 200;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Form<'a> {
    pub(super) line: usize,
    /// In bytes from the start of the text.
    pub(super) start: usize,
    pub(super) shape: Shape<'a>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Shape<'a> {
    /// A symbol, number or character.
    Atom(&'a str),
    /// A symbol after `'` or `#'`.
    Quoted(&'a str),
    /// What stands between a string's quotes.
    Text(&'a str),
    List(Vec<Form<'a>>),
    /// A quoted list, or a form that `#+nil` hides.
    Data,
    /// A `)` that closes nothing.
    Stray,
}

/// Something that the text opens and never closes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Unclosed {
    pub(super) line: usize,
    pub(super) what: &'static str,
    pub(super) closer: &'static str,
}

impl<'a> Form<'a> {
    pub(super) fn items(&self) -> &[Form<'a>] {
        match &self.shape {
            Shape::List(items) => items,
            _ => &[],
        }
    }

    /// A symbol's name in lower case, without its package or escapes.
    pub(super) fn symbol(&self) -> Option<String> {
        let (Shape::Atom(word) | Shape::Quoted(word)) = self.shape else {
            return None;
        };
        let name = if word.ends_with('|') {
            word.split('|').nth(1)
        } else {
            word.rsplit(':').next()
        };
        name.filter(|name| !name.is_empty())
            .map(|name| name.replace('\\', "").to_lowercase())
    }
}

/// What the marks before a form make of it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Mark {
    None,
    Quote,
    Function,
    /// `#+nil` and its like.
    Hidden,
}

/// The top-level forms of a text. One that is never closed ends with the text.
pub(super) struct Reader<'a> {
    text: &'a str,
    at: usize,
    line: usize,
    pub(super) unclosed: Option<Unclosed>,
}

impl<'a> Reader<'a> {
    pub(super) fn new(text: &'a str) -> Reader<'a> {
        Reader {
            text,
            at: 0,
            line: 1,
            unclosed: None,
        }
    }

    fn rest(&self) -> &'a [u8] {
        &self.text.as_bytes()[self.at..]
    }

    fn advance(&mut self, bytes: usize) {
        let passed = &self.rest()[..bytes.min(self.rest().len())];
        self.line += passed.iter().filter(|&&byte| byte == b'\n').count();
        self.at += passed.len();
    }

    fn skip_blanks_and_comments(&mut self) {
        loop {
            match self.rest() {
                [blank, ..] if blank.is_ascii_whitespace() => self.advance(1),
                rest @ [b';', ..] => self.advance(
                    rest.iter()
                        .position(|&byte| byte == b'\n')
                        .unwrap_or(rest.len()),
                ),
                [b'#', b'|', ..] => self.skip_block_comment(),
                _ => return,
            }
        }
    }

    fn skip_block_comment(&mut self) {
        let (line, mut depth) = (self.line, 0);
        loop {
            match self.rest() {
                [b'#', b'|', ..] => depth += 1,
                [b'|', b'#', ..] => depth -= 1,
                [_, ..] => {
                    self.advance(1);
                    continue;
                }
                [] => return self.never_closed(line, "comment", "|#"),
            }
            self.advance(2);
            if depth == 0 {
                return;
            }
        }
    }

    /// Only the first is kept: an open string is the reason that the form round it is open too.
    fn never_closed(&mut self, line: usize, what: &'static str, closer: &'static str) {
        self.unclosed.get_or_insert(Unclosed { line, what, closer });
    }

    /// Reads from an opening `"` or `|` to its partner, and gives what is between them.
    fn delimited(&mut self, what: &'static str, closer: &'static str) -> &'a str {
        let line = self.line;
        self.advance(1);
        let start = self.at;
        while !self.rest().starts_with(closer.as_bytes()) {
            match self.rest() {
                [] => {
                    self.never_closed(line, what, closer);
                    break;
                }
                [b'\\', ..] => self.advance(2),
                _ => self.advance(1),
            }
        }
        let inside = &self.text[start..self.at];
        self.advance(1);
        inside
    }

    fn word(&mut self) -> &'a str {
        let start = self.at;
        loop {
            match self.rest() {
                [b'\\', ..] => self.advance(2),
                [b'|', ..] => _ = self.delimited("name", "|"),
                [byte, ..] if !byte.is_ascii_whitespace() && !b"()\";'`,".contains(byte) => {
                    self.advance(1)
                }
                _ => return &self.text[start..self.at],
            }
        }
    }

    fn marks(&mut self) -> Mark {
        let mut mark = Mark::None;
        loop {
            self.skip_blanks_and_comments();
            let (length, next) = match self.rest() {
                [b'\'', ..] => (1, Mark::Quote),
                [b'#', b'(', ..] => (1, Mark::Quote),
                [b'#', b'\'', ..] => (2, Mark::Function),
                [b',', b'@', ..] | [b'#', b'.' | b'p' | b'P', ..] => (2, mark),
                [b'`' | b',', ..] => (1, mark),
                [b'#', b'+' | b'-', ..] => (
                    0,
                    if self.feature_hides() {
                        Mark::Hidden
                    } else {
                        mark
                    },
                ),
                _ => return mark,
            };
            self.advance(length);
            if mark != Mark::Hidden {
                mark = next;
            }
        }
    }

    /// Reads `#+FEATURE` or `#-FEATURE`, and says whether it is one of the ways to comment a form
    /// out.
    fn feature_hides(&mut self) -> bool {
        let start = self.at;
        self.advance(2);
        self.skip_blanks_and_comments();
        if self.rest().starts_with(b"(") {
            self.skip_list();
        } else {
            self.word();
        }
        let feature = &self.text[start..self.at];
        ["#+nil", "#+ignore", "#+(or)", "#-(and)"]
            .iter()
            .any(|hiding| feature.eq_ignore_ascii_case(hiding))
    }

    /// Passes over a list of any depth.
    fn skip_list(&mut self) -> bool {
        let mut depth = 0;
        loop {
            match self.rest() {
                [] => return false,
                [b'"', ..] => _ = self.delimited("string", "\""),
                [byte @ (b'(' | b')' | b'\'' | b'`' | b','), ..] => {
                    depth += i64::from(*byte == b'(') - i64::from(*byte == b')');
                    self.advance(1);
                }
                _ => _ = self.word(),
            }
            if depth == 0 {
                return true;
            }
            self.skip_blanks_and_comments();
        }
    }

    /// Reads a list, and says whether it was closed.
    fn list(&mut self, depth: usize) -> (Shape<'a>, bool) {
        self.advance(1);
        let mut items = Vec::new();
        loop {
            match self.form(depth + 1) {
                None => return (Shape::List(items), false),
                Some(Form {
                    shape: Shape::Stray,
                    ..
                }) => return (Shape::List(items), true),
                Some(item) => items.push(item),
            }
        }
    }

    fn form(&mut self, depth: usize) -> Option<Form<'a>> {
        self.skip_blanks_and_comments();
        let (line, start) = (self.line, self.at);
        let mark = self.marks();
        let shape = match self.rest().first()? {
            b')' => {
                let stray = Form {
                    line: self.line,
                    start: self.at,
                    shape: Shape::Stray,
                };
                self.advance(1);
                return Some(stray);
            }
            b'(' => {
                let is_code = depth < MAX_DEPTH && matches!(mark, Mark::None | Mark::Function);
                let (shape, is_closed) = if is_code {
                    self.list(depth)
                } else {
                    (Shape::Data, self.skip_list())
                };
                if !is_closed && depth == 0 {
                    self.never_closed(line, "form", ")");
                }
                shape
            }
            b'"' => Shape::Text(self.delimited("string", "\"")),
            _ if mark == Mark::None => Shape::Atom(self.word()),
            _ => Shape::Quoted(self.word()),
        };
        Some(Form {
            line,
            start,
            shape: if mark == Mark::Hidden {
                Shape::Data
            } else {
                shape
            },
        })
    }
}

impl<'a> Iterator for Reader<'a> {
    type Item = Form<'a>;

    fn next(&mut self) -> Option<Form<'a>> {
        self.form(0)
    }
}
