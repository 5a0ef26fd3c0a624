//! Checks one cell of a roster.

use anyhow::{Context, Result, ensure};

use crate::store::Name;

const MAX_CHARS: usize = 200;

pub(super) fn name(cell: &str) -> Result<Name> {
    let text = printable(cell)?;
    ensure!(
        text.contains(char::is_alphabetic),
        "the name {cell:?} has no letter; check the columns"
    );
    Name::new(&text)
        .with_context(|| format!("the name {cell:?} has an invisible character; retype it"))
}

/// `None` for what people write where there is no ID.
pub(super) fn id(cell: &str) -> Result<Option<String>> {
    let is_rounded =
        cell.to_uppercase().contains("E+") && cell.replace(',', ".").parse::<f64>().is_ok();
    ensure!(
        !is_rounded,
        "a spreadsheet has rounded the ID {cell:?}; format that column as text and save again"
    );
    // `="007"` and `#007` are how exports stop Excel from dropping the zeros.
    let id = cell.strip_prefix("=\"").and_then(|rest| rest.strip_suffix('"')).unwrap_or(cell);
    // A tool that took the column for decimals writes 12 as 12.0.
    let id = id.strip_suffix(".0").filter(|whole| whole.parse::<u64>().is_ok()).unwrap_or(id);
    let id = printable(id.trim_start_matches('#'))?;
    let is_blank =
        ["", "-", "?", "n/a", "na", "none", "null", "tbd"].contains(&&*id.to_lowercase());
    Ok((!is_blank).then_some(id))
}

pub(super) fn printable(cell: &str) -> Result<String> {
    ensure!(
        cell.chars().count() <= MAX_CHARS,
        "a cell is longer than {MAX_CHARS} characters; shorten it"
    );
    ensure!(
        !cell.contains(|c: char| c.is_control() || c == char::REPLACEMENT_CHARACTER),
        "{cell:?} holds a line break or an unreadable character; retype it, or save as \"CSV UTF-8\""
    );
    Ok(cell.to_owned())
}
