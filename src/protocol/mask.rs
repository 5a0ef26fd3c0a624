//! Hides whatever could be a login code in a player's line.
//!
//! A code is a password, such as `QEDD-8R4D-0A3Y-S7HE`. Players paste it at the wrong prompt or
//! mistype it, and such a line must not reach the log or the database as it is. A mistyped code
//! cannot be looked up, so this goes by the shape of the text, and sometimes hides too much.

use super::Error;

/// A code has 16 characters, and this many of them are already worth hiding.
const MIN_CODE_CHARS: usize = 12;
/// A code is written in groups of this many characters.
const GROUP_CHARS: usize = 4;
const MAX_EXCERPT_CHARS: usize = 40;
const LOGIN: &str = "login";

/// Replaces the letters and digits of anything like a code with `*`.
pub(crate) fn mask(line: &str) -> String {
    let mut masked = line.as_bytes().to_vec();
    // Whatever follows the word "login" is meant as a code, however it looks.
    if let Some(start) = line.to_ascii_lowercase().find(LOGIN) {
        hide(&mut masked[start + LOGIN.len()..]);
    }
    // A run is a row of words that could each be a piece of a code. A plain word ends the run.
    let mut run_start = 0;
    let mut run_end = 0;
    let mut run_chars = 0;
    let is_separator = |c: char| !c.is_ascii_alphanumeric();
    for piece in line.split_inclusive(is_separator) {
        let word = piece.trim_end_matches(is_separator);
        run_end += piece.len();
        if is_plain(word) {
            run_start = run_end;
            run_chars = 0;
        } else {
            run_chars += word.len();
        }
        if run_chars >= MIN_CODE_CHARS {
            hide(&mut masked[run_start..run_end]);
        }
    }
    String::from_utf8_lossy(&masked).into()
}

fn hide(bytes: &mut [u8]) {
    for byte in bytes {
        if byte.is_ascii_alphanumeric() {
            *byte = b'*';
        }
    }
}

/// Whether `word` is an ordinary word or a number, and so is unlikely to be a piece of a code.
fn is_plain(word: &str) -> bool {
    if word.len() <= GROUP_CHARS {
        return false;
    }
    let is_number = word.bytes().all(|byte| byte.is_ascii_digit());
    let is_ordinary_word = word.len() < MIN_CODE_CHARS
        && word.starts_with(|c: char| c.is_ascii_alphabetic())
        && word.bytes().skip(1).all(|byte| byte.is_ascii_lowercase());
    is_number || is_ordinary_word
}

/// The start of a line, with any code in it masked. A line that is not text gives its error's code.
pub(crate) fn excerpt(line: Result<&str, Error>) -> String {
    let masked = match line {
        Ok(text) => mask(text),
        Err(unreadable) => return format!("({})", unreadable.code()),
    };
    match masked.char_indices().nth(MAX_EXCERPT_CHARS) {
        Some((cut, _)) => format!("{}...", &masked[..cut]),
        None => masked,
    }
}

#[test]
fn codes_are_hidden_however_they_are_typed_and_other_text_is_not() {
    for (line, masked) in [
        ("QEDD-8R4D-0A3Y-S7HE", "****-****-****-****"),
        ("qedd xrad bacy sxhe é", "**** **** **** **** é"),
        ("/secret qedd8r4d0a3ys7h", "/secret ***************"),
        ("/LOGIN abc", "/LOGIN ***"),
    ] {
        assert_eq!(mask(line), masked);
    }
    for line in [
        "50.0",
        "18446744073709551615",
        "/strategy safe-random",
        "too high",
        "-1073741824.5",
    ] {
        assert_eq!(mask(line), line);
    }
}
