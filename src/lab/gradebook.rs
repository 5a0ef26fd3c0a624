//! Every player's totals, and the two CSV layouts that they are exported in.

use std::io::{self, Write};

use rusqlite::Connection;

use super::sheet::Sheet;
use super::{SHOWN_ID, timestamp};
use crate::game::{Mistake, exam};
use crate::house::Sql;
use crate::session::Login;

#[derive(Debug)]
pub(crate) struct Standing {
    pub(crate) login: Login,
    pub(crate) name: String,
    pub(crate) id: String,
    pub(crate) exam_best: Option<u8>,
    pub(crate) latest_mistake: Option<Mistake>,
    pub(crate) struggling: bool,
    pub(crate) last_seen: Option<i64>,
    enrolled: bool,
    exam_attempts: i64,
    rounds: i64,
    contradictions: i64,
    abandoned: i64,
    chips: i64,
    /// Canvas ID, school ID, login ID and section, in Canvas's order.
    canvas_cells: [Option<String>; 4],
}

/// Students in the order of their roster, then the players who chose their own names.
pub(crate) fn standings(db: &Connection) -> rusqlite::Result<Vec<Standing>> {
    let sql = format!(
        "SELECT id, code_number, name, {SHOWN_ID}, exam_best, latest_mistake, struggling, last_seen,
             enrolled, exam_attempts, rounds, contradictions, abandoned, chips,
             canvas_id, school_id, login_id, section
         FROM players ORDER BY id"
    );
    let mut standings = db.rows(&sql, [], |row| {
        Ok(Standing {
            login: Login { player: row.get(0)?, code_number: row.get(1)? },
            name: row.get(2)?,
            id: row.get(3)?,
            exam_best: row.get(4)?,
            latest_mistake: row.get::<_, Option<String>>(5)?.and_then(|name| name.parse().ok()),
            struggling: row.get(6)?,
            last_seen: row.get(7)?,
            enrolled: row.get(8)?,
            exam_attempts: row.get(9)?,
            rounds: row.get(10)?,
            contradictions: row.get(11)?,
            abandoned: row.get(12)?,
            chips: row.get(13)?,
            canvas_cells: [row.get(14)?, row.get(15)?, row.get(16)?, row.get(17)?],
        })
    })?;
    standings.sort_by_key(|player| !player.enrolled);
    Ok(standings)
}

pub(crate) fn write_plain(standings: &[Standing], output: impl Write) -> io::Result<()> {
    let mut sheet = Sheet::new(output);
    sheet.row(&[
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
    ])?;
    for player in standings {
        sheet.row(&[
            &player.name,
            &player.id,
            &player.grade(),
            &player.exam_attempts.to_string(),
            &player.rounds.to_string(),
            &player.contradictions.to_string(),
            &player.abandoned.to_string(),
            &player.chips.to_string(),
            &player.last_seen.map(timestamp).unwrap_or_default(),
            player.latest_mistake.map_or("", Mistake::label),
            if player.enrolled { "yes" } else { "no" },
        ])?;
    }
    sheet.finish()
}

/// A player who chose their own name could be anybody, and is left out.
pub(crate) fn write_canvas(
    standings: &[Standing],
    assignment: &str,
    output: impl Write,
) -> io::Result<()> {
    let mut sheet = Sheet::new(output);
    sheet.row(&["Student", "ID", "SIS User ID", "SIS Login ID", "Section", assignment])?;
    sheet.row(&["Points Possible", "", "", "", "", &exam::ROUNDS.to_string()])?;
    for student in standings.iter().filter(|player| player.enrolled) {
        let [id, school_id, login_id, section] =
            student.canvas_cells.each_ref().map(|cell| cell.as_deref().unwrap_or_default());
        sheet.row(&[&student.name, id, school_id, login_id, section, &student.grade()])?;
    }
    sheet.finish()
}

impl Standing {
    fn grade(&self) -> String {
        self.exam_best.map(|best| best.to_string()).unwrap_or_default()
    }
}
