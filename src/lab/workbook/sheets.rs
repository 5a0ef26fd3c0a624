//! Opens a workbook with calamine, and gives the cells of a sheet that are not empty.

use std::io::Cursor;

use anyhow::{Context, Result, ensure};
use calamine::{Data, Reader, SheetType, Sheets, Xlsx};

use super::{SAVE_AS_CSV, cells, unreadable};
use crate::lab::roster::MAX_COLUMNS;

/// No spreadsheet has a longer sheet.
const SHEET_ROWS: usize = 1_048_576;
/// A real `.xlsx` with more cells than this is over the limit on size. To read more would be slow.
const MAX_XLSX_CELLS: usize = 3_000_000;

pub(super) struct Workbook<'a> {
    sheets: Sheets<Cursor<&'a [u8]>>,
    /// How many cells of an `.xlsx` have been read, in all sheets and including the empty ones.
    cells_read: usize,
}

/// Rows and columns are counted from 0.
pub(super) struct Cell {
    pub(super) row: usize,
    pub(super) column: usize,
    pub(super) text: String,
}

impl<'a> Workbook<'a> {
    pub(super) fn open(bytes: &'a [u8]) -> Result<Self> {
        let sheets = calamine::open_workbook_auto_from_rs(Cursor::new(bytes)).ok();
        // An `.xlsb` is left out, because nothing here could notice zeros that it loses.
        let sheets = sheets
            .filter(|sheets| !matches!(sheets, Sheets::Xlsb(_)))
            .with_context(unreadable)?;
        Ok(Self {
            sheets,
            cells_read: 0,
        })
    }

    /// An `.xlsx` has a file for each sheet, which is read only when its cells are asked for.
    pub(super) fn has_file_for_each_sheet(&self) -> bool {
        matches!(self.sheets, Sheets::Xlsx(_))
    }

    /// The names of the sheets that have cells. A sheet that is only a chart has none.
    pub(super) fn sheet_names(&self) -> Vec<String> {
        let all = self.sheets.sheets_metadata().iter();
        all.filter(|sheet| sheet.typ == SheetType::WorkSheet)
            .map(|sheet| sheet.name.clone())
            .collect()
    }

    pub(super) fn cells(&mut self, name: &str) -> Result<Vec<Cell>> {
        if let Sheets::Xlsx(workbook) = &mut self.sheets {
            return xlsx_cells(workbook, name, &mut self.cells_read);
        }
        let range = self
            .sheets
            .worksheet_range(name)
            .ok()
            .with_context(unreadable)?;
        // calamine counts from the first row and the first column that are in use.
        let (first_row, first_column) = range.start().unwrap_or_default();
        let mut found = Vec::new();
        for (row, column, value) in range.used_cells() {
            let position = (first_row + row as u32, first_column + column as u32);
            found.extend(cell(position, value, "")?);
        }
        Ok(found)
    }
}

/// Only for an `.xlsx` can calamine give one cell at a time, and give its format.
fn xlsx_cells(
    workbook: &mut Xlsx<Cursor<&[u8]>>,
    name: &str,
    cells_read: &mut usize,
) -> Result<Vec<Cell>> {
    let mut reader = workbook
        .worksheet_cells_reader(name)
        .ok()
        .with_context(unreadable)?;
    let mut found = Vec::new();
    while let Some((next, style)) = reader
        .next_cell_with_style_id()
        .ok()
        .with_context(unreadable)?
    {
        *cells_read += 1;
        ensure!(
            *cells_read <= MAX_XLSX_CELLS,
            "it has over {MAX_XLSX_CELLS} cells; {SAVE_AS_CSV}"
        );
        let style = reader.styles().get(style);
        let number_format = style.and_then(|style| style.number_format.as_ref());
        let code = number_format.map_or("", |format| &format.format_code);
        let value = Data::from(next.get_value().clone());
        found.extend(cell(next.get_position(), &value, code)?);
    }
    Ok(found)
}

/// Returns `None` for a cell that shows nothing.
fn cell((row, column): (u32, u32), value: &Data, number_format: &str) -> Result<Option<Cell>> {
    let cell = Cell {
        row: row as usize,
        column: column as usize,
        text: cells::text(value, number_format)?,
    };
    ensure!(
        cell.row < SHEET_ROWS && cell.column < MAX_COLUMNS,
        "it has a cell outside the sheet; {SAVE_AS_CSV}"
    );
    Ok((!cell.text.trim().is_empty()).then_some(cell))
}
