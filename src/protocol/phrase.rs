//! The small pieces that sentences are made of: counts, ranges, lists and quoted answers.
//!
//! The server's lines, the teacher's reports and the board share them, so that each piece is always
//! worded in the same way.

use std::fmt::{self, Display, Formatter};
use std::io;
use std::time::Duration;

use super::Dialect;
use crate::game::{Answer, Range, Turn};

/// The time in seconds. It is rounded up, so that a countdown shows 0 only at its end.
pub(crate) fn whole_seconds(time: Duration) -> u64 {
    time.as_secs_f64().ceil() as u64
}

/// A racer's time, which displays as `12.3 s`.
pub(crate) struct Seconds(pub(crate) Duration);

impl Display for Seconds {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Self(time) = self;
        write!(f, "{:.1} s", time.as_secs_f64())
    }
}

/// A number and its noun, which display as `1 turn` or `2 turns`.
pub(crate) struct Count<N>(pub(crate) N, pub(crate) &'static str);

impl<N: Display + PartialEq + From<u8>> Display for Count<N> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Self(count, noun) = self;
        let plural = if *count == N::from(1) { "" } else { "s" };
        write!(f, "{count} {noun}{plural}")
    }
}

impl Display for Range {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{} to {}", self.min(), self.max())
    }
}

/// An answer, told back to the player who gave it, as in `50 was high (turn 1)`.
pub(super) struct Quote {
    pub(super) dialect: Dialect,
    pub(super) turn: Turn,
}

impl Display for Quote {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Turn {
            number,
            guess,
            answer,
        } = self.turn;
        match (self.dialect, answer) {
            (Dialect::Numeric, Answer::TooHigh) => write!(f, "your number was lower than {guess}")?,
            (Dialect::Numeric, Answer::TooLow) => write!(f, "your number was higher than {guess}")?,
            _ => write!(f, "{guess} was {answer}")?,
        }
        write!(f, " (turn {number})")
    }
}

/// Writes the items as an English list, such as `a, b and c`.
pub(super) fn write_list(out: &mut impl io::Write, items: &[impl Display]) -> io::Result<()> {
    for (index, item) in items.iter().enumerate() {
        let separator = if index == 0 {
            ""
        } else if index == items.len() - 1 {
            " and "
        } else {
            ", "
        };
        write!(out, "{separator}{item}")?;
    }
    Ok(())
}
