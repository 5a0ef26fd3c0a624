//! The two checks of the rules. They play whole rounds, and the referee judges every reply.

use crate::check::failure::{Checked, Explain, Failure};
use crate::check::player::{DUE_END, DUE_GUESS, NOT_UNDERSTOOD, Player, has_error};
use crate::check::server::Server;
use crate::client::Reply;
use crate::game::{Answer, Range};
use crate::protocol::line::{CAUGHT, GOOD_GAME};
use crate::referee::{Foul, Progress, Referee};

/// A server that guesses at random may get past its bug by luck, but not this many times.
const REPEATS: usize = 12;

const NEEDS_A_LOOP: &str =
    "It serves only its first client, or has crashed. Accept clients in a loop.";
const OFF_BY_ONE: &str = "It is off by one. After high the upper bound is the guess minus 1, and \
                          after low the lower bound is the guess plus 1.";
const SWAPPED: &str = "High and low are swapped, or a bound is forgotten. High means that the guess \
                       is above the player's number.";
const OUTSIDE: &str = "The bounds must start as 1 and 100, and both are included.";
const TOO_SOON: &str = "It calls cheating while one number is still left, moves a bound too far, or \
                        does not start each client from 1 and 100.";
const NO_QUESTION: &str = "Ask \"Play again?\" at the end of every round, and wait for the answer.";
const NO_TEST: &str = "After each answer, test whether the lower bound has passed the upper one. If \
                       you do, see that each answer moves a bound 1 past the guess.";

/// The server finds each number from 1 to 100, and each guess fits all the earlier answers.
pub(super) async fn every_number(server: &mut Server<'_>) -> Checked {
    let cannot_play = !server.habits.can_play;
    let ends = [1, 100].repeat(REPEATS);
    for (earlier_rounds, secret) in (1..=100).chain(ends).enumerate() {
        let mut greeted = server.greeted().await;
        if earlier_rounds > 0 {
            greeted = greeted.suspect(NEEDS_A_LOOP);
        }
        let mut player = greeted.blocks_others_if(cannot_play)?;
        let truth = |guess| Answer::truthful(guess, secret);
        let ending = play(&mut player, truth)
            .await
            .blocks_others_if(cannot_play)?;
        check_words(&player, &ending)?;
        server.dismiss(player).await;
    }
    Ok(())
}

/// When the answers leave no number, the server says so and asks whether to play again.
pub(super) async fn cheating(server: &mut Server<'_>) -> Checked {
    // The player pretends that the number is 37.5, 0.5 or 100.5, so no guess is ever correct.
    for below in [37, 0, 100].repeat(REPEATS) {
        let mut player = server.new_game().await?;
        let lie = |guess| {
            if guess > below {
                Answer::TooHigh
            } else {
                Answer::TooLow
            }
        };
        play(&mut player, lie).await?;
        server.dismiss(player).await;
    }
    Ok(())
}

/// Plays a round to its end, and returns the last reply.
async fn play(player: &mut Player, answer_to: impl Fn(i64) -> Answer) -> Checked<Reply> {
    let mut referee = Referee::new(Range::default());
    let mut reply = player.opening.clone();
    let mut turns = Vec::new();
    loop {
        let guess = match referee.judge(&reply) {
            Ok(Progress::Guess(guess)) => guess,
            Ok(Progress::Found | Progress::Caught) => return Ok(reply),
            Err(foul) => return Err(explain(player, foul, &referee, &reply, &turns)),
        };
        let answer = answer_to(guess);
        turns.push((guess, answer));
        referee.note(guess, answer);
        player.send(answer.as_str()).await;
        let next = player.link.reply(&due(&referee)).await;
        reply = match referee.open() {
            Some(_) if referee.is_found() => next.suspect(NO_QUESTION)?,
            Some(_) => next?,
            None => next.suspect(NO_TEST)?,
        };
    }
}

/// What the next reply should be.
fn due(referee: &Referee) -> String {
    match referee.open() {
        None => format!("a line that starts with {CAUGHT:?}, and \"Play again?\""),
        Some(_) if referee.is_found() => DUE_END.into(),
        Some(open) => format!("{DUE_GUESS}; the answers leave {open}"),
    }
}

/// `turns` are the round's earlier guesses, with their answers.
fn explain(
    player: &Player,
    foul: Foul,
    referee: &Referee,
    reply: &Reply,
    turns: &[(i64, Answer)],
) -> Box<Failure> {
    let (instead, suspicion) = match foul {
        _ if has_error(reply) => ("The server sent an error.".into(), NOT_UNDERSTOOD),
        Foul::RuledOut(guess) => {
            let suspicion = if !Range::default().contains(guess) {
                OUTSIDE
            } else if turns.iter().any(|&(earlier, _)| earlier == guess) {
                OFF_BY_ONE
            } else {
                SWAPPED
            };
            (format!("The server guessed {guess}."), suspicion)
        }
        Foul::MissedCheat => (missed_cheat(turns), NO_TEST),
        Foul::FalseAccusation => {
            let suspicion = if player.habits.swaps_high_and_low {
                SWAPPED
            } else {
                TOO_SOON
            };
            (
                "The server took the answers for cheating.".into(),
                suspicion,
            )
        }
        Foul::NoGuess => (
            "No guess came.".into(),
            "Only correct ends a round in which a number is left.",
        ),
        Foul::DidNotEnd => ("The server asked about a guess again.".into(), NO_QUESTION),
    };
    player.link.failure(&due(referee), instead, suspicion)
}

/// Names the two bounds that have met, because their turns may be too far back for the transcript.
fn missed_cheat(turns: &[(i64, Answer)]) -> String {
    let mut above = Range::default().min() - 1;
    let mut below = Range::default().max() + 1;
    for &(guess, answer) in turns {
        match answer {
            Answer::TooLow => above = guess,
            _ => below = guess,
        }
    }
    format!("The server did not say that, though no number is above {above} and below {below}.")
}

/// The first and the last line of a round are part of the protocol too.
fn check_words(player: &Player, ending: &Reply) -> Checked {
    let due = if player.opening.range() != Some(Range::default()) {
        "the line \"Player is thinking of a number between 1 and 100.\" at the start of a round"
            .into()
    } else if ending.after(GOOD_GAME).is_none() {
        format!("the line \"{GOOD_GAME}Dave!\" at the end of a round")
    } else {
        return Ok(());
    };
    Err(player.link.failure(
        &due,
        "That line did not come.",
        "It is missing, or spelled in another way.",
    ))
}
