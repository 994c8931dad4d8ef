//! Source code as its tokens, without comments or blanks.
//!
//! Each token ends in a line feed. The result is only compared, so it need not follow every rule
//! of a language: a mistake here mostly hides a copy.

use std::iter;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Syntax {
    Lisp,
    Python,
    /// C, Java, JavaScript and the like.
    C,
    /// Like C, but a lone `'` starts a lifetime.
    Rust,
    /// Shell scripts and makefiles, in which only whole lines are taken for comments.
    Script,
}

impl Syntax {
    /// `name` is in lower case.
    pub(super) fn of(name: &str, bytes: &[u8]) -> Option<Syntax> {
        Some(match name.rsplit('.').next()? {
            "lisp" | "lsp" | "cl" | "asd" => Syntax::Lisp,
            "py" => Syntax::Python,
            "c" | "h" | "cc" | "cpp" | "cxx" | "hpp" | "java" | "js" | "mjs" | "cjs" | "ts"
            | "go" | "cs" | "kt" => Syntax::C,
            "rs" => Syntax::Rust,
            "sh" | "pl" | "rb" | "toml" | "makefile" => Syntax::Script,
            _ if name == "cmakelists.txt" || bytes.starts_with(b"#!") => Syntax::Script,
            _ => return None,
        })
    }

    pub(super) fn tokens(self, text: &str) -> String {
        let tokens: Vec<&str> = match self {
            Syntax::Script => {
                let lines = text.lines().map(str::trim);
                lines
                    .filter(|line| {
                        !line.is_empty() && (!line.starts_with('#') || line.starts_with("#!"))
                    })
                    .collect()
            }
            Syntax::Python => python_lines(self.split(text)),
            _ => self
                .split(text)
                .filter(|token| !token.trim().is_empty())
                .collect(),
        };
        tokens.into_iter().flat_map(|token| [token, "\n"]).collect()
    }

    /// Every token and every run of blanks, but no comment.
    pub(super) fn split(self, mut text: &str) -> impl Iterator<Item = &str> {
        iter::from_fn(move || {
            while let Some(length) = self.comment_length(text) {
                text = &text[length..];
            }
            let token;
            (token, text) = text.split_at(self.token_length(text)?);
            Some(token)
        })
    }

    fn comment_length(self, text: &str) -> Option<usize> {
        let (line, block) = match self {
            Syntax::Lisp => (";", Some(("#|", "|#"))),
            Syntax::C | Syntax::Rust => ("//", Some(("/*", "*/"))),
            Syntax::Python | Syntax::Script => ("#", None),
        };
        if text.starts_with(line) {
            return Some(text.find('\n').unwrap_or(text.len()));
        }
        let (open, close) = block.filter(|(open, _)| text.starts_with(open))?;
        let (mut depth, mut at) = (1, open.len());
        while depth > 0 && at < text.len() {
            let rest = &text.as_bytes()[at..];
            if rest.starts_with(close.as_bytes()) {
                (depth, at) = (depth - 1, at + close.len());
            } else if self != Syntax::C && rest.starts_with(open.as_bytes()) {
                (depth, at) = (depth + 1, at + open.len());
            } else {
                at += 1;
            }
        }
        Some(at)
    }

    fn token_length(self, text: &str) -> Option<usize> {
        let first = text.chars().next()?;
        let run = |from: usize, belongs: &dyn Fn(char) -> bool| {
            text[from..]
                .find(|c| !belongs(c))
                .map_or(text.len(), |length| from + length)
        };
        let is_in_word = |c: char| match self {
            Syntax::Lisp => !c.is_whitespace() && !"()'`,\";|".contains(c),
            _ => c.is_alphanumeric() || c == '_',
        };
        let is_character = || text[1..].starts_with('\\') || text.chars().nth(2) == Some('\'');
        let quotes: &[&str] = match self {
            Syntax::Lisp => &["\"", "|"],
            Syntax::Python => &["\"\"\"", "'''", "\"", "'"],
            Syntax::Rust if first == '\'' && !is_character() => &[],
            _ => &["\"", "'", "`"],
        };
        Some(
            if let Some(quote) = quotes.iter().find(|&quote| text.starts_with(quote)) {
                quoted_length(text, quote)
            } else if let Some(name) = text.strip_prefix("#\\").filter(|_| self == Syntax::Lisp) {
                run(
                    2 + name.chars().next().map_or(0, char::len_utf8),
                    &is_in_word,
                )
            } else if first == '\n' {
                1
            } else if first.is_whitespace() {
                run(0, &|c| c.is_whitespace() && c != '\n')
            } else if is_in_word(first) {
                run(0, &is_in_word)
            } else {
                first.len_utf8()
            },
        )
    }
}

/// Up to the closing quote, or to the end of the text.
fn quoted_length(text: &str, quote: &str) -> usize {
    let mut characters = text.char_indices().skip(quote.len());
    while let Some((at, character)) = characters.next() {
        if character == '\\' {
            characters.next();
        } else if text[at..].starts_with(quote) {
            return at + quote.len();
        }
    }
    text.len()
}

/// Python's blocks count, though the width of their indentation does not. Docstrings are comments.
fn python_lines<'a>(tokens: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let (mut all, mut line, mut indents) = (Vec::new(), Vec::<&str>::new(), Vec::new());
    let (mut indent, mut brackets) = (0, 0_usize);
    for token in tokens.chain(["\n"]) {
        match token {
            "\n" if line.pop_if(|last| *last == "\\").is_some() || brackets > 0 => {}
            "\n" => {
                let is_docstring = matches!(line[..], [only] if only.starts_with(['"', '\'']));
                if !line.is_empty() && !is_docstring {
                    while indents.pop_if(|outer| *outer > indent).is_some() {
                        all.push("<dedent>");
                    }
                    if indents.last() != Some(&indent) {
                        indents.push(indent);
                        all.push("<indent>");
                    }
                    all.extend(line.iter().chain(&[";"]));
                }
                line.clear();
                indent = 0;
            }
            blanks if blanks.trim().is_empty() => {
                indent = if line.is_empty() {
                    blanks.len()
                } else {
                    indent
                }
            }
            _ => {
                brackets += usize::from(matches!(token, "(" | "[" | "{"));
                brackets = brackets.saturating_sub(usize::from(matches!(token, ")" | "]" | "}")));
                line.push(token);
            }
        }
    }
    all.extend(line);
    all
}
