//! A player on a WebSocket, beside one on plain TCP.

use std::io::{Read, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use crate::compare;
use crate::load::{Client, Load, Talk};
use crate::server::Server;
use crate::wire::{self, Wire};

const FLOODS: usize = 1000;
const LINES_AHEAD: Talk = Talk::Lines("correct\r\nyes\r\n", 32);
const FLOOD: Talk = Talk::Lines("correct\r\nyes\r\n", 512);

pub(crate) fn all() {
    cpu_per_line(
        "browsers: 1,000 in lockstep; CPU us a line",
        Talk::Honest,
        1000,
    );
    cpu_per_line(
        "browsers: 50 with 64 lines in flight; CPU us a line",
        LINES_AHEAD,
        50,
    );
    idle();
    for (kind, wire) in wires() {
        let server = Server::with_browsers();
        let mut floods = Load::over(wire, &server, FLOOD, FLOODS);
        beside(&server, kind, |is_done| {
            while !is_done.load(Ordering::Relaxed) {
                floods.run(2.0);
                server.empty_log();
            }
        });
    }
    let server = Server::with_browsers();
    beside(&server, "ping", |is_done| {
        flood_with_pings(&server, is_done)
    });
}

fn wires() -> [(&'static str, Wire); 2] {
    [("TCP", Wire::Tcp), ("WebSocket", Wire::WebSocket)]
}

fn cpu_per_line(title: &str, talk: Talk, clients: usize) {
    let server = Server::with_browsers();
    let mut loads = wires().map(|(name, wire)| (name, Load::over(wire, &server, talk, clients)));
    compare(title, &mut loads, (31, 1), |load| {
        load.cpu_per_line(&server, 0.2)
    });
}

fn idle() {
    let title = "browsers: 10,000 idle; resident bytes a connection";
    compare(title, &mut wires(), (1, 1), |&mut wire| {
        let server = Server::with_browsers();
        let empty = server.resident_bytes();
        let mut clients = Vec::new();
        for _ in 0..10_000 {
            let mut client = Client::connect(wire, &server, Talk::Honest, "");
            client.exchange();
            clients.push(client);
        }
        (server.resident_bytes() - empty) / clients.len() as f64
    });
}

/// `flood` must go on until its flag is set.
fn beside(server: &Server, kind: &str, flood: impl FnOnce(&AtomicBool) + Send) {
    let title =
        format!("browsers: an honest player beside 1,000 {kind} floods; mean round trip, us");
    let mut honest = wires().map(|(name, wire)| (name, Load::over(wire, server, Talk::Honest, 1)));
    let is_done = AtomicBool::new(false);
    std::thread::scope(|scope| {
        scope.spawn(|| flood(&is_done));
        std::thread::sleep(Duration::from_secs(1));
        compare(&title, &mut honest, (9, 1), |load| {
            let run = load.run(0.4);
            run.seconds * 1e6 / run.lines
        });
        is_done.store(true, Ordering::Relaxed);
    });
}

/// A ping never reaches the connection's loop, so only the socket underneath can hold these back.
fn flood_with_pings(server: &Server, is_done: &AtomicBool) {
    let pings = wire::PING.repeat(1000);
    let mut streams: Vec<_> = (0..FLOODS)
        .map(|_| Wire::WebSocket.connect(server))
        .collect();
    let mut sent = vec![0; FLOODS];
    for stream in &streams {
        stream.set_nonblocking(true).unwrap();
    }
    while !is_done.load(Ordering::Relaxed) {
        for (stream, sent) in streams.iter_mut().zip(&mut sent) {
            // A write may stop in the middle of a ping, so the next one goes on from there.
            *sent += stream
                .write(&pings[*sent % wire::PING.len()..])
                .unwrap_or(0);
            let _ = stream.read(&mut [0; 16 * 1024]);
        }
        std::thread::sleep(Duration::from_millis(200));
    }
}
