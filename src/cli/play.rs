//! `guessd play`: the server's own session and codec, on standard input and output.

use std::io::{self, BufRead, IsTerminal, Write};
use std::sync::Arc;

use anyhow::Result;
use bytes::BytesMut;
use tokio_util::codec::Decoder;

use super::flags::GameFlags;
use crate::house::{House, Room, Seat, Store};
use crate::protocol::{Prompts, Reply};
use crate::server::codec::{Frame, LineCodec};
use crate::session::{EventKind, Next, Output, Player, Session};

/// Play on this terminal, with no server. Nothing is stored.
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  guessd play --lies 1")]
pub(super) struct Play {
    #[command(flatten)]
    game: GameFlags,
}

#[derive(Default)]
struct Console {
    codec: LineCodec,
    unread: BytesMut,
    unsent: String,
}

impl Play {
    pub(super) fn run(self) -> Result<()> {
        let on_terminal = io::stdin().is_terminal() && io::stdout().is_terminal();
        let prompts = if on_terminal { Prompts::Inline } else { Prompts::Line };
        let mut session = Session::new(self.game.builder(prompts).checked_settings()?);
        let (room, mut seat) = (Arc::new(Room::default()), Seat::Outside);
        let mut house = House::new(Store::in_memory().open_or_create()?, room.clone());
        let mut console = Console::default();
        let mut next = session.greet(&mut console);
        loop {
            next = match next {
                Next::Close(_) => break,
                Next::Ask(request) => {
                    room.update(&mut seat, &session);
                    session.resume(house.serve(&[*request]).remove(0), &mut console)
                }
                Next::Read => match console.next_frame()? {
                    Some(Frame::Line(line)) => {
                        session.hear(line.as_deref().map_err(|&error| error), &mut console)
                    }
                    Some(Frame::Interrupt | Frame::Leave) => session.quit(&mut console),
                    Some(Frame::Refuse(_)) => Next::Read,
                    None => {
                        // Ctrl-D leaves the cursor after the prompt, where the shell's would land.
                        console.unsent.extend(on_terminal.then_some('\n'));
                        break;
                    }
                },
            };
        }
        Ok(console.flush()?)
    }
}

impl Console {
    fn next_frame(&mut self) -> io::Result<Option<Frame>> {
        loop {
            if let Some(frame) = self.codec.decode(&mut self.unread)? {
                return Ok(Some(frame));
            }
            self.flush()?;
            let mut input = io::stdin().lock();
            self.unread.extend_from_slice(input.fill_buf()?);
            input.consume(self.unread.len());
            if self.unread.is_empty() {
                return self.codec.decode_eof(&mut self.unread);
            }
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        let mut output = io::stdout().lock();
        output.write_all(self.unsent.as_bytes())?;
        self.unsent.clear();
        output.flush()
    }
}

impl Output for Console {
    fn say(&mut self, reply: Reply<'_>) {
        reply.write(&mut self.unsent, "\n").expect("a reply always fits in memory");
    }

    fn report(&mut self, _: Option<&Player>, _: EventKind) {}
}
