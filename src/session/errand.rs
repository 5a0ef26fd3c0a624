//! A session's trips to the house: what it went for, and how it goes on afterwards.

use super::{Attendance, Departure, Next, Output, Player, Request, Response, Session, Stage};
use crate::game::Mistake;
use crate::protocol::{Code, Error, Goodbye, Reply, Setting};

const MAX_WRONG_CODES: u8 = 5;

/// Why the house was asked.
#[derive(Debug)]
pub(super) enum Errand {
    /// For a command, which changes nothing if it fails.
    Command,
    /// For a step of a bet.
    Casino,
    /// To store a finished round.
    Round,
    /// To store an exam up to this round, lost through the mistake if there is one.
    ExamRound(Option<Mistake>),
    /// To store a round that was left unfinished.
    Abandoned(Move),
}

/// A step that leaves the present round behind.
#[derive(Debug)]
pub(super) enum Move {
    Set(Setting),
    Become { player: Player, invited: bool },
    Exam { attempt: Option<u32> },
}

impl Session {
    /// Takes the house's response to the last [`Next::Ask`].
    pub(crate) fn resume(
        &mut self,
        response: Result<Response, Error>,
        out: &mut impl Output,
    ) -> Next {
        let errand = *self.errand.take().expect("a response follows a request");
        match (errand, response) {
            (Errand::Abandoned(step), Ok(_)) => self.take(step, out),
            (Errand::Round, Ok(_)) => self.announce(None, out),
            (Errand::ExamRound(mistake), Ok(_)) => self.announce_point(mistake, out),
            (Errand::Command | Errand::Casino, Ok(response)) => self.show(response, out),
            (errand, Err(error)) => self.fail(errand, error, out),
        }
    }

    pub(super) fn send(&mut self, errand: Errand, request: Request) -> Next {
        self.errand = Some(Box::new(errand));
        Next::Ask(Box::new(request))
    }

    /// Leaves the round, and takes `step` once the house has stored it.
    pub(super) fn move_on(&mut self, step: Move, out: &mut impl Output) -> Next {
        match self.abandon(out) {
            Some(request) => self.send(Errand::Abandoned(step), request),
            None => self.take(step, out),
        }
    }

    fn take(&mut self, step: Move, out: &mut impl Output) -> Next {
        match step {
            Move::Set(setting) => self.set(setting, out),
            Move::Exam { attempt } => self.start_exam(attempt, out),
            Move::Become { player, invited } => {
                self.player = Some(player);
                if invited { self.greet(out) } else { self.start_round(out) }
            }
        }
    }

    fn show(&mut self, response: Response, out: &mut impl Output) -> Next {
        match response {
            Response::Welcome(player, code) => self.welcome(player, code, out),
            Response::Who(attendance) => self.show_who(&attendance, out),
            Response::Scores(scores) => self.show_scores(&scores, out),
            Response::Purse(purse) => self.offer_stake(purse, out),
            Response::Settled(settlement) => self.settle(settlement, out),
            Response::ExamOpened { attempt } => {
                self.move_on(Move::Exam { attempt: Some(attempt) }, out)
            }
            Response::Saved => {
                unreachable!("only a round is saved, and its errand says what follows")
            }
        }
    }

    fn fail(&mut self, errand: Errand, error: Error, out: &mut impl Output) -> Next {
        match (errand, error) {
            // The login that lapsed is the one being replaced.
            (Errand::Abandoned(step @ Move::Become { .. }), Error::LoggedOut) => {
                self.take(step, out)
            }
            (_, Error::LoggedOut) => self.log_out(out),
            (Errand::Abandoned(step), _) => {
                out.say(Reply::Error(Error::LeftRoundNotStored));
                self.take(step, out)
            }
            (Errand::Round, _) => self.announce(Some(error), out),
            (Errand::ExamRound(_), _) => self.stop_exam(error, out),
            (Errand::Casino, Error::TooFewChips | Error::PoolTooSmall) => {
                self.refuse_stake(error, out)
            }
            (Errand::Casino, _) => {
                self.stage = Stage::Over;
                self.refuse(error, out)
            }
            (Errand::Command, Error::WrongCode) => self.wrong_code(out),
            (Errand::Command, _) => self.refuse(error, out),
        }
    }

    pub(super) fn wrong_code(&mut self, out: &mut impl Output) -> Next {
        self.wrong_codes += 1;
        if self.wrong_codes < MAX_WRONG_CODES {
            return self.refuse(Error::WrongCode, out);
        }
        out.say(Reply::Goodbye(Goodbye::WrongCodes));
        Next::Close(Departure::WrongCodes)
    }

    fn welcome(&mut self, player: Player, code: Option<Code>, out: &mut impl Output) -> Next {
        out.say(Reply::Welcome(&player.name));
        if let Some(code) = code {
            out.say(Reply::YourCode(code));
            out.say(Reply::KeepYourCode);
        }
        let invited = matches!(self.stage, Stage::Invited);
        self.move_on(Move::Become { player, invited }, out)
    }

    fn log_out(&mut self, out: &mut impl Output) -> Next {
        self.player = None;
        // In an exam the house is asked only about a round that has already ended.
        if self.exam.is_some() {
            self.clear_table();
        }
        self.abandon(out);
        self.refuse(Error::LoggedOut, out)
    }

    fn show_who(&self, attendance: &Attendance, out: &mut impl Output) -> Next {
        let Attendance { players, listed, guests } = attendance;
        out.say(Reply::Headcount { players: *players, guests: attendance.guest_count() });
        for (name, game) in listed {
            out.say(Reply::Present { name, game: *game });
        }
        if *players > listed.len() {
            out.say(Reply::MorePresent(players - listed.len()));
        }
        for &(game, count) in guests {
            out.say(Reply::GuestsIn(game, count));
        }
        self.ask(out)
    }

    fn show_scores(&self, scores: &[(String, i64)], out: &mut impl Output) -> Next {
        out.say(if scores.is_empty() { Reply::NoScores } else { Reply::ScoresTitle });
        for (rank, (name, won)) in (1..).zip(scores) {
            out.say(Reply::Score { rank, name, won: *won });
        }
        self.ask(out)
    }
}
