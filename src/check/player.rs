//! A player who makes the simple moves from which most checks are built.
//!
//! These moves ask as little of the server as they can. A guess only has to be on the right side of
//! the one before, so a server that is off by one still passes the checks that are about other
//! things. The two checks of the rules use `checks::rules` and its referee instead.

use super::failure::Checked;
use super::link::Link;
use crate::client::Reply;
use crate::game::{Answer, Range};
use crate::protocol::{Prompt, line};

/// A simple move leaves at least this many numbers, so that no slip at an edge can end the round.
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
    pub(super) line_end: &'static str,
    /// The reply that opened the present round.
    pub(super) opening: Reply,
    /// The guess that is waiting for its answer.
    pub(super) guess: i64,
    /// The numbers that fit the answers so far.
    pub(super) open: Range,
}

impl Player {
    pub(super) fn new(link: Link, line_end: &'static str) -> Self {
        Self {
            link,
            line_end,
            opening: Reply::default(),
            guess: 0,
            open: Range::default(),
        }
    }

    /// `text` with the line end that this server takes.
    pub(super) fn line(&self, text: &str) -> Vec<u8> {
        [text, self.line_end].concat().into()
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
            return Err(self
                .link
                .failure(DUE_END, "The round went on.", NOT_UNDERSTOOD));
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
        let left = self.open.narrowed(self.guess, answer);
        left.is_some_and(|left| left.size() >= ROOM)
    }

    /// `wanted` if there is room for it, or else its opposite, or else nothing.
    pub(super) fn safe_answer(&self, wanted: Answer) -> Option<Answer> {
        [wanted, Answer::TooHigh, Answer::TooLow]
            .into_iter()
            .find(|&answer| self.has_room_for(answer))
    }

    /// Notes that `answer` is given to the present guess.
    pub(super) fn note(&mut self, answer: Answer) {
        self.open = self.open.narrowed(self.guess, answer).unwrap_or(self.open);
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
        if Answer::truthful(guess, self.guess) != answer {
            let side = if answer == Answer::TooHigh {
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

/// A student's error needs no code, so this looks only for the first word of guessd's own.
pub(super) fn has_error(reply: &Reply) -> bool {
    reply
        .after(line::ERROR.trim_end_matches([' ', '[']))
        .is_some()
}
