//! An attempt at the exam. It deals ordinary rounds, and marks their records.

use super::classic::ClassicRound;
use super::round::{Output, Round};
use super::seek::SeekRound;
use super::{Attempt, EventKind};
use crate::game::exam::{self, ExamRound};
use crate::game::{Game, Mistake, Outcome, Record, Rng};
use crate::protocol::{Dialect, Error, Line, mask};

pub(super) struct ExamAttempt {
    /// `None` for a guest's practice.
    pub(super) recorded: Option<Attempt>,
    pub(super) marked: Vec<Record>,
    undealt: Vec<ExamRound>,
    /// A line that could not be used, and so lost the present round.
    unusable: Option<String>,
    /// The session's own generator, set aside so that no seed reaches a recorded attempt.
    seeded: Option<Rng>,
}

impl ExamAttempt {
    pub(super) fn open(recorded: Option<Attempt>, out: &mut dyn Output) -> Box<Self> {
        let seeded = recorded.as_ref().map(|_| std::mem::replace(out.rng(), Rng::unpredictable()));
        if recorded.is_none() {
            out.say(Line::ExamNotRecorded);
        }
        let undealt = exam::rounds(out.rng());
        Box::new(Self { recorded, marked: Vec::new(), undealt, unusable: None, seeded })
    }

    /// Opens the next round, or else says the score.
    pub(super) fn deal(&mut self, out: &mut dyn Output) -> Option<Box<dyn Round>> {
        let Some(round) = self.undealt.pop() else {
            if self.recorded.is_none() {
                out.say(Line::ExamNotRecorded);
            }
            out.say(Line::ExamScore(exam::score(&self.marked)));
            out.emit(EventKind::Exam { score: exam::score(&self.marked) as u32 });
            self.close(out);
            return None;
        };
        out.say(Line::ExamRound(self.marked.len() + 1));
        Some(match round {
            ExamRound::Answer(rules) => {
                rules.secret().into_iter().for_each(|secret| out.say(Line::YourNumber(secret)));
                ClassicRound::open(rules, Dialect::Classic, false, out)
            }
            ExamRound::Seek(rules) => {
                let ideal = rules.range().ideal_turns();
                SeekRound::open(rules, Some(ideal), out)
            }
        })
    }

    pub(super) fn stop(&mut self, error: Error, out: &mut dyn Output) {
        out.say(Line::Error(error));
        out.say(Line::ExamStopped);
        self.close(out);
    }

    fn close(&mut self, out: &mut dyn Output) {
        if let Some(rng) = self.seeded.take() {
            *out.rng() = rng;
        }
    }

    /// A line that would otherwise only be an error loses the round.
    pub(super) fn handle_line(
        &mut self,
        round: &mut dyn Round,
        line: Result<&str, Error>,
        out: &mut dyn Output,
    ) -> Result<(), Error> {
        let handled = line.and_then(|line| round.handle_line(line, out));
        self.unusable = handled.err().map(|_| line.unwrap_or_default().into());
        handled
    }

    pub(super) fn has_lost_round(&self) -> bool {
        self.unusable.is_some()
    }

    pub(super) fn mark(&mut self, round: &mut Record) {
        round.line = self.unusable.as_deref().map(mask::excerpt);
        round.mistake = match (self.unusable.take().map(|line| line.parse()), round.game) {
            (Some(Ok(stray)), Game::Seek) => Some(Mistake::in_guesses(round, Some(stray))),
            (Some(_), _) => Some(Mistake::UnusableLine),
            (None, _) if round.outcome == Outcome::Lost => Some(Mistake::in_guesses(round, None)),
            (None, _) => round.mistake,
        };
        round.outcome = match (round.mistake, round.outcome) {
            (Some(_), _) => Outcome::Lost,
            (None, Outcome::Found) => Outcome::Won,
            (None, outcome) => outcome,
        };
        self.marked.push(round.clone());
    }

    pub(super) fn announce(&self, out: &mut dyn Output) {
        let mistake = self.marked.last().and_then(|round| round.mistake);
        out.say(mistake.map_or(Line::PointWon, Line::PointLost));
    }
}
