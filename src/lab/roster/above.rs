//! Stops a student from being skipped for standing above the header.
//!
//! The rows above a header are usually a heading, and are skipped. But sorting a sheet can move its
//! header in among the students, and a bare list may have a student called `Name`. So each of those
//! rows is read as if it were below the header, and is then compared with the students there.

use std::collections::HashSet;

use anyhow::{Result, bail};

use super::cells::quote;
use super::{Entry, notes, titles};
use crate::store::spelling;

/// What an ID looks like. A heading such as `Duration,01/11/2027` has a cell in the column of IDs,
/// but that cell looks unlike the students' IDs.
#[derive(PartialEq, Eq, Hash)]
struct IdShape {
    kind: usize,
    is_only_digits: bool,
    is_address: bool,
    has_space_or_slash: bool,
}

/// `above` are the rows above the header that can be read as students.
pub(super) fn refuse_students(above: &[Entry], header_line: usize, below: &[Entry]) -> Result<()> {
    if above.is_empty() {
        return Ok(());
    }
    let shapes: HashSet<IdShape> = below.iter().flat_map(id_shapes).collect();
    let figures_are_unusual = notes::figures_are_unusual(below);
    for entry in above {
        let has_odd_name = figures_are_unusual && notes::has_figures(entry);
        let has_usual_id = id_shapes(entry).any(|shape| shapes.contains(&shape));
        let has_odd_ids = entry.has_id() && !has_usual_id;
        let is_heading = has_odd_name || has_odd_ids || has_word_of_heading(entry);
        if !is_heading {
            bail!(
                "row {header_line} reads as the header, but {} in row {} above it reads as a \
                 student; put the header above all students, and delete any heading",
                quote(entry.student.name.as_str()),
                entry.line
            );
        }
    }
    Ok(())
}

fn has_word_of_heading(entry: &Entry) -> bool {
    let name = entry.student.name.as_str();
    let lists = ["note", "heading"];
    let is_of_heading = |word: &String| lists.iter().any(|list| titles::is_in(list, word));
    titles::is_in("name", name) || spelling::words(name).iter().any(is_of_heading)
}

fn id_shapes(entry: &Entry) -> impl Iterator<Item = IdShape> {
    let ids = entry.student.ids.iter().enumerate();
    ids.filter_map(|(kind, id)| {
        let id = id.as_deref()?;
        Some(IdShape {
            kind,
            // A spreadsheet may have written a number as `1.2E+11`, and a program as `#007`.
            is_only_digits: id.trim_start_matches('#').parse::<f64>().is_ok(),
            is_address: id.contains('@'),
            has_space_or_slash: id.contains([' ', '/']),
        })
    })
}
