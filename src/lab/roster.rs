//! Reads a roster as teachers save it. What could be read two ways is refused, with its row.

use anyhow::{Context, Result, bail, ensure};
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use csv::{ReaderBuilder, StringRecord, Trim};

use super::columns::{Columns, simplify};
use crate::protocol::Name;

pub(crate) const MAX_FILE_BYTES: u64 = 64 << 20;
const MAX_CELL_CHARS: usize = 200;
/// How far down a header is looked for, below titles and notes.
const MAX_TITLE_ROWS: usize = 30;
const SEPARATORS: [u8; 4] = *b",;\t|";
const ADD_HEADER: &str = "put a header such as `Name,ID` above the first student";

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Student {
    pub(super) name: Name,
    pub(super) canvas_id: Option<String>,
    pub(super) school_id: Option<String>,
    pub(super) login_id: Option<String>,
    pub(super) section: Option<String>,
}

/// A student with the line of the file that they are on.
pub(super) type Entry = (usize, Student);

pub(crate) fn read(bytes: &[u8]) -> Result<Vec<Entry>> {
    ensure!(
        !bytes.starts_with(b"PK\x03\x04") && !bytes.starts_with(b"\xd0\xcf\x11\xe0"),
        "this is a spreadsheet's own format; save it as CSV and import that"
    );
    let text = decode(bytes).replace("\r\n", "\n").replace('\r', "\n");
    let entries = match Header::find(&text) {
        Some(header) => header.read_table(&text)?,
        None => read_list(&text)?,
    };
    ensure!(!entries.is_empty(), "it lists no students");
    Ok(entries)
}

fn decode(bytes: &[u8]) -> String {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    encoding_rs::Encoding::decode(detector.guess(None, Utf8Detection::Allow), bytes).0.into_owned()
}

/// The rows that hold anything, each with its line number.
fn rows(text: &str, separator: u8) -> impl Iterator<Item = (usize, StringRecord)> {
    let mut builder = ReaderBuilder::new();
    builder.delimiter(separator).has_headers(false).flexible(true).trim(Trim::All);
    let records = builder.from_reader(text.as_bytes()).into_records();
    records.map(|row| row.expect("text in memory, of any width, always parses")).filter_map(|row| {
        // The reader places a row before the empty lines that it skipped to reach it.
        let start = row.position()?;
        let skipped =
            text.as_bytes()[start.byte() as usize..].iter().take_while(|&&byte| byte == b'\n');
        let line = start.line() as usize + skipped.count();
        row.iter().any(|cell| !cell.is_empty()).then_some((line, row))
    })
}

struct Header {
    line: usize,
    separator: u8,
    titles: StringRecord,
    columns: Columns,
}

impl Header {
    /// The row and separator that give the most known titles. A title above it may hold one too.
    fn find(text: &str) -> Option<Self> {
        let candidates = SEPARATORS.into_iter().flat_map(|separator| {
            let top: Vec<_> = rows(text, separator).take(MAX_TITLE_ROWS).collect();
            let has_points_row = top.iter().any(|(_, row)| is_points_row(row));
            top.into_iter().filter_map(move |(line, titles)| {
                let columns = Columns::find(&titles, has_points_row)?;
                Some(Self { line, separator, titles, columns })
            })
        });
        candidates.min_by_key(|header| {
            (std::cmp::Reverse((header.columns.count(), header.titles.len())), header.line)
        })
    }

    fn read_table(&self, text: &str) -> Result<Vec<Entry>> {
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
            return listed_student(row).map(Some);
        }
        let separator = char::from(self.separator);
        let holds_a_row = |line: &str| line.matches(separator).count() >= self.titles.len() - 1;
        ensure!(
            !row.iter().any(|cell| cell.lines().skip(1).any(holds_a_row)),
            "a quotation mark opens here and swallows the next row; close it"
        );
        ensure!(
            row.iter().skip(self.titles.len()).all(str::is_empty),
            "it has {} cells, but the header has {}; put quotes around a name that holds {separator:?}",
            row.len(),
            self.titles.len()
        );
        ensure!(
            row.len() > 1,
            "{:?} is one cell, but the header has {}; complete or delete the row",
            &row[0],
            self.titles.len()
        );
        let cell = |column: Option<usize>| row.get(column?).filter(|cell| !cell.is_empty());
        let columns = self.columns;
        let name = match (cell(Some(columns.name)), cell(columns.first_name)) {
            (Some(last), Some(first)) if is_part_of(last, first) => name(first),
            (Some(last), Some(first)) if !is_part_of(first, last) => {
                name(&format!("{last}, {first}"))
            }
            (Some(whole), _) | (None, Some(whole)) => name(whole),
            (None, None) => bail!("it has no name; add one, or delete the row"),
        }?;
        if columns.canvas_id.is_some() && name.key() == "test student" {
            return Ok(None);
        }
        Ok(Some(Student {
            name,
            canvas_id: cell(columns.canvas_id).map(id).transpose()?,
            school_id: cell(columns.school_id).map(id).transpose()?,
            login_id: cell(columns.login_id).map(id).transpose()?,
            section: cell(columns.section).map(printable).transpose()?,
        }))
    }
}

/// Whether a column of whole names already holds the `part` that another column gives.
fn is_part_of(part: &str, whole: &str) -> bool {
    whole != part && whole.split([' ', ',']).any(|word| word == part)
}

fn is_points_row(row: &StringRecord) -> bool {
    row.iter().any(|cell| simplify(cell) == "pointspossible")
}

/// Canvas marks hidden grades in a row of their own.
fn is_posting_row(row: &StringRecord) -> bool {
    row.iter().all(|cell| cell.is_empty() || cell == "Muted" || cell.starts_with("Manual Posting"))
}

/// A file with no header: one name a line.
fn read_list(text: &str) -> Result<Vec<Entry>> {
    let rows: Vec<_> = rows(text, b',').collect();
    if let [(line, first), (next_line, _), ..] = &rows[..] {
        let is_unlike_a_name = |row: &StringRecord| {
            row.as_slice().contains(|c: char| c.is_numeric() || ":#=".contains(c))
        };
        let stands_apart =
            next_line - line > 1 && rows.get(2).is_some_and(|(third, _)| third - next_line == 1);
        ensure!(
            !stands_apart
                && is_unlike_a_name(first)
                    <= rows[1..].iter().all(|(_, row)| is_unlike_a_name(row)),
            "row {line}: {:?} may be a title or a student; {ADD_HEADER}",
            &first[0]
        );
    }
    let entry = |(line, row): &(usize, StringRecord)| {
        Ok((*line, listed_student(row).with_context(|| format!("row {line}"))?))
    };
    rows.iter().map(entry).collect()
}

/// A row that is all one name, though the comma of `Doe, Jane` may have split it.
fn listed_student(row: &StringRecord) -> Result<Student> {
    let parts: Vec<_> = row
        .iter()
        .map(|cell| cell.trim_matches([';', '\t']))
        .filter(|cell| !cell.is_empty())
        .collect();
    let is_data = |part: &&str| part.contains(|c: char| c.is_numeric() || c == '@');
    let has_suffix = parts.len() == 3 && parts.iter().any(|part| part.len() <= "III".len());
    ensure!(
        (parts.len() == 1 || (parts.len() == 2 || has_suffix) && !parts.iter().any(is_data))
            && !parts.iter().any(|part| part.contains([';', '\t', '|'])),
        "it seems to hold more than a name, and no header says what; {ADD_HEADER}"
    );
    let name = name(&parts.join(", "))?;
    Ok(Student { name, canvas_id: None, school_id: None, login_id: None, section: None })
}

fn name(cell: &str) -> Result<Name> {
    let text = printable(cell)?;
    ensure!(
        text.contains(char::is_alphabetic),
        "the name {cell:?} has no letter; check the columns"
    );
    let is_total = ["total", "totals", "average", "count"]
        .contains(&simplify(cell).trim_end_matches(char::is_numeric));
    ensure!(!is_total, "{cell:?} looks like a sum and not a student; delete the row");
    Name::new(&text)
        .with_context(|| format!("the name {cell:?} has an invisible character; retype it"))
}

fn id(cell: &str) -> Result<String> {
    let is_rounded =
        cell.to_uppercase().contains("E+") && cell.replace(',', ".").parse::<f64>().is_ok();
    ensure!(
        !is_rounded,
        "a spreadsheet has rounded the ID {cell:?}; format that column as text and save again"
    );
    // `="007"` is how an export stops Excel from dropping the zeros.
    printable(cell.strip_prefix("=\"").and_then(|rest| rest.strip_suffix('"')).unwrap_or(cell))
}

fn printable(cell: &str) -> Result<String> {
    ensure!(
        cell.chars().count() <= MAX_CELL_CHARS,
        "a cell is longer than {MAX_CELL_CHARS} characters; shorten it"
    );
    ensure!(
        !cell.contains(|c: char| c.is_control() || c == char::REPLACEMENT_CHARACTER),
        "{cell:?} holds a line break or an unreadable character; retype it, or save as \"CSV UTF-8\""
    );
    Ok(cell.to_owned())
}
