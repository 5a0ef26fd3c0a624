//! The teacher's tools. They take in a roster, and give out login codes, gradebooks and histories.
//!
//! An import has three steps. `roster` reads the file, `matching` compares it with the class, and
//! `enrol` reports what changes. A spreadsheet's own file is first turned into text by `workbook`.
//! `gradebook` and `history` write out what the database holds.
//!
//! There is no SQL here and no parsing of flags, so the command line and the board can share these
//! tools.

pub(crate) mod enrol;
mod gaps;
pub(crate) mod gradebook;
pub(crate) mod history;
mod identity;
mod index;
mod lookup;
mod matching;
pub(crate) mod roster;
pub(crate) mod sheet;
mod window;
pub(crate) mod workbook;

use std::fmt::Display;

pub(crate) use lookup::find;
pub(crate) use window::own_zone_name;

/// Excel reads a CSV file as UTF-8 only if it starts with these bytes.
pub(crate) const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();
const MAX_LISTED: usize = 20;

/// Writes a time, given in milliseconds since 1970, in the format of RFC 3339 and in UTC.
pub(crate) fn timestamp(millis: i64) -> String {
    let seconds = millis.div_euclid(1000);
    jiff::Timestamp::from_second(seconds)
        .unwrap_or_default()
        .to_string()
}

/// The first few items with commas between them, and a count of the rest.
fn listing(items: impl IntoIterator<Item: Display>) -> String {
    let mut items = items.into_iter();
    let first: Vec<String> = items
        .by_ref()
        .take(MAX_LISTED)
        .map(|item| item.to_string())
        .collect();
    match items.count() {
        0 => first.join(", "),
        more => format!("{} and {more} more", first.join(", ")),
    }
}
