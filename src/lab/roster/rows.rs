//! Cuts the text of a roster into rows of cells.
//!
//! The `csv` crate does the cutting. This file adds two things. Each row gets its true line number,
//! so that an error can point to it. Each row also has a limit on its size, because one quotation
//! mark that is never closed would make the rest of the file a single cell.

use std::io::{Read, Take};

use anyhow::{Result, ensure};
use csv::{Reader, ReaderBuilder, StringRecord};

pub(crate) const MAX_COLUMNS: usize = 16_384;
const MAX_ROW_BYTES: u64 = 1024 * 1024;
pub(super) const UNCLOSED_QUOTE: &str =
    "a quotation mark opens here and swallows the next row; close it";

pub(super) struct Row {
    /// The line on which the row starts, counted from 1.
    pub(super) line: usize,
    pub(super) cells: StringRecord,
}

impl Row {
    /// The cell without the spaces around it. It is empty if the row is too short to have it.
    pub(super) fn cell(&self, column: usize) -> &str {
        self.cells.get(column).unwrap_or_default().trim()
    }

    /// The cells that are not empty, without the spaces around them.
    pub(super) fn filled(&self) -> impl Iterator<Item = &str> {
        self.cells
            .iter()
            .map(str::trim)
            .filter(|cell| !cell.is_empty())
    }
}

/// An iterator over the rows that hold anything.
pub(super) struct Rows<'a> {
    text: &'a str,
    /// The limit of the `Take` is set afresh before each row.
    reader: Reader<Take<&'a [u8]>>,
}

impl<'a> Rows<'a> {
    pub(super) fn new(text: &'a str, separator: u8) -> Self {
        let reader = ReaderBuilder::new()
            .delimiter(separator)
            .has_headers(false)
            .flexible(true)
            .from_reader(text.as_bytes().take(0));
        Self { text, reader }
    }

    fn read_filled_row(&mut self) -> Result<Option<Row>> {
        while let Some(row) = self.read_row()? {
            if row.filled().next().is_some() {
                return Ok(Some(row));
            }
        }
        Ok(None)
    }

    fn read_row(&mut self) -> Result<Option<Row>> {
        // The reader skips empty lines, but gives a row the position from before it skipped them.
        // So they are counted here.
        let start = self.reader.position();
        let rest = &self.text.as_bytes()[start.byte() as usize..];
        let empty_lines = rest.iter().take_while(|&&byte| byte == b'\n').count();
        let line = start.line() as usize + empty_lines;

        self.reader
            .get_mut()
            .set_limit(MAX_ROW_BYTES + empty_lines as u64);
        let mut cells = StringRecord::new();
        // The text is valid UTF-8, so the read can fail only if the limit cuts a character in two.
        // The check below reports that.
        let has_row = self.reader.read_record(&mut cells).unwrap_or(true);
        let reached_limit = self.reader.get_ref().limit() == 0;
        ensure!(
            !reached_limit && cells.len() <= MAX_COLUMNS,
            "row {line}: it is over 1 MiB or {MAX_COLUMNS} columns; shorten it"
        );
        ensure!(
            are_quotes_closed(&cells, rest),
            "row {line}: {UNCLOSED_QUOTE}"
        );
        Ok(has_row.then_some(Row { line, cells }))
    }
}

/// Whether each cell that has a line break stands properly quoted in `source`. The reader forgives
/// a quotation mark that is never closed, and reads on to the next one or to the end of the file.
fn are_quotes_closed(cells: &StringRecord, mut source: &[u8]) -> bool {
    for cell in cells.iter().filter(|cell| cell.contains('\n')) {
        let quoted = format!("\"{}\"", cell.replace('"', "\"\""));
        match memchr::memmem::find(source, quoted.as_bytes()) {
            Some(start) => source = &source[start + quoted.len()..],
            None => return false,
        }
    }
    true
}

impl Iterator for Rows<'_> {
    type Item = Result<Row>;

    fn next(&mut self) -> Option<Self::Item> {
        self.read_filled_row().transpose()
    }
}
