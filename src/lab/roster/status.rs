//! Reads the columns that say whether a row is a present student.
//!
//! A school's list often keeps its staff and those who have withdrawn, and marks them in a column.
//! Some systems write a word there, such as `Withdrawn`. Others have a column for each reason, with
//! a yes or a no. A file may have several of both kinds.

use super::rows::Row;
use super::titles::is_in;
use crate::store::spelling;

/// The places of those columns, counted from 0.
pub(super) struct StatusColumns {
    with_words: Vec<usize>,
    with_yes_or_no: Vec<usize>,
}

impl StatusColumns {
    /// `is_free` says whether a column is not already read as something else.
    pub(super) fn find(header: &Row, is_free: impl Fn(usize) -> bool) -> Self {
        let titled_from = |list: &str| {
            (0..header.cells.len())
                .filter(|&column| is_free(column) && is_in(list, &header.cells[column]))
                .collect()
        };
        Self {
            with_words: titled_from("status"),
            with_yes_or_no: titled_from("has left"),
        }
    }

    pub(super) fn all(&self) -> impl Iterator<Item = usize> {
        self.with_words.iter().chain(&self.with_yes_or_no).copied()
    }

    /// The row's statuses, such as `Registered`.
    pub(super) fn of<'a>(&self, row: &'a Row) -> impl Iterator<Item = &'a str> {
        let cells = self.with_words.iter().map(|&column| row.cell(column));
        cells.filter(|cell| !cell.is_empty())
    }

    pub(super) fn is_staff(&self, row: &Row) -> bool {
        self.of(row).any(|status| is_in("staff", status))
    }

    pub(super) fn has_left(&self, row: &Row) -> bool {
        // One word is enough, because schools add their own to it, as in `Web Drop`.
        let mut words = self.of(row).flat_map(spelling::words);
        let mut answers = self.with_yes_or_no.iter().map(|&column| row.cell(column));
        words.any(|word| is_in("left", &word)) || answers.any(|answer| is_in("yes", answer))
    }
}
