//! Rosters in a spreadsheet's own format.
//!
//! The `.xls` and `.ods` fixtures were saved by LibreOffice from the sheet that `class_sheet` makes.
//! In those called `padded`, the IDs have the format `0000000`.

use std::io::{Cursor, Write};

use rust_xlsxwriter::{ExcelDateTime, Format, Workbook, Worksheet};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::roster_kinds::import_with;

const CLASS: &str = "Müller, Zoë=12345 | García, José=007";
const SAVE_AS_CSV: &str = "save it as CSV";

/// One ID is a number and one is text. There is also a date, and an empty row.
fn class_sheet(id_format: &str) -> Worksheet {
    let id_format = Format::new().set_num_format(id_format);
    let date_format = Format::new().set_num_format("yyyy-mm-dd");
    let date = ExcelDateTime::from_ymd(2027, 1, 4).unwrap();
    let mut sheet = Worksheet::new();
    sheet.write_row(0, 0, ["Name", "ID", "Registered"]).unwrap();
    sheet.write(1, 0, "Müller, Zoë").unwrap();
    sheet.write_with_format(1, 1, 12345, &id_format).unwrap();
    sheet.write_with_format(1, 2, &date, &date_format).unwrap();
    sheet.write_row(3, 0, ["García, José", "007"]).unwrap();
    sheet
}

fn xlsx(sheets: impl IntoIterator<Item = Worksheet>) -> Vec<u8> {
    let mut workbook = Workbook::new();
    for sheet in sheets {
        workbook.push_worksheet(sheet);
    }
    workbook.save_to_buffer().unwrap()
}

/// An `.ods` with one sheet, whose rows are given as XML.
fn ods(rows: &str) -> Vec<u8> {
    let content = format!("<table:table table:name=\"Class\">{rows}</table:table>");
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in [
        ("mimetype", "application/vnd.oasis.opendocument.spreadsheet"),
        ("META-INF/manifest.xml", ""),
        ("content.xml", &content),
    ] {
        let quickly = SimpleFileOptions::default().compression_level(Some(1));
        zip.start_file(name, quickly).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// A block of equal cells, which an `.ods` stores only once.
fn ods_block(text: &str, rows: usize, columns: usize) -> String {
    format!(
        "<table:table-row table:number-rows-repeated=\"{rows}\">\
         <table:table-cell office:value-type=\"string\" table:number-columns-repeated=\"{columns}\">\
         <text:p>{text}</text:p></table:table-cell></table:table-row>"
    )
}

#[track_caller]
fn assert_refused(flags: &[&str], workbook: impl AsRef<[u8]>, cause: &str) {
    let (class, refusal) = import_with(flags, workbook);
    assert!(class.is_empty() && refusal.contains(cause), "{refusal}");
}

#[test]
fn each_format_gives_the_same_class() {
    for workbook in [
        &xlsx([class_sheet("General")])[..],
        include_bytes!("../fixtures/class.xls"),
        include_bytes!("../fixtures/class.ods"),
    ] {
        assert_eq!(import_with(&[], workbook).0, CLASS);
        assert_eq!(
            import_with(&["--encoding", "windows-1252"], workbook).0,
            CLASS
        );
    }
    assert_eq!(
        import_with(&[], ods(&ods_block("Doe, Jane", 1, 1))).0,
        "Doe, Jane"
    );
}

#[test]
fn an_id_keeps_every_digit_that_the_sheet_shows_or_is_refused() {
    let (class, _) = import_with(&[], xlsx([class_sheet("0000000")]));
    assert_eq!(class, "Müller, Zoë=0012345 | García, José=007");
    for workbook in [
        &xlsx([class_sheet("000-00-0000")])[..],
        include_bytes!("../fixtures/padded.xls"),
        include_bytes!("../fixtures/padded.ods"),
    ] {
        assert_refused(&[], workbook, "zeros in front");
    }

    let with_id = |id: f64| {
        let mut sheet = class_sheet("General");
        sheet.write(1, 1, id).unwrap();
        xlsx([sheet])
    };
    let (class, _) = import_with(&[], with_id(123_456_789_012_345.0));
    assert!(class.contains("=123456789012345 "), "{class}");
    assert_refused(&[], with_id(1.234e17), "row 2: a spreadsheet has rounded");
}

#[test]
fn a_date_is_not_taken_for_a_column_of_ids() {
    let mut sheet = class_sheet("General");
    sheet.write_column(0, 1, ["Seat", "a", "", "b"]).unwrap();
    assert_eq!(
        import_with(&[], xlsx([sheet])).0,
        "Müller, Zoë | García, José"
    );
}

#[test]
fn an_error_names_the_row_that_the_teacher_sees() {
    let mut sheet = class_sheet("General");
    sheet.write(1, 2, "a note\non two lines").unwrap();
    sheet.write(8, 1, 99).unwrap();
    assert_refused(&[], xlsx([sheet]), "row 9: it has no name");
}

#[test]
fn of_several_sheets_with_rows_the_teacher_chooses() {
    let with_empty_sheet = xlsx([Worksheet::new(), class_sheet("General")]);
    assert_eq!(import_with(&[], with_empty_sheet).0, CLASS);

    let mut evening = Worksheet::new();
    evening
        .set_name("-Evening")
        .unwrap()
        .write(2, 0, "Cy Cedar")
        .unwrap();
    let workbook = xlsx([class_sheet("General"), evening]);
    assert_refused(
        &[],
        &workbook,
        "\"Sheet1\", \"-Evening\"; choose one with --sheet",
    );
    assert_refused(
        &["--sheet", "Day"],
        &workbook,
        "one of \"Sheet1\", \"-Evening\"",
    );
    assert_eq!(import_with(&["--sheet=-evening"], &workbook).0, "Cy Cedar");
}

#[test]
fn a_file_that_only_seems_to_be_a_workbook_is_refused_as_what_it_is() {
    let page = b"\n<HTML><table><tr><td>M\xfcller</td></tr></table></HTML>";
    assert_refused(&[], page, "it is a web page");
    assert_refused(&[], page, SAVE_AS_CSV);
    for whole in [
        &xlsx([class_sheet("General")])[..],
        include_bytes!("../fixtures/class.xls"),
    ] {
        assert_refused(&[], &whole[..2000], "it may be damaged");
    }
}

#[test]
fn a_huge_or_sparse_workbook_is_refused() {
    let zip_bomb = ods(&" ".repeat(65 << 20));
    assert_refused(&[], zip_bomb, "unpacks to over 64 MiB");
    assert_refused(&[], ods(&ods_block("a", 250_001, 1)), "over 250000 rows");

    let mut sparse = class_sheet("General");
    sparse.write(1_048_575, 16_383, "x").unwrap();
    assert_refused(&[], xlsx([sparse]), "row 1048576");
}

/// Each of these would take gigabytes.
#[cfg(target_os = "linux")]
#[test]
fn a_small_workbook_that_asks_for_too_much_memory_is_refused() {
    for block in [
        ods_block("a", 1_000_000, 99),
        ods_block(&"a".repeat(1 << 20), 1, 16_384),
    ] {
        assert_refused(&[], ods(&block), "too large or too spread out");
    }
}

#[test]
fn sections_that_are_named_after_their_hours_stay_apart() {
    let mut sheet = class_sheet("General");
    sheet.write(0, 3, "Section").unwrap();
    let format = Format::new().set_num_format("hh:mm");
    for (row, hour) in [(1, 9), (3, 14)] {
        let time = ExcelDateTime::from_hms(hour, 30, 0).unwrap();
        sheet.write_with_format(row, 3, &time, &format).unwrap();
    }
    let (class, _) = import_with(&[], xlsx([sheet]));
    assert_eq!(class, "Müller, Zoë=12345//09:30 | García, José=007//14:30");
}
