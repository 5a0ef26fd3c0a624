//! The dialogue of classic and numeric, with `/undo`, `/secret` and `/auto`.

use super::{CheatKind, EventKind, Next, Outcome, Output, Session, Stage};
use crate::game::{Answer, Answering, Mistake, Verdict, turns_needed};
use crate::protocol::{Dialect, Error, Reply, input};

impl Session {
    pub(super) fn open_answering(&mut self, round: Answering, out: &mut impl Output) -> Next {
        let (range, lies) = (round.range(), round.lies_allowed());
        self.begin(Stage::Answering(round));
        out.say(Reply::PlayerThinks(self.dialect(), range));
        if lies > 0 {
            out.say(Reply::LiesAllowed { lies, turns: turns_needed(range, lies) });
        }
        self.ask(out)
    }

    pub(super) fn answer(&mut self, answer: Answer, out: &mut impl Output) -> Result<Next, Error> {
        let round = self.stage.answering()?;
        let proven_before = round.lies_proven();
        let turn = round.answer(answer, &mut self.dice);
        let (proven, allowed) = (round.lies_proven(), round.lies_allowed());
        if proven > proven_before && round.verdict() == Verdict::Open {
            out.say(Reply::LiesProven { proven, allowed });
        }
        self.tally.typed = true;
        self.count_turn(turn, out);
        self.judge(out)
    }

    pub(super) fn undo(&mut self, out: &mut impl Output) -> Result<Next, Error> {
        self.stage = match std::mem::replace(&mut self.stage, Stage::Over) {
            Stage::Caught(round) => {
                self.tally.resumed = true;
                Stage::Answering(round)
            }
            stage => stage,
        };
        let dialect = self.dialect();
        let round = self.stage.answering()?;
        let declared = round.secret();
        out.say(Reply::TakenBack(dialect, round.undo().ok_or(Error::NothingToUndo)?));
        if round.secret() != declared {
            out.say(Reply::SecretDropped);
        }
        Ok(self.ask(out))
    }

    pub(super) fn declare(&mut self, secret: i64, out: &mut impl Output) -> Result<Next, Error> {
        let round = self.stage.answering()?;
        round.declare(input::within(secret, round.range())?);
        out.say(Reply::SecretKept(secret));
        self.judge(out)
    }

    pub(super) fn auto(
        &mut self,
        about: Option<i64>,
        out: &mut impl Output,
    ) -> Result<Next, Error> {
        let dialect = self.dialect();
        let round = self.stage.answering()?;
        let known = about.or(round.secret());
        let secret = known.unwrap_or_else(|| round.plausible_secret(&mut self.dice));
        input::within(secret, round.range())?;
        if !round.allows(secret) || round.secret().is_some_and(|declared| declared != secret) {
            return Err(Error::DoesNotFit);
        }
        out.say(Reply::AutoAbout(secret));
        loop {
            let round = self.stage.answering()?;
            let turn = round.answer(Answer::truthful(round.guess(), secret), &mut self.dice);
            out.say(Reply::ComputerGuesses(turn.guess));
            out.say(Reply::AutoAnswer(dialect, turn.answer));
            self.count_turn(turn, out);
            if turn.answer == Answer::Correct {
                return Ok(self.finish(Outcome::Auto, None, out));
            }
        }
    }

    /// Returns whether the verdict is a cheat.
    pub(super) fn tell_verdict(&self, round: &Answering, out: &mut impl Output) -> bool {
        let dialect = self.dialect();
        match round.verdict() {
            Verdict::Open => false,
            Verdict::Found(secret) => {
                out.say(match dialect {
                    Dialect::Classic => Reply::GoodGame(self.name()),
                    Dialect::Numeric => Reply::Steps(round.turns().len() as u32),
                });
                if round.lies_allowed() > 0 {
                    let told = round.lies_about(secret).count() as u8;
                    out.say(Reply::LiesTold { told, secret });
                    round.lies_about(secret).for_each(|lie| out.say(Reply::Lie(dialect, lie)));
                }
                false
            }
            Verdict::Caught(cheat) => {
                let can_undo = self.exam.is_none();
                out.say(Reply::Caught { dialect, round, cheat: &cheat, can_undo });
                // An exam names the mistake in a line of its own.
                if round.is_one_sided() && can_undo {
                    out.say(Reply::Meaning(dialect));
                }
                true
            }
        }
    }

    fn judge(&mut self, out: &mut impl Output) -> Result<Next, Error> {
        let round = self.stage.answering()?;
        Ok(match round.verdict() {
            Verdict::Open => self.ask(out),
            Verdict::Found(_) => self.finish(Outcome::Found, None, out),
            Verdict::Caught(cheat) => {
                let mistake = Mistake::in_answers(round, &cheat);
                let kind =
                    cheat.secret.map_or(CheatKind::Contradiction, |_| CheatKind::FalseAnswer);
                self.tally.contradictions = self.tally.contradictions.saturating_add(1);
                out.report(self.player(), EventKind::Cheat { kind, turns: cheat.turns });
                self.finish(Outcome::Contradiction, Some(mistake), out)
            }
        })
    }
}

impl Stage {
    fn answering(&mut self) -> Result<&mut Answering, Error> {
        match self {
            Self::Answering(round) => Ok(round),
            _ => Err(Error::NotAnswering),
        }
    }
}
