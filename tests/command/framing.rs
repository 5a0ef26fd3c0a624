//! The exam over real sockets, with the ways in which real programs read.

use std::io::{Read, Write};
use std::net::{Shutdown, SocketAddr, TcpListener, TcpStream};
use std::time::{Duration, Instant};

use guessd::{Client, Server};

use crate::board::Web;
use crate::student::Program;
use crate::support::*;

const READERS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/readers");

/// A proxy for one connection, which holds everything for 100 ms each way.
fn slow_link(server: SocketAddr) -> SocketAddr {
    let relay = |mut from: TcpStream, mut to: TcpStream| {
        let (sender, pieces) = std::sync::mpsc::channel();
        std::thread::spawn(move || {
            let mut buffer = [0; 8192];
            while let Ok(count @ 1..) = from.read(&mut buffer) {
                let _ = sender.send((
                    Instant::now() + Duration::from_millis(100),
                    buffer[..count].to_vec(),
                ));
            }
        });
        std::thread::spawn(move || {
            for (due, piece) in pieces {
                std::thread::sleep(due.saturating_duration_since(Instant::now()));
                let _ = to.write_all(&piece);
            }
            to.shutdown(Shutdown::Write)
        });
    };
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    std::thread::spawn(move || {
        let (client, server) = (listener.accept().unwrap().0, socket(server));
        client.set_nodelay(true).unwrap();
        relay(client.try_clone().unwrap(), server.try_clone().unwrap());
        relay(server, client);
    });
    address
}

/// Enrols a student, and returns what their program printed.
fn sit(server: &Guessd, address: SocketAddr, code: &str, way: &str) -> String {
    let (port, python, java) = (
        address.port().to_string(),
        format!("{READERS}/reader.py"),
        format!("{READERS}/Reader.java"),
    );
    let mut program = match way {
        "fgets" => server.folder.program("./reader", &[&port, code]),
        "java" => server.folder.program("java", &[&java, &port, code]),
        _ => server
            .folder
            .program("python3", &[&python, &port, code, way]),
    };
    outputs(&mut program, "").1
}

#[test]
#[ignore = "needs python3, java and cc"]
fn sound_readers_score_ten_nearby_and_over_a_slow_link() {
    let server = &Guessd::serve(&[]);
    let code = &server.folder.import("Ada\n").unwrap()[0]["code"];
    run(
        &mut server
            .folder
            .program("cc", &[&format!("{READERS}/reader.c"), "-o", "reader"]),
        "",
    )
    .unwrap();
    std::thread::scope(|scope| {
        for way in ["file", "small-reads", "eager", "fgets", "java"] {
            for address in [server.addr, slow_link(server.addr)] {
                scope.spawn(move || {
                    let screen = sit(server, address, code, way);
                    assert!(screen.contains("Exam score: 10 of 10."), "{way}:\n{screen}");
                });
            }
        }
    });
}

#[test]
#[ignore = "needs python3"]
fn fragile_readers_keep_their_logics_points_and_are_told_of_framing() {
    let mut server = Guessd::serve(&["--web", "127.0.0.1:0"]);
    let (web, server) = (Web::of(&mut server), &server);
    let students = server
        .folder
        .import("one-read\ncrash\nnewline\ncolon\nsleep\nsilence\n")
        .unwrap();
    for student in &students {
        let screen = sit(server, server.addr, &student["code"], &student["name"]);
        assert!(screen.contains("framing"), "{screen}");
    }
    eventually(|| server.events("disconnect").len() == students.len());
    for row in server.folder.gradebook() {
        assert!(
            (6..=9).contains(&row["exam_best"].parse().unwrap()),
            "{row:?}"
        );
        assert!(row["latest_mistake"].starts_with("framing"), "{row:?}");
    }
    assert_eq!(
        web.text("/", &web.cookie())
            .matches("framing, with")
            .count(),
        students.len()
    );
}

#[tokio::test]
async fn three_hundred_who_sit_at_once_all_score_ten() {
    let server = Server::start().unwrap();
    let sit = async |number| {
        let (mut client, _) = Client::connect(server.addr()).await.unwrap();
        register(&mut client, &format!("P{number}")).await;
        Program::Right.sit(&mut client).await.score
    };
    assert_eq!(
        futures::future::join_all((0..300).map(sit)).await,
        [10; 300]
    );
}

#[test]
fn the_line_that_lost_a_round_is_in_the_history_as_text() {
    let server = Guessd::serve(&[]);
    exchange_text(
        server.addr,
        "/name Ada\n/exam\n50.0\n99999999999999999999\n\u{202e}\u{7}<b>\n",
    );
    let history = server.folder.run(&["history", "Ada"], "").unwrap();
    for line in [
        r#""50.0""#,
        r#""99999999999999999999""#,
        r#""\u{202e}\u{7}<b>""#,
    ] {
        assert!(
            history.contains(&format!("{line}  <- could not be used")),
            "{history}"
        );
    }
}

#[test]
fn a_program_that_hangs_for_want_of_a_newline_is_told_so_and_recorded_so() {
    let server = Guessd::serve(&[]);
    let code = &server.folder.import("Ada\n").unwrap()[0]["code"];
    let lines = format!("/login {code}\n/exam\nlow");
    drop(crate::tables::Seated::after(server.addr, &lines, "newline"));
    eventually(|| server.events("disconnect").len() == 1);
    let history = server.folder.run(&["history", "Ada"], "").unwrap();
    assert!(history.contains("likely mistake: no newline") && !history.contains("left the exam"));
    assert_eq!(server.folder.gradebook()[0]["latest_mistake"], "no newline");
}
