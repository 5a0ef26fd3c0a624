//! Logins, bets, exams, and what is stored of them.

use super::*;
use crate::game::casino::Draw;
use crate::game::{Answer, Mistake};

#[test]
fn the_fifth_wrong_code_closes() {
    let mut table = Table::new(1);
    assert!((0..4).all(|_| table.step("/login nonsense").1));
    let (reply, open) = table.step("/login 0000000000000000");
    assert!(reply.starts_with("Goodbye [wrong-code]: ") && !open);
}

#[test]
fn what_the_house_cannot_store_is_said_not_to_count() {
    for (setup, line, then) in [
        ("/play casino|y|5", "50", "Play again?"),
        ("/play casino", "y", "Play again?"),
        ("high", "c", "Play again?"),
        ("high", "/play seek", "Computer is thinking"),
        ("/play seek", "/exam", "Player guesses:"),
        ("/exam", "rubbish", "The exam stops here."),
    ] {
        let mut table = Table::new(1);
        table.send(&format!("/name Ada|{setup}"));
        table.failure = Some(Error::Storage);
        let reply = table.send(line);
        let (before, after) = reply.split_once("Error [storage]").expect(setup);
        assert!(
            after.contains(then) && !before.contains("WINS") && !before.contains("Point"),
            "{reply}"
        );
    }
}

#[test]
fn a_lapsed_login_ends_at_any_trip_to_the_house() {
    for line in ["c", "/range 1 5", "/who", "/exam"] {
        let mut table = Table::new(1);
        table.send("/name Ada|high");
        table.failure = Some(Error::LoggedOut);
        let reply = table.send(line);
        assert!(reply.starts_with("Error [logged-out]") && reply.ends_with(".\nPlay again?\n"));
        assert!(table.send("y|c").contains("Dave"));
    }
}

#[test]
fn a_login_that_lapses_in_an_exam_ends_that_round_once() {
    let mut table = Table::new(1);
    table.send("/name Ada|/exam");
    table.session.tally.typed = true;
    table.failure = Some(Error::LoggedOut);
    assert!(table.send("rubbish").ends_with("Play again?\n"));
    assert_eq!(table.rounds(), [(Outcome::Lost, 0, false)]);
}

#[test]
fn a_refused_stake_shows_the_figures_afresh() {
    let mut table = Table::new(1);
    table.send("/name Ada|/play casino|y");
    table.session.stage = Stage::Staking(Purse { chips: 3, pool: 10_000 });
    let reply = table.send("4");
    assert!(
        reply.starts_with("Error [stake]")
            && reply.ends_with("The pool holds 10000.\nStake (1 to 10):\n")
    );
}

#[test]
fn a_seed_repeats_a_guests_exam_but_not_a_players_exam_or_bet() {
    let transcript = |setup: &str, lines: &str| {
        let mut table = Table::new(1);
        table.send(setup);
        (0..10).map(|_| table.send(lines)).collect::<String>()
    };
    assert_eq!(transcript("/exam", "x"), transcript("/exam", "x"));
    assert_ne!(
        transcript("/name Ada|/seed 1|/exam", "x"),
        transcript("/name Ada|/seed 1|/exam", "x")
    );
    let bets = || transcript("/name Ada|/play casino", "/seed 1|y|1|50");
    assert_ne!(bets(), bets());
    let after_exam =
        || Table::new(1).send(&format!("/name Ada|/range 1 99999999|/exam|{}y", "x|".repeat(10)));
    assert_eq!(after_exam(), after_exam());
}

#[test]
fn a_stored_round_holds_all_that_history_shows() {
    let mut table = Table::new(1);
    table.send("/name Ada|/range 5 5|/lies 1|/secret 5|low|low|/undo|c|y|c|/range 1 9|/opponent adaptive|/play seek");
    table.send(&format!("{}/play classic", "1|".repeat(300)));
    let [caught, resumed, next, long] = &table.saved[..] else { panic!("{:?}", table.saved) };
    assert_eq!(
        serde_json::to_string(caught).unwrap().split_once("}],").unwrap().1,
        r#""lies":1,"secret":5,"clashing":[1,2],"mistake":"wrong-answer"}"#
    );
    assert_eq!([caught, resumed, next].map(|round| round.resumed), [false, true, false]);
    assert_eq!((long.turn_count, long.turns.len()), (300, 256));
    let bet = RoundRecord::of_bet(Draw { guess: 50, number: 61 }, 3);
    assert_eq!((bet.secret, bet.stake, bet.outcome), (Some(61), Some(3), Outcome::Lost));
}

#[test]
fn leaving_hands_over_the_unfinished_round() {
    let mut table = Table::new(1);
    table.send("/name Ada|/range 1 1000|high");
    assert_eq!(table.session.player().map(|player| &*player.name), Some("Ada"));
    let request = table.session.leave(&mut table.heard).unwrap();
    assert!(
        matches!(&request, Request::SaveRound(_, round) if round.outcome == Outcome::Abandoned)
    );
    assert_eq!((request.login(), request.only_reads()), (table.session.login(), false));
    assert!(Request::Who(None).only_reads());
}

#[test]
fn only_the_bet_that_leaves_no_chip_brings_a_grant() {
    let mut table = Table::new(1);
    table.send("/name Ada|/play casino");
    let mut result = table.send("y|10|1");
    assert!(!result.contains("last chip"));
    while !result.contains("You have 100 chips. The pool holds 10100.") {
        result = table.send("y|10|1");
    }
    assert!(
        result.contains("Computer WINS\nThat was your last chip, so the house gives you 100 more.")
    );
}

#[test]
fn who_counts_those_whom_it_does_not_list() {
    let shown = |players| {
        let mut table = Table::new(1);
        let (listed, guests) =
            (vec![("Ada".into(), Game::Seek); 2], vec![(Game::Classic, 3), (Game::Seek, 4)]);
        assert!(matches!(table.session.hear(Ok("/who"), &mut table.heard), Next::Ask(_)));
        let _ = table
            .session
            .resume(Ok(Response::Who(Attendance { players, listed, guests })), &mut table.heard);
        table.heard.text
    };
    assert!(
        shown(2).starts_with("Here now: 2 players and 7 guests.") && !shown(2).contains("more")
    );
    assert!(shown(9).contains("- and 7 more\n"));
}

#[test]
fn an_exam_is_lost_only_where_the_ideal_count_is_spent() {
    let mut table = Table::new(1);
    let mut heard = table.send("/exam");
    while table.session.exam.is_some() {
        let line = match &table.session.stage {
            Stage::Answering(round) => {
                Answer::truthful(round.guess(), round.secret().unwrap()).to_string()
            }
            Stage::Seeking(round) if round.range().max() == 100 => round.open().min().to_string(),
            Stage::Seeking(round) => round.open().midpoint().to_string(),
            stage => panic!("{stage:?}"),
        };
        heard += &table.send(&line);
    }
    let titles = heard.lines().filter_map(|line| line.strip_prefix("Exam round "));
    assert!(titles.eq((1..=10).map(|round| format!("{round} of 10."))));
    assert!(heard.contains(&format!(
        "this is: low\nPoint lost. Likely mistake: {}",
        Mistake::NotHalving.label()
    )));
    assert!(
        heard.ends_with("Exam score: 9 of 10.\nPlay again?\n")
            && table.rounds().contains(&(Outcome::Lost, 7, false))
    );
}
