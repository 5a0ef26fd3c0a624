//! `guessd bot`, against a good server and against bad ones.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;

use serde_json::Value;

use crate::support::*;

#[test]
fn the_report_agrees_with_the_servers_log() {
    let server = Guessd::serve(&["--game", "seek", "--lies", "1"]);
    let args = [
        "bot",
        &server.addr.to_string(),
        "--players",
        "20",
        "--rounds",
        "5",
        "--cheaters",
        "3",
        "--json",
    ];
    let report: Value = serde_json::from_str(&server.folder.run(&args, "").unwrap()).unwrap();
    assert_eq!(
        [
            &report["rounds"],
            &report["cheats_made"],
            &report["cheats_caught"]
        ],
        [100, 15, 15]
    );
    eventually(|| server.events("disconnect").len() == 20);
    assert_eq!(report["turns"], server.events("turn").len());
    assert_eq!(server.events("cheat").len(), 15);
}

#[test]
fn a_server_that_misbehaves_fails_the_run() {
    let opening = "Player is thinking of a number between 1 and 1.\nComputer guesses: 1\n\
                   Player responds, this is (high, low, correct):\n";
    for (cheaters, greeting, reply, fault) in [
        (
            "1",
            opening,
            "Computer says: Good game, Dave!\nPlay again?\n",
            "missed a cheat",
        ),
        (
            "0",
            opening,
            "Computer says: That cannot be right.\nPlay again?\n",
            "accused an honest player",
        ),
        ("0", &opening.replace(": 1", ": 2"), "", "ruled out"),
        (
            "0",
            opening,
            "Goodbye [shutdown]: Bye.\n",
            "goodbye [shutdown]",
        ),
    ] {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = listener.local_addr().unwrap().to_string();
        std::thread::scope(|scope| {
            scope.spawn(|| {
                let (mut stream, _) = listener.accept().unwrap();
                stream.write_all(greeting.as_bytes()).unwrap();
                BufReader::new(&stream).lines().next();
                stream.write_all(reply.as_bytes()).unwrap();
            });
            let args = [
                "bot",
                &address,
                "--players",
                "1",
                "--rounds",
                "1",
                "--cheaters",
                cheaters,
            ];
            let output = Folder::new()
                .program(GUESSD, &args)
                .current_dir("/")
                .output()
                .unwrap();
            assert!(
                !output.status.success()
                    && String::from_utf8(output.stdout).unwrap().contains(fault),
                "{fault}"
            );
        });
    }
}

#[test]
#[ignore = "needs python3"]
fn lines_that_the_bot_does_not_know_are_skipped() {
    let source = include_str!("../servers/threads.py")
        .replace(
            "client.send(PROMPT)",
            "client.send('Hm.'); client.send(PROMPT)",
        )
        .replace(
            "client.send(\"Thanks",
            "client.send('Oh.'); client.send(\"Thanks",
        )
        .replace(
            "listener.listen(5)",
            "listener.listen(); print('listening on %s:%d' % listener.getsockname())",
        );
    let folder = Folder::new();
    let mut python = folder.program("python3", &["-u", "-c", &source, "0"]);
    let server = Guessd::start(&mut python, &folder);
    let address = server.addr.to_string();
    let bot = [
        "bot",
        &address,
        "--players",
        "2",
        "--rounds",
        "2",
        "--cheaters",
        "1",
        "--json",
    ];
    let report: Value = serde_json::from_str(&folder.run(&bot, "").unwrap()).unwrap();
    assert_eq!([&report["rounds"], &report["cheats_caught"]], [4, 2]);
}
