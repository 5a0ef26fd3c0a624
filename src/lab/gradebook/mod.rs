//! Exports grades as CSV, for `guessd gradebook` and for the board's downloads.
//!
//! This file decides which players and which attempts count. `plain` then writes every player's
//! totals for the teacher to read, or `upload` writes a file for Canvas or Moodle. The export is
//! built in memory, so an error never leaves half of a file behind.

mod plain;
mod upload;

use std::collections::{BTreeSet, HashMap, HashSet};

use anyhow::{Result, ensure};
use strum::{Display, EnumString, IntoStaticStr, VariantArray};

use super::{due, listing};
use crate::protocol::phrase::Count;
use crate::store::Store;
use crate::store::lab::{Grade, Standing};
use upload::Assignment;

/// The grades of the players who have an attempt that counts, by each player's ID in the database.
type Grades = HashMap<i64, Grade>;

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Display, EnumString, IntoStaticStr, VariantArray,
)]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
pub(crate) enum Layout {
    #[default]
    Plain,
    Canvas,
    Moodle,
}

/// What the teacher asked for. The values are kept as typed, so that the command line and the board
/// get the same checks.
#[derive(Debug, Default)]
pub(crate) struct Export {
    pub(crate) layout: Layout,
    pub(crate) assignment: Option<String>,
    pub(crate) points: Option<String>,
    pub(crate) due: Option<String>,
    pub(crate) student: Option<String>,
    pub(crate) section: Option<String>,
}

/// Values that do not go together. These messages name no flag, because the board shows them too.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Mismatch {
    #[error("an upload needs the assignment's title")]
    NoTitle,
    #[error("an assignment and its points are only for an upload to Canvas or Moodle")]
    NotAnUpload,
}

#[derive(Debug, Default)]
pub(crate) struct Exported {
    pub(crate) csv: Vec<u8>,
    pub(crate) notes: Vec<String>,
    /// If the export has no rows, this says why.
    pub(crate) why_empty: Option<&'static str>,
}

impl Export {
    pub(crate) fn run(&self, store: &Store) -> Result<Exported> {
        let due = self.due.as_deref().map(due::parse).transpose()?;
        let players = self.choose(store.standings()?)?;
        let due_millis = due.as_ref().map(|due| due.timestamp().as_millisecond());
        let grades = store.grades(due_millis)?;

        let mut exported = Exported::default();
        if let Some(due) = &due {
            exported.notes.push(due::describe(due));
            if let Some(note) = note_on_lost_attempts(store, &players, &grades)? {
                exported.notes.push(note);
            }
        }
        if self.layout == Layout::Plain {
            self.export_plain(&players, &grades, &mut exported)?;
        } else {
            self.export_upload(players, &grades, &mut exported)?;
        }
        Ok(exported)
    }

    /// Keeps only the players that the teacher asked for.
    fn choose(&self, mut players: Vec<Standing>) -> Result<Vec<Standing>> {
        players.retain(|player| !player.removed);
        if let Some(section) = &self.section {
            let all = list_sections(&players);
            ensure!(!all.is_empty(), "the roster gives no student a section");
            players.retain(|player| player.student.is_in_section(section));
            ensure!(
                !players.is_empty(),
                "no student is in the section {section:?}; the sections are: {all}"
            );
        }
        if let Some(who) = &self.student {
            let chosen = super::find(&players, who)?.login;
            players.retain(|player| player.login == chosen);
        }
        Ok(players)
    }

    fn export_plain(
        &self,
        players: &[Standing],
        grades: &Grades,
        exported: &mut Exported,
    ) -> Result<()> {
        ensure!(
            self.assignment.is_none() && self.points.is_none(),
            Mismatch::NotAnUpload
        );
        if players.is_empty() {
            exported.why_empty = Some("nobody is enrolled or has a name");
        }
        plain::write(players, grades, self.due.is_some(), &mut exported.csv)?;
        Ok(())
    }

    fn export_upload(
        &self,
        mut players: Vec<Standing>,
        grades: &Grades,
        exported: &mut Exported,
    ) -> Result<()> {
        // A player who chose their own name could be anybody, so only students are graded.
        players.retain(|player| player.enrolled);
        let enrolled = players.len();
        // An empty cell would erase a grade that is already in Canvas or Moodle, so a student
        // with no attempt gets no row.
        players.retain(|player| grades.contains_key(&player.login.player));
        if players.is_empty() {
            exported.why_empty = Some(self.why_no_upload(enrolled));
        }
        let left_out = Count(enrolled - players.len(), "student");
        exported
            .notes
            .push(format!("Left out {left_out} with no attempt."));

        let title = self.assignment.as_deref();
        let points = self.points.as_deref();
        if self.layout == Layout::Canvas {
            let assignment = Assignment::for_canvas(title, points)?;
            assignment.write_canvas(&players, grades, &mut exported.csv)
        } else {
            let assignment = Assignment::for_moodle(title, points)?;
            assignment.write_moodle(&players, grades, &mut exported.csv)
        }
    }

    fn why_no_upload(&self, enrolled: usize) -> &'static str {
        if enrolled == 0 {
            "no student is enrolled"
        } else if self.due.is_none() {
            "no student has attempted the exam"
        } else {
            "no student began an attempt by the deadline"
        }
    }
}

fn list_sections(players: &[Standing]) -> String {
    let sections: BTreeSet<&String> = players
        .iter()
        .filter_map(|player| player.student.section.as_ref())
        .collect();
    listing(sections.into_iter().map(|section| format!("{section:?}")))
}

/// Warns of the players whose grade by the deadline may be too low.
///
/// guessd 0.1.0 kept only a player's best attempt and their latest five. If the best came after
/// the deadline, then the best one before the deadline may be among those that were dropped.
fn note_on_lost_attempts(
    store: &Store,
    players: &[Standing],
    grades: &Grades,
) -> Result<Option<String>> {
    let with_gaps: HashSet<i64> = store
        .players_with_gaps()?
        .into_iter()
        .map(|(player,)| player)
        .collect();
    let mut names = Vec::new();
    for player in players {
        let id = player.login.player;
        let best_in_time = grades.get(&id).map(|grade| grade.best);
        if with_gaps.contains(&id) && best_in_time != player.exam_best {
            names.push(format!("{:?}", player.student.name.as_str()));
        }
    }
    if names.is_empty() {
        return Ok(None);
    }
    let names = listing(names);
    Ok(Some(format!(
        "These may have earned more in time, in attempts that 0.1.0 did not keep: {names}."
    )))
}
