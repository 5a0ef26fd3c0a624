//! Reads a roster that has a header, such as an export from Canvas or Moodle.
//!
//! `table_row` reads each row. This file goes through the rows, and keeps the account of which
//! columns were read and which rows were skipped.

use anyhow::{Context, Result, bail};

use super::cells::quote;
use super::header::Header;
use super::rows::{Row, Rows};
use super::table_row::TableRow;
use super::{Entry, Roster, above, list, titles};
use crate::lab::listing;

pub(super) fn read(text: &str, header: &Header) -> Result<Roster> {
    check_titles_differ(header)?;
    let header_line = header.row.line;
    let mut roster = if header.is_of_list() {
        list::read(text, Some(header_line))?
    } else {
        Roster::default()
    };
    let mut rows_above = Vec::new();
    let mut has_lone_names = header.is_of_list();
    for row in Rows::new(text, header.separator) {
        let row = row?;
        let line = row.line;
        if line < header_line {
            rows_above.push(row);
        } else if line > header_line && !header.is_of_list() {
            let table_row = TableRow { header, row: &row };
            let context = || format!("row {line}");
            table_row.check_swallows_no_row().with_context(context)?;
            if let Some(reason) = table_row.reason_to_skip() {
                roster.skipped.push(format!("row {line} ({reason})"));
                continue;
            }
            let student = table_row.student().with_context(context)?;
            roster.students.push(Entry { line, student });
            roster.statuses.extend(header.status.of(&row).map(quote));
            has_lone_names |= is_lone_cell(&row);
        }
    }
    // A row with only one cell is a heading, unless some students have only one too.
    let like_students: Vec<Entry> = rows_above
        .iter()
        .filter(|row| has_lone_names || !is_lone_cell(row))
        .filter_map(|row| as_student(header, row))
        .collect();
    check_first_is_no_header(&roster.students)?;
    above::refuse_students(&like_students, header_line, &roster.students)?;
    if let Some(lines) = describe_lines(&rows_above) {
        roster
            .skipped
            .insert(0, format!("{lines} (above the header)"));
    }
    describe_columns(header, &mut roster);
    Ok(roster)
}

fn describe_columns(header: &Header, roster: &mut Roster) {
    let title = |column: usize| header.row.cell(column);
    let titles_read = header.read_columns().map(title).map(quote);
    roster.read = format!("the columns {}", listing(titles_read));
    roster.ignored = header
        .unread_columns()
        .map(title)
        .filter(|title| !title.is_empty())
        .map(quote)
        .collect();
}

/// A heading may be long, and must not crowd the other skipped rows out of the report.
fn describe_lines(rows: &[Row]) -> Option<String> {
    match rows {
        [] => None,
        [only] => Some(format!("row {}", only.line)),
        [first, .., last] => Some(format!("rows {} to {}", first.line, last.line)),
    }
}

fn is_lone_cell(row: &Row) -> bool {
    row.filled().nth(1).is_none()
}

/// Reads a row from above the header as if it were below it.
fn as_student(header: &Header, row: &Row) -> Option<Entry> {
    if header.is_of_list() {
        return list::entry(row).ok()?;
    }
    let table_row = TableRow { header, row };
    if table_row.reason_to_skip().is_some() {
        return None;
    }
    Some(Entry {
        line: row.line,
        student: table_row.possible_student()?,
    })
}

/// A heading can read as a header, as `Students` above `Name` does. The real header would then be
/// enrolled as the first student.
fn check_first_is_no_header(students: &[Entry]) -> Result<()> {
    if let Some(first) = students.first()
        && titles::is_in("name", first.student.name.as_str())
    {
        bail!(
            "row {} may be a second header; if so delete the rows above it, and if not move it down",
            first.line
        );
    }
    Ok(())
}

/// The title of a column that is read must be there only once, or the wrong column might be the one
/// that is read.
fn check_titles_differ(header: &Header) -> Result<()> {
    for &column in header.columns.values() {
        let title = header.row.cell(column);
        if header.row.filled().filter(|&other| other == title).count() > 1 {
            let line = header.row.line;
            bail!(
                "row {line}: two columns are called {}; rename one",
                quote(title)
            );
        }
    }
    Ok(())
}
