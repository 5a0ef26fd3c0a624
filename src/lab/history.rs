//! One player's stored rounds and exams, turn by turn.
//!
//! `guessd history` prints this, so that a teacher can see how a score came about. The board's page
//! for a student uses `summary` and `flaw` too, so that both describe a round in the same words.

use std::io::{self, Write};

use anyhow::Result;

use super::gaps::{self, Gap};
use super::{listing, timestamp};
use crate::game::{Game, Mistake, Record, exam};
use crate::protocol::phrase::Count;
use crate::store::Store;
use crate::store::lab::{Attempts, HistoryEntry, KeptAttempt, MAX_ATTEMPTS, Standing};

pub(crate) struct History {
    player: Standing,
    entries: Vec<HistoryEntry>,
    gaps: Vec<Gap>,
}

pub(crate) fn read(store: &Store, who: &str) -> Result<History> {
    store.at_one_moment(|| {
        let player = super::find(store, who, |_| true)?;
        let id = player.login.player;
        Ok(History {
            player,
            entries: store.history(id, Attempts::All)?,
            gaps: gaps::find(&store.attempts(id)?),
        })
    })
}

pub(crate) fn write(history: &History, mut output: impl Write) -> Result<()> {
    let History {
        player,
        entries,
        gaps,
    } = history;
    let name = player.student.name.as_str();
    match player.student.shown_id() {
        "" => writeln!(output, "{name}")?,
        id => writeln!(output, "{name} (ID {id})")?,
    }
    if player.removed {
        writeln!(output, "Removed from the class.")?;
    }
    if entries.is_empty() {
        writeln!(output, "Nothing is stored yet.")?;
    }
    write_gaps(player, gaps, &mut output)?;
    for entry in entries {
        write!(output, "\n{}  ", timestamp(entry.ended))?;
        match &entry.attempt {
            Some(attempt) => write_attempt(attempt, entry, &mut output)?,
            None => {
                for round in &entry.rounds {
                    write_round(round, &mut output)?;
                }
            }
        }
    }
    output.flush()?;
    Ok(())
}

/// Says which attempts are not kept, and why.
fn write_gaps(player: &Standing, gaps: &[Gap], output: &mut impl Write) -> io::Result<()> {
    let Some(max_score) = gaps.iter().map(|gap| gap.max_score).max() else {
        return Ok(());
    };
    let made = player.exam_attempts;
    let missing: u32 = gaps.iter().map(Gap::attempts).sum();
    let numbers = listing(gaps);
    writeln!(
        output,
        "Not kept: {missing} of {made} attempts, numbered {numbers}."
    )?;
    let kept = made - i64::from(missing);
    if kept >= MAX_ATTEMPTS.into() {
        write!(output, "A player keeps at most {MAX_ATTEMPTS}. ")?;
    } else if player.enrolled {
        write!(output, "An older release of guessd dropped them. ")?;
    }
    writeln!(output, "None of them scored more than {max_score}.")
}

fn write_attempt(
    attempt: &KeptAttempt,
    entry: &HistoryEntry,
    output: &mut impl Write,
) -> io::Result<()> {
    let KeptAttempt { number, score, .. } = attempt;
    write!(output, "exam attempt {number}: {score} of {}", exam::ROUNDS)?;
    if !attempt.is_finished() {
        write!(output, ", unfinished")?;
    }
    writeln!(output)?;
    if let Some(address) = &attempt.address {
        let began = timestamp(attempt.started);
        let seconds = (entry.ended - attempt.started) as f64 / 1000.0;
        writeln!(
            output,
            "  began {began}, took {seconds:.1} s, from {address}"
        )?;
    }
    if entry.rounds.len() < attempt.rounds_played.into() {
        writeln!(output, "  Its turns are no longer kept.")?;
    }
    for (index, round) in entry.rounds.iter().enumerate() {
        write!(output, "  round {}, ", index + 1)?;
        write_round(round, output)?;
    }
    Ok(())
}

fn write_round(round: &Record, output: &mut impl Write) -> io::Result<()> {
    writeln!(output, "{}", summary(round))?;
    for turn in &round.turns {
        write!(
            output,
            "    {:>3}. {} {}",
            turn.number, turn.guess, turn.answer
        )?;
        if round.clashing.contains(turn) {
            write!(output, "  <- {}", flaw(round))?;
        }
        writeln!(output)?;
    }
    if let Some(line) = &round.line {
        writeln!(output, "         {line:?}  <- could not be used")?;
    }
    let not_kept = round.turn_count - round.turns.len() as u32;
    if not_kept > 0 {
        writeln!(
            output,
            "    and {} that were not kept",
            Count(not_kept, "turn")
        )?;
    }
    Ok(())
}

/// What is wrong with the turns that are listed in the round's `clashing`.
pub(crate) fn flaw(round: &Record) -> &'static str {
    match round.mistake {
        Some(mistake) if mistake.is_misreading() => "reply misread",
        Some(Mistake::AnswersIgnored) => "answer ignored",
        _ if round.game == Game::Seek => "off the middle",
        _ => "cannot be right",
    }
}

/// Describes a round in one line.
pub(crate) fn summary(round: &Record) -> String {
    let Record {
        game,
        range,
        outcome,
        ..
    } = round;
    let turns = Count(round.turn_count, "turn");
    let ending = if round.is_blank() && round.line.is_some() {
        format!("{game}: left after a line that could not be used")
    } else {
        format!("{game}, {range}: {outcome} after {turns}")
    };
    let mut parts = vec![ending];
    if round.lies > 0 {
        parts.push(format!("{} allowed", Count(round.lies, "lie")));
    }
    if let Some(secret) = round.secret {
        parts.push(format!("the number was {secret}"));
    }
    if let Some(stake) = round.stake {
        parts.push(format!("stake {stake}"));
    }
    if round.resumed {
        parts.push("reopened with /undo".to_owned());
    }
    if let Some(mistake) = round.mistake {
        parts.push(format!("likely mistake: {}", mistake.label()));
    }
    parts.join("; ")
}
