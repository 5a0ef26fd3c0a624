//! At shutdown, what is stored, what is told and what is logged agree.

use super::*;

const GOODBYE: &str = "Goodbye [shutdown]: The server is shutting down.\n";

/// Stops the server while the request that `line` makes is with the database.
fn stop_during(dialogue: &mut Dialogue, line: &str) -> String {
    dialogue.type_line(line);
    dialogue.poll();
    dialogue.house.shutdown.cancel();
    dialogue.poll();
    assert!(dialogue.is_open(), "the request was not waited for");

    let reply = dialogue.hear();
    assert!(reply.ends_with(GOODBYE) && !dialogue.is_open(), "{reply}");
    reply
}

#[test]
fn a_name_that_is_being_made_is_shown_its_code() {
    let mut dialogue = Dialogue::new(1);
    assert!(stop_during(&mut dialogue, "/name Ada").contains("Your code is "));
    assert_eq!(dialogue.house.store.standings().unwrap().len(), 1);
    assert!(dialogue.events().contains(&EventKind::Login));
}

#[test]
fn a_bet_that_is_being_saved_is_told_and_logged() {
    let mut dialogue = Dialogue::new(1);
    dialogue.send("/name Ada|/play casino|y|3");
    assert!(stop_during(&mut dialogue, "50").contains(" WINS\n"));
    assert_eq!(dialogue.saved()[0].stake, Some(3));
    let is_bet = |event: &EventKind| matches!(event, EventKind::Bet { stake: 3, .. });
    assert!(dialogue.events().iter().any(is_bet));
}

#[test]
fn an_exam_is_saved_and_the_student_is_not_blamed() {
    let mut dialogue = Dialogue::new(1);
    dialogue.send("/name Ada|/exam");
    assert!(stop_during(&mut dialogue, "rubbish").contains("Point lost."));
    let mistakes: Vec<_> = dialogue.saved().iter().map(|round| round.mistake).collect();
    assert_eq!(mistakes, [Some(Mistake::UnusableLine), None]);
    assert!(dialogue.events().contains(&EventKind::Exam { score: 0 }));
}

#[test]
fn a_result_that_a_fault_is_holding_back_is_told() {
    let house = House::new(Server::builder().fault("delay=1h@1"));
    let mut dialogue = Dialogue::at(&house, 1);
    dialogue.type_line("/name Ada");
    assert_eq!(dialogue.hear(), "");
    house.shutdown.cancel();
    let reply = dialogue.hear();
    assert!(
        reply.contains("Your code is ") && reply.ends_with(GOODBYE),
        "{reply}"
    );
}

#[test]
fn a_round_that_cannot_be_saved_is_said_not_to_count() {
    let mut dialogue = Dialogue::new(1);
    dialogue.send("/name Ada|/strategy bisect|/prompts inline|high");
    dialogue.house.storage_fails.set(true);
    dialogue.house.shutdown.cancel();
    let reply = dialogue.hear();
    assert!(
        reply.starts_with("\nError [storage]") && reply.ends_with(GOODBYE),
        "{reply}"
    );
}
