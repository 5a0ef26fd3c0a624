//! An attempt at the exam.
//!
//! The exam has no game of its own. It deals ordinary rounds of classic and seek, watches the lines
//! that are sent to them, and marks each round's record when it ends. The attempt is saved after
//! every round, so a program that crashes keeps the points that it has earned.

mod lag;
mod marking;

use std::time::{Duration, Instant};

use super::classic::ClassicRound;
use super::context::Context;
use super::database::Attempt;
use super::event::{Departure, EventKind};
use super::round::{Output, Round};
use super::seek::SeekRound;
use super::settings::Settings;
use crate::game::exam::{self, ExamRound, LOGIC_ROUNDS, ROUNDS};
use crate::game::{Answer, Game, Mistake, Precision, Record, Rng, diagnosis};
use crate::protocol::fault::Fault;
use crate::protocol::line::ExamLine;
use crate::protocol::{Command, Dialect, Error, Input, Line, mask};
use lag::Question;
use marking::{Marker, RoundNotes};

/// One of the last rounds, which test how a program reads its replies.
#[derive(Clone, Copy)]
struct FramingTest {
    fault: Fault,
    /// The mistake of a program that cannot take that fault.
    mistake: Mistake,
}

/// This is longer than any sleep with which a program could get to the last round in time.
const PAUSE: Duration = Duration::from_millis(1200);
const FRAMING_ROUNDS: [FramingTest; ROUNDS - LOGIC_ROUNDS] = [
    FramingTest {
        fault: Fault::Pieces,
        mistake: Mistake::Pieces,
    },
    FramingTest {
        fault: Fault::Split,
        mistake: Mistake::Pieces,
    },
    FramingTest {
        fault: Fault::Chatter,
        mistake: Mistake::Chatter,
    },
    FramingTest {
        fault: Fault::Pause(PAUSE),
        mistake: Mistake::Pause,
    },
];

pub(super) struct ExamAttempt {
    /// A guest's attempt is practice. It is not recorded, and has no deadline.
    recorded: Option<Attempt>,
    deadline: Option<Instant>,
    undealt: std::vec::IntoIter<ExamRound>,
    marked: Vec<Record>,
    /// The program has sent a blank line in this round or an earlier one.
    sent_blank_lines: bool,
    /// Its latest line came after half of the time was gone.
    is_slow: bool,
    /// What the prompts before the exam asked for, which a program may still be answering.
    before_exam: Question,
    notes: RoundNotes,
}

/// A new attempt in the database.
pub(super) struct Registration {
    attempt: Attempt,
    /// The mistake that the player has not yet got past.
    last_mistake: Option<Mistake>,
}

impl ExamAttempt {
    /// Returns `None` for a guest.
    pub(super) async fn register(context: &mut Context) -> Result<Option<Registration>, Error> {
        let Some(login) = context.login() else {
            return Ok(None);
        };
        let address = match context.peer {
            Some(peer) => peer.ip().to_string(),
            None => "this terminal".into(),
        };
        let opened = context.request(move |db| db.open_exam(login, &address));
        let (attempt, last_mistake) = opened.await?;
        Ok(Some(Registration {
            attempt,
            last_mistake,
        }))
    }

    pub(super) fn open(
        registration: Option<Registration>,
        settings: &Settings,
        context: &mut Context,
    ) -> Box<Self> {
        let Some(Registration {
            attempt,
            last_mistake,
        }) = registration
        else {
            say(ExamLine::NotRecorded, context);
            return Self::new(None, None, settings, &mut context.rng);
        };
        // A program with a framing bug has often crashed before it could read what went wrong.
        if let Some(mistake) = last_mistake
            && mistake.is_framing()
        {
            say(ExamLine::LastTime(mistake), context);
            say(ExamLine::Advice(mistake), context);
        }
        let deadline = context.now().checked_add(context.lobby.timeouts.exam);
        Self::new(Some(attempt), deadline, settings, &mut Rng::unpredictable())
    }

    fn new(
        recorded: Option<Attempt>,
        deadline: Option<Instant>,
        settings: &Settings,
        rng: &mut Rng,
    ) -> Box<Self> {
        Box::new(Self {
            recorded,
            deadline,
            undealt: exam::rounds(rng).into_iter(),
            marked: Vec::new(),
            sent_blank_lines: false,
            is_slow: false,
            before_exam: Question::in_game(settings.game, settings.range),
            notes: RoundNotes::default(),
        })
    }

    /// The number of the round in progress, from 1.
    pub(super) fn round_number(&self) -> usize {
        self.marked.len() + 1
    }

    /// How the round in progress tests the program's reading, if it is one of those that do.
    fn framing(&self) -> Option<FramingTest> {
        let index = self.marked.len().checked_sub(LOGIC_ROUNDS)?;
        FRAMING_ROUNDS.get(index).copied()
    }

    /// Opens the next round. If there is none, or time is up, this says the score.
    pub(super) fn deal(&mut self, context: &mut Context) -> Option<Box<dyn Round>> {
        let has_time = !self.notes.out_of_time;
        self.notes = RoundNotes::default();
        let Some(round) = self.undealt.next().filter(|_| has_time) else {
            self.finish(context);
            return None;
        };

        say(ExamLine::Round(self.round_number()), context);
        if let Some(framing) = self.framing() {
            say(ExamLine::Delivery(framing.fault), context);
            context.set_fault(Some(framing.fault));
        }
        match round {
            ExamRound::Answer(rules) => {
                if let Some(secret) = rules.secret() {
                    context.say(Line::YourNumber(secret));
                }
                let can_undo = false;
                Some(ClassicRound::open(
                    rules,
                    Dialect::Classic,
                    can_undo,
                    context,
                ))
            }
            ExamRound::Seek(rules) => {
                let max_turns = rules.range().ideal_turns();
                Some(SeekRound::open(rules, Some(max_turns), context))
            }
        }
    }

    /// Takes one line. A command that works during the exam is handed back, to be run as usual.
    pub(super) fn handle_input(
        &mut self,
        round: &mut dyn Round,
        input: Input<'_>,
        context: &mut Context,
    ) -> Result<Option<Command>, Error> {
        let now = context.now();
        let is_late = self.deadline.is_some_and(|deadline| now > deadline);
        let half_time = context.lobby.timeouts.exam / 2;
        self.is_slow = self
            .deadline
            .is_some_and(|deadline| deadline.saturating_duration_since(now) < half_time);
        match input {
            Input::Command(Ok(command)) if command.leaves() => return Ok(Some(command)),
            _ if is_late => self.notes.out_of_time = true,
            Input::Command(Ok(query @ (Command::Help | Command::Stats))) => return Ok(Some(query)),
            Input::Command(_) => return Err(Error::InExam),
            Input::Blank => {
                self.notes.blank_lines = self.notes.blank_lines.saturating_add(1);
                self.sent_blank_lines = true;
            }
            Input::Text(text) => self.play(round, text, context)?,
        }
        Ok(None)
    }

    /// Plays a move. One that cannot be used loses the round, so it is kept as evidence.
    fn play(
        &mut self,
        round: &mut dyn Round,
        text: Result<&str, Error>,
        context: &mut Context,
    ) -> Result<(), Error> {
        self.notes.came_early |= context.timing.came_early;
        // One pause is evidence enough, and more would only make a sound program slow.
        if let Some(framing) = self.framing()
            && framing.mistake != Mistake::Pause
        {
            context.set_fault(Some(framing.fault));
        }

        let played = text.and_then(|line| round.handle_line(line, context));
        if played.is_err() {
            self.notes.is_fraction = text.is_ok_and(marking::is_fraction);
            self.notes.unusable = Some(mask::excerpt(text));
        }
        played
    }

    /// Whether the round is over, though its own rules do not say so.
    pub(super) fn has_lost_round(&self) -> bool {
        self.notes.lose_the_round()
    }

    pub(super) fn note_departure(&mut self, reason: Departure) {
        self.notes.has_quit = reason == Departure::Quit;
        self.notes.is_excused = matches!(
            reason,
            Departure::Shutdown | Departure::Cut | Departure::Reset
        );
    }

    /// Marks the round that has just ended, adds it to the attempt, and returns it as marked.
    pub(super) fn mark(&mut self, record: Record, context: &mut Context) -> Record {
        // The result is sent with no fault, so that even a fragile program can read it.
        context.set_fault(None);
        let marker = Marker {
            notes: &self.notes,
            earlier: &self.marked,
            tests_for: self.framing().map(|framing| framing.mistake),
            before_exam: self.before_exam,
            sent_blank_lines: self.sent_blank_lines,
            is_slow: self.is_slow,
            lacks_newline: context.timing.lacks_newline,
        };
        let record = marker.mark(record);
        self.marked.push(record.clone());
        record
    }

    pub(super) async fn save(&self, context: &mut Context) -> Result<(), Error> {
        let (Some(login), Some(attempt)) = (context.login(), self.recorded.clone()) else {
            return Ok(());
        };
        let rounds = self.marked.clone();
        context
            .request(move |db| db.save_exam(login, &attempt, &rounds))
            .await
    }

    /// Says how a marked round went: what was received, what was due, and the likely mistake.
    pub(super) fn announce(&self, record: &Record, context: &mut Context) {
        let Some(mistake) = record.mistake else {
            say(ExamLine::PointWon, context);
            return;
        };
        if let Some(evidence) = self.evidence(record, context.lobby.timeouts.exam) {
            say(evidence, context);
        }
        if self.notes.came_early && mistake.is_framing() {
            say(ExamLine::CameEarly, context);
        }
        say(ExamLine::PointLost(mistake), context);
        if mistake.precision() > Precision::Vague {
            say(ExamLine::Advice(mistake), context);
        }
    }

    /// The line that shows where a round was lost.
    fn evidence<'a>(&self, record: &'a Record, time_limit: Duration) -> Option<ExamLine<'a>> {
        if self.notes.out_of_time {
            return Some(ExamLine::TimeIsUp(time_limit));
        }
        if let Some(line) = &record.line {
            let seek_range = (record.game == Game::Seek).then_some(record.range);
            return Some(ExamLine::Unusable { line, seek_range });
        }
        if record.is_cheat()
            && let (Some(turn), Some(secret)) = (record.clashing.last(), record.secret)
        {
            return Some(ExamLine::FalseAnswer {
                given: turn.answer,
                due: Answer::truthful(turn.guess, secret),
            });
        }
        let (turn, middle) = diagnosis::fatal_guess(record)?;
        if record.mistake.is_some_and(Mistake::is_misreading) {
            Some(ExamLine::Misread { turn, middle })
        } else {
            Some(ExamLine::OffMiddle { turn, middle })
        }
    }

    fn finish(&self, context: &mut Context) {
        if self.recorded.is_none() {
            say(ExamLine::NotRecorded, context);
        }
        // By now, the unknown lines of round 9 have pushed the earlier advice off the screen.
        if let Some(mistake) = exam::main_mistake(&self.marked)
            && mistake.precision() > Precision::Vague
        {
            say(ExamLine::MendFirst(mistake), context);
            say(ExamLine::Advice(mistake), context);
        }
        self.emit_score(context);
        say(ExamLine::Score(exam::score(&self.marked)), context);
    }

    /// Raises the event of an attempt that ends here, with the points that it has.
    pub(super) fn emit_score(&self, context: &mut Context) {
        let score = exam::score(&self.marked) as u32;
        context.emit(EventKind::Exam { score });
    }

    /// Ends an attempt whose latest round could not be saved. A lapsed login is passed on, because
    /// the session has more to do about that than to say it.
    pub(super) fn stop(&self, error: Error, context: &mut Context) -> Result<(), Error> {
        if error == Error::LOGGED_OUT {
            return Err(error);
        }
        context.say(Line::Error(error));
        say(ExamLine::Stopped, context);
        Ok(())
    }
}

fn say(line: ExamLine<'_>, out: &mut dyn Output) {
    out.say(Line::Exam(line));
}
