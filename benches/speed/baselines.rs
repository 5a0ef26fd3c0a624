//! Two servers to measure against: the least that one can cost, and the usual way to write one.

use std::io::{self, ErrorKind, Read, Write};
use std::net::SocketAddr;

use futures::{SinkExt, StreamExt};
use guessd::{Answer, Range};
use mio::{Events, Interest, Poll, Token};
use rand_pcg::rand_core::{Rng, SeedableRng};
use tokio_util::codec::{Framed, LinesCodec, LinesCodecError};

const TURN: &[u8] = b"Computer guesses: 50\r\nPlayer responds, this is (high, low, correct):\r\n";

fn loopback(port: &str) -> SocketAddr {
    ([127, 0, 0, 1], port.parse().unwrap()).into()
}

/// A bare epoll loop that answers each line with a fixed turn. No game, log or timer.
pub(crate) fn floor(port: &str) -> io::Result<()> {
    const LISTENER: Token = Token(usize::MAX);
    let (mut listener, mut poll) = (mio::net::TcpListener::bind(loopback(port))?, Poll::new()?);
    poll.registry()
        .register(&mut listener, LISTENER, Interest::READABLE)?;
    let (mut streams, mut events, mut input) =
        (Vec::new(), Events::with_capacity(1024), [0; 16384]);
    loop {
        poll.poll(&mut events, None)?;
        for event in &events {
            if event.token() == LISTENER {
                while let Ok((mut stream, _)) = listener.accept() {
                    stream.set_nodelay(true)?;
                    poll.registry().register(
                        &mut stream,
                        Token(streams.len()),
                        Interest::READABLE,
                    )?;
                    let _ = stream.write_all(TURN);
                    streams.push(Some(stream));
                }
            } else if let Some(stream) = &mut streams[event.token().0] {
                let open = match stream.read(&mut input) {
                    Ok(0) => false,
                    Ok(size) => {
                        let lines = input[..size].iter().filter(|&&byte| byte == b'\n').count();
                        stream.write_all(&TURN.repeat(lines)).is_ok()
                    }
                    Err(error) => error.kind() == ErrorKind::WouldBlock,
                };
                streams[event.token().0].take_if(|_| !open);
            }
        }
    }
}

/// The classic game on default `Framed` buffers, one `send` a line, and the default subscriber.
#[tokio::main]
pub(crate) async fn textbook(port: &str) -> io::Result<()> {
    tracing_subscriber::fmt().init();
    let listener = tokio::net::TcpListener::bind(loopback(port)).await?;
    loop {
        let (stream, peer) = listener.accept().await?;
        stream.set_nodelay(true)?;
        let span = tracing::info_span!("play", %peer);
        tokio::spawn(tracing::Instrument::instrument(
            play(stream, peer.port().into()),
            span,
        ));
    }
}

async fn play(stream: tokio::net::TcpStream, seed: u64) -> Result<(), LinesCodecError> {
    let mut lines = Framed::new(stream, LinesCodec::new_with_max_length(1024));
    let mut dice = rand_pcg::Pcg64Mcg::seed_from_u64(seed);
    loop {
        lines
            .send("Player is thinking of a number between 1 and 100.")
            .await?;
        let mut open = Range::default();
        for turn in 1.. {
            let guess = open.min() + i64::from(dice.next_u32()) % (open.max() - open.min() + 1);
            lines.send(format!("Computer guesses: {guess}")).await?;
            lines
                .send("Player responds, this is (high, low, correct):")
                .await?;
            let Some(answer) = lines.next().await.transpose()? else {
                return Ok(());
            };
            tracing::info!(turn, guess, %answer, "turn");
            let wrong = answer
                .parse()
                .ok()
                .filter(|&answer| answer != Answer::Correct);
            let Some(rest) = wrong.and_then(|answer| open.narrowed(guess, answer)) else {
                break;
            };
            open = rest;
        }
        lines.send("Computer says: Good game, Dave!").await?;
        lines.send("Play again?").await?;
        if !lines
            .next()
            .await
            .transpose()?
            .is_some_and(|line| line.starts_with('y'))
        {
            return lines.send("Thanks for playing!").await;
        }
    }
}
