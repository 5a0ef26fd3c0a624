//! The life of a round in any game: how it starts, is counted, is stored and is announced.

use super::{Errand, EventKind, Next, Outcome, Output, Request, RoundRecord, Session, Stage};
use crate::game::{Answering, Game, Mistake, Range, Seeking, Turn, Verdict};
use crate::protocol::{Error, Reply};

/// Counts for `/stats`, and what decides whether the present round counts.
#[derive(Debug, Default)]
pub(super) struct Tally {
    pub(super) turns: u64,
    pub(super) rounds: u32,
    pub(super) contradictions: u32,
    pub(super) last_round: Option<u32>,
    /// The player has typed a turn in this round, so it is theirs and not just `/auto`'s.
    pub(super) typed: bool,
    /// This round has ended before, and `/undo` reopened it.
    pub(super) resumed: bool,
    /// The house has counted this round.
    stored: bool,
}

impl Session {
    pub(super) fn start_round(&mut self, out: &mut impl Output) -> Next {
        let (settings, dice) = (&self.settings, &mut self.dice);
        match settings.game {
            Game::Classic | Game::Numeric => {
                let round = Answering::new(settings.range, settings.strategy, settings.lies, dice);
                self.open_answering(round, out)
            }
            Game::Seek => {
                let round = Seeking::new(settings.range, settings.opponent, dice);
                self.open_seeking(round, out)
            }
            Game::Casino => self.open_casino(out),
        }
    }

    pub(super) fn begin(&mut self, stage: Stage) {
        self.stage = stage;
        self.tally = Tally { typed: false, resumed: false, stored: false, ..self.tally };
    }

    pub(super) fn count_turn(&mut self, turn: Turn, out: &mut impl Output) {
        self.tally.turns += 1;
        out.report(self.player(), EventKind::Turn(turn));
    }

    pub(super) fn count_round(
        &mut self,
        range: Range,
        outcome: Outcome,
        turns: u32,
        out: &mut impl Output,
    ) {
        let resumed = self.tally.resumed;
        self.tally.rounds = self.tally.rounds.saturating_add((!resumed).into());
        self.tally.last_round = Some(turns);
        let event = EventKind::Round { game: self.game(), range, outcome, turns, resumed };
        out.report(self.player(), event);
    }

    pub(super) fn turns_so_far(&self) -> u32 {
        match &self.stage {
            Stage::Answering(round) => round.turns().len() as u32,
            Stage::Seeking(round) => round.turn_count(),
            _ => 0,
        }
    }

    /// Ends a round of classic, numeric or seek.
    pub(super) fn finish(
        &mut self,
        outcome: Outcome,
        mistake: Option<Mistake>,
        out: &mut impl Output,
    ) -> Next {
        if self.exam.is_some() {
            return self.finish_exam_round(mistake, out);
        }
        match self.conclude(outcome, mistake, out) {
            Some(request) => self.send(Errand::Round, request),
            None => self.announce(None, out),
        }
    }

    /// Tells how the finished round went, and `unstored` if the house could not keep it.
    pub(super) fn announce(&mut self, unstored: Option<Error>, out: &mut impl Output) -> Next {
        let caught = self.tell_result(out);
        self.tally.stored |= unstored.is_none();
        self.stage = match std::mem::replace(&mut self.stage, Stage::Over) {
            Stage::Answering(round) if caught => Stage::Caught(round),
            _ => Stage::Over,
        };
        match unstored {
            Some(error) => self.refuse(error, out),
            None => self.ask(out),
        }
    }

    /// Returns whether the result is a cheat.
    pub(super) fn tell_result(&self, out: &mut impl Output) -> bool {
        match &self.stage {
            Stage::Answering(round) => return self.tell_verdict(round, out),
            Stage::Seeking(round) if round.is_found() => {
                let (turns, ideal) = (round.turn_count(), round.range().ideal_turns());
                out.say(Reply::Sought { name: self.name(), turns, ideal });
            }
            _ => {}
        }
        false
    }

    /// Leaves the round, and the exam if there is one, unfinished.
    pub(super) fn abandon(&mut self, out: &mut impl Output) -> Option<Request> {
        let under_way = match &self.stage {
            Stage::Answering(round) => self.tally.typed && round.verdict() == Verdict::Open,
            Stage::Seeking(round) => self.tally.typed && !round.is_found(),
            _ => false,
        };
        let request = if under_way { self.conclude(Outcome::Abandoned, None, out) } else { None };
        self.clear_table();
        request
    }

    /// Counts the round, and returns what the house should store of it.
    pub(super) fn conclude(
        &mut self,
        outcome: Outcome,
        mistake: Option<Mistake>,
        out: &mut impl Output,
    ) -> Option<Request> {
        let range = match &self.stage {
            Stage::Answering(round) => round.range(),
            Stage::Seeking(round) => round.range(),
            _ => return None,
        };
        self.count_round(range, outcome, self.turns_so_far(), out);
        if self.exam.is_some() {
            return self.mark_exam(self.record(outcome, mistake)?);
        }
        let login = self.login().filter(|_| self.tally.typed)?;
        Some(Request::SaveRound(login, self.record(outcome, mistake)?))
    }

    fn record(&self, outcome: Outcome, mistake: Option<Mistake>) -> Option<RoundRecord> {
        let record = |range, turns| RoundRecord {
            turn_count: self.turns_so_far(),
            mistake,
            resumed: self.tally.stored,
            ..RoundRecord::new(self.game(), range, outcome, turns)
        };
        match &self.stage {
            Stage::Answering(round) => Some(RoundRecord {
                lies: round.lies_allowed(),
                secret: round.secret(),
                clashing: match round.verdict() {
                    Verdict::Caught(cheat) => cheat.turns.iter().map(|turn| turn.number).collect(),
                    _ => Vec::new(),
                },
                ..record(round.range(), round.turns())
            }),
            Stage::Seeking(round) => Some(record(round.range(), round.turns())),
            _ => None,
        }
    }
}
