//! Every player's totals, and the two CSV layouts that they are exported in.

use std::io::{self, Write};

use super::sheet::Sheet;
use super::timestamp;
use crate::game::{Mistake, exam};
use crate::store::lab::{Standing, Student};

const PLAIN_HEADER: &str = "name,id,exam_best,exam_attempts,rounds,contradictions,abandoned,chips,\
                            last_seen,latest_mistake,enrolled";

pub(crate) fn write_plain(standings: &[Standing], output: impl Write) -> io::Result<()> {
    let mut sheet = Sheet::new(output);
    sheet.row(&Vec::from_iter(PLAIN_HEADER.split(',')))?;
    for player in standings {
        let [attempts, rounds, contradictions, abandoned, chips] =
            player.totals.map(|it| it.to_string());
        sheet.row(&[
            player.student.name.as_str(),
            player.student.shown_id(),
            &player.grade(),
            &attempts,
            &rounds,
            &contradictions,
            &abandoned,
            &chips,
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
    for player in standings.iter().filter(|player| player.enrolled) {
        let Student { name, canvas_id, school_id, login_id, section } = &player.student;
        let [id, school_id, login_id, section] = [canvas_id, school_id, login_id, section]
            .map(|cell| cell.as_deref().unwrap_or_default());
        sheet.row(&[name.as_str(), id, school_id, login_id, section, &player.grade()])?;
    }
    sheet.finish()
}

impl Standing {
    fn grade(&self) -> String {
        self.exam_best.map(|best| best.to_string()).unwrap_or_default()
    }
}
