//! A simulated player in a race or a duel.
//!
//! One loop plays both games, because each reply shows what is wanted next. If it holds an
//! opponent's guess, the player answers that. Otherwise it is the player's turn to guess.

use anyhow::{Context, Result, ensure};

use super::player::BotPlayer;
use crate::client::Reply;
use crate::game::{Game, Range};
use crate::protocol::line::table::{DUEL_RESULT, NOBODY_CAME, RACE_RESULT};
use crate::protocol::line::{Line, TableLine};
use crate::protocol::{Error, Prompt, TableName};

pub(super) async fn play(player: &mut BotPlayer, game: Game, greeting: Reply) -> Result<()> {
    let mut opening = if is_seated(&greeting, game) {
        greeting
    } else {
        player.send(format!("/play {game}")).await?
    };
    loop {
        play_round(player, opening).await?;
        if !player.totals.take_seat() {
            return Ok(());
        }
        opening = player.send("yes").await?;
    }
}

/// Whether the server has put the player at the main table of `game` without being asked.
fn is_seated(greeting: &Reply, game: Game) -> bool {
    let mut expected = Vec::new();
    Line::Table(TableLine::YouSit(game, &TableName::default())).write(&mut expected);
    greeting
        .lines
        .iter()
        .any(|line| line.as_bytes() == expected.trim_ascii_end())
}

async fn play_round(player: &mut BotPlayer, mut reply: Reply) -> Result<()> {
    // These are the numbers that the answers so far allow, whichever side gave those answers.
    let mut open: Option<Range> = None;
    let mut secret = 0;
    let mut own_guess = 0;
    let mut turns = 0;
    let mut cheated = false;
    while reply.prompt != Some(Prompt::PlayAgain) {
        if let Some(range) = reply.range() {
            // A new search begins. The secret is needed only if it is the opponent who seeks.
            open = Some(range);
            secret = player.rng.pick(range);
        } else if let Some(answer) = reply.answer() {
            open = open.and_then(|open| open.narrowed(own_guess, answer));
        }
        let left = open.context("the server let answers stand that leave no number")?;

        if let Some(their_guess) = reply.guess() {
            let answer = player.answer(their_guess, secret);
            open = left.narrowed(their_guess, answer);
            cheated = open.is_none();
            reply = player.send(answer).await?;
        } else {
            // The guess is only near the middle, so that a person has a chance to win.
            own_guess = player.rng.pick(middle_third(left));
            turns += 1;
            reply = player.send(own_guess).await?;
        }
    }

    let result = result_of(&reply).context("a round had no result")?;
    player.totals.add_turns(turns);
    player.totals.add_round(cheated, reply.caught_cheating());
    // The text comes from the server, so it is escaped before it can reach a terminal.
    player.totals.add_result(result.escape_debug().to_string());
    if cheated {
        ensure!(result == "lost", "the server missed a cheat");
    }
    Ok(())
}

fn middle_third(range: Range) -> Range {
    let low = range.nth(range.size() / 3);
    let high = range.nth(range.size() * 2 / 3);
    Range::of(low, high)
}

/// How the round ended, in the words of the report.
fn result_of(reply: &Reply) -> Option<&str> {
    let Some(result) = reply.after(RACE_RESULT).or(reply.after(DUEL_RESULT)) else {
        if reply.error() == Some(Error::TableFull.code()) {
            return Some("table full");
        }
        return reply.after(NOBODY_CAME).map(|_| "nobody came");
    };
    let result = result.trim_end_matches('.');
    // All places in a race after the first are counted together, which keeps the report short.
    if result.starts_with("place 1 ") {
        Some("won")
    } else if result.starts_with("place") {
        Some("placed")
    } else {
        Some(result)
    }
}
