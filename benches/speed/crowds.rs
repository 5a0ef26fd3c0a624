//! Whole games by many players at once: exams, races and duels.

use std::time::{Duration, Instant};

use futures::future::join_all;
use guessd::{Answer, Client, Prompt, Range};

use crate::load::{Load, Talk};
use crate::server::Server;

/// What some players did, and what it cost the server.
#[derive(Default)]
pub(crate) struct Played {
    pub(crate) cpu_micros: f64,
    seconds: f64,
    lines: f64,
    bytes: f64,
    /// Each player's last line before `Play again?`.
    endings: Vec<String>,
}

/// Plays both sides of the game well, from the reply to `opening` to `Play again?`.
async fn play(client: &mut Client, opening: &str) -> (usize, usize, String) {
    let (mut line, mut open, mut secret, mut lines, mut bytes) =
        (opening.to_owned(), Range::default(), 0, 0, 0);
    loop {
        let mut reply = client.send(&line).await.unwrap();
        (lines, bytes) = (lines + 1, bytes + reply.lines.concat().len());
        if reply.prompt == Some(Prompt::PlayAgain) {
            return (lines, bytes, reply.lines.pop().unwrap());
        }
        open = reply
            .range()
            .or_else(|| open.narrowed(open.midpoint(), reply.answer()?))
            .unwrap_or(open);
        secret = reply
            .after("Your number is ")
            .map_or(secret, |it| it.trim_end_matches('.').parse().unwrap());
        line = reply.guess().map_or(open.midpoint().to_string(), |it| {
            Answer::truthful(it, secret).to_string()
        });
    }
}

/// One player for each of `setups`. They all send `opening` at once.
#[tokio::main(flavor = "current_thread")]
pub(crate) async fn all_play(server: &Server, setups: &[String], opening: &str) -> Played {
    let mut clients = Vec::new();
    for setup in setups {
        let (mut client, _) = Client::connect(("127.0.0.1", server.port)).await.unwrap();
        client.set_deadline(Duration::from_secs(120));
        client.send(setup.trim()).await.unwrap();
        clients.push(client);
    }
    let (before, start) = (server.cpu_micros(), Instant::now());
    let games = join_all(clients.iter_mut().map(|client| play(client, opening))).await;
    let (cpu_micros, seconds) = (server.cpu_micros() - before, start.elapsed().as_secs_f64());
    let mut played = Played {
        cpu_micros,
        seconds,
        ..Played::default()
    };
    for (lines, bytes, ending) in games {
        (played.lines, played.bytes) = (played.lines + lines as f64, played.bytes + bytes as f64);
        played.endings.push(ending);
    }
    played
}

impl Played {
    fn count(&self, ending: &str) -> usize {
        self.endings.iter().filter(|it| it.contains(ending)).count()
    }
}

pub(crate) fn tables() {
    println!("\nrace: CPU us and bytes of output for each racer, and CPU us a line");
    let server = Server::guessd("--race-countdown 1s");
    for racers in [30, 100, 1000] {
        let race = all_play(&server, &vec![String::new(); racers], "/play race");
        assert!((1..=racers).all(|place| race.count(&format!("place {place} of {racers}.")) == 1));
        let figures = [
            race.cpu_micros / racers as f64,
            race.bytes / racers as f64,
            race.cpu_micros / race.lines,
        ];
        println!(
            "  {racers:<34}{}",
            figures.map(|it| format!("{it:>11.1}")).concat()
        );
    }
    for players in [100, 10_000] {
        let (server, guests) = (
            Server::guessd("--max 1000000"),
            vec![String::new(); players],
        );
        let title = format!("duel: {players} players at once; CPU us a line");
        crate::compare(
            &title,
            &mut [("seek, alone", "/play seek"), ("duel", "/play duel")],
            (3, 1),
            |opening| {
                let played = all_play(&server, &guests, opening);
                let (won, lost, drawn) = (
                    played.count("won."),
                    played.count("lost."),
                    played.count("drawn."),
                );
                assert!(
                    won == lost
                        && [0, players].contains(&(won + lost + drawn))
                        && played.count("Nobody") == 0
                );
                played.cpu_micros / played.lines
            },
        );
    }
}

pub(crate) fn exams() {
    let server = Server::guessd("--log-file lab.log");
    let logins = server.enrol(3000);
    let seconds = |logins: &[String]| {
        let played = all_play(&server, logins, "/exam");
        assert_eq!(played.count("Exam score: 10 of 10."), logins.len());
        played.seconds
    };
    println!(
        "\nexams: 3,000 at once all score 10, in {:.1} s",
        seconds(&logins)
    );
    let flood =
        |lines, setups: &[String]| Some(Load::after(&server, Talk::Lines(lines, 256), setups));
    let guests = vec![String::new(); 1000];
    let mut others = [
        ("nobody", None),
        ("1,000 floods of rounds", flood("c\ny\n", &guests)),
        ("1,000 floods of /help", flood("/help\n", &guests)),
        (
            "200 floods of stored rounds",
            flood("c\ny\n", &logins[1..201]),
        ),
        (
            "1,000 storing in lockstep",
            Some(Load::after(
                &server,
                Talk::InTurn(&["c\n", "y\n"]),
                &logins[1..1001],
            )),
        ),
    ];
    crate::compare(
        "a sound program's exam beside others, seconds",
        &mut others,
        (3, 1),
        |others| {
            std::thread::scope(|scope| {
                scope.spawn(|| others.as_mut().map(|others| others.run(4.0)));
                seconds(&logins[..1])
            })
        },
    );
}
