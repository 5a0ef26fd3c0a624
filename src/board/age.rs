//! How long ago something happened, in words.
//!
//! The parts of a page show times in this way. The server works the age out, so it does not depend
//! on the browser's clock or time zone.

use crate::store;

const MILLIS_IN_MINUTE: i64 = 60_000;
const MINUTES_IN_HOUR: i64 = 60;
const MINUTES_IN_DAY: i64 = 24 * MINUTES_IN_HOUR;

/// Describes a time in Unix milliseconds, for example as `5 min ago`.
pub(super) fn age(time: i64) -> String {
    let minutes = (store::now() - time) / MILLIS_IN_MINUTE;
    match minutes {
        ..1 => "just now".into(),
        1..MINUTES_IN_HOUR => format!("{minutes} min ago"),
        MINUTES_IN_HOUR..MINUTES_IN_DAY => format!("{} h ago", minutes / MINUTES_IN_HOUR),
        MINUTES_IN_DAY.. => format!("{} d ago", minutes / MINUTES_IN_DAY),
    }
}
