//! Writes CSV in which no cell can act as a formula.
//!
//! A spreadsheet runs a cell that starts with `=`, and names and IDs are text from other people.
//! All of guessd's CSV files are written through `Sheet`, so that no cell is missed.

use std::borrow::Cow;
use std::io::{self, Write};

const FORMULA_STARTS: [char; 4] = ['=', '+', '-', '@'];

pub(crate) struct Sheet<W: Write> {
    writer: csv::Writer<W>,
}

impl<W: Write> Sheet<W> {
    pub(crate) fn new(output: W) -> Self {
        Self {
            writer: csv::Writer::from_writer(output),
        }
    }

    pub(crate) fn row(&mut self, cells: &[&str]) -> io::Result<()> {
        for cell in cells {
            self.writer.write_field(&*defuse(cell)).map_err(io_error)?;
        }
        // A record with no more fields ends the row.
        self.writer.write_record(None::<&[u8]>).map_err(io_error)
    }

    pub(crate) fn finish(mut self) -> io::Result<()> {
        self.writer.flush()
    }
}

/// Puts an apostrophe before a formula, so that a spreadsheet shows it as text.
pub(super) fn defuse(cell: &str) -> Cow<'_, str> {
    if !cell.contains(FORMULA_STARTS) {
        return cell.into();
    }
    let mut defused = String::new();
    // In some countries Excel starts a new cell at each semicolon, so every part is checked.
    for part in cell.split_inclusive(';') {
        let start = part.trim_start_matches([' ', '"']);
        if start.starts_with(FORMULA_STARTS) {
            defused.push('\'');
        }
        defused.push_str(part);
    }
    defused.into()
}

/// Converts an error and keeps its kind. The `csv` crate's own conversion hides the kind, which the
/// caller needs in order to recognise a closed pipe.
fn io_error(error: csv::Error) -> io::Error {
    match error.kind() {
        csv::ErrorKind::Io(cause) => io::Error::new(cause.kind(), error),
        _ => error.into(),
    }
}
