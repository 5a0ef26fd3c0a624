//! Writes CSV in which no cell can act as a formula.

use std::borrow::Cow;
use std::io::{self, Write};

const FORMULA_STARTS: [char; 4] = ['=', '+', '-', '@'];

pub(super) struct Sheet<W: Write>(csv::Writer<W>);

impl<W: Write> Sheet<W> {
    pub(super) fn new(output: W) -> Self {
        Self(csv::Writer::from_writer(output))
    }

    pub(super) fn row(&mut self, cells: &[&str]) -> io::Result<()> {
        for cell in cells {
            self.0.write_field(&*defuse(cell)).map_err(io_error)?;
        }
        self.0.write_record(None::<&[u8]>).map_err(io_error)
    }

    pub(super) fn finish(mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// Puts an apostrophe before a formula. In some countries Excel starts a cell at each semicolon.
pub(super) fn defuse(cell: &str) -> Cow<'_, str> {
    if !cell.contains(FORMULA_STARTS) {
        return cell.into();
    }
    let defuse_part = |part: &str| {
        let is_formula = part
            .trim_start_matches([' ', '"'])
            .starts_with(FORMULA_STARTS);
        format!("{}{part}", if is_formula { "'" } else { "" })
    };
    cell.split_inclusive(';').map(defuse_part).collect()
}

/// The crate's own conversion hides the kind, by which a closed pipe is known.
fn io_error(error: csv::Error) -> io::Error {
    match error.kind() {
        csv::ErrorKind::Io(cause) => io::Error::new(cause.kind(), error),
        _ => error.into(),
    }
}
