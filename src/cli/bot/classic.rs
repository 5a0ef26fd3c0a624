//! A simulated player in the classic game, who checks that the server keeps to the rules.
//!
//! The player keeps track of the numbers that their answers still allow. That is enough to tell
//! whether each guess makes sense, and whether the server was right to call them a cheat.

use anyhow::{Context, Result, ensure};

use super::player::BotPlayer;
use crate::client::Reply;
use crate::game::Answer;
use crate::protocol::Prompt;

/// A classic round opens with one line for the range and one for the first guess.
const OPENING_LINES: usize = 2;

pub(super) async fn play(player: &mut BotPlayer, greeting: Reply, rounds: u32) -> Result<()> {
    // Any other greeting means that the server starts players in another game, or allows lies.
    let is_plain_classic =
        greeting.prompt == Some(Prompt::Answer) && greeting.lines.len() == OPENING_LINES;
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
    let mut open = reply.range().context("a round began without its range")?;
    let secret = player.rng.pick(open);
    loop {
        let guess = reply
            .guess()
            .context("the server ended a round that was still open")?;
        ensure!(
            open.contains(guess),
            "the server guessed a number that was ruled out"
        );
        let answer = player.answer(guess, secret);
        reply = player.send(answer).await?;
        player.totals.add_turns(1);

        let left = open.narrowed(guess, answer);
        match left {
            Some(rest) if answer != Answer::Correct => open = rest,
            _ => {
                let cheated = left.is_none();
                return end_round(player, &reply, cheated);
            }
        }
    }
}

/// Counts the round, and checks the server's verdict on it.
fn end_round(player: &BotPlayer, reply: &Reply, cheated: bool) -> Result<()> {
    let caught = reply.caught_cheating();
    player.totals.add_round(cheated, caught);
    if cheated {
        ensure!(caught, "the server missed a cheat");
    } else {
        ensure!(!caught, "the server accused an honest player");
    }
    ensure!(
        reply.prompt == Some(Prompt::PlayAgain),
        "the server did not end a finished round"
    );
    Ok(())
}
