//! Tells a program that forgot its newline from a person who has not finished typing.
//!
//! Both leave half of a line waiting, and only the program should be told about it. The difference
//! is in how the text arrived. A program sends it in one piece, but a terminal that sends anything
//! before Enter sends each key alone.

use std::time::Duration;

use tokio::time::Instant;

/// Reads that come this close together are one piece. Nobody types so fast, but Java's `writeBytes`
/// sends one byte at a time.
const SAME_PIECE: Duration = Duration::from_millis(5);
/// A network may join two or three keys into one piece, but hardly this many.
const BURST_CHARS: u32 = 4;

/// How the line that has not ended yet has arrived.
#[derive(Debug, Default)]
pub(super) struct Arrival {
    latest_read: Option<Instant>,
    /// The length of the latest piece.
    piece_chars: u32,
    has_several_pieces: bool,
    had_burst: bool,
    /// The client has been told that this line needs a newline, and once is enough.
    pub(super) was_reminded: bool,
}

impl Arrival {
    /// Takes note of a read that added these bytes to the line, and did not end it.
    pub(super) fn note(&mut self, added: &[u8]) {
        let now = Instant::now();
        if self.latest_read.is_some_and(|read| now - read > SAME_PIECE) {
            self.has_several_pieces = true;
            self.piece_chars = 0;
        }
        self.latest_read = Some(now);

        let chars = String::from_utf8_lossy(added).chars().count() as u32;
        self.piece_chars = self.piece_chars.saturating_add(chars);
        self.had_burst |= self.piece_chars >= BURST_CHARS;
    }

    pub(super) fn needs_reminder(&self) -> bool {
        let came_whole = !self.has_several_pieces && self.piece_chars > 1;
        (came_whole || self.had_burst) && !self.was_reminded
    }
}
