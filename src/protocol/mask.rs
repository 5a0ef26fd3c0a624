//! Hides whatever could be a login code in a player's line.

/// Enough of a code's 16 characters to be worth hiding.
const MIN_CODE_CHARS: usize = 12;
const MAX_EXCERPT_CHARS: usize = 40;

/// Turns the characters of anything like a code into `*`.
pub(crate) fn mask(line: &str) -> String {
    let mut masked = line.as_bytes().to_vec();
    let mut hide = |span: std::ops::Range<usize>| {
        masked[span]
            .iter_mut()
            .filter(|it| it.is_ascii_alphanumeric())
            .for_each(|it| *it = b'*');
    };
    if let Some(at) = line.to_ascii_lowercase().find("login") {
        hide(at + "login".len()..line.len());
    }
    // A run is words that could each be a piece of a code, with only punctuation between them.
    let (mut start, mut end, mut chars) = (0, 0, 0);
    for piece in line.split_inclusive(|c: char| !c.is_ascii_alphanumeric()) {
        let word = piece.trim_end_matches(|c: char| !c.is_ascii_alphanumeric());
        end += piece.len();
        (start, chars) = if is_plain(word) {
            (end, 0)
        } else {
            (start, chars + word.len())
        };
        if chars >= MIN_CODE_CHARS {
            hide(start..end);
        }
    }
    String::from_utf8_lossy(&masked).into()
}

/// A long number, or an ordinary word whose length is not that of a code's groups.
fn is_plain(word: &str) -> bool {
    let is_word = word.bytes().skip(1).all(|byte| byte.is_ascii_lowercase())
        && word.starts_with(|c: char| c.is_ascii_alphabetic());
    let is_number = word.bytes().all(|byte| byte.is_ascii_digit());
    is_word && (5..MIN_CODE_CHARS).contains(&word.len()) || is_number && word.len() > 4
}

/// The start of a line, masked.
pub(crate) fn excerpt(line: &str) -> String {
    let masked = mask(line);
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
