//! A simulated player in the classic game, who checks that the server keeps to the rules.
//!
//! The referee judges each reply. This file only plays the rounds and counts them.

use anyhow::{Context, Result};

use super::player::BotPlayer;
use crate::client::Reply;
use crate::protocol::Prompt;
use crate::protocol::line::MAY_LIE;
use crate::protocol::line::table::YOU_SIT;
use crate::referee::{Progress, Referee};

pub(super) async fn play(player: &mut BotPlayer, greeting: Reply, rounds: u32) -> Result<()> {
    // guessd may start its players in another game, or allow them lies.
    let is_plain_classic = greeting.prompt == Some(Prompt::Answer)
        && greeting.after(MAY_LIE).is_none()
        && greeting.after(YOU_SIT).is_none();
    let opening = if is_plain_classic {
        greeting
    } else {
        player.send("/play classic").await?;
        player.send("/lies 0").await?
    };
    play_round(player, opening).await?;
    for _ in 1..rounds {
        let opening = player.send("yes").await?;
        play_round(player, opening).await?;
    }
    Ok(())
}

async fn play_round(player: &mut BotPlayer, mut reply: Reply) -> Result<()> {
    let range = reply.range().context("a round began without its range")?;
    let secret = player.rng.pick(range);
    let mut referee = Referee::new(range);
    loop {
        let judged = referee.judge(&reply);
        let cheated = referee.open().is_none();
        if cheated || referee.is_found() {
            player.totals.add_round(cheated, reply.caught_cheating());
        }
        let Progress::Guess(guess) = judged? else {
            return Ok(());
        };
        let answer = player.answer(guess, secret);
        referee.note(guess, answer);
        reply = player.send(answer).await?;
        player.totals.add_turns(1);
    }
}
