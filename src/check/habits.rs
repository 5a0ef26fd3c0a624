//! Finds out how to play with a server in spite of its bugs.
//!
//! Nearly every check has to give a few answers. If the server takes only one of the two line ends,
//! or swaps high and low, those checks go along with it. So such a bug costs only its own points.

use std::time::Duration;

use super::failure::Checked;
use super::server::{Server, Target};
use crate::game::Answer;

pub(super) const LINE_ENDS: [&str; 2] = ["\r\n", "\n"];

#[derive(Clone, Copy)]
pub(super) struct Habits {
    /// Whether the server can take one answer and then `correct`, with either line end.
    pub(super) can_play: bool,
    pub(super) line_end: &'static str,
    pub(super) swaps_high_and_low: bool,
    /// The server has been seen to leave a connection open, so its close is not waited for again.
    pub(super) never_closes: bool,
}

impl Habits {
    pub(super) const SOUND: Self = Self {
        can_play: true,
        line_end: LINE_ENDS[0],
        swaps_high_and_low: false,
        never_closes: false,
    };

    pub(super) async fn of(target: &Target, timeout: Duration) -> Self {
        for line_end in LINE_ENDS {
            let habits = Self {
                line_end,
                ..Self::SOUND
            };
            let mut server = Server::new(target, timeout, habits);
            if let Ok(swaps) = swaps_high_and_low(&mut server).await {
                server.habits.swaps_high_and_low = swaps;
                return server.habits;
            }
        }
        Self {
            can_play: false,
            ..Self::SOUND
        }
    }

    /// What the server takes `answer` to mean.
    pub(super) fn meaning_of(self, answer: Answer) -> Answer {
        match answer {
            Answer::TooHigh if self.swaps_high_and_low => Answer::TooLow,
            Answer::TooLow if self.swaps_high_and_low => Answer::TooHigh,
            _ => answer,
        }
    }
}

/// Plays the shortest round, and sees which way the second guess goes.
async fn swaps_high_and_low(server: &mut Server<'_>) -> Checked<bool> {
    let mut player = server.greeted().await?;
    let first_guess = player.guess;
    let answer = player.safe_answer(Answer::TooLow).unwrap_or(Answer::TooLow);
    player.play_briefly(answer).await?;
    let way = Answer::truthful(first_guess, player.guess);
    let went_the_wrong_way = way != answer && player.guess != first_guess;
    server.dismiss(player).await;
    Ok(went_the_wrong_way)
}
