//! A round in which the player guesses and the computer answers.
//!
//! Seek, the race and the exam all use it. The round keeps the range that its answers leave open.
//! That shows when a guess is wasted, and it lets the adaptive opponent answer without ever
//! choosing a number.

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

/// How the computer answers: about a fixed number, or in the way that helps the player least.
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
    /// Only the first turns are kept, because a player may go on guessing for ever.
    turns: Vec<Turn>,
    turn_count: u32,
    found: bool,
}

impl Seeking {
    pub(crate) fn fair(range: Range, secret: i64) -> Self {
        Self::new(range, Holder::Fair(secret))
    }

    pub(crate) fn adaptive(range: Range, ties: Ties) -> Self {
        Self::new(range, Holder::Adaptive(ties))
    }

    fn new(range: Range, holder: Holder) -> Self {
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

    /// The numbers that still fit the answers. A guess outside them is wasted.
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

    /// The answer that leaves the most numbers open.
    fn least_helpful(&self, guess: i64, ties: Ties, rng: &mut Rng) -> Answer {
        let left_by = |answer| self.open.narrowed(guess, answer).map_or(0, Range::size);
        let below = left_by(Answer::TooHigh);
        let above = left_by(Answer::TooLow);
        if below == 0 && above == 0 {
            return Answer::Correct;
        }
        let keeps_bottom = match below.cmp(&above) {
            Ordering::Greater => true,
            Ordering::Less => false,
            Ordering::Equal => match ties {
                Ties::Random => rng.flip(),
                Ties::Bottom => true,
                Ties::Top => false,
            },
        };
        if keeps_bottom {
            Answer::TooHigh
        } else {
            Answer::TooLow
        }
    }
}
