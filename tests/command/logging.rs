//! The log: what is in it, and what happens when nobody takes it.

use std::fs;
use std::io::{BufRead, BufReader};
use std::os::unix::fs::PermissionsExt;
use std::process::Stdio;

use nix::sys::signal::Signal;
use serde_json::json;

use crate::board::Web;
use crate::support::*;

fn with_piped_log() -> (Guessd, Web) {
    let folder = Folder::new();
    let mut command = folder.program(
        GUESSD,
        &["serve", "--web", "127.0.0.1:0", "--log-format", "json"],
    );
    let mut server = Guessd::start(command.stderr(Stdio::piped()), &folder);
    let web = Web::of(&mut server);
    (server, web)
}

/// Plays rounds whose log is larger than the server's buffer.
fn overfill(server: &Guessd) {
    let heard = exchange_text(server.addr, &"c\ny\n".repeat(80_000));
    assert_eq!(heard.matches("Good game").count(), 80_000);
}

#[tokio::test]
async fn each_event_is_one_flat_object() {
    let mut server = Guessd::serve(&["--strategy", "bisect", "--max", "4"]);
    exchange_text(server.addr, "/name Zoë \"Z\" \\\nlow\nhigh\n/quit\n");
    server.stop(Signal::SIGINT);
    let player = "Zoë \"Z\" \\";
    for expected in [
        json!({"event": "turn", "level": "INFO", "turn": 1, "guess": 2, "answer": "low"}),
        json!({"event": "cheat", "level": "WARN", "kind": "contradiction", "clashing": "1:2:low 2:3:high"}),
        json!({"event": "round", "level": "INFO", "game": "classic", "outcome": "contradiction", "turns": 2}),
        json!({"event": "disconnect", "level": "INFO", "reason": "quit"}),
    ] {
        let mut event = server.events(expected["event"].as_str().unwrap()).remove(0);
        let fields = event.as_object_mut().unwrap();
        assert_eq!(
            [fields.remove("session"), fields.remove("player")],
            [Some(json!(1)), Some(json!(player))]
        );
        humantime::parse_rfc3339(fields.remove("timestamp").unwrap().as_str().unwrap()).unwrap();
        assert_eq!(event, expected);
    }
    assert!(
        server.events("connect")[0]["peer"]
            .as_str()
            .unwrap()
            .starts_with("127.0.0.1:")
    );
}

#[test]
fn the_text_log_quotes_names_and_obeys_rust_log() {
    let mut server = Folder::new().serve_after(
        "export RUST_LOG=warn",
        &["--log-format", "text", "--max", "1"],
    );
    exchange_text(server.addr, "/name Ada kind=x\n/secret 1\nlow\n");
    server.stop(Signal::SIGTERM);
    let line =
        "WARN event=cheat session=1 player=\"Ada kind=x\" kind=false-answer clashing=1:1:low\n";
    assert_eq!(server.log().split_once(' ').unwrap().1, line);
}

#[test]
fn a_file_loses_nothing_under_a_flood() {
    let mut server = Guessd::serve(&[]);
    overfill(&server);
    server.stop(Signal::SIGTERM);
    assert_eq!(server.log().lines().count(), 2 * 80_000 + 2);
}

#[tokio::test]
async fn a_pipe_that_nobody_reads_stalls_no_game_and_the_loss_is_reported() {
    let (mut server, web) = with_piped_log();
    overfill(&server);
    assert_still_serves(server.addr).await;
    let dropped = web.metric("guessd_log_dropped_lines_total");
    assert!(dropped > 1000);

    let log = BufReader::new(server.process.0.stderr.take().unwrap());
    let is_report = |line: &String| line.contains("log-dropped");
    let report = in_time(move || log.lines().map_while(Result::ok).find(is_report));
    let report: serde_json::Value = serde_json::from_str(&report.unwrap()).unwrap();
    // The last player's `disconnect` may have been dropped after the metric was read.
    assert!(
        (dropped..=dropped + 1).contains(&report["lines"].as_u64().unwrap()),
        "{report}"
    );
}

#[tokio::test]
async fn a_closed_pipe_ends_no_game_and_the_loss_is_counted() {
    let (mut server, web) = with_piped_log();
    drop(server.process.0.stderr.take());
    exchange_text(server.addr, "c\n");
    eventually(|| web.metric("guessd_log_dropped_lines_total") >= 4);
    assert_still_serves(server.addr).await;
    assert!(server.stop(Signal::SIGTERM).success());
}

#[test]
fn a_blocked_log_does_not_hold_up_the_exit() {
    let (mut server, _) = with_piped_log();
    exchange_text(server.addr, &"c\ny\n".repeat(2000));
    assert!(server.stop(Signal::SIGTERM).success());
}

#[test]
fn errors_logins_bets_exams_and_masked_lines_are_events() {
    let args = ["--ephemeral", "--secret", "50", "--game", "casino"];
    let mut server = Folder::new().serve_after("export RUST_LOG=debug", &args);
    let lines = format!(
        "QEDD-8R4D-0A3Y-S7HE\n/name Ada\ny\n3\n45\n/exam\n{}",
        "x\n".repeat(10)
    );
    exchange_text(server.addr, &lines);
    server.stop(Signal::SIGTERM);
    let first = |kind, field: &str| server.events(kind)[0][field].clone();
    assert_eq!(
        [first("line", "text"), first("error", "code")],
        ["****-****-****-****", "bad-answer"]
    );
    assert_eq!(
        [first("login", "player"), first("bet", "won")],
        [json!("Ada"), json!(true)]
    );
    assert_eq!([first("bet", "stake"), first("exam", "score")], [3, 0]);
}

/// Plays enough to fill each part of a log of 20 KB several times, and waits until that is logged.
fn rotate_log(server: &Guessd, name: &str) {
    exchange_text(server.addr, &"c\ny\n".repeat(500));
    exchange_text(server.addr, &format!("/name {name}\n"));
    let last_event = format!(r#""player":"{name}","reason":"eof""#);
    let latest = server.folder.path("lab.log");
    eventually(|| fs::read_to_string(&latest).is_ok_and(|log| log.contains(&last_event)));
}

#[test]
fn logging_goes_on_when_any_of_its_files_is_deleted_compressed_or_moved() {
    let args = [
        "--log-file",
        "lab.log",
        "--log-size",
        "20KB",
        "--web",
        "127.0.0.1:0",
    ];
    let mut server = Guessd::serve(&args);
    let web = Web::of(&mut server);
    rotate_log(&server, "First");
    let chores = [
        "rm lab.log.1",
        "gzip lab.log.2",
        "mv lab.log.4 kept",
        "mv lab.log kept",
        "mv lab.log kept && touch lab.log",
        ": > lab.log",
        "rm lab.log*",
    ];
    for (number, chore) in chores.iter().enumerate() {
        run(&mut server.folder.program("sh", &["-c", chore]), "").unwrap();
        rotate_log(&server, &format!("After{number}"));
        assert!(server.folder.path("lab.log.4").exists(), "{chore}");
    }
    assert_eq!(web.metric("guessd_log_dropped_lines_total"), 0);
}

#[test]
fn a_log_file_that_cannot_be_written_holds_nobody_up_and_recovers() {
    let args = ["--log-file", "logs/lab.log", "--web", "127.0.0.1:0"];
    let mut server = Folder::new().serve_after("mkdir logs", &args);
    let web = Web::of(&mut server);
    fs::remove_dir_all(server.folder.path("logs")).unwrap();
    overfill(&server);
    eventually(|| web.metric("guessd_log_dropped_lines_total") == 2 * 80_000 + 2);

    fs::create_dir(server.folder.path("logs")).unwrap();
    // The loss is reported once a write has worked again, with the lines that come after that.
    eventually(|| {
        exchange_text(server.addr, "c\n");
        let log = fs::read_to_string(server.folder.path("logs/lab.log")).unwrap_or_default();
        log.contains(r#""event":"log-dropped","lines":160002"#)
    });
}

fn refusal_of_second_server(folder: &Folder, log_file: &str) -> String {
    let serve = ["serve", "--ephemeral", "--listen", "127.0.0.1:0"];
    let arguments = [&serve[..], &["--log-file", log_file]].concat();
    folder.run(&arguments, "").unwrap_err()
}

#[test]
fn a_second_server_on_the_same_log_file_is_refused() {
    let server = Guessd::serve(&["--log-file", "lab.log", "--log-size", "20KB"]);
    for (name, chore) in [("Ada", "true"), ("Bob", "rm lab.log*")] {
        run(&mut server.folder.program("sh", &["-c", chore]), "").unwrap();
        rotate_log(&server, name);
        let refusal = refusal_of_second_server(&server.folder, "./lab.log");
        assert!(
            refusal.contains("another guessd server is logging to it"),
            "{refusal}"
        );
    }
}

#[test]
fn only_their_owner_can_read_the_logs_files() {
    let args = ["--log-file", "lab.log", "--log-size", "20KB"];
    let server = Folder::new().serve_after("umask 022; touch lab.log lab.log.3", &args);
    let mode = |name| {
        fs::metadata(server.folder.path(name))
            .unwrap()
            .permissions()
            .mode()
            & 0o777
    };
    assert_eq!(["lab.log", "lab.log.3"].map(mode), [0o600; 2]);
    rotate_log(&server, "Ada");
    assert_eq!(["lab.log", "lab.log.1", "lab.log.4"].map(mode), [0o600; 3]);
}

#[test]
fn a_log_file_works_where_its_lock_file_cannot_be_made() {
    let folder = Folder::new();
    // Root may write in any folder, so here the lock file's name is taken instead.
    let server = folder.serve_after("mkdir lab.log.lock", &["--log-file", "lab.log"]);
    exchange_text(server.addr, "c\n");
    eventually(|| {
        fs::read_to_string(folder.path("lab.log"))
            .unwrap()
            .contains("disconnect")
    });
    assert!(refusal_of_second_server(&folder, "lab.log").contains("another guessd"));
}
