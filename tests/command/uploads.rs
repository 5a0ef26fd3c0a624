//! That a grade in an upload reaches the right student, and no other.

use crate::support::*;

/// A class in which each of the first `sitting` students has an attempt, which scored 0.
fn class(roster: &str, sitting: usize) -> Folder {
    let server = Guessd::serve(&[]);
    for row in &server.folder.import(roster).unwrap()[..sitting] {
        exchange_text(server.addr, &format!("/login {}\n/exam\n", row["code"]));
    }
    server.folder.clone()
}

fn upload(folder: &Folder, format: &str, flags: &[&str]) -> Result<String, String> {
    let args = ["gradebook", "--assignment", "Lab", "--format", format];
    folder.run(&[&args, flags].concat(), "")
}

/// The rows of students in a Canvas upload.
fn canvas_rows(folder: &Folder, flags: &[&str]) -> Vec<String> {
    let csv = upload(folder, "canvas", flags).unwrap();
    csv.lines().skip(2).map(String::from).collect()
}

#[test]
fn canvas_is_never_given_a_name_that_fits_two_students() {
    let roster = "Name,ID,Section\n\"Wang, Wei\",A1,A\nAda Alder,A2,A\nWei Wang,B1,B\n";
    let folder = class(roster, 2);
    let expected = ["\"Wang, Wei (A1)\",,A1,,A,0", "Ada Alder,,A2,,A,0"];
    assert_eq!(canvas_rows(&folder, &[]), expected);
    assert_eq!(canvas_rows(&folder, &["--section", "A"]), expected);
    assert_eq!(canvas_rows(&folder, &["--student", "A1"]), expected[..1]);
    folder.run(&["roster", "remove", "B1"], "").unwrap();
    assert_eq!(canvas_rows(&folder, &[]), expected);
}

#[test]
fn an_address_that_two_students_share_is_in_no_upload() {
    let roster = "Name,ID,Email\nAda,1,twins@example.org\nCy,3,cy@example.org\n\
                  Bob,2,TWINS@example.org\n";
    let folder = class(roster, 2);
    let moodle = upload(&folder, "moodle", &[]).unwrap();
    assert_eq!(moodle, "ID number,Lab\n1,0\n3,0\n");
    let canvas = canvas_rows(&folder, &[]);
    assert_eq!(canvas, ["Ada,,1,,,0", "Cy,,3,cy@example.org,,0"]);
}

#[test]
fn moodle_gets_no_file_without_a_column_that_tells_everyone_apart() {
    let roster = "Name,ID,Email\nAda,0,twins@example.org\nBob,2,twins@example.org\n";
    let error = upload(&class(roster, 2), "moodle", &[]).unwrap_err();
    for part in [
        "Email address: \"Ada\" shares",
        "ID number: \"Ada\" has none",
        "--login-column",
    ] {
        assert!(error.contains(part), "{error}");
    }
}

#[test]
fn a_title_in_canvass_own_form_is_written_as_it_is() {
    let args = [
        "gradebook",
        "--format",
        "canvas",
        "--assignment",
        "Sockets lab (4711)",
    ];
    let csv = class("Ada\n", 1).run(&args, "").unwrap();
    assert!(csv.contains(",Section,Sockets lab (4711)\n"), "{csv}");
}

#[test]
fn the_latest_spelling_of_an_id_is_uploaded_but_zeros_go_only_with_rename() {
    let folder = class("Name,ID,Username\nJane Doe,12345,JDOE\n", 1);
    for (row, flags, said, uploaded) in [
        (
            "0012345,jdoe",
            &[][..],
            "\"12345\" to \"0012345\", \"JDOE\" to \"jdoe\"",
            "0012345,jdoe",
        ),
        (
            "12345,jdoe",
            &[],
            "only --rename drops them: \"0012345\"",
            "0012345,jdoe",
        ),
        (
            "012345,jdoe",
            &["--rename"],
            "\"0012345\" to \"012345\"",
            "012345,jdoe",
        ),
    ] {
        let mut import = folder.program(GUESSD, &["roster", "import", "-"]);
        let roster = format!("Name,ID,Username\nJane Doe,{row}\n");
        let (_, _, notes) = outputs(import.args(flags), roster);
        assert!(notes.contains(said), "{notes}");
        let moodle = upload(&folder, "moodle", &[]).unwrap();
        assert_eq!(moodle, format!("ID number,Username,Lab\n{uploaded},0\n"));
    }
}

#[test]
fn a_section_takes_only_its_own_students() {
    let roster = "Name;Section\nAda;Lab A\nBob;Lab A, evening\nCy;Lab B and Lab A\n\
                  Di;Lab A, Lab B, and Lab C\nEd;Lab A, evening and Lab C\nFay;Lab AB\n";
    let folder = class(roster, 0);
    for (section, expected, names_others) in [
        ("Lab A", "Ada Cy Di", true),
        ("lab a, evening", "Bob Ed", false),
        ("Lab B", "Cy Di", false),
        ("Lab C", "Di Ed", false),
    ] {
        let mut gradebook = folder.program(GUESSD, &["gradebook", "--section", section]);
        let (_, csv, notes) = outputs(&mut gradebook, "");
        let names: Vec<String> = rows(&csv).iter().map(|row| row["name"].clone()).collect();
        assert_eq!(names.join(" "), expected);
        assert_eq!(
            notes.contains("\"Lab A, evening\""),
            names_others,
            "{notes}"
        );
    }
}
