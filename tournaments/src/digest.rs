//! Short hashes that stay the same on every machine and in every release.

use std::fmt;

use serde::{Deserialize, Serialize};

/// 64 bits of BLAKE3, written as 16 hexadecimal digits. Being a number, it is always safe in a
/// path.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Digest(pub u64);

impl Digest {
    /// Hashes a list of parts. Where one ends and the next begins counts too.
    pub fn of(parts: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Digest {
        let mut hasher = blake3::Hasher::new();
        for part in parts {
            hasher
                .update(&(part.as_ref().len() as u64).to_le_bytes())
                .update(part.as_ref());
        }
        let mut bytes = [0; 8];
        hasher.finalize_xof().fill(&mut bytes);
        Digest(u64::from_be_bytes(bytes))
    }
}

/// A number that the seed and the words fix, for everything that is left to chance.
pub(crate) fn seeded_hash(seed: i64, words: &[&str]) -> u64 {
    Digest::of([seed.to_string().as_str()].iter().chain(words)).0
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

impl From<Digest> for String {
    fn from(digest: Digest) -> String {
        digest.to_string()
    }
}

impl TryFrom<String> for Digest {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Digest, Self::Error> {
        u64::from_str_radix(&text, 16)
            .map(Digest)
            .map_err(|_| "a hash is 16 hexadecimal digits")
    }
}
