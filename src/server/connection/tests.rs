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
            .starts_with("Goodbye [idle]: Your last line never")
    );
    assert_eq!(last_line.elapsed().as_secs(), 10);
}

#[tokio::test(start_paused = true)]
async fn text_with_no_newline_gets_one_reminder_in_every_game_and_still_counts() {
    for &game in crate::Game::ALL {
        let builder = Server::builder().game(game).idle_timeout(60 * SECOND);
        let (mut client, _) = connect(builder.fault("reset@2"));
        read(&mut client).await;
        let start = Instant::now();
        client.write_all(b"/qu").await.unwrap();
        let reminder = read(&mut client).await;
        assert_eq!(start.elapsed(), 3 * SECOND, "{game}");
        assert!(reminder.contains("newline") && reminder.ends_with(".\r\n"));
        assert_eq!(reminder.lines().count(), 1);

        client.write_all(b"it").await.unwrap();
        sleep(10 * SECOND).await;
        client.write_all(b"\n").await.unwrap();
        let mut rest = String::new();
        client.read_to_string(&mut rest).await.unwrap();
        assert!(rest.ends_with("playing!\r\n") && !rest.contains("newline"));
    }
}

#[tokio::test(start_paused = true)]
async fn a_program_that_writes_byte_by_byte_gets_the_reminder() {
    let (mut client, _) = connect(Server::builder());
    read(&mut client).await;
    for byte in b"correct" {
        client.write_u8(*byte).await.unwrap();
        sleep(Duration::from_millis(1)).await;
    }
    assert!(read(&mut client).await.contains("waiting for a newline"));
}

#[tokio::test(start_paused = true)]
async fn a_reminder_does_not_restart_the_idle_timeout() {
    let (mut client, _) = connect(Server::builder().idle_timeout(5 * SECOND));
    let start = Instant::now();
    client.write_all(b"low\nhigh").await.unwrap();
    let mut heard = String::new();
    client.read_to_string(&mut heard).await.unwrap();
    assert!(heard.contains("waiting for a newline") && heard.contains("Goodbye [idle]"));
    assert_eq!(start.elapsed().as_secs(), 5);
}

#[tokio::test(start_paused = true)]
async fn a_person_who_types_slowly_gets_no_reminder() {
    for keys in [
        &["h", "i", "g", "h"][..],
        // A network can join two keys that were typed quickly.
        &["h", "ig", "h"],
        &["é", "\x7f", "h"],
        &["\x1b[A", "h"],
    ] {
        let (mut client, _) = connect(Server::builder());
        read(&mut client).await;
        for key in keys {
            client.write_all(key.as_bytes()).await.unwrap();
            sleep(10 * SECOND).await;
        }
        client.write_all(b"\r\n").await.unwrap();
        assert!(read(&mut client).await.starts_with("Computer guesses: 25"));
    }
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
