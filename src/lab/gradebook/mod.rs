//! Exports: every player's totals, or an upload for Canvas or Moodle.

use std::collections::{HashMap, HashSet};

use anyhow::{Context, Result, bail, ensure};
use strum::{Display, EnumString, IntoStaticStr, VariantArray};

use super::sheet::Sheet;
use super::{due, listing, timestamp};
use crate::game::{Mistake, exam};
use crate::protocol::phrase::Count;
use crate::store::Store;
use crate::store::lab::{CANVAS, EMAIL, Grade, LOGIN, SCHOOL, Standing};

const PLAIN_HEADER: &str = "name,id,exam_best,exam_attempts,rounds,contradictions,abandoned,chips,\
                            last_seen,latest_mistake,enrolled,school_id,login,section,exam_best_at";
const CANVAS_HEADER: [&str; 5] = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"];
const MOODLE_COLUMNS: [(&str, usize); 3] = [
    ("Email address", EMAIL),
    ("ID number", SCHOOL),
    ("Username", LOGIN),
];
/// Canvas takes a column whose title holds one of these for one of its own.
const CANVAS_TOTALS: &str = "Current Score,Current Points,Current Grade,Final Score,Final Points,\
                             Final Grade,Override Score,Override Grade,Override Status";
const MAX_POINTS: f64 = 1_000_000.0;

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

/// What the teacher asked for, as typed.
#[derive(Debug, Default)]
pub(crate) struct Export {
    pub(crate) layout: Layout,
    pub(crate) assignment: Option<String>,
    pub(crate) points: Option<String>,
    pub(crate) due: Option<String>,
    pub(crate) student: Option<String>,
    pub(crate) section: Option<String>,
}

#[derive(Debug, Default)]
pub(crate) struct Exported {
    pub(crate) csv: Vec<u8>,
    pub(crate) notes: Vec<String>,
    /// Why it has no rows, if it has none.
    pub(crate) why_empty: Option<&'static str>,
}

impl Export {
    pub(crate) fn run(&self, store: &Store) -> Result<Exported> {
        let mut exported = Exported::default();
        let due = self.due.as_deref().map(due::parse).transpose()?;
        exported.notes.extend(due.as_ref().map(due::describe));
        let mut players = self.choose(store.standings()?)?;
        let grades = store.grades(due.as_ref().map(|due| due.timestamp().as_millisecond()))?;
        if due.is_some() {
            let gaps = HashSet::<_>::from_iter(store.players_with_gaps()?);
            let may_be_low = |it: &&Standing| {
                gaps.contains(&(it.login.player,))
                    && grades.get(&it.login.player).map(|it| it.best) != it.exam_best
            };
            let names = listing(
                players
                    .iter()
                    .filter(may_be_low)
                    .map(|it| format!("{:?}", it.student.name.as_str())),
            );
            let note = format!(
                "These may have earned more in time, in attempts that 0.1.0 did not keep: {names}."
            );
            exported.notes.extend((!names.is_empty()).then_some(note));
        }
        let mut sheet = Sheet::new(&mut exported.csv);
        if self.layout == Layout::Plain {
            let for_upload = self.assignment.is_some() || self.points.is_some();
            ensure!(
                !for_upload,
                "--assignment and --points go with --format canvas or moodle; add that too"
            );
            exported.why_empty = players
                .is_empty()
                .then_some("nobody is enrolled or has a name");
            write_plain(&players, &grades, due.is_some(), &mut sheet)?;
        } else {
            // A player who chose their own name could be anybody.
            players.retain(|player| player.enrolled);
            let students = players.len();
            // An empty cell would erase the grade that is there.
            players.retain(|player| grades.contains_key(&player.login.player));
            exported.why_empty = players.is_empty().then_some(match (students, &due) {
                (0, _) => "no student is enrolled",
                (_, None) => "no student has attempted the exam",
                (_, Some(_)) => "no student began an attempt by the deadline",
            });
            exported.notes.push(format!(
                "Left out {} with no attempt.",
                Count(students - players.len(), "student")
            ));
            self.write_upload(&players, &grades, &mut sheet)?;
        }
        sheet.finish()?;
        Ok(exported)
    }

    fn choose(&self, mut players: Vec<Standing>) -> Result<Vec<Standing>> {
        players.retain(|player| !player.removed);
        if let Some(section) = &self.section {
            let all = std::collections::BTreeSet::from_iter(
                players.iter().filter_map(|it| it.student.section.as_ref()),
            );
            let all = listing(all.into_iter().map(|it| format!("{it:?}")));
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

    fn write_upload(
        &self,
        students: &[Standing],
        grades: &HashMap<i64, Grade>,
        sheet: &mut Sheet<&mut Vec<u8>>,
    ) -> Result<()> {
        let title = self.title()?;
        let points = self
            .points
            .as_deref()
            .map_or(Ok(exam::ROUNDS as f64), |it| it.trim().parse());
        let points = points
            .ok()
            .filter(|&points| points > 0.0 && points <= MAX_POINTS);
        let points = points.context("the points must be a number above 0, such as 25 or 2.5")?;
        let scale = |score: u8| {
            ((f64::from(score) * points / exam::ROUNDS as f64 * 1e5).round() / 1e5).to_string()
        };
        let grade = |player: &Standing| scale(grades[&player.login.player].best);
        if self.layout == Layout::Canvas {
            sheet.row(&[&CANVAS_HEADER[..], &[title]].concat())?;
            sheet.row(&["Points Possible", "", "", "", "", &points.to_string()])?;
            for player @ Standing { student, .. } in students {
                let (name, section) = (student.name.as_str(), student.section());
                sheet.row(&[
                    name,
                    student.id(CANVAS),
                    student.id(SCHOOL),
                    student.login(),
                    section,
                    &grade(player),
                ])?;
            }
            return Ok(());
        }
        // Moodle cannot skip a row whose mapped cell is empty.
        let all_have = |it: &(&str, usize)| {
            students
                .iter()
                .all(|player| player.student.ids[it.1].is_some())
        };
        let (titles, kinds): (Vec<_>, Vec<_>) = MOODLE_COLUMNS.into_iter().filter(all_have).unzip();
        ensure!(
            !titles.is_empty(),
            "Moodle needs an e-mail address, an ID number or a username that every student has; import a roster that gives one"
        );
        sheet.row(&[&titles[..], &[title]].concat())?;
        for player in students {
            let grade = grade(player);
            sheet.row(&Vec::from_iter(
                kinds
                    .iter()
                    .map(|&kind| player.student.id(kind))
                    .chain([&*grade]),
            ))?;
        }
        Ok(())
    }

    fn title(&self) -> Result<&str> {
        let title = self
            .assignment
            .as_deref()
            .map(str::trim)
            .filter(|title| !title.is_empty());
        let title =
            title.context("an upload needs the assignment's title; add --assignment TITLE")?;
        let in_brackets = title
            .strip_suffix(')')
            .and_then(|rest| rest.rsplit_once('('));
        let is_number =
            |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
        let cause = if title.contains(char::is_control) || super::sheet::defuse(title) != title {
            "would not stay as it is in a CSV file"
        } else if self.layout != Layout::Canvas {
            return Ok(title);
        } else if CANVAS_TOTALS.split(',').any(|it| title.contains(it))
            || CANVAS_HEADER.contains(&title)
        {
            "is one that Canvas takes for a column of its own, and so drops or misreads"
        } else if in_brackets.is_some_and(|(_, inside)| is_number(inside)) {
            "ends in a number in brackets, which Canvas takes for another assignment's ID"
        } else {
            return Ok(title);
        };
        bail!("the title {title:?} {cause}; rename the assignment")
    }
}

fn write_plain(
    players: &[Standing],
    grades: &HashMap<i64, Grade>,
    has_due: bool,
    sheet: &mut Sheet<&mut Vec<u8>>,
) -> std::io::Result<()> {
    sheet.row(&Vec::from_iter(PLAIN_HEADER.split(',')))?;
    for player @ Standing { student, .. } in players {
        let grade = grades.get(&player.login.player);
        let attempts = if has_due {
            grade.map_or(0, |it| it.attempts)
        } else {
            player.exam_attempts
        };
        sheet.row(&[
            student.name.as_str(),
            student.shown_id(),
            &grade.map(|it| it.best.to_string()).unwrap_or_default(),
            &attempts.to_string(),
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
            &grade.map(|it| timestamp(it.best_at)).unwrap_or_default(),
        ])?;
    }
    Ok(())
}
