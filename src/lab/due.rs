//! A deadline, as a teacher types it.

use anyhow::{Context, Result};
use jiff::civil::{Date, DateTime, Time};
use jiff::tz::TimeZone;
use jiff::{Timestamp, Zoned};

pub(crate) fn parse(text: &str) -> Result<Zoned> {
    let text = text.trim();
    if let Ok(moment) = text.parse::<Timestamp>() {
        return Ok(moment.to_zoned(TimeZone::system()));
    }
    let local = if text.contains([' ', 'T', 't']) {
        text.parse::<DateTime>()
    } else {
        text.parse::<Date>().map(|day| day.to_datetime(Time::MAX))
    };
    let local = local.ok().with_context(|| {
        format!("{text:?} is not a deadline such as 2027-02-01, 2027-02-01 23:59 or 2027-02-01T23:59:00-05:00")
    })?;
    let zoned =
        TimeZone::try_system().and_then(|zone| zone.to_ambiguous_zoned(local).unambiguous());
    zoned
        .with_context(|| format!("{text:?} is not one moment here; add its offset, such as -05:00"))
}

pub(crate) fn describe(due: &Zoned) -> String {
    let (local, utc) = (
        due.strftime("%A %F %T %:z"),
        super::timestamp(due.timestamp().as_millisecond()),
    );
    format!("Counting attempts that began by {local}, which is {utc}.")
}
