//! The race's own rules: late racers, idle racers, and that only skill wins.

use proptest::prelude::*;

use super::tables::Room;
use super::*;
use crate::game::{Answer, Range};

const START: &str = "0/play race|1/play race|+10";

#[test]
fn a_race_goes_by_turns_and_then_by_each_racers_own_time() {
    let mut room = Room::new(5, 100);
    room.play(&format!("{START}|0 9|+1|0 2|+4|1 2|2/play race"));
    room.assert_told(0, "Race result: place 2 of 2.\n")
        .assert_told(2, "Waiting up to 1m 30s for company.");

    let mut room = Room::new(5, 100);
    room.play(&format!(
        "{START}|2/play race|0 9|+1|0 2|+4|1 2|3/play race|4/play race"
    ));
    room.assert_told(0, "You found it in 2 turns! That is place 1 so far.")
        .assert_told(1, "That is place 1 so far. Waiting for 1 more racer.")
        .assert_told(3, "own clock starts now.\nYou are racer 4 of 4.\n")
        .assert_told(3, "You have 1m 25s.");
    room.play("+3|3 2|4/quit|2/quit|3/stats");
    room.assert_told(
        0,
        "The race is over. The number was 2.\n 1. Racer 4 (a guest), 1 turn in 3.0 s\n \
         2. Racer 2 (a guest), 1 turn in 5.0 s\n 3. Racer 1 (you), 2 turns in 1.0 s\n\
         Race result: place 3 of 5.\n",
    )
    .assert_told(3, "Won: 1 of 1 race")
    .assert_told(4, "Race result: not found.");
}

#[test]
fn an_idle_racer_holds_up_a_finisher_for_twenty_seconds_at_most() {
    let mut room = Room::new(2, 100);
    room.play(&format!("{START}|+5|1 50|0 2|+19|1 x"));
    assert!(!room.told(0).contains("Race result"));
    room.play("+1").assert_told(0, "Race result: place 1 of 2.");
    room.play("1 2")
        .assert_told(1, "so the race did not wait.\nRace result: not found.");

    // While nobody has finished, a racer may think for as long as the race lasts.
    let mut room = Room::new(2, 100);
    room.play(&format!("{START}|+89|0 2"));
    room.assert_told(0, "The race is over.");
    let mut room = Room::new(2, 100);
    room.play(&format!("{START}|+90|0 2"));
    room.assert_told(0, "Time is up.");
}

#[test]
fn no_racer_can_be_lucky_or_use_anothers_number() {
    for first_guess in 1..=7 {
        let mut room = Room::with(2, Server::builder().range(1, 7).seed(1));
        room.play(START).assert_told(0, "luck cannot help you");
        room.play(&format!("0 {first_guess}"));
        assert!(!room.told(0).contains("this is: correct"));

        // The other racer halves, and so needs exactly the ideal count.
        let mut open = Range::of(1, 7);
        for _ in 0..2 {
            let guess = open.midpoint();
            let told = room.play(&format!("1 {guess}")).told(1);
            let was_high = told.ends_with("high\nPlayer guesses:\n");
            let answer = if was_high {
                Answer::TooHigh
            } else {
                Answer::TooLow
            };
            open = open.narrowed(guess, answer).unwrap();
        }
        room.play(&format!("1 {}|+20", open.midpoint()));
        room.assert_told(1, "The race is over.\n 1. Racer 2 (you), 3 turns");
    }
}

#[test]
fn a_racer_may_come_back_to_their_seat_but_not_take_a_second_place() {
    for opening in ["0/name Ada", "0/help"] {
        let mut room = Room::new(2, 100);
        room.play(&format!("{opening}|{START}|+1|0 50|0/play race"));
        room.assert_told(0, "starts now.\nYou are racer 1 of 2.");
        room.play("0 2|0/play race");
        room.assert_told(0, "You keep your place")
            .assert_told(0, "have finished its race.\nPlay again?");
    }
}

#[test]
fn a_full_race_refuses_a_racer_but_those_who_have_left_do_not_fill_it() {
    let mut room = Room::new(4, 100);
    room.play(START);
    for session in 10..1110 {
        room.reconnect(2, session).play("2/play race");
    }
    room.play("3/play race").assert_told(3, " of 1000.\n");

    // A racer who has finished keeps the seat.
    for session in 2000..3000 {
        room.reconnect(2, session).play("2/play race|2 2");
    }
    room.assert_told(2, "Error [not-now]: That table is full");
}

#[test]
fn a_setting_neither_takes_a_seat_nor_gives_one_up() {
    let mut room = Room::new(3, 100);
    room.play(&format!("{START}|0/lies 2|2/who|0 2|1 2|0/lies 1"));
    room.assert_told(0, "Race result: place 1 of 2.")
        .assert_told(2, "- a race is under way; join it with /play race main");
    assert!(room.told(0).ends_with("see /play.\nPlay again?\n"));
    assert_eq!(room.told(0).matches("You sit down").count(), 1);
    room.play("0/play liar|0/play classic");
    room.assert_told(0, "and then /lies 1.")
        .assert_told(0, "You may tell 1 lie.");
}

fn any_step() -> impl Strategy<Value = String> {
    prop_oneof![
        3 => "[0-5]/play race",
        6 => "[0-5][1-3]",
        1 => "[0-5](/play seek|yes)",
        2 => "\\+(1|3|10|10|20)",
    ]
}

proptest! {
    #![proptest_config(crate::game::tests::seeded())]

    #[test]
    fn whoever_sits_down_during_a_race_is_in_it_and_all_agree_on_the_result(
        steps in prop::collection::vec(any_step(), 0..150),
    ) {
        let mut room = Room::with(6, Server::builder().range(1, 3));
        for step in &steps {
            let racers_before = room.racers_in_running_race();
            let sits_down = step.ends_with("/play race");
            let player = step[..1].parse().unwrap_or(0);
            let told_before = room.told(player).len();
            room.play(step);

            // A racer who sits down again leaves first, and that may end the race.
            if sits_down && let Some(racers) = racers_before {
                let told = &room.told(player)[told_before..];
                let is_in_race = [racers, racers + 1]
                    .iter()
                    .any(|count| told.contains(&format!(" of {count}.\nEach racer")));
                let has_place = told.contains("have finished its race");
                prop_assert!(is_in_race || has_place || told.contains("The race is over"), "{}", told);
            }
        }
        room.check_results()?;
    }
}
