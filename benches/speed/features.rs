//! Each feature through its socket, with every turn logged.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::time::Instant;

use crate::compare;
use crate::crowds::all_play;
use crate::load::{Load, Talk};
use crate::server::Server;

const WHOLE_RANGE: &str = "/range -9223372036854775808 9223372036854775807\n";
const BET: Talk = Talk::InTurn(&["yes\n", "1\n", "50\n"]);

fn row(name: &str, [small, large]: [f64; 2]) {
    println!("  {name:<34}{small:>11.2}{large:>11.2}");
}

pub(crate) fn games() {
    println!("\ngames: CPU us for the lines shown, pipelined; on 1 to 100, and on all of i64");
    let server = Server::guessd("");
    for (name, setup, lines) in [
        ("classic: correct, yes", "", "correct\nyes\n"),
        ("numeric: 1, yes", "/play numeric\n", "1\nyes\n"),
        ("random: /auto, yes", "", "/auto\nyes\n"),
        ("bisect: /auto, yes", "/strategy bisect\n", "/auto\nyes\n"),
        (
            "safe-random: /auto, yes",
            "/strategy safe-random\n",
            "/auto\nyes\n",
        ),
        ("three lies: /auto, yes", "/lies 3\n", "/auto\nyes\n"),
        (
            "three lies: high, /undo",
            "/lies 3\nlow\nhigh\nlow\n",
            "high\n/undo\n",
        ),
        (
            "seek: one guess",
            "/opponent adaptive\n/play seek\n",
            "50\n",
        ),
        ("casino: yes, one guess", "/play casino\n", "yes\n50\n"),
        ("/help", "", "/help\n"),
    ] {
        let cost = |range| {
            let mut load = Load::after(
                &server,
                Talk::Lines(lines, 16),
                vec![format!("{range}{setup}"); 20],
            );
            load.cpu_per_line(&server, 0.5) * lines.lines().count() as f64
        };
        row(name, ["", WHOLE_RANGE].map(cost));
    }
}

pub(crate) fn players() {
    println!(
        "\nplayers: CPU us for 10 who play, among 10 and among 10,000 who have bet and are online"
    );
    let rooms = [10, 10_000].map(|students| {
        let server = Server::guessd("");
        let logins = server.enrol(students);
        let bet = |login| format!("{login}/play casino\nyes\n1\n50\n");
        (
            Load::after(&server, Talk::Honest, logins.iter().map(bet)),
            server,
            logins,
        )
    });
    for (name, setup, lines) in [
        ("/who", "", "/who\n"),
        ("/scores", "", "/scores\n"),
        (
            "a turn and its /undo",
            "/strategy bisect\n",
            "high\n/undo\n",
        ),
        ("a stored round", "", "correct\nyes\n"),
        ("a bet", "/play casino\n", "yes\n1\n50\n"),
    ] {
        let cost = |(_, server, logins): &(_, Server, Vec<String>)| {
            let setups = logins[..10].iter().map(|login| format!("{login}{setup}"));
            Load::after(server, Talk::Lines(lines, 8), setups).cpu_per_line(server, 0.5)
                * lines.lines().count() as f64
        };
        row(name, rooms.each_ref().map(cost));
    }
    row(
        "a perfect exam",
        rooms
            .each_ref()
            .map(|(_, server, logins)| all_play(server, &logins[..10], "/exam").cpu_micros / 10.0),
    );
}

/// The p99 round trip, in microseconds, of one honest guest while `others` run.
fn guest_p99(server: &Server, others: Option<&mut Load>) -> f64 {
    let mut guest = Load::new(server, Talk::Honest, 1);
    std::thread::scope(|scope| {
        scope.spawn(|| others.map(|others| others.run(1.0)));
        guest.run(1.0).p99()
    })
}

pub(crate) fn bets() {
    let server = Server::guessd("");
    let logins = server.enrol(200);
    let bettors = |talk, count| {
        Load::after(
            &server,
            talk,
            logins[..count]
                .iter()
                .map(|login| format!("{login}/play casino\n")),
        )
    };
    let ahead = Talk::Lines("yes\n1\n50\n", 20);
    // One player has one request out at a time, so each of their bets has a commit to itself.
    let mut loads = [
        ("one player", bettors(ahead, 1)),
        ("200 players", bettors(ahead, 200)),
        ("one player, in lockstep", bettors(BET, 1)),
        ("200 players, in lockstep", bettors(BET, 200)),
    ];
    compare("bets: durable bets a second", &mut loads, (5, 1), |load| {
        let run = load.run(1.0);
        run.lines / 3.0 / run.seconds
    });
    let mut others = [
        (
            "guests",
            Some(Load::after(
                &server,
                Talk::InTurn(&["yes\n", "50\n"]),
                ["/play casino\n"; 200],
            )),
        ),
        ("200 who bet", Some(bettors(BET, 200))),
        ("nobody", None),
    ];
    compare(
        "a guest's p99 beside 200 others in the casino, us",
        &mut others,
        (3, 1),
        |others| guest_p99(&server, others.as_mut()),
    );
}

pub(crate) fn flood() {
    let server = Server::guessd("");
    let flooders =
        |lines, setup: &str| Some(Load::after(&server, Talk::Lines(lines, 500), [setup; 4]));
    let mut others = [
        ("nobody", None),
        ("4 who flood rounds", flooders("c\ny\n", "")),
        (
            "4 who flood /auto, 3 lies, i64",
            flooders("/auto\ny\n", &format!("{WHOLE_RANGE}/lies 3\n")),
        ),
    ];
    compare(
        "flood: an honest player's p99 beside others, us",
        &mut others,
        (3, 0),
        |others| {
            server.empty_log();
            guest_p99(&server, others.as_mut())
        },
    );
}

/// Asks for the board's parts once a second, as a browser would, until the server goes.
fn watch(server: &Server) {
    let log = std::fs::read_to_string(server.folder().join("log")).unwrap();
    let link = log
        .lines()
        .find_map(|line| line.strip_prefix("board on http://"))
        .unwrap();
    let (address, path) = link.split_at(link.find('/').unwrap());
    let address = address.to_owned();
    let get = move |path: &str, cookie: &str| {
        let (mut stream, mut response) = (TcpStream::connect(&address).ok()?, String::new());
        write!(stream, "GET {path} HTTP/1.0\r\nCookie: {cookie}\r\n\r\n").ok()?;
        stream.read_to_string(&mut response).ok().map(|_| response)
    };
    let welcome = get(path, "").unwrap();
    let cookie = welcome
        .split("set-cookie: ")
        .nth(1)
        .unwrap()
        .split(';')
        .next()
        .unwrap()
        .to_owned();
    assert!(get("/parts", &cookie).unwrap().contains("row-1"));
    std::thread::spawn(move || {
        while get("/parts", &cookie).is_some() {
            std::thread::sleep(std::time::Duration::from_secs(1));
        }
    });
}

pub(crate) fn board() {
    for (title, talk, clients) in [
        (
            "board and JSON log, 1,000 students: CPU us a line in lockstep",
            Talk::Honest,
            1000,
        ),
        ("the same, pipelined", Talk::Lines("correct\nyes\n", 32), 50),
    ] {
        let mut servers = [
            ("default", ""),
            ("board open", "--web 127.0.0.1:0"),
            ("JSON log", "--log-format json"),
        ]
        .map(|(name, flags)| {
            let server = Server::guessd(flags);
            server.enrol(1000);
            if name == "board open" {
                watch(&server);
            }
            (name, (Load::new(&server, talk, clients), server))
        });
        // Each run spans one update of the board.
        compare(title, &mut servers, (11, 1), |(load, server)| {
            load.cpu_per_line(server, 1.0)
        });
    }
}

pub(crate) fn soak() {
    println!(
        "\nsoak: resident MB each minute, as guests, bettors and flooders come and go with the board open"
    );
    let server = Server::guessd("--web 127.0.0.1:0");
    let logins: Vec<_> = server
        .enrol(200)
        .iter()
        .map(|login| format!("{login}/play casino\n"))
        .collect();
    watch(&server);
    let start = Instant::now();
    for minute in 1..=10 {
        while start.elapsed().as_secs() < minute * 60 {
            Load::new(&server, Talk::Honest, 1000).run(1.0);
            Load::after(&server, BET, &logins).run(1.0);
            Load::new(&server, Talk::Lines("/auto\nyes\n", 100), 20).run(1.0);
            server.empty_log();
        }
        println!("  {minute:>2}{:>8.1}", server.resident_bytes() / 1e6);
    }
}
