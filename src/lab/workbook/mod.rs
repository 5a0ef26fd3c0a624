//! Turns one sheet of a workbook into the CSV that a spreadsheet would save.
//!
//! The roster's reader then treats it as any other text, so it needs to know nothing of workbooks.
//! Each row of the sheet becomes one line, so that an error names the row that the teacher sees.
//!
//! A small workbook can take any amount of memory to read. `cli::workbook` therefore runs
//! [`to_csv`] in a process of its own, under limits.

mod cells;
mod padding;
mod sheets;

use std::io::{Cursor, Read};

use anyhow::{Context, Result, bail, ensure};
use zip::ZipArchive;

use super::roster::{MAX_FILE_BYTES, MAX_FILE_MIB, quote};
use super::{BYTE_ORDER_MARK, listing};
use sheets::{Cell, Workbook};

/// The advice that cures every problem with a workbook.
pub(crate) const SAVE_AS_CSV: &str = "save it as CSV and import that";
/// The first bytes of a zip file, which is what an `.xlsx` or `.ods` file is.
const ZIP_START: &[u8] = b"PK\x03\x04";
/// The first bytes of an older Excel file, an `.xls`.
const XLS_START: &[u8] = b"\xd0\xcf\x11\xe0";

/// The first bytes decide, because a file from a school's system often has the wrong ending.
pub(crate) fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(ZIP_START) || bytes.starts_with(XLS_START)
}

/// `sheet` is the name that the teacher gave, if any.
pub(crate) fn to_csv(bytes: &[u8], sheet: Option<&str>) -> Result<Vec<u8>> {
    let mut largest_file = 0;
    if bytes.starts_with(ZIP_START) {
        largest_file = check_zip(bytes)?;
    } else {
        padding::check_xls(bytes)?;
    }
    let mut workbook = Workbook::open(bytes)?;
    let cells = match sheet {
        Some(wanted) => read_named_sheet(&mut workbook, wanted)?,
        None => read_only_sheet(&mut workbook, largest_file)?,
    };
    write_csv(cells)
}

fn unreadable() -> String {
    format!("it cannot be read; it may be damaged, too large or have a password; {SAVE_AS_CSV}")
}

/// Unpacks each file once, because the sizes that a zip file states may be false. It returns the
/// size of the largest.
fn check_zip(bytes: &[u8]) -> Result<u64> {
    let mut archive = ZipArchive::new(Cursor::new(bytes))
        .ok()
        .with_context(unreadable)?;
    let mut room = MAX_FILE_BYTES;
    let mut largest = 0;
    for index in 0..archive.len() {
        let file = archive.by_index(index).ok().with_context(unreadable)?;
        let mut unpacked = Vec::new();
        // One byte past the limit is enough to show that the workbook is too large.
        let read = file.take(room + 1).read_to_end(&mut unpacked);
        let size = read.ok().with_context(unreadable)? as u64;
        ensure!(
            size <= room,
            "it unpacks to over {MAX_FILE_MIB} MiB; {SAVE_AS_CSV}"
        );
        room -= size;
        largest = largest.max(size);
        padding::check_ods(&unpacked)?;
    }
    Ok(largest)
}

fn read_named_sheet(workbook: &mut Workbook, wanted: &str) -> Result<Vec<Cell>> {
    let names = workbook.sheet_names();
    // Excel does not let two names differ only in their capitals.
    let simplified = |name: &str| name.trim().to_lowercase();
    let exact = names.iter().find(|&name| name == wanted);
    let similar = names
        .iter()
        .find(|name| simplified(name) == simplified(wanted));
    let Some(name) = exact.or(similar) else {
        let all = listing(names.iter().map(|name| quote(name)));
        bail!(
            "it has no sheet {}; give --sheet one of {all}",
            quote(wanted)
        );
    };
    workbook.cells(name)
}

fn read_only_sheet(workbook: &mut Workbook, largest_file: u64) -> Result<Vec<Cell>> {
    let names = workbook.sheet_names();
    // Any number of sheets may name the same file, so to look into all could take very long.
    let most_to_read = names.len() as u64 * largest_file;
    ensure!(
        !workbook.has_file_for_each_sheet() || most_to_read <= MAX_FILE_BYTES,
        "it is large, and has several sheets: {}; choose one with --sheet NAME",
        listing(names.iter().map(|name| quote(name)))
    );

    let mut with_rows = Vec::new();
    let mut last_found = Vec::new();
    for name in names {
        let cells = workbook.cells(&name)?;
        if !cells.is_empty() {
            with_rows.push(quote(&name));
            last_found = cells;
        }
    }
    ensure!(
        with_rows.len() <= 1,
        "several of its sheets hold rows: {}; choose one with --sheet NAME",
        listing(with_rows)
    );
    Ok(last_found)
}

fn write_csv(mut cells: Vec<Cell>) -> Result<Vec<u8>> {
    cells.sort_by_key(|cell| cell.row);
    let width = cells.iter().map(|cell| cell.column + 1).max().unwrap_or(0);
    // The mark says that the text is UTF-8, whatever `--encoding` says.
    let mut csv = BYTE_ORDER_MARK.to_vec();
    let mut next_row = 0;
    for row in cells.chunk_by(|one, other| one.row == other.row) {
        let empty_rows = row[0].row - next_row;
        csv.resize(csv.len() + empty_rows, b'\n');
        next_row = row[0].row + 1;

        let mut texts = vec![""; width];
        for cell in row {
            texts[cell.column] = &cell.text;
        }
        csv::Writer::from_writer(&mut csv).write_record(texts)?;
        ensure!(
            csv.len() as u64 <= MAX_FILE_BYTES,
            "as text it is over {MAX_FILE_MIB} MiB; delete the rows and columns that are not needed"
        );
    }
    Ok(csv)
}
