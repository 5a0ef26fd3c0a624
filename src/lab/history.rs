//! One player's stored rounds and exams, turn by turn.

use std::io::{self, Write};

use anyhow::Result;
use rusqlite::Connection;

use super::timestamp;
use crate::game::exam;
use crate::house::Sql;
use crate::protocol::Count;
use crate::session::RoundRecord;

/// Rounds are made into arrays of one, so that they read as exams do.
const ENTRIES: &str = "
    SELECT ended, NULL AS attempt, '[' || detail || ']', number FROM rounds WHERE player = ?1
    UNION ALL SELECT ended, attempt, detail, attempt FROM exams WHERE player = ?1";

/// A round, or the rounds of one attempt at the exam.
struct Entry {
    ended: i64,
    attempt: Option<u32>,
    rounds: Vec<RoundRecord>,
}

fn entries(db: &Connection, sql: &str, player: i64) -> Result<Vec<Entry>> {
    let rows: Vec<(i64, Option<u32>, String)> = db.rows(sql, [player], |row| row.try_into())?;
    let entry = |(ended, attempt, json): (_, _, String)| {
        Ok(Entry { ended, attempt, rounds: serde_json::from_str(&json)? })
    };
    rows.into_iter().map(entry).collect()
}

/// The round that a player played last, and whether it was in an exam. Of an exam it is the last
/// round that was lost, if any was, since that is the one to look at.
pub(crate) fn latest_round(db: &Connection, player: i64) -> Result<Option<(RoundRecord, bool)>> {
    let sql = format!("{ENTRIES} AND detail <> '[]' ORDER BY 1 DESC, 4 DESC LIMIT 1");
    Ok(entries(db, &sql, player)?.pop().and_then(|entry| {
        let round = entry.rounds.into_iter().max_by_key(|round| round.mistake.is_some())?;
        Some((round, entry.attempt.is_some()))
    }))
}

pub(crate) fn write(db: &Connection, who: &str, mut output: impl Write) -> Result<()> {
    let player = super::find(db, who)?;
    let entries = entries(db, &format!("{ENTRIES} ORDER BY 1, 4"), player.row)?;
    match &*player.id {
        "" => writeln!(output, "{}", player.name)?,
        id => writeln!(output, "{} (ID {id})", player.name)?,
    }
    if entries.is_empty() {
        writeln!(output, "Nothing is stored yet.")?;
    }
    for Entry { ended, attempt, rounds } in &entries {
        write!(output, "\n{}  ", timestamp(*ended))?;
        if let Some(attempt) = attempt {
            let unfinished = if rounds.len() < exam::ROUNDS { ", unfinished" } else { "" };
            let score = RoundRecord::score(rounds);
            writeln!(output, "exam attempt {attempt}: {score} of {}{unfinished}", exam::ROUNDS)?;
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

fn write_round(round: &RoundRecord, output: &mut impl Write) -> io::Result<()> {
    writeln!(output, "{}", summary(round))?;
    for turn in &round.turns {
        let mark = if round.clashing.contains(&turn.number) { "  <- cannot be right" } else { "" };
        writeln!(output, "    {:>3}. {} {}{mark}", turn.number, turn.guess, turn.answer)?;
    }
    match round.turn_count - round.turns.len() as u32 {
        0 => Ok(()),
        more => writeln!(output, "    and {} that were not kept", Count(more, "turn")),
    }
}

pub(crate) fn summary(round: &RoundRecord) -> String {
    let outcome: &str = round.outcome.into();
    let parts = [
        Some(format!(
            "{}, {}: {outcome} after {}",
            round.game,
            round.range,
            Count(round.turn_count, "turn")
        )),
        (round.lies > 0).then(|| format!("{} allowed", Count(round.lies, "lie"))),
        round.secret.map(|secret| format!("the number was {secret}")),
        round.stake.map(|stake| format!("stake {stake}")),
        round.resumed.then(|| "reopened with /undo".to_owned()),
        round.mistake.map(|mistake| format!("likely mistake: {}", mistake.label())),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join("; ")
}
