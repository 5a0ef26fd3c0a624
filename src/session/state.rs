//! Where a dialogue stands.
//!
//! A round lives inside the state that needs it, so a round cannot exist at a moment when none is
//! being played. docs/architecture.md has a diagram of the changes from one state to another.

use super::exam::ExamAttempt;
use super::round::{Output, Round, Step};
use crate::protocol::Prompt;

#[derive(Default)]
pub(super) enum State {
    /// The casino has asked whether to play.
    Invited,
    Playing(Box<dyn Round>),
    Exam(Box<dyn Round>, Box<ExamAttempt>),
    /// The round ended in a contradiction. It is kept, because `/undo` can reopen it.
    Caught(Box<dyn Round>),
    /// No round is being played, and the question is `Play again?`.
    #[default]
    Over,
}

impl State {
    /// Says whatever leads up to the player's next move, and returns what that move is.
    pub(super) fn step(&mut self, out: &mut dyn Output) -> Step {
        match self {
            Self::Invited => Step::Prompt(Prompt::Invitation),
            Self::Exam(_, exam) if exam.has_lost_round() => Step::End,
            Self::Playing(round) | Self::Exam(round, _) => round.step(out),
            Self::Caught(_) | Self::Over => Step::Prompt(Prompt::PlayAgain),
        }
    }

    /// Makes a round that ended in a contradiction the round in progress again.
    pub(super) fn reopen(&mut self) {
        *self = match std::mem::take(self) {
            Self::Caught(round) => Self::Playing(round),
            other => other,
        };
    }

    /// The round in progress.
    pub(super) fn round(&self) -> Option<&dyn Round> {
        match self {
            Self::Playing(round) | Self::Exam(round, _) => Some(round.as_ref()),
            _ => None,
        }
    }

    /// The number of the exam's round in progress, from 1.
    pub(super) fn exam_round(&self) -> Option<usize> {
        match self {
            Self::Exam(_, exam) => Some(exam.round_number()),
            _ => None,
        }
    }
}
