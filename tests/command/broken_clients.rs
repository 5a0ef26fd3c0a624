//! Clients that flood, stall, trickle and vanish. After each, an honest player finishes a game.

use std::io::{BufRead, BufReader, Read, Write};
use std::sync::mpsc;
use std::time::Duration;

use guessd::{Answer, Builder, Client, Departure, EventKind, Game, Server, Turn};
use rand_pcg::rand_core::{Rng, SeedableRng};

use crate::support::*;

/// Starts the server, and reports why each connection ends.
fn with_departures(builder: Builder) -> (Server, impl Fn() -> Departure) {
    let (sender, departures) = mpsc::channel();
    let builder = builder.on_event(move |event| {
        if let EventKind::Disconnect { reason } = event.kind {
            let _ = sender.send(reason);
        }
    });
    (builder.start().unwrap(), move || {
        departures.recv_timeout(TIMEOUT).unwrap()
    })
}

#[cfg(target_os = "linux")]
fn peak_megabytes(server: &Guessd) -> u64 {
    let status = std::fs::read_to_string(format!("/proc/{}/status", server.pid())).unwrap();
    let kilobytes = status
        .split("VmHWM:")
        .nth(1)
        .unwrap()
        .split_whitespace()
        .next()
        .unwrap();
    kilobytes.parse::<u64>().unwrap() / 1024
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn floods_of_bytes_leave_memory_flat() {
    let server = Folder::new().serve_after("export RUST_LOG=warn", &["--write-timeout", "200ms"]);
    assert_still_serves(server.addr).await;
    let before = peak_megabytes(&server);

    let megabyte = vec![b'x'; 1 << 20];
    for (start, megabytes) in [(&b""[..], 100), (b"\xff\xfa", 20)] {
        let flood = std::iter::repeat_n(&megabyte[..], megabytes);
        let heard = exchange(
            server.addr,
            [start].into_iter().chain(flood).chain([&b"\nc\n"[..]]),
        );
        let heard = String::from_utf8(heard).unwrap();
        assert!(heard.matches("Error [too-long]").count() == 1 && heard.contains("Good game"));
    }
    let mut noise = vec![0; 10 << 20];
    rand_pcg::Pcg64Mcg::seed_from_u64(1).fill_bytes(&mut noise);
    // Without the bytes that would end the game early.
    noise.retain(|byte| !b"\x03\x04\xf4\xecnN".contains(byte));
    let patient = Folder::new().serve(&[]);
    assert!(exchange(patient.addr, [&noise[..]]).len() > 1 << 20);

    let mut deaf = socket(server.addr);
    while deaf.write_all(&b"/help\n".repeat(1000)).is_ok() {}

    for server in [server, patient] {
        assert!(peak_megabytes(&server) <= before + 4);
        assert_still_serves(server.addr).await;
    }
}

#[tokio::test]
async fn a_client_that_never_reads_is_dropped() {
    let (server, departure) =
        with_departures(Server::builder().write_timeout(Duration::from_millis(100)));
    let mut deaf = socket(server.addr());
    while deaf.write_all(&b"/help\n".repeat(1000)).is_ok() {}
    assert_eq!(departure(), Departure::Stalled);
    assert_still_serves(server.addr()).await;
}

#[tokio::test]
async fn a_flood_on_the_same_thread_does_not_starve_an_honest_player() {
    let server = Server::start().unwrap();
    let mut writer = socket(server.addr());
    let mut flooded = writer.try_clone().unwrap();
    let flood =
        std::thread::spawn(move || while writer.write_all(&b"c\ny\n".repeat(1000)).is_ok() {});
    flooded.read_exact(&mut [0; 4096]).unwrap();
    std::thread::spawn(move || std::io::copy(&mut flooded, &mut std::io::sink()));
    assert_still_serves(server.addr()).await;
    assert!(!flood.is_finished());
}

#[tokio::test]
async fn a_reset_in_the_middle_of_a_line_is_not_an_answer() {
    let (server, departure) = with_departures(Server::builder());
    let mut stream = socket(server.addr());
    stream.read_exact(&mut [0]).unwrap();
    stream.write_all(b"qu").unwrap();
    socket2::SockRef::from(&stream)
        .set_linger(Some(Duration::ZERO))
        .unwrap();
    drop(stream);
    assert_eq!(departure(), Departure::Lost);
    assert_still_serves(server.addr()).await;
}

#[tokio::test]
async fn five_thousand_come_and_go() {
    let (server, departure) = with_departures(Server::builder());
    (0..5000).for_each(|_| drop(socket(server.addr())));
    assert!((0..5000).all(|_| matches!(departure(), Departure::Eof | Departure::Lost)));
    assert!(exchange_text(server.addr(), "/who\n").contains("0 players and 1 guest."));
    assert_still_serves(server.addr()).await;
}

#[tokio::test]
async fn silence_and_a_line_that_never_ends_are_both_idle() {
    let server = Server::builder()
        .idle_timeout(Duration::from_millis(500))
        .start()
        .unwrap();
    let (mut silent, _) = Client::connect(server.addr()).await.unwrap();
    let goodbye = silent.read().await.unwrap();
    assert_eq!(
        goodbye.lines,
        ["Goodbye [idle]: You sent nothing for too long. Connect again to play."]
    );

    let mut trickle = socket(server.addr());
    let lines = BufReader::new(trickle.try_clone().unwrap()).lines();
    trickle.write_all(b"h").unwrap();
    std::thread::spawn(move || while trickle.write_all(b"i").is_ok() {});
    let last = lines.map_while(Result::ok).last().unwrap();
    assert!(
        last.starts_with("Goodbye [idle]") && last.contains("newline"),
        "{last}"
    );
}

#[test]
fn telnet_chatter_without_a_line_is_idle_too() {
    let (server, departure) =
        with_departures(Server::builder().idle_timeout(Duration::from_millis(200)));
    let mut writer = socket(server.addr());
    let mut reader = writer.try_clone().unwrap();
    std::thread::spawn(move || std::io::copy(&mut reader, &mut std::io::sink()));
    std::thread::spawn(move || while writer.write_all(&b"\xff\xfd\x01".repeat(1000)).is_ok() {});
    assert_eq!(departure(), Departure::Idle);
}

#[test]
fn a_reset_frees_the_place_of_a_client_that_is_not_being_read() {
    let lines_ahead = "high\n".repeat(1000);
    let table = || {
        Server::builder()
            .game(Game::Duel)
            .table_timeout(60 * TIMEOUT)
    };
    for (builder, input) in [
        (Server::builder().fault("delay=1h@1"), "high\n"),
        (Server::builder().fault("delay=1h@1"), &lines_ahead),
        (Server::builder().fault("pause=1h@0"), ""),
        (table(), &lines_ahead),
    ] {
        let (server, departure) = with_departures(builder.max_connections(1));
        let mut stream = socket(server.addr());
        stream.read_exact(&mut [0]).unwrap();
        stream.write_all(input.as_bytes()).unwrap();
        socket2::SockRef::from(&stream)
            .set_linger(Some(Duration::ZERO))
            .unwrap();
        drop(stream);

        assert_eq!(departure(), Departure::Lost);
        let mut start = [0; 7];
        eventually(|| socket(server.addr()).read_exact(&mut start).is_ok() && &start != b"Goodbye");
    }
}

#[tokio::test]
#[should_panic = "a planted bug"]
async fn a_panic_ends_only_its_own_session_and_then_fails_the_test() {
    let builder = Server::builder().on_event(|event| {
        let is_correct = matches!(
            event.kind,
            EventKind::Turn(Turn {
                answer: Answer::Correct,
                ..
            })
        );
        assert!(!is_correct || event.session != 1, "a planted bug");
    });
    let server = builder.start().unwrap();
    let (mut victim, _) = Client::connect(server.addr()).await.unwrap();
    let (mut bystander, greeting) = Client::connect(server.addr()).await.unwrap();
    assert_eq!(send(&mut victim, "correct").await.goodbye(), Some("fault"));
    answer_round(&mut bystander, greeting, 7).await;
    assert_eq!(
        send(&mut bystander, "/who").await.lines[0],
        "Here now: 0 players and 1 guest."
    );
}

#[test]
#[should_panic = "a planted bug"]
fn a_panic_at_the_farewell_does_not_leave_the_player_online() {
    let builder = Server::builder().on_event(|event| {
        assert!(
            !matches!(event.kind, EventKind::Round { .. }),
            "a planted bug"
        );
    });
    let server = builder.seed(1).start().unwrap();
    exchange_text(server.addr(), "/name Ada\nlow\n/quit\n");
    assert!(exchange_text(server.addr(), "/who\n").contains("0 players and 1 guest."));
}

#[test]
fn a_client_that_saw_the_close_has_given_back_its_place() {
    let server = Server::builder()
        .max_connections(1)
        .threads(2)
        .start()
        .unwrap();
    for _ in 0..500 {
        let (mut stream, mut heard) = (socket(server.addr()), String::new());
        stream.write_all(b"/quit\n").unwrap();
        stream.read_to_string(&mut heard).unwrap();
        assert!(heard.ends_with("Thanks for playing!\r\n"), "{heard}");
    }
}

/// Connects until the server is full, and returns those who got in.
async fn fill(server: &Guessd) -> Vec<Client> {
    let (mut admitted, mut refused) = (Vec::new(), 0);
    while refused < 100 {
        match Client::connect(server.addr).await.unwrap() {
            (_, greeting) if greeting.goodbye() == Some("full") => refused += 1,
            (client, _) => admitted.push(client),
        }
    }
    admitted
}

#[tokio::test]
async fn those_over_a_limit_are_told_and_get_in_later() {
    for (setup, limit, room) in [("true", "5", 5), ("ulimit -n 140", "1000", 44)] {
        let server = Folder::new().serve_after(setup, &["--max-connections", limit]);
        assert_eq!(fill(&server).await.len(), room);
        eventually(|| exchange_text(server.addr, "").starts_with("Player is thinking"));
        eventually(|| server.events("disconnect").len() > room);
        assert_eq!(server.events("refused")[0]["reason"], "max-connections");
        assert_still_serves(server.addr).await;
    }
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn running_out_of_descriptors_is_waited_out_without_spinning() {
    let server = Guessd::serve(&[]);
    let limit = |soft| {
        rlimit::prlimit(
            server.pid(),
            rlimit::Resource::NOFILE,
            Some((soft, 200)),
            None,
        )
        .unwrap()
    };
    limit(3);
    let _waiting = socket(server.addr);
    eventually(|| server.events("accept-failed").len() >= 3);
    limit(200);
    assert_still_serves(server.addr).await;
    let times: Vec<_> = server
        .events("accept-failed")
        .iter()
        .map(|event| event["timestamp"].to_string())
        .collect();
    assert!(
        times.windows(2).all(|pair| pair[0] != pair[1]),
        "a busy loop: {times:?}"
    );
}
