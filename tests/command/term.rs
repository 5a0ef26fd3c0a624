//! A whole term through the real binary, from the first roster to the last upload.

use std::fs;

use nix::sys::signal::Signal;

use crate::student::Program;
use crate::support::*;

const SECTION_A: &str = "Student,ID,SIS User ID,SIS Login ID,Email,Section\n\
    \"Alder, Ada\",501,S1,ada,ada@example.org,Lab A\n\"Birch, Bob\",502,S2,bob,bob@example.org,Lab A\n";
const SECTION_B: &str = "Student,ID,SIS User ID,SIS Login ID,Email,Section\n\
    \"Cedar, Cy\",503,,cy,cy@example.org,Lab B\n\"Dogwood, Di\",504,S4,di,di@example.org,Lab A and Lab B\n";
const SECTION_C: &str = "Name,Roll No,Email,Section\nÉva Elm,1,eva@example.org,Lab C\n";

async fn sit(server: &Guessd, codes: &[Row], login: &str, program: Program) {
    let mut client = server.connect().await;
    let row = codes
        .iter()
        .find(|row| row["login"].starts_with(login))
        .unwrap();
    assert_eq!(
        send(&mut client, &format!("/login {}", row["code"]))
            .await
            .error(),
        None
    );
    program.sit(&mut client).await;
}

#[tokio::test]
async fn a_term_ends_in_uploads_with_exactly_the_right_grades() {
    let folder = Folder::new();
    let run = |args: &str| folder.run(&args.split('|').collect::<Vec<_>>(), "");
    let mut server = folder.serve(&[]);
    let lost = [SECTION_A, SECTION_B, SECTION_C]
        .map(|it| folder.import(it).unwrap())
        .concat();
    let clash = folder
        .import("Name,Roll No,Section\nFay Fir,1,Lab D\n")
        .unwrap_err();
    assert!(
        clash.contains("Two sections") && clash.contains("--rename"),
        "{clash}"
    );
    sit(&server, &lost, "bob", Program::Overflows).await;

    run("roster|reset|--all|--output|codes.csv").unwrap();
    assert!(
        run("gradebook|--output|codes.csv")
            .unwrap_err()
            .contains("holds codes")
    );
    assert!(
        run("roster|reset|--all|--output|codes.csv")
            .unwrap_err()
            .contains("new file")
    );
    let codes = fs::read_to_string(folder.path("codes.csv")).unwrap();
    let mut codes = rows(codes.strip_prefix('\u{feff}').unwrap());
    let old_login = format!("/login {}\n", lost[0]["code"]);
    assert!(exchange_text(server.addr, &old_login).contains("Error [wrong-code]"));

    let mut bob = server.connect().await;
    send(&mut bob, &format!("/login {}", codes[1]["code"])).await;
    run("roster|remove|S2").unwrap();
    assert_eq!(send(&mut bob, "/exam").await.error(), Some("logged-out"));
    assert!(!run("gradebook").unwrap().contains("Birch"));
    codes[1] = folder.import(SECTION_A).unwrap().remove(0);
    assert_eq!(folder.gradebook()[1]["exam_best"], "9");

    sit(&server, &codes, "ada", Program::Right).await;
    sit(&server, &codes, "cy", Program::AlwaysCorrect).await;
    let due = now();
    sit(&server, &codes, "eva", Program::Overflows).await;
    let extension = now();
    sit(&server, &codes, "bob", Program::Right).await;
    let late = ["eva", "cy"].into_iter().chain(["bob"; 6]);
    futures::future::join_all(late.map(|login| sit(&server, &codes, login, Program::Right))).await;

    run("backup|safe").unwrap();
    let backed_up = run("gradebook").unwrap();
    sit(&server, &codes, "di", Program::Right).await;
    server.stop(Signal::SIGKILL);
    for file in fs::read_dir(folder.path("safe"))
        .unwrap()
        .map(Result::unwrap)
    {
        fs::copy(
            file.path(),
            folder.path("guessd-data").join(file.file_name()),
        )
        .unwrap();
    }
    let _server = folder.serve(&[]);
    assert_eq!(run("gradebook").unwrap(), backed_up);
    assert_eq!(run("gradebook|--data-dir|safe").unwrap(), backed_up);

    let upload =
        |args: &str| run(&format!("gradebook|--assignment|Sockets|--format|{args}")).unwrap();
    assert_eq!(
        upload(&format!("canvas|--due|{due}|--points|25")),
        "Student,ID,SIS User ID,SIS Login ID,Section,Sockets\nPoints Possible,,,,,25\n\
         \"Alder, Ada\",501,S1,ada,Lab A,25\n\"Birch, Bob\",502,S2,bob,Lab A,22.5\n\
         \"Cedar, Cy\",503,,cy,Lab B,0\n"
    );
    assert_eq!(
        upload(&format!("moodle|--due|{extension}|--student|éva elm")),
        "Email address,ID number,Sockets\neva@example.org,1,9\n"
    );
    assert_eq!(
        upload("moodle|--section|lab b"),
        "Email address,Username,Sockets\ncy@example.org,cy,10\n"
    );
    assert_eq!(rows(&run("gradebook|--section|Lab B").unwrap()).len(), 2);
    let history = run("history|bob").unwrap();
    assert!(
        history.contains("exam attempt 1: 9 of 10\n  began ")
            && history.contains("s, from 127.0.0.1\n")
    );
    assert_eq!(history.matches("exam attempt").count(), 8);
}

#[test]
fn an_upload_that_would_be_misread_is_refused() {
    let folder = Folder::new();
    folder.import("Name,Section\nAda,A\n").unwrap();
    for (args, cause) in [
        ("canvas|--assignment|Lab Final Score", "column of its own"),
        ("canvas|--assignment|Section", "column of its own"),
        ("moodle|--assignment|=Lab", "must not start with"),
        ("moodle", "--assignment TITLE"),
        ("moodle|--assignment|Lab|--points|0", "above 0"),
        ("plain|--points|5", "add --format canvas"),
        ("plain|--section|B", "the sections are: \"A\""),
    ] {
        let args: Vec<_> = ["gradebook", "--format"]
            .into_iter()
            .chain(args.split('|'))
            .collect();
        assert!(
            folder.run(&args, "").unwrap_err().contains(cause),
            "{args:?}"
        );
    }
}

#[tokio::test]
async fn a_removed_name_is_free_again_and_its_login_fits_nobody() {
    let server = Guessd::serve(&[]);
    let (mut old, mut new) = (server.connect().await, server.connect().await);
    send(&mut old, "/name Ada|c|y").await;
    server.folder.run(&["roster", "remove", "ada"], "").unwrap();
    register(&mut new, "Ada").await;
    assert_eq!(send(&mut old, "c").await.error(), Some("logged-out"));
    assert_eq!(server.folder.gradebook()[0]["rounds"], "0");
}

#[test]
fn a_removed_student_with_a_grade_keeps_their_id_and_one_without_gives_it_up() {
    let server = Guessd::serve(&[]);
    let (folder, codes) = (
        &server.folder,
        server
            .folder
            .import("Name,ID\nJane Doe,1\nRick Roe,2\n")
            .unwrap(),
    );
    exchange_text(
        server.addr,
        &format!("/login {}\n/exam\n", codes[0]["code"]),
    );
    ["1", "2"]
        .into_iter()
        .for_each(|id| _ = folder.run(&["roster", "remove", id], "").unwrap());
    assert!(
        folder
            .import("Name,ID\nAl Poe,1\n")
            .unwrap_err()
            .contains("Jane Doe")
    );
    folder
        .run(
            &["roster", "import", "-", "--rename"],
            "Name,ID\nJane Smith,1\nAl Poe,2\n",
        )
        .unwrap();
    let grades = Vec::from_iter(
        folder
            .gradebook()
            .iter()
            .map(|it| format!("{} {}", it["name"], it["exam_best"])),
    );
    assert_eq!(grades, ["Jane Smith 0", "Al Poe "]);
}
