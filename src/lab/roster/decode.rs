//! Turns the bytes of a roster into text in which every line ends with `\n`.
//!
//! This is the first step in reading a roster. It never guesses the encoding, because a wrong guess
//! would misspell names and nobody would be told. The error shows the teacher how the row would
//! read in Windows-1252, which Excel often uses.

use anyhow::{Result, bail, ensure};
use encoding_rs::{Encoding, WINDOWS_1252};

use super::cells::quote;

/// This much of the start of a file is looked at to tell whether it is a web page.
const INSPECTED_BYTES: usize = 4096;
const WEB_PAGE_TAGS: [&str; 4] = ["<!doctype", "<html", "<table", "<?xml"];

/// Some systems export a web page and name it `.xls`, because Excel opens it all the same.
pub(super) fn refuse_web_page(bytes: &[u8]) -> Result<()> {
    let (start, _, _) = WINDOWS_1252.decode(&bytes[..bytes.len().min(INSPECTED_BYTES)]);
    let start = start.trim_start().to_lowercase();
    let has_tag = WEB_PAGE_TAGS.iter().any(|tag| start.contains(tag));
    ensure!(
        !(start.starts_with('<') && has_tag),
        "it is a web page or XML, whatever its name says; open it in a spreadsheet, check that the \
         IDs still have their zeros, save it as CSV and import that"
    );
    Ok(())
}

/// A byte-order mark at the start of `bytes` overrules `encoding`.
pub(super) fn decode(bytes: &[u8], encoding: &'static Encoding) -> Result<String> {
    let (text, encoding, _had_errors) = encoding.decode(bytes);
    // The decoder puts the replacement character in place of bytes that it cannot read. A NUL is
    // valid, but it is a sign of UTF-16 or of a file that is not text.
    let Some(bad_offset) = text.find([char::REPLACEMENT_CHARACTER, '\0']) else {
        return Ok(text.replace("\r\n", "\n").replace('\r', "\n"));
    };
    let line_end = if text.contains('\n') { b'\n' } else { b'\r' };
    let is_line_end = |byte: &u8| *byte == line_end;
    let lines_before = text[..bad_offset].bytes().filter(is_line_end).count();
    let bad_line = bytes
        .split(is_line_end)
        .nth(lines_before)
        .unwrap_or_default();
    let (as_windows_1252, _, _) = WINDOWS_1252.decode(bad_line);
    bail!(
        "row {}: it is not {} text; save the file as \"CSV UTF-8\", or name its encoding with \
         --encoding, such as windows-1250, windows-1251 or gbk. Use --encoding windows-1252 only if this is spelled right: {}",
        lines_before + 1,
        encoding.name(),
        quote(as_windows_1252.trim())
    )
}
