//! How a round ends, whether it was finished or left.
//!
//! The steps are always the same: take the round's record, save it, and only then announce the
//! result. The three kinds of round differ in what happens when the save fails, so each has a
//! function of its own.

use super::Session;
use super::exam::ExamAttempt;
use super::round::{Output, Round};
use super::state::State;
use crate::game::{Outcome, Record};
use crate::protocol::{Error, Line};

impl Session {
    /// Ends the round in progress, if there is one. The state is then `Over`, unless the round can
    /// be reopened or the exam has another.
    pub(super) async fn end_round(&mut self) -> Result<(), Error> {
        match std::mem::take(&mut self.state) {
            State::Playing(mut round) => {
                round.leave(&mut self.context);
                let record = round.record();
                if record.is_blank() {
                    return Ok(());
                }
                match record.stake {
                    Some(stake) => self.end_bet(round, &record, stake).await,
                    None => self.end_plain_round(round, &record).await,
                }
            }
            State::Exam(round, exam) => self.end_exam_round(round, exam).await,
            State::Invited | State::Caught(_) | State::Over => Ok(()),
        }
    }

    /// Nothing depends on a plain round, so its result is told even if it could not be saved.
    async fn end_plain_round(
        &mut self,
        mut round: Box<dyn Round>,
        record: &Record,
    ) -> Result<(), Error> {
        let saved = self.context.save_round(record).await;
        if saved != Err(Error::LOGGED_OUT) {
            round.announce(&mut self.context);
            if record.outcome == Outcome::Contradiction {
                self.state = State::Caught(round);
            }
        }
        self.context.emit_round(record, false);

        match saved {
            Err(error) if record.outcome == Outcome::Abandoned => self.lose_left_round(error),
            _ => saved,
        }
    }

    /// A bet that could not be saved never happened, so nothing of it is told or logged.
    async fn end_bet(
        &mut self,
        mut round: Box<dyn Round>,
        record: &Record,
        stake: i64,
    ) -> Result<(), Error> {
        let settlement = self.context.save_bet(record, stake).await?;
        round.announce(&mut self.context);
        self.context.emit_round(record, false);
        self.context.announce_bet(record, stake, settlement);
        Ok(())
    }

    /// A point is part of a grade. If it cannot be saved it is not told, and the exam stops.
    async fn end_exam_round(
        &mut self,
        mut round: Box<dyn Round>,
        mut exam: Box<ExamAttempt>,
    ) -> Result<(), Error> {
        let record = exam.mark(round.record(), &mut self.context);
        let was_left = record.outcome == Outcome::Abandoned;

        if let Err(error) = exam.save(&mut self.context).await {
            self.context.emit_round(&record, true);
            if was_left {
                return self.lose_left_round(error);
            }
            return exam.stop(error, &mut self.context);
        }

        round.announce(&mut self.context);
        self.context.emit_round(&record, true);
        if was_left {
            exam.emit_score(&mut self.context);
        } else {
            exam.announce(&record, &mut self.context);
            self.deal_exam_round(exam);
        }
        Ok(())
    }

    /// Opens the exam's next round. After the last one, the exam says its score and is over.
    pub(super) fn deal_exam_round(&mut self, mut exam: Box<ExamAttempt>) {
        self.state = match exam.deal(&mut self.context) {
            Some(round) => State::Exam(round, exam),
            None => State::Over,
        };
    }

    /// A round that the player left could not be saved. This says so but returns `Ok`, so that the
    /// command that left the round still takes effect. Only a lapsed login stops that command.
    fn lose_left_round(&mut self, error: Error) -> Result<(), Error> {
        if error == Error::LOGGED_OUT {
            return Err(error);
        }
        self.context.say(Line::Error(Error::LeftRoundNotStored));
        Ok(())
    }
}
