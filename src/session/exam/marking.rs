//! Marks one round of the exam: whether it earns its point, and if not, which mistake to name.
//!
//! `game::diagnosis` knows the bugs that show in the turns. This adds what only the attempt has
//! seen, such as blank lines and faults. A wrong diagnosis sends a student after a bug that they do
//! not have, so in any doubt this names only what was observed.

use super::lag::{self, Question};
use crate::game::exam::LOGIC_ROUNDS;
use crate::game::{Answer, Game, Mistake, Outcome, Precision, Record, diagnosis};

/// What the round in progress does not know about itself.
#[derive(Default)]
pub(super) struct RoundNotes {
    pub(super) blank_lines: u32,
    /// A line came while part of its prompt was still being held back.
    pub(super) came_early: bool,
    /// The start of a line that could not be used.
    pub(super) unusable: Option<String>,
    /// That line was a number with a decimal point.
    pub(super) is_fraction: bool,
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
    pub(super) tests_for: Option<Mistake>,
    /// What the prompts before the exam asked for.
    pub(super) before_exam: Question,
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
            _ if self.notes.out_of_time => Some(Mistake::OutOfTime),
            Outcome::Abandoned => Some(self.why_it_left()),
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

    /// A program that misreads a reply often crashes or hangs, and never finishes the round.
    fn why_it_left(&self) -> Mistake {
        self.lasting_mistake()
            .or(self.tests_for)
            .unwrap_or(Mistake::LeftExam)
    }

    fn diagnose(&self, record: &Record) -> Mistake {
        if self.notes.is_fraction && record.game == Game::Seek {
            return Mistake::Fraction;
        }
        if let Some(mistake) = self.lasting_mistake() {
            return mistake;
        }
        if self.sends_blank_lines_often(record) {
            return Mistake::BlankLines;
        }
        let is_out_of_step = lag::is_certain(record, self.earlier);
        let has_late_line = is_out_of_step || lag::ends_in_other_kind_of_move(record);
        // If the program's logic has been right so far, only its reading can have lost this round,
        // unless the line was left over from a round that it had already lost.
        if let Some(mistake) = self.tests_for
            && self.won_all_logic_rounds_of(record.game)
            && !(has_late_line && self.lost_round_before().is_some())
        {
            return mistake;
        }
        if is_out_of_step {
            return if self.sent_blank_lines {
                Mistake::BlankLines
            } else {
                Mistake::OutOfStep
            };
        }
        self.diagnose_moves(record)
    }

    /// Names the bug that the moves show, unless they could also come from a misreading.
    fn diagnose_moves(&self, record: &Record) -> Mistake {
        // This is often the first sign of a program that is out of step, but it is no proof.
        if lag::ends_in_other_kind_of_move(record) {
            return Mistake::UnexpectedLine;
        }
        let outside = guess_outside_range(record);
        if record.line.is_some() && outside.is_none() {
            return Mistake::UnusableLine;
        }

        let bug = diagnosis::of_exam_round(record, outside, self.earlier);
        if self.is_in_doubt(bug, record) {
            vague_mistake(record)
        } else {
            bug
        }
    }

    /// Whether a program that misreads could have made the moves that point to `bug`.
    fn is_in_doubt(&self, bug: Mistake, record: &Record) -> bool {
        let is_cause = bug.precision() == Precision::Cause;
        // A late line is hardly ever "correct", unless it answers a guess from before the exam.
        let last_answer = record.turns.last().map(|turn| turn.answer);
        let is_telling =
            last_answer == Some(Answer::Correct) && (is_cause || !self.earlier.is_empty());
        let may_lag = !is_telling && lag::is_possible(record, self.earlier, self.before_exam);

        // After a stray line, a program may be out of step from there on.
        let sent_stray_line = self.sent_blank_lines
            || self.was_named(Mistake::UnusableLine)
            || self.was_named(Mistake::UnexpectedLine);
        // Answers that are left over from the round before are also about another number.
        let may_be_left_over =
            bug == Mistake::NumberNotRead && self.lost_round_before() == Some(record.game);

        // A bug that first shows under a fault may only be a misreading. But a bug in answering is
        // named only if it fits the earlier rounds too.
        let fits_earlier_rounds = self.was_named(bug) || (is_cause && record.game != Game::Seek);
        let is_new_under_a_fault = self.tests_for.is_some() && !fits_earlier_rounds;

        may_lag || (sent_stray_line && is_cause) || may_be_left_over || is_new_under_a_fault
    }

    /// The game of the round just before this one, if that round was lost.
    fn lost_round_before(&self) -> Option<Game> {
        let round = self.earlier.last()?;
        (round.outcome == Outcome::Lost).then_some(round.game)
    }

    /// A program that has lost track of the dialogue stays lost, until it wins a round again. So
    /// the rounds that it loses meanwhile are no sign of a second bug.
    fn lasting_mistake(&self) -> Option<Mistake> {
        self.earlier
            .iter()
            .rev()
            .map_while(|round| round.mistake)
            .find(|mistake| mistake.is_misreading())
    }

    /// Each blank line gets a reply, which leaves its sender one reply behind for good.
    fn sends_blank_lines_often(&self, record: &Record) -> bool {
        let blank_lines = self.notes.blank_lines;
        blank_lines > 1 && blank_lines >= record.turn_count / 2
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
fn vague_mistake(record: &Record) -> Mistake {
    if record.line.is_some() {
        Mistake::UnexpectedLine
    } else if record.game == Game::Seek {
        Mistake::TooManyTurns
    } else {
        Mistake::WrongAnswer
    }
}

/// Whether `line` is a number as a program prints a float, such as `50.0`, `50,5` or `5.2E8`.
pub(super) fn is_fraction(line: &str) -> bool {
    let has_point = line.contains(['.', ',']);
    let ends_in_digit = line.ends_with(|c: char| c.is_ascii_digit());
    has_point && ends_in_digit && line.replace(',', ".").parse::<f64>().is_ok()
}
