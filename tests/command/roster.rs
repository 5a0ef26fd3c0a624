//! Rosters as teachers really save them.

use crate::support::*;

fn enrolled(rows: Vec<Row>) -> String {
    rows.iter().map(|row| format!("{}={}", row["name"], row["id"])).collect::<Vec<_>>().join(" | ")
}

fn import(roster: impl AsRef<[u8]>) -> Result<String, String> {
    Folder::new().import(roster).map(enrolled)
}

#[test]
fn every_way_of_saving_gives_the_same_class() {
    let clean = "Name,ID\n\"Müller, Zoë\",007\n\"García, José\",12\n";
    let utf16: Vec<_> = format!("\u{feff}{}", clean.replace("\",", "\"\t").replace("e,I", "e\tI"))
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let texts = [
        clean,
        &format!("\u{feff}{}", clean.replace('\n', "\r\n")),
        &clean.replace('\n', "\r"),
        "sep=;\nSTUDENT NAME;student id\nMüller, Zoë;007\n;\n\nGarcía, José;12",
        "Students\nCS 101, autumn\n\n#,Student #,Student\n1,\"=\"\"007\"\"\",\"Müller, Zoë\"\n2, 12 ,\"García,  José\"\n",
        "First Name\tSurname\tID Number\tEmail\nZoë\tMüller\t007\tz@example.org\nJosé\tGarcía\t12\t\n",
        "LastName,FirstName,ID,SIS User ID,SIS Login ID,Integration ID,Section\nPoints\u{a0}Possible,,,,,,\n\
         Müller,Zoë,007,s1,,,A\nGarcía,José,12,,,,A\nGarcía,José,12,,,,B\nStudent,Test,99,,,,A\n",
    ];
    let windows = encoding_rs::WINDOWS_1252.encode(clean).0;
    for roster in texts.map(str::as_bytes).into_iter().chain([&utf16[..], &windows]) {
        let class = import(roster);
        assert_eq!(
            class.as_deref(),
            Ok("Müller, Zoë=007 | García, José=12"),
            "{}",
            roster.escape_ascii()
        );
    }
}

#[test]
fn in_a_bare_list_a_comma_is_part_of_the_name() {
    for list in [
        "Doe, Jane\n王芳\n",
        "\n\"Doe, Jane\"\n\n王芳",
        "Name\nDoe,Jane\n王芳,\n",
        "1. Doe, Jane\n• 王芳",
    ] {
        assert_eq!(import(list).as_deref(), Ok("Doe, Jane= | 王芳="), "{list}");
    }
}

#[test]
fn names_and_ids_are_not_taken_for_something_else() {
    let western = |text| encoding_rs::WINDOWS_1252.encode(text).0;
    for (roster, class) in [
        (&b"Adams, Amy\nFirst, Ruth\n"[..], "Adams, Amy= | First, Ruth="),
        (b"First name,Last name\nAli,Ben Ali\n", "Ben Ali, Ali="),
        (b"Name,First name\nJane Doe,Jane\nRoe,Ann\n", "Jane Doe= | Roe, Ann="),
        (b"Name,Course ID,Banner ID\nAda,9,#007\nBob,9,N/A\nCy,9,N/A\n", "Ada=007 | Bob= | Cy="),
        (b"Name,ID,Email\nLi,1,li@example.org\nLi,2,li@example.org\n", "Li=1 | Li=2"),
        (b"Name,Username\nAda,ada\nProf,prof_previewuser\n", "Ada=ada"),
        (&western("Hélène Roy\nAnaïs\n"), "Hélène Roy= | Anaïs="),
        (
            &encoding_rs::WINDOWS_1251.encode("Иванова Мария\nПетров Сергей\n").0,
            "Иванова Мария= | Петров Сергей=",
        ),
    ] {
        assert_eq!(import(roster).as_deref(), Ok(class));
    }
}

#[test]
fn a_schools_id_is_never_exported_as_canvass() {
    let folder = Folder::new();
    folder.import("Name,ID,Quiz\nPoints Possible,,10\nAda,1001,9\n").unwrap();
    let upload = folder.run(&["gradebook", "--format", "canvas", "--assignment", "Lab"], "");
    assert!(upload.unwrap().ends_with("\nAda,,1001,,,\n"));
}

#[test]
fn a_second_import_tells_students_apart_by_their_best_id() {
    let canvas = |row| format!("Student,ID,SIS User ID,SIS Login ID,Section\n{row},A\n");
    let plain = |row| format!("Name,ID,Email\n{row}\n");
    for (first, second, new) in [
        (canvas("Li,501,1234,a"), canvas("Li,1234,9999,b"), Some(1)),
        (canvas("Li,501,1234,a"), canvas("Li,777,1234,a"), Some(0)),
        (canvas("Li,501,1234,a"), canvas("Ada,777,1234,b"), None),
        (plain("Li,1,li@example.org"), plain("Li,2,li@example.org"), Some(1)),
        (plain("Li,,li@example.org"), plain("Li,,LI@example.org"), Some(0)),
        (plain("Li,,li@example.org"), plain("Li,,li2@example.org"), Some(1)),
        (plain("Li,,li@example.org"), plain("Li,1,"), Some(0)),
        (plain("Li,12,"), plain("Li,12.0,"), Some(0)),
        (plain("O'Neil,,"), plain("O’Neil,,"), Some(0)),
        (plain("Li,1,"), plain("Li,,li@example.org"), Some(0)),
    ] {
        let folder = Folder::new();
        folder.import(&first).unwrap();
        assert_eq!(folder.import(&second).ok().map(|rows| rows.len()), new, "{first}{second}");
    }
}

#[test]
fn what_is_ambiguous_is_refused_with_its_row_and_changes_nothing() {
    for (roster, message) in [
        ("Name,ID\nAda,1\n\nDoe, Jane,2\n", "row 4: it has 3 cells"),
        ("Name,ID\nAda,1\nBob,1\n", "rows 2 and 3 share an ID"),
        ("Ada\nBob\nada\n", "rows 1 and 3 are both"),
        ("Name,ID\nAda,1\n,2\n", "row 3: it has no name"),
        ("Name,ID\nAda,1.23457E+11\n", "row 2: a spreadsheet has rounded"),
        ("Name,Note\nAda,\"open\nBob,fine\n", "row 2: a quotation mark"),
        ("Name,ID\nAda,1\nPrinted on Monday\n", "row 3: \"Printed on Monday\" is one cell"),
        ("Name,ID\n\u{1b}[31mAda,1\n", "row 2: \"\\u{1b}[31mAda\" holds"),
        ("Name,Score\nAda,1\nTotal,1\n", "row 3: \"Total\" looks like a title or a note"),
        (
            "Name,ID\nAda,1\nBob,2\nPrinted 2026-09-01,\n",
            "row 4: \"Printed 2026-09-01\" looks like",
        ),
        ("Name,ID\nAda,1\n\nName,ID,Email\nCy,3,c@example.org\n", "row 4: a second table"),
        ("Name,ID,Email\nDoe, Jane,1001\n", "row 2: the ID \"Jane\" looks like part of a name"),
        ("Nickname,Group\nAda,Red\n", "row 1: \"Nickname\" may be a title"),
        ("Ada <ada@example.org>\n", "row 1: it holds more than a name"),
        ("Name,Name\nAda,Lovelace\n", "row 1: two columns"),
        ("Ada,1001\nBob,1002\n", "row 1: it holds more than a name"),
        ("CS 101 roster\nAda\nBob\n", "row 1: \"CS 101 roster\" looks like a title"),
        ("Monday lab\n\nAda\nBob\n", "row 1: \"Monday lab\" may be a title"),
        ("PK\u{3}\u{4}...", "save it as CSV"),
        ("Name,ID\n", "lists no students"),
    ] {
        let folder = Folder::new();
        folder.import("Name,ID\nZed,77\n").unwrap();
        let before = folder.gradebook();
        let error = folder.import(roster).unwrap_err();
        assert!(error.contains(message), "{roster:?}: {error}");
        assert_eq!(folder.gradebook(), before);
    }
}

#[tokio::test]
async fn importing_again_adds_only_the_new_and_keeps_every_code() {
    let folder = Folder::new();
    let first = folder.import("Jane Doe\nBob\n").unwrap();
    for (roster, new) in [
        ("Name,ID\n\"DOE, Jane\",007\nCy,8\n", "Cy=8"),
        ("Name,ID\nJane Doe,7\nCy,9\nBob,\n", "Cy=9"),
        ("Student,ID,SIS User ID,SIS Login ID,Section\nJane Roe,51,007,jr,A\nDi,8,,di,A\n", "Di=8"),
        ("name,id,code\nJane Roe,51,\n", ""),
    ] {
        assert_eq!(enrolled(folder.import(roster).unwrap()), new, "{roster}");
    }
    assert!(folder.import("Cy\n").unwrap_err().contains("row 1: \"Cy\" fits several"));
    assert!(folder.import("Name,ID\nBob,1\nBob,2\n").unwrap_err().contains("rows 2 and 3"));
    let upload =
        folder.run(&["gradebook", "--format", "canvas", "--assignment", "Lab"], "").unwrap();
    assert!(
        upload.ends_with("10\nJane Roe,51,007,jr,A,\nBob,,,,,\nCy,,8,,,\nCy,,9,,,\nDi,8,,di,A,\n"),
        "{upload}"
    );
    let server = folder.serve(&[]);
    let welcome = send(&mut server.connect().await, &format!("/login {}", first[0]["code"])).await;
    assert_eq!(welcome.lines[0], "Welcome, Jane Roe!");
}

#[test]
fn no_cell_can_act_as_a_formula() {
    let folder = Folder::new();
    let codes = folder.import("Name,ID\n=cmd(),@1\nAda;+x,-2\nAnn-Li,3\n").unwrap();
    for sheet in [codes, folder.gradebook()] {
        assert_eq!(enrolled(sheet), "'=cmd()='@1 | Ada;'+x='-2 | Ann-Li=3");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn nobody_is_enrolled_unless_the_codes_were_written() {
    let folder = Folder::new();
    let mut to_full_disk =
        folder.program("sh", &["-c", "\"$0\" roster import - >/dev/full", GUESSD]);
    assert!(run(&mut to_full_disk, "Ada\n").unwrap_err().contains("could not be written out"));
    assert!(folder.gradebook().is_empty());
}

#[test]
fn a_reader_may_leave_before_the_end_of_the_gradebook() {
    let folder = Folder::new();
    folder
        .import((0..5000).map(|number| format!("Player {number}\n")).collect::<String>())
        .unwrap();
    let script = "set -o pipefail; \"$0\" gradebook | head -1";
    let (succeeded, _, errors) = outputs(&mut folder.program("bash", &["-c", script, GUESSD]), "");
    assert_eq!((succeeded, &*errors), (true, ""));
}
