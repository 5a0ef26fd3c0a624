//! The dialogue of seek.

use super::{Next, Outcome, Output, Session, Stage};
use crate::game::{Mistake, Seeking};
use crate::protocol::Reply;

impl Session {
    pub(super) fn open_seeking(&mut self, round: Seeking, out: &mut impl Output) -> Next {
        out.say(Reply::ComputerThinks(round.range()));
        self.begin(Stage::Seeking(round));
        self.ask(out)
    }

    pub(super) fn seek(&mut self, guess: i64, out: &mut impl Output) -> Next {
        let Stage::Seeking(round) = &mut self.stage else { return self.ask(out) };
        let open = round.open();
        let turn = round.guess(guess, &mut self.dice);
        out.say(Reply::ComputerResponds(turn.answer));
        if !open.contains(guess) {
            out.say(Reply::Wasted(open));
        }
        let ending = if round.is_found() {
            Some((Outcome::Found, None))
        } else if self.exam.is_some() && turn.number >= round.range().ideal_turns() {
            Some((Outcome::Lost, Some(Mistake::in_guesses(round, None))))
        } else {
            None
        };
        self.tally.typed = true;
        self.count_turn(turn, out);
        match ending {
            Some((outcome, mistake)) => self.finish(outcome, mistake, out),
            None => self.ask(out),
        }
    }
}
