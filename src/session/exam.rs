//! An attempt at the exam. It deals ordinary rounds, and marks their records.

use std::time::{Duration, Instant};

use super::classic::ClassicRound;
use super::round::{Output, Round};
use super::seek::SeekRound;
use super::{Attempt, Context, Departure, EventKind, Host};
use crate::game::exam::{self, ExamRound, LOGIC_ROUNDS, ROUNDS};
use crate::game::{Answer, Game, Mistake, Outcome, Precision, Record, Rng, diagnosis};
use crate::protocol::fault::Fault;
use crate::protocol::line::ExamLine;
use crate::protocol::{Command, Dialect, Error, Input, Line, mask};

/// How each of the last rounds is delivered, and the mistake of a program that cannot take it.
/// The pause is longer than any sleep with which a program could get this far in time.
const FRAMING_ROUNDS: [(Fault, Mistake); ROUNDS - LOGIC_ROUNDS] = [
    (Fault::Pieces, Mistake::Pieces),
    (Fault::Split, Mistake::CutNumber),
    (Fault::Chatter, Mistake::Chatter),
    (Fault::Pause(Duration::from_millis(1200)), Mistake::Pause),
];

pub(super) struct ExamAttempt {
    /// `None` for a guest's practice.
    recorded: Option<Attempt>,
    pub(super) marked: Vec<Record>,
    undealt: std::vec::IntoIter<ExamRound>,
    deadline: Option<Instant>,
    sent_blank_lines: bool,
    notes: RoundNotes,
}

/// What the round in progress does not know of itself.
#[derive(Default)]
struct RoundNotes {
    blank_lines: u32,
    came_early: bool,
    /// A line that could not be used, which loses the round.
    unusable: Option<String>,
    out_of_time: bool,
    /// It was the server that ended the connection.
    is_excused: bool,
}

/// A new attempt in the database, with the mistake that the player has not yet got past.
type Registration = (Attempt, Option<Mistake>);

impl ExamAttempt {
    /// `None` for a guest.
    pub(super) async fn register(
        cx: &mut Context<impl Host>,
    ) -> Result<Option<Registration>, Error> {
        let Some(login) = cx.login() else {
            return Ok(None);
        };
        let address = cx.host.address();
        cx.request(move |db| db.open_exam(login, address))
            .await
            .map(Some)
    }

    pub(super) async fn save(&self, cx: &mut Context<impl Host>) -> Result<(), Error> {
        let Some((login, attempt)) = cx.login().zip(self.recorded.clone()) else {
            return Ok(());
        };
        let rounds = self.marked.clone();
        cx.request(move |db| db.save_exam(login, &attempt, &rounds))
            .await
    }

    pub(super) fn open(opened: Option<Registration>, cx: &mut Context<impl Host>) -> Box<Self> {
        let (recorded, last_mistake) = opened.unzip();
        // A program that crashed never read why.
        let is_framing = |mistake: &Mistake| FRAMING_ROUNDS.iter().any(|it| it.1 == *mistake);
        if let Some(mistake) = last_mistake.flatten().filter(is_framing) {
            cx.say(Line::Exam(ExamLine::LastTime(mistake)));
        }
        let (rounds, deadline) = if recorded.is_some() {
            (
                exam::rounds(&mut Rng::unpredictable()),
                cx.host.now().checked_add(cx.lobby.timeouts.exam),
            )
        } else {
            cx.say(Line::Exam(ExamLine::NotRecorded));
            (exam::rounds(&mut cx.rng), None)
        };
        let (marked, undealt, notes) = (Vec::new(), rounds.into_iter(), RoundNotes::default());
        Box::new(Self {
            recorded,
            marked,
            undealt,
            deadline,
            sent_blank_lines: false,
            notes,
        })
    }

    /// Opens the next round, or else says the score.
    pub(super) fn deal(&mut self, cx: &mut Context<impl Host>) -> Option<Box<dyn Round>> {
        let is_late = std::mem::take(&mut self.notes).out_of_time;
        let Some(round) = self.undealt.next().filter(|_| !is_late) else {
            if self.recorded.is_none() {
                cx.say(Line::Exam(ExamLine::NotRecorded));
            }
            self.report_score(cx);
            cx.say(Line::Exam(ExamLine::Score(exam::score(&self.marked))));
            return None;
        };
        cx.say(Line::Exam(ExamLine::Round(self.marked.len() + 1)));
        if let Some((fault, _)) = self.framing() {
            cx.say(Line::Exam(ExamLine::Delivery(fault)));
            cx.host.set_fault(Some(fault));
        }
        Some(match round {
            ExamRound::Answer(rules) => {
                rules
                    .secret()
                    .into_iter()
                    .for_each(|it| cx.say(Line::YourNumber(it)));
                ClassicRound::open(rules, Dialect::Classic, false, cx)
            }
            ExamRound::Seek(rules) => {
                let ideal = rules.range().ideal_turns();
                SeekRound::open(rules, Some(ideal), cx)
            }
        })
    }

    fn framing(&self) -> Option<(Fault, Mistake)> {
        FRAMING_ROUNDS
            .get(self.marked.len().checked_sub(LOGIC_ROUNDS)?)
            .copied()
    }

    /// Takes a line, and hands back a command that works during the exam.
    pub(super) fn handle_line(
        &mut self,
        round: &mut dyn Round,
        input: Input<'_>,
        cx: &mut Context<impl Host>,
    ) -> Result<Option<Command>, Error> {
        let is_late = self
            .deadline
            .is_some_and(|deadline| cx.host.now() > deadline);
        match input {
            Input::Command(Ok(command)) if command.leaves() => return Ok(Some(command)),
            _ if is_late => self.notes.out_of_time = true,
            Input::Command(Ok(query @ (Command::Help | Command::Stats))) => return Ok(Some(query)),
            Input::Command(_) => return Err(Error::InExam),
            Input::Blank => {
                self.notes.blank_lines = self.notes.blank_lines.saturating_add(1);
                self.sent_blank_lines = true;
            }
            Input::Text(text) => {
                self.notes.came_early |= cx.host.line_came_early();
                // One pause is evidence enough, and more would only make a sound program slow.
                cx.host.set_fault(
                    self.framing()
                        .filter(|it| it.1 != Mistake::Pause)
                        .map(|it| it.0),
                );
                let handled = text.and_then(|line| round.handle_line(line, cx));
                let shown =
                    || text.map_or_else(|error| format!("({})", error.code()), mask::excerpt);
                self.notes.unusable = handled.is_err().then(shown);
                handled?;
            }
        }
        Ok(None)
    }

    /// Whether the round is over, though its own rules do not say so.
    pub(super) fn has_lost_round(&self) -> bool {
        self.notes.unusable.is_some() || self.notes.out_of_time
    }

    pub(super) fn note_departure(&mut self, reason: Departure) {
        self.notes.is_excused = matches!(
            reason,
            Departure::Shutdown | Departure::Cut | Departure::Reset
        );
    }

    pub(super) fn mark(&mut self, round: &mut Record, cx: &mut Context<impl Host>) {
        // The result is delivered whole.
        cx.host.set_fault(None);
        round.line = self.notes.unusable.clone();
        round.outcome = match round.outcome {
            Outcome::Found => Outcome::Won,
            Outcome::Abandoned if !self.has_lost_round() => Outcome::Abandoned,
            _ => Outcome::Lost,
        };
        let framing = self.framing().map(|it| it.1);
        round.mistake = match round.outcome {
            Outcome::Won => None,
            Outcome::Abandoned if self.notes.is_excused => None,
            Outcome::Abandoned => framing.or(Some(Mistake::LeftExam)),
            _ if self.notes.out_of_time => framing.or(Some(Mistake::OutOfTime)),
            _ => Some(self.diagnose(round, framing)),
        };
        if round.game == Game::Seek && !self.has_lost_round() {
            round
                .clashing
                .extend(diagnosis::fatal_guess(round).map(|it| it.0));
        }
        self.marked.push(round.clone());
    }

    fn diagnose(&self, round: &Record, framing: Option<Mistake>) -> Mistake {
        let was_named = |mistake| self.marked.iter().any(|it| it.mistake == Some(mistake));
        let outside = round
            .line
            .as_ref()
            .and_then(|line| line.parse().ok())
            .filter(|_| round.game == Game::Seek);
        let observed = match round.game {
            _ if outside.is_some() => Mistake::OutOfRange,
            _ if round.line.is_some() => Mistake::UnusableLine,
            Game::Seek => Mistake::TooManyTurns,
            _ => Mistake::WrongAnswer,
        };
        // A blank line gets a reply, which leaves its sender a reply behind for good.
        let blank_lines = self.notes.blank_lines;
        if was_named(Mistake::BlankLines) || blank_lines > 1 && blank_lines >= round.turn_count / 2
        {
            return Mistake::BlankLines;
        }
        let logic = self.marked.iter().take(LOGIC_ROUNDS);
        let won_all_logic = logic
            .filter(|it| it.game == round.game)
            .all(|it| it.outcome == Outcome::Won);
        let may_be_out_of_step = self.sent_blank_lines || was_named(Mistake::UnusableLine);
        match (
            framing,
            diagnosis::of_exam_round(round, outside, &self.marked),
        ) {
            (Some(framing), _) if won_all_logic => framing,
            _ if round.line.is_some() && outside.is_none() => observed,
            (_, bug) if bug.precision() == Precision::Cause && may_be_out_of_step => observed,
            (Some(_), bug) if !was_named(bug) => observed,
            (_, bug) => bug,
        }
    }

    /// Says how the round that was last marked went: what was received, what was due, and why.
    pub(super) fn announce(&self, cx: &mut Context<impl Host>) {
        let Some(
            round @ &Record {
                mistake: Some(mistake),
                ..
            },
        ) = self.marked.last()
        else {
            return cx.say(Line::Exam(ExamLine::PointWon));
        };
        let seek_range = (round.game == Game::Seek).then_some(round.range);
        let false_answer = round
            .clashing
            .last()
            .filter(|_| round.is_cheat())
            .zip(round.secret);
        let detail = match (&round.line, false_answer) {
            _ if self.notes.out_of_time => Some(ExamLine::TimeIsUp(cx.lobby.timeouts.exam)),
            (Some(line), _) => Some(ExamLine::Unusable { line, seek_range }),
            (_, Some((turn, secret))) => Some(ExamLine::FalseAnswer {
                given: turn.answer,
                due: Answer::truthful(turn.guess, secret),
            }),
            _ => diagnosis::fatal_guess(round)
                .map(|(turn, middle)| ExamLine::OffMiddle { turn, middle }),
        };
        let early = self.notes.came_early.then_some(ExamLine::CameEarly);
        let advice = (mistake.precision() > Precision::Vague).then_some(ExamLine::Advice(mistake));
        let lines = [detail, early, Some(ExamLine::PointLost(mistake)), advice];
        lines
            .into_iter()
            .flatten()
            .for_each(|line| cx.say(Line::Exam(line)));
    }

    /// For an attempt that ends here, with the points that it has.
    pub(super) fn report_score(&self, cx: &mut Context<impl Host>) {
        cx.emit(EventKind::Exam {
            score: exam::score(&self.marked) as u32,
        });
    }

    pub(super) fn stop(&self, error: Error, cx: &mut Context<impl Host>) {
        cx.say(Line::Error(error));
        cx.say(Line::Exam(ExamLine::Stopped));
    }
}
