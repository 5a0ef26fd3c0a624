//! Marks one round of the exam: whether it earns its point, and if not, which mistake to name.
//!
//! `game::diagnosis` knows the bugs that show in the turns. This adds what only the attempt has
//! seen, such as blank lines and faults. A wrong diagnosis sends a student after a bug that they do
//! not have, so in any doubt this names only what was observed.

use crate::game::exam::LOGIC_ROUNDS;
use crate::game::{Game, Mistake, Outcome, Precision, Record, diagnosis};

/// What the round in progress does not know about itself.
#[derive(Default)]
pub(super) struct RoundNotes {
    pub(super) blank_lines: u32,
    /// A line came while part of its prompt was still being held back.
    pub(super) came_early: bool,
    /// The start of a line that could not be used.
    pub(super) unusable: Option<String>,
    pub(super) out_of_time: bool,
    /// It was the server that ended the connection, so the player is not to blame for leaving.
    pub(super) is_excused: bool,
}

impl RoundNotes {
    pub(super) fn lose_the_round(&self) -> bool {
        self.unusable.is_some() || self.out_of_time
    }
}

/// All the evidence besides the round's own record.
pub(super) struct Marker<'a> {
    pub(super) notes: &'a RoundNotes,
    /// The attempt's earlier rounds, which are already marked.
    pub(super) earlier: &'a [Record],
    /// The mistake that this round tests for, if it is one that tests how the program reads.
    pub(super) framing_mistake: Option<Mistake>,
    pub(super) sent_blank_lines: bool,
    /// The program's last text had no newline, so it has most likely hung and been stopped.
    pub(super) lacks_newline: bool,
}

impl Marker<'_> {
    pub(super) fn mark(&self, mut record: Record) -> Record {
        record.line = self.notes.unusable.clone();
        record.outcome = match record.outcome {
            Outcome::Found => Outcome::Won,
            Outcome::Abandoned if !self.notes.lose_the_round() => Outcome::Abandoned,
            _ => Outcome::Lost,
        };
        record.mistake = match record.outcome {
            Outcome::Won => None,
            Outcome::Abandoned if self.notes.is_excused => None,
            _ if self.lacks_newline => Some(Mistake::NoNewline),
            Outcome::Abandoned => Some(self.framing_mistake.unwrap_or(Mistake::LeftExam)),
            _ if self.notes.out_of_time => Some(self.framing_mistake.unwrap_or(Mistake::OutOfTime)),
            _ => Some(self.diagnose(&record)),
        };

        // For a search that ran out of turns, the board marks the guess that lost it.
        if record.game == Game::Seek
            && !self.notes.lose_the_round()
            && let Some((turn, _)) = diagnosis::fatal_guess(&record)
        {
            record.clashing.push(turn);
        }
        record
    }

    fn diagnose(&self, record: &Record) -> Mistake {
        if self.blames_blank_lines(record) {
            return Mistake::BlankLines;
        }
        // If the program's logic has been right so far, only its reading can have lost this round.
        if let Some(mistake) = self.framing_mistake
            && self.won_all_logic_rounds_of(record.game)
        {
            return mistake;
        }

        let outside = guess_outside_range(record);
        if record.line.is_some() && outside.is_none() {
            return Mistake::UnusableLine;
        }
        let bug = diagnosis::of_exam_round(record, outside, self.earlier);
        // A program that is a reply ahead or behind can look as if it had any bug at all.
        let may_be_out_of_step = self.sent_blank_lines || self.was_named(Mistake::UnusableLine);
        let is_in_doubt = may_be_out_of_step && bug.precision() == Precision::Cause;
        // A bug that first shows under a fault may only be a misreading.
        let is_new_under_a_fault = self.framing_mistake.is_some() && !self.was_named(bug);
        if is_in_doubt || is_new_under_a_fault {
            observed_mistake(record, outside)
        } else {
            bug
        }
    }

    /// Each blank line gets a reply, which leaves its sender one reply behind for good.
    fn blames_blank_lines(&self, record: &Record) -> bool {
        let blank_lines = self.notes.blank_lines;
        let sends_them_often = blank_lines > 1 && blank_lines >= record.turn_count / 2;
        sends_them_often || self.was_named(Mistake::BlankLines)
    }

    fn won_all_logic_rounds_of(&self, game: Game) -> bool {
        self.earlier
            .iter()
            .take(LOGIC_ROUNDS)
            .filter(|round| round.game == game)
            .all(|round| round.outcome == Outcome::Won)
    }

    fn was_named(&self, mistake: Mistake) -> bool {
        self.earlier
            .iter()
            .any(|round| round.mistake == Some(mistake))
    }
}

/// In seek, a line that could not be used but is a number must have missed the range.
fn guess_outside_range(record: &Record) -> Option<i64> {
    if record.game != Game::Seek {
        return None;
    }
    record.line.as_ref()?.parse().ok()
}

/// What plainly happened, with no guess at its cause.
fn observed_mistake(record: &Record, outside: Option<i64>) -> Mistake {
    if outside.is_some() {
        Mistake::OutOfRange
    } else if record.game == Game::Seek {
        Mistake::TooManyTurns
    } else {
        Mistake::WrongAnswer
    }
}
