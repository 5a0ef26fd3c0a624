//! Programs such as students write sit the exam: right ones always score 10, and wrong ones never.

mod bugs;
mod program;
mod search;

use super::*;
use crate::game::Mistake::*;
use bugs::Bug;
use program::{Program, RIGHT, Sitting};
use search::Searcher;

const PAPERS: u64 = 200;

fn house() -> Rc<House> {
    House::new(Server::builder().seed(1))
}

fn code_of_new_player(house: &Rc<House>) -> String {
    let welcome = Dialogue::at(house, 1).send("/name Ada");
    let (_, rest) = welcome.split_once("Your code is ").unwrap();
    rest.split('.').next().unwrap().into()
}

#[test]
fn every_optimal_search_scores_ten_on_every_paper() {
    type Guess = fn(&mut Searcher) -> i64;
    let searches: [(&str, Guess); 8] = [
        ("lower middle", RIGHT.guess),
        ("upper middle", |search| {
            (search.open.low + search.open.high + 1) >> 1
        }),
        ("half-open", |search| search.floor((0, 1), (1, 0))),
        ("open", |search| search.floor((-1, 1), (0, 0))),
        ("lower bound", |search| search.floor((0, 0), (1, 0))),
        ("truncating", |search| {
            (search.open.low + search.open.high) / 2
        }),
        ("rounding", |search| {
            ((search.open.low + search.open.high) as f64 / 2.0).round_ties_even() as i64
        }),
        ("bit by bit", |search| search.by_bits(true)),
    ];
    let house = house();
    for (name, guess) in searches {
        for seed in 0..PAPERS {
            let Sitting { said, score, .. } = Program { guess, ..RIGHT }.sit(&house, seed);
            assert_eq!(score, 10, "{name}, paper {seed}:\n{said}");
        }
    }
}

/// On every paper, each bug gets no more than it deserves, and is told its own cause and no other.
/// On some paper it gets all that it deserves, so the bug costs no point that it does not touch.
fn check(bugs: &[Bug]) {
    for bug in bugs {
        let house = house();
        let name = bug.name;
        let mut best = 0;
        for seed in 0..PAPERS {
            let Sitting { said, score, named } = bug.program.sit(&house, seed);
            let is_told_cause = bug.cause.is_none_or(|cause| named.contains(&cause));
            let is_told_truth = named
                .iter()
                .all(|&told| bug.cause == Some(told) || bug.also_true.contains(&told));
            assert!(
                is_told_cause && is_told_truth && score <= bug.deserves,
                "{name}, paper {seed}, scored {score}, told {named:?}:\n{said}"
            );
            best = best.max(score);
        }
        assert_eq!(best, bug.deserves, "{name}");
    }
}

#[test]
fn bugs_in_answering_get_their_score_and_their_cause() {
    check(bugs::ANSWERING);
}

#[test]
fn bugs_in_searching_get_their_score_and_their_cause() {
    check(bugs::SEARCHING);
}

#[test]
fn bugs_in_sending_get_their_score_and_their_cause() {
    check(bugs::SENDING);
}

#[test]
fn bugs_in_reading_get_their_score_and_their_cause() {
    check(bugs::READING);
}

#[test]
fn two_bugs_at_once_get_their_score_and_their_causes() {
    check(bugs::TWO_AT_ONCE);
}

#[test]
fn a_lost_round_says_what_was_received_and_what_was_due() {
    let bugs = [
        bugs::ANSWERING,
        bugs::SEARCHING,
        bugs::SENDING,
        bugs::TWO_AT_ONCE,
    ];
    for (name, line) in [
        (
            "overflows",
            "Fix this first: overflow.\nThe sum of the bounds",
        ),
        (
            "is Java with == and int",
            "Fix this first: answers ignored.\n",
        ),
        ("swaps its answers", "Received low where high was due.\n"),
        (
            "starts one below",
            "Your first guess, 1073741823, was off the middle; 1073741824 was due.\n",
        ),
        (
            "moves no bound past the guess",
            "In turn 2, 1610612735 was off the middle; 1610612736 was due.\n",
        ),
        (
            "prints its guess as a float",
            "Received \"50.0\" where an integer from 1 to 100 was due.\n",
        ),
    ] {
        let bug = bugs.into_iter().flatten().find(|bug| bug.name == name);
        let said = bug.unwrap().program.sit(&house(), 1).said;
        assert!(said.contains(line), "{name}:\n{said}");
    }
}

#[test]
fn a_fraction_is_known_however_a_language_prints_it() {
    for (line, is_fraction) in [
        ("50.5", true),
        ("50,5", true),
        ("-1.073741824E9", true),
        ("50.", false),
        ("1,000,000", false),
    ] {
        let reply = Dialogue::new(1).send(&format!("/exam|{}{line}", "x|".repeat(6)));
        assert_eq!(reply.contains("mistake: fraction."), is_fraction, "{reply}");
    }
}

#[test]
fn a_login_with_no_newline_is_put_down_to_its_owner() {
    for (ending, closes) in [("", false), ("/n", false), ("\\n", false), ("", true)] {
        let house = house();
        let code = code_of_new_player(&house);
        let mut dialogue = Dialogue::at(&house, 2);
        dialogue.type_text(&format!("/login {code}{ending}"));
        if closes {
            dialogue.client.shutdown().now_or_never();
        }
        dialogue.hear();
        house.advance_clock(Duration::from_secs(3));

        let reminder = dialogue.hear();
        assert!(closes || (reminder.contains("newline") && !reminder.contains("Ada")));
        let ada = house.store.standings().unwrap().remove(0);
        assert_eq!(ada.latest_mistake, Some(NoNewline), "{ending}");
        assert!(ada.struggling);
    }
}

#[test]
fn a_last_line_of_quit_needs_no_newline() {
    let mut dialogue = Dialogue::new(1);
    dialogue.send("/name Ada|/exam");
    dialogue.type_text("/quit");
    dialogue.client.shutdown().now_or_never();
    dialogue.hear();
    assert_eq!(dialogue.saved()[0].mistake, Some(LeftExam));
}

#[test]
fn a_slow_program_that_is_stopped_under_a_fault_is_not_told_of_framing() {
    let mut dialogue = Dialogue::new(1);
    dialogue.send("/name Ada|/exam");
    dialogue.house.advance_clock(Duration::from_secs(100));
    dialogue.send(&format!("{}/quit", "x|".repeat(6)));
    assert_eq!(dialogue.saved()[6].mistake, Some(OutOfTime));
}

#[test]
fn leaving_at_once_keeps_the_diagnosis_of_an_earlier_attempt() {
    let mut dialogue = Dialogue::new(1);
    let mut mistake_after = |lines: &str| {
        dialogue.send(lines);
        dialogue.house.store.standings().unwrap()[0].latest_mistake
    };
    assert_eq!(mistake_after("/name Ada|/exam|/play seek"), Some(LeftExam));
    assert_eq!(
        mistake_after(&format!("/exam{}", "|50.5".repeat(10))),
        Some(Fraction)
    );
    assert_eq!(mistake_after("/exam|/play seek"), Some(Fraction));
    assert_eq!(mistake_after("/exam|x|/play seek"), Some(UnusableLine));
}

#[test]
fn nonsense_after_a_mistake_does_not_hide_it_but_nonsense_in_a_new_run_replaces_it() {
    let house = house();
    let code = code_of_new_player(&house);
    let mistake_after = |lines: &str| {
        Dialogue::at(&house, 2).send(&format!("/login {code}|{lines}|a|b|d|/quit"));
        house.store.standings().unwrap()[0].latest_mistake
    };
    assert_eq!(
        mistake_after(&format!("/exam{}", "|50.5".repeat(10))),
        Some(Fraction)
    );
    assert_eq!(mistake_after("/secret 1|low"), Some(Swapped));
    assert_eq!(mistake_after("high"), Some(UnusableLine));
}

#[test]
fn one_blank_line_is_not_blamed_for_a_bug() {
    let reply = Dialogue::new(1).send("/seed 6|/exam||high|correct");
    assert!(
        reply.contains("Point lost.") && !reply.contains("blank lines"),
        "{reply}"
    );
}

#[test]
fn a_recorded_attempt_runs_out_of_time_and_practice_does_not() {
    for (setup, is_timed) in [("/name Ada|/exam", true), ("/exam", false)] {
        let mut dialogue = Dialogue::new(1);
        dialogue.send(setup);
        dialogue.house.advance_clock(Duration::from_secs(120));
        assert!(!dialogue.send("").contains("Time is up"));
        dialogue.house.advance_clock(Duration::from_millis(1));
        let reply = dialogue.send("1");
        assert_eq!(
            reply.starts_with("Time is up") && reply.ends_with("0 of 10.\nPlay again?\n"),
            is_timed
        );
        assert_eq!(
            dialogue.saved().first().and_then(|round| round.mistake),
            is_timed.then_some(OutOfTime)
        );
    }
}

#[test]
fn leaving_under_a_fault_is_a_mistake_of_framing_that_the_next_attempt_recalls() {
    for (lost, mistake) in [
        (5, LeftExam),
        (6, Pieces),
        (7, Pieces),
        (8, Chatter),
        (9, Pause),
    ] {
        let mut dialogue = Dialogue::new(1);
        dialogue.send(&format!("/name Ada|/exam|{}/play seek", "x|".repeat(lost)));
        assert_eq!(dialogue.saved()[lost].mistake, Some(mistake));
        assert_eq!(
            dialogue
                .send("/exam")
                .contains("last attempt failed on framing"),
            lost > 5
        );
    }
}
