//! `guessd play`: the server's own connection loop, on standard input and output.
//!
//! The terminal is just one more stream, so this file holds no rule of the game and cannot drift
//! apart from the server.

use std::io::{IsTerminal, Stdout, Write};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, ensure};
use futures::io::AllowStdIo;
use tokio::io::{BufReader, Join, Stdin};
use tokio_util::compat::{Compat, FuturesAsyncWriteCompatExt};
use tokio_util::sync::CancellationToken;

use super::flags::GameFlags;
use crate::protocol::{Error, Prompts};
use crate::server::codec::LineCodec;
use crate::server::connection::{Connection, HowToClose};
use crate::server::transport::Transport;
use crate::session::Session;

/// Play on this terminal, with no server. Nothing is stored.
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  guessd play --lies 1")]
pub(super) struct Play {
    #[command(flatten)]
    game: GameFlags,
}

/// Tokio reads standard input on another thread, which is slow to wake, so it is buffered. Output
/// is written directly. That blocks, which does no harm in a program that has only one task.
type Terminal = Join<BufReader<Stdin>, Compat<AllowStdIo<Stdout>>>;

impl Transport for Terminal {}

impl Play {
    pub(super) fn run(self) -> Result<()> {
        let on_terminal = std::io::stdin().is_terminal() && std::io::stdout().is_terminal();
        let prompts = if on_terminal {
            Prompts::Inline
        } else {
            Prompts::Line
        };
        let mut builder = self
            .game
            .builder(prompts)
            .without_record()
            .idle_timeout(Duration::MAX)
            .write_timeout(Duration::MAX);
        builder.check()?;
        ensure!(
            !builder.lobby.settings.game.has_table(),
            Error::NobodyToMeet
        );
        builder.lobby.is_solo = true;
        builder.start_store()?;
        let shared = Arc::new(builder.into_shared());

        let input = BufReader::new(tokio::io::stdin());
        let output = AllowStdIo::new(std::io::stdout()).compat_write();
        let terminal = tokio::io::join(input, output);
        let session = Session::new(1, None, shared.lobby.clone());
        let mut connection = Connection::new(terminal, LineCodec::for_terminal(), session, shared);
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_time()
            .build()?;
        let never_cancelled = CancellationToken::new();
        let close = runtime.block_on(connection.serve(&never_cancelled));
        // A read of standard input may still be under way, and only a key press would end it.
        runtime.shutdown_background();

        match close {
            HowToClose::Broken(error) => Err(error.into()),
            // Ctrl-D leaves the cursor after the prompt, where the shell's own would then land.
            HowToClose::Finished if on_terminal => Ok(writeln!(std::io::stdout())?),
            _ => Ok(()),
        }
    }
}
