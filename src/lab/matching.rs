//! Works out what a roster changes: who is new, who is back, and whose details differ.

use std::collections::HashMap;

use anyhow::{Context, Result, ensure};

use super::identity::{Evidence, Identity, Index};
use crate::store::LoginCode;
use crate::store::lab::{Change, Standing, Student};

const SHARED_ID: &str = "Two sections may be using the same IDs; if so, give the new one its own, such \
                         as B1 and B2. If it is the same student, add --rename";

/// One change for each student in `rows`, with the row's line and what it was matched by.
pub(super) type Matches = Vec<(Change, usize, Option<Evidence>)>;

pub(super) fn plan(
    class: &[&Standing],
    rows: &[(usize, Student)],
    rename: bool,
) -> Result<Matches> {
    let known = Vec::from_iter(class.iter().map(|it| Identity::of(&it.student)));
    let given = Vec::from_iter(rows.iter().map(|it| Identity::of(&it.1)));
    let (mut index, mut plan, mut planned) = (Index::default(), Matches::new(), HashMap::new());
    (0..class.len()).for_each(|at| {
        index.add(
            at,
            &known[at],
            class[at].removed && class[at].exam_attempts == 0,
        )
    });
    for ((line, row), identity) in rows.iter().zip(&given) {
        let context = || format!("row {line}, {:?}", row.name.as_str());
        let (at, evidence) = index.find(identity).with_context(context)?.unzip();
        // New students are numbered after those of the class.
        let at = at.unwrap_or(class.len() + plan.len());
        let step = *planned.entry(at).or_insert(plan.len());
        if let Some((change, earlier, _)) = plan.get_mut(step) {
            let joined = join(&mut change.student, row, evidence);
            joined.with_context(|| format!("rows {earlier} and {line}"))?;
            continue;
        }
        let change = match class.get(at) {
            Some(old) => update(old, row, evidence, rename).with_context(context)?,
            None => Change::new_code(None, row.clone()),
        };
        if change.code.is_some() || known[at] != *identity {
            index.add(at, identity, false);
        }
        plan.push((change, *line, evidence));
    }
    Ok(plan)
}

fn update(old: &Standing, row: &Student, by: Option<Evidence>, rename: bool) -> Result<Change> {
    let (mut student, name) = (row.clone(), old.student.name.as_str());
    let (by_id, by_name) = (
        by == Some(Evidence::SchoolIdOnly),
        by == Some(Evidence::NameOnly),
    );
    let moved = old
        .student
        .section
        .as_ref()
        .zip(row.section.as_ref())
        .is_some_and(|(a, b)| a != b);
    ensure!(
        rename || !by_id,
        "its ID is that of {name:?}, with another name or login. {SHARED_ID}"
    );
    ensure!(
        rename || !(by_name && moved),
        "that name is in another section; add IDs, or --rename"
    );
    student.section = student.section.or_else(|| old.student.section.clone());
    student.ids = match by_name && !rename && !old.student.shown_id().is_empty() {
        // A namesake's ID would send this student's grades to the namesake.
        true => old.student.ids.clone(),
        false => super::identity::merge_ids(&old.student, row),
    };
    Ok(Change {
        player: Some(old.login.player),
        student,
        code: old.removed.then(LoginCode::random),
    })
}

/// A student may have a second row, for a second section.
fn join(student: &mut Student, row: &Student, by: Option<Evidence>) -> Result<()> {
    let name = row.name.as_str();
    ensure!(
        by != Some(Evidence::NameOnly),
        "both could be {name:?}; give each an ID, or import the right one alone first"
    );
    let is_same = by != Some(Evidence::SchoolIdOnly) && student.name.key() == row.name.key();
    ensure!(
        is_same,
        "they share an ID but are not the same student; correct one"
    );
    if let Some(section) = row.section.as_ref().filter(|it| !student.is_in_section(it)) {
        let all = student
            .section
            .take()
            .map_or(section.clone(), |it| it + " and " + section);
        ensure!(
            student.section.insert(all).len() <= 10_000,
            "the student has too many sections"
        );
    }
    Ok(())
}

#[cfg(test)]
mod tests;
