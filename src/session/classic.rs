//! A round in which the computer guesses, with `/undo`, `/secret` and `/auto`.
//!
//! Classic and numeric are the same game in different words, so one type plays both, and a
//! [`Dialect`] chooses the words. The guessing and the refereeing are in [`Answering`].

use super::event::{CheatKind, EventKind};
use super::round::{Output, Round, Step};
use crate::game::{Answer, Answering, Game, Outcome, Record, Verdict, diagnosis, turns_needed};
use crate::protocol::{Dialect, Error, Line, RoundCommand, input};

pub(super) struct ClassicRound {
    rules: Answering,
    dialect: Dialect,
    /// There is no `/undo` in the exam, so it must not be suggested there.
    can_undo: bool,
    /// How many answers had been typed when `/auto` took over.
    auto_after: Option<usize>,
    /// The round had ended, and `/undo` reopened it.
    resumed: bool,
}

impl ClassicRound {
    pub(super) fn open(
        rules: Answering,
        dialect: Dialect,
        can_undo: bool,
        out: &mut dyn Output,
    ) -> Box<Self> {
        out.say(Line::PlayerThinks(dialect, rules.range()));
        let lies = rules.lies_allowed();
        if lies > 0 {
            let turns = turns_needed(rules.range(), lies);
            out.say(Line::LiesAllowed { lies, turns });
        }
        Box::new(Self {
            rules,
            dialect,
            can_undo,
            auto_after: None,
            resumed: false,
        })
    }

    fn undo(&mut self, out: &mut dyn Output) -> Result<(), Error> {
        let declared = self.rules.secret();
        if self.rules.verdict() != Verdict::Open {
            self.resumed = true;
        }
        let turn = self.rules.undo().ok_or(Error::NothingToUndo)?;
        out.say(Line::TakenBack(self.dialect, turn));
        if self.rules.secret() != declared {
            out.say(Line::SecretDropped);
        }
        Ok(())
    }

    fn declare(&mut self, secret: i64, out: &mut dyn Output) -> Result<(), Error> {
        input::within(secret, self.rules.range())?;
        self.rules.declare(secret);
        out.say(Line::SecretKept(secret));
        Ok(())
    }

    /// Answers for the player until the number is found.
    fn auto(&mut self, about: Option<i64>, out: &mut dyn Output) -> Result<(), Error> {
        let rules = &mut self.rules;
        let declared = rules.secret();
        let secret = match about.or(declared) {
            Some(secret) => input::within(secret, rules.range())?,
            None => rules.plausible_secret(out.rng()),
        };
        if !rules.allows(secret) || declared.is_some_and(|declared| declared != secret) {
            return Err(Error::DoesNotFit);
        }

        self.auto_after = Some(rules.turns().len());
        out.say(Line::AutoAbout(secret));
        loop {
            let answer = Answer::truthful(rules.guess(), secret);
            let turn = rules.answer(answer, out.rng());
            out.say(Line::ComputerGuesses(turn.guess));
            out.say(Line::AutoAnswer(self.dialect, answer));
            out.emit(EventKind::Turn(turn));
            if answer == Answer::Correct {
                return Ok(());
            }
        }
    }

    fn announce_found(&self, secret: i64, out: &mut dyn Output) {
        match self.dialect {
            Dialect::Classic => {
                let name = out.name();
                out.say(Line::GoodGame(name.as_deref()));
            }
            Dialect::Numeric => out.say(Line::Steps(self.rules.turns().len() as u32)),
        }
        if self.rules.lies_allowed() > 0 {
            let told = self.rules.lies_about(secret).count() as u8;
            out.say(Line::LiesTold { told, secret });
            for lie in self.rules.lies_about(secret) {
                out.say(Line::Lie(self.dialect, lie));
            }
        }
    }
}

impl Round for ClassicRound {
    fn game(&self) -> Game {
        match self.dialect {
            Dialect::Classic => Game::Classic,
            Dialect::Numeric => Game::Numeric,
        }
    }

    fn step(&mut self, out: &mut dyn Output) -> Step {
        match self.rules.verdict() {
            Verdict::Open => {
                out.say(Line::ComputerGuesses(self.rules.guess()));
                Step::Prompt(self.dialect.prompt())
            }
            Verdict::Found(_) => Step::End,
            Verdict::Caught(cheat) => {
                let kind = match cheat.secret {
                    Some(_) => CheatKind::FalseAnswer,
                    None => CheatKind::Contradiction,
                };
                out.emit(EventKind::Cheat {
                    kind,
                    turns: cheat.turns,
                });
                Step::End
            }
        }
    }

    fn handle_line(&mut self, line: &str, out: &mut dyn Output) -> Result<(), Error> {
        let answer = input::answer(line, self.dialect)?;
        let proven_before = self.rules.lies_proven();
        let turn = self.rules.answer(answer, out.rng());
        out.emit(EventKind::Turn(turn));

        let proven = self.rules.lies_proven();
        if proven > proven_before && self.rules.verdict() == Verdict::Open {
            let allowed = self.rules.lies_allowed();
            out.say(Line::LiesProven { proven, allowed });
        }
        Ok(())
    }

    fn record(&self) -> Record {
        let rules = &self.rules;
        let mut record = Record::new(self.game(), rules.range(), rules.turns());
        record.lies = rules.lies_allowed();
        record.secret = rules.secret();
        record.resumed = self.resumed;
        record.automatic = self.auto_after == Some(0);
        match rules.verdict() {
            Verdict::Open => {}
            Verdict::Found(_) if self.auto_after.is_some() => record.outcome = Outcome::Auto,
            Verdict::Found(_) => record.outcome = Outcome::Found,
            Verdict::Caught(cheat) => {
                record.outcome = Outcome::Contradiction;
                record.clashing = cheat.turns;
                record.mistake = Some(diagnosis::of_contradiction(&record));
            }
        }
        record
    }

    fn announce(&mut self, out: &mut dyn Output) {
        match self.rules.verdict() {
            Verdict::Open => {}
            Verdict::Found(secret) => self.announce_found(secret, out),
            Verdict::Caught(cheat) => {
                out.say(Line::Caught {
                    dialect: self.dialect,
                    round: &self.rules,
                    cheat: &cheat,
                    can_undo: self.can_undo,
                });
                // A player who gave the same answer every time has probably swapped the words.
                if self.can_undo && self.rules.is_one_sided() {
                    out.say(Line::Meaning(self.dialect));
                }
            }
        }
    }

    fn run_command(&mut self, command: RoundCommand, out: &mut dyn Output) -> Result<(), Error> {
        match command {
            RoundCommand::Undo => self.undo(out),
            RoundCommand::Secret(secret) => self.declare(secret, out),
            RoundCommand::Auto(about) => self.auto(about, out),
        }
    }
}
