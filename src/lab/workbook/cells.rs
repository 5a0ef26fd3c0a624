//! Writes the value of a cell as text, as nearly as a roster needs to how a spreadsheet shows it.
//!
//! What matters is the IDs. A spreadsheet often stores an ID as a number, and no ID may be changed
//! on the way. Nor may a date come out as a number that looks like an ID.

use anyhow::Result;
use calamine::{Data, ExcelDateTime};

use super::padding;

/// A spreadsheet keeps 15 digits of a number, so a number this large has lost some.
const ROUNDED_FROM: f64 = 1e15;

/// `number_format` is the cell's format, such as `0000000`. It is empty if it is not known.
pub(super) fn text(value: &Data, number_format: &str) -> Result<String> {
    Ok(match value {
        // The roster's reader refuses an ID in this form.
        Data::Float(number) if *number >= ROUNDED_FROM => format!("{number:E}").replace('E', "E+"),
        Data::Float(_) | Data::Int(_) => {
            let digits = padding::digits_shown(number_format)?;
            format!("{:0>digits$}", value.to_string())
        }
        Data::DateTime(time) => date_or_time(time),
        // A line break would put the rows below it on the wrong lines.
        _ => value.to_string().replace(['\r', '\n'], " "),
    })
}

/// A section may be named after its day or its hour, so neither is left out.
fn date_or_time(time: &ExcelDateTime) -> String {
    let (year, month, day, hour, minute, ..) = time.to_ymd_hms_milli();
    let date = format!("{year}-{month:02}-{day:02}");
    let clock = format!("{hour:02}:{minute:02}");
    // A spreadsheet counts in days, so a time of day alone is less than 1.
    let days = time.as_f64();
    if days < 1.0 {
        clock
    } else if days.fract() == 0.0 {
        date
    } else {
        format!("{date} {clock}")
    }
}
