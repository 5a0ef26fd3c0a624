//! A session's trips to the house: what it went for, and how it goes on afterwards.

use super::{Attendance, Departure, Next, Output, Player, Request, Response, Session, Stage};
use crate::game::Mistake;
use crate::protocol::{Code, Error, Goodbye, Reply};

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
    /// To store a round that was left unfinished. The step that left it is already taken.
    Abandoned(Next, Option<Box<Errand>>),
}

impl Session {
    /// Takes the house's response to the last [`Next::Ask`].
    pub(crate) fn resume(
        &mut self,
        response: Result<Response, Error>,
        out: &mut impl Output,
    ) -> Next {
        match (*self.errand.take().expect("a response follows a request"), response) {
            (Errand::Abandoned(next, errand), _) => {
                self.errand = errand;
                next
            }
            (_, Err(Error::LoggedOut)) => self.log_out(out),
            (Errand::Round, stored) => self.announce(stored.err(), out),
            (Errand::ExamRound(mistake), Ok(_)) => self.announce_point(mistake, out),
            (Errand::ExamRound(_), Err(error)) => self.stop_exam(error, out),
            (Errand::Casino, Err(error)) => {
                self.stage = Stage::Over;
                self.refuse(error, out)
            }
            (_, Err(Error::WrongCode)) => self.wrong_code(out),
            (_, Err(error)) => self.refuse(error, out),
            (_, Ok(Response::Welcome(player, code))) => self.welcome(player, code, out),
            (_, Ok(Response::Who(attendance))) => self.show_who(&attendance, out),
            (_, Ok(Response::Scores(scores))) => self.show_scores(&scores, out),
            (_, Ok(Response::Purse(purse))) => self.offer_stake(purse, out),
            (_, Ok(Response::Settled(settlement))) => self.settle(settlement, out),
            (_, Ok(Response::ExamOpened { attempt })) => self.start_exam(Some(attempt), out),
            (_, Ok(Response::Saved)) => self.ask(out),
        }
    }

    pub(super) fn send(&mut self, errand: Errand, request: Request) -> Next {
        self.errand = Some(Box::new(errand));
        Next::Ask(Box::new(request))
    }

    /// Leaves the round, takes the step `then`, and has the round stored before that step shows.
    pub(super) fn abandon_then<O: Output>(
        &mut self,
        out: &mut O,
        then: impl FnOnce(&mut Self, &mut O) -> Next,
    ) -> Next {
        let unsaved = self.abandon(out);
        let next = then(self, out);
        match unsaved {
            Some(request) => {
                let errand = Errand::Abandoned(next, self.errand.take());
                self.send(errand, *request)
            }
            None => next,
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
        self.abandon_then(out, |session, out| {
            session.player = Some(player);
            if invited { session.greet(out) } else { session.start_round(out) }
        })
    }

    fn log_out(&mut self, out: &mut impl Output) -> Next {
        self.player = None;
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
