//! One program in a loop harms nobody else, and fills nothing.

use std::collections::HashSet;
use std::fs;
use std::io::{Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

use guessd::{Client, Event, EventKind, Server};
use nix::sys::signal::{Signal, kill};
use nix::sys::wait::{WaitPidFlag, waitpid};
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

/// What the server has played, as seen from its own thread.
#[derive(Default)]
struct Played {
    floods: HashSet<u64>,
    flooded_turns: u64,
    /// The count of flooded turns when the honest line that is on its way was sent.
    sent_at: Option<u64>,
    /// How many flooded turns each honest line had to wait for.
    waits: Vec<u64>,
}

/// This counts turns and not time. The honest line is sent from the server's own thread, in the
/// middle of a flood, so the speed of the machine changes nothing.
#[test]
fn few_flooded_turns_come_between_an_honest_line_and_its_reply() {
    const FLOODS: usize = 100;
    const TRIES: usize = 21;
    let honest = Arc::new(OnceLock::<TcpStream>::new());
    let played = Arc::new(Mutex::new(Played::default()));
    let observer = {
        let honest = honest.clone();
        let played = played.clone();
        move |event: &Event| {
            let mut played = played.lock().unwrap();
            match (event.session, &event.kind) {
                (1, EventKind::Line { .. }) => {
                    let wait = played.flooded_turns - played.sent_at.take().unwrap();
                    played.waits.push(wait);
                }
                (flood, EventKind::Turn(_)) => {
                    played.floods.insert(flood);
                    played.flooded_turns += 1;
                    let is_due = played.floods.len() == FLOODS && played.flooded_turns % 997 == 0;
                    if is_due && played.sent_at.is_none() {
                        honest.get().unwrap().write_all(b"\n").unwrap();
                        played.sent_at = Some(played.flooded_turns);
                    }
                }
                _ => {}
            }
        }
    };
    let server = Server::builder().on_event(observer).start().unwrap();
    honest.set(socket(server.addr())).unwrap();
    for _ in 0..FLOODS {
        flood(server.addr(), "", "c\ny\n");
    }
    eventually(|| played.lock().unwrap().waits.len() >= TRIES);

    let mut waits = played.lock().unwrap().waits.clone();
    waits.sort();
    // A batch is about 50 turns. Without the throttle, each of the floods would get one.
    assert!(waits[waits.len() / 2] < 500, "{waits:?}");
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
fn each_of_a_crowd_that_is_refused_is_told_why() {
    let server = Server::builder().max_connections(0).start().unwrap();
    let refused: Vec<_> = (0..640).map(|_| socket(server.addr())).collect();
    for mut stream in refused {
        let mut start = [0; 14];
        stream.read_exact(&mut start).unwrap();
        assert_eq!(&start, b"Goodbye [full]");
    }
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

/// Returns a stopped server, and its players. None of them had been idle for `idle` when it
/// stopped.
fn pause_with_players(idle: Duration) -> Option<(Guessd, Vec<TcpStream>)> {
    let server = Guessd::serve(&["--idle-timeout", &format!("{}ms", idle.as_millis())]);
    let start = Instant::now();
    // This is more than Tokio hears of in one look at the kernel.
    let mut players: Vec<_> = (0..1500).map(|_| socket(server.addr)).collect();
    for player in &mut players {
        player.read_exact(&mut [0]).unwrap();
    }
    let pid = Pid::from_raw(server.pid());
    kill(pid, Signal::SIGSTOP).unwrap();
    waitpid(pid, Some(WaitPidFlag::WUNTRACED)).unwrap();
    (start.elapsed() < idle).then_some((server, players))
}

#[tokio::test]
async fn a_line_that_came_while_the_process_was_paused_is_read_first() {
    // A slow machine takes longer to connect the players, and gets a longer timeout for that.
    let mut idle = Duration::from_secs(1);
    let (server, mut players) = loop {
        match pause_with_players(idle) {
            Some(paused) => break paused,
            None => idle *= 2,
        }
    };
    for player in &mut players {
        player.write_all(b"/quit\n").unwrap();
    }
    // A second server's timeout tells when the first one's has passed.
    let clock = Server::builder().idle_timeout(idle).start().unwrap();
    let (mut alarm, _) = Client::connect(clock.addr()).await.unwrap();
    alarm.read().await.unwrap();

    kill(Pid::from_raw(server.pid()), Signal::SIGCONT).unwrap();
    for player in players {
        let heard = std::io::read_to_string(player).unwrap();
        assert!(heard.ends_with("Thanks for playing!\r\n"), "{heard}");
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
