//! Reads one row of a roster that has a header.
//!
//! Such a file also has rows for staff, for test accounts and for points, and these are skipped.
//! Every other row must be a student and must fit the header. One that does not stops the import,
//! because its cells may have slipped into the wrong columns.

use anyhow::{Result, bail, ensure};

use super::cells::{self, quote};
use super::columns::Kind;
use super::header::Header;
use super::rows::{Row, UNCLOSED_QUOTE};
use super::titles::is_in;
use crate::store::lab::{BETWEEN_SECTIONS, Student};

/// This is generous, because Canvas joins all of a student's sections in one cell.
const MAX_SECTION_CHARS: usize = 2000;
/// A longer name is never taken for a test account's, which saves looking most names up.
const MAX_TEST_NAME_BYTES: usize = 20;
/// A row that repeats this many of the header's titles is the header of another table.
const REPEATS_OF_A_HEADER: usize = 2;

/// A row whose cells can be looked up by their kind.
pub(super) struct TableRow<'a> {
    pub(super) header: &'a Header,
    pub(super) row: &'a Row,
}

impl TableRow<'_> {
    /// Returns `None` if the row has to be a student.
    pub(super) fn reason_to_skip(&self) -> Option<String> {
        let name = self.name();
        let is_header_again = self.row.cells == self.header.row.cells;
        if self.is_test_account(&name) {
            Some("a test account".into())
        } else if self.is_label(&name) || is_header_again {
            Some("not a student".into())
        } else if self.check_fits_header().is_err() {
            // Its cells may have slipped, so its role and its status cannot be trusted.
            None
        } else if self.is_staff() {
            Some(format!("{} is staff", quote(&name)))
        } else if self.header.status.has_left(self.row) {
            Some(format!("{} has withdrawn", quote(&name)))
        } else {
            None
        }
    }

    pub(super) fn student(&self) -> Result<Student> {
        let name = self.name();
        self.check_is_not_a_header()?;
        self.check_fits_header()?;
        self.check_role()?;
        self.check_is_named(&name)?;
        self.check_no_id_is_missed(&name)?;
        let [canvas, school, login, email] = Kind::IDS.map(|kind| cells::id(self.cell(kind)));
        Ok(Student {
            ids: [canvas?, school?, login?, email?],
            name: cells::name(&name)?,
            section: self.section()?,
        })
    }

    /// The student whom the row would be if its mistakes were corrected, if it is like one at all.
    pub(super) fn possible_student(&self) -> Option<Student> {
        let name = self.name();
        self.check_fits_header().ok()?;
        self.check_is_named(&name).ok()?;
        Some(Student {
            ids: Kind::IDS.map(|kind| self.has(kind).then(|| self.cell(kind).to_owned())),
            name: cells::name(&name).ok()?,
            section: None,
        })
    }

    /// The trimmed cell of this kind. It is empty if the file or the row has no such cell.
    fn cell(&self, kind: Kind) -> &str {
        let Some(&column) = self.header.columns.get(&kind) else {
            return "";
        };
        self.row.cell(column)
    }

    fn has(&self, kind: Kind) -> bool {
        !self.cell(kind).is_empty()
    }

    fn has_id(&self) -> bool {
        Kind::IDS.into_iter().any(|kind| self.has(kind))
    }

    fn name(&self) -> String {
        let first = self.cell(Kind::First);
        let last = self.cell(Kind::Last);
        if !first.is_empty() && !last.is_empty() {
            format!("{last}, {first}")
        } else {
            // At most one of these three is filled, because a header that has the two parts of the
            // name does not use the whole name.
            [self.cell(Kind::Name), last, first].concat()
        }
    }

    fn section(&self) -> Result<Option<String>> {
        cells::refuse_formula_error(self.cell(Kind::Section))?;
        let section = cells::text(self.cell(Kind::Section), MAX_SECTION_CHARS)?;
        if section.is_empty() {
            Ok(None)
        } else if self.header.lists_sections {
            let names: Vec<&str> = section.split(',').map(str::trim).collect();
            Ok(Some(names.join(BETWEEN_SECTIONS)))
        } else {
            Ok(Some(section.to_owned()))
        }
    }

    /// A role says more than a status does, since a student may also work for the school.
    fn is_staff(&self) -> bool {
        match self.cell(Kind::Role) {
            "" => self.header.status.is_staff(self.row),
            role => is_in("staff", role),
        }
    }

    /// Several systems list an account with which the teacher tries the course.
    fn is_test_account(&self, name: &str) -> bool {
        let has_test_name = name.len() <= MAX_TEST_NAME_BYTES
            && (is_in("trial name", name) || (self.has(Kind::Canvas) && is_in("trial", name)));
        let end_of_login = self.cell(Kind::Login).rsplit_once('_');
        has_test_name || end_of_login.is_some_and(|(_, end)| is_in("trial login", end))
    }

    /// Whether the row has a label such as `Points Possible` where a student would have a name.
    fn is_label(&self, name: &str) -> bool {
        if self.has_id() {
            return false;
        }
        if name.is_empty() {
            let first_filled = self.row.filled().next().unwrap_or("");
            is_in("label", first_filled)
        } else {
            is_in("label", name)
        }
    }

    /// A quoted cell may hold a line break. But if the line after the break has as many cells as
    /// the header, it is really the next row, and a stray quotation mark has joined the two.
    pub(super) fn check_swallows_no_row(&self) -> Result<()> {
        let separator = char::from(self.header.separator);
        let width = self.header.row.cells.len();
        let is_row = |line: &str| line.split(separator).count() >= width;
        let holds_a_row = |cell: &str| cell.split('\n').skip(1).any(is_row);
        ensure!(!self.row.cells.iter().any(holds_a_row), UNCLOSED_QUOTE);
        Ok(())
    }

    fn check_is_not_a_header(&self) -> Result<()> {
        let columns = &self.header.columns;
        let repeats = columns
            .values()
            .filter(|&&column| self.row.cells.get(column) == self.header.row.cells.get(column))
            .count();
        ensure!(
            repeats < REPEATS_OF_A_HEADER.min(columns.len()),
            "a second table starts here; give it its own file"
        );
        Ok(())
    }

    fn check_fits_header(&self) -> Result<()> {
        let cells = &self.row.cells;
        let width = self.header.row.cells.len();
        let has_extra_cells = cells.iter().skip(width).any(|cell| !cell.trim().is_empty());
        let separator = char::from(self.header.separator);
        ensure!(
            cells.len() > 1 && !has_extra_cells && !self.is_name_cut(),
            "it does not fit the header, which has {width} columns; give each column a title, quote \
             a name that holds {separator:?}, or delete the row"
        );
        Ok(())
    }

    /// Whether a name such as `Doe, Jane` had no quotation marks, and so was cut into two cells.
    ///
    /// The second cell is then a space and a word. That proves nothing if the title above it has
    /// the same form, because some files put a space after every comma.
    fn is_name_cut(&self) -> bool {
        let Some(&column) = self.header.columns.get(&Kind::Name) else {
            return false;
        };
        let is_spaced_word = |cell: &str| {
            cell.starts_with(' ') && !cell.contains(char::is_numeric) && !cell.contains('@')
        };
        let next_cell = self.row.cells.get(column + 1);
        let next_title = self.header.row.cells.get(column + 1);
        next_cell.is_some_and(is_spaced_word) && !next_title.is_some_and(is_spaced_word)
    }

    fn check_role(&self) -> Result<()> {
        let role = self.cell(Kind::Role);
        ensure!(
            role.is_empty() || is_in("student", role),
            "the role {} is unknown; if this is a student, change it to Student, and if not, \
             delete the row",
            quote(role)
        );
        Ok(())
    }

    /// Some people have only one name, so half of a name is enough if the row has an ID too.
    fn check_is_named(&self, name: &str) -> Result<()> {
        let has_whole_name =
            self.has(Kind::Name) || (self.has(Kind::First) && self.has(Kind::Last));
        ensure!(
            has_whole_name || (self.has_id() && !name.is_empty()),
            "it has no name, or half of one and no ID; add one, or delete the row"
        );
        Ok(())
    }

    /// Without their IDs, two students with the same name could be taken for each other. So if no
    /// column of IDs is known, a column that seems to hold them is not ignored.
    fn check_no_id_is_missed(&self, name: &str) -> Result<()> {
        if Kind::IDS.into_iter().any(|kind| self.header.has(kind)) {
            return Ok(());
        }
        let columns = self.header.unread_columns();
        for column in columns.take_while(|&column| column < self.row.cells.len()) {
            let title = self.header.row.cell(column);
            if cells::is_like_id(self.row.cell(column)) && !is_in("unused", title) {
                // The file is of a kind that is not known, so its names are in doubt too.
                bail!(
                    "{} may hold IDs; name it with --id-column, --login-column or \
                     --section-column, or delete it. If {} is not this student's name, add \
                     --name-column too",
                    quote(title),
                    quote(name)
                );
            }
        }
        Ok(())
    }
}
