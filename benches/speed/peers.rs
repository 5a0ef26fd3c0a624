//! guessd beside Redis, memcached and the two baselines, on the same wire.

use crate::compare;
use crate::load::{Client, Load, Talk};
use crate::server::Server;
use crate::wire::Wire;

const DEPTH: usize = 64;
const FLOOD_DEPTH: usize = 1024;
const REDIS: &str = "redis-server --bind 127.0.0.1 --port PORT --maxclients 19000 --save ''";
const MEMCACHED: &str = "memcached -u nobody -l 127.0.0.1 -p PORT -U 0 -t 1 -c 19000";

/// How to start a server, and what to say to it.
type Peer = (&'static str, Talk);

fn peers(depth: usize) -> Vec<(&'static str, Peer)> {
    let game = if depth == 1 {
        Talk::Honest
    } else {
        Talk::Lines("correct\r\nyes\r\n", depth / 2)
    };
    let mut peers = vec![
        (
            "floor",
            ("\"$BENCH\" --floor PORT", Talk::Lines("high\r\n", depth)),
        ),
        (
            "memcached",
            (MEMCACHED, Talk::Counter("incr turns 1\r\n", depth)),
        ),
        ("Redis", (REDIS, Talk::Counter("INCR turns\r\n", depth))),
        ("textbook", ("\"$BENCH\" --textbook PORT", game)),
        (
            "guessd, logged",
            ("\"$GUESSD\" serve --listen 127.0.0.1:PORT", game),
        ),
        (
            "guessd, quiet",
            (
                "RUST_LOG=warn \"$GUESSD\" serve --listen 127.0.0.1:PORT",
                game,
            ),
        ),
    ];
    peers.retain(|(name, (command, _))| {
        Server::start(command)
            .or_else(|| {
                println!("{name} did not start, and is left out");
                None
            })
            .is_some()
    });
    peers
}

fn against_peers<T>(
    title: &str,
    subjects: &mut [(&str, T)],
    rounds: usize,
    measure: impl Fn(&mut T) -> f64,
) {
    let bases = subjects
        .iter()
        .filter(|(name, _)| !name.starts_with("guessd"))
        .count();
    compare(title, subjects, (rounds, bases), measure);
}

fn cpu_per_line(title: &str, clients: usize, depth: usize) {
    let start = |(name, (command, talk))| {
        let server = Server::start(command).unwrap();
        (name, (Load::new(&server, talk, clients), server))
    };
    let mut running: Vec<_> = peers(depth).into_iter().map(start).collect();
    against_peers(title, &mut running, 31, |(load, server)| {
        load.cpu_per_line(server, 0.2)
    });
}

fn on_fresh_servers(title: &str, rounds: usize, measure: fn(&Server, Talk) -> f64) {
    against_peers(title, &mut peers(1), rounds, |&mut (command, talk)| {
        measure(&Server::start(command).unwrap(), talk)
    });
}

fn answer_once(server: &Server, talk: Talk) -> Client {
    let mut client = Client::connect(Wire::Tcp, server, talk, "");
    client.exchange();
    client
}

pub(crate) fn lockstep() {
    cpu_per_line(
        "lockstep: 1,000 clients, one line in flight; CPU us a line",
        1000,
        1,
    );
}

pub(crate) fn pipelined() {
    cpu_per_line(
        "pipelined: 50 clients, 64 lines in flight; CPU us a line",
        50,
        DEPTH,
    );
}

pub(crate) fn beside() {
    on_fresh_servers(
        "beside: an honest client beside 1,000 floods; mean round trip, us",
        1,
        |server, talk| {
            let flood = match talk {
                Talk::Honest => Talk::Lines("correct\r\nyes\r\n", FLOOD_DEPTH / 2),
                Talk::Lines(line, _) => Talk::Lines(line, FLOOD_DEPTH),
                Talk::Counter(line, _) => Talk::Counter(line, FLOOD_DEPTH),
                other => other,
            };
            let (mut floods, mut honest) =
                (Load::new(server, flood, 1000), Load::new(server, talk, 1));
            std::thread::scope(|scope| {
                scope.spawn(|| floods.run(4.0));
                std::thread::sleep(std::time::Duration::from_secs(1));
                let before = server.cpu_micros();
                let run = honest.run(2.0);
                let busy = (server.cpu_micros() - before) / 1e4 / run.seconds;
                println!("  (the server used {busy:.0}% of its core)");
                run.seconds * 1e6 / run.lines
            })
        },
    );
}

pub(crate) fn idle() {
    on_fresh_servers(
        "idle: 10,000 clients; resident bytes a connection",
        1,
        |server, talk| {
            let empty = server.resident_bytes();
            let clients: Vec<_> = (0..10_000).map(|_| answer_once(server, talk)).collect();
            (server.resident_bytes() - empty).max(1.0) / clients.len() as f64
        },
    );
    let server = Server::guessd("");
    let (empty, talk) = (
        server.resident_bytes(),
        Talk::Lines("correct\r\nyes\r\n", DEPTH),
    );
    let clients: Vec<_> = (0..10_000).map(|_| answer_once(&server, talk)).collect();
    let bytes = (server.resident_bytes() - empty) / clients.len() as f64;
    println!("  {:<34}{bytes:>11.2}", "guessd, after sending ahead");
}

pub(crate) fn crowd() {
    on_fresh_servers(
        "crowd: 10,000 clients in lockstep; p99 round trip, ms",
        3,
        |server, talk| Load::new(server, talk, 10_000).run(2.0).p99() / 1e3,
    );
}

pub(crate) fn churn() {
    on_fresh_servers(
        "churn: connect, answer once, leave; CPU us a connection",
        15,
        |server, talk| {
            let before = server.cpu_micros();
            (0..1000).for_each(|_| drop(answer_once(server, talk)));
            (server.cpu_micros() - before) / 1000.0
        },
    );
}
