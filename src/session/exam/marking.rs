//! Marks one round of the exam: whether it earns its point, and if not, which mistake to name.
//!
//! `game::diagnosis` knows the bugs that show in the turns. This adds what only the attempt has
//! seen, such as blank lines and faults. A wrong diagnosis sends a student after a bug that they do
//! not have, so in any doubt this names only what was observed.
//!
//! It asks two questions, in this order:
//! 1. Has the program lost track of the dialogue? If so, its moves say nothing about its logic.
//! 2. If not, which bug do the moves show, and could a misreading still explain them?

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
    /// That line was a number with a decimal point. `unusable` cannot always show this, because a
    /// long number may be masked as if it were a login code.
    pub(super) is_fraction: bool,
    pub(super) out_of_time: bool,
    /// It was the server that ended the connection, so the player is not to blame for leaving.
    pub(super) is_excused: bool,
    /// The player left with `/quit`, so the program did not hang.
    pub(super) has_quit: bool,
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
    /// The program's lines have used more than half of the time that an attempt may take.
    pub(super) is_slow: bool,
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
            _ if self.lacks_newline && !self.notes.has_quit => Some(Mistake::NoNewline),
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

    /// A program that misreads a reply often crashes or hangs, and never finishes the round. A slow
    /// one is more likely to have been stopped by its student.
    fn why_it_left(&self) -> Mistake {
        match (self.lasting_mistake(), self.tests_for) {
            (Some(mistake), _) => mistake,
            (None, Some(_)) if self.is_slow => Mistake::OutOfTime,
            (None, Some(framing)) => framing,
            (None, None) => Mistake::LeftExam,
        }
    }

    fn diagnose(&self, record: &Record) -> Mistake {
        if self.notes.is_fraction && record.game == Game::Seek {
            return Mistake::Fraction;
        }
        self.misreading(record)
            .unwrap_or_else(|| self.diagnose_moves(record))
    }

    /// How the program has lost track of the dialogue, if it clearly has.
    fn misreading(&self, record: &Record) -> Option<Mistake> {
        if let Some(mistake) = self.lasting_mistake() {
            Some(mistake)
        } else if self.sends_blank_lines_often(record) {
            Some(Mistake::BlankLines)
        } else if self.tests_for.is_some() && self.is_fault_to_blame(record) {
            self.tests_for
        } else if !lag::is_certain(record, self.earlier) {
            None
        } else if self.sent_blank_lines {
            Some(Mistake::BlankLines)
        } else {
            Some(Mistake::OutOfStep)
        }
    }

    /// Whether a round that was sent with a fault was lost because of it.
    fn is_fault_to_blame(&self, record: &Record) -> bool {
        let has_late_line =
            lag::is_certain(record, self.earlier) || lag::ends_in_other_kind_of_move(record);
        if has_late_line {
            self.was_in_step_before_faults()
        } else {
            self.won_all_logic_rounds_of(record.game)
        }
    }

    /// Whether the first six rounds show no sign of lag. A stray line is such a sign, and so is a
    /// wrong answer in round 6 that no bug explains.
    fn was_in_step_before_faults(&self) -> bool {
        let logic_rounds = &self.earlier[..LOGIC_ROUNDS];
        let ended_in_doubt = logic_rounds[LOGIC_ROUNDS - 1].mistake == Some(Mistake::WrongAnswer);
        !ended_in_doubt && !logic_rounds.iter().any(has_stray_line)
    }

    /// Names the bug that the moves show, unless they could also come from a misreading.
    fn diagnose_moves(&self, record: &Record) -> Mistake {
        // This is often the first sign of a program that is out of step, but it is no proof.
        if lag::ends_in_other_kind_of_move(record) || self.notes.is_fraction {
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

    /// Whether a program that misreads could also have made the moves that point to `bug`.
    fn is_in_doubt(&self, bug: Mistake, record: &Record) -> bool {
        self.may_lag_from_the_start(bug, record)
            || self.may_lag_since_a_stray_line(bug)
            || self.may_have_misread_a_fault(bug)
    }

    fn may_lag_from_the_start(&self, bug: Mistake, record: &Record) -> bool {
        // A program that lags loses its round before it gets to say "correct". The exception is in
        // the first round, where it may be saying "correct" to a guess from before the exam.
        let last_answer = record.turns.last().map(|turn| turn.answer);
        let may_be_chance = bug == Mistake::FalseCorrect && self.earlier.is_empty();
        if last_answer == Some(Answer::Correct) && !may_be_chance {
            return false;
        }
        lag::is_possible(record, self.earlier, self.before_exam)
    }

    fn may_lag_since_a_stray_line(&self, bug: Mistake) -> bool {
        let sent_stray_line = self.sent_blank_lines || self.earlier.iter().any(has_stray_line);
        // Answers that are left over from the round just before are about another number too.
        let follows_false_answer = self.earlier.last().is_some_and(Record::is_cheat);
        let may_be_left_over = bug == Mistake::NumberNotRead && follows_false_answer;
        may_be_left_over || (sent_stray_line && bug.precision() == Precision::Cause)
    }

    /// A bug that first shows under a fault is in doubt, unless it fits the earlier rounds too.
    fn may_have_misread_a_fault(&self, bug: Mistake) -> bool {
        let rests_on_one_round = matches!(
            bug,
            Mistake::FalseCorrect | Mistake::OutOfRange | Mistake::Overflow | Mistake::NotHalving
        );
        let was_named = self.earlier.iter().any(|round| round.mistake == Some(bug));
        self.tests_for.is_some() && rests_on_one_round && !was_named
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
}

/// Whether the round was lost at a line that may have been meant for no prompt, or for another.
fn has_stray_line(round: &Record) -> bool {
    matches!(
        round.mistake,
        Some(Mistake::UnusableLine | Mistake::UnexpectedLine)
    )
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
