//! A round in which the player guesses, against a fair or an adaptive opponent.

use std::cmp::Ordering;

use strum::{Display, EnumString, IntoStaticStr};

use super::{Answer, MAX_KEPT_TURNS, Range, Rng, Turn};
use crate::error::ParseError;

/// Who holds the number in seek.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Display, EnumString, IntoStaticStr)]
#[cfg_attr(test, derive(strum::VariantArray))]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
#[strum(parse_err_ty = ParseError, parse_err_fn = ParseError::new)]
#[non_exhaustive]
pub enum Opponent {
    /// Picks a number and keeps it.
    #[default]
    Fair,
    /// Never lies, but keeps the larger half open for as long as it can.
    Adaptive,
}

impl Opponent {
    #[cfg(any(test, feature = "cli"))]
    pub(crate) const ALL: &[Self] = &[Self::Fair, Self::Adaptive];

    /// The text that it displays as.
    pub fn as_str(self) -> &'static str {
        self.into()
    }
}

/// The half that the adaptive opponent keeps when both are the same size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ties {
    Random,
    Bottom,
    Top,
}

#[derive(Clone, Copy, Debug)]
enum Holder {
    Fair(i64),
    Adaptive(Ties),
}

#[derive(Debug)]
pub(crate) struct Seeking {
    range: Range,
    open: Range,
    holder: Holder,
    /// The first turns only: a player may guess for ever.
    turns: Vec<Turn>,
    turn_count: u32,
    found: bool,
}

impl Seeking {
    pub(crate) fn fair(range: Range, secret: i64) -> Self {
        Self {
            holder: Holder::Fair(secret),
            ..Self::adaptive(range, Ties::Random)
        }
    }

    pub(crate) fn adaptive(range: Range, ties: Ties) -> Self {
        let holder = Holder::Adaptive(ties);
        Self {
            range,
            open: range,
            holder,
            turns: Vec::new(),
            turn_count: 0,
            found: false,
        }
    }

    pub(crate) fn range(&self) -> Range {
        self.range
    }

    /// The numbers that the answers leave. A guess outside them is wasted.
    pub(crate) fn open(&self) -> Range {
        self.open
    }

    pub(crate) fn turns(&self) -> &[Turn] {
        &self.turns
    }

    pub(crate) fn turn_count(&self) -> u32 {
        self.turn_count
    }

    pub(crate) fn is_found(&self) -> bool {
        self.found
    }

    pub(crate) fn guess(&mut self, guess: i64, rng: &mut Rng) -> Turn {
        let answer = match self.holder {
            Holder::Fair(secret) => Answer::truthful(guess, secret),
            Holder::Adaptive(ties) => self.least_helpful(guess, ties, rng),
        };
        self.open = self
            .open
            .narrowed(guess, answer)
            .expect("the opponent never lies");
        self.found = answer == Answer::Correct;
        self.turn_count = self.turn_count.saturating_add(1);
        let turn = Turn {
            number: self.turn_count,
            guess,
            answer,
        };
        if self.turns.len() < MAX_KEPT_TURNS {
            self.turns.push(turn);
        }
        turn
    }

    fn least_helpful(&self, guess: i64, ties: Ties, rng: &mut Rng) -> Answer {
        let left_by = |answer| self.open.narrowed(guess, answer).map_or(0, Range::size);
        let (below, above) = (left_by(Answer::TooHigh), left_by(Answer::TooLow));
        match (below.cmp(&above), ties) {
            (Ordering::Equal, _) if below == 0 => Answer::Correct,
            (Ordering::Equal, Ties::Random) if rng.flip() => Answer::TooHigh,
            (Ordering::Greater, _) | (Ordering::Equal, Ties::Bottom) => Answer::TooHigh,
            (Ordering::Less | Ordering::Equal, _) => Answer::TooLow,
        }
    }
}
