//! Logins, bets, exams, and what is stored of them.

use super::*;
use crate::game::casino::{Balances, Settlement};
use crate::store::Name;
use crate::store::lab::Change;

#[test]
fn the_fifth_wrong_code_closes() {
    let mut dialogue = Dialogue::new(1);
    dialogue.send(&"/login nonsense|".repeat(4));
    assert!(dialogue.is_open());
    let reply = dialogue.send("/login 0000000000000000");
    assert!(reply.starts_with("Goodbye [wrong-code]: ") && !dialogue.is_open());
}

#[test]
fn what_the_database_cannot_store_is_said_not_to_count() {
    for (setup, line, then) in [
        ("/play casino|y|5", "50", "Play again?"),
        ("/play casino", "y", "Play again?"),
        ("high", "c", "Play again?"),
        ("high", "/play seek", "Computer is thinking"),
        ("/play seek", "/exam", "Player guesses:"),
        ("/exam", "rubbish", "The exam stops here."),
    ] {
        let mut dialogue = Dialogue::new(1);
        dialogue.send(&format!("/name Ada|{setup}"));
        dialogue.house.storage_fails.set(true);
        let reply = dialogue.send(line);
        let (before, after) = reply.split_once("Error [storage]").expect(setup);
        assert!(
            after.contains(then) && !before.contains("WINS") && !before.contains("Point"),
            "{reply}"
        );
    }
}

#[test]
fn a_lapsed_login_ends_at_any_request() {
    for line in ["c", "/range 1 5", "/who", "/exam"] {
        let mut dialogue = Dialogue::new(1);
        dialogue.send("/name Ada|high");
        dialogue.house.remove_players();
        let reply = dialogue.send(line);
        assert!(reply.starts_with("Error [logged-out]") && reply.ends_with(".\nPlay again?\n"));
        assert!(dialogue.send("y|c").contains("Dave"));
    }
}

#[test]
fn a_login_that_lapses_in_an_exam_ends_that_round_once() {
    let mut dialogue = Dialogue::new(1);
    dialogue.send("/name Ada|/exam");
    dialogue.house.remove_players();
    assert!(dialogue.send("rubbish").ends_with("Play again?\n"));
    assert_eq!(dialogue.rounds(), [(Outcome::Lost, 0, false)]);
}

#[test]
fn a_refused_stake_shows_the_figures_afresh() {
    let mut dialogue = Dialogue::new(1);
    let set_chips = |dialogue: &Dialogue, chips| {
        let store = &dialogue.house.store;
        let balances = Balances {
            chips,
            pool: 10_000,
        };
        let login = store.standings().unwrap()[0].login;
        store
            .set_balances(
                login,
                Settlement {
                    balances,
                    granted: 0,
                },
            )
            .unwrap();
    };
    dialogue.send("/name Ada|/play casino");
    set_chips(&dialogue, 3);
    dialogue.send("y");
    set_chips(&dialogue, 50);
    let reply = dialogue.send("4");
    assert!(reply.starts_with("Error [stake]"));
    assert!(reply.ends_with("You have 50 chips. The pool holds 10000.\nStake (1 to 10):\n"));
}

#[test]
fn a_seed_repeats_a_guests_exam_but_not_a_players_exam_or_bet() {
    let transcript = |setup: &str, lines: &str| {
        let mut dialogue = Dialogue::new(1);
        dialogue.send(setup);
        (0..10).map(|_| dialogue.send(lines)).collect::<String>()
    };
    assert_eq!(transcript("/exam", "x"), transcript("/exam", "x"));
    assert_ne!(
        transcript("/name Ada|/seed 1|/exam", "x"),
        transcript("/name Ada|/seed 1|/exam", "x")
    );
    let bets = || transcript("/name Ada|/play casino", "/seed 1|y|1|50");
    assert_ne!(bets(), bets());
    let after_exam = || {
        Dialogue::new(1).send(&format!(
            "/name Ada|/range 1 99999999|/exam|{}y",
            "x|".repeat(10)
        ))
    };
    assert_eq!(after_exam(), after_exam());
}

#[test]
fn a_stored_round_holds_all_that_history_shows() {
    let mut dialogue = Dialogue::new(1);
    dialogue.send("/name Ada|/range 5 5|/lies 1|/secret 5|low|low|/undo|c|y|c|/range 1 9|/opponent adaptive|/play seek");
    dialogue.send(&format!("{}/play classic", "1|".repeat(300)));
    dialogue.send("/play casino|y|3|50");
    let [caught, resumed, next, long, bet] = &dialogue.saved()[..] else {
        panic!("not five")
    };
    assert_eq!((caught.lies, caught.secret), (1, Some(5)));
    assert_eq!(
        (&caught.clashing, caught.mistake),
        (&caught.turns, Some(Mistake::WrongAnswer))
    );
    assert_eq!(
        [caught, resumed, next].map(|round| round.resumed),
        [false, true, false]
    );
    assert_eq!((long.turn_count, long.turns.len()), (300, 256));
    let won = bet.secret.unwrap().abs_diff(50) <= 10;
    assert_eq!((bet.stake, bet.outcome == Outcome::Won), (Some(3), won));
}

#[test]
fn leaving_saves_the_unfinished_round_unless_it_has_no_turn() {
    for (lines, saved) in [("high", vec![Outcome::Abandoned]), ("high|/undo", vec![])] {
        let mut dialogue = Dialogue::new(1);
        dialogue.send(&format!("/name Ada|/range 1 1000|{lines}|/quit"));
        assert_eq!(
            dialogue
                .saved()
                .iter()
                .map(|round| round.outcome)
                .collect::<Vec<_>>(),
            saved
        );
    }
}

#[test]
fn blank_lines_do_not_hide_the_line_that_a_player_was_stuck_on() {
    let mut dialogue = Dialogue::new(1);
    dialogue.send("/name Cy|nope||nope||/quit");
    assert_eq!(dialogue.saved()[0].line.as_deref(), Some("nope"));
}

#[test]
fn only_the_bet_that_leaves_no_chip_brings_a_grant() {
    let mut dialogue = Dialogue::new(1);
    dialogue.send("/name Ada|/play casino");
    let mut results = (0..10_000).map(|_| dialogue.send("y|10|1"));
    let result = results.find(|result| result.contains("last chip")).unwrap();
    assert!(result.contains("You have 100 chips. The pool holds 10100."));
    assert!(
        result.contains("Computer WINS\nThat was your last chip, so the house gives you 100 more.")
    );
}

#[test]
fn once_the_database_is_large_a_chosen_name_keeps_little_and_a_student_all() {
    let long_rounds = format!("{}/play seek|", "1|".repeat(256)).repeat(9);
    let exams = "/exam|/play seek|".repeat(9);
    for (is_large, is_student, kept) in [
        (false, false, (9, 9)),
        (true, false, (2, 2)),
        (true, true, (9, 9)),
    ] {
        let mut house = House::new(Server::builder());
        if is_large {
            Rc::get_mut(&mut house).unwrap().store.large_database_bytes = 0;
        }
        let mut dialogue = Dialogue::at(&house, 1);
        if is_student {
            let enrolment = [Change::new_code(None, Name::new("Li").unwrap().into())];
            let version = house.store.class_version().unwrap();
            house.store.apply(version, &enrolment).unwrap();
            dialogue.send(&format!("/login {}", enrolment[0].code.unwrap()));
        } else {
            dialogue.send("/name Chosen");
        }
        dialogue.send(&format!(
            "/opponent adaptive|/play seek|{long_rounds}{exams}"
        ));

        let history = house.store.history(1, Attempts::All).unwrap();
        let attempts = history
            .iter()
            .filter(|entry| entry.attempt.is_some())
            .count();
        assert_eq!((history.len() - attempts, attempts), kept);
    }
}
