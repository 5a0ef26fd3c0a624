//! A simulated player in a race or a duel.

use std::sync::atomic::Ordering::Relaxed;

use anyhow::{Context, Result, ensure};

use super::player::BotPlayer;
use crate::client::Reply;
use crate::game::{Game, Range};
use crate::protocol::line::table::{DUEL_RESULT, NOBODY_CAME, RACE_RESULT};
use crate::protocol::line::{Line, TableLine};
use crate::protocol::{Prompt, TableName};

impl BotPlayer {
    pub(super) async fn play_at_table(&mut self, game: Game, mut reply: Reply) -> Result<()> {
        let mut seated = Vec::new();
        Line::Table(TableLine::YouSit(game, &TableName::default())).write(&mut seated, "");
        if !reply.lines.iter().any(|line| line.as_bytes() == seated) {
            reply = self.send(format!("/play {game}")).await?;
        }
        loop {
            self.table_round(reply).await?;
            if self
                .totals
                .seats_left
                .try_update(Relaxed, Relaxed, |left| left.checked_sub(1))
                .is_err()
            {
                return Ok(());
            }
            reply = self.send("yes").await?;
        }
    }

    async fn table_round(&mut self, mut reply: Reply) -> Result<()> {
        let (mut open, mut secret, mut guess, mut turns, mut cheated) = (None, 0, 0, 0, false);
        while reply.prompt != Some(Prompt::PlayAgain) {
            if let Some(range) = reply.range() {
                (open, secret) = (Some(range), self.rng.pick(range));
            } else if let Some(answer) = reply.answer() {
                open = open.and_then(|open: Range| open.narrowed(guess, answer));
            }
            let left = open.context("the server let answers stand that leave no number")?;
            reply = if let Some(theirs) = reply.guess() {
                let answer = self.answer(theirs, secret);
                open = left.narrowed(theirs, answer);
                cheated = open.is_none();
                self.send(answer).await?
            } else {
                // Near the middle, but not on it, so that a person stands a chance.
                guess = self.rng.pick(Range::of(
                    left.nth(left.size() / 3),
                    left.nth(left.size() * 2 / 3),
                ));
                turns += 1;
                self.send(guess).await?
            };
        }
        let result = reply
            .after(RACE_RESULT)
            .or(reply.after(DUEL_RESULT))
            .map(|it| it.trim_end_matches('.'));
        let result = result
            .or(reply.after(NOBODY_CAME).map(|_| "nobody came"))
            .context("a round had no result")?;
        let mut counts = self.totals.counts.lock();
        (counts.rounds, counts.turns) = (counts.rounds + 1, counts.turns + turns);
        counts.cheats_made += u64::from(cheated);
        counts.cheats_caught += u64::from(cheated && reply.caught_cheating());
        // Of a race's places only the first is told apart, which keeps the report short.
        let kind = if result.starts_with("place 1 ") {
            "won"
        } else if result.starts_with("place") {
            "placed"
        } else {
            result
        };
        *counts
            .results
            .entry(kind.escape_debug().to_string())
            .or_default() += 1;
        self.totals.progress.inc(1);
        ensure!(!cheated || kind == "lost", "the server missed a cheat");
        Ok(())
    }
}
