//! Exports grades as CSV, for `guessd gradebook` and for the board's downloads.
//!
//! This file decides which players and which attempts count. `plain` then writes every player's
//! totals for the teacher to read, or `canvas` or `moodle` writes a file to upload. The export is
//! built in memory, so an error never leaves half of a file behind.

mod assignment;
mod canvas;
mod grade;
mod moodle;
mod namesakes;
mod plain;

use std::collections::BTreeSet;

use anyhow::{Result, ensure};
use strum::{Display, EnumString, IntoStaticStr, VariantArray};

use super::listing;
use super::window::Window;
use crate::protocol::phrase::Count;
use crate::store::Store;
use crate::store::lab::{Standing, Student};
use assignment::Assignment;
use grade::Grade;
use namesakes::Namesakes;

const MAY_HAVE_EARNED_MORE: &str = "These may have earned more in that time, in attempts that were \
    not kept, which `guessd history` explains";
const MAY_HAVE_TRIED_MORE: &str =
    "These may have made more attempts in that time than are counted, since some were not kept";

/// A player who is part of the export, with their grade.
struct Graded<'a> {
    player: &'a Standing,
    grade: Grade,
}

/// All that goes into a file for Canvas or Moodle.
struct Upload<'a> {
    assignment: Assignment<'a>,
    /// Each student who gets a row, with their best score.
    scores: Vec<(&'a Student, u8)>,
    namesakes: Namesakes,
}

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
    pub(crate) from: Option<String>,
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
        // A running server may store a result at any time, and the totals must fit the attempts.
        store.at_one_moment(|| self.export(store))
    }

    fn export(&self, store: &Store) -> Result<Exported> {
        let window = Window::parse(self.from.as_deref(), self.due.as_deref())?;
        let mut exported = Exported {
            notes: window.describe(),
            ..Exported::default()
        };
        let everyone = store.standings()?;
        let mut rows = Vec::new();
        for player in self.choose(store, &everyone, &mut exported.notes)? {
            let grade = if player.exam_attempts == 0 {
                Grade::default()
            } else {
                Grade::of(&store.attempts(player.login.player)?, &window.millis())
            };
            rows.push(Graded { player, grade });
        }

        if self.layout == Layout::Plain {
            self.export_plain(&rows, &mut exported)?;
        } else {
            self.export_upload(rows, &everyone, &window, &mut exported)?;
        }
        Ok(exported)
    }

    /// Returns the players that the teacher asked for.
    fn choose<'a>(
        &self,
        store: &Store,
        everyone: &'a [Standing],
        notes: &mut Vec<String>,
    ) -> Result<Vec<&'a Standing>> {
        let mut players: Vec<&Standing> =
            everyone.iter().filter(|player| !player.removed).collect();
        if let Some(section) = &self.section {
            let all = list_sections(&players);
            ensure!(
                !all.is_empty(),
                "the roster gives no student a section; import one with a column of sections, if need be with \
                 --section-column TITLE"
            );
            notes.extend(note_on_similar_sections(&players, section));
            players.retain(|player| self.wants_section_of(player));
            ensure!(
                !players.is_empty(),
                "no student is in the section {section:?}; the sections are: {all}"
            );
        }
        if let Some(who) = &self.student {
            let is_wanted = |player: &Standing| !player.removed && self.wants_section_of(player);
            let chosen = super::find(store, who, is_wanted)?;
            let name = chosen.student.name.as_str();
            ensure!(!chosen.removed, "{name:?} was removed from the class");
            ensure!(is_wanted(&chosen), "{name:?} is not in that section");
            players.retain(|player| player.login == chosen.login);
        }
        Ok(players)
    }

    fn wants_section_of(&self, player: &Standing) -> bool {
        let wanted = self.section.as_deref();
        wanted.is_none_or(|section| player.student.is_in_section(section))
    }

    fn export_plain(&self, rows: &[Graded], exported: &mut Exported) -> Result<()> {
        ensure!(
            self.assignment.is_none() && self.points.is_none(),
            Mismatch::NotAnUpload
        );
        if rows.is_empty() {
            exported.why_empty = Some("nobody is enrolled or has a name");
        }
        exported.name_those(MAY_HAVE_EARNED_MORE, rows, |grade| grade.best_may_be_higher);
        exported.name_those(MAY_HAVE_TRIED_MORE, rows, |grade| {
            grade.attempts_may_be_more
        });
        plain::write(rows, &mut exported.csv)?;
        Ok(())
    }

    fn export_upload(
        &self,
        mut rows: Vec<Graded>,
        everyone: &[Standing],
        window: &Window,
        exported: &mut Exported,
    ) -> Result<()> {
        // A player who chose their own name could be anybody, so only students are graded.
        rows.retain(|row| row.player.enrolled);
        exported.name_those(MAY_HAVE_EARNED_MORE, &rows, |grade| {
            grade.best_may_be_higher
        });

        // An empty cell would erase a grade that is already in Canvas or Moodle, so a student
        // with no attempt gets no row.
        let mut scores = Vec::new();
        for Graded { player, grade } in &rows {
            if let Some(best) = grade.best {
                scores.push((&player.student, best.score));
            }
        }
        if scores.is_empty() {
            exported.why_empty = Some(self.why_no_upload(rows.len(), window));
        }
        let left_out = Count(rows.len() - scores.len(), "student");
        exported
            .notes
            .push(format!("Left out {left_out} with no attempt that counts."));

        let upload = Upload {
            assignment: Assignment::new(self.assignment.as_deref(), self.points.as_deref())?,
            scores,
            namesakes: Namesakes::among(everyone),
        };
        if self.layout == Layout::Canvas {
            canvas::write(&upload, exported)
        } else {
            moodle::write(&upload, exported)
        }
    }

    fn why_no_upload(&self, enrolled: usize, window: &Window) -> &'static str {
        if self.student.is_some() || self.section.is_some() {
            "none of the chosen students has an attempt that counts"
        } else if enrolled == 0 {
            "no student is enrolled"
        } else if window.is_open_at_both_ends() {
            "no student has attempted the exam"
        } else {
            "no student began an attempt in that time"
        }
    }
}

impl Exported {
    /// Adds a note that names the players whose grade `applies` to, if there are any.
    fn name_those(&mut self, opening: &str, rows: &[Graded], applies: fn(&Grade) -> bool) {
        let those = rows.iter().filter(|row| applies(&row.grade));
        let names = listing(those.map(|row| format!("{:?}", row.player.student.name.as_str())));
        if !names.is_empty() {
            self.notes.push(format!("{opening}: {names}."));
        }
    }
}

fn list_sections(players: &[&Standing]) -> String {
    let sections: BTreeSet<&String> = players
        .iter()
        .filter_map(|player| player.student.section.as_ref())
        .collect();
    listing(sections.into_iter().map(|section| format!("{section:?}")))
}

/// `Lab A, evening` is read as one section, but `Lab A, Lab B` may have been meant as two. So the
/// teacher is told of the sections that were left out although they have the wanted name in them.
fn note_on_similar_sections(players: &[&Standing], wanted: &str) -> Option<String> {
    let wanted = wanted.trim().to_lowercase();
    let mut similar = players.to_vec();
    similar.retain(|player| {
        let student = &player.student;
        let mut parts = student.section().split(',');
        let has_wanted_part = parts.any(|part| part.trim().to_lowercase() == wanted);
        has_wanted_part && !student.is_in_section(&wanted)
    });
    let sections = list_sections(&similar);
    (!similar.is_empty())
        .then(|| format!("These sections have a similar name, and were left out: {sections}."))
}
