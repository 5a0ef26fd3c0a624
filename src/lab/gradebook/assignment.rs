//! The column of grades in an upload: its title, and what a perfect exam is worth.
//!
//! Canvas and Moodle both need these two, and they are checked in the same way for both.

use anyhow::{Context, Result, ensure};

use super::Mismatch;
use crate::game::exam;
use crate::lab::sheet::defuse;

const MAX_POINTS: f64 = 1_000_000.0;
/// A grade is rounded to five decimal places.
const ROUNDING_FACTOR: f64 = 100_000.0;

pub(super) struct Assignment<'a> {
    pub(super) title: &'a str,
    pub(super) points: f64,
}

impl<'a> Assignment<'a> {
    pub(super) fn new(title: Option<&'a str>, points: Option<&str>) -> Result<Self> {
        Ok(Self {
            title: read_title(title)?,
            points: read_points(points)?,
        })
    }

    /// A score in the exam, scaled to the points of the assignment.
    pub(super) fn points_for(&self, score: u8) -> String {
        let exact = f64::from(score) * self.points / exam::ROUNDS as f64;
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
        "the title {title:?} must not start with =, +, - or @, or hold a control character; rename \
         the assignment"
    );
    Ok(title)
}

/// If the teacher gives no points, each round of the exam is worth one.
fn read_points(typed: Option<&str>) -> Result<f64> {
    let Some(typed) = typed else {
        return Ok(exam::ROUNDS as f64);
    };
    let points = typed.trim().parse::<f64>().ok();
    points
        .filter(|&points| points > 0.0 && points <= MAX_POINTS)
        .context("the points must be a number above 0 and up to a million, such as 25 or 2.5")
}
