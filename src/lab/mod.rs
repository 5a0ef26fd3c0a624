//! The teacher's tools: a roster in, and codes, gradebooks and histories out.

pub(crate) mod enrol;
pub(crate) mod gradebook;
pub(crate) mod history;
mod matching;
pub(crate) mod roster;
mod sheet;

use std::time::{Duration, UNIX_EPOCH};

/// Unix milliseconds as RFC 3339, in UTC.
pub(crate) fn timestamp(millis: i64) -> String {
    humantime::format_rfc3339_seconds(UNIX_EPOCH + Duration::from_millis(millis.unsigned_abs()))
        .to_string()
}
