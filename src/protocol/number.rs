//! Reads a whole number that must be within a range.
//!
//! Both a reply to a prompt and an argument of a command can be a number. They share this code, so
//! that the same slip gets the same error in both places.

use std::num::IntErrorKind;

use super::Error;
use crate::game::Range;

pub(super) fn parse(text: &str, range: Range) -> Result<i64, Error> {
    match text.parse::<i64>() {
        Ok(number) => within(number, range),
        Err(error) => match error.kind() {
            // Digits that do not fit in 64 bits are still a number, but one outside the range.
            IntErrorKind::PosOverflow | IntErrorKind::NegOverflow => Err(Error::OutOfRange(range)),
            _ => Err(Error::NotANumber(range)),
        },
    }
}

/// Returns `number` if it is in `range`, or else the error that tells the player the range.
pub(crate) fn within(number: i64, range: Range) -> Result<i64, Error> {
    if range.contains(number) {
        Ok(number)
    } else {
        Err(Error::OutOfRange(range))
    }
}
