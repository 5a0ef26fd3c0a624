//! Stops a title, a total or a footer from being enrolled as a student.
//!
//! A line such as `Total: 28` can be read as a name. This check runs last, on the whole list,
//! because such a line often shows only by being unlike the others. A row with an ID is always
//! trusted, which gives a teacher a way to enrol a student whose name looks like a note.

use anyhow::{Result, bail};

use super::{Entry, titles};

pub(super) fn refuse(entries: &[Entry]) -> Result<()> {
    let figures_are_unusual = figures_are_unusual(entries);
    let footer = footer_line(entries);
    for entry in entries.iter().filter(|entry| !entry.has_id()) {
        let line = entry.line;
        let name = entry.student.name.as_str();
        let stands_out = footer == Some(line) || (figures_are_unusual && has_figures(entry));
        if stands_out || name.split(' ').any(|word| titles::is_in("note", word)) {
            bail!("row {line}: {name:?} looks like a title or a note; delete it, or give it an ID");
        }
    }
    Ok(())
}

/// Figures in a name are normal in a class of `student1`, `student2` and so on.
pub(super) fn figures_are_unusual(entries: &[Entry]) -> bool {
    let with_figures = entries.iter().filter(|entry| has_figures(entry)).count();
    2 * with_figures <= entries.len()
}

pub(super) fn has_figures(entry: &Entry) -> bool {
    let name = entry.student.name.as_str();
    name.contains(char::is_numeric) || name.contains([':', '='])
}

/// The line of the last row, if a gap sets it apart from a student who has an ID.
fn footer_line(entries: &[Entry]) -> Option<usize> {
    let [.., above, last] = entries else {
        return None;
    };
    let has_gap = last.line - above.line > 1;
    (has_gap && above.has_id()).then_some(last.line)
}
