//! Reads a roster, which is a teacher's list of students, in the forms in which teachers save one.
//!
//! `decode` turns the bytes into text, and `header` looks for a row of column titles. A file that
//! has one is read by `table`, and a file that has none by `list`. Last, `notes` checks that no
//! title or total was taken for a student.
//!
//! A wrong guess would enrol the wrong people. So if the reader cannot tell what the file means, it
//! stops, and names the row, the cause and the cure.

mod above;
mod cells;
mod columns;
mod decode;
mod header;
mod list;
mod notes;
mod rows;
mod status;
mod table;
mod table_row;
mod titles;

use std::collections::BTreeSet;

use anyhow::{Result, ensure};
use encoding_rs::{Encoding, UTF_8};

use crate::store::lab::Student;
pub(super) use cells::quote;
use header::Header;
pub(super) use rows::MAX_COLUMNS;

pub(crate) const MAX_FILE_MIB: u64 = 64;
pub(crate) const MAX_FILE_BYTES: u64 = MAX_FILE_MIB * 1024 * 1024;
/// The limit on all lines. A spreadsheet may save all of its 1,048,576 rows even if they are empty,
/// so the limit is above that.
const MAX_LINES: usize = 2_000_000;
/// The limit on the lines that hold a letter or a digit.
const MAX_ROWS: usize = 250_000;

/// What the teacher has said about the file, with the flags of the import.
#[derive(Debug, Default)]
pub(crate) struct Hints {
    pub(crate) encoding: Option<&'static Encoding>,
    /// One title is the column of whole names. Two are the surname and then the first name.
    pub(crate) name_columns: Vec<String>,
    pub(crate) id_column: Option<String>,
    pub(crate) login_column: Option<String>,
    pub(crate) section_column: Option<String>,
}

impl Hints {
    /// All the titles that were given.
    fn titles(&self) -> impl Iterator<Item = &String> {
        self.name_columns
            .iter()
            .chain(&self.id_column)
            .chain(&self.login_column)
            .chain(&self.section_column)
    }
}

/// The students in a file, and an account of how it was read.
#[derive(Debug, Default)]
pub(crate) struct Roster {
    pub(super) students: Vec<Entry>,
    /// A phrase for the teacher that says which columns were read.
    pub(super) read: String,
    /// The titles of the columns that were not read.
    pub(super) ignored: Vec<String>,
    /// The rows that are not students, each with the reason.
    pub(super) skipped: Vec<String>,
    /// What the students have in a column such as `Status`. A word that means that a student has
    /// left may not be known, so the teacher is shown these.
    pub(super) statuses: BTreeSet<String>,
}

/// A row that is a student.
#[derive(Debug)]
pub(super) struct Entry {
    /// The row's line in the file, counted from 1.
    pub(super) line: usize,
    pub(super) student: Student,
}

impl Entry {
    pub(super) fn has_id(&self) -> bool {
        !self.student.shown_id().is_empty()
    }
}

pub(crate) fn read(bytes: &[u8], hints: &Hints) -> Result<Roster> {
    decode::refuse_web_page(bytes)?;
    let text = decode::decode(bytes, hints.encoding.unwrap_or(UTF_8))?;
    check_length(&text)?;
    let roster = match Header::find(&text, hints)? {
        Some(header) => table::read(&text, &header)?,
        None => list::read(&text, None)?,
    };
    ensure!(!roster.students.is_empty(), "it lists no students");
    notes::refuse(&roster.students)?;
    Ok(roster)
}

fn check_length(text: &str) -> Result<()> {
    let lines = text.bytes().filter(|&byte| byte == b'\n').count();
    let rows = text
        .lines()
        .filter(|line| line.contains(char::is_alphanumeric))
        .count();
    ensure!(
        lines <= MAX_LINES && rows <= MAX_ROWS,
        "it has over {MAX_ROWS} rows, or {MAX_LINES} with the empty ones; split it"
    );
    Ok(())
}
