//! The file that a teacher uploads to Canvas.
//!
//! Canvas looks for a row's student by their Canvas ID, then their school ID, and then their login.
//! If none of those fits, it takes the first student with that name. So a name that two students
//! have is written in a way that fits neither, and Canvas then asks the teacher who is meant.
//!
//! Canvas also drops or misreads a column with certain titles. Those titles are refused here, where
//! the teacher can be told why.

use anyhow::{Result, ensure};

use super::{Exported, Upload};
use crate::lab::listing;
use crate::lab::sheet::Sheet;
use crate::store::lab::{CANVAS, EMAIL, LOGIN, SCHOOL, Student};

const HEADER: [&str; 5] = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"];
/// If a column's title holds one of these, Canvas takes the column for one of its own.
const TOTALS: [&str; 9] = [
    "Current Score",
    "Current Points",
    "Current Grade",
    "Final Score",
    "Final Points",
    "Final Grade",
    "Override Score",
    "Override Grade",
    "Override Status",
];

pub(super) fn write(upload: &Upload, exported: &mut Exported) -> Result<()> {
    let Upload {
        assignment,
        scores,
        namesakes,
    } = upload;
    check_title(assignment.title)?;
    let mut header = HEADER.to_vec();
    header.push(assignment.title);
    let points_possible = assignment.points.to_string();

    let mut sheet = Sheet::new(&mut exported.csv);
    sheet.row(&header)?;
    sheet.row(&["Points Possible", "", "", "", "", &points_possible])?;
    let mut marked = Vec::new();
    for &(student, score) in scores {
        let mut name = student.name.as_str().to_owned();
        if namesakes.shares_name(student) {
            name = marked_name(student);
            marked.push(format!("{name:?}"));
        }
        let own_id = |kind| namesakes.own_id(student, kind);
        sheet.row(&[
            &name,
            own_id(CANVAS).unwrap_or_default(),
            own_id(SCHOOL).unwrap_or_default(),
            own_id(LOGIN).or(own_id(EMAIL)).unwrap_or_default(),
            student.section(),
            &assignment.points_for(score),
        ])?;
    }
    sheet.finish()?;

    if !marked.is_empty() {
        exported.notes.push(format!(
            "These students share a name with another, so their IDs were added: {}. If Canvas \
             cannot tell who is meant, it will ask you.",
            listing(marked)
        ));
    }
    Ok(())
}

fn marked_name(student: &Student) -> String {
    let name = student.name.as_str();
    match student.shown_id() {
        "" => format!("{name} (no ID)"),
        id => format!("{name} ({id})"),
    }
}

fn check_title(title: &str) -> Result<()> {
    let is_reserved = TOTALS.iter().any(|total| title.contains(total)) || HEADER.contains(&title);
    ensure!(
        !is_reserved,
        "the title {title:?} is one that Canvas takes for a column of its own, and so drops or \
         misreads; rename the assignment"
    );
    Ok(())
}
