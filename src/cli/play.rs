//! `guessd play`: the server's own session and codec, on standard input and output.

use std::io::{self, BufRead, IsTerminal, Write};
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Result, ensure};

use super::flags::GameFlags;
use crate::protocol::{Error, Line, Prompts, Received};
use crate::server::codec::{Frame, LineCodec};
use crate::session::{Departure, EventKind, Host, Player, Request, Session};
use crate::store::{DataDir, StoreHandle};
use crate::table::Wait;

/// Play on this terminal, with no server. Nothing is stored.
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  guessd play --lies 1")]
pub(super) struct Play {
    #[command(flatten)]
    game: GameFlags,
}

struct Console {
    codec: LineCodec,
    unsent: Vec<u8>,
    store: StoreHandle,
    failure: io::Result<()>,
}

impl Play {
    pub(super) fn run(self) -> Result<()> {
        let on_terminal = io::stdin().is_terminal() && io::stdout().is_terminal();
        let mut builder = self.game.builder(if on_terminal {
            Prompts::Inline
        } else {
            Prompts::Line
        });
        builder.check()?;
        ensure!(
            !builder.lobby.settings.game.has_table(),
            Error::NobodyToMeet
        );
        builder.lobby.is_solo = true;
        let (store, _) = DataDir::in_memory().serve()?;
        let console = Console {
            codec: LineCodec::default(),
            unsent: Vec::new(),
            store,
            failure: Ok(()),
        };
        let mut session = Session::new(1, Arc::new(builder.lobby), console);
        tokio::runtime::Builder::new_current_thread()
            .build()?
            .block_on(async {
                let Err(reason) = session.run().await;
                session.leave(reason).await;
                // Ctrl-D leaves the cursor after the prompt, where the shell's would land.
                if on_terminal && reason == Departure::Eof {
                    session.host().say(Line::Blank);
                }
            });
        let console = session.host();
        Ok(std::mem::replace(&mut console.failure, Ok(())).and_then(|()| console.flush())?)
    }
}

impl Console {
    fn next_frame(&mut self) -> io::Result<Option<Frame>> {
        loop {
            if let Some(frame) = self.codec.decode() {
                return Ok(Some(frame));
            }
            self.flush()?;
            let mut input = io::stdin().lock();
            let count = input
                .fill_buf()
                .inspect(|bytes| self.codec.feed(bytes))?
                .len();
            input.consume(count);
            if count == 0 {
                return Ok(self.codec.finish());
            }
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        let mut output = io::stdout().lock();
        output.write_all(&self.unsent)?;
        self.unsent.clear();
        output.flush()
    }
}

impl Host for Console {
    fn say(&mut self, line: Line<'_>) {
        line.write(&mut self.unsent, "\n");
    }

    fn emit(&mut self, _: Option<&Player>, _: EventKind) {}

    fn now(&self) -> Instant {
        Instant::now()
    }

    async fn read(&mut self, line: &mut Received) -> Result<(), Departure> {
        loop {
            match self.next_frame() {
                Ok(Some(Frame::Line)) => {
                    self.codec.take_line(line);
                    return Ok(());
                }
                Ok(Some(Frame::Decline(_))) => {}
                Ok(Some(_)) => return Err(Departure::Quit),
                ended => {
                    self.failure = ended.map(drop);
                    return Err(Departure::Eof);
                }
            }
        }
    }

    /// No round here waits for another player.
    async fn wait(&mut self, _: Wait, _: bool) -> Result<Option<Received>, Departure> {
        Err(Departure::Quit)
    }

    async fn request<T: Send + 'static>(&mut self, request: Request<T>) -> Result<T, Error> {
        self.store.request(request).await
    }
}
