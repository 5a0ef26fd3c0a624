//! Faults on request, over real sockets.

use std::collections::BTreeSet;
use std::io::{ErrorKind, Read, Write};
use std::time::Duration;

use guessd::{Builder, Client, Departure, EventKind, Server};

use crate::classic::{SAMPLE_INPUT, SAMPLE_OUTPUT};
use crate::support::*;

fn with(faults: &str) -> Builder {
    faults
        .split(' ')
        .fold(Server::builder().seed(238488), Builder::fault)
}

/// What a client that sends `input` and half-closes gets, and the error that ends it.
fn hear(server: &Server, input: &[u8]) -> (String, Option<ErrorKind>) {
    let mut heard = Vec::new();
    let result = std::net::TcpStream::connect(server.addr()).and_then(|mut stream| {
        stream.set_read_timeout(Some(TIMEOUT))?;
        stream.write_all(input)?;
        let _ = stream.shutdown(std::net::Shutdown::Write);
        stream.read_to_end(&mut heard)
    });
    (
        String::from_utf8(heard).unwrap(),
        result.err().map(|error| error.kind()),
    )
}

/// The same for 100 clients, who must all get the same.
fn hear_a_hundred_times(faults: &str) -> (String, Option<ErrorKind>) {
    let server = with(faults).start().unwrap();
    let heard = std::thread::scope(|scope| {
        let clients = Vec::from_iter((0..100).map(|_| scope.spawn(|| hear(&server, SAMPLE_INPUT))));
        BTreeSet::from_iter(clients.into_iter().map(|client| client.join().unwrap()))
    });
    assert_eq!(heard.len(), 1, "{faults}");
    heard.into_iter().next().unwrap()
}

#[test]
fn mild_faults_keep_the_games_lines_and_repeat_with_a_seed() {
    for (faults, long_lines) in [
        ("split", 0),
        ("split@0", 0),
        ("delay=5ms", 0),
        ("delay=5ms@0 pause=5ms@0", 0),
        ("chatter", 6),
        ("chatter@0", 1),
        ("chatter@2 split delay=1ms pause=1ms", 1),
    ] {
        let (heard, error) = hear_a_hundred_times(faults);
        let (chatter, game): (Vec<_>, Vec<_>) = heard
            .split_inclusive('\n')
            .partition(|it| it.starts_with('~'));
        assert_eq!((&*game.concat(), error), (SAMPLE_OUTPUT, None), "{faults}");
        assert_eq!(
            chatter
                .iter()
                .filter(|it| (4097..=8192).contains(&it.len()))
                .count(),
            long_lines
        );
        assert!(
            !chatter
                .concat()
                .contains(|c: char| c.is_numeric() || ":?".contains(c))
        );
    }
}

#[test]
fn hard_faults_end_the_dialogue_in_the_reply_that_was_named() {
    for (faults, prompts) in [
        ("cut@0", 0),
        ("cut@2", 2),
        ("cut@5", 5),
        ("stall@0", 0),
        ("stall@3 split", 3),
    ] {
        let (heard, error) = hear_a_hundred_times(faults);
        assert!(
            SAMPLE_OUTPUT.starts_with(&heard) && heard.ends_with(char::is_alphabetic),
            "{heard}"
        );
        let whole = heard
            .lines()
            .filter(|line| line.ends_with([':', '?']))
            .count();
        assert_eq!((whole, error), (prompts, None), "{faults}");
    }
    for (faults, lines) in [("reset@0", 0), ("reset@2 delay=1ms split", 5)] {
        let server = with(faults).start().unwrap();
        for _ in 0..100 {
            let (heard, error) = hear(&server, if lines == 0 { b"" } else { b"high\nhigh\n" });
            let expected: String = SAMPLE_OUTPUT.split_inclusive('\n').take(lines).collect();
            assert_eq!((heard, error), (expected, Some(ErrorKind::ConnectionReset)));
        }
    }
}

#[test]
fn a_cut_is_a_clean_close_even_with_input_unread() {
    let server = with("cut@1").start().unwrap();
    for _ in 0..20 {
        assert_eq!(hear(&server, &b"high\n".repeat(20_000)).1, None);
    }
}

#[tokio::test]
async fn the_client_plays_through_mild_faults_and_reports_the_others() {
    assert_still_serves(with("split chatter delay=1ms").start().unwrap().addr()).await;
    for (fault, kind) in [
        ("stall@1", ErrorKind::TimedOut),
        ("cut@1", ErrorKind::UnexpectedEof),
        ("reset@1", ErrorKind::ConnectionReset),
    ] {
        let server = with(fault).fault_connections(1).start().unwrap();
        let (mut client, _) = Client::connect(server.addr()).await.unwrap();
        client.set_deadline(if kind == ErrorKind::TimedOut {
            Duration::from_millis(100)
        } else {
            TIMEOUT
        });
        assert_eq!(client.send("high").await.unwrap_err().kind(), kind);
        if kind == ErrorKind::TimedOut {
            let is_stall = |event: &guessd::Event| event.kind == EventKind::Stall;
            eventually(|| server.events().iter().any(is_stall));
        }
        assert_still_serves(server.addr()).await;
    }
}

#[tokio::test]
async fn a_delayed_or_stalled_connection_holds_up_nobody_and_obeys_shutdown() {
    for fault in ["delay=1h", "stall"] {
        let (sender, departures) = std::sync::mpsc::channel();
        let server = with(fault).fault_connections(1).on_event(move |event| {
            if let (1, EventKind::Disconnect { reason }) = (event.session, &event.kind) {
                sender.send(*reason).unwrap();
            }
        });
        let server = server.start().unwrap();
        let mut victim = socket(server.addr());
        victim.write_all(&b"high\n".repeat(1000)).unwrap();
        assert_still_serves(server.addr()).await;
        let is_played = |event: &guessd::Event| {
            event.session == 1 && matches!(event.kind, EventKind::Line { .. })
        };
        assert!(!server.events().iter().any(is_played));
        server.stop();
        assert_eq!(departures.try_recv(), Ok(Departure::Shutdown));
        assert!(
            std::io::read_to_string(victim)
                .unwrap()
                .contains("\r\nGoodbye [shutdown]")
        );
    }
}
