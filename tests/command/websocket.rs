//! The players' port, without a browser: its WebSocket is one more connection to the same server.

use std::io::{ErrorKind, Read, Write};
use std::net::{SocketAddr, TcpStream};

use nix::sys::signal::Signal;
use tungstenite::protocol::frame::coding::CloseCode;
use tungstenite::{Error, Message, WebSocket};

use crate::support::*;
use crate::tables::Seated;

pub(crate) const READY_LINE: &str = "browser play on ";

/// Returns the server, and the address of its port for browsers.
fn serve(args: &[&str]) -> (Guessd, SocketAddr) {
    let mut server = Guessd::serve(&[&["--listen-http", "127.0.0.1:0"], args].concat());
    let port = address_in(&server.next_ready_line(READY_LINE));
    (server, port)
}

fn address_in(url: &str) -> SocketAddr {
    let address = url.trim_start_matches("http://").trim_end_matches('/');
    address.parse().unwrap()
}

struct Player(WebSocket<TcpStream>);

impl Player {
    fn connect(port: SocketAddr) -> Self {
        let (socket, _) = tungstenite::client(format!("ws://{port}/play"), socket(port)).unwrap();
        Self(socket)
    }

    fn send(&mut self, text: &str) -> &mut Self {
        self.0.send(Message::text(text)).unwrap();
        self
    }

    fn read_until(&mut self, part: &str) -> String {
        let mut heard = String::new();
        while !heard.contains(part) {
            heard += self.0.read().expect(&heard).to_text().unwrap();
        }
        heard
    }

    /// Joins the messages up to the WebSocket's close.
    fn read_to_end(&mut self) -> String {
        let mut heard = Vec::new();
        loop {
            match self.0.read().unwrap() {
                Message::Close(_) => return String::from_utf8(heard).unwrap(),
                message => heard.extend(message.into_data()),
            }
        }
    }
}

/// Sends a request with these headers, and returns the response's first line.
fn status_of(port: SocketAddr, path: &str, headers: &str) -> String {
    let request = format!(
        "GET {path} HTTP/1.1\r\n{headers}\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n\
         Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n"
    );
    Seated::after(port, &request, "").read_until("\n")
}

#[test]
fn the_messages_joined_are_the_bytes_of_the_tcp_dialogue_wherever_they_are_cut() {
    let input = "high\r\nhéh\n/lies 2\n/auto\ny\n/play seek\n/help\n/quit\n";
    for faults in [&[][..], &["--fault", "split@2,chatter@3"]] {
        let (server, port) = serve(&[&["--seed", SAMPLE_SEED], faults].concat());
        let over_tcp = exchange_text(server.addr, input);
        assert!(over_tcp.ends_with("Thanks for playing!\r\n"));
        for size in [1, 7, input.len()] {
            let mut player = Player::connect(port);
            for piece in input.as_bytes().chunks(size) {
                player.0.send(Message::binary(piece.to_vec())).unwrap();
            }
            assert_eq!(player.read_to_end(), over_tcp);
        }
    }
}

#[test]
fn a_browser_has_the_same_logins_and_log_and_gets_the_goodbye() {
    let (mut server, port) = serve(&[]);
    let code = server.folder.import("Ada\n").unwrap()[0]["code"].clone();
    let mut ada = Player::connect(port);
    ada.send(&format!("/login {code}\nhigh\n/stats\n"))
        .read_until("This round");
    let own_address = ada.0.get_ref().local_addr().unwrap().to_string();

    assert!(server.stop(Signal::SIGTERM).success());
    assert!(ada.read_to_end().contains("Goodbye [shutdown]"));
    assert_eq!(server.events("connect")[0]["peer"], own_address);
    assert_eq!(server.events("disconnect")[0]["reason"], "shutdown");
    assert_eq!(server.folder.gradebook()[0]["rounds"], "1");
}

#[test]
fn browsers_and_tcp_clients_share_one_limit() {
    let (server, port) = serve(&["--max-connections", "1"]);
    let mut first = Player::connect(port);
    first.read_until("correct):");
    assert!(exchange_text(server.addr, "").starts_with("Goodbye [full]"));
    assert!(
        Player::connect(port)
            .read_to_end()
            .starts_with("Goodbye [full]")
    );

    first.0.close(None).unwrap();
    while first.0.read().is_ok() {}
    eventually(|| server.events("disconnect").len() == 1);
    assert_eq!(server.events("disconnect")[0]["reason"], "eof");
    Player::connect(port).read_until("correct):");
}

#[test]
fn a_page_on_another_site_is_refused_even_under_a_name_that_leads_here() {
    let (_server, port) = serve(&["--advertise", "lab.example"]);
    for (host, origin, status) in [
        ("10.0.0.5:8081", "http://10.0.0.5:8081", "101"),
        ("[::1]:8081", "http://[::1]:8081", "101"),
        ("Lab.Example", "https://lab.example", "101"),
        ("desk.local:8081", "http://desk.local:8081", "101"),
        ("10.0.0.5:8081", "http://other.example", "403"),
        ("10.0.0.5:8081", "http://10.0.0.5:9000", "403"),
        ("10.0.0.5:8081", "null", "403"),
        ("other.example:8081", "http://other.example:8081", "403"),
    ] {
        let line = status_of(port, "/play", &format!("Host: {host}\r\nOrigin: {origin}"));
        assert!(line.contains(status), "{host} from {origin}: {line}");
    }
}

#[test]
fn the_port_has_the_page_and_nothing_of_the_board() {
    let (_server, port) = serve(&[]);
    assert!(status_of(port, "/", "Host: localhost").contains("200"));
    for path in [
        "/parts",
        "/projector",
        "/gradebook.csv",
        "/metrics",
        "/healthz",
    ] {
        assert!(status_of(port, path, "Host: localhost").contains("404"));
    }
}

#[tokio::test]
async fn unfinished_requests_keep_nobody_out_and_take_few_descriptors() {
    let folder = Folder::new();
    let args = ["--listen-http", "127.0.0.1:0", "--max-connections", "2"];
    let mut server = folder.serve_after("ulimit -n 400", &args);
    let port = address_in(&server.next_ready_line(READY_LINE));
    let unfinished: Vec<TcpStream> = (0..800).map(|_| socket(port)).collect();
    for mut stream in &unfinished {
        // The server may have closed this one already, to make room.
        let _ = stream.write_all(b"GET / HT");
    }
    let mut player = Player::connect(port);
    player.read_until("correct):");
    assert_still_serves(server.addr).await;
    assert!(server.events("accept-failed").is_empty());
}

#[test]
fn a_long_line_is_an_error_and_a_huge_message_closes_only_its_own_connection() {
    let (_server, port) = serve(&[]);
    let mut player = Player::connect(port);
    let long_line = format!("{}\n", "x".repeat(60_000));
    player.send(&long_line).read_until("Error [too-long]");

    // This is only the header of a message of a gigabyte.
    let header = [&[0x82, 0xff][..], &(1_u64 << 30).to_be_bytes(), &[0; 4]].concat();
    player.0.get_mut().write_all(&header).unwrap();
    let Ok(Message::Close(Some(close))) = player.0.read() else {
        panic!("the server gave no reason");
    };
    assert!(close.code == CloseCode::Policy && close.reason.contains("64 KiB"));
    Player::connect(port).read_until("correct):");
}

#[test]
fn a_browser_that_is_silent_or_never_reads_is_dropped() {
    let (server, port) = serve(&["--idle-timeout", "200ms"]);
    assert!(
        Player::connect(port)
            .read_to_end()
            .contains("Goodbye [idle]")
    );
    drop(server);

    let (server, port) = serve(&["--write-timeout", "200ms"]);
    let mut deaf = Player::connect(port);
    let lines = Message::text("/help\n".repeat(1000));
    while deaf.0.send(lines.clone()).is_ok() {}
    eventually(|| server.events("disconnect").len() == 1);
    assert_eq!(server.events("disconnect")[0]["reason"], "stalled");
}

#[cfg(target_os = "linux")]
#[test]
fn a_reset_works_in_both_directions() {
    let (_server, port) = serve(&["--fault", "reset@1"]);
    let mut player = Player::connect(port);
    player.read_until("correct):");
    player.send("high\n");
    let error = loop {
        if let Err(error) = player.0.read() {
            break error;
        }
    };
    assert!(matches!(error, Error::Io(cause) if cause.kind() == ErrorKind::ConnectionReset));

    let (server, port) = serve(&["--fault", "delay=1h"]);
    let player = Player::connect(port);
    eventually(|| server.events("connect").len() == 1);
    let stream = socket2::SockRef::from(player.0.get_ref());
    stream.set_linger(Some(std::time::Duration::ZERO)).unwrap();
    drop(player);
    eventually(|| server.events("disconnect").len() == 1);
}

#[test]
fn the_ready_line_of_the_page_comes_last() {
    let mut server = Guessd::serve(&["--listen-http", "127.0.0.1:0", "--web", "127.0.0.1:0"]);
    let web = crate::board::Web::of(&mut server);
    let url = server.next_ready_line(READY_LINE);
    assert!(web.text("/", &web.cookie()).contains(&url));

    let mut page = String::new();
    let mut stream = socket(address_in(&url));
    stream
        .write_all(b"GET / HTTP/1.1\r\nHost: localhost\r\n\r\n")
        .unwrap();
    stream.read_to_string(&mut page).unwrap();
    assert!(page.contains("default-src 'none'") && page.contains("<title>guessd"));
}
