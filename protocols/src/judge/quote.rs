//! A short quotation of what an engine or its compiler printed.

use std::fmt::{self, Display};

use referee_text::decode::decode;
use referee_text::escape::printable;
use serde::{Deserialize, Serialize};

/// Something that an engine or its compiler said, cut to one short line.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Quote(String);

impl Quote {
    const MAX_LENGTH: usize = 400;

    pub fn new(text: impl AsRef<[u8]>) -> Quote {
        let text = decode(text.as_ref());
        let one_line = text
            .split_whitespace()
            .flat_map(|word| std::iter::once(' ').chain(word.chars()));
        let mut characters = one_line.skip(1);
        let mut quote: String = characters.by_ref().take(Self::MAX_LENGTH).collect();
        if characters.next().is_some() {
            quote.push('…');
        }
        Quote(quote)
    }

    /// Stands in for a quote that could give its author away.
    pub(crate) fn withheld() -> Quote {
        Quote(String::new())
    }

    /// In backticks, unless it is empty or withheld.
    pub(crate) fn quoted(&self) -> Option<String> {
        (!self.0.is_empty()).then(|| format!("`{self}`"))
    }
}

impl Display for Quote {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&printable(&self.0))
    }
}
