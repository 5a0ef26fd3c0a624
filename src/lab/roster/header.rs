//! Finds the header of a roster, which is the row that holds the titles of the columns.
//!
//! A file does not say which character separates its cells, and there may be a heading or notes
//! above the header. So each of the top rows is tried with each separator, and the one that looks
//! most like a header wins.

use std::cmp::Reverse;

use anyhow::{Error, Result, anyhow};

use super::cells::quote;
use super::columns::{self, Columns, Kind, is_of_student, unknown_header};
use super::rows::{Row, Rows};
use super::status::StatusColumns;
use super::titles::{is_in, simplify};
use super::{Hints, list};
use crate::lab::listing;

const SEPARATORS: [u8; 4] = *b",;\t|";
/// The header must be among this many rows at the top of the file.
const MAX_TITLE_ROWS: usize = 30;
/// A label such as `Points Possible` is looked for in this many filled cells of each of those rows.
const MAX_LABEL_CELLS: usize = 20;

pub(super) struct Header {
    pub(super) row: Row,
    pub(super) columns: Columns,
    pub(super) status: StatusColumns,
    /// Whether a cell in the column of sections is a list with commas.
    pub(super) lists_sections: bool,
    pub(super) separator: u8,
}

/// How much a row looks like a header. The lowest rank is the best, and the fields are compared
/// from top to bottom.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    /// The earliest row with two or more known titles wins. Any other row has `usize::MAX` here.
    /// Sections and roles are not counted, because a heading often has words such as `Group`.
    line_if_several_titles: usize,
    lacks_names: bool,
    known_titles: Reverse<usize>,
    width: Reverse<usize>,
    line: usize,
}

impl Header {
    /// Finds the first row with several known titles, or else the widest row with one. It returns
    /// `None` if the file is a list of names with no header.
    pub(super) fn find(text: &str, hints: &Hints) -> Result<Option<Self>> {
        let best = SEPARATORS
            .into_iter()
            .flat_map(|separator| Self::candidates(text, separator, hints))
            .min_by_key(Self::rank);
        let Some(mut header) = best else {
            if hints.titles().next().is_some() {
                return Err(given_titles_are_missing(text, hints));
            }
            return Ok(None);
        };
        if !hints.name_columns.is_empty() && header.is_like_student() {
            return Err(header.refuse("this reads as a student, and not as a header"));
        }
        let has_whole_name = header.has(Kind::Name);
        let has_first_name = header.has(Kind::First);
        let has_last_name = header.has(Kind::Last);

        // One known word proves little. `Last, James` is a name, and `Student, Amy` may be one.
        let is_weak = header.columns.len() == 1
            && header.row.filled().count() > 1
            && hints.name_columns.is_empty();
        if is_weak && list::read(text, None).is_ok() {
            if has_whole_name {
                return Err(header.refuse("this may be a header or a student"));
            }
            return Ok(None);
        }
        if !has_whole_name && !has_first_name && !has_last_name {
            return Err(header.refuse("no column holds names"));
        }
        if has_first_name != has_last_name {
            return Err(header.refuse("the titles do not give one whole name"));
        }
        if has_first_name && has_last_name {
            // The parts are better than the whole, because they show which one is the surname.
            header.columns.remove(&Kind::Name);
        }
        Ok(Some(header))
    }

    pub(super) fn has(&self, kind: Kind) -> bool {
        self.columns.contains_key(&kind)
    }

    /// Under a single title there is one name a line, so the comma of `Doe, Jane` cuts nothing.
    pub(super) fn is_of_list(&self) -> bool {
        self.row.filled().count() == 1 && !self.row.cells[0].is_empty()
    }

    pub(super) fn read_columns(&self) -> impl Iterator<Item = usize> {
        self.columns.values().copied().chain(self.status.all())
    }

    pub(super) fn unread_columns(&self) -> impl Iterator<Item = usize> {
        let is_read = |column: usize| self.read_columns().any(|read| read == column);
        (0..self.row.cells.len()).filter(move |&column| !is_read(column))
    }

    fn new(row: Row, columns: Columns, separator: u8) -> Self {
        let is_free = |column: usize| columns.values().all(|&taken| taken != column);
        let sections_title = columns.get(&Kind::Section).map(|&column| row.cell(column));
        Self {
            status: StatusColumns::find(&row, is_free),
            lists_sections: sections_title.is_some_and(|title| is_in("list of sections", title)),
            row,
            columns,
            separator,
        }
    }

    /// Whether the row has no title that is known, and has what seems to be an ID or an address.
    fn is_like_student(&self) -> bool {
        let known = columns::find(&self.row, &[], &Hints::default()).unwrap_or_default();
        known.is_empty() && self.row.filled().any(is_of_student)
    }

    /// The top rows that have a known title, when the file is cut at `separator`.
    fn candidates(text: &str, separator: u8, hints: &Hints) -> Vec<Self> {
        let top_rows: Vec<Row> = top_rows(text, separator).collect();
        let labels: Vec<String> = top_rows
            .iter()
            .flat_map(|row| row.filled().take(MAX_LABEL_CELLS))
            .filter(|cell| is_in("label", cell))
            .map(simplify)
            .collect();
        let mut candidates = Vec::new();
        for row in top_rows {
            if let Some(columns) = columns::find(&row, &labels, hints)
                && !columns.is_empty()
            {
                candidates.push(Self::new(row, columns, separator));
            }
        }
        candidates
    }

    fn rank(&self) -> Rank {
        let line = self.row.line;
        let kinds = self.columns.keys();
        let of_people = kinds.filter(|kind| !matches!(kind, Kind::Section | Kind::Role));
        let has_several_titles = of_people.count() > 1;
        Rank {
            line_if_several_titles: if has_several_titles { line } else { usize::MAX },
            lacks_names: !Kind::NAMES.into_iter().any(|kind| self.has(kind)),
            known_titles: Reverse(self.columns.len()),
            width: Reverse(self.row.filled().count()),
            line,
        }
    }

    fn refuse(&self, cause: &str) -> Error {
        unknown_header(self.row.line, cause, self.row.filled())
    }
}

fn top_rows(text: &str, separator: u8) -> impl Iterator<Item = Row> {
    let rows = Rows::new(text, separator).map_while(Result::ok);
    rows.take(MAX_TITLE_ROWS)
}

/// The error shows the first of the widest rows, which is most likely the header.
fn given_titles_are_missing(text: &str, hints: &Hints) -> Error {
    let widest = SEPARATORS
        .into_iter()
        .flat_map(|separator| top_rows(text, separator))
        .min_by_key(|row| Reverse(row.filled().count()));
    let given = listing(hints.titles().map(|title| quote(title)));
    let found = listing(widest.iter().flat_map(Row::filled).map(quote));
    anyhow!("no header has all of the titles {given}; check them against the file's {found}")
}
