//! Checks one cell of a roster.

use anyhow::{Context, Result, ensure};

use super::titles;
use crate::store::Name;

const MAX_CHARS: usize = 200;

/// A cell for a message: short, and safe on a terminal.
pub(super) fn quote(cell: &str) -> String {
    let start: String = cell.chars().take(60).collect();
    format!(
        "{start:?}{}",
        if start.len() < cell.len() { "..." } else { "" }
    )
}

pub(super) fn name(cell: &str) -> Result<Name> {
    let name = Name::new(text(cell, MAX_CHARS)?).filter(|_| cell.contains(char::is_alphabetic));
    name.with_context(|| format!("{cell:?} has no letter, or an invisible one; retype the name"))
}

pub(super) fn id(cell: &str) -> Result<Option<String>> {
    let is_rounded = cell.contains('+') && cell.replace(',', ".").parse::<f64>().is_ok();
    ensure!(
        !is_rounded,
        "a spreadsheet has rounded the ID {}; format it as text",
        quote(cell)
    );
    // `="007"` and `#007` stop Excel from dropping the zeros, and some tools write 12 as 12.0.
    let id = cell
        .strip_prefix("=\"")
        .and_then(|rest| rest.strip_suffix('"'))
        .unwrap_or(cell);
    let id = id
        .strip_suffix(".0")
        .filter(|whole| whole.parse::<u64>().is_ok())
        .unwrap_or(id);
    let id = text(id.trim_start_matches('#'), MAX_CHARS)?;
    let is_id = id.contains(char::is_alphanumeric) && (id.len() > 4 || !titles::is_in("blank", id));
    Ok(is_id.then(|| id.into()))
}

pub(super) fn text(cell: &str, max: usize) -> Result<&str> {
    ensure!(
        cell.chars().count() <= max,
        "{} is over {max} characters; shorten it",
        quote(cell)
    );
    ensure!(
        !cell.contains(char::is_control),
        "{} is not plain text; retype it",
        quote(cell)
    );
    Ok(cell)
}

pub(super) fn is_like_id(cell: &str) -> bool {
    cell.matches(char::is_numeric).count() > 3 && cell.trim().chars().all(char::is_alphanumeric)
}
