//! A roster with a header.

use std::cmp::Reverse;

use anyhow::{Context, Result, bail, ensure};

use super::cells::{self, quote};
use super::titles::{self, Columns, KINDS, is_in, simplify};
use super::{Hints, Roster, Row, list, listing, rows, unknown_header};
use crate::store::lab::Student;

/// How far down a header is looked for, below titles and notes.
const MAX_TITLE_ROWS: usize = 30;
/// Canvas joins all of a student's sections in one cell.
const MAX_SECTION_CHARS: usize = 2000;

pub(super) struct Header(Row, Columns, u8);

impl Header {
    /// The first row with several known titles, or else the widest with one. `None` for a bare list.
    pub(super) fn find(text: &str, hints: &Hints) -> Result<Option<Self>> {
        let mut all = Vec::new();
        for separator in *b",;\t|" {
            let top = Vec::from_iter(
                rows(text, separator)
                    .map_while(Result::ok)
                    .take(MAX_TITLE_ROWS),
            );
            let cells = top.iter().flat_map(|row| row.filled().take(20));
            let labels = Vec::from_iter(cells.filter(|it| is_in("label", it)).map(simplify));
            let columns =
                |row: &Row| titles::columns(row, &labels, hints).filter(|it| !it.is_empty());
            all.extend(
                top.into_iter()
                    .filter_map(|row| columns(&row).map(|it| Self(row, it, separator))),
            );
        }
        let rank = |Self(row, columns, _): &Self| {
            (
                if columns.len() > 1 {
                    row.line
                } else {
                    usize::MAX
                },
                Reverse(row.filled().count()),
                row.line,
            )
        };
        let Some(Self(row, mut columns, separator)) = all.into_iter().min_by_key(rank) else {
            let is_named = !hints.name_columns.is_empty() || hints.id_column.is_some();
            ensure!(
                !is_named,
                "no header has the column titles that were given; check them"
            );
            return Ok(None);
        };
        // One known word proves little: `Last, James` is a name, and `Student, Amy` may be one.
        let is_weak =
            columns.len() == 1 && row.filled().count() > 1 && hints.name_columns.is_empty();
        let may_be_list = is_weak && list::read(text, 0).is_ok();
        let cause = match ["name", "first", "last"].map(|kind| columns.contains_key(kind)) {
            [false, ..] if may_be_list => return Ok(None),
            _ if may_be_list => "this may be a header or a student",
            [false, false, false] => "no column holds names",
            [_, first, last] if first != last => "the titles do not give one whole name",
            [_, has_parts, _] => {
                columns.retain(|&kind, _| kind != "name" || !has_parts);
                return Ok(Some(Self(row, columns, separator)));
            }
        };
        Err(unknown_header(row.line, cause, row.filled()))
    }

    pub(super) fn read(&self, text: &str) -> Result<Roster> {
        let Self(
            Row {
                line,
                cells: titles,
            },
            columns,
            separator,
        ) = self;
        let used = Vec::from_iter(columns.values().map(|&column| titles[column].trim()));
        let is_twice = |title: &&&str| titles.iter().filter(|it| it.trim() == **title).count() > 1;
        if let Some(title) = used.iter().find(is_twice) {
            bail!(
                "row {line}: two columns are called {}; rename one",
                quote(title)
            );
        }
        let is_list = self.0.filled().count() == 1 && !titles[0].is_empty();
        let mut roster = if is_list {
            list::read(text, *line)?
        } else {
            Roster::default()
        };
        roster.read = format!("the columns {}", listing(used.into_iter().map(quote)));
        for row in rows(text, *separator) {
            match row? {
                row if row.line < *line => roster.skipped.push((row.line, "above the header")),
                row if row.line == *line || is_list => {}
                row => self
                    .add(&row, &mut roster)
                    .with_context(|| format!("row {}", row.line))?,
            }
        }
        let unread = self.unread(&self.0).map(|(title, _)| title.trim());
        roster.ignored = unread.filter(|it| !it.is_empty()).map(quote).collect();
        Ok(roster)
    }

    /// The cells that are not read, each after its title.
    fn unread<'a>(&'a self, row: &'a Row) -> impl Iterator<Item = (&'a str, &'a str)> {
        let pairs = self.0.cells.iter().zip(&row.cells).enumerate();
        pairs
            .filter(|(at, _)| !self.1.values().any(|it| it == at))
            .map(|(_, pair)| pair)
    }

    fn add(&self, row: &Row, roster: &mut Roster) -> Result<()> {
        let cell = |kind| {
            self.1
                .get(kind)
                .and_then(|&it| row.cells.get(it))
                .unwrap_or("")
                .trim()
        };
        let [whole, first, last, ids @ .., section, role] = KINDS.map(cell);
        let (has_id, has_both) = (ids != [""; 4], !last.is_empty() && !first.is_empty());
        let name = if has_both {
            format!("{last}, {first}")
        } else {
            [whole, last, first].concat()
        };
        let is_label = !has_id
            && is_in(
                "label",
                if name.is_empty() {
                    row.filled().next().unwrap_or("")
                } else {
                    &name
                },
            );
        // Canvas and Blackboard each list an account with which the teacher tries the course.
        let is_trial = !ids[0].is_empty() && name.len() < 14 && is_in("trial", &name)
            || ids[2].to_lowercase().ends_with("_previewuser");
        if is_label || is_trial || is_in("staff", role) || row.cells == self.0.cells {
            roster.skipped.push((
                row.line,
                if is_trial {
                    "a test account"
                } else {
                    "no student"
                },
            ));
            return Ok(());
        }
        self.check_shape(row)?;
        let is_student = role.is_empty() || is_in("student", role);
        ensure!(
            is_student,
            "the role {} is unknown; make it Student, or delete the row",
            quote(role)
        );
        let is_named = has_both || !whole.is_empty() || has_id && !name.is_empty();
        ensure!(
            is_named,
            "it has no name, or half of one and no ID; add one, or delete the row"
        );
        // Without their IDs, students could be taken for namesakes.
        let lacks_ids = !KINDS[3..7].iter().any(|kind| self.1.contains_key(kind));
        if lacks_ids && let Some((title, _)) = self.unread(row).find(|it| cells::is_like_id(it.1)) {
            bail!(
                "{} may hold IDs; name it with --id-column, or delete it",
                quote(title)
            );
        }
        let [canvas, school, login, email] = ids.map(cells::id);
        let section = (!section.is_empty()).then_some(cells::text(section, MAX_SECTION_CHARS)?);
        let (ids, section) = ([canvas?, school?, login?, email?], section.map(Into::into));
        roster.students.push((
            row.line,
            Student {
                name: cells::name(&name)?,
                ids,
                section,
            },
        ));
        Ok(())
    }

    fn check_shape(&self, Row { cells, .. }: &Row) -> Result<()> {
        let (titles, separator) = (&self.0.cells, char::from(self.2));
        let is_row = |line: &str| line.matches(separator).count() + 1 >= titles.len();
        let swallows = cells
            .iter()
            .any(|cell| cell.split('\n').skip(1).any(is_row));
        ensure!(
            !swallows,
            "a quotation mark opens here and swallows the next row; close it"
        );
        let repeats = self
            .1
            .values()
            .filter(|&&it| cells.get(it) == titles.get(it))
            .count();
        ensure!(
            repeats < self.1.len().min(2),
            "a second table starts here; give it its own file"
        );
        // In `Doe, Jane` a space and a word follow the comma, as they do not in the header.
        let is_word =
            |it: &str| it.starts_with(' ') && !it.contains(char::is_numeric) && !it.contains('@');
        let is_cut = |&at: &usize| {
            cells.get(at + 1).is_some_and(is_word) && !titles.get(at + 1).is_some_and(is_word)
        };
        let has_extra = cells
            .iter()
            .skip(titles.len())
            .any(|cell| !cell.trim().is_empty());
        let fits = cells.len() > 1 && !has_extra && !self.1.get("name").is_some_and(is_cut);
        ensure!(
            fits,
            "it does not fit the header; quote a name that holds {separator:?}, or delete it"
        );
        Ok(())
    }
}
