//! A player who makes the simple moves from which most checks are built.
//!
//! These moves ask as little of the server as they can. A guess only has to be on the right side of
//! the one before, so a server that is off by one still passes the checks that are about other
//! things. The two checks of the rules use `checks::rules` and its referee instead.

use super::failure::Checked;
use super::habits::Habits;
use super::link::{ERROR_WORD, Link};
use crate::client::Reply;
use crate::game::{Answer, Range};
use crate::protocol::Prompt;

/// A simple move leaves at least this many numbers, so a server that is off by one cannot run out.
const ROOM: u128 = 8;
/// A server that is off by one may repeat a guess by chance, but not this often.
const MAX_REPEATS: usize = 8;

pub(super) const DUE_GUESS: &str = "a guess, and the prompt";
pub(super) const DUE_END: &str = "the end of the round, and \"Play again?\"";
const NO_GUESS: &str =
    "The reply must end with a line such as \"Computer guesses: 50\", and then the prompt.";
pub(super) const NOT_UNDERSTOOD: &str =
    "The answer was not understood. Strip the line end before you compare it.";
const WRONG_WAY: &str = "High and low are swapped, or the guess does not depend on the answer. High \
                         means that the guess is above the player's number.";

pub(super) struct Player {
    pub(super) link: Link,
    pub(super) habits: Habits,
    /// The reply that opened the present round.
    pub(super) opening: Reply,
    /// The guess that is waiting for its answer.
    pub(super) guess: i64,
    /// The numbers that fit the answers so far.
    pub(super) open: Range,
}

impl Player {
    pub(super) fn new(link: Link, habits: Habits) -> Self {
        Self {
            link,
            habits,
            opening: Reply::default(),
            guess: 0,
            open: Range::default(),
        }
    }

    /// `text` with the line end that this server takes.
    pub(super) fn line(&self, text: &str) -> Vec<u8> {
        [text, self.habits.line_end].concat().into()
    }

    pub(super) async fn send(&mut self, text: &str) {
        self.link.send(&self.line(text)).await;
    }

    /// Reads the reply that opens a round.
    pub(super) async fn expect_round(&mut self) -> Checked {
        self.open = Range::default();
        self.opening = self.expect_guess().await?;
        Ok(())
    }

    /// Reads a reply that ends with a guess and the prompt.
    pub(super) async fn expect_guess(&mut self) -> Checked<Reply> {
        let reply = self.reply_without_error(DUE_GUESS).await?;
        match (reply.guess(), reply.prompt) {
            (Some(guess), Some(Prompt::Answer)) => self.guess = guess,
            (_, Some(Prompt::Answer)) => {
                let instead = "The prompt came with no guess that could be read.";
                return Err(self.link.failure(DUE_GUESS, instead, NO_GUESS));
            }
            _ => {
                return Err(self
                    .link
                    .failure(DUE_GUESS, "The round ended.", NOT_UNDERSTOOD));
            }
        }
        Ok(reply)
    }

    /// Reads the reply to a guess that was correct.
    pub(super) async fn expect_end(&mut self) -> Checked {
        let reply = self.reply_without_error(DUE_END).await?;
        if reply.prompt != Some(Prompt::PlayAgain) {
            return Err(self.link.failure(
                DUE_END,
                "The server asked about a guess again.",
                NOT_UNDERSTOOD,
            ));
        }
        Ok(())
    }

    async fn reply_without_error(&mut self, due: &str) -> Checked<Reply> {
        let reply = self.link.reply(due).await?;
        if has_error(&reply) {
            return Err(self
                .link
                .failure(due, "The server sent an error.", NOT_UNDERSTOOD));
        }
        Ok(reply)
    }

    /// Says that the guess is correct, spelled as `text`.
    pub(super) async fn win(&mut self, text: &str) -> Checked {
        self.send(text).await;
        self.expect_end().await
    }

    /// Whether `answer` would leave enough numbers for a simple move.
    pub(super) fn has_room_for(&self, answer: Answer) -> bool {
        self.left_by(answer).is_some_and(|left| left.size() >= ROOM)
    }

    fn left_by(&self, answer: Answer) -> Option<Range> {
        let meaning = self.habits.meaning_of(answer);
        self.open.narrowed(self.guess, meaning)
    }

    /// `wanted` if there is room for it, or else its opposite, or else nothing.
    pub(super) fn safe_answer(&self, wanted: Answer) -> Option<Answer> {
        [wanted, Answer::TooHigh, Answer::TooLow]
            .into_iter()
            .find(|&answer| self.has_room_for(answer))
    }

    /// An answer for a check that does not mind which it is.
    pub(super) fn any_safe_answer(&self) -> Answer {
        self.safe_answer(Answer::TooLow).unwrap_or(Answer::TooLow)
    }

    /// Notes that `answer` is given to the present guess.
    fn note(&mut self, answer: Answer) {
        self.open = self.left_by(answer).unwrap_or(self.open);
    }

    /// Gives one safe answer. This asks only that it is understood, and not for a good guess.
    pub(super) async fn take_a_turn(&mut self, wanted: Answer) -> Checked {
        if let Some(answer) = self.safe_answer(wanted) {
            self.note(answer);
            self.send(answer.as_str()).await;
            self.expect_guess().await?;
        }
        Ok(())
    }

    /// One answer, and then `correct`.
    pub(super) async fn play_briefly(&mut self, wanted: Answer) -> Checked {
        self.take_a_turn(wanted).await?;
        self.win("correct").await
    }

    /// Gives `answer`, spelled as `text`. The next guess must be on that side of this one.
    pub(super) async fn answer(&mut self, answer: Answer, text: &str) -> Checked {
        let guess = self.guess;
        self.note(answer);
        for _ in 0..MAX_REPEATS {
            self.send(text).await;
            self.expect_guess().await?;
            if self.guess != guess {
                break;
            }
        }
        let meaning = self.habits.meaning_of(answer);
        if Answer::truthful(guess, self.guess) != meaning {
            let side = if meaning == Answer::TooHigh {
                "below"
            } else {
                "above"
            };
            let due = format!("a guess {side} {guess}");
            let instead = format!("The server guessed {}.", self.guess);
            return Err(self.link.failure(&due, instead, WRONG_WAY));
        }
        Ok(())
    }
}

pub(super) fn has_error(reply: &Reply) -> bool {
    reply.after(ERROR_WORD).is_some()
}
