//! The dialogue of the exam: ordinary rounds, one after another, each marked as it ends.

use super::{Errand, Next, Outcome, Output, Request, RoundRecord, Session, Stage};
use crate::game::exam::{self, Task};
use crate::game::{Dice, Mistake};
use crate::protocol::{Error, Reply};

/// One attempt at the exam.
#[derive(Debug)]
pub(super) struct Sitting {
    /// `None` for a guest's practice.
    attempt: Option<u32>,
    tasks_left: Vec<Task>,
    marked: Vec<RoundRecord>,
    /// The session's own dice, set aside so that no seed reaches a recorded exam.
    own_dice: Option<Dice>,
}

impl Sitting {
    pub(super) fn round_number(&self) -> usize {
        exam::ROUNDS - self.tasks_left.len()
    }
}

impl Session {
    pub(super) fn start_exam(&mut self, attempt: Option<u32>, out: &mut impl Output) -> Next {
        let own_dice = attempt.map(|_| std::mem::replace(&mut self.dice, Dice::unpredictable()));
        let tasks_left = exam::paper(&mut self.dice);
        self.exam = Some(Box::new(Sitting { attempt, tasks_left, marked: Vec::new(), own_dice }));
        if attempt.is_none() {
            out.say(Reply::ExamNotRecorded);
        }
        self.next_task(out)
    }

    /// A line that cannot be used is only refused, except in an exam, where it loses the round.
    pub(super) fn unusable(
        &mut self,
        error: Error,
        line: &str,
        out: &mut impl Output,
    ) -> Result<Next, Error> {
        let mistake = match (&self.exam, &self.stage, line.parse()) {
            (None, ..) => return Err(error),
            (_, Stage::Seeking(round), Ok(stray)) => Mistake::in_guesses(round, Some(stray)),
            _ => Mistake::UnusableLine,
        };
        out.say(Reply::Error(error));
        Ok(self.finish_exam_round(Some(mistake), out))
    }

    pub(super) fn finish_exam_round(
        &mut self,
        mistake: Option<Mistake>,
        out: &mut impl Output,
    ) -> Next {
        match self.conclude(mistake.map_or(Outcome::Won, |_| Outcome::Lost), mistake, out) {
            Some(request) => self.send(Errand::ExamRound(mistake), request),
            None => self.announce_point(mistake, out),
        }
    }

    pub(super) fn mark_exam(&mut self, round: RoundRecord) -> Option<Request> {
        let login = self.login();
        let exam = self.exam.as_mut()?;
        exam.marked.push(round);
        Some(Request::SaveExam {
            login: login?,
            attempt: exam.attempt?,
            rounds: exam.marked.clone(),
        })
    }

    pub(super) fn announce_point(
        &mut self,
        mistake: Option<Mistake>,
        out: &mut impl Output,
    ) -> Next {
        self.tell_result(out);
        out.say(mistake.map_or(Reply::PointWon, Reply::PointLost));
        self.next_task(out)
    }

    pub(super) fn stop_exam(&mut self, error: Error, out: &mut impl Output) -> Next {
        self.clear_table();
        out.say(Reply::Error(error));
        out.say(Reply::ExamStopped);
        self.ask(out)
    }

    /// Puts away the round and any exam, which leaves the ordinary game between rounds.
    pub(super) fn clear_table(&mut self) {
        if let Some(dice) = self.exam.take().and_then(|exam| exam.own_dice) {
            self.dice = dice;
        }
        self.stage = Stage::Over;
    }

    fn next_task(&mut self, out: &mut impl Output) -> Next {
        let exam = self.exam.as_mut().expect("only an exam has tasks");
        let Some(task) = exam.tasks_left.pop() else {
            if exam.attempt.is_none() {
                out.say(Reply::ExamNotRecorded);
            }
            out.say(Reply::ExamScore(RoundRecord::score(&exam.marked)));
            self.clear_table();
            return self.ask(out);
        };
        out.say(Reply::ExamRound(exam.round_number()));
        match task {
            Task::Seek(round) => self.open_seeking(round, out),
            Task::Answer(round) => {
                out.say(Reply::YourNumber(round.secret().expect("the exam deals a number")));
                self.open_answering(round, out)
            }
        }
    }
}
