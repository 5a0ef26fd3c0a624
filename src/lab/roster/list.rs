//! A roster with one name a line.

use anyhow::{Context, Result, ensure};
use csv::StringRecord;

use super::columns::simplify;
use super::{RosterRow, Student, cells, rows};

pub(super) fn read(text: &str) -> Result<Vec<RosterRow>> {
    let rows: Vec<_> = rows(text, b',').collect();
    if let [(line, first), (second, _), rest @ ..] = &rows[..] {
        let stands_apart =
            second - line > 1 && rest.first().is_some_and(|(third, _)| third - second == 1);
        ensure!(
            !stands_apart && !first.iter().any(|cell| simplify(cell).ends_with("name")),
            "row {line}: {:?} may be a title or a student; put `Name` on a line above the first student",
            &first[0]
        );
    }
    let entry = |(line, row): &(usize, StringRecord)| {
        Ok((*line, student(row).with_context(|| format!("row {line}"))?))
    };
    rows.iter().map(entry).collect()
}

/// A row that is all one name, though the comma of `Doe, Jane` may have split it.
pub(super) fn student(row: &StringRecord) -> Result<Student> {
    let parts = row.iter().map(|cell| without_marker(cell).trim_matches([';', '\t']));
    let parts: Vec<_> = parts.filter(|cell| !cell.is_empty()).collect();
    let text = parts.join(", ");
    let is_one_name = match parts.len() {
        1 => true,
        2 | 3 if text.contains(char::is_numeric) => false,
        2 => true,
        // As in `King, Martin, Jr.`
        3 => parts.iter().any(|part| part.len() <= "III".len()),
        _ => false,
    };
    ensure!(
        is_one_name && !text.contains([';', '\t', '|', '@']),
        "it holds more than a name; leave only names, or add a header with a title for each column, such as `Name,ID`"
    );
    let name = cells::name(&text)?;
    Ok(Student { name, canvas_id: None, school_id: None, login_id: None, section: None })
}

/// Drops the `1.` or the bullet of a typed list.
fn without_marker(cell: &str) -> &str {
    let is_marker = |word: &str| match word.strip_suffix(['.', ')']) {
        Some(number) => number.parse::<u32>().is_ok(),
        None => ["-", "*", "•"].contains(&word),
    };
    cell.split_once([' ', '\t']).filter(|(word, _)| is_marker(word)).map_or(cell, |(_, rest)| rest)
}
