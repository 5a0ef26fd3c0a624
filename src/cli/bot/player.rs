//! One simulated player, who holds the server to the rules of classic.

use std::fmt::Display;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};

use super::Totals;
use crate::client::{Client, Reply};
use crate::game::{Answer, Game, Rng};
use crate::protocol::{Prompt, line};

/// Longer than any wait at a table is likely to be.
const TABLE_DEADLINE: Duration = Duration::from_secs(15 * 60);

pub(super) struct BotPlayer {
    client: Client,
    pub(super) rng: Rng,
    cheats: bool,
    pub(super) totals: Arc<Totals>,
}

pub(super) async fn play(
    address: SocketAddr,
    game: Game,
    rounds: u32,
    cheats: bool,
    totals: Arc<Totals>,
) -> Result<()> {
    let connected = match game {
        Game::Classic => Client::connect(address).await,
        _ => Client::connect_with_deadline(address, TABLE_DEADLINE).await,
    };
    let (client, greeting) = connected.with_context(|| format!("no greeting from {address}"))?;
    let mut player = BotPlayer {
        client,
        rng: Rng::unpredictable(),
        cheats,
        totals,
    };
    still_open(&greeting)?;
    match game {
        Game::Classic => player.play_classic(greeting, rounds).await?,
        _ => player.play_at_table(game, greeting).await?,
    }
    let farewell = player.client.send("no").await?;
    ensure!(
        farewell.lines == [line::THANKS],
        "the server did not say thanks"
    );
    Ok(())
}

impl BotPlayer {
    async fn play_classic(&mut self, mut opening: Reply, rounds: u32) -> Result<()> {
        // Anything but the range and a guess is another game, or the liar's.
        if opening.prompt != Some(Prompt::Answer) || opening.lines.len() != 2 {
            self.send("/play classic").await?;
            opening = self.send("/lies 0").await?;
        }
        self.round(opening).await?;
        for _ in 1..rounds {
            let opening = self.send("yes").await?;
            self.round(opening).await?;
        }
        Ok(())
    }

    /// A cheater never owns up, and so runs out of numbers in the end.
    pub(super) fn answer(&self, guess: i64, secret: i64) -> Answer {
        match Answer::truthful(guess, secret) {
            Answer::Correct if self.cheats => Answer::TooHigh,
            truth => truth,
        }
    }

    async fn round(&mut self, mut reply: Reply) -> Result<()> {
        let mut open = reply.range().context("a round began without its range")?;
        let secret = self.rng.pick(open);
        loop {
            let guess = reply
                .guess()
                .context("the server ended a round that was still open")?;
            ensure!(
                open.contains(guess),
                "the server guessed a number that was ruled out"
            );
            let answer = self.answer(guess, secret);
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
        ensure!(
            reply.prompt == Some(Prompt::PlayAgain),
            "the server did not end a finished round"
        );
        Ok(())
    }

    pub(super) async fn send(&mut self, line: impl Display) -> Result<Reply> {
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
