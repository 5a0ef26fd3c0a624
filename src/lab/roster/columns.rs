//! Works out what each column of a roster holds, from the titles in a row.
//!
//! A title does not always mean the same. `ID` is Canvas's own ID in a file from Canvas, and the
//! school's ID anywhere else. So unclear titles are first replaced by clear ones, and only then
//! looked up in `titles`. The titles that the teacher gave with flags are applied last.

use std::collections::BTreeMap;

use anyhow::{Error, anyhow};
use strum::{IntoStaticStr, VariantArray};

use super::Hints;
use super::cells::{is_like_id, quote};
use super::rows::Row;
use super::titles::{self, simplify};
use crate::lab::listing;
use crate::store::spelling;

/// The title that stands for a school's own name for its IDs, such as `Banner ID`. It is the last
/// entry of the list `school`, so any title that is really known comes before it.
const OWN_ID: &str = "ownid";
const MAX_ID_LETTERS: usize = 3;

/// What a column holds. Each kind has a list of titles in `titles.txt`, under its name.
///
/// The report of an import names the columns in the order of these variants.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "lowercase")]
pub(super) enum Kind {
    Canvas,
    Email,
    First,
    Last,
    Login,
    /// The whole name, where `First` and `Last` are its parts.
    Name,
    Role,
    School,
    Section,
}

impl Kind {
    /// The kinds of ID, in the order of `Student::ids`.
    pub(super) const IDS: [Self; 4] = [Self::Canvas, Self::School, Self::Login, Self::Email];

    pub(super) const NAMES: [Self; 3] = [Self::Name, Self::First, Self::Last];

    /// The titles that a column of this kind may have. The best comes first.
    fn titles(self) -> &'static [String] {
        titles::list(self.into())
    }
}

/// The column of each kind that was found, counted from 0.
pub(super) type Columns = BTreeMap<Kind, usize>;

/// Reads `header` as a row of titles. It returns `None` if a title that the teacher gave is
/// missing.
///
/// `labels` are the simplified labels in the rows nearby, such as Canvas's `Points Possible`.
pub(super) fn find(header: &Row, labels: &[String], hints: &Hints) -> Option<Columns> {
    let written: Vec<String> = header.cells.iter().map(simplify).collect();
    let mut meant = clarify(&written, labels);
    for (title, cell) in meant.iter_mut().zip(&header.cells) {
        if is_own_id(title, cell) {
            *title = OWN_ID.to_owned();
        }
    }
    let mut columns = Columns::new();
    for &kind in Kind::VARIANTS {
        let best = kind
            .titles()
            .iter()
            .find_map(|title| position(&meant, title));
        if let Some(column) = best {
            columns.insert(kind, column);
        }
    }
    apply_hints(columns, &written, hints)
}

/// The error for a row whose titles are not understood. It tells the teacher how to name them.
pub(super) fn unknown_header<'a>(
    line: usize,
    cause: &str,
    cells: impl Iterator<Item = &'a str>,
) -> Error {
    let cells: Vec<&str> = cells.collect();
    let add_header = "add a header that says what each column holds, such as \
                      `Last name,First name,ID`";
    // If the flags were used on a student's row, that student would be taken for the header.
    if cells.iter().copied().any(is_of_student) {
        return anyhow!("row {line}: {cause}; {add_header}");
    }
    anyhow!(
        "row {line}: {cause}. If this row is a student, {add_header}. If it is the header, its \
         titles are {}; choose the columns with --name-column TITLE (twice for surname, then first \
         name), and if there are such columns, --id-column, --login-column and --section-column",
        listing(cells.into_iter().map(quote))
    )
}

/// Whether a cell is more likely a student's ID or e-mail address than a title.
pub(super) fn is_of_student(cell: &str) -> bool {
    let is_address = cell.contains('@') && cell.contains('.');
    // A column of grades may be titled `Quiz2027`, which has more letters than IDs have.
    let is_id = is_like_id(cell) && cell.matches(char::is_alphabetic).count() <= MAX_ID_LETTERS;
    is_address || is_id
}

/// Replaces each title whose meaning depends on the others, by the rules in the list `means`.
fn clarify(written: &[String], labels: &[String]) -> Vec<String> {
    let is_present = |word: &String| written.contains(word) || labels.contains(word);
    let mut meant = written.to_vec();
    let (rules, _) = titles::list("means").as_chunks::<4>();
    for [unclear, meaning, clue, other_clue] in rules {
        if !is_present(clue) || !is_present(other_clue) {
            continue;
        }
        for title in &mut meant {
            if title == unclear {
                title.clone_from(meaning);
            }
        }
    }
    meant
}

/// Whether a column has a school's own name for its student IDs. `title` is the simplified title,
/// and `cell` is the title as it is in the file.
fn is_own_id(title: &String, cell: &str) -> bool {
    let ends_in_id = spelling::words(cell)
        .last()
        .is_some_and(|word| word == "id");
    let is_known = Kind::VARIANTS
        .iter()
        .any(|kind| kind.titles().contains(title));
    let is_of_something_else = titles::list("not an id")
        .iter()
        .any(|word| title.contains(word));
    ends_in_id && !is_known && !is_of_something_else
}

/// Lets the titles that the teacher gave overrule those that were found.
fn apply_hints(mut columns: Columns, written: &[String], hints: &Hints) -> Option<Columns> {
    let mut chosen = match &hints.name_columns[..] {
        [] => Vec::new(),
        [whole] => vec![(Kind::Name, whole)],
        [last, first, ..] => vec![(Kind::Last, last), (Kind::First, first)],
    };
    if !chosen.is_empty() {
        columns.retain(|kind, _| !Kind::NAMES.contains(kind));
    }
    if let Some(title) = &hints.id_column {
        chosen.push((Kind::School, title));
    }
    if let Some(title) = &hints.login_column {
        chosen.push((Kind::Login, title));
    }
    if let Some(title) = &hints.section_column {
        chosen.push((Kind::Section, title));
    }
    for (kind, title) in chosen {
        let column = position(written, &simplify(title))?;
        // A column that is said to hold sections or logins is not also read as something else. An
        // e-mail address can be a login too, though.
        if matches!(kind, Kind::Login | Kind::Section) {
            columns.retain(|&other, &mut place| place != column || other == Kind::Email);
        }
        // A column of Canvas IDs stays just that, so that they are not stored as school IDs too.
        if columns.get(&Kind::Canvas) != Some(&column) {
            columns.insert(kind, column);
        }
    }
    Some(columns)
}

fn position(titles: &[String], wanted: &str) -> Option<usize> {
    titles.iter().position(|title| title == wanted)
}
