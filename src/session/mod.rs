//! One player's dialogue, without I/O: lines in; replies, events and a [`Next`] step out.
//!
//! Every step ends in exactly one of three ways: a prompt and [`Next::Read`], a farewell and
//! [`Next::Close`], or [`Next::Ask`], whose response goes to [`Session::resume`] before any other
//! line is read. A result that the house must store is announced only after that response.

mod answering;
mod casino;
mod commands;
mod errand;
mod event;
mod exam;
mod request;
mod round;
mod seeking;
mod settings;
#[cfg(test)]
mod tests;

pub use event::{CheatKind, Departure, Event, EventKind, Outcome, Refusal};
pub(crate) use request::{Attendance, Login, Player, Request, Response, RoundRecord};
pub(crate) use settings::Settings;

use crate::game::casino::{NUMBERS, Purse};
use crate::game::{Answering, Dice, Game, Seeking};
use crate::protocol::{Command, Dialect, Error, Prompt, Reply, input};
use errand::{Errand, Move};
use exam::Sitting;
use round::Tally;

/// What a player without a name is called.
const GUEST_NAME: &str = "Dave";

/// Where a session's replies and events go.
pub(crate) trait Output {
    fn say(&mut self, reply: Reply<'_>);
    fn report(&mut self, player: Option<&Player>, event: EventKind);
}

/// What a session needs before it can go on.
#[derive(Debug)]
#[must_use]
pub(crate) enum Next {
    Read,
    Ask(Box<Request>),
    Close(Departure),
}

/// Where the dialogue stands, which decides the prompt.
#[derive(Debug)]
enum Stage {
    Answering(Answering),
    /// Over, but `/undo` can reopen it.
    Caught(Answering),
    Seeking(Seeking),
    Invited,
    Staking(Purse),
    /// Waiting for the casino guess. A guest has no stake.
    Drawing(Option<i64>),
    Over,
}

/// What others may see of a session.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Activity {
    pub(crate) game: Game,
    pub(crate) exam_round: Option<u8>,
    pub(crate) turns: u32,
    pub(crate) errors_in_a_row: u8,
}

#[derive(Debug)]
pub(crate) struct Session {
    settings: Settings,
    dice: Dice,
    player: Option<Player>,
    stage: Stage,
    tally: Tally,
    exam: Option<Box<Sitting>>,
    errand: Option<Box<Errand>>,
    wrong_codes: u8,
    errors_in_a_row: u8,
}

impl Session {
    pub(crate) fn new(settings: Settings) -> Self {
        Self {
            settings,
            dice: Dice::new(settings.seed),
            player: None,
            stage: Stage::Over,
            tally: Tally::default(),
            exam: None,
            errand: None,
            wrong_codes: 0,
            errors_in_a_row: 0,
        }
    }

    /// Opens the chosen game from its first line.
    pub(crate) fn greet(&mut self, out: &mut impl Output) -> Next {
        if self.settings.game != Game::Casino {
            return self.start_round(out);
        }
        self.stage = Stage::Invited;
        self.ask(out)
    }

    /// Takes one line, or the reason why it could not be read.
    pub(crate) fn hear(&mut self, line: Result<&str, Error>, out: &mut impl Output) -> Next {
        let errors_before = std::mem::take(&mut self.errors_in_a_row);
        let step = match line.map(input::trim) {
            Ok("") => Ok(self.ask(out)),
            Ok(line) => match Command::parse(line) {
                Some(command) => self.obey(command, out),
                None => self.play(line, out).or_else(|error| self.unusable(error, line, out)),
            },
            Err(error) => self.unusable(error, "", out),
        };
        step.unwrap_or_else(|error| {
            self.errors_in_a_row = errors_before.saturating_add(1);
            self.refuse(error, out)
        })
    }

    /// Ends the session, whatever it was waiting for. The house should still get the request.
    pub(crate) fn leave(&mut self, out: &mut impl Output) -> Option<Request> {
        if self.errand.is_some() { None } else { self.abandon(out) }
    }

    pub(crate) fn player(&self) -> Option<&Player> {
        self.player.as_ref()
    }

    pub(crate) fn activity(&self) -> Activity {
        Activity {
            game: self.game(),
            exam_round: self.exam.as_ref().map(|exam| exam.round_number() as u8),
            turns: self.turns_so_far(),
            errors_in_a_row: self.errors_in_a_row,
        }
    }

    fn play(&mut self, line: &str, out: &mut impl Output) -> Result<Next, Error> {
        Ok(match &self.stage {
            Stage::Answering(_) => self.answer(input::answer(line, self.dialect())?, out)?,
            Stage::Seeking(round) => self.seek(input::number(line, round.range())?, out),
            &Stage::Staking(purse) => self.stake(line, purse, out)?,
            &Stage::Drawing(stake) => self.draw(input::number(line, NUMBERS)?, stake, out),
            Stage::Invited | Stage::Caught(_) | Stage::Over => {
                if input::is_yes(line)? {
                    self.start_round(out)
                } else {
                    self.quit(out)
                }
            }
        })
    }

    /// Puts the question of the present stage.
    fn ask(&self, out: &mut impl Output) -> Next {
        let prompt = match &self.stage {
            Stage::Answering(round) => {
                out.say(Reply::ComputerGuesses(round.guess()));
                self.dialect().prompt()
            }
            Stage::Seeking(_) | Stage::Drawing(_) => Prompt::Guess,
            Stage::Invited => Prompt::Invitation,
            Stage::Staking(_) => Prompt::Stake,
            Stage::Caught(_) | Stage::Over => Prompt::PlayAgain,
        };
        out.say(Reply::Ask(prompt, self.settings.prompts));
        Next::Read
    }

    fn refuse(&self, error: Error, out: &mut impl Output) -> Next {
        out.say(Reply::Error(error));
        self.ask(out)
    }

    /// The game on the screen, which in an exam is not the chosen one.
    fn game(&self) -> Game {
        match (&self.exam, &self.stage) {
            (None, _) => self.settings.game,
            (Some(_), Stage::Seeking(_)) => Game::Seek,
            (Some(_), _) => Game::Classic,
        }
    }

    fn dialect(&self) -> Dialect {
        if self.game() == Game::Numeric { Dialect::Numeric } else { Dialect::Classic }
    }

    fn name(&self) -> &str {
        self.player.as_ref().map_or(GUEST_NAME, |player| &player.name)
    }

    fn login(&self) -> Option<Login> {
        self.player.as_ref().map(|player| player.login)
    }
}
