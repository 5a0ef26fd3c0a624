//! Reads the deadline that a teacher gives to the gradebook.
//!
//! A deadline without an offset is in the computer's own time zone, which on a server may not be
//! the teacher's. So the gradebook also says how it understood the deadline.

use anyhow::{Context, Result};
use jiff::civil::{Date, DateTime, Time};
use jiff::tz::TimeZone;
use jiff::{Timestamp, Zoned};

const EXAMPLES: &str = "2027-02-01, 2027-02-01 23:59 or 2027-02-01T23:59:00-05:00";

pub(crate) fn parse(text: &str) -> Result<Zoned> {
    let text = text.trim();
    if let Ok(moment) = text.parse::<Timestamp>() {
        return Ok(moment.to_zoned(TimeZone::system()));
    }
    let local = parse_local(text)
        .with_context(|| format!("{text:?} is not a deadline such as {EXAMPLES}"))?;
    // On the nights when the clocks change, a local time may happen twice or not at all.
    let zoned =
        TimeZone::try_system().and_then(|zone| zone.to_ambiguous_zoned(local).unambiguous());
    zoned
        .with_context(|| format!("{text:?} is not one moment here; add its offset, such as -05:00"))
}

/// Reads a date and time with no offset. A date alone means the end of that day.
fn parse_local(text: &str) -> Option<DateTime> {
    let has_time = text.contains([' ', 'T', 't']);
    if has_time {
        text.parse().ok()
    } else {
        let day: Date = text.parse().ok()?;
        Some(day.to_datetime(Time::MAX))
    }
}

/// The note that tells the teacher how the deadline was understood.
pub(crate) fn describe(due: &Zoned) -> String {
    let local = due.strftime("%A %F %T %:z");
    let utc = super::timestamp(due.timestamp().as_millisecond());
    format!("Counting attempts that began by {local}, which is {utc}.")
}
