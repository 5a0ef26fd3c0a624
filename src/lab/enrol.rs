//! What an import gives the teacher: the new codes, and an account of what it did.

use std::collections::HashMap;
use std::io::{self, Write};

use anyhow::Result;

use super::identity::Evidence;
use super::roster::Roster;
use super::sheet::Sheet;
use super::{listing, matching};
use crate::protocol::phrase::Count;
use crate::store::lab::{Change, Standing};

pub(crate) const CODES_HEADER: [&str; 5] = ["name", "id", "code", "login", "section"];

/// The changes, and what to tell the teacher once they are stored.
pub(crate) fn import(
    players: &[Standing],
    roster: &Roster,
    rename: bool,
) -> Result<(Vec<Change>, Vec<String>)> {
    let class = Vec::from_iter(players.iter().filter(|player| player.enrolled));
    let plan = matching::plan(&class, &roster.students, rename)?;
    let before =
        HashMap::<_, _>::from_iter(class.iter().map(|it| (Some(it.login.player), &it.student)));
    let (mut changes, mut renamed, mut by_name, mut known) =
        (Vec::new(), Vec::new(), Vec::new(), 0);
    let (mut moved, mut without_id) = (Vec::new(), Vec::new());
    let has_ids = roster.students.iter().any(|it| !it.1.shown_id().is_empty());
    for (change, line, evidence) in plan {
        let (old, name) = (before.get(&change.player).copied(), &change.student.name);
        if let Some(old) = old.filter(|old| old.name != *name && old.name.key() != name.key()) {
            renamed.push(format!("{:?} to {:?}", old.name.as_str(), name.as_str()));
        }
        let has_id = !change.student.shown_id().is_empty();
        let is_notable = has_id || change.code.is_some();
        by_name.extend((evidence == Some(Evidence::NameOnly) && is_notable).then_some(line));
        without_id.extend((has_ids && !has_id).then_some(line));
        let sections = old
            .and_then(|old| old.section.as_ref())
            .zip(change.student.section.as_ref());
        if let Some((from, to)) = sections.filter(|(from, to)| from != to) {
            moved.push(format!("{:?} from {from:?} to {to:?}", name.as_str()));
        }
        known += usize::from(change.code.is_none());
        changes.extend(Some(change).filter(|it| it.code.is_some() || old != Some(&it.student)));
    }
    let new = Count(
        changes
            .iter()
            .filter(|change| change.code.is_some())
            .count(),
        "student",
    );
    let left_out = Count(
        class.iter().filter(|it| !it.removed).count() - known,
        "enrolled student",
    );
    let skipped = roster
        .skipped
        .iter()
        .map(|(line, what)| format!("row {line} ({what})"));
    let lists = [
        ("Read", roster.read.clone()),
        ("Ignored", listing(&roster.ignored)),
        ("Skipped", listing(skipped)),
        ("Renamed", listing(renamed)),
        ("Moved", listing(moved)),
        (
            "Check that each of these is a student, since it has no ID: row",
            listing(without_id),
        ),
        (
            "Matched by name alone, which changes no ID that a student has without --rename: row",
            listing(by_name),
        ),
    ];
    let lists = lists
        .into_iter()
        .filter(|it| !it.1.is_empty())
        .map(|(what, list)| format!("{what} {list}."));
    let counts = format!(
        "Enrolled {new}; {known} already enrolled.\nThe file leaves out {left_out}. Nobody was removed."
    );
    Ok((changes, lists.chain([counts]).collect()))
}

pub(crate) fn write_codes(changes: &[Change], output: impl Write) -> io::Result<()> {
    let mut sheet = Sheet::new(output);
    sheet.row(&CODES_HEADER)?;
    for Change { student, code, .. } in changes {
        if let Some(code) = code {
            let section = student.section();
            sheet.row(&[
                student.name.as_str(),
                student.shown_id(),
                &code.to_string(),
                student.login(),
                section,
            ])?;
        }
    }
    sheet.finish()
}
