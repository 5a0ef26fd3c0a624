//! The plain gradebook, which has one row of totals for each player.
//!
//! It is for the teacher to read in a spreadsheet. So, unlike an upload, it also lists the players
//! who have no attempt at the exam, and those who chose their own names.

use std::io::{self, Write};

use super::Graded;
use crate::game::Mistake;
use crate::lab::sheet::Sheet;
use crate::lab::timestamp;
use crate::store::lab::SCHOOL;

const HEADER: [&str; 15] = [
    "name",
    "id",
    "exam_best",
    "exam_attempts",
    "rounds",
    "contradictions",
    "abandoned",
    "chips",
    "last_seen",
    "latest_mistake",
    "enrolled",
    "school_id",
    "login",
    "section",
    "exam_best_at",
];

pub(super) fn write(rows: &[Graded], output: impl Write) -> io::Result<()> {
    let mut sheet = Sheet::new(output);
    sheet.row(&HEADER)?;
    for Graded { player, grade } in rows {
        let student = &player.student;
        let best = grade.best.map(|best| best.score.to_string());
        let best_at = grade.best.map(|best| timestamp(best.started));
        sheet.row(&[
            student.name.as_str(),
            student.shown_id(),
            &best.unwrap_or_default(),
            &grade.attempts.to_string(),
            &player.rounds.to_string(),
            &player.contradictions.to_string(),
            &player.abandoned.to_string(),
            &player.chips.to_string(),
            &player.last_seen.map(timestamp).unwrap_or_default(),
            player.latest_mistake.map_or("", Mistake::label),
            if player.enrolled { "yes" } else { "no" },
            student.id(SCHOOL),
            student.login(),
            student.section(),
            &best_at.unwrap_or_default(),
        ])?;
    }
    sheet.finish()
}
