//! Says whether a server's guesses and verdicts in a classic round are right.
//!
//! `guessd bot` and `guessd check` both ask it. It is given each reply, and keeps track of the
//! numbers that the answers still allow. It does no I/O, and ignores the lines that it does not know.

use crate::client::Reply;
use crate::game::{Answer, Range};
use crate::protocol::Prompt;

/// A way in which a server can break the rules.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub(crate) enum Foul {
    #[error("the server ended a round that was still open")]
    NoGuess,
    #[error("the server guessed a number that was ruled out")]
    RuledOut(i64),
    #[error("the server missed a cheat")]
    MissedCheat,
    #[error("the server accused an honest player")]
    FalseAccusation,
    #[error("the server did not end a finished round")]
    DidNotEnd,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Progress {
    /// The round goes on, with this guess.
    Guess(i64),
    Found,
    Caught,
}

pub(crate) struct Referee {
    /// The numbers that fit all of the answers. It is `None` once no number does.
    open: Option<Range>,
    is_found: bool,
}

impl Referee {
    pub(crate) fn new(range: Range) -> Self {
        Self {
            open: Some(range),
            is_found: false,
        }
    }

    pub(crate) fn open(&self) -> Option<Range> {
        self.open
    }

    pub(crate) fn is_found(&self) -> bool {
        self.is_found
    }

    /// Notes what the player said about a guess.
    pub(crate) fn note(&mut self, guess: i64, answer: Answer) {
        self.open = self.open.and_then(|open| open.narrowed(guess, answer));
        self.is_found = answer == Answer::Correct;
    }

    /// Judges the reply that opens the round, or the reply to the latest answer.
    pub(crate) fn judge(&self, reply: &Reply) -> Result<Progress, Foul> {
        let ended = |progress| match reply.prompt {
            Some(Prompt::PlayAgain) => Ok(progress),
            _ => Err(Foul::DidNotEnd),
        };
        match self.open {
            None if reply.caught_cheating() => ended(Progress::Caught),
            None => Err(Foul::MissedCheat),
            Some(_) if reply.caught_cheating() => Err(Foul::FalseAccusation),
            Some(_) if self.is_found => ended(Progress::Found),
            Some(open) => match reply.guess() {
                Some(guess) if !open.contains(guess) => Err(Foul::RuledOut(guess)),
                Some(guess) if reply.prompt == Some(Prompt::Answer) => Ok(Progress::Guess(guess)),
                _ => Err(Foul::NoGuess),
            },
        }
    }
}
