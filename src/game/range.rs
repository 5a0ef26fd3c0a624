//! A set of consecutive numbers, with arithmetic that holds at both ends of `i64`.

use super::Answer;

/// The numbers from `min` to `max`, both included. It is never empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Range {
    min: i64,
    max: i64,
}

impl Default for Range {
    fn default() -> Self {
        Self::of(1, 100)
    }
}

impl Range {
    pub(crate) const WHOLE: Self = Self::of(i64::MIN, i64::MAX);

    /// `None` if `min` is above `max`.
    pub fn new(min: i64, max: i64) -> Option<Self> {
        (min <= max).then_some(Self { min, max })
    }

    /// For bounds that are in order by construction.
    pub(crate) const fn of(min: i64, max: i64) -> Self {
        assert!(min <= max);
        Self { min, max }
    }

    /// The lowest number.
    pub fn min(self) -> i64 {
        self.min
    }

    /// The highest number.
    pub fn max(self) -> i64 {
        self.max
    }

    /// Whether `number` is in the range.
    pub fn contains(self, number: i64) -> bool {
        (self.min..=self.max).contains(&number)
    }

    /// The middle number, or the lower of the two.
    pub fn midpoint(self) -> i64 {
        self.nth((self.size() - 1) / 2)
    }

    /// The numbers of which `answer` to `guess` is true, or `None` if there are none.
    pub fn narrowed(self, guess: i64, answer: Answer) -> Option<Self> {
        match answer {
            Answer::TooHigh => Self::new(self.min, self.max.min(guess.checked_sub(1)?)),
            Answer::TooLow => Self::new(self.min.max(guess.checked_add(1)?), self.max),
            Answer::Correct => self.contains(guess).then_some(Self::of(guess, guess)),
        }
    }

    /// The most turns that bisection can take, the last, correct guess included.
    pub fn ideal_turns(self) -> u32 {
        self.size().ilog2() + 1
    }

    pub(crate) fn size(self) -> u128 {
        u128::from(self.max.abs_diff(self.min)) + 1
    }

    /// The number `offset` above the lowest, or the highest if that is past it.
    pub(crate) fn nth(self, offset: u128) -> i64 {
        self.min
            .wrapping_add_unsigned(offset.min(self.size() - 1) as u64)
    }
}
