//! One player's stored rounds and exams, turn by turn.
//!
//! `guessd history` prints this, so that a teacher can see how a score came about. The board's page
//! for a student uses `summary` and `flaw` too, so that both describe a round in the same words.

use std::io::{self, Write};

use anyhow::Result;

use super::timestamp;
use crate::game::{Game, Mistake, Record, exam};
use crate::protocol::phrase::Count;
use crate::session::Attempt;
use crate::store::Store;
use crate::store::lab::{HistoryEntry, Standing};

pub(crate) fn read(store: &Store, who: &str) -> Result<(Standing, Vec<HistoryEntry>)> {
    let player = super::find(&store.standings()?, who)?.clone();
    let entries = store.history(player.login.player)?;
    Ok((player, entries))
}

pub(crate) fn write(
    player: &Standing,
    entries: &[HistoryEntry],
    mut output: impl Write,
) -> Result<()> {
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

fn write_attempt(
    attempt: &Attempt,
    entry: &HistoryEntry,
    output: &mut impl Write,
) -> io::Result<()> {
    let number = attempt.number;
    let score = exam::score(&entry.rounds);
    write!(output, "exam attempt {number}: {score} of {}", exam::ROUNDS)?;
    if entry.rounds.len() < exam::ROUNDS {
        write!(output, ", unfinished")?;
    }
    writeln!(output)?;
    // An attempt that was stored by guessd 0.1.0 has no address, and so does not get this line.
    if !attempt.address.is_empty() {
        let began = timestamp(attempt.started);
        let seconds = (entry.ended - attempt.started) as f64 / 1000.0;
        let address = &attempt.address;
        writeln!(
            output,
            "  began {began}, took {seconds:.1} s, from {address}"
        )?;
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
