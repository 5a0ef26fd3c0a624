//! A login code: 80 random bits, written as four groups of four characters.
//!
//! A code is all that a player needs to log in, and the database keeps only its hash. People copy
//! codes by hand, so they are written in Crockford's base 32. That alphabet has no O, I or L, and
//! reads those letters as the digits that they look like.

use std::fmt;
use std::sync::LazyLock;

use data_encoding::{Encoding, Specification};
use sha2::{Digest, Sha256};

const BYTES: usize = 10;
const CHARS: usize = 16;
const GROUP_CHARS: usize = 4;
/// Text with this many of a code's four groups gives most of the code away.
const TELLING_GROUPS: usize = 3;

static CROCKFORD: LazyLock<Encoding> = LazyLock::new(|| {
    let mut base32 = Specification::new();
    base32.symbols.push_str("0123456789ABCDEFGHJKMNPQRSTVWXYZ");
    base32.translate.from.push_str("OIL");
    base32.translate.to.push_str("011");
    base32.encoding().expect("a valid alphabet")
});

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct LoginCode {
    bytes: [u8; BYTES],
}

impl LoginCode {
    pub(crate) fn random() -> Self {
        let mut bytes = [0; BYTES];
        getrandom::fill(&mut bytes).expect("the operating system gives random bytes");
        Self { bytes }
    }

    pub(crate) fn parse(text: &str) -> Option<Self> {
        Self::decode(&symbols(text))
    }

    /// Returns every run of characters in `text` that could be a code.
    pub(crate) fn hidden_in(text: &str) -> Vec<Self> {
        symbols(text)
            .windows(CHARS)
            .filter_map(Self::decode)
            .collect()
    }

    /// Whether `text` looks like most of a code. A code with a typing mistake matches no player,
    /// but it would still give the real code away if it became a name.
    pub(super) fn is_resembled_by(text: &str) -> bool {
        let groups = text.split(['-', ' ']).filter(|part| is_group(part)).count();
        // A real name, such as "Anna-Lena Berg", has small letters and no digits.
        let has_digit = text.contains(|c: char| c.is_ascii_digit());
        let has_small_letter = text.contains(char::is_lowercase);
        let is_unlike_words = has_digit || !has_small_letter;
        text.contains('-') && is_unlike_words && groups >= TELLING_GROUPS
    }

    /// The form in which a code is stored. Passwords need a salt and a slow hash because they can
    /// be guessed. 80 random bits cannot be guessed, so a plain hash is enough.
    pub(crate) fn hash(self) -> [u8; 32] {
        Sha256::digest(self.bytes).into()
    }

    fn decode(symbols: &[u8]) -> Option<Self> {
        let decoded = CROCKFORD.decode(symbols).ok()?;
        let bytes = decoded.try_into().ok()?;
        Some(Self { bytes })
    }
}

fn is_group(text: &str) -> bool {
    text.len() == GROUP_CHARS && text.bytes().all(|byte| byte.is_ascii_alphanumeric())
}

/// Drops hyphens, spaces and whatever punctuation came along when the code was copied.
fn symbols(text: &str) -> Vec<u8> {
    text.bytes()
        .filter(u8::is_ascii_alphanumeric)
        .map(|byte| byte.to_ascii_uppercase())
        .collect()
}

impl fmt::Display for LoginCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = CROCKFORD.encode(&self.bytes);
        let groups: Vec<_> = (0..CHARS)
            .step_by(GROUP_CHARS)
            .map(|start| &text[start..start + GROUP_CHARS])
            .collect();
        f.write_str(&groups.join("-"))
    }
}

/// Hides the code, so that no debug output can leak it.
impl fmt::Debug for LoginCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("LoginCode(..)")
    }
}
