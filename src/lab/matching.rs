//! Works out what a roster changes: who is new, who is back, and whose details differ.
//!
//! A teacher imports a roster many times in a term. The worst result would be to give one student's
//! grades to another, so a row that only may be a known student stops the import. The teacher can
//! then correct the file, or confirm the match with `--rename`. Nothing is stored here.

use std::collections::HashMap;

use anyhow::{Context, Result, ensure};

use super::identity::{Identity, merge_ids};
use super::index::{Evidence, Index};
use super::roster::Entry;
use crate::store::LoginCode;
use crate::store::lab::{BETWEEN_SECTIONS, Change, EMAIL, LOGIN, Standing, Student};

const SHARED_ID: &str = "Two sections may be using the same IDs; if so, give the new one its own, such \
                         as B1 and B2. If it is the same student, add --rename";
/// The limit on the names of all of one student's sections together.
const MAX_SECTIONS_BYTES: usize = 10_000;

/// What the roster means for one student.
pub(super) struct Match<'a> {
    pub(super) change: Change,
    /// The student's first row in the file.
    pub(super) row: &'a Entry,
    /// How the row was matched to a known student. It is `None` for a new student.
    pub(super) evidence: Option<Evidence>,
}

/// Gives one `Match` for each student in `rows`, in the order of the file.
pub(super) fn plan<'a>(
    class: &[&Standing],
    rows: &'a [Entry],
    rename: bool,
) -> Result<Vec<Match<'a>>> {
    let known: Vec<Identity> = class
        .iter()
        .map(|player| Identity::of(&player.student))
        .collect();
    let given: Vec<Identity> = rows.iter().map(|row| Identity::of(&row.student)).collect();
    let mut index = Index::default();
    for (position, player) in class.iter().enumerate() {
        // A student who was removed before any attempt has no grade that could go astray, so their
        // school ID may be given to someone else.
        let school_id_is_free = player.removed && player.exam_attempts == 0;
        index.add(position, &known[position], school_id_is_free);
    }

    let mut plan: Vec<Match> = Vec::new();
    // This leads from a student's position in the index to their place in `plan`.
    let mut place_in_plan: HashMap<usize, usize> = HashMap::new();
    for (row, identity) in rows.iter().zip(&given) {
        let line = row.line;
        let context = || format!("row {line}, {:?}", row.student.name.as_str());
        let found = index.find(identity).with_context(context)?;
        let evidence = found.map(|found| found.evidence);
        let position = match found {
            Some(found) => found.position,
            // New students get positions after those of the class.
            None => class.len() + plan.len(),
        };
        if let Some(&place) = place_in_plan.get(&position) {
            let earlier = &mut plan[place];
            join(&mut earlier.change.student, &row.student, evidence)
                .with_context(|| format!("rows {} and {line}", earlier.row.line))?;
            continue;
        }
        let change = match class.get(position) {
            Some(old) => update(old, &row.student, evidence, rename).with_context(context)?,
            None => Change::new_code(None, row.student.clone()),
        };
        // A later row may be the same student again, and must find them by these details too.
        let is_new_or_back = change.code.is_some();
        if is_new_or_back || known[position] != *identity {
            index.add(position, identity, false);
        }
        place_in_plan.insert(position, plan.len());
        plan.push(Match {
            change,
            row,
            evidence,
        });
    }

    let unlisted = (0..class.len()).filter(|position| !place_in_plan.contains_key(position));
    let unlisted = unlisted.map(|position| (class[position], &known[position]));
    match_changed_numbers(&mut plan, unlisted, rename)?;
    Ok(plan)
}

/// Looks again at the rows that seem to be new students. If one has the name and the login of a
/// student who is not in the file, that student's Canvas ID or school ID has probably been
/// corrected.
fn match_changed_numbers<'a>(
    plan: &mut [Match],
    unlisted: impl Iterator<Item = (&'a Standing, &'a Identity)>,
    rename: bool,
) -> Result<()> {
    let mut by_name_and_login = HashMap::new();
    for (old, identity) in unlisted {
        if let Some(key) = identity.name_and_login() {
            by_name_and_login.insert(key, old);
        }
    }
    if by_name_and_login.is_empty() {
        return Ok(());
    }
    for new in plan.iter_mut().filter(|new| new.evidence.is_none()) {
        let key = Identity::of(&new.change.student).name_and_login();
        if let Some(old) = key.and_then(|key| by_name_and_login.remove(&key)) {
            new.evidence = Some(Evidence::OtherNumber);
            new.change = update(old, &new.change.student, new.evidence, rename)
                .with_context(|| format!("row {}", new.row.line))?;
        }
    }
    Ok(())
}

/// Updates a known student from their row, unless the match is too weak to trust.
fn update(
    old: &Standing,
    row: &Student,
    evidence: Option<Evidence>,
    rename: bool,
) -> Result<Change> {
    if !rename {
        check_is_same_student(&old.student, row, evidence)?;
    }
    // If only the name matched, the row may be another person with that name. To take its ID would
    // then send this student's grades to that person.
    let has_id = !old.student.shown_id().is_empty();
    let keeps_ids = evidence == Some(Evidence::NameOnly) && has_id && !rename;
    let ids = if keeps_ids {
        old.student.ids.clone()
    } else {
        merge_ids(&old.student, row, rename)
    };
    let student = Student {
        name: row.name.clone(),
        ids,
        section: row.section.clone().or_else(|| old.student.section.clone()),
    };
    Ok(Change {
        player: Some(old.login.player),
        student,
        // Removing a student ended their code, so one who is back needs a new code.
        code: old.removed.then(LoginCode::random),
    })
}

fn check_is_same_student(old: &Student, row: &Student, evidence: Option<Evidence>) -> Result<()> {
    let name = old.name.as_str();
    ensure!(
        evidence != Some(Evidence::SchoolIdOnly),
        "its ID is that of {name:?}, with another name or login. {SHARED_ID}"
    );
    ensure!(
        evidence != Some(Evidence::OtherNumber),
        "{name:?} is enrolled with this login but another ID. If it is the same student, add \
         --rename. If not, give the row a login of its own"
    );
    let both_have_sections = old.section.is_some() && row.section.is_some();
    if evidence == Some(Evidence::NameOnly) && both_have_sections {
        ensure!(
            old.section == row.section,
            "that name is in another section; add IDs, or --rename"
        );
    }
    Ok(())
}

/// Adds a second row to a student. A file has one when the student is in a second section.
fn join(student: &mut Student, row: &Student, evidence: Option<Evidence>) -> Result<()> {
    let name = row.name.as_str();
    ensure!(
        evidence != Some(Evidence::NameOnly),
        "both could be {name:?}; give each an ID, under a header such as `Name,ID`. If they have \
         IDs, first import only the one who is enrolled already"
    );
    let is_same = evidence != Some(Evidence::SchoolIdOnly) && student.name.key() == row.name.key();
    ensure!(
        is_same,
        "they share an ID but are not the same student; correct one"
    );
    for kind in [LOGIN, EMAIL] {
        if student.ids[kind].is_none() {
            student.ids[kind] = row.ids[kind].clone();
        }
    }
    if let Some(section) = &row.section
        && !student.is_in_section(section)
    {
        let all = match &student.section {
            Some(earlier) => format!("{earlier}{BETWEEN_SECTIONS}{section}"),
            None => section.clone(),
        };
        ensure!(
            all.len() <= MAX_SECTIONS_BYTES,
            "the student has too many sections"
        );
        student.section = Some(all);
    }
    Ok(())
}

#[cfg(test)]
mod tests;
