//! A round of seek, in which the player guesses the computer's number.
//!
//! The exam, the race and the duel all show a search in these same lines, so the function that
//! words an answer is shared with them.

use super::event::EventKind;
use super::round::{Output, Round, Step};
use crate::game::{Game, Mistake, Outcome, Range, Record, Seeking, Turn};
use crate::protocol::{Error, Line, Prompt, input};

/// A search that has taken this many times the ideal count is getting nowhere.
const STUCK_AFTER: u32 = 3;

pub(super) struct SeekRound {
    rules: Seeking,
    /// Only the exam limits the turns.
    max_turns: Option<u32>,
}

impl SeekRound {
    pub(super) fn open(rules: Seeking, max_turns: Option<u32>, out: &mut dyn Output) -> Box<Self> {
        out.say(Line::ComputerThinks(rules.range()));
        Box::new(Self { rules, max_turns })
    }

    fn outcome(&self) -> Option<Outcome> {
        if self.rules.is_found() {
            Some(Outcome::Found)
        } else if self.max_turns == Some(self.rules.turn_count()) {
            Some(Outcome::Lost)
        } else {
            None
        }
    }
}

impl Round for SeekRound {
    fn game(&self) -> Game {
        Game::Seek
    }

    fn step(&mut self, _: &mut dyn Output) -> Step {
        match self.outcome() {
            Some(_) => Step::End,
            None => Step::Prompt(Prompt::Guess),
        }
    }

    fn handle_line(&mut self, line: &str, out: &mut dyn Output) -> Result<(), Error> {
        let guess = input::number(line, self.rules.range())?;
        let open = self.rules.open();
        let turn = self.rules.guess(guess, out.rng());
        tell_answer(turn, open, out);
        Ok(())
    }

    fn record(&self) -> Record {
        let turn_count = self.rules.turn_count();
        let ideal = self.rules.range().ideal_turns();
        let is_stuck = !self.rules.is_found() && turn_count > STUCK_AFTER * ideal;
        Record {
            mistake: is_stuck.then_some(Mistake::TooManyTurns),
            outcome: self.outcome().unwrap_or(Outcome::Abandoned),
            turn_count,
            ..Record::new(Game::Seek, self.rules.range(), self.rules.turns())
        }
    }

    fn announce(&mut self, out: &mut dyn Output) {
        if self.rules.is_found() {
            let name = out.name();
            out.say(Line::Sought {
                name: name.as_deref(),
                turns: self.rules.turn_count(),
                ideal: self.rules.range().ideal_turns(),
            });
        }
    }
}

/// Says the answer to a guess. `open` holds the numbers that were still possible before it.
pub(super) fn tell_answer(turn: Turn, open: Range, out: &mut dyn Output) {
    out.emit(EventKind::Turn(turn));
    out.say(Line::ComputerResponds(turn.answer));
    if !open.contains(turn.guess) {
        out.say(Line::Wasted(open));
    }
}
