//! A round of classic or numeric, with `/undo`, `/secret` and `/auto`.

use super::round::{Output, Round, Step};
use super::{CheatKind, EventKind};
use crate::game::{Answer, Answering, Game, Outcome, Record, Verdict, diagnosis, turns_needed};
use crate::protocol::{Dialect, Error, Line, RoundCommand, input};

pub(super) struct ClassicRound {
    rules: Answering,
    dialect: Dialect,
    can_undo: bool,
    /// How many answers had been typed when `/auto` took over.
    auto_after: Option<u16>,
    resumed: bool,
}

impl ClassicRound {
    pub(super) fn open(
        rules: Answering,
        dialect: Dialect,
        can_undo: bool,
        out: &mut dyn Output,
    ) -> Box<Self> {
        let (range, lies) = (rules.range(), rules.lies_allowed());
        out.say(Line::PlayerThinks(dialect, range));
        if lies > 0 {
            out.say(Line::LiesAllowed {
                lies,
                turns: turns_needed(range, lies),
            });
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
        self.resumed |= self.rules.verdict() != Verdict::Open;
        out.say(Line::TakenBack(
            self.dialect,
            self.rules.undo().ok_or(Error::NothingToUndo)?,
        ));
        if self.rules.secret() != declared {
            out.say(Line::SecretDropped);
        }
        Ok(())
    }

    fn declare(&mut self, secret: i64, out: &mut dyn Output) -> Result<(), Error> {
        self.rules
            .declare(input::within(secret, self.rules.range())?);
        out.say(Line::SecretKept(secret));
        Ok(())
    }

    fn auto(&mut self, about: Option<i64>, out: &mut dyn Output) -> Result<(), Error> {
        let rules = &mut self.rules;
        let secret = about
            .or(rules.secret())
            .unwrap_or_else(|| rules.plausible_secret(out.rng()));
        input::within(secret, rules.range())?;
        if !rules.allows(secret) || rules.secret().is_some_and(|declared| declared != secret) {
            return Err(Error::DoesNotFit);
        }
        self.auto_after = Some(rules.turns().len() as u16);
        out.say(Line::AutoAbout(secret));
        loop {
            let turn = rules.answer(Answer::truthful(rules.guess(), secret), out.rng());
            out.say(Line::ComputerGuesses(turn.guess));
            out.say(Line::AutoAnswer(self.dialect, turn.answer));
            out.emit(EventKind::Turn(turn));
            if turn.answer == Answer::Correct {
                return Ok(());
            }
        }
    }
}

impl Round for ClassicRound {
    fn game(&self) -> Game {
        if self.dialect == Dialect::Numeric {
            Game::Numeric
        } else {
            Game::Classic
        }
    }

    fn step(&mut self, out: &mut dyn Output) -> Step {
        match self.rules.verdict() {
            Verdict::Open => {
                out.say(Line::ComputerGuesses(self.rules.guess()));
                return Step::Prompt(self.dialect.prompt());
            }
            Verdict::Found(_) => {}
            Verdict::Caught(cheat) => {
                let kind = cheat
                    .secret
                    .map_or(CheatKind::Contradiction, |_| CheatKind::FalseAnswer);
                out.emit(EventKind::Cheat {
                    kind,
                    turns: cheat.turns,
                });
            }
        }
        Step::End
    }

    fn handle_line(&mut self, line: &str, out: &mut dyn Output) -> Result<(), Error> {
        let (rules, answer) = (&mut self.rules, input::answer(line, self.dialect)?);
        let proven_before = rules.lies_proven();
        let turn = rules.answer(answer, out.rng());
        out.emit(EventKind::Turn(turn));
        let (proven, allowed) = (rules.lies_proven(), rules.lies_allowed());
        if proven > proven_before && rules.verdict() == Verdict::Open {
            out.say(Line::LiesProven { proven, allowed });
        }
        Ok(())
    }

    fn run_command(&mut self, command: RoundCommand, out: &mut dyn Output) -> Result<(), Error> {
        match command {
            RoundCommand::Undo => self.undo(out),
            RoundCommand::Secret(secret) => self.declare(secret, out),
            RoundCommand::Auto(about) => self.auto(about, out),
        }
    }

    fn record(&self) -> Record {
        let rules = &self.rules;
        let mut record = Record::new(self.game(), rules.range(), rules.turns());
        (record.lies, record.secret) = (rules.lies_allowed(), rules.secret());
        (record.resumed, record.automatic) = (self.resumed, self.auto_after == Some(0));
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
        let (round, dialect, can_undo) = (&self.rules, self.dialect, self.can_undo);
        match round.verdict() {
            Verdict::Open => {}
            Verdict::Found(secret) => {
                let name = out.name();
                out.say(match dialect {
                    Dialect::Classic => Line::GoodGame(name.as_deref()),
                    Dialect::Numeric => Line::Steps(round.turns().len() as u32),
                });
                if round.lies_allowed() > 0 {
                    out.say(Line::LiesTold {
                        told: round.lies_about(secret).count() as u8,
                        secret,
                    });
                    round
                        .lies_about(secret)
                        .for_each(|lie| out.say(Line::Lie(dialect, lie)));
                }
            }
            Verdict::Caught(cheat) => {
                out.say(Line::Caught {
                    dialect,
                    round,
                    cheat: &cheat,
                    can_undo,
                });
                if can_undo && round.is_one_sided() {
                    out.say(Line::Meaning(dialect));
                }
            }
        }
    }
}
