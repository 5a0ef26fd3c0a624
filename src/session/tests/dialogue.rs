//! What a guest types and is told.

use super::*;

/// The reply to the last of `lines`, from a guesser that halves 1 to 100.
fn reply_to(lines: &str) -> String {
    Dialogue::new(1).send(&format!("/strategy bisect|{lines}"))
}

#[track_caller]
fn assert_replies(cases: &[(&str, &str)]) {
    for (lines, part) in cases {
        let reply = reply_to(lines);
        assert!(
            reply.contains(part),
            "after {lines:?} there is no {part:?} in:\n{reply}"
        );
    }
}

#[test]
fn answers_are_read_as_people_type_them() {
    for (game, guess, answers) in [
        (
            "classic",
            "25",
            "h|H|high|\u{feff} HIGH. |too high|Too \t High!",
        ),
        ("classic", "75", "l|low|too low|\tLow!!"),
        ("numeric", "25", "3|lower|3.|too high"),
        ("numeric", "75", "2|Higher|too low"),
    ] {
        for answer in answers.split('|') {
            assert_eq!(
                reply_to(&format!("/play {game}|{answer}"))
                    .lines()
                    .next()
                    .unwrap(),
                format!("Computer guesses: {guess}")
            );
        }
    }
    assert_replies(&[
        ("c", "Good game, Dave!"),
        ("/play numeric|1", "It took 1 step to"),
    ]);
    for (answers, line) in [
        ("Y|Yeah|yorangutan", "Player is thinking"),
        ("N|Nyet|Never!|quit|EXIT|/exit", "Thanks"),
    ] {
        assert!(
            answers
                .split('|')
                .all(|answer| reply_to(&format!("c|{answer}")).starts_with(line))
        );
    }
}

#[test]
fn bad_input_gets_its_code_and_changes_nothing() {
    for (setup, lines, code) in [
        ("high", "higher|lower", "ambiguous"),
        ("/play numeric", "h|l|high|low", "ambiguous"),
        ("high", "cancel|hi|1|yes|high low|helpful", "bad-answer"),
        ("/play numeric", "0|4|12", "bad-answer"),
        ("c", "maybe|1", "bad-answer"),
        (
            "/play seek",
            "fifty|5.5|1,000|/secret x|/range a 5|/range 1 2 3",
            "not-a-number",
        ),
        (
            "/play seek",
            "0|101|99999999999999999999|-99999999999999999999",
            "out-of-range",
        ),
        ("/range 1 999|/play casino|y", "0|101", "out-of-range"),
        ("/name Ada|/play casino|y", "0|11|-1", "out-of-range"),
        (
            "high",
            "/secret 0|/auto 101|/auto 50|/range 1 9223372036854775808",
            "out-of-range",
        ),
        ("/secret 5", "/auto 6", "out-of-range"),
        ("high", "/|/dance|/helpme", "unknown-command"),
        (
            "high",
            "/range 5 4|/range 5|/lies 4|/play chess|/play seek main|/play duel a b|/play race a:|/play duel qedd-8r4d-0a3y-s7he|/opponent Bob|/play|/seed -1|/undo 2|/name|/login|/secret|/quit now",
            "usage",
        ),
        ("/play seek|50", "/undo|/secret 5|/auto", "not-now"),
        ("/play casino|y|50", "/undo", "not-now"),
        ("c", "/undo|/auto|/secret 50", "not-now"),
        ("", "/undo", "not-now"),
        (
            "/exam",
            "/undo|/auto|/seed 1|/exam|/login x|/who|/prompts inline|/dance",
            "not-now",
        ),
        (
            "high",
            "/name 007|/name QEDD-8R4D-0A3Y-S7H|/name =1+1|/name a\u{7}b|/name a\u{202e}b|/name abcdefghijabcdefghijabcdefghijabcdefghijk",
            "bad-name",
        ),
        ("/name Straße", "/name STRASSE|/name  straße ", "name-taken"),
        (
            "high",
            "/login 0000-0000-0000-0000|/login Ada",
            "wrong-code",
        ),
    ] {
        let mut dialogue = Dialogue::new(1);
        let question = dialogue.send(&format!("{setup}|"));
        let stats = dialogue.send("/stats");
        for line in lines.split('|') {
            let reply = dialogue.send(line);
            let (error, rest) = reply.split_once(".\n").unwrap();
            assert!(
                error.starts_with(&format!("Error [{code}]: ")),
                "{line:?} got {error:?}"
            );
            assert!(error.len() < 80, "{error}");
            assert_eq!((rest, &dialogue.send("/stats")), (&*question, &stats));
        }
    }
}

#[test]
fn a_contradiction_names_what_clashes() {
    assert_replies(&[
        (
            "/range 1 4|low|high",
            "You said 2 was low (turn 1) and 3 was high (turn 2), and no number lies",
        ),
        (
            "/range 1 3|high|high",
            "You said 1 was high (turn 2), but the range starts at 1.",
        ),
        (
            "/range 1 3|low|low",
            "You said 3 was low (turn 2), but the range ends at 3.",
        ),
        (
            "/range 1 3|low|low",
            "swapped, type high if my guess is above",
        ),
        (
            "/play numeric|/range 1 3|3|3",
            "swapped, type 2 if your number is above",
        ),
        (
            "/play numeric|/range 1 4|2|3",
            "number was higher than 2 (turn 1) and your number was lower than 3",
        ),
        (
            "/secret 7|correct",
            "You said 50 was correct (turn 1), but your number is 7.",
        ),
        (
            "low|low|low|/secret 7",
            "50 was low (turn 1), 75 was low (turn 2) and 88 was low (turn 3), but",
        ),
        (
            "/lies 1|/secret 7|low|low",
            "your number is 7, and you had only 1 lie",
        ),
        ("/lies 1|/secret 7|correct", "That cannot be right."),
        (
            "/range 5 5|/lies 1|high|low",
            "no number fits that with only 1 lie.",
        ),
    ]);
    assert!(!reply_to("/range 1 4|low|high").contains("swapped"));
    assert!(!reply_to("/secret 7|correct").contains("swapped"));
}

#[test]
fn the_liars_game_keeps_the_player_told() {
    assert_replies(&[
        (
            "/lies 2",
            "You may tell 2 lies. I will still find it within 14 turns.",
        ),
        (
            "/range 5 5|/lies 2|high",
            "That makes at least 1 lie so far.",
        ),
        ("/range 5 5|/lies 2|high|low", "Your lies are used up."),
        (
            "/range 5 5|/lies 2|high|low|c",
            "you told 2 lies.\nYou lied when you said 5 was high (turn 1).\nYou lied",
        ),
        ("/lies 1|c", "you never lied"),
        (
            "/lies 1|/stats",
            "Ideal for 1 to 100 with 1 lie: at most 11 turns.",
        ),
        ("/lies 1|c|/stats", "with 1 lie: at most 11 turns."),
    ]);
    for lines in [
        "/lies 1|high",
        "/range 5 5|/lies 1|high|high",
        "/lies 1|/secret 5|low|c",
        "/range 1 2|/lies 2|low|low|c",
    ] {
        assert!(!reply_to(lines).contains("Aha"), "{lines}");
    }
}

#[test]
fn undo_reopens_a_round_that_still_counts_once() {
    let mut dialogue = Dialogue::new(1);
    let reply = dialogue.send("/strategy bisect|/range 1 4|low|high|/undo");
    assert!(reply.starts_with("You take back that 3 was high (turn 2).\nComputer guesses: 3\n"));
    assert!(
        dialogue
            .send("c|/stats")
            .contains("This connection: 1 round, 3 turns, 1 contradiction.")
    );
    dialogue.send("y|c");
    let rounds = [
        (Outcome::Contradiction, 2, false),
        (Outcome::Found, 2, true),
        (Outcome::Found, 1, false),
    ];
    assert_eq!(dialogue.rounds(), rounds);
    assert_replies(&[
        ("low|high|/secret 7|/undo", "so it is dropped"),
        ("low|high|/secret 7|/undo|high", "Computer guesses: 62"),
        ("/secret 7|low|/undo|low", "That cannot be right."),
    ]);
}

#[test]
fn commands_do_what_help_says() {
    assert_replies(&[
        (
            "/secret 75|/auto",
            "correct): low\nComputer guesses: 75\nPlayer responds, this is (high, low, correct): correct\n",
        ),
        (
            "/play numeric|/auto 25",
            "is lower: 3\nComputer guesses: 25\n",
        ),
        ("/range 1 3|high|/auto", "Answering for you, about 1."),
        (
            "high|c|y|low|low|/stats",
            "This round: 2 turns. Last round: 2 turns.",
        ),
        ("/range 1 1000000000|/stats", "at most 30 turns."),
        (
            "/lies 2|/play seek|/stats",
            "Ideal for 1 to 100: at most 7 turns.",
        ),
        (
            "/range 0 0|/play seek|0",
            "That took 1 turn; 1 is always enough.",
        ),
        (
            "/range 1 2|/opponent adaptive|/play seek|1|1",
            "wasted; earlier answers left only 2.",
        ),
        (
            "/opponent adaptive|/play seek|1|/stats",
            "This round: 1 turn.",
        ),
        ("/opponent adaptive", "used only in seek"),
        ("/play seek|/lies 1", "used only in classic and numeric"),
        (
            "/play casino|/range 1 5",
            "used only in classic, numeric and seek",
        ),
        ("/play casino|/name Ada", "Would you like to play a game?"),
        ("/play casino|y|/name Ada", "You have 100 chips."),
        ("/play seek|HELP", "Guess my number."),
        ("/HELP me", "/range MIN MAX"),
        (
            "/play casino|/seed 361|y|50",
            "Computer's number: 60\nPlayer WINS\nPlay again?",
        ),
        (
            "high|c|y|c|/stats",
            "This connection: 2 rounds, 3 turns, 0 contradictions.",
        ),
        ("c", "Good game, Dave!\nPlay again?"),
        (
            "/opponent adaptive|/play seek|1|2|3|4|5|6|7|8",
            "this is: low\nPlayer guesses:",
        ),
        (
            "play seek",
            "Error [bad-answer]: A command starts with a slash, as in /play.",
        ),
        ("c|Name Ada", "as in /name."),
        ("/play seek|who", "Error [not-a-number]: A command starts"),
        ("/exam|/play numeric", "Choose a number"),
        ("/opponent Bob", "/play duel"),
        ("/scores", "Nobody has bet yet."),
        ("/name Why?|c", "Good game, Why?!"),
    ]);
    assert_eq!(
        Dialogue::new(1).send("high|/seed 238488").lines().nth(1),
        Some("Computer guesses: 60")
    );
    assert!(reply_to("/prompts inline").ends_with("correct): "));
}

#[test]
fn only_a_round_with_a_typed_turn_is_abandoned() {
    let mut dialogue = Dialogue::new(1);
    dialogue
        .send("/play seek|/opponent adaptive|1|2|/play classic|/play classic|high|/play casino");
    assert_eq!(
        dialogue.rounds(),
        [
            (Outcome::Abandoned, 2, false),
            (Outcome::Abandoned, 1, false)
        ]
    );
}

#[test]
fn the_longest_accusation_fits_in_a_line() {
    let mut dialogue = Dialogue::new(1);
    dialogue.send(&format!("/play numeric|/range {} {}", i64::MIN, i64::MAX));
    let guess = |reply: String| {
        reply
            .split("guesses: ")
            .nth(1)?
            .lines()
            .next()?
            .parse::<i64>()
            .ok()
    };
    let mut last = guess(dialogue.send("")).unwrap();
    for _ in 0..150 {
        // Takes back each guess that would use up more than a twentieth of the numbers.
        let is_near = |next: &i64| next.abs_diff(last) <= i64::MAX.abs_diff(last) / 20;
        let tries = ["2"].into_iter().chain(["/undo|2"; 1000]);
        last = tries
            .filter_map(|lines| guess(dialogue.send(lines)))
            .find(is_near)
            .unwrap();
    }
    let reply = dialogue.send(&format!("/secret {}", i64::MIN));
    assert!(
        reply.contains(" and 50 more, but") && reply.len() <= 8192,
        "{reply}"
    );
}

#[test]
fn help_fits_a_screen_of_80_by_24() {
    for game in ["classic", "numeric", "casino", "seek"] {
        let help = reply_to(&format!("/play {game}|/help"));
        assert!(
            help.lines().count() < 24 && help.lines().rev().skip(1).all(|line| line.len() < 80),
            "{help}"
        );
    }
}
