//! Counts the lines in a row that a session could not use.
//!
//! The teacher's board shows a player as stuck on such lines, and shows the latest of them, because
//! that line is usually the whole explanation.

use crate::protocol::{Error, Input, Received, mask};

/// A person mistypes once or twice, but a broken program goes on.
const STUCK_AFTER: u8 = 3;

#[derive(Default)]
pub(super) struct BadLines {
    in_a_row: u8,
    latest: Option<Box<str>>,
}

impl BadLines {
    /// A guest's line is only counted, since the board has no row to show it in.
    pub(super) fn note_bad(&mut self, line: &Received, is_guest: bool) {
        self.in_a_row = self.in_a_row.saturating_add(1);
        let text = line.as_deref().map_err(|&error| Error::from(error));
        self.latest = (!is_guest).then(|| mask::excerpt(text).into());
    }

    /// A blank line is no progress, and a broken program may send one after each of its bad lines.
    pub(super) fn note_good(&mut self, line: &Received) {
        if self.in_a_row > 0 && !matches!(Input::new(line), Input::Blank) {
            *self = Self::default();
        }
    }

    pub(super) fn latest(&self) -> Option<&str> {
        self.latest.as_deref()
    }

    /// The latest line, if there have been so many that the player is stuck.
    pub(super) fn stuck_on(&self) -> Option<&str> {
        self.latest().filter(|_| self.in_a_row >= STUCK_AFTER)
    }
}
