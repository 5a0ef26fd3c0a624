//! Reads a roster as teachers save it. It knows or refuses, with the row, the cause and the cure.

mod cells;
mod list;
mod table;
mod titles;

use std::io::Read;

use anyhow::{Error, Result, anyhow, bail, ensure};
use csv::{ReaderBuilder, StringRecord};
use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};

use super::listing;
use crate::store::lab::Student;
use cells::quote;
use table::Header;

pub(crate) const MAX_FILE_BYTES: u64 = 64 << 20;
/// Above the 1,048,576 rows of a spreadsheet, which may be saved though they are empty.
const MAX_LINES: usize = 2_000_000;
const MAX_ROWS: usize = 250_000;
const MAX_COLUMNS: usize = 16_384;
const MAX_ROW_BYTES: u64 = 1 << 20;

/// What the teacher has said of the file.
#[derive(Debug, Default)]
pub(crate) struct Hints {
    pub(crate) encoding: Option<&'static Encoding>,
    pub(crate) name_columns: Vec<String>,
    pub(crate) id_column: Option<String>,
}

#[derive(Debug, Default)]
pub(crate) struct Roster {
    /// Each with its line in the file.
    pub(crate) students: Vec<(usize, Student)>,
    /// Which columns were read.
    pub(crate) read: String,
    /// The titles of the others.
    pub(crate) ignored: Vec<String>,
    /// Lines that are no student's, each with what it is.
    pub(crate) skipped: Vec<(usize, &'static str)>,
}

struct Row {
    line: usize,
    cells: StringRecord,
}

impl Row {
    fn filled(&self) -> impl Iterator<Item = &str> {
        self.cells
            .iter()
            .map(str::trim)
            .filter(|cell| !cell.is_empty())
    }
}

pub(crate) fn read(bytes: &[u8], hints: &Hints) -> Result<Roster> {
    let is_spreadsheet = bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0");
    ensure!(
        !is_spreadsheet,
        "this is a spreadsheet's own format; save it as CSV and import that"
    );
    let text = decode(bytes, hints.encoding.unwrap_or(UTF_8))?;
    let fits = text.bytes().filter(|&byte| byte == b'\n').count() <= MAX_LINES
        && text
            .lines()
            .filter(|line| line.contains(char::is_alphanumeric))
            .count()
            <= MAX_ROWS;
    ensure!(
        fits,
        "it has over {MAX_ROWS} rows, or {MAX_LINES} with the empty ones; split it"
    );
    let roster =
        Header::find(&text, hints)?.map_or_else(|| list::read(&text, 0), |it| it.read(&text))?;
    ensure!(!roster.students.is_empty(), "it lists no students");
    refuse_notes(&roster.students).map(|()| roster)
}

fn unknown_header<'a>(line: usize, cause: &str, titles: impl Iterator<Item = &'a str>) -> Error {
    anyhow!(
        "row {line}: {cause}; its titles are {}; choose the columns with --name-column TITLE \
         (twice for surname, then first name) and --id-column TITLE. If these are no titles, add \
         a header that says what each column holds, such as `Last name,First name,ID`",
        listing(titles.map(quote))
    )
}

fn decode(bytes: &[u8], encoding: &'static Encoding) -> Result<String> {
    let (text, encoding, _) = encoding.decode(bytes);
    let Some(bad) = text.find(['\u{fffd}', '\0']) else {
        return Ok(text.replace("\r\n", "\n").replace('\r', "\n"));
    };
    let end = if text.contains('\n') { b'\n' } else { b'\r' };
    let index = text[..bad].bytes().filter(|&byte| byte == end).count();
    let line = WINDOWS_1252
        .decode(
            bytes
                .split(|&byte| byte == end)
                .nth(index)
                .unwrap_or_default(),
        )
        .0;
    bail!(
        "row {}: it is not {} text, and in Windows-1252 would read {}; save the file as \
         \"CSV UTF-8\", or name its encoding, as in --encoding windows-1252",
        index + 1,
        encoding.name(),
        quote(line.trim())
    )
}

/// The rows that hold anything.
fn rows(text: &str, separator: u8) -> impl Iterator<Item = Result<Row>> {
    let mut builder = ReaderBuilder::new();
    builder
        .delimiter(separator)
        .has_headers(false)
        .flexible(true);
    let mut reader = builder.from_reader(text.as_bytes().take(0));
    let mut next = move || {
        // The reader places a row before the empty lines that it skips to reach it.
        let start = reader.position();
        let rest = &text.as_bytes()[start.byte() as usize..];
        let empty = rest.iter().take_while(|&&byte| byte == b'\n').count();
        let (line, mut cells) = (start.line() as usize + empty, StringRecord::new());
        reader.get_mut().set_limit(MAX_ROW_BYTES + empty as u64);
        let has_row = reader.read_record(&mut cells).unwrap_or(true);
        let fits = reader.get_ref().limit() > 0 && cells.len() <= MAX_COLUMNS;
        ensure!(
            fits,
            "row {line}: it is over 1 MiB or {MAX_COLUMNS} columns; shorten it"
        );
        Ok(has_row.then_some(Row { line, cells }))
    };
    let is_empty = |row: &Row| row.cells.as_slice().trim().is_empty();
    std::iter::from_fn(move || next().transpose())
        .filter(move |row| !row.as_ref().is_ok_and(is_empty))
}

/// A title, a sum or a footer must not become a student.
fn refuse_notes(students: &[(usize, Student)]) -> Result<()> {
    let has_figures = |name: &str| name.contains(|c: char| c.is_numeric() || ":=".contains(c));
    let with_figures = students
        .iter()
        .filter(|it| has_figures(it.1.name.as_str()))
        .count();
    for (line, student) in students.iter().filter(|it| it.1.shown_id().is_empty()) {
        let name = student.name.as_str();
        let is_footer = matches!(students, [.., (above, it), last] if last.0 == *line && line - above > 1 && !it.shown_id().is_empty());
        let stands_out = is_footer || has_figures(name) && 2 * with_figures <= students.len();
        if stands_out || name.split(' ').any(|word| titles::is_in("note", word)) {
            bail!("row {line}: {name:?} looks like a title or a note; delete it, or give it an ID");
        }
    }
    Ok(())
}
