//! The classic game over a socket.

use std::collections::HashMap;
use std::io::{Read, Write};

use guessd::{Answer, Client};
use nix::sys::signal::Signal;

use crate::support::*;

pub(crate) const SAMPLE_INPUT: &[u8] = b"high\r\nhigh\r\nlow\r\ncorrect\r\nNot right now\r\n";
pub(crate) const SAMPLE_OUTPUT: &str = "\
    Player is thinking of a number between 1 and 100.\r\n\
    Computer guesses: 60\r\nPlayer responds, this is (high, low, correct):\r\n\
    Computer guesses: 25\r\nPlayer responds, this is (high, low, correct):\r\n\
    Computer guesses: 10\r\nPlayer responds, this is (high, low, correct):\r\n\
    Computer guesses: 18\r\nPlayer responds, this is (high, low, correct):\r\n\
    Computer says: Good game, Dave!\r\nPlay again?\r\nThanks for playing!\r\n";

#[test]
fn the_sample_dialogue_is_the_same_however_its_input_is_cut() {
    let server = Guessd::serve(&["--seed", SAMPLE_SEED]);
    // The server answers an option only once it has read what came before, so no cut can heal.
    let (option, refusal) = (b"\xff\xfd\x01", b"\xff\xfc\x01");
    let body = &SAMPLE_INPUT[..SAMPLE_INPUT.len() - 2];
    let cuts = (0..body.len()).map(|cut| vec![&body[..cut], &body[cut..]]);
    for pieces in cuts.chain([body.chunks(1).collect(), vec![&b"h\nh\r\0l\rc\nn"[..]]]) {
        let (mut stream, mut heard) = (socket(server.addr), Vec::new());
        for piece in pieces {
            stream.write_all(&[piece, option].concat()).unwrap();
            while !heard.ends_with(refusal) {
                heard.push(0);
                stream
                    .read_exact(heard.last_chunk_mut::<1>().unwrap())
                    .unwrap();
            }
            heard.truncate(heard.len() - refusal.len());
        }
        stream.write_all(b"\r\n").unwrap();
        stream.read_to_end(&mut heard).unwrap();
        assert_eq!(String::from_utf8(heard).unwrap(), SAMPLE_OUTPUT);
    }
}

#[test]
fn every_line_sent_ahead_is_answered_before_the_close() {
    let server = Guessd::serve(&[]);
    let heard = exchange_text(server.addr, &"correct\nyes\n".repeat(20_000));
    assert_eq!(heard.matches("Good game").count(), 20_000);
}

#[test]
fn input_after_the_last_line_does_not_cost_the_farewell() {
    let server = Guessd::serve(&[]);
    for _ in 0..20 {
        let input = format!("/quit\n{}", "unread\n".repeat(2000));
        assert!(exchange_text(server.addr, &input).ends_with("Thanks for playing!\r\n"));
    }
}

#[test]
fn a_bad_line_gets_one_error_and_loses_no_turn() {
    let server = Guessd::serve(&["--seed", SAMPLE_SEED]);
    let heard = exchange(server.addr, [&[b'x'; 1025][..], b"\ncaf\xe9\nhigh\n"]);
    let heard = String::from_utf8(heard).unwrap();
    let starts: Vec<_> = heard
        .lines()
        .skip(3)
        .step_by(3)
        .map(|line| &line[..16])
        .collect();
    assert_eq!(
        starts,
        ["Error [too-long]", "Error [not-text]", "Computer guesses"]
    );
    assert!(heard.contains("Computer guesses: 25"));
}

#[test]
fn telnets_timing_mark_is_answered_before_the_farewell() {
    let server = Guessd::serve(&[]);
    assert!(
        exchange(server.addr, [&b"\xff\xf4\xff\xfd\x06"[..]])
            .ends_with(b":\r\n\xff\xfc\x06Thanks for playing!\r\n")
    );
    for key in [&b"\xff\xf4"[..], b"hi\x03", b"\x04", b"\xff\xec"] {
        let (mut stream, mut heard) = (socket(server.addr), String::new());
        stream.write_all(key).unwrap();
        stream.read_to_string(&mut heard).unwrap();
        assert!(heard.ends_with(":\r\nThanks for playing!\r\n"));
    }
}

#[test]
fn telnets_synch_does_not_spoil_the_next_line() {
    let server = Guessd::serve(&["--seed", SAMPLE_SEED]);
    let (mut stream, mut heard) = (socket(server.addr), String::new());
    socket2::SockRef::from(&stream)
        .send_out_of_band(b"\xff")
        .unwrap();
    stream.write_all(&[b"\xf2", SAMPLE_INPUT].concat()).unwrap();
    stream.read_to_string(&mut heard).unwrap();
    assert_eq!(heard, SAMPLE_OUTPUT);
}

#[tokio::test]
async fn a_thousand_play_at_once_and_the_log_holds_exactly_their_turns() {
    let mut server = Guessd::serve(&["--min", "-500", "--max", "499"]);
    let mut players = Vec::new();
    for secret in -500..500 {
        players.push((secret, Client::connect(server.addr).await.unwrap()));
    }
    let play = async |(secret, (mut client, greeting))| {
        (secret, answer_round(&mut client, greeting, secret).await)
    };
    let played = futures::future::join_all(players.into_iter().map(play)).await;
    assert!(server.stop(Signal::SIGTERM).success());

    let mut logged: HashMap<_, Vec<_>> = HashMap::new();
    for turn in server.events("turn") {
        let fields = format!("{} {} {}", turn["turn"], turn["guess"], turn["answer"]);
        logged
            .entry(turn["session"].as_u64().unwrap())
            .or_default()
            .push(fields);
    }
    assert_eq!((logged.len(), server.events("round").len()), (1000, 1000));
    for (session, (secret, guesses)) in (1..).zip(played) {
        let fields =
            |(turn, guess)| format!("{turn} {guess} \"{}\"", Answer::truthful(guess, secret));
        assert_eq!(
            logged[&session],
            (1..).zip(guesses).map(fields).collect::<Vec<_>>()
        );
    }
}

#[test]
fn play_prints_nothing_but_text_whatever_it_is_sent() {
    let input = [b"\xff\xfd\x01", SAMPLE_INPUT].concat();
    let said = Folder::new()
        .run(&["play", "--seed", SAMPLE_SEED], input)
        .unwrap();
    assert_eq!(said, SAMPLE_OUTPUT.replace('\r', ""));
}
