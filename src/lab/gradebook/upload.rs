//! The files that a teacher uploads to Canvas or Moodle, with one grade for each student.
//!
//! Each system expects its own columns. Canvas also drops or misreads a column with certain titles,
//! so those titles are refused here, where the teacher can be told why.

use std::io::Write;

use anyhow::{Context, Result, ensure};

use super::Mismatch;
use crate::game::exam;
use crate::lab::sheet::{Sheet, defuse};
use crate::store::lab::{CANVAS, EMAIL, LOGIN, SCHOOL, Student};

const CANVAS_HEADER: [&str; 5] = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"];
/// If a column's title holds one of these, Canvas takes the column for one of its own.
const CANVAS_TOTALS: [&str; 9] = [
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
/// The columns by which Moodle can find a student. Each has its title and the kind of ID it holds.
const MOODLE_COLUMNS: [(&str, usize); 3] = [
    ("Email address", EMAIL),
    ("ID number", SCHOOL),
    ("Username", LOGIN),
];
const MAX_POINTS: f64 = 1_000_000.0;
/// A grade is rounded to five decimal places.
const ROUNDING_FACTOR: f64 = 100_000.0;

/// The column of grades, with its title and points checked.
pub(super) struct Assignment<'a> {
    title: &'a str,
    /// What a perfect exam is worth.
    points: f64,
}

impl<'a> Assignment<'a> {
    pub(super) fn for_canvas(title: Option<&'a str>, points: Option<&str>) -> Result<Self> {
        let title = read_title(title)?;
        check_title_for_canvas(title)?;
        let points = read_points(points)?;
        Ok(Self { title, points })
    }

    pub(super) fn for_moodle(title: Option<&'a str>, points: Option<&str>) -> Result<Self> {
        let title = read_title(title)?;
        let points = read_points(points)?;
        Ok(Self { title, points })
    }

    /// Writes the file for Canvas. Each of `students` must have a grade.
    pub(super) fn write_canvas(
        &self,
        students: &[(&Student, u8)],
        output: impl Write,
    ) -> Result<()> {
        let mut header = CANVAS_HEADER.to_vec();
        header.push(self.title);
        let mut sheet = Sheet::new(output);
        sheet.row(&header)?;
        sheet.row(&["Points Possible", "", "", "", "", &self.points.to_string()])?;
        for &(student, score) in students {
            sheet.row(&[
                student.name.as_str(),
                student.id(CANVAS),
                student.id(SCHOOL),
                student.login(),
                student.section(),
                &self.points_of(score),
            ])?;
        }
        sheet.finish()?;
        Ok(())
    }

    /// Writes the file for Moodle. Each of `students` must have a grade.
    pub(super) fn write_moodle(
        &self,
        students: &[(&Student, u8)],
        output: impl Write,
    ) -> Result<()> {
        // Moodle cannot skip a row whose ID is empty, so a column is written only if it is full.
        let mut header = Vec::new();
        let mut id_kinds = Vec::new();
        for (title, kind) in MOODLE_COLUMNS {
            if students
                .iter()
                .all(|(student, _)| student.ids[kind].is_some())
            {
                header.push(title);
                id_kinds.push(kind);
            }
        }
        ensure!(
            !id_kinds.is_empty(),
            "Moodle needs an e-mail address, an ID number or a username that every student has; \
             import a roster that gives one"
        );
        header.push(self.title);
        let mut sheet = Sheet::new(output);
        sheet.row(&header)?;
        for &(student, score) in students {
            let points = self.points_of(score);
            let mut row: Vec<&str> = id_kinds.iter().map(|&kind| student.id(kind)).collect();
            row.push(&points);
            sheet.row(&row)?;
        }
        sheet.finish()?;
        Ok(())
    }

    /// The player's best score, scaled to the points of the assignment.
    fn points_of(&self, score: u8) -> String {
        let score = f64::from(score);
        let exact = score * self.points / exam::ROUNDS as f64;
        let rounded = (exact * ROUNDING_FACTOR).round() / ROUNDING_FACTOR;
        rounded.to_string()
    }
}

fn read_title(typed: Option<&str>) -> Result<&str> {
    let title = typed.unwrap_or_default().trim();
    ensure!(!title.is_empty(), Mismatch::NoTitle);
    let stays_as_it_is = !title.contains(char::is_control) && defuse(title) == title;
    ensure!(
        stays_as_it_is,
        "the title {title:?} would not stay as it is in a CSV file; rename the assignment"
    );
    Ok(title)
}

fn check_title_for_canvas(title: &str) -> Result<()> {
    let is_reserved =
        CANVAS_TOTALS.iter().any(|total| title.contains(total)) || CANVAS_HEADER.contains(&title);
    ensure!(
        !is_reserved,
        "the title {title:?} is one that Canvas takes for a column of its own, and so drops or \
         misreads; rename the assignment"
    );
    ensure!(
        !ends_in_bracketed_number(title),
        "the title {title:?} ends in a number in brackets, which Canvas takes for another \
         assignment's ID; rename the assignment"
    );
    Ok(())
}

/// Whether `title` ends as `Lab (3)` does.
fn ends_in_bracketed_number(title: &str) -> bool {
    let Some(rest) = title.strip_suffix(')') else {
        return false;
    };
    let Some((_, inside)) = rest.rsplit_once('(') else {
        return false;
    };
    !inside.is_empty() && inside.bytes().all(|byte| byte.is_ascii_digit())
}

/// If the teacher gives no points, each round of the exam is worth one.
fn read_points(typed: Option<&str>) -> Result<f64> {
    let Some(typed) = typed else {
        return Ok(exam::ROUNDS as f64);
    };
    let points = typed.trim().parse::<f64>().ok();
    points
        .filter(|&points| points > 0.0 && points <= MAX_POINTS)
        .context("the points must be a number above 0, such as 25 or 2.5")
}
