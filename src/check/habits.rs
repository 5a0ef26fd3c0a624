//! How to play with a server in spite of its bugs.
//!
//! Nearly every check has to give a few answers. If the server takes only one of the two line ends,
//! or swaps high and low, those checks go along with it. So such a bug costs only its own points.
//! `probe.rs` finds these habits out.

use crate::game::Answer;

pub(super) const LINE_ENDS: [&str; 2] = ["\r\n", "\n"];

#[derive(Clone, Copy)]
pub(super) struct Habits {
    /// Whether the server can take one answer and then `correct`, with either line end.
    pub(super) can_play: bool,
    pub(super) line_end: &'static str,
    pub(super) swaps_high_and_low: bool,
    /// The server has been seen to leave a connection open, so its close is not waited for again.
    pub(super) never_closes: bool,
}

impl Habits {
    pub(super) const SOUND: Self = Self {
        can_play: true,
        line_end: LINE_ENDS[0],
        swaps_high_and_low: false,
        never_closes: false,
    };

    /// What the server takes `answer` to mean.
    pub(super) fn meaning_of(self, answer: Answer) -> Answer {
        match answer {
            Answer::TooHigh if self.swaps_high_and_low => Answer::TooLow,
            Answer::TooLow if self.swaps_high_and_low => Answer::TooHigh,
            _ => answer,
        }
    }
}
