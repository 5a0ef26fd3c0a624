//! At shutdown, what is stored, what was told and what was logged agree.

use std::cell::Cell;
use std::io::{Write, read_to_string};

use futures::future::join_all;
use guessd::Client;
use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use tokio::sync::Semaphore;

use crate::support::*;
use crate::tables::Seated;

const ADAPTIVE_SEEK: [&str; 4] = ["--game", "seek", "--opponent", "adaptive"];

/// Bets in lockstep until the goodbye, and counts each result that it is told.
async fn bet_until_goodbye(mut client: Client, told: &Cell<usize>, progress: &Semaphore) {
    for line in ["yes", "1", "50"].iter().cycle() {
        let reply = client.send(line).await.unwrap();
        if reply.after("Computer's number").is_some() {
            told.set(told.get() + 1);
            progress.add_permits(1);
        }
        if reply.prompt.is_none() {
            assert_eq!(reply.goodbye(), Some("shutdown"));
            return;
        }
    }
}

#[tokio::test]
async fn every_bet_that_is_stored_is_told_and_logged() {
    let mut server = Guessd::serve(&["--game", "casino"]);
    let told = Cell::new(0);
    let progress = Semaphore::new(0);
    let mut bettors = Vec::new();
    for number in 0..60 {
        let mut client = server.connect().await;
        register(&mut client, &format!("P{number}")).await;
        bettors.push(bet_until_goodbye(client, &told, &progress));
    }
    let stop_in_full_swing = async {
        progress.acquire_many(600).await.unwrap().forget();
        kill(Pid::from_raw(server.pid()), Signal::SIGTERM).unwrap();
    };
    tokio::join!(join_all(bettors), stop_in_full_swing);
    assert!(server.process.wait().success());

    let rounds = |player: &Row| player["rounds"].parse::<usize>().unwrap();
    let stored: usize = server.folder.gradebook().iter().map(rounds).sum();
    assert_eq!([told.get(), server.events("bet").len()], [stored; 2]);
}

#[test]
fn a_client_that_is_still_sending_keeps_its_round() {
    let mut server = Guessd::serve(&ADAPTIVE_SEEK);
    let mut writer = socket(server.addr);
    let reader = writer.try_clone().unwrap();
    writer.write_all(b"/name Ada\n").unwrap();
    std::thread::spawn(move || while writer.write_all(&b"1\n".repeat(100)).is_ok() {});
    let heard = std::thread::spawn(move || {
        // The server may give up on a client that never stops, so the end can be a reset.
        let mut heard = Vec::new();
        let _ = std::io::Read::read_to_end(&mut &reader, &mut heard);
        String::from_utf8(heard).unwrap()
    });
    eventually(|| server.log().contains(r#""event":"turn""#));
    assert!(server.stop(Signal::SIGTERM).success());

    let heard = heard.join().unwrap();
    assert!(heard.ends_with("Goodbye [shutdown]: The server is shutting down.\r\n"));
    let told = heard.matches("Computer responds").count();
    assert_eq!(server.events("round")[0]["turns"], told);
    let history = server.folder.run(&["history", "Ada"], "").unwrap();
    assert!(
        history.contains(&format!("abandoned after {told} turn")),
        "{history}"
    );
}

#[test]
fn with_the_database_locked_everyone_is_told_and_the_exit_status_is_1() {
    let mut server = Guessd::serve(&ADAPTIVE_SEEK);
    let code = &server.folder.import("Ada\n").unwrap()[0]["code"];
    let open_round = format!("/login {code}\n1\n");
    let players: Vec<_> = (0..500)
        .map(|_| Seated::after(server.addr, &open_round, "this is: low"))
        .collect();

    let writer = server.folder.database();
    writer.execute_batch("BEGIN IMMEDIATE").unwrap();
    assert_eq!(server.stop(Signal::SIGTERM).code(), Some(1));
    for player in players {
        let heard = read_to_string(player.0).unwrap();
        assert!(
            heard.contains("Error [storage]") && heard.contains("Goodbye [shutdown]"),
            "{heard}"
        );
    }
    let log = server.log();
    assert!(log.contains(r#""event":"shutdown-incomplete""#));
    assert!(log.contains("error: some results could not be stored"));
}

#[test]
fn a_duel_or_a_race_that_is_cut_short_has_no_winner() {
    let mut server = Guessd::serve(&["--ephemeral", "--secret", "7", "--race-countdown", "0s"]);
    let mut holder = Seated::after(server.addr, "/play duel\nlow\n", "for company");
    let seeker = Seated::after(server.addr, "/play duel\n1\n", "this is: low");
    holder.read_until("Computer guesses: 1");
    let mut finisher = Seated::after(server.addr, "/play race\n7\n", "for company");
    let racer = Seated::after(server.addr, "/play race\n1\n", "this is: low");
    finisher.read_until("You found it");

    assert!(server.stop(Signal::SIGTERM).success());
    for player in [holder, seeker, finisher, racer] {
        let heard = read_to_string(player.0).unwrap();
        assert!(
            !heard.contains(" result: ") && heard.contains("Goodbye [shutdown]"),
            "{heard}"
        );
    }
    let mut outcomes: Vec<_> = server
        .events("round")
        .iter()
        .map(|round| format!("{} {}", round["game"], round["outcome"]).replace('"', ""))
        .collect();
    outcomes.sort();
    assert_eq!(outcomes, ["duel abandoned", "race abandoned", "race found"]);
}

#[test]
fn a_save_that_fails_at_once_in_a_crowd_makes_the_exit_status_1() {
    let mut server = Guessd::serve(&ADAPTIVE_SEEK);
    let _guests: Vec<_> = (0..2000)
        .map(|_| Seated::after(server.addr, "", "guesses:"))
        .collect();
    let _ada = Seated::after(server.addr, "/name Ada\n1\n", "this is: low");
    std::fs::remove_dir_all(server.folder.path("guessd-data")).unwrap();
    assert_eq!(server.stop(Signal::SIGTERM).code(), Some(1));
    // One request saves the round, and the other notes that the player has left.
    assert!(
        server
            .log()
            .contains(r#""event":"shutdown-incomplete","requests":2,"sessions":0"#)
    );
}
