//! One simulated player, who holds the server to the rules of classic.

use std::fmt::Display;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context, Result, bail, ensure};

use super::Totals;
use crate::client::{Client, Reply};
use crate::game::{Answer, Rng};
use crate::protocol::{Prompt, line};

struct BotPlayer {
    client: Client,
    rng: Rng,
    cheats: bool,
    totals: Arc<Totals>,
}

pub(super) async fn play(
    address: SocketAddr,
    rounds: u32,
    cheats: bool,
    totals: Arc<Totals>,
) -> Result<()> {
    let (client, mut reply) =
        Client::connect(address).await.with_context(|| format!("no greeting from {address}"))?;
    let mut player = BotPlayer { client, rng: Rng::unpredictable(), cheats, totals };
    still_open(&reply)?;
    // Anything but the range and a guess is another game, or the liar's.
    if reply.prompt != Some(Prompt::Answer) || reply.lines.len() != 2 {
        player.send("/lies 0").await?;
        reply = player.send("/play classic").await?;
    }
    player.round(reply).await?;
    for _ in 1..rounds {
        let opening = player.send("yes").await?;
        player.round(opening).await?;
    }
    let farewell = player.client.send("no").await?;
    ensure!(farewell.lines == [line::THANKS], "the server did not say thanks");
    Ok(())
}

impl BotPlayer {
    async fn round(&mut self, mut reply: Reply) -> Result<()> {
        let mut open = reply.range().context("a round began without its range")?;
        let secret = self.rng.pick(open);
        loop {
            let guess = reply.guess().context("the server ended a round that was still open")?;
            ensure!(open.contains(guess), "the server guessed a number that was ruled out");
            let answer = match Answer::truthful(guess, secret) {
                // A cheater never owns up, and so runs out of numbers in the end.
                Answer::Correct if self.cheats => Answer::TooHigh,
                truth => truth,
            };
            reply = self.send(answer).await?;
            self.totals.counts.lock().turns += 1;
            match open.narrowed(guess, answer) {
                Some(rest) if answer != Answer::Correct => open = rest,
                left => return self.check_ending(&reply, left.is_none()),
            }
        }
    }

    fn check_ending(&self, reply: &Reply, cheated: bool) -> Result<()> {
        let caught = reply.caught_cheating();
        let mut counts = self.totals.counts.lock();
        counts.rounds += 1;
        counts.cheats_made += u64::from(cheated);
        counts.cheats_caught += u64::from(cheated && caught);
        self.totals.progress.inc(1);
        ensure!(caught || !cheated, "the server missed a cheat");
        ensure!(cheated || !caught, "the server accused an honest player");
        ensure!(reply.prompt == Some(Prompt::PlayAgain), "the server did not end a finished round");
        Ok(())
    }

    async fn send(&mut self, line: impl Display) -> Result<Reply> {
        let sent = Instant::now();
        let reply = self.client.send(line).await?;
        *self.totals.round_trips.lock() += sent.elapsed().as_micros() as u64;
        still_open(&reply)?;
        Ok(reply)
    }
}

fn still_open(reply: &Reply) -> Result<()> {
    match (reply.prompt, reply.goodbye()) {
        (Some(_), _) => Ok(()),
        (None, Some(code)) => bail!("the server said goodbye [{}]", code.escape_debug()),
        (None, None) => bail!("the server closed the connection"),
    }
}
