//! Races and duels over real sockets.

use std::io::{BufRead, BufReader, Write};
use std::time::Duration;

use guessd::{Client, Game, Server};
use serde_json::{Value, json};

use crate::support::*;

/// A client that can send without waiting for a prompt.
pub(crate) struct Seated(pub(crate) BufReader<std::net::TcpStream>);

impl Seated {
    pub(crate) fn after(server: std::net::SocketAddr, lines: &str, sees: &str) -> Self {
        let mut client = Self(BufReader::new(socket(server)));
        client.0.get_mut().write_all(lines.as_bytes()).unwrap();
        client.read_until(sees);
        client
    }

    pub(crate) fn read_until(&mut self, part: &str) -> String {
        let mut heard = String::new();
        while !heard.contains(part) {
            assert!(
                self.0.read_line(&mut heard).unwrap() > 0,
                "no {part:?} in:\n{heard}"
            );
        }
        heard
    }
}

fn bots(server: &Guessd, args: &str) -> Value {
    let args = format!("bot {} --json {args}", server.addr);
    serde_json::from_str(
        &server
            .folder
            .run(&args.split(' ').collect::<Vec<_>>(), "")
            .unwrap(),
    )
    .unwrap()
}

#[test]
fn a_thousand_bots_race_at_one_table() {
    let server = Guessd::serve(&["--race-countdown", "5s"]);
    let report = bots(&server, "--game race --players 1000 --rounds 1");
    assert_eq!(report["results"], json!({"won": 1, "placed": 999}));
}

#[test]
fn bots_duel_and_the_cheaters_lose() {
    let server = Guessd::serve(&["--game", "duel"]);
    let report = bots(
        &server,
        "--game duel --players 400 --rounds 3 --cheaters 40",
    );
    let count = |result: &str| report["results"][result].as_u64().unwrap();
    assert_eq!(
        (count("won"), 2 * count("won") + count("drawn")),
        (count("lost"), 1200)
    );
    assert!(report["cheats_made"] == report["cheats_caught"] && report["cheats_made"] != 0);
    eventually(|| report["cheats_made"] == server.events("cheat").len());
}

#[tokio::test]
async fn waiting_is_not_idle_and_ends_at_the_table_timeout() {
    let builder = Server::builder()
        .game(Game::Race)
        .idle_timeout(Duration::from_millis(50));
    let server = builder
        .table_timeout(Duration::from_millis(300))
        .start()
        .unwrap();
    let (_, greeting) = Client::connect(server.addr()).await.unwrap();
    assert_eq!(greeting.lines.last().unwrap(), "Nobody came.");
}

#[test]
fn a_player_who_vanishes_or_floods_holds_nobody_up() {
    let server = Server::builder().game(Game::Duel).start().unwrap();
    let mut holder = Seated::after(server.addr(), "", "for company");
    drop(Seated::after(server.addr(), "", "Player guesses:"));
    holder.read_until("Duel result: won.");

    // More than is kept, so the rest stays with the kernel until its turn.
    let mut flooder = Seated::after(server.addr(), &"\n".repeat(5000), "for company");
    let _seeker = Seated::after(server.addr(), "50\n", "to answer");
    flooder.0.get_mut().write_all(b"/quit\n").unwrap();
    assert_eq!(
        flooder
            .read_until("Thanks")
            .matches("Computer guesses: 50")
            .count(),
        5001
    );
}

#[test]
fn a_name_chosen_while_waiting_forfeits_nothing() {
    let server = Guessd::serve(&["--game", "duel"]);
    let mut ada = Seated::after(server.addr, "/name Ada\n", "Welcome, Ada!");
    ada.read_until("for company");
    let mut seeker = Seated::after(server.addr, "", "Ada");
    seeker.0.get_mut().write_all(b"50\n").unwrap();
    assert!(
        !ada.read_until("Computer guesses: 50")
            .contains("Duel result")
    );
}

#[test]
fn a_student_has_one_seat_and_a_guest_sees_no_students_name() {
    let server = Guessd::serve(&["--race-countdown", "1h"]);
    let codes = server.folder.import("Lovelace\nHopper\n").unwrap();
    let sit = |student: usize| format!("/login {}\n/play race\n", codes[student]["code"]);
    let mut guest = Seated::after(server.addr, "/play race\n", "for company");
    let mut ada = Seated::after(server.addr, &sit(0), "starts in");
    Seated::after(server.addr, &sit(0), "Error [not-now]: You are already");
    let _grace = Seated::after(server.addr, &sit(1), "starts in");
    ada.read_until("- Hopper sat down, which makes 3.");
    assert!(
        !guest
            .read_until("- a student sat down, which makes 3.")
            .contains("Lovelace")
    );

    let mut removed = Seated::after(
        server.addr,
        &format!("/login {}\n", codes[1]["code"]),
        "Welcome",
    );
    server
        .folder
        .run(&["roster", "remove", "Hopper"], "")
        .unwrap();
    removed.0.get_mut().write_all(b"/play duel\n").unwrap();
    assert!(
        !removed
            .read_until("Error [logged-out]")
            .contains("You sit down")
    );
}

#[test]
fn play_has_nobody_to_meet() {
    let folder = Folder::new();
    assert!(
        folder
            .run(&["play"], "/play duel\nc\n")
            .unwrap()
            .contains("You are alone here")
    );
    assert!(
        folder
            .run(&["play", "--game", "race"], "")
            .unwrap_err()
            .contains("You are alone here")
    );
}

/// In these transcripts each line starts with the player who sees or sends it.
#[test]
fn the_transcripts_of_both_games_play_as_written() {
    let transcripts = Vec::from_iter(
        include_str!("../../protocol.md")
            .split("```together\n")
            .skip(1),
    );
    assert_eq!(transcripts.len(), 2);
    for transcript in transcripts {
        let (command, lines) = transcript
            .split("```")
            .next()
            .unwrap()
            .split_once('\n')
            .unwrap();
        let server = Guessd::serve(&Vec::from_iter(command.split(' ').skip(3)));
        let mut players = [(); 2].map(|()| Seated::after(server.addr, "", "correct):"));
        for line in lines.lines() {
            let (player, text) = (&mut players[usize::from(line.starts_with('B'))], &line[3..]);
            match text.strip_prefix("> ") {
                Some(sent) => writeln!(player.0.get_mut(), "{sent}").unwrap(),
                None => {
                    // A slow test gets a reminder that a quick one does not.
                    let mut lines = std::iter::repeat_with(|| player.read_until("\n"));
                    let line = lines.find(|line| !line.starts_with("Waiting for your opponent"));
                    crate::manual::assert_matches(&line.unwrap(), &[text]);
                }
            }
        }
    }
}
