//! One program in a loop harms nobody else, and fills nothing.

use std::fs;
use std::io::{Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use guessd::{Client, EventKind, Server};
use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;

use crate::board::Web;
use crate::support::*;

/// Sends `lines` over and over, and discards the replies, until the server goes.
fn flood(server: SocketAddr, setup: &str, lines: &'static str) {
    let mut writer = socket(server);
    let mut reader = writer.try_clone().unwrap();
    writer.write_all(setup.as_bytes()).unwrap();
    std::thread::spawn(move || std::io::copy(&mut reader, &mut std::io::sink()));
    std::thread::spawn(move || while writer.write_all(lines.repeat(500).as_bytes()).is_ok() {});
}

/// Counts turns and not time, so that a slow machine changes nothing.
#[test]
fn few_flooded_turns_come_between_an_honest_line_and_its_reply() {
    const FLOODS: u64 = 100;
    let (flooded, at_reply) = (Arc::new(AtomicU64::new(0)), Arc::new(AtomicU64::new(0)));
    let (count, mark) = (flooded.clone(), at_reply.clone());
    let server = Server::builder().on_event(move |event| match (event.session, &event.kind) {
        (1, EventKind::Line { .. }) => mark.store(count.load(Relaxed), Relaxed),
        (_, EventKind::Turn(_)) => _ = count.fetch_add(1, Relaxed),
        _ => {}
    });
    let server = server.start().unwrap();
    let (mut honest, mut reply) = (socket(server.addr()), [0; 1000]);
    assert!(honest.read(&mut reply).unwrap() > 0);
    (0..FLOODS).for_each(|_| flood(server.addr(), "", "c\ny\n"));
    eventually(|| flooded.load(Relaxed) > 200 * FLOODS);
    let mut waits = Vec::from_iter((0..21).map(|_| {
        honest.write_all(b"\n").unwrap();
        let at_line = flooded.load(Relaxed);
        assert!(honest.read(&mut reply).unwrap() > 0);
        at_reply.load(Relaxed).saturating_sub(at_line)
    }));
    waits.sort();
    // A batch is about 50 turns, and without the throttle each flood gets one.
    assert!(waits[10] < 1000, "{waits:?}");
}

#[test]
fn a_log_file_stays_within_its_size_and_ends_with_every_last_turn() {
    let mut server = Guessd::serve(&["--log-file", "lab.log", "--log-size", "200KB"]);
    exchange_text(server.addr, &"c\ny\n".repeat(5000));
    // While the log is still being written, it may be between two files.
    let latest = server.folder.path("lab.log");
    eventually(|| fs::read_to_string(&latest).is_ok_and(|log| log.contains("disconnect")));
    fs::remove_file(latest).unwrap();
    exchange_text(server.addr, &"c\ny\n".repeat(5000));
    server.stop(Signal::SIGTERM);
    let parts =
        [".5", ".4", ".3", ".2", ".1", ""].map(|end| server.folder.path(&format!("lab.log{end}")));
    let parts = parts.map(|part| fs::read_to_string(part).unwrap_or_default());
    assert!(
        parts
            .iter()
            .all(|part| part.is_empty() || part.starts_with('{') && part.ends_with("}\n"))
    );
    let log = parts.concat();
    assert!(
        (120_000..=200_000).contains(&log.len()) && server.log().is_empty(),
        "{}",
        log.len()
    );
    let events = Vec::from_iter(
        log.lines()
            .rev()
            .map(|line| line.split('"').nth(11).unwrap()),
    );
    assert!(
        events[0] == "disconnect"
            && events[1..]
                .chunks_exact(2)
                .all(|it| it == ["round", "turn"])
    );
}

#[test]
fn a_filter_that_says_nothing_about_guessd_leaves_the_log_on() {
    for (filter, is_logged) in [
        ("warning", true),
        ("myapp=debug,x=y", true),
        ("guessd=warn,info", false),
        ("myapp=debug,error", false),
    ] {
        let mut server = Folder::new().serve_after(&format!("export RUST_LOG={filter}"), &[]);
        exchange_text(server.addr, "c\n");
        server.stop(Signal::SIGTERM);
        assert_eq!(
            server.events("turn").len(),
            usize::from(is_logged),
            "{filter}"
        );
    }
}

#[tokio::test]
async fn names_that_never_played_make_way_and_a_connection_gets_only_a_few() {
    let server = Guessd::serve(&[]);
    let names =
        |from| String::from_iter((from..from + 9).map(|number| format!("/name P{number}\nc\n")));
    assert_eq!(
        exchange_text(server.addr, &names(0))
            .matches("Error [closed]")
            .count(),
        4
    );
    let fill = "WITH RECURSIVE n(i) AS (SELECT 6 UNION ALL SELECT i + 1 FROM n WHERE i < 10000)
        INSERT INTO players (name, name_key, enrolled, code_hash, chips, grants, rounds_written)
        SELECT 'F' || i, 'f' || i, 0, randomblob(32), 100, 100, i <> 77 FROM n";
    server.folder.database().execute_batch(fill).unwrap();
    let heard = exchange_text(server.addr, "/name Ada\nc\n/name Bob\n");
    assert!(
        heard.contains("Welcome, Ada!") && heard.contains("Error [closed]"),
        "{heard}"
    );
    let players = server.folder.gradebook();
    assert!(players.len() == 10_000 && !players.iter().any(|row| row["name"] == "F77"));
}

#[tokio::test]
async fn once_the_database_is_large_a_chosen_name_keeps_little_and_a_student_all() {
    let server = Guessd::serve(&["--game", "seek", "--opponent", "adaptive"]);
    let chosen = register(&mut server.connect().await, "Chosen").await;
    let student = server
        .folder
        .import("Student Li\n")
        .unwrap()
        .remove(0)
        .remove("code")
        .unwrap();
    let pad = "PRAGMA synchronous = OFF; CREATE TABLE padding AS SELECT zeroblob(400000000)";
    server.folder.database().execute_batch(pad).unwrap();
    for (name, code, rounds, exams) in [("Chosen", chosen, 2, 2), ("Student Li", student, 9, 6)] {
        let long_round = format!("{}/play seek\n", "1\n".repeat(256));
        let exams_left = "/exam\n/play seek\n".repeat(9);
        exchange_text(
            server.addr,
            &format!("/login {code}\n{}{exams_left}", long_round.repeat(9)),
        );
        let history = server.folder.run(&["history", name], "").unwrap();
        assert_eq!(
            ["after 256 turns", "exam attempt"].map(|it| history.matches(it).count()),
            [rounds, exams]
        );
    }
}

#[tokio::test]
async fn silent_connections_to_the_board_keep_out_neither_students_nor_the_teacher() {
    let mut server = Folder::new().serve_after("ulimit -n 140", &["--web", "127.0.0.1:0"]);
    let web = Web::of(&mut server);
    let board = web.origin.trim_start_matches("http://").parse().unwrap();
    let mut silent = Vec::from_iter((0..300).map(|_| socket(board)));
    assert_eq!(web.text("/healthz", ""), "ok\n");
    assert_still_serves(server.addr).await;
    assert_eq!(silent[299].read(&mut [0]).unwrap(), 0);
    assert!(server.events("accept-failed").is_empty());
}

#[test]
fn accepting_never_waits_for_those_who_were_refused() {
    let server = Server::builder().max_connections(0).start().unwrap();
    // Each of these goes on talking, which would keep a refusal open for a second.
    let refused = Vec::from_iter((0..640).map(|_| socket(server.addr())));
    let count = || server.events().len();
    let mut rounds = 0;
    eventually(|| {
        refused.iter().for_each(|mut stream| _ = stream.write(b"x"));
        rounds += 1;
        count() == refused.len()
    });
    assert!(rounds < 200, "{rounds}");
    let mut start = [0; 14];
    refused
        .iter()
        .for_each(|mut stream| stream.read_exact(&mut start).unwrap());
    assert_eq!(&start, b"Goodbye [full]");
}

#[test]
fn a_web_pages_post_is_not_played() {
    let server = Guessd::serve(&[]);
    for path in ["/".to_owned(), format!("/{}", "a".repeat(2000))] {
        let heard = exchange_text(
            server.addr,
            &format!("POST {path} HTTP/1.1\r\nHost: x\r\n\r\n/name Eve\nc\n"),
        );
        let after_greeting = heard.split_once("correct):\r\n").unwrap().1;
        assert_eq!(after_greeting, "");
    }
    assert!(server.folder.gradebook().is_empty());
    assert!(exchange_text(server.addr, "h\nGET / HTTP/1.1\n").contains("Error [bad-answer]"));
}

#[test]
fn the_teachers_commands_get_through_a_flood_of_stored_rounds() {
    let server = Folder::new().serve_after("export RUST_LOG=error", &[]);
    let codes = server.folder.import("Ada\nBob\n").unwrap();
    (0..100).for_each(|_| {
        flood(
            server.addr,
            &format!("/login {}\n", codes[0]["code"]),
            "c\ny\n",
        )
    });
    let rounds = || {
        server.folder.gradebook()[0]["rounds"]
            .parse::<u64>()
            .unwrap()
    };
    eventually(|| rounds() > 1000);
    for _ in 0..20 {
        server.folder.run(&["roster", "reset", "Bob"], "").unwrap();
    }
    assert_eq!(server.log(), "");
}

#[test]
fn at_shutdown_the_goodbyes_do_not_wait_for_the_database() {
    let mut server = Guessd::serve(&["--game", "seek", "--opponent", "adaptive"]);
    let code = server
        .folder
        .import("Ada\n")
        .unwrap()
        .remove(0)
        .remove("code")
        .unwrap();
    let open_round = |_| {
        let mut stream = socket(server.addr);
        write!(stream, "/login {code}\n1\n").unwrap();
        stream
    };
    let players = Vec::from_iter((0..500).map(open_round));
    eventually(|| server.events("turn").len() == players.len());
    let writer = server.folder.database();
    writer.execute_batch("BEGIN IMMEDIATE").unwrap();
    assert!(server.stop(Signal::SIGTERM).success());
    for player in players {
        assert!(
            std::io::read_to_string(player)
                .unwrap()
                .contains("Goodbye [shutdown]")
        );
    }
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_line_that_came_while_the_process_was_paused_is_read_first() {
    let server = Guessd::serve(&["--idle-timeout", "2s"]);
    let signal = |signal| kill(Pid::from_raw(server.pid()), signal).unwrap();
    let mut players = Vec::from_iter((0..1500).map(|_| socket(server.addr)));
    players
        .iter_mut()
        .for_each(|player| player.read_exact(&mut [0]).unwrap());
    // A second server's timeout tells when the first one's has passed.
    let clock = Server::builder()
        .idle_timeout(std::time::Duration::from_millis(2100))
        .start()
        .unwrap();
    let (mut alarm, _) = Client::connect(clock.addr()).await.unwrap();
    signal(Signal::SIGSTOP);
    players
        .iter_mut()
        .for_each(|player| player.write_all(b"/quit\n").unwrap());
    alarm.read().await.unwrap();
    signal(Signal::SIGCONT);
    for player in players {
        assert!(
            std::io::read_to_string(player)
                .unwrap()
                .ends_with("Thanks for playing!\r\n")
        );
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_quiet_connection_has_keepalive() {
    let server = Server::start().unwrap();
    let client: TcpStream = socket(server.addr());
    let ends = format!(
        ":{:04X} 0100007F:{:04X} ",
        server.addr().port(),
        client.local_addr().unwrap().port()
    );
    eventually(|| {
        let sockets = fs::read_to_string("/proc/net/tcp").unwrap();
        // The kernel numbers the keepalive timer 2.
        let timer = |line: &str| {
            line.split_whitespace()
                .nth(5)
                .is_some_and(|it| it.starts_with("02:"))
        };
        sockets
            .lines()
            .any(|line| line.contains(&ends) && timer(line))
    });
}

#[test]
fn the_wal_shrinks_once_an_outside_reader_has_gone() {
    let server = Guessd::serve(&[]);
    let reader = server.folder.database();
    reader
        .execute_batch("BEGIN; SELECT count(*) FROM players WHERE 0")
        .unwrap();
    exchange_text(
        server.addr,
        &format!("/name Ada\n{}", "c\ny\n".repeat(1500)),
    );
    let wal_bytes = || {
        fs::metadata(server.folder.path("guessd-data/guessd.db-wal"))
            .unwrap()
            .len()
    };
    assert!(wal_bytes() > 10 << 20);
    drop(reader);
    eventually(|| wal_bytes() <= 8 << 20);
}
