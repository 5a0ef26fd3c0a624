//! A set of consecutive numbers, such as 1 to 100.
//!
//! Every game narrows a range until one number is left. A player may choose any bounds that fit in
//! an `i64`, where even `max - min` can overflow. So the arithmetic is written once, here, in a way
//! that is correct at both ends of `i64`.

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
    /// Every number that an `i64` can hold.
    pub(crate) const WHOLE: Self = Self::of(i64::MIN, i64::MAX);

    /// Makes a range, or returns `None` if `min` is above `max`.
    pub fn new(min: i64, max: i64) -> Option<Self> {
        (min <= max).then_some(Self { min, max })
    }

    /// Makes a range from bounds that are known to be in order. It panics if they are not.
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

    /// The middle number. If there are two, this is the lower one.
    pub fn midpoint(self) -> i64 {
        self.nth((self.size() - 1) / 2)
    }

    /// The numbers of which `answer` to `guess` is true, or `None` if there are none.
    pub fn narrowed(self, guess: i64, answer: Answer) -> Option<Self> {
        match answer {
            Answer::TooHigh => {
                let below_guess = guess.checked_sub(1)?;
                Self::new(self.min, self.max.min(below_guess))
            }
            Answer::TooLow => {
                let above_guess = guess.checked_add(1)?;
                Self::new(self.min.max(above_guess), self.max)
            }
            Answer::Correct => self.contains(guess).then_some(Self::of(guess, guess)),
        }
    }

    /// The most turns that bisection can take, counting the final, correct guess.
    pub fn ideal_turns(self) -> u32 {
        self.size().ilog2() + 1
    }

    /// How many numbers the range holds. The largest range has 2^64, which is too many for a `u64`.
    pub(crate) fn size(self) -> u128 {
        u128::from(self.max.abs_diff(self.min)) + 1
    }

    /// The number that is `offset` above the lowest. An offset that is too large gives the highest.
    pub(crate) fn nth(self, offset: u128) -> i64 {
        let offset = offset.min(self.size() - 1);
        self.min.wrapping_add_unsigned(offset as u64)
    }
}
