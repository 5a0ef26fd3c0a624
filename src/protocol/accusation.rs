//! The sentence that tells a player why their answers cannot all be true.
//!
//! It quotes the answers with their turn numbers, so that the player can check it and find the
//! slip. Classic, numeric and the duel all use it.

use std::io::{self, Write};

use super::Dialect;
use super::phrase::{Count, Quote, write_list};
use crate::game::{Answer, Cheat, Range};

/// This limit keeps the sentence within the 8,192 bytes that a line from the server may have.
const MAX_QUOTED: usize = 100;

pub(super) struct Accusation<'a> {
    /// Who gave the answers, as the sentence names them, such as "You".
    pub(super) speaker: &'a str,
    pub(super) dialect: Dialect,
    pub(super) range: Range,
    pub(super) lies_allowed: u8,
    pub(super) cheat: &'a Cheat,
}

impl Accusation<'_> {
    pub(super) fn write(&self, out: &mut impl Write) -> io::Result<()> {
        write!(out, "{} said ", self.speaker)?;
        write_list(out, &self.quotes())?;
        self.write_reason(out)
    }

    fn quotes(&self) -> Vec<String> {
        let dialect = self.dialect;
        let turns = &self.cheat.turns;
        let mut quotes: Vec<String> = turns
            .iter()
            .take(MAX_QUOTED)
            .map(|&turn| Quote { dialect, turn }.to_string())
            .collect();
        if turns.len() > MAX_QUOTED {
            quotes.push(format!("{} more", turns.len() - MAX_QUOTED));
        }
        quotes
    }

    fn write_reason(&self, out: &mut impl Write) -> io::Result<()> {
        let may_lie = self.lies_allowed > 0;
        let lies = Count(self.lies_allowed, "lie");
        if let Some(secret) = self.cheat.secret {
            write!(out, ", but your number is {secret}")?;
            if may_lie {
                write!(out, ", and you had only {lies}, about high or low")?;
            }
            return write!(out, ".");
        }
        if may_lie {
            return write!(out, ", and no number fits that with only {lies}.");
        }
        match self.cheat.turns[..] {
            [only] if only.answer == Answer::TooHigh => {
                write!(out, ", but the range starts at {}.", self.range.min())
            }
            [_] => write!(out, ", but the range ends at {}.", self.range.max()),
            [_, last] if last.answer == Answer::Correct => {
                write!(out, ", which cannot both be true.")
            }
            _ => write!(out, ", and no number lies between them."),
        }
    }
}
