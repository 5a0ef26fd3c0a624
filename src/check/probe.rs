//! Plays the shortest round before the checks begin, to learn the server's [`Habits`].

use std::time::Duration;

use super::habits::{Habits, LINE_ENDS};
use super::player::{DUE_GUESS, has_error};
use super::server::{Server, Target};
use crate::game::{Answer, Range};

pub(super) async fn habits_of(target: &Target, timeout: Duration) -> Habits {
    for line_end in LINE_ENDS {
        let habits = Habits {
            line_end,
            ..Habits::SOUND
        };
        let mut server = Server::new(target, timeout, habits);
        if let Some(swaps) = swaps_high_and_low(&mut server).await {
            server.habits.swaps_high_and_low = swaps;
            return server.habits;
        }
    }
    Habits {
        can_play: false,
        ..Habits::SOUND
    }
}

/// Sees which way the second guess goes. Returns `None` if the server cannot play the round.
async fn swaps_high_and_low(server: &mut Server<'_>) -> Option<bool> {
    let mut player = server.greeted().await.ok()?;
    let first_guess = player.guess;
    let answer = player.any_safe_answer();
    player.send(answer.as_str()).await;
    let reply = player.link.reply(DUE_GUESS).await.ok()?;

    // At an end of the range, a swapped answer leaves no number, so there is no second guess.
    let is_at_an_end = [Range::default().min(), Range::default().max()].contains(&first_guess);
    if is_at_an_end && reply.caught_cheating() {
        server.dismiss(player).await;
        return Some(true);
    }

    let second_guess = reply.guess().filter(|_| !has_error(&reply))?;
    player.win("correct").await.ok()?;
    server.dismiss(player).await;
    let way = Answer::truthful(first_guess, second_guess);
    Some(way != answer && second_guess != first_guess)
}
