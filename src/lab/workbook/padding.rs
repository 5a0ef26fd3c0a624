//! Keeps an ID from losing zeros that only its cell's format shows.
//!
//! With the format `0000000`, the number 12345 is shown as the ID `0012345`. In an `.xlsx`,
//! calamine gives each cell's format, so the zeros are put back. In an `.xls` or an `.ods` it does
//! not. Such a workbook is searched for a format of this kind and is refused if it has one, since
//! its CSV would have the zeros.

use anyhow::{Error, Result, anyhow};
use memchr::memmem;

use super::SAVE_AS_CSV;

/// Excel allows no longer format.
const MAX_FORMAT_CHARS: usize = 255;
/// In an `.ods`, this is followed by the least number of digits to show.
const ODS_DIGITS: &[u8] = b"number:min-integer-digits=\"";
/// In an `.xls`, a format's record starts with these two bytes.
const XLS_RECORD: &[u8] = b"\x1e\x04";
/// The bytes of such a record that come after its size and before its text.
const XLS_FIELD_BYTES: usize = 5;

/// The least number of digits that Excel shows with `format`. It is an error if the format changes
/// an ID in some other way, as `000-00-0000` and `"B"0` do.
pub(super) fn digits_shown(format: &str) -> Result<usize> {
    // Only the first part is for positive numbers. It may start with a colour or a language in
    // brackets, and what follows its point is for fractions.
    let positive = format.split(';').next().unwrap_or_default();
    let after_brackets = positive.rsplit(']').next().unwrap_or_default();
    let whole = after_brackets.split(['.', 'E']).next().unwrap_or_default();

    let zeros = whole.trim_start_matches('#');
    if zeros.bytes().all(|byte| byte == b'0') {
        return Ok(zeros.len().min(MAX_FORMAT_CHARS));
    }
    // A comma shows an amount, such as a price. With no place for a digit, it is a date or a word.
    let may_be_of_id = !whole.contains(',') && whole.contains(['0', '#']);
    let adds_zeros = whole.matches('0').count() > 1 || whole.contains("0#");
    let adds_prefix = whole
        .strip_prefix(['"', '\\'])
        .is_some_and(|text| text.starts_with(char::is_alphanumeric));
    if may_be_of_id && (adds_zeros || adds_prefix) {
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
        if let Some(format) = read_xls_format(&bytes[start + XLS_RECORD.len()..])
            && digits_shown(&format)? > 1
        {
            return Err(refusal());
        }
    }
    Ok(())
}

/// A record has its size, the format's number, the length of its text, whether each character
/// takes two bytes, and then the text. Other data can look like the start of a record, so this
/// returns `None` unless the size and the length agree.
fn read_xls_format(record: &[u8]) -> Option<String> {
    let &[
        size_low,
        size_high,
        _,
        _,
        length,
        0,
        is_wide @ (0 | 1),
        ref rest @ ..,
    ] = record
    else {
        return None;
    };
    let size = usize::from(u16::from_le_bytes([size_low, size_high]));
    let character_bytes = 1 + usize::from(is_wide);
    let text = rest.get(..usize::from(length) * character_bytes)?;
    // Only ASCII matters in a format, and that is in the first byte of each character.
    let characters = text
        .iter()
        .step_by(character_bytes)
        .copied()
        .map(char::from);
    (size == XLS_FIELD_BYTES + text.len()).then(|| characters.collect())
}

fn refusal() -> Error {
    anyhow!(
        "it shows numbers with zeros in front or with letters, which an ID would lose here; \
         {SAVE_AS_CSV}"
    )
}

#[test]
fn a_format_gives_its_zeros_or_is_refused_if_it_changes_an_id_in_another_way() {
    for (format, digits) in [
        ("General", Some(0)),
        ("0.00", Some(1)),
        ("0.00E+00", Some(1)),
        ("\"CHF\" #,##0;[Red]-#,##0", Some(0)),
        ("yyyy\\-mm\\-dd", Some(0)),
        ("[$-409]#0000000", Some(7)),
        ("000-00-0000", None),
        ("\"00\"#", None),
        ("\\0#", None),
        ("\"B\"0", None),
    ] {
        assert_eq!(digits_shown(format).ok(), digits, "{format}");
    }
    // In the name `О.` and the text after it, the first letter has the bytes of `XLS_RECORD`.
    assert!(check_xls(b"\x1e\x04.\x00\x06\x00\x0021\x30\x30").is_ok());
}
