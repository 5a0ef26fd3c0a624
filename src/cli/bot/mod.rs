//! `guessd bot`: many simulated players at once, and the report on them.
//!
//! Each player is a task with a connection of its own. It knows the rules and checks the server's
//! replies against them, so the bot is a test of correctness as well as of speed.
//!
//! Imports go one way. This file starts the players, and `report` sums up how they did. `classic`
//! and `table` play the games through a `player`, and all players add to the same `totals`.

mod classic;
mod player;
mod report;
mod table;
mod totals;

use std::io::{self, Write};
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Result, ensure};
use clap::value_parser;
use tokio::task::JoinSet;

use super::flags;
use crate::game::Game;
use player::BotPlayer;
use report::Report;
use totals::Totals;

const MAX_PLAYERS: i64 = 100_000;

/// Send simulated players to a server, and check each of its replies.
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  guessd bot 127.0.0.1:4242 --players 30 --cheaters 3")]
pub(super) struct Bot {
    /// The server's host and port.
    #[arg(value_name = "ADDR", value_parser = flags::address)]
    address: SocketAddr,
    /// The game to play. In a race or a duel the bots sit at the main table, where people can join
    /// them.
    #[arg(long, env = "GUESSD_GAME", default_value_t, ignore_case = true)]
    #[arg(value_parser = flags::one_of(&[Game::Classic, Game::Race, Game::Duel]))]
    game: Game,
    /// How many bots play at once.
    #[arg(long, env = "GUESSD_PLAYERS", default_value_t = 10)]
    #[arg(value_parser = value_parser!(u32).range(1..=MAX_PLAYERS))]
    players: u32,
    /// How many rounds each bot plays.
    #[arg(long, env = "GUESSD_ROUNDS", default_value_t = 10)]
    #[arg(value_parser = value_parser!(u32).range(1..))]
    rounds: u32,
    /// How many of the bots cheat in every round.
    #[arg(long, env = "GUESSD_CHEATERS", default_value_t = 0)]
    cheaters: u32,
    /// Print the report as one JSON object.
    #[arg(long, env = "GUESSD_JSON", value_parser = clap::builder::BoolishValueParser::new())]
    json: bool,
}

impl Bot {
    pub(super) fn run(self) -> Result<()> {
        ensure!(
            self.cheaters <= self.players,
            "--cheaters is above --players; raise --players"
        );
        // Each player needs a file descriptor, and the usual limit allows only about a thousand.
        rlimit::increase_nofile_limit(u64::MAX)?;
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .build()?;
        let report = runtime.block_on(self.play_all())?;

        let text = if self.json {
            serde_json::to_string(&report)?
        } else {
            report.text()
        };
        writeln!(io::stdout(), "{text}")?;
        let failed = report.failed_players();
        ensure!(
            failed == 0,
            "{failed} of {} players could not finish",
            self.players
        );
        Ok(())
    }

    async fn play_all(&self) -> Result<Report> {
        let totals = Arc::new(Totals::new(self.players, self.rounds)?);
        let start = Instant::now();
        let mut players = JoinSet::new();
        for number in 0..self.players {
            let cheats = number < self.cheaters;
            let totals = totals.clone();
            players.spawn(play_one(
                self.address,
                self.game,
                self.rounds,
                cheats,
                totals,
            ));
        }
        let endings = players.join_all().await;
        let elapsed = start.elapsed();
        totals.progress.finish_and_clear();
        Ok(Report::new(self.players, &totals, elapsed, endings))
    }
}

/// One player's whole visit. It ends with an error at the first thing that goes wrong.
async fn play_one(
    address: SocketAddr,
    game: Game,
    rounds: u32,
    cheats: bool,
    totals: Arc<Totals>,
) -> Result<()> {
    let (mut player, greeting) = BotPlayer::connect(address, game, cheats, totals).await?;
    match game {
        Game::Classic => classic::play(&mut player, greeting, rounds).await?,
        _ => table::play(&mut player, game, greeting).await?,
    }
    player.leave().await
}
