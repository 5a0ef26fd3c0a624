//! Reads a roster that has one name on each line.
//!
//! The hard case is the comma. `Doe, Jane` is one name, but `Doe,Jane,1042` is a row of a table
//! whose header is missing or was not understood. Such a row stops the import, so that it does not
//! become a student's name.

use anyhow::{Context, Result, bail};

use super::columns::unknown_header;
use super::rows::{Row, Rows};
use super::{Entry, Roster, cells};

const SEPARATORS: [char; 4] = [',', ';', '\t', '|'];
/// A part of a name that is this short may be a suffix, as in `King, Martin, Jr.`.
const MAX_SUFFIX_BYTES: usize = "Jr.".len();

/// Reads the names. If the list has a header, only the lines below `header_line` are read.
pub(super) fn read(text: &str, header_line: Option<usize>) -> Result<Roster> {
    let mut students = Vec::new();
    for row in Rows::new(text, b',') {
        let row = row?;
        if header_line.is_none_or(|header_line| row.line > header_line) {
            students.extend(entry(&row)?);
        }
    }
    if header_line.is_none() {
        check_first_is_no_title(&students)?;
    }
    Ok(Roster {
        students,
        read: "the file as a list of names".into(),
        ..Roster::default()
    })
}

/// Reads one line, which has been cut at its commas. It returns `None` if the line holds no name.
pub(super) fn entry(row: &Row) -> Result<Option<Entry>> {
    let line = row.line;
    // Reading the line as CSV and joining it again removes any quotation marks.
    let cells: Vec<&str> = row.cells.iter().collect();
    let joined = cells.join(",");
    let name = without_marker(joined.trim().trim_matches(SEPARATORS));
    if name.is_empty() {
        return Ok(None);
    }
    if is_more_than_a_name(name, row) {
        let cause = "it is more than a name, and no header above it is known";
        return Err(unknown_header(line, cause, name.split(SEPARATORS)));
    }
    let name = cells::name(name).with_context(|| format!("row {line}"))?;
    Ok(Some(Entry {
        line,
        student: name.into(),
    }))
}

fn is_more_than_a_name(name: &str, row: &Row) -> bool {
    name.matches(',').count() > commas_allowed(name, row) || name.contains([';', '\t', '|', '@'])
}

/// How many commas `name` may hold and still be only a name.
fn commas_allowed(name: &str, row: &Row) -> usize {
    // A comma is part of a name if it was inside quotation marks, or if a space follows it. The
    // comma of a table has no space after it.
    let is_one_cell = row.filled().count() == 1;
    let is_spaced = name.split(',').skip(1).all(|part| part.starts_with(' '));
    let may_be_name = (is_one_cell || is_spaced) && !name.contains(char::is_numeric);
    if !may_be_name {
        return 0;
    }
    let has_suffix = name
        .split(',')
        .any(|part| part.trim().len() <= MAX_SUFFIX_BYTES);
    if has_suffix { 2 } else { 1 }
}

/// A first line that is set apart from the rest by a wider gap is more likely a title than a name.
fn check_first_is_no_title(students: &[Entry]) -> Result<()> {
    if let [first, second, third, ..] = students
        && second.line - first.line > third.line - second.line
    {
        let line = first.line;
        bail!(
            "row {line} may be a title; if so delete it, and if not put `Name` on a line above it"
        );
    }
    Ok(())
}

/// Drops the `1.` or the bullet from a line of a typed list.
fn without_marker(line: &str) -> &str {
    let after_marker = line
        .trim_start_matches(char::is_numeric)
        .strip_prefix(['.', ')', '-', '*', '•']);
    let after_space = after_marker.and_then(|rest| rest.strip_prefix([' ', '\t']));
    after_space.unwrap_or(line).trim()
}
