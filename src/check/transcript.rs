//! The end of what one connection sent and received, in a form that is safe to show.
//!
//! Each piece is in quotation marks, with its line ends written as `\r` and `\n`. So a student can
//! see where a piece was cut, and no byte from their server can act on a terminal.

use std::collections::VecDeque;

const MAX_ROWS: usize = 10;
const MAX_SHOWN_BYTES: usize = 80;

#[derive(Default)]
pub(super) struct Transcript {
    rows: VecDeque<String>,
    is_cut: bool,
}

impl Transcript {
    pub(super) fn sent(&mut self, bytes: &[u8]) {
        self.add(format!("sent {}", quote(bytes)));
    }

    pub(super) fn received(&mut self, bytes: &[u8]) {
        for line in bytes.split_inclusive(|&byte| byte == b'\n') {
            self.add(format!("got  {}", quote(line)));
        }
    }

    /// Notes something that is no text, such as a close.
    pub(super) fn note(&mut self, event: &str) {
        self.add(format!("({event})"));
    }

    pub(super) fn rows(&self) -> Vec<String> {
        let gap = self.is_cut.then(|| "...".to_owned());
        gap.into_iter().chain(self.rows.iter().cloned()).collect()
    }

    fn add(&mut self, row: String) {
        if self.rows.len() == MAX_ROWS {
            self.rows.pop_front();
            self.is_cut = true;
        }
        self.rows.push_back(row);
    }
}

pub(super) fn quote(bytes: &[u8]) -> String {
    let (shown, rest) = bytes.split_at(bytes.len().min(MAX_SHOWN_BYTES));
    match rest.len() {
        0 => format!("\"{}\"", shown.escape_ascii()),
        more => format!("\"{}\" and {more} more bytes", shown.escape_ascii()),
    }
}

/// Escapes whatever is not printable, and leaves the rest of the text as it is.
pub(crate) fn printable(text: &str) -> String {
    // `escape_debug` would put a backslash before these too.
    const KEPT: [char; 3] = ['"', '\'', '\\'];
    let mut safe = String::new();
    for piece in text.replace('\t', "    ").split_inclusive(KEPT) {
        let start = piece.trim_end_matches(KEPT);
        safe.extend(start.escape_debug());
        safe.push_str(&piece[start.len()..]);
    }
    safe
}

#[test]
fn names_in_any_script_stay_as_they_are_and_controls_do_not() {
    for name in ["प्रिया", "Jose\u{301}", r#"O'Neil \ "Jo""#] {
        assert_eq!(printable(name), name);
    }
    assert_eq!(printable("a\x1b\u{202e}'"), r"a\u{1b}\u{202e}'");
}
