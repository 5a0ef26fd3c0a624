//! The pieces that replies are made of: counts, ranges, quoted answers and accusations.

use std::fmt::{self, Display, Formatter};
use std::io;
use std::time::Duration;

use super::Prompt;
use crate::game::{Answer, Cheat, Range, Turn};

/// Keeps an accusation within the 8,192 bytes that a line may have.
const MAX_QUOTED: usize = 100;

/// The two wordings of the game in which the computer guesses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Dialect {
    Classic,
    Numeric,
}

impl Dialect {
    pub(crate) fn prompt(self) -> Prompt {
        match self {
            Self::Classic => Prompt::Answer,
            Self::Numeric => Prompt::Digit,
        }
    }

    pub(super) fn word(self, answer: Answer) -> &'static str {
        match (self, answer) {
            (Self::Classic, _) => answer.into(),
            (Self::Numeric, Answer::Correct) => "1",
            (Self::Numeric, Answer::TooLow) => "2",
            (Self::Numeric, Answer::TooHigh) => "3",
        }
    }

    pub(super) fn choices(self) -> &'static str {
        match self {
            Self::Classic => "high, low or correct",
            Self::Numeric => "1, 2 or 3",
        }
    }

    pub(super) fn clarification(self) -> &'static str {
        match self {
            Self::Classic => "Type high if my guess is above your number, or low if below.",
            Self::Numeric => "Type 2 if your number is above my guess, or 3 if below.",
        }
    }

    pub(super) fn meaning(self) -> &'static str {
        match self {
            Self::Classic => "type high if my guess is above your number, and low if it is below",
            Self::Numeric => "type 2 if your number is above my guess, and 3 if it is below",
        }
    }
}

/// Rounded up, so that a countdown shows 0 only at its end.
pub(crate) fn whole_seconds(time: Duration) -> u64 {
    time.as_secs_f64().ceil() as u64
}

/// A number and its noun, which is singular for one.
pub(crate) struct Count<N>(pub(crate) N, pub(crate) &'static str);

impl<N: Display + PartialEq + From<u8>> Display for Count<N> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{} {}{}",
            self.0,
            self.1,
            if self.0 == N::from(1) { "" } else { "s" }
        )
    }
}

impl Display for Range {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{} to {}", self.min(), self.max())
    }
}

/// An answer, told back to the player who gave it.
pub(super) struct Quote(pub(super) Dialect, pub(super) Turn);

impl Display for Quote {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Self(
            dialect,
            Turn {
                number,
                guess,
                answer,
            },
        ) = *self;
        match (dialect, answer) {
            (Dialect::Numeric, Answer::TooHigh) => write!(f, "your number was lower than {guess}"),
            (Dialect::Numeric, Answer::TooLow) => write!(f, "your number was higher than {guess}"),
            _ => write!(f, "{guess} was {answer}"),
        }?;
        write!(f, " (turn {number})")
    }
}

/// As in `a, b and c`.
pub(super) fn write_list(
    f: &mut impl io::Write,
    items: impl Iterator<Item: Display>,
) -> io::Result<()> {
    let (mut items, mut joint) = (items.peekable(), "");
    while let Some(item) = items.next() {
        let is_last = items.peek().is_none() && !joint.is_empty();
        write!(f, "{}{item}", if is_last { " and " } else { joint })?;
        joint = ", ";
    }
    Ok(())
}

/// The answers that cannot all stand, and why not.
pub(super) fn accuse(
    f: &mut impl io::Write,
    speaker: &str,
    dialect: Dialect,
    (range, lies): (Range, u8),
    cheat: &Cheat,
) -> io::Result<()> {
    write!(f, "{speaker} said ")?;
    let quotes = cheat
        .turns
        .iter()
        .take(MAX_QUOTED)
        .map(|&turn| Quote(dialect, turn).to_string());
    let rest = cheat.turns.len().saturating_sub(MAX_QUOTED);
    write_list(f, quotes.chain((rest > 0).then(|| format!("{rest} more"))))?;
    match (cheat.secret, lies, &cheat.turns[..]) {
        (Some(secret), 0, _) => write!(f, ", but your number is {secret}."),
        (Some(secret), lies, _) => write!(
            f,
            ", but your number is {secret}, and you had only {}, about high or low.",
            Count(lies, "lie")
        ),
        (
            None,
            0,
            [
                _,
                Turn {
                    answer: Answer::Correct,
                    ..
                },
            ],
        ) => {
            write!(f, ", which cannot both be true.")
        }
        (
            None,
            0,
            [
                Turn {
                    answer: Answer::TooHigh,
                    ..
                },
            ],
        ) => {
            write!(f, ", but the range starts at {}.", range.min())
        }
        (None, 0, [_]) => write!(f, ", but the range ends at {}.", range.max()),
        (None, 0, _) => write!(f, ", and no number lies between them."),
        (None, lies, _) => write!(
            f,
            ", and no number fits that with only {}.",
            Count(lies, "lie")
        ),
    }
}
