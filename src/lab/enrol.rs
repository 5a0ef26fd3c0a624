//! What an import gives the teacher: the new login codes, and a report of what it did.
//!
//! The import has to interpret a file that was not made for it. So the report says which columns
//! were read, and lists each row that was skipped or weakly matched, for the teacher to check.
//! Nothing is stored here, because the caller must write the codes out before it stores them.

use std::collections::HashMap;
use std::io::{self, Write};

use anyhow::Result;

use super::identity::drops_zeros;
use super::index::Evidence;
use super::listing;
use super::matching::{self, Match};
use super::roster::Roster;
use super::sheet::Sheet;
use crate::protocol::phrase::Count;
use crate::store::lab::{Change, Standing, Student};

pub(crate) const CODES_HEADER: [&str; 5] = ["name", "id", "code", "login", "section"];

const KEPT_ZEROS: &str = "Kept the zeros that the file leaves out, since only --rename drops them:";
const WITHOUT_ID: &str = "Check that each of these is a student, since it has no ID: row";
const BY_NAME_ALONE: &str =
    "Matched by name alone, so any stored IDs were kept unless you gave --rename: row";

/// Returns the changes to store, and the notes to show the teacher once they are stored.
pub(crate) fn import(
    players: &[Standing],
    roster: &Roster,
    rename: bool,
) -> Result<(Vec<Change>, Vec<String>)> {
    let class: Vec<&Standing> = players.iter().filter(|player| player.enrolled).collect();
    let plan = matching::plan(&class, &roster.students, rename)?;
    // A student is taken out of this when the file has a row for them.
    let mut before: HashMap<i64, &Student> = class
        .iter()
        .map(|player| (player.login.player, &player.student))
        .collect();
    let mut report = Report::new(roster);
    let mut changes = Vec::new();
    for matched in plan {
        let old = matched
            .change
            .player
            .and_then(|player| before.remove(&player));
        report.add(&matched, old);
        let change = matched.change;
        let changes_anything = change.code.is_some() || old != Some(&change.student);
        if changes_anything {
            changes.push(change);
        }
    }
    let left_out: Vec<&Student> = class
        .iter()
        .filter(|player| !player.removed && before.contains_key(&player.login.player))
        .map(|player| &player.student)
        .collect();
    Ok((changes, report.notes(&left_out)))
}

/// Writes a row of CSV for each student who gets a new code.
pub(crate) fn write_codes(changes: &[Change], output: impl Write) -> io::Result<()> {
    let mut sheet = Sheet::new(output);
    sheet.row(&CODES_HEADER)?;
    for Change { student, code, .. } in changes {
        if let Some(code) = code {
            sheet.row(&[
                student.name.as_str(),
                student.shown_id(),
                &code.to_string(),
                student.login(),
                student.section(),
            ])?;
        }
    }
    sheet.finish()
}

/// Gathers what the teacher should be told about an import.
struct Report<'a> {
    roster: &'a Roster,
    roster_has_ids: bool,
    newly_enrolled: usize,
    already_enrolled: usize,
    renamed: Vec<String>,
    moved: Vec<String>,
    changed_ids: Vec<String>,
    kept_zeros: Vec<String>,
    lines_without_id: Vec<usize>,
    lines_matched_by_name: Vec<usize>,
}

impl<'a> Report<'a> {
    fn new(roster: &'a Roster) -> Self {
        Self {
            roster,
            roster_has_ids: roster.students.iter().any(|entry| entry.has_id()),
            newly_enrolled: 0,
            already_enrolled: 0,
            renamed: Vec::new(),
            moved: Vec::new(),
            changed_ids: Vec::new(),
            kept_zeros: Vec::new(),
            lines_without_id: Vec::new(),
            lines_matched_by_name: Vec::new(),
        }
    }

    /// Takes note of one student. `old` is what was known of them before the import.
    fn add(&mut self, matched: &Match, old: Option<&Student>) {
        let student = &matched.change.student;
        let has_id = !student.shown_id().is_empty();
        let gets_code = matched.change.code.is_some();
        if gets_code {
            self.newly_enrolled += 1;
        } else {
            self.already_enrolled += 1;
        }
        // In a class without IDs every match is by name, so those are listed only if the student
        // is coming back.
        if matched.evidence == Some(Evidence::NameOnly) && (has_id || gets_code) {
            self.lines_matched_by_name.push(matched.row.line);
        }
        if self.roster_has_ids && !has_id {
            self.lines_without_id.push(matched.row.line);
        }
        if let Some(old) = old {
            self.add_differences(old, student);
            self.add_id_differences(old, &matched.row.student, student);
        }
    }

    fn add_differences(&mut self, old: &Student, new: &Student) {
        let name = new.name.as_str();
        // The keys are slower to compare, and most names have not changed at all.
        if old.name != new.name && old.name.key() != new.name.key() {
            self.renamed
                .push(format!("{:?} to {name:?}", old.name.as_str()));
        }
        if let (Some(from), Some(to)) = (&old.section, &new.section)
            && from != to
        {
            self.moved.push(format!("{name:?} from {from:?} to {to:?}"));
        }
    }

    /// `given` is the student as the file has them, and `new` as they will be stored.
    fn add_id_differences(&mut self, old: &Student, given: &Student, new: &Student) {
        for (kind, id) in old.ids.iter().enumerate() {
            let Some(id) = id else {
                continue;
            };
            if id != new.id(kind) {
                self.changed_ids
                    .push(format!("{id:?} to {:?}", new.id(kind)));
            } else if given.ids[kind].is_some() && drops_zeros(id, given.id(kind)) {
                self.kept_zeros.push(format!("{id:?}"));
            }
        }
    }

    /// `left_out` are the enrolled students for whom the file has no row that was read.
    fn notes(&self, left_out: &[&Student]) -> Vec<String> {
        let lists = [
            ("Read", self.roster.read.clone()),
            ("Ignored", listing(&self.roster.ignored)),
            ("Skipped", listing(&self.roster.skipped)),
            (
                "Took as students those whose status is",
                listing(&self.roster.statuses),
            ),
            ("Renamed", listing(&self.renamed)),
            ("Moved", listing(&self.moved)),
            ("Changed the ID or login", listing(&self.changed_ids)),
            (KEPT_ZEROS, listing(&self.kept_zeros)),
            (WITHOUT_ID, listing(&self.lines_without_id)),
            (BY_NAME_ALONE, listing(&self.lines_matched_by_name)),
        ];
        let mut notes = Vec::new();
        for (opening, list) in lists {
            if !list.is_empty() {
                notes.push(format!("{opening} {list}."));
            }
        }
        let new = Count(self.newly_enrolled, "student");
        let known = self.already_enrolled;
        notes.push(format!("Enrolled {new}; {known} already enrolled."));
        if !left_out.is_empty() {
            let count = Count(left_out.len(), "enrolled student");
            let names = left_out
                .iter()
                .map(|student| format!("{:?}", student.name.as_str()));
            notes.push(format!(
                "The file leaves out {count}: {}. They stay in the class, unless you use `guessd \
                 roster remove`.",
                listing(names)
            ));
        }
        notes
    }
}
