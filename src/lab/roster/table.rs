//! A roster with a header.

use std::cmp::Reverse;

use anyhow::{Context, Result, bail, ensure};
use csv::StringRecord;

use super::columns::{Columns, simplify};
use super::{RosterRow, Student, cells, list, rows};

/// How far down a header is looked for, below titles and notes.
const MAX_TITLE_ROWS: usize = 30;
const SEPARATORS: [u8; 4] = *b",;\t|";

pub(super) struct Header {
    line: usize,
    separator: u8,
    titles: StringRecord,
    columns: Columns,
}

impl Header {
    /// The first row with several known titles, or else the widest with one.
    pub(super) fn find(text: &str) -> Option<Self> {
        let candidates =
            SEPARATORS.into_iter().flat_map(|separator| Self::candidates(text, separator));
        candidates.min_by_key(|header| match header.columns.count() {
            1 => (usize::MAX, Reverse(header.titles.len()), header.line),
            _ => (header.line, Reverse(header.titles.len()), 0),
        })
    }

    fn candidates(text: &str, separator: u8) -> Vec<Self> {
        let top: Vec<_> = rows(text, separator).take(MAX_TITLE_ROWS).collect();
        let has_points_row = top.iter().any(|(_, row)| is_points_row(row));
        let filled = |row: &StringRecord| row.iter().filter(|cell| !cell.is_empty()).count();
        let candidate = |(place, (line, titles)): (usize, &(usize, StringRecord))| {
            let columns = Columns::find(titles, has_points_row)?;
            // One known word proves little: `First, Ruth` may be one more name in a list.
            let is_like_those_above = filled(titles) > 1
                && top[..place].iter().any(|(_, row)| filled(row) == filled(titles));
            (columns.count() > 1 || !is_like_those_above).then(|| Self {
                line: *line,
                separator,
                titles: titles.clone(),
                columns,
            })
        };
        top.iter().enumerate().filter_map(candidate).collect()
    }

    pub(super) fn read_table(&self, text: &str) -> Result<Vec<RosterRow>> {
        if let Some(column) = self.columns.doubled {
            bail!(
                "row {}: two columns are called {:?}; rename one",
                self.line,
                &self.titles[column]
            );
        }
        let mut entries = Vec::new();
        for (line, row) in rows(text, self.separator).filter(|&(line, _)| line > self.line) {
            if let Some(student) = self.student(&row).with_context(|| format!("row {line}"))? {
                entries.push((line, student));
            }
        }
        Ok(entries)
    }

    fn student(&self, row: &StringRecord) -> Result<Option<Student>> {
        if *row == self.titles || is_points_row(row) || is_posting_row(row) {
            return Ok(None);
        }
        if self.titles.len() == 1 {
            return list::student(row).map(Some);
        }
        self.check_shape(row)?;
        let columns = self.columns;
        let cell = |column: Option<usize>| row.get(column?).filter(|cell| !cell.is_empty());
        let holds = |whole: &str, part| {
            columns.may_overlap && whole != part && whole.split([' ', ',']).any(|word| word == part)
        };
        let name = match (cell(Some(columns.name)), cell(columns.first_name)) {
            (Some(last), Some(first)) if holds(first, last) => cells::name(first),
            (Some(last), Some(first)) if !holds(last, first) => {
                cells::name(&format!("{last}, {first}"))
            }
            (Some(whole), _) | (None, Some(whole)) => cells::name(whole),
            (None, None) => bail!("it has no name; add one, or delete the row"),
        }?;
        let id = |column| cells::id(cell(column).unwrap_or_default());
        let student = Student {
            name,
            canvas_id: id(columns.canvas_id)?,
            school_id: id(columns.school_id)?,
            login_id: id(columns.login_id)?,
            section: cell(columns.section).map(cells::printable).transpose()?,
        };
        if let Some(id) = student.school_id.as_deref().filter(|id| is_like_a_name(id)) {
            bail!(
                "the ID {id:?} looks like part of a name; put quotes around a name that holds a comma"
            );
        }
        Ok((!is_dummy(&student)).then_some(student))
    }

    fn check_shape(&self, row: &StringRecord) -> Result<()> {
        let (separator, width) = (char::from(self.separator), self.titles.len());
        let holds_a_row = |line: &str| line.matches(separator).count() >= width - 1;
        ensure!(
            !row.iter().any(|cell| cell.lines().skip(1).any(holds_a_row)),
            "a quotation mark opens here and swallows the next row; close it"
        );
        ensure!(
            !row.get(self.columns.name)
                .is_some_and(|name| name.eq_ignore_ascii_case(&self.titles[self.columns.name])),
            "a second table starts here; import each from a file of its own"
        );
        ensure!(
            row.iter().skip(width).all(str::is_empty),
            "it has {} cells, but the header has {width}; put quotes around a name that holds {separator:?}",
            row.len()
        );
        ensure!(
            row.len() > 1,
            "{:?} is one cell, but the header has {width}; complete or delete the row",
            &row[0]
        );
        Ok(())
    }
}

fn is_like_a_name(id: &str) -> bool {
    id.starts_with(char::is_uppercase)
        && id.ends_with(char::is_lowercase)
        && !id.contains(char::is_numeric)
}

/// Canvas and Blackboard each list an account with which the teacher tries the course.
fn is_dummy(student: &Student) -> bool {
    (student.canvas_id.is_some() && student.name.key() == "test student")
        || student.login_id.as_ref().is_some_and(|login| login.ends_with("_previewuser"))
}

fn is_points_row(row: &StringRecord) -> bool {
    row.iter().any(|cell| cell.contains(['P', 'p']) && simplify(cell).contains("pointspossible"))
}

/// Canvas marks hidden grades in a row of their own.
fn is_posting_row(row: &StringRecord) -> bool {
    row.iter().all(|cell| cell.is_empty() || cell == "Muted" || cell.starts_with("Manual Posting"))
}
