//! The connection's deadlines, on a pipe in memory and a paused clock.
//!
//! Tokio moves a paused clock on only when every task is waiting, and then straight to the next
//! timer. So these tests can check exact times, and do not depend on how fast the machine is.

use std::time::Duration;

use tokio::io::{AsyncReadExt, AsyncWriteExt, DuplexStream};
use tokio::task::JoinHandle;
use tokio::time::{Instant, sleep};

use super::*;
use crate::server::{Builder, Server};

const SECOND: Duration = Duration::from_secs(1);
const PIPE_BYTES: usize = 4096;

impl Transport for DuplexStream {}

fn connect(builder: Builder) -> (DuplexStream, JoinHandle<HowToClose>) {
    let shared = Arc::new(builder.seed(238488).into_shared());
    let (client, stream) = tokio::io::duplex(PIPE_BYTES);
    let session = Session::new(1, None, shared.lobby.clone());
    let mut connection = Connection::new(stream, LineCodec::for_network(), session, shared);
    let task = tokio::spawn(async move { connection.serve(&CancellationToken::new()).await });
    (client, task)
}

/// What one read gives.
async fn read(client: &mut DuplexStream) -> String {
    let mut bytes = Vec::with_capacity(PIPE_BYTES);
    client.read_buf(&mut bytes).await.unwrap();
    String::from_utf8(bytes).unwrap()
}

#[tokio::test(start_paused = true)]
async fn each_whole_line_restarts_the_idle_timeout_and_a_part_of_one_does_not() {
    let (mut client, _) = connect(Server::builder().idle_timeout(10 * SECOND));
    read(&mut client).await;
    for _ in 0..5 {
        sleep(9 * SECOND).await;
        client.write_all(b"\n").await.unwrap();
        assert!(read(&mut client).await.starts_with("Computer guesses: 60"));
    }

    let last_line = Instant::now();
    sleep(9 * SECOND).await;
    client.write_all(b"hi").await.unwrap();
    assert!(
        read(&mut client)
            .await
            .starts_with("Goodbye [idle]: A line waited")
    );
    assert_eq!(last_line.elapsed().as_secs(), 10);
}

#[tokio::test(start_paused = true)]
async fn a_pause_comes_inside_the_guess() {
    let start = Instant::now();
    let (mut client, _) = connect(Server::builder().fault("pause=1h@0"));
    assert!(read(&mut client).await.ends_with("Computer guesses: 6"));
    assert_eq!(start.elapsed(), Duration::ZERO);
    assert!(read(&mut client).await.starts_with("0\r\n"));
    assert_eq!(start.elapsed(), 3600 * SECOND);
}

#[tokio::test(start_paused = true)]
async fn delays_come_before_the_reply_and_add_up() {
    let (mut client, _) = connect(Server::builder().fault("delay=6s@1").fault("delay=4s@1"));
    read(&mut client).await;
    let start = Instant::now();
    client.write_all(b"high\n").await.unwrap();
    assert!(read(&mut client).await.starts_with("Computer guesses: 25"));
    assert_eq!(start.elapsed(), 10 * SECOND);
}

#[tokio::test(start_paused = true)]
async fn a_slow_reader_has_the_whole_write_timeout_for_its_last_replies() {
    for (reads_after, gets_them) in [(29 * SECOND, true), (31 * SECOND, false)] {
        let (mut client, task) = connect(Server::builder().write_timeout(30 * SECOND));
        // The replies are more than the pipe holds, but less than a batch.
        client
            .write_all(b"/help\n/help\n/help\n/quit\n")
            .await
            .unwrap();
        sleep(reads_after).await;
        let mut heard = String::new();
        client.read_to_string(&mut heard).await.unwrap();
        assert_eq!(heard.ends_with("Thanks for playing!\r\n"), gets_them);
        assert_eq!(matches!(task.await.unwrap(), HowToClose::Reset), !gets_them);
    }
}

#[tokio::test(start_paused = true)]
async fn time_spent_on_a_slow_reader_is_not_idle_time() {
    let (mut client, _) = connect(Server::builder().idle_timeout(SECOND));
    let lines = "/help\n".repeat(20) + "/quit\n";
    client.write_all(lines.as_bytes()).await.unwrap();
    sleep(5 * SECOND).await;
    let mut heard = String::new();
    client.read_to_string(&mut heard).await.unwrap();
    assert!(heard.ends_with("Thanks for playing!\r\n"));
}

/// Gives one answer, and then a line that never ends and never has to be waited for.
type Endless<'a> = tokio::io::Chain<&'a [u8], tokio::io::Repeat>;

impl Transport for tokio::io::Join<Endless<'_>, DuplexStream> {}

#[tokio::test]
async fn a_reply_is_not_held_back_by_input_that_ends_no_line() {
    let shared = Arc::new(Server::builder().seed(238488).into_shared());
    let session = Session::new(1, None, shared.lobby.clone());
    let (mut client, output) = tokio::io::duplex(PIPE_BYTES);
    let input = b"high\n".chain(tokio::io::repeat(b'x'));
    let stream = tokio::io::join(input, output);
    let mut connection = Connection::new(stream, LineCodec::for_network(), session, shared);
    tokio::spawn(async move { connection.serve(&CancellationToken::new()).await });

    let reply = tokio::time::timeout(60 * SECOND, read(&mut client)).await;
    assert!(reply.unwrap().contains("Computer guesses: 25"));
}

/// A stream whose first read panics, as a bug anywhere in the loop would.
struct Buggy;

impl tokio::io::AsyncRead for Buggy {
    fn poll_read(
        self: std::pin::Pin<&mut Self>,
        _: &mut std::task::Context<'_>,
        _: &mut tokio::io::ReadBuf<'_>,
    ) -> std::task::Poll<io::Result<()>> {
        panic!("a planted bug");
    }
}

impl Transport for tokio::io::Join<Buggy, Vec<u8>> {}

#[tokio::test]
async fn a_panic_ends_in_a_goodbye_and_leaves_nobody_online() {
    let shared = Arc::new(Server::builder().into_shared());
    let session = Session::new(1, None, shared.lobby.clone());
    let stream = tokio::io::join(Buggy, Vec::new());
    let mut connection =
        Connection::new(stream, LineCodec::for_terminal(), session, shared.clone());
    connection.serve(&CancellationToken::new()).await;

    let said = String::from_utf8_lossy(connection.stream().writer());
    assert!(
        said.lines().last().unwrap().starts_with("Goodbye [fault]"),
        "{said}"
    );
    assert_eq!(shared.lobby.online.session_count(), 0);
}
