//! The file that a teacher uploads to Moodle.
//!
//! Moodle finds each student by one column, which the teacher picks. It cannot skip a row whose
//! value is missing, or tell two students with the same value apart. So the file has only those
//! columns that are safe to pick.

use anyhow::{Result, ensure};

use super::{Exported, Upload};
use crate::lab::sheet::Sheet;
use crate::store::lab::{EMAIL, LOGIN, SCHOOL, Student};

/// The columns by which Moodle can find a student. Each has its title and the kind of ID it holds.
const COLUMNS: [(&str, usize); 3] = [
    ("Email address", EMAIL),
    ("ID number", SCHOOL),
    ("Username", LOGIN),
];
/// Moodle takes this value for an empty one.
const LIKE_EMPTY: &str = "0";

pub(super) fn write(upload: &Upload, exported: &mut Exported) -> Result<()> {
    let mut header = Vec::new();
    let mut id_kinds = Vec::new();
    let mut problems = Vec::new();
    for (title, kind) in COLUMNS {
        let Some(student) = first_without_own_id(upload, kind) else {
            header.push(title);
            id_kinds.push(kind);
            continue;
        };
        let name = student.name.as_str();
        let problem = match student.id(kind) {
            "" | LIKE_EMPTY => "has none",
            _ => "shares theirs with another student",
        };
        problems.push(format!("{title}: {name:?} {problem}"));
    }
    ensure!(
        !header.is_empty(),
        "Moodle needs a column in which every student has a value of their own ({}); import a \
         roster that gives one, if need be with --id-column or --login-column",
        problems.join("; ")
    );

    header.push(upload.assignment.title);
    let mut sheet = Sheet::new(&mut exported.csv);
    sheet.row(&header)?;
    for &(student, score) in &upload.scores {
        let points = upload.assignment.points_for(score);
        let mut row: Vec<&str> = id_kinds.iter().map(|&kind| student.id(kind)).collect();
        row.push(&points);
        sheet.row(&row)?;
    }
    sheet.finish()?;
    Ok(())
}

fn first_without_own_id<'a>(upload: &Upload<'a>, kind: usize) -> Option<&'a Student> {
    let mut students = upload.scores.iter().map(|&(student, _)| student);
    students.find(|student| {
        let id = upload.namesakes.own_id(student, kind);
        id.is_none_or(|id| id == LIKE_EMPTY)
    })
}
