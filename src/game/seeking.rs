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

/// For the examiner, a guess is at the middle if its two sides differ by at most this many numbers.
const MIDDLE_TOLERANCE: u128 = 2;

/// How the computer chooses its answers.
#[derive(Clone, Copy, Debug)]
enum Holder {
    /// It answers about this number.
    Fair(i64),
    /// It keeps the larger side open, and tosses a coin if the two are equal.
    Adaptive,
    /// It leads a good search towards this number, and keeps the larger side open after any other
    /// guess. So the exam can choose which path it tests, and yet no guess is lucky.
    Examiner(i64),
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

    pub(crate) fn adaptive(range: Range) -> Self {
        Self::new(range, Holder::Adaptive)
    }

    pub(crate) fn examining(range: Range, aim: i64) -> Self {
        Self::new(range, Holder::Examiner(aim))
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
            Holder::Adaptive => self.least_helpful(guess, || rng.flip()),
            Holder::Examiner(aim) => self.examine(guess, aim),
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

    /// The answer that leaves the most numbers open. `keeps_bottom` decides between equal sides.
    fn least_helpful(&self, guess: i64, keeps_bottom: impl FnOnce() -> bool) -> Answer {
        let below = self.left_by(guess, Answer::TooHigh);
        let above = self.left_by(guess, Answer::TooLow);
        match below.cmp(&above) {
            Ordering::Greater => Answer::TooHigh,
            Ordering::Less => Answer::TooLow,
            Ordering::Equal if below == 0 => Answer::Correct,
            Ordering::Equal if keeps_bottom() => Answer::TooHigh,
            Ordering::Equal => Answer::TooLow,
        }
    }

    /// The examiner's answer. It does not say "correct" while a number is left on the side of its
    /// aim, even if the guess is the aim itself, because such a hit would be luck.
    fn examine(&self, guess: i64, aim: i64) -> Answer {
        let aim_is_below = aim < guess;
        if !self.is_good_guess(guess) {
            return self.least_helpful(guess, || aim_is_below);
        }
        let towards_aim = if aim_is_below {
            Answer::TooHigh
        } else {
            Answer::TooLow
        };
        if self.left_by(guess, towards_aim) == 0 {
            Answer::Correct
        } else {
            towards_aim
        }
    }

    /// Whether `guess` is at the middle, and leaves enough of the ideal count for either side.
    fn is_good_guess(&self, guess: i64) -> bool {
        let below = self.left_by(guess, Answer::TooHigh);
        let above = self.left_by(guess, Answer::TooLow);
        let turns_left = self.range.ideal_turns().saturating_sub(self.turn_count + 1);
        let searchable = (1 << turns_left) - 1;
        self.open.contains(guess)
            && below.abs_diff(above) <= MIDDLE_TOLERANCE
            && below.max(above) <= searchable
    }

    /// How many numbers would still be open after `answer`.
    fn left_by(&self, guess: i64, answer: Answer) -> u128 {
        self.open.narrowed(guess, answer).map_or(0, Range::size)
    }
}
