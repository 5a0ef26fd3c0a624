//! A login code: 80 random bits in Crockford's base 32, which forgives look-alike characters.

use std::fmt;
use std::sync::LazyLock;

use data_encoding::{Encoding, Specification};
use sha2::{Digest, Sha256};

const BYTES: usize = 10;
const CHARS: usize = 16;

static CROCKFORD: LazyLock<Encoding> = LazyLock::new(|| {
    let mut base32 = Specification::new();
    base32.symbols.push_str("0123456789ABCDEFGHJKMNPQRSTVWXYZ");
    base32.translate.from.push_str("OIL");
    base32.translate.to.push_str("011");
    base32.encoding().expect("a valid alphabet")
});

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct LoginCode([u8; BYTES]);

impl LoginCode {
    pub(crate) fn random() -> Self {
        let mut bytes = [0; BYTES];
        getrandom::fill(&mut bytes).expect("the operating system gives random bytes");
        Self(bytes)
    }

    pub(crate) fn parse(text: &str) -> Option<Self> {
        Self::decode(&symbols(text))
    }

    /// Every stretch of `text` that could be a code.
    pub(crate) fn hidden_in(text: &str) -> Vec<Self> {
        symbols(text)
            .windows(CHARS)
            .filter_map(Self::decode)
            .collect()
    }

    /// Whether `text` is shaped like most of a code, which a mistyped one would give away.
    pub(super) fn is_resembled_by(text: &str) -> bool {
        let is_group =
            |part: &&str| part.len() == 4 && part.bytes().all(|byte| byte.is_ascii_alphanumeric());
        let is_unlike_words =
            text.contains(|c: char| c.is_ascii_digit()) || !text.contains(char::is_lowercase);
        text.contains('-')
            && is_unlike_words
            && text.split(['-', ' ']).filter(is_group).count() >= 3
    }

    /// What is stored. With 80 random bits there is nothing for a salt or a slow hash to protect.
    pub(crate) fn hash(self) -> [u8; 32] {
        Sha256::digest(self.0).into()
    }

    fn decode(symbols: &[u8]) -> Option<Self> {
        CROCKFORD.decode(symbols).ok()?.try_into().ok().map(Self)
    }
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
        let text = CROCKFORD.encode(&self.0);
        write!(
            f,
            "{}-{}-{}-{}",
            &text[..4],
            &text[4..8],
            &text[8..12],
            &text[12..]
        )
    }
}

/// Hides the code, so that no debug output can leak it.
impl fmt::Debug for LoginCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("LoginCode(..)")
    }
}
