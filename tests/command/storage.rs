//! The data folder: private, bounded, and safe when the disk or the file is not.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use crate::support::*;
use crate::tables::Seated;

#[tokio::test]
async fn the_folder_and_its_files_are_private() {
    let folder = Folder::new();
    fs::create_dir(folder.path("guessd-data")).unwrap();
    let _server = folder.serve(&["--web", "127.0.0.1:0"]);
    let mode = |path| fs::metadata(path).unwrap().permissions().mode() & 0o777;
    assert_eq!(mode(folder.path("guessd-data")), 0o700);
    let files = fs::read_dir(folder.path("guessd-data")).unwrap();
    assert_eq!(
        files
            .map(|file| mode(file.unwrap().path()))
            .collect::<Vec<_>>(),
        [0o600; 7]
    );
}

#[test]
fn a_database_that_cannot_be_trusted_is_left_untouched() {
    type Spoil = fn(&mut Vec<u8>);
    let cases: [(Spoil, &str); 6] = [
        (|bytes| bytes.clear(), "damaged"),
        (|bytes| bytes[..16].fill(b'x'), "damaged"),
        (|bytes| bytes[8192..12288].fill(b'x'), "damaged"),
        (|bytes| bytes.truncate(9000), "damaged"),
        (|bytes| bytes[63] = 99, "newer guessd"),
        (|bytes| bytes[68] = 0, "not guessd's"),
    ];
    for (spoil, message) in cases {
        let folder = Folder::new();
        folder.import("Ada\n").unwrap();
        let file = folder.path("guessd-data/guessd.db");
        let mut bytes = fs::read(&file).unwrap();
        spoil(&mut bytes);
        fs::write(&file, &bytes).unwrap();
        let error = folder
            .run(&["serve", "--listen", "127.0.0.1:0"], "")
            .unwrap_err();
        assert!(
            error.contains(message) && folder.import("Bob\n").is_err(),
            "{error}"
        );
        assert!(fs::read(&file).unwrap() == bytes);
    }
}

#[test]
fn a_server_and_an_import_can_make_the_folder_together() {
    for _ in 0..10 {
        let folder = Folder::new();
        std::thread::scope(|scope| {
            scope.spawn(|| folder.import("Ada\n").unwrap());
            folder.serve(&[]);
        });
    }
}

#[tokio::test]
async fn reading_does_not_wait_for_another_writer() {
    let server = Guessd::serve(&[]);
    let writer = server.folder.database();
    writer.execute_batch("BEGIN IMMEDIATE").unwrap();
    assert_eq!(
        send(&mut server.connect().await, "/who").await.error(),
        None
    );
    assert!(server.folder.gradebook().is_empty());
}

#[tokio::test]
async fn a_read_does_not_wait_behind_a_write_that_is_blocked() {
    let server = Guessd::serve(&[]);
    let mut guest = server.connect().await;
    let writer = server.folder.database();
    writer.execute_batch("BEGIN IMMEDIATE").unwrap();
    let mut blocked = Seated::after(server.addr, "/name Ada\n", "");
    for _ in 0..50 {
        assert_eq!(send(&mut guest, "/who|/scores").await.error(), None);
    }

    // If those reads had waited for the write, it would have given up by now.
    drop(writer);
    assert!(
        blocked
            .read_until("Welcome, Ada!")
            .contains("Player is thinking")
    );
    assert!(server.events("storage-failed").is_empty());
}

#[tokio::test]
async fn a_write_that_stays_blocked_fails_and_is_never_stored() {
    let server = Guessd::serve(&[]);
    let mut client = server.connect().await;
    let writer = server.folder.database();
    writer.execute_batch("BEGIN IMMEDIATE").unwrap();
    assert_eq!(
        send(&mut client, "/name Ada").await.error(),
        Some("storage")
    );
    drop(writer);
    assert_eq!(
        send(&mut client, "/name Ada").await.lines[0],
        "Welcome, Ada!"
    );
}

#[test]
fn reading_a_folder_that_is_not_there_does_not_make_it() {
    let folder = Folder::new();
    assert!(
        folder
            .run(&["gradebook"], "")
            .unwrap_err()
            .contains("holds no guessd data")
    );
    assert!(!folder.path("guessd-data").exists());
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn on_a_full_disk_a_bet_does_not_count_and_guests_play_on() {
    let server = Folder::new().serve(&[]);
    let limit = |bytes| {
        rlimit::prlimit(
            server.pid(),
            rlimit::Resource::FSIZE,
            Some((bytes, rlimit::INFINITY)),
            None,
        )
        .unwrap();
    };
    let mut ada = server.connect().await;
    send(&mut ada, "/name Ada|/play casino|y|10").await;
    limit(0);
    let refusal = send(&mut ada, "50").await;
    assert_eq!((refusal.error(), refusal.lines.len()), (Some("storage"), 1));
    assert_still_serves(server.addr).await;
    limit(rlimit::INFINITY);
    assert_eq!(
        send(&mut ada, "y").await.lines,
        ["You have 100 chips. The pool holds 10000."]
    );
    assert!(
        send(&mut ada, "1|50")
            .await
            .after("Computer's number")
            .is_some()
    );
}

#[test]
fn a_client_in_a_loop_keeps_its_totals_but_only_its_latest_rounds() {
    let server = Guessd::serve(&[]);
    exchange_text(server.addr, &format!("/name Ada\n{}", "c\ny\n".repeat(230)));
    assert_eq!(server.folder.gradebook()[0]["rounds"], "230");
    assert_eq!(
        server
            .folder
            .run(&["history", "Ada"], "")
            .unwrap()
            .matches("found after")
            .count(),
        200
    );
}

/// Every released format has a dump in `fixtures`, which is never edited.
fn restored(dump: &str) -> Folder {
    let folder = Folder::new();
    fs::create_dir(folder.path("guessd-data")).unwrap();
    folder.database().execute_batch(dump).unwrap();
    folder
}

pub(crate) fn format_1() -> Folder {
    restored(include_str!("../fixtures/format-1.sql"))
}

pub(crate) fn format_2() -> Folder {
    restored(include_str!("../fixtures/format-2.sql"))
}

fn assert_prints(folder: &Folder, history: &str, gradebook: &str) {
    assert_eq!(folder.run(&["history", "007"], "").unwrap(), history);
    assert_eq!(folder.run(&["gradebook"], "").unwrap(), gradebook);
}

#[tokio::test]
async fn format_3_opens_whole() {
    let folder = restored(include_str!("../fixtures/format-3.sql"));
    let server = folder.serve(&[]);
    assert_prints(
        &folder,
        include_str!("../fixtures/format-3.history"),
        include_str!("../fixtures/format-3.csv"),
    );
    let welcome = send(&mut server.connect().await, "/login WK6S-YE0P-KDTG-NHW6").await;
    assert_eq!(welcome.lines[0], "Welcome, Doe, Émile!");
}

#[tokio::test]
async fn format_2_opens_whole_before_and_after_its_migration() {
    let folder = format_2();
    let history = include_str!("../fixtures/format-2.history");
    let gradebook = include_str!("../fixtures/format-2.csv");
    assert_prints(&folder, history, gradebook);
    let server = folder.serve(&[]);
    assert_prints(&folder, history, gradebook);

    let mut client = server.connect().await;
    assert!(send(&mut client, "/login 2VXS-HXXK-NKXT-0VEE").await.lines[0].starts_with("Error"));
    let welcome = send(&mut client, "/login YJ21-QWYH-J8G6-9VW8").await;
    assert_eq!(welcome.lines[0], "Welcome, Doe, Jane!");

    send(&mut client, "/exam").await;
    let sql = "SELECT name_words, attempts_kept FROM players WHERE id = 1";
    let filled_in = folder.database().query_row(sql, [], |row| row.try_into());
    assert_eq!(filled_in, Ok(("doe jane".to_owned(), 2)));
}

#[tokio::test]
async fn format_1_opens_whole_before_and_after_its_migration() {
    let folder = format_1();
    let check = || {
        let history = folder.run(&["history", "007"], "").unwrap();
        assert_eq!(history, include_str!("../fixtures/format-1.history"));
        let gradebook = folder.run(&["gradebook"], "").unwrap();
        let old = include_str!("../fixtures/format-1.csv");
        assert!(
            gradebook.lines().count() == 3
                && gradebook
                    .lines()
                    .zip(old.lines())
                    .all(|(new, old)| new.starts_with(old))
        );
        for (due, best) in [("2027-01-02T10:46:15Z", ""), ("2027-01-02T10:46:16Z", "0")] {
            let gradebook = folder.run(&["gradebook", "--due", due], "").unwrap();
            assert_eq!(rows(&gradebook)[0]["exam_best"], best);
        }
    };
    check();
    let server = folder.serve(&[]);
    check();
    let welcome = send(&mut server.connect().await, "/login QEDD-8R4D-0A3Y-S7HE").await;
    assert_eq!(welcome.lines[0], "Welcome, Doe, Jane!");
}

#[test]
fn the_board_has_the_figures_of_a_format_1_folder() {
    let mut server = format_1().serve(&["--web", "127.0.0.1:0"]);
    let web = crate::board::Web::of(&mut server);
    // The board shows no student's cheats, so this one becomes a player who chose their name.
    let database = server.folder.database();
    database
        .execute("UPDATE players SET enrolled = 0", [])
        .unwrap();
    let page = web.text("/?player=1", &web.cookie());
    for text in [
        "1 of 1 found",
        "Said 2 was low (turn 1), 3 was high (turn 2)",
        "Attempt 1: 0 of 10",
    ] {
        assert!(page.contains(text), "{text}: {page}");
    }
}
