//! What each command does.

use super::{Departure, Errand, Move, Next, Output, Request, Session, Stage};
use crate::game::{Dice, Game, casino, turns_needed};
use crate::protocol::{COMMANDS, Command, Error, Reply, Setting};

impl Session {
    /// Ends the game at the player's wish.
    pub(crate) fn quit(&mut self, out: &mut impl Output) -> Next {
        out.say(Reply::Thanks);
        Next::Close(Departure::Quit)
    }

    pub(super) fn obey(
        &mut self,
        command: Result<Command, Error>,
        out: &mut impl Output,
    ) -> Result<Next, Error> {
        let works_in_exam = matches!(command, Ok(Command::Help | Command::Stats | Command::Quit));
        if self.exam.is_some() && !works_in_exam {
            return Err(Error::InExam);
        }
        Ok(match command? {
            Command::Help => self.help(out),
            Command::Quit => self.quit(out),
            Command::Stats => self.stats(out),
            Command::Set(setting) => self.move_on(Move::Set(setting), out),
            Command::Prompts(prompts) => {
                self.settings.prompts = prompts;
                self.ask(out)
            }
            Command::Undo => self.undo(out)?,
            Command::Secret(secret) => self.declare(secret, out)?,
            Command::Auto(about) => self.auto(about, out)?,
            Command::Name(name) => self.send(Errand::Command, Request::Register(name)),
            Command::Login(Some(code)) => self.send(Errand::Command, Request::LogIn(code)),
            Command::Login(None) => self.wrong_code(out),
            Command::Who => self.send(Errand::Command, Request::Who(self.login())),
            Command::Scores => self.send(Errand::Command, Request::Scores(self.login())),
            Command::Exam => match self.login() {
                Some(login) => self.send(Errand::Command, Request::OpenExam(login)),
                None => self.move_on(Move::Exam { attempt: None }, out),
            },
        })
    }

    pub(super) fn set(&mut self, setting: Setting, out: &mut impl Output) -> Next {
        let settings = &mut self.settings;
        match setting {
            Setting::Game(game) => settings.game = game,
            Setting::Range(range) => settings.range = range,
            Setting::Strategy(strategy) => settings.strategy = strategy,
            Setting::Lies(lies) => settings.lies = lies,
            Setting::Opponent(opponent) => settings.opponent = opponent,
            Setting::Seed(seed) => self.dice = Dice::new(Some(seed)),
        }
        let matters_only_in = match (setting, settings.game) {
            (Setting::Range(_), Game::Casino) => Some("classic, numeric and seek"),
            (Setting::Strategy(_) | Setting::Lies(_), Game::Casino | Game::Seek) => {
                Some("classic and numeric")
            }
            (Setting::Opponent(_), Game::Classic | Game::Numeric | Game::Casino) => Some("seek"),
            _ => None,
        };
        if let Some(games) = matters_only_in {
            out.say(Reply::SettingIsFor(games));
        }
        self.greet(out)
    }

    fn help(&self, out: &mut impl Output) -> Next {
        out.say(Reply::HowToPlay(self.game()));
        COMMANDS.iter().for_each(|entry| out.say(Reply::Help(entry)));
        self.ask(out)
    }

    fn stats(&self, out: &mut impl Output) -> Next {
        let (range, lies) = match (&self.stage, self.settings.game) {
            (Stage::Answering(round), _) => (round.range(), round.lies_allowed()),
            (Stage::Seeking(round), _) => (round.range(), 0),
            (_, Game::Classic | Game::Numeric) => (self.settings.range, self.settings.lies),
            (_, Game::Seek) => (self.settings.range, 0),
            (_, Game::Casino) => (casino::NUMBERS, 0),
        };
        let tally = &self.tally;
        out.say(Reply::RoundStats { this: self.turns_so_far(), last: tally.last_round });
        out.say(Reply::IdealStats { range, lies, turns: turns_needed(range, lies) });
        out.say(Reply::TotalStats {
            rounds: tally.rounds,
            turns: tally.turns,
            contradictions: tally.contradictions,
        });
        self.ask(out)
    }
}
