//! Keeps an ID from losing zeros that only its cell's format shows.
//!
//! With the format `0000000`, the number 12345 is shown as the ID `0012345`. calamine gives the
//! formats of an `.xlsx`, so there the zeros are put back. It does not give those of an `.xls` or
//! an `.ods`. Such a workbook is refused if it defines a format of this kind, since its CSV would
//! have the zeros.

use anyhow::{Error, Result, anyhow};
use memchr::memmem;

use super::SAVE_AS_CSV;

/// Excel allows no longer format.
const MAX_FORMAT_CHARS: usize = 255;
/// In an `.ods`, this is followed by the least number of digits to show.
const ODS_DIGITS: &[u8] = b"number:min-integer-digits=\"";
/// In an `.xls`, a format's record starts with these two bytes.
const XLS_RECORD: &[u8] = b"\x1e\x04";
/// The format's text is this far into the record, after two lengths, a number and a flag.
const XLS_TEXT_OFFSET: usize = 9;
/// The text `00`, with one byte for each character and with two.
const XLS_ZEROS: [&[u8]; 2] = [b"00", b"0\x000\x00"];

/// The least number of digits that a format of an `.xlsx` shows.
pub(super) fn digits_shown(format: &str) -> Result<usize> {
    let only_zeros = format.bytes().all(|byte| byte == b'0');
    if only_zeros && format.len() <= MAX_FORMAT_CHARS {
        return Ok(format.len());
    }
    // These formats, such as `000-00-0000` and `"B"00000`, add more than zeros.
    let before_point = format.split('.').next().unwrap_or_default();
    if before_point.starts_with("00") || before_point.ends_with("00") {
        return Err(refusal());
    }
    Ok(0)
}

/// `part` is one of the files in the workbook.
pub(super) fn check_ods(part: &[u8]) -> Result<()> {
    for start in memmem::find_iter(part, ODS_DIGITS) {
        let digits = &part[start + ODS_DIGITS.len()..];
        if !digits.starts_with(b"0\"") && !digits.starts_with(b"1\"") {
            return Err(refusal());
        }
    }
    Ok(())
}

pub(super) fn check_xls(bytes: &[u8]) -> Result<()> {
    for start in memmem::find_iter(bytes, XLS_RECORD) {
        let text = bytes.get(start + XLS_TEXT_OFFSET..).unwrap_or_default();
        if XLS_ZEROS.iter().any(|zeros| text.starts_with(zeros)) {
            return Err(refusal());
        }
    }
    Ok(())
}

fn refusal() -> Error {
    anyhow!("it shows numbers with zeros in front, which an ID would lose here; {SAVE_AS_CSV}")
}
