//! One player's stored rounds and exams, turn by turn.

use std::io::{self, Write};

use anyhow::Result;

use super::timestamp;
use crate::game::{Game, Record, exam};
use crate::protocol::phrase::Count;
use crate::store::Store;
use crate::store::lab::{HistoryEntry, Standing};

pub(crate) fn read(store: &Store, who: &str) -> Result<(Standing, Vec<HistoryEntry>)> {
    let player = super::find(&store.standings()?, who)?.clone();
    store
        .history(player.login.player)
        .map(|entries| (player, entries))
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
    for HistoryEntry {
        ended,
        attempt,
        rounds,
    } in entries
    {
        write!(output, "\n{}  ", timestamp(*ended))?;
        if let Some(attempt) = attempt {
            let unfinished = if rounds.len() < exam::ROUNDS {
                ", unfinished"
            } else {
                ""
            };
            let score = exam::score(rounds);
            let number = attempt.number;
            writeln!(
                output,
                "exam attempt {number}: {score} of {}{unfinished}",
                exam::ROUNDS
            )?;
            if !attempt.address.is_empty() {
                let (began, took) = (
                    timestamp(attempt.started),
                    (ended - attempt.started) as f64 / 1e3,
                );
                writeln!(
                    output,
                    "  began {began}, took {took:.1} s, from {}",
                    attempt.address
                )?;
            }
        }
        for (number, round) in (1..).zip(rounds) {
            if attempt.is_some() {
                write!(output, "  round {number}, ")?;
            }
            write_round(round, &mut output)?;
        }
    }
    Ok(output.flush()?)
}

fn write_round(round: &Record, output: &mut impl Write) -> io::Result<()> {
    writeln!(output, "{}", summary(round))?;
    for turn in &round.turns {
        let mark = if round.clashing.contains(turn) {
            format!("  <- {}", flaw(round))
        } else {
            String::new()
        };
        writeln!(
            output,
            "    {:>3}. {} {}{mark}",
            turn.number, turn.guess, turn.answer
        )?;
    }
    if let Some(line) = &round.line {
        writeln!(output, "         {line:?}  <- could not be used")?;
    }
    match round.turn_count - round.turns.len() as u32 {
        0 => Ok(()),
        more => writeln!(output, "    and {} that were not kept", Count(more, "turn")),
    }
}

/// What is wrong with a turn that is marked.
pub(crate) fn flaw(round: &Record) -> &'static str {
    if round.game == Game::Seek {
        "off the middle"
    } else {
        "cannot be right"
    }
}

pub(crate) fn summary(round: &Record) -> String {
    let outcome = round.outcome.as_str();
    let parts = [
        Some(format!(
            "{}, {}: {outcome} after {}",
            round.game,
            round.range,
            Count(round.turn_count, "turn")
        )),
        (round.lies > 0).then(|| format!("{} allowed", Count(round.lies, "lie"))),
        round
            .secret
            .map(|secret| format!("the number was {secret}")),
        round.stake.map(|stake| format!("stake {stake}")),
        round.resumed.then(|| "reopened with /undo".to_owned()),
        round
            .mistake
            .map(|mistake| format!("likely mistake: {}", mistake.label())),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join("; ")
}
