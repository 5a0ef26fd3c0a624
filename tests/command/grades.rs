//! Which attempts count towards a grade, and how a teacher finds them again in a dispute.

use crate::storage::{format_1, format_2};
use crate::student::Program;
use crate::support::*;

/// A class of one student, who began an attempt at each of `times`. Each scored one more than the
/// one before, starting at 1.
fn class_with_attempts_at(times: &[&str]) -> Folder {
    let folder = Folder::new();
    folder.import("Ada\n").unwrap();
    let database = folder.database();
    for (number, time) in (1..).zip(times) {
        let started = time.parse::<jiff::Timestamp>().unwrap().as_millisecond();
        let sql = "INSERT INTO attempts VALUES (1, ?1, ?2, ?2, ?1, 10, '192.0.2.1')";
        database.execute(sql, [number, started]).unwrap();
        let sql = "UPDATE players SET exam_attempts = ?";
        database.execute(sql, [number]).unwrap();
    }
    folder
}

/// Runs `gradebook` on a computer in `zone`. It returns the first player's best score and count of
/// attempts, as in `7 in 3`, and standard error.
fn grade_in(zone: &str, folder: &Folder, flags: &[&str]) -> (String, String) {
    let mut command = folder.program(GUESSD, &["gradebook"]);
    let (_, csv, notes) = outputs(command.args(flags).env("TZ", zone), "");
    let grade = match rows(&csv).first() {
        Some(row) => format!("{} in {}", row["exam_best"], row["exam_attempts"]),
        None => "refused".to_owned(),
    };
    (grade, notes)
}

#[test]
fn a_deadline_ends_with_its_day_or_minute_in_its_zone() {
    const WEST: &str = "America/Los_Angeles";
    // Each case has the computer's zone, the deadline, and the last millisecond that counts.
    for (zone, due, last) in [
        (WEST, "2027-01-03", "2027-01-04T07:59:59.999Z"),
        ("UTC", "2027-01-03", "2027-01-03T23:59:59.999Z"),
        (WEST, "2027-01-03 23:59", "2027-01-04T07:59:59.999Z"),
        (WEST, "2027-01-03 23:59:00", "2027-01-04T07:59:00Z"),
        (WEST, "2027-01-03T17:00-05:00", "2027-01-03T22:00:59.999Z"),
        (WEST, "2027-01-03T17:00Z", "2027-01-03T17:00:59.999Z"),
        (WEST, "2027-01-03T17:00:30+01:00", "2027-01-03T16:00:30Z"),
        (
            "UTC",
            "2027-01-03 17:00[America/Los_Angeles]",
            "2027-01-04T01:00:59.999Z",
        ),
        (
            "UTC",
            "2027-01-03 17:00 [America/Los_Angeles]",
            "2027-01-04T01:00:59.999Z",
        ),
        (
            WEST,
            "2027-01-03T17:00Z[Asia/Tokyo]",
            "2027-01-03T17:00:59.999Z",
        ),
        (WEST, "2027-02-01[Asia/Tokyo]", "2027-02-01T14:59:59.999Z"),
        // In these the clocks go back at midnight, go back to midnight, and skip midnight.
        ("America/Santiago", "2025-04-05", "2025-04-06T03:59:59.999Z"),
        ("America/Havana", "2025-11-01", "2025-11-02T03:59:59.999Z"),
        ("America/Santiago", "2025-09-06", "2025-09-07T03:59:59.999Z"),
    ] {
        let too_late = last.parse::<jiff::Timestamp>().unwrap() + jiff::Span::new().milliseconds(1);
        let folder = class_with_attempts_at(&[last, &too_late.to_string()]);
        let (grade, notes) = grade_in(zone, &folder, &["--due", due]);
        assert_eq!(grade, "1 in 1", "{due} in {zone}: {notes}");
    }
}

#[test]
fn the_zone_that_was_used_is_named_and_a_doubtful_time_is_refused() {
    let folder = class_with_attempts_at(&[]);
    for (zone, due, said) in [
        ("UTC", "2027-01-03", "23:59:59 +00:00 in the time zone UTC,"),
        (
            "Europe/Oslo",
            "2027-01-03",
            "+01:00 in the time zone Europe/Oslo,",
        ),
        (
            "UTC",
            "2027-01-03[Asia/Tokyo]",
            "in the time zone Asia/Tokyo,",
        ),
        (
            "EST5EDT,M3.2.0,M11.1.0",
            "2027-07-01",
            "zone UTC-04:00, which is 2027-07-02T03:59:59Z",
        ),
        ("America/New_York", "2027-11-07 01:30", "add its offset"),
        ("America/New_York", "2027-03-14 02:30", "add its offset"),
        (
            "UTC",
            "2027-01-03T17:00-05:00[Asia/Tokyo]",
            "an offset that its zone does not",
        ),
        ("UTC", "2027-01-03[Asia/Tokio]", "its time zone is unknown"),
        (
            "Asia/Tokio",
            "2027-01-03",
            "this computer's time zone is unknown",
        ),
        ("UTC", "01/02/2027", "is not a time such as"),
    ] {
        let (_, notes) = grade_in(zone, &folder, &["--due", due]);
        assert!(notes.contains(said), "{due} in {zone}: {notes}");
    }
}

#[test]
fn an_offset_on_one_end_of_a_window_must_be_the_computers_own() {
    let folder = class_with_attempts_at(&["2027-02-01T06:00Z"]);
    let window = ["--from", "2027-02-01T14:00+09:00", "--due", "2027-02-01"];
    assert_eq!(grade_in("UTC", &folder, &window).0, "refused");
    assert_eq!(grade_in("Asia/Tokyo", &folder, &window).0, "1 in 1");
}

#[test]
fn a_window_counts_only_the_attempts_that_began_in_it() {
    let folder = class_with_attempts_at(&[
        "2027-01-31T23:59:59.999+09:00",
        "2027-02-01T00:00:00+09:00",
        "2027-02-01T13:59:59.999+09:00",
        "2027-02-01T14:00:00+09:00",
        "2027-02-01T14:59:59.999+09:00",
        "2027-02-01T15:00:00+09:00",
    ]);
    for (flags, grade) in [
        ("--from|2027-02-01", "6 in 5"),
        ("--from|2027-02-01|--due|2027-02-01", "6 in 5"),
        ("--from|2027-02-01 14:00|--due|2027-02-01 14:59", "5 in 2"),
        ("--from|2027-02-02", " in 0"),
        ("--from|2027-02-01|--due|2027-02-01[Asia/Tokyo]", "6 in 5"),
        ("--from|2027-02-01|--due|2027-02-01[Europe/Oslo]", "refused"),
        ("--from|2027-02-02|--due|2027-02-01", "refused"),
    ] {
        let flags: Vec<&str> = flags.split('|').collect();
        assert_eq!(
            grade_in("Asia/Tokyo", &folder, &flags).0,
            grade,
            "{flags:?}"
        );
    }
}

#[test]
fn the_board_names_its_zone_and_takes_a_window() {
    let folder = class_with_attempts_at(&["2027-01-31T14:00Z", "2027-01-31T15:00Z"]);
    let mut server = folder.serve_after("export TZ=Asia/Tokyo", &["--web", "127.0.0.1:0"]);
    let web = crate::board::Web::of(&mut server);
    let page = web.text("/", &web.cookie());
    assert!(page.contains("in the zone Asia/Tokyo") && page.contains("name=\"from\""));
    let csv = web.text("/gradebook.csv?from=2027-02-01", &web.cookie());
    assert!(csv.contains("\nAda,,2,1,"), "{csv}");
}

#[tokio::test]
async fn late_attempts_hide_none_of_those_that_were_in_time() {
    let server = Guessd::serve(&[]);
    let folder = &server.folder;
    let mut ada = server.connect().await;
    register(&mut ada, "Ada").await;
    for _ in 0..20 {
        send(&mut ada, "/exam|x|/play seek").await;
    }
    let due = now();
    for _ in 0..5 {
        send(&mut ada, "/exam|x|/play seek").await;
    }
    assert_eq!(grade_in("UTC", folder, &["--due", &due]).0, "0 in 20");

    let history = folder.run(&["history", "Ada"], "").unwrap();
    assert_eq!(history.matches("0 of 10, unfinished\n  began ").count(), 25);
    assert_eq!(history.matches("s, from 127.0.0.1\n").count(), 25);
    assert_eq!(history.matches("turns are no longer kept").count(), 19);
    assert!(!history.contains("Not kept"));
}

#[tokio::test]
async fn a_supervised_sitting_is_graded_though_practice_went_better() {
    let server = Guessd::serve(&[]);
    let mut ada = server.connect().await;
    register(&mut ada, "Ada").await;
    Program::Right.sit(&mut ada).await;
    let from = now();
    Program::Overflows.sit(&mut ada).await;
    let due = now();
    for _ in 0..6 {
        send(&mut ada, "/exam|/play seek").await;
    }
    let window = ["--from", &from, "--due", &due];
    assert_eq!(grade_in("UTC", &server.folder, &window).0, "9 in 1");
}

#[test]
fn attempts_that_format_1_dropped_are_named_where_they_could_matter() {
    let folder = format_1();
    let early = ["--due", "2027-01-01"];
    assert!(!grade_in("UTC", &folder, &early).1.contains("Doe, Jane"));
    let sql = "UPDATE exams SET attempt = 9; UPDATE players SET exam_attempts = 9 WHERE id = 1";
    folder.database().execute_batch(sql).unwrap();

    let (_, notes) = grade_in("UTC", &folder, &early);
    assert!(notes.contains("earned more") && notes.contains("Doe, Jane"));
    let (grade, notes) = grade_in("UTC", &folder, &["--due", "2027-01-03"]);
    assert_eq!((&*grade, notes.contains("Doe, Jane")), ("0 in 9", false));
}

#[test]
fn attempts_that_format_2_dropped_are_named_where_they_could_matter() {
    // Attempt 1 scored 7 on 2 January, and attempt 21 scored 3 a week later.
    let folder = format_2();
    let sql = "UPDATE exams SET score = 7;
        INSERT INTO exams
            SELECT player, 21, ended + 6e8, 3, detail, started + 6e8, address FROM exams;
        UPDATE players SET exam_attempts = 21 WHERE id = 1";
    folder.database().execute_batch(sql).unwrap();

    for (flags, grade, may_have_earned_more, may_have_tried_more) in [
        (["--due", "2027-01-31"], "7 in 21", false, false),
        (["--due", "2027-01-05"], "7 in 1", false, true),
        (["--from", "2027-01-05"], "3 in 1", true, true),
        (["--from", "2027-01-31"], " in 0", false, false),
    ] {
        let (found, notes) = grade_in("UTC", &folder, &flags);
        assert_eq!(found, grade);
        assert_eq!(notes.contains("earned more"), may_have_earned_more);
        assert_eq!(notes.contains("more attempts"), may_have_tried_more);
    }
    let history = folder.run(&["history", "007"], "").unwrap();
    assert!(history.contains(
        "Not kept: 19 of 21 attempts, numbered 2 to 20.\n\
         An older release of guessd dropped them. None of them scored more than 7.\n"
    ));
}

#[test]
fn a_student_is_found_without_accents_or_capitals_and_in_any_order() {
    let folder = Folder::new();
    let roster = "Name,ID,Login\n\"Doe, Émile\",007,Émile\nWei Li,8,wl\nLi Wei,9,lw\n王芳,10,\n";
    folder.import(roster).unwrap();
    let found = |who| folder.run(&["history", who], "");
    for (who, heading) in [
        ("Emile Doe", "Doe, Émile (ID 007)"),
        ("DOE emile", "Doe, Émile (ID 007)"),
        ("7", "Doe, Émile (ID 007)"),
        ("émile", "Doe, Émile (ID 007)"),
        ("li wei", "Li Wei (ID 9)"),
    ] {
        assert!(found(who).unwrap().starts_with(heading), "{who}");
    }
    for (who, said) in [
        ("Emil Do", "the nearest are Doe, Émile (007, Émile), "),
        ("Doe", "the nearest are Doe, Émile"),
        ("汪芳", "the nearest are 王芳"),
        ("Li, Wei", "fits Wei Li (8, wl), Li Wei (9, lw)"),
        ("Lí Wéi", "fits Wei Li (8, wl), Li Wei (9, lw)"),
    ] {
        let error = found(who).unwrap_err();
        assert!(error.contains(said), "{who}: {error}");
    }
}

#[test]
fn a_removed_students_name_never_stands_for_a_classmate() {
    let folder = Folder::new();
    folder.import("Wei Li\nLi Wei\n").unwrap();
    for _ in 0..2 {
        folder.run(&["roster", "remove", "Li Wei"], "").unwrap();
    }
    for command in [["roster", "reset"], ["gradebook", "--student"]] {
        let error = folder.run(&[command[0], command[1], "Li Wei"], "");
        assert!(error.unwrap_err().contains("was removed"));
    }
    assert_eq!(folder.gradebook()[0]["name"], "Wei Li");
}

#[test]
fn a_removed_student_is_not_confused_with_one_whose_two_names_are_swapped() {
    let folder = Folder::new();
    let roster = "First name,Last name,ID\nWei,Li,1001\nLi,Wei,1002\n";
    folder.import(roster).unwrap();
    folder.run(&["roster", "remove", "1001"], "").unwrap();
    folder.run(&["roster", "remove", "Wei Li"], "").unwrap();
    assert_eq!(folder.gradebook()[0]["id"], "1002");
}

#[test]
fn a_name_that_a_player_chose_never_hides_a_student() {
    let server = Guessd::serve(&[]);
    exchange_text(server.addr, "/name Emile Doe\n");
    server.folder.import("Doe, Émile\n").unwrap();
    let history = server.folder.run(&["history", "Emile Doe"], "").unwrap();
    assert!(history.starts_with("Doe, Émile\n"), "{history}");
}
