//! Reads the two times between which an attempt must have begun in order to count.
//!
//! A teacher means a stretch of time, such as a day or a minute, and not one instant. The window
//! opens when the first stretch starts, and closes when the second one ends.
//!
//! A time with no zone is in the computer's own zone, which on a server may not be the teacher's.
//! So the gradebook always names the zone that it used.

use std::ops::RangeInclusive;

use anyhow::{Context, Result, ensure};
use jiff::fmt::temporal::{Pieces, PiecesOffset};
use jiff::tz::{Offset, OffsetConflict, TimeZone};
use jiff::{SignedDuration, Zoned};

const EXAMPLES: &str = "2027-02-01, 2027-02-01 09:00, 2027-02-01 23:59[America/Chicago] or \
                        2027-02-01T23:59:00-05:00";
/// A time of day has seconds if it has more digits than `23:59` has.
const DIGITS_WITHOUT_SECONDS: usize = 4;
/// The database stores times to this precision.
const MILLISECOND: SignedDuration = SignedDuration::from_millis(1);

/// An end that is `None` is open.
pub(super) struct Window {
    from: Option<Zoned>,
    due: Option<Zoned>,
}

/// The first and the last moment of a day or of a minute. With seconds, the two are the same.
struct Stretch {
    first: Zoned,
    last: Zoned,
    source_of_zone: ZoneSource,
}

#[derive(Clone, Copy, PartialEq)]
enum ZoneSource {
    Brackets,
    Offset,
    Computer,
}

impl Window {
    pub(super) fn parse(from: Option<&str>, due: Option<&str>) -> Result<Self> {
        let from = from.map(Stretch::parse).transpose()?;
        let due = due.map(Stretch::parse).transpose()?;
        if let (Some(from), Some(due)) = (&from, &due) {
            ensure!(
                !from.lacks_zone_of(due) && !due.lacks_zone_of(from),
                "only one of the two times has a zone in brackets; give the other its zone too"
            );
        }
        let window = Self {
            from: from.map(|stretch| stretch.first),
            due: due.map(|stretch| stretch.last),
        };
        ensure!(
            !window.millis().is_empty(),
            "the start is after the deadline, so no attempt could count"
        );
        Ok(window)
    }

    pub(super) fn is_open_at_both_ends(&self) -> bool {
        self.from.is_none() && self.due.is_none()
    }

    /// The window in Unix milliseconds.
    pub(super) fn millis(&self) -> RangeInclusive<i64> {
        let first = self.from.as_ref().map_or(i64::MIN, millis);
        let last = self.due.as_ref().map_or(i64::MAX, millis);
        first..=last
    }

    /// The notes that tell the teacher how each time was understood.
    pub(super) fn describe(&self) -> Vec<String> {
        let mut notes = Vec::new();
        for (relation, end) in [("at or after", &self.from), ("by", &self.due)] {
            if let Some(time) = end {
                let local = time.strftime("%A %F %T %:z");
                let zone = zone_name(time);
                let utc = super::timestamp(millis(time));
                notes.push(format!(
                    "Counting attempts that began {relation} {local} in the time zone {zone}, \
                     which is {utc}."
                ));
            }
        }
        notes
    }
}

impl Stretch {
    fn parse(text: &str) -> Result<Self> {
        // People put a space before the zone, which the standard does not allow.
        let text = text.trim().replace(" [", "[");
        let pieces = Pieces::parse(&text)
            .ok()
            .with_context(|| format!("{text:?} is not a time such as {EXAMPLES}"))?;
        let (zone, source_of_zone) =
            zone_of(&pieces).with_context(|| format!("{text:?} cannot be used"))?;

        let Some(time) = pieces.time() else {
            // Where the clocks go back at midnight, 23:59 happens twice. The start of the next day
            // is always one moment, so the end of this day is worked out from that.
            let next_day = pieces.date().tomorrow()?.to_zoned(zone.clone())?;
            return Ok(Self {
                first: pieces.date().to_zoned(zone)?,
                last: next_day.checked_sub(MILLISECOND)?,
                source_of_zone,
            });
        };

        let local = pieces.date().to_datetime(time);
        let candidates = match pieces.offset() {
            None => zone.into_ambiguous_zoned(local),
            Some(PiecesOffset::Zulu) => {
                OffsetConflict::AlwaysOffset.resolve(local, Offset::UTC, zone)?
            }
            Some(offset) => OffsetConflict::Reject
                .resolve(local, offset.to_numeric_offset(), zone)
                .ok()
                .with_context(|| format!("{text:?} has an offset that its zone does not"))?,
        };
        let first = candidates.unambiguous().ok().with_context(|| {
            format!(
                "{text:?} happens twice or never, because the clocks change; add its offset, such \
                 as -05:00"
            )
        })?;
        let last = if has_seconds(&text) {
            first.clone()
        } else {
            first.checked_add(SignedDuration::from_mins(1) - MILLISECOND)?
        };
        Ok(Self {
            first,
            last,
            source_of_zone,
        })
    }

    /// Whether the teacher seems to have forgotten here the zone that they gave for `other`.
    fn lacks_zone_of(&self, other: &Self) -> bool {
        if self.source_of_zone != ZoneSource::Computer {
            return false;
        }
        // Whether the clocks in the zone of `place` show another time of day at `moment`.
        let clocks_differ = |place: &Zoned, moment: &Zoned| {
            place.time_zone().to_offset(moment.timestamp()) != moment.offset()
        };
        match other.source_of_zone {
            ZoneSource::Computer => false,
            ZoneSource::Brackets => clocks_differ(&other.first, &self.first),
            // The computer's own offset is no other zone. It is needed when the clocks change.
            ZoneSource::Offset => clocks_differ(&self.first, &other.first),
        }
    }
}

/// The zone in brackets, or else the offset, or else the computer's own zone.
fn zone_of(pieces: &Pieces<'_>) -> Result<(TimeZone, ZoneSource)> {
    let in_brackets = pieces
        .to_time_zone()
        .ok()
        .context("its time zone is unknown; give one such as [America/Chicago]")?;
    if let Some(zone) = in_brackets {
        return Ok((zone, ZoneSource::Brackets));
    }
    if let Some(offset) = pieces.to_numeric_offset() {
        return Ok((offset.to_time_zone(), ZoneSource::Offset));
    }
    let own = TimeZone::try_system().ok().context(
        "this computer's time zone is unknown; set TZ to a zone such as America/Chicago, or put \
         one in brackets after the time",
    )?;
    Ok((own, ZoneSource::Computer))
}

/// jiff reads `23:59` and `23:59:00` as the same time, so the text has to be looked at.
fn has_seconds(text: &str) -> bool {
    let (_date, time) = text.split_once([' ', 'T', 't']).unwrap_or_default();
    let digits = time
        .chars()
        .filter(|&character| character != ':')
        .take_while(char::is_ascii_digit)
        .count();
    digits > DIGITS_WITHOUT_SECONDS
}

fn millis(time: &Zoned) -> i64 {
    time.timestamp().as_millisecond()
}

/// A name such as `America/Chicago`. A zone that has none is named by its offset.
fn zone_name(time: &Zoned) -> String {
    match time.time_zone().iana_name() {
        Some(name) => name.to_owned(),
        None => time.strftime("UTC%:z").to_string(),
    }
}

/// The name of the zone that is used for a time that gives none.
pub(crate) fn own_zone_name() -> String {
    zone_name(&Zoned::now())
}
