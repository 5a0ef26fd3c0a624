//! One simulated player: their connection, and the way that they answer a guess.
//!
//! This is the part that is the same in every game. `classic` and `table` send their lines through
//! it, so each is timed, and a connection that closes too early is always noticed.

use std::fmt::Display;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};

use super::totals::Totals;
use crate::client::{Client, Reply};
use crate::game::{Answer, Game, Rng};
use crate::protocol::line;

/// A reply at a table may have to wait for other players. This is longer than such a wait is
/// likely to be.
const TABLE_DEADLINE: Duration = Duration::from_secs(15 * 60);

pub(super) struct BotPlayer {
    client: Client,
    pub(super) rng: Rng,
    cheats: bool,
    pub(super) totals: Arc<Totals>,
}

impl BotPlayer {
    /// Returns the player, with the server's greeting.
    pub(super) async fn connect(
        address: SocketAddr,
        game: Game,
        cheats: bool,
        totals: Arc<Totals>,
    ) -> Result<(Self, Reply)> {
        let connected = match game {
            Game::Classic => Client::connect(address).await,
            _ => Client::connect_with_deadline(address, TABLE_DEADLINE).await,
        };
        let (client, greeting) =
            connected.with_context(|| format!("no greeting from {address}"))?;
        check_still_open(&greeting)?;
        let player = Self {
            client,
            rng: Rng::unpredictable(),
            cheats,
            totals,
        };
        Ok((player, greeting))
    }

    /// A cheater never admits that a guess is correct, so in the end no number fits their answers.
    pub(super) fn answer(&self, guess: i64, secret: i64) -> Answer {
        match Answer::truthful(guess, secret) {
            Answer::Correct if self.cheats => Answer::TooHigh,
            truth => truth,
        }
    }

    /// Sends a line, and returns a reply that ends in a prompt.
    pub(super) async fn send(&mut self, line: impl Display) -> Result<Reply> {
        let sent = Instant::now();
        let reply = self.client.send(line).await?;
        self.totals.add_round_trip(sent.elapsed());
        check_still_open(&reply)?;
        Ok(reply)
    }

    /// Declines another round. This is the one line after which the server should close.
    pub(super) async fn leave(mut self) -> Result<()> {
        let farewell = self.client.send("no").await?;
        ensure!(
            farewell.after(line::THANKS).is_some(),
            "the server did not say thanks"
        );
        Ok(())
    }
}

fn check_still_open(reply: &Reply) -> Result<()> {
    if reply.prompt.is_some() {
        return Ok(());
    }
    match reply.goodbye() {
        Some(code) => bail!("the server said goodbye [{}]", code.escape_debug()),
        None => bail!("the server closed the connection"),
    }
}
