//! Reads a roster as teachers save it. What could be read two ways is refused, with its row.

mod cells;
mod columns;
mod list;
mod table;

use anyhow::{Result, bail, ensure};
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use csv::{ReaderBuilder, StringRecord, Trim};
use encoding_rs::Encoding;

use crate::store::lab::Student;
use table::Header;

pub(crate) const MAX_FILE_BYTES: u64 = 64 << 20;
/// A few accents are too little to go on, so the detector is told to lean towards Western Europe.
const LIKELY_REGION: &[u8] = b"uk";

/// A student with the line of the file that they are on.
pub(super) type RosterRow = (usize, Student);

pub(crate) fn read(bytes: &[u8]) -> Result<Vec<RosterRow>> {
    ensure!(
        !bytes.starts_with(b"PK\x03\x04") && !bytes.starts_with(b"\xd0\xcf\x11\xe0"),
        "this is a spreadsheet's own format; save it as CSV and import that"
    );
    let text = decode(bytes).replace("\r\n", "\n").replace('\r', "\n");
    let entries = match Header::find(&text) {
        Some(header) => header.read_table(&text)?,
        None => list::read(&text)?,
    };
    ensure!(!entries.is_empty(), "it lists no students");
    refuse_notes(&entries)?;
    Ok(entries)
}

fn decode(bytes: &[u8]) -> String {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    Encoding::decode(detector.guess(Some(LIKELY_REGION), Utf8Detection::Allow), bytes)
        .0
        .into_owned()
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

/// A title, a sum or a footer must not become a student.
fn refuse_notes(entries: &[RosterRow]) -> Result<()> {
    let has_figures = |student: &Student| {
        student.name.as_str().contains(|c: char| c.is_numeric() || ":#".contains(c))
    };
    let figures_are_usual =
        2 * entries.iter().filter(|(_, student)| has_figures(student)).count() > entries.len();
    for (line, student) in entries {
        let name = student.name.as_str().to_lowercase();
        let is_note_word =
            |word| ["total", "totals", "average", "roster", "students"].contains(&word);
        let stands_out =
            has_figures(student) && !figures_are_usual && student.shown_id().is_empty();
        if stands_out
            || name == "count"
            || name.split(|c: char| !c.is_alphabetic()).any(is_note_word)
        {
            bail!(
                "row {line}: {:?} looks like a title or a note; delete the row, or retype the name",
                student.name.as_str()
            );
        }
    }
    Ok(())
}
