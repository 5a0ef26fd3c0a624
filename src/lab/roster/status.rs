//! Reads the columns that say whether a row is a present student.
//!
//! A school's list often keeps its staff and those who have withdrawn, and marks them in a column.
//! Some systems write a word there, such as `Withdrawn`. Others have a column such as `Dropped` or
//! `Enrolled`, with a yes or a no. A file may have several such columns.

use super::rows::Row;
use super::titles::is_in;
use crate::store::spelling;

/// The places of those columns, counted from 0.
pub(super) struct StatusColumns {
    with_words: Vec<usize>,
    /// Anything but a no in these means that the student has left. It may be a date, for example.
    has_left: Vec<usize>,
    /// A no in these means that the student has left.
    is_present: Vec<usize>,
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
            has_left: titled_from("has left"),
            is_present: titled_from("is present"),
        }
    }

    pub(super) fn all(&self) -> impl Iterator<Item = usize> {
        let all = self.with_words.iter().chain(&self.has_left);
        all.chain(&self.is_present).copied()
    }

    /// The row's statuses, such as `Registered`.
    pub(super) fn of<'a>(&self, row: &'a Row) -> impl Iterator<Item = &'a str> {
        filled_cells(&self.with_words, row)
    }

    pub(super) fn is_staff(&self, row: &Row) -> bool {
        self.of(row).any(|status| is_in("staff", status))
    }

    pub(super) fn has_left(&self, row: &Row) -> bool {
        let denies_leaving = |answer| is_in("no", answer) || is_in("still here", answer);
        let denies_presence = |answer| is_in("no", answer) || means_left(answer);
        self.of(row).any(means_left)
            || !filled_cells(&self.has_left, row).all(denies_leaving)
            || filled_cells(&self.is_present, row).any(denies_presence)
    }
}

/// A cell that holds only a dash counts as empty.
fn filled_cells<'a>(columns: &[usize], row: &'a Row) -> impl Iterator<Item = &'a str> {
    let cells = columns.iter().map(|&column| row.cell(column));
    cells.filter(|cell| cell.contains(char::is_alphanumeric))
}

/// Schools add words of their own, as in `Web Drop`, so one word can be enough. But another word
/// may cancel it, as in `Reinstated after drop`.
fn means_left(status: &str) -> bool {
    let words = spelling::words(status);
    let has_word_from = |list: &str| words.iter().any(|word| is_in(list, word));
    is_in("left", status) || (has_word_from("word for left") && !has_word_from("cancels left"))
}
