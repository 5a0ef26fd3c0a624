//! Finds the header of a roster, which is the row that holds the titles of the columns.
//!
//! A file does not say which character separates its cells, and there may be a heading or notes
//! above the header. So each of the top rows is tried with each separator, and the one that looks
//! most like a header wins.

use std::cmp::Reverse;

use anyhow::{Result, ensure};

use super::columns::{self, Columns, Kind, unknown_header};
use super::rows::{Row, Rows};
use super::titles::{is_in, simplify};
use super::{Hints, list};

const SEPARATORS: [u8; 4] = *b",;\t|";
/// The header must be among this many rows at the top of the file.
const MAX_TITLE_ROWS: usize = 30;
/// A label such as `Points Possible` is looked for in this many filled cells of each of those rows.
const MAX_LABEL_CELLS: usize = 20;

pub(super) struct Header {
    pub(super) row: Row,
    pub(super) columns: Columns,
    pub(super) separator: u8,
}

/// How much a row looks like a header. The lowest rank is the best, and the fields are compared
/// from top to bottom.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    /// This is `usize::MAX` for a row with only one known title, which so comes after the others.
    line_if_several_titles: usize,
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
            ensure!(
                hints.name_columns.is_empty() && hints.id_column.is_none(),
                "no header has the column titles that were given; check them"
            );
            return Ok(None);
        };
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

    /// The top rows that have a known title, when the file is cut at `separator`.
    fn candidates(text: &str, separator: u8, hints: &Hints) -> Vec<Self> {
        let top_rows: Vec<Row> = Rows::new(text, separator)
            .map_while(Result::ok)
            .take(MAX_TITLE_ROWS)
            .collect();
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
                candidates.push(Self {
                    row,
                    columns,
                    separator,
                });
            }
        }
        candidates
    }

    fn rank(&self) -> Rank {
        let line = self.row.line;
        let has_several_titles = self.columns.len() > 1;
        Rank {
            line_if_several_titles: if has_several_titles { line } else { usize::MAX },
            width: Reverse(self.row.filled().count()),
            line,
        }
    }

    fn refuse(&self, cause: &str) -> anyhow::Error {
        unknown_header(self.row.line, cause, self.row.filled())
    }
}
