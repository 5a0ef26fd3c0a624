//! Checks one cell of a roster, and turns it into a name, an ID or plain text.
//!
//! Most rosters have been through a spreadsheet, which treats an ID as a number and may change it.
//! A change that can be undone is undone here. One that has lost digits stops the import.

use anyhow::{Result, bail, ensure};

use super::titles;
use crate::store::Name;

const MAX_CHARS: usize = 200;
/// A formula leaves this where it has looked something up and not found it.
const NOT_FOUND: &str = "#N/A";
const MAX_QUOTED_CHARS: usize = 60;
/// The words that mean "no ID", such as `none`, are no longer than this.
const MAX_BLANK_BYTES: usize = 4;
/// A number with fewer digits is more likely a score or a count than an ID.
const MIN_ID_DIGITS: usize = 4;

/// Quotes a cell for a message. It is cut short, and control characters are escaped so that they
/// cannot act on the teacher's terminal.
pub(crate) fn quote(cell: &str) -> String {
    let start: String = cell.chars().take(MAX_QUOTED_CHARS).collect();
    let ellipsis = if start.len() < cell.len() { "..." } else { "" };
    format!("{start:?}{ellipsis}")
}

pub(super) fn name(cell: &str) -> Result<Name> {
    refuse_formula_error(cell)?;
    let cell = text(cell, MAX_CHARS)?;
    match Name::new(cell) {
        Some(name) if cell.contains(char::is_alphabetic) => Ok(name),
        _ => bail!("the name {cell:?} has no letter, or an invisible character; retype it"),
    }
}

/// Reads an ID. It returns `None` if the cell is empty, or says that there is no ID.
pub(super) fn id(cell: &str) -> Result<Option<String>> {
    if cell == NOT_FOUND {
        return Ok(None);
    }
    refuse_formula_error(cell)?;
    // A spreadsheet writes a long number as `1.23E+11`, or as `1,23E+11` in some countries.
    let is_rounded = cell.contains('+') && cell.replace(',', ".").parse::<f64>().is_ok();
    ensure!(
        !is_rounded,
        "a spreadsheet has rounded the ID {}; format it as text",
        quote(cell)
    );
    let id = text(without_number_format(cell), MAX_CHARS)?;
    let means_no_id = id.len() <= MAX_BLANK_BYTES && titles::is_in("blank", id);
    if means_no_id || !id.contains(char::is_alphanumeric) {
        return Ok(None);
    }
    Ok(Some(id.to_owned()))
}

/// A formula that has failed leaves text such as `#REF!` or `#NAME?` in its cell.
pub(super) fn refuse_formula_error(cell: &str) -> Result<()> {
    let is_error = cell.starts_with('#') && cell.ends_with(['!', '?']);
    ensure!(
        !is_error && cell != NOT_FOUND,
        "{} is the error of a formula; correct that cell",
        quote(cell)
    );
    Ok(())
}

/// Removes what programs put around an ID. They write `="007"` or `#007` to stop Excel from
/// dropping the zeros, and some write 12 as `12.0`.
fn without_number_format(cell: &str) -> &str {
    let mut id = cell;
    if let Some(rest) = id.strip_prefix("=\"")
        && let Some(inside) = rest.strip_suffix('"')
    {
        id = inside;
    }
    if let Some(whole) = id.strip_suffix(".0")
        && whole.parse::<u64>().is_ok()
    {
        id = whole;
    }
    id.trim_start_matches('#')
}

/// Checks that a cell is plain text of at most `max_chars` characters.
pub(super) fn text(cell: &str, max_chars: usize) -> Result<&str> {
    ensure!(
        cell.chars().count() <= max_chars,
        "{} is over {max_chars} characters; shorten it",
        quote(cell)
    );
    ensure!(
        !cell.contains(char::is_control),
        "{} is not plain text; retype it",
        quote(cell)
    );
    Ok(cell)
}

/// Whether a cell in a column with an unknown title looks like a student's ID.
pub(super) fn is_like_id(cell: &str) -> bool {
    let digits = cell.matches(char::is_numeric).count();
    digits >= MIN_ID_DIGITS && cell.trim().chars().all(char::is_alphanumeric)
}
