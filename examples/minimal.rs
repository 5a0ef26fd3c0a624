//! The shape of guessd in one screen: a listener, a task for each client, and a framed loop.
//!
//! Run it with `cargo run --example minimal 127.0.0.1:4242`, and play with telnet. It has no limits
//! or deadlines, so one bad client can harm it. `src/server` is this same server with those added.

use futures::{SinkExt, StreamExt};
use guessd::{Answer, Prompt, Range};
use tokio::net::{TcpListener, TcpStream};
use tokio_util::codec::{Framed, LinesCodec, LinesCodecError};

#[tokio::main]
async fn main() -> std::io::Result<()> {
    tracing_subscriber::fmt()
        .with_writer(std::io::stderr)
        .init();
    let address = std::env::args().nth(1).unwrap_or("127.0.0.1:4242".into());
    let listener = TcpListener::bind(address).await?;
    println!("listening on {}", listener.local_addr()?);
    loop {
        let (stream, peer) = listener.accept().await?;
        // Each client gets a task of its own, so nobody waits while another player is thinking.
        tokio::spawn(async move {
            let result = play(stream).await;
            tracing::info!(%peer, ?result, "disconnect");
        });
    }
}

/// Plays one round. `Framed` turns the socket's bytes into lines, however TCP has cut them up.
async fn play(stream: TcpStream) -> Result<(), LinesCodecError> {
    let mut lines = Framed::new(stream, LinesCodec::new_with_max_length(1024));
    let mut possible = Range::default();
    // `feed` only fills a buffer and `send` also flushes it, so each reply is a single write.
    lines
        .feed("Player is thinking of a number between 1 and 100.")
        .await?;
    loop {
        let guess = possible.midpoint();
        lines.feed(format!("Computer guesses: {guess}")).await?;
        lines.send(Prompt::Answer.as_str()).await?;

        let Some(line) = lines.next().await else {
            return Ok(());
        };
        let Ok(answer) = line?.trim().parse::<Answer>() else {
            lines.feed("Error: Type high, low or correct.").await?;
            continue;
        };
        tracing::info!(guess, %answer, "turn");
        if answer == Answer::Correct {
            return lines.send("Computer says: Good game, Dave!").await;
        }
        match possible.narrowed(guess, answer) {
            Some(rest) => possible = rest,
            None => return lines.send("Computer says: That cannot be right.").await,
        }
    }
}
