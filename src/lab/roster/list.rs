//! A roster with one name a line.

use anyhow::{Context, Result, bail};

use super::{Roster, cells, rows, unknown_header};

const SEPARATORS: [char; 4] = [',', ';', '\t', '|'];

/// Reads the lines below line `header`.
pub(super) fn read(text: &str, header: usize) -> Result<Roster> {
    let mut roster = Roster {
        read: "one name a line".into(),
        ..Roster::default()
    };
    for row in rows(text, b',') {
        let row = row?;
        let line = Vec::from_iter(&row.cells).join(",");
        let name = without_marker(line.trim().trim_matches(SEPARATORS));
        if row.line <= header || name.is_empty() {
            continue;
        }
        // The comma of `Doe, Jane` has a space after it, and the comma of a table has none.
        let is_spaced =
            row.filled().count() == 1 || name.split(',').skip(1).all(|it| it.starts_with(' '));
        let most_commas =
            1 + usize::from(name.split(',').any(|part| part.trim().len() <= "Jr.".len()));
        let most_commas = if is_spaced && !name.contains(char::is_numeric) {
            most_commas
        } else {
            0
        };
        if name.matches(',').count() > most_commas || name.contains([';', '\t', '|', '@']) {
            let cause = "it is more than a name, and no header above it is known";
            return Err(unknown_header(row.line, cause, name.split(SEPARATORS)));
        }
        let name = cells::name(name).with_context(|| format!("row {}", row.line))?;
        roster.students.push((row.line, name.into()));
    }
    match roster.students[..] {
        [(line, _), (second, _), (third, _), ..]
            if header == 0 && second - line > third - second =>
        {
            bail!("row {line} may be a title; put `Name` on a line above the first student")
        }
        _ => Ok(roster),
    }
}

/// Drops the `1.` or the bullet of a typed list.
fn without_marker(line: &str) -> &str {
    let rest = line
        .trim_start_matches(char::is_numeric)
        .strip_prefix(['.', ')', '-', '*', '•']);
    rest.and_then(|rest| rest.strip_prefix([' ', '\t']))
        .unwrap_or(line)
        .trim()
}
