//! Rosters as teachers really save them.

use crate::support::*;

fn enrolled(rows: Vec<Row>) -> String {
    rows.iter()
        .map(|row| format!("{}={}", row["name"], row["id"]))
        .collect::<Vec<_>>()
        .join(" | ")
}

fn import(roster: impl AsRef<[u8]>) -> Result<String, String> {
    Folder::new().import(roster).map(enrolled)
}

#[test]
fn every_way_of_saving_gives_the_same_class() {
    let clean = "Name,ID\n\"Müller, Zoë\",007\n\"García, José\",12\n";
    let utf16: Vec<_> = format!(
        "\u{feff}{}",
        clean.replace("\",", "\"\t").replace("e,I", "e\tI")
    )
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
    for roster in texts.map(str::as_bytes).into_iter().chain([&utf16[..]]) {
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
        "Name\nDoe, Jane\n王芳,\n",
        "1. Doe, Jane\n• 王芳",
    ] {
        assert_eq!(import(list).as_deref(), Ok("Doe, Jane= | 王芳="), "{list}");
    }
}

#[test]
fn each_systems_export_gives_its_students_however_it_is_saved() {
    for (roster, class) in [
        ("Name,User ID\nJo Ng,JNg\n", "Jo Ng=JNg"),
        ("First name,Last name\nAli,Ben Ali\n", "Ben Ali, Ali="),
        ("Name,Vorname,Matrikelnummer\nWolf,Udo,7\n", "Wolf, Udo=7"),
        (
            "Prénom,Nom de famille,Numéro d’identification\nLéa,Roy,7\n",
            "Roy, Léa=7",
        ),
        (
            "Name,Course ID,Banner ID\nAda,9,#007\nBob,9,N/A\nCy,9,N/A\n",
            "Ada=007 | Bob= | Cy=",
        ),
        (
            "Name,ID,Email\nLi,1,li@example.org\nLi,2,li@example.org\n",
            "Li=1 | Li=2",
        ),
        ("Name,Username\nAda,ada\nProf,prof_previewuser\n", "Ada=ada"),
        (
            "Student Name,Student ID,Student SIS ID\nJo Ng,51,S7\n",
            "Jo Ng=51",
        ),
        (
            "Last Name,First Name,Email,Quiz\nDate,,,Monday\nPoints,,,9\nDate,Kim,k@example.org,\n",
            "Date, Kim=k@example.org",
        ),
        (
            "Quiz,Student,ID,Section\n9,Points Possible,,\n7,Jo Ng,51,A\n",
            "Jo Ng=51",
        ),
        (
            "Name,SID,Role\nJo Ng,7,Student\nPat Roy,,Instructor\nTam Fox,8,TA\n",
            "Jo Ng=7",
        ),
    ] {
        let (header, body) = roster.split_once('\n').unwrap();
        for saved in [
            roster.to_owned(),
            roster.replace(',', ";").replace('\n', "\r\n"),
            roster.replace(',', "\t").replace('\n', "\r"),
            format!("Spring term,,\n\n{}\n,,\n{body}", header.to_uppercase()),
        ] {
            assert_eq!(import(&saved).as_deref(), Ok(class), "{saved}");
        }
    }
    assert_eq!(
        import("Last, Amy\nFirst, Ruth\n").unwrap(),
        "Last, Amy= | First, Ruth="
    );
}

#[test]
fn flags_read_any_table_in_any_encoding() {
    let roster = encoding_rs::WINDOWS_1250
        .encode("Lab 3\nJméno;Příjmení;Číslo\nJiří;Řehák;7\n")
        .0;
    let import = |flags: &str| {
        let args = format!("roster import - {flags}");
        Folder::new().run(&args.split_whitespace().collect::<Vec<_>>(), &roster)
    };
    let error = import("").unwrap_err();
    assert!(
        ["row 2", "Pøíjmení", "CSV UTF-8", "--encoding"]
            .iter()
            .all(|it| error.contains(it)),
        "{error}"
    );
    let error = import("--encoding windows-1250").unwrap_err();
    assert!(
        error.contains("\"Příjmení\"") && error.contains("--name-column"),
        "{error}"
    );
    let flags =
        "--encoding windows-1250 --name-column příjmení --name-column Jméno --id-column Číslo";
    assert_eq!(enrolled(rows(&import(flags).unwrap())), "Řehák, Jiří=7");
}

#[test]
fn a_roster_past_a_limit_is_refused_in_a_few_words() {
    for (roster, message) in [
        (",".repeat(3 << 20), "over 1 MiB"),
        (
            format!("Name,ID\nAda{}\n", ",".repeat(20_000)),
            "16384 columns",
        ),
        ("a\n".repeat(250_001), "over 250000 rows"),
        (
            format!("Name,ID\n{},1\n", "a".repeat(500_000)),
            "over 200 characters",
        ),
    ] {
        let error = import(roster).unwrap_err();
        assert!(error.contains(message) && error.len() < 300, "{error}");
    }
}

#[test]
fn an_import_says_what_it_read_skipped_and_left_out() {
    let folder = Folder::new();
    folder.import("Name,ID\nAda,1\nBob,2\n").unwrap();
    let mut import = folder.program(GUESSD, &["roster", "import", "-", "--rename"]);
    let (_, codes, notes) = outputs(&mut import, "Lab\nName,ID,Age\nAda King,1,20\n");
    assert_eq!(codes, "name,id,code,login,section\n");
    for note in [
        "\"Name\", \"ID\".",
        "Ignored \"Age\".",
        "row 1 (above",
        "\"Ada\" to \"Ada King\"",
        "leaves out 1 enrolled student: \"Bob\"",
    ] {
        assert!(notes.contains(note), "{notes}");
    }
}

#[test]
fn a_schools_id_is_never_exported_as_canvass() {
    let folder = Folder::new();
    folder
        .import("Name,ID,Quiz\nPoints Possible,,10\nAda,1001,9\n")
        .unwrap();
    assert_eq!(folder.gradebook()[0]["school_id"], "1001");
}

#[test]
fn a_second_import_tells_students_apart_by_their_best_id() {
    let canvas = |row| format!("Student,ID,SIS User ID,SIS Login ID,Section\n{row},A\n");
    let plain = |row| format!("Name,ID,Email\n{row}\n");
    for (first, second, new) in [
        (canvas("Li,501,1234,a"), canvas("Li,1234,9999,b"), Some(1)),
        (canvas("Li,501,1234,a"), canvas("Li,777,1234,a"), Some(0)),
        (canvas("Li,501,1234,a"), canvas("Ada,777,1234,b"), None),
        (
            plain("Li,1,li@example.org"),
            plain("Li,2,li@example.org"),
            None,
        ),
        (
            plain("Li,,li@example.org"),
            plain("Li,,LI@example.org"),
            Some(0),
        ),
        (
            plain("Li,,li@example.org"),
            plain("Li,,li2@example.org"),
            Some(1),
        ),
        (plain("Li,,li@example.org"), plain("Li,1,"), Some(0)),
        (
            plain("Li,1,li@example.org"),
            plain("Li,1,other@example.org"),
            None,
        ),
        (plain("Li,1,"), plain("Ada,01,"), None),
        (plain("Li,12,"), plain("Li,12.0,"), Some(0)),
        (plain("O'Neil,,"), plain("O’Neil,,"), Some(0)),
        (plain("Li,1,"), plain("Li,,li@example.org"), Some(0)),
    ] {
        let folder = Folder::new();
        folder.import(&first).unwrap();
        assert_eq!(
            folder.import(&second).ok().map(|rows| rows.len()),
            new,
            "{first}{second}"
        );
    }
}

#[test]
fn rename_corrects_the_id_of_a_student_whose_name_and_login_are_the_same() {
    let folder = Folder::new();
    folder.import("Name,ID,Login\nAnn Lee,1001,al\n").unwrap();
    let corrected = "Name,ID,Login\nAnn Lee,1010,al\n";
    assert!(folder.import(corrected).unwrap_err().contains("--rename"));
    let rename = ["roster", "import", "-", "--rename"];
    folder.run(&rename, corrected).unwrap();
    let class = folder.gradebook();
    assert_eq!((class.len(), class[0]["id"].as_str()), (1, "1010"));
}

#[test]
fn of_two_commands_that_write_one_file_of_codes_the_winners_codes_stay() {
    let folder = Folder::new();
    folder.import("Ann Lee\n").unwrap();
    for file in (0..10).map(|round| format!("codes-{round}.csv")) {
        let reset = || folder.run(&["roster", "reset", "--all", "--output", &file], "");
        let outcomes = std::thread::scope(|scope| {
            [scope.spawn(reset), scope.spawn(reset)].map(|thread| thread.join().unwrap())
        });
        assert_eq!(outcomes.iter().flatten().count(), 1, "{outcomes:?}");
        assert!(folder.path(&file).exists());
    }
}

#[test]
fn what_is_ambiguous_is_refused_with_its_row_and_changes_nothing() {
    for (roster, message) in [
        ("Name,ID\nAda,1\n\nDoe, Jane,2\n", "row 4: it does not fit"),
        ("Name,ID\nAda,1\nBob,1\n", "rows 2 and 3: they share an ID"),
        ("Ada\nBob\nada\n", "rows 1 and 3: both could be"),
        ("Name,ID\nAda,1\n,2\n", "row 3: it has no name"),
        (
            "Name,ID\nAda,1.23457E+11\n",
            "row 2: a spreadsheet has rounded",
        ),
        (
            "Name,Note\nAda,\"open\nBob,fine\n",
            "row 2: a quotation mark",
        ),
        (
            "Name,ID\nAda,1\nPrinted on Monday\n",
            "row 3: it does not fit",
        ),
        (
            "Name,ID\n\u{1b}[31mAda,1\n",
            "row 2: \"\\u{1b}[31mAda\" is not plain",
        ),
        (
            "Name,Score\nAda,1\nTotal,1\n",
            "row 3: \"Total\" looks like a title or a note",
        ),
        (
            "Name,ID\nAda,1\nBob,2\nPrinted 2026-09-01,\n",
            "row 4: \"Printed 2026-09-01\" looks like",
        ),
        (
            "Name,ID\nAda,1\n\nName,ID,Email\nCy,3,c@example.org\n",
            "row 4: a second table",
        ),
        ("Name,ID,Email\nDoe, Jane,1001\n", "row 2: it does not fit"),
        (
            "Nickname,Group\nAda,Red\n",
            "titles are \"Nickname\", \"Group\"",
        ),
        ("Ada <ada@example.org>\n", "row 1: it is more than a name"),
        (
            "Name,Kennung\nAda,K20271\n",
            "\"Kennung\" may hold IDs; name it with --id-column",
        ),
        (
            "Name,ID\nAda,1\n\nMade by Banner,\n",
            "row 4: \"Made by Banner\" looks like",
        ),
        ("Doe,Jane\nRoe,Ann\n", "--name-column"),
        ("Student, Amy\nRoe, Ann\n", "may be a header or a student"),
        (
            "Nombre,Primer apellido\nAna,Ruiz\n",
            "do not give one whole name",
        ),
        (
            "Name,First name\nJane Doe,Jane\n",
            "do not give one whole name",
        ),
        ("OrgDefinedId,Username\n#1,#ada\n", "no column holds names"),
        (
            "Name,ID,Role\nAda,1,Auditeur\n",
            "the role \"Auditeur\" is unknown",
        ),
        ("Name,Name\nAda,Lovelace\n", "row 1: two columns"),
        ("Ada,1001\nBob,1002\n", "row 1: it is more than a name"),
        (
            "CS 101 roster\nAda\nBob\n",
            "row 1: \"CS 101 roster\" looks like a title",
        ),
        ("Monday lab\n\nAda\nBob\n", "row 1 may be a title"),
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
        (
            "Student,ID,SIS User ID,SIS Login ID,Section\nJane Doe,51,007,jr,A\nDi,8,,di,A\n",
            "Di=8",
        ),
        ("Student,ID,SIS User ID,Section\nJane Roe,51,,A\n", ""),
        ("name,id,code\nJane Roe,51,\n", ""),
    ] {
        assert_eq!(enrolled(folder.import(roster).unwrap()), new, "{roster}");
    }
    assert!(
        folder
            .import("Cy\n")
            .unwrap_err()
            .contains("row 1, \"Cy\": this name fits several")
    );
    assert!(
        folder
            .import("Name,ID\nBob,1\nBob,2\n")
            .unwrap_err()
            .contains("rows 2 and 3")
    );
    assert_eq!(
        enrolled(folder.gradebook()),
        "Jane Roe=51 | Bob= | Cy=8 | Cy=9 | Di=8"
    );
    assert_eq!(folder.gradebook()[0]["school_id"], "007");
    assert!(
        folder
            .run(&["roster", "remove", "8"], "")
            .unwrap_err()
            .contains("Cy (8), Di (8, di)")
    );
    let server = folder.serve(&[]);
    let welcome = send(
        &mut server.connect().await,
        &format!("/login {}", first[0]["code"]),
    )
    .await;
    assert_eq!(welcome.lines[0], "Welcome, Jane Roe!");
}

#[test]
fn no_cell_can_act_as_a_formula() {
    let folder = Folder::new();
    let codes = folder
        .import("Name,ID\n=cmd(),@1\nAda;+x,-2\nAnn-Li,3\n")
        .unwrap();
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
    assert!(
        run(&mut to_full_disk, "Ada\n")
            .unwrap_err()
            .contains("could not be written out")
    );
    assert!(folder.gradebook().is_empty());
}

#[test]
fn a_reader_may_leave_before_the_end_of_the_gradebook() {
    let folder = Folder::new();
    folder
        .import(
            (0..5000)
                .map(|number| format!("Player {number}\n"))
                .collect::<String>(),
        )
        .unwrap();
    let script = "set -o pipefail; \"$0\" gradebook | head -1";
    let (succeeded, _, errors) = outputs(&mut folder.program("bash", &["-c", script, GUESSD]), "");
    assert_eq!((succeeded, &*errors), (true, ""));
}

#[test]
fn a_stray_variable_replaces_no_code_and_renames_nobody() {
    let folder = Folder::new();
    folder.import("Name,Student ID\nAda,1\nBob,2\n").unwrap();
    let run_with_variables = |args: &[&str], input: &str| {
        let mut command = folder.program(GUESSD, args);
        command.env("GUESSD_ALL", "1").env("GUESSD_RENAME", "1");
        run(&mut command, input)
    };

    assert!(run_with_variables(&["roster", "reset"], "").is_err());
    let codes = run_with_variables(&["roster", "reset", "Ada"], "").unwrap();
    assert_eq!(rows(&codes).len(), 1);

    let refusal = run_with_variables(&["roster", "import", "-"], "Name,Student ID\nEve,1\n");
    assert!(refusal.unwrap_err().contains("--rename"));
    assert_eq!(folder.gradebook()[0]["name"], "Ada");
}
